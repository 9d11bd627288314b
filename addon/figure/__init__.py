"""Make Figure: a surface in a box with grids, ticks and axis names."""

from ..core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
