"""What is not drawn from a formula is cut at a figure's limits too, and stays whole underneath."""

import bmesh
import bpy
import numpy as np
import pytest
import trimesh
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.figure import feature, fit, limits
from support.figures import assert_in_box, picture, ramp, read_off
from support.scenes import positions, render, reopen, save


def shown(obj):
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def area(mesh):
    return sum(face.area for face in mesh.polygons)


def add(primitive, **options):
    getattr(bpy.ops.mesh, f"primitive_{primitive}_add")(**options)
    return bpy.context.object


@pytest.mark.parametrize("primitive", ["cube", "uv_sphere", "cylinder", "torus", "monkey"])
def test_a_mesh_is_cut_as_bisect_would_cut_it(primitive):
    obj = add(primitive, location=(0.3, 0.1, -0.1), rotation=(0.5, 0.6, 0.2))
    obj.scale = 1, 1.2, 0.9
    if primitive == "monkey":  # its quads are not flat
        obj.modifiers.new("Triangulate", "TRIANGULATE")
    expected, before = bmesh.new(), positions(obj)
    expected.from_mesh(shown(obj))
    expected.transform(obj.matrix_world)
    box = (-0.45, 1.01), (-0.77, 0.83), (-0.63, 0.41)
    for axis, ends in zip(np.eye(3), box, strict=True):
        for end, outward in zip(ends, (-axis, axis), strict=True):
            everything = [*expected.verts, *expected.edges, *expected.faces]
            bmesh.ops.bisect_plane(
                expected, geom=everything, plane_co=end * axis, plane_no=outward, clear_outer=True
            )
    api.make_figure(obj, **dict(zip(("x_limits", "y_limits", "z_limits"), box, strict=True)))
    found = bmesh.new()
    found.from_mesh(shown(obj))
    found.transform(obj.matrix_basis)

    def measures(mesh):
        mesh.normal_update()
        rim = sum(edge.calc_length() for edge in mesh.edges if edge.is_boundary)
        facing = np.sum([face.normal * face.calc_area() for face in mesh.faces], axis=0)
        return sum(face.calc_area() for face in mesh.faces), rim, *facing

    assert measures(found) == pytest.approx(measures(expected), abs=2e-3)
    assert np.array_equal(positions(obj), before)
    assert_in_box(obj)


def test_uvs_colors_and_materials_stay_where_they_were():
    plane = add("plane")
    plane.data.materials.append(None)
    plane.data.materials.append(bpy.data.materials.new("Own"))
    plane.data.polygons[0].material_index = 1
    colors = plane.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    colors.data.foreach_set("color", np.c_[positions(plane) / 2 + 0.5, np.ones(4)].ravel())
    api.make_figure(plane, x_limits=(-0.3, 0.6), y_limits=(-2, 0.2))
    mesh, places = shown(plane), positions(plane, evaluated=True) / 2 + 0.5
    assert area(mesh) == pytest.approx(0.9 * 1.2, rel=1e-4)
    assert np.allclose([each.color[:3] for each in mesh.attributes["Paint"].data], places)
    uvs = [each.vector[:] for each in mesh.attributes["UVMap"].data]
    assert np.allclose(uvs, places[[loop.vertex_index for loop in mesh.loops], :2])
    assert {mesh.materials[face.material_index].name for face in mesh.polygons} == {"Own"}


def test_terrain_is_cut_in_map_coordinates_and_the_other_axes_fit_what_is_left(tmp_path):
    terrain = ramp(tmp_path)
    root = api.make_figure(terrain, z_limits=(-50, 200))
    assert not terrain.modifiers  # or it would not print in colors

    root.gridform.figure.z_limits = 0, 0
    for east in 500_450, 500_720:
        root.gridform.figure.x_limits = 500_130, east
        bpy.context.view_layer.update()
        values, top = read_off(terrain), east / 10 - 50_000
        assert values.min(axis=0) == pytest.approx((500_130, 4e6, 13), abs=0.05)
        assert values.max(axis=0) == pytest.approx((east, 4_000_800, top), abs=0.05)
        assert top < picture(root).sheet.scales[2].axis.high < top + 10
    assert not api.is_edited(terrain)

    api.update(root, x_limits=(0, 1e6))
    assert not terrain.modifiers


