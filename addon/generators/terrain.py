"""Terrain."""

from dataclasses import dataclass

from .base import Generator


@dataclass(frozen=True, kw_only=True)
class Terrain(Generator):
    """Add Terrain."""

    kind = "terrain"
    label = "Terrain"
    icon = "RNDCURVE"
