"""Build a zip for each platform, in dist/release/. Any machine can build them all."""

import sys
from pathlib import Path

from .build import write_zip
from .manifest import ID, ROOT, VERSION
from .wheels import PLATFORMS, Platform

MAX_BYTES = 200_000_000  # of an upload to Blender's extensions platform


def release(target: Platform, folder: Path = ROOT / "dist" / "release") -> Path:
    suffix = target.name.replace("-", "_")  # as Blender's own builder names them
    path = write_zip(folder / f"{ID}-{VERSION}-{suffix}.zip", target, target.pythons)
    if (size := path.stat().st_size) >= MAX_BYTES:
        path.unlink()
        sys.exit(f"{path.name} would be {size / 1e6:.0f} MB. The limit is {MAX_BYTES / 1e6:.0f} MB")
    return path


if __name__ == "__main__":
    for each in PLATFORMS.values():
        print(release(each), flush=True)
