"""Reference grids: two families of lines in a plane, as edges, strips or faces."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints
from .errors import GridformError
from .mesh.lattice import Lattice, lattice_positions
from .mesh.mesh_data import COLOR, Attribute, Faces, MeshData, Topology
from .mesh.polygons import Polygons
from .mesh.triangulating import fans

DIAGONAL = "diagonal"
"""Name of the edge attribute that marks the edges which a wireframe of quads leaves out."""

CELL, MINOR, MAJOR, X_AXIS, Y_AXIS, Z_AXIS = range(6)
"""Roles. Where two lines cross, the higher role shows."""

_AXIS_COLORS = [(0.85, 0.05, 0.06), (0.16, 0.6, 0.03), (0.03, 0.2, 0.9)]
_STRONG_WIDTH = 1.8


def _palette(cell: float, minor: float, major: float) -> Floats:
    greys = [(grey, grey, grey) for grey in (cell, minor, major)]
    return np.array([(*color, 1) for color in greys + _AXIS_COLORS], np.float32)


IN_SPACE = _palette(0.0, 0.2, 0.36)
ON_PAPER = _palette(0.9, 0.35, 0.06)
"""Linear RGBA by role. Lines in space are mid greys, which show on any background."""


class Lines(NamedTuple):
    """Parallel lines, by the ascending coordinate at which each lies."""

    at: Floats
    roles: Ints
    is_drawn: bool = True
    """If not, they only give the other family its length."""


def centred_lines(size: float, cells: int, axis: int | None = None, major_every: int = 0) -> Lines:
    """`axis` is the role of a line through the origin, which is added if there is none."""
    offsets = np.arange(cells + 1) - cells / 2
    roles = np.full(cells + 1, MINOR)
    if axis is not None:
        if major_every:
            roles[np.ceil(np.abs(offsets)) % major_every == 0] = MAJOR
        if cells % 2:
            middle = (cells + 1) // 2
            offsets, roles = np.insert(offsets, middle, 0), np.insert(roles, middle, axis)
        roles[offsets == 0] = axis
    return Lines(offsets * (size / cells), roles)


@dataclass(frozen=True, eq=False)
class GridPlan:
    """Faces point along (first axis x second axis)."""

    u: Lines
    v: Lines
    axes: tuple[int, int] = (0, 1)
    """The world axes that u and v are measured along."""
    palette: Floats | None = None
    uv_colors: bool = False
    """Red and green follow the UVs, in place of a palette. On paper, blue marks the lines."""

    def separate_lines(self) -> MeshData:
        """One edge a line."""
        ends, roles = [], []
        for lines, other, order in ((self.u, self.v, 1), (self.v, self.u, -1)):
            if lines.is_drawn:
                across, along = np.broadcast_arrays(lines.at[:, None], other.at[[0, -1]])
                ends.append(np.stack([across.ravel(), along.ravel()][::order]))
                roles.append(np.repeat(lines.roles, 2))
        u, v = np.concatenate(ends, axis=1)
        edges = np.arange(len(u)).reshape(-1, 2)
        colors = self._point_colors(u, v, np.concatenate(roles))
        return MeshData(self._place(u, v), Faces.wire(edges), colors)

    def joined_lines(self) -> MeshData:
        """Edges that share a vertex at each crossing."""
        mesh = self.faces()
        return replace(mesh, topology=Faces.wire(Lattice(len(self.u.at), len(self.v.at)).edges))

    def faces(self, *, triangles: bool = False) -> MeshData:
        u, v = self.u.at, self.v.at
        roles = None if self.palette is None else np.maximum.outer(self.v.roles, self.u.roles)
        return self._sheet(u, v, self._point_colors(u, v[:, None], roles), triangles)

    def strips(self, width: float, *, filled: bool = False, triangles: bool = False) -> MeshData:
        """Lines as flat strips, and the cells between them too if `filled`.

        Strips share the face where they cross. Nothing overlaps, so nothing can flicker.
        """
        (u, u_roles), (v, v_roles) = _bands(self.u, width), _bands(self.v, width)
        if filled:  # a sheet has exactly its size, so its border is only the inner half of a strip
            u, v = u.clip(*self.u.at[[0, -1]]), v.clip(*self.v.at[[0, -1]])
        roles = np.maximum.outer(v_roles, u_roles).ravel()
        colors = self._point_colors(u, v[:, None], None)
        shown = slice(None) if filled else roles != CELL
        if self.palette is not None:
            corners = np.repeat(roles[shown], 4)
            colors = {COLOR: Attribute("CORNER", self.palette.take(corners, axis=0))}
        elif filled and self.uv_colors:
            ruled = colors[COLOR].values.take(Lattice(len(u), len(v)).quads, axis=0)
            ruled[roles != CELL, :, 2] = 1
            colors = {COLOR: Attribute("CORNER", ruled.reshape(-1, 4))}
        if filled:
            return self._sheet(u, v, colors, triangles)
        quads = Lattice(len(u), len(v)).quads[shown]
        topology = Faces.uniform(quads, _unit_square(u, v[:, None]).take(quads, axis=0))
        return MeshData(self._place(u, v[:, None]), topology, colors)

    def _sheet(
        self, u: Floats, v: Floats, attributes: dict[str, Attribute], triangles: bool
    ) -> MeshData:
        lattice = Lattice(len(u), len(v))
        topology: Topology = lattice
        if not (_is_even(u) and _is_even(v)):
            corners = lattice.corner_verts
            uvs = _unit_square(u, v[:, None]).take(corners, axis=0)
            topology = Faces(corners, lattice.face_starts, uvs, lattice.edges, lattice.corner_edges)
        mesh = MeshData(self._place(u, v[:, None]), topology, attributes)
        return _in_triangles(mesh) if triangles else mesh

    def _place(self, u: Floats, v: Floats) -> Floats:
        coordinates = {self.axes[0]: u, self.axes[1]: v}
        return lattice_positions(*(coordinates.get(axis, 0.0) for axis in range(3)))

    def _point_colors(self, u: Floats, v: Floats, roles: Ints | None) -> dict[str, Attribute]:
        if self.uv_colors:
            uvs = _unit_square(u, v)
            colors = np.empty((len(uvs), 4), np.float32)
            colors[:, :2], colors[:, 2:] = uvs, (0, 1)
            return {COLOR: Attribute("POINT", colors)}
        if self.palette is None or roles is None:
            return {}
        return {COLOR: Attribute("POINT", self.palette.take(roles.ravel(), axis=0))}


def _bands(lines: Lines, width: float) -> tuple[Floats, Ints]:
    """The borders of each strip, and the role of each band between two borders."""
    if not lines.is_drawn:
        return lines.at[[0, -1]], np.array([CELL])
    halves = np.where(lines.roles > MINOR, _STRONG_WIDTH, 1) * width / 2
    widest = width * (np.diff(lines.at) / (halves[:-1] + halves[1:])).min()
    if width >= widest:
        raise GridformError(f"Lines {width:g} wide would overlap. Keep them under {widest:.3g}")
    borders = np.stack([lines.at - halves, lines.at + halves], axis=1).ravel()
    return borders, np.stack([lines.roles, np.full_like(lines.roles, CELL)], axis=1).ravel()[:-1]


def _is_even(values: Floats) -> bool:
    steps = np.diff(values)
    return bool(np.ptp(steps) <= 1e-6 * steps[0])


def _unit_square(u: Floats, v: Floats) -> Floats:
    """(points, 2) from coordinates that broadcast, each stretched to run from 0 to 1."""
    u, v = (((values - values.min()) / np.ptp(values)).astype(np.float32) for values in (u, v))
    return np.stack(np.broadcast_arrays(u, v), axis=-1).reshape(-1, 2)


def _in_triangles(quads: MeshData) -> MeshData:
    """Each quad is split from its first corner."""
    polygons, key = Polygons.of(quads), quads.topology.key
    faces = np.arange(len(polygons.starts))
    mesh = fans(quads, polygons, [(faces, np.zeros_like(faces))], key and f"{key} in triangles")
    is_diagonal = np.repeat([False, True], [len(polygons.edges), len(faces)])
    return replace(mesh, attributes={**mesh.attributes, DIAGONAL: Attribute("EDGE", is_diagonal)})
