"""Operators, panels and menus. Only this folder turns a `GridformError` into a report."""

import bpy

from . import (
    add,
    cage,
    equations,
    export,
    figure,
    figure_viewport,
    gallery,
    live,
    nodes,
    patches,
    presets,
    relief,
    render_warnings,
    sidebar,
    viewing,
    voxel_text,
)

# Each module has `classes`, and may have `menu_entries`: (name of a Blender menu, draw function).
_MODULES = (
    add,
    gallery,
    live,
    sidebar,
    presets,
    equations,
    nodes,
    voxel_text,
    cage,
    patches,
    figure,
    relief,
    viewing,
    export,
)
_CLASSES = [cls for module in _MODULES for cls in module.classes]
_MENU_ENTRIES = [entry for module in _MODULES for entry in getattr(module, "menu_entries", ())]


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    for menu, draw in _MENU_ENTRIES:
        getattr(bpy.types, menu).append(draw)
    render_warnings.register()
    figure_viewport.register()


def unregister() -> None:
    cage.unregister()
    gallery.unregister()
    render_warnings.unregister()
    figure_viewport.unregister()
    for menu, draw in _MENU_ENTRIES:
        getattr(bpy.types, menu).remove(draw)
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
