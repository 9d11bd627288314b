"""The corners of a topology as directed edges, and those of them that lie on its rim."""

import numpy as np

from .arrays import Array, Ints
from .lattice import Lattice
from .mesh import Topology


def at_next_corner(values: Array, face_starts: Ints) -> Array:
    """For each corner, the value of the one after it in its face."""
    following = np.roll(values, -1, axis=0)
    following[face_starts[1:] - 1] = values[face_starts[:-1]]
    following[-1] = values[face_starts[-1]]
    return following


def step_corners(corners: Ints, face_starts: Ints, corner_count: int, steps: int) -> Ints:
    """The corners that come `steps` after these in their faces."""
    face = np.searchsorted(face_starts, corners.astype(face_starts.dtype), side="right") - 1
    start, following = face_starts[face].astype(int), face_starts.take(face + 1, mode="clip")
    end = np.where(following > start, following.astype(int), corner_count)
    return start + (corners - start + steps) % (end - start)


def edge_keys(first: Ints, second: Ints) -> Ints:
    """One number for each ordered pair of vertices."""
    return first.astype(np.int64) << 32 | second


def rim_corners(topology: Topology) -> Ints:
    """The corners whose edge to the next corner has no face on its other side."""
    if isinstance(topology, Lattice):
        width, height = topology.columns - 1, topology.rows - 1
        row, column = np.arange(width), width * np.arange(height)
        sides = row, column + width - 1, row + width * (height - 1), column
        return np.concatenate([4 * faces + corner for corner, faces in enumerate(sides)])

    if (edges := topology.corner_edges) is not None:
        return np.flatnonzero((np.bincount(edges) == 1)[edges])

    starts = topology.corner_verts
    ends = at_next_corner(starts, topology.face_starts)
    # Sorting every edge is slow. At an inner vertex the same neighbours are led to as come from,
    # so their random tags cancel, which leaves few edges to sort. Sums under 2**53 are exact.
    tags = np.random.default_rng(0).integers(2**44, size=starts.max() + 1).astype(float)
    on_rim = np.bincount(starts, tags[ends]) != np.bincount(ends, tags[starts])
    corners = np.flatnonzero(on_rim[starts] & on_rim[ends])
    starts, ends = starts[corners], ends[corners]
    keys = edge_keys(np.minimum(starts, ends), np.maximum(starts, ends))
    _, first, count = np.unique(keys, return_index=True, return_counts=True)
    return corners[first[count == 1]]
