"""Fonts made to order."""

import io
from typing import NamedTuple

import uharfbuzz as hb
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

EM = 10_000


def made_font(letters, kerning=""):
    """TrueType from each letter's ((n, 2, 2) contours, advance), in ems."""
    names = {letter: f"uni{ord(letter):04X}" for letter in letters}
    glyphs, metrics = {".notdef": TTGlyphPen(None).glyph()}, {".notdef": (0, 0)}
    for letter, (contours, advance) in letters.items():
        pen, lefts = TTGlyphPen(None), []
        for contour in contours:
            first, *rest = points = [(round(x * EM), round(y * EM)) for x, y in contour[:, 0]]
            pen.moveTo(first)
            for point in rest:
                pen.lineTo(point)
            pen.closePath()
            lefts.append(min(points)[0])
        glyphs[names[letter]] = pen.glyph()
        metrics[names[letter]] = round(advance * EM), min(lefts, default=0)
    builder = FontBuilder(EM)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(letter): name for letter, name in names.items()})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader()
    if kerning:
        builder.addOpenTypeFeatures(f"feature kern {{ {kerning} }} kern;")
    builder.save(file := io.BytesIO())
    return file.getvalue()


class MadeFont(NamedTuple):
    """A `FontSource` in memory."""

    key: bytes

    def read(self):
        return hb.Blob(self.key)

    read_character_map = read
