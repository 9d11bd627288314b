"""Ready examples, each of which opens in a scene of its own."""

from ..core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
