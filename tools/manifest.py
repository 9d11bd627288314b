"""The manifest and the list of libraries. setuptools loads this file alone, for the version."""

import json
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_SOURCE = (ROOT / "blender_manifest.toml").read_text("utf-8")
ID, VERSION = (tomllib.loads(_SOURCE)[key] for key in ("id", "version"))


@dataclass(frozen=True)
class Library:
    name: str
    version: str
    credit: str


def bundled_libraries(path: Path = ROOT / "requirements" / "libraries.txt") -> list[Library]:
    libraries = []
    for line in path.read_text("utf-8").splitlines():
        if "==" in line.partition("#")[0]:
            # No markers: pip would judge them by this machine, not by the one that a zip is for.
            if not (pin := re.fullmatch(r"([\w.-]+)==([\w.]+) +# (\d{4}(?:-\d{4})? .+)", line)):
                raise SystemExit(
                    f"{path}: {line!r} is not 'name==version  # years holder, license'"
                )
            libraries.append(Library(*pin.groups()))
    return libraries


def manifest_for(platform: str, wheels: Iterable[str]) -> str:
    """The checkout's manifest, with what only a built zip has."""
    added = {
        "platforms": [platform],
        "copyright": [f"{library.credit} ({library.name})" for library in bundled_libraries()],
        "wheels": [f"./{wheel}" for wheel in wheels],
    }
    keys = "".join(
        f"{key} = {json.dumps(value, indent=2, ensure_ascii=False)}\n"
        for key, value in added.items()
    )
    return _SOURCE.replace("\n[", f"{keys}\n[", 1)  # before the first table
