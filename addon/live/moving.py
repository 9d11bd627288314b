"""Keeps // paths on their files through Save As and Append, as Blender does only for its own."""

import contextlib
import filecmp
import os
from typing import Any

import bpy

from ..blender.paths import blend_folder, located, relative_path
from ..core.errors import GridformError
from . import objects, storage
from .storage import LiveObject

_before_saving: list[tuple[LiveObject, dict[str, str], str]] = []


def on_save(filepath: str) -> None:
    old, new = blend_folder(), os.path.dirname(filepath)
    if old and new and old != new:
        obj: LiveObject
        for obj in bpy.data.objects:
            if paths := _relative_paths(obj):
                _before_saving.append((obj, paths, obj.gridform.home))
                _move(obj, old, new)


def on_saved(filepath: str, *_: Any) -> None:
    """After Save Copy or a failure, the open file is still in its old folder."""
    while _before_saving:
        obj, paths, home = _before_saving.pop()
        if bpy.data.filepath != filepath:
            _assign(obj, paths, home)


def on_import(imported: Any, *_: Any) -> None:
    for item in imported.import_items:
        is_appended = item.append_action in ("MAKE_LOCAL", "COPY_LOCAL")
        if is_appended and item.id_type == "OBJECT" and _relative_paths(item.id):
            _move(item.id, blend_folder(item.source_library), blend_folder())


def _relative_paths(obj: LiveObject) -> dict[str, str]:
    if storage.is_live(obj) and storage.is_editable(obj):
        with contextlib.suppress(GridformError):
            return storage.load(obj).relative_paths
    return {}


def _move(obj: LiveObject, old: str, new: str) -> None:
    paths = {}
    for name, path in _relative_paths(obj).items():
        file, namesake = located(path, old, obj.gridform.home), located(path, new)
        if not (new and _is_copy(namesake, file)):
            paths[name] = relative_path(os.path.abspath(file), new)
    _assign(obj, paths, new)


def _is_copy(one: os.PathLike[str], other: os.PathLike[str]) -> bool:
    with contextlib.suppress(OSError):
        return filecmp.cmp(one, other, shallow=False)
    return False


def _assign(obj: LiveObject, paths: dict[str, str], home: str) -> None:
    """They name the same files as before, so the mesh stays as it is."""
    before, context = storage.load(obj), objects.context_for(obj)
    with storage.muted():
        storage.assign(storage.holder_of(obj), **paths)
    storage.assign(obj.gridform, home=home)
    after = storage.load(obj)
    after.take_over(obj, before)
    with contextlib.suppress(GridformError):
        if objects.signature(before, context) == obj.data.gridform.signature:
            storage.assign(obj.data.gridform, signature=objects.signature(after, context))
