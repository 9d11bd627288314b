"""Files as they are downloaded: loose, in a folder, in a .zip or as a .gz."""

import contextlib
import gzip
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from ..core.errors import GridformError
from .files import naming

MOST_FILES, MOST_UNPACKED_BYTES = 50_000, 2**32
_SUBFOLDERS = 2  # levels: enough for a download, and quick if a home folder is picked by mistake


class Entry(NamedTuple):
    path: Path
    member: str = ""
    """Its path inside a zip."""

    @property
    def name(self) -> str:
        """As it would be called once unpacked."""
        if self.member:
            return PurePosixPath(self.member).name
        return self.path.stem if self.path.suffix.lower() == ".gz" else self.path.name


def files_in(folder: Path, levels: int = _SUBFOLDERS) -> list[Path]:
    """In order of name, without hidden ones."""
    if folder == folder.parent:
        raise GridformError(f"{folder} is a whole disk. Choose a file or a folder")
    found: list[Path] = []
    with naming(folder):
        items = sorted(os.scandir(folder), key=lambda item: item.name)
    for item in items:
        if item.name.startswith("."):
            continue
        if item.is_file():
            found.append(Path(item))
        elif levels and item.is_dir():
            found += files_in(Path(item), levels - 1)
        if len(found) > MOST_FILES:
            raise GridformError(f"{folder.name} holds over {MOST_FILES:,} files")
    return found


def entries(path: Path) -> list[Entry]:
    """The members of a zip, or else the file itself."""
    if path.suffix.lower() != ".zip":
        return [Entry(path)]
    with naming(path), _unpacking(), zipfile.ZipFile(path) as archive:
        members = [Entry(path, item.filename) for item in archive.infolist() if not item.is_dir()]
    return sorted(entry for entry in members if not entry.name.startswith("."))


@contextlib.contextmanager
def unpacked(entry: Entry) -> Iterator[Path]:
    """The entry as a plain file, with those of the same stem beside it."""
    if not entry.member and entry.name == entry.path.name:
        yield entry.path
        return
    stem, place = Path(entry.name).stem.lower(), PurePosixPath(entry.member).parent
    others = entries(entry.path) if entry.member else map(Entry, entry.path.parent.iterdir())
    with tempfile.TemporaryDirectory() as folder:
        with naming(entry.path), _unpacking():
            for other in others:
                is_beside = PurePosixPath(other.member).parent == place and other.name != entry.name
                is_beside = is_beside and other.name.lower().startswith(f"{stem}.")
                if other == entry or (is_beside and other.path.is_file()):
                    _copy(other, Path(folder, Path(other.name).name))
        yield Path(folder, Path(entry.name).name)


def _copy(entry: Entry, target: Path) -> None:
    with contextlib.ExitStack() as stack, target.open("wb") as copy:
        source: IO[bytes] | gzip.GzipFile
        if entry.member:
            archive = stack.enter_context(zipfile.ZipFile(entry.path))
            source = stack.enter_context(archive.open(entry.member))
        elif entry.name != entry.path.name:
            source = stack.enter_context(gzip.open(entry.path))
        else:
            source = stack.enter_context(entry.path.open("rb"))
        while block := source.read(2**20):
            copy.write(block)
            if copy.tell() > MOST_UNPACKED_BYTES:
                raise GridformError(f"it unpacks to over {MOST_UNPACKED_BYTES >> 30} GB")


@contextlib.contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise GridformError(f"the archive is cut off or damaged ({error})") from None
    except RuntimeError as error:  # a password, or a rare method of compression
        raise GridformError(f"it cannot be unpacked ({error})") from None
