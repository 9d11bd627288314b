"""Programs that judge our files. A missing one skips a test, except in CI, where it fails."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

_NODE_PATH = [f"{sys.prefix}/node_modules", *os.environ.get("NODE_PATH", "").split(os.pathsep)]


def require(is_there, advice):
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)


def run(*command, **options):
    """The standard output of a program that must succeed and print nothing on stderr."""
    require(shutil.which(command[0]), f"needs {command[0]}")
    result = subprocess.run(command, capture_output=True, timeout=120, **options)
    assert (result.returncode, result.stderr.decode()) == (0, "")
    return result.stdout


def gltf_problems(*paths):
    """Errors and warnings from the Khronos validator."""
    advice = f"needs npm install --prefix {sys.prefix} gltf-validator"
    require(any(Path(folder, "gltf-validator").is_dir() for folder in _NODE_PATH), advice)
    script = Path(__file__).with_name("validate_gltf.js")
    environment = os.environ | {"NODE_PATH": os.pathsep.join(_NODE_PATH)}
    return json.loads(run("node", script, *paths, env=environment))