@pytest.mark.parametrize("looks", [{"look": "GRID"}, {"contours": True}, {"show_point": True}])
def test_the_box_of_a_terrain_with_lines_follows_its_limits_and_its_heights(looks, tmp_path):
    terrain = ramp(tmp_path, **looks)
    root = api.make_figure(terrain, x_limits=(500_130, 500_900))

    def assert_heights(low, high):
        bpy.context.view_layer.update()
        z, slack = picture(root).sheet.scales[2].axis, (high - low) / 10
        assert low - slack < z.low <= low < high <= z.high < high + slack
        heights = read_off(terrain)[:, 2]
        assert (heights.min(), heights.max()) == pytest.approx((low, high), abs=slack / 4)

    for east in 500_450, 500_720:
        root.gridform.figure.x_limits = 500_130, east
        assert_heights(13, east / 10 - 50_000)
    rows = np.loadtxt(tmp_path / "ramp.xyz")
    np.savetxt(tmp_path / "steeper.xyz", rows * (1, 1, 3))
    terrain.gridform.terrain.filepath = str(tmp_path / "steeper.xyz")
    assert_heights(39, 216)
    assert not api.is_edited(terrain)

    root.gridform.figure.x_limits = 0, 0
    assert_heights(0, 300)
    assert not terrain.modifiers


@pytest.mark.parametrize("fate", ["lost", "changed"])
def test_the_box_holds_a_cut_terrain_whatever_becomes_of_its_file(fate, tmp_path):
    terrain = ramp(tmp_path, look="GRID")
    root, path = api.make_figure(terrain, x_limits=(500_130, 500_450)), tmp_path / "ramp.xyz"
    if fate == "lost":
        path.unlink()
    else:
        np.savetxt(path, np.loadtxt(path) * (1, 1, 0.3))
    root.gridform.figure.x_limits = 500_700, 500_900
    bpy.context.view_layer.update()
    bpy.context.scene.frame_set(2)
    assert read_off(terrain)[:, 0].min() == pytest.approx(500_700, abs=0.1)
    assert_in_box(terrain)


def test_the_free_axes_widen_when_the_modifier_is_turned_off(tmp_path):
    terrain = ramp(tmp_path, look="GRID")
    root = api.make_figure(terrain, x_limits=(500_130, 500_450))
    limits.modifier_of(terrain).show_viewport = False
    bpy.context.view_layer.update()
    assert picture(root).sheet.scales[2].axis.high >= 100


def test_patches_with_wires_are_cut_once_for_a_new_limit():
    ball = api.add_bezier(shape="EXACT_SPHERE", look="GRID")
    radius = positions(ball).max()
    root, cuts = api.make_figure(ball, z_limits=(0.2 * radius, radius)), []

    def count(_scene, depsgraph):
        cuts.extend(u for u in depsgraph.updates if u.id.original == ball and u.is_updated_geometry)

    bpy.context.view_layer.update()
    bpy.app.handlers.depsgraph_update_post.append(count)
    try:
        root.gridform.figure.z_limits = 0.8 * radius, radius
        bpy.context.view_layer.update()
    finally:
        bpy.app.handlers.depsgraph_update_post.remove(count)
    assert len(cuts) == 1
    assert picture(root).sheet.scales[0].axis.high == pytest.approx(0.6 * radius, rel=0.06)
    assert_in_box(ball)


@pytest.mark.parametrize("way_out", ["no limits", "no parent"])
def test_patches_are_cut_after_opening_and_come_back_whole(way_out, tmp_path):
    ball = api.add_bezier(shape="EXACT_SPHERE", samples=24)
    radius, name = positions(ball).max(), ball.name
    api.make_figure(ball, y_limits=(-0.2 * radius, 0.7 * radius))
    save(tmp_path / "cut.blend")
    reopen(tmp_path / "cut.blend")
    ball = bpy.data.objects[name]
    assert area(shown(ball)) == pytest.approx(2 * np.pi * 0.9 * radius**2, rel=0.01)
    if way_out == "no limits":
        ball.parent.gridform.figure.y_limits = 0, 0
    else:
        ball.parent = None
    bpy.context.view_layer.update()
    assert not ball.modifiers
    assert area(shown(ball)) == pytest.approx(4 * np.pi * radius**2, rel=0.01)


def test_a_linked_duplicate_is_cut_and_its_twin_is_not():
    obj = api.add_height_field(formula="0", resolution=(4, 4))
    twin = obj.copy()
    bpy.context.collection.objects.link(twin)
    api.make_figure(obj, x_limits=(0.1, 0.6))
    assert (area(shown(obj)), area(shown(twin))) == pytest.approx((1, 4), rel=1e-4)


def test_what_lies_on_a_limit_stays_and_what_is_beyond_it_leaves_the_box_alone():
    floor, far = add("plane", location=(5, 0, 0)), add("cube", location=(50, 0, 9))
    root = api.make_figure([floor, far], z_limits=(0, 1), y_limits=(0, 1))
    assert (area(shown(floor)), area(shown(far))) == pytest.approx((2, 0), abs=1e-4)
    x = picture(root).sheet.scales[0].axis
    assert (x.low, x.high) == pytest.approx((4, 6), abs=0.1)


