"""Routes over faces of any size: where a value is a whole number, and along chosen edges."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints, distinct, ranges
from ..mesh.lattice import Lattice, uv_axes
from ..mesh.mesh_data import Topology, given
from ..mesh.rim import edge_numbers, faces_at, step_corners
from .curves import Route

_CLEARANCE = 1e-3  # of an edge. It keeps apart the points of a line that passes through a vertex
# By which corners of a triangle are above a level, as bits: the side that goes up through the
# level, and the one that comes down. Side k runs from corner k to the next.
_RISING, _FALLING = np.array([(0, 2, 0, 2, 1, 1, 0), (0, 0, 1, 1, 2, 0, 2)])


class Triangles(NamedTuple):
    """Faces, split as Blender splits quads. Those of one face have the same first corner."""

    corners: Ints
    """(3, n)"""
    vertices: Ints
    """(3, n)"""
    sides: Ints
    """(3, n) a number for each, which the triangle across it shares."""
    uvs: Array
    """Of all the corners, as u + iv."""


class Sheet(NamedTuple):
    """The faces to draw on, with their arrays made once."""

    vertices: Ints
    edges: Ints
    uvs: Array
    """As u + iv. These three are by corner."""
    face_starts: Ints

    @classmethod
    def of(cls, topology: Topology, face_count: int | None = None) -> "Sheet":
        """The first `face_count` faces, or all."""
        starts, uvs = topology.face_starts, np.ascontiguousarray(given(topology.uvs), np.float32)
        end = None if face_count is None else starts[face_count]
        vertices, edges = topology.corner_verts[:end], edge_numbers(topology)[:end]
        return cls(vertices, edges, uvs[:end].view(np.complex64)[:, 0], starts[:face_count])

    def step(self, corners: Ints, steps: int) -> Ints:
        return step_corners(corners, self.face_starts, len(self.vertices), steps)

    def edge_route(self, corners: Ints) -> Route:
        """Along the edges that start at these corners."""
        triangles = np.stack([corners, self.step(corners, 1), self.step(corners, -1)])
        ends = triangles[:2].ravel()
        _, chosen, links = np.unique(self.vertices[ends], return_index=True, return_inverse=True)
        links, leaving = links.reshape(2, -1), np.empty(len(chosen), int)
        leaving[links[0]] = np.arange(len(corners))
        for points in links:
            leaving[np.bincount(points, minlength=len(leaving)) != 1] = -1
        edges, shares = np.tile(ends[chosen], (2, 1)), np.zeros(len(chosen))
        beside = self.vertices[np.tile(triangles, 2)[:, chosen]]
        places = self.vertices[edges], shares, beside, self.uvs.take(edges[0])
        return Route.of(*places, links, leaving[links[1]], corners)

    def triangles_across(self, bands: Ints) -> Triangles:
        """Of the faces whose corners are not all in one of these (corners,) `bands`."""
        bounds = np.concatenate([self.face_starts, [len(bands)]], dtype=int)
        changes = bands[:-1] != bands[1:]
        changes[bounds[1:-1] - 1] = False
        faces = distinct(faces_at(np.flatnonzero(changes), bounds[:-1]))
        first = bounds.take(faces)
        face, second = ranges(first + 1, bounds.take(faces + 1) - first - 2)
        corners = np.stack([first.take(face), second, second + 1])
        sides = self.edges.take(corners).astype(np.intp)
        diagonals = np.flatnonzero(face[1:] == face[:-1])
        sides[2, diagonals] = sides[0, diagonals + 1] = sides.max(initial=0) + 1 + diagonals
        return Triangles(corners, self.vertices.take(corners), sides, self.uvs)


def lattice_triangles_across(lattice: Lattice, bands: Ints) -> Triangles:
    """As `Sheet.triangles_across`, with none of its arrays. Each vertex stands for its corners."""
    width = lattice.columns
    low, right, far, up = (bands[n : len(bands) - width - 1 + n] for n in (0, 1, width + 1, width))
    is_crossed, is_diagonal = np.empty((len(low), 2), bool), low != far
    is_crossed[:, 0], is_crossed[:, 1] = is_diagonal | (low != right), is_diagonal | (low != up)
    is_crossed[width - 1 :: width] = False
    crossed = np.flatnonzero(is_crossed)
    first, half = crossed >> 1, crossed & 1
    corners = np.array([(0, 0), (1, width + 1), (width + 1, width)]).take(half, axis=1) + first
    # A vertex numbers the edge to its right, the one up from it, and the diagonal between them.
    sides = np.array([(0, 2), (4, 3 * width), (2, 1)]).take(half, axis=1) + 3 * first
    u, v = uv_axes(lattice.uv_box, width, lattice.rows)
    return Triangles(corners, corners, sides, (u + 1j * v[:, None]).ravel())


def level_route(
    triangles: Triangles,
    bands: Ints,
    values: Callable[[Ints], Floats],
    check: Callable[[int], None],
) -> Route:
    """Where the `values` of corners are whole numbers. `bands` has them all, rounded down.

    A link runs from the side of a triangle that rises through its level to the one that falls.
    Link n ends at point n. `check` is told how many there will be.
    """
    corners, vertices, sides, uvs = triangles
    corner_bands = bands.take(corners)
    lowest = corner_bands.min(axis=0).astype(np.intp)
    counts = corner_bands.max(axis=0) - lowest
    check(int(counts.sum(dtype=np.int64)))
    triangle, level = ranges(lowest + 1, counts)
    a, b, c = (corner_bands.take(triangle, axis=1) >= level.astype(bands.dtype)).view(np.uint8)
    case, count = (a + 2 * b + 4 * c).astype(np.intp), len(lowest)
    rising, falling = ((table * count).take(case) + triangle for table in (_RISING, _FALLING))
    preceding, following = _neighbours(sides.take(rising), sides.take(falling), level)

    first = np.flatnonzero(preceding < 0)  # these start at points of their own
    links = np.array([preceding, np.arange(len(level))])
    links[0, first] = len(level) + np.arange(len(first))
    crossed = np.append(falling, rising[first])
    crossed = np.array([crossed, crossed + count])
    ends = corners.take(crossed, mode="wrap")
    edges = ends if vertices is corners else vertices.take(crossed, mode="wrap")
    shares = shares_at(np.append(level, level[first]), *values(ends))
    beside = vertices.take(np.append(triangle, triangle[first]), axis=1)
    places = edges, shares, beside, _between(uvs, ends, shares)
    return Route.of(*places, links, following, corners[0].take(triangle))


def shares_at(level: Ints, start: Floats, end: Floats) -> Floats:
    """How far along each edge its level is."""
    return ((level - start) / (end - start)).clip(_CLEARANCE, 1 - _CLEARANCE)


def _neighbours(entries: Ints, exits: Ints, level: Ints) -> tuple[Ints, Ints]:
    """For each link, those at its level across its two sides: before it and after it. Or -1."""
    links = np.arange(len(level))
    # The links of a triangle are in order of level, so one number a side finds them all.
    offsets = np.zeros(entries.max(initial=0) + 1, np.int32)
    offsets[entries] = links - level
    following = (offsets.take(exits, mode="clip") + level).clip(0, len(links) - 1)
    following[entries.take(following) != exits] = -1
    preceding = np.full(len(links) + 1, -1, np.intp)
    preceding[following] = links
    following[preceding.take(following) != links] = -1  # more than two faces share that side
    return preceding[:-1], following


def _between(uvs: Array, ends: Ints, shares: Floats) -> Array:
    first, second = uvs.take(ends)
    return first + (second - first) * shares.astype(np.float32)
