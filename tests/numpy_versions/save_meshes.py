"""Runs in Blender: build the large cases from the files in a folder, and save their arrays."""

import contextlib
import importlib
import sys
from pathlib import Path

import addon_utils
import numpy as np

sys.path.append(str(Path(__file__).parents[1]))
from support.large_cases import CASES
from support.windows_integers import windows_integers

PACKAGE = "bl_ext.user_default.gridform"


def import_afresh():
    addon_utils.disable(PACKAGE)
    for name in [name for name in sys.modules if name.startswith(PACKAGE)]:
        del sys.modules[name]
    addon_utils.enable(PACKAGE, default_set=True)
    return importlib.import_module(f"{PACKAGE}.api")


def arrays_of(mesh):
    parts = ("corner_verts", "face_starts", "edges", "corner_edges", "uvs")
    arrays = {
        "positions": mesh.positions,
        "normals": mesh.normals and mesh.normals.values,
        **{part: getattr(mesh.topology, part) for part in parts},
        **{f"attribute {name}": layer.values for name, layer in mesh.attributes.items()},
    }
    return {name: array for name, array in arrays.items() if array is not None}


output, major, platform = sys.argv[sys.argv.index("--") + 1 :]
assert np.__version__.startswith(f"{major}."), f"This Blender has numpy {np.__version__}"
with windows_integers(PACKAGE) if platform == "windows" else contextlib.nullcontext():
    api = import_afresh()
    for kind, generator in api.GENERATORS.items():
        assert CASES.get(kind), f"Add {kind} to tests/support/large_cases.py"
        for name, settings in CASES[kind].items():
            paths = {
                key: str(Path(value).resolve())
                for key, value in settings.items()
                if key.endswith("path")
            }
            mesh = api.build(generator(**settings | paths))
            np.savez(Path(output, f"{kind}-{name}"), **arrays_of(mesh))
    ranges = importlib.import_module(f"{PACKAGE}.core.arrays").ranges
    owners, _ = ranges(np.zeros(1, np.int32), np.ones(1, np.int32))
    assert owners.itemsize == (4 if platform == "windows" else 8), "The wrong default integer"
