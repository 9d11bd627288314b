"""The live objects whose mesh can go out of date with no edit to their settings.

Keeping this list is what lets a frame skip all the others.
"""

import contextlib
from typing import NamedTuple

import bpy

from ..core.errors import GridformError
from ..generators.base import Generator
from . import storage
from .features import FEATURES
from .state import state
from .storage import LiveObject


class Watch(NamedTuple):
    obj: LiveObject
    uses_time: bool
    moves: bool
    """Its mesh may change with the frame: by the time, by keyframes or through a feature."""
    sources: set[int]
    """session_uid of each datablock that its settings point to."""
    reads_text: bool
    """One of those is a text, whose changes the depsgraph does not report."""
    follows_place: bool
    """One is an object that does not move with it, such as a cage on an armature."""


def review(obj: LiveObject, generator: Generator) -> bool:
    """Put `obj` on the list or take it off, and say whether it is on."""
    listed, blocks, uses_time = _listed(), generator.datablocks(), generator.uses_time
    moves = uses_time or storage.has_animated_settings(obj)
    if moves or blocks:
        listed[obj.session_uid] = Watch(
            obj,
            uses_time,
            moves or any(feature.moves(generator) for feature in FEATURES),
            sources={block.session_uid for block in blocks},
            reads_text=any(isinstance(block, bpy.types.Text) for block in blocks),
            follows_place=any(isinstance(b, bpy.types.Object) and b.parent != obj for b in blocks),
        )
    else:
        listed.pop(obj.session_uid, None)
    return obj.session_uid in listed


def watches() -> list[Watch]:
    listed = _listed()
    for key in [key for key, watch in listed.items() if not _is_still_live(watch.obj)]:
        del listed[key]
    return list(listed.values())


def watch_of(obj: LiveObject) -> Watch | None:
    return _listed().get(obj.session_uid)


def _listed() -> dict[int, Watch]:
    if state.watches is None:
        state.watches = {}
        for obj in filter(storage.is_live, bpy.data.objects):
            state.transforms[obj.session_uid] = obj.matrix_basis.copy()
            with contextlib.suppress(GridformError):
                review(obj, storage.load(obj))
    return state.watches


def _is_still_live(obj: LiveObject) -> bool:
    try:
        return storage.is_live(obj)
    except ReferenceError:  # deleted
        return False
