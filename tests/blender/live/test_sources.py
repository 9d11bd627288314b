"""A mesh outlives the image or text block that it was made from."""

import os

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.live import triggers
from support.buffers import read_stl
from support.elevations import png
from support.scenes import positions, reopen


def reopened(obj, folder):
    name = obj.name
    reopen(folder / "a.blend")
    return bpy.data.objects[name]


@pytest.fixture
def sign():
    bpy.data.texts.new("Poem").write("I")
    bpy.ops.gridform.add_voxel_text(text_block="Poem", text="ab")
    return bpy.context.object


@pytest.mark.parametrize("setting", ["text_block", "image"])
@pytest.mark.parametrize("is_deleted", [True, False])
def test_deleting_its_source_keeps_the_mesh_and_clearing_it_does_not(setting, is_deleted):
    sources = {"text_block": bpy.data.texts.new("Poem"), "image": bpy.data.images.new("Logo", 2, 2)}
    sources["text_block"].write("I")
    obj = api.add_voxel_text(**{setting: sources[setting]}, remove_background=False)
    bpy.context.view_layer.update()
    count = len(obj.data.vertices)
    if is_deleted:
        bpy.data.batch_remove([sources[setting]])
    else:
        setattr(obj.gridform.voxel_text, setting, None)
    for frame in (2, 3):
        bpy.context.scene.frame_set(frame)
        assert (len(obj.data.vertices) == count) == is_deleted
        assert ("has been deleted" in obj.gridform.error) == is_deleted


def test_a_deletion_stands_until_a_new_choice(sign, tmp_path):
    sign = reopened(sign, tmp_path)
    before = positions(sign)
    bpy.data.texts.remove(bpy.data.texts["Poem"])
    bpy.context.view_layer.update()
    sign.gridform.voxel_text.depth = 9
    with pytest.raises(api.GridformError, match="has been deleted"):
        api.update(sign, depth=7)
    np.testing.assert_array_equal(positions(sign), before)
    sign.gridform.voxel_text.text = "cd"
    assert not sign.gridform.error
    assert len(positions(sign)) > len(before)


def test_a_source_that_is_cleared_in_edit_mode_is_not_missed(sign):
    count = len(sign.data.vertices)
    bpy.ops.object.mode_set(mode="EDIT")
    sign.gridform.voxel_text.text_block = None
    bpy.ops.object.mode_set(mode="OBJECT")
    assert not sign.gridform.error
    assert len(sign.data.vertices) > count


@pytest.mark.parametrize("add", [api.add_voxel_text, api.add_terrain])
def test_an_image_that_was_never_saved_does_not_blank_its_mesh(add, tmp_path):
    image = bpy.data.images.new("Paint", 2, 2, alpha=True)
    image.pixels = [1, 1, 1, 1, 0.5, 0.5, 0.5, 1, 0.2, 0.2, 0.2, 1, 0, 0, 0, 1]
    obj = reopened(add(image=image), tmp_path)
    before = positions(obj)
    getattr(obj.gridform, obj.gridform.kind).triangulate = True
    assert "was not saved" in obj.gridform.error
    np.testing.assert_array_equal(positions(obj), before)
    api.rebuild(obj)
    assert not obj.gridform.error


@pytest.mark.parametrize("is_packed", [False, True])
@pytest.mark.parametrize("is_saved", [False, True])
def test_paint_on_an_image_file_stays_in_the_mesh(tmp_path, is_packed, is_saved):
    (path := tmp_path / "flat.png").write_bytes(png(np.zeros((2, 2)), 8))
    image = bpy.data.images.load(str(path))
    if is_packed:
        image.pack()
    image.pixels[:4] = 1, 1, 1, 1
    obj = api.add_terrain(image=image, fit=False)
    if is_saved:
        image.pack() if is_packed else image.save()
    os.utime(path, (0, 0))  # as a copy of the folder would
    obj = reopened(obj, tmp_path)
    obj.gridform.terrain.exaggeration = 2
    assert ("was not saved" in obj.gridform.error) != is_saved
    assert positions(obj)[:, 2].max() == (2 if is_saved else 1)


def test_typing_is_followed_from_the_moment_a_file_is_open(sign, tmp_path):
    sign = reopened(sign, tmp_path)
    assert bpy.app.timers.is_registered(triggers._poll_texts)
    bpy.data.texts["Poem"].from_string("||||")
    api.export_for_print(sign, tmp_path / "a.stl", width_mm=80)
    assert len(read_stl(tmp_path / "a.stl")[1]) == 4 * 12


def test_a_text_block_that_is_not_in_use_is_not_missed(sign):
    api.update(sign, image=bpy.data.images.new("Logo", 2, 2))
    bpy.data.texts.remove(bpy.data.texts["Poem"])
    bpy.context.view_layer.update()
    sign.gridform.voxel_text.depth = 9
    assert np.ptp(positions(sign)[:, 2]) == pytest.approx(9 * 0.05)


def test_a_painted_image_can_be_generated_afresh():
    image = bpy.data.images.new("Paint", 2, 2)
    image.pixels[:4] = 1, 1, 1, 1
    obj = api.add_terrain(image=image)
    image.generated_width = 5
    obj.gridform.terrain.size = 3
    assert (obj.gridform.error, len(obj.data.vertices)) == ("", 10)


def test_an_export_writes_the_mesh_that_is_shown_though_its_paint_is_gone(tmp_path):
    image = bpy.data.images.new("Paint", 2, 2)
    image.pack()
    image.pixels[:4] = 1, 1, 1, 1
    obj = reopened(api.add_terrain(image=image, solid=True), tmp_path)
    before = positions(obj)
    api.export_for_print(obj, tmp_path / "a.stl", width_mm=80)
    np.testing.assert_array_equal(positions(obj), before)
