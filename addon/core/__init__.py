"""Geometry in numpy. Nothing here imports Blender or any other Gridform folder."""

from .lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
