"""Round tubes along paths, for curves and arrows."""

import math

import numpy as np

from ..arrays import Floats, Ints
from ..mesh.mesh_data import Faces, MeshData
from ..vectors import cross, unit


def across(directions: Floats) -> tuple[Floats, Floats]:
    """Two (3, n) unit vectors that make a right-handed frame with each unit direction."""
    first = unit(cross(directions, np.eye(3)[:, np.abs(directions).argmin(axis=0)]))
    return first, cross(directions, first)


def rings(centres: Floats, frame: tuple[Floats, Floats], radii: Floats, sides: int) -> Floats:
    """(n, sides, 3) around (3, n) `centres`."""
    angles = np.arange(sides) * math.tau / sides
    circle = np.column_stack([np.ones(sides), np.cos(angles), np.sin(angles)])
    return circle @ np.array([centres, frame[0] * radii, frame[1] * radii]).transpose(2, 0, 1)


def tube_faces(count: int, sides: int, *, is_closed: bool) -> tuple[Ints, Ints, Floats]:
    """Corners, face sizes and UVs for `count` rings. An open tube's ends are two more vertices."""
    ring = np.arange(count * sides).reshape(count, sides)
    near = ring if is_closed else ring[:-1]
    far = (near + sides) % ring.size
    quads = np.stack([near, np.roll(near, -1, 1), np.roll(far, -1, 1), far], axis=-1).ravel()
    along, around = np.indices(near.shape)[..., None] + np.array(
        [[[[0, 0, 1, 1]]], [[[0, 1, 1, 0]]]]
    )
    uvs = np.column_stack([along.ravel() / len(near), around.ravel() / sides]).astype(np.float32)
    if is_closed:
        return quads, np.full(near.size, 4), uvs
    uvs = np.vstack([uvs, np.array([(0, 0.5), (1, 0.5)], np.float32).repeat(3 * sides, axis=0)])
    ends = [
        np.column_stack([loop, np.roll(loop, -1), np.full(sides, ring.size + end)]).ravel()
        for end, loop in enumerate((ring[0, ::-1], ring[-1]))
    ]
    return np.concatenate([quads, *ends]), np.repeat([4, 3], [near.size, 2 * sides]), uvs


def tube_mesh(points: Floats, corners: Ints, sizes: Ints, uvs: Floats, key: str = "") -> MeshData:
    starts = (np.cumsum(sizes) - sizes).astype(np.uint32)
    faces = Faces(corners.astype(np.int32), starts, uvs, key=key)
    return MeshData(points.astype(np.float32), faces, smooth=True)


def arrow_profile(radius: float, head: float) -> tuple[Floats, Floats]:
    """The distances back from the tip, and the radii, of the rings of an arrowhead.

    Rings come in close pairs, which keeps its edges crisp under smooth shading.
    """
    return head * np.array([1.02, 1, 1, 1, 0.98]), radius * np.array([1, 1.02, 2.45, 2.5, 2.45])
