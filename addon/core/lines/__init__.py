"""Contour lines and wires as thin tubes: Solid view runs no shader, and edges do not render."""

from .curves import Curves
from .tracing import Pen, contour_curves, wire_curves
from .tubes import joined, tubes

__all__ = ["Curves", "Pen", "contour_curves", "joined", "tubes", "wire_curves"]
