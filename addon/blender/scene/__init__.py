"""Objects, animation, units, cameras and lights."""

from ...core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
