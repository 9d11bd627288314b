"""Objects that keep their settings, and are rebuilt when those or the frame change."""

from ..core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
