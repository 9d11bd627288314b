"""Readers and writers of files. They import `core` alone, so they need no Blender."""

from ..core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
