"""Colormaps, contours and wires. Lines are tubes, since edges do not render."""

from ..lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
