"""Binary STL, as a slicer expects it: millimetres, standing on z = 0."""

from pathlib import Path

import numpy as np

from ..core.arrays import Floats, Ints

_HEADER = b"Gridform, in millimetres".ljust(80)
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "V36"), ("unused", "<u2")])
_FACETS_AT_ONCE = 16_384  # small enough to stay in the processor's cache


def write_stl(path: Path, points: Floats, triangles: Ints) -> None:
    """From (n, 3) points and (triangles, 3) indices."""
    points = np.ascontiguousarray(points, np.float32)
    with path.open("wb") as file:
        file.write(_HEADER + len(triangles).to_bytes(4, "little"))
        for start in range(0, len(triangles), _FACETS_AT_ONCE):
            corners = points.take(triangles[start : start + _FACETS_AT_ONCE], 0)
            first, second, third = corners.transpose(1, 2, 0).astype(float, order="C")
            normals = np.cross(second - first, third - first, axis=0)
            lengths = np.sqrt(np.einsum("ij,ij->j", normals, normals))
            facets = np.zeros(len(corners), _FACET)
            for place, values in enumerate(normals / np.where(lengths, lengths, 1)):
                facets["normal"][:, place] = values
            facets["corners"] = corners.reshape(-1, 9).view("V36").ravel()
            file.write(facets.data)
