"""Where the lines run: along equal heights, along equal UVs, and around the rim."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, gather, pick
from ..cache import remember
from ..latest import Latest
from ..mesh.lattice import Lattice, uv_axes
from ..mesh.mesh_data import MeshData, Topology
from ..mesh.rim import rim_corners
from ..mesh.solid import Solid
from .curves import TOLERANCE, Curves, Route
from .quads import Quads, Sheet, are_saddles, are_warped, cells_across
from .routes import Levels, edge_route, level_route

_INSET = 1e-5  # of the UV range. It puts the first and last wires on the surface
_KEPT_WIRES = 8  # of as many topologies
_MEASURED_FACES = 2**9
_ALONG = 1e-2  # of a quad. A wire that is this near a side lies along it


class Pen(NamedTuple):
    radius: float
    check: Callable[[int], None]
    """Is told about how many points there will be, before they are made."""


def contour_curves(mesh: MeshData, heights: Floats, origin: float, step: float, pen: Pen) -> Curves:
    """Where the top's `heights` are `origin` plus a whole number of `step`."""
    top = mesh.topology
    face_count = top.outline.face_count if isinstance(top, Solid) else None
    faces = top if isinstance(top, Lattice) else Sheet.of(top, face_count)
    route = _contours(faces, mesh.positions, heights, Levels(origin, 1 / step), pen)
    return route.curves(mesh.positions, pen.radius, is_one_color=True)


def _contours(
    faces: Lattice | Sheet, positions: Floats, values: Floats, levels: Levels, pen: Pen
) -> Route:
    """They run straight across a quad, unless their tubes would sink into it or stand off it."""
    if isinstance(faces, Lattice):
        quads = cells_across(faces, levels.bands(values))
    else:
        quads = faces.quads_across(gather(levels.bands(values), faces.vertices))
    is_warped = are_warped(quads.vertices, positions, TOLERANCE * pen.radius)
    quads = quads.split(np.flatnonzero(is_warped | are_saddles(pick(values, quads.vertices))))
    return level_route(quads, levels.of(pick(values, quads.vertices)), pen.check)


def wire_curves(mesh: MeshData, count: int, pen: Pen) -> list[Curves]:
    """Wires that cut the UV square into `count` strips each way, and those around the rims.

    A lattice with fewer cells has a wire on every edge instead. On a solid, wires run down the
    walls and around their feet, resting on the plane of the base.
    """
    topology = mesh.topology
    trace = functools.partial(_Wires, topology, count)
    latest = remember("wires", lambda: Latest[_Wires](_KEPT_WIRES))
    wires = latest.get((topology.key, count), trace) if topology.key else trace()
    routes = wires.routes(mesh.positions, pen)
    curves = [route.curves(mesh.positions, pen.radius) for route in routes]
    if isinstance(topology, Solid):
        curves[0].points[2] += pen.radius
    return curves


def section_curves(mesh: MeshData, count: int, pen: Pen) -> list[Curves]:
    """Wires where planes of equal x, y and z cut it, with `count` strips on its longest side."""
    sheet, spans = Sheet.of(mesh.topology), np.ptp(mesh.positions, axis=0)
    step = float(spans.max()) / count
    routes = [
        _contours(sheet, mesh.positions, each, Levels(float(each.min()) - step / 2, 1 / step), pen)
        for each in np.ascontiguousarray(mesh.positions.T)
    ]
    routes.append(edge_route(sheet, sheet.around(rim_corners(mesh.topology))))
    return [route.curves(mesh.positions, pen.radius) for route in routes]


