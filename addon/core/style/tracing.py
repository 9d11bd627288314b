"""Where the lines run: along equal heights, along equal UVs, and around the rim."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, gather, ranges
from ..cache import remember
from ..latest import Latest
from ..mesh.lattice import Lattice, uv_axes
from ..mesh.mesh_data import MeshData, Topology
from ..mesh.rim import rim_corners
from ..mesh.solid import Solid
from .curves import Curves, Route
from .sheet import Levels, Sheet, lattice_triangles_across, level_route

_INSET = 1e-5  # of the UV range. It puts the first and last wires on the surface
_KEPT_WIRES = 8  # of as many topologies
_MEASURED_FACES = 2**9


class Pen(NamedTuple):
    radius: float
    check: Callable[[int], None]
    """Is told about how many points there will be, before they are made."""


def contour_curves(mesh: MeshData, heights: Floats, origin: float, step: float, pen: Pen) -> Curves:
    """Where the top's `heights` are `origin` plus a whole number of `step`."""
    top, levels = mesh.topology, Levels(heights, origin, 1 / step)
    if isinstance(top, Lattice):
        bands = levels.bands()
        route = level_route(lattice_triangles_across(top, bands), bands, levels, pen.check)
    else:
        sheet = Sheet.of(top, top.outline.face_count if isinstance(top, Solid) else None)
        route = _contours(sheet, levels, pen)
    return route.curves(mesh.positions, pen.radius, is_one_color=True)


def _contours(sheet: Sheet, levels: Levels, pen: Pen) -> Route:
    bands = gather(levels.bands(), sheet.vertices)
    return level_route(sheet.triangles_across(bands), bands, levels, pen.check)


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
    sheet, spans = Sheet.of(mesh.topology), np.ptp(mesh.positions, axis=0)
    step = float(spans.max()) / count
    routes = [
        _contours(sheet, Levels(values, float(values.min()) - step / 2, 1 / step), pen)
        for values in np.ascontiguousarray(mesh.positions.T)
    ]
    routes.append(sheet.edge_route(sheet.around(rim_corners(mesh.topology))))
    return [route.curves(mesh.positions, pen.radius) for route in routes]


class _Wires:
    """Their routes. On a solid, the first is around its feet."""

    def __init__(self, topology: Topology, count: int, pen: Pen) -> None:
        if isinstance(topology, Lattice) and topology == Lattice(topology.columns, topology.rows):
            self.routes = [_lattice_route(topology, axis, count, pen) for axis in (0, 1)]
        else:
            self.routes = _traced_routes(topology, count, pen)
        self.nbytes = sum(route.nbytes for route in self.routes)


def _strips(coordinate: Floats, count: int) -> Levels:
    return Levels(coordinate, _INSET, count / (1 - 2 * _INSET), is_by_corner=True)


def _traced_routes(topology: Topology, count: int, pen: Pen) -> list[Route]:
    if isinstance(solid := topology, Solid):
        sheet = Sheet.of(solid, solid.outline.face_count + len(solid.wall_corners))
        feet = sheet.around(solid.wall_corners[:, 2])
        rim, routes = solid.outline.corners[:, 0], [sheet.edge_route(feet)]
    else:
        sheet, rim, routes = Sheet.of(topology), rim_corners(topology), []

    uvs, starts = sheet.uvs[:, None].view(np.float32), sheet.face_starts
    some = starts[:: len(starts) // _MEASURED_FACES | 1] + np.arange(3)[:, None]
    sides = np.abs(np.diff(uvs.take(some, axis=0), axis=0)).reshape(-1, 2)
    for coordinate, steps in zip(uvs.T, np.sort(sides.T), strict=True):
        steps = steps[steps > 0]
        cells = round(1 / float(steps[len(steps) // 2])) if len(steps) else count
        levels = _strips(coordinate, min(count, cells))
        bands = levels.bands()
        routes.append(level_route(sheet.triangles_across(bands), bands, levels, pen.check))
    first, second = uvs.take((around := sheet.around(rim))[:2], axis=0)
    has_a_wire = np.logical_or(*((first == second) & (first == np.floor(first))).T)
    return [*routes, sheet.edge_route(around.compress(~has_a_wire, axis=1))]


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

    shares = levels.shares(level, np.array([cells, cells + 1]))[:, None]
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
        np.arange(len(cells) * len(steps)),
        (uvs[0] + 1j * uvs[1]).ravel(),
        np.array([starts, starts + 1]),
        following,
        np.arange(0, len(starts), 2),
    )
