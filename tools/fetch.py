"""Fetch a Blender into the user's cache and print the path to use as $BLENDER.

python -m tools.fetch stable        Debian's package, from any suite
python -m tools.fetch numpy1        Debian's Blender 4.3 on numpy 1.26, as blender.org ships it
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
NUMPY1_SUITE = "trixie"
NUMPY1_BUILD = [
    *("numpy==1.26.4", "--no-binary=numpy"),  # it has no wheel for this suite's Python
    "-Csetup-args=-Dallow-noblas=true",
    # Tests need its rules and not its speed, and SIMD variants are most of the compiling.
    "-Csetup-args=-Ddisable-optimization=true",
    "-Csetup-args=-Doptimization=1",
]
NUMPY1_BUILD_PACKAGES = "g++,pkgconf,ninja-build,patchelf,python3-dev,python3-pip"


def fetch(source: str) -> Path:
    try:
        if source == "numpy1":
            return _fetch_numpy1()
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
    launcher = home / "blender"
    if not launcher.exists():
        print(f"Fetching Debian's Blender ({suite}, about 1.2 GB) into {home}", file=sys.stderr)
        _bootstrap(suite, DEBIAN_PACKAGES, home / "root")
        _write_launcher(launcher, home)
    return launcher


def _fetch_numpy1() -> Path:
    home = CACHE / f"numpy1-{zlib.crc32(' '.join([NUMPY1_SUITE, *NUMPY1_BUILD]).encode()):08x}"
    if not (home / "ready").exists():
        print(f"Building numpy 1 (a few minutes) into {home}", file=sys.stderr)
        compilers = home / "compilers"
        _bootstrap(NUMPY1_SUITE, NUMPY1_BUILD_PACKAGES, compilers)
        # The host's /etc stays, for its network and pip settings.
        _run(
            *_sandbox(compilers),
            *("env", "CC=gcc", "CXX=g++", "python3", "-m", "pip", "install", "--quiet"),
            *("--upgrade", "--target", home / "packages", *NUMPY1_BUILD),
        )
        _remove(compilers)
        (home / "ready").touch()
    debian = _fetch_debian(NUMPY1_SUITE).parent
    launcher = home / debian.name
    if not launcher.exists():
        # Mounted over Debian's numpy, so a Blender that this one starts has it too.
        numpy = "/usr/lib/python3/dist-packages/numpy"
        _write_launcher(launcher, debian, "--ro-bind", f"{home}/packages/numpy", numpy)
    return launcher


def _run_as_root(*command: str | Path) -> None:
    _run(*([] if os.geteuid() == 0 else ["sudo"]), *command)


def _remove(root: Path) -> None:
    _run_as_root("rm", "-rf", "--one-file-system", root)


def _bootstrap(suite: str, packages: str, root: Path) -> None:
    """Install a Debian system with `packages` in the folder `root`."""
    if not (shutil.which("mmdebstrap") and shutil.which("bwrap")):
        _run_as_root("apt-get", "update")
        _run_as_root("apt-get", "install", "--yes", *HOST_PACKAGES)
    root.parent.mkdir(parents=True, exist_ok=True)
    _remove(root)  # left by an interrupted fetch
    # A host set up for a snapshot archive needs the same leniency inside.
    setting = ["apt-config", "dump", "Acquire::Check-Valid-Until"]
    options = subprocess.check_output(setting, text=True).splitlines()
    _run_as_root(
        "mmdebstrap",
        "--variant=apt",
        f"--include={packages}",
        '--customize-hook=ln -s /proc/self/mounts "$1/etc/mtab"',  # or Blender warns at each start
        *(f"--aptopt={option}" for option in options),
        suite,
        root,
    )


def _sandbox(root: Path) -> list[str]:
    """The start of a command that runs the programs of `root` on the user's own files."""
    return [
        *("bwrap", "--die-with-parent", "--dev-bind", "/", "/"),
        *("--ro-bind", f"{root}/usr", "/usr", "--setenv", "PATH", "/usr/bin"),
    ]


def _write_launcher(launcher: Path, debian: Path, *mounts: str) -> None:
    command = [
        *_sandbox(debian / "root"),
        *("--ro-bind", f"{debian}/root/etc", "/etc", *mounts),
        # Another version of Mesa would resize a shared cache, which kills a running Blender.
        *("--setenv", "MESA_SHADER_CACHE_DIR", f"{debian}/shaders", "blender"),
    ]
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    launcher.chmod(0o755)


if __name__ == "__main__":
    print(fetch(sys.argv[1]))
