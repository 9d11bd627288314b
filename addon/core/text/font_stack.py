"""A font, and those that stand in for it where it lacks a character."""

import unicodedata
from collections.abc import Callable, Hashable, Sequence
from typing import Protocol

import uharfbuzz as hb

from ..cache import remember
from ..errors import GridformError
from .characters import is_invisible
from .font import Font

REGULAR = 400


class FontSource(Protocol):
    @property
    def key(self) -> Hashable:
        """Equal only for the same contents."""

    def read(self) -> hb.Blob:
        """As TrueType or OpenType."""

    def read_character_map(self) -> hb.Blob:
        """A font that need have no more than that table."""


class FontStack:
    def __init__(
        self,
        source: FontSource,
        fallbacks: Callable[[], Sequence[FontSource]] = tuple,
        weight: int = REGULAR,
    ) -> None:
        """The fallbacks are listed, and each is read, only when a character needs that."""
        self._fallbacks, self.weight = fallbacks, weight
        self.first = self._open(source, weight)
        self._found: dict[str, Font] = {}

    def font_for(self, character: str) -> Font:
        """The first font that has all of a character, so that marks sit as it was designed."""
        if character not in self._found:
            is_own = has(self.first, character)
            self._found[character] = self.first if is_own else self.fallback_for(character)
        return self._found[character]

    def fallback_for(self, character: str, weight: int | None = None) -> Font:
        if font := self._search(character, weight):
            return font
        codes = [code for code in character if not is_invisible(code)]
        lacking = [code for code in codes if not (has(self.first, code) or self._search(code))]
        names = (f"U+{ord(c):04X} {unicodedata.name(c, '')}".strip() for c in lacking[:1] or codes)
        raise GridformError(f"No font has the character {' with '.join(names)}")

    def _search(self, character: str, weight: int | None = None) -> Font | None:
        for source in self._fallbacks():
            is_listed = _is_covered(character, self._character_map(source).glyph)
            if is_listed and has(font := self._open(source, weight or self.weight), character):
                return font
        return None

    @staticmethod
    def _open(source: FontSource, weight: int) -> Font:
        key = "font", source.key, weight
        return remember(key, lambda: Font(source.read(), source.key, weight))

    @staticmethod
    def _character_map(source: FontSource) -> Font:
        key = "character map", source.key
        return remember(key, lambda: Font(source.read_character_map(), key, REGULAR))


def has(font: Font, character: str) -> bool:
    return _is_covered(character, font.draws)


def _is_covered(character: str, covers: Callable[[str], object]) -> bool:
    """HarfBuzz builds a letter from its parts, and any space from the usual one."""
    return all(
        covers(code)
        or is_invisible(code)
        or all(map(covers, " " if code.isspace() else unicodedata.normalize("NFD", code)))
        for code in character
    )
