"""A label as triangles. Points of a picture are complex numbers: x + yi."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from ..blender import font_library
from ..core.arrays import Array, Ints
from ..core.text import characters, shaping
from ..core.text import font as text_font
from . import markup

_CAPITALS = 0.73  # their height, in ems
_WEIGHT = 450  # a render blends edges in linear light, which thins dark text
_HALO, _HALO_TOLERANCE = 0.075, 0.015  # in ems
_HALO_END = _HALO * np.array([-1j, 1, 1j])  # anticlockwise, or Solid view would show it black
_HALO_TRIANGLES = np.array([(0, 1, 2), (0, 2, 3), (0, 3, 5), (3, 4, 5)])


class TextMesh(NamedTuple):
    """In ems, around the middle of a line of capitals."""

    points: Array
    triangles: Ints
    half: complex
    """Half the width and height of a rectangle around it."""


@functools.lru_cache(512)
def lettering(text: str) -> TextMesh:
    return _set(text, _filled)


@functools.lru_cache(512)
def halo(text: str) -> TextMesh:
    """A band along the outlines of its `lettering`."""
    return _set(text, _stroked)


def _set(text: str, draw: Callable[[text_font.Font, int], tuple[Array, Ints]]) -> TextMesh:
    fonts, pen, count = font_library.font_stack(weight=_WEIGHT), 0.0, 0
    points: list[Array] = [np.empty(0, complex)]
    triangles: list[Ints] = [np.empty((0, 3), np.int32)]
    for run in markup.runs(" ".join(text.splitlines())):
        end = 0.0
        for line in characters.split(run.text):
            for (font, _, glyphs), start, _ in shaping.shape(line, fonts):
                for glyph, x, y in glyphs:
                    corners, faces = draw(font, glyph)
                    origin = complex(pen, run.rise - _CAPITALS / 2)
                    points.append(origin + run.size * (corners + complex(start + x, y)))
                    triangles.append(faces + count)
                    count, end = count + len(corners), max(end, start + x + font.advance(glyph))
        pen += run.size * end
    every = np.concatenate(points) - pen / 2
    half = complex(pen / 2, abs(every.imag).max(initial=_CAPITALS / 2))
    return TextMesh(every, np.concatenate(triangles), half)


@functools.lru_cache(512)
def _filled(font: text_font.Font, glyph: int) -> tuple[Array, Ints]:
    """The strokes of a glyph may overlap, so ink is where the winding number is not zero."""
    segments = font.contours([glyph])[0].segments
    if not len(segments):
        return np.empty(0, complex), np.empty((0, 3), np.int32)
    edges = np.arange(2 * len(segments)).reshape(-1, 2).tolist()
    found: Any = delaunay_2d_cdt(segments.reshape(-1, 2).tolist(), edges, [], 0, 1e-5, False)
    points = np.array([complex(*point) for point in found[0]])
    triangles = np.array(found[2], np.int32).reshape(-1, 3)
    starts, ends = (segments @ (1, 1j)).T
    middles = points[triangles].mean(axis=1, keepdims=True)
    turning = np.angle((ends - middles) * (starts - middles).conj()).sum(axis=1)
    return points, triangles[abs(turning) > np.pi]


@functools.lru_cache(512)
def _stroked(font: text_font.Font, glyph: int) -> tuple[Array, Ints]:
    """A hexagon around each stretch of the outline that is nearly straight."""
    segments = font.contours([glyph])[0].segments
    runs: list[list[complex]] = []
    for start, end in (segments @ (1, 1j)).tolist():
        if runs and runs[-1][-1] == start and _is_straight([*runs[-1], end]):
            runs[-1].append(end)
        elif start != end:
            runs.append([start, end])
    starts, ends = (np.array([run[n] for run in runs], complex)[:, None] for n in (0, -1))
    around = (ends - starts) / abs(ends - starts) * _HALO_END
    triangles = _HALO_TRIANGLES + 6 * np.arange(len(runs))[:, None, None]
    return np.hstack([ends + around, starts - around]).ravel(), triangles.reshape(-1, 3)


def _is_straight(points: list[complex]) -> bool:
    first, chord = points[0], points[-1] - points[0]
    if not chord:
        return False
    nearest = (first + chord * min(max(((p - first) / chord).real, 0), 1) for p in points)
    return all(abs(a - b) < _HALO_TOLERANCE for a, b in zip(points, nearest, strict=True))
