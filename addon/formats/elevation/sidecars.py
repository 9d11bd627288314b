"""The small files beside an elevation file that say where it is, and where it has no data."""

from pathlib import Path

PROJECTION, WORLD_FILE = (".prj",), (".tfw", ".tifw", ".wld")


def find_sidecar(path: Path, suffixes: tuple[str, ...]) -> Path | None:
    names = (path.with_suffix(spelt) for suffix in suffixes for spelt in (suffix, suffix.upper()))
    return next(filter(Path.is_file, names), None)


def mask_file(path: Path) -> Path | None:
    """GDAL keeps the mask of a.tif in a.tif.msk."""
    return find_sidecar(path, (f"{path.suffix}.msk",))


def auxiliary_file(path: Path) -> Path | None:
    return find_sidecar(path, (f"{path.suffix}.aux.xml",))


def sidecars(path: Path) -> list[Path | None]:
    """One of each kind."""
    by_stem = find_sidecar(path, PROJECTION), find_sidecar(path, WORLD_FILE)
    return [*by_stem, mask_file(path), auxiliary_file(path)]
