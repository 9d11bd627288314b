"""Cubes fly in, letter by letter, and settle into text.

    blender --background --python examples/flying_cubes.py -- OUTPUT_FOLDER

Open flying_cubes.blend and press Play. The text can be retyped in the Gridform tab at any time.
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default.gridform import api

DURATION = 72  # frames


def main(folder: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = 16, False
    scene.render.resolution_x, scene.render.resolution_y = 640, 270
    scene.frame_end = DURATION + scene.render.fps

    text = api.add_voxel_text(text="Gridform", rows=14, depth=2, standing=True)
    api.set_up_studio([text], elevation=0.25, background=(0.02, 0.03, 0.06))
    api.assemble(text, effect="FLY", duration=DURATION)
    scene.frame_set(DURATION * 3 // 4)

    folder.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "flying_cubes.blend"))
    scene.render.filepath = str(folder / "flying_cubes.png")
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main(Path(sys.argv[-1]).resolve())
