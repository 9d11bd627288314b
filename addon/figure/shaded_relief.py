"""A render of a terrain as a map: from straight above, and lit from the north-west."""

import math
from typing import Any

import bpy
from mathutils import Euler, Matrix, Vector

from ..core.errors import GridformError
from ..generators import Terrain
from ..live import objects, storage
from . import studio

_CAMERA = "Shaded Relief"
_SKY = 0.15  # dimmer than a studio's, which would wash the slopes out
_FROM_NORTH_WEST = Euler((math.radians(45), 0, math.radians(-135)))


def set_up(scene: Any, obj: Any) -> None:
    """The picture has a pixel for each sample, so its pixels are as oblong as the cells are."""
    if not isinstance(terrain := storage.load(obj), Terrain):
        raise GridformError(f"{obj.name} is not a terrain")
    site, (low, high) = terrain.footprint(objects.context_for(obj))
    x, y = site.placement.coordinates(site.piece.window)
    cell = x[1] - x[0], y[1] - y[0]
    columns, rows = (round(span / size) + 1 for span, size in zip(high - low, cell, strict=True))

    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    _, turn, scale = shown.matrix_world.decompose()
    width, depth = (abs(span * factor) for span, factor in zip(high - low, scale, strict=False))
    if not width * depth:
        raise GridformError(f"{obj.name} is scaled to nothing")
    heights = [corner[2] for corner in shown.bound_box]
    middle = shown.matrix_world @ Vector((*(low + high) / 2, max(heights)))

    render, aspect = scene.render, (width / columns) / (depth / rows)
    render.resolution_x, render.resolution_y, render.resolution_percentage = columns, rows, 100
    render.pixel_aspect_x, render.pixel_aspect_y = max(aspect, 1), max(1 / aspect, 1)
    if hasattr(scene, "cycles"):  # a wider filter would blend the background into the edges
        scene.cycles.pixel_filter_type = "BOX"
    if not (scene.camera and scene.camera.name.startswith(_CAMERA)):
        studio.add_camera(scene, scene.collection).name = _CAMERA
    camera, lens = scene.camera, scene.camera.data
    lens.type, lens.sensor_fit, lens.ortho_scale = "ORTHO", "HORIZONTAL", width
    lens.clip_start = width / 100
    lens.clip_end = 2 * width + (max(heights) - min(heights)) * abs(scale.z)
    camera.matrix_world = Matrix.LocRotScale(middle + turn @ Vector((0, 0, width)), turn, None)

    sun = studio.find_sun() or studio.add_sun(scene, scene.collection)
    sun.rotation_euler = (turn @ _FROM_NORTH_WEST.to_quaternion()).to_euler()
    studio.use_plain_world(scene, sky=_SKY)
