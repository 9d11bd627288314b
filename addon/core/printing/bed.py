"""Putting shapes on a printer's bed."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Floats, blocks, empty
from ..errors import GridformError
from .shapes import Shape, bounds, decimals_for
from .walls import thickened

KEY_LENGTH = 6.0
"""How far a key stands out of its piece, in millimetres."""
MOST_PIECES = 100


def scale_for(shapes: Sequence[Shape], width: float) -> float:
    """That makes them `width` along X. 1 if that is 0."""
    low, high = bounds(shapes)
    size = high - low
    if width and size[0] <= 1e-6 * size.max():
        raise GridformError("The object has no width along X to scale. Turn it, or state no width")
    scale = width / size[0] if width else 1
    if size.max() * scale > np.finfo(np.float32).max:
        raise GridformError("The object is too large for a slicer. State a width")
    return float(scale)


def place_on_bed(shapes: Sequence[Shape], width: float, wall: float) -> tuple[list[Shape], int]:
    """With a `wall` on what is open, `width` along X in all, centred, and standing on z = 0.

    Either may be 0, for none. Also returns `decimals_for` its size.
    """
    scale = scale_for(shapes, width)
    if wall:
        origin = bounds(shapes)[0]
        shapes, scale = _with_walls([s.moved(-origin) for s in shapes], scale, width, wall), 1
    decimals = decimals_for(scale * float(np.ptp(bounds(shapes), axis=0).max()))
    # Floats near zero tell apart points that a slicer takes for one, as in a horn torus.
    place = partial(_placed, offset=to_centre(shapes), scale=scale, decimals=decimals + 3)
    return [shape.mapped(place) for shape in shapes], decimals


def to_centre(shapes: Sequence[Shape]) -> Floats:
    """The (3,) move that stands them on the middle of the bed."""
    low, high = bounds(shapes)
    return -np.append((low + high)[:2] / 2, low[2])


def piece_counts(size: Floats, bed: Sequence[float], *, keys: bool) -> tuple[int, int]:
    """How many equal pieces a print needs along X and Y. A side of the `bed` that is 0 is free."""
    counts = []
    for length, side in zip(size[:2].tolist(), bed, strict=True):
        fits = not side or length <= side * (1 + 1e-6)
        if not fits and keys and side < 4 * KEY_LENGTH:
            raise GridformError(f"A bed of {side:g} mm is too small for pieces with keys")
        counts.append(1 if fits else math.ceil(length / (side - keys * KEY_LENGTH) - 1e-6))
    if counts[0] * counts[1] > MOST_PIECES:
        raise GridformError(
            f"It would take {counts[0]:,} × {counts[1]:,} pieces, over the limit of {MOST_PIECES}. "
            "Give it a smaller width"
        )
    return counts[0], counts[1]


def _placed(points: Floats, offset: Floats, scale: float, decimals: int) -> Floats:
    """(n, 3) moved, then scaled, then rounded."""
    axes, steps = empty((3, len(points)), float), 10.0**decimals
    for given, move, placed in zip(points.T, offset.tolist(), axes, strict=True):
        for block in blocks(len(given)):
            values = np.add(given[block], move, out=placed[block], dtype=float)
            values *= scale * steps
            np.rint(values, out=values)
            values *= 1 / steps
    return axes.T


def _with_walls(shapes: Sequence[Shape], scale: float, width: float, wall: float) -> list[Shape]:
    shells = [thickened(shape) for shape in shapes]
    if width:
        solid = [(shape.points[:, 0], moves[:, 0]) for shape, moves in shells if not shape.is_inlay]
        x, dx = np.hstack(solid)
        if wall * np.ptp(dx) >= width:
            raise GridformError(f"A wall of {wall:g} mm is too thick for a width of {width:g} mm")
        for _ in range(8):  # Newton's method, since the walls add to the width and do not scale
            reach = scale * x + wall * dx
            left, right = reach.argmin(), reach.argmax()
            scale = (width - wall * (dx[right] - dx[left])) / (x[right] - x[left])
    return [replace(shape, points=shape.points * scale + wall * moves) for shape, moves in shells]
