"""Arrows on a lattice, from three formulas or as the gradient of one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..core import arrays, plots
from ..core.formula.dialects import POTENTIAL, VECTOR_FIELD, Dialect
from ..core.style import quantities
from ..settings.kinds import Flag, Holder, Number, Text, declare
from .base import BuildContext, Built
from .groups.coloring import Coloring, colormap_setting
from .groups.formulas import (
    Range,
    draw_presets,
    range_setting,
    read_formula,
    reading,
    sliders_setting,
)
from .tube_plot import TubePlot

_IN_TERMS = "in terms of x, y, z and the time t. Any other letter becomes a slider"


def _component(name: str, default: str) -> Text:
    return Text(name, f"The {name} component, {_IN_TERMS}", default, when=lambda s: not s.gradient)


def _last(setting: Text) -> Text:
    return replace(setting, caption=reading, after=draw_presets)


@dataclass(frozen=True, kw_only=True)
class VectorField(TubePlot):
    """Add arrows that show a vector field, or the gradient of a function."""

    kind = "vector_field"
    display_name = "Vector Field"
    icon = "EMPTY_ARROWS"
    dialect, formula_settings = VECTOR_FIELD, ("x_formula", "y_formula", "z_formula")

    gradient: bool = declare(
        Flag("Gradient", "Show the gradient of one formula, in place of three components", False)
    )
    x_formula: str = declare(_component("X", "-y"))
    y_formula: str = declare(_component("Y", "x"))
    z_formula: str = declare(_last(_component("Z", "z/2")))
    formula: str = declare(
        _last(
            Text("Function", f"A value {_IN_TERMS}", "x^2 + y^2 - z^2", when=lambda s: s.gradient)
        )
    )
    sliders: dict[str, float] = declare(sliders_setting())
    x_range: Range = declare(range_setting("x", (-1.0, 1.0), section="Box"))
    y_range: Range = declare(range_setting("y", (-1.0, 1.0), section="Box"))
    z_range: Range = declare(range_setting("z", (-1.0, 1.0), section="Box"))
    resolution: tuple[int, int, int] = declare(
        Number(
            "Arrows",
            "Number of arrows along each side. A single layer lies in the middle of its range",
            (7, 7, 3),
            min=1,
            soft_max=32,
            parts=("X", "Y", "Z"),
        )
    )
    length: float = declare(
        Number(
            "Length",
            "Of the longest arrow, as a share of the spacing",
            0.9,
            min=0.01,
            max=100,
            soft_max=2,
        )
    )
    normalize: bool = declare(
        Flag(
            "Same Length", "Draw all arrows equally long, so that color alone shows strength", False
        )
    )
    color_by: str = field(default="HEIGHT", init=False)  # they always show the strength
    color_formula: str = field(default="", init=False)
    plain_color: tuple[float, float, float] = field(default=(0, 0, 0), init=False)
    colormap: str = declare(
        replace(colormap_setting("VIRIDIS"), description="Color the arrows by the field's strength")
    )
    color_range: Range = declare(
        replace(
            Coloring.settings()["color_range"],
            label="Strengths",
            description="Strengths at the ends of the colormap. If they are equal, from zero up",
        )
    )

    @classmethod
    def form(cls, holder: Holder) -> tuple[Dialect, tuple[str, ...]]:
        return (POTENTIAL, ("formula",)) if holder.gradient else super().form(holder)

    def draw(self, context: BuildContext) -> Built:
        arrows, stretch = plots.arrows, self.stretch(context)
        context.check_size(math.prod(self.resolution) * arrows.VERTICES, "Use fewer arrows")
        formula, clock = read_formula(self), self.clock_over(self._ranges, context)
        inputs = self.values_now(clock, context)
        points = arrows.lattice(self._ranges, self.resolution)
        full = arrows.full_length(formula, inputs, points, clock.span if self.uses_time else None)
        vectors = arrows.vectors_at(formula, inputs, points)
        mesh, strengths = arrows.arrows(points, vectors, *self._scaling(full, stretch))
        strength = quantities.Quantity("Strength", strengths, (0, full))
        return self.styled(mesh, context=context, quantity=strength)

    def scattered(self, context: BuildContext) -> arrays.Floats:
        arrows, formula = plots.arrows, read_formula(self)
        times = self.clock_over(self._ranges, context).span
        points = arrows.lattice(self._ranges, self.resolution)
        full = arrows.full_length(formula, self.values(), points, times)
        points, moments = arrows.some_over(points, times)
        vectors = arrows.vectors_at(formula, {**self.values(), "t": moments}, points)
        return arrows.place(points, vectors, *self._scaling(full, (1, 1, 1)))[0].T

    @property
    def _ranges(self) -> tuple[Range, ...]:
        return self.x_range, self.y_range, self.z_range

    def _scaling(
        self, full: float, stretch: Sequence[float]
    ) -> tuple[float, float, Sequence[float]]:
        """The strength that is drawn longest, that length, and the stretch that it is seen with."""
        axes = zip(self._ranges, self.resolution, stretch, strict=True)
        spacings = [
            abs(last - first) / (count - 1) * scale
            for (first, last), count, scale in axes
            if count > 1 and first != last
        ]
        return 0 if self.normalize else full, self.length * min(spacings, default=1), stretch
