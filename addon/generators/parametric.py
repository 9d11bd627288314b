"""Parametric Surface."""

from dataclasses import dataclass

from .base import Generator


@dataclass(frozen=True, kw_only=True)
class Parametric(Generator):
    """Add Parametric Surface."""

    kind = "parametric"
    label = "Parametric Surface"
    icon = "SURFACE_NTORUS"
