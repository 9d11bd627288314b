"""Which cage belongs to which Bezier surface. Panels ask this, so it does without numpy."""

from typing import Any

import bpy

from ..core.errors import GridformError

Object = Any
"""A `bpy.types.Object`, whose data and custom properties the type stubs leave vague."""

STORE = "gridform_cage"
"""The custom property of a cage's mesh."""
_GUEST = "is_cage_guest"  # among the settings of a linked duplicate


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
    users: list[Object] = [obj for obj in bpy.data.objects if cage_of(obj) == cage]
    return min(users, key=lambda obj: (_GUEST in obj.gridform, obj.session_uid), default=None)


def mark_guests() -> None:
    """Before saving: a file does not keep the ages by which `keeper_of` goes."""
    cages = {obj: cage for obj in bpy.data.objects if (cage := cage_of(obj)) and not obj.library}
    keepers = set(map(keeper_of, set(cages.values())))
    surface: Object
    for surface in cages:
        if surface in keepers:
            surface.gridform.pop(_GUEST, None)
        else:
            surface.gridform[_GUEST] = True


def is_borrowed(cage: Object, surface: Object) -> bool:
    keeper = keeper_of(cage)
    return keeper is not None and (surface is None or keeper.data != surface.data)


def is_surface(obj: Object) -> bool:
    # Reading obj.gridform would create it, on any object.
    return bool(obj and obj.is_property_set("gridform") and obj.gridform.kind == "bezier")
