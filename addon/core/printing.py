"""Putting a mesh on a printer's bed."""

import numpy as np

from .arrays import Floats, Ints, last_places
from .errors import GridformError


def place_on_bed(
    positions: Floats, corner_verts: Ints, linear: Floats, width: float = 0
) -> tuple[Floats, Floats]:
    """Transform by the (3, 3) `linear`, scale to `width` along X unless that is 0, centre in X and
    Y, and stand on z = 0. Returns the (n, 3) points and the (3,) size.
    """
    axes = linear.astype(float) @ positions.T
    used = last_places(corner_verts, len(positions)) >= 0  # a stray vertex is not printed
    printed = axes if used.all() else axes[:, used]
    low, high = printed.min(axis=1), printed.max(axis=1)
    if not np.isfinite([low, high]).all():
        raise GridformError("A vertex has a position that is not a finite number")
    size = high - low
    if width and size[0] <= 1e-6 * size.max():
        raise GridformError("The object has no width along X to scale. Turn it, or state no width")
    scale = width / size[0] if width else 1
    if size.max() * scale > np.finfo(np.float32).max:
        raise GridformError("The object is too large for an STL file. State a width")
    axes -= (low + size * (0.5, 0.5, 0))[:, None]
    axes *= scale
    return axes.T, size * scale
