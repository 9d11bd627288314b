"""A figure through later changes: settings, transforms, parents, duplicates and redraws."""

import bmesh
import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.figures import assert_in_box, part, read_off, texts, world_points
from support.samples import add
from support.scenes import inventory, positions, select


def duplicate(obj, *, linked=False):
    select(obj)
    bpy.ops.object.duplicate(linked=linked)
    return bpy.context.object


def test_terrain_ticks_stay_true_when_its_scale_changes(tmp_path):
    obj = add("terrain", tmp_path)
    bpy.ops.gridform.make_figure()
    highest = np.loadtxt(tmp_path / "hill.asc", skiprows=5).max()
    for exaggeration in (1, 7):
        obj.gridform.terrain.exaggeration = exaggeration
        assert read_off(obj).max(0) == pytest.approx([5235, 5235, highest], abs=0.05)
        assert_in_box(obj)


@pytest.mark.parametrize("kind", ["height_field", "terrain"])
def test_ticks_stay_true_after_the_transform_of_the_figure_is_applied(kind, tmp_path):
    obj = add(kind, tmp_path)
    select(root := api.make_figure(obj))
    before = read_off(obj)
    root.scale, root.location = (2, 2, 2), (1, 2, 3)
    bpy.context.view_layer.update()
    bpy.ops.object.transform_apply()
    assert root.scale[:] == (1, 1, 1)
    api.update(obj, **{"exaggeration": 3} if kind == "terrain" else {"colormap": "NONE"})
    np.testing.assert_allclose(read_off(obj), before, rtol=1e-5, atol=1e-3)


def test_a_linked_duplicate_stays_on_its_own_ticks(tmp_path):
    api.make_figure(first := add("terrain", tmp_path))
    (second := duplicate(first, linked=True)).location.x += 3
    api.make_figure(second)
    before = read_off(second)
    api.update(first, exaggeration=3)
    np.testing.assert_allclose(read_off(second), before, rtol=1e-5, atol=1e-3)


def test_a_terrain_that_was_moved_and_put_back_is_on_its_ticks(tmp_path):
    api.make_figure(obj := add("terrain", tmp_path))
    before, obj.location.z = read_off(obj), 1
    api.update(obj, exaggeration=3)
    obj.location.z = 0
    np.testing.assert_allclose(read_off(obj), before, rtol=1e-5, atol=1e-3)


@pytest.mark.parametrize("goes_back", [False, True])
def test_a_surface_that_is_parented_into_a_figure_is_fitted(goes_back):
    obj, other = (api.add_height_field(formula=f"{size} x y") for size in (100, 7))
    own, others = api.make_figure(obj), api.make_figure(other)
    if goes_back:
        obj.parent = None
        bpy.context.view_layer.update()
    obj.parent = own if goes_back else others
    api.update(obj, formula="5 x y")
    np.testing.assert_allclose(read_off(obj), positions(obj), atol=1e-3)


def test_a_linked_duplicate_leaves_the_base_of_a_solid_as_it_is():
    first = api.add_height_field(formula="100 x^2", solid=True)
    api.make_figure(first)
    before = world_points(first)
    (second := duplicate(first, linked=True)).location.x += 3
    api.make_figure(second, height=0.15)
    np.testing.assert_allclose(world_points(first), before, atol=1e-6)
    assert_in_box(second)


def test_lines_suit_the_figure_whichever_linked_duplicate_is_edited():
    framed = api.add_height_field(formula="100 x^2", look="GRID", wires=4)
    outside = duplicate(framed, linked=True)
    api.make_figure(framed)
    before = positions(framed)
    for count in (5, 4):
        api.update(outside, wires=count)
    np.testing.assert_array_equal(positions(framed), before)


@pytest.mark.parametrize("change", ["refit", "leave"])
def test_a_mesh_that_is_shared_follows_the_only_figure_that_it_is_in(change):
    settings = {"formula": "100 x^2", "solid": True, "look": "GRID", "wires": 4}
    alone, shared = api.add_height_field(**settings), api.add_height_field(**settings)
    duplicate(shared, linked=True)
    for obj in alone, shared:
        api.make_figure(obj)
        if change == "refit":
            api.make_figure(obj, height=0.15)
        else:
            obj.parent = None
    np.testing.assert_array_equal(*(positions(obj, evaluated=True) for obj in (alone, shared)))


