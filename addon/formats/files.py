"""What all readers and writers share: noticing changes, naming failures, and safe replacing."""

import contextlib
import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..core.errors import GridformError


def stamp(path: Path) -> tuple[int, int] | None:
    """Changes when the file does. None if there is no such file."""
    if not path.is_file():
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """Whatever stops the block reading `path` becomes a `GridformError` that names it."""
    try:
        yield
    except OSError as error:
        raise GridformError(f"{path.name}: {error.strerror or error}") from None
    except GridformError as error:
        raise GridformError(f"{path.name}: {error}") from None


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft of `path` to write, which takes its place if the block succeeds.

        with replacing(path) as draft:
            draft.write_text(text, "utf-8")

    Files written beside the draft move with it. An `OSError` becomes a `GridformError`.
    """
    if "\0" in str(path):
        raise GridformError(f"Cannot write {str(path)!r}: Its name has a null character")
    try:
        _check_replaceable(path)
        beside = path.resolve().parent  # on the disk of a link's target, and free of a stale $PWD
        with tempfile.TemporaryDirectory(prefix=".gridform-", dir=beside) as folder:
            yield Path(folder, path.name)
            moves = {file: path.with_name(file.name) for file in Path(folder).iterdir()}
            for target in moves.values():
                _check_replaceable(path := target)
            for draft, target in moves.items():
                if target.exists():
                    shutil.copymode(target, draft)
                real = target.resolve()  # through a symbolic link, not over it
                (os.replace if real.parent == beside else shutil.move)(draft, real)
    except OSError as error:
        raise GridformError(f"Cannot write {path}: {error.strerror or error}") from None


def _check_replaceable(path: Path) -> None:
    """A rename asks the folder alone for permission, and would overwrite a read-only file."""
    if path.is_dir():
        raise OSError(errno.EISDIR, "It is a folder")
    if not path.parent.is_dir():
        raise OSError(errno.ENOENT, "Its folder does not exist")
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "It is read-only")


def expect_bytes(least: int, found: int) -> None:
    if least > found:
        raise GridformError(f"cut off: expected at least {least:,} bytes, found {found:,}")
