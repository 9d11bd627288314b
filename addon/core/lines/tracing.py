"""Where the lines run: along equal heights, along equal UVs, and around the rim."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, ranges
from ..mesh import MeshData
from ..rim import at_next_corner, edge_keys, rim_corners, step_corners
from ..solid import Solid
from .curves import Curves

_CLEARANCE = 1e-3  # of an edge. It keeps apart the points of a line that passes through a vertex
_INSET = 1e-5  # of the UV range. It puts the first and last wires on the surface


class Pen(NamedTuple):
    radius: float
    check: Callable[[int], None]
    """Is told about how many points there will be, before they are made."""


def contour_curves(mesh: MeshData, origin: float, step: float, pen: Pen) -> Curves:
    """Where z is `origin` plus a whole number of `step`. On a solid, on its top alone."""
    solid = mesh.topology if isinstance(mesh.topology, Solid) else None
    sheet = _Sheet.of(mesh, solid.outline.face_count if solid else None)
    levels = (mesh.positions[:, 2].astype(float) - origin) / step
    return sheet.level_curves(levels.take(sheet.vertices), pen)


def wire_curves(mesh: MeshData, count: int, pen: Pen) -> list[Curves]:
    """Wires that cut the UV square into `count` strips each way, and those around the rims.

    A lattice with fewer cells has a wire on every edge instead. On a solid, wires run down the
    walls and around their feet, resting on the plane of the base.
    """
    if isinstance(solid := mesh.topology, Solid):
        sheet = _Sheet.of(mesh, solid.outline.face_count + len(solid.wall_corners))
        rim, feet = solid.outline.corners[:, 0], sheet.edge_curves(solid.wall_corners[:, 2])
        curves = [feet._replace(points=feet.points + np.array([0, 0, pen.radius]))]
    else:
        sheet, rim, curves = _Sheet.of(mesh), rim_corners(mesh.topology), []

    for coordinate in sheet.uvs.T:
        steps = np.abs(at_next_corner(coordinate, sheet.face_starts) - coordinate)
        cells = round(1 / np.median(steps[steps > 0]))
        levels = (coordinate.astype(float) - _INSET) * (min(count, cells) / (1 - 2 * _INSET))
        curves.append(sheet.level_curves(levels, pen))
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
        ends = triangles[:2].ravel()
        first, links = _link(self.vertices[ends])
        normals = self.normals(np.tile(triangles, 2)[:, first])
        return Curves(self.points(ends[first]), normals, self.uvs[ends[first]], links)

    def level_curves(self, values: Floats, pen: Pen) -> Curves:
        """Where `values`, which has one for each corner, is a whole number."""
        bands = np.floor(values).astype(np.int32)
        triangles = self._triangles_across(bands)
        lowest, highest = bands[triangles].min(axis=0), bands[triangles].max(axis=0)
        pen.check(int((highest - lowest).sum()))
        triangle, level = ranges(lowest + 1, highest - lowest)
        triangles = triangles.take(triangle, axis=1)

        # A link runs from the edge that goes up through its level to the one that comes down.
        is_above, following = bands[triangles] >= level, np.roll(triangles, -1, axis=0)
        change = np.roll(is_above, -1, axis=0).astype(np.int8) - is_above
        up, down = change > 0, change < 0
        below = np.concatenate([(triangles * up).sum(axis=0), (following * down).sum(axis=0)])
        above = np.concatenate([(following * up).sum(axis=0), (triangles * down).sum(axis=0)])

        # Two triangles share each point. It is known by its edge, and which level of that it is.
        edges = np.unique(
            edge_keys(self.vertices[below], self.vertices[above]), return_inverse=True
        )[1]
        chosen, links = _link(edge_keys(edges, np.tile(level, 2) - bands[below]))
        below, above, link = below[chosen], above[chosen], chosen % len(level)
        share = (level[link] - values[below]) / (values[above] - values[below])
        share = share.clip(_CLEARANCE, 1 - _CLEARANCE)[:, None]
        curves = Curves(
            self.points(below) * (1 - share) + self.points(above) * share,
            self.normals(triangles.take(link, axis=1)),
            self.uvs.take(below, axis=0) * (1 - share) + self.uvs.take(above, axis=0) * share,
            links,
        )
        return curves.straightened(triangles[0], pen.radius / 4)

    def _triangles_across(self, bands: Ints) -> Ints:
        """(3, n) corners of the faces that are not in one band, split as Blender splits quads."""
        changes = bands != at_next_corner(bands, self.face_starts)
        faces = np.flatnonzero(np.logical_or.reduceat(changes, self.face_starts))
        bounds = np.append(self.face_starts, len(bands))
        first = bounds[faces]
        face, second = ranges(first + 1, bounds[faces + 1] - first - 2)
        return np.stack([first[face], second, second + 1])


def _link(keys: Ints) -> tuple[Ints, Ints]:
    """From keys of all the starts, then all the ends: where each point is found, and the links."""
    points, links = np.unique(keys, return_inverse=True)
    found = np.empty(len(points), int)
    found[links] = np.arange(len(links))
    return found, links.reshape(2, -1)
