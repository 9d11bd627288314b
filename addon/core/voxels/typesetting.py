"""Splits text into characters, and sets their glyphs in lines."""

import functools
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import GridformError
from .glyphs import Glyph, draw
from .hinting import grid_for
from .outlines import Outline, Typeface, scan
from .stencil import Stencil, check_area

Lines = list[list[str]]
"""Each character is a string, which holds any marks that combine with it."""

ALIGNMENTS = {"LEFT": 0.0, "CENTER": 0.5, "RIGHT": 1.0}
_PROFILE_HEIGHTS = np.arange(-0.3, 1, 0.02) + 0.001


@dataclass(frozen=True)
class Lettering:
    rows: int
    boldness: int = 0
    letter_spacing: int = 0
    line_spacing: float = 1.2
    alignment: str = "LEFT"


class _Placed(NamedTuple):
    glyph: Glyph
    left: int
    bottom: int
    character: int
    line: int


def split(text: str) -> Lines:
    """The characters of each line, without those that only steer other programs."""
    lines: Lines = []
    for line in unicodedata.normalize("NFC", text).expandtabs(4).splitlines():
        characters: list[str] = []
        for code in line.rstrip():
            category = unicodedata.category(code)
            if category in ("Cc", "Cf") or "VARIATION SELECTOR" in unicodedata.name(code, ""):
                continue
            if category in ("Mn", "Me") and characters:
                characters[-1] += code
            else:
                characters.append(code)
        lines.append(characters)
    return lines


def typeset(lines: Lines, typeface: Typeface, lettering: Lettering) -> Stencil:
    """A region for each character that has ink, with its "character" and "line" numbers."""
    grid = grid_for(typeface, lettering.rows, lettering.boldness)
    used = {character for line in lines for character in line}
    glyphs = {character: draw(typeface.outlines[character], grid) for character in used}
    placed = _place(lines, glyphs, typeface, lettering)
    if not placed:
        raise GridformError("The text is empty: it has no visible character")

    starts = np.array([(p.bottom, p.left) for p in placed])
    stops = starts + np.array([p.glyph.pixels.shape for p in placed])
    origin = starts.min(axis=0)
    height, width = (stops.max(axis=0) - origin).tolist()
    check_area(width, height)
    regions = np.zeros((height, width), np.int32)
    boxes = np.hstack([starts - origin, stops - origin]).tolist()
    for region, (p, (bottom, left, top, right)) in enumerate(zip(placed, boxes, strict=True), 1):
        regions[bottom:top, left:right][p.glyph.pixels] = region
    characters, line_numbers = np.array([(-1, -1), *((p.character, p.line) for p in placed)]).T
    return Stencil(regions, {"character": characters, "line": line_numbers})


def _place(
    lines: Lines, glyphs: Mapping[str, Glyph], typeface: Typeface, lettering: Lettering
) -> list[_Placed]:
    step = _Spacing(glyphs, typeface.outlines).step
    pitch = round(lettering.line_spacing * lettering.rows) + lettering.boldness // 2
    placed: list[_Placed] = []
    count = 0
    for number, line in enumerate(lines):
        pens = [0]
        for character, following in zip(line, [*line[1:], ""], strict=False):
            pens.append(pens[-1] + step(character, following) + lettering.letter_spacing)
        shift = int((pens[-1] - lettering.letter_spacing) * ALIGNMENTS[lettering.alignment])
        for index, (character, pen) in enumerate(zip(line, pens, strict=False), count):
            if (glyph := glyphs[character]).pixels.size:
                left, bottom = pen - shift + glyph.left, glyph.bottom - number * pitch
                placed.append(_Placed(glyph, left, bottom, index, number))
        count += len(line)
    return placed


class _Spacing:
    """Keeps a clear pixel between neighbours, unless the font joins them, as a script does."""

    def __init__(self, glyphs: Mapping[str, Glyph], outlines: Mapping[str, Outline]) -> None:
        self._glyphs, self._outlines = glyphs, outlines
        self.step = functools.cache(self._step)

    def _step(self, first: str, second: str) -> int:
        one, other = self._glyphs[first], self._glyphs.get(second)
        if not (other and one.pixels.size and other.pixels.size):
            return one.advance
        is_clear = one.left + one.pixels.shape[1] < one.advance + other.left
        if is_clear or (one.is_exact and other.is_exact) or self._are_joined(first, second):
            return one.advance
        rows, columns = np.nonzero(one.pixels)
        beside = rows[:, None] + (one.bottom - other.bottom) + (-1, 0, 1)
        starts = np.where(other.pixels.any(axis=1), other.pixels.argmax(axis=1), np.inf)
        starts = np.pad(starts, 1, constant_values=np.inf).take(beside + 1, mode="clip")
        reach = (columns[:, None] - starts).max() + one.left - other.left
        return int(max(one.advance, reach + 2))

    def _are_joined(self, first: str, second: str) -> bool:
        one, other = self._outlines[first], self._outlines[second]
        return bool((_reach(one.segments) + _reach(other.segments * (-1, 1))).max() > one.advance)


def _reach(segments: Floats) -> Floats:
    """How far right the ink goes at each of `_PROFILE_HEIGHTS`."""
    spans = scan(segments, _PROFILE_HEIGHTS)
    reach = np.full(len(_PROFILE_HEIGHTS), -np.inf)
    np.maximum.at(reach, spans.line, spans.stop)
    return reach
