"""Putting a mesh on a printer's bed."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, last_places
from ..errors import GridformError


class Base(NamedTuple):
    """The lowest layer of a print, which has a thickness of its own whatever the width."""

    bottom: float
    top: float
    """Both are a z of the mesh."""
    millimetres: float

    def lack(self, linear: Floats) -> float:
        """How much too thin it is, once transformed by the (3, 3) `linear`."""
        return float(self.millimetres - linear[2, 2] * (self.top - self.bottom))

    def is_on_bed(self, positions: Floats, linear: Floats) -> bool:
        """Whether the mesh still has it, and stands on it once transformed."""
        is_upright = abs(linear[2, :2]).max() < 1e-6 * linear[2, 2]
        return is_upright and all((positions[:, 2] == np.float32(z)).any() for z in self[:2])


def is_mirroring(linear: Floats) -> bool:
    return bool(np.linalg.det(linear) < 0)


def measure(positions: Floats, corner_verts: Ints, linear: Floats) -> tuple[Floats, Floats, Floats]:
    """The (3, n) transformed points, and the (3,) lowest corner and size of those in a face."""
    axes = linear.astype(float) @ positions.T
    used = last_places(corner_verts, len(positions)) >= 0
    printed = axes if used.all() else axes[:, used]
    low, high = printed.min(axis=1), printed.max(axis=1)
    if not np.isfinite([low, high]).all():
        raise GridformError("A vertex has a position that is not a finite number")
    return axes, low, high - low


def printed_size(size: Floats, linear: Floats, width: float, base: Base | None) -> Floats:
    """From the (3,) `size` that `linear` gives it, scaled to `width` along X unless that is 0."""
    if not (width and size[0]):
        return size
    scale = width / size[0]
    return size * scale + (0, 0, base.lack(scale * linear) if base else 0)


def place_on_bed(
    positions: Floats, corner_verts: Ints, linear: Floats, width: float, base: Base | None
) -> tuple[Floats, Floats]:
    """Transform by the (3, 3) `linear`, scale to its `printed_size`, centre in X and Y, and stand
    on z = 0. Returns the (n, 3) points and the (3,) size.
    """
    axes, low, size = measure(positions, corner_verts, linear)
    if width and size[0] <= 1e-6 * size.max():
        raise GridformError("The object has no width along X to scale. Turn it, or state no width")
    scale = width / size[0] if width else 1
    if size.max() * scale > np.finfo(np.float32).max:
        raise GridformError("The object is too large for an STL file. State a width")
    axes -= (low + size * (0.5, 0.5, 0))[:, None]
    axes *= scale
    if width and base:
        axes[2] += np.interp(positions[:, 2], base[:2], (0, base.lack(scale * linear)))
    return axes.T, printed_size(size, linear, width, base)
