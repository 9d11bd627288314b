"""A full disk or a signal: the command fails, keeps the old file and leaves nothing behind."""

import contextlib
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import bpy
import pytest
from bl_ext.user_default.gridform.cli import command as cli
from support.scenes import executable

resource = pytest.importorskip("resource", reason="needs POSIX limits and signals")

SMALL = "--image-size 64 48 --render-samples 1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents():
    return {file.name: file.is_file() and file.read_bytes() for file in Path().iterdir()}


@contextlib.contextmanager
def room_for(size):
    """Writing past it fails as on a full disk."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "command",
    [
        *(f"grid -o a.{form}" for form in ("obj", "ply", "stl", "glb", "gltf", "h", "blend")),
        "grid --style lines -o a.obj",
        "grid --style lines -o a.ply",
        "bezier -o a.bpt",
        f"grid {SMALL} -o a.png",
        f"grid {SMALL} --frames 1-2 -o a.mp4",
    ],
)
def test_a_full_disk_keeps_the_old_file(command, capsys):
    arguments = shlex.split(command)
    assert cli.main(arguments) == 0
    old = contents()
    whole = max(old.values(), key=len)
    sizes = [0, len(whole) // 2, len(whole) - 200]
    if command.endswith(".obj"):
        sizes.append(whole.rindex(b"\n", 0, -1) + 1)  # a valid file, but for its last line
    if not command.endswith((".blend", ".png", ".mp4")):  # whose length varies
        sizes.append(len(whole) - 1)
    for size in sizes:
        capsys.readouterr()
        with room_for(size):
            code = cli.main(arguments)
        output, error = capsys.readouterr()
        assert (code, "Wrote" in output, contents()) == (1, False, old), size
        assert error.startswith("gridform: error: Cannot write")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda n: n.name)
@pytest.mark.parametrize(
    ("flags", "sign_of_work"),
    [
        ("--image-size 64 48 --frames 1-500 -o a.mp4", ".gridform-*/*.mp4"),
        ("--image-size 256 --render-samples 65536 -o a.png", ".gridform-*"),
        ("--solid --width-mm 50 --frames 1-99999 -o a.stl", "a_0002.stl"),
    ],
    ids=["movie", "picture", "sequence"],
)
def test_a_signal_stops_the_command(number, flags, sign_of_work):
    old = dict.fromkeys(["a.mp4", "a.png", "a_99999.stl"], b"old")
    for name, data in old.items():
        Path(name).write_bytes(data)
    command = [executable(), "-c", "gridform", "height-field", "--resolution", "9"]
    with subprocess.Popen(
        command + flags.split(), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            while process.poll() is None and not any(Path().glob(sign_of_work)):
                time.sleep(0.02)
            time.sleep(0.3)
            process.send_signal(number)
            output, error = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, error.splitlines()[-1]) == (130, "gridform: interrupted")
    left = contents()
    assert {name: left.pop(name) for name in old} == old
    assert all(name.endswith(".stl") for name in left)
    assert all(len(stl) == 84 + 50 * int.from_bytes(stl[80:84], "little") for stl in left.values())
    assert output.count("Wrote") <= len(left)


def test_a_signal_inside_a_handler_is_not_lost():
    @bpy.app.handlers.persistent
    def press_ctrl_c(scene, *_):
        if scene.frame_current == 2:
            os.kill(os.getpid(), signal.SIGINT)

    bpy.app.handlers.frame_change_post.append(press_ctrl_c)
    try:
        assert cli.main(shlex.split("grid --frames 1-3 -o a.obj")) == 130
    finally:
        bpy.app.handlers.frame_change_post.remove(press_ctrl_c)
    assert list(contents()) == ["a_0001.obj"]
    assert cli.main(shlex.split("grid -o a.obj")) == 0
