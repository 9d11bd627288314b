"""Where the lines run: along equal heights, along equal UVs, and around the rim."""

import functools
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, gather, pick
from ..cache import remember
from ..latest import Latest
from ..mesh.lattice import Lattice
from ..mesh.mesh_data import MeshData
from ..mesh.rim import rim_corners
from ..mesh.solid import Solid
from .curves import TOLERANCE, Curves, Route
from .quads import Check, Sheet, are_twisted, are_warped, cells_across
from .routes import Levels, edge_route, level_route
from .wires import Wires

_KEPT_WIRES = 8  # of as many topologies


class Pen(NamedTuple):
    radius: float
    check: Check


def contour_curves(mesh: MeshData, heights: Floats, origin: float, step: float, pen: Pen) -> Curves:
    """Where the top's `heights` are `origin` plus a whole number of `step`."""
    top, points = mesh.topology, _points(mesh)
    face_count = top.outline.face_count if isinstance(top, Solid) else None
    faces = top if isinstance(top, Lattice) else Sheet.of(top, face_count)
    route = _contours(faces, points, heights, Levels(origin, 1 / step), pen)
    return route.curves(points, pen.radius, is_one_color=True)


def _contours(
    faces: Lattice | Sheet, points: Floats, values: Floats, levels: Levels, pen: Pen
) -> Route:
    """They run straight across a quad, unless they turn in it or their tubes would leave it."""
    bands = levels.bands(values)
    if isinstance(faces, Lattice):
        quads = cells_across(faces, bands, pen.check)
    else:
        quads = faces.quads_across(gather(bands, faces.vertices), pen.check)
    is_split = are_warped(quads.vertices, points, TOLERANCE * pen.radius)
    is_split |= are_twisted(quads.vertices, pick(values, quads.vertices))
    quads = quads.split(np.flatnonzero(is_split))
    return level_route(quads, levels.of(pick(values, quads.vertices)), pen.check)


def wire_curves(mesh: MeshData, count: int, pen: Pen) -> Curves:
    """Wires that cut the UV square into `count` strips each way, and those around the rims.

    A lattice with fewer cells has a wire on every edge instead. On a solid, wires run down the
    walls and around their feet, resting on the plane of the base.
    """
    topology, points = mesh.topology, _points(mesh)
    trace = functools.partial(Wires, topology, count, pen.check)
    latest = remember("wires", lambda: Latest[Wires](_KEPT_WIRES))
    wires = latest.get((topology.key, count), trace) if topology.key else trace()
    curves = wires.route(points, pen.radius, pen.check).curves(points, pen.radius)
    if isinstance(topology, Solid):
        curves.points[2, : curves.breaks[0]] += pen.radius
    return curves


def section_curves(mesh: MeshData, count: int, pen: Pen) -> Curves:
    """Wires where planes of equal x, y and z cut it, with `count` strips on its longest side."""
    sheet, points = Sheet.of(mesh.topology), _points(mesh)
    step = float(np.ptp(points, axis=1).max()) / count
    routes = [
        _contours(sheet, points, each, Levels(float(each.min()) - step / 2, 1 / step), pen)
        for each in points
    ]
    routes.append(edge_route(sheet, sheet.around(rim_corners(mesh.topology))))
    return Route.joined(routes).curves(points, pen.radius)


def _points(mesh: MeshData) -> Floats:
    """(3, vertices). Positions in Fortran order are not copied."""
    return np.ascontiguousarray(mesh.positions.T)
