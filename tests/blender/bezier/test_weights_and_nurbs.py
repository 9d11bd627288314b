"""Weights on the cage, Raise Degree, Split Patch, and Blender's own NURBS surfaces."""

import itertools

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from mathutils.bvhtree import BVHTree
from support.cages import add_shape_key, cage_of
from support.geometry import Shape
from support.patches import bpt_text, grid_net, torus_distance
from support.paths import DATA, needs_data
from support.scenes import inventory, positions


@pytest.fixture
def arch(tmp_path):
    """Its top is at w / (1 + w), for a weight of w on the middle column."""
    (tmp_path / "a.bpt").write_text(bpt_text([grid_net(2, 3, heights=[0, 1, 0])]))
    bpy.ops.gridform.add_bezier(filepath=str(tmp_path / "a.bpt"), samples=5)
    return bpy.context.object


def top(obj):
    bpy.context.view_layer.update()
    return pytest.approx(positions(obj)[:, 2].max())


def set_weights(obj, weight, points=(1, 4)):
    for point in points:
        cage_of(obj).data.attributes["weight"].data[point].value = weight


def edit(obj, points):
    for vertex in cage_of(obj).data.vertices:
        vertex.select = vertex.index in points
    for edge in cage_of(obj).data.edges:
        edge.select = False
    bpy.ops.gridform.edit_cage()


def shown(obj):
    return bpy.data.meshes.new_from_object(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()))


def vertices(mesh):
    return np.array([vertex.co[:] for vertex in mesh.vertices])


def farthest(points, mesh):
    tree = BVHTree.FromPolygons(vertices(mesh).tolist(), [p.vertices[:] for p in mesh.polygons])
    return max(tree.find_nearest(point)[3] for point in points)


def test_weights_are_saved_exported_and_reset(arch, tmp_path):
    set_weights(arch, 3)
    assert top(arch) == 0.75
    api.export_patches(arch, tmp_path / "b.bpt")
    assert top(api.add_bezier(filepath=tmp_path / "b.bpt", samples=5)) == 0.75
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    api.update(arch := bpy.context.view_layer.objects.active, samples=9)
    assert top(arch) == 0.75
    bpy.ops.gridform.reset_cage()
    assert top(arch) == 0.5


@pytest.mark.parametrize("is_from_before_weights", [False, True])
def test_set_weight(arch, is_from_before_weights):
    if is_from_before_weights:
        layers = cage_of(arch).data.attributes
        layers.remove(layers["weight"])
    edit(arch, (1, 4))
    bpy.ops.gridform.set_weight(weight=4)
    assert top(arch) == 0.8
    bpy.ops.gridform.leave_cage()
    assert top(arch) == 0.8


def test_an_undefined_surface_keeps_the_last_mesh(arch):
    set_weights(arch, -1)
    assert top(arch) == 0.5
    assert "weights of patch 1" in arch.gridform.error


@needs_data
def test_points_at_infinity_go_with_a_moved_cage_and_to_nurbs():
    torus = api.add_bezier(filepath=DATA / "bezier/bez/torus_rational.bez", up_axis="Y")
    cage_of(torus).location.z = 2
    bpy.context.view_layer.update()
    for points in positions(torus), vertices(shown(api.to_nurbs(torus))):
        assert torus_distance(points - (0, 0, 2), 1, 0.5).max() < 2e-6


def test_refining_keeps_the_edited_shape_through_a_rebuild_and_another_shape(arch):
    set_weights(arch, 3)
    cage_of(arch).location.z = 1
    bpy.ops.gridform.raise_degree()
    assert (len(cage_of(arch).data.vertices), top(arch)) == (3 * 4, 1.75)
    bpy.ops.gridform.split_patch()
    api.rebuild(arch)
    path = arch.gridform.bezier.filepath
    with pytest.warns(UserWarning, match="kept"):
        api.update(arch, filepath="")
    api.update(arch, filepath=path)
    assert (len(cage_of(arch).data.vertices), top(arch)) == (5 * 7, 1.75)


def test_split_patch_takes_the_selection():
    bpy.ops.gridform.add_bezier(shape="SHEET", patches=(3, 3), samples=3)
    sheet = bpy.context.object
    edit(sheet, (5,))
    bpy.ops.gridform.split_patch()
    assert bpy.context.mode == "EDIT_MESH"
    bpy.ops.gridform.leave_cage()
    assert len(sheet.data.vertices) == 9 * 9


def test_refining_refuses_what_would_lose_work(arch):
    with pytest.raises(api.GridformError, match="patches 0 to 0"):
        api.split_patch(arch, 1)
    add_shape_key(cage_of(arch))
    with pytest.raises(api.GridformError, match="shape keys"):
        api.raise_degree(arch)
    assert len(cage_of(arch).data.vertices) == 6


@pytest.mark.parametrize("kind", ["sphere", "torus", "cylinder", "surface"])
def test_blenders_primitives(kind):
    getattr(bpy.ops.surface, f"primitive_nurbs_surface_{kind}_add")(location=(1, 2, 3))
    source = bpy.context.object
    bpy.ops.gridform.from_nurbs()
    api.update(patches := bpy.context.object, samples=48)
    api.rebuild(patches)
    assert patches.location[:] == (1, 2, 3)
    assert len(bpy.data.objects) == 3
    assert farthest(vertices(shown(source)), patches.data) < 1e-3
    assert Shape.of(patches.data).is_closed_manifold() == (kind in ("sphere", "torus"))


@pytest.mark.parametrize("order", [2, 3, 4])
def test_every_kind_of_knots(order, tmp_path):
    random = np.random.default_rng(0)
    (tmp_path / "a.bpt").write_text(bpt_text([grid_net(6, 6, heights=random.random((6, 6)))]))
    source = api.to_nurbs(api.add_bezier(filepath=tmp_path / "a.bpt", samples=12))
    (spline,) = source.data.splines
    spline.order_u = spline.order_v = order
    for point in spline.points:
        point.co.w = random.uniform(0.7, 1.5)
    for flags in itertools.product((False, True), repeat=3):
        spline.use_cyclic_u, spline.use_endpoint_u, spline.use_bezier_u = flags
        theirs = vertices(shown(source))
        assert farthest(theirs, api.from_nurbs(source, samples=32).data) < 2e-3, flags


@pytest.mark.parametrize("shape", ["EXACT_SPHERE", "EXACT_CYLINDER", "CUSHION"])
def test_to_nurbs_and_back(shape):
    patches = api.add_bezier(shape=shape, scale=2, samples=24, location=(0, 0, 5))
    surface = api.to_nurbs(patches)
    assert (surface.type, surface.location.z) == ("SURFACE", 5)
    mesh = shown(surface)
    assert farthest(vertices(mesh), patches.data) < 3e-3
    assert sum(face.area * face.normal.dot(face.center) for face in mesh.polygons) / 3 == (
        pytest.approx(Shape.of(patches.data).volume(), rel=0.01)
    )
    back = api.from_nurbs(surface, samples=24)
    assert len(back.data.vertices) == len(patches.data.vertices)
    assert farthest(positions(back), patches.data) < 1e-5


def test_what_is_no_nurbs_surface_is_refused():
    bpy.ops.surface.primitive_nurbs_surface_circle_add()
    before = inventory()
    with pytest.raises(api.GridformError, match="only curves"):
        api.from_nurbs(bpy.context.object)
    with pytest.raises(api.GridformError, match="Select a NURBS surface"):
        api.add_bezier(shape="NURBS")
    assert inventory() == before
