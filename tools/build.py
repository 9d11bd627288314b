"""Build this machine's zip, dist/gridform-<version>.zip. It needs only Python and pip."""

import zipfile
from pathlib import Path

from .manifest import ID, ROOT, VERSION, manifest_for
from .wheels import Platform, this_platform, wheels_for

LOOSE_FILES = ["__init__.py", "LICENSE", "README.md", "CHANGELOG.md"]


def _name_in_zip(wheel: Path, target: Platform, is_for_oldest_python: bool) -> str:
    """A name, with the same meaning, by which early releases of Blender 4.2 choose rightly too."""
    library, version, *build_number, python, abi, system = wheel.stem.split("-")
    if not is_for_oldest_python:  # they ignore the Python tag, and take the name that sorts last
        build_number = build_number or ["0"]
    if system.endswith("universal2"):  # they look for their own processor at the end
        system += f".{target.tags[0]}"
    return f"wheels/{'-'.join([library, version, *build_number, python, abi, system])}.whl"


def _wheels_by_name(target: Platform, pythons: tuple[str, ...]) -> dict[str, Path]:
    wheels: dict[str, tuple[str, Path]] = {}
    for python in pythons:
        for wheel in wheels_for(target, python):  # one wheel may serve several versions
            wheels.setdefault(
                wheel.name, (_name_in_zip(wheel, target, python == pythons[0]), wheel)
            )
    return dict(wheels.values())


def write_zip(path: Path, target: Platform, pythons: tuple[str, ...]) -> Path:
    wheels = _wheels_by_name(target, pythons)
    files = [*(ROOT / name for name in LOOSE_FILES), *sorted((ROOT / "addon").rglob("*.py"))]
    files += sorted((ROOT / "addon").rglob("*.jpg"))
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("blender_manifest.toml", manifest_for(target.name, sorted(wheels)))
        for file in files:
            archive.write(file, file.relative_to(ROOT))
        for name, wheel in wheels.items():
            archive.write(wheel, name, zipfile.ZIP_STORED)  # a wheel is compressed already
    return path


def build(folder: Path = ROOT / "dist", python: str | None = None) -> Path:
    """With `python`, such as "3.13", the zip serves only the Blenders that use that version."""
    target = this_platform()
    return write_zip(
        folder / f"{ID}-{VERSION}.zip", target, (python,) if python else target.pythons
    )


if __name__ == "__main__":
    print(build())
