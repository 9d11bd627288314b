"""Splits text into characters, and sets their glyphs in lines."""

import functools
import itertools
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import GridformError
from .glyphs import Glyph, draw
from .metrics import measure, native_rows, rounded
from .outlines import Outline, Typeface, is_mark, scan
from .stencil import Stencil, check_area

Lines = list[list[str]]
"""Each character is a string, which holds any marks that combine with it."""

MAX_CHARACTERS = 100_000
ALIGNMENTS = {"LEFT": 0.0, "CENTER": 0.5, "RIGHT": 1.0}
_LONGEST_CHARACTER = 8  # code points; no script stacks so many marks
_MODIFIERS = "VARIATION SELECTOR", "EMOJI MODIFIER"
_PROFILE_HEIGHTS = np.arange(-0.3, 1, 0.02) + 0.001


@dataclass(frozen=True)
class Lettering:
    rows: int
    boldness: int = 0
    letter_spacing: int = 0
    line_spacing: float = 1.25
    alignment: str = "LEFT"


class _Placed(NamedTuple):
    glyph: Glyph
    left: int
    bottom: int
    character: int
    line: int


def split(text: str) -> Lines:
    """The characters of each line, without those that only steer other programs."""
    if len(text) > MAX_CHARACTERS:
        raise GridformError(f"{len(text):,} characters is over the limit of {MAX_CHARACTERS:,}")
    lines: Lines = []
    for line in unicodedata.normalize("NFC", text).expandtabs(4).splitlines():
        characters: list[str] = []
        for code in line.rstrip():
            is_control = unicodedata.category(code) in ("Cc", "Cf")
            if is_control or unicodedata.name(code, "").startswith(_MODIFIERS):
                continue
            if is_mark(code) and characters:
                characters[-1] = (characters[-1] + code)[:_LONGEST_CHARACTER]
            else:
                characters.append(code)
        lines.append(characters)
    return lines


def typeset(lines: Lines, typeface: Typeface, lettering: Lettering) -> Stencil:
    """A region for each character that has ink, with its "character" and "line" numbers."""
    metrics = measure(typeface, lettering.rows, lettering.boldness)
    counts = Counter(itertools.chain.from_iterable(lines))
    boxes = (typeface.outlines[c].extent * lettering.rows + metrics.boldness for c in counts)
    check_area(sum(box.prod() * count for box, count in zip(boxes, counts.values(), strict=True)))
    glyphs = {character: draw(typeface.outlines[character], metrics) for character in counts}
    placed = _place(lines, glyphs, {} if metrics.is_cramped else typeface.outlines, lettering)
    if not placed:
        raise GridformError("The text has no visible character")

    notes, warnings = [], []
    if not metrics.native_rows and (native := native_rows(typeface)):
        notes.append(f"This pixel font is exact at {native} rows, or a multiple of that")
    if any(unicodedata.bidirectional(character[0]) in ("R", "AL") for character in counts):
        warnings.append("Right-to-left writing is set from the left, as in Blender's own text")
    return replace(_paste(placed), notes=tuple(notes), warnings=tuple(warnings))


def _paste(placed: list[_Placed]) -> Stencil:
    starts = np.array([(p.bottom, p.left) for p in placed])
    stops = starts + np.array([p.glyph.pixels.shape for p in placed])
    origin = starts.min(axis=0)
    height, width = (stops.max(axis=0) - origin).tolist()
    check_area(width * height)
    regions = np.zeros((height, width), np.int32)
    boxes = np.hstack([starts - origin, stops - origin]).tolist()
    for region, (p, (bottom, left, top, right)) in enumerate(zip(placed, boxes, strict=True), 1):
        regions[bottom:top, left:right][p.glyph.pixels] = region
    characters, line_numbers = np.array(
        [(-1, -1), *((p.character, p.line) for p in placed)], np.int32
    ).T
    return Stencil(regions, {"character": characters, "line": line_numbers})


def _place(
    lines: Lines, glyphs: Mapping[str, Glyph], joinable: Mapping[str, Outline], lettering: Lettering
) -> list[_Placed]:
    @functools.cache
    def step(first: str, second: str) -> int:
        """From the start of one glyph's ink to that of the next."""
        one, other = glyphs[first], glyphs[second]
        gap = rounded(one.after + other.before)
        may_touch = gap < 1 and one.pixels.size and other.pixels.size
        if may_touch and not (one.is_exact and other.is_exact):
            clear = _clear_gap(one, other)
            if gap < clear and not (joinable and _are_joined(joinable[first], joinable[second])):
                gap = int(clear)
        return one.pixels.shape[1] + gap + lettering.letter_spacing

    pitch = round(lettering.line_spacing * lettering.rows) + lettering.boldness // 2
    placed: list[_Placed] = []
    count = 0
    for number, line in enumerate(lines):
        if not line:
            continue
        first, last = glyphs[line[0]], glyphs[line[-1]]
        steps = itertools.starmap(step, itertools.pairwise(line))
        lefts = list(itertools.accumulate(steps, initial=0))
        # Lines of a pixel font keep to its cells. Others are aligned by their ink.
        start = -first.before if first.is_exact else 0
        stop = lefts[-1] + last.pixels.shape[1] + (last.after if last.is_exact else 0)
        shift = rounded(start + (stop - start) * ALIGNMENTS[lettering.alignment])
        for index, (character, left) in enumerate(zip(line, lefts, strict=True), count):
            if (glyph := glyphs[character]).pixels.size:
                bottom = glyph.bottom - number * pitch
                placed.append(_Placed(glyph, left - shift, bottom, index, number))
        count += len(line)
    return placed


def _clear_gap(one: Glyph, other: Glyph) -> float:
    """The least gap between two glyphs at which their pixels do not meet, even at a corner."""
    ends = np.where(one.pixels.any(axis=1), one.pixels[:, ::-1].argmax(axis=1), np.inf)
    starts = np.where(other.pixels.any(axis=1), other.pixels.argmax(axis=1), np.inf)
    beside = np.arange(len(ends))[:, None] + (one.bottom - other.bottom) + (-1, 0, 1)
    starts = np.r_[np.inf, starts, np.inf].take(beside + 1, mode="clip")
    return 1 - float((ends[:, None] + starts).min())


def _are_joined(one: Outline, other: Outline) -> bool:
    """Whether the font runs two letters together, as a script does."""
    return bool((_reach(one.segments) + _reach(other.segments * (-1, 1))).max() > one.advance)


def _reach(segments: Floats) -> Floats:
    """How far right the ink goes at each of `_PROFILE_HEIGHTS`."""
    spans = scan(segments, _PROFILE_HEIGHTS)
    reach = np.full(len(_PROFILE_HEIGHTS), -np.inf)
    np.maximum.at(reach, spans.line, spans.stop)
    return reach
