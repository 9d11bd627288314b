"""Covers the regions of a bitmap with the fewest triangles that use every given corner.

A corner is named by a key: 2 * (y * (columns + 1) + x) for the point (x, y), plus 1 when it is
meant as a corner of a pixel above that point and not of one below.
"""

import numpy as np

from ..arrays import Bools, Ints


def triangulate(regions: Ints, is_corner: Bools) -> tuple[Ints, Ints]:
    """(triangles, 3) anticlockwise keys, and (triangles,) regions. No triangle is flat.

    `is_corner` is (rows + 1, columns + 1), and holds every point at which a border turns or forks.

    Each corner looks left and right to the nearest upright border. The corners that see one piece
    of border make a polygon with it that is monotone, and these polygons tile the bitmap.
    """
    left, left_regions = _looking_left(regions, is_corner)
    right, right_regions = _looking_left(regions[::-1, ::-1], is_corner[::-1, ::-1])
    right = 2 * is_corner.size - 1 - right  # turns the keys back by half a turn
    return np.concatenate([left, right]), np.concatenate([left_regions, right_regions])


def _looking_left(regions: Ints, is_corner: Bools) -> tuple[Ints, Ints]:
    """A triangle for each corner, through the pixel row just above it."""
    width = is_corner.shape[1]
    starts_run = np.ones((len(regions), width), bool)
    starts_run[:, 1:-1] = regions[:, 1:] != regions[:, :-1]
    run_starts, corners = np.flatnonzero(starts_run), np.flatnonzero(is_corner)
    lookers = corners[(corners % width > 0) & (corners < starts_run.size)]
    seen = run_starts[np.searchsorted(run_starts, lookers) - 1]

    # The piece of border that each sees runs from one corner to the next one up its column.
    by_column = np.sort(corners % width * len(is_corner) + corners // width)
    column, row = np.divmod(by_column, len(is_corner))
    piece = np.searchsorted(by_column, seen % width * len(is_corner) + seen // width, "right") - 1
    order = np.argsort(piece, kind="stable")
    lookers, seen, piece = lookers[order], seen[order], piece[order]
    points = row * width + column

    # Clip ears, furthest from the border first: each joins the nearer corners before and after it.
    distance = lookers - seen
    before = _next_lower(piece[::-1], distance[::-1], np.less_equal)[::-1]
    after = _next_lower(piece, distance, np.less)
    keys = 2 * lookers + 1
    first = np.where(before < 0, 2 * points[piece] + 1, keys[::-1][before])
    last = np.where(after < 0, 2 * points[piece + 1], keys[after])
    return np.stack([first, keys, last], axis=1), regions[seen // width, seen % width]


def _next_lower(groups: Ints, values: Ints, is_lower: np.ufunc) -> Ints:
    """For each value, the index of the next lower one in its group, or -1."""
    found = np.arange(1, len(values) + 1)
    found[np.diff(groups, append=-1) != 0] = -1
    pending = np.flatnonzero(found >= 0)
    while len(pending := pending[~is_lower(values[found[pending]], values[pending])]):
        found[pending] = found[found[pending]]
        pending = pending[found[pending] >= 0]
    return found
