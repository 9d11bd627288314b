"""Where lattice edges cross a line: the rim of the surface, a pole or a jump."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..mesh.rim import edge_keys
from .domain import Domain

_HALVINGS = 44  # a square root then ends within 1e-7 of zero
_GRAPH_HALVINGS = 24  # only right beside an axis can float32 go on dividing
_AT_THE_SAMPLE = 2**-16  # of a cell
_TOWARDS_A_GAP = 7 / 8  # any closer, and the crossings around a pole or a jump would coincide

IsInside = Callable[[Floats], Bools]


class Crossings(NamedTuple):
    inner: Ints = np.empty(0, np.intp)
    outer: Ints = np.empty(0, np.intp)
    """The samples at the ends of each edge."""
    near: Floats = np.empty((0, 2))
    """(n, 2) the last coordinates found on the side of `inner`."""
    far: Floats = np.empty((0, 2))
    """(n, 2) the first found beyond it."""

    def where(self, chosen: Bools) -> "Crossings":
        return self._take(np.flatnonzero(chosen))

    def once_an_edge(self) -> "Crossings":
        return self._take(np.unique(edge_keys(self.inner, self.outer), return_index=True)[1])

    def from_both_ends(self) -> "Crossings":
        return concatenated(self, Crossings(self.outer, self.inner, self.far, self.near))

    def are_apart(self, domain: Domain) -> Bools:
        """Whether `near` is far enough from `inner` to be a vertex of its own."""
        start, end = domain.at(self.inner), domain.at(self.outer)
        return distances(start, self.near) > _AT_THE_SAMPLE * distances(start, end)

    def still_hold(self, is_inside: IsInside) -> bool:
        return bool(is_inside(self.near).all() and not is_inside(self.far).any())

    def _take(self, indices: Ints) -> "Crossings":
        return Crossings._make(part.take(indices, axis=0) for part in self)


def concatenated(*parts: Crossings) -> Crossings:
    return Crossings(*map(np.concatenate, zip(*parts, strict=True)))


def changing_edges(values: Array) -> tuple[Ints, Ints]:
    """The samples with the greater and the lesser value, on each edge where they differ."""
    width = values.shape[1]
    greater, lesser = [], []
    for first, second, step in (
        (values[:, :-1], values[:, 1:], 1),
        (values[:-1], values[1:], width),
    ):
        starts = np.flatnonzero((first > second) | (first < second))  # unlike !=, false of NaN
        if step == 1:
            starts += starts // (width - 1)
        is_rising = values.flat[starts] < values.flat[starts + step]
        greater.append(starts + step * is_rising)
        lesser.append(starts + step * ~is_rising)
    return np.concatenate(greater), np.concatenate(lesser)


def search_ends(domain: Domain, inner: Ints, outer: Ints, gaps: Ints) -> Floats:
    """(n, 2) how far along each edge a rim may be. `gaps` have the surface all around them."""
    reach = np.where(np.isin(outer, gaps), _TOWARDS_A_GAP, 1)[:, None]
    return domain.between(domain.at(inner), domain.at(outer), reach)


def find_crossings(
    domain: Domain, inner: Ints, outer: Ints, ends: Floats, is_inside: IsInside
) -> Crossings:
    """Closes in on each by halves, between its `inner` sample and its coordinates in `ends`."""
    near, far = domain.at(inner), ends
    for _ in range(_GRAPH_HALVINGS if domain.is_graph else _HALVINGS):
        middle = domain.between(near, far, 0.5)
        if ((middle == near) | (middle == far)).all():
            break
        inside = is_inside(middle)[:, None]
        near, far = np.where(inside, middle, near), np.where(inside, far, middle)
    return Crossings(inner, outer, near, far)


def distances(start: Floats, end: Floats) -> Floats:
    """Between (n, 2) coordinates that lie in a row or a column."""
    return np.add(*np.abs(end - start).T)
