"""Keeps // paths on their files through Save As and Append, as Blender does only for its own."""

import contextlib
import filecmp
import os
from collections.abc import Iterable
from typing import Any

import bpy

from ..blender.paths import blend_folder, located, relative_path
from ..core.errors import GridformError
from . import objects, storage
from .features import FEATURES
from .state import state
from .storage import LiveObject


def on_load() -> None:
    """The .blend may have been moved or copied along with its files."""
    for obj in _housed_elsewhere():
        objects.remember_home(obj, storage.load(obj))


def on_undo() -> None:
    """It may have gone back to before a Save As, while the file stays in its new folder."""
    for obj in _housed_elsewhere() if state.folders_left else ():
        if obj.gridform.home in state.folders_left:
            _move(obj, obj.gridform.home, blend_folder())


def on_save(filepath: str) -> None:
    state.paths_before_saving.clear()
    old, new = blend_folder(), os.path.dirname(filepath)
    if old and new and old != new:
        state.folders_left.add(old)
        obj: LiveObject
        for obj in bpy.data.objects:
            if paths := _relative_paths(obj):
                state.paths_before_saving.append((obj, paths, obj.gridform.home))
                _move(obj, old, new)


def on_saved(filepath: str, *_: Any) -> None:
    """After Save Copy or a failure, the open file is still in its old folder."""
    while state.paths_before_saving:
        obj, paths, home = state.paths_before_saving.pop()
        if bpy.data.filepath != filepath:
            _assign(obj, paths, home)


def on_import(imported: Any, *_: Any) -> None:
    for item in imported.import_items:
        is_appended = item.append_action in ("MAKE_LOCAL", "COPY_LOCAL")
        if is_appended and item.id_type == "OBJECT" and _relative_paths(item.id):
            _move(item.id, blend_folder(item.source_library), blend_folder())


def _housed_elsewhere() -> list[LiveObject]:
    here = "", blend_folder()
    live: Iterable[LiveObject] = filter(storage.is_live, bpy.data.objects)
    return [obj for obj in live if obj.gridform.home not in here and _relative_paths(obj)]


def _relative_paths(obj: LiveObject) -> dict[str, str]:
    if storage.is_live(obj) and storage.is_editable(obj):
        with contextlib.suppress(GridformError):
            return storage.load(obj).relative_paths
    return {}


def _move(obj: LiveObject, old: str, new: str) -> None:
    paths = {}
    for name, path in _relative_paths(obj).items():
        file, namesake = located(path, old, obj.gridform.home), located(path, new)
        if new and _is_copy(namesake, file):
            paths[name] = path
        elif os.path.isfile(file):
            paths[name] = relative_path(os.path.abspath(file), new)
    if paths:
        _assign(obj, paths, new)


def _is_copy(one: os.PathLike[str], other: os.PathLike[str]) -> bool:
    with contextlib.suppress(OSError):
        return not os.path.samefile(one, other) and filecmp.cmp(one, other, shallow=False)
    return False


def _assign(obj: LiveObject, paths: dict[str, str], home: str) -> None:
    """They name the same files as before, so the mesh stays as it is."""
    before, context = storage.load(obj), objects.context_for(obj)
    with storage.muted():
        storage.assign(storage.holder_of(obj), **paths)
    storage.assign(obj.gridform, home=home)
    after = storage.load(obj)
    for feature in FEATURES:
        feature.paths_renamed(obj, before, after)
    with contextlib.suppress(GridformError):
        if objects.signature(before, context) == obj.data.gridform.signature:
            storage.assign(obj.data.gridform, signature=objects.signature(after, context))
