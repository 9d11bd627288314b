"""The faces that lines cross, as quads."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Floats, Ints, pick, ranges
from ..mesh.lattice import Lattice, uv_axes
from ..mesh.mesh_data import Topology, given
from ..mesh.rim import edge_numbers, mixed_faces, step_corners
from ..vectors import cross, dot, squared

_AROUND = np.array([[0], [1], [-1]])
_MOST_TWIST = 0.9  # of the range of values on a quad. A saddle has 1 or more

Check = Callable[[int], None]
"""Is told of a count of points before they are made, and may refuse it."""


class Quads(NamedTuple):
    """Arrays of (4, n), by corner. A triangle has its last corner twice."""

    vertices: Ints
    edges: Ints
    """A number for the side to the next corner, which the quad across it shares.

    A triangle's third side has no length and any number, and its fourth closes it.
    """
    uvs: Array
    """As u + iv, since numpy copies complex numbers whole."""

    def triangles_along(self, sides: Ints) -> Ints:
        """(3, n) the vertices of the triangle that Blender draws along each of (2, n) `sides`.

        A side is its two corners, as flat indices that may wrap round.
        """
        a, b, c, d = self.vertices
        thirds = np.concatenate([c, a, a, np.where(c == d, b, c)])
        triangles = np.empty((3, sides.shape[1]), np.intp)
        self.vertices.take(sides, out=triangles[:2], mode="wrap")
        thirds.take(sides[0], out=triangles[2], mode="wrap")
        return triangles

    def split(self, chosen: Ints) -> "Quads":
        """With two triangles for each of these, as Blender splits them."""
        if not len(chosen):
            return self
        vertices, edges, uvs = (
            np.concatenate([part, pick(part, chosen)[[0, 2, 3, 3]]], axis=1) for part in self
        )
        vertices[3][chosen], uvs[3][chosen] = vertices[2][chosen], uvs[2][chosen]
        edges[3][chosen] = edges[0, -len(chosen) :] = edges.max() + 1 + np.arange(len(chosen))
        return Quads(vertices, edges, uvs)


def are_warped(vertices: Ints, points: Floats, tolerance: float) -> Bools:
    """Whether each quad's diagonals pass `tolerance` or more apart, on (3, vertices) `points`."""
    a, b, c, d = (pick(points, each) for each in vertices)
    normals = cross(c - a, d - b)
    is_warped = dot(b - a, normals) ** 2 >= tolerance**2 * squared(normals)
    return is_warped & (vertices[2] != vertices[3])


def are_twisted(vertices: Ints, values: Floats) -> Bools:
    """Whether a level may turn a corner in each quad, or cross it twice, by its (4, n) `values`."""
    a, b, c, d = values
    twists, spans = abs((a - b) + (c - d)), values.max(axis=0) - values.min(axis=0)
    return ~(twists <= _MOST_TWIST * spans) & (vertices[2] != vertices[3])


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

    def quads_across(self, bands: Ints, check: Check) -> Quads:
        """A fan for each face whose corners are not all in one of these (corners,) `bands`.

        Lines will have a point or more for each such face, so `check` is told how many there are.
        """
        bounds = np.concatenate([self.face_starts, [len(bands)]], dtype=np.intp)
        faces = mixed_faces(bands, bounds)
        check(len(faces))
        first, last = pick(bounds, faces), pick(bounds[1:], faces) - 1
        face, part = ranges(np.zeros_like(first), last - first >> 1)
        corners = np.empty((4, len(face)), np.intp)
        corners[0] = pick(first, face)
        np.add(corners[0] + part + part, np.arange(1, 4)[:, None], out=corners[1:])
        np.minimum(corners[3], pick(last, face), out=corners[3])
        edges, diagonals = pick(self.edges, corners).astype(np.intp), np.flatnonzero(part != 0)
        numbers = edges.max(initial=0) + 1 + np.arange(len(diagonals))
        edges[3][diagonals - 1] = edges[0][diagonals] = numbers
        return Quads(pick(self.vertices, corners).astype(np.intp), edges, pick(self.uvs, corners))


def cells_across(lattice: Lattice, bands: Ints, check: Check) -> Quads:
    """As `Sheet.quads_across`, with none of its arrays, for (vertices,) `bands`."""
    width = lattice.columns
    low, right, far, up = (bands[n : len(bands) - width - 1 + n] for n in (0, 1, width + 1, width))
    is_crossed = (low != right) | (low != far) | (low != up)
    is_crossed[width - 1 :: width] = False
    first = np.flatnonzero(is_crossed)
    check(len(first))
    u, v = uv_axes(lattice.uv_box, width, lattice.rows)
    row = first // width
    column, uvs = first - width * row, np.empty((4, len(first)), np.complex64)
    uvs.real[::3], uvs.real[1:3] = pick(u, column), pick(u[1:], column)
    uvs.imag[:2], uvs.imag[2:] = pick(v, row), pick(v[1:], row)
    # A vertex numbers the edge to its right and the one up from it.
    vertices, edges = np.array([(0, 1, width + 1, width), (0, 3, 2 * width, 1)])[..., None]
    return Quads(first + vertices, first + first + edges, uvs)
