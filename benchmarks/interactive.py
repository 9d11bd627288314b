"""What a user waits for with default settings: an edit in the sidebar, and Blender's start."""

import itertools
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy
import numpy as np
from bl_ext.user_default.gridform.generators import GENERATORS

from .timing import FRAME, Comparison, best_time, clear_scene

# For each kind, a setting and two values near its default that need a whole new mesh.
EDITS = {
    "grid": ("cells", [(10, 10), (11, 10)]),
    "height_field": ("resolution", [(129, 129), (130, 129)]),
    "parametric": ("resolution", [(97, 49), (98, 49)]),
    "implicit": ("resolution", [(64, 64, 64), (65, 64, 64)]),
    "curve": ("resolution", [(513, 16), (514, 16)]),
    "vector_field": ("resolution", [(7, 7, 3), (8, 7, 3)]),
    "terrain": ("crop_size", [(256, 256), (255, 256)]),
    "bezier": ("samples", [16, 17]),
    "voxel_text": ("text", ["Hello, World", "Hello, Worlds"]),
    "lithophane": ("pixel_size", [0.25, 0.26]),
}
LOOKS = {
    "colored by curvature": {"color_by": "GAUSSIAN_CURVATURE"},
    "with a tangent plane": {"show_point": True, "show_tangent_plane": True},
}


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        wave = np.sin(np.linspace(0, 9, 256))
        np.savetxt(hills := Path(folder, "hills.csv"), np.outer(wave, wave), delimiter=",")
        for kind, (name, values) in EDITS.items():
            clear_scene()
            options = {"filepath": str(hills)} if kind == "terrain" else {}
            getattr(bpy.ops.gridform, f"add_{kind}")(**options)
            settings, turns = getattr(bpy.context.object.gridform, kind), itertools.cycle(values)
            seconds = best_time(
                lambda s=settings, n=name, t=turns: setattr(s, n, next(t)),
                before=lambda s=settings, n=name, t=turns: setattr(s, n, next(t)),
            )
            yield Comparison(f"{GENERATORS[kind].display_name}: a new `{name}`", seconds, *FRAME)
    for label, look in LOOKS.items():
        clear_scene()
        bpy.ops.gridform.add_height_field(**look)
        scene = bpy.context.scene
        seconds = best_time(lambda s=scene: s.frame_set(s.frame_current + 1), before=lambda: None)
        yield Comparison(f"Height Field: a frame {label}", seconds, *FRAME)
    if bpy.app.binary_path:
        yield Comparison(
            "Blender's start", _start(), "Without Gridform", _start("--factory-startup")
        )


def _start(*flags: str) -> float:
    command = [bpy.app.binary_path, "--background", *flags]
    return best_time(lambda: subprocess.run(command, check=True, capture_output=True))
