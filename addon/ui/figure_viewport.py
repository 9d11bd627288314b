"""Has figures face a viewport that is being turned, as they otherwise face the camera."""

from typing import Any

import bpy
from bpy.app import timers

from ..figure import feature, updating
from ..live.state import state

_handles: list[Any] = []


def register() -> None:
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_on_draw, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
    if timers.is_registered(_turn):
        timers.unregister(_turn)
    feature.cancel_timer()


def _on_draw() -> None:
    """Blender has no event for a change of view, and nothing may be changed while it draws."""
    if feature.figures() and _viewer() != state.viewport and not timers.is_registered(_turn):
        timers.register(_turn)


def _turn() -> None:
    if not bpy.app.is_job_running("RENDER"):
        state.viewport = _viewer()
        feature.redraw(state.viewport)


def _viewer() -> Any:
    """That of the largest viewport. None if any looks through the camera."""
    manager: Any = bpy.context.window_manager
    areas = [a for window in manager.windows for a in window.screen.areas if a.type == "VIEW_3D"]
    areas.sort(key=lambda area: area.width * area.height)
    views = [area.spaces.active.region_3d for area in areas]
    if not views or any(view.view_perspective == "CAMERA" for view in views):
        return None
    return updating.Viewer(views[-1].view_matrix.inverted(), views[-1].is_perspective)
