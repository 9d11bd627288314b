"""Figures that release 0.8.0 saved, with what their users did to the parts."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.figure import lettering
from bl_ext.user_default.gridform.live import triggers
from support.figures import assert_in_box, part, read_off, texts, world_points
from support.paths import ROOT
from support.scenes import positions

SAVED = str(ROOT / "tests" / "blender" / "live" / "saved" / "features_1.blend")


def edited_without_gridform(edit, path):
    handlers = bpy.app.handlers.load_post, bpy.app.handlers.depsgraph_update_post
    ours = [(each, f) for each in handlers for f in each if f.__module__ == triggers.__name__]
    for each, function in ours:
        each.remove(function)
    try:
        bpy.ops.wm.open_mainfile(filepath=SAVED, load_ui=False)
        edit(bpy.data.objects)
        bpy.ops.wm.save_as_mainfile(filepath=str(path))
    finally:
        for each, function in ours:
            each.append(function)
    bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False)
    return bpy.data.objects


def test_retyped_labels_become_settings_and_a_renamed_one_stays(tmp_path):
    def edit(objects):
        objects["Z 100"].data.body = "full, or so"
        objects["Y Name"].data.body = "file_2"
        objects["Z Name"].name = "Caption"

    objects = edited_without_gridform(edit, tmp_path / "a.blend")
    root = objects["Plot Figure"]
    assert "80 = 80, 100 = full\\, or so, 120 = 120" in root.gridform.figure.z_ticks
    assert {"Time", "file\\_2"} <= set(texts(root))
    assert [child.name for child in root.children if child.type == "FONT"] == ["Caption"]


def test_a_figure_whose_transform_was_applied_stays_in_place(tmp_path):
    before = []

    def edit(objects):
        root = objects["Plain Figure"]
        root.location, root.scale = (1, 2, 3), (2, 2, 2)
        bpy.context.view_layer.update()
        with bpy.context.temp_override(selected_editable_objects=[root], active_object=root):
            bpy.ops.object.transform_apply()
        before.append(world_points(objects["Plain"]))

    plain = edited_without_gridform(edit, tmp_path / "a.blend")["Plain"]
    np.testing.assert_allclose(world_points(plain), before[0], atol=1e-4)
    np.testing.assert_allclose(read_off(plain), positions(plain), atol=1e-3)
    assert not plain.parent.gridform.figure.x_ticks


def test_an_appended_figure_is_upgraded_and_follows_its_surface_after_saving(tmp_path):
    with bpy.data.libraries.load(SAVED) as (source, target):
        target.objects = source.objects
    for obj in target.objects:
        bpy.context.collection.objects.link(obj)
    bpy.context.view_layer.update()
    assert len(part(bpy.data.objects["Plot Figure"], "Labels").data.polygons)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    api.update(plot := bpy.data.objects["Plot"], formula="9000 x y")
    assert_in_box(plot)
    assert "Time" in texts(plot.parent)


def test_a_script_that_opens_a_file_and_edits_it_at_once_gets_a_box_that_fits():
    bpy.ops.wm.open_mainfile(filepath=SAVED, load_ui=False)
    api.update(plot := bpy.data.objects["Plot"], formula="9000 x y")
    assert_in_box(plot)


def test_a_figure_is_drawn_as_soon_as_its_file_is_open():
    bpy.ops.wm.open_mainfile(filepath=SAVED, load_ui=False)
    assert len(part(bpy.data.objects["Plain Figure"], "Labels").data.polygons)


def test_an_old_figure_keeps_its_labels_until_new_ones_can_be_drawn(monkeypatch, tmp_path):
    def missing(text):
        raise api.GridformError("This needs the uharfbuzz library")

    with monkeypatch.context() as patch:
        patch.setattr(lettering, "lettering", missing)
        bpy.ops.wm.open_mainfile(filepath=SAVED, load_ui=False)
        with pytest.raises(api.GridformError, match="uharfbuzz"):
            api.make_figure(bpy.data.objects["Plot"])
        bpy.context.scene.frame_set(2)
        assert bpy.data.objects["Z 100"].users_collection
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"), load_ui=False)
    assert "Time" in texts(bpy.data.objects["Plot Figure"])


def test_a_figure_of_format_2_opens_with_its_settings_and_goes_on_following():
    bpy.ops.wm.open_mainfile(filepath=SAVED.replace("features_1", "figure_2"), load_ui=False)
    bowl, plane = bpy.data.objects["Bowl"], bpy.data.objects["Plane"]
    assert {"Saved", r"\theta", "top"} <= set(texts(bowl.parent))
    api.update(plane, formula="30 x")
    bpy.context.scene.frame_set(126)
    assert abs(bowl.parent.matrix_world.to_euler().z) > 3.14
    assert_in_box(plane)
