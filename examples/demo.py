"""One of each kind of object, saved as demo.blend and rendered to demo.png.

blender --background --python examples/demo.py -- OUTPUT_FOLDER
"""

import math
import sys
from pathlib import Path

import bpy
import numpy as np
from bl_ext.user_default.gridform import api


def paint(obj: bpy.types.Object, color: tuple[float, float, float]) -> None:
    material = bpy.data.materials.new(obj.name)
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*color, 1)
    obj.active_material = material


output = Path(sys.argv[-1]).resolve()
output.mkdir(parents=True, exist_ok=True)
bpy.ops.wm.read_homefile(use_empty=True)

# An elevation file to read: an island, made of noise and saved as a table of heights.
island = api.HeightField(
    formula="900 max(0, 0.75 - r^2 + 0.55 fbm(2x, 2y))^1.6",
    x_range=(-1, 1),
    y_range=(-1, 1),
    resolution=(192, 192),
)
np.savetxt(output / "island.csv", api.build(island).positions[:, 2].reshape(192, 192), "%.1f", ",")

api.add_grid(style="LINES", size=(9, 5), spacing=0.25, line_width=0.006, colors="AXES")
api.add_height_field(location=(-3.1, -0.9, 0.2)).scale = 1.2, 1.2, 1.8
api.add_terrain(
    filepath=str(output / "island.csv"), size=2.4, solid=True, location=(-0.2, -0.9, 0.06)
)
api.add_parametric(location=(2.9, -0.9, 0.5)).scale = 0.9, 0.9, 0.9
paint(api.add_bezier(location=(3.3, 1.7, 0)), (0.1, 0.3, 0.8))
paint(
    api.add_voxel_text(text="Gridform", standing=True, width=5.6, location=(-0.9, 1.7, 0)),
    (0.9, 0.35, 0.03),
)

scene = bpy.context.scene
scene.render.resolution_x, scene.render.resolution_y = 1200, 520
api.set_up_studio(
    scene.objects, azimuth=0, elevation=math.radians(33), background=(0.02, 0.022, 0.028)
)
scene.render.engine, scene.cycles.samples = "CYCLES", 24
scene.cycles.use_denoising = False  # not every build of Blender has the denoiser
scene.render.filepath = str(output / "demo.png")
bpy.ops.wm.save_as_mainfile(filepath=str(output / "demo.blend"))
bpy.ops.render.render(write_still=True)
