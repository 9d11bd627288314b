"""The outlines of clusters, and of the letters from which a font's proportions are taken."""

import functools
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .font import Box, Contours, Font
from .font_stack import REGULAR, FontStack
from .shapes import SHORTEST_STEP, Shapes
from .shaping import Glyphs

STROKE_LETTERS = "Hl"
"""Those from which a font's stroke widths and slant are taken."""
HEIGHT_LETTERS = "Hlxp"
"""Those from which its heights are taken."""
BODY_LETTERS = {
    "Arab": "\N{ARABIC LETTER ALEF}",
    "Beng": "\N{BENGALI LETTER BA}",
    "Deva": "\N{DEVANAGARI LETTER KA}",
    "Gujr": "\N{GUJARATI LETTER GA}",
    "Guru": "\N{GURMUKHI LETTER KA}",
    "Hebr": "\N{HEBREW LETTER HE}",
    "Khmr": "\N{KHMER LETTER KA}",
    "Knda": "\N{KANNADA LETTER BA}",
    "Mlym": "\N{MALAYALAM LETTER RRA}",
    "Mymr": "\N{MYANMAR LETTER WA}",
    "Taml": "\N{TAMIL LETTER PA}",
    "Telu": "\N{TELUGU LETTER BA}",
    "Thai": "\N{THAI CHARACTER NO NU}",
}
"""For scripts with heights of their own, a letter as tall as most are."""

_NATIVE_SIZES = np.arange(4, 65)
_ON_GRID = 0.08  # pixels
_FAR = 64  # ems between scan lines, of which only the first is to meet a letter


class Outline(NamedTuple):
    """In ems, from the pen's place on the baseline."""

    segments: Floats
    """(n, 2, 2) start and end of each straight piece of the closed contours. A space has none."""
    advance: float
    """Before kerning."""
    box: Box

    @property
    def nbytes(self) -> int:
        return self.segments.nbytes


def outlines_of(font: Font, clusters: Sequence[Glyphs]) -> list[Outline]:
    traced = iter(font.contours([glyph for glyphs in clusters for glyph, _, _ in glyphs]))
    outlines = []
    for glyphs in clusters:
        parts = [_moved(next(traced), x, y) for _, x, y in glyphs]
        segments, box = parts[0]
        if len(parts) > 1:
            segments = np.concatenate([own for own, _ in parts])
            sides = list(zip(*([b for own, b in parts if len(own)] or [box]), strict=True))
            box = Box(*map(min, sides[:2]), *map(max, sides[2:]))
        outlines.append(Outline(segments, sum(font.advance(g) for g, _, _ in glyphs), box))
    return outlines


def _moved(contours: Contours, x: float, y: float) -> tuple[Floats, Box]:
    segments, _, box = contours
    if not (x or y):
        return segments, box
    return np.add(segments, (x, y)), Box(box.left + x, box.bottom + y, box.right + x, box.top + y)


@dataclass(frozen=True, eq=False)
class Typeface:
    """Samples of a font, for one script."""

    outlines: dict[str, Outline]
    """For `HEIGHT_LETTERS`."""
    body_height: float
    """In ems, or 0 for a script that takes the heights of Latin letters."""

    @classmethod
    def of(cls, font: Font, script: str, fonts: FontStack) -> "Typeface":
        """A font with no Latin letters is taken to have the strokes of the one that has."""
        latin = font
        if not all(map(font.draws, HEIGHT_LETTERS)):
            latin = fonts.fallback_for(HEIGHT_LETTERS, None if font.has_weights else REGULAR)
        height = 0.0
        if (body := BODY_LETTERS.get(script)) and font.draws(body):
            height = max(_letters(font, body)[body].box.top, 0)
        return cls(_letters(latin, HEIGHT_LETTERS), height)

    @property
    def nbytes(self) -> int:
        return sum(sample.nbytes for sample in self.outlines.values())

    @property
    def is_monospaced(self) -> bool:
        advances = [sample.advance for sample in self.outlines.values()]
        return max(advances) - min(advances) < 1e-3

    @functools.cached_property
    def native_rows(self) -> int:
        """Pixels to the em of a pixel font, or 0 for any other."""
        segments = np.concatenate([sample.segments for sample in self.outlines.values()])
        if np.minimum(*abs(segments[:, 0] - segments[:, 1]).T).max() > 1e-3:
            return 0  # something slopes
        return min(_NATIVE_SIZES[is_on_grid(segments, _NATIVE_SIZES)].tolist(), default=0)

    @functools.cached_property
    def strokes(self) -> tuple[float, tuple[float, float]]:
        """The slant and the stems, from the middle of the "l" and the bar of the "H"."""
        cap, tall = (self.outlines[letter].segments for letter in STROKE_LETTERS)
        step = max(0.1 * self.outlines["l"].box.top, SHORTEST_STEP)

        def measure(upright_cap: Floats) -> tuple[float, float, float]:
            middle = statistics.fmean(upright_cap[:, 0, 0].tolist())
            both = Shapes.of([tall, upright_cap[..., ::-1]])
            spans = both.scan(np.array([3 * step, middle]), 5, np.array([step, _FAR]))
            count, widths = spans.shape.tolist().count(0), (spans.stop - spans.start).tolist()
            slant = statistics.median(spans.slopes[:, :count].ravel().tolist() or [0]) / step
            return slant, _thickness(widths[:count]), _thickness(widths[count:])

        slant, stem, bar = measure(cap)
        if not 0.05 < abs(slant) < 0.6:
            return 0.0, (stem, min(bar, stem))
        _, _, bar = measure(Shapes.of([cap]).sheared(-slant).segments)
        return slant, (stem, min(bar, stem))


def _thickness(widths: list[float]) -> float:
    return min(statistics.median(widths), 0.25) if widths else 0.08


def _letters(font: Font, letters: str) -> dict[str, Outline]:
    clusters = [((font.glyph(letter), 0.0, 0.0),) for letter in letters]
    return dict(zip(letters, outlines_of(font, clusters), strict=True))


def is_on_grid(segments: Floats, rows: Ints | int) -> Bools:
    """Whether every segment runs along a line between pixels, at each of some sizes."""
    starts, ends = np.multiply.outer(segments.transpose(1, 2, 0), rows)
    lines = starts.round()
    strays = np.maximum(abs(starts - lines), abs(ends - lines))
    return np.minimum(*strays).max(axis=0) < _ON_GRID
