"""The height of a terrain's surface at one place."""

import numpy as np

from ..mesh.mesh_data import MeshData

_ON_EDGE = 1e-3  # of a triangle, for the rounding of float32


def height_at(surface: MeshData, x: float, y: float) -> float | None:
    """None where it has no face. A face is a fan of triangles, as Blender draws a flat quad."""
    corners, starts = surface.topology.corner_verts, surface.topology.face_starts.astype(np.intp)
    sizes = np.diff(starts, append=len(corners))
    is_near = np.ones(len(starts), bool)
    for along, value in zip(surface.positions.T, (x, y), strict=False):
        low, high = (end.reduceat(along[corners], starts) for end in (np.minimum, np.maximum))
        is_near &= abs(value - (low + high) / 2) <= (0.5 + _ON_EDGE) * (high - low)
    for start, size in zip(starts[is_near], sizes[is_near], strict=True):
        first, *others = surface.positions[corners[start : start + size]].astype(float)
        for sides in np.stack([others[:-1], others[1:]], axis=-1) - first[:, None]:
            if np.linalg.det(sides[:2]):
                shares = np.linalg.solve(sides[:2], [x - first[0], y - first[1]])
                if min(*shares, 1 - shares.sum()) >= -_ON_EDGE:
                    return float(first[2] + sides[2] @ shares)
    return None
