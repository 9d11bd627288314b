"""Frames a second in a real viewport, on a virtual screen where the processor does the drawing.

It starts Blender itself: python -m benchmarks.playback
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.blender import find
from tools.manifest import ROOT
from tools.run import installed

_XVFB = "Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1000x800x24"
_PLAY = "import sys; sys.path.append(sys.argv[-2]); from benchmarks import viewport as v; v.start()"


def main() -> None:
    blender = find()
    if blender.is_wheel or not shutil.which("Xvfb"):
        sys.exit("This needs Xvfb, and a full Blender in BLENDER")
    with (
        installed(blender) as environment,
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(_XVFB, stdout=subprocess.PIPE, text=True) as server,
    ):
        results = Path(folder, "rates.json")
        command = [blender.path, "--python-expr", _PLAY, "--", ROOT, results]
        try:
            environment |= {
                "DISPLAY": f":{server.stdout.readline().strip()}",
                "WAYLAND_DISPLAY": "",
            }
            subprocess.run(
                command, env=environment, check=True, stdout=subprocess.DEVNULL, timeout=300
            )
        finally:
            server.terminate()
        rows = json.loads(results.read_text("utf-8"))
    print("| Playback | Gridform | Geometry Nodes | Speed-up |\n|---|--:|--:|--:|")
    for job, ours, theirs in rows:
        print(f"| {job} | {ours:.2f} fps | {theirs:.2f} fps | {ours / theirs:.2f}x |")


if __name__ == "__main__":
    main()
