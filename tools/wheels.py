"""The platforms that Gridform is built for, and their wheels, kept in the user's cache."""

import os
import platform
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .fetch import CACHE
from .manifest import Library, bundled_libraries


@dataclass(frozen=True)
class Platform:
    name: str  # as in a manifest
    tags: tuple[str, ...]  # of the wheels that it takes, the most wanted first
    pythons: tuple[str, ...] = ("3.11", "3.13")  # blender.org's builds: to 5.0, and from 5.1


def _linux(name: str, machine: str) -> Platform:
    glibcs = ["2014", *(f"_2_{minor}" for minor in range(17, 29))]  # Blender itself needs 2.28
    tags = tuple(f"manylinux{glibc}_{machine}" for glibc in glibcs)
    return Platform(name, tags, (*Platform.pythons, "3.14"))  # distributions use their own Python


PLATFORMS = {
    each.name: each
    for each in (
        Platform("windows-x64", ("win_amd64",)),
        # Blender runs on macOS 11. A wheel for a later one is taken only if there is no other.
        Platform("macos-arm64", ("macosx_11_0_arm64", "macosx_14_0_arm64")),
        Platform("macos-x64", ("macosx_11_0_x86_64", "macosx_15_0_x86_64")),
        _linux("linux-x64", "x86_64"),
        _linux("linux-arm64", "aarch64"),
    )
}


def this_platform() -> Platform:
    system, machine = platform.system().lower(), platform.machine().lower()
    names = {"darwin": "macos", "amd64": "x64", "x86_64": "x64", "aarch64": "arm64"}
    name = f"{names.get(system, system)}-{names.get(machine, machine)}"
    return PLATFORMS.get(name) or sys.exit(
        f"There is no build for {name}. `python -m tools.release` builds {', '.join(PLATFORMS)}."
    )


def platforms_under_test() -> list[Platform]:
    """The wheels of the others take 400 MB, so only CI fetches them."""
    return list(PLATFORMS.values()) if os.environ.get("CI") else [this_platform()]


def pip(*arguments: str | Path) -> None:
    command = [sys.executable, "-m", "pip", "--quiet", *arguments]
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit(f"pip failed, as shown above. {sys.executable} needs pip, and a network")


def _cached(library: Library, folder: Path) -> Path | None:
    start = f"{re.sub(r'[-_.]+', '_', library.name)}-{library.version}-".lower()
    return next(
        (path for path in folder.glob("*.whl") if path.name.lower().startswith(start)), None
    )


def wheels_for(target: Platform, python: str) -> list[Path]:
    """One wheel of each bundled library."""
    folder = CACHE / "wheels" / f"{target.tags[-1]}-{python}"
    folder.mkdir(parents=True, exist_ok=True)
    libraries = bundled_libraries()
    if missing := [f"{one.name}=={one.version}" for one in libraries if not _cached(one, folder)]:
        options = ["--no-deps", "--only-binary=:all:", f"--python-version={python}"]
        options += [f"--platform={tag}" for tag in target.tags]
        with tempfile.TemporaryDirectory(
            dir=folder
        ) as partial:  # other builds see whole files only
            pip("download", "--dest", partial, *options, *missing)
            for wheel in Path(partial).iterdir():
                wheel.replace(folder / wheel.name)
    return [
        _cached(library, folder) or sys.exit(f"Spell {library.name}'s version as its wheel does")
        for library in libraries
    ]
