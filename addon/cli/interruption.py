"""Ctrl-C and SIGTERM as a `KeyboardInterrupt`, which removes any draft on its way out.

In the background, Blender takes Ctrl-C to mean "cancel the render", and goes on with the script.
"""

import contextlib
import ctypes
import signal
from collections.abc import Iterator

import bpy

_SIGNALS = signal.SIGINT, signal.SIGTERM
# The signal module can neither read nor put back a handler that is written in C.
_get_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(("PyOS_getsig", ctypes.pythonapi))
_set_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(
    ("PyOS_setsig", ctypes.pythonapi)
)
_blenders_handler: int | None = None
_is_interrupted = False


@contextlib.contextmanager
def interruptible() -> Iterator[None]:
    global _blenders_handler, _is_interrupted
    _blenders_handler, _is_interrupted = _get_handler(signal.SIGINT), False
    with contextlib.ExitStack() as stack:
        stack.callback(stop_if_interrupted)
        for number in _SIGNALS:
            stack.callback(_set_handler, number, _get_handler(number))
            stack.callback(signal.signal, number, signal.getsignal(number) or signal.SIG_DFL)
            signal.signal(number, _interrupt)
        yield


@contextlib.contextmanager
def cancellable_render() -> Iterator[None]:
    """No Python runs while Cycles does, so both signals go to Blender's handler for Ctrl-C."""
    cancellations: list[object] = []

    def note(scene: object, *_: object) -> None:
        cancellations.append(scene)

    def stop_if_cancelled() -> None:
        """Also if the block has failed, for want of the file."""
        if cancellations:
            _interrupt()
        stop_if_interrupted()

    with contextlib.ExitStack() as stack:
        stack.callback(stop_if_cancelled)
        bpy.app.handlers.render_cancel.append(note)
        stack.callback(bpy.app.handlers.render_cancel.remove, note)
        for number in _SIGNALS:
            stack.callback(_set_handler, number, _set_handler(number, _blenders_handler))
        yield


def stop_if_interrupted() -> None:
    """Call after Blender has run handlers: it swallows what is raised inside one."""
    if _is_interrupted:
        raise KeyboardInterrupt


def _interrupt(*_: object) -> None:
    global _is_interrupted
    if not _is_interrupted:  # a second signal must not stop the cleaning up
        _is_interrupted = True
        raise KeyboardInterrupt
