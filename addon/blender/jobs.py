"""Handlers that Blender calls from the thread of a job, such as a render.

While a panel's `draw` runs, Blender 4 refuses writes to datablocks from every thread. If Cycles
starts a frame during one, it can go on refusing them, except while a property's callback runs.
"""

import functools
import sys
import threading
from collections.abc import Callable
from typing import Any

import bpy

_LONGEST_DRAW_SECONDS, _POLL_SECONDS = 5.0, 0.1
_REFUSAL = "Writing to ID classes in this context is not allowed"
_PROPERTY = "run_gridform_tasks"  # of the window manager: a getter, which stores nothing
_MAY_REFUSE = bpy.app.version < (5, 2) and not bpy.app.background
_tasks: list[Callable[[], None]] = []


def between_draws(handler: Callable[..., None]) -> Callable[..., None]:
    """Lets the handler write. It interrupts no draw, so it seldom has to start again."""

    @functools.wraps(handler)
    def run(scene: Any, depsgraph: Any) -> None:  # Blender counts the named arguments
        call = functools.partial(handler, scene, depsgraph)
        if _MAY_REFUSE and not _is_main_thread():
            usual = sys.getswitchinterval()
            sys.setswitchinterval(_LONGEST_DRAW_SECONDS)
            try:
                until_written(scene, call)
            finally:
                sys.setswitchinterval(usual)
        elif _MAY_REFUSE and _is_refused(scene):
            _tasks.append(call)
            _start_tasks()
        else:
            call()

    return run


def until_written(block: Any, write: Callable[[], None]) -> None:
    """If Blender refuses a job's `write`, it starts again while the interface waits."""
    if not _MAY_REFUSE or _is_main_thread():
        return write()
    try:
        if not _is_refused(block):
            return write()
    except AttributeError as error:  # a draw began while numpy let other threads run
        if _REFUSAL not in str(error):
            raise
    is_waiting, is_written = threading.Event(), threading.Event()

    def wait() -> None:
        is_waiting.set()
        is_written.wait()

    _tasks.append(wait)
    try:
        is_waiting.wait(_LONGEST_DRAW_SECONDS)
        return write()
    finally:
        is_written.set()


def _is_main_thread() -> bool:
    return threading.get_ident() == threading.main_thread().ident


def _is_refused(block: Any) -> bool:
    try:
        block.tag = block.tag  # which updates nothing
    except AttributeError as error:
        return _REFUSAL in str(error)
    return False


def _start_tasks() -> float:
    """Also a timer that is always there, since a job's thread cannot safely register one."""
    if _tasks:
        getattr(bpy.data.window_managers[0], _PROPERTY)
    return _POLL_SECONDS


def _run_tasks(_manager: Any) -> bool:
    while _tasks:
        _tasks.pop(0)()
    return False


def register() -> None:
    if _MAY_REFUSE:
        setattr(bpy.types.WindowManager, _PROPERTY, bpy.props.BoolProperty(get=_run_tasks))
        bpy.app.timers.register(_start_tasks, persistent=True)


def unregister() -> None:
    if _MAY_REFUSE:
        bpy.app.timers.unregister(_start_tasks)
        delattr(bpy.types.WindowManager, _PROPERTY)
