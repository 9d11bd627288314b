"""Makes the .pyi stubs of fake-bpy-module importable, so the add-on can register with no Blender.

Their functions do nothing, but a misspelt name or keyword raises as it would in Blender.
"""

import __future__

import ast
import contextlib
import importlib.abc
import importlib.util
import re
import sys
import sysconfig
from pathlib import Path
from unittest.mock import MagicMock

_PACKAGES = {"bpy", "bmesh", "mathutils", "bpy_extras", "blf"}
_TYPE_PARAMETERS = re.compile(r"\b((?:def|class) \w+)\[[^\]]*\]")  # Python 3.11 cannot parse them


def _stub_path(name):
    top, *rest = name.split(".")
    return Path(sysconfig.get_path("purelib"), f"{top}-stubs", *rest, "__init__.pyi")


class _Runnable(ast.NodeTransformer):
    def visit_Import(self, node):
        return None  # only annotations use them, and those are never evaluated

    def visit_FunctionDef(self, node):
        if any(ast.unparse(d) == "property" for d in node.decorator_list):
            return None  # Blender fills these in, so here a test does
        node.args.defaults = [ast.Constant(None) for _ in node.args.defaults]
        node.args.kw_defaults = [value and ast.Constant(None) for value in node.args.kw_defaults]
        node.decorator_list = [d for d in node.decorator_list if "overload" not in ast.unparse(d)]
        return node

    def visit_ClassDef(self, node):
        bases = (base.value if isinstance(base, ast.Subscript) else base for base in node.bases)
        node.bases = [base for base in bases if isinstance(base, ast.Name)]
        return self.generic_visit(node)


def _run_stub(module):
    source = _TYPE_PARAMETERS.sub(r"\1", _stub_path(module.__name__).read_text("utf-8"))
    tree = _Runnable().visit(ast.parse(re.sub(r"^type ", "", source, flags=re.MULTILINE)))
    classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}

    def depth(node):
        bases = [classes[base.id] for base in getattr(node, "bases", ()) if base.id in classes]
        return 1 + max(map(depth, bases), default=0)

    tree.body.sort(key=depth)  # bases first
    for node in tree.body:
        if isinstance(node, ast.AnnAssign):  # a variable, of which a stub gives only the type
            is_list = ast.unparse(node.annotation).startswith("list")
            setattr(module, node.target.id, [] if is_list else MagicMock())
    flags = __future__.annotations.compiler_flag
    code = compile(ast.fix_missing_locations(tree), module.__name__, "exec", flags)
    module.typing = sys.modules["typing"]
    exec(code, vars(module))  # noqa: S102


class _Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] in _PACKAGES and _stub_path(name).exists():
            return importlib.util.spec_from_loader(name, self, is_package=True)
        return None

    def exec_module(self, module):
        if not module.__name__.startswith("bpy.ops."):  # a great many, and none is called
            _run_stub(module)


@contextlib.contextmanager
def stubs_as_modules():
    """Afterwards the stubs, and the Gridform modules that were imported over them, are gone."""
    known, finder = set(sys.modules), _Finder()
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        for name in set(sys.modules) - known:
            if name.partition(".")[0] in {*_PACKAGES, "gridform"}:
                del sys.modules[name]
