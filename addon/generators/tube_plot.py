"""What curves and vector fields share: they are tubes, which take colors but no lines."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Self

from ..settings.kinds import declare
from .base import BuildContext
from .formula_plot import FormulaPlot
from .groups.coloring import color_by_setting, colormap_setting


@dataclass(frozen=True, kw_only=True)
class TubePlot(FormulaPlot):
    # Fields that are not declared are no settings.
    look: str = field(default="SURFACE", init=False)
    wires: int = field(default=0, init=False)
    contours: bool = field(default=False, init=False)
    contour_step: float = field(default=0, init=False)
    contour_color: tuple[float, float, float] = field(default=(0, 0, 0), init=False)
    floor_contours: bool = field(default=False, init=False)
    floor_drop: float = field(default=0, init=False)
    line_width: float = field(default=0, init=False)

    color_by: str = declare(color_by_setting("HEIGHT", "PLAIN", "FORMULA"))
    colormap: str = declare(colormap_setting("VIRIDIS"))

    def bare(self) -> Self:
        return self

    def with_display(self, inputs: object, context: BuildContext) -> object:
        return (inputs, context.scales) if context.scales else inputs

    @staticmethod
    def stretch(context: BuildContext) -> list[float]:
        """How x, y and z are scaled for display, the least being 1. Tubes look round after it."""
        scales = [abs(scale) for scale in context.scales or (1, 1, 1)]
        return [scale / min(scales) for scale in scales]
