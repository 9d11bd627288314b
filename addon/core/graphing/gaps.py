"""Undefined samples with the surface all around them, as sin(r)/r has at its centre."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .domain import Domain, Locate

_RINGS = 20
_CLOSE_RING = 4  # an undefined patch that reaches this ring is a hole, however small
_FIRST_RADIUS, _SHRINK = 1 / 8, 1 / 4  # in cells, and from one ring to the next
_TURN = 0.3  # radians from ring to ring, so that none lies along an axis or a diagonal
_TOLERANCE = 1e-5


class Gaps(NamedTuple):
    filled: Ints
    """Samples at which the surface has a limit."""
    limits: Floats
    """(filled, 3)"""
    unfilled: Ints
    """The others: poles and jumps."""


def find_gaps(domain: Domain, defined: Bools, locate: Locate, scale: Floats) -> Gaps:
    """Close in on each with rings of points. `scale` is (3,), the usual spread of the surface."""
    samples = np.flatnonzero(_with_neighbours(defined) & ~defined)
    for ring in (_CLOSE_RING, 0):
        outer = _ring(domain, samples, ring, locate)
        is_surrounded = np.isfinite(outer).all(axis=(0, 2))
        samples, outer = samples[is_surrounded], outer[:, is_surrounded]

    limits = np.full((len(samples), 3), np.nan)
    active = np.arange(len(samples))
    for ring in range(1, _RINGS):
        if not len(active):
            break
        inner = _ring(domain, samples[active], ring, locate)
        spread = np.ptp(np.concatenate([outer, inner]), axis=0)
        if ring == 1:
            first = spread
            tolerance = _TOLERANCE * np.maximum(scale, first) + 1e-10 * np.abs(inner[0])
        is_close = spread <= tolerance[active]
        has_converged = is_close.all(axis=1)
        limits[active[has_converged]] = inner[:, has_converged].mean(axis=0)
        # Close enough to a pole, cancellation can give a steady 0. So give up before that.
        is_closing = (is_close | (spread <= first[active] * 2 * 0.7**ring)).all(axis=1)
        goes_on = is_closing & ~has_converged
        active, outer = active[goes_on], inner[:, goes_on]
    has_limit = np.isfinite(limits[:, 0])
    return Gaps(samples[has_limit], limits[has_limit], samples[~has_limit])


def _ring(domain: Domain, samples: Ints, ring: int, locate: Locate) -> Floats:
    """(directions, samples, 3)"""
    places = domain.ring(domain.at(samples), _FIRST_RADIUS * _SHRINK**ring, _TURN * (ring + 1))
    return locate(places.reshape(-1, 2)).reshape(*places.shape[:2], 3)


def _with_neighbours(mask: Bools) -> Bools:
    padded = np.pad(mask, 1)
    columns = padded[:-2] | padded[1:-1] | padded[2:]
    return columns[:, :-2] | columns[:, 1:-1] | columns[:, 2:]
