"""Handlers that Blender calls from the thread of a job, such as a render."""

import contextlib
import functools
import sys
import time
from collections.abc import Callable
from typing import Any

_LONGEST_DRAW_SECONDS = 5.0


def between_draws(handler: Callable[..., None]) -> Callable[..., None]:
    """While a panel's `draw` runs, Blender 4 refuses writes to datablocks from every thread.

    So the handler waits for any that it has interrupted, and interrupts no other.
    """

    @functools.wraps(handler)
    def run(scene: Any, depsgraph: Any) -> None:  # Blender counts the named arguments
        usual, deadline = sys.getswitchinterval(), time.monotonic() + _LONGEST_DRAW_SECONDS
        sys.setswitchinterval(_LONGEST_DRAW_SECONDS)
        try:
            while not _is_writable(scene) and time.monotonic() < deadline:
                time.sleep(0.001)
            handler(scene, depsgraph)
        finally:
            sys.setswitchinterval(usual)

    return run


def _is_writable(scene: Any) -> bool:
    with contextlib.suppress(AttributeError):
        scene.tag = scene.tag  # which updates nothing
        return True
    return False
