"""The height and the slope of a terrain's surface at one place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, gather
from ..mesh.mesh_data import MeshData

_ON_EDGE = 1e-3  # of a triangle, for the rounding of float32
_AROUND = np.array([(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)])


class GroundPoint(NamedTuple):
    height: float
    slopes: tuple[float, ...]
    """How z changes with x and with y. NaN where the ground is too narrow to tell."""


def height_at(surface: MeshData, x: float, y: float) -> float | None:
    """None where it has no face."""
    (height,) = _heights(surface, np.array([(x, y)]))
    return None if np.isnan(height) else height


def ground_point(surface: MeshData, place: Floats, cell: Sequence[float]) -> GroundPoint | None:
    """Slopes are taken over a `cell` to each side, so that they do not leap from face to face."""
    middle, *others = _heights(surface, place + _AROUND * cell)
    if np.isnan(middle):
        return None
    slopes = []
    for (before, after), step in zip((others[:2], others[2:]), cell, strict=True):
        rises = [rise for rise in (middle - before, after - middle) if not np.isnan(rise)]
        slopes.append(sum(rises) / (len(rises) * step) if rises else np.nan)
    return GroundPoint(middle, tuple(slopes))


def _heights(surface: MeshData, places: Floats) -> list[float]:
    """At (n, 2) places that are close together. NaN where it has no face."""
    corners, starts = surface.topology.corner_verts, surface.topology.face_starts.astype(np.intp)
    beyond = np.zeros(len(surface.positions), np.uint8)  # a bit for each side of the places
    for axis, along in enumerate(surface.positions.T[:2]):
        slack = _ON_EDGE * float(np.ptp(along))
        beyond |= (along < places[:, axis].min() - slack) * np.uint8(1 << axis)
        beyond |= (along > places[:, axis].max() + slack) * np.uint8(4 << axis)
    near = np.flatnonzero(np.bitwise_and.reduceat(gather(beyond, corners), starts) == 0)
    ends = np.append(starts, len(corners)).take(near + 1)
    faces = [corners[start:end] for start, end in zip(starts[near], ends, strict=True)]
    return [_height_on(surface.positions, faces, place) for place in places]


def _height_on(positions: Floats, faces: list[Ints], place: Floats) -> float:
    """A face is a fan of triangles, as Blender draws a flat quad."""
    for face in faces:
        first, *others = positions[face].astype(float)
        for sides in np.stack([others[:-1], others[1:]], axis=-1) - first[:, None]:
            if np.linalg.det(sides[:2]):
                shares = np.linalg.solve(sides[:2], place - first[:2])
                if min(*shares, 1 - shares.sum()) >= -_ON_EDGE:
                    return float(first[2] + sides[2] @ shares)
    return np.nan
