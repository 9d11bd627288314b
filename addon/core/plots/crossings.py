"""Where lattice edges cross a line: the rim of the surface, a pole or a jump."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..mesh.rim import edge_keys
from .domain import Domain

_HALVINGS = 44  # a square root then ends within 1e-7 of zero
_GRAPH_HALVINGS = 24  # only right beside an axis can float32 go on dividing
_PLACES_A_ROUND = 2**10  # a formula takes about as long for so many as it does to get started
_MOST_HALVINGS_A_ROUND = 6
_SECANT_STEPS = 4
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
        return combined(self, Crossings(self.outer, self.inner, self.far, self.near))

    def are_apart(self, domain: Domain) -> Bools:
        """Whether `near` is far enough from `inner` to be a vertex of its own."""
        start, end = domain.at(self.inner), domain.at(self.outer)
        return distances(start, self.near) > _AT_THE_SAMPLE * distances(start, end)

    def hold(self, is_inside: IsInside, chosen: Bools) -> Bools:
        """Whether the line does run between `near` and `far`. False of those not `chosen`."""
        holds = chosen.copy()
        if chosen.any():
            tried = self.where(chosen)
            near, far = is_inside(np.array([tried.near, tried.far]))
            holds[chosen] = near & ~far
        return holds

    def taken_from(self, other: "Crossings", chosen: Bools) -> tuple["Crossings", Bools]:
        """With the coordinates that `other` has on any `chosen` edges, and which those are."""
        is_known = np.zeros(len(self.inner), bool)
        if not (len(other.inner) and chosen.any()):
            return self, is_known
        known = edge_keys(other.inner, other.outer)
        wanted = edge_keys(self.inner[chosen], self.outer[chosen])
        order = known.argsort(kind="stable")
        found = order.take(known.searchsorted(wanted, sorter=order), mode="clip")
        is_known[chosen] = is_same = known.take(found) == wanted
        return self.replaced(is_known, other._take(found[is_same])), is_known

    def replaced(self, chosen: Bools, others: "Crossings") -> "Crossings":
        near, far, indices = self.near.copy(), self.far.copy(), np.flatnonzero(chosen)
        for pairs, new in (near, others.near), (far, others.far):
            pairs[:, 0][indices], pairs[:, 1][indices] = new.T  # quicker than by rows
        return self._replace(near=near, far=far)

    def _take(self, indices: Ints) -> "Crossings":
        return Crossings._make(part.take(indices, axis=0) for part in self)


def combined(*parts: Crossings) -> Crossings:
    return Crossings(*map(np.concatenate, zip(*parts, strict=True)))


def changing_edges(values: Array) -> tuple[Ints, Ints]:
    """The samples with the greater and the lesser value, on each edge where they differ."""
    width, flat = values.shape[1], values.ravel()
    greater, lesser = [], []
    for first, second, step in (
        (values[:, :-1], values[:, 1:], 1),
        (values[:-1], values[1:], width),
    ):
        starts = np.flatnonzero((first > second) | (first < second))  # unlike !=, false of NaN
        if step == 1:
            starts += starts // (width - 1)
        is_rising = flat.take(starts) < flat.take(starts + step)
        greater.append(starts + step * is_rising)
        lesser.append(starts + step * ~is_rising)
    return np.concatenate(greater), np.concatenate(lesser)


def search_ends(domain: Domain, inner: Ints, outer: Ints, gaps: Ints) -> Floats:
    """(n, 2) how far along each edge a rim may be. `gaps` have the surface all around them."""
    if not len(gaps):
        return domain.at(outer)
    reach = np.where(np.isin(outer, gaps), _TOWARDS_A_GAP, 1)[:, None]
    return domain.between(domain.at(inner), domain.at(outer), reach)


def find_crossings(domain: Domain, spans: Crossings, is_inside: IsInside) -> Crossings:
    """Closes in on each, from its `near` and `far`. If they are few, by several halves a round."""
    count = len(spans.inner)
    if not count:
        return spans
    halvings = min(max((_PLACES_A_ROUND // count).bit_length(), 1), _MOST_HALVINGS_A_ROUND)
    parts, each = 2**halvings, np.arange(count)
    shares = (np.arange(parts + 1) / parts)[:, None, None]
    near, far = spans.near, spans.far
    is_outside = np.ones((parts, count), bool)  # at each place but the first
    for _ in range(0, _GRAPH_HALVINGS if domain.is_graph else _HALVINGS, halvings):
        places = np.concatenate([near[None], domain.between(near, far, shares[1:-1]), far[None]])
        middle = places[parts // 2]
        if ((middle == near) | (middle == far)).all():
            break
        is_outside[:-1] = ~is_inside(places[1:-1])
        last = each + count * (~is_outside[0] if parts == 2 else is_outside.argmax(axis=0))
        near, far = (places.reshape(-1, 2).take(at, axis=0) for at in (last, last + count))
    return spans._replace(near=near, far=far)


def guess_crossings(
    domain: Domain, spans: Crossings, excess: Callable[[Floats], Floats], at_ends: Floats
) -> Crossings:
    """Around where the secant method puts the zeros of `excess`. Not all of them need `hold`.

    `at_ends` is (2, n), its values at `near` and `far`.
    """
    start, end = map(np.asfortranarray, (spans.near, spans.far))  # numpy is slow along rows of two
    step = end - start
    before, share = np.zeros(len(start)), np.ones(len(start))
    last, value = at_ends
    for steps_taken in range(_SECANT_STEPS + 1):
        if steps_taken:
            last, value = value, excess(start + step * share[:, None])
        move = value * (share - before) / (last - value)
        before, share = share, (share + np.where(np.isfinite(move), move, 0)).clip(0, 1)
    margin = 2.0**-_GRAPH_HALVINGS
    if domain.is_graph:  # far enough for the two to be rounded apart
        spacing = np.spacing(np.abs(start + step * share[:, None]).astype(np.float32))
        margin += np.add(*(spacing * (step != 0)).T) / 2 / distances(start, end)
    near, far = (
        domain.between(start, end, each.clip(0, 1)[:, None])
        for each in (share - margin, share + margin)
    )
    return spans._replace(near=near, far=far)


def distances(start: Floats, end: Floats) -> Floats:
    """Between (n, 2) coordinates that lie in a row or a column."""
    return np.add(*np.abs(end - start).T)