@pytest.mark.parametrize("studio", [False, True])
def test_a_figure_can_be_made_again_after_its_empty_is_deleted(studio):
    obj = api.add_height_field(formula="x y")
    select(api.make_figure(obj, studio=studio))
    assert bpy.ops.object.delete() == {"FINISHED"}
    assert api.make_figure(obj, studio=True).name in bpy.context.scene.objects
    np.testing.assert_allclose(read_off(obj), positions(obj), atol=1e-3)


def test_making_it_again_replaces_it():
    bpy.ops.gridform.add_height_field(formula="x y")
    bpy.ops.gridform.make_figure(studio=True)
    before = inventory(), len(bpy.data.worlds)
    for studio in (True, False):
        bpy.ops.gridform.make_figure(studio=studio)
        assert (inventory(), len(bpy.data.worlds)) == before


def test_a_solid_that_leaves_its_figure_gets_its_own_base_back():
    obj = api.add_height_field(formula="100 x^2", solid=True)
    api.make_figure(obj)
    obj.parent = None
    assert positions(obj, evaluated=True)[:, 2].min() == pytest.approx(-0.1)


def test_the_base_comes_back_when_the_twin_of_a_keyed_solid_leaves_its_figure():
    keyed = api.add_height_field(formula="100 x^2", solid=True)
    twin = duplicate(keyed, linked=True)
    keyed.keyframe_insert("gridform.height_field.x_range")
    api.make_figure(twin)
    twin.parent = None
    assert positions(twin, evaluated=True)[:, 2].min() == pytest.approx(-0.1)


def test_a_copy_of_a_twin_outside_the_figure_has_its_own_base():
    obj = api.add_height_field(formula="100 x^2", solid=True)
    twin = duplicate(obj, linked=True)
    api.make_figure(obj)
    assert positions(duplicate(twin), evaluated=True)[:, 2].min() == pytest.approx(-0.1)


def test_a_figure_that_is_made_on_an_empty_frame_holds_the_base():
    bpy.context.scene.frame_end = 48
    with pytest.warns(match="This frame is empty"):
        obj = api.add_height_field(formula="sqrt(t - 1 - r^2)", solid=True, base=0.5)
    api.make_figure(obj)
    bpy.context.scene.frame_set(48)
    assert_in_box(obj)


def test_a_deep_base_under_a_low_box_still_gets_its_walls():
    obj = api.add_height_field(formula="x^2", solid=True, base=3)
    root = api.make_figure(obj, height=0.05)
    assert len(part(root, "Axes").data.polygons) > 3
    assert_in_box(obj)


def test_a_duplicate_that_lost_its_file_does_not_stop_a_redraw(tmp_path):
    first = add("terrain", tmp_path)
    api.make_figure(first)
    duplicate(first).gridform.terrain.filepath = "absent.asc"
    before = inventory()
    api.make_figure(first)
    assert inventory() == before


def test_a_duplicate_that_was_moved_aside_gets_its_own_figure():
    first = api.add_height_field(formula="x^2 - y^2", location=(0, 1, 0))
    api.make_figure(first)
    before, second = world_points(first), duplicate(first)
    second.location.x += 3
    api.update(second, formula="10xy")
    middle = world_points(second)[:, :2].mean(axis=0)
    api.make_figure(second)
    api.rebuild(first)
    np.testing.assert_allclose(world_points(first), before, atol=1e-6)
    assert world_points(second)[:, :2].mean(axis=0) == pytest.approx(middle, abs=1e-3)
    for obj in first, second:
        np.testing.assert_allclose(read_off(obj), positions(obj), atol=1e-3)
        assert_in_box(obj)


def test_a_duplicate_that_stays_shares_true_ticks():
    first = api.add_height_field(formula="x^2 - y^2")
    root = api.make_figure(first)
    second = duplicate(first)
    api.update(second, formula="10xy")
    assert api.make_figure(second) == root
    for obj in first, second:
        np.testing.assert_allclose(read_off(obj), positions(obj), atol=1e-3)


@pytest.mark.parametrize("kind", ["height_field", "parametric", "terrain"])
def test_the_box_follows_its_contents_and_keeps_what_the_user_set(kind, tmp_path):
    obj = add(kind, tmp_path, contours=True)
    root = api.make_figure(obj)
    root.gridform.figure.x_name = "Time"
    before = read_off(obj)[:, 2].max()
    taller = {"formula": "x^2 + y^2", "z_formula": "5 sin(v)", "height_range": (0, 900)}
    for name in taller.keys() & dir(stored := getattr(obj.gridform, kind)):
        setattr(stored, name, taller[name])
    assert read_off(obj)[:, 2].max() > 1.5 * before
    assert_in_box(obj)
    assert "Time" in texts(root)


