"""The formula language: text in, a `Program` of arithmetic steps out. Nothing is ever executed."""

from ..lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
