"""Normals and curvatures: exact ones of formulas, and estimates for a mesh.

Mean curvature is positive where a surface bends towards its normal, as a bowl does.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, blocks, ranges
from ..formula.derivatives import slopes_of
from ..formula.program import Inputs, Program
from ..mesh.mesh_data import MeshData
from ..mesh.solid import Solid
from ..vectors import cross, dot, squared, unit

_COLLAPSED = 1e-18  # squared area over the fourth power of the sides, as at the pole of a sphere


class Curvatures(NamedTuple):
    gaussian: Floats
    mean: Floats


def evaluated(program: Program, inputs: Inputs) -> Floats:
    """(outputs, n), for inputs that are numbers or (n,) arrays."""
    count = next(len(v) for v in inputs.values() if isinstance(v, np.ndarray))
    values = np.empty((len(program.outputs), count))
    for block in blocks(count, 2**14):
        some = {name: v[block] if isinstance(v, np.ndarray) else v for name, v in inputs.items()}
        for row, output in zip(values, program.evaluate(some), strict=True):
            row[block] = output
    return values


def patch_normals(program: Program, names: tuple[str, ...], inputs: Inputs) -> Floats:
    """(3, n) of x, y and z by the two coordinates named. NaN where the surface has none."""
    first = evaluated(slopes_of(program, names), inputs)
    return _normals(first[::2], first[1::2])


def patch_curvatures(program: Program, names: tuple[str, ...], inputs: Inputs) -> Curvatures:
    slopes = slopes_of(program, names)
    first, second = evaluated(slopes, inputs), evaluated(slopes_of(slopes, names), inputs)
    du, dv = first[::2], first[1::2]
    normals = _normals(du, dv)
    return _from_forms(du, dv, [dot(second[n::4], normals) for n in (0, 1, 3)])


def level_curvatures(program: Program, names: tuple[str, ...], inputs: Inputs) -> Curvatures:
    """Of the level sets of one output, whose normal is its gradient."""
    slopes = slopes_of(program, names)
    gradient = evaluated(slopes, inputs)
    length = np.sqrt(squared(gradient))
    normals = gradient / length
    hessian = evaluated(slopes_of(slopes, names), inputs).reshape(3, 3, -1) / length
    turn = np.einsum("ijn,jn->in", hessian, normals)
    along = dot(turn, normals)
    # The trace of its part in the tangent plane, and of that part's square.
    trace = np.einsum("iin->n", hessian) - along
    of_square = squared(hessian.reshape(9, -1)) - 2 * squared(turn) + along**2
    return Curvatures((trace**2 - of_square) / 2, -trace / 2)


class Triangulation:
    """A mesh without its base, in true coordinates, which are `scales` times its own."""

    def __init__(self, mesh: MeshData, scales: Sequence[float]) -> None:
        topology = mesh.topology
        bounds = np.append(topology.face_starts.astype(np.intp), len(topology.corner_verts))
        if isinstance(topology, Solid):
            bounds = bounds[: topology.outline.face_count + 1]
        face, second = ranges(bounds[:-1] + 1, np.diff(bounds) - 2)
        self._corners = np.stack([bounds[face], second, second + 1])
        self._vertices: Ints = topology.corner_verts.take(self._corners)
        self._mesh, self._scales = mesh, np.array(scales)[:, None]
        self._du, self._dv = self._sides(mesh.positions.T * self._scales, self._vertices)
        self._areas = cross(self._du, self._dv)

    def normals(self) -> Floats:
        """(3, vertices). Zero for those of the base."""
        if not self._mesh.normals:
            return unit(self._summed(self._areas))
        given, at = self._given_normals()
        sums = [
            np.bincount(self._vertices.ravel(), n[at.ravel()], len(self._mesh.positions))
            for n in given
        ]
        return unit(np.array(sums, float))

    def curvatures(self) -> Curvatures:
        """From how the normals turn across each triangle. NaN for the vertices of the base."""
        is_given = self._mesh.normals is not None
        nu, nv = self._sides(
            *self._given_normals() if is_given else (self.normals(), self._vertices)
        )
        du, dv, weights = self._du, self._dv, np.sqrt(squared(self._areas))
        second = -dot(nu, du), -(dot(nu, dv) + dot(nv, du)) / 2, -dot(nv, dv)
        each = np.nan_to_num(np.array(_from_forms(du, dv, second)), posinf=0, neginf=0)
        gaussian, mean, total = self._summed(np.vstack([each * weights, weights]))
        return Curvatures(gaussian / total, mean / total)

    def spread_by_area(self, count: int) -> Ints:
        """Vertices, each about as often as the area around it calls for."""
        totals = np.cumsum(self._summed(np.sqrt(squared(self._areas))[None])[0])
        return np.searchsorted(totals, (np.arange(count) + 0.5) / count * totals[-1])

    def _given_normals(self) -> tuple[Floats, Ints]:
        """(3, n), and which of them each corner of each triangle has."""
        assert self._mesh.normals
        domain, values = self._mesh.normals
        return unit(values.T / self._scales), self._vertices if domain == "POINT" else self._corners

    def _summed(self, rows: Floats) -> Floats:
        """From triangles to their vertices."""
        count = len(self._mesh.positions)
        return np.array([sum(np.bincount(v, row, count) for v in self._vertices) for row in rows])

    @staticmethod
    def _sides(vectors: Floats, triangles: Ints) -> tuple[Floats, Floats]:
        a, b, c = (vectors.take(corner, axis=1) for corner in triangles)
        return b - a, c - a


def _normals(du: Floats, dv: Floats) -> Floats:
    normals = cross(du, dv)
    areas = squared(normals)
    is_open = areas > _COLLAPSED * (squared(du) + squared(dv)) ** 2
    return normals / np.sqrt(np.where(is_open, areas, np.nan))


def _from_forms(du: Floats, dv: Floats, second: Sequence[Floats]) -> Curvatures:
    """`second` is L, M and N of the second fundamental form."""
    (uu, uv, vv), area = second, squared(cross(du, dv))
    trace = squared(dv) * uu - 2 * dot(du, dv) * uv + squared(du) * vv
    return Curvatures((uu * vv - uv**2) / area, trace / (2 * area))
