"""Shows how far a long job has got, as the percentage that Blender puts on the pointer."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import bpy

_PATIENCE = 0.15  # seconds. Quicker jobs would only make the pointer flicker.
_LONG_READ_BYTES = 8 * 2**20


@contextlib.contextmanager
def progress(*, is_long: bool = False) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the fraction done. A job that `is_long` shows at once."""
    manager, start, is_shown = bpy.context.window_manager, time.monotonic(), False

    def report(fraction: float) -> None:
        nonlocal is_shown
        if not is_shown and (is_long or time.monotonic() - start > _PATIENCE):
            if bpy.app.is_job_running("RENDER"):  # its thread must leave the windows alone
                return
            manager.progress_begin(0, 1)
            is_shown = True
        if is_shown:
            manager.progress_update(fraction)

    try:
        report(0)
        yield report
    finally:
        if is_shown:
            manager.progress_end()


def reading(path: Path) -> contextlib.AbstractContextManager[Callable[[float], None]]:
    """`progress` that shows at once for a large file, whose reader may never report."""
    return progress(is_long=path.is_file() and path.stat().st_size > _LONG_READ_BYTES)


def counted(steps: Sequence[int]) -> Iterator[int]:
    """Yields each of `steps`, with progress."""
    with progress() as report:
        for done, step in enumerate(steps):
            report(done / len(steps))
            yield step
