"""3MF files in the judgement of trimesh and PrusaSlicer, and writing several files at once."""

import os
import re
import shutil
import subprocess

import numpy as np
import pytest
import trimesh
from gridform.core.errors import GridformError
from gridform.core.printing.model import PrintModel, Subject
from gridform.core.printing.shapes import Shape
from gridform.formats.files import replacing
from gridform.formats.three_mf import write_3mf


def write_sign(path):
    """A red plate 1 mm thick, and a white post that stands 1 mm above it."""
    plate = trimesh.creation.box(bounds=[(0, 0, 0), (20, 10, 1)])
    post = trimesh.creation.box(bounds=[(2, 2, 0.4), (8, 8, 2)])
    given = (plate, "Plate", (1, 0, 0)), (post, "Post", (1, 1, 1))
    shapes = [Shape(mesh.vertices, mesh.faces, *rest) for mesh, *rest in given]
    model = PrintModel([Subject("Sign", shapes)], 0, 0)
    write_3mf(path, "Sign", model.parts(as_one=False), ["#FF0000", "#FFFFFF"], model.decimals)
    return path


def test_trimesh_reads_closed_parts_in_the_positive_octant(tmp_path):
    scene = trimesh.load_scene(write_sign(tmp_path / "a.3mf"), process=False)
    assert scene.units == "millimeter"
    assert scene.bounds == pytest.approx(np.array([(0, 0, 0), (20, 10, 2)]))
    (mesh,) = scene.geometry.values()
    assert mesh.is_volume
    assert sorted(part.volume for part in mesh.split()) == pytest.approx([36 * 1.6, 200 - 36 * 0.6])


@pytest.mark.parametrize("size", [0.003, 7, 900, 25_000])
def test_every_number_is_written_to_its_last_decimal(tmp_path, size):
    ball = trimesh.creation.icosphere(5, radius=size / 2)
    model = PrintModel([Subject("Ball", [Shape(ball.vertices, ball.faces)])], 0, 0)
    write_3mf(tmp_path / "a.3mf", "Ball", model.parts(as_one=False), ["#E7E7E7"], model.decimals)
    (mesh,) = trimesh.load_scene(tmp_path / "a.3mf", process=False).geometry.values()
    assert np.array_equal(mesh.faces, ball.faces)
    assert abs(mesh.vertices - (0, 0, size / 2) - ball.vertices).max() < 1e-5 * size


@pytest.mark.skipif(not (shutil.which("prusa-slicer") or os.getenv("CI")), reason="no PrusaSlicer")
def test_prusaslicer_prints_one_object_with_an_extruder_for_each_color(tmp_path):
    options = "--nozzle-diameter 0.4,0.4 --gcode-label-objects --skirts 0 --center 100,100"
    command = ["prusa-slicer", "--export-gcode", *options.split(), "--datadir", tmp_path]
    gcode = tmp_path / "a.gcode"
    subprocess.run([*command, "-o", gcode, write_sign(tmp_path / "a.3mf")], check=True, timeout=120)
    text = gcode.read_text()
    assert set(re.findall(r"^; printing object (.*)", text, re.M)) == {"Sign id:0 copy 0"}
    heights, tool, z = {"T0": [], "T1": []}, "T0", 0
    for line in text.splitlines():
        tool = line[:2] if line[:2] in heights else tool
        z = float(line[3:]) if line.startswith(";Z:") else z
        if re.match(r"G1 X\S+ Y\S+ E", line):
            heights[tool].append(z)
    assert (min(heights["T0"]), max(heights["T0"])) == pytest.approx((0.35, 1), abs=0.2)
    assert (min(heights["T1"]), max(heights["T1"])) == pytest.approx((0.7, 2), abs=0.2)


@pytest.mark.parametrize("locked", "abc")
def test_files_that_were_replaced_come_back_if_another_cannot_be(tmp_path, monkeypatch, locked):
    def replace(source, target, real=os.replace):
        if tmp_path / locked in (source, target):  # as Windows treats a file that is open
            raise PermissionError(13, "It is in use")
        real(source, target)

    def write_all():
        with replacing(tmp_path / "a") as draft:
            for name in "abcd":
                draft.with_name(name).write_text("new")

    for name in "abc":
        (tmp_path / name).write_text("old")
    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(GridformError, match="It is in use"):
        write_all()
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == dict.fromkeys("abc", "old")
