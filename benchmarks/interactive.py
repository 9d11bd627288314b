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
# None comes twice, since the wires of recent sizes are kept.
NEW_SIZES = {
    "height_field": [(130 + n // 4, 130 + n % 4) for n in range(16)],
    "terrain": [(255 - n // 4, 255 - n % 4) for n in range(16)],
}
OPTIONS = {
    "contours": {"contours": True},
    "wires": {"look": "GRID"},
    "Triangulate": {"triangulate": True},
    "Dissolve Flat": {"dissolve_flat": True},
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
            file = {"filepath": str(hills)} if kind == "terrain" else {}
            job = f"{GENERATORS[kind].display_name}: a new `{name}`"
            yield Comparison(job, _time_to_edit(kind, itertools.cycle(values), **file), *FRAME)
            for label, option in OPTIONS.items() if kind in NEW_SIZES else ():
                seconds = _time_to_edit(kind, iter(NEW_SIZES[kind]), **file, **option)
                yield Comparison(f"{job}, with {label}", seconds, *FRAME)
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


def _time_to_edit(kind: str, values: Iterator[object], **options: object) -> float:
    clear_scene()
    getattr(bpy.ops.gridform, f"add_{kind}")(**options)
    settings = getattr(bpy.context.object.gridform, kind)

    def edit() -> None:
        setattr(settings, EDITS[kind][0], next(values))

    return best_time(edit, before=edit)


def _start(*flags: str) -> float:
    command = [bpy.app.binary_path, "--background", *flags]
    return best_time(lambda: subprocess.run(command, check=True, capture_output=True))
