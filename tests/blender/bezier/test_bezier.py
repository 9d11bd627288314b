"""Bezier surfaces through the operators: files, settings, normals and export."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.formats.patches import read_model
from support.geometry import Shape
from support.patches import box_nets, bpt_text, grid_net, point_at
from support.paths import DATA, needs_data
from support.scenes import inventory, positions, render, set_up_camera

MATRIX = "1\n0 0 2 2.0 1.0 0.0\n4 4\n" + "0 0 0 0\n" * 4


def add(**settings):
    assert bpy.ops.gridform.add_bezier(**settings) == {"FINISHED"}
    return bpy.context.object


def add_text(path, text, **settings):
    path.write_text(text)
    return add(filepath=str(path), **settings)


def corner_normals(obj):
    return np.array([normal.vector[:] for normal in obj.data.corner_normals])


@pytest.mark.parametrize("shape", ["VASE", "SPHERE", "RING", "CUSHION"])
def test_closed_shapes(shape):
    found = Shape.of(add(shape=shape, samples=6).data)
    assert found.is_closed_manifold()
    assert found.volume() > 0.2


def test_sheet_has_the_patches_asked_for():
    mesh = add(shape="SHEET", patches=(3, 2), samples=5).data
    assert len(mesh.vertices) == 13 * 9
    assert np.bincount([p.value for p in mesh.attributes["patch_index"].data]).tolist() == [16] * 6
    assert all(face.normal.z > 0 for face in mesh.polygons)


def test_uvs_are_the_parameters_and_normals_are_analytic(tmp_path):
    net = grid_net(3, 2, heights=[[0], [0], [1]])  # z = y²
    obj = add_text(tmp_path / "a.bpt", bpt_text([net]), samples=4)
    points = positions(obj)[[loop.vertex_index for loop in obj.data.loops]]
    uvs = [uv.vector for uv in obj.data.uv_layers.active.uv]
    assert points == pytest.approx(np.array([point_at(net, *uv) for uv in uvs]), abs=1e-6)
    slopes = np.array([(0, -2 * y, 1) for y in points[:, 1]])
    expected = slopes / np.linalg.norm(slopes, axis=1, keepdims=True)
    assert corner_normals(obj) == pytest.approx(expected, abs=1e-3)


def test_creases_shade_sharp(tmp_path):
    obj = add_text(tmp_path / "a.bpt", bpt_text(box_nets()), samples=3)
    of_faces = np.repeat([face.normal[:] for face in obj.data.polygons], 4, axis=0)
    assert corner_normals(obj) == pytest.approx(of_faces, abs=1e-3)
    assert sum(edge.use_edge_sharp for edge in obj.data.edges) == 24


def test_scale_spreads_x_and_y_after_the_up_axis(tmp_path):
    text = bpt_text([net * (1, 2, 3) for net in box_nets()])
    obj = add_text(tmp_path / "a.bpt", text, up_axis="Y", scale=10)
    assert positions(obj).min(axis=0) == pytest.approx((0, -30, 0), abs=1e-5)
    assert positions(obj).max(axis=0) == pytest.approx((10, 0, 2), abs=1e-5)
    assert Shape.of(obj.data).volume() == pytest.approx(600)


def test_lights_come_on_request_and_are_as_bright_as_the_file_says(tmp_path):
    obj = add_text(tmp_path / "a.txt", MATRIX)
    assert not bpy.data.lights
    obj.gridform.bezier.lights = True
    (light,) = (child for child in obj.children if child.type == "LIGHT")
    set_up_camera(width=0.1, pixels=4)
    bpy.context.scene.world = None
    white = bpy.data.materials.new("White")
    if white.node_tree is None:
        white.use_nodes = True
    inputs = white.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value, inputs["IOR"].default_value = (1, 1, 1, 1), 1
    obj.data.materials.append(white)
    bpy.context.scene.render.image_settings.file_format = "OPEN_EXR"
    assert render(tmp_path / "a.exr")[2, 2, :3] == pytest.approx((2 / 4, 1 / 4, 0), abs=0.02)

    light.data.energy = 1
    obj.gridform.bezier.samples = 5
    assert light.data.energy == 1
    obj.gridform.bezier.lights = False
    assert not bpy.data.lights


def test_a_wrong_count_warns(tmp_path):
    (path := tmp_path / "a.bpt").write_text("9" + bpt_text(box_nets())[1:])
    with pytest.warns(UserWarning, match="count is 9, but the file holds 6"):
        obj = api.add_bezier(filepath=path)
    assert "count is 9" in obj.data.gridform.warnings


def test_bad_requests_leave_nothing_behind(tmp_path):
    before = inventory()
    with pytest.raises(RuntimeError, match="line 3: 'x' is not a number"):
        add_text(tmp_path / "a.bpt", "1\n3 3\n0 0 x\n")
    with pytest.raises(RuntimeError, match="over the limit"):
        add(samples=100_000)
    with pytest.raises(RuntimeError, match="over the limit"):
        add(shape="SHEET", patches=(1000, 1000), samples=3)
    assert inventory() == before


def test_edit_mode_and_bmesh_make_no_cage():
    bpy.ops.mesh.primitive_plane_add(enter_editmode=True)
    obj = add(shape="RING", samples=3)
    bpy.ops.object.mode_set(mode="OBJECT")
    bm = api.to_bmesh(api.Bezier(shape="RING", samples=3))
    assert len(obj.data.vertices) - 4 == len(bm.verts) == 64
    assert bpy.data.objects[:] == [obj]
    bm.free()


def test_export_keeps_every_digit_that_was_not_edited(tmp_path):
    net = np.random.default_rng(0).normal(size=(3, 5, 3))
    obj = add_text(tmp_path / "a.bpt", bpt_text([net]), up_axis="Y", scale=3000)
    bpy.ops.gridform.export_patches(filepath=str(tmp_path / "b.bpt"))
    assert (tmp_path / "b.bpt").read_text() == bpt_text([net])
    obj.gridform.bezier.cage.data.vertices[7].co.z = net[1, 2, 2] = 0.25
    bpy.ops.gridform.export_patches(filepath=str(tmp_path / "b.bpt"))
    assert (tmp_path / "b.bpt").read_text() == bpt_text([net])


def test_a_height_matrix_stays_one_until_a_point_moves_sideways(tmp_path):
    cage = add_text(tmp_path / "a.txt", MATRIX).gridform.bezier.cage
    for axis, form in ((2, "height matrix"), (0, ".bpt")):
        cage.data.vertices[5].co[axis] += 0.5
        bpy.ops.gridform.export_patches(filepath=str(tmp_path / "b.txt"))
        model = read_model(tmp_path / "b.txt")
        assert (model.form, model.patches.points[5, 2]) == (form, 0.5)


@needs_data
def test_every_real_file_opens_and_comes_back_the_same(tmp_path):
    paths = list(DATA.glob("bezier/*/*"))
    assert len(paths) >= 17
    for path in paths:
        assert Shape.of(add(filepath=str(path), samples=4).data).is_wound_consistently()
        bpy.ops.gridform.export_patches(filepath=str(tmp_path / "out"))
        before, after = read_model(path), read_model(tmp_path / "out")
        assert (after.form, after.patches.key) == (before.form, before.patches.key)


def test_an_export_path_may_start_at_home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    api.export_patches(api.add_bezier(shape="SPHERE"), "~/ball.bpt")
    assert (tmp_path / "ball.bpt").read_text().startswith("8\n3 3\n")


def test_export_goes_by_the_suffix(tmp_path):
    teapot = api.add_bezier(shape="TEAPOT", name="Teapot", samples=3)
    api.export_patches(teapot, tmp_path / "patches.h")
    assert "float teapot_points[512][3]" in (tmp_path / "patches.h").read_text()
    with pytest.raises(api.GridformError, match=r"cannot be written as \.obj"):
        api.export_patches(teapot, tmp_path / "patches.OBJ")
    assert [path.name for path in tmp_path.iterdir()] == ["patches.h"]
