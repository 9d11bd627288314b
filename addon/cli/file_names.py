"""The files of a batch: a pattern such as {text}.3mf, filled in from each row."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

_FIELD = re.compile(r"\{([^{}]*)\}")
# What some system forbids in a name, and the # that a frame's number would replace.
_UNSAFE = re.compile(r'[<>:"/\\|?*#\x00-\x1f\x7f]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³])(?= *(\.|$))", re.IGNORECASE)
_NUMBERS = re.compile(r"(_[0-9]+)+$")
_LONGEST_BYTES = 100


def column_name(heading: str) -> str:
    """So that "Plate Size MM" and "plate-size-mm" both name the setting."""
    return re.sub(r"[\s_-]+", "_", heading.strip().lower())


class FileNames:
    """No two are the same, even where case and the form of accents are ignored."""

    def __init__(self, pattern: str, *, are_numbered: bool) -> None:
        """With `are_numbered`, a.stl may stand for a_1.stl, a_2.stl and so on."""
        self._pattern, self._are_numbered = os.path.expanduser(pattern), are_numbered
        self._taken: set[str] = set()
        self._uses: Counter[str] = Counter()
        self.fields = set(map(column_name, _FIELD.findall(pattern)))

    def take(self, cells: Mapping[str, str]) -> Path:
        wanted = Path(_FIELD.sub(lambda f: _safe(cells[column_name(f[1])]), self._pattern))
        path, first = wanted, self._key(wanted)
        while (key := self._key(path)) in self._taken:
            self._uses[first] += 1
            path = wanted.with_stem(f"{wanted.stem} ({self._uses[first] + 1})")
        self._taken.add(key)
        return path

    def _key(self, path: Path) -> str:
        stem = _NUMBERS.sub("", path.stem) if self._are_numbered else path.stem
        whole = os.path.abspath(path.parent / (stem + path.suffix))
        return unicodedata.normalize("NFC", whole).casefold()


def _safe(cell: str) -> str:
    """Part of one name in one folder, on any system."""
    name = _UNSAFE.sub("_", " ".join(cell.replace("\\n", " ").split()))
    name = name.encode()[:_LONGEST_BYTES].decode(errors="ignore").lstrip(". ~").rstrip(". ")
    return f"_{name}" if not name or _DEVICE.match(name) else name
