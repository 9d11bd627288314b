"""Imports run one way, and only some folders know Blender."""

import ast
from importlib.util import resolve_name

import pytest
from support.paths import ROOT

LAYERS = [
    "core",
    "formats",
    "settings",
    "figure",
    "blender",
    "generators",
    "live",
    "exporters",
    "ui",
    "registration",
    "api",
    "cli",
]
SOURCE = ROOT / "addon"
MODULES = sorted(set(SOURCE.rglob("*.py")) - {SOURCE / "__init__.py"})


def imports(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("path", MODULES, ids=lambda path: str(path.relative_to(SOURCE)))
def test_imports_run_one_way(path):
    layer = path.relative_to(SOURCE).with_suffix("").parts[0]
    allowed = set(LAYERS[: LAYERS.index(layer) + 1])
    if layer == "registration":
        allowed.add("cli")  # it hands Blender the command, which is imported only when it is run
    names = [name.split(".") for name in imports(path)]
    assert {name[1] for name in names if name[0] == "addon"} <= allowed
    if layer in {"core", "formats"}:
        assert not {name[0] for name in names} & {"bpy", "bmesh", "mathutils", "bpy_extras", "blf"}
