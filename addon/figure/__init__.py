"""Figures: objects in one coordinate system, with axes, labels and a camera that follow them."""

from ..core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
