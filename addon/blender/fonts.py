"""Glyph outlines from any font that Blender loads, by way of a text object that is in no scene."""

import contextlib
import functools
import unicodedata
from collections.abc import Collection, Iterator
from itertools import filterfalse, pairwise
from pathlib import Path
from typing import Any

import blf
import bpy
import numpy as np

from ..core.arrays import Floats, Ints, blocks
from ..core.errors import GridformError
from ..core.text.glyph_cache import remember_each
from ..core.text.outlines import (
    HEIGHT_LETTERS,
    STROKE_LETTERS,
    Outline,
    Typeface,
    bounds,
    combined,
    is_mark,
)
from ..formats.files import stamp
from ..formats.sfnt import check_font
from .font_trial import try_font
from .mesh.layers import read_layer

_UNASSIGNED = "\u0378"  # no font has it
_MARKER = "H"  # always the same one if possible, so that an advance always rounds the same way
_END_OF_LATIN = "\u0250"
_SAME_FRAME = 2e-3  # how far the bounds of two placeholders may differ
_MEASURING_SIZE = 1600
_LINES_AT_ONCE = 1000  # Blender numbers them with 16 bits


def load_typeface(path: Path | None, characters: Collection[str], *, heights: bool) -> Typeface:
    """From a font file, or from Blender's own font. Its fallbacks fill in what a font lacks.

    Blender opens the font anew for each glyph, so `HEIGHT_LETTERS` are loaded only for `heights`,
    or to confirm that a font is monospaced or made of pixels.
    """
    key = "font", path, path and stamp(path)
    wanted = {*characters, *(HEIGHT_LETTERS if heights else STROKE_LETTERS)}
    typeface = Typeface(remember_each(key, wanted, lambda new: _outlines(path, new)), key)
    if not heights and (typeface.is_monospaced or typeface.native_rows):
        return load_typeface(path, characters, heights=True)
    return typeface


def _outlines(path: Path | None, characters: Collection[str]) -> dict[str, Outline]:
    if path:
        check_font(path, try_font)
    missing = set("".join(characters))
    found: dict[str, Outline] = {}
    # Only for its own font does every Blender fall back on others, and without distorting them.
    for source in dict.fromkeys([path, None]):
        with _scratch_text(source) as text:
            found = _Tracer(text, source).outlines(missing) | found
        if not (missing := missing - found.keys()):
            return {c: combined([found[code] for code in c]) for c in characters}
    first, *rest = sorted(missing)
    name = f"U+{ord(first):04X} {unicodedata.name(first, '')}".strip()
    others = f", nor {len(rest)} more in the text" if rest else ""
    raise GridformError(f"No font has the character {name}{others}")


@contextlib.contextmanager
def _scratch_text(path: Path | None) -> Iterator[Any]:
    fonts_before = set(bpy.data.fonts)
    curve: Any = bpy.data.curves.new("Gridform scratch", "FONT")  # may load Blender's own font
    text = bpy.data.objects.new("Gridform scratch", curve)
    try:
        curve.fill_mode = "NONE"
        if path:
            try:
                curve.font = bpy.data.fonts.load(str(path))
            except RuntimeError:
                raise GridformError(f"Blender cannot open {path.name} as a font") from None
        yield text
    finally:
        bpy.data.batch_remove([text, curve, *(set(bpy.data.fonts) - fonts_before)])