class _Wires:
    """What holds for them wherever the vertices are."""

    def __init__(self, topology: Topology, count: int) -> None:
        self._feet: list[Route] = []
        self._rim: list[Route] = []
        if isinstance(topology, Lattice) and topology == Lattice(topology.columns, topology.rows):
            u, v = uv_axes(topology.uv_box, topology.columns, topology.rows)
            self._levels = [_strips(min(count, len(each) - 1)) for each in (u, v)]
            of_u, of_v = self._bands(u, v)
            self._quads = cells_across(topology, np.add.outer(of_v, of_u).ravel())
        else:
            sheet = self._outlined(topology)
            self._levels = [_strips(min(count, n or count)) for n in _cell_counts(sheet)]
            self._quads = sheet.quads_across(np.add(*self._bands(sheet.uvs.real, sheet.uvs.imag)))
        levels = self._levels_at(self._quads)
        self._is_saddle = are_saddles(levels[0]) | are_saddles(levels[1])
        self._crossed = np.flatnonzero(_are_crossed(levels[0]) | _are_crossed(levels[1]))
        self._traced = Latest[_Traced]()

    @property
    def nbytes(self) -> int:
        arrays = sum(part.nbytes for part in (*self._quads, self._is_saddle, self._crossed))
        return arrays + self._traced.nbytes + sum(each.nbytes for each in self._feet + self._rim)

    def routes(self, positions: Floats, pen: Pen) -> list[Route]:
        """On a solid, the first is around its feet."""
        is_split, crossed = self._is_saddle.copy(), pick(self._quads.vertices, self._crossed)
        is_split[self._crossed] |= are_warped(crossed, positions, TOLERANCE * pen.radius)

        def trace() -> _Traced:
            quads = self._quads.split(np.flatnonzero(is_split))
            both = self._levels_at(quads)
            return _Traced(*(level_route(quads, each, pen.check, has_seams=True) for each in both))

        return [*self._feet, *self._traced.get(is_split.tobytes(), trace), *self._rim]

    def _outlined(self, topology: Topology) -> Sheet:
        if isinstance(solid := topology, Solid):
            sheet = Sheet.of(solid, solid.outline.face_count + len(solid.wall_corners))
            self._feet.append(edge_route(sheet, sheet.around(solid.wall_corners[:, 2])))
            rim = sheet.around(solid.outline.corners[:, 0])
        else:
            sheet = Sheet.of(topology)
            rim = sheet.around(rim_corners(topology))
        first, second = sheet.uvs[:, None].view(np.float32).take(rim[:2], axis=0)
        has_a_wire = np.logical_or(*((first == second) & (first == np.floor(first))).T)
        self._rim.append(edge_route(sheet, rim.compress(~has_a_wire, axis=1)))
        return sheet

    def _bands(self, u: Floats, v: Floats) -> tuple[Ints, Ints]:
        """Their sum changes wherever either does."""
        return self._levels[0].bands(u), self._levels[1].bands(v).astype(np.int32) << 16

    def _levels_at(self, quads: Quads) -> list[Floats]:
        return [self._levels[0].of(quads.uvs.real), self._levels[1].of(quads.uvs.imag)]


class _Traced(NamedTuple):
    equal_u: Route
    equal_v: Route

    @property
    def nbytes(self) -> int:
        return self.equal_u.nbytes + self.equal_v.nbytes


def _strips(count: int) -> Levels:
    return Levels(_INSET, count / (1 - 2 * _INSET))


def _cell_counts(sheet: Sheet) -> list[int]:
    """How many of a usual face would fill the range of u, and of v. 0 if there is no telling."""
    starts = sheet.face_starts
    some = sheet.uvs.take(starts[:: len(starts) // _MEASURED_FACES | 1] + np.arange(3)[:, None])
    sides = np.abs((some[1:] - some[:-1]).view(np.float32)).reshape(-1, 2)
    steps = [each[each > 0] for each in np.sort(sides.T)]
    return [round(1 / float(each[len(each) // 2])) if len(each) else 0 for each in steps]


def _are_crossed(levels: Floats) -> Bools:
    """Whether a wire passes through each quad, clear of its sides, from the (4, n) `levels`."""
    low, high = levels.min(axis=0), levels.max(axis=0)
    margin = _ALONG * (high - low)
    return np.floor(low + margin) != np.floor(high - margin)
