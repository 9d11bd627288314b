"""A font, and those that stand in for it where it lacks a character."""

import unicodedata
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Protocol

from ..cache import remember
from ..errors import GridformError
from .characters import is_invisible
from .font import Font

REGULAR = 400


class FontSource(Protocol):
    @property
    def key(self) -> Hashable:
        """Equal only for the same contents."""

    def read(self) -> bytes:
        """As TrueType or OpenType."""

    def read_character_map(self) -> bytes:
        """A font that need have no more than that table."""


class FontStack:
    def __init__(
        self,
        source: FontSource,
        fallbacks: Callable[[], Sequence[FontSource]] = tuple,
        weight: int = REGULAR,
    ) -> None:
        """The fallbacks are listed, and each is read, only when a character needs that."""
        self._fallbacks, self._weight = fallbacks, weight
        self.first = self._open(source)
        self._found: dict[str, Font | None] = {}

    def find(self, character: str) -> Font | None:
        """The first font that has all of a character, so that marks sit as it was designed."""
        if character not in self._found:
            fonts = self._candidates(character)
            self._found[character] = next((font for font in fonts if has(font, character)), None)
        return self._found[character]

    def font_for(self, character: str) -> Font:
        if font := self.find(character):
            return font
        codes = [code for code in character if not is_invisible(code)]
        lacking = [code for code in codes if not self.find(code)][:1] or codes
        names = (f"U+{ord(code):04X} {unicodedata.name(code, '')}".strip() for code in lacking)
        raise GridformError(f"No font has the character {' with '.join(names)}")

    def _candidates(self, character: str) -> Iterator[Font]:
        yield self.first
        for source in self._fallbacks():
            if _is_covered(character, self._character_map(source).glyph):
                yield self._open(source)

    def _open(self, source: FontSource) -> Font:
        key = "font", source.key, self._weight
        return remember(key, lambda: Font(source.read(), source.key, self._weight))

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
