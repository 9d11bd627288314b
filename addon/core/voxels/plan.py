"""A stencil seen from above: the flat meshes that cover it, and the rim around its ink.

Points are numbered row by row. A pixel has the number of the point at its lower left. The corner of
a pixel is named by a key: twice its point, plus 1 if the pixel is above that point.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import TWICE, Array, Floats, Ints
from .triangulation import by_column, triangulate

_OUTSIDE = -1
# Where two voxels meet only along an edge, each gets its own copy of that edge. One copy is moved
# by this much, or STL, which has positions but no indices, would join them again.
_NUDGE = 5e-4

_SW, _SE, _NW, _NE = 1, 2, 4, 8  # a bit for each pixel around a point
_EAST, _NORTH, _WEST, _SOUTH = range(4)
_WAYS = np.zeros(16, int)
"""Which way the rim leaves a vertex, for each set of pixels that the vertex may touch."""
_WAYS[[_NE, _NE | _NW, _NE | _NW | _SW]] = _EAST
_WAYS[[_NW, _NW | _SW, _NW | _SW | _SE]] = _NORTH
_WAYS[[_SW, _SW | _SE, _SW | _SE | _NE]] = _WEST
_WAYS[[_SE, _SE | _NE, _SE | _NE | _NW]] = _SOUTH


class Cover(NamedTuple):
    points: Floats
    """(2, vertices) x and y."""
    faces: Sequence[Ints]
    """(corners, faces) vertices, anticlockwise. Those of a square start at its lower left."""
    regions: Ints
    """(faces,)"""
    vertices: Ints
    """The vertex for each corner key."""
    places: Ints
    """(vertices,) the point of each."""
    touched: Ints
    """(vertices,) bits for the pixels around it that have it as a corner."""


class Rim(NamedTuple):
    """Edges with ink on their left and none on their right. Each field is (edges,)."""

    starts: Ints
    ends: Ints
    """Corner keys."""
    regions: Ints
    axes: Ints
    """The axis that each runs along."""
    following: Ints
    """The edge that starts where each ends."""


class Plan:
    """With `merged`, faces have corners only where the border of a region turns or forks."""

    def __init__(self, regions: Ints, *, merged: bool) -> None:
        rows, columns = regions.shape
        padded = np.full((rows + 3, columns + 2), _OUTSIDE, regions.dtype)
        padded[1 : rows + 1, 1:-1] = regions
        self._pixels, self._width, self._merged = padded.ravel(), columns + 2, merged
        self._nudge = max(_NUDGE, 4 * (max(rows, columns) + 1) * 2.0**-23)  # seen in float32
        if merged:
            sw, se, nw, ne = self._around(self._pixels)
            self._corners = (((sw != se) | (nw != ne)) & ((sw != nw) | (se != ne))).nonzero()[0]

    def cover(self, *, ink: bool) -> Cover:
        """Over the set pixels, or over the blank ones, which get no second vertex at a contact."""
        is_covered = self._pixels > 0 if ink else self._pixels == 0
        sw, se, nw, ne = self._around(is_covered.view(np.uint8))
        bits = sw + _SE * se + _NW * nw + _NE * ne
        points = self._corners[bits[self._corners] > 0] if self._merged else (bits > 0).nonzero()[0]
        touched = bits.take(points)
        vertices, contacts = np.empty(2 * len(bits), np.int32), points[:0]
        vertices.view(np.int64)[points] = np.arange(0, len(points) * TWICE, TWICE, dtype=np.int64)
        if ink and len(shared := ((touched == _SW | _NE) | (touched == _SE | _NW)).nonzero()[0]):
            contacts, upper = points[shared], touched[shared] & (_NW | _NE)
            touched[shared] -= upper
            touched = np.concatenate([touched, upper])
            vertices[2 * contacts + 1] = np.arange(len(points), len(touched))

        _, _, west, east = self._around(self._pixels)
        if self._merged:
            keys, regions = triangulate(west, east, self._corners, self._width, ink=ink)
            faces = list(vertices.take(keys))
        else:
            pixels, above = ne.view(bool).nonzero()[0], 2 * self._width
            regions, keys = east.take(pixels), 2 * pixels
            faces = [vertices[at:].take(keys) for at in (1, 3, above + 2, above)]

        places = np.concatenate([points, contacts])
        xy, narrow = np.empty((2, len(places)), np.float32), places.astype(np.int32)
        xy[1] = y = narrow // self._width
        xy[0] = narrow - y * self._width
        if len(contacts):  # the copies move across their voxel's diagonal, which keeps the volume
            xy[0, len(points) :] += np.where(ne[contacts], self._nudge, -self._nudge)
            xy[1, len(points) :] -= self._nudge
        return Cover(xy, faces, regions, vertices, places, touched)

    def rim(self, ink: Cover) -> Rim:
        """In the order of the vertices of the `ink` cover. At most one edge leaves each."""
        leavers, width = (ink.touched != _SW | _SE | _NW | _NE).nonzero()[0], self._width
        points, ways = ink.places.take(leavers), _WAYS.take(ink.touched.take(leavers))
        if self._merged:
            reached = self._next_corners(points, ways)
        else:
            reached = points + np.array([1, width, -1, -width]).take(ways)
        starts = 2 * points + (ways <= _NORTH)
        ends = 2 * reached + ((ways == _EAST) | (ways == _SOUTH))
        regions = self._pixels.take(points + np.array([width + 1, width, 0, 1]).take(ways))
        leaving = np.empty(len(ink.places), int)
        leaving[leavers] = np.arange(len(leavers))
        return Rim(starts, ends, regions, ways & 1, leaving.take(ink.vertices.take(ends)))

    def _next_corners(self, points: Ints, ways: Ints) -> Ints:
        """From each of some corners, the next one along its row or column."""
        corners = self._corners
        upwards = by_column(corners, self._width)
        neighbours = np.empty((4, len(corners)), corners.dtype)
        neighbours[_EAST, :-1], neighbours[_WEST, 1:] = corners[1:], corners[:-1]
        neighbours[_NORTH, upwards[:-1]] = corners[upwards[1:]]
        neighbours[_SOUTH, upwards[1:]] = corners[upwards[:-1]]
        return neighbours[ways, corners.searchsorted(points)]

    def _around(self, pixels: Array) -> tuple[Array, ...]:
        """The pixels to the south-west, south-east, north-west and north-east of each point."""
        count = len(pixels) - 2 * self._width
        return tuple(pixels[at : at + count] for at in (0, 1, self._width, self._width + 1))
