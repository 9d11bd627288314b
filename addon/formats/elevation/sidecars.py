"""The small files beside an elevation file that say where it is, and where it has no data."""

from pathlib import Path


def _find(path: Path, suffixes: tuple[str, ...]) -> Path | None:
    names = (path.with_suffix(spelt) for suffix in suffixes for spelt in (suffix, suffix.upper()))
    return next(filter(Path.is_file, names), None)


def projection_file(path: Path) -> Path | None:
    return _find(path, (".prj",))


def world_file(path: Path) -> Path | None:
    own = (".pgw", ".pngw") if path.suffix.lower() == ".png" else (".tfw", ".tifw")
    return _find(path, (*own, ".wld"))


def mask_file(path: Path) -> Path | None:
    """GDAL keeps the mask of a.tif in a.tif.msk."""
    return _find(path, (f"{path.suffix}.msk",))


def auxiliary_file(path: Path) -> Path | None:
    return _find(path, (f"{path.suffix}.aux.xml",))


def sidecars(path: Path) -> list[Path | None]:
    """One of each kind."""
    return [projection_file(path), world_file(path), mask_file(path), auxiliary_file(path)]
