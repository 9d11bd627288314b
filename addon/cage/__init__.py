"""The control cage of a Bezier surface: an object whose vertices are its control points."""

from ..core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
