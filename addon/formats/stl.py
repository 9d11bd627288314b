"""Binary STL, as a slicer expects it: millimetres, standing on z = 0."""

from pathlib import Path

import numpy as np

from ..core.arrays import Array
from ..core.printing.facets import AT_ONCE
from ..core.printing.shapes import Shape

_HEADER = b"Gridform, in millimetres".ljust(80)
_RECORD = 50  # bytes: a normal and three corners of 12 each, and two that are 0


def write_stl(path: Path, shape: Shape) -> None:
    most = min(len(shape.triangles), AT_ONCE)
    records = np.zeros(_RECORD * (most + 1), np.uint8)
    normals: Array = np.ndarray((3, most), "<f4", records, 0, (4, _RECORD))
    # Each corner's padding falls on what is written after it, or on the two zeros.
    corners: Array = np.ndarray((3, most), "V16", records, 12, (12, _RECORD))
    with path.open("wb") as file:
        file.write(_HEADER + len(shape.triangles).to_bytes(4, "little"))
        for points, facing in shape.facets:
            count = points.shape[1]
            for corner, values in enumerate(points.view("V16")):
                corners[corner, :count] = values[:, 0]
            for axis, values in enumerate(facing):
                normals[axis, :count] = values
            file.write(records[: _RECORD * count].data)
