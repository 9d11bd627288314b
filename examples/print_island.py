"""Makes an elevation file of a volcanic island, and from it a light STL that is 150 mm wide.

blender --background --python examples/print_island.py -- FOLDER
"""

import sys
from pathlib import Path

import numpy as np
from bl_ext.user_default.gridform import api

SIDE = 400

folder = Path(sys.argv[-1])
folder.mkdir(parents=True, exist_ok=True)

# A cone with a crater, roughened by noise whose longest waves are the highest.
radius = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, SIDE)] * 2))
cone = 1700 * np.exp(-2.6 * radius) - 750 * np.exp(-((radius / 0.1) ** 2))
frequency = np.hypot(np.fft.fftfreq(SIDE)[:, None], np.fft.rfftfreq(SIDE)) + 0.01
noise = np.fft.irfft2(
    np.fft.rfft2(np.random.default_rng(4).normal(size=cone.shape)) / frequency**2.8
)
heights = np.maximum(cone * (1 + 0.13 * noise / noise.std()) - 190, 0)

# An ESRI grid in degrees, with a sample every arc second.
header = f"ncols {SIDE}\nnrows {SIDE}\nxllcorner -28.4\nyllcorner 38.4\ncellsize {1 / 3600}"
np.savetxt(folder / "island.asc", heights, "%.1f", header=header, comments="")

island = api.add_terrain(
    filepath=folder / "island.asc",
    exaggeration=2,
    max_error=4,
    solid=True,
    print_width=150,
    base_thickness=5,
)
print(island.data.gridform.notes)
api.export_for_print(island, folder / "island.stl")
