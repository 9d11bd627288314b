"""Where the lines run: along equal heights, along equal UVs, and around the rim."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..mesh import MeshData
from ..rim import at_next_corner, edge_keys, rim_corners, step_corners
from ..solid import Solid
from .curves import Curves

SizeCheck = Callable[[int], None]
"""Is told about how many points there will be, before they are made."""

_CLEARANCE = 1e-3  # of an edge. It keeps apart the points of a line that passes through a vertex
_INSET = 1e-5  # of the UV range. It puts the first and last wires on the surface


def contour_curves(mesh: MeshData, origin: float, step: float, check: SizeCheck) -> Curves:
    """Where z is `origin` plus a whole number of `step`. On a solid, on its top alone."""
    solid = mesh.topology if isinstance(mesh.topology, Solid) else None
    sheet = _Sheet.of(mesh, solid.outline.face_count if solid else None)
    levels = (mesh.positions[:, 2].astype(float) - origin) / step
    return sheet.level_curves(levels.take(sheet.vertices), check)


def wire_curves(mesh: MeshData, count: int, lift: float, check: SizeCheck) -> list[Curves]:
    """Wires that cut the UV square into `count` strips each way, and those around the rims.

    A lattice with fewer cells has a wire on every edge instead. On a solid, wires run down the
    walls and around their feet, `lift` above the base.
    """
    if isinstance(solid := mesh.topology, Solid):
        sheet = _Sheet.of(mesh, solid.outline.face_count + len(solid.wall_corners))
        rim, feet = solid.outline.corners[:, 0], sheet.edge_curves(solid.wall_corners[:, 2])
        curves = [feet._replace(points=feet.points + np.array([0, 0, lift]))]
    else:
        sheet, rim, curves = _Sheet.of(mesh), rim_corners(mesh.topology), []

    for coordinate in sheet.uvs.T:
        steps = np.abs(at_next_corner(coordinate, sheet.face_starts) - coordinate)
        cells = round(1 / np.median(steps[steps > 0]))
        levels = (coordinate.astype(float) - _INSET) * (min(count, cells) / (1 - 2 * _INSET))
        curves.append(sheet.level_curves(levels, check))
    starts, ends = sheet.uvs[rim], sheet.uvs[sheet.step(rim, 1)]
    has_a_wire = ((starts == ends) & (starts % 1 == 0)).any(axis=1)
    return [*curves, sheet.edge_curves(rim[~has_a_wire])]


class _Sheet(NamedTuple):
    """The faces to draw on, with their arrays made once."""

    positions: Floats
    vertices: Ints
    face_starts: Ints
    uvs: Floats

    @classmethod
    def of(cls, mesh: MeshData, face_count: int | None = None) -> "_Sheet":
        """The first `face_count` faces, or all."""
        starts, uvs = mesh.topology.face_starts, mesh.topology.uvs
        assert uvs is not None
        end = None if face_count is None else starts[face_count]
        return cls(mesh.positions, mesh.topology.corner_verts[:end], starts[:face_count], uvs[:end])

    def step(self, corners: Ints, steps: int) -> Ints:
        return step_corners(corners, self.face_starts, len(self.vertices), steps)

    def points(self, corners: Ints) -> Floats:
        return self.positions.take(self.vertices[corners], axis=0).astype(float)

    def normals(self, triangles: Ints) -> Floats:
        a, b, c = self.points(triangles)
        return np.cross(b - a, c - a)

    def edge_curves(self, corners: Ints) -> Curves:
        """The edges that start at these corners."""
        triangles = np.stack([corners, self.step(corners, 1), self.step(corners, -1)])
        ends = triangles[:2].T.ravel()
        _, first, links = np.unique(self.vertices[ends], return_index=True, return_inverse=True)
        normals = self.normals(triangles[:, first // 2])
        return Curves(
            self.points(ends[first]), normals, self.uvs[ends[first]], links.reshape(-1, 2)
        )

    def level_curves(self, values: Floats, check: SizeCheck) -> Curves:
        """Where `values`, which has one for each corner, is a whole number."""
        bands = np.floor(values).astype(np.int32)
        triangles = self._triangles_across(bands)
        order = np.argsort(bands[triangles], axis=0)
        low, middle, high = np.take_along_axis(triangles, order, axis=0)
        crossings = bands[high] - bands[low]
        check(int(crossings.sum()))

        # A level crosses the edge from low to high, and one of the two that meet at the middle.
        triangle = np.repeat(np.arange(len(low)), crossings)
        level = np.arange(len(triangle)) + (bands[high] + 1 - np.cumsum(crossings))[triangle]
        low, middle, high = low[triangle], middle[triangle], high[triangle]
        short = np.where(level <= bands[middle], [low, middle], [middle, high])
        is_anticlockwise = ((order[1] - order[0]) % 3 == 1)[triangle]
        edges = np.stack([[low, high], short], axis=2)
        below, above = np.where(is_anticlockwise[:, None], edges, edges[..., ::-1]).reshape(2, -1)

        # Two triangles share a point. Their edge's levels are counted from its lower end.
        keys = edge_keys(self.vertices[below], self.vertices[above])
        level = np.repeat(level, 2)
        keys = edge_keys(np.unique(keys, return_inverse=True)[1], level - bands[below])
        _, first, links = np.unique(keys, return_index=True, return_inverse=True)
        below, above, level = below[first], above[first], level[first]
        share = (level - values[below]) / (values[above] - values[below])
        share = share.clip(_CLEARANCE, 1 - _CLEARANCE)[:, None]
        return Curves(
            self.points(below) * (1 - share) + self.points(above) * share,
            self.normals(triangles[:, triangle[first // 2]]),
            self.uvs[below] * (1 - share) + self.uvs[above] * share,
            links.reshape(-1, 2),
        )

    def _triangles_across(self, bands: Ints) -> Ints:
        """(3, n) corners of the faces that are not in one band, split as Blender splits quads."""
        changes = bands != at_next_corner(bands, self.face_starts)
        faces = np.flatnonzero(np.logical_or.reduceat(changes, self.face_starts))
        bounds = np.append(self.face_starts, len(bands))
        first, counts = bounds[faces], bounds[faces + 1] - bounds[faces] - 2
        second = np.arange(counts.sum()) + np.repeat(first + 1 + counts - np.cumsum(counts), counts)
        return np.stack([np.repeat(first, counts), second, second + 1])
