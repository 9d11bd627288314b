"""Takes from curves the points that add nothing to them, with their links in any order."""

import functools

import numpy as np

from ..arrays import Floats, Ints
from ..vectors import dot, squared

_KEPT_LOTS = 2**13
_DOUBLINGS = 5
_GOLDEN = np.uint32(2654435761)  # Knuth's multiplicative hash
_TINY = np.finfo(float).tiny


class Chain:
    """Links, of which each can swallow the next."""

    def __init__(self, points: Floats, links: Ints, following: Ints) -> None:
        self.points, (self._start, self._end), self._after = points, links.copy(), following.copy()
        self._is_kept = np.ones(len(following), bool)
        self._errors = np.zeros(len(following))
        """At most how far each is from the points that it has swallowed."""

    def straighten(self, firsts: Ints, tolerance: float, longest: float = np.inf) -> None:
        """Join each of these links to the next, if that leaves all points within `tolerance`."""
        seconds = self._after.take(firsts)
        ends = self._start.take(firsts), self._end.take(firsts), self._end.take(seconds)
        start, step, chord = (self.points.take(each, axis=1) for each in ends)
        step -= start
        chord -= start
        along, square = dot(step, chord), squared(chord) + _TINY
        errors = np.sqrt(abs(squared(step) - along**2 / square))
        errors += np.maximum(self._errors.take(firsts), self._errors.take(seconds))
        is_straight = (errors < tolerance) & (along > 0) & (along < square) & (square < longest**2)
        firsts = firsts.compress(is_straight)
        self._errors[firsts] = errors.compress(is_straight)
        self._swallow(firsts)

    def simplify(self, tolerance: float, longest: float) -> None:
        """`straighten` the links in pairs, and then those pairs."""
        self._drop_swallowed()
        counts = _countdown(self._after)
        for last in 1, 3:
            is_first = (counts & last == last) & self._is_kept & (self._after >= 0)
            firsts = np.flatnonzero(is_first)
            firsts = firsts.compress(~is_first.take(self._after.take(firsts)))
            self.straighten(firsts, tolerance, longest)

    def thin(self, spacing: float) -> None:
        """Leave no link shorter than `spacing`. Curves that small are dropped."""
        start, end, after, is_kept = self._start, self._end, self._after, self._is_kept
        short, ranks, drawn = np.flatnonzero(is_kept), np.zeros(len(start), float), 0
        while len(short := short.compress(squared(self._steps(short)) < spacing**2)):
            is_kept[short] &= (after[short] >= 0) & (start[short] != end[short])
            short = short[is_kept[short]]
            # Neighbours must take turns, so they draw lots.
            ranks[short], drawn = _lots(drawn, len(short)), drawn + len(short)
            eager = short[ranks[short] > ranks[after[short]]]
            ranks[after[eager]] = 0
            eager = eager[ranks[eager] > 0]
            ranks[short] = 0
            self._swallow(eager)

    def links(self) -> Ints:
        kept = np.flatnonzero(self._is_kept)
        start, after = self._start.take(kept), self._after.take(kept)
        links = np.array([start, self._end.take(kept)])
        turns_back = (after >= 0) & (self._end.take(after) == start)
        return links.compress(~turns_back, axis=1) if turns_back.any() else links

    def _swallow(self, links: Ints) -> None:
        swallowed = self._after.take(links)
        self._end[links] = self._end.take(swallowed)
        self._after[links] = self._after.take(swallowed)
        self._is_kept[swallowed] = False

    def _drop_swallowed(self) -> None:
        kept = np.flatnonzero(self._is_kept)
        numbers = np.full(len(self._after) + 1, -1)
        numbers[kept] = np.arange(len(kept))
        self._start, self._end = self._start.take(kept), self._end.take(kept)
        self._after, self._errors = numbers.take(self._after.take(kept)), self._errors.take(kept)
        self._is_kept = np.ones(len(kept), bool)

    def _steps(self, links: Ints) -> Floats:
        steps = self.points.take(self._end.take(links), axis=1)
        steps -= self.points.take(self._start.take(links), axis=1)
        return steps


def _countdown(following: Ints) -> Ints:
    """For each link, a number that mostly falls by one to the next.

    Its low bits count the steps to the link with the least hash nearby. To put whole curves in
    order would take a pass for each doubling of their length.
    """
    ahead = np.where(following < 0, np.arange(len(following)), following)
    counts = np.arange(len(following), dtype=np.uint32) * _GOLDEN >> _DOUBLINGS << _DOUBLINGS
    for doubling in range(_DOUBLINGS):
        np.minimum(counts, counts.take(ahead) + 2**doubling, out=counts)
        ahead = ahead.take(ahead)
    return counts


def _lots(first: int, count: int) -> Floats:
    """Part of one endless sequence of random numbers from 1 to 2."""
    if first + count <= _KEPT_LOTS:  # a generator takes longer to start than to give so many
        return _first_lots()[first : first + count]
    return 1 + np.random.Generator(np.random.PCG64(0).advance(first)).random(count)


@functools.cache
def _first_lots() -> Floats:
    return 1 + np.random.default_rng(0).random(_KEPT_LOTS)
