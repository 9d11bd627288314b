"""Made-up elevations, so that the terrain example needs no file."""

from typing import Any

import bpy
import numpy as np

from ..generators import HeightField
from ..live import objects

_SIDE = 256
_METRES = "1500(0.55 - 0.95r^2 + 0.6fbm(2.2x, 2.2y)) exp(-r^2)"


def heights() -> Any:
    """A new image of heights in metres, packed into the .blend."""
    land = HeightField(formula=_METRES, resolution=(_SIDE, _SIDE))
    rgba = np.ones((_SIDE * _SIDE, 4), np.float32)
    rgba[:, :3] = objects.build(land, objects.context_for()).mesh.positions[:, 2:]
    image: Any = bpy.data.images.new("Island", _SIDE, _SIDE, float_buffer=True, is_data=True)
    image.pixels.foreach_set(rgba.ravel())
    image.pack()
    return image
