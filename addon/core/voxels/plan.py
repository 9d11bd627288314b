"""A stencil seen from above: the flat meshes that cover it, and the rim around its ink.

Points are numbered row by row. A pixel has the number of the point at its lower left. The corner of
a pixel is named by a key: twice its point, plus 1 if the pixel is above that point.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints
from .triangulation import triangulate

_OUTSIDE = -1
# Where two voxels meet only along an edge, each gets its own copy of that edge. One copy is moved
# by this much, or STL, which has positions but no indices, would join them again.
_NUDGE = 5e-4


class Cover(NamedTuple):
    points: Floats
    """(2, vertices) x and y."""
    faces: Ints
    """(corners, faces) vertices, anticlockwise. Those of a square start at its lower left."""
    regions: Ints
    """(faces,)"""
    vertices: Ints
    """The vertex for each corner key."""


class Rim(NamedTuple):
    """Edges with ink on their left and none on their right. Each field is (edges,)."""

    starts: Ints
    ends: Ints
    """Corner keys."""
    regions: Ints
    axes: Ints
    """The axis that each runs along."""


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
            self._is_corner = ((sw != se) | (nw != ne)) & ((sw != nw) | (se != ne))

    def cover(self, *, ink: bool) -> Cover:
        """Over the set pixels, or over the blank ones, which get no second vertex at a contact."""
        sw, se, nw, ne = self._around(self._pixels > 0 if ink else self._pixels == 0)
        _, _, west, east = self._around(self._pixels)
        is_used = sw | se | nw | ne
        if self._merged:
            is_used &= self._is_corner
            keys, regions = triangulate(west, east, self._is_corner, self._width, ink=ink)
        else:
            pixels, above = ne.nonzero()[0], 2 * self._width
            keys, regions = 2 * pixels + [[1], [3], [above + 2], [above]], east.take(pixels)

        points = is_used.nonzero()[0]
        contacts = ((sw == ne) & (se == nw) & (sw != se)).nonzero()[0] if ink else points[:0]
        vertices = np.empty(2 * len(is_used), np.int32)
        # Both keys of a point are set at once.
        vertices.view(np.int64)[points] = np.arange(len(points), dtype=np.int64) * (2**32 + 1)
        vertices[2 * contacts + 1] = np.arange(len(points), len(points) + len(contacts))

        places = np.concatenate([points, contacts])
        y = places // self._width
        xy = np.array([places - y * self._width, y], np.float32)
        # The copies move across their voxel's diagonal, which keeps the volume.
        xy[0, len(points) :] += np.where(ne[contacts], self._nudge, -self._nudge)
        xy[1, len(points) :] -= self._nudge
        return Cover(xy, vertices.take(keys).astype(int), regions, vertices)

    def rim(self) -> Rim:
        _, se, nw, ne = self._around(self._pixels)
        _, *is_across, is_ink = self._around(self._pixels > 0)
        parts = []
        for axis, (step, across) in enumerate(((1, se), (self._width, nw))):
            lows = (is_ink != is_across[axis]).nonzero()[0]
            highs = lows + step
            if self._merged:  # the nth low end and the nth high end must make one edge
                lows, highs = (ends[self._is_corner[ends]] for ends in (lows, highs))
                lows, highs = (ends[(ends % step).argsort(kind="stable")] for ends in (lows, highs))
            is_north_east = is_ink[lows]
            regions = np.maximum(ne[lows], across[lows])
            if axis:
                starts, ends, is_reversed = 2 * lows + 1, 2 * highs, is_north_east
            else:
                starts, ends = 2 * lows + is_north_east, 2 * highs + is_north_east
                is_reversed = ~is_north_east
            starts, ends = np.where(is_reversed, ends, starts), np.where(is_reversed, starts, ends)
            parts.append((starts, ends, regions, np.full(len(lows), axis)))
        return Rim(*map(np.concatenate, zip(*parts, strict=True)))

    def _around(self, pixels: Array) -> tuple[Array, ...]:
        """The pixels to the south-west, south-east, north-west and north-east of each point."""
        count = len(pixels) - 2 * self._width
        return tuple(pixels[at : at + count] for at in (0, 1, self._width, self._width + 1))
