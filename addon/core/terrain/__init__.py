"""A grid of elevations: its holes, its true measures, its place, and its mesh."""

from ..lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
