"""Notices that the image or text block of a mesh is gone, when the mesh may be all that is left.

Deleting one empties its setting, and opening a file drops the paint on an image that was not saved.
Either would otherwise pass for an ordinary change.
"""

import json
import os
from typing import Any

import bpy

from ..blender import images
from ..core.errors import GridformError
from ..generators.base import Generator
from ..settings.kinds import Datablock, FilePath, Text
from .storage import LiveObject, assign

_DELETED = "The image or text block that it was made from has been deleted"
_UNSAVED = "The image that it was made from was not saved, and has lost its paint"
_WAY_ON = "Choose another, or press Rebuild"
_THIS_RUN = os.urandom(4).hex()  # a session_uid may come again in another run of Blender


def in_use(generator: Generator) -> tuple[str, Any]:
    """The setting that holds the image or text block to build from, and that block, or None."""
    for name, block in generator.changed_values.items():
        when = generator.settings()[name].when
        if isinstance(block, bpy.types.Image | bpy.types.Text) and (not when or when(generator)):
            return name, block
    return "", None


def describe(generator: Generator) -> str:
    """What the record of a mesh keeps. Empty if it is made from neither."""
    name, block = in_use(generator)
    if block is None:
        return ""
    record = {"setting": name, "unsaved": "", "others": _others(generator, name)}
    if isinstance(block, bpy.types.Image) and block.is_dirty:
        record |= {"unsaved": _identity(block), "under": _under_paint(block)}
    return json.dumps(record)


def check(obj: LiveObject, generator: Generator) -> None:
    """Raises `GridformError` if building `generator` would replace the mesh with a stand-in."""
    if not obj.data.gridform.sources:
        return
    last = json.loads(obj.data.gridform.sources)
    block = getattr(generator, last["setting"], None)
    if block is None and _others(generator, last["setting"]) == last["others"]:
        raise GridformError(f"{_DELETED}. {_WAY_ON}")
    is_reopened = last["unsaved"] and last["unsaved"] not in map(_identity, bpy.data.images)
    is_bare = is_reopened and isinstance(block, bpy.types.Image) and not block.is_dirty
    if is_bare and _under_paint(block) == last.get("under", ""):
        raise GridformError(f"{_UNSAVED}. {_WAY_ON}")


def accept_choice(obj: LiveObject, generator: Generator) -> None:
    """The user has made these settings, so the source may have been cleared or replaced."""
    record = obj.data.gridform
    if not record.sources:
        return
    has_source = getattr(generator, json.loads(record.sources)["setting"], None) is not None
    was_deleted = record.error.startswith(_DELETED)
    is_cleared, is_replaced = not (has_source or was_deleted), has_source and was_deleted
    if is_cleared or is_replaced:
        assign(record, sources="")


def _under_paint(image: Any) -> str:
    """Stands for what it would go back to. Saving the image changes that."""
    return "" if image.source == "GENERATED" else str(images.file_checksum(image))


def _identity(image: bpy.types.Image) -> str:
    """It lasts as long as unsaved pixels do: through a renaming, but not a reopening."""
    return f"{_THIS_RUN} {image.session_uid}"


def _others(generator: Generator, source: str) -> list[object]:
    """The settings that could take over from `source`. A change to one is a new choice."""
    return [
        bool(getattr(generator, name))
        if isinstance(setting, Datablock)
        else getattr(generator, name)
        for name, setting in generator.settings().items()
        if name != source and isinstance(setting, Datablock | FilePath | Text)
    ]
