"""The size of a scene's unit."""

from typing import Any


def millimetres_per_unit(scene: Any) -> float:
    """Like Blender's own exporters, this ignores the unit scale of a scene that has no units."""
    units = scene.unit_settings
    return 1000 * (1 if units.system == "NONE" else units.scale_length)
