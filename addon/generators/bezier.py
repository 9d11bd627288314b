"""Bezier Patches."""

from dataclasses import dataclass

from .base import Generator


@dataclass(frozen=True, kw_only=True)
class Bezier(Generator):
    """Add Bezier Patches."""

    kind = "bezier"
    label = "Bezier Patches"
    icon = "SURFACE_NSURFACE"
