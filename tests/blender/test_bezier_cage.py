"""The control cage: steering the surface, and never losing the work that went into it."""

import bmesh
import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.blender.cage_links import STORE
from bl_ext.user_default.gridform.core import cache
from support.geometry import Shape
from support.patches import bpt_text, grid_net
from support.scenes import inventory, positions, read_picture, render, set_up_camera

CORNER = 0  # of the cage, at the origin of a flat square


@pytest.fixture
def square(tmp_path):
    (tmp_path / "square.bpt").write_text(bpt_text([grid_net()]))
    bpy.ops.gridform.add_bezier(
        filepath=str(tmp_path / "square.bpt"), samples=4, location=(5, 0, 0)
    )
    return bpy.context.object


def cage_of(obj):
    return obj.gridform.bezier.cage


def lift(obj, height=1):
    cage_of(obj).data.vertices[CORNER].co.z = height
    bpy.context.view_layer.update()


def top(obj):
    bpy.context.view_layer.update()
    return pytest.approx(positions(obj)[:, 2].max(), abs=1e-5)


def select(*objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0]


def assert_cage_fits(obj):
    """The corners of the cage and of the surface are in the same places in the world."""
    bpy.context.view_layer.update()
    cage, points = cage_of(obj), [obj.matrix_world @ vertex.co for vertex in obj.data.vertices]
    for index in (0, 3, 12, 15):
        corner = cage.matrix_world @ cage.data.vertices[index].co
        assert min((corner - point).length for point in points) < 1e-5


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


def add_hook(cage):
    bpy.ops.object.empty_add()
    hook = cage.modifiers.new("Hook", "HOOK")
    hook.object = bpy.context.object
    hook.vertex_indices_set([CORNER])
    return hook.object, "location"


def add_shape_key(cage):
    cage.shape_key_add()
    key = cage.shape_key_add()
    key.data[CORNER].co.z, key.value = 1, 0
    return key, "value"


def add_armature(cage):
    bpy.ops.object.armature_add()
    rig = cage.modifiers.new("Armature", "ARMATURE").object = bpy.context.object
    cage.vertex_groups.new(name="Bone").add([CORNER], 1, "REPLACE")
    rig.data.bones[0].use_local_location = False
    return rig.pose.bones[0], "location"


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


def test_an_untouched_cage_is_replaced():
    obj = api.add_bezier()
    obj.gridform.bezier.scale = 2
    for shape in ("RING", "SHEET", "SPHERE"):
        obj.gridform.bezier.shape = shape
    assert len(bpy.data.objects) == len(bpy.data.meshes) == 2
    assert len(cage_of(obj).data.vertices) == 62
    assert cage_of(obj).name == f"{obj.name} Cage"


@pytest.mark.parametrize("way_back", ["filepath", "cage"])
def test_an_edited_cage_is_put_by_and_comes_back(square, way_back):
    lift(square, 7)
    settings, before = square.gridform.bezier, api.settings_of(square)
    settings.filepath = ""
    assert top(square) != 7
    assert before.cage.hide_viewport
    assert before.cage.name in square.data.gridform.warnings
    setattr(settings, way_back, getattr(before, way_back))
    assert top(square) == 7
    assert api.settings_of(square) == before
    assert [child for child in square.children if child.visible_get()] == [before.cage]


def test_a_bad_file_changes_nothing(square, tmp_path):
    lift(square)
    before, settings = inventory(), square.gridform.bezier
    path, settings.filepath = settings.filepath, str(tmp_path / "absent.bpt")
    assert "not found" in square.gridform.error
    assert (inventory(), top(square)) == (before, 1)
    settings.filepath = path
    assert (inventory(), top(square), square.gridform.error) == (before, 1, "")


@pytest.mark.parametrize("damage", ["VERT", "EDGE_FACE", "subdivide"])
def test_a_broken_cage_keeps_the_last_surface_until_it_is_reset(square, damage):
    lift(square)
    bpy.ops.gridform.edit_cage()
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide() if damage == "subdivide" else bpy.ops.mesh.delete(type=damage)
    assert top(square) == 1
    assert "instead of" in square.gridform.error
    bpy.ops.gridform.leave_cage()
    bpy.ops.gridform.reset_cage()
    assert (top(square), square.gridform.error) == (0, "")


