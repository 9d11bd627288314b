"""Takes from curves the points that add nothing to them, with those points in any order."""

import functools

import numpy as np

from ..arrays import Bools, Floats, Ints, pick
from ..vectors import squared

_KEPT_LOTS = 2**13
_DOUBLINGS = 5
_GOLDEN = np.uint32(2654435761 >> _DOUBLINGS << _DOUBLINGS)  # Knuth's hash, with room to count


class Chain:
    """(3, n) points, and for each the one that follows it or -1."""

    def __init__(self, points: Floats, following: Ints) -> None:
        self.points, self.following = points, following.copy()
        self._is_kept = np.ones(len(following), bool)

    def simplify(self, tolerance: float, longest: float) -> None:
        """Make one link of four, or else of two, where all points stay within `tolerance`."""
        counts, is_free = _countdown(self.following), self._is_kept.copy()
        for span in 4, 2:
            is_first = (counts & span - 1 == span - 1) & is_free
            run = np.empty((span + 1, np.count_nonzero(is_first)), np.intp)
            run[0] = np.flatnonzero(is_first)
            for step in range(span):
                run[step + 1] = pick(self.following, run[step])
            is_whole = (run >= 0).all(axis=0) & pick(is_free & ~is_first, run[1:-1]).all(axis=0)
            is_straight = _are_straight(pick(self.points, run), tolerance, longest)
            run = run.compress(is_whole & is_straight, axis=1)
            self.following[run[0]] = run[-1]
            is_free[run[:-1]] = self._is_kept[run[1:-1]] = False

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
            is_kept[after[eager]] = False
            after[eager] = after[after[eager]]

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

    def _lengths(self, points: Ints) -> Floats:
        """Squared, of the links from them."""
        steps = pick(self.points, pick(self.following, points))
        steps -= pick(self.points, points)
        return squared(steps)


def _are_straight(runs: Floats, tolerance: float, longest: float) -> Bools:
    """Whether the inner ones of (3, k, n) points lie beside the chord from first to last."""
    steps = runs[:, 1:] - runs[:, :1]
    inner, chord = steps[:, :-1], steps[:, -1:]
    products = np.einsum("ikj,ij->kj", steps, chord[:, 0])
    shares = products[:-1] / (products[-1] + np.finfo(runs.dtype).tiny)
    inner -= chord * shares
    is_near = (np.einsum("ikj,ikj->kj", inner, inner) < tolerance**2) & (shares > 0) & (shares < 1)
    return is_near.all(axis=0) & (products[-1] < longest**2)


def _countdown(following: Ints) -> Ints:
    """For each point, a number that mostly falls by one to the next.

    Its low bits count the steps to the point with the least hash nearby. To put whole curves in
    order would take a pass for each doubling of their length.
    """
    counts, ahead = np.arange(len(following), dtype=np.uint32) * _GOLDEN, following
    for doubling in range(_DOUBLINGS):
        ahead = pick(ahead, ahead) if doubling else ahead
        np.minimum(counts, pick(counts, ahead) + 2**doubling, out=counts)
    return counts


def _lots(first: int, count: int) -> Floats:
    """Part of one endless sequence of random numbers from 1 to 2."""
    if first + count <= _KEPT_LOTS:  # a generator takes longer to start than to give so many
        return _first_lots()[first : first + count]
    return 1 + np.random.Generator(np.random.PCG64(0).advance(first)).random(count)


@functools.cache
def _first_lots() -> Floats:
    return 1 + np.random.default_rng(0).random(_KEPT_LOTS)
