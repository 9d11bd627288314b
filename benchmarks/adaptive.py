"""Adaptive terrain from an SRTM tile, and how the time grows up to a tile of 3601 x 3601."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy
import numpy as np
from pydelatin import Delatin

from .timing import DATA, Comparison, best_time, clear_scene

TILE = DATA / "elevation" / "hgt" / "N44W072.hgt"
SIDE, MAX_ERROR = 1025, 5


def run() -> Iterator[Comparison]:
    if not TILE.is_file():
        return
    heights = np.fromfile(TILE, ">i2").reshape(1201, 1201)
    yield from _beside_peers(heights[:SIDE, :SIDE].astype(np.float32))
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, TILE.name)
        np.pad(heights, 1200, "reflect").tofile(large)
        ours, small = (_time_to_add(path, max_error=MAX_ERROR) for path in (large, TILE))
        job = f"Terrain within {MAX_ERROR} m, 3601²"
        yield Comparison(job, ours, "Nine times its own 1201²", 9 * small)


def _beside_peers(heights: np.ndarray) -> Iterator[Comparison]:
    ours = _time_to_add(TILE, crop_size=(SIDE, SIDE), max_error=MAX_ERROR, repeats=5)
    terrain = bpy.context.object
    settings, triangles = terrain.gridform.terrain, len(terrain.data.polygons)
    again = best_time(
        lambda: setattr(settings, "max_error", MAX_ERROR),
        before=lambda: setattr(settings, "max_error", MAX_ERROR + 1),
    )

    job = f"Terrain within {MAX_ERROR} m, {SIDE}²"
    ratio = triangles / len(Delatin(heights, max_error=MAX_ERROR).triangles)
    delatin = best_time(lambda: Delatin(heights, max_error=MAX_ERROR), repeats=3)
    yield Comparison(job, ours, f"pydelatin (ours has {ratio:.2f}x its triangles)", delatin, 1)
    yield Comparison(f"A new error for it, {SIDE}²", again, "pydelatin", delatin, 3)

    def add_every_sample() -> None:
        clear_scene()
        bpy.ops.gridform.add_terrain(filepath=str(TILE), crop_size=(SIDE, SIDE), colormap="NONE")

    def decimate() -> None:
        modifier = bpy.context.object.modifiers.new("Decimate", "DECIMATE")
        modifier.ratio = triangles / (2 * (SIDE - 1) ** 2)

    decimated = best_time(decimate, before=add_every_sample, repeats=1)
    yield Comparison(job, ours, "Decimate to as many triangles", decimated, 30)


def _time_to_add(path: Path, repeats: int = 2, **settings: object) -> float:
    return best_time(
        lambda: bpy.ops.gridform.add_terrain(filepath=str(path), **settings), repeats=repeats
    )
