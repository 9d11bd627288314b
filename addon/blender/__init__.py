"""The bridge: moves arrays, images, fonts and materials in and out of Blender."""

from ..core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
