"""Which cage belongs to which Bezier surface. Panels ask this, so it does without numpy."""

from typing import Any

import bpy

from ..core.errors import GridformError

Object = Any
"""A `bpy.types.Object`, whose data and custom properties the type stubs leave vague."""

STORE = "gridform_cage"
"""The custom property of a cage's mesh."""


def is_cage(obj: Object) -> bool:
    return bool(obj and obj.type == "MESH" and STORE in obj.data)


def cage_of(obj: Object) -> Object:
    """None unless `obj` is a Bezier surface that has one."""
    return obj.gridform.bezier.cage if is_surface(obj) else None


def required_cage(obj: Object) -> Object:
    if not is_surface(obj):
        raise GridformError(f"{obj.name} is not a Bezier surface")
    if (cage := obj.gridform.bezier.cage) is None:
        raise GridformError("The cage was deleted. Undo that, or Rebuild to make a new one")
    return cage


def keeper_of(cage: Object) -> Object:
    """The surface that it belongs to. A fresh duplicate of that surface only borrows it."""
    if cage_of(cage.parent) == cage:
        return cage.parent
    users = [obj for obj in bpy.data.objects if cage_of(obj) == cage]
    oldest: Object = min(users, key=lambda obj: obj.session_uid, default=None)
    # Among linked duplicates the first by name, since their ages are not saved.
    return next((obj for obj in users if obj.data == oldest.data), None)


def is_borrowed(cage: Object, surface: Object) -> bool:
    keeper = keeper_of(cage)
    return keeper is not None and (surface is None or keeper.data != surface.data)


def is_surface(obj: Object) -> bool:
    # Reading obj.gridform would create it, on any object.
    return bool(obj and obj.is_property_set("gridform") and obj.gridform.kind == "bezier")
