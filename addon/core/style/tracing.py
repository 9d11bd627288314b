"""Where the lines run: along equal heights, along equal UVs, and around the rim."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, blocks, gather, ranges
from ..cache import remember
from ..latest import Latest
from ..mesh.mesh_data import MeshData, Topology, given
from ..mesh.rim import rim_corners, step_corners
from ..mesh.solid import Solid
from .curves import Curves, Route

_CLEARANCE = 1e-3  # of an edge. It keeps apart the points of a line that passes through a vertex
_INSET = 1e-5  # of the UV range. It puts the first and last wires on the surface
_KEPT_WIRES = 8  # of as many topologies
_MOST_LEVELS = 2**10
_MEASURED_CORNERS = 2**12
# By which corners of a triangle are above a level, as bits: the corner below and the one above it
# on the edge that goes up through the level, and then on the one that comes down.
_CROSSED = np.array(
    [(2, 0, 1, 0), (0, 1, 2, 1), (2, 0, 2, 1), (1, 2, 0, 2), (1, 2, 1, 0), (0, 1, 0, 2)]
)


class Pen(NamedTuple):
    radius: float
    check: Callable[[int], None]
    """Is told about how many points there will be, before they are made."""


class _Levels(NamedTuple):
    """Level n is where `values` are `origin` + n / `scale`."""

    values: Floats
    origin: float
    scale: float

    def at(self, chosen: Ints | slice) -> Floats:
        return np.subtract(self.values[chosen], self.origin, dtype=float) * self.scale

    def bands(self) -> Ints:
        """The level at or below each value."""
        bands = np.empty(len(self.values), np.int16)
        for block in blocks(len(bands)):
            bands[block] = np.floor(self.at(block))
        return bands


def contour_curves(mesh: MeshData, heights: Floats, origin: float, step: float, pen: Pen) -> Curves:
    """Where the top's `heights` are `origin` plus a whole number of `step`."""
    top = mesh.topology
    sheet = _Sheet.of(top, top.outline.face_count if isinstance(top, Solid) else None)
    levels = _Levels(heights, origin, 1 / step)
    bands = gather(levels.bands(), sheet.vertices)
    route = sheet.level_route(bands, lambda corners: levels.at(sheet.vertices[corners]), pen)
    return route.curves(mesh.positions, pen.radius)


def wire_curves(mesh: MeshData, count: int, pen: Pen) -> list[Curves]:
    """Wires that cut the UV square into `count` strips each way, and those around the rims.

    A lattice with fewer cells has a wire on every edge instead. On a solid, wires run down the
    walls and around their feet, resting on the plane of the base.
    """
    topology = mesh.topology
    trace = functools.partial(_Wires, topology, count, pen)
    latest = remember("wires", lambda: Latest[_Wires](_KEPT_WIRES))
    wires = latest.get((topology.key, count), trace) if topology.key else trace()
    curves = [route.curves(mesh.positions, pen.radius) for route in wires.routes]
    if isinstance(topology, Solid):
        curves[0].points[2] += pen.radius
    return curves


def section_curves(mesh: MeshData, count: int, pen: Pen) -> list[Curves]:
    """Wires where planes of equal x, y and z cut it, with `count` strips on its longest side."""
    sheet, spans = _Sheet.of(mesh.topology), np.ptp(mesh.positions, axis=0)
    step = float(spans.max()) / count
    curves = [
        contour_curves(mesh, values, float(values.min()) - step / 2, step, pen)
        for values in np.ascontiguousarray(mesh.positions.T)
    ]
    return [
        *curves,
        sheet.edge_route(rim_corners(mesh.topology)).curves(mesh.positions, pen.radius),
    ]


