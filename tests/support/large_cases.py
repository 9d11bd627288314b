"""Settings for every generator, at sizes where 32-bit arithmetic on indices overflows.

The product of two indices does so from 46,341 vertices on. Formulas here keep to arithmetic where
they can: sines differ in the last bit from one numpy to the next, which can move a vertex's rank.
"""

import numpy as np

_LINES = {"look": "GRID", "contours": True}
_SQUARE = {"resolution": (257, 257)}
_TEXT = {"text": "Sphinx of black quartz,\njudge my vow", "rows": 96}

CASES = {
    "grid": {
        "paper": {"cells": (150, 150), "colors": "AXES"},
        "strips": {"style": "LINES", "cells": (150, 150), "line_width": 0.002},
        "long": {"style": "LATTICE", "cells": (70_000, 1)},
    },
    "height_field": {
        "default": _SQUARE,
        "lines": {**_SQUARE, **_LINES, "formula": "x^3 - 3x y^2 + 0.1x"},
        "solid": {**_SQUARE, **_LINES, "formula": "x y + 0.3x if r < 0.93", "solid": True},
        "poles": {**_SQUARE, **_LINES, "formula": "0.1/(x - y^2 + 0.013)", "z_range": (-1, 1)},
        "walls": {**_SQUARE, "formula": "floor(3.3x + 2.1y)/5", "solid": True},
        "noise": {**_SQUARE, "formula": "fbm(3x, 3y)", "seed": 123_456},
    },
    "parametric": {
        "seams": _SQUARE,
        "clipped": {**_SQUARE, **_LINES, "z_range": (-0.31, 0.33)},
    },
    "implicit": {
        "open": {"resolution": (128, 128, 128)},
        "cut": {"resolution": (160, 160, 160), "formula": "z = 1/(x - y^2)"},
    },
    "curve": {"long": {"x_formula": "u", "y_formula": "u^2/6", "resolution": (5000, 16)}},
    "vector_field": {"dense": {"resolution": (12, 12, 12)}},
    "terrain": {
        "lines": {"filepath": "hills.raw", **_LINES},
        "holes": {"filepath": "holes.asc", "solid": True, **_LINES},
        "filled": {"filepath": "holes.asc", "fill_holes": True},
        "model": {"filepath": "holes.asc", "outline": "HEXAGON", "sea": True, "solid": True},
        "adaptive": {"filepath": "holes.asc", "max_error": 2, "solid": True, **_LINES},
        "budget": {"filepath": "hills.raw", "max_triangles": 100_000},
        "long": {"filepath": "long.raw", "raw_width": 50_001, "max_error": 0.001},
    },
    "bezier": {
        "vase": {"samples": 48},
        "tolerance": {"shape": "TEAPOT", "tolerance": 0.0002, "show_borders": True},
        "sheet": {"shape": "SHEET", "patches": (80, 80), "samples": 4},
    },
    "lithophane": {
        "flat": {"pixel_size": 0.2},
        "cylinder": {"form": "CYLINDER", "pixel_size": 0.6},
    },
    "voxel_text": {
        "shell": {**_TEXT, "style": "SHELL", "plate": "RAISED"},
        "merged": {**_TEXT, "rows": 700, "plate": "RAISED"},
        "cubes": {**_TEXT, "style": "CUBES", "depth": 1},
    },
}


def write_inputs(folder):
    """The files that the cases name."""
    for name, shape in ("hills", (300, 300)), ("long", (17, 50_001)):
        (_hills(shape) * 30).astype("<u2").tofile(folder / f"{name}.raw")
    heights = _hills((300, 300))
    heights[np.random.default_rng(0).random(heights.shape) < 0.002] = -9999
    header = "ncols 300\nnrows 300\nxllcorner 0\nyllcorner 0\ncellsize 30\nNODATA_value -9999"
    np.savetxt(folder / "holes.asc", heights, "%.2f", header=header, comments="")


def _hills(shape):
    y, x = np.indices(shape)
    return 1000 + 500 * np.sin(x / shape[1] * 9) * np.cos(y / 47) + 40 * np.sin(x / 7 + y / 5)
