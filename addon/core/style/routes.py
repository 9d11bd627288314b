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

    A link runs from the side of a quad that rises through its level to a point on the side that
    falls. So a tube rests on the face that it has just crossed, as in saved files. `check` is told
    how many links there will be. On a seam, two quads may differ in their levels.
    """
    bands = np.floor(levels).astype(np.int16)
    highest = bands.max(axis=0).astype(np.intp)
    totals = (highest - bands.min(axis=0)).cumsum()
    check(total := int(totals[-1:].sum()))
    at_start, at_end = bands.ravel(), np.concatenate([bands[1:], bands[:1]]).ravel()
    rising, falling = np.flatnonzero(at_start < at_end), np.flatnonzero(at_start > at_end)
    partners = _partners(pick(quads.edges.ravel(), falling), pick(quads.edges.ravel(), rising))
    if has_seams:
        across = pick(falling, partners)
        is_seam = pick(at_start, across) != pick(at_end, rising)
        partners[is_seam | (pick(at_end, across) != pick(at_start, rising))] = -1
    first = np.flatnonzero(partners < 0)  # where lines start, the rising side has points too
    partners[first] = len(falling) + np.arange(len(first))
    crossed = np.concatenate([falling, pick(rising, first)])

    start, end = pick(at_start, crossed), pick(at_end, crossed)
    lowest, counts = np.minimum(start, end).astype(np.intp) + 1, abs(end - start).astype(np.intp)
    firsts = counts.cumsum() - counts
    sides = np.arange(len(crossed)).repeat(counts)
    points = np.arange(len(sides))

    # Links are numbered by quad and then by level, so one offset a side finds all of its own.
    link_offsets, point_levels = totals - highest - 1, lowest - firsts
    arriving = pick(link_offsets, crossed) + point_levels
    leaving = np.full(len(crossed), total)  # past the links, for the points that end a line
    leaving[partners] = pick(link_offsets, rising) + pick(point_levels, partners)
    link_ends = np.full(total + len(points), -1, np.intp)
    link_ends[points[:total] + pick(arriving, sides[:total])] = points[:total]
    following = pick(link_ends, points + pick(leaving, sides))

    ends = np.array([crossed, crossed + len(totals)])
    shares = _shares(pick(levels.ravel(), ends), lowest, sides, points - pick(firsts, sides))
    vertices, uvs = quads.triangles_along(ends), pick(quads.uvs.ravel(), ends)
    return Route(vertices, uvs, sides, shares, following)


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
    shares = (following < 0).astype(np.float32)
    return Route(vertices, sheet.uvs.take(corners[:2]), sides, shares, following)


def _partners(offered: Ints, wanted: Ints) -> Ints:
    """For each of the `wanted` numbers, a place in `offered` that has it, or -1.

    No place is given twice: of equal wanted numbers, only one has a partner.
    """
    places = np.empty(max(offered.max(initial=0), wanted.max(initial=0)) + 1, np.intp)
    places[wanted] = each = np.arange(len(wanted))
    is_joined = pick(places, wanted) == each
    places[offered] = np.arange(len(offered))
    partners = pick(places, wanted)
    is_joined &= offered.take(partners, mode="clip") == wanted
    partners[~is_joined] = -1
    return partners
