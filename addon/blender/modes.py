"""Leaving Edit, Sculpt or a paint mode for a while."""

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy


@contextlib.contextmanager
def object_mode(obj: Any) -> Iterator[None]:
    """Blender cannot change the mode of a hidden object, so that stays as it is."""
    if not obj or obj.mode == "OBJECT" or not obj.visible_get():
        yield
        return
    mode, objects = obj.mode, bpy.context.view_layer.objects
    active, objects.active = objects.active, obj
    _set_mode(obj, "OBJECT")
    try:
        yield
    finally:
        _set_mode(obj, mode)
        objects.active = active


def _set_mode(obj: Any, mode: Any) -> None:
    with bpy.context.temp_override(active_object=obj):  # `blender -a` has none in its context
        bpy.ops.object.mode_set(mode=mode)
