"""The point lights of a height-matrix file."""

import math
from typing import Any

import bpy

from ..blender.scene.removal import remove_with_data
from ..core.arrays import Floats
from ..live.schema import PATCH_LIGHT

# In the file, a white surface facing a light shows intensity / distance². This many watts do that.
_WATTS = 4 * math.pi**2


def set_lights(surface: Any, lights: Floats) -> None:
    """Give `surface` these (n, 6) lights as children, in place of any that it was given before."""
    record, wanted = surface.data.gridform, str(lights.tolist())
    if record.get(PATCH_LIGHT, "[]") == wanted:
        return  # the user may have adjusted them since
    record[PATCH_LIGHT] = wanted
    remove_with_data([child for child in surface.children if PATCH_LIGHT in child])
    for *position, red, green, blue in lights.tolist():
        light: Any = bpy.data.lights.new(f"{surface.name} Light", "POINT")
        strongest = max(red, green, blue, 0)
        light.color = [max(part, 0) / (strongest or 1) for part in (red, green, blue)]
        light.energy = _WATTS * strongest
        obj = bpy.data.objects.new(light.name, light)
        obj[PATCH_LIGHT], obj.parent, obj.location = True, surface, position
        for collection in surface.users_collection:
            collection.objects.link(obj)
