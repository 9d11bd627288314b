"""The box, ticks and labels of a figure, and how a surface is shaped to it."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.generators import GENERATORS
from support.figures import assert_in_box, picture, read_off, world_points
from support.samples import add
from support.scenes import inventory, positions, select


def test_ticks_give_true_values_however_steep_and_far_off():
    bpy.ops.gridform.add_height_field(
        formula="1000(x-101)^2+y",
        x_range=(100, 104),
        y_range=(-1, 1),
        location=(5, 0, 1),
        rotation=(0, 0, 1),
    )
    obj = bpy.context.object
    bpy.ops.gridform.make_figure()
    np.testing.assert_allclose(read_off(obj), positions(obj), rtol=1e-4, atol=0.01)
    assert_in_box(obj)
    assert np.ptp(world_points(obj), axis=0) == pytest.approx([1.9, 0.95, 1.15], abs=0.15)
    assert obj.location[:] == (5, 0, 1)
    assert not api.is_edited(obj)


def test_a_parametric_surface_keeps_its_shape():
    bpy.ops.gridform.add_parametric(
        x_formula="8cos(u)sin(v)", y_formula="8sin(u)sin(v)", z_formula="4cos(v)"
    )
    bpy.ops.gridform.make_figure()
    sides = np.ptp(world_points(bpy.context.object), axis=0)
    assert sides / sides[0] == pytest.approx([1, 1, 0.5], abs=0.01)


def test_the_box_holds_across_the_frames():
    scene = bpy.context.scene
    scene.frame_end = 48
    bpy.ops.gridform.add_height_field(formula="x exp(-99(t-1)^2)", resolution=(5, 5))
    bpy.ops.gridform.make_figure()
    assert scene.frame_current == 1
    for frame in (1, 24, 48):
        scene.frame_set(frame)
        assert_in_box(bpy.context.object)


def test_the_box_holds_a_keyframed_slider():
    obj = api.add_height_field(formula="a x", resolution=(5, 5))
    obj.driver_add("gridform.height_field.sliders.a").driver.expression = "frame"
    api.make_figure(obj)
    bpy.context.scene.frame_set(250)
    assert_in_box(obj)
    assert read_off(obj)[:, 2].max() == pytest.approx(250, rel=1e-4)


@pytest.mark.parametrize("formula", ["x^2 + y^2", "x y/1e4", "(x^2 + y^2)(2 + sin(t))"])
def test_a_base_keeps_its_share_of_the_width_and_leaves_the_box_to_the_surface(formula):
    bpy.context.scene.frame_end = 3
    ranges = {"x_range": (-10, 10), "y_range": (-3, 3), "resolution": (9, 9)}
    obj = api.add_height_field(formula=formula, solid=True, **ranges)
    api.make_figure(obj)
    points = world_points(obj)
    top, width = points[:81, 2], np.ptp(points[:, 0])
    assert top.min() - points[:, 2].min() == pytest.approx(0.05 * width, rel=0.02)
    assert np.ptp(top) > (0.2 if "1e4" in formula else 0.6)  # that one is nearly flat
    assert_in_box(obj)
    np.testing.assert_allclose(read_off(obj), positions(obj), rtol=1e-3, atol=1e-3)


def test_a_terrain_in_a_figure_prints_with_its_stated_base(tmp_path):
    obj = add("terrain", tmp_path, solid=True, print_width=120, base_thickness=3)
    api.make_figure(obj)
    x, _, z = world_points(obj).T
    assert np.diff(np.unique(z))[0] / np.ptp(x) == pytest.approx(3 / 120, rel=1e-3)
    assert_in_box(obj)


def test_a_surface_that_is_merged_to_a_point_gets_a_box():
    api.make_figure(obj := api.add_height_field(formula="x y", resolution=(9, 9), merge_distance=5))
    assert_in_box(obj)


@pytest.mark.parametrize("lines", [{"look": "WIRE"}, {"look": "WIRE", "contours": True}])
def test_lines_are_round_in_the_box_and_do_not_size_it(lines):
    obj = api.add_height_field(formula="x^2 sin(y/100)/1000", y_range=(0, 1000), **lines)
    api.make_figure(obj)
    for width in (0.3, 1):
        obj.gridform.height_field.line_width = width
        rings = world_points(obj).reshape(-1, 4, 3)
        diameters = np.linalg.norm(rings[:, :2] - rings[:, 2:], axis=2)
        assert diameters == pytest.approx(width / 100 * 1.89, rel=0.05)
    assert np.ptp(world_points(obj)[:, 2]) > 0.2
    assert not api.is_edited(obj)


def test_the_box_holds_the_modifiers_of_a_surface_with_lines():
    obj = api.add_height_field(formula="x y", look="GRID")
    obj.modifiers.new("Array", "ARRAY").count = 3
    api.make_figure(obj)
    assert_in_box(obj)


def test_a_low_ripple_keeps_nearly_its_own_proportions():
    api.make_figure(obj := api.add_height_field(formula="0.1 sin(12r) if r <= 1"))
    width, _, height = np.ptp(world_points(obj), axis=0)
    assert 0.1 <= height / width <= 0.16


def test_equal_scale_gives_a_unit_one_length():
    obj = api.add_height_field(formula="x^2 + y^2", x_range=(-2, 2))
    api.make_figure(obj, equal_scale=True)
    sides = np.ptp(world_points(obj), axis=0)
    assert sides / sides[0] == pytest.approx([1, 2 / 4, 5 / 4], rel=1e-3)


def test_limits_hold_whatever_the_contents():
    obj = api.add_height_field(formula="a x y")
    root = api.make_figure(obj, z_limits=(-10, 30))
    api.update(obj, sliders={"a": 3})
    assert [tick.label for tick in picture(root).sheet.scales[2].ticks][::4] == ["−10", "30"]
    np.testing.assert_allclose(read_off(obj), positions(obj), atol=1e-3)


def test_a_tangent_plane_touches_its_paraboloid_from_below():
    ranges = {"x_range": (-2, 2), "y_range": (-2, 2), "resolution": (9, 9)}
    bowl = api.add_height_field(formula="x^2 + y^2", **ranges)
    plane = api.add_height_field(formula="2x + 2y - 2", location=(7, 0, 1), **ranges)
    select(plane, bowl)
    bpy.ops.gridform.make_figure()
    assert bowl.parent == plane.parent
    gaps = world_points(bowl) - world_points(plane)
    assert abs(gaps[:, :2]).max() < 1e-5
    assert gaps[:, 2].min() == pytest.approx(0, abs=1e-5)
    assert positions(bowl)[gaps[:, 2].argmin()] == pytest.approx([1, 1, 2])
    assert_in_box(plane)


@pytest.mark.parametrize("kind", GENERATORS)
def test_every_kind_can_be_in_a_figure(kind, tmp_path):
    api.make_figure(obj := add(kind, tmp_path))
    assert_in_box(obj)
    assert np.ptp(world_points(obj), axis=0).max() > 1.5


def test_any_other_object_stands_at_its_location_read_as_true_values():
    root = api.make_figure(api.add_height_field(formula="10 x y"))
    bpy.ops.mesh.primitive_cube_add(size=1, location=(3, 0, 20))
    bpy.ops.gridform.add_to_figure()
    cube = bpy.context.object
    assert cube.parent == root
    for x in 3, -8:
        cube.location.x = x
        np.testing.assert_allclose(read_off(cube), np.add(positions(cube), (x, 0, 20)), atol=1e-3)
        assert_in_box(cube)


def test_an_object_that_is_added_while_a_figure_is_active_goes_into_it():
    select(root := api.make_figure(api.add_height_field(formula="x y")))
    bpy.ops.gridform.add_height_field(formula="50 + x")
    obj = bpy.context.object
    assert obj.parent == root
    np.testing.assert_allclose(read_off(obj), positions(obj), atol=1e-3)
    obj.select_set(False)
    bpy.ops.gridform.add_grid()
    assert not bpy.context.object.parent


def test_a_note_that_is_parented_by_hand_stays_where_it_is():
    root = api.make_figure(obj := api.add_height_field(formula="x y"))
    bpy.ops.object.text_add(location=(5, 5, 5))
    (note := bpy.context.object).parent = root
    api.update(obj, formula="9 x y")
    assert np.ptp(world_points(obj)[:, 0]) > 1.8
    assert note.matrix_world.translation[:] == (5, 5, 5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"x_ticks": "1, two"}, "'two' is not a number"),
        ({"title": "x" * 999}, "at most 200"),
        ({"background": "PINK"}, "must be one of"),
    ],
)
def test_bad_settings_are_refused_with_nothing_added(settings, message):
    obj = api.add_height_field(formula="x y")
    before = inventory()
    with pytest.raises(api.GridformError, match=message):
        api.make_figure(obj, **settings)
    assert inventory() == before


def test_a_camera_is_refused():
    bpy.ops.object.camera_add()
    with pytest.raises(api.GridformError, match="has no geometry"):
        api.make_figure(bpy.context.object)


def test_the_box_holds_contours_on_the_floor():
    api.make_figure(obj := api.add_height_field(formula="x y", contours=True))
    api.update(obj, floor_contours=True, floor_drop=2)
    assert read_off(obj)[:, 2].min() == pytest.approx(-3, abs=0.05)
    assert_in_box(obj)
