"""The part of `playback` that runs in Blender's interface. Its last argument is where to write."""

import json
import os
import sys
import time
import traceback
from collections.abc import Generator, Iterator
from pathlib import Path

import bpy
from bl_ext.user_default.gridform import api

from .formula import RIPPLE, SIDE, set_position
from .timing import clear_scene

SECONDS, LEAST_FRAMES, WARM_UP_FRAMES = 3, 3, 2
SURFACES = {
    "The default height field": {},
    "Ripple formula, 1024²": {"formula": RIPPLE, "resolution": (SIDE, SIDE), "colormap": "NONE"},
}


def start() -> None:
    steps = _play_all(Path(sys.argv[-1]))

    def tick() -> float:
        try:
            next(steps)
        except StopIteration:
            os._exit(0)  # sys.exit in a timer would only end the timer
        except Exception:  # noqa: BLE001
            traceback.print_exc()
            os._exit(1)
        return 0.05

    bpy.context.preferences.view.show_splash = False
    bpy.context.preferences.system.viewport_aa = "OFF"
    bpy.app.timers.register(tick, first_interval=0.5)


def _play_all(results: Path) -> Iterator[None]:
    """The peer moves the vertices of the same mesh, and has no colors to work out."""
    scene, rows = bpy.context.scene, []
    scene.render.fps, scene.frame_end, scene.sync_mode = 1000, 100_000, "NONE"
    for job, settings in SURFACES.items():
        clear_scene()
        obj = api.add_height_field(**settings)
        ours = yield from _frame_rate()
        set_position(obj)
        rows.append((job, ours, (yield from _frame_rate())))
    results.write_text(json.dumps(rows), "utf-8")


def _frame_rate() -> Generator[None, None, float]:
    """Only a frame that the 3D View has drawn counts."""
    window, drawn = bpy.context.window_manager.windows[0], {}
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    area.spaces.active.overlay.show_overlays = False
    area.spaces.active.region_3d.view_distance = 4

    def note() -> None:
        drawn.setdefault(window.scene.frame_current, time.perf_counter())

    def toggle_playback() -> None:
        with bpy.context.temp_override(window=window, area=area):
            bpy.ops.screen.animation_play()

    handler = bpy.types.SpaceView3D.draw_handler_add(note, (), "WINDOW", "POST_PIXEL")
    toggle_playback()
    times: list[float] = []
    while len(times) <= LEAST_FRAMES or times[-1] - times[0] < SECONDS:
        yield
        times = list(drawn.values())[WARM_UP_FRAMES:]
    toggle_playback()
    bpy.types.SpaceView3D.draw_handler_remove(handler, "WINDOW")
    return (len(times) - 1) / (times[-1] - times[0])
