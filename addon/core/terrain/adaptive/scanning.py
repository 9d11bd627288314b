"""How far any triangle between samples is from the samples under it."""

import numpy as np

from ...arrays import Floats, Ints, blocks

_SAMPLES = 2**13  # at a time, so that the intermediates stay in the processor's cache


def triangle_errors(heights: Floats, triangles: Ints) -> Floats:
    """(n,) from (3, n) indices into the flattened `heights`, anticlockwise."""
    rows = triangles // heights.shape[1]
    y, offsets = rows[1:] - rows[0], triangles[1:] - triangles[0]
    x = offsets - y * heights.shape[1]
    cells = x[0] * y[1] - x[1] * y[0]
    z = heights.take(triangles).astype(float)
    table = np.vstack([cells, np.gcd(*y), triangles[0], z[0], x, y, offsets, z[1:] - z[0]])
    # Triangles of about one size are measured together.
    sizes = np.ceil(2 * np.log2(cells)).astype(np.uint8)
    errors = np.zeros(len(cells))
    for size in np.flatnonzero(np.bincount(sizes)[1:]) + 1:
        alike = np.flatnonzero(sizes == size)
        steps = np.arange(1.0, cells.take(alike).max())[:, None]
        for block in blocks(len(alike), max(_SAMPLES // len(steps), 1)):
            some = table.take(alike[block], axis=1)
            found = [_errors(heights, some, steps[part]) for part in blocks(len(steps), _SAMPLES)]
            errors[alike[block]] = np.max(found, axis=0)
    return errors


def _errors(heights: Floats, table: Floats, steps: Floats) -> Floats:
    """The largest error of each triangle, at the samples that (k, 1) `steps` count off.

    Two sides span a parallelogram of `cells` samples, whose copies tile the grid. A box that is
    `period` rows high and as large meets each of those samples once, in one copy or another.
    Those in the far half of the parallelogram are turned about its centre, into the triangle.
    All is in whole numbers up to the last division, so whole heights give exact errors.
    """
    cells, period, first, z, x1, x2, y1, y2, offset1, offset2, rise1, rise2 = table
    column = np.floor(steps / period)
    row = steps - column * period
    u, v = column * y2 - row * x2, row * x1 - column * y1  # along each side, out of `cells`
    u -= np.floor(u / cells) * cells
    v -= np.floor(v / cells) * cells
    far = (u + v > cells) * cells
    u, v = abs(far - u), abs(far - v)
    samples = ((u * offset1 + v * offset2) / cells + first).astype(np.intp)
    return abs((heights.take(samples) - z) * cells - u * rise1 - v * rise2).max(axis=0) / cells
