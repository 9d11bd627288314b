"""The work in a cage outlives new settings, undo, saving and deleting."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.core import cache
from bl_ext.user_default.gridform.live.schema import CAGE
from support.cages import (
    CORNER,
    add_armature,
    add_shape_key,
    assert_cage_fits,
    cage_of,
    lift,
    put_on_armature,
    top,
)
from support.patches import bpt_text, grid_net
from support.scenes import inventory, positions, select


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
    store = cage_of(square).data[CAGE]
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


def test_reset_undoes_a_change_of_parent(square):
    before = positions(square)
    cage_of(square).matrix_parent_inverse.translation.x = -5
    bpy.ops.gridform.reset_cage()
    bpy.context.view_layer.update()
    np.testing.assert_allclose(positions(square), before, atol=1e-6)


def test_a_rigged_cage_comes_back_to_a_surface_that_was_renamed(square):
    put_on_armature(cage := cage_of(square))
    lift(square)
    settings, path = square.gridform.bezier, square.gridform.bezier.filepath
    settings.filepath, square.name = "", "Renamed"
    settings.filepath = path
    assert (cage_of(square), top(square)) == (cage, 1)
