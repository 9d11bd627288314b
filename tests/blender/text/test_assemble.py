"""The Assemble effect: when and how cubes arrive."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.scenes import positions

each_effect = pytest.mark.parametrize("effect", ["FLY", "DROP", "GROW"])


def cubes_at(obj, frame):
    """The (8, 3) corners of each cube that shows, by its index."""
    bpy.context.scene.frame_set(frame)
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    if not len(mesh.vertices):
        return {}
    indices = np.array([item.value for item in mesh.attributes["cube_index"].data])
    points = positions(obj, evaluated=True)
    return {index: points[indices == index] for index in set(indices.tolist())}


def landed(obj, frame):
    homes = positions(obj).reshape(-1, 8, 3)
    return {i for i, cube in cubes_at(obj, frame).items() if np.array_equal(cube, homes[i])}


def letter(obj, character):
    owners = [item.value for item in obj.data.attributes["character"].data][::6]
    return {index for index, owner in enumerate(owners) if owner == character}


@each_effect
@pytest.mark.parametrize("text", ["Hello", "שלום!"])
def test_letters_arrive_in_reading_order_after_retyping(effect, text):
    obj = api.add_voxel_text(text="Hi", rows=9, depth=1)
    api.assemble(obj, effect=effect, start=10, duration=40)
    obj.gridform.voxel_text.text = text
    assert not cubes_at(obj, 10)
    assert letter(obj, 0) <= landed(obj, 36)
    assert not letter(obj, 4) & landed(obj, 36)
    assert len(landed(obj, 49)) < len(landed(obj, 50)) == len(obj.data.vertices) // 8


@each_effect
@pytest.mark.parametrize("scatter", [0, 2])
def test_each_effect_moves_cubes_its_own_way(effect, scatter):
    obj = api.add_voxel_text(rows=9, depth=1)
    api.assemble(obj, effect=effect, scatter=scatter)
    homes = positions(obj).reshape(-1, 8, 3)
    offsets = [(cube - homes[i]).mean(axis=0) for i, cube in cubes_at(obj, 20).items()]
    moves = {"FLY": [1, 1, 1], "DROP": [0, 0, 1], "GROW": [0, 0, 0]}[effect if scatter else "GROW"]
    assert (np.abs(offsets).max(axis=0) > 0.01).tolist() == moves
    assert np.min(offsets, axis=0)[2] > -1e-4


def test_another_effect_keeps_the_timing_and_the_one_modifier():
    obj = bpy.context.view_layer.objects.active = api.add_voxel_text(text="Hi", rows=9)
    api.assemble(obj, start=100, duration=10)
    bpy.ops.gridform.assemble(effect="DROP")
    assert [modifier.node_group.name for modifier in obj.modifiers] == ["Assemble Drop"]
    assert not cubes_at(obj, 100)
    assert len(landed(obj, 110)) == len(obj.data.vertices) // 8


@pytest.mark.parametrize("size", [(0, 0), (60, 20)])
def test_a_plate_is_there_from_the_start(size):
    obj = api.add_voxel_text(text="Hi", rows=9, plate="RAISED", plate_size_mm=size)
    api.assemble(obj)
    shown, whole = np.vstack(list(cubes_at(obj, 1).values())), positions(obj)
    assert np.ptp(shown[:, :2], axis=0) == pytest.approx(np.ptp(whole[:, :2], axis=0))
    assert shown[:, 2].max() < 0.7 * whole[:, 2].max()


def test_a_picture_arrives_from_the_left():
    image = bpy.data.images.new("Stripe", 8, 1)
    obj = api.add_voxel_text(image=image, depth=1, remove_background=False)
    image.pixels = [value for x in range(8) for value in (x / 8, 0, 0, 1)]
    api.rebuild(obj)
    api.assemble(obj, start=0, duration=100)
    assert landed(obj, 62) == {0, 1, 2}


def test_it_needs_no_settings_and_leaves_other_styles_still():
    obj = api.add_voxel_text(text="Hi", rows=9)
    api.assemble(obj)
    api.update(obj, style="MERGED")
    assert np.array_equal(positions(obj, evaluated=True), positions(obj))
    api.update(obj, style="CUBES")
    api.detach(obj)
    assert 0 < len(landed(obj, 30)) < len(landed(obj, 49))


def test_what_has_no_cubes_is_refused():
    for obj in api.add_grid(), api.add_voxel_text(plate="ENGRAVED"):
        with pytest.raises(api.GridformError, match="no cubes"):
            api.assemble(obj)
        assert not obj.modifiers
