"""`Plot`: the steps from a formula to a mesh, and what one frame leaves for the next."""

import functools
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..checksum import digest
from ..errors import GridformError
from ..formula import Formula
from ..formula.program import TIME
from ..lattice import Lattice, lattice_positions
from ..mesh import MeshData
from .crossings import Crossings, cut_edges, find_crossings, search_ends
from .domain import Domain, Locate, Range, box_of, locate, within
from .gaps import find_gaps
from .poles import Breaks, Divisors
from .sampler import Sampler
from .seams import Welds, find_welds
from .stitch import Stitched, coordinates_of, stitch
from .survey import Survey, Surveyor

Scalars = Mapping[str, float]

_OVERSHOOT = 2  # how far past the rest of the surface a rim may climb on its way to a pole
_NONE: Ints = np.empty(0, np.intp)
_UNCUT = Crossings(_NONE, _NONE, np.empty((0, 2)), np.empty((0, 2)), np.empty(0, bool))


class Surface(NamedTuple):
    mesh: MeshData
    coordinates: Callable[[], Floats]
    """(vertices, 2) where each was sampled."""
    filled: Ints = _NONE
    """The vertices at which the formula is undefined, and which are its limit."""
    rim: str = ""
    """Equal for equal holes. Empty if there are none."""
    is_cut_short: bool = False
    """Whether a pole was cut at a height of our choosing."""


class _Cut(NamedTuple):
    kept: Bools
    crossings: Crossings = _UNCUT
    filled: Ints = _NONE
    """Samples."""


class Plot:
    """What it keeps from one call to the next saves time, and changes no result."""

    def __init__(self, formula: Formula, domain: Domain) -> None:
        self.domain, self.formula = domain, formula
        self._sampler = Sampler(formula.program, formula.coordinates, domain.u, domain.v)
        self._crossings = _UNCUT
        self._stitched: Stitched | None = None
        self._divisors = Divisors(formula, domain)
        self._surveyed: tuple[object, Survey] | None = None

    @property
    def nbytes(self) -> int:
        arrays = self._sampler, self._stitched, self.domain.u, self.domain.v, *self._crossings
        return sum(part.nbytes for part in arrays if part is not None)

    def surface(
        self, inputs: Scalars, z_range: Range | None = None, times: Range | None = None
    ) -> Surface:
        """Whatever is undefined or outside `z_range` is cut away.

        With no `z_range`, poles are cut short at heights that hold still for any t in `times`.
        """
        domain, (rows, columns) = self.domain, self.domain.shape
        x, y, z = values = self._sampler.sample(inputs)
        points = lattice_positions(x, y, np.broadcast_to(z, domain.shape))
        survey, breaks = Survey(box_of(z_range)), Breaks()
        at = functools.partial(locate, self.formula, inputs)
        with np.errstate(all="ignore"):
            if self._divisors.exist:
                now = inputs.get(TIME, 0)
                first, last = times or (now, now)
                survey = self._survey((min(first, now), max(last, now)), inputs, z_range)
                breaks = self._divisors.breaks(inputs, at, survey.spread)
            extremes = [np.array([part.min(), part.max()]) for part in values]
            is_whole = within(extremes, survey.box).all() and not len(breaks.inner)
            kept, crossings, filled = (
                _Cut(np.ones(domain.shape, bool))
                if is_whole
                else self._cut(points, values, at, survey.box, breaks)
            )
        rim = digest(np.packbits(kept), crossings.near) if len(crossings.inner) else ""

        welds = Welds()
        if not domain.is_graph:
            if rim:
                points[~kept.ravel()] = np.nan
            welds = find_welds(points.reshape(rows, columns, 3))
        if not rim and not welds.pairs.size:
            mesh = MeshData(points, Lattice(columns, rows), smooth=True)
            return Surface(mesh, lambda: domain.at(np.arange(len(points))), filled)

        joins = digest(*map(np.asarray, welds), domain.first, domain.last)
        key = f"plot {columns}x{rows} {rim} {joins}"
        if self._stitched is None or self._stitched.faces.key != key:
            self._stitched = stitch(domain, kept, crossings, welds, key)
        faces, sources, attributes = self._stitched
        positions = points.take(sources, axis=0, mode="clip")
        split = np.searchsorted(sources, len(points))
        positions[split:] = at(crossings.near[sources[split:] - len(points)])
        return Surface(
            MeshData(positions, faces, attributes, smooth=True),
            functools.partial(coordinates_of, sources, domain, crossings),
            np.flatnonzero(np.isin(sources, filled)) if len(filled) else filled,
            rim,
            bool(rim) and survey.is_cut_short,
        )

    def heights_over(self, times: Range, inputs: Scalars, z_range: Range | None) -> Range | None:
        """The lowest and highest z in that span of t. It does not depend on `inputs`' t."""
        with np.errstate(all="ignore"):
            return self._survey(times, inputs, z_range).heights

    def _survey(self, times: Range, inputs: Scalars, z_range: Range | None) -> Survey:
        key = times, z_range, [item for item in inputs.items() if item[0] != TIME]
        if self._surveyed is None or self._surveyed[0] != key:
            surveyor = Surveyor(self.formula, self.domain, inputs, times)
            self._surveyed = key, surveyor.survey(z_range, may_have_poles=self._divisors.exist)
        return self._surveyed[1]

    def _cut(
        self, points: Floats, values: list[Floats], at: Locate, box: Floats, breaks: Breaks
    ) -> _Cut:
        """Which samples to keep and where the rim is. Limits are filled in to `points`."""
        domain = self.domain
        values = [*values[:2], np.broadcast_to(values[2], domain.shape)]
        defined = within(values, box_of(None))
        if not defined.any():
            raise GridformError("The formula has no value anywhere in the ranges given")
        known = np.flatnonzero(defined)
        some = np.sort(points[known[:: len(known) // 1021 + 1]], axis=0).astype(float)
        scale = some[-1 - len(some) // 20] - some[len(some) // 20]  # poles aside

        gaps = find_gaps(domain, defined, at, scale)
        points[gaps.filled] = gaps.limits
        kept = within(values, box) if np.isfinite(box).any() else defined
        kept.put(gaps.filled, within(points[gaps.filled].T, box))
        if not kept.any():
            raise GridformError("None of the surface lies within the z range")

        inner, outer = cut_edges(kept)
        breaks = breaks.where(kept.take(breaks.inner) & kept.take(breaks.outer))
        ends = np.vstack([search_ends(domain, inner, outer, gaps.unfilled), breaks.poles])
        inner, outer = np.append(inner, breaks.inner), np.append(outer, breaks.outer)
        reach = _OVERSHOOT * np.abs(np.concatenate([some, points[inner]])).max()
        rim_box = np.nan_to_num(box, posinf=reach, neginf=-reach)

        def is_inside(coordinates: Floats) -> Bools:
            return within(at(coordinates).T, rim_box)

        last = self._crossings
        is_same = np.array_equal(last.inner, inner) and np.array_equal(last.outer, outer)
        if not (is_same and last.still_hold(is_inside)):
            self._crossings = find_crossings(domain, inner, outer, ends, is_inside)
        return _Cut(kept, self._crossings, gaps.filled)
