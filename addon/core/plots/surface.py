"""`Plot`: the steps from a formula to a mesh, and what one frame leaves for the next."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..checksum import digest
from ..errors import NothingToDraw
from ..formula.parser import Formula
from ..formula.program import TIME, Scalars
from ..latest import Latest
from ..mesh.lattice import Lattice, lattice_positions
from ..mesh.mesh_data import MeshData
from .bounds import Bounds, BoundsEstimator
from .crossings import Crossings, changing_edges, find_crossings, guess_crossings, search_ends
from .domain import Domain, Locate, Range, box_of, locate, within
from .gaps import Gaps, find_gaps
from .graph_points import GraphPoints
from .poles import poles_among, zeros_of
from .sampler import Sampler
from .seams import Welds, find_welds
from .stitch import Stitched, stitch
from .switches import divisor_switches
from .walls import Walls

_OVERSHOOT = 2  # how far past the rest of the surface a rim may climb on its way to a pole
_NONE: Ints = np.empty(0, np.intp)


class Surface(NamedTuple):
    mesh: MeshData
    domain: Domain
    coordinates: Callable[[], Floats]
    """(vertices, 2) where each was sampled."""
    filled: Ints = _NONE
    """The vertices at which the formula is undefined, and which are its limit."""
    rim: str = ""
    """Equal for equal holes. Empty if there are none."""
    walls: str = ""
    """The same for the walls at jumps."""
    notes: tuple[str, ...] = ()
    """For the user, on what was drawn otherwise than it was typed."""


class _Holes(NamedTuple):
    defined: Bools
    usual_reach: float
    """The largest coordinate of a thousand samples."""
    gaps: Gaps


@dataclass
class _Sampled:
    """What holds for one set of inputs, wherever the surface is cut."""

    values: list[Floats]
    extremes: Floats
    zeros: Crossings
    """Of the divisors."""
    holes: _Holes | None = None

    @property
    def nbytes(self) -> int:
        masks = self.holes[:1] if self.holes else ()
        return sum(part.nbytes for part in (*self.values, *self.zeros, *masks))


class _Cut(NamedTuple):
    kept: Bools
    rim: Crossings = Crossings()
    filled: Ints = _NONE
    """Samples."""


class Plot:
    """What it keeps from one call to the next saves time, and changes only rounding."""

    def __init__(self, formula: Formula, domain: Domain) -> None:
        self.domain, self.formula = domain, formula
        self._sampler = Sampler(formula.program, formula.coordinates, domain.u, domain.v)
        self._divisors, self._has_divisors = divisor_switches(formula, domain)
        self._walls = Walls(formula, domain, self._divisors)
        self._rim, self._points = Crossings(), GraphPoints()
        self._rim_z_range: list[float] = []  # the one that `_rim` was found for
        self._whole = _Cut(np.ones(domain.shape, bool))
        self._known_bounds, self._stitched = Latest[Bounds](), Latest[Stitched]()
        self._estimator = Latest[BoundsEstimator]()
        self._last_cut: tuple[object, Surface] | None = None
        self._sampled = Latest[_Sampled]()

    @property
    def nbytes(self) -> int:
        kept = self._sampler, self._stitched, self._points, self._estimator, self._sampled
        arrays = self._whole.kept, self.domain.u, self.domain.v, *self._rim
        last = self._last_cut[1].mesh.positions.nbytes if self._last_cut else 0
        return last + sum(part.nbytes for part in (*kept, *arrays))

    def surface(
        self, inputs: Scalars, z_range: Range | None = None, times: Range | None = None
    ) -> Surface:
        """Whatever is undefined or outside `z_range` is cut away.

        With no `z_range`, poles are cut short at heights that hold still for any t in `times`.
        """
        asked = dict(inputs), z_range, times
        if self._last_cut and self._last_cut[0] == asked:  # as when only its look has changed
            return self._last_cut[1]
        self._last_cut = None
        surface = self._surface(inputs, z_range, times)
        if surface.rim:  # a whole one is quick, and would hold on to the array of `GraphPoints`
            self._last_cut = asked, surface
        return surface

    def _surface(self, inputs: Scalars, z_range: Range | None, times: Range | None) -> Surface:
        domain, (rows, columns) = self.domain, self.domain.shape
        sample = functools.partial(self._sample, inputs)
        # A dragged cut has the same samples at each step. A whole surface is quicker without them.
        sampled = self._sampled.get(dict(inputs), sample) if z_range else sample()
        x, y, z = sampled.values
        place = self._points.of if domain.is_graph else lattice_positions
        points = place(x, y, np.broadcast_to(z, domain.shape))
        now = inputs.get(TIME, 0)
        first, last = times or (now, now)
        bounds, poles = Bounds(box_of(z_range)), Crossings()
        at = functools.partial(locate, self.formula, inputs)
        with np.errstate(all="ignore"):
            if self._has_divisors:
                bounds = self._bounds((min(first, now), max(last, now)), inputs, z_range)
                poles = poles_among(sampled.zeros, domain, at, bounds.spread)
            is_whole = within(sampled.extremes, bounds.box).all() and not len(poles.inner)
            kept, rim, filled = (
                self._whole if is_whole else self._cut(points, sampled, at, bounds, poles)
            )
            walls = self._walls.standing(inputs, (first, last), kept, bounds.box, poles)
        rim_key = digest(np.packbits(kept), rim.near) if len(rim.inner) else ""
        walls_key = digest(walls.inner, walls.near) if len(walls.inner) else ""

        welds = Welds()
        if not domain.is_graph:
            if rim_key:
                points[~kept.ravel()] = np.nan
            welds = find_welds(points.reshape(rows, columns, 3))
        notes = _notes(len(filled), is_cut_short=bool(rim_key) and bounds.is_cut_short)
        if not (rim_key or walls_key or welds.pairs.size):
            mesh = MeshData(points, Lattice(columns, rows), smooth=True)
            return Surface(
                mesh, domain, lambda: domain.at(np.arange(len(points))), filled, notes=notes
            )

        joins = digest(*map(np.asarray, welds), domain.first, domain.last)
        key = f"cut {columns}x{rows} {rim_key}{walls_key} {joins}"
        topology, places, attributes = self._stitched.get(
            key, lambda: stitch(domain, kept, rim, walls, welds, key)
        )
        samples = topology.points[: len(topology.points) - len(places)]
        positions = points.take(topology.points, axis=0, mode="clip")
        positions[len(samples) :] = at(places)
        return Surface(
            MeshData(positions, topology, attributes, smooth=True),
            domain,
            lambda: np.vstack([domain.at(samples), places]),
            _places_in(samples, filled),
            rim_key,
            walls_key,
            notes,
        )

    def _sample(self, inputs: Scalars) -> _Sampled:
        with np.errstate(all="ignore"):
            zeros = zeros_of(self._divisors, inputs, self.formula.program, self.domain)
        values = self._sampler.sample(inputs)
        return _Sampled(values, np.array([(part.min(), part.max()) for part in values]), zeros)

    def bounds_over(self, times: Range, inputs: Scalars, z_range: Range | None) -> Bounds:
        """What it reaches in that span of t. It does not depend on `inputs`' t."""
        with np.errstate(all="ignore"):
            return self._bounds(times, inputs, z_range)

    def heights_over(self, times: Range, inputs: Scalars, z_range: Range | None) -> Range | None:
        return self.bounds_over(times, inputs, z_range).heights

    def _bounds(self, times: Range, inputs: Scalars, z_range: Range | None) -> Bounds:
        key = times, {**inputs, TIME: None}
        estimator = self._estimator.get(
            key, lambda: BoundsEstimator(self.formula, self.domain, inputs, times)
        )
        return self._known_bounds.get(
            (key, z_range),
            lambda: estimator.estimate(z_range, may_have_poles=self._has_divisors),
        )

    def _cut(
        self, points: Floats, sampled: _Sampled, at: Locate, bounds: Bounds, poles: Crossings
    ) -> _Cut:
        """Which samples to keep and where the rim is. Limits are filled in to `points`."""
        domain, box = self.domain, bounds.box
        values = [*sampled.values[:2], np.broadcast_to(sampled.values[2], domain.shape)]
        sampled.holes = sampled.holes or _holes(domain, values, points, at)
        defined, usual, gaps = sampled.holes
        if len(gaps.filled):
            points[gaps.filled] = gaps.limits
            self._points.forget()
        kept = within(values, box) if np.isfinite(box).any() else defined.copy()
        kept.put(gaps.filled, within(points[gaps.filled].T, box))
        if not kept.any():
            if bounds.is_cut_short:
                raise NothingToDraw("Every vertex is too near a pole. Use more vertices")
            raise NothingToDraw("No vertex lies within the z range. Widen it, or use more vertices")

        inner, outer = changing_edges(kept)
        poles = poles.where(kept.take(poles.inner) & kept.take(poles.outer)).from_both_ends()
        ends = np.vstack([search_ends(domain, inner, outer, gaps.unfilled), poles.near])
        inner, outer = np.append(inner, poles.inner), np.append(outer, poles.outer)
        reach = _OVERSHOOT * float(np.abs(points.take(inner, axis=0)).max(initial=usual))
        rim_box = np.where(np.isinf(box), np.copysign(reach, box), box)

        spans = Crossings(inner, outer, domain.at(inner), ends)
        self._rim = self._find_rim(spans, points[:, 2], at, rim_box)
        return _Cut(kept, self._rim, gaps.filled)

    def _find_rim(self, spans: Crossings, heights: Floats, at: Locate, box: Floats) -> Crossings:
        """It is searched for only where it is not as it was, nor where interpolation puts it."""

        def is_inside(coordinates: Floats) -> Bools:
            return within(at(coordinates).T, box).T

        at_ends = np.array([heights[spans.inner], heights[spans.outer]], float)
        levels = at_ends[1].clip(*box[2])
        is_level = np.isfinite(at_ends[1]) & (levels != at_ends[1])
        # A cut at a height moves everywhere or nowhere, so its old points are worth testing only
        # if it is at the same heights and on the same edges.
        is_same_cut = self._rim_z_range == box[2].tolist()
        self._rim_z_range = box[2].tolist()
        may_stay = ~is_level | (is_same_cut and np.array_equal(spans.inner, self._rim.inner))
        rim, is_known = spans.taken_from(self._rim, may_stay)
        is_found = rim.hold(is_inside, is_known)
        if (is_guessed := is_level & ~is_found).any():
            levels = levels[is_guessed]
            guesses = guess_crossings(
                self.domain,
                spans.where(is_guessed),
                lambda coordinates: at(coordinates)[:, 2] - levels,
                at_ends.compress(is_guessed, axis=1) - levels,
            )
            rim = rim.replaced(is_guessed, guesses)
            is_found |= rim.hold(is_inside, is_guessed)
        searched = find_crossings(self.domain, spans.where(~is_found), is_inside)
        return rim.replaced(~is_found, searched)


def _holes(domain: Domain, values: list[Floats], points: Floats, at: Locate) -> _Holes:
    defined = within(values, box_of(None))
    if not defined.any():
        raise NothingToDraw(
            "The formula has no value at any vertex. Change the ranges, or use more vertices"
        )
    some = np.arange(defined.argmax(), defined.size, np.count_nonzero(defined) // 1021 + 1)
    usual = np.sort(points.take(some[defined.take(some)], axis=0), axis=0).astype(float)
    scale = usual[-1 - len(usual) // 20] - usual[len(usual) // 20]  # poles aside
    return _Holes(defined, float(np.abs(usual).max()), find_gaps(domain, defined, at, scale))


def _places_in(ascending: Ints, wanted: Ints) -> Ints:
    """Of those that are there."""
    places = ascending.searchsorted(wanted)
    return places[np.append(ascending, -1)[places] == wanted] if len(wanted) else wanted


def _notes(filled: int, *, is_cut_short: bool) -> tuple[str, ...]:
    notes = []
    if filled:
        notes.append(f"Filled {filled:,} undefined {'point' if filled == 1 else 'points'}")
    if is_cut_short:
        notes.append("A pole is cut short. Clipping sets the heights")
    return tuple(notes)
