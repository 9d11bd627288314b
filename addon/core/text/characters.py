"""Splits text into lines, and those into what a reader would count as characters."""

import unicodedata

from ..errors import GridformError

Line = list[str]
"""Each character is a string, which holds any marks and joiners that go with it."""

MAX_CHARACTERS = 100_000
_LONGEST_CHARACTER = 32  # code points, as in Unicode's stream-safe text
_JOINER = "\u200d"


def split(text: str) -> list[Line]:
    if len(text) > MAX_CHARACTERS:
        raise GridformError(f"{len(text):,} characters is over the limit of {MAX_CHARACTERS:,}")
    lines = unicodedata.normalize("NFC", text).expandtabs(4).splitlines()
    return [_characters(line.rstrip()) for line in lines]


def is_invisible(code: str) -> bool:
    """Whether it only steers joining, direction or the choice of a glyph."""
    if unicodedata.category(code) == "Cf":
        return unicodedata.bidirectional(code) != "AN"  # the Arabic number signs have ink
    return code == "\u034f" or "VARIATION SELECTOR" in unicodedata.name(code, "")


def _characters(line: str) -> Line:
    characters: Line = []
    leading = ""
    for code in line:
        if unicodedata.category(code) == "Cc":
            continue
        if characters and _continues(characters[-1], code):
            characters[-1] = (characters[-1] + code)[:_LONGEST_CHARACTER]
        elif not characters and is_invisible(code):
            leading = (leading + code)[: _LONGEST_CHARACTER // 2]
        else:
            characters.append(code if characters else leading + code)
    return characters


def _continues(character: str, code: str) -> bool:
    if code.isascii():
        return False
    category = unicodedata.category(code)
    return (
        category[0] == "M"
        or is_invisible(code)
        or "\U0001f3fb" <= code <= "\U0001f3ff"  # skin tones
        or (category == "So" and character[-1] == _JOINER)
        or (len(character) == 1 and _is_half_a_flag(character) and _is_half_a_flag(code))
    )


def _is_half_a_flag(code: str) -> bool:
    return "\U0001f1e6" <= code <= "\U0001f1ff"
