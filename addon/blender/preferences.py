"""The add-on's preferences."""

from pathlib import Path
from typing import Any

import bpy

from ..core.limits import DEFAULT_MAX_VERTICES

_ADDON = __name__.removesuffix(".blender.preferences")


class GridformPreferences(bpy.types.AddonPreferences):
    bl_idname = _ADDON

    max_vertices: bpy.props.IntProperty(
        name="Vertex Limit",
        description="Refuse to build a mesh with more vertices than this",
        default=DEFAULT_MAX_VERTICES,
        min=1000,
        max=250_000_000,  # Blender counts face corners in 32 bits
    )

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(self, "max_vertices")


def max_vertices() -> int:
    addon: Any = bpy.context.preferences.addons.get(_ADDON)  # None when installed with pip
    return addon.preferences.max_vertices if addon else DEFAULT_MAX_VERTICES


def user_folder() -> Path:
    """For files that outlast an update of the add-on. It may not exist yet."""
    if _ADDON.startswith("bl_ext."):
        return Path(bpy.utils.extension_path_user(_ADDON))
    return Path(bpy.utils.user_resource("DATAFILES", path="gridform"))  # installed with pip
