"""Which cage belongs to which Bezier surface."""

from typing import Any

import bpy

from ..core.errors import GridformError
from ..generators.bezier import Bezier
from ..live import schema, storage

Object = Any
"""A `bpy.types.Object`, whose data and custom properties the type stubs leave vague."""

_DRIVER_PATH = f'["{schema.CAGE_DRIVER}"]'


def is_cage(obj: Object) -> bool:
    return bool(obj and obj.type == "MESH" and schema.CAGE in obj.data)


def cage_of(obj: Object) -> Object:
    """None unless `obj` is a Bezier surface that has one."""
    return obj.gridform.bezier.cage if is_surface(obj) else None


def required_cage(obj: Object) -> Object:
    if not is_surface(obj):
        raise GridformError(f"{obj.name} is not a Bezier surface")
    if (cage := obj.gridform.bezier.cage) is None:
        raise GridformError("The cage was deleted. Undo that, or Rebuild to make a new one")
    return cage


def owner_of(cage: Object) -> Object:
    """The surface that it belongs to. A fresh duplicate of that surface only borrows it."""
    if cage_of(cage.parent) == cage:
        return cage.parent
    users: list[Object] = [obj for obj in bpy.data.objects if cage_of(obj) == cage]
    return min(
        users, key=lambda obj: (schema.SHARES_CAGE in obj.gridform, obj.session_uid), default=None
    )


def mark_sharers() -> None:
    """Before saving: a file does not keep the ages by which `owner_of` goes."""
    cages = {obj: cage for obj in bpy.data.objects if (cage := cage_of(obj)) and not obj.library}
    owners = set(map(owner_of, set(cages.values())))
    surface: Object
    for surface in cages:
        if surface in owners:
            surface.gridform.pop(schema.SHARES_CAGE, None)
        else:
            surface.gridform[schema.SHARES_CAGE] = True


def is_borrowed(cage: Object, surface: Object) -> bool:
    owner = owner_of(cage)
    return owner is not None and (surface is None or owner.data != surface.data)


def is_surface(obj: Object) -> bool:
    return storage.is_live(obj) and obj.gridform.kind == Bezier.kind


def is_rigged(cage: Object) -> bool:
    """Whether anything but the user's hand can move its points."""
    drivers = cage.modifiers, cage.constraints, cage.animation_data, cage.data.animation_data
    return bool(any(drivers) or cage.data.shape_keys or (cage.parent and not cage_of(cage.parent)))


def has_driver(surface: Object, cage: Object) -> bool:
    curve = surface.animation_data and surface.animation_data.drivers.find(_DRIVER_PATH)
    return bool(curve) and [each.targets[0].id for each in curve.driver.variables] == [cage]


def add_driver(surface: Object, cage: Object) -> None:
    """Blender animates a hidden object only if a visible one depends on it, as by this driver."""
    remove_driver(surface)
    surface[schema.CAGE_DRIVER] = 0.0
    driver = surface.driver_add(_DRIVER_PATH).driver
    driver.type = "SUM"  # unlike an expression, this needs no permission to run scripts
    target = driver.variables.new().targets[0]
    target.id, target.data_path = cage, "dimensions[0]"


def remove_driver(surface: Object) -> None:
    surface[schema.CAGE_DRIVER] = 0.0  # a driver cannot be removed without its property
    surface.driver_remove(_DRIVER_PATH)
    del surface[schema.CAGE_DRIVER]
