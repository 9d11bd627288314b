"""Reading and writing the settings of a live object."""

import logging
from collections.abc import Collection, Iterable
from typing import Any

import bpy

from ..blender.scene.animation import action_curves, strip_curves
from ..core.errors import GridformError
from ..generators import GENERATORS, Generator
from .duplicates import users_of_mesh
from .features import FEATURES
from .schema import FORMAT_VERSION, migrate
from .state import state

LiveObject = Any
"""A `bpy.types.Object` with `gridform` settings, which Blender's type stubs cannot know of."""


def is_live(obj: LiveObject) -> bool:
    # Reading obj.gridform would create it, on any object.
    return bool(
        obj and obj.type == "MESH" and obj.is_property_set("gridform") and obj.gridform.kind
    )


def is_editable(obj: LiveObject) -> bool:
    """Linked and overridden data accepts edits, and drops them when the file is closed."""
    return is_own(obj) and is_own(obj.data)


def is_own(block: Any) -> bool:
    return block.library is None and block.override_library is None


def require_editable(obj: LiveObject) -> None:
    if not is_editable(obj):
        raise GridformError(f"{obj.name} is linked from another file. Change it there")


def has_animated_settings(obj: LiveObject) -> bool:
    return bool(settings_curves(obj) or strips_animate_settings(obj))


def settings_curves(obj: LiveObject) -> list[bpy.types.FCurve]:
    """The drivers of the settings, and their curves in the active action."""
    animation = obj.animation_data
    return _of_settings([*animation.drivers, *action_curves(animation)]) if animation else []


def strips_animate_settings(obj: LiveObject) -> bool:
    return bool(obj.animation_data and _of_settings(strip_curves(obj.animation_data)))


def move_animation(obj: LiveObject, old_kind: str, new_kind: str, names: Collection[str]) -> None:
    """Keyframes and drivers of these settings go to those of another kind."""
    for curve in unshared_settings_curves(obj):
        _, kind, name, *rest = curve.data_path.split(".")
        if kind == old_kind and name in names:
            curve.data_path = ".".join(["gridform", new_kind, name, *rest])


def unshared_settings_curves(obj: LiveObject) -> list[bpy.types.FCurve]:
    """As `settings_curves`, in a copy of the action if other objects use it too."""
    action = settings_curves(obj) and obj.animation_data.action
    if action and action.users - action.use_fake_user > 1:
        obj.animation_data.action = action.copy()
    return settings_curves(obj)


def _of_settings(curves: list[bpy.types.FCurve]) -> list[bpy.types.FCurve]:
    return [curve for curve in curves if curve.data_path.startswith("gridform.")]


def holder_of(obj: LiveObject) -> Any:
    return getattr(obj.gridform, obj.gridform.kind)


def generator_type(obj: LiveObject) -> type[Generator] | None:
    """None unless it is live. A kind from a newer release is a bare `Generator`."""
    return GENERATORS.get(obj.gridform.kind, Generator) if is_live(obj) else None


def load(obj: LiveObject) -> Generator:
    """The settings of `obj`: with their animation applied, if it is an evaluated object."""
    if obj.gridform.version < FORMAT_VERSION:  # Blender 4.2 tells no handler of an append
        migrate(obj := obj.original)
    stored = obj.gridform
    if stored.version > FORMAT_VERSION or stored.kind not in GENERATORS:
        raise GridformError("A newer Gridform made this object. Update the add-on to change it")
    return GENERATORS[stored.kind].read(holder_of(obj), holder_of(obj.original))


def migrate_all(objects: Iterable[LiveObject]) -> None:
    for obj in [*filter(is_live, objects)]:
        migrate(obj)


def store(obj: LiveObject, generator: Generator) -> None:
    with muted():
        obj.gridform.kind, obj.gridform.version = generator.kind, FORMAT_VERSION
        generator.write(holder_of(obj))


def store_changes(obj: LiveObject, before: Generator, after: Generator) -> None:
    """Only what differs, and on its linked duplicates too. A render's animated values stay out."""
    with muted():
        for name, setting in after.settings().items():
            if getattr(after, name) != getattr(before, name):
                setting.write(holder_of(obj), name, getattr(after, name))
    share(obj, load(obj))


def share(obj: LiveObject, generator: Generator) -> None:
    """Pass the settings of `obj` on to its linked duplicates."""
    for sharer in sharers(obj):
        if sharer != obj and load(sharer) != generator:
            store(sharer, generator)


def sharers(obj: LiveObject) -> list[LiveObject]:
    """`obj` and its linked duplicates."""
    return [user for user in users_of_mesh(obj) if user == obj or is_live(user)]


def detach(obj: LiveObject) -> None:
    """Make `obj` and its linked duplicates ordinary mesh objects."""
    for owner in sharers(obj):
        for feature in FEATURES:
            feature.release(owner)
        owner.property_unset("gridform")
    obj.data.property_unset("gridform")


def record_error(obj: LiveObject, error: GridformError, signature: str = "") -> None:
    """Blender passes no exception on from an update or a handler, so the panel shows it."""
    if bpy.app.background and str(error) != obj.data.gridform.error:  # there is no panel
        logging.getLogger("gridform").error("%s was not rebuilt: %s", obj.name, error)
    assign(obj.data.gridform, signature=signature, error=str(error))


def assign(group: Any, **values: str) -> None:
    """Set only what differs, since every assignment wakes the depsgraph and the interface."""
    for name, value in values.items():
        if getattr(group, name) != value:
            setattr(group, name, value)


muted = state.muted
