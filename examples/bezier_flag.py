"""A flag of Bezier patches, waved by two shape keys on its cage.

blender --background --python examples/bezier_flag.py -- OUTPUT_FOLDER
"""

import math
import sys
from pathlib import Path

import bpy
from bl_ext.user_default.gridform import api

FRAMES = 48

folder = Path(sys.argv[-1]).resolve()
folder.mkdir(parents=True, exist_ok=True)
bpy.data.batch_remove(bpy.data.objects)

flag = api.add_bezier(
    name="Flag", shape="SHEET", patches=(3, 2), smooth_joins=True, rotation=(math.pi / 2, 0, 0)
)
cage = flag.gridform.bezier.cage
for vertex in cage.data.vertices:
    vertex.co.z = 0
cage.shape_key_add(name="Flat")

# Two standing waves, a quarter of a period apart in both space and time, make a travelling one.
for phase in (0, math.pi / 2):
    key = cage.shape_key_add(name="Wave", from_mix=False)
    key.slider_min = -1
    for point in key.data:
        x, y, _ = point.co
        point.co.z = 0.15 * (x + 1) * math.sin(4 * x + y + phase)  # still at the pole, x = -1
    for frame in range(1, FRAMES + 1):
        key.value = math.cos(math.tau * frame / FRAMES + phase)
        key.keyframe_insert("value", frame=frame)

bpy.context.scene.frame_end = FRAMES
bpy.context.scene.frame_set(FRAMES // 4)
api.export_patches(flag, folder / "flag.bpt")
bpy.ops.wm.save_as_mainfile(filepath=str(folder / "flag.blend"))
