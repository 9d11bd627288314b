"""Clusters as pixels. They are kept one by one, so that typing a new one costs only that one."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable

from ..cache import remember
from ..voxels.stencil import check_area
from .font import Font
from .font_stack import FontStack
from .glyphs import draw
from .metrics import measure
from .outlines import HEIGHT_LETTERS, Typeface, outlines_of
from .shaping import Cluster, Glyphs
from .spacing import JOINED_SCRIPTS, Letter, is_cursive


class _Alphabet:
    """One script of one font, at one size."""

    def __init__(self, font: Font, script: str, fonts: FontStack, rows: int, boldness: int) -> None:
        typeface = remember(
            ("typeface", font.key, script), lambda: Typeface.of(font, script, fonts)
        )
        self._metrics = measure(typeface, rows, boldness)
        self._keeps_joins = script in JOINED_SCRIPTS or (
            not self._metrics.is_cramped and is_cursive(typeface.outlines["l"])
        )
        self.letters: dict[Glyphs, Letter] = {}
        self.nbytes = 0

    def add(self, font: Font, counts: dict[Glyphs, int]) -> None:
        """`counts` says how often the text has each, so that too much is refused at once."""
        if not (new := [glyphs for glyphs in counts if glyphs not in self.letters]):
            return
        outlines, metrics = outlines_of(font, new), self._metrics
        rows, (across, up) = metrics.rows, metrics.boldness
        check_area(
            sum(
                counts[glyphs] * ((right - left) * rows + across) * ((top - bottom) * rows + up)
                for glyphs, (ink, _, (left, bottom, right, top)) in zip(new, outlines, strict=True)
                if len(ink)
            )
        )
        for glyphs, outline, glyph in zip(new, outlines, draw(outlines, metrics), strict=True):
            self.letters[glyphs] = letter = Letter(outline, glyph, metrics, self._keeps_joins)
            self.nbytes += letter.nbytes


def letters_for(
    clusters: Iterable[Cluster], fonts: FontStack, rows: int, boldness: int
) -> dict[Cluster, Letter]:
    groups: dict[tuple[Font, str], dict[Glyphs, int]] = defaultdict(dict)
    for (font, script, glyphs), count in Counter(clusters).items():
        groups[font, script][glyphs] = count
    letters: dict[Cluster, Letter] = {}
    for (font, script), counts in groups.items():
        # Tracing the typeface's samples with these glyphs costs far less than tracing them apart.
        font.trace([*map(font.glyph, HEIGHT_LETTERS), *(g for own in counts for g, _, _ in own)])
        alphabet = remember(
            ("alphabet", font.key, script, rows, boldness),
            functools.partial(_Alphabet, font, script, fonts, rows, boldness),
        )
        alphabet.add(font, counts)
        letters |= {Cluster(font, script, glyphs): alphabet.letters[glyphs] for glyphs in counts}
    return letters
