"""Builds an example in a new scene, with a camera and light."""

from typing import Any

import bpy

from ..figure import making, studio
from ..live import objects
from .examples import Example

_PIXELS = 1600, 1200


def open_example(example: Example, window: Any) -> Any:
    """`window` goes to the new scene, whose active object is returned. A failure leaves nothing."""
    home, before = window.scene, _datablocks()
    window.scene = scene = bpy.data.scenes.new(f"{example.label} Example")
    try:
        return _fill(scene, example)
    except Exception:
        window.scene = home
        bpy.data.batch_remove(_datablocks() - before)
        raise


def _fill(scene: Any, example: Example) -> Any:
    scene.render.resolution_x, scene.render.resolution_y = _PIXELS
    obj, _ = objects.create(example.settings(), objects.linker(example.label, scene.collection))
    if example.figure is None:
        studio.set_up(scene, [obj])
    else:
        making.make_figure([obj], {"studio": True, **example.figure})
    obj.select_set(True)
    scene.view_layers[0].objects.active = obj
    return obj


def _datablocks() -> set[Any]:
    kinds = "scenes", "objects", "meshes", "materials", "images", "cameras", "lights", "worlds"
    return {block for kind in kinds for block in getattr(bpy.data, kind)}
