"""The control cage steers the surface: by hand, through rigs and in exports."""

import bmesh
import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.cages import (
    add_armature,
    add_hook,
    add_shape_key,
    assert_cage_fits,
    cage_of,
    lift,
    put_on_armature,
    top,
)
from support.geometry import Shape
from support.scenes import positions, read_picture, render, select, set_up_camera


def test_adding_selects_the_surface_alone(square):
    assert bpy.context.selected_objects == [square]
    assert api.settings_of(square).samples == 4
    assert cage_of(square).parent == square
    assert cage_of(square).name in bpy.context.view_layer.objects
    assert_cage_fits(square)


def test_the_cage_does_not_render(square, tmp_path):
    square.hide_render = True
    set_up_camera(pixels=16, location=(5, 0, 9))
    assert not render(tmp_path / "a.png")[..., 3].any()


def test_the_surface_follows_in_edit_mode(square):
    bpy.ops.gridform.edit_cage()
    bpy.ops.mesh.select_all(action="SELECT")
    for height in (1, 2):
        bpy.ops.transform.translate(value=(0, 0, 1))
        assert top(square) == height
    bpy.ops.gridform.leave_cage()
    assert (bpy.context.mode, bpy.context.selected_objects) == ("OBJECT", [square])
    assert top(square) == 2
    assert not api.is_edited(square)


def test_the_first_edit_after_the_operator_is_followed():
    bpy.ops.gridform.add_bezier(shape="SHEET", samples=4)
    surface = bpy.context.object
    before = positions(surface)[:, 2].max()
    cage_of(surface).location.z += 1
    assert top(surface) == before + 1


def test_shared_points_move_as_one():
    obj = api.add_bezier(shape="SPHERE", samples=5)
    vertices = cage_of(obj).data.vertices
    assert len(vertices) == 5 * 12 + 2
    for vertex in vertices:
        vertex.co *= 1 + vertex.index % 3 / 9
    assert top(obj) != 1
    assert Shape.of(obj.data).is_closed_manifold()


def test_keep_smooth_takes_the_crease_out_of_an_edit():
    obj = api.add_bezier(shape="RING", samples=5)
    lift(obj, 0.2)
    assert any(edge.use_edge_sharp for edge in obj.data.edges)
    obj.gridform.bezier.smooth_joins = True
    assert not any(edge.use_edge_sharp for edge in obj.data.edges)


@pytest.mark.parametrize("rig", [add_hook, add_shape_key, add_armature])
@pytest.mark.parametrize("hidden", [False, True])
def test_rigs_steer_it_in_the_viewport_and_in_renders(square, tmp_path, rig, hidden, capfd):
    cage_of(square).hide_viewport = hidden
    control, path = rig(cage_of(square))
    for frame, height in ((1, 0), (2, 1)):
        setattr(control, path, height if path == "value" else (0, 0, height))
        assert top(square) == height
        control.keyframe_insert(path, frame=frame)
    scene = bpy.context.scene
    for frame in (2, 1):
        scene.frame_set(frame)
        assert top(square) == frame - 1
    set_up_camera(pixels=16, location=(5, -9, 0), rotation=(np.pi / 2, 0, 0))
    scene.frame_end, scene.render.filepath = 2, str(tmp_path / "frame")
    bpy.ops.render.render(animation=True)
    flat, lifted = (read_picture(tmp_path / f"frame000{k}.png")[..., 3].sum() for k in (1, 2))
    assert flat < 1 < 8 < lifted
    assert "cycle" not in "".join(capfd.readouterr()).lower().replace("cycles", "")


def test_a_duplicate_of_a_rigged_surface_follows_its_own_rig(square):
    add_shape_key(cage_of(square))
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    assert top(copy) == 0
    cage_of(copy).hide_viewport = True
    cage_of(copy).data.shape_keys.key_blocks[1].value = 1
    assert (top(square), top(copy)) == (0, 1)


def test_animated_settings_render_and_leave_the_cage_fitting(square, tmp_path):
    lift(square, 0.01)
    for frame in (1, 2):
        square.gridform.bezier.scale = frame
        square.keyframe_insert("gridform.bezier.scale", frame=frame)
    set_up_camera(width=4, pixels=16, location=(5, 0, 9))
    bpy.context.scene.frame_end, bpy.context.scene.render.filepath = 2, str(tmp_path / "frame")
    bpy.ops.render.render(animation=True)
    areas = [read_picture(tmp_path / f"frame000{k}.png")[..., 3].sum() for k in (1, 2)]
    assert areas == pytest.approx([16, 64], rel=0.15)
    assert_cage_fits(square)


def test_the_surface_follows_the_cage_object_whatever_its_parent(square):
    cage = cage_of(square)
    cage.location.z = 2
    assert top(square) == 2
    bpy.ops.object.empty_add()
    select(empty := bpy.context.object, cage)
    bpy.ops.object.parent_set(keep_transform=True)
    empty.location.z = 1
    assert top(square) == 3
    assert_cage_fits(square)


def test_moving_the_surface_takes_the_cage_along(square):
    before = positions(square)
    square.location, square.rotation_euler, square.scale = (1e3, 2, 3), (1, 2, 3), (2, 3, 4)
    bpy.context.view_layer.update()
    assert np.array_equal(positions(square), before)


def test_settings_keep_the_edits(square):
    lift(square)
    before, settings = positions(square), square.gridform.bezier
    settings.samples, settings.scale, settings.up_axis = 9, 3, "Y"
    assert positions(square)[:, 1].min() == pytest.approx(-3)
    assert_cage_fits(square)
    api.update(square, samples=4, scale=1, up_axis="Z")
    assert positions(square) == pytest.approx(before, abs=1e-6)
    assert_cage_fits(square)


def test_a_modifier_that_adds_points_is_reported_until_it_goes(square):
    modifier = cage_of(square).modifiers.new("Array", "ARRAY")
    assert top(square) == 0
    assert "32 points instead of 16" in square.gridform.error
    cage_of(square).modifiers.remove(modifier)
    assert (top(square), square.gridform.error) == (0, "")


def test_the_order_of_the_vertices_does_not_matter(square):
    lift(square)
    before, bm = positions(square), bmesh.new()
    bm.from_mesh(cage_of(square).data)
    bm.verts.sort(key=lambda vertex: vertex.index * 7 % 16)
    bm.to_mesh(cage_of(square).data)
    assert (top(square), square.gridform.error) == (1, "")
    assert np.array_equal(positions(square), before)


def test_a_surface_stays_with_a_cage_that_hangs_elsewhere(square):
    put_on_armature(cage_of(square))
    square.location.x += 3
    assert_cage_fits(square)


def test_buffers_are_of_the_surface_while_its_cage_is_edited(square, tmp_path):
    bpy.ops.gridform.edit_cage()
    bpy.ops.gridform.export_buffers(filepath=str(tmp_path / "a.h"))
    assert "GL_TRIANGLES" in (tmp_path / "a.h").read_text()


def test_an_export_keeps_the_pose_of_a_cage_that_is_not_evaluated(square, tmp_path):
    cage = cage_of(square)
    key, _ = add_shape_key(cage)
    key.value = 1
    assert top(square) == 1
    square.hide_viewport = cage.hide_viewport = True
    api.export_buffers(square, tmp_path / "a.glb")
    assert top(square) == 1
