"""Binary STL, as a slicer expects it: millimetres, standing on z = 0."""

from pathlib import Path

import numpy as np

from ..core.arrays import Floats, Ints, blocks, gather
from ..core.vectors import cross, unit

_HEADER = b"Gridform, in millimetres".ljust(80)
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "V36"), ("unused", "<u2")])
_FACETS_AT_ONCE = 8192  # small enough to stay in the processor's cache


def write_stl(path: Path, points: Floats, triangles: Ints) -> None:
    """From (n, 3) points and (triangles, 3) indices into them."""
    points = np.ascontiguousarray(points, np.float32)
    facets = np.zeros(_FACETS_AT_ONCE, _FACET)
    with path.open("wb") as file:
        file.write(_HEADER + len(triangles).to_bytes(4, "little"))
        for block in blocks(len(triangles), _FACETS_AT_ONCE):
            corners = gather(points, triangles[block])
            these = facets[: len(corners)]
            for axis, values in enumerate(_normals(corners)):
                these["normal"][:, axis] = values
            these["corners"] = corners.reshape(-1, 9).view("V36").ravel()
            file.write(these.data)


def _normals(corners: Floats) -> Floats:
    """(3, n) of (n, 3, 3) triangles, zero where there is no area."""
    sides = np.subtract(corners[:, 1:].T, corners[:, :1].T, order="C")
    longest = float(max(sides.max(), -sides.min(), 1e-30))
    sides *= 1 / longest  # float32 must hold their fourth powers
    return unit(cross(sides[:, 0], sides[:, 1]))
