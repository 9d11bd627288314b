"""Undefined samples with the surface all around them, as sin(r)/r has at its centre."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .domain import Domain, Locate

_RINGS = 20
_CLOSE_RADIUS = 2**-11  # in cells. An undefined patch that reaches this far is a hole
_FIRST_RADIUS = 2**-10  # of the ranges. Closer in, cancellation soon spoils (1 - cos(x))/x^2
_FIRST_CELLS = 1 / 8, 1 / 2  # the least and most that this may be
_SHRINK = 1 / 4  # from one ring to the next
_CLOSING = 0.7  # the slowest that the spread of a ring may shrink with it
_TURNS = 0.27, 0.55  # radians, by turns, so that no ring lies along an axis or a diagonal
_TOLERANCE = 1e-5
_TANGENTS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])
_POWERS = np.array([1.5, 2, 3, 4])
_CURVE_RADIUS = 2**-6  # at most, in the formula's units
_CURVE_SLACK = 10  # times the tolerance


class Gaps(NamedTuple):
    filled: Ints
    """Samples at which the surface has a limit."""
    limits: Floats
    """(filled, 3)"""
    unfilled: Ints
    """The others: poles and jumps."""


def find_gaps(domain: Domain, defined: Bools, locate: Locate, scale: Floats) -> Gaps:
    """`scale` is (3,), the usual spread of the surface."""
    samples = np.flatnonzero(_with_neighbours(defined) & ~defined)
    # Most lie along the rim of a hole, which one point beside each is enough to show.
    for directions in (1, 8):
        ring = locate(domain.ring(domain.at(samples), _CLOSE_RADIUS, _TURNS[0], directions))
        samples = samples[np.isfinite(ring).all(axis=(0, 2))]
        if not len(samples):
            return Gaps(samples, np.empty((0, 3)), samples)

    limits, tolerance = _limits(domain, domain.at(samples), locate, scale)
    has_limit = np.isfinite(limits[:, 0])
    # The curves would run close beside a line of gaps, where a formula may well cancel.
    neighbours = samples[:, None] + (1, -1, len(domain.u), -len(domain.u))
    lone = np.flatnonzero(has_limit & ~np.isin(neighbours, samples).any(axis=1))
    errors = _errors_on_curves(domain, domain.at(samples[lone]), limits[lone], locate)
    allowed = np.maximum(_CLOSING * errors[0], _CURVE_SLACK * tolerance[lone])
    has_limit[lone] = (errors[1] <= allowed).all(axis=1)
    return Gaps(samples[has_limit], limits[has_limit], samples[~has_limit])


def _limits(
    domain: Domain, centres: Floats, locate: Locate, scale: Floats
) -> tuple[Floats, Floats]:
    """(centres, 3) what rings of points close in on, or NaN, and to what tolerance."""
    first_radius = np.clip(_FIRST_RADIUS * min(domain.shape), *_FIRST_CELLS)

    def estimates(centres: Floats, ring: int) -> Floats:
        """(directions, centres, 3), each carried on to the centre in a straight line."""
        places = domain.ring(centres, first_radius * _SHRINK**ring, _TURNS[ring % 2])
        far, halfway = locate(np.stack([places, (places + centres) / 2]))
        return 2 * halfway - far

    limits = np.full((len(centres), 3), np.nan)
    active, outer = np.arange(len(centres)), estimates(centres, 0)
    for ring in range(1, _RINGS):
        inner = estimates(centres[active], ring)
        spread = np.ptp(np.concatenate([outer, inner]), axis=0)
        if ring == 1:
            first = spread
            tolerance = _TOLERANCE * np.maximum(scale, first) + 1e-10 * np.abs(inner[0])
        is_close = spread <= tolerance[active]
        has_converged = is_close.all(axis=1)
        limits[active[has_converged]] = inner[:, has_converged].mean(axis=0)
        # Close enough to a pole, cancellation can give a steady 0. So give up before that.
        is_closing = (is_close | (spread <= first[active] * 4 * _CLOSING**ring)).all(axis=1)
        goes_on = is_closing & ~has_converged
        active, outer = active[goes_on], inner[:, goes_on]
        if not len(active):
            break
    return limits, tolerance


def _errors_on_curves(domain: Domain, centres: Floats, limits: Floats, locate: Locate) -> Floats:
    """(2, centres, 3) how far the surface is from `limits` at two radii, the smaller last.

    The curves are the likes of y = x^2, which slip between the points of every ring.
    """
    low, high = domain.bounds
    # With powers of two, the points of a diagonal lie exactly on it.
    first = 2 ** np.floor(np.log2(min(*np.abs(domain.cell) * _FIRST_CELLS[0], _CURVE_RADIUS)))
    errors = []
    for radius in (first, first * _SHRINK**2):
        bends = np.concatenate([[0], radius**_POWERS, -(radius**_POWERS)])
        offsets = radius * _TANGENTS + bends[:, None, None] * _TANGENTS[:, ::-1] * (-1, 1)
        places = centres + offsets[:, :, None]
        points = locate(places)  # (bends, tangents, centres, 3)
        is_inside = ((low <= places) & (places <= high)).all(axis=3, keepdims=True)
        counts = is_inside & np.isfinite(points[0])
        errors.append(np.fmax.reduce(np.abs(points - limits), (0, 1), where=counts, initial=0))
    return np.array(errors)


def _with_neighbours(mask: Bools) -> Bools:
    padded = np.zeros((mask.shape[0] + 2, mask.shape[1] + 2), bool)
    padded[1:-1, 1:-1] = mask
    columns = padded[:-2] | padded[1:-1] | padded[2:]
    return columns[:, :-2] | columns[:, 1:-1] | columns[:, 2:]