def test_the_box_closes_in_when_an_object_is_deleted():
    low, high = (api.add_height_field(formula=f"{size} x y") for size in (1, 100))
    api.make_figure([low, high])
    assert np.ptp(world_points(low)[:, 2]) < 0.02
    bpy.data.objects.remove(high)
    assert np.ptp(world_points(low)[:, 2]) > 1


def test_the_box_of_an_edited_animation_stands_still_through_its_frames():
    scene, obj = bpy.context.scene, api.add_height_field(formula="x", resolution=(3, 3))
    scene.frame_end = 60
    root = api.make_figure(obj, color_bar=True)
    api.update(obj, formula="x (1 + 9 exp(-999(t - 1)^2))")
    seen = []
    for frame in 2, 24, 60:
        scene.frame_set(frame)
        assert_in_box(obj)
        seen.append(world_points(part(root, "Labels")).tobytes())
    assert len(set(seen)) == 1


def test_the_box_holds_keyframes_that_are_added_later():
    api.make_figure(obj := api.add_height_field(formula="a x", resolution=(3, 3)))
    for frame, value in (40, 7), (1, 1):
        obj.gridform.height_field.sliders.a = value
        obj.keyframe_insert("gridform.height_field.sliders.a", frame=frame)
    bpy.context.scene.frame_set(1)
    at_first = np.ptp(world_points(obj)[:, 2])
    bpy.context.scene.frame_set(40)
    assert np.ptp(world_points(obj)[:, 2]) == pytest.approx(7 * at_first, rel=1e-4)
    assert_in_box(obj)


def test_a_copy_of_a_whole_figure_is_a_figure_of_its_own():
    root = api.make_figure(api.add_height_field(formula="x y"))
    select(*root.children, root)
    bpy.ops.object.duplicate(linked=True)
    (copy,) = (obj for obj in bpy.context.selected_objects if obj.type == "EMPTY")
    before = world_points(part(root, "Labels"))
    copy.gridform.figure.title = "Copy"
    assert len(world_points(part(copy, "Labels"))) > len(before)
    np.testing.assert_array_equal(world_points(part(root, "Labels")), before)


def test_a_bad_edit_is_shown_until_it_is_mended():
    root = api.make_figure(api.add_height_field(formula="x y"))
    for ticks, is_bad in ("1, +", True), ("0, 1 = top", False):
        root.gridform.figure.z_ticks = ticks
        bpy.context.view_layer.update()
        assert bool(root.gridform.error) == is_bad
    assert "top" in texts(root)


@pytest.mark.parametrize("role", ["Axes", "Labels"])
def test_a_part_that_lost_a_face_is_whole_after_the_next_turn(role):
    edited, fresh = (api.make_figure(api.add_height_field(formula="x y")) for _ in range(2))
    mesh, faces = part(edited, role).data, bmesh.new()
    faces.from_mesh(mesh)
    bmesh.ops.delete(faces, geom=faces.faces[:1], context="FACES_ONLY")
    faces.to_mesh(mesh)
    for turn in 0.01, 0.02:  # the second keeps the faces
        for root in edited, fresh:
            root.rotation_euler.z = turn
        bpy.context.view_layer.update()
        ours, theirs = (part(root, role) for root in (edited, fresh))
        assert len(ours.data.polygons) == len(theirs.data.polygons)
        np.testing.assert_allclose(positions(ours), positions(theirs), atol=1e-5)


@pytest.mark.parametrize("change", [{"size": 7}, {"x_limits": (-0.4, 1.5)}])
def test_lines_are_drawn_again_only_for_a_box_of_other_proportions(change):
    ball = api.add_bezier(shape="EXACT_SPHERE", look="WIRE")
    root = api.make_figure(ball, z_limits=(-0.2, 0.2), y_limits=(-0.2, 0.2))
    signature = ball.data.gridform.signature
    api.update(root, **change)
    assert ball.data.gridform.signature == signature
    assert_in_box(ball)

    api.update(root, height=2)
    rings = (positions(ball) @ np.array(ball.matrix_world.to_3x3()).T).reshape(-1, 4, 3)
    diameters = np.linalg.norm(rings[:, :2] - rings[:, 2:], axis=2)
    assert diameters == pytest.approx(diameters.mean(), rel=0.05)
