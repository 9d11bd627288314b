"""Export for Print: its options, and what it takes from each object."""

from ...core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
