"""Imports run one way, and only some folders know Blender."""

import ast
import re
from importlib.util import resolve_name

import pytest
from support.paths import ROOT

LAYERS = [
    "core",
    "formats",
    "settings",
    "blender",
    "generators",
    "live",
    "cage",
    "figure",
    "gallery",
    "exporters",
    "ui",
    "cli",
]
LAYERS += ["registration", "api", "__main__"]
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
    names = [name.split(".") for name in imports(path)]
    assert {name[1] for name in names if name[0] == "addon"} <= allowed
    if layer in {"core", "formats"}:
        assert not {name[0] for name in names} & {"bpy", "bmesh", "mathutils", "bpy_extras", "blf"}


each_module = pytest.mark.parametrize(
    "path", MODULES, ids=lambda path: str(path.relative_to(SOURCE))
)


@each_module
def test_imports_are_at_the_top(path):
    tree = ast.parse(path.read_text("utf-8"))
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    inner = [node for function in functions for node in ast.walk(function)]
    assert not [node.lineno for node in inner if isinstance(node, ast.Import | ast.ImportFrom)]


@each_module
def test_only_live_objects_and_what_stands_on_them_know_what_is_stored(path):
    layer = path.relative_to(SOURCE).with_suffix("").parts[0]
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    if LAYERS.index(layer) < LAYERS.index("live"):
        assert "gridform" not in {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    texts = {node.value for node in nodes if isinstance(node, ast.Constant)}
    keys = {text for text in texts if re.fullmatch(r"gridform_\w+", str(text))}
    assert path.name == "schema.py" or not keys
