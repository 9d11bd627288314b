"""Print Markdown tables of the rows that each module's `run()` yields."""

import importlib
import os
import pkgutil
import platform
import sys
from pathlib import Path

import bpy
from bl_ext.user_default.gridform.cli.console import quiet

SHARED = {"__main__", "inputs", "peers", "playback", "timing", "viewport"}

modules = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
names = sys.argv[1:] or sorted(set(modules) - SHARED, key=lambda name: (name == "ways", name))
with quiet():
    benchmarks = [importlib.import_module(f"benchmarks.{name}") for name in names]

print(f"Blender {bpy.app.version_string}, {platform.machine()}, {os.cpu_count()} cores")
header = ""
for benchmark in benchmarks:
    with quiet():
        rows = list(benchmark.run())
    if rows and rows[0].header != header:
        print("", header := rows[0].header, sep="\n")
    lines = [row.as_row() for row in rows] or [f"| {benchmark.__name__} needs GRIDFORM_DATA |"]
    print(*lines, sep="\n", flush=True)
