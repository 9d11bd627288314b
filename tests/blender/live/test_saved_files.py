"""Files saved by each format version open whole. They are never to be saved again.

saved/format_N.json has, for each object of format_N.blend, the settings that it was given, the
options that each choice then had, and the size of its mesh.
"""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.live.schema import FORMAT_VERSION
from mathutils.kdtree import KDTree
from support.cages import lift, top
from support.figures import read_off, texts, world_points
from support.scenes import positions

SAVED = Path(__file__).with_name("saved")


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def saved(request):
    """Pairs of an object of the opened file and what was recorded of it."""
    path = SAVED / f"format_{request.param}.blend"
    bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False)
    records = json.loads(path.with_suffix(".json").read_text("utf-8"))
    return [(bpy.data.objects[name], record) for name, record in records.items()]


def test_settings_and_meshes_are_whole(saved):
    for obj, record in saved:
        settings = api.settings_of(obj)
        found = {name: getattr(settings, name) for name in record["settings"]}
        assert json.loads(json.dumps(found, default=lambda block: block.name)) == record["settings"]
        assert len(positions(obj, evaluated=True)) == record["vertices"]
        assert api.is_edited(obj) == record["edited"], obj.name
        assert obj.gridform.error == ""


def test_choices_only_gain_options_at_their_end(saved):
    for obj, record in saved:
        declared = api.settings_of(obj).settings()
        for name, options in record["options"].items():
            assert list(declared[name].options)[: len(options)] == options


def landmarks(obj):
    """The face centres show whether new positions went into faces of another order."""
    return np.array([*positions(obj), *(face.center for face in obj.data.polygons)])


def farthest_from(points, others):
    """How far one of the `others` can be from the nearest of the `points`."""
    tree = KDTree(len(points))
    for index, point in enumerate(points.tolist()):
        tree.insert(point, index)
    tree.balance()
    return max(tree.find(other)[2] for other in others.tolist())


def distance_between(points, others):
    """In any order: that of a base's or a line's vertices is no promise."""
    assert len(points) == len(others)
    return max(farthest_from(points, others), farthest_from(others, points))


def is_in_bfont(obj):
    """Up to 0.8.0 that was the default font, and now Inter is."""
    settings = api.settings_of(obj)
    return settings.kind == "voxel_text" and not (settings.image or settings.image_path)


def is_adaptive(obj):
    """Up to 0.8.0 such a terrain kept vertices that it could do without."""
    settings = api.settings_of(obj)
    return settings.kind == "terrain" and settings.max_error > 0


def test_a_saved_adaptive_terrain_only_loses_vertices(saved):
    stored = positions(hill := bpy.data.objects["Hill"])
    api.update(hill)
    assert farthest_from(stored, positions(hill)) < 1e-4
    np.testing.assert_allclose(np.ptp(positions(hill), axis=0), np.ptp(stored, axis=0), atol=1e-4)


def test_saved_text_keeps_its_mesh_until_it_is_edited(saved, tmp_path):
    plate = bpy.data.objects["Plate"]
    stored = positions(plate)
    plate.location.x += 1
    plate.update_tag()
    bpy.context.scene.frame_set(5)
    api.export_for_print(plate, tmp_path / "plate.stl")
    assert np.array_equal(positions(plate), stored)
    plate.gridform.voxel_text.text = "Ada"
    assert np.array_equal(positions(plate), api.build(api.settings_of(plate)).positions)


def test_the_same_settings_give_the_same_mesh(saved):
    for obj, record in saved:
        if not (record["edited"] or is_in_bfont(obj) or is_adaptive(obj)):
            stored = landmarks(obj)
            api.update(obj)
            assert distance_between(landmarks(obj), stored) < 1e-4, obj.name


def test_keyframes_still_play(saved):
    bpy.context.scene.frame_set(24)
    x, _, z = positions(bpy.data.objects["Wave"]).T
    np.testing.assert_allclose(z, 3 * np.sin(2 * x + 1), atol=1e-5)


@pytest.fixture
def features():
    """Objects by name, of a file that release 0.8.0 saved with figures, a cage and duplicates."""
    bpy.ops.wm.open_mainfile(filepath=str(SAVED / "features_1.blend"), load_ui=False)
    return bpy.data.objects


def test_every_object_of_a_file_with_features_is_live_and_rebuilds_as_it_was(features):
    live = [obj for obj in features if obj.type == "MESH" and obj.is_property_set("gridform")]
    assert len(live) == 8
    for obj in live:
        before = world_points(obj)
        assert not api.is_edited(obj), obj.name
        api.update(obj)
        if not is_in_bfont(obj):
            assert distance_between(world_points(obj), before) < 1e-5, obj.name


def test_a_saved_figure_keeps_its_ticks_and_its_edited_label(features):
    api.update(plot := features["Plot"], sliders={"a": 10})
    np.testing.assert_allclose(read_off(plot), positions(plot), atol=0.01)
    assert "Time" in texts(plot.parent)
    assert (plot.parent.gridform.figure.x_name, plot.parent.gridform.figure.x_ticks) == ("Time", "")
    assert not [obj for obj in features if obj.type == "FONT"]


def test_a_saved_cage_still_steers_its_linked_duplicates(features):
    assert top(features["Sheet Twin"]) == 2
    lift(features["Sheet Twin"], 3)
    assert (top(features["Sheet"]), features["Sheet"].data) == (3, features["Sheet Twin"].data)
