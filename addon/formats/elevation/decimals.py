"""Decimal marks. In a number such as 1,250 the mark may group thousands instead."""

import re

from ...core.errors import GridformError

_GROUPED = r"[1-9]\d?\d?(?:{0}\d\d\d)+"


class Decimals:
    """Is given a whole file, block by block, since any one number may show what a mark means."""

    def __init__(self, setting: str, separator: str | None) -> None:
        self._setting = setting
        # Spreadsheets that group with points separate cells with these.
        self._unproven = {",", "."} if separator in (";", "\t") else {","}
        self._examples: dict[str, str] = {}

    def ungrouped(self, text: str) -> str:
        """Without the marks that group thousands. No comma in `text` may separate cells."""
        if self._setting == "AUTO":
            for mark in [mark for mark in self._unproven if mark in text]:
                self._search(text, mark)
        elif (mark := "," if self._setting == "POINT" else ".") in text:
            grouped = rf"(?<![\w.,]){_GROUPED.format(f'[{mark}]')}(?!\d)"
            text = re.sub(grouped, lambda found: found[0].replace(mark, ""), text)
        return text

    def check(self) -> None:
        """Refuses a file in which every number with some mark could be thousands."""
        for example in self._examples.values():
            raise GridformError(f"{example!r} could be a decimal or thousands. Set Decimal Mark")

    def _search(self, text: str, mark: str) -> None:
        grouped = _GROUPED.format(f"[{mark}]")
        if re.search(rf"(?<![\w.,])(?!{grouped}(?!\d))\d+[{mark}]\d", text):
            self._unproven.remove(mark)
            self._examples.pop(mark, None)
        elif found := re.search(rf"(?<![\w.,]){grouped}(?![\w.,])", text):
            self._examples.setdefault(mark, found[0])