def test_reset_keeps_the_rig(square):
    bone, _ = add_armature(cage_of(square))
    lift(square, 5)
    select(square)
    bpy.ops.gridform.reset_cage()
    bone.location.z = 1
    assert top(square) == 1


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


def test_undo_and_redo(square):
    name = square.name
    bpy.ops.ed.undo_push()
    lift(square)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert top(bpy.data.objects[name]) == 0
    bpy.ops.ed.redo()
    square = bpy.data.objects[name]
    assert top(square) == 1
    lift(square, 2)
    assert top(square) == 2


def test_what_is_cached_of_a_cage_shares_no_memory_with_the_file(square, tmp_path):
    name, blend = square.name, str(tmp_path / "a.blend")
    bpy.ops.wm.save_as_mainfile(filepath=blend)
    cache.clear()
    api.export_patches(square, tmp_path / "before.bpt")
    store = cage_of(square).data[STORE]
    for numbers in store["points"], store["sizes"]:  # as reuse of their freed memory would
        np.asarray(numbers)[:] = 7
    bpy.ops.wm.open_mainfile(filepath=blend)
    api.export_patches(bpy.data.objects[name], tmp_path / "after.bpt")
    assert np.loadtxt(tmp_path / "after.bpt", skiprows=2) == pytest.approx(
        np.reshape(grid_net(), (-1, 3))
    )


@pytest.mark.parametrize("how", ["open", "append"])
def test_a_blend_needs_no_patch_file(square, tmp_path, how):
    lift(square)
    name, blend = square.name, str(tmp_path / "a.blend")
    bpy.ops.wm.save_as_mainfile(filepath=blend)
    (tmp_path / "square.bpt").unlink()
    if how == "open":
        bpy.ops.wm.open_mainfile(filepath=blend)
    else:
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.wm.append(directory=f"{blend}/Object/", filename=name)
    obj = bpy.data.objects[name]
    obj.gridform.bezier.samples = 5
    assert (len(obj.data.vertices), top(obj), len(bpy.data.objects)) == (25, 1, 2)
    lift(obj, 2)
    api.rebuild(obj)
    assert (top(obj), obj.gridform.error) == (2, "")


@pytest.mark.parametrize("with_cage", [False, True])
def test_a_duplicate_has_its_own_cage(square, with_cage):
    lift(square)
    cage_of(square).select_set(with_cage)
    bpy.ops.object.duplicate_move(TRANSFORM_OT_translate={"value": (0, 3, 0)})
    copy = bpy.context.object
    assert (top(copy), len(bpy.data.objects)) == (1, 4)
    lift(copy, 2)
    assert (top(square), top(copy)) == (1, 2)
    lift(square, 3)
    assert (top(square), top(copy)) == (3, 2)
    assert_cage_fits(copy)


def test_linked_duplicates_share_the_cage_and_outlive_the_original(square):
    bpy.ops.object.duplicate_move_linked(TRANSFORM_OT_translate={"value": (0, 3, 1)})
    copy = bpy.context.object
    lift(copy)
    assert (top(square), top(copy), len(bpy.data.objects)) == (1, 1, 3)
    copy.gridform.bezier.filepath = ""
    assert cage_of(copy) == cage_of(square)
    height = top(copy)
    select(square)
    bpy.ops.object.delete()
    assert top(copy) == height
    assert cage_of(copy).parent == copy


def test_the_cage_of_a_deleted_surface_can_be_picked_by_another(square):
    lift(square, 2)
    cage = cage_of(square)
    bpy.data.objects.remove(square)
    other = api.add_bezier(shape="SHEET", samples=4, location=(0, 9, 0))
    other.gridform.bezier.cage = cage
    assert top(other) == 2
    assert cage.parent == other
    assert_cage_fits(other)


def test_a_new_surface_can_start_from_a_cage(square):
    lift(square)
    other = api.add_bezier(cage=cage_of(square), samples=3)
    assert top(other) == 1
    assert cage_of(other) != cage_of(square)
    assert other.gridform.bezier.filepath == square.gridform.bezier.filepath
    with pytest.raises(api.GridformError, match="not a control cage"):
        api.add_bezier(cage=square)