class _Wires:
    """Their routes. On a solid, the first is around its feet."""

    def __init__(self, topology: Topology, count: int, pen: Pen) -> None:
        if isinstance(solid := topology, Solid):
            sheet = _Sheet.of(solid, solid.outline.face_count + len(solid.wall_corners))
            rim, routes = solid.outline.corners[:, 0], [sheet.edge_route(solid.wall_corners[:, 2])]
        else:
            sheet, rim, routes = _Sheet.of(topology), rim_corners(topology), []

        # An odd stride meets every corner of a quad.
        some = np.arange(0, len(sheet.uvs), len(sheet.uvs) // _MEASURED_CORNERS | 1)
        for coordinate in sheet.uvs.T:
            steps = np.abs(coordinate[sheet.step(some, 1)] - coordinate[some])
            cells = round(1 / float(np.median(steps[steps > 0]))) if steps.any() else count
            strips = min(count, cells)
            levels = _Levels(coordinate, _INSET, strips / (1 - 2 * _INSET))
            routes.append(sheet.level_route(levels.bands(), levels.at, pen))
        starts, ends = sheet.uvs[rim], sheet.uvs[sheet.step(rim, 1)]
        has_a_wire = ((starts == ends) & (starts % 1 == 0)).any(axis=1)
        self.routes = [*routes, sheet.edge_route(rim[~has_a_wire])]
        self.nbytes = sum(route.nbytes for route in self.routes)


class _Sheet(NamedTuple):
    """The faces to draw on, with their arrays made once."""

    vertices: Ints
    face_starts: Ints
    uvs: Floats

    @classmethod
    def of(cls, topology: Topology, face_count: int | None = None) -> "_Sheet":
        """The first `face_count` faces, or all."""
        starts, uvs = topology.face_starts, given(topology.uvs)
        end = None if face_count is None else starts[face_count]
        return cls(topology.corner_verts[:end], starts[:face_count], uvs[:end])

    def step(self, corners: Ints, steps: int) -> Ints:
        return step_corners(corners, self.face_starts, len(self.vertices), steps)

    def edge_route(self, corners: Ints) -> Route:
        """Along the edges that start at these corners."""
        triangles = np.stack([corners, self.step(corners, 1), self.step(corners, -1)])
        ends = triangles[:2].ravel()
        chosen, links = _link(self.vertices[ends])
        beside = np.tile(triangles, 2)[:, chosen]
        edges, shares = np.tile(ends[chosen], (2, 1)), np.zeros(len(chosen))
        return self._route(edges, shares, beside, links, corners)

    def level_route(self, bands: Ints, values: Callable[[Ints], Floats], pen: Pen) -> Route:
        """Where the `values` of corners are whole numbers. `bands` has them all, rounded down."""
        triangles = self._triangles_across(bands)
        corner_bands = bands.take(triangles).astype(np.int64)
        lowest, highest = corner_bands.min(axis=0), corner_bands.max(axis=0)
        pen.check(int((highest - lowest).sum()))
        triangle, level = ranges(lowest + 1, highest - lowest)

        # A link runs from the edge that goes up through its level to the one that comes down.
        a, b, c = corner_bands.take(triangle, axis=1) >= level
        slots = (_CROSSED.T * len(lowest)).take(a + 2 * b + 4 * c - 1, axis=1)
        crossed = triangles.take(slots + triangle)
        below, above = crossed[::2].ravel(), crossed[1::2].ravel()

        # Two triangles share each point. It is known by its edge, and which level of that it is.
        count = int(self.vertices.max()) + 1
        edge = self.vertices[below].astype(np.int64) * count + self.vertices[above]
        nth = np.tile(level, 2) - bands[below]
        chosen, links = _link(edge * _MOST_LEVELS + nth)
        edges, link = np.stack([below[chosen], above[chosen]]), chosen % len(level)
        low, high = values(edges)
        shares = ((level[link] - low) / (high - low)).clip(_CLEARANCE, 1 - _CLEARANCE)
        beside = triangles.take(triangle[link], axis=1)
        return self._route(edges, shares, beside, links, triangles[0, triangle])

    def _route(self, edges: Ints, shares: Floats, beside: Ints, links: Ints, faces: Ints) -> Route:
        """As `Route.of`, but from corners."""
        first, second = self.uvs.take(edges, axis=0).transpose(0, 2, 1)
        uvs = (first + (second - first) * shares).astype(np.float32, order="C")
        return Route.of(self.vertices[edges], shares, self.vertices[beside], uvs, links, faces)

    def _triangles_across(self, bands: Ints) -> Ints:
        """(3, n) corners of the faces that are not in one band, split as Blender splits quads."""
        bounds = np.concatenate([self.face_starts, [len(bands)]], dtype=int)
        changes = bands[:-1] != bands[1:]
        changes[bounds[1:-1] - 1] = False
        faces = np.searchsorted(bounds, np.flatnonzero(changes), side="right") - 1
        faces = faces[np.diff(faces, prepend=-1) > 0]
        first = bounds[faces]
        face, second = ranges(first + 1, bounds[faces + 1] - first - 2)
        return np.stack([first[face], second, second + 1])


def _link(keys: Ints) -> tuple[Ints, Ints]:
    """From keys of all the starts, then all the ends: where each point is found, and the links."""
    order = np.argsort(keys, kind="stable")  # they are nearly in order, so this beats np.unique
    is_last = np.diff(keys[order], append=-1) != 0
    links = np.empty(len(keys), int)
    links[order] = np.cumsum(is_last) - is_last
    return order[is_last], links.reshape(2, -1)
