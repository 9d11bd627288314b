"""One small piece of ground, saved by Blender as an image and read back from a terrain."""

import bpy
import numpy as np

from .elevations import hills
from .scenes import positions

HEIGHTS = hills()


def heights_of(obj, shape=HEIGHTS.shape):
    return positions(obj)[:, 2].reshape(shape)[::-1]


def saved_by_blender(path, file_format, values):
    rows, columns = values.shape
    image = bpy.data.images.new("Heights", columns, rows, float_buffer=file_format == "OPEN_EXR")
    image.colorspace_settings.is_data = True
    image.pixels = np.dstack([values, values, values, np.ones_like(values)])[::-1].ravel()
    image.file_format, image.filepath_raw = file_format, str(path)
    image.save()
    bpy.data.images.remove(image)
    return path
