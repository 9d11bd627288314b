"""Undoing into Edit Mode, which brings back a mesh from one moment and its record from another.

A new frame rebuilds a mesh after the last undo step was made. The record is then that of the step,
and the mesh is as it was on entering Edit Mode, which would pass for a hand edit.
"""

import json
from typing import Any

from ..blender.mesh import fingerprint
from .state import state
from .storage import assign


def note_update(mesh: Any) -> None:
    """The depsgraph has reported a change to `mesh`."""
    key = mesh.session_uid
    if mesh.is_editmode and mesh.is_property_set("gridform"):
        state.in_edit_mode.add(key)
        state.edit_mode_builds.setdefault(key, set()).add(mesh.gridform.checksums or "{}")
    elif key in state.in_edit_mode:
        state.in_edit_mode.remove(key)
        if others := state.edit_mode_builds[key] - {mesh.gridform.checksums}:
            _recognise(mesh, others)


def _recognise(mesh: Any, builds: set[str]) -> None:
    """If it is just as one of these builds left it, it is ours, and is due to be built again."""
    found = fingerprint.of(mesh, lambda _: True)
    for checksums in builds:
        if not fingerprint.changed(found, json.loads(checksums), in_part=False):
            assign(mesh.gridform, checksums=checksums, signature="", layout="")
