"""A user's settings change only where their scene needs it."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.cages import add_shape_key, cage_of
from support.scenes import render, set_up_camera


def add_red_cube():
    bpy.ops.mesh.primitive_cube_add(size=1)
    bpy.context.object.data.materials.append(bpy.data.materials.new("Red"))
    bpy.context.object.active_material.diffuse_color = 1, 0, 0, 1


def test_an_unrelated_object_renders_as_before_in_workbench(tmp_path):
    add_red_cube()
    set_up_camera(pixels=16)
    bpy.context.scene.render.engine = "BLENDER_WORKBENCH"
    other, before = bpy.data.scenes.new("Other"), render(tmp_path / "a.png")
    api.add_height_field(location=(9, 0, 0))
    np.testing.assert_allclose(render(tmp_path / "a.png"), before, atol=0.01)
    views = [a.spaces[0] for a in bpy.data.screens["Layout"].areas if a.type == "VIEW_3D"]
    displays = other.display, bpy.context.scene.display, *views
    assert {each.shading.color_type for each in displays} == {"MATERIAL"}


def test_workbench_shows_colors_for_the_length_of_a_render(tmp_path):
    api.add_height_field(formula="x/9", colormap="VIRIDIS")
    set_up_camera(pixels=16)
    bpy.context.scene.render.engine = "BLENDER_WORKBENCH"
    red, green, blue, _ = render(tmp_path / "a.png")[8, 15]
    assert min(red, green) > 1.5 * blue  # yellow
    assert bpy.context.scene.display.shading.color_type == "MATERIAL"


def test_a_still_bezier_leaves_the_interface_unlocked_until_it_is_rigged(square):
    bpy.context.scene.frame_set(2)
    assert not bpy.context.scene.render.use_lock_interface
    add_shape_key(cage_of(square))
    bpy.context.view_layer.update()
    assert bpy.context.scene.render.use_lock_interface


@pytest.mark.parametrize("is_disabled", [False, True])
def test_only_the_scene_that_has_the_animation_is_locked(is_disabled):
    api.add_height_field(formula="t").hide_viewport = False
    bpy.context.view_layer.update()
    bpy.data.objects[0].hide_viewport = is_disabled
    bpy.context.scene.render.use_lock_interface, empty = False, bpy.data.scenes.new("Empty")
    for scene in bpy.context.scene, empty:
        scene.frame_set(2)
    assert (bpy.context.scene.render.use_lock_interface, empty.render.use_lock_interface) == (1, 0)
