"""The one lazy boundary. It keeps numpy and the bundled libraries out of Blender's start.

In a package that sets `__getattr__ = lazy_submodules(__name__)`, `from package import module` waits
to import the module until it is first used. `from package.module import name` imports it at once.
"""

import importlib
import importlib.util
from collections.abc import Callable
from typing import Any


class _LazyModule:
    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __getattr__(self, attribute: str) -> Any:
        module = importlib.import_module(self.__name__)
        self.__dict__ = vars(module)  # from now on, as quick as the module itself
        return getattr(module, attribute)


def lazy_submodules(package: str) -> Callable[[str], object]:
    def submodule(name: str) -> object:
        if name.startswith("_") or not importlib.util.find_spec(f"{package}.{name}"):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return _LazyModule(f"{package}.{name}")

    return submodule
