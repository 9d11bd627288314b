"""The corners of a topology as directed edges, and those of them that lie on its rim."""

import numpy as np

from ..arrays import Array, Ints, distinct, gather
from .lattice import Lattice
from .mesh_data import Topology


def at_next_corner(values: Array, face_starts: Ints) -> Array:
    """For each corner, the value of the one after it in its face."""
    following = np.roll(values, -1, axis=0)
    following[face_starts[1:] - 1] = values[face_starts[:-1]]
    following[-1:] = values[face_starts[-1:]]
    return following


def faces_at(corners: Ints, face_starts: Ints) -> Ints:
    """The face of each of these corners."""
    faces = corners >> 2  # right up to the first face that is no quad, which spares a search
    firsts, nexts = (face_starts.take(faces + step, mode="clip") for step in (0, 1))
    missed = np.flatnonzero((corners < firsts) | (corners >= nexts))
    faces[missed] = face_starts.searchsorted(corners[missed].astype(face_starts.dtype), "right") - 1
    return faces


def mixed_faces(values: Ints, bounds: Ints) -> Ints:
    """Those whose corners differ in their `values`. `bounds` are the face starts, and the end."""
    changes = values[:-1] != values[1:]
    changes[bounds[1:-1] - 1] = False
    return distinct(faces_at(np.flatnonzero(changes), bounds[:-1]))


def step_corners(corners: Ints, face_starts: Ints, corner_count: int, steps: int | Ints) -> Ints:
    """The corners that come `steps` after these in their faces."""
    face = faces_at(corners.ravel(), face_starts).reshape(corners.shape)
    start, following = face_starts[face].astype(int), face_starts.take(face + 1, mode="clip")
    end = np.where(following > start, following.astype(int), corner_count)
    return start + (corners - start + steps) % (end - start)


def edge_keys(first: Ints, second: Ints) -> Ints:
    """One number for each ordered pair of vertices."""
    return first.astype(np.int64) << 32 | second


def undirected_keys(first: Ints, second: Ints) -> Ints:
    """One number for each pair of vertices, in either order."""
    return edge_keys(np.minimum(first, second), np.maximum(first, second))


def edge_numbers(topology: Topology) -> Ints:
    """Its `corner_edges`, or if it has none, numbers that corners share as they would those."""
    if (edges := topology.corner_edges) is not None:
        return edges
    vertices = topology.corner_verts
    keys = undirected_keys(vertices, at_next_corner(vertices, topology.face_starts))
    return np.unique(keys, return_inverse=True)[1]


def rim_corners(topology: Topology) -> Ints:
    """The corners whose edge to the next corner has no face on its other side."""
    if isinstance(topology, Lattice):
        width, height = topology.columns - 1, topology.rows - 1
        row, column = np.arange(width), width * np.arange(height)
        sides = row, column + width - 1, row + width * (height - 1), column
        return np.concatenate([4 * faces + corner for corner, faces in enumerate(sides)])
    edges = edge_numbers(topology)
    return np.flatnonzero(gather(np.bincount(edges) == 1, edges))
