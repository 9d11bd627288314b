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
with quiet():
    benchmarks = [importlib.import_module(f"benchmarks.{name}") for name in names]

print(f"Blender {bpy.app.version_string}, {platform.machine()}, {os.cpu_count()} cores\n")
print("| Job | Gridform | Peer | Its time | Speed-up | Goal |\n|---|--:|---|--:|--:|--:|")
for benchmark in benchmarks:
    with quiet():
        rows = [comparison.as_row() for comparison in benchmark.run()]
    print(*rows or [f"| {benchmark.__name__} needs GRIDFORM_DATA |"], sep="\n", flush=True)
