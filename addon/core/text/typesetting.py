"""Splits text into characters, and sets their glyphs in lines."""

import functools
import itertools
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import GridformError
from ..voxels.stencil import Stencil, check_area
from .glyph_cache import remember_each
from .glyphs import Glyph, draw
from .metrics import measure, rounded
from .outlines import Outline, Typeface, is_mark
from .shapes import Shapes

Lines = list[list[str]]
"""Each character is a string, which holds any marks that combine with it."""

MAX_CHARACTERS = 100_000
ALIGNMENTS = {"LEFT": 0.0, "CENTER": 0.5, "RIGHT": 1.0}
_LONGEST_CHARACTER = 8  # code points; no script stacks so many marks
_MODIFIERS = "VARIATION SELECTOR", "EMOJI MODIFIER"
_REACH_LINES = -0.299, 65, 0.02  # the first, their number and their step, in ems


@dataclass(frozen=True)
class Lettering:
    rows: int
    boldness: int = 0
    letter_spacing: int = 0
    line_spacing: float = 1.25
    alignment: str = "LEFT"


class _Placed(NamedTuple):
    pixels: Bools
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
    outlines = {character: typeface.outlines[character] for character in counts}
    if not (inked := [character for character in counts if len(outlines[character].segments)]):
        raise GridformError("The text has no visible character")
    low, high = Shapes.of([outlines[character].segments for character in inked]).bounds()
    widths, heights = ((high - low) * lettering.rows + metrics.boldness).T
    check_area(widths * heights @ [counts[character] for character in inked])
    glyphs = remember_each(
        ("glyphs", typeface.key, lettering.rows, lettering.boldness),
        outlines,
        lambda new: draw({character: outlines[character] for character in new}, metrics),
    )
    placed = _place(lines, glyphs, {} if metrics.is_cramped else outlines, lettering)

    notes, warnings = [], []
    if (native := metrics.native_rows) and not metrics.is_native:
        notes.append(f"This pixel font is exact at {native} rows, or a multiple of that")
    if any(unicodedata.bidirectional(character[0]) in ("R", "AL") for character in counts):
        warnings.append("Right-to-left writing is set from the left, as in Blender's own text")
    attributes = {
        "character": np.array([-1, *(p.character for p in placed)], np.int32),
        "line": np.array([-1, *(p.line for p in placed)], np.int32),
    }
    return Stencil(_paste(placed), attributes, tuple(notes), tuple(warnings))


def _paste(placed: list[_Placed]) -> Ints:
    """Regions, which are numbered from 1."""
    bottom, left = min(p.bottom for p in placed), min(p.left for p in placed)
    height = max(p.bottom + p.pixels.shape[0] for p in placed) - bottom
    width = max(p.left + p.pixels.shape[1] for p in placed) - left
    check_area(width * height)
    regions = np.zeros((height, width), np.min_scalar_type(-len(placed) - 1))
    for region, p in enumerate(placed, 1):
        rows, columns = p.pixels.shape
        regions[p.bottom - bottom :, p.left - left :][:rows, :columns][p.pixels] = region
    return regions


def _place(
    lines: Lines, glyphs: Mapping[str, Glyph], joinable: Mapping[str, Outline], lettering: Lettering
) -> list[_Placed]:
    reach = functools.cache(lambda character: _reach(joinable[character]))

    def are_joined(first: str, second: str) -> bool:
        """Whether the font runs two letters together, as a script does."""
        return bool(joinable) and bool((reach(first)[1] + reach(second)[0]).max() > 0)

    @functools.cache
    def step(first: str, second: str) -> int:
        """From the start of one glyph's ink to that of the next."""
        one, other = glyphs[first], glyphs[second]
        gap = rounded(one.after + other.before)
        may_touch = gap < 1 and one.pixels.size and other.pixels.size
        if may_touch and not (one.is_exact and other.is_exact):
            clear = _clear_gap(one, other)
            if gap < clear and not are_joined(first, second):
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
                placed.append(_Placed(glyph.pixels, left - shift, bottom, index, number))
        count += len(line)
    return placed


def _clear_gap(one: Glyph, other: Glyph) -> float:
    """The least gap between two glyphs at which their pixels do not meet, even at a corner."""
    ends = np.where(one.pixels.any(axis=1), one.pixels[:, ::-1].argmax(axis=1), np.inf)
    starts = np.where(other.pixels.any(axis=1), other.pixels.argmax(axis=1), np.inf)
    beside = np.arange(len(ends))[:, None] + (one.bottom - other.bottom) + (-1, 0, 1)
    starts = np.concatenate([[np.inf], starts, [np.inf]]).take(beside + 1, mode="clip")
    return 1 - float((ends[:, None] + starts).min())


def _reach(outline: Outline) -> Floats:
    """(2, lines) how far the ink passes the left and the right of its cell, on `_REACH_LINES`."""
    spans = Shapes.of([outline.segments]).scan(*_REACH_LINES)
    reach = np.full((2, _REACH_LINES[1]), -np.inf)
    np.maximum.at(reach[0], spans.line, -spans.start)
    np.maximum.at(reach[1], spans.line, spans.stop - outline.advance)
    return reach
