"""Cutting a terrain to a circle, and the cost of a slider with all that can go on it."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy
import numpy as np
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.core.printing import solids
from manifold3d import Manifold

from .adaptive import SIDE, TILE
from .timing import Comparison, best_time, clear_scene

SOLID = {"filepath": TILE, "crop_size": (SIDE, SIDE), "solid": True}


def run() -> Iterator[Comparison]:
    if not TILE.is_file():
        return
    ours = best_time(lambda: api.add_terrain(**SOLID, outline="CIRCLE"), repeats=3)
    block = api.build(api.Terrain(**SOLID))
    triangles = solids.triangulated(block)
    disc = Manifold.cylinder(2, 0.7, quality=360, center=True)
    cut = best_time(
        lambda: (solids.from_triangles(block.positions, triangles) ^ disc).to_mesh(), repeats=2
    )
    yield Comparison(f"A round, solid terrain, {SIDE}²", ours, "manifold3d's cut alone", cut, 1)

    with tempfile.TemporaryDirectory() as folder:
        walk = np.random.default_rng(0).normal(0, 1e-3, (10_000, 2)).cumsum(axis=0) + np.array(
            [-71.6, 44.6]
        )
        track = Path(folder, "walk.json")
        track.write_text(json.dumps({"type": "LineString", "coordinates": walk.tolist()}))
        plain = _slider()
        for name, settings in {
            "a circle": {"outline": "CIRCLE"},
            "a track of 10,000 points": {"track_path": track},
            "a sea": {"sea": True, "sea_level": 300},
            "an engraved label": {"label": "White Mountains", "label_style": "ENGRAVED"},
        }.items():
            job = f"Exaggeration with {name}, {SIDE}²"
            yield Comparison(job, _slider(**settings), "The same without it", plain)


def _slider(**settings: object) -> float:
    clear_scene()
    terrain = api.add_terrain(**SOLID, **settings).gridform.terrain
    bpy.context.view_layer.update()
    return best_time(
        lambda: setattr(terrain, "exaggeration", terrain.exaggeration + 0.1), before=str, repeats=3
    )
