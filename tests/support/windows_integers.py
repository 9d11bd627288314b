"""Gives the add-on's code the 32-bit default integer that numpy 1 has on Windows.

That default is compiled into numpy, and the methods of arrays cannot be patched. So modules are
rewritten as they are imported: a result that owes its 64 bits to the default alone is cut to 32.
Indices (from `nonzero`, `argsort` and the like) have 64 bits on Windows too, and keep them.
"""

import ast
import contextlib
import operator
from importlib.machinery import SourceFileLoader
from unittest import mock

import numpy as np

# Functions and methods that make the default integer from Python's, or widen small integers to it.
_USE_THE_DEFAULT = {
    *("arange", "array", "asarray", "ascontiguousarray", "atleast_1d", "atleast_2d", "full"),
    *("append", "column_stack", "concatenate", "hstack", "stack", "vstack", "repeat", "tile"),
    *("sum", "cumsum", "nansum", "prod", "cumprod", "trace", "accumulate", "reduce", "reduceat"),
    *("add", "subtract", "multiply", "outer", "diff", "indices", "meshgrid", "where"),
    *("abs", "clip", "maximum", "minimum", "max", "min"),
}
_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and_",
    ast.BitOr: "or_",
    ast.BitXor: "xor",
}
_NUMPY_VALUE = np.ndarray | np.generic
_INT32 = np.iinfo(np.int32)


@contextlib.contextmanager
def windows_integers(package):
    """Applies to the modules of `package` that are first imported meanwhile."""
    usual = SourceFileLoader.get_code

    def get_code(loader, name):
        if not f"{name}.".startswith(f"{package}."):
            return usual(loader, name)
        return rewritten(loader.get_source(name), loader.path)

    with mock.patch.object(SourceFileLoader, "get_code", get_code):
        yield


def rewritten(source, path="<source>"):
    tree = ast.fix_missing_locations(_Rewriter().visit(ast.parse(source)))
    return compile(tree, path, "exec", dont_inherit=True)


class _Rewriter(ast.NodeTransformer):
    def visit_Call(self, node):
        self.generic_visit(node)
        arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
        has_int = any(getattr(argument, "id", "") == "int" for argument in arguments)
        name = getattr(node.func, "attr", None)
        if name in _USE_THE_DEFAULT or (name and has_int):
            return self._call(node, "_call", [node.func, *node.args], node.keywords)
        return node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if name := _OPERATORS.get(type(node.op)):
            return self._call(node, "_operate", [ast.Constant(name), node.left, node.right], [])
        return node

    def visit_Attribute(self, node):
        self.generic_visit(node)
        node.attr = {"int_": "int32", "uint": "uint32"}.get(node.attr, node.attr)
        return node

    def _call(self, node, name, arguments, keywords):
        function = ast.parse(f"__import__('sys').modules[{__name__!r}].{name}", mode="eval").body
        for part in ast.walk(function):
            ast.copy_location(part, node)
        return ast.copy_location(ast.Call(function, arguments, keywords), node)


def _call(function, /, *arguments, **keywords):
    owner = getattr(function, "__self__", None)
    is_numpys = isinstance(owner, _NUMPY_VALUE | np.ufunc) or isinstance(function, np.ufunc)
    if not (is_numpys or (getattr(function, "__module__", "") or "").startswith("numpy")):
        return function(*arguments, **keywords)
    arguments = [np.int32 if value is int else value for value in arguments]
    keywords = {name: np.int32 if value is int else value for name, value in keywords.items()}
    result = function(*arguments, **keywords)
    if "dtype" in keywords or (function is np.where and len(arguments) == 1):
        return result
    # The indices of reduceat, and the counts of repeat, have no say in the type.
    operands = arguments[:1] if function.__name__ in ("reduceat", "repeat") else arguments
    return _narrowed(result, [owner, *operands])


def _operate(name, left, right):
    return _narrowed(getattr(operator, name)(left, right), [left, right])


def _narrowed(result, operands):
    if isinstance(result, _NUMPY_VALUE) and result.dtype == np.int64 and not _is_wide(operands):
        return result.astype(np.int32)
    return result


def _is_wide(value):
    """Whether it asks for more than an int32 holds."""
    if isinstance(value, list | tuple):
        return any(map(_is_wide, value))
    if isinstance(value, int):
        return not _INT32.min <= value <= _INT32.max
    if isinstance(value, _NUMPY_VALUE):
        return value.dtype.kind in "iu" and not np.can_cast(value.dtype, np.int32)
    return value is np.int64
