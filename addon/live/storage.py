"""What a .blend stores: settings on the object, and on the mesh a record of its last build.

Settings belong to the object because replacing a mesh's geometry deletes the mesh's keyframes.
"""

import contextlib
import logging
from collections.abc import Callable, Iterator
from typing import Any

import bpy
from bpy.props import IntProperty, PointerProperty, StringProperty

from ..blender.scene.animation import action_curves, strip_curves
from ..blender.scene.duplicates import users_of_mesh
from ..core.errors import GridformError
from ..generators import GENERATORS, Generator
from ..settings.properties import blender_class, slider_group, stored_properties

FORMAT_VERSION = 1

LiveObject = Any
"""A `bpy.types.Object` with `gridform` settings, which Blender's type stubs cannot know of."""

_classes: list[Any] = []
_is_muted = False


class GridformRecord(bpy.types.PropertyGroup):
    """`Mesh.gridform`. It is in the file so that undo and saving keep it in step with the mesh."""

    signature: StringProperty(description="The settings and inputs of the last attempt to build")
    error: StringProperty(description="Why the last attempt failed")
    layout: StringProperty(description="Identifies the topology and the set of attributes")
    checksums: StringProperty(description="Of the mesh as it was built, by layer, in JSON")
    materials: StringProperty(description="Names of the materials that the build asked for")
    sources: StringProperty(description="What the build took from images and texts, in JSON")
    base: StringProperty(description="Where a base of a stated thickness is, in JSON")
    notes: StringProperty(description="What was read and what was assumed")
    warnings: StringProperty(description="What was doubtful")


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


def _of_settings(curves: list[bpy.types.FCurve]) -> list[bpy.types.FCurve]:
    return [curve for curve in curves if curve.data_path.startswith("gridform.")]


def holder_of(obj: LiveObject) -> Any:
    return getattr(obj.gridform, obj.gridform.kind)


def load(obj: LiveObject) -> Generator:
    """The settings of `obj`: with their animation applied, if it is an evaluated object."""
    stored = obj.gridform
    if stored.version > FORMAT_VERSION or stored.kind not in GENERATORS:
        raise GridformError("A newer Gridform made this object. Update the add-on to change it")
    return GENERATORS[stored.kind].read(holder_of(obj), holder_of(obj.original))


def store(obj: LiveObject, generator: Generator) -> None:
    with muted():
        obj.gridform.kind, obj.gridform.version = generator.kind, FORMAT_VERSION
        generator.write(holder_of(obj))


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
        if generator := GENERATORS.get(owner.gridform.kind):
            generator.release(owner)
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


@contextlib.contextmanager
def muted() -> Iterator[None]:
    """Within this, changing a setting starts no rebuild."""
    global _is_muted
    was_muted, _is_muted = _is_muted, True
    try:
        yield
    finally:
        _is_muted = was_muted


def register(on_edit: Callable[[LiveObject], None]) -> None:
    def update(group: Any, _context: bpy.types.Context) -> None:
        if not _is_muted:
            on_edit(group.id_data)

    sliders = slider_group(update)
    bases = (bpy.types.PropertyGroup,)
    groups = {
        kind: blender_class(
            f"Gridform{generator.__name__}",
            bases,
            stored_properties(generator, sliders, update),
        )
        for kind, generator in GENERATORS.items()
    }
    properties = {
        "kind": StringProperty(description="The generator that made this object"),
        "version": IntProperty(description="Format of the stored settings", options=set()),
        "home": StringProperty(description="Folder of the .blend when // paths last worked"),
        **{kind: PointerProperty(type=group) for kind, group in groups.items()},
    }
    error = property(lambda stored: stored.id_data.data.gridform.error)
    settings = blender_class("GridformSettings", bases, properties, error=error)

    _classes[:] = [sliders, *groups.values(), settings, GridformRecord]
    for cls in _classes:
        bpy.utils.register_class(cls)
    bpy.types.Object.gridform = PointerProperty(type=settings)  # type: ignore[attr-defined]
    bpy.types.Mesh.gridform = PointerProperty(type=GridformRecord)  # type: ignore[attr-defined]


def unregister() -> None:
    del bpy.types.Object.gridform, bpy.types.Mesh.gridform  # type: ignore[attr-defined]
    while _classes:
        bpy.utils.unregister_class(_classes.pop())
