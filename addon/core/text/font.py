"""One font at one weight, as HarfBuzz reads it.

Debian's Blender makes uharfbuzz run the system's HarfBuzz, so no call here is newer than 10.2.
"""

import functools
import itertools
import struct
import unicodedata
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb

from ..arrays import Floats, Ints

_EM = 2**14  # HarfBuzz places glyphs at whole numbers
_FLATNESS = 4e-4  # ems that a straight piece may stray from its curve
_MOST_PIECES = 32  # of one curve
_CONTEXT = 5  # code points that HarfBuzz reads on each side of a run


class Box(NamedTuple):
    left: float = 0.0
    bottom: float = 0.0
    right: float = 0.0
    top: float = 0.0


class Contours(NamedTuple):
    """In ems. Ink is where the winding number is not zero, and outer contours run anticlockwise."""

    segments: Floats
    """(n, 2, 2) start and end of each straight piece."""
    starts: list[int]
    """The first segment of each contour."""
    box: Box


_BLANK = Contours(np.empty((0, 2, 2)), [], Box())


class PlacedGlyph(NamedTuple):
    """In ems, from the left end of a run."""

    glyph: int
    source: int
    """The index of the first code point that it stands for."""
    x: float
    y: float


class Font:
    def __init__(self, data: hb.Blob, key: Hashable, weight: int) -> None:
        """`data` is TrueType or OpenType. Of a collection, the first font is taken."""
        self.key, self.nbytes = (key, weight), len(data)
        self._font = hb.Font(hb.Face(data))
        self._font.scale = _EM, _EM
        self._font.set_variations({"wght": weight})
        self._contours: dict[int, Contours] = {}

    @functools.cached_property
    def has_weights(self) -> bool:
        return any(axis.tag == "wght" for axis in self._font.face.axis_infos)

    def glyph(self, code: str) -> int:
        """The glyph for a code point before shaping, or 0."""
        return self._font.get_nominal_glyph(ord(code)) or 0

    def draws(self, code: str) -> bool:
        """Some fonts claim letters that they leave blank."""
        if not (glyph := self.glyph(code)):
            return False
        extents = self._font.get_glyph_extents(glyph)
        return bool(extents and extents.width) or unicodedata.category(code)[0] not in "LNP"

    def advance(self, glyph: int) -> float:
        return self._font.get_glyph_h_advance(glyph) / _EM

    def shape(
        self, line: str, run: range, script: str, *, is_rtl: bool, ligatures: bool
    ) -> tuple[list[PlacedGlyph], float]:
        """The glyphs of part of a line from left to right, and its width."""
        first = max(run.start - _CONTEXT, 0)
        buffer = hb.Buffer()
        codes = list(map(ord, line[first : run.stop + _CONTEXT]))
        buffer.add_codepoints(codes, run.start - first, len(run))
        buffer.direction, buffer.script = "rtl" if is_rtl else "ltr", script or "Zyyy"
        buffer.language = "und"  # or the computer's own would choose among a font's forms
        buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
        hb.shape(self._font, buffer, None if ligatures else {"liga": False, "clig": False})
        glyphs, pen = [], 0
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or [], strict=True):
            if info.codepoint:
                x, y = (pen + place.x_offset) / _EM, place.y_offset / _EM
                glyphs.append(PlacedGlyph(info.codepoint, first + info.cluster, x, y))
                pen += place.x_advance
        return glyphs, pen / _EM

    def contours(self, glyphs: Sequence[int]) -> list[Contours]:
        self.trace(glyphs)
        return [self._contours[glyph] for glyph in glyphs]

    def trace(self, glyphs: Sequence[int]) -> None:
        """Keeps the contours of those that are new."""
        pen, drawn = _Pen(), {}
        for glyph in {*glyphs} - self._contours.keys():
            start = len(pen.cubics), len(pen.starts)
            self._font.draw_glyph(glyph, _DRAW, pen)
            if len(pen.cubics) > start[0]:
                drawn[glyph] = start
            else:
                self._contours[glyph] = _BLANK
        if not drawn:
            return
        cubics = np.frombuffer(b"".join(pen.cubics)).reshape(-1, 4, 2)
        ends, firsts = _flattened(np.multiply(cubics.transpose(1, 2, 0), 1 / _EM, order="C"))
        (x0, y0), (x1, y1) = ends
        bounds = firsts.take([cubic for cubic, _ in drawn.values()])
        areas = np.add.reduceat(x0 * y1 - x1 * y0, bounds).tolist()
        low, high = (f.reduceat(ends[0], bounds, axis=1).tolist() for f in (np.minimum, np.maximum))
        offsets, segments = firsts.tolist(), ends.transpose(2, 0, 1)
        spans = itertools.pairwise([*drawn.values(), (len(cubics), len(pen.starts))])
        for glyph, ((cubic, contour), (next_cubic, next_contour)), area, box in zip(
            drawn, spans, areas, map(Box, *low, *high), strict=True
        ):
            own = segments[offsets[cubic] : offsets[next_cubic]]
            starts = [offsets[start] - offsets[cubic] for start in pen.starts[contour:next_contour]]
            if area < 0:  # TrueType runs clockwise
                own = own[::-1, ::-1]
                starts = [len(own) - stop for stop in [*starts[1:], len(own)]][::-1]
            self._contours[glyph] = Contours(own, starts, box)


