"""What all readers and writers share: noticing changes, naming failures, and safe replacing."""

import contextlib
import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..core.errors import GridformError


def stamp(path: Path) -> tuple[int, int] | None:
    """Changes when the file does. None if there is no such file."""
    if not path.is_file():
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def with_suffixes(path: Path, suffixes: Iterable[str]) -> list[Path]:
    """The files beside `path` that have its stem and one of `suffixes`, in either case."""
    names = (path.with_suffix(spelt) for suffix in suffixes for spelt in (suffix, suffix.upper()))
    return list(filter(Path.is_file, names))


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
        # The draft is on the disk of a link's target, and its path is free of a stale $PWD.
        with _draft_folder(path.resolve().parent) as folder, contextlib.ExitStack() as others:
            yield folder / path.name
            moves = {}
            for draft in list(folder.iterdir()):
                _check_replaceable(path := path.with_name(draft.name))
                real = path.resolve()  # through a symbolic link, not over it
                if real.parent != folder.parent:  # perhaps a copy to another disk, which can fail
                    beside = others.enter_context(_draft_folder(real.parent))
                    draft = Path(shutil.move(draft, beside / draft.name))
                if real.exists():
                    shutil.copymode(real, draft)
                moves[draft] = real
            _move_all(moves)
    except OSError as error:
        raise GridformError(f"Cannot write {path}: {error.strerror or error}") from None


def _move_all(moves: dict[Path, Path]) -> None:
    """Each draft to its place. If one fails, as on a file that Windows has open, none has moved."""
    with contextlib.ExitStack() as undo:
        for number, (draft, real) in enumerate(moves.items(), 1):
            if number < len(moves) and real.exists():
                os.replace(real, old := draft.with_name(f".old-{number}"))
                undo.callback(os.replace, old, real)
            elif number < len(moves):
                undo.callback(real.unlink, missing_ok=True)
            os.replace(draft, real)
        undo.pop_all()


@contextlib.contextmanager
def _draft_folder(parent: Path) -> Iterator[Path]:
    """Not from `tempfile`. On Windows that retries for hours where it may not write, and a file
    keeps the owner-only rights of the folder that it was made in.
    """
    folder = parent / f".gridform-{os.urandom(8).hex()}"
    try:
        folder.mkdir()
        yield folder
        shutil.rmtree(folder, ignore_errors=True)
    except BaseException:  # unlike `finally`, this covers a Ctrl-C during the removal too
        shutil.rmtree(folder, ignore_errors=True)
        raise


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
