"""Whether the user has changed a mesh since Gridform wrote it.

Reading a whole mesh back costs more than a frame, so a verdict stands until the depsgraph reports
a change to that mesh.
"""

import json
from collections.abc import Collection
from enum import Enum, auto
from typing import Any

from .storage import LiveObject, assign


class _Verdict(Enum):
    EDITED = auto()
    CLEAN = auto()
    WRITTEN = auto()
    """By us, and the depsgraph has yet to report it."""
    PRESUMED_CLEAN = auto()
    """The depsgraph has reported our write, but a script's edit could have been in that report."""


_verdicts: dict[int, _Verdict] = {}  # by the mesh's session_uid


def is_edited(obj: LiveObject) -> bool:
    """The standing verdict, or a fresh one if there is none."""
    if obj.data.session_uid not in _verdicts:
        return _inspect(obj)
    return is_known_edited(obj)


def is_known_edited(obj: LiveObject) -> bool:
    return _verdicts.get(obj.data.session_uid) is _Verdict.EDITED


def would_lose_work(obj: LiveObject, layers: Collection[str] | None, *, in_handler: bool) -> bool:
    """The check before overwriting `layers`, or the whole mesh if None."""
    verdict = _verdicts.get(obj.data.session_uid)
    if in_handler and verdict is _Verdict.CLEAN:
        return False  # the depsgraph has just run, so nothing is unreported
    is_dragging = not in_handler and verdict in (_Verdict.WRITTEN, _Verdict.PRESUMED_CLEAN)
    return _inspect(obj, layers if is_dragging else None)


def record(mesh: Any, written: dict[str, int], *, in_place: bool) -> None:
    """Take the mesh as ours, given the checksums of the layers that were `written`."""
    from ..blender.mesh.fingerprint import fingerprint

    if in_place:
        others = json.loads(mesh.gridform.checksums)
    else:
        others = fingerprint(mesh, lambda name: name not in written)
    assign(mesh.gridform, checksums=json.dumps(others | written))


def note_write(mesh: Any, *, in_handler: bool) -> None:
    # Blender evaluates what a handler changes straight away, and reports it to no handler.
    _verdicts[mesh.session_uid] = _Verdict.CLEAN if in_handler else _Verdict.WRITTEN


def note_update(mesh: Any) -> None:
    """The depsgraph has reported a change to `mesh`."""
    if _verdicts.pop(mesh.session_uid, None) is _Verdict.WRITTEN:
        _verdicts[mesh.session_uid] = _Verdict.PRESUMED_CLEAN


def forget_verdicts() -> None:
    _verdicts.clear()


def _inspect(obj: LiveObject, layers: Collection[str] | None = None) -> bool:
    from ..blender.mesh.fingerprint import differ, fingerprint

    recorded = json.loads(obj.data.gridform.checksums or "{}")
    found = fingerprint(obj.data, lambda name: layers is None or name in layers)
    edited = _has_unlisted_work(obj) or differ(found, recorded, in_part=bool(layers))
    if edited or not layers:
        _verdicts[obj.data.session_uid] = _Verdict.EDITED if edited else _Verdict.CLEAN
    return edited


def _has_unlisted_work(obj: LiveObject) -> bool:
    """Weights and multiresolution sculpts are stored in the mesh, but not as attributes."""
    levels = (each.total_levels for each in obj.modifiers if each.type == "MULTIRES")
    return bool(obj.vertex_groups) or any(levels)
