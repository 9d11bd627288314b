"""Routes over faces of any size: where a value is a whole number, and along chosen edges."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints, blocks, distinct, last_places, numbered, ranges
from ..mesh.lattice import Lattice, point_uvs
from ..mesh.mesh_data import Topology, given
from ..mesh.rim import edge_numbers, faces_at, step_corners
from .curves import Route, halves

_CLEARANCE = 1e-3  # of an edge. It keeps apart the points of a line that passes through a vertex
# By which corners of a triangle are above a level, as bits: the side that goes up through the
# level, and the one that comes down. Side k runs from corner k to the next.
_RISING, _FALLING = np.array([(0, 2, 0, 2, 1, 1, 0), (0, 0, 1, 1, 2, 0, 2)])
_AROUND = np.array([[0], [1], [-1]])


class Levels(NamedTuple):
    """Level n is where `values` are `origin` + n / `scale`."""

    values: Floats
    origin: float
    scale: float
    is_by_corner: bool = False
    """Or else there is a value for each vertex."""

    def bands(self) -> Ints:
        """The level at or below each value."""
        bands = np.empty(len(self.values), np.int16)
        for block in blocks(len(bands)):
            bands[block] = np.floor(self._as_levels(self.values[block]))
        return bands

    def shares(self, level: Ints, ends: Ints) -> Floats:
        """How far each `level` is from the first to the second of (2, n) places in `values`."""
        start, end = self._as_levels(self.values[ends])
        return ((level - start) / (end - start)).clip(_CLEARANCE, 1 - _CLEARANCE)

    def _as_levels(self, values: Floats) -> Floats:
        levels = values.astype(float)
        levels -= self.origin
        levels *= self.scale
        return levels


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

    def around(self, corners: Ints) -> Ints:
        """(3, n) these corners, those after them in their faces, and those before."""
        return step_corners(corners, self.face_starts, len(self.vertices), _AROUND)

    def edge_route(self, around: Ints) -> Route:
        """Along the edges from the first to the second of corners that `around` gave."""
        triangles, each = self.vertices.take(around).astype(np.intp), np.arange(around.shape[1])
        places = last_places(triangles[:2].ravel()[::-1], triangles.max(initial=0) + 1)
        is_used = places >= 0
        chosen = 2 * len(each) - 1 - places.compress(is_used).astype(np.intp)
        links, leaving = numbered(is_used).take(triangles[:2]), np.empty(len(chosen), int)
        leaving[links[0]] = each
        for points in links:
            leaving[np.bincount(points, minlength=len(leaving)) != 1] = -1
        return Route(
            triangles.take([chosen, chosen]),
            np.zeros(len(chosen)),
            triangles,
            each.take(chosen, mode="wrap"),
            self.uvs.take(around.take(chosen)),
            links,
            leaving.take(links[1]),
            each[:0],
        )

    def triangles_across(self, bands: Ints) -> Triangles:
        """Of the faces whose corners are not all in one of these (corners,) `bands`."""
        bounds = np.concatenate([self.face_starts, [len(bands)]], dtype=int)
        changes = bands[:-1] != bands[1:]
        changes[bounds[1:-1] - 1] = False
        faces = distinct(faces_at(np.flatnonzero(changes), bounds[:-1]))
        first = bounds.take(faces)
        face, second = ranges(first + 1, bounds.take(faces + 1) - first - 2)
        corners = np.array([first.take(face), second, second + 1])
        sides = self.edges.take(corners).astype(np.intp)
        diagonals = np.flatnonzero(face[1:] == face[:-1])
        sides[2, diagonals] = sides[0, diagonals + 1] = sides.max(initial=0) + 1 + diagonals
        return Triangles(corners, self.vertices.take(corners).astype(np.intp), sides, self.uvs)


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
    return Triangles(corners, corners, sides, point_uvs(lattice))


def level_route(
    triangles: Triangles,
    bands: Ints,
    levels: Levels,
    check: Callable[[int], None],
) -> Route:
    """Along the `levels`, whose `bands` are given for each corner.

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
    shares = levels.shares(np.append(level, level[first]), ends if levels.is_by_corner else edges)
    places = edges, shares, vertices, np.append(triangle, triangle[first])
    in_one_face = halves(following, corners[0].take(triangle))
    return Route(*places, _between(uvs, ends, shares), links, following, in_one_face)


def _neighbours(entries: Ints, exits: Ints, level: Ints) -> tuple[Ints, Ints]:
    """For each link, those at its level across its two sides: before it and after it. Or -1."""
    links = np.arange(len(level))
    # The links of a triangle are in order of level, so one number a side finds them all.
    offsets = np.zeros(entries.max(initial=0) + 1, np.int32)
    offsets[entries] = (links - level).astype(np.int32)
    following = offsets.take(exits, mode="clip") + level
    is_past = following.view(np.uintp) >= len(links)
    following[is_past | (entries.take(following, mode="clip") != exits)] = -1
    preceding = np.full(len(links) + 1, -1, np.intp)
    preceding[following] = links
    following[preceding.take(following) != links] = -1  # more than two faces share that side
    return preceding[:-1], following


def _between(uvs: Array, ends: Ints, shares: Floats) -> Array:
    first, second = uvs.take(ends)
    return first + (second - first) * shares.astype(np.complex64)
