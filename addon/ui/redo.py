"""In older Blenders the redo panel outlasts an edit in the sidebar, and using it loses the edit."""

from typing import Any

from ..core.errors import GridformError
from ..live import storage

_as_left: list[object] = []  # the session_uid and the state of the latest operator's object


def note_result(context: Any) -> None:
    obj = context.active_object
    is_watched = context.area and storage.is_live(obj) and not obj.data.is_editmode
    _as_left[:] = (obj.session_uid, _state(obj)) if is_watched else ()


def is_outdated(obj: storage.LiveObject) -> bool:
    is_noted = storage.is_live(obj) and _as_left[:1] == [obj.session_uid]
    return is_noted and _state(obj) != _as_left[1]


def gives_way(operator: Any, context: Any) -> bool:
    """Whether `operator` has run and is outdated. It then draws a notice in place of its panel."""
    finished = (each.as_pointer() for each in context.window_manager.operators)
    if is_stale := operator.as_pointer() in finished and is_outdated(context.active_object):
        operator.layout.label(text="The object has changed. Use the sidebar")
    return is_stale


def _state(obj: storage.LiveObject) -> object:
    keyframes = [len(curve.keyframe_points) for curve in storage.settings_curves(obj)]
    try:
        return storage.load(obj), keyframes
    except GridformError:  # a bad edit
        return None
