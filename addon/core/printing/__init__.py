"""Meshes as a 3D printer needs them."""

from ..lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
