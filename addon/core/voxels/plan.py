"""The faces of a stencil seen from above, with the corner keys of `triangulation`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Ints
from .triangulation import triangulate


class Patch(NamedTuple):
    """Faces that lie square to one axis."""

    faces: Ints
    """(faces, corners)"""
    regions: Ints
    """(faces,)"""
    axis: int


class Plan:
    """With `merged`, faces have corners only where the border of a region turns or forks."""

    def __init__(self, regions: Ints, *, merged: bool) -> None:
        self._regions, self._merged = regions, merged
        padded = np.full(np.add(regions.shape, 2), -1, np.int32)
        padded[1:-1, 1:-1] = regions
        self._blank = padded <= 0
        self.width = width = regions.shape[1] + 1
        self._pixel_corners = 1, 3, 2 * width + 2, 2 * width
        if merged:
            sw, se, nw, ne = _around(padded)
            self._is_corner = ~(((sw == se) & (nw == ne)) | ((sw == nw) & (se == ne)))
            self._triangles, self._triangle_regions = triangulate(regions, self._is_corner)

    def contacts(self) -> tuple[Bools, Bools]:
        """The points at which just two set pixels meet, and those with one to their north-east."""
        sw, se, nw, ne = _around(~self._blank)
        return ((sw == ne) & (se == nw) & (sw != se)).ravel(), ne.ravel()

    def cover(self, *, ink: bool) -> Patch:
        """Anticlockwise faces over the set pixels, or over the blank ones."""
        if self._merged:
            chosen = (self._triangle_regions > 0) == ink
            return Patch(self._triangles[chosen], self._triangle_regions[chosen], 2)
        pixels = np.flatnonzero(self._regions > 0 if ink else self._regions == 0)
        keys = self._keys(pixels)
        faces = np.stack([keys + corner for corner in self._pixel_corners], axis=1)
        return Patch(faces, self._regions.take(pixels), 2)

    def borders(self) -> Iterator[Patch]:
        """Edges with ink on their left and none on their right, one direction at a time."""
        blank = self._blank
        beyond = blank[:-2, 1:-1], blank[1:-1, 2:], blank[2:, 1:-1], blank[1:-1, :-2]
        for side, is_open in enumerate(beyond):
            pixels = np.flatnonzero(is_open > blank[1:-1, 1:-1])
            if self._merged and side % 2:  # the nth start and the nth end must make one edge
                pixels = pixels[np.argsort(pixels % (self.width - 1), kind="stable")]
            keys, regions = self._keys(pixels), self._regions.take(pixels)
            starts, ends = (keys + self._pixel_corners[c % 4] for c in (side, side + 1))
            if self._merged:
                begins, stops = (self._is_corner.ravel()[k // 2] for k in (starts, ends))
                starts, ends, regions = starts[begins], ends[stops], regions[begins]
            yield Patch(np.stack([starts, ends], axis=1), regions, 1 - side % 2)

    def _keys(self, pixels: Ints) -> Ints:
        """For the lower left point of each. A row has one point more than it has pixels."""
        return 2 * (pixels + pixels // (self.width - 1))


def _around(padded: Array) -> tuple[Array, Array, Array, Array]:
    """The pixels to the south-west, south-east, north-west and north-east of each point."""
    return padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:]