@functools.lru_cache(4096)
def script_of(code: str) -> str:
    """Its ISO 15924 tag, or nothing for what many scripts share, such as digits."""
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(code)])
    buffer.guess_segment_properties()
    return buffer.script or ""


class _Pen:
    """Keeps lines and curves alike as cubics. HarfBuzz closes each contour."""

    def __init__(self) -> None:
        self.cubics: list[bytes] = []
        """Each is the x and y of four control points."""
        self.starts: list[int] = []
        self.at = 0.0, 0.0


_packed = struct.Struct("8d").pack


def _move(x: float, y: float, pen: _Pen) -> None:
    pen.starts.append(len(pen.cubics))
    pen.at = x, y


def _line(x: float, y: float, pen: _Pen) -> None:
    (x0, y0), pen.at = pen.at, (x, y)
    dx, dy = (x - x0) / 3, (y - y0) / 3
    pen.cubics.append(_packed(x0, y0, x0 + dx, y0 + dy, x - dx, y - dy, x, y))


def _quadratic(x1: float, y1: float, x: float, y: float, pen: _Pen) -> None:
    (x0, y0), pen.at, u, v = pen.at, (x, y), 2 * x1, 2 * y1
    pen.cubics.append(_packed(x0, y0, (x0 + u) / 3, (y0 + v) / 3, (x + u) / 3, (y + v) / 3, x, y))


def _cubic(x1: float, y1: float, x2: float, y2: float, x: float, y: float, pen: _Pen) -> None:
    pen.cubics.append(_packed(*pen.at, x1, y1, x2, y2, x, y))
    pen.at = x, y


_DRAW = hb.DrawFuncs()
_DRAW.set_move_to_func(_move)
_DRAW.set_line_to_func(_line)
_DRAW.set_quadratic_to_func(_quadratic)
_DRAW.set_cubic_to_func(_cubic)


def _flattened(cubics: Floats) -> tuple[Floats, Ints]:
    """Straight pieces of (4, 2, cubics) curves, as many as Wang's formula asks for.

    Returns their (2, 2, n) starts and ends, and (cubics + 1,) where those of each curve start.
    """
    a, b, c, d = cubics
    bend = a - 2 * b + c
    sharpest = np.maximum(np.hypot(*bend), np.hypot(*(b - 2 * c + d)))
    counts = np.ceil(np.sqrt(sharpest * (0.75 / _FLATNESS)))
    counts = np.minimum(np.maximum(counts, 1), _MOST_PIECES).astype(int)
    firsts = np.concatenate([[0], counts.cumsum()])
    t = (np.arange(firsts[-1]) - firsts[:-1].repeat(counts)) / counts.repeat(counts)
    a0, a1, a2, a3 = np.array([a, 3 * (b - a), 3 * bend, d - a + 3 * (b - c)]).repeat(counts, 2)
    ends = np.empty((2, 2, len(t)))
    ends[0] = a0 + t * (a1 + t * (a2 + t * a3))
    ends[1, :, :-1] = ends[0, :, 1:]
    ends[1][:, firsts[1:] - 1] = d
    return ends, firsts
