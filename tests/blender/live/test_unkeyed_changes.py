"""Tools that step through the frames come back to what the user had not keyed yet."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.blender.scene.animation import action_curves
from bl_ext.user_default.gridform.blender.scene.frame_stepping import leaving_the_frame
from support.scenes import positions


@pytest.fixture
def slope():
    """Its slider b is driven, which only a change of frame can work out."""
    obj = api.add_height_field(formula="a x + b y", resolution=(3, 3))
    obj.driver_add("gridform.height_field.sliders.b").driver.expression = "frame / 100"
    obj.keyframe_insert("gridform.height_field.sliders.a", frame=1)
    bpy.context.scene.frame_end = 10
    bpy.context.scene.frame_set(4, subframe=0.5)
    return obj


def test_a_figure_keeps_an_unkeyed_slider(slope):
    slope.gridform.height_field.sliders.a = 3
    api.make_figure(slope)
    assert bpy.context.scene.frame_current_final == 4.5
    x, y, z = positions(slope, evaluated=True).T
    np.testing.assert_allclose(z, 3 * x + 0.045 * y, atol=1e-6)
    bpy.context.scene.frame_set(5)
    assert slope.gridform.height_field.sliders.a == 1


@pytest.mark.parametrize("tool", [api.make_figure, api.convert_to_nodes])
def test_the_rest_of_the_scene_keeps_its_unkeyed_changes(slope, tool):
    bpy.ops.mesh.primitive_cube_add()
    cube, key = bpy.context.object, 'a "b".c'
    cube[key], bevel = 1.0, cube.modifiers.new('an "odd".name', "BEVEL")
    cube.shape_key_add()
    shape = cube.shape_key_add()
    metallic = api.add_height_field().active_material.node_tree.nodes["Principled BSDF"].inputs[1]
    cube.data.materials.append(bpy.data.materials["Gridform Color"])
    for owner, path in (
        (cube, "location"),
        (cube, "rotation_mode"),
        (cube, f'["{bpy.utils.escape_identifier(key)}"]'),
        (bevel, "segments"),
        (shape, "value"),
        (metallic, "default_value"),
    ):
        owner.keyframe_insert(path)
    cube.modifiers.new("Gone", "BEVEL").keyframe_insert("width")
    cube.modifiers.remove(cube.modifiers["Gone"])
    cube.location.x, cube.rotation_mode, cube[key] = 5, "ZYX", 2.0
    bevel.segments, shape.value, metallic.default_value = 3, 0.25, 0.75

    tool(slope)
    shown = cube.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert (shown.matrix_world.translation.x, shown.rotation_mode, shown[key]) == (5, "ZYX", 2)
    assert (bevel.segments, shape.value, metallic.default_value) == (3, 0.25, 0.75)


def test_choices_and_matrices_come_back_as_they_were(slope):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    cube["space"], decimate = 0, cube.modifiers.new("Decimate", "DECIMATE")
    cube.id_properties_ui("space").update(items=[("ROOT", "Root", ""), ("HEAD", "Head", "")])
    for path in '["space"]', "rotation_quaternion", "rotation_mode", "matrix_parent_inverse":
        cube.keyframe_insert(path)
    decimate.keyframe_insert("delimit")
    cube["space"], decimate.delimit, cube.matrix_parent_inverse[0][3] = 1, {"SEAM", "UV"}, 2
    cube.rotation_mode, cube.rotation_quaternion = "QUATERNION", (0, 1, 0, 0)

    api.make_figure(slope)
    assert (cube["space"], cube.path_resolve('["space"]')) == (1, "HEAD")
    assert (decimate.delimit, cube.matrix_parent_inverse[0][3]) == ({"SEAM", "UV"}, 2)
    assert (cube.rotation_mode, cube.rotation_quaternion[:]) == ("QUATERNION", (0, 1, 0, 0))


def test_values_that_limit_or_convert_each_other_come_back(slope):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    cube.shape_key_add()
    shape = cube.shape_key_add()
    shape.keyframe_insert("value")
    shape.keyframe_insert("slider_max")
    for frame, mode in (8, "QUATERNION"), (1, "XYZ"):
        cube.rotation_mode = mode
        cube.keyframe_insert("rotation_mode", frame=frame)
    shape.slider_max, shape.value, cube.rotation_euler.z = 3, 2, 7

    api.make_figure(slope)
    assert (shape.value, cube.rotation_euler.z) == (2, 7)


def test_a_choice_whose_item_is_gone_costs_no_other_change(slope):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    particles = cube.modifiers.new("Hair", "PARTICLE_SYSTEM").particle_system.settings
    for name in "AB":
        cube.data.materials.append(bpy.data.materials.new(name))
    particles.keyframe_insert("material_slot")
    cube.keyframe_insert("location")
    particles.material_slot, cube.location.x = "B", 5
    cube.data.materials.pop()

    api.make_figure(slope)
    assert cube.location.x == 5


def test_a_negative_subframe_and_a_camera_chosen_over_a_marker_come_back(slope):
    scene = bpy.context.scene
    scene.frame_set(-3, subframe=0.25)
    bpy.ops.object.camera_add()
    scene.timeline_markers.new("Cut", frame=1).camera = bpy.context.object
    bpy.ops.object.camera_add()
    scene.camera = chosen = bpy.context.object

    api.convert_to_nodes(slope)
    assert (scene.frame_current_final, scene.camera) == (-2.75, chosen)


def test_an_unkeyed_input_of_nodes_still_shapes_its_mesh():
    other = api.add_height_field(formula="a x", resolution=(3, 3))
    other.keyframe_insert("gridform.height_field.sliders.a")
    api.convert_to_nodes(other)
    (curve,) = action_curves(other.animation_data)
    curve.keyframe_points[0].co.y = 3
    bpy.context.scene.frame_set(4)
    curve.keyframe_points[0].co.y = 1  # which leaves the input at 3 until the next frame

    with leaving_the_frame(bpy.context.scene):
        bpy.context.scene.frame_set(5)
    assert positions(other, evaluated=True)[:, 2].max() == pytest.approx(3)
