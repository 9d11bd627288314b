"""Peak memory for a whole one-arc-second tile, measured in a Blender of its own."""

import sys

import numpy as np
import pytest
from support.scenes import run_blender

MEASURE = """
import bpy, sys
from bl_ext.user_default.gridform import api

def peak():  # getrusage would start from the peak of the parent process
    return 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])

before = peak()
mesh = api.add_terrain(filepath=sys.argv[-1], colormap="NONE", **{settings}).data
bpy.context.view_layer.update()
# Positions, edges, face offsets, and a vertex, an edge and a UV for each corner.
size = 12 * len(mesh.vertices) + 8 * len(mesh.edges) + 4 * len(mesh.polygons) + 16 * len(mesh.loops)
print("ratio", (peak() - before) / size)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")
@pytest.mark.parametrize("settings", [{}, {"solid": True}, {"max_error": 5}], ids=str)
def test_peak_memory_is_under_three_times_the_mesh(tmp_path, settings):
    heights = np.random.default_rng(0).integers(100, 110, (3601, 3601), np.int16)
    heights[1000:1100, 2000:2300] = -32768
    heights.astype(">i2").tofile(path := tmp_path / "N44W072.hgt")
    result = run_blender("--python-expr", MEASURE.format(settings=settings), "--", path)
    assert result.returncode == 0, result.stderr
    assert float(result.stdout.split("ratio")[1].split()[0]) < 3
