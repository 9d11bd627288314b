"""Glyph outlines from any font that Blender loads, by way of a text object that is in no scene."""

import contextlib
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import blf
import bpy
import numpy as np

from ..core.arrays import Floats
from ..core.cache import remember
from ..core.errors import GridformError
from ..core.voxels.outlines import MEASURED, Outline, Typeface, bounds, combined, is_mark
from ..formats.files import stamp
from ..formats.sfnt import check_font
from .layers import read_layer

_UNASSIGNED = "\u0378"  # no font has it, so it shows what Blender draws for a missing character
_END_OF_LATIN = "\u0250"
_MEASURING_SIZE = 1600


def load_typeface(path: Path | None, characters: Collection[str]) -> Typeface:
    """From a font file, or from Blender's own font. Its fallbacks fill in what a font lacks."""
    wanted = frozenset({*characters, *MEASURED})
    return remember(("typeface", path, path and stamp(path), wanted), lambda: _load(path, wanted))


def _load(path: Path | None, characters: Collection[str]) -> Typeface:
    if path:
        check_font(path)
    missing = sorted(set("".join(characters)))
    found: dict[str, Outline] = {}
    # Only for its own font does every Blender fall back on others, and without distorting them.
    for source in dict.fromkeys([path, None]):
        with _scratch_text(source) as text:
            found |= _Tracer(text, source).outlines(missing)
        if not (missing := [code for code in missing if code not in found]):
            return Typeface({c: combined([found[code] for code in c]) for c in characters})
    name = f"U+{ord(missing[0]):04X} {unicodedata.name(missing[0], '')}".strip()
    others = f", nor {len(missing) - 1} more in the text" if missing[1:] else ""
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
        self._placeholder: Any = None

    def outlines(self, codes: list[str]) -> dict[str, Outline]:
        """In ems, for those of the code points that the font has."""
        present = list(filter(self._has, codes))
        bases = sorted((code for code in present if not is_mark(code)), key=lambda c: c != "H")
        inked = (code for code in bases if len(self._trace(code)))
        marker = next(inked, "" if self._path else "H")
        if not len(marker_segments := self._trace(marker)):
            return {}
        em, count = self._em(marker, marker_segments), len(marker_segments)
        outlines = {}
        for code in present:
            if is_mark(code):
                outlines[code] = Outline(self._trace(code) / em, 0)
                continue
            # Blender gives no advance, but it shows in where the next character lands.
            segments = self._trace(code + marker)
            advance = float(segments[-count, 0, 0] - marker_segments[0, 0, 0])
            # Some fonts leave letters blank, and 4.3 mirrors a fallback glyph to match others.
            if not self._path or (advance > 0 and (len(segments) > count or code.isspace())):
                outlines[code] = Outline(segments[:-count] / em, advance / em)
        return outlines

    def _has(self, code: str) -> bool:
        # Looking for a missing character makes Blender open every fallback font, which is slow.
        if code < _END_OF_LATIN and (not self._path or bpy.app.version < (4, 4)):
            return True
        if unicodedata.category(code) == "Cs":  # half of a character, which Blender cannot store
            return False
        if not len(segments := self._trace(code)):
            return code.isspace() or not self._path
        if self._placeholder is None:
            self._placeholder = bounds(self._trace(_UNASSIGNED))
        # Before 4.4 the placeholder differs with the Unicode block, but its frame does not.
        return not np.allclose(bounds(segments), self._placeholder, rtol=0, atol=2e-3)

    def _trace(self, body: str) -> Floats:
        """(n, 2, 2) directed segments. Unlike an evaluated mesh, this needs no depsgraph."""
        self._text.data.body = body
        mesh = self._text.to_mesh()
        if not (mesh and mesh.edges):
            return np.empty((0, 2, 2))
        points = read_layer(mesh.attributes["position"])[:, :2].astype(float)
        edges = read_layer(mesh.attributes[".edge_verts"])
        is_reached = np.bincount(edges[:, 1], minlength=len(points)) > 0
        return points.take(edges[is_reached[edges[:, 0]]], axis=0)  # two points make no ring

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
