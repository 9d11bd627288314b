"""Which cage a copy or a linked duplicate of a Bezier surface gets."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.cages import (
    assert_cage_fits,
    cage_of,
    lift,
    put_on_armature,
    top,
)
from support.scenes import positions, select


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


def test_a_shape_chosen_in_edit_mode_gives_linked_duplicates_one_new_cage():
    bpy.ops.gridform.add_bezier(shape="CUSHION", samples=4)
    first = bpy.context.object
    bpy.ops.object.duplicate(linked=True)
    second = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    second.gridform.bezier.shape = "SPHERE"
    bpy.ops.object.mode_set(mode="OBJECT")
    assert len(bpy.data.objects) == 3
    assert first.gridform.bezier.cage == second.gridform.bezier.cage
    wanted = api.build(api.Bezier(shape="SPHERE", samples=4)).positions
    np.testing.assert_allclose(positions(first, evaluated=True), wanted, atol=1e-6)


@pytest.mark.parametrize("edited", [0, 1])
def test_linked_duplicates_follow_an_unkeyed_change_of_patches(edited):
    bpy.ops.gridform.add_bezier(shape="SHEET", patches=(1, 1), samples=4)
    first = bpy.context.object
    bpy.ops.object.duplicate(linked=True)
    twins = first, bpy.context.object
    twins[1].location.x = 3
    first.keyframe_insert("gridform.bezier.patches")
    bpy.context.view_layer.update()
    twins[edited].gridform.bezier.patches = 2, 1
    select(first)
    bpy.context.view_layer.update()
    # A new cage is a new object, upon which Blender 5 goes back to the keyed value.
    (columns,) = {twin.gridform.bezier.patches[0] for twin in twins}
    assert len(first.data.vertices) == (3 * columns + 1) * 4
    assert len(bpy.data.objects) == 3  # the old cage was not edited, so it has gone
    bpy.ops.gridform.edit_cage()
    assert bpy.context.edit_object == cage_of(first)


def test_a_duplicate_of_a_surface_that_hangs_from_its_cage_gets_its_own(square):
    cage = cage_of(square)
    cage.parent = None
    square.parent = cage
    select(square)
    bpy.ops.object.duplicate()
    bpy.context.view_layer.update()
    assert cage_of(square) == cage != cage_of(bpy.context.object)


def test_a_rigged_cage_stays_with_the_older_surface_whatever_the_names(square):
    put_on_armature(cage := cage_of(square))
    copy = square.copy()
    copy.data, copy.name = square.data.copy(), "A copy"
    bpy.context.collection.objects.link(copy)
    bpy.context.view_layer.update()
    assert cage_of(square) == cage != cage_of(copy)


def test_an_edited_cage_comes_back_through_a_linked_duplicate(square):
    lift(square)
    cage, path = cage_of(square), square.gridform.bezier.filepath
    bpy.ops.object.duplicate(linked=True)
    twin = bpy.context.object
    twin.location.y = 4
    square.gridform.bezier.filepath = ""
    bpy.context.view_layer.update()
    twin.gridform.bezier.filepath = path
    assert (top(twin), cage_of(twin), cage_of(square)) == (1, cage, cage)
    assert_cage_fits(square)


def test_a_surface_that_is_made_single_user_keeps_its_rigged_cage(square):
    put_on_armature(cage := cage_of(square))
    select(square)
    bpy.ops.object.duplicate(linked=True)
    twin = bpy.context.object
    select(square)
    bpy.ops.object.make_single_user(obdata=True)
    lift(square)
    assert cage_of(square) == cage != cage_of(twin)


@pytest.mark.parametrize("is_reopened", [False, True])
def test_names_do_not_decide_which_linked_duplicate_holds_a_rigged_cage(
    square, tmp_path, is_reopened
):
    put_on_armature(cage_of(square))
    select(square)
    bpy.ops.object.duplicate_move_linked(TRANSFORM_OT_translate={"value": (0, 3, 0)})
    bpy.context.object.name, square.name = "A twin", "The original"
    if is_reopened:
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    original = bpy.data.objects["The original"]
    original.gridform.bezier.samples = 4
    assert_cage_fits(original)


def test_an_edited_cage_comes_back_after_its_original_is_deleted(square):
    lift(square)
    cage, path = cage_of(square), square.gridform.bezier.filepath
    bpy.ops.object.duplicate(linked=True)
    twin = bpy.context.object
    square.gridform.bezier.filepath = ""
    select(square)
    bpy.ops.object.delete()
    twin.gridform.bezier.filepath = path
    assert (top(twin), cage_of(twin), cage.parent) == (1, cage, twin)


def test_the_cage_of_a_surface_made_single_user_is_not_left_to_its_old_twin(square):
    bpy.ops.object.duplicate(linked=True)
    twin = bpy.context.object
    square.keyframe_insert("gridform.bezier.scale")
    select(square)
    cage_of(square).select_set(True)
    bpy.ops.object.duplicate(linked=True)
    leader = bpy.context.object
    select(square)
    cage_of(square).select_set(True)
    bpy.ops.object.make_single_user(object=True, obdata=True)
    bpy.context.view_layer.update()
    assert cage_of(twin) == cage_of(leader) != cage_of(square)
    lift(twin, 2)
    assert (top(twin), top(square)) == (2, 0)


@pytest.mark.parametrize("by_collection", [False, True])
def test_a_disabled_duplicate_does_not_lead_one_that_is_shown(square, by_collection):
    bpy.ops.object.duplicate(linked=True)
    twin, width = bpy.context.object, square.dimensions.x
    square.keyframe_insert("gridform.bezier.flip")
    for frame, scale in (1, 1), (9, 2):
        twin.gridform.bezier.scale = scale
        twin.keyframe_insert("gridform.bezier.scale", frame=frame)
    bpy.context.scene.frame_set(1)
    square.gridform.bezier.scale, square.hide_viewport = 1, not by_collection
    if by_collection:
        bpy.context.scene.collection.children.link(aside := bpy.data.collections.new("Aside"))
        for obj in square, cage_of(square):
            obj.users_collection[0].objects.unlink(obj)
            aside.objects.link(obj)
        bpy.context.view_layer.layer_collection.children["Aside"].exclude = True
    bpy.context.scene.frame_set(9)
    assert np.ptp(positions(twin)[:, 0]) == pytest.approx(2 * width)


def test_a_duplicate_that_is_only_hidden_leads_as_it_will_in_a_render(square):
    bpy.ops.object.duplicate(linked=True)
    twin, width = bpy.context.object, square.dimensions.x
    for obj, scale in (square, 2), (twin, 3):
        obj.gridform.bezier.scale = scale
        obj.keyframe_insert("gridform.bezier.scale")
    square.hide_set(True)
    bpy.context.scene.frame_set(2)
    assert np.ptp(positions(twin)[:, 0]) == pytest.approx(2 * width)


def test_apply_transform_that_makes_a_single_user_leaves_it_live(square):
    lift(square, 0.5)
    bpy.ops.object.duplicate(linked=True)
    obj = bpy.context.object
    obj.scale.z = 2
    bpy.context.view_layer.update()
    bpy.ops.object.transform_apply(isolate_users=True)
    bpy.context.view_layer.update()
    assert not api.is_edited(obj)
    lift(obj)
    assert (top(obj), top(square)) == (2, 0.5)
    assert_cage_fits(obj)
