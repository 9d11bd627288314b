"""A scene that holds one figure alone, lit so that Cycles needs no denoiser."""

import contextlib
import itertools
import math
from collections.abc import Iterator
from typing import Any

import bpy
from mathutils import Vector

from ..blender.material_colors import base_color
from ..blender.materials import shows_colors
from ..blender.scene.animation import read_active_scene
from ..blender.scene.removal import remove_with_data
from ..core.errors import GridformError
from ..live import storage
from . import camera, making, studio, sun_shading, updating
from .sun_shading import Sun

_SAMPLES, _SEE_THROUGH_SAMPLES = 32, 256
_SUNS = (
    Sun((-0.45, 0.6, 0.66), 0.52),
    Sun((0.15, 0.85, 0.5), 0.42),
    Sun((0.72, -0.42, 0.55), 0.42),
    Sun((-0.58, -0.6, 0.55), 0.4),
)
_TALLEST = 4  # times its width


@contextlib.contextmanager
def scene_for(root: Any, width: int, *, is_even: bool) -> Iterator[Any]:
    """It is `width` pixels wide, and seen as the camera sees it. The user's scene is left alone."""
    home: Any = bpy.context.scene
    if home not in root.users_scene:
        raise GridformError(f"{root.name} is not in the current scene")
    making.settle(root)
    if root.gridform.error:
        raise GridformError(root.gridform.error)
    depsgraph = bpy.context.evaluated_depsgraph_get()
    figure = updating.load(root.evaluated_get(depsgraph))
    picture = updating.picture_of(root, figure, depsgraph, own_camera_only=True)
    bounds = picture.lay_out().bounds
    height = math.ceil(width * min(bounds.size.imag / bounds.size.real, _TALLEST))

    scene: Any = bpy.data.scenes.new("Figure")
    added: list[Any] = []
    try:
        _copy_time_and_units(home, scene)
        for obj in root, *root.children_recursive:
            if obj.users_collection and obj.type not in ("LIGHT", "CAMERA"):
                scene.collection.objects.link(obj)
        render = scene.render
        render.resolution_x, render.resolution_y = (n + n % 2 * is_even for n in (width, height))
        render.film_transparent = figure.background == "TRANSPARENT"
        render.image_settings.color_mode = "RGBA" if render.film_transparent else "RGB"
        added.append(studio.add_camera(scene, scene.collection))
        scene.camera.data.type = "PERSP" if picture.viewer.is_perspective else "ORTHO"
        pose = picture.viewer.pose.normalized()
        camera.frame(scene.camera, pose, picture.to_world, bounds, camera.shape_of(scene))
        # The world of a studio is a choice of background. Any other is not in the picture.
        is_chosen = figure.background == "SCENE" and studio.is_plain(home.world)
        usual = camera.DARK if figure.background == "DARK" else studio.WHITE
        studio.use_plain_world(scene, home.world.color[:] if is_chosen else usual, sky=0)
        added += _suns(scene)
        with (
            _seen_by_the_camera_alone(scene.objects),
            _driven_by_its_frames(scene.objects, home),
            sun_shading.lit_by(_SUNS, scene.objects),
        ):
            _render_without_noise(scene)
            yield scene
    finally:
        world = scene.world
        remove_with_data(added)
        bpy.data.batch_remove([scene, *filter(None, [world])])
        updating.update(root, bpy.context.evaluated_depsgraph_get())


@contextlib.contextmanager
def _seen_by_the_camera_alone(objects: Any) -> Iterator[None]:
    """An unlit surface is a lamp to the others, and a grainy one."""
    with contextlib.ExitStack() as restore:
        for obj, ray in itertools.product(objects, ("visible_diffuse", "visible_glossy")):
            if obj.type != "LIGHT" and getattr(obj, ray):
                restore.callback(setattr, obj, ray, True)
                setattr(obj, ray, False)
        yield


@contextlib.contextmanager
def _driven_by_its_frames(objects: Any, home: Any) -> Iterator[None]:
    """Drivers that read the frames of `home` read those of the render instead."""
    curves = (c for obj in objects if obj.animation_data for c in obj.animation_data.drivers)
    with contextlib.ExitStack() as restore:
        for variable in (v for c in curves for v in c.driver.variables if v.type == "SINGLE_PROP"):
            target = variable.targets[0]
            if target.id == home and target.data_path.startswith("frame_"):
                restore.callback(setattr, variable, "type", variable.type)
                read_active_scene(variable, target.data_path)
        yield


def _copy_time_and_units(source: Any, scene: Any) -> None:
    for name in "frame_start", "frame_end", "frame_current", "frame_subframe":
        setattr(scene, name, getattr(source, name))
    scene.render.fps, scene.render.fps_base = source.render.fps, source.render.fps_base
    for name in "system", "scale_length", "length_unit":
        setattr(scene.unit_settings, name, getattr(source.unit_settings, name))


def _suns(scene: Any) -> Iterator[Any]:
    for index, (toward, share) in enumerate(_SUNS):
        sun: Any = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
        sun.data.energy, sun.data.angle, sun.data.use_shadow = share * math.pi, 0, False
        sun.parent, sun.rotation_euler = (
            scene.camera,
            Vector(toward).to_track_quat("Z", "Y").to_euler(),
        )
        sun.visible_glossy = not index  # one highlight
        scene.collection.objects.link(sun)
        yield sun


def _render_without_noise(scene: Any) -> None:
    """Noise comes from shadows, bounces and the sky, so there are none.

    A color then also reads the same on the surface as on the legend. What is left to chance is
    which sun a sample takes, and Sobol's sequence shares a power of two evenly among four.
    """
    cycles = scene.cycles
    scene.render.engine, scene.render.use_lock_interface = "CYCLES", True
    is_grainy = any(map(_is_passed_by_chance, scene.objects))
    cycles.samples = _SEE_THROUGH_SAMPLES if is_grainy else _SAMPLES
    # Cycles first looks at a pixel after 16 samples. The others are for edges.
    cycles.use_adaptive_sampling, cycles.adaptive_min_samples = True, _SAMPLES if is_grainy else 1
    cycles.adaptive_threshold, cycles.use_denoising = 0.01, False
    cycles.sampling_pattern, cycles.use_light_tree = "TABULATED_SOBOL", False
    cycles.max_bounces, cycles.filter_width = 0, 1.2
    cycles.min_transparent_bounces = cycles.transparent_max_bounces = 64
    cycles.light_sampling_threshold = 0
    with bpy.context.temp_override(scene=scene):  # Cycles tags the world of the context
        scene.world.cycles.sampling_method = "NONE"


def _is_passed_by_chance(obj: Any) -> bool:
    """Whether it is see-through, with a material that Cycles has to light."""
    lit = [s.material for s in obj.material_slots if not sun_shading.is_shaded(s.material)]
    if lit and storage.is_live(obj) and getattr(storage.holder_of(obj), "opacity", 1) < 1:
        return True
    return any(base_color(material)[3] < 1 and not shows_colors(material) for material in lit)
