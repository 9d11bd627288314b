"""Where the surface ends, on each lattice edge that runs from a kept sample to a dropped one."""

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
    """The kept and the dropped sample of each edge."""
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


def find_crossings(
    domain: Domain, inner: Ints, outer: Ints, gaps: Ints, is_inside: IsInside
) -> Crossings:
    """By bisection. `gaps` are the dropped samples that have the surface all around them."""
    start, end = domain.at(inner), domain.at(outer)
    reach = np.where(np.isin(outer, gaps), _TOWARDS_A_GAP, 1)[:, None]
    near, far = start, domain.between(start, end, reach)
    for _ in range(_HALVINGS):
        middle = domain.between(near, far, 0.5)
        if ((middle == near) | (middle == far)).all():
            break
        inside = is_inside(middle)[:, None]
        near, far = np.where(inside, middle, near), np.where(inside, far, middle)
    is_apart = np.abs(near - start).sum(axis=1) > _AT_THE_SAMPLE * np.abs(end - start).sum(axis=1)
    return Crossings(inner, outer, near, far, is_apart)
