"""`Plot`: the steps from a formula to a mesh, and what one frame leaves for the next."""

import functools
import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..errors import GridformError
from ..formula import Formula
from ..formula.program import TIME
from ..lattice import Lattice, lattice_positions
from ..mesh import MeshData
from .crossings import Crossings, cut_edges, find_crossings
from .domain import Domain
from .gaps import find_gaps
from .sampler import Sampler
from .seams import Welds, find_welds
from .stitch import Stitched, coordinates_of, stitch

Range = tuple[float, float]
Scalars = Mapping[str, float]

_LARGEST = 1e37  # leaves room below the end of float32
_BLOCK = 2**14
_SURVEY = 2**13  # samples that stand for the whole surface
_OVERSHOOT = 2  # how far past the rest of the surface a rim may climb on its way to a pole
_POLE = 10  # times the usual spread of the surface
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
    has_pole: bool = False
    """Whether the rim is far higher or lower than most of the surface."""


class _Cut(NamedTuple):
    kept: Bools
    crossings: Crossings = _UNCUT
    filled: Ints = _NONE
    """Samples."""
    has_pole: bool = False


class Plot:
    """What it keeps from one call to the next saves time, and changes no result."""

    def __init__(self, formula: Formula, domain: Domain) -> None:
        self.domain, self.formula = domain, formula
        self._sampler = Sampler(formula.program, formula.coordinates, domain.u, domain.v)
        self._crossings = _UNCUT
        self._stitched: Stitched | None = None
        self._heights: tuple[object, Range | None] = None, None

    @property
    def nbytes(self) -> int:
        arrays = self._sampler, self._stitched, self.domain.u, self.domain.v, *self._crossings
        return sum(part.nbytes for part in arrays if part is not None)

    def surface(self, inputs: Scalars, z_range: Range | None = None) -> Surface:
        """Whatever is undefined or outside `z_range` is cut away."""
        domain, (rows, columns) = self.domain, self.domain.shape
        x, y, z = values = self._sampler.sample(inputs)
        points = lattice_positions(x, y, np.broadcast_to(z, domain.shape))
        limits = _limits(_LARGEST, z_range)
        is_whole = _within([np.array([part.min(), part.max()]) for part in values], limits).all()
        with np.errstate(all="ignore"):
            kept, crossings, filled, has_pole = (
                _Cut(np.ones(domain.shape, bool))
                if is_whole
                else self._cut(points, values, inputs, z_range)
            )
        rim = _digest(np.packbits(kept), crossings.near) if len(crossings.inner) else ""

        welds = Welds()
        if not domain.is_graph:
            if rim:
                points[~kept.ravel()] = np.nan
            welds = find_welds(points.reshape(rows, columns, 3))
        if not rim and not welds.pairs.size:
            mesh = MeshData(points, Lattice(columns, rows), smooth=True)
            return Surface(mesh, lambda: domain.at(np.arange(len(points))), filled)

        joins = _digest(*map(np.asarray, welds), domain.first, domain.last)
        key = f"plot {columns}x{rows} {rim} {joins}"
        if self._stitched is None or self._stitched.faces.key != key:
            self._stitched = stitch(domain, kept, crossings, welds, key)
        faces, sources, attributes = self._stitched
        positions = points.take(sources, axis=0, mode="clip")
        split = np.searchsorted(sources, len(points))
        positions[split:] = self._locate(inputs, crossings.near[sources[split:] - len(points)])
        return Surface(
            MeshData(positions, faces, attributes, smooth=True),
            functools.partial(coordinates_of, sources, domain, crossings),
            np.flatnonzero(np.isin(sources, filled)) if len(filled) else filled,
            rim,
            has_pole,
        )

    def heights_over(self, times: Range, inputs: Scalars, z_range: Range | None) -> Range | None:
        """Roughly the lowest and highest z in that span of t. It does not depend on `inputs`' t."""
        key = times, z_range, [item for item in inputs.items() if item[0] != TIME]
        if key != self._heights[0]:
            *places, when = self._survey
            varied = dict(zip(self.formula.coordinates, places, strict=True))
            varied[TIME] = times[0] + (times[1] - times[0]) * when
            values = np.broadcast_arrays(*self.formula.program.evaluate({**inputs, **varied}))
            z = values[2][_within(values, _limits(_LARGEST, z_range))]
            self._heights = key, (float(z.min()), float(z.max())) if z.size else None
        return self._heights[1]

    @functools.cached_property
    def _survey(self) -> Floats:
        return self.domain.scatter(_SURVEY).T.copy()

    def _cut(
        self, points: Floats, values: list[Floats], inputs: Scalars, z_range: Range | None
    ) -> _Cut:
        """Which samples to keep and where the rim is. Limits are filled in to `points`."""
        domain, locate = self.domain, functools.partial(self._locate, inputs)
        values = [*values[:2], np.broadcast_to(values[2], domain.shape)]
        defined = _within(values, _limits(_LARGEST, None))
        if not defined.any():
            raise GridformError("The formula has no value anywhere in the ranges given")
        known = np.flatnonzero(defined)
        survey = points[known[:: len(known) // 1021 + 1]].astype(float)
        ordered = np.sort(survey, axis=0)
        scale = ordered[-1 - len(survey) // 20] - ordered[len(survey) // 20]  # poles aside

        gaps = find_gaps(domain, defined, locate, scale)
        points[gaps.filled] = gaps.limits
        limits = _limits(_LARGEST, z_range)
        kept = _within(values, limits) if z_range else defined
        kept.put(gaps.filled, _within(list(points[gaps.filled].T), limits))
        if not kept.any():
            raise GridformError("None of the surface lies within the z range")

        inner, outer = cut_edges(kept)
        reach = _OVERSHOOT * np.abs(np.concatenate([survey, points[inner]])).max()
        rim_limits = _limits(min(reach, _LARGEST), z_range)

        def is_inside(coordinates: Floats) -> Bools:
            return _within(list(locate(coordinates).T), rim_limits)

        last = self._crossings
        is_same = np.array_equal(last.inner, inner) and np.array_equal(last.outer, outer)
        if not (is_same and last.still_hold(is_inside)):
            self._crossings = find_crossings(domain, inner, outer, gaps.unfilled, is_inside)
        farthest = np.abs(points[inner, 2] - ordered[len(survey) // 2, 2]).max(initial=0)
        return _Cut(kept, self._crossings, gaps.filled, bool(farthest > _POLE * scale.max()))

    def _locate(self, inputs: Scalars, coordinates: Floats) -> Floats:
        points = np.empty((len(coordinates), 3))
        for start in range(0, len(points), _BLOCK):
            block = slice(start, start + _BLOCK)
            where = dict(zip(self.formula.coordinates, coordinates[block].T, strict=True))
            for part, values in enumerate(self.formula.program.evaluate({**inputs, **where})):
                points[block, part] = values
        return points


def _limits(reach: float, z_range: Range | None) -> list[Range]:
    return [(-reach, reach), (-reach, reach), z_range or (-reach, reach)]


def _within(values: Sequence[Floats], limits: list[Range]) -> Bools:
    """Of x, y and z, which broadcast together. NaN is within nothing."""
    x, y, z = ((low <= v) & (v <= high) for v, (low, high) in zip(values, limits, strict=True))
    return x & y & z


def _digest(*arrays: Array) -> str:
    return hashlib.blake2b(b"".join(a.tobytes() for a in arrays), digest_size=12).hexdigest()
