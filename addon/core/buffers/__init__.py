"""Meshes as a GPU needs them."""

from ..lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
