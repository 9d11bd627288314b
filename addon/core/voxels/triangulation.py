"""Covers regions of a bitmap with the fewest triangles that use every given corner.

Each corner looks left and right to the nearest upright border. The corners that see one piece of
border make a polygon with it that is monotone, and these polygons tile the bitmap.
"""

import numpy as np

from ..arrays import Bools, Ints
from .assembly import interleaved


def triangulate(
    west: Ints, east: Ints, corners: Ints, width: int, *, ink: bool
) -> tuple[Ints, Ints]:
    """(3, triangles) anticlockwise corner keys, and (triangles,) regions. No triangle is flat.

    `west` and `east` are the regions of the two pixels above each point of a `Plan`, and `corners`
    the points where a border turns or forks. It covers the regions above 0 or, without `ink`, 0.
    """
    # Looking right is looking left in a copy that is turned by half a turn, and stands above.
    last, borders = 2 * len(west) - 1, (west != east).nonzero()[0]
    regions = np.concatenate([east[borders], west[borders[::-1]]])
    corners = np.concatenate([corners, last - corners[::-1]])
    borders = np.concatenate([borders, last - width - borders[::-1]])

    # Each corner makes one triangle, through the row of pixels just above it.
    nearest = borders.searchsorted(corners) - 1
    regions = regions.take(nearest)
    is_wanted = regions > 0 if ink else regions == 0
    keys, lookers = _clip_ears(corners, borders.take(nearest), is_wanted, width)
    return np.where(keys > last, 2 * last + 1 - keys, keys), regions.take(lookers)


def by_column(points: Ints, width: int) -> Ints:
    """The order that sorts `points` by column and is otherwise stable."""
    columns = points - points // width * width
    return columns.astype(np.min_scalar_type(width)).argsort(kind="stable")  # by radix, if short


def _clip_ears(corners: Ints, seen: Ints, is_looking: Bools, width: int) -> tuple[Ints, Ints]:
    """(3, triangles) keys, and which of the corners each triangle is for."""
    # Each corner is listed at its own place and, if it is looking, again at the place that it sees.
    listed = interleaved(np.ones_like(is_looking), is_looking, dtype=bool).nonzero()[0]
    places = interleaved(corners, seen, dtype=int).take(listed)
    # Going up each column in turn, a piece of border is two corners with its lookers between them.
    order = by_column(places, width)
    owners = listed.take(order) >> 1
    points = corners.take(owners)
    distances = points - places.take(order)
    ears = distances.nonzero()[0]

    # The furthest from the border go first: each joins the nearer points before and after it.
    before, after = _nearest_lower(distances * len(points) + np.arange(len(points)), ears)
    keys = 2 * points[np.array([before, ears, after])] + 1
    keys[2] -= distances[after] == 0  # the top of the piece is a corner of the pixel below it
    return keys, owners.take(ears)


def _nearest_lower(values: Ints, indices: Ints) -> tuple[Ints, Ints]:
    """Where the nearest lower value is before each of `indices`, and after. Both must exist."""
    last = 2 * len(values) - 1
    values = np.concatenate([values, values[::-1]])
    found, pending = np.arange(1, last + 2), np.concatenate([indices, last - indices])
    while len(pending := pending[values[found[pending]] > values[pending]]):
        found[pending] = found[found[pending]]
    return last - found[last - indices], found[indices]
