"""Fetch a Blender into the user's cache and print the path to use as $BLENDER.

python -m tools.fetch stable        Debian's package, from any suite
python -m tools.fetch 'bpy==4.2.*'  the bpy wheel, in a virtual environment
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gridform"
DEBIAN_PACKAGES = ",".join(
    [
        "blender,python3-numpy",
        "python3-requests,python3-cattr",  # the extension manager imports these
        "libgl1-mesa-dri,libegl1,libgl1,libglx-mesa0,libegl-mesa0",  # drawing with no GPU
        "fonts-inter-variable,fonts-lobster,fonts-pc",  # hard cases for the voxel text tests
    ]
)
HOST_PACKAGES = ["mmdebstrap", "bubblewrap", "debian-archive-keyring"]


def fetch(source: str) -> Path:
    try:
        return _fetch_wheel(source) if source.startswith("bpy") else _fetch_debian(source)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(
            f"Could not fetch Blender ({source}): {error}\n"
            "Install Blender 4.2 or later, then put it on PATH or set BLENDER to its executable."
        )


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)


def _fetch_wheel(requirement: str) -> Path:
    home = CACHE / re.sub(r"\W+", "-", requirement).strip("-")
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (home / "ready").exists():
        _run(sys.executable, "-m", "venv", "--clear", home)
        _run(python, "-m", "pip", "install", "--quiet", requirement)
        (home / "ready").touch()
    return python


def _fetch_debian(suite: str) -> Path:
    home = CACHE / f"debian-{suite}-{zlib.crc32(DEBIAN_PACKAGES.encode()):08x}"
    launcher, root = home / "blender", home / "root"
    if launcher.exists():
        return launcher

    print(f"Fetching Debian's Blender ({suite}, about 1.2 GB) into {home}", file=sys.stderr)
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    if not (shutil.which("mmdebstrap") and shutil.which("bwrap")):
        _run(*as_root, "apt-get", "update")
        _run(*as_root, "apt-get", "install", "--yes", *HOST_PACKAGES)
    home.mkdir(parents=True, exist_ok=True)
    _run(*as_root, "rm", "-rf", "--one-file-system", root)  # left by an interrupted fetch
    # A host set up for a snapshot archive needs the same leniency inside.
    setting = ["apt-config", "dump", "Acquire::Check-Valid-Until"]
    options = subprocess.check_output(setting, text=True).splitlines()
    _run(
        *as_root,
        "mmdebstrap",
        "--variant=apt",
        f"--include={DEBIAN_PACKAGES}",
        '--customize-hook=ln -s /proc/self/mounts "$1/etc/mtab"',  # or Blender warns at each start
        *(f"--aptopt={option}" for option in options),
        suite,
        root,
    )
    # Only the system folders are swapped, so Blender sees the user's files where they are.
    sandbox = [
        *("bwrap", "--die-with-parent", "--dev-bind", "/", "/"),
        *("--ro-bind", f"{root}/usr", "/usr", "--ro-bind", f"{root}/etc", "/etc"),
        # Another version of Mesa would resize a shared cache, which kills a running Blender.
        *("--setenv", "MESA_SHADER_CACHE_DIR", f"{home}/shaders"),
        *("--setenv", "PATH", "/usr/bin", "blender"),
    ]
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(sandbox)} "$@"\n')
    launcher.chmod(0o755)
    return launcher


if __name__ == "__main__":
    print(fetch(sys.argv[1]))
