"""Find a Blender to run: $BLENDER, an installed one, or one fetched into the cache."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .fetch import fetch

OLDEST = (4, 2)
MAC_APP = "/Applications/Blender.app/Contents/MacOS/Blender"
PROBE = "import bpy, sys; print('versions', *bpy.app.version[:2], *sys.version_info[:2])"


@dataclass(frozen=True)
class Blender:
    """A Blender executable, or a Python that has the bpy wheel."""

    path: str
    version: tuple[int, int]
    python_version: str

    @property
    def is_wheel(self) -> bool:
        return _is_python(self.path)

    def command(self, script: Path, *arguments: str) -> list[str]:
        start = [] if self.is_wheel else ["--background", "--python-exit-code", "1", "--python"]
        return [self.path, *start, str(script), "--", *arguments]


def _is_python(path: str) -> bool:
    return Path(path).name.startswith("python")


def probe(path: str) -> Blender | None:
    """The Blender at `path`, if it runs and is new enough."""
    if not shutil.which(path):
        return None
    flags = ["-c"] if _is_python(path) else ["--background", "--factory-startup", "--python-expr"]
    output = subprocess.run([path, *flags, PROBE], capture_output=True, text=True).stdout
    found = re.search(r"versions (\d+) (\d+) (\d+) (\d+)", output)
    if not found or (version := (int(found[1]), int(found[2]))) < OLDEST:
        return None
    return Blender(path, version, f"{found[3]}.{found[4]}")


def find() -> Blender:
    path = os.environ.get("BLENDER")
    if not path:
        if installed := probe("blender") or probe(MAC_APP):
            return installed
        path = str(fetch("stable" if Path("/etc/debian_version").exists() else "bpy>=4.2"))
    return probe(path) or sys.exit(
        f"{path} does not run as Blender 4.2 or later. Set BLENDER to a Blender executable, or to "
        "a Python that has the bpy wheel, or leave it unset to have one fetched."
    )
