import errno
import os
from pathlib import Path

import pytest
from gridform.core.errors import GridformError
from gridform.formats.files import replacing, stamp


def contents(folder):
    return {file.name: file.is_file() and file.read_text() for file in folder.iterdir()}


def test_a_stamp_changes_with_the_file(tmp_path):
    path = tmp_path / "a"
    assert stamp(path) is stamp(tmp_path) is None
    path.write_text("old")
    old = stamp(path)
    assert stamp(path) == old
    path.write_text("newer")
    assert stamp(path) != old


def test_the_draft_and_its_companions_replace_the_old_files(tmp_path):
    (tmp_path / "a.gltf").write_text("old")
    (tmp_path / "a.gltf").chmod(0o640)
    with replacing(tmp_path / "a.gltf") as draft:
        draft.write_text("new")
        draft.with_suffix(".bin").write_text("data")
    assert contents(tmp_path) == {"a.gltf": "new", "a.bin": "data"}
    assert (tmp_path / "a.gltf").stat().st_mode & 0o777 == 0o640


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def fill_the_disk():
        with replacing(tmp_path / "a.h") as draft:
            draft.write_text("half")
            raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "a.h").write_text("old")
    with pytest.raises(GridformError, match=r"Cannot write .*a\.h: No space left"):
        fill_the_disk()
    assert contents(tmp_path) == {"a.h": "old"}


def test_nothing_moves_if_a_companion_cannot(tmp_path):
    def write_both():
        with replacing(tmp_path / "a.gltf") as draft:
            draft.write_text("new")
            draft.with_suffix(".bin").write_text("data")

    (tmp_path / "a.gltf").write_text("old")
    (tmp_path / "a.bin").mkdir()
    with pytest.raises(GridformError, match=r"a\.bin: It is a folder"):
        write_both()
    assert contents(tmp_path) == {"a.gltf": "old", "a.bin": False}


def test_the_draft_has_the_rights_of_any_new_folder(tmp_path):
    (tmp_path / "plain").mkdir()
    with replacing(tmp_path / "a.h") as draft:
        assert draft.parent.stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_folder_that_refuses_is_asked_once(tmp_path, monkeypatch):
    def refuse(path, *_):
        tries.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    tries = []
    monkeypatch.setattr(os, "mkdir", refuse)
    with pytest.raises(GridformError, match="Access is denied"):
        replacing(tmp_path / "a.h").__enter__()
    assert len(tries) == 1


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(GridformError, match="folder does not exist"):
        replacing(tmp_path / "absent" / "a.h").__enter__()


def test_a_null_character_is_named(tmp_path):
    with pytest.raises(GridformError, match=r"a\\x00\.h.: Its name has a null character"):
        replacing(tmp_path / "a\0.h").__enter__()


def test_a_link_is_written_through(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    (disk / "real.h").write_text("old")
    (tmp_path / "link.h").symlink_to("disk/real.h")
    with replacing(tmp_path / "link.h") as draft:
        draft.write_text("new")
        assert draft.is_relative_to(disk.resolve())  # a rename cannot cross to another disk
    assert (tmp_path / "link.h").is_symlink()
    assert (disk / "real.h").read_text() == "new"


def test_a_file_beside_a_link_may_be_on_another_disk(tmp_path, monkeypatch):
    def rename_on_one_disk(source, target, rename=os.rename):
        if ("disk" in Path(source).parts) != ("disk" in Path(target).parts):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        rename(source, target)

    for name in "rename", "replace":
        monkeypatch.setattr(os, name, rename_on_one_disk)
    (tmp_path / "disk").mkdir()
    (tmp_path / "a.gltf").symlink_to("disk/real.gltf")
    with replacing(tmp_path / "a.gltf") as draft:
        draft.write_text("scene")
        draft.with_suffix(".bin").write_text("numbers")
    assert [(tmp_path / name).read_text() for name in ("disk/real.gltf", "a.bin")] == [
        "scene",
        "numbers",
    ]
