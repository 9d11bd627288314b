"""Build dist/gridform-<version>.zip, with no need for Blender."""

import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MANIFEST = tomllib.loads((ROOT / "blender_manifest.toml").read_text("utf-8"))


def pip(*arguments: str | Path) -> None:
    command = [sys.executable, "-m", "pip", "--quiet", *arguments]
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit(f"pip failed, as shown above. {sys.executable} needs pip, and a network")


def _fetch_wheel(wheel: Path) -> Path:
    if not wheel.exists():
        name, version = wheel.name.split("-")[:2]
        pip("download", "--no-deps", "--dest", wheel.parent, f"{name}=={version}")
    return wheel


def build(folder: Path = ROOT / "dist") -> Path:
    files = [
        *(
            ROOT / name
            for name in (
                "blender_manifest.toml",
                "__init__.py",
                "LICENSE",
                "README.md",
                "CHANGELOG.md",
            )
        ),
        *sorted((ROOT / "addon").rglob("*.py")),
        *(_fetch_wheel(ROOT / wheel) for wheel in MANIFEST["wheels"]),
    ]
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{MANIFEST['id']}-{MANIFEST['version']}.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.write(file, file.relative_to(ROOT))
    return path


if __name__ == "__main__":
    print(build())
