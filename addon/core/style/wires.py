"""The routes of wires: along equal u, along equal v, and around the rims."""

import numpy as np

from ..arrays import Bools, Floats, Ints, pick
from ..latest import Latest
from ..mesh.lattice import Lattice, uv_axes
from ..mesh.mesh_data import Topology
from ..mesh.rim import rim_corners
from ..mesh.solid import Solid
from .curves import TOLERANCE, Route
from .quads import Check, Quads, Sheet, are_twisted, are_warped, cells_across
from .routes import Levels, edge_route, level_route

_INSET = 1e-5  # of the UV range. It puts the first and last wires on the surface
_MEASURED_FACES = 2**9
_ALONG = 1e-2  # of a quad. A wire that is this near a side lies along it


class Wires:
    """The quads that wires cross. They are traced again only if others of them need splitting."""

    def __init__(self, topology: Topology, count: int, check: Check) -> None:
        def check_half(faces: int) -> None:
            check(faces // 2)  # u and v are checked apart, and one of them crosses at least half

        self._feet: list[Route] = []
        self._rim: list[Route] = []
        if isinstance(topology, Lattice) and topology == Lattice(topology.columns, topology.rows):
            u, v = uv_axes(topology.uv_box, topology.columns, topology.rows)
            self._levels = [_strips(min(count, len(each) - 1)) for each in (u, v)]
            of_u, of_v = self._bands(u, v)
            self._quads = cells_across(topology, np.add.outer(of_v, of_u).ravel(), check_half)
        else:
            sheet = self._outlined(topology)
            self._levels = [_strips(min(count, n or count)) for n in _cell_counts(sheet)]
            bands = np.add(*self._bands(sheet.uvs.real, sheet.uvs.imag))
            self._quads = sheet.quads_across(bands, check_half)
        vertices, (by_u, by_v) = self._quads.vertices, self._levels_at(self._quads)
        self._is_twisted = are_twisted(vertices, by_u) | are_twisted(vertices, by_v)
        self._crossed = np.flatnonzero(_are_crossed(by_u) | _are_crossed(by_v))
        self._traced = Latest[Route]()

    @property
    def nbytes(self) -> int:
        arrays = sum(part.nbytes for part in (*self._quads, self._is_twisted, self._crossed))
        return arrays + self._traced.nbytes + sum(each.nbytes for each in self._feet + self._rim)

    def route(self, points: Floats, radius: float, check: Check) -> Route:
        """On (3, vertices) `points`, for tubes of `radius`. A solid's feet are the first family."""
        is_split, crossed = self._is_twisted.copy(), pick(self._quads.vertices, self._crossed)
        # A line that keeps to u or v is off a quad by at most half the gap between its diagonals.
        is_split[self._crossed] |= are_warped(crossed, points, 2 * TOLERANCE * radius)

        def trace() -> Route:
            quads = self._quads.split(np.flatnonzero(is_split))
            both = (level_route(quads, at, check, has_seams=True) for at in self._levels_at(quads))
            return Route.joined([*self._feet, *both, *self._rim])

        return self._traced.get(is_split.tobytes(), trace)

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
