"""The live objects whose mesh can go out of date with no edit to their settings.

Keeping this list is what lets a frame skip all the others.
"""

import contextlib
from typing import NamedTuple

import bpy

from ..core.errors import GridformError
from ..generators.base import Generator
from . import storage
from .storage import LiveObject


class Watch(NamedTuple):
    obj: LiveObject
    uses_time: bool
    sources: set[int]
    """session_uid of each datablock that its settings point to."""
    reads_text: bool
    """One of those is a text, whose changes the depsgraph does not report."""
    follows_place: bool
    """One is an object that does not move with it, such as a cage on an armature."""


_watches: dict[int, Watch] = {}  # by the object's session_uid
_is_complete = False


def review(obj: LiveObject, generator: Generator) -> bool:
    """Put `obj` on the list or take it off, and say whether it is on."""
    blocks = generator.datablocks()
    if generator.uses_time or blocks or storage.has_animated_settings(obj):
        sources = {block.session_uid for block in blocks}
        reads_text = any(isinstance(block, bpy.types.Text) for block in blocks)
        is_apart = any(isinstance(b, bpy.types.Object) and b.parent != obj for b in blocks)
        _watches[obj.session_uid] = Watch(obj, generator.uses_time, sources, reads_text, is_apart)
    else:
        _watches.pop(obj.session_uid, None)
    return obj.session_uid in _watches


def watches() -> list[Watch]:
    global _is_complete
    if not _is_complete:
        _is_complete = True
        for obj in filter(storage.is_live, bpy.data.objects):
            with contextlib.suppress(GridformError):
                review(obj, storage.load(obj))
    for key in [key for key, watch in _watches.items() if not _is_still_live(watch.obj)]:
        del _watches[key]
    return list(_watches.values())


def forget() -> None:
    """The list is made again when it is next needed."""
    global _is_complete
    _watches.clear()
    _is_complete = False


def _is_still_live(obj: LiveObject) -> bool:
    try:
        return storage.is_live(obj)
    except ReferenceError:  # deleted
        return False
