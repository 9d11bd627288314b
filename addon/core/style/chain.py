"""Takes from curves the points that add nothing to them, with those points in any order."""

import functools

import numpy as np

from ..arrays import Floats, Ints, pick
from ..vectors import dot, squared

_KEPT_LOTS = 2**13
_DOUBLINGS = 5
_GOLDEN = np.uint32(2654435761)  # Knuth's multiplicative hash


class Chain:
    """(3, n) points, and for each the one that follows it or -1."""

    def __init__(self, points: Floats, following: Ints) -> None:
        self.points, self.following = points, following.copy()
        self._is_kept = np.ones(len(following), bool)
        self._errors = np.zeros(len(following), points.dtype)
        """At most how far the link from each is from the points that it skips."""

    def straighten(self, firsts: Ints, tolerance: float, longest: float = np.inf) -> None:
        """Skip the point after each of these, if that leaves all points within `tolerance`."""
        seconds = pick(self.following, firsts)
        thirds = pick(self.following, seconds)
        start, step, chord = (self._at(each) for each in (firsts, seconds, thirds))
        step -= start
        chord -= start
        square = squared(chord)
        share = dot(step, chord) / (square + np.finfo(square.dtype).tiny)
        chord *= share
        step -= chord
        errors = np.sqrt(squared(step))
        errors += np.maximum(*(pick(self._errors, each) for each in (firsts, seconds)))
        is_straight = (errors < tolerance) & (share > 0) & (share < 1) & (square < longest**2)
        straight = np.flatnonzero(is_straight & (seconds | thirds >= 0))
        firsts = pick(firsts, straight)
        self._errors[firsts] = pick(errors, straight)
        self._skip_after(firsts)

    def simplify(self, tolerance: float, longest: float) -> None:
        """`straighten` the links in pairs, and then those pairs."""
        counts = _countdown(self.following)
        for last in 1, 3:
            is_first = (counts & last == last) & self._is_kept
            firsts = np.flatnonzero(is_first)
            seconds = pick(self.following, firsts)
            self.straighten(firsts.compress(~pick(is_first, seconds)), tolerance, longest)

    def thin(self, spacing: float) -> None:
        """Leave no link shorter than `spacing`."""
        after, is_kept = self.following, self._is_kept
        short, ranks, drawn = np.flatnonzero(is_kept), np.zeros(len(after)), 0
        while len(short := short.compress(self._lengths(short) < spacing**2)):
            after[short[after[short] == short]] = -1
            short = short[is_kept[short] & (after[short] >= 0)]
            # Neighbours must take turns, so they draw lots.
            ranks[short], drawn = _lots(drawn, len(short)), drawn + len(short)
            eager = short[ranks[short] > ranks[after[short]]]
            ranks[after[eager]] = 0
            eager = eager[ranks[eager] > 0]
            ranks[short] = 0
            self._skip_after(eager)

    def kept(self) -> tuple[Ints, Ints]:
        """The points that are left, and the one of those that follows each.

        A lone point is left out, and so is a loop of two.
        """
        kept = np.flatnonzero(self._is_kept)
        after, is_linked = pick(self.following, kept), np.zeros(len(self.following) + 1, bool)
        is_linked[after] = True
        is_void = np.where(after < 0, ~pick(is_linked, kept), pick(self.following, after) == kept)
        if is_void.any():
            kept, after = kept.compress(~is_void), after.compress(~is_void)
        numbers = np.empty(len(is_linked), np.intp)
        numbers[kept], numbers[-1] = np.arange(len(kept)), -1
        return kept, pick(numbers, after)

    def _skip_after(self, points: Ints) -> None:
        skipped = pick(self.following, points)
        self.following[points] = pick(self.following, skipped)
        self._is_kept[skipped] = False

    def _at(self, points: Ints) -> Floats:
        return pick(self.points, points)

    def _lengths(self, points: Ints) -> Floats:
        """Squared, of the links from them."""
        steps = self._at(pick(self.following, points))
        steps -= self._at(points)
        return squared(steps)


def _countdown(following: Ints) -> Ints:
    """For each link, a number that mostly falls by one to the next.

    Its low bits count the steps to the link with the least hash nearby. To put whole curves in
    order would take a pass for each doubling of their length.
    """
    ahead = np.where(following < 0, np.arange(len(following)), following)
    counts = np.arange(len(following), dtype=np.uint32) * _GOLDEN >> _DOUBLINGS << _DOUBLINGS
    for doubling in range(_DOUBLINGS):
        np.minimum(counts, pick(counts, ahead) + 2**doubling, out=counts)
        ahead = pick(ahead, ahead)
    return counts


def _lots(first: int, count: int) -> Floats:
    """Part of one endless sequence of random numbers from 1 to 2."""
    if first + count <= _KEPT_LOTS:  # a generator takes longer to start than to give so many
        return _first_lots()[first : first + count]
    return 1 + np.random.Generator(np.random.PCG64(0).advance(first)).random(count)


@functools.cache
def _first_lots() -> Floats:
    return 1 + np.random.default_rng(0).random(_KEPT_LOTS)
