"""Whether the user has changed a mesh since Gridform wrote it.

Reading a whole mesh back costs more than a frame, so a verdict stands until the depsgraph reports
a change to that mesh.
"""

import json
from collections.abc import Collection
from enum import Enum, auto
from typing import Any

from ..blender.mesh import fingerprint, layers
from . import adjustments
from .state import state
from .storage import LiveObject, assign


class Verdict(Enum):
    EDITED = auto()
    CLEAN = auto()
    SHADED = auto()
    """Shade Flat or Smooth is its only change, which the next write takes over."""
    WRITTEN = auto()
    """By us, and the depsgraph has yet to report it."""
    ADDED = auto()
    """By an operator, after which the depsgraph runs before any script can."""
    PRESUMED_CLEAN = auto()
    """The depsgraph has reported our write, but a script's edit could have been in that report."""


def is_edited(obj: LiveObject) -> bool:
    """The standing verdict, or a fresh one if there is none."""
    if state.verdicts.get(obj.data.session_uid) in (None, Verdict.ADDED):
        return _inspect(obj)
    return is_known_edited(obj)


def is_known_edited(obj: LiveObject) -> bool:
    return state.verdicts.get(obj.data.session_uid) is Verdict.EDITED


def would_lose_work(obj: LiveObject, names: Collection[str] | None, *, in_handler: bool) -> bool:
    """The check before overwriting the layers of these `names`, or the whole mesh if None."""
    verdict = state.verdicts.get(obj.data.session_uid)
    if in_handler and verdict is Verdict.CLEAN:
        return False  # the depsgraph has just run, so nothing is unreported
    is_dragging = not in_handler and verdict in (Verdict.WRITTEN, Verdict.PRESUMED_CLEAN)
    is_lost = _inspect(obj, names if is_dragging else None)
    if state.verdicts.get(obj.data.session_uid) is Verdict.SHADED:
        adjustments.keep_shading(obj.data)
        accept(obj.data)
    return is_lost


def is_edited_now(obj: LiveObject) -> bool:
    """A fresh verdict."""
    return _inspect(obj)


def accept(mesh: Any) -> None:
    """Take the mesh as ours, as it now is."""
    record(mesh, {})
    state.verdicts[mesh.session_uid] = Verdict.CLEAN


def record(mesh: Any, written: dict[str, int], *, in_place: bool = False) -> None:
    """Take the mesh as ours, given the checksums of the layers that were `written`."""
    if in_place:
        others = json.loads(mesh.gridform.checksums)
    else:
        others = fingerprint.of(mesh, lambda name: name not in written)
    assign(mesh.gridform, checksums=json.dumps(others | written))


def note_write(mesh: Any, *, in_handler: bool) -> None:
    state.last_reported.pop(mesh.session_uid, None)
    # Blender evaluates what a handler changes straight away, and reports it to no handler.
    state.verdicts[mesh.session_uid] = Verdict.CLEAN if in_handler else Verdict.WRITTEN


def note_added(mesh: Any) -> None:
    """Spares reading back what an operator has just written."""
    state.verdicts[mesh.session_uid] = Verdict.ADDED


def note_update(mesh: Any) -> bool:
    """The depsgraph has reported `mesh`. Returns whether that may be its first change by a user."""
    verdict = state.verdicts.pop(mesh.session_uid, None)
    if verdict is Verdict.WRITTEN:
        state.verdicts[mesh.session_uid] = Verdict.PRESUMED_CLEAN
    return verdict not in (Verdict.WRITTEN, Verdict.ADDED, Verdict.EDITED)


def is_newly_moved_or_shaded(mesh: Any) -> bool:
    """Blender reports a mesh at every change to a modifier too, so this reads only two layers."""
    names, recorded = ("position", "sharp_face"), json.loads(mesh.gridform.checksums or "{}")
    found = fingerprint.of(mesh, names.__contains__)
    sums = [(recorded.get(name, 0), found.get(name, 0)) for name in names]
    is_new = state.last_reported.get(mesh.session_uid) != sums
    state.last_reported[mesh.session_uid] = sums
    return is_new and any(built != now for built, now in sums)


def changed_layers(obj: LiveObject, names: Collection[str] | None = None) -> set[str]:
    """Of these `names`, or of all, the ones that differ from what was built."""
    mesh, recorded = obj.data, json.loads(obj.data.gridform.checksums or "{}")
    found = fingerprint.of(mesh, lambda name: names is None or name in names)
    changed = fingerprint.changed(found, recorded, in_part=bool(names))
    changed -= blank_colors(mesh) - recorded.keys() if changed else set()
    return changed | {"#deformation"} if not names and _has_deformation(obj) else changed


def blank_colors(mesh: Any) -> set[str]:
    """The name of a sole, white color attribute, such as entering Vertex Paint adds."""
    colors = mesh.color_attributes
    is_blank = len(colors) == 1 and (layers.read_layer(colors[0]) == 1).all()
    return {colors[0].name} if is_blank else set()


def _inspect(obj: LiveObject, names: Collection[str] | None = None) -> bool:
    if names and not changed_layers(obj, names):
        return False
    changed, verdict = changed_layers(obj), Verdict.CLEAN
    if changed:
        verdict = Verdict.SHADED if adjustments.is_shading(obj.data, changed) else Verdict.EDITED
    state.verdicts[obj.data.session_uid] = verdict
    return verdict is Verdict.EDITED


def _has_deformation(obj: LiveObject) -> bool:
    """Weights and multiresolution sculpts are stored in the mesh, but not as attributes."""
    if any(each.total_levels for each in obj.modifiers if each.type == "MULTIRES"):
        return True
    return bool(obj.vertex_groups) and any(len(vertex.groups) for vertex in obj.data.vertices)
