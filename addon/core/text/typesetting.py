"""Sets shaped lines on the pixel grid."""

import functools
import itertools
import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints
from ..errors import GridformError
from ..voxels.stencil import Stencil, check_area
from . import spacing
from .characters import Line
from .font_stack import REGULAR, FontStack
from .letters import letters_for
from .metrics import rounded
from .shaping import Cluster, PlacedCluster, shape

ALIGNMENTS = {"LEFT": 0.0, "CENTER": 0.5, "RIGHT": 1.0}
_MOST_ROWS_WITHOUT_LIGATURES = 16  # an "fi" so small is a blot
_DESCENT, _ASCENT = 0.25, 1.0  # ems: room for a "g" and an "É", with capitals in the middle


@dataclass(frozen=True)
class Lettering:
    rows: int
    boldness: int = 0
    letter_spacing: int = 0
    line_spacing: float = 1.25
    alignment: str = "LEFT"

    @property
    def pitch(self) -> int:
        """Rows from one baseline to the next."""
        return round(self.line_spacing * self.rows) + self.boldness // 2


class _Placed(NamedTuple):
    pixels: Bools
    left: int
    bottom: int
    character: int
    line: int


def typeset(lines: list[Line], fonts: FontStack, lettering: Lettering) -> Stencil:
    """A region for each cluster that has ink, in reading order.

    Each has the "character" number of the first that it stands for, and its "line" number.
    """
    ligatures = lettering.rows > _MOST_ROWS_WITHOUT_LIGATURES and not lettering.letter_spacing
    shaped = [shape(line, fonts, ligatures=ligatures) for line in lines]
    clusters = (cluster for line in shaped for cluster, _, _ in line)
    letters = letters_for(clusters, fonts, lettering.rows, lettering.boldness)
    placed = sorted(_place(lines, shaped, letters, lettering), key=operator.attrgetter("character"))
    if not placed:
        raise GridformError("The text has no visible character")

    sizes = {letter.metrics.native_rows for letter in letters.values()} - {0}
    notes = [
        f"This pixel font is exact at {native} rows, or a multiple of that"
        for native in sizes
        if lettering.rows % native
    ]
    if fonts.weight != REGULAR and not all(cluster.font.has_weights for cluster in letters):
        notes.append("A font of this text has only one weight. Boldness thickens any font")
    line_of = {p.character: p.line for p in placed}
    attributes = {
        "character": np.array([-1, *line_of], np.int32),
        "line": np.array([-1, *line_of.values()], np.int32),
    }
    baseline, em = -min(p.bottom for p in placed), lettering.rows
    last_baseline = baseline - placed[-1].line * lettering.pitch
    box = last_baseline - _DESCENT * em, baseline + _ASCENT * em + lettering.boldness // 2
    return Stencil(_paste(placed, list(line_of)), attributes, tuple(notes), em=em, line_box=box)


def _paste(placed: list[_Placed], characters: list[int]) -> Ints:
    """A region for each of the characters, numbered from 1."""
    bottom, left = min(p.bottom for p in placed), min(p.left for p in placed)
    height = max(p.bottom + p.pixels.shape[0] for p in placed) - bottom
    width = max(p.left + p.pixels.shape[1] for p in placed) - left
    check_area(width * height)
    regions = np.zeros((height, width), np.min_scalar_type(-len(characters) - 1))
    numbers = dict(zip(characters, itertools.count(1)))
    for p in placed:
        rows, columns = p.pixels.shape
        window = regions[p.bottom - bottom :, p.left - left :][:rows, :columns]
        window[p.pixels] = numbers[p.character]
    return regions


def _place(
    lines: list[Line],
    shaped: list[list[PlacedCluster]],
    letters: Mapping[Cluster, spacing.Letter],
    lettering: Lettering,
) -> Iterator[_Placed]:
    step = functools.cache(spacing.step)
    counts = itertools.accumulate(map(len, lines), initial=0)
    for number, (line, count) in enumerate(zip(shaped, counts, strict=False)):
        if not line:
            continue
        own = [(letters[cluster], x) for cluster, x, _ in line]
        steps = [
            step(one, other, next_x - x - one.outline.advance, lettering.letter_spacing)
            for (one, x), (other, next_x) in itertools.pairwise(own)
        ]
        lefts = list(itertools.accumulate((columns for columns, _ in steps), initial=0))
        # Lines of a pixel font keep to its cells. Others are aligned by their ink.
        first, last = own[0][0].glyph, own[-1][0].glyph
        start = -first.before if first.is_exact else 0
        stop = lefts[-1] + last.pixels.shape[1] + (last.after if last.is_exact else 0)
        shift = rounded(start + (stop - start) * ALIGNMENTS[lettering.alignment])
        baseline = -number * lettering.pitch
        for index, ((letter, _), left) in enumerate(zip(own, lefts, strict=True)):
            character, glyph = count + line[index].character, letter.glyph
            if glyph.pixels.size:
                yield _Placed(
                    glyph.pixels, left - shift, baseline + glyph.bottom, character, number
                )
            if index < len(steps) and (bridge := steps[index].bridge):
                corner = left - shift + bridge.left, baseline + bridge.bottom
                earlier = min(character, count + line[index + 1].character)
                yield _Placed(bridge.pixels, *corner, earlier, number)
