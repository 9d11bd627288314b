"""Plays each of scenarios/ in Blender's real interface, on a virtual screen."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tools.blender import find
from tools.run import installed

HERE = Path(__file__).parent
NAMES = [
    f"{path.stem}.{name}"
    for path in sorted(HERE.glob("scenarios/*.py"))
    for name in re.findall(r"^def (\w+)\(user", path.read_text("utf-8"), re.MULTILINE)
]


@pytest.fixture(scope="module")
def display():
    assert shutil.which("Xvfb"), "These tests need Xvfb, from the package xvfb"
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1000x800x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture(scope="module")
def start(display):
    blender = find()
    assert not blender.is_wheel, "The bpy wheel has no interface. Set BLENDER to a full Blender"
    with installed(blender) as environment:
        environment |= {"DISPLAY": display, "WAYLAND_DISPLAY": ""}
        yield blender, environment


@pytest.mark.parametrize("name", NAMES)
def test_scenario(name, start, tmp_path):
    blender, environment = start
    versions = blender.version, blender.python_version
    if name == "editing.operator_presets" and versions == ((4, 3), "3.13"):
        pytest.skip("this Blender cannot save any operator's presets under this Python")
    command = [blender.path, "--enable-event-simulate", "--python", HERE / "play.py"]
    options = {"env": environment, "capture_output": True, "text": True, "timeout": 300}
    result = subprocess.run([*command, "--", name, tmp_path], **options)
    assert result.returncode == 0, result.stderr
    assert "Traceback" not in result.stdout + result.stderr
