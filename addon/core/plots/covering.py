"""The ranges on which a parametric surface is covered once.

An end of a range is left out if it only retraces the rest: by coming round again, as a circle does
after 2*pi, or by turning back, as a sphere does at its pole.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, row_blocks
from ..formula.parser import Formula
from ..formula.program import TIME, Scalars
from .domain import Domain, Range, unit_scatter

_PROBES = 12  # that every trim is tried at, before one that passes is tried all over
_LEAST_LINES = 48
_TOLERANCE = 1e-4  # of the spread of x, y or z, and of a range, so that 6.2832 counts as 2*pi
_ROUNDING = 1e-9
_MOST_PARTS = 16
_QUARTER_TURNS = np.arange(1, 17) * math.pi / 2
# How the other coordinate may run on the second pass, as (direction, shift) in shares of its
# range: the same way, backwards, and either after half a turn.
_ACROSS = np.array([(1, 0), (-1, 1), (1, 0.5), (-1, 1.5)])


class _Trim(NamedTuple):
    """Of one range, in shares of it. What is at s in `dropped` may be at direction * s + shift."""

    kept: Range
    dropped: Range
    direction: int
    shift: float


class _Match(NamedTuple):
    """These sort with the best first."""

    rank: int
    share_kept: float
    coordinate: int
    trim: _Trim
    across: int


def single_cover(
    formula: Formula, domain: Domain, inputs: Scalars, times: Range
) -> tuple[Range, Range]:
    """The ranges of u and v. Only what is retraced throughout `times` is left out."""
    ranges = np.array(domain.ranges)
    with np.errstate(all="ignore"):
        while match := _Search(formula, ranges, inputs, times).best(domain.shape):
            ranges[match.coordinate] = np.interp(match.trim.kept, (0, 1), ranges[match.coordinate])
    u, v = map(tuple, ranges.tolist())
    return u, v


class _Search:
    def __init__(self, formula: Formula, ranges: Floats, inputs: Scalars, times: Range) -> None:
        self._formula, self._ranges, self._inputs, self._times = formula, ranges, inputs, times
        along, across, moments = unit_scatter(64).T
        points = self._at(0, along, across, moments)
        known = points[:, np.isfinite(points).all(axis=0)]
        # Between the quartiles, since a pole would make every difference look small.
        quartiles = known.shape[1] // 4, -1 - known.shape[1] // 4
        spread = np.ptp(np.sort(known)[:, quartiles], axis=1) if known.size else np.zeros(3)
        self._tolerance = _TOLERANCE * spread + _ROUNDING * spread.max()

    def best(self, shape: tuple[int, int]) -> _Match | None:
        matches = sorted([*self._matches(0), *self._matches(1)])
        return next((match for match in matches if self._holds_all_over(match, shape)), None)

    def _matches(self, coordinate: int) -> Iterator[_Match]:
        trims = list(_trims(*self._ranges[coordinate].tolist()))
        start, end, direction, shift = np.array([(*t.dropped, *t[2:]) for t in trims]).T[..., None]
        shares, across, moments = unit_scatter(_PROBES + 1)[1:].T
        along = start + shares * (end - start)
        points = self._at(coordinate, along, across, moments)
        second_pass = (_ACROSS[:, :1] * across + _ACROSS[:, 1:])[:, None] % 1
        others = self._at(coordinate, direction * along + shift, second_pass, moments)
        for way, index in np.argwhere(self._are_same(points, others).all(axis=-1)):
            # A part that is undefined or stands still covers nothing.
            moved = self._at(coordinate, along[index, ::-1], across, moments)
            if (np.isfinite(moved[0]) & ~self._are_same(points[:, index], moved)).any():
                trim = trims[index]
                rank = self._rank(coordinate, trim, is_twisted=way > 0)
                yield _Match(rank, trim.kept[1] - trim.kept[0], coordinate, trim, way)

    def _rank(self, coordinate: int, trim: _Trim, *, is_twisted: bool) -> int:
        """Of the ways to halve a surface, a sphere needs pole to pole, and a strip its width."""
        if not is_twisted:
            return 0 if trim.direction > 0 else 1
        if trim.direction > 0:
            return 3
        _, across, moments = unit_scatter(_PROBES).T
        fold = np.array(trim.shift / 2)
        sides = (self._at(coordinate, fold, places, moments) for places in (across, across[::-1]))
        return 2 if self._are_same(*sides).all() else 4

    def _holds_all_over(self, match: _Match, shape: tuple[int, int]) -> bool:
        """At least as finely as the mesh, so that no detail is lost with the part left out."""
        _, _, coordinate, trim, way = match
        rows, columns = (
            max(count, _LEAST_LINES) for count in (shape if coordinate else shape[::-1])
        )
        along = np.interp((np.arange(rows)[:, None] + 0.382) / rows, (0, 1), trim.dropped)
        across, moments = (np.arange(columns) + 0.382) / columns, np.arange(rows) * 0.618 % 1
        second_pass = (_ACROSS[way, 0] * across + _ACROSS[way, 1]) % 1
        for band in row_blocks(rows, columns):
            here, when = along[band], moments[band, None]
            points = self._at(coordinate, here, across, when)
            others = self._at(coordinate, trim.direction * here + trim.shift, second_pass, when)
            if not self._are_same(points, others).all():
                return False
        return True

    def _at(self, coordinate: int, along: Floats, across: Floats, moments: Floats) -> Floats:
        """(3, ...) points, from shares of that coordinate's range, the other's and the times."""
        names = *self._formula.coordinates, TIME
        shares = (across, along, moments) if coordinate else (along, across, moments)
        places = {
            name: first + share * (last - first)
            for name, share, (first, last) in zip(
                names, shares, (*self._ranges, self._times), strict=True
            )
        }
        values = self._formula.program.evaluate({**self._inputs, **places})
        return np.array(np.broadcast_arrays(*values, along, across)[:3])

    def _are_same(self, points: Floats, others: Floats) -> Bools:
        """Two points that are both undefined count as the same."""
        x, y, z = (
            (np.abs(a - b) <= tolerance + _ROUNDING * np.abs(a))
            | ~(np.isfinite(a) | np.isfinite(b))
            for a, b, tolerance in zip(points, others, self._tolerance, strict=True)
        )
        return x & y & z


def _trims(first: float, last: float) -> Iterator[_Trim]:
    """At equal parts of the range, and at quarter turns."""
    length = last - first
    periods = [*1 / np.arange(2, _MOST_PARTS + 1), *_QUARTER_TURNS / abs(length)]
    for period in _inner(periods):
        yield _Trim((0, period), (period, 1), 1, -period)
    turns = np.concatenate([-_QUARTER_TURNS, [0], _QUARTER_TURNS])
    for fold in _inner([1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4, *(turns - first) / length]):
        before, after = (0, fold), (fold, 1)
        kept, dropped = (before, after) if fold > 0.5 - _TOLERANCE else (after, before)
        yield _Trim(kept, dropped, -1, 2 * fold)


def _inner(shares: list[float]) -> list[float]:
    """Those within the range, once each. Of two that all but agree, the later is kept."""
    inside = (float(share) for share in shares if _TOLERANCE < share < 1 - _TOLERANCE)
    return list({round(share / _TOLERANCE): share for share in inside}.values())
