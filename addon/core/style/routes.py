"""Routes over quads: where a value is at a level, and along chosen edges."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, blocks, pick
from .curves import Route
from .quads import Check, Quads, Sheet

_CLEARANCE = 1e-3  # of an edge. It keeps apart the points of a line that passes through a vertex


class Levels(NamedTuple):
    """Level n is where a value is `origin` + n / `scale`."""

    origin: float
    scale: float

    def of(self, values: Floats) -> Floats:
        levels = values.astype(float)
        levels -= self.origin
        levels *= self.scale
        return levels

    def bands(self, values: Floats) -> Ints:
        """The level at or below each of (n,) `values`."""
        bands = np.empty(len(values), np.int16)
        for block in blocks(len(bands)):
            bands[block] = np.floor(self.of(values[block]))
        return bands


def level_route(quads: Quads, levels: Floats, check: Check, *, has_seams: bool = False) -> Route:
    """Where the (4, n) `levels` at the corners of `quads` are whole. No quad may be a saddle.

    A link runs from a point on the side of a quad that rises through its level to the side that
    falls. `check` is told how many there will be. On a seam, two quads may differ in their levels.
    """
    bands = np.floor(levels).astype(np.int16)
    highest = bands.max(axis=0).astype(np.intp)
    totals = (highest - bands.min(axis=0)).cumsum()
    check(total := int(totals[-1:].sum()))
    at_start, at_end = bands.ravel(), np.concatenate([bands[1:], bands[:1]]).ravel()
    rising, falling = np.flatnonzero(at_start < at_end), np.flatnonzero(at_start > at_end)
    partners = _partners(pick(quads.edges.ravel(), rising), pick(quads.edges.ravel(), falling))
    if has_seams:
        across = pick(rising, partners)
        is_seam = pick(at_start, across) != pick(at_end, falling)
        partners[is_seam | (pick(at_end, across) != pick(at_start, falling))] = -1
    last = np.flatnonzero(partners < 0)  # where lines end, the falling side has points too
    partners[last] = len(rising) + np.arange(len(last))
    crossed = np.concatenate([rising, pick(falling, last)])

    start, end = pick(at_start, crossed), pick(at_end, crossed)
    lowest, counts = np.minimum(start, end).astype(np.intp) + 1, abs(end - start).astype(np.intp)
    firsts = counts.cumsum() - counts
    sides = np.arange(len(crossed)).repeat(counts)
    points = np.arange(len(sides))

    # Links are numbered by quad and then by level, so one offset a side finds all of its own.
    link_offsets, point_levels = totals - highest - 1, lowest - firsts
    leaving = pick(link_offsets, crossed) + point_levels
    arriving = np.full(len(crossed), total)  # past the links, for the points that start a line
    arriving[partners] = pick(link_offsets, falling) + pick(point_levels, partners)
    link_ends = np.empty(total + len(points), np.intp)
    link_ends[points + pick(arriving, sides)] = points
    following = pick(link_ends, points + pick(leaving, sides))
    following[total:] = -1

    ends = np.array([crossed, crossed + len(totals)])
    shares = _shares(pick(levels.ravel(), ends), lowest, sides, points - pick(firsts, sides))
    return Route(quads.vertices, quads.uvs, ends, sides, shares, following)


def _shares(ends: Floats, lowest: Ints, sides: Ints, steps: Ints) -> Floats:
    """How far along its side each point is, if it is `steps` above that side's `lowest` level."""
    start, end = ends
    shares = steps.astype(np.float32)
    shares += pick((lowest - start).astype(np.float32), sides)
    shares /= pick((end - start).astype(np.float32), sides)
    np.maximum(shares, _CLEARANCE, out=shares)  # `clip` takes three times as long
    return np.minimum(shares, 1 - _CLEARANCE, out=shares)


def edge_route(sheet: Sheet, corners: Ints) -> Route:
    """Along the edges from the first to the second of `corners` that `Sheet.around` gave."""
    vertices, each = sheet.vertices.take(corners).astype(np.intp), np.arange(corners.shape[1])
    following = _partners(vertices[0], vertices[1])
    last = np.flatnonzero(following < 0)
    following[last] = len(each) + np.arange(len(last))
    following, sides = np.append(following, np.full(len(last), -1)), np.append(each, last)
    ends, shares = np.array([each, each + len(each)]), (following < 0).astype(np.float32)
    return Route(vertices, sheet.uvs.take(corners[:2]), ends, sides, shares, following)


def _partners(entries: Ints, exits: Ints) -> Ints:
    """For each of the `exits`, a place in `entries` with the same number, or -1.

    No place is given twice: of exits with the same number, only one has a partner.
    """
    places = np.empty(max(entries.max(initial=0), exits.max(initial=0)) + 1, np.intp)
    places[exits] = each = np.arange(len(exits))
    is_joined = pick(places, exits) == each
    places[entries] = np.arange(len(entries))
    partners = pick(places, exits)
    is_joined &= entries.take(partners, mode="clip") == exits
    partners[~is_joined] = -1
    return partners