class _Tracer:
    def __init__(self, text: Any, path: Path | None) -> None:
        self._text, self._path = text, path

    def outlines(self, codes: set[str]) -> dict[str, Outline]:
        """In ems, for those of the code points that the font has."""
        present = self._present(sorted({*codes, _MARKER}))
        marks, bases = list(filter(is_mark, present)), list(filterfalse(is_mark, present))
        # Blender gives no advance, but it shows in where a marker lands after each character.
        if not (marker := self._marker(bases)):
            return {}
        alone, *marked = self._trace([marker, *(code + marker for code in bases)])
        em, count = self._em(marker, alone), len(alone)
        outlines = {
            code: Outline(segments / em, 0)
            for code, segments in zip(marks, self._trace(marks), strict=True)
        }
        for code, segments in zip(bases, marked, strict=True):
            advance = float(segments[-count, 0, 0] - alone[0, 0, 0])
            # Some fonts leave letters blank, and 4.3 mirrors a fallback glyph to match others.
            if not self._path or (advance > 0 and (len(segments) > count or code.isspace())):
                outlines[code] = Outline(segments[:-count] / em, advance / em)
        return outlines

    def _marker(self, bases: list[str]) -> str:
        """A character with ink, or nothing if the font has none of these."""
        if not self._path:
            return _MARKER
        candidates = sorted(bases, key=lambda code: code != _MARKER)
        return next((code for code in candidates if len(self._trace([code])[0])), "")

    def _present(self, codes: list[str]) -> list[str]:
        """Those of the sorted code points that the font has."""
        # Looking for a missing character makes Blender open every fallback font, which is slow.
        has_latin = not self._path or bpy.app.version < (4, 4)
        present = [code for code in codes if has_latin and code < _END_OF_LATIN]
        # Blender cannot store a surrogate, which is half of a character.
        doubtful = [code for code in codes[len(present) :] if unicodedata.category(code) != "Cs"]
        for code, segments in zip(doubtful, self._trace(doubtful), strict=True):
            if len(segments):
                # Before 4.4 the placeholder differs with the Unicode block, but its frame does not.
                is_present = abs(bounds(segments) - self._placeholder).max() > _SAME_FRAME
            else:
                is_present = code.isspace() or not self._path
            if is_present:
                present.append(code)
        return present

    @functools.cached_property
    def _placeholder(self) -> Floats:
        """The bounds of what Blender draws for a missing character."""
        return bounds(self._trace([_UNASSIGNED])[0])

    def _trace(self, lines: list[str]) -> list[Floats]:
        """(n, 2, 2) directed segments for each line."""
        traced = []
        for block in blocks(len(lines), _LINES_AT_ONCE):
            batch = lines[block]
            self._text.data.body = "\n".join(batch)
            # Lines that lie on top of each other lose no digits. Moving them tells which is which.
            points, edges = self._wire(line_spacing=0)
            moved, _ = self._wire(line_spacing=1)
            is_reached = np.zeros(len(points), bool)
            is_reached[edges[:, 1]] = True
            edges = edges.compress(is_reached[edges[:, 0]], axis=0)  # two points make no ring
            line = (points[:, 1] - moved[:, 1])[edges[:, 0]]
            ends = line.searchsorted(np.arange(len(batch) + 1) - 0.5).tolist()
            segments = points[:, :2].astype(float).take(edges, axis=0)
            traced += [segments[start:stop] for start, stop in pairwise(ends)]
        return traced

    def _wire(self, line_spacing: float) -> tuple[Floats, Ints]:
        """Positions and edges. Unlike an evaluated mesh, this needs no depsgraph."""
        self._text.data.space_line = line_spacing
        mesh = self._text.to_mesh()
        if not (mesh and len(mesh.edges)):
            return np.empty((0, 3)), np.empty((0, 2), int)
        return read_layer(mesh.attributes["position"]), read_layer(mesh.attributes[".edge_verts"])

    def _em(self, character: str, segments: Floats) -> float:
        """Text objects scale a font by its tallest glyphs. Only `blf` sizes it by the em."""
        if not self._path:
            return 1.0
        font = blf.load(str(self._path))
        try:
            blf.size(font, _MEASURING_SIZE)
            size: Any = blf.dimensions(font, character)
        finally:
            blf.unload(str(self._path))
        height = float(np.ptp(segments[..., 1]))
        if not size[1] * height:
            raise GridformError(f"Blender cannot measure the font {self._path.name}: it is damaged")
        return height * _MEASURING_SIZE / size[1]
