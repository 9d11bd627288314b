"""The least that each generator needs to make an object. For tests in Blender."""

import bpy
import numpy as np
from bl_ext.user_default.gridform.generators import GENERATORS

KINDS = GENERATORS


def write_hill(path, side=24):
    """An ESRI ASCII grid of one round hill, 100 m high, on cells of 10 m."""
    axis = np.linspace(-2, 2, side)
    header = f"ncols {side}\nnrows {side}\nxllcorner 5000\nyllcorner 5000\ncellsize 10"
    heights = 100 * np.exp(-np.add.outer(axis**2, axis**2))
    np.savetxt(path, heights, fmt="%.3f", header=header, comments="")
    return path


def required_settings(kind, folder):
    return {"filepath": str(write_hill(folder / "hill.asc"))} if kind == "terrain" else {}


def add(kind, folder, **settings):
    """Run the kind's operator, and return the active object."""
    operator = getattr(bpy.ops.gridform, f"add_{kind}")
    assert operator(**required_settings(kind, folder) | settings) == {"FINISHED"}
    return bpy.context.object
