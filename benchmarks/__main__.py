"""Print a Markdown table of the comparisons that each module's `run()` yields."""

import importlib
import os
import pkgutil
import platform
import sys
from pathlib import Path

import bpy
from bl_ext.user_default.gridform.cli.console import quiet

modules = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
names = sys.argv[1:] or [name for name in modules if name not in {"__main__", "peers", "timing"}]

print(f"Blender {bpy.app.version_string}, {platform.machine()}, {os.cpu_count()} cores\n")
print("| Job | Gridform | Peer | Its time | Speed-up | Goal |\n|---|--:|---|--:|--:|--:|")
for name in names:
    with quiet():
        comparisons = list(importlib.import_module(f"benchmarks.{name}").run())
    print(*(comparison.as_row() for comparison in comparisons), sep="\n", flush=True)
