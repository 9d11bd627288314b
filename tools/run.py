"""Run a script or module in Blender, with the extension freshly built and installed.

python -m tools.run [--dev] (SCRIPT | -m MODULE) [ARGUMENT...]

--dev adds requirements/blender.txt. The user's own preferences are never touched.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from .blender import Blender, find
from .build import build
from .fetch import CACHE
from .manifest import ROOT
from .wheels import pip, platforms_under_test, wheels_for


def _dev_packages(blender: Blender) -> Path:
    requirements = ROOT / "requirements" / "blender.txt"
    key = zlib.crc32(requirements.read_bytes())
    folder = CACHE / f"packages-{blender.python_version}-{key:08x}"
    if not (folder / "ready").exists():
        wheels_for_blender = ["--only-binary=:all:", "--python-version", blender.python_version]
        pip("install", "--upgrade", "--target", folder, *wheels_for_blender, "-r", requirements)
        (folder / "ready").touch()
    return folder


@contextlib.contextmanager
def installed(blender: Blender) -> Iterator[dict[str, str]]:
    """Environment variables under which `blender` starts with Gridform installed and enabled."""
    with tempfile.TemporaryDirectory(prefix="gridform-") as folder:
        environment = {**os.environ, "BLENDER_USER_RESOURCES": folder}
        archive = build(Path(folder), blender.python_version)
        install = blender.command(ROOT / "tools" / "install.py", str(archive))
        result = subprocess.run(install, env=environment, capture_output=True, text=True)
        if result.returncode:
            sys.exit(f"Blender could not install the extension:\n{result.stdout}{result.stderr}")
        yield environment


def main(arguments: list[str]) -> int:
    blender = find()
    search_path = [ROOT]
    if arguments[0] == "--dev":
        search_path.append(_dev_packages(blender))
        for target in platforms_under_test():  # tests build zips, and Blender may have no pip
            for python in target.pythons:
                wheels_for(target, python)
        arguments = arguments[1:]
    print("Blender {}.{}:".format(*blender.version), *arguments, flush=True)
    launch = [ROOT / "tools" / "launch.py", os.pathsep.join(map(str, search_path)), *arguments]
    with installed(blender) as environment:
        return subprocess.run(blender.command(*launch), env=environment).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
