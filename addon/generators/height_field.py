"""Height Field."""

from dataclasses import dataclass

from .base import Generator


@dataclass(frozen=True, kw_only=True)
class HeightField(Generator):
    """Add Height Field."""

    kind = "height_field"
    label = "Height Field"
    icon = "FORCE_HARMONIC"
