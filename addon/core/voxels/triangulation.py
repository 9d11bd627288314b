"""Covers regions of a bitmap with the fewest triangles that use every given corner.

Each corner looks left and right to the nearest upright border. The corners that see one piece of
border make a polygon with it that is monotone, and these polygons tile the bitmap.
"""

import numpy as np

from ..arrays import Bools, Ints


def triangulate(
    west: Ints, east: Ints, is_corner: Bools, width: int, *, ink: bool
) -> tuple[Ints, Ints]:
    """(3, triangles) anticlockwise corner keys, and (triangles,) regions. No triangle is flat.

    The arrays have a value for each point of a `Plan`: the regions of the two pixels above it, and
    whether a border turns or forks there. It covers the regions above 0 or, without `ink`, 0.
    """
    # Looking right is looking left in a copy that is turned by half a turn, and stands above.
    last = 2 * len(is_corner) - 1
    corners, borders = is_corner.nonzero()[0], (west != east).nonzero()[0]
    regions = np.concatenate([east[borders], west[borders[::-1]]])
    corners = np.concatenate([corners, last - corners[::-1]])
    borders = np.concatenate([borders, last - width - borders[::-1]])

    # Each corner makes one triangle, through the row of pixels just above it.
    nearest = borders.searchsorted(corners) - 1
    is_wanted = regions[nearest] > 0 if ink else regions[nearest] == 0
    lookers, nearest = corners[is_wanted], nearest[is_wanted]
    keys, order = _clip_ears(corners, lookers, borders[nearest], width)
    return np.where(keys > last, 2 * last + 1 - keys, keys), regions[nearest[order]]


def _clip_ears(corners: Ints, lookers: Ints, seen: Ints, width: int) -> tuple[Ints, Ints]:
    """(3, lookers) keys, and which of the lookers each triangle is for."""
    # Going up each column in turn, a piece of border is two corners with its lookers between them.
    points, places = np.concatenate([corners, lookers]), np.concatenate([corners, seen])
    order = (places % width * (places.max() + 1) + places).argsort(kind="stable")
    points, distances = points[order], (points - places)[order]
    ears = distances.nonzero()[0]

    # The furthest from the border go first: each joins the nearer points before and after it.
    before, after = _nearest_lower(distances * len(points) + np.arange(len(points)), ears)
    keys = 2 * points[np.array([before, ears, after])] + 1
    keys[2] -= distances[after] == 0  # the top of the piece is a corner of the pixel below it
    return keys, order[ears] - len(corners)


def _nearest_lower(values: Ints, indices: Ints) -> tuple[Ints, Ints]:
    """Where the nearest lower value is before each of `indices`, and after. Both must exist."""
    last = 2 * len(values) - 1
    values = np.concatenate([values, values[::-1]])
    found, pending = np.arange(1, last + 2), np.concatenate([indices, last - indices])
    while len(pending := pending[values[found[pending]] > values[pending]]):
        found[pending] = found[found[pending]]
    return last - found[last - indices], found[indices]
