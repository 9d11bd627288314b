"""What shows how a surface is made, as solids that render: its net, borders, normals and colors."""

import colorsys
import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..cache import remember
from ..mesh.mesh_data import COLOR, Attribute, Faces, MeshData, given
from ..mesh.rim import at_next_corner
from ..printing.parts import Color
from ..style.curves import Curves
from ..style.tubes import tubes
from .network import Network, weld
from .rational import normals_at, points_at, square_grid
from .shapes import exact_sphere
from .surface import PATCH_INDEX, surface_mesh

_POINT_RADIUS, _BORDER_RADIUS, _NORMAL_RADIUS = 3.5, 1.3, 0.7  # in that of a line of the net
_NORMAL_LENGTH = 0.045  # of the surface's size
_NORMALS_ACROSS = 3
_HUES = 55

_INK, _POINTS, _NORMALS = (0.01, 0.01, 0.012, 1), (0.7, 0.03, 0.02, 1), (0.12, 0.0, 0.02, 1)
_NET = (0.06, 0.06, 0.07, 1)


@dataclass
class Annotator:
    """Each method gives solids with their colors."""

    surface: MeshData
    network: Network
    points: Floats
    """(points, 3)"""
    weights: Floats | None
    line_width: float
    """As a share of the surface's longest side."""
    check_size: Callable[[int], None]
    """Is told how many vertices there will be, before they are made."""
    _added: int = 0

    def net(self) -> list[tuple[MeshData, Color]]:
        """Points at infinity have no place to be drawn in."""
        weights = self.network.rest_weights if self.weights is None else self.weights
        is_finite, lines, ball = weights != 0, self.network.lines(), _ball()
        lines = lines[is_finite[lines].all(axis=1)]
        self._reserve(8 * len(lines) + len(ball.positions) * len(weights))
        balls = _copies(ball, self.points[is_finite], _POINT_RADIUS * self._radius)
        return [(balls, _POINTS), *_rods(self.points[lines], self._radius, _NET)]

    def borders(self) -> list[tuple[MeshData, Color]]:
        """Along the edges of the mesh that have both ends on the side of a patch."""
        top = self.surface.topology
        starts, uvs = top.face_starts.astype(np.intp), given(top.uvs)
        on_side = (uvs % 1 == 0).any(axis=1)
        on_side &= at_next_corner(on_side, starts)
        edges = given(top.edges)[np.unique(given(top.corner_edges)[on_side])]
        self._reserve(8 * len(edges))
        return _rods(self.surface.positions[edges], _BORDER_RADIUS * self._radius, _INK)

    def normals(self, *, flip: bool) -> list[tuple[MeshData, Color]]:
        network, rods = self.network, []
        uvs = square_grid((np.arange(_NORMALS_ACROSS) + 0.5) / _NORMALS_ACROSS)
        self._reserve(8 * len(uvs) * len(network.patches))
        weights = network.moved(self.points, self.weights).all_weights
        lengths = np.where(network.flipped ^ flip, -1, 1) * _NORMAL_LENGTH * self._size
        for members, slots in network.patches.groups:
            nets = self.points[network.point_of[slots]], weights[slots], uvs
            feet = points_at(*nets)
            tips = feet + normals_at(*nets) * lengths[members, None, None]
            rods.append(np.stack([feet, tips], axis=2).reshape(-1, 2, 3))
        return _rods(np.concatenate(rods), _NORMAL_RADIUS * self._radius, _NORMALS)

    def _reserve(self, vertices: int) -> None:
        self._added += vertices
        self.check_size(len(self.surface.positions) + self._added)

    @cached_property
    def _size(self) -> float:
        return float(max(map(np.ptp, self.surface.positions.T)))

    @property
    def _radius(self) -> float:
        return self._size * self.line_width / 2


def with_patch_colors(surface: MeshData) -> MeshData:
    """Steps of about the golden ratio round the hues keep any few patches in a row apart."""
    hues = np.arange(_HUES) * 0.618034 % 1
    palette = np.array([(*colorsys.hsv_to_rgb(hue, 0.8, 0.7), 1) for hue in hues], np.float32)
    top = surface.topology
    sizes = np.diff(np.append(top.face_starts, len(top.corner_verts)).astype(np.int64))
    colors = palette[surface.attributes[PATCH_INDEX].values % _HUES].repeat(sizes, axis=0)
    layers = surface.attributes | {COLOR: Attribute("CORNER", colors)}
    return dataclasses.replace(surface, attributes=layers)


def with_color(mesh: MeshData, color: Color) -> MeshData:
    """If it has no colors yet."""
    colors = np.tile(np.array(color, np.float32), (len(mesh.positions), 1))
    return dataclasses.replace(
        mesh, attributes={COLOR: Attribute("POINT", colors)} | mesh.attributes
    )


def _rods(ends: Floats, radius: float, color: Color) -> list[tuple[MeshData, Color]]:
    """Between (n, 2, 3) `ends`. Empty if none has any length."""
    ends = ends[(ends[:, 0] != ends[:, 1]).any(axis=1)].astype(float)
    if not len(ends):
        return []
    across = np.eye(3)[np.abs(ends[:, 1] - ends[:, 0]).argmin(axis=1)].repeat(2, axis=0)
    following = np.arange(1, len(across) + 1)
    following[1::2] = -1
    curves = Curves(ends.reshape(-1, 3).T, across.T, np.zeros(len(across), complex), following)
    return [(tubes([curves], radius), color)]


def _ball() -> MeshData:
    network = remember("bezier ball", lambda: weld(exact_sphere()))
    return surface_mesh(network, network.rest, 4)


def _copies(mesh: MeshData, places: Floats, scale: float) -> MeshData:
    top, count = mesh.topology, len(places)

    def repeated(indices: Ints, stride: int) -> Ints:
        return np.add.outer(stride * np.arange(count), indices).reshape(-1, *indices.shape[1:])

    edges, verts = given(top.edges), top.corner_verts
    faces = Faces(
        repeated(verts, len(mesh.positions)),
        repeated(top.face_starts, len(verts)),
        np.zeros((count * len(verts), 2), np.float32),
        repeated(edges, len(mesh.positions)),
        repeated(given(top.corner_edges), len(edges)),
    )
    positions = (places[:, None] + scale * mesh.positions).reshape(-1, 3)
    return MeshData(positions.astype(np.float32), faces, smooth=True)
