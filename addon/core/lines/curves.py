"""Curves on a surface, as points and the links between them in any order."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, numbered


class Curves(NamedTuple):
    points: Floats
    """(n, 3)"""
    normals: Floats
    """(n, 3) of the surface, of any length."""
    uvs: Floats
    """(n, 2)"""
    links: Ints
    """(2, links) from one point to the next."""

    def straightened(self, faces: Ints, tolerance: float) -> "Curves":
        """With one link for two that cross the same face, if the bend is within `tolerance`."""
        start, end = self.links.copy()
        after = self._next_links()
        first = np.flatnonzero((after >= 0) & (faces[after] == faces))
        first = first[~np.isin(first, after[first], kind="table")]
        chord = self._steps(start[first], end[after[first]])
        bend = np.cross(self._steps(start[first], end[first]), chord)
        first = first[_squared(bend) < tolerance**2 * _squared(chord)]
        end[first] = end[after[first]]
        return self._relinked(np.delete([start, end], after[first], axis=1))

    def thinned(self, spacing: float) -> "Curves":
        """With no link shorter than `spacing`. Curves that small are dropped."""
        start, end = self.links.copy()
        after, is_kept = self._next_links(), np.ones(len(start), bool)
        short, ranks = np.arange(len(start)), np.zeros(len(start))
        random = np.random.default_rng(0)
        while len(short):
            short = short[_squared(self._steps(start[short], end[short])) < spacing**2]
            is_kept[short] &= (after[short] >= 0) & (start[short] != end[short])
            short = short[is_kept[short]]
            # A short link swallows the next, but neighbours must take turns, so they draw lots.
            ranks[short] = 1 + random.random(len(short))
            eager = short[ranks[short] > ranks[after[short]]]
            ranks[after[eager]] = 0
            eager = eager[ranks[eager] > 0]
            ranks[short] = 0
            swallowed = after[eager]
            end[eager], after[eager], is_kept[swallowed] = end[swallowed], after[swallowed], False
        is_kept &= (after < 0) | (end[after] != start)  # not there and straight back
        return self._relinked(np.compress(is_kept, [start, end], axis=1))

    def _next_links(self) -> Ints:
        """The link after each, or -1 where the curve ends or meets another."""
        start, end = self.links
        leaving = np.empty(len(self.points), int)
        leaving[start] = np.arange(len(start))
        for ends in self.links:
            leaving[np.bincount(ends, minlength=len(leaving)) != 1] = -1
        return leaving[end]

    def _steps(self, start: Ints, end: Ints) -> Floats:
        return self.points.take(end, axis=0) - self.points.take(start, axis=0)

    def _relinked(self, links: Ints) -> "Curves":
        used = np.zeros(len(self.points), bool)
        used[links] = True
        points, normals, uvs = (values.compress(used, axis=0) for values in self[:3])
        return Curves(points, normals, uvs, numbered(used).take(links))


def _squared(vectors: Floats) -> Floats:
    return np.einsum("ij,ij->i", vectors, vectors)