def test_a_cage_deleted_in_the_viewport_comes_back_for_editing(square):
    lift(square)
    select(cage_of(square))
    bpy.ops.object.delete()
    square.gridform.bezier.samples = 5
    assert (top(square), len(square.data.vertices)) == (1, 25)
    select(square)
    bpy.ops.gridform.edit_cage()
    assert bpy.context.edit_object == cage_of(square)


def test_a_cage_that_is_gone_keeps_the_last_surface_until_rebuild(square):
    lift(square)
    bpy.data.objects.remove(cage_of(square))
    square.gridform.bezier.samples = 5
    assert top(square) == 1
    assert "cage was deleted" in square.gridform.error
    bpy.ops.gridform.rebuild()
    assert (top(square), square.gridform.error) == (0, "")
    lift(square, 2)
    assert top(square) == 2


def test_rebuild_keeps_cage_edits_and_reads_a_changed_file(square, tmp_path):
    lift(square)
    edited = cage_of(square)
    square.data.vertices[0].co.z = 9
    bpy.ops.gridform.rebuild()
    assert top(square) == 1
    (tmp_path / "square.bpt").write_text(bpt_text([grid_net(heights=4)]))
    bpy.ops.gridform.rebuild()
    assert top(square) == 4
    assert edited.data.vertices[CORNER].co.z == 1


def test_a_detached_surface_stops_following(square):
    lift(square)
    cage = cage_of(square)
    bpy.ops.gridform.detach()
    cage.data.vertices[CORNER].co.z = 2
    assert top(square) == 1


def test_a_linked_surface_keeps_its_shape(square, tmp_path):
    lift(square)
    name, blend = square.name, str(tmp_path / "a.blend")
    bpy.ops.wm.save_as_mainfile(filepath=blend)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.link(directory=f"{blend}/Object/", filename=name)
    assert (top(bpy.data.objects[name]), len(bpy.data.objects)) == (1, 2)


@pytest.mark.parametrize("is_rigged", [False, True])
def test_detach_leaves_no_driver_behind(square, is_rigged):
    if is_rigged:
        add_shape_key(cage_of(square))
        bpy.context.view_layer.update()
        assert square.animation_data.drivers
    api.detach(square)
    assert "gridform_cage_width" not in square
    assert not (square.animation_data and square.animation_data.drivers)


def put_on_armature(cage):
    cage.parent = bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    cage.parent.location.x = 5
    bpy.context.collection.objects.link(cage.parent)
    bpy.context.view_layer.update()


@pytest.mark.parametrize("twist", ["armature", "backup"])
def test_the_very_cage_that_was_given_up_comes_back(square, twist):
    cage, settings, path = cage_of(square), square.gridform.bezier, square.gridform.bezier.filepath
    if twist == "armature":
        put_on_armature(cage)
    else:
        backup = cage.copy()
        backup.data, backup.name = cage.data.copy(), "A Backup"
        bpy.context.collection.objects.link(backup)
    lift(square)
    settings.filepath = ""
    settings.filepath = path
    assert (cage_of(square), top(square)) == (cage, 1)


def test_a_surface_stays_with_a_cage_that_hangs_elsewhere(square):
    put_on_armature(cage_of(square))
    square.location.x += 3
    assert_cage_fits(square)


def test_reset_undoes_a_change_of_parent(square):
    before = positions(square)
    cage_of(square).matrix_parent_inverse.translation.x = -5
    bpy.ops.gridform.reset_cage()
    bpy.context.view_layer.update()
    np.testing.assert_allclose(positions(square), before, atol=1e-6)


def test_buffers_are_of_the_surface_while_its_cage_is_edited(square, tmp_path):
    bpy.ops.gridform.edit_cage()
    bpy.ops.gridform.export_buffers(filepath=str(tmp_path / "a.h"))
    assert "GL_TRIANGLES" in (tmp_path / "a.h").read_text()


def test_an_export_keeps_the_pose_of_a_cage_that_is_not_evaluated(square, tmp_path):
    cage = cage_of(square)
    cage.shape_key_add()
    key = cage.shape_key_add()
    key.data[CORNER].co.z, key.value = 1, 1
    assert top(square) == 1
    square.hide_viewport = cage.hide_viewport = True
    api.export_buffers(square, tmp_path / "a.glb")
    assert top(square) == 1
