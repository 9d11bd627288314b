"""How far any triangle between samples is from the samples under it."""

import functools

import numpy as np

from ...arrays import Floats, Ints, blocks, row_blocks

_SAMPLES = 2**14  # at a time, so that the intermediates stay in the processor's cache
_EXACT = 2**22  # whole numbers up to here, and sums of a few, are exact in float32


def triangle_errors(heights: Floats, triangles: Ints) -> Floats:
    """(n,) from (3, n) indices into the flattened `heights`, anticlockwise."""
    rows = triangles // heights.shape[1]
    y, offsets = rows[1:] - rows[0], triangles[1:] - triangles[0]
    x = offsets - y * heights.shape[1]
    cells = x[0] * y[1] - x[1] * y[0]
    reach = max(int(abs(offsets).max()), int((abs(x) + abs(y)).max()) * int(cells.max()))
    z = heights.take(triangles)
    parts = [cells, np.gcd(*y), z[0], x, y, offsets, z[1:] - z[0]]
    table = np.vstack(parts, dtype=heights.dtype if reach < _EXACT else np.float64)
    # Triangles of about one size are measured together.
    sizes = np.ceil(2 * np.log2(np.maximum(table[0], 1), dtype=np.float32)).astype(np.uint8)
    errors = np.zeros(len(cells), heights.dtype)
    for size in np.flatnonzero(np.bincount(sizes)[1:]) + 1:
        alike = np.flatnonzero(sizes == int(size))
        steps = np.arange(1, cells.take(alike).max(), dtype=table.dtype)[:, None]
        for block in row_blocks(len(alike), len(steps), _SAMPLES):
            some = alike[block]
            firsts, own = triangles[0].take(some), table.take(some, axis=1)
            found = (
                _errors(heights, firsts, own, steps[part]) for part in blocks(len(steps), _SAMPLES)
            )
            errors[some] = functools.reduce(np.maximum, found)
    return errors


def _errors(heights: Floats, firsts: Ints, table: Floats, steps: Floats) -> Floats:
    """The largest error of each triangle, at the samples that (k, 1) `steps` count off.

    Two sides span a parallelogram of `cells` samples, whose copies tile the grid. A box that is
    `period` rows high and as large meets each of those samples once, in one copy or another.
    Those in the far half of the parallelogram are turned about its centre, into the triangle.
    """
    cells, period, z, x1, x2, y1, y2, offset1, offset2, rise1, rise2 = table
    column = np.floor(steps / period)
    row = steps - column * period
    u, v = column * y2 - row * x2, row * x1 - column * y1  # along each side, out of `cells`
    u -= np.floor(u / cells) * cells
    v -= np.floor(v / cells) * cells
    far = (u + v > cells) * cells
    u, v = abs(far - u), abs(far - v)
    samples = np.rint(u * (offset1 / cells) + v * (offset2 / cells)).astype(np.int32) + firsts
    return abs((heights.take(samples) - z) * cells - u * rise1 - v * rise2).max(axis=0) / cells
