"""After a render in the interface, a pop-up names the objects that stood still in it."""

from typing import Any

import bpy
from bpy.app import handlers, timers

from ..live.state import state

_POLL_SECONDS = 0.2
_EVENTS = "render_complete", "render_cancel"
_MOST_LINES = 10


def _on_render_end(*_: Any) -> None:
    if state.render_warnings and not (bpy.app.background or timers.is_registered(_show)):
        timers.register(_show)  # this may be the render's thread


def _show() -> float | None:
    if bpy.app.is_job_running("RENDER"):
        return _POLL_SECONDS
    manager: Any = bpy.context.window_manager
    lines = (state.render_warnings or [])[:_MOST_LINES]

    def draw(menu: Any, _context: Any) -> None:
        for line in lines:
            menu.layout.label(text=line, translate=False)

    with bpy.context.temp_override(window=manager.windows[-1]):
        manager.popup_menu(draw, title="Gridform", icon="ERROR")
    return None


def register() -> None:
    for event in _EVENTS:
        getattr(handlers, event).append(handlers.persistent(_on_render_end))


def unregister() -> None:
    for event in _EVENTS:
        getattr(handlers, event).remove(_on_render_end)
    if timers.is_registered(_show):
        timers.unregister(_show)
