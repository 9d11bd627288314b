"""Running out of memory, in a new Blender: one that has freed much would reuse that."""

import sys

import pytest
from support.scenes import run_blender

SCRIPT = """
import resource
from pathlib import Path
from bl_ext.user_default.gridform import api

obj = api.add_{kind}({settings})
before = [vertex.co[:] for vertex in obj.data.vertices]
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
limits = resource.getrlimit(resource.RLIMIT_AS)
resource.setrlimit(resource.RLIMIT_AS, (used + 400 * 2**20, limits[1]))
try:
    api.update(obj, {size}=(4000, 4000))
except api.GridformError as error:
    print("Raised:", error)
obj.gridform.{kind}.{size} = 4000, 4000
resource.setrlimit(resource.RLIMIT_AS, limits)
print("Shown:", obj.gridform.error)
print("Kept:", [vertex.co[:] for vertex in obj.data.vertices] == before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
@pytest.mark.parametrize(
    ("kind", "settings", "size"),
    [("grid", "style='QUADS'", "cells"), ("height_field", "formula='x'", "resolution")],
)
def test_running_out_of_memory_is_an_error_that_keeps_the_mesh(kind, settings, size):
    result = run_blender("--python-expr", SCRIPT.format(kind=kind, settings=settings, size=size))
    said = dict(line.split(": ", 1) for line in result.stdout.splitlines() if ": " in line)
    assert result.returncode == 0, result.stderr
    assert "not enough memory" in said["Raised"]
    assert "not enough memory" in said["Shown"]
    assert said["Kept"] == "True"
