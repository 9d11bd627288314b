"""Undoing into Edit Mode, which brings back a mesh from one moment and its record from another.

A new frame rebuilds a mesh after the last undo step was made. The record is then that of the step,
and the mesh is as it was on entering Edit Mode, which would pass for a hand edit.
"""

import json
from typing import Any

from .storage import assign

_builds: dict[int, set[str]] = {}  # by session_uid: the checksums that a mesh has had in Edit Mode
_being_edited: set[int] = set()


def note_update(mesh: Any) -> None:
    """The depsgraph has reported a change to `mesh`."""
    key = mesh.session_uid
    if mesh.is_editmode and mesh.is_property_set("gridform"):
        _being_edited.add(key)
        _builds.setdefault(key, set()).add(mesh.gridform.checksums or "{}")
    elif key in _being_edited:
        _being_edited.remove(key)
        if others := _builds[key] - {mesh.gridform.checksums}:
            _recognise(mesh, others)


def forget() -> None:
    _builds.clear()
    _being_edited.clear()


def _recognise(mesh: Any, builds: set[str]) -> None:
    """If it is just as one of these builds left it, it is ours, and is due to be built again."""
    from ..blender.mesh.fingerprint import differ, fingerprint

    found = fingerprint(mesh, lambda _: True)
    for checksums in builds:
        if not differ(found, json.loads(checksums), in_part=False):
            assign(mesh.gridform, checksums=checksums, signature="", layout="")
