"""The one lazy boundary. It keeps numpy and the bundled libraries out of Blender's start.

In a package that sets `__getattr__ = lazy_submodules(__name__)`, `from package import module` waits
to import the module until it is first used. `from package.module import name` imports it at once.

A module that needs a bundled library imports it at its top, and is itself reached the first way.
If the library is missing or fails to load, using that module raises a `GridformError`.
"""

import importlib
import importlib.util
import traceback
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .errors import GridformError

_OWN_PREFIX = __name__.removesuffix("core.lazy")


def _failed_library(error: Exception) -> str | None:
    """The library whose import raised `error`. None if the fault is in Gridform's own code."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    names = [frame.f_globals["__name__"] for frame in frames if frame.f_code.co_name == "<module>"]
    if isinstance(error, ImportError) and error.name:
        names.append(error.name)
    foreign = (name for name in names if not f"{name}.".startswith(_OWN_PREFIX))
    return next((name.partition(".")[0] for name in foreign), None)


def _import(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except Exception as error:  # a compiled library for the wrong system fails with any type
        if not (library := _failed_library(error)):
            raise
        cause = str(error).strip().partition("\n")[0]
        raise GridformError(
            f"This needs the {library} library: install the Gridform zip built for this system, "
            f"as by `make build`, and restart Blender ({cause})"
        ) from error


class _LazyModule:
    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __getattr__(self, attribute: str) -> Any:
        module = _import(self.__name__)
        self.__dict__ = vars(module)  # from now on, as quick as the module itself
        return getattr(module, attribute)


def lazy_submodules(package: str) -> Callable[[str], object]:
    def submodule(name: str) -> object:
        if name.startswith("_") or not importlib.util.find_spec(f"{package}.{name}"):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return _LazyModule(f"{package}.{name}")

    return submodule
