"""Every example of the gallery, saved as the scenes of demo.blend and rendered to demo.png.

blender --background --python examples/demo.py -- OUTPUT_FOLDER
"""

import sys
from pathlib import Path

import bpy
import numpy as np

SIDE, COLUMNS = 256, 6

output = Path(sys.argv[-1]).resolve()
output.mkdir(parents=True, exist_ok=True)
bpy.ops.wm.read_homefile(use_empty=True)

tiles = []
for example in bpy.ops.gridform.open_example.get_rna_type().properties["example"].enum_items:
    bpy.ops.gridform.open_example(example=example.identifier)
    scene = bpy.context.scene
    scene.render.resolution_x = scene.render.resolution_y = SIDE
    scene.render.engine, scene.cycles.samples, scene.cycles.max_bounces = "CYCLES", 16, 1
    scene.cycles.use_denoising = False  # not every build of Blender has the denoiser
    scene.render.image_settings.file_format = "JPEG"
    scene.render.filepath = str(output / f"{example.identifier.lower()}.jpg")
    bpy.ops.render.render(write_still=True)
    tile = bpy.data.images.load(scene.render.filepath)
    tiles.append(np.reshape(tile.pixels[:], (SIDE, SIDE, 4)))
bpy.ops.wm.save_as_mainfile(filepath=str(output / "demo.blend"))

rows = [np.hstack(tiles[start : start + COLUMNS]) for start in range(0, len(tiles), COLUMNS)]
sheet = bpy.data.images.new("Demo", COLUMNS * SIDE, len(rows) * SIDE)
sheet.pixels = np.vstack(rows[::-1]).ravel()  # an image's rows run upwards
sheet.save(filepath=str(output / "demo.png"))
