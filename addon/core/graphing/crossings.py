"""Where the surface ends, on each lattice edge from a kept sample to a dropped one or a pole."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .domain import Domain

_HALVINGS = 44  # a square root then ends within 1e-7 of zero
_AT_THE_SAMPLE = 2**-16  # of a cell
_TOWARDS_A_GAP = 7 / 8  # any closer, and the crossings around a pole or a jump would coincide

IsInside = Callable[[Floats], Bools]


class Crossings(NamedTuple):
    inner: Ints
    outer: Ints
    """The kept sample of each edge, and the one that is dropped or lies beyond a pole."""
    near: Floats
    """(n, 2) the last coordinates found on the surface."""
    far: Floats
    """(n, 2) the first found off it."""
    is_apart: Bools
    """Whether `near` is far enough from `inner` to be a vertex of its own."""

    def still_hold(self, is_inside: IsInside) -> bool:
        return bool(is_inside(self.near).all() and not is_inside(self.far).any())


def cut_edges(kept: Bools) -> tuple[Ints, Ints]:
    """The kept and the dropped sample of each edge that has one of both."""
    width = kept.shape[1]
    along = np.flatnonzero(kept[:, :-1] != kept[:, 1:])
    along += along // (width - 1)
    up = np.flatnonzero(kept[:-1] != kept[1:])
    start, end = np.concatenate([along, up]), np.concatenate([along + 1, up + width])
    starts_inside = kept.ravel()[start]
    return np.where(starts_inside, start, end), np.where(starts_inside, end, start)


def search_ends(domain: Domain, inner: Ints, outer: Ints, gaps: Ints) -> Floats:
    """(n, 2) how far along each edge a rim may be. `gaps` have the surface all around them."""
    reach = np.where(np.isin(outer, gaps), _TOWARDS_A_GAP, 1)[:, None]
    return domain.between(domain.at(inner), domain.at(outer), reach)


def find_crossings(
    domain: Domain, inner: Ints, outer: Ints, ends: Floats, is_inside: IsInside
) -> Crossings:
    """Between each `inner` sample and its coordinates in `ends`."""
    start = domain.at(inner)
    near, far = bisect(domain, start, ends, is_inside)
    length = np.abs(domain.at(outer) - start).sum(axis=1)
    is_apart = np.abs(near - start).sum(axis=1) > _AT_THE_SAMPLE * length
    return Crossings(inner, outer, near, far, is_apart)


def bisect(domain: Domain, near: Floats, far: Floats, is_inside: IsInside) -> tuple[Floats, Floats]:
    """Closes in on the boundary between (n, 2) coordinates inside it and outside it."""
    start = near
    for halvings in range(_HALVINGS):
        middle = domain.between(near, far, 0.5)
        is_done = (middle == near) | (middle == far)
        if 2**-halvings <= _AT_THE_SAMPLE:  # near 0, float32 would go on dividing
            is_done |= near == start
        if is_done.all():
            break
        inside = is_inside(middle)[:, None]
        near, far = np.where(inside, middle, near), np.where(inside, far, middle)
    return near, far
