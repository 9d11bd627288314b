"""Keeping Blender's chatter out of a command's output."""

import contextlib
import ctypes
import os
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Silence Blender's loaders, exporters and renderer, which print from C."""
    _flush()
    with contextlib.ExitStack() as stack, open(os.devnull, "wb") as nowhere:
        for stream in 1, 2:
            stack.callback(os.close, kept := os.dup(stream))
            stack.callback(os.dup2, kept, stream)
            os.dup2(nowhere.fileno(), stream)
        stack.callback(_flush)
        yield


def _flush() -> None:
    sys.stdout.flush()
    ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
