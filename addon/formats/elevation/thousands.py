"""Noticing numbers such as 1,250, in which the mark may group thousands and not start decimals."""

import re

from ...core.elevation import USUAL_NO_DATA
from ...core.errors import GridformError

_GROUPED = re.compile(r"[1-9][.,]\d{3}")
_NO_DATA = {f"{-value:,.0f}" for value in USUAL_NO_DATA}
_COMMENT = re.compile(r"^[ \t]*(?:#(?!N/A)|%|//).*", re.MULTILINE)
_BETWEEN_SEMICOLONS = r'(?m)(?:^|;)[ \t"+-]*({})[ \t"]*(?=;|$)'
_HUNDREDS = re.compile(_BETWEEN_SEMICOLONS.format(r"[1-9]\d\d"))
# By delimiter: what a text must hold to be worth a search, and a cell with such a mark.
_MARKED = {
    ",": ('"', r'"[ +-]*(\d+,\d+) *"'),
    ";": (".,", _BETWEEN_SEMICOLONS.format(r"\d+[.,]\d+")),
}
_MARKED_OTHERWISE = ",", r'(?<![^\s"|])[+-]?(\d+,\d+)(?![^\s"|])'


class Thousands:
    """Is shown a whole file, block by block, since only a summit may reach a thousand."""

    def __init__(self, delimiter: str | None) -> None:
        self._signs, self._pattern = _MARKED.get(delimiter or "", _MARKED_OTHERWISE)
        self._example, self._is_decimal = "", False
        # Between semicolons decimal commas are usual, so it takes a plain 987 to raise a doubt.
        self._is_doubtful = delimiter != ";"

    def see(self, text: str) -> None:
        if not self._is_decimal and any(sign in text for sign in self._signs):
            for found in re.finditer(self._pattern, _COMMENT.sub("", text)):
                if _GROUPED.fullmatch(found[1]):
                    self._example = self._example or found[1]
                elif found[1].replace(".", ",") not in _NO_DATA:
                    self._is_decimal = True  # 12,500 is far likelier to be low ground
                    break
        if not (self._is_decimal or self._is_doubtful):
            self._is_doubtful = bool(_HUNDREDS.search(text))

    def refuse(self) -> None:
        if self._example and self._is_doubtful and not self._is_decimal:
            raise GridformError(
                f"{self._example!r} could be a decimal or a thousand. Save it with plain numbers"
            )
