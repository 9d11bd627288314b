"""Coloring by height, quickly enough for every frame."""

import functools

import numpy as np

from ..arrays import Floats, blocks, empty
from .colormaps import COLORMAPS

_SHADES = 2048


def tint(values: Floats, colormap: str, low: float, high: float) -> Floats:
    """(n, 4) linear RGBA, with the ends of the map at `low` and `high` and beyond them."""
    table = _table(colormap)
    if low == high:
        return np.tile(table[_SHADES // 2], (len(values), 1))
    colors = empty((len(values), 4), np.float32)
    scale = _SHADES / (high - low)
    # float32 is quicker, and will do where it is much finer than a shade.
    kind = np.float32 if abs(low * scale) < 2**20 and 1e-30 < abs(scale) < 1e30 else np.float64
    with np.errstate(over="ignore", invalid="ignore"):  # far below `low` is still the first shade
        for block in blocks(len(values)):
            shades = np.subtract(values[block], low, dtype=kind)
            shades *= scale
            np.minimum(shades, _SHADES, out=shades)
            table.take(shades.astype(np.intp), 0, colors[block], "clip")
    return colors


@functools.cache
def _table(colormap: str) -> Floats:
    stops = np.array(COLORMAPS[colormap].stops)
    wanted, given = np.linspace(0, 1, _SHADES), np.linspace(0, 1, len(stops))
    return np.column_stack([np.interp(wanted, given, part) for part in stops.T]).astype(np.float32)
