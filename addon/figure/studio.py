"""A camera that frames some objects, a light, and a plain background, with true colors."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import bpy
import numpy as np
from mathutils import Euler

from ..blender.mesh.layers import read_layer
from ..core.arrays import Floats
from ..core.mesh.affine import moved
from ..live.schema import STUDIO

AZIMUTH, ELEVATION = math.radians(25), math.radians(35)
WHITE = (1.0, 1.0, 1.0)

_LENS, _SENSOR = 70, 36  # millimetres
_MARGIN = 1.1
_WORLD = "Gridform Studio"
_STARTUP_LAMP_PLACE = 4.0762, 1.0055, 5.9039
_SUN_TILT = math.radians(45)
# Sky and sun add up to 1 on a level face, which therefore shows its own color.
_SKY = 0.5
_SUN = (1 - _SKY) * math.pi / math.cos(_SUN_TILT)


def set_up(
    scene: Any,
    objects: Iterable[bpy.types.Object],
    *,
    azimuth: float = AZIMUTH,
    elevation: float = ELEVATION,
    background: tuple[float, float, float] = WHITE,
) -> None:
    """Give `scene` a new camera and world, and a sun. A second sun would wash the colors out.

    Angles are in radians, and at an `azimuth` of 0 the camera looks along +Y. Set the size of
    the render first, since the framing depends on its shape.
    """
    add_camera(scene, scene.collection, azimuth, elevation)
    frame(scene, world_points(objects))
    aim(find_sun() or add_sun(scene, scene.collection), azimuth)
    use_plain_world(scene, background)


def add_camera(
    scene: Any, collection: Any, azimuth: float = AZIMUTH, elevation: float = ELEVATION
) -> Any:
    """It becomes the scene's camera, and has yet to be framed."""
    camera: Any = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.data.lens, camera.data.sensor_width = _LENS, _SENSOR
    camera.rotation_euler = math.pi / 2 - elevation, 0, azimuth
    collection.objects.link(camera)
    scene.camera = camera
    return camera


def add_sun(scene: Any, collection: Any) -> Any:
    """It takes over from the lamp of Blender's startup file, which would wash the colors out."""
    for lamp in filter(_is_startup_lamp, scene.objects):
        lamp.hide_render = lamp.hide_viewport = True
    sun: Any = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.angle = _SUN, math.radians(10)
    sun.location, sun[STUDIO] = scene.camera.location, True
    aim(sun, AZIMUTH)
    collection.objects.link(sun)
    return sun


def find_sun() -> Any:
    """One that was added here and still shines, or None."""
    objects: Any = bpy.context.view_layer.objects
    for sun in (obj for obj in objects if obj and obj.type == "LIGHT" and STUDIO in obj):
        if not (sun.hide_render or all(holder.hide_render for holder in sun.users_collection)):
            return sun
    return None


def is_plain(world: Any) -> bool:
    return bool(world and world.name.startswith(_WORLD))


def use_plain_world(
    scene: Any, background: tuple[float, float, float] = WHITE, sky: float = _SKY
) -> None:
    old, scene.world = scene.world, _world(background, sky)
    if old and not old.users:
        if is_plain(old):
            bpy.data.worlds.remove(old)
        else:
            old.use_fake_user = True  # or the user's own world would be gone at the next save
    scene.view_settings.view_transform, scene.view_settings.look = "Standard", "None"
    scene.render.dither_intensity = 0  # it would speckle the background


def frame(scene: Any, clouds: Iterable[Floats]) -> None:
    """Move the scene's camera, without turning it, until it just sees all of the (n, 3) points."""
    camera, render = scene.camera, scene.render
    shape = np.array([render.resolution_x, render.resolution_y])
    slopes = shape / shape.max() * camera.data.sensor_width / camera.data.lens / 2 / _MARGIN
    rotation = np.array(Euler(camera.rotation_euler).to_matrix())
    # Outward normals of the right, top, left and bottom of the view, then its two ends.
    sides = np.column_stack([np.vstack([np.eye(2), -np.eye(2)]), np.tile(slopes, 2)])
    normals = np.vstack([sides, (0, 0, 1), (0, 0, -1)]) @ rotation.T
    reaches = [[(points @ normal).max() for normal in normals] for points in clouds]
    reach = np.max(reaches or [[1.0] * 6], axis=0)

    centre = (reach[:2] - reach[2:4]) / 2
    nearest, depth = reach[4], reach[4] + reach[5]
    back = ((reach[:2] + reach[2:4]) / 2 / slopes).max()
    back = max(back, nearest + (depth / 10 or 1e-3))  # never touching what it looks at
    camera.location = rotation @ (*centre, back)
    camera.data.clip_start = (back - nearest) / 100
    camera.data.clip_end = (back - nearest + depth) * 100


def world_points(objects: Iterable[Any]) -> Iterator[Floats]:
    """(n, 3) for each object as it is now: a mesh's vertices, or else the corners of its box."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    for original in objects:
        obj = original.evaluated_get(depsgraph)
        if obj.type == "MESH" and len(obj.data.vertices):
            points = read_layer(obj.data.attributes["position"])
        else:
            points = np.array(obj.bound_box)
        yield moved(points, obj.matrix_world)


def _is_startup_lamp(obj: Any) -> bool:
    if obj.type != "LIGHT" or obj.parent or obj.animation_data or obj.library:
        return False
    is_in_place = math.dist(obj.location, _STARTUP_LAMP_PLACE) < 1e-3
    light = obj.data
    looks = light.type, light.energy, light.color[:], round(light.shadow_soft_size, 3)
    return is_in_place and looks == ("POINT", 1000, WHITE, 0.1)


def aim(sun: Any, azimuth: float) -> None:
    sun.rotation_euler = _SUN_TILT, 0, azimuth - math.radians(60)  # over the left shoulder


def _world(background: tuple[float, float, float], strength: float) -> bpy.types.World:
    """The camera sees `background`, and everything else an even white sky."""
    world: Any = bpy.data.worlds.new(_WORLD)
    world.color = background
    if world.node_tree is None:  # before Blender 5
        world.use_nodes = True
    nodes, links = world.node_tree.nodes, world.node_tree.links
    nodes.clear()
    kinds = ("LightPath", "Background", "Background", "MixShader", "OutputWorld")
    path, sky, seen, mix, output = (nodes.new(f"ShaderNode{kind}") for kind in kinds)
    path.location, sky.location, seen.location = (-300, 400), (-300, 0), (-300, -150)
    output.location = 200, 0
    sky.label, seen.label = "Sky Light", "Background"
    sky.inputs["Color"].default_value, sky.inputs["Strength"].default_value = (*WHITE, 1), strength
    seen.inputs["Color"].default_value = (*background, 1)
    sources = path.outputs["Is Camera Ray"], sky.outputs[0], seen.outputs[0]
    for source, socket in zip(sources, mix.inputs, strict=True):
        links.new(source, socket)
    links.new(mix.outputs[0], output.inputs["Surface"])
    return world
