"""Writes 500 printable tiles, each with its own landscape, from one live object.

blender --background --python examples/variants.py -- [--count N] FOLDER
"""

import argparse
import sys
from pathlib import Path

from bl_ext.user_default.gridform import api

parser = argparse.ArgumentParser()
parser.add_argument("--count", type=int, default=500)
parser.add_argument("folder", type=Path)
options = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else None)
options.folder.mkdir(parents=True, exist_ok=True)

tile = api.add_height_field(formula="h*fbm(2x, 2y)", resolution=(48, 48), solid=True)
for number in range(options.count):
    api.update(tile, seed=number, sliders={"h": 0.1 + 0.05 * (number % 5)})
    api.export_for_print(tile, options.folder / f"tile_{number:03}.stl", width_mm=60)
