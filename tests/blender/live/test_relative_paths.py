"""A path that starts with // stays on its file, wherever the .blend goes."""

import shutil

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.cages import cage_of, lift, top
from support.elevations import png
from support.patches import bpt_text, grid_net
from support.samples import write_hill
from support.scenes import bring_in, reopen, save, select

OWN, OTHER = 24**2, 10**2  # vertices of the two hills


@pytest.fixture
def hills(tmp_path):
    """Two folders, each with a hill.asc of its own. The open file is in the first."""
    for name, side in ("own", 24), ("other", 10):
        (tmp_path / name).mkdir()
        write_hill(tmp_path / name / "hill.asc", side)
    save(tmp_path / "own" / "scene.blend")
    api.add_terrain(filepath="//hill.asc", name="Hill")
    save(tmp_path / "own" / "scene.blend")
    return tmp_path / "own", tmp_path / "other"


def rebuilt_size():
    (obj := bpy.data.objects["Hill"]).gridform.terrain.exaggeration += 1
    assert obj.gridform.error == ""
    return len(obj.data.vertices)


def stored_path():
    return bpy.data.objects["Hill"].gridform.terrain.filepath.replace("\\", "/")


@pytest.mark.parametrize("how", ["move the folder", "save elsewhere", "append"])
def test_relative_paths_keep_working(how, tmp_path):
    (project := tmp_path / "project").mkdir()
    write_hill(project / "hill.asc")
    save(project / "scene.blend")
    api.add_terrain(filepath="//hill.asc", name="Hill")
    save(project / "scene.blend")
    if how == "move the folder":
        shutil.move(project, tmp_path / "moved")
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "moved" / "scene.blend"))
    elif how == "save elsewhere":
        reopen(tmp_path / "elsewhere.blend")
    else:
        bpy.ops.wm.read_homefile(use_empty=True)
        bring_in(project / "scene.blend", "Hill")
    (obj := bpy.data.objects["Hill"]).gridform.terrain.max_error = 10
    assert obj.gridform.error == ""
    assert len(obj.data.vertices) < 24 * 24


def test_text_that_looks_like_a_relative_path_is_none(tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / "logo.png").write_bytes(png(np.eye(4) * 255, 8))
    save(project / "scene.blend")
    api.add_voxel_text(text="// a comment", image_path="//logo.png", name="Logo")
    reopen(tmp_path / "elsewhere.blend")
    (obj := bpy.data.objects["Logo"]).gridform.voxel_text.depth = 5
    assert obj.gridform.error == ""


def test_save_as_does_not_switch_to_a_file_of_the_same_name(hills):
    save(hills[1] / "scene.blend")
    assert (rebuilt_size(), stored_path()) == (OWN, "//../own/hill.asc")
    bpy.ops.wm.revert_mainfile()
    assert rebuilt_size() == OWN


@pytest.mark.skipif(bpy.app.version < (4, 3), reason="it tells no handler of an append")
@pytest.mark.parametrize("is_saved", [True, False])
def test_append_does_not_switch_to_a_file_of_the_same_name(hills, is_saved, monkeypatch):
    monkeypatch.chdir(hills[1])
    bpy.ops.wm.read_homefile(use_empty=True)
    if is_saved:
        save(hills[1] / "scene.blend")
    bring_in(hills[0] / "scene.blend", "Hill")
    assert rebuilt_size() == OWN


def test_a_saved_copy_and_the_open_file_both_keep_their_file(hills):
    bpy.ops.wm.save_as_mainfile(filepath=str(hills[1] / "copy.blend"), copy=True)
    assert (rebuilt_size(), stored_path()) == (OWN, "//hill.asc")
    bpy.ops.wm.open_mainfile(filepath=str(hills[1] / "copy.blend"))
    assert rebuilt_size() == OWN


def test_a_failed_save_leaves_the_path(hills):
    with pytest.raises(RuntimeError):
        save(hills[1] / "missing" / "scene.blend")
    assert stored_path() == "//hill.asc"


def test_a_blend_that_is_copied_by_hand_takes_the_file_beside_it(hills):
    bpy.ops.wm.open_mainfile(filepath=shutil.copy(hills[0] / "scene.blend", hills[1]))
    assert rebuilt_size() == OTHER


def test_save_as_takes_a_true_copy_that_lies_in_the_new_folder(hills):
    shutil.copy(hills[0] / "hill.asc", hills[1])
    save(hills[1] / "scene.blend")
    assert stored_path() == "//hill.asc"


def test_a_project_can_move_after_save_as_into_a_subfolder(hills, tmp_path):
    (hills[0] / "v2").mkdir()
    save(hills[0] / "v2" / "scene.blend")
    shutil.move(hills[0], tmp_path / "moved")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "moved" / "v2" / "scene.blend"))
    assert rebuilt_size() == OWN


def test_save_as_rebuilds_nothing(hills):
    write_hill(hills[0] / "hill.asc", 5)
    reopen(hills[1] / "scene.blend")
    (obj := bpy.data.objects["Hill"]).update_tag()
    bpy.context.view_layer.update()
    assert len(obj.data.vertices) == OWN


def test_save_as_keeps_an_edited_cage_whose_file_has_changed(hills):
    (path := hills[0] / "square.bpt").write_text(bpt_text([grid_net()]))
    lift(obj := api.add_bezier(filepath="//square.bpt"))
    cage = cage_of(obj)
    path.write_text(bpt_text([2 * np.array(grid_net())]))
    save(hills[1] / "scene.blend")
    obj.gridform.bezier.samples = 5
    assert (cage_of(obj), top(obj), len(obj.data.vertices)) == (cage, 1, 25)
    assert obj.gridform.bezier.filepath.startswith("//..")


def test_save_as_and_back_gives_the_first_path(hills):
    save(hills[1] / "scene.blend")
    save(hills[0] / "scene.blend")
    assert stored_path() == "//hill.asc"


def test_save_as_may_follow_a_file_that_was_moved(hills):
    (hills[0] / "hill.asc").replace(hills[1] / "hill.asc")
    save(hills[1] / "scene.blend")
    assert (rebuilt_size(), stored_path()) == (OWN, "//hill.asc")


def test_undo_does_not_take_back_save_as(hills):
    bpy.ops.ed.undo_push()
    save(hills[1] / "scene.blend")
    bpy.data.objects["Hill"].location.x = 1
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert (rebuilt_size(), stored_path()) == (OWN, "//../own/hill.asc")


@pytest.mark.parametrize("transfer", [shutil.move, shutil.copytree])
def test_a_pasted_object_has_the_path_of_its_original(hills, transfer, tmp_path):
    transfer(hills[0], tmp_path / "new")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "new" / "scene.blend"))
    select(bpy.data.objects["Hill"])
    bpy.ops.view3d.copybuffer()
    bpy.ops.view3d.pastebuffer()
    assert bpy.data.objects["Hill.001"].gridform.terrain.filepath == "//hill.asc"
