"""The box, ticks and labels of a figure, and how a surface is shaped to it."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.figures import assert_in_box, read_off, world_points
from support.samples import add
from support.scenes import positions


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
    assert np.ptp(world_points(obj), axis=0) == pytest.approx([1.9, 0.95, 1.1], abs=0.15)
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
    assert np.ptp(top) > 0.6
    assert_in_box(obj)
    np.testing.assert_allclose(read_off(obj), positions(obj), rtol=1e-3, atol=1e-3)


def test_a_terrain_in_a_figure_prints_with_its_stated_base(tmp_path):
    obj = add("terrain", tmp_path, solid=True, print_width=120, base_thickness=3)
    api.make_figure(obj)
    x, _, z = world_points(obj).T
    assert np.diff(np.unique(z))[0] / np.ptp(x) == pytest.approx(3 / 120, rel=1e-3)
    assert_in_box(obj)


def test_thinned_labels_keep_zero():
    root = api.make_figure(api.add_height_field(formula="x y"), ticks=12)
    assert "X 0.0" in [part.name for part in root.children]


@pytest.mark.parametrize("axis", "YZ")
def test_the_labels_of_a_short_axis_do_not_overlap_in_the_picture(axis):
    x, y, z = ("cos(u)", "sin(u)", "10v") if axis == "Y" else ("10cos(u)", "10sin(u)", "v")
    obj = api.add_parametric(x_formula=x, y_formula=y, z_formula=z, v_range=(-1, 1))
    root = api.make_figure(obj, ticks=12, studio=True)
    bpy.context.view_layer.update()
    to_camera, spans = bpy.context.scene.camera.matrix_world.inverted(), []
    for label in (c for c in root.children if c.name[:2] == f"{axis} " and "Name" not in c.name):
        seen = [to_camera @ label.matrix_world @ vertex.co for vertex in label.to_mesh().vertices]
        heights = [point.y / -point.z for point in seen]
        spans.append((min(heights), max(heights)))
    assert len(spans) >= 2
    assert (np.diff(np.ravel(sorted(spans))) > 0).all()


def test_a_surface_that_is_merged_to_a_point_gets_a_box():
    api.make_figure(obj := api.add_height_field(formula="x y", resolution=(9, 9), merge_distance=5))
    assert_in_box(obj)


def test_a_four_is_filled_within_its_outline():
    root = api.make_figure(api.add_height_field(formula="x y", x_range=(0, 5)))
    (label,) = (part for part in root.children if part.name == "X 4")
    filled = sum(face.area for face in label.to_mesh().polygons)
    label.data.fill_mode = "NONE"
    outline = label.to_mesh()
    a, b = np.array([[outline.vertices[v].co for v in e.vertices] for e in outline.edges]).swapaxes(
        0, 1
    )
    assert filled == pytest.approx(abs(np.cross(a, b)[:, 2].sum()) / 2, rel=0.1)


def test_long_labels_do_not_run_into_each_other():
    obj = api.add_height_field(formula="x y", x_range=(-71.37, -71.25), y_range=(0, 0.17))
    root = api.make_figure(obj)
    bpy.context.view_layer.update()
    labels = [part for part in root.children if part.name.startswith("X −")]
    gaps = np.diff(sorted(label.location.x for label in labels))
    assert gaps.min() > max(label.dimensions.x for label in labels)
    assert len(labels) >= 3


@pytest.mark.parametrize("lines", [{"look": "WIRE"}, {"look": "WIRE", "contours": True}])
def test_lines_are_round_in_the_box_and_do_not_size_it(lines):
    obj = api.add_height_field(formula="x^2 sin(y/100)/1000", y_range=(0, 1000), **lines)
    api.make_figure(obj)
    for width in (0.3, 1):
        obj.gridform.height_field.line_width = width
        rings = world_points(obj).reshape(-1, 4, 3)
        diameters = np.linalg.norm(rings[:, :2] - rings[:, 2:], axis=2)
        assert diameters == pytest.approx(width / 100 * 1.89, rel=0.05)
    assert np.ptp(world_points(obj)[:, 2]) > 1
    assert not api.is_edited(obj)


def test_the_box_holds_the_modifiers_of_a_surface_with_lines():
    obj = api.add_height_field(formula="x y", look="GRID")
    obj.modifiers.new("Array", "ARRAY").count = 3
    api.make_figure(obj)
    assert_in_box(obj)


def test_other_objects_are_refused():
    bpy.ops.gridform.add_grid()
    with pytest.raises(RuntimeError, match="Needs a Gridform height field"):
        bpy.ops.gridform.make_figure()
