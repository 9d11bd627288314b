"""A line of characters as clusters of glyphs: joined, kerned and in visual order."""

import bisect
import itertools
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from . import directions
from .characters import Line, is_invisible, split
from .font import Font, script_of
from .font_stack import FontStack, has

Glyphs = tuple[tuple[int, float, float], ...]
"""Each one's number in the font, and its x and y in ems."""

_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI"}
_OPTIONAL_LIGATURES = {"Latn", "Grek", "Cyrl"}  # other scripts may need theirs to be spelled right


class Cluster(NamedTuple):
    """Glyphs that belong together: a letter with its marks, a ligature or a conjunct."""

    font: Font
    script: str
    glyphs: Glyphs


class PlacedCluster(NamedTuple):
    cluster: Cluster
    x: float
    """In ems, from the left end of the line."""
    character: int
    """The first that it stands for, counted in reading order."""


class _Style(NamedTuple):
    """What the characters of a run share."""

    font: Font
    script: str
    level: int


def line_polygons(text: str, fonts: FontStack) -> list[Floats]:
    """(n, 2) corners of each contour, in ems from the left end of the baseline.

    Ink is where the winding number is not zero: contours may overlap, and holes run clockwise.
    A line break counts as a space.
    """
    polygons = []
    for line in split(" ".join(text.splitlines())):
        for (font, _, glyphs), start, _ in shape(line, fonts):
            traced = font.contours([glyph for glyph, _, _ in glyphs])
            for (_, x, y), (segments, starts, _) in zip(glyphs, traced, strict=True):
                polygons += np.split(segments[:, 0] + (start + x, y), starts[1:])
    return [polygon for polygon in polygons if len(polygon) > 2]


def shape(line: Line, fonts: FontStack, *, ligatures: bool = True) -> list[PlacedCluster]:
    """From left to right. Without `ligatures`, those that are only ornaments are left out."""
    text, starts = "".join(line), [0, *itertools.accumulate(map(len, line))]
    placed, pen = [], 0.0
    for (font, script, level), first, stop in _runs(line, starts, fonts):
        glyphs, width = font.shape(
            text,
            range(starts[first], starts[stop]),
            script,
            is_rtl=level % 2 == 1,
            ligatures=ligatures or script not in _OPTIONAL_LIGATURES,
        )
        for after, group in itertools.groupby(glyphs, lambda g: bisect.bisect(starts, g.source)):
            own = list(group)
            left = own[0].x
            cluster = Cluster(font, script, tuple([(g.glyph, g.x - left, g.y) for g in own]))
            placed.append(PlacedCluster(cluster, pen + left, after - 1))
        pen += width
    return placed


def _runs(line: Line, starts: list[int], fonts: FontStack) -> list[tuple[_Style, int, int]]:
    """From left to right, each with its first character and the one after its last."""
    bases = [c if len(c) == 1 else next(itertools.filterfalse(is_invisible, c)) for c in line]
    chosen = list(_fonts(line, bases, fonts))
    text, levels = "".join(line), [0] * len(line)
    if is_mixed := not _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, set(text))):
        each = directions.embedding_levels(text)
        levels = [
            each[at + c.index(base)] for at, c, base in zip(starts, line, bases, strict=False)
        ]
    runs, first = [], 0
    for style, group in itertools.groupby(zip(chosen, _scripts(bases), levels, strict=True)):
        runs.append((_Style(*style), first, first := first + len(list(group))))
    if is_mixed:
        return [runs[i] for i in directions.visual_order([style.level for style, _, _ in runs])]
    return runs


def _fonts(line: Line, bases: list[str], fonts: FontStack) -> Iterator[Font]:
    """Punctuation that the first font lacks, such as a danda, keeps to the font of its word."""
    font = fonts.first
    for character, base in zip(line, bases, strict=True):
        found = fonts.font_for(character)
        is_shared = found is not fonts.first and not script_of(base)
        if not (is_shared and unicodedata.category(base)[0] != "S" and has(font, character)):
            font = found
        yield font


def _scripts(bases: list[str]) -> Iterator[str]:
    """What has no script of its own takes that of the letter before it, or else of the first."""
    own = list(map(script_of, bases))
    script = next(filter(None, own), "")
    for tag in own:
        script = tag or script
        yield script
