"""The control net, borders, normals, colors and figures of patches, and sampling to a tolerance."""

import re
import zipfile

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.cages import cage_of
from support.figures import assert_in_box, read_off
from support.geometry import Shape
from support.patches import bpt_text, grid_net
from support.scenes import positions, render, set_up_camera

SHOW_ALL = {"show_net": True, "show_borders": True, "show_normals": True, "patch_colors": True}


@pytest.fixture
def pair(tmp_path):
    (tmp_path / "a.bpt").write_text(bpt_text([grid_net(), grid_net(at=(1, 0, 0))]))
    return api.add_bezier(filepath=tmp_path / "a.bpt", samples=5)


def added(obj, **settings):
    """The vertices that these settings add, after those of the surface."""
    before = positions(obj)
    api.update(obj, **settings)
    assert np.array_equal(positions(obj)[: len(before)], before)
    return positions(obj)[len(before) :]


def test_the_net_renders_and_follows_the_cage(pair, tmp_path):
    api.update(pair, show_net=True, line_width=1)
    cage_of(pair).data.vertices[5].co = 0.5, 0.5, 3
    set_up_camera(width=0.1, pixels=8, location=(0.5, -5, 3), rotation=(np.pi / 2, 0, 0))
    red, _, blue, alpha = render(tmp_path / "a.png")[4, 4]
    assert (alpha, red > 1.5 * blue) == (1, True)
    pair.gridform.bezier.show_net = False
    assert not render(tmp_path / "a.png")[..., 3].any()


def test_borders_run_along_the_sides_alone(pair):
    x, y, _ = added(pair, show_borders=True).T
    assert (np.minimum(abs(x - x.round()), abs(y - y.round())) < 0.005).all()
    assert ((abs(x - 1) < 0.005) & (abs(y - 0.5) < 0.005)).any()


@pytest.mark.parametrize(("flip", "way"), [(False, 1), (True, -1)])
def test_normals_stand_on_the_front(pair, flip, way):
    api.update(pair, flip=flip)
    heights = added(pair, show_normals=True)[:, 2]
    assert sorted(set((way * heights).round(4))) == pytest.approx([0, 0.09])


def test_each_patch_has_its_own_color(pair):
    api.update(pair, patch_colors=True)
    colors = [each.color[:] for each in pair.data.color_attributes["Color"].data]
    sides = {
        (face.center.x > 1, colors[i]) for face in pair.data.polygons for i in face.loop_indices
    }
    assert len(sides) == len(set(colors)) == 2


@pytest.mark.parametrize("look", ["SURFACE", "GRID", "WIRE", "HIDDEN_LINE"])
@pytest.mark.parametrize("tolerance", [0, 0.02])
def test_every_look_is_made_of_closed_solids(look, tolerance):
    settings = {"look": look, "contours": True, "tolerance": tolerance, "samples": 6, **SHOW_ALL}
    for shape in "CUSHION", "EXACT_SPHERE":
        obj = api.add_bezier(shape=shape, **settings)
        assert Shape.of(obj.data).is_closed_manifold()
        assert obj.active_material.name in ("Gridform Color", "Gridform Unlit")


def test_lines_leave_the_exact_normals():
    ball = api.add_bezier(shape="EXACT_SPHERE", samples=5)
    count = len(ball.data.loops)
    api.update(ball, look="GRID", colormap="VIRIDIS", **SHOW_ALL)
    normals = np.array([normal.vector[:] for normal in ball.data.corner_normals])
    places = positions(ball)[[loop.vertex_index for loop in ball.data.loops]]
    assert normals[:count] == pytest.approx(places[:count], abs=1e-3)
    assert np.linalg.norm(normals, axis=1) == pytest.approx(1, abs=1e-3)


def test_the_default_material_shows_on_white(pair, tmp_path):
    set_up_camera(width=0.5, pixels=4, location=(1, 0.5, 5))
    assert render(tmp_path / "a.png")[..., 0].max() < 0.5
    pair.data.materials.clear()
    api.update(pair, samples=6)
    assert not pair.material_slots


def test_a_figure_reads_true_and_its_cage_still_steers():
    teapot = api.add_bezier(shape="TEAPOT", samples=4, show_net=True)
    before = positions(teapot)
    api.make_figure(teapot)
    bpy.context.view_layer.update()
    assert_in_box(teapot)
    assert read_off(teapot)[:100] == pytest.approx(before[:100], abs=1e-4)
    cage_of(teapot).data.vertices[0].co.z = 5
    bpy.context.view_layer.update()
    assert positions(teapot)[:, 2].max() == pytest.approx(5, abs=0.05)


def test_a_tolerance_follows_the_cage(pair):
    api.update(pair, tolerance=0.001)
    flat = len(pair.data.polygons)
    cage_of(pair).data.vertices[5].co.z = 1
    bpy.context.view_layer.update()
    assert len(pair.data.polygons) > 10 * flat


@pytest.mark.parametrize("name", ["a.stl", "a.3mf"])
@pytest.mark.parametrize("look", ["SURFACE", "GRID"])
def test_a_print_leaves_out_the_net_and_normals(name, look, tmp_path):
    def printed():
        api.export_for_print(ball, path := tmp_path / name, width_mm=400)
        if name.endswith(".stl"):
            return path.read_bytes()
        with zipfile.ZipFile(path) as package:
            return re.findall(rb"<(?:vertex|triangle) [^>]*>", package.read("3D/3dmodel.model"))

    ball = api.add_bezier(shape="SPHERE", samples=6, look=look, location=(1, 2, 3))
    ball.scale = 1, 2, 1
    assert (plain := printed())
    api.update(ball, show_net=True, show_normals=True)
    assert printed() == plain


def test_a_print_says_when_a_modifier_keeps_the_net_in(tmp_path):
    ball = api.add_bezier(shape="SPHERE", samples=6, show_net=True)
    ball.modifiers.new("Triangles", "TRIANGULATE")
    with pytest.warns(UserWarning, match="has modifiers or shape keys, so its annotations print"):
        api.export_for_print(ball, tmp_path / "a.stl", width_mm=400)
