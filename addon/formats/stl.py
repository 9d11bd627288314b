"""Binary STL, as a slicer expects it: millimetres, standing on z = 0."""

from pathlib import Path

import numpy as np

from ..core.arrays import Floats, Ints, blocks, gather
from ..core.vectors import cross, unit

_HEADER = b"Gridform, in millimetres".ljust(80)
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "V36"), ("unused", "<u2")])
_FACETS_AT_ONCE = 8192  # small enough to stay in the processor's cache


def write_stl(path: Path, points: Floats, triangles: Ints) -> float:
    """From (n, 3) points and (triangles, 3) indices into them.

    Returns the volume that they enclose, which is negative if they face inwards.
    """
    points = np.ascontiguousarray(points, np.float32)
    facets, volume = np.zeros(_FACETS_AT_ONCE, _FACET), 0.0
    with path.open("wb") as file:
        file.write(_HEADER + len(triangles).to_bytes(4, "little"))
        for block in blocks(len(triangles), _FACETS_AT_ONCE):
            corners = gather(points, triangles[block])
            normals, volume_below = _measure(corners)
            these = facets[: len(corners)]
            for axis, values in enumerate(normals):
                these["normal"][:, axis] = values
            these["corners"] = corners.reshape(-1, 9).view("V36").ravel()
            file.write(these.data)
            volume += volume_below
    return volume


def _measure(corners: Floats) -> tuple[Floats, float]:
    """(3, n) normals of (n, 3, 3) triangles, zero where there is no area, and the signed volume
    between the triangles and z = 0.
    """
    sides = np.subtract(corners[:, 1:].T, corners[:, :1].T, order="C")
    heights = corners[:, 0, 2] + (sides[2, 0] + sides[2, 1]) / 3
    longest = float(max(sides.max(), -sides.min(), 1e-30))
    sides *= 1 / longest  # float32 must hold their fourth powers
    normals = cross(sides[:, 0], sides[:, 1])
    return unit(normals), float(np.sum(normals[2] * heights, dtype=float)) * longest**2 / 2
