"""Fills the holes in a grid of heights with a smooth sheet, stretched from their rims."""

import numpy as np

from ..arrays import Floats

_SWEEPS = 12


def fill_holes(heights: Floats) -> Floats:
    """(rows, columns) with every NaN replaced, and the rest unchanged. One must be a number.

    A half-size copy is filled first and gives the first guess, so the time is in proportion to
    the size of the grid, however wide the holes are.
    """
    rows, columns = np.nonzero(np.isnan(heights))
    if not len(rows):
        return heights
    filled = np.pad(heights, 1)  # its border mirrors the edge, which leaves the sheet free there
    width, flat = filled.shape[1], filled.ravel()
    holes = (rows + 1) * width + columns + 1
    flat[holes] = fill_holes(_halved(heights))[rows // 2, columns // 2]
    for _ in range(_SWEEPS):
        filled[[0, -1]], filled[:, [0, -1]] = filled[[1, -2]], filled[:, [1, -2]]
        around = flat[holes - 1] + flat[holes + 1] + flat[holes - width] + flat[holes + width]
        flat[holes] = (flat[holes] + around) / 5
    return filled[1:-1, 1:-1]


def _halved(heights: Floats) -> Floats:
    """The mean of the numbers in each 2 x 2 block, or NaN where it has none."""
    even = np.pad(heights, [(0, size % 2) for size in heights.shape], mode="edge")
    corners = np.stack([even[row::2, column::2] for row in (0, 1) for column in (0, 1)])
    with np.errstate(invalid="ignore"):
        return np.nansum(corners, axis=0) / (~np.isnan(corners)).sum(axis=0, dtype=heights.dtype)
