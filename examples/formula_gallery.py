"""Render every formula preset side by side.

blender --background --python examples/formula_gallery.py -- OUTPUT_FOLDER
"""

import dataclasses
import sys
from pathlib import Path

import bpy
from bl_ext.user_default.gridform import api

COLUMNS, SPACING = 4, 3.2

folder = Path(sys.argv[-1]).resolve()
folder.mkdir(parents=True, exist_ok=True)
bpy.data.batch_remove(bpy.data.objects)
surfaces = []
for index, (name, preset) in enumerate(api.FORMULA_PRESETS.items()):
    row, column = divmod(index, COLUMNS)
    settings = dataclasses.replace(preset, colormap="TERRAIN" if name == "Island" else "VIRIDIS")
    surfaces.append(api.add(settings, name=name, location=(column * SPACING, -row * SPACING, 0)))

scene = bpy.context.scene
scene.render.resolution_x, scene.render.resolution_y = 800, 600
scene.render.engine = "CYCLES"
scene.cycles.samples, scene.cycles.use_denoising = 4, False
api.set_up_studio(surfaces, azimuth=0.15, elevation=0.75)
scene.render.filepath = str(folder / "formula_gallery.png")
bpy.ops.render.render(write_still=True)
