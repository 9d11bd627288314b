"""Colors for a printer that has only a few: bands of height, and a picture's palette."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..style.coloring import tint
from ..style.colormaps import linear_to_srgb
from ..vectors import unit
from . import solids
from .parts import Color, Part
from .shapes import Shape, bounds, normals

_ROUNDS = 20


def banded(shapes: Sequence[Shape], count: int, colormap: str, *, reverse: bool) -> list[Shape]:
    """With the first in `count` equal bands, from its lowest face that looks up to its top."""
    main, *others = shapes
    corners = main.corners()
    low, high = bounds([main])
    floor = corners[:, 2, unit(normals(corners))[2] > 0.01].min(initial=high[2])
    levels = np.linspace(floor if floor < high[2] else low[2], high[2], count + 1)
    colors = tint(np.arange(count) + 0.5, colormap, *((count, 0) if reverse else (0, count)))
    margin = (high - low).max()  # room for a wall
    levels[-1] += margin
    bands = [replace(main, name="Band 1", color=tuple(colors[0].tolist()))]
    for n in range(1, count):
        space = solids.box((*low[:2] - margin, levels[n]), (*high[:2] + margin, levels[n + 1]))
        color = tuple(colors[n].tolist())
        bands.append(solids.shape_of(Part(f"Band {n + 1}", color, space, is_inlay=True)))
    return [*bands, *others]


def reduce_colors(colors: Floats, weights: Floats, count: int) -> tuple[Ints, Floats]:
    """Which of at most `count` colors stands for each of the (n, 3) linear ones, and those colors,
    the heaviest first. This is k-means, started from the colors that matter most.
    """
    seen = _encoded(colors)
    centres = seen[[weights.argmax()]]
    while len(centres) < count and (misfits := _distances(seen, centres).min(axis=1)).any():
        centres = np.vstack([centres, seen[(misfits * np.sqrt(weights)).argmax()]])
    for _ in range(_ROUNDS):
        labels = np.unique(_distances(seen, centres).argmin(axis=1), return_inverse=True)[1]
        centres = _means(seen, labels, weights)
    order = np.argsort(-np.bincount(labels, weights), kind="stable")
    return order.argsort()[labels], _means(colors, labels, weights)[order]


def hex_code(color: Color) -> str:
    """As in #FF8000, in sRGB."""
    return "#" + bytes(np.rint(255 * _encoded(np.array(color[:3]))).astype(np.uint8)).hex().upper()


def _encoded(linear: Floats) -> Floats:
    """As sRGB, in which equal steps look about equal."""
    return linear_to_srgb(linear.clip(0, 1))


def _distances(colors: Floats, centres: Floats) -> Floats:
    return np.column_stack([np.square(colors - centre).sum(axis=1) for centre in centres])


def _means(colors: Floats, labels: Ints, weights: Floats) -> Floats:
    sums = np.column_stack([np.bincount(labels, channel * weights) for channel in colors.T])
    return sums / np.bincount(labels, weights)[:, None]