def test_the_cut_comes_after_other_modifiers_and_follows_keyframes():
    plane, scene = add("plane"), bpy.context.scene
    scene.frame_end = 2
    for frame, x in (2, 1.5), (1, 0):
        plane.location.x = x
        plane.keyframe_insert("location", frame=frame)
    api.make_figure(plane, x_limits=(-1, 2), y_limits=(-1, 1))
    plane.modifiers.new("Array", "ARRAY")
    for frame, width in (1, 3), (2, 1.5):
        scene.frame_set(frame)
        assert area(shown(plane)) == pytest.approx(2 * width, rel=1e-4)


def test_the_box_fits_what_is_left_once_a_move_has_paused():
    ball = add("uv_sphere")
    root = api.make_figure(ball, z_limits=(0.8, 1))
    feature.cancel_timer()
    ball.location.z = 0.9
    bpy.context.view_layer.update()
    assert bpy.app.timers.is_registered(feature._measure_again)
    feature._measure_again()
    assert fit.box_of(root)[0].high == pytest.approx(1.06, abs=0.01)
    assert_in_box(ball)


@pytest.mark.parametrize("kind", ["mesh", "patches"])
def test_the_box_holds_still_and_holds_all_as_keyframed_limits_reveal_it(kind, tmp_path):
    scene = bpy.context.scene
    scene.frame_end = 3
    ball = add("uv_sphere") if kind == "mesh" else api.add_bezier(shape="EXACT_SPHERE")
    root = api.make_figure(ball)
    for frame, top in (3, 2), (1, -0.8):
        root.gridform.figure.z_limits = -1, top
        root.keyframe_insert("gridform.figure.z_limits", frame=frame)
    api.save_figure(root, tmp_path / "first.png", width_mm=10, dpi=50)
    for frame, top in (1, -0.8), (3, 1), (2, 0.6), (1, -0.8):
        scene.frame_set(frame)
        assert positions(ball, evaluated=True)[:, 2].max() == pytest.approx(top, abs=0.01)
        assert fit.box_of(root)[0].high == pytest.approx(1.06, abs=0.01)


def test_a_detached_terrain_keeps_its_map_coordinates(tmp_path):
    terrain = ramp(tmp_path)
    root = api.make_figure(terrain, x_limits=(500_130, 500_450))
    before = read_off(terrain)
    api.detach(terrain)
    api.update(root, title="Detached")
    assert read_off(terrain) == pytest.approx(before, abs=0.05)


def test_a_nurbs_surface_is_left_whole_since_it_takes_no_nodes():
    bpy.ops.surface.primitive_nurbs_surface_sphere_add()
    surface, plane = bpy.context.object, add("plane")
    api.make_figure([surface, plane], x_limits=(0, 0.5))
    assert not surface.modifiers
    assert area(shown(plane)) == pytest.approx(1, rel=1e-4)


@pytest.mark.parametrize(("x_limits", "reach"), [((0, 0), 1.1), ((0.8, 1.2), 0.57**0.5)])
def test_a_curve_has_the_same_box_in_a_render(x_limits, reach, tmp_path):
    bpy.ops.curve.primitive_bezier_circle_add()
    ring, scene = bpy.context.object, bpy.context.scene
    ring.data.bevel_depth = 0.1
    root = api.make_figure(ring, x_limits=x_limits, studio=True)
    scene.render.engine, scene.render.resolution_percentage = "CYCLES", 1
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    boxes = [fit.box_of(root)]
    bpy.app.handlers.frame_change_post.append(note := lambda *_: boxes.append(fit.box_of(root)))
    try:
        render(tmp_path / "ring.png")
    finally:
        bpy.app.handlers.frame_change_post.remove(note)
    assert len(boxes) > 1
    assert [box[1].high for box in boxes] == pytest.approx([1.06 * reach] * len(boxes), abs=0.01)


def test_a_file_with_limits_and_no_modifier_is_cut_as_it_opens(tmp_path, monkeypatch):
    plane = add("plane")
    api.make_figure(plane, x_limits=(0, 0.5))
    name = plane.name
    with monkeypatch.context() as version_1:
        version_1.setattr(limits, "need_modifier", lambda _: False)
        api.update(plane.parent, title="Old")
        save(tmp_path / "old.blend")
    assert not plane.modifiers
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "old.blend"))
    assert area(shown(bpy.data.objects[name])) == pytest.approx(1, rel=1e-4)


def test_a_print_of_a_cut_solid_says_how_to_get_all_of_it(tmp_path):
    terrain = ramp(tmp_path, solid=True)
    api.make_figure(terrain, z_limits=(20, 60))
    with (
        pytest.warns(UserWarning, match="not a closed solid"),
        pytest.warns(UserWarning, match="turn off its Figure Limits"),
    ):
        api.export_for_print(terrain, tmp_path / "cut.stl", width_mm=100)
    terrain.modifiers["Figure Limits"].show_viewport = False
    api.export_for_print(terrain, tmp_path / "whole.stl", width_mm=100)
    assert trimesh.load(tmp_path / "whole.stl").is_watertight
