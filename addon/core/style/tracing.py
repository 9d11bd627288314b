"""Where the lines run: along equal heights, along equal UVs, and around the rim."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, blocks, gather, ranges
from ..cache import remember
from ..latest import Latest
from ..mesh.lattice import Lattice, uv_axes
from ..mesh.mesh_data import MeshData, Topology, given
from ..mesh.rim import faces_at, rim_corners, step_corners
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
    sheet = _Faces.of(top, top.outline.face_count if isinstance(top, Solid) else None)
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
    sheet, spans = _Faces.of(mesh.topology), np.ptp(mesh.positions, axis=0)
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
        if isinstance(topology, Lattice) and topology == Lattice(topology.columns, topology.rows):
            self.routes = [_lattice_route(topology, axis, count, pen) for axis in (0, 1)]
        else:
            self.routes = _traced_routes(topology, count, pen)
        self.nbytes = sum(route.nbytes for route in self.routes)


def _strips(coordinate: Floats, count: int) -> _Levels:
    return _Levels(coordinate, _INSET, count / (1 - 2 * _INSET))


def _traced_routes(topology: Topology, count: int, pen: Pen) -> list[Route]:
    if isinstance(solid := topology, Solid):
        sheet = _Faces.of(solid, solid.outline.face_count + len(solid.wall_corners))
        rim, routes = solid.outline.corners[:, 0], [sheet.edge_route(solid.wall_corners[:, 2])]
    else:
        sheet, rim, routes = _Faces.of(topology), rim_corners(topology), []

    # An odd stride meets every corner of a quad.
    some = np.arange(0, len(sheet.uvs), len(sheet.uvs) // _MEASURED_CORNERS | 1)
    for coordinate, steps in zip(
        sheet.uvs.T, np.abs(sheet.uvs[sheet.step(some, 1)] - sheet.uvs[some]).T, strict=True
    ):
        cells = round(1 / float(np.median(steps[steps > 0]))) if steps.any() else count
        levels = _strips(coordinate, min(count, cells))
        routes.append(sheet.level_route(levels.bands(), levels.at, pen))
    starts, ends = sheet.uvs[rim], sheet.uvs[sheet.step(rim, 1)]
    has_a_wire = ((starts == ends) & (starts % 1 == 0)).any(axis=1)
    return [*routes, sheet.edge_route(rim[~has_a_wire])]


def _lattice_route(lattice: Lattice, axis: int, count: int, pen: Pen) -> Route:
    """What tracing would find for equal u or v: a side and a diagonal of each cell in turn."""
    axes = uv_axes(lattice.uv_box, lattice.columns, lattice.rows)
    own, other, width = axes[axis], axes[1 - axis], lattice.columns
    across, along = (width, 1) if axis else (1, width)
    levels = _strips(own, min(count, len(own) - 1))
    bands = levels.bands().astype(np.int64)
    cells, level = ranges(bands[:-1] + 1, np.diff(bands))
    steps = np.arange(2 * len(other) - 1)
    pen.check(len(cells) * len(steps))

    shares = _shares(level, levels.at(cells), levels.at(cells + 1))[:, None]
    near, far, is_diagonal = steps // 2, (steps + 1) // 2, steps % 2
    firsts = across * cells[:, None]
    edges = np.array([firsts + along * near, firsts + (across + along * far)])
    halves = np.array([(0, 1, width + 1), (0, width + 1, width)])
    beside = halves[axis, :, None] + along * near
    beside[:, -1] = halves[1 - axis] + along * near[-2]
    uvs = np.empty((2, len(cells), len(steps)), np.float32)
    uvs[axis] = own[cells, None] + np.diff(own)[cells, None] * shares
    uvs[1 - axis] = other[near] + is_diagonal * (other[1] - other[0]) * shares

    starts = (len(steps) * np.arange(len(cells))[:, None] + steps[:-1]).ravel()
    following = np.arange(1, len(starts) + 1)
    following[len(steps) - 2 :: len(steps) - 1] = -1
    return Route(
        edges.reshape(2, -1),
        shares.repeat(len(steps)),
        (firsts + beside[:, None]).reshape(3, -1),
        uvs.reshape(2, -1),
        np.array([starts, starts + 1]),
        following,
        np.arange(0, len(starts), 2),
    )


def _shares(level: Ints, low: Floats, high: Floats) -> Floats:
    """How far along each edge its level is."""
    return ((level - low) / (high - low)).clip(_CLEARANCE, 1 - _CLEARANCE)


class _Faces(NamedTuple):
    """The faces to draw on, with their arrays made once."""

    vertices: Ints
    face_starts: Ints
    uvs: Floats

    @classmethod
    def of(cls, topology: Topology, face_count: int | None = None) -> "_Faces":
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
        triangles, level, below, above = self._crossings(bands, pen)
        chosen, links = _link(self._point_keys(below, above, level - bands[below]))
        edges = np.stack([below.take(chosen), above.take(chosen)])
        link = chosen - len(level) * (chosen >= len(level))
        shares = _shares(level[link], *values(edges))
        return self._route(edges, shares, triangles.take(link, axis=1), links, triangles[0])

    def _crossings(self, bands: Ints, pen: Pen) -> tuple[Ints, Ints, Ints, Ints]:
        """For each link: (3, n) its triangle, its level, and (2, n) the corners below and above.

        A link runs from the edge that goes up through its level to the one that comes down.
        """
        triangles = self._triangles_across(bands)
        corner_bands = bands.take(triangles).astype(np.int32)
        lowest, highest = corner_bands.min(axis=0), corner_bands.max(axis=0)
        pen.check(int((highest - lowest).sum(dtype=np.int64)))
        triangle, level = ranges(lowest + 1, highest - lowest)
        a, b, c = (corner_bands.take(triangle, axis=1) >= level).view(np.uint8)
        slots = (_CROSSED.T * len(lowest)).take(a + 2 * b + 4 * c - 1, axis=1)
        slots += triangle
        below, above = triangles.take(slots[::2]), triangles.take(slots[1::2])
        return triangles.take(triangle, axis=1), level, below, above

    def _point_keys(self, below: Ints, above: Ints, nth: Ints) -> Ints:
        """Two triangles share each point. It is known by its edge, and its level on that."""
        keys = self.vertices[below].astype(np.int64)
        keys *= int(self.vertices.max()) + 1
        keys += self.vertices[above]
        keys *= _MOST_LEVELS
        keys += nth
        return keys.ravel()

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
        faces = faces_at(np.flatnonzero(changes), bounds[:-1])
        faces = faces.compress(np.diff(faces, prepend=-1) > 0)
        first = bounds[faces]
        face, second = ranges(first + 1, bounds[faces + 1] - first - 2)
        return np.stack([first[face], second, second + 1])


def _link(keys: Ints) -> tuple[Ints, Ints]:
    """From keys of all the starts, then all the ends: where each point is found, and the links."""
    order = np.argsort(keys, kind="stable")  # they are nearly in order, so this beats np.unique
    is_last = np.diff(keys[order], append=-1) != 0
    links = np.empty(len(keys), int)
    links[order] = np.cumsum(is_last) - is_last
    return order.compress(is_last), links.reshape(2, -1)
