"""Coloring by height, quickly enough for every frame."""

import functools

import numpy as np

from .arrays import Floats
from .colormaps import COLORMAPS

_SHADES = 2048
_BLOCK = 2**15  # values at a time, so that the intermediates stay in the processor's cache


def tint(values: Floats, colormap: str, low: float, high: float) -> Floats:
    """(n, 4) linear RGBA, with the ends of the map at `low` and `high` and beyond them."""
    table = _table(colormap)
    if low == high:
        return np.tile(table[_SHADES // 2], (len(values), 1))
    colors = np.empty((len(values), 4), np.float32)
    for start in range(0, len(values), _BLOCK):
        block = slice(start, start + _BLOCK)
        shades = np.subtract(values[block], low, dtype=float)
        shades *= _SHADES / (high - low)
        table.take(shades.clip(0, _SHADES, out=shades).astype(np.intp), 0, colors[block], "clip")
    return colors


@functools.cache
def _table(colormap: str) -> Floats:
    stops = np.array(COLORMAPS[colormap].stops)
    wanted, given = np.linspace(0, 1, _SHADES), np.linspace(0, 1, len(stops))
    return np.column_stack([np.interp(wanted, given, part) for part in stops.T]).astype(np.float32)
