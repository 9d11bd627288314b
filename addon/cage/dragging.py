"""Leaving out exact normals while points are dragged, in a Blender that is slow to take them.

Before 4.5 they cost twenty times the rest of a rebuild. Nothing can be rendered, exported or saved
during a drag, and the surface is built again as soon as that ends.
"""

from typing import Any

import bpy
from bpy.app import timers

from ..blender.mesh import writer
from .ownership import is_surface

_POLL_SECONDS = 0.02
_TRANSFORMS = "TRANSFORM_OT_"


def is_dragging() -> bool:
    manager: Any = bpy.context.window_manager
    running = (operator for window in manager.windows for operator in window.modal_operators)
    return any(operator.bl_idname.startswith(_TRANSFORMS) for operator in running)


def wants_draft() -> bool:
    return not writer.NORMALS_ARE_AN_ATTRIBUTE and is_dragging()


def is_draft(surface: Any) -> bool:
    """This goes into its signature, so the end of a drag leaves it out of date, even after undo."""
    return bool(surface) and wants_draft() and not surface.data.has_custom_normals


def finish_later() -> None:
    if not timers.is_registered(_poll):
        timers.register(_poll)


def unregister() -> None:
    if timers.is_registered(_poll):
        timers.unregister(_poll)


def _poll() -> float | None:
    if is_dragging():
        return _POLL_SECONDS
    obj: Any
    for obj in filter(is_surface, bpy.data.objects):
        if not obj.data.has_custom_normals:
            obj.update_tag(refresh={"DATA"})
    return None
