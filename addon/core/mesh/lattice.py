"""The rectangular lattice of quads under grids, height fields, parametric surfaces and patches."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Floats, Ints, empty, outer_sum, row_blocks

UVBox = tuple[tuple[float, float], tuple[float, float]]
"""The lowest (u, v) and the highest."""


@dataclass(frozen=True)
class Lattice:
    """A `Topology` of columns x rows vertices, stored row by row, with UVs across `uv_box`.

    Faces point along (column direction x row direction). Each array is made on demand, so a
    lattice costs nothing until it is written, and then only one array is in memory at a time.
    """

    columns: int
    rows: int
    uv_box: UVBox = ((0, 0), (1, 1))

    @property
    def key(self) -> str:
        return f"lattice {self.columns}x{self.rows} {self.uv_box}"

    @property
    def face_count(self) -> int:
        return (self.columns - 1) * (self.rows - 1)

    @property
    def quads(self) -> Ints:
        """(faces, 4), each starting at its corner of lowest column and row."""
        width = self.columns
        first_row = _count(width - 1)[:, None] + _ints(0, 1, width + 1, width)
        return _repeat_rows(first_row, width * _count(self.rows - 1)).reshape(-1, 4)

    @property
    def corner_verts(self) -> Ints:
        return self.quads.ravel()

    @property
    def face_starts(self) -> Ints:
        return np.arange(0, 4 * self.face_count, 4, dtype=np.uint32)

    @property
    def edges(self) -> Ints:
        """For each row: the edges along it, then those up to the next row."""
        width = self.columns
        along = _count(width - 1)[:, None] + _ints(0, 1)
        up = _count(width)[:, None] + _ints(0, width)
        edges = _repeat_rows(np.concatenate([along, up]), width * _count(self.rows))
        return edges.reshape(-1, 2)[:-width]

    @property
    def corner_edges(self) -> Ints:
        width = self.columns
        edges_a_row = 2 * width - 1
        first_row = _count(width - 1)[:, None] + _ints(0, width, edges_a_row, width - 1)
        return _repeat_rows(first_row, edges_a_row * _count(self.rows - 1)).ravel()

    @property
    def uvs(self) -> Floats:
        u, v = uv_axes(self.uv_box, self.columns, self.rows)
        of_column = np.zeros((self.columns - 1, 4, 2), np.float32)
        of_column[..., 0] = np.stack([u[:-1], u[1:], u[1:], u[:-1]], axis=1)
        of_row = np.zeros((self.rows - 1, 4, 2), np.float32)
        of_row[..., 1] = np.stack([v[:-1], v[:-1], v[1:], v[1:]], axis=1)
        return outer_sum(of_row.reshape(-1, 8), of_column.ravel()).reshape(-1, 2)


def uv_axes(box: UVBox, columns: int, rows: int) -> tuple[Floats, Floats]:
    """u of each column and v of each row."""
    (left, bottom), (right, top) = box
    u = np.linspace(left, right, columns, dtype=np.float32)
    return u, np.linspace(bottom, top, rows, dtype=np.float32)


def point_uvs(lattice: Lattice) -> Array:
    """(rows * columns,) as u + iv, since numpy copies complex numbers whole."""
    u, v = uv_axes(lattice.uv_box, lattice.columns, lattice.rows)
    uvs = np.empty((len(v), len(u)), np.complex64)
    uvs.real, uvs.imag = u, v[:, None]
    return uvs.ravel()


def lattice_positions(x: Floats | float, y: Floats | float, z: Floats | float) -> Floats:
    """(rows * columns, 3) float32 from coordinates that broadcast to (rows, columns)."""
    singles = (np.atleast_2d(np.asarray(values, np.float32)) for values in (x, y, z))
    parts = np.broadcast_arrays(*singles)
    positions = empty((*parts[0].shape, 3), np.float32)
    for band in row_blocks(*parts[0].shape):
        for axis, part in enumerate(parts):
            positions[band, :, axis] = part[band]
    return positions.reshape(-1, 3)


def _count(stop: int) -> Ints:
    return np.arange(stop, dtype=np.int32)


def _ints(*values: int) -> Ints:
    return np.array(values, np.int32)


def _repeat_rows(first_row: Array, offsets: Array) -> Array:
    """(offsets, first_row.size)"""
    return outer_sum(offsets[:, None], first_row.ravel())
