"""What scattered samples say of a surface as a whole, over a span of time."""

import functools
import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..formula.parser import Formula
from ..formula.program import TIME, Scalars
from .domain import Domain, Range, box_of, locate, within
from .poles import rises_without_bound

_USUAL = 0.05, 0.95  # the quantiles between which a surface is clear of its poles
_SAMPLES = 2**13
_HEADROOM = 0.5  # of the usual spread: how far past those quantiles a pole is drawn
_FIRST_STEP = 1 / 128  # of each range, in a climb
_AT_THE_CUT = 0.01  # of the heights. With samples so near and others beyond, a surface reaches it
_ZOOM = 4
_ZOOMS_TO_POLE, _ZOOMS_TO_PEAK = 8, 3


class Bounds(NamedTuple):
    box: Floats
    """(3, 2) the least and greatest x, y and z to keep. Infinite on a side that is not cut."""
    heights: Range | None = None
    """The lowest and highest z within the box. None for a surface that holds still."""
    spread: float = 0
    """The longest side of the surface, poles aside."""
    is_cut_short: bool = False
    points: Floats = np.empty((3, 0))
    """(3, n) the samples that are within the box, and the peaks that `heights` come from."""


class BoundsEstimator:
    """Its places are (n, 3): two coordinates and a time. The t of `inputs` is not used."""

    def __init__(self, formula: Formula, domain: Domain, inputs: Scalars, times: Range) -> None:
        self._formula, self._domain, self._inputs, self._times = formula, domain, inputs, times

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self._samples)

    @functools.cached_property
    def _samples(self) -> tuple[Floats, Floats]:
        """The places at which it is defined, and its (n, 3) points there."""
        places = self._domain.scatter(_SAMPLES, self._times)
        points = self._at(places)
        is_known = within(points.T, box_of(None))
        return places.T.compress(is_known, axis=1).T, points.T.compress(is_known, axis=1).T

    @functools.cached_property
    def _usual(self) -> Floats:
        """(3, 2) the quantiles of x, y and z."""
        ordered = np.sort(self._samples[1].T[:, ::3])  # np.quantile takes three times as long
        ranks = np.arange(ordered.shape[1])
        return np.array([np.interp(np.multiply(_USUAL, ranks[-1]), ranks, row) for row in ordered])

    def estimate(self, z_range: Range | None, *, may_have_poles: bool) -> Bounds:
        (places, points), box, spread = self._samples, box_of(z_range), 0.0
        if may_have_poles and len(points):
            spread = float(np.ptp(self._usual, axis=1).max())
            for part, end in np.argwhere(np.isinf(box)):
                side = 2 * end - 1
                fence = self._usual[part, end] + side * _HEADROOM * spread
                farthest = np.argmax(side * points[:, part])
                is_beyond = side * (points[farthest, part] - fence) > 0
                if is_beyond and self._leads_to_pole(places[farthest], part, side, spread):
                    box[part, end] = fence

        heights, inside = None, np.flatnonzero(within(points.T, box))
        found = points.T.take(inside, axis=1)
        if len(inside) and TIME in self._formula.program.inputs:
            starts = inside[[found[2].argmin(), found[2].argmax()]]
            peaks, near = points[starts].T, _AT_THE_CUT * np.ptp(points[starts, 2])
            for end, (side, cut) in enumerate(zip((-1, 1), box[2], strict=True)):
                if abs(peaks[2, end] - cut) < near and (side * points[:, 2] > side * cut).any():
                    peaks[2, end] = cut
                else:
                    peaks[:, end] = self._peak(places[starts[end]], side, box)
            found = np.hstack([found, peaks[:, within(peaks, box)]])
            heights = float(found[2].min()), float(found[2].max())
        return Bounds(box, heights, spread, not np.array_equal(box, box_of(z_range)), found)

    def _at(self, places: Floats) -> Floats:
        return locate(self._formula, {**self._inputs, TIME: places[:, 2]}, places[:, :2])

    def _leads_to_pole(self, start: Floats, part: int, side: int, spread: float) -> bool:
        """Whether climbing from `start` takes x, y or z to `side` times infinity."""

        def rise(coordinates: Floats) -> Floats:
            return side * locate(self._formula, {**self._inputs, TIME: start[2]}, coordinates)

        bounds = self._domain.bounds
        top = _climb(lambda places: rise(places)[:, part], start[:2], bounds, _ZOOMS_TO_POLE)
        return bool(rises_without_bound(self._domain, top, rise, spread)[part])

    def _peak(self, start: Floats, side: int, box: Floats) -> Floats:
        """(3,) the sample of the lattice near `start` that has the greatest `side` times z."""

        def sample(places: Floats) -> Floats:
            return self._at(np.column_stack([self._domain.snap(places[:, :2]), places[:, 2]]))

        def rise(places: Floats) -> Floats:
            points = sample(places)
            return np.where(within(points.T, box), side * points[:, 2], np.nan)

        bounds = np.column_stack([self._domain.bounds, self._times])
        return sample(_climb(rise, start, bounds, _ZOOMS_TO_PEAK)[None])[0]


def _climb(rise: Callable[[Floats], Floats], best: Floats, bounds: Floats, zooms: int) -> Floats:
    """The place near `best` at which `rise` is greatest."""
    low, high = bounds
    for zoom in range(zooms):
        places = (best + _window(len(best)) * ((high - low) / _ZOOM**zoom)).clip(low, high)
        best = places[np.fmax(rise(places), -np.inf).argmax()]
    return best


@functools.cache
def _window(dimensions: int) -> Floats:
    steps = itertools.product(range(-_ZOOM, _ZOOM + 1), repeat=dimensions)
    return np.asfortranarray(list(steps)) * _FIRST_STEP
