"""Glyph outlines, fitted to a pixel grid and set in lines as a `Stencil`."""

from ..lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
