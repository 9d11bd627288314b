"""Bezier patches: `Patches` are welded into a `Network`, whose points are sampled into a mesh."""

from ..lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
