"""The camera, sun and background of a figure. What the user has changed stays as it is."""

from __future__ import annotations

import math
from typing import Any

import bpy
from mathutils import Euler, Matrix, Vector

from ..live.schema import FIGURE_STAGE, FIGURE_VIEW, STUDIO
from . import drawing, studio
from .box import Box
from .settings import Figure

_DISTANCE = 2.6  # from the middle of the box, in its diagonals
DARK = drawing.DARK_PAPER[:3]


def camera_of(root: Any, scene: Any) -> Any:
    """The one that was made for it, or None."""
    if scene.camera and scene.camera.get(STUDIO) == root:
        return scene.camera
    return next((obj for obj in scene.objects if obj.get(STUDIO) == root), None)


def set_up(root: Any, figure: Figure, scene: Any, *, afresh: bool) -> None:
    """Act on the settings that have changed, or `afresh` on all. Not from a handler."""
    wanted = stage_of(figure)
    last, root[FIGURE_STAGE] = dict(root.get(FIGURE_STAGE, {})), wanted
    changed = {name for name, value in wanted.items() if last.get(name) != value}
    if figure.studio and (afresh or "studio" in changed):
        _add_studio(root, scene)
    if figure.studio and "view" in changed and (camera := camera_of(root, scene)):
        camera[FIGURE_VIEW] = _pose(camera)  # a new angle takes it back from the user
        if sun := studio.find_sun():
            studio.aim(sun, figure.azimuth)
    if "background" in changed:
        if figure.background != "SCENE":
            studio.use_plain_world(scene, DARK if figure.background == "DARK" else studio.WHITE)
        if "TRANSPARENT" in (figure.background, last.get("background")):
            scene.render.film_transparent = figure.background == "TRANSPARENT"


def stage_of(figure: Figure) -> dict[str, object]:
    view = repr((figure.azimuth, figure.elevation, figure.projection))
    return {"studio": figure.studio, "background": figure.background, "view": view}


def is_dark(figure: Figure, scene: Any) -> bool:
    if figure.background == "SCENE":
        return not scene.world or min(scene.world.color) < 0.5
    return figure.background == "DARK"


def is_led(camera: Any) -> bool:
    return bool(camera.parent or camera.constraints or camera.animation_data)


def is_as_framed(camera: Any) -> bool:
    return not is_led(camera) and list(camera[FIGURE_VIEW]) == _pose(camera)


def pose_for(figure: Figure, box: Box, to_world: Matrix) -> Matrix:
    """Of a camera that looks at the middle of the box from the angle in the settings."""
    turn = Euler((math.pi / 2 - figure.elevation, 0, figure.azimuth))
    distance = _DISTANCE * math.hypot(*(axis.length for axis in box)) * _unit(to_world)
    place = to_world.translation + turn.to_matrix() @ Vector((0, 0, distance))
    return Matrix.LocRotScale(place, turn, None)


def frame(
    camera: Any, pose: Matrix, to_world: Matrix, bounds: drawing.Rectangle, shape: complex
) -> None:
    """Zoom and shift until a picture of this `shape` just holds `bounds`.

    Moving the camera instead would change the perspective, and so the layout of the labels.
    """
    data, unit = camera.data, _unit(to_world)
    middle = pose.inverted() @ to_world.translation
    distance, size = abs(middle.z) or 1, bounds.size * unit
    span = max(size.real / shape.real, size.imag / shape.imag) * max(shape.real, shape.imag)
    shift = (complex(middle.x, middle.y) + bounds.middle * unit) / span
    camera.location, camera.rotation_euler = pose.translation, pose.to_euler()
    data.lens, data.ortho_scale = data.sensor_width * distance / span, span
    data.shift_x, data.shift_y = shift.real, shift.imag
    data.clip_start, data.clip_end = distance / 50, distance * 50
    camera[FIGURE_VIEW] = _pose(camera)


def shape_of(scene: Any) -> complex:
    render = scene.render
    width, height = render.resolution_x, render.resolution_y
    return complex(width * render.pixel_aspect_x, height * render.pixel_aspect_y)


def _unit(to_world: Matrix) -> float:
    return float(abs(to_world.determinant()) ** (1 / 3)) or 1


def _pose(camera: Any) -> list[float]:
    return [*camera.location, *camera.rotation_euler, camera.data.lens]


def _add_studio(root: Any, scene: Any) -> None:
    collection = root.users_collection[0]
    if not (camera := camera_of(root, scene)):
        camera = studio.add_camera(scene, collection)
        camera[STUDIO], camera[FIGURE_VIEW] = root, _pose(camera)
    scene.camera = camera
    if not studio.find_sun():
        sun = studio.add_sun(scene, collection)
        sun.location = (
            root.matrix_world.translation + Vector((-2, -2, 2)) * root.gridform.figure.size
        )
        sun.data.use_shadow = False  # a shadow would read as another value of the colormap
    if not studio.is_plain(scene.world):
        studio.use_plain_world(scene)
    screen = bpy.context.screen
    for area in screen.areas if screen else ():
        if area.type == "VIEW_3D":  # dark labels need the white background there too
            view: Any = area.spaces.active
            view.shading.background_type = "WORLD"
            view.region_3d.view_perspective = "CAMERA"
            # Blender's own grid would run through the plot and its labels.
            view.overlay.show_floor = view.overlay.show_axis_x = view.overlay.show_axis_y = False
