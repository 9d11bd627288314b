"""Notices that the image or text block of a mesh is gone, when the mesh may be all that is left.

Deleting one empties its setting, and opening a file blanks an image that was never saved. Either
would otherwise pass for an ordinary change.
"""

import json
from typing import Any

import bpy

from ..core.errors import GridformError
from ..generators.base import Generator
from ..generators.settings import FilePath, Text
from .storage import LiveObject, assign

_DELETED = "The image or text block that it was made from has been deleted"
_BLANKED = "The image that it was made from was not saved, and is now blank"
_WAY_ON = "Choose another, or press Rebuild"


def describe(generator: Generator) -> str:
    """What the record of a mesh keeps. Empty if it is made from neither."""
    if not (blocks := _blocks(generator)):
        return ""
    unsaved = [block.name for block in blocks if _is_generated(block) and block.is_dirty]
    return json.dumps({"count": len(blocks), "unsaved": unsaved, "typed": _typed(generator)})


def check(obj: LiveObject, generator: Generator) -> None:
    """Raises `GridformError` if building `generator` would replace the mesh with a stand-in."""
    if not obj.data.gridform.sources:
        return
    last, blocks = json.loads(obj.data.gridform.sources), _blocks(generator)
    if len(blocks) < last["count"] and _typed(generator) == last["typed"]:
        raise GridformError(f"{_DELETED}. {_WAY_ON}")
    if any(b.name in last["unsaved"] and _is_generated(b) and not b.is_dirty for b in blocks):
        raise GridformError(f"{_BLANKED}. {_WAY_ON}")


def allow_clearing(obj: LiveObject, generator: Generator) -> None:
    """The user has made these settings, so one that has just become empty was cleared."""
    record = obj.data.gridform
    if record.sources and not record.error.startswith(_DELETED):
        last = json.loads(record.sources)
        assign(record, sources=json.dumps(last | {"count": len(_blocks(generator))}))


def _blocks(generator: Generator) -> list[Any]:
    kinds = bpy.types.Image, bpy.types.Text
    return [block for block in generator.datablocks() if isinstance(block, kinds)]


def _is_generated(block: Any) -> bool:
    return isinstance(block, bpy.types.Image) and block.source == "GENERATED"


def _typed(generator: Generator) -> list[str]:
    """The texts and paths that would take over. A change to one of them is a new choice."""
    settings = generator.settings().items()
    return [getattr(generator, name) for name, s in settings if isinstance(s, Text | FilePath)]
