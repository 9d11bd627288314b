"""The curve (x, y, z) = f(u), as a tube."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..core import arrays, plots
from ..core.axes import PLAIN_AXES
from ..core.formula.dialects import CURVE
from ..core.style import quantities, samples
from ..settings.kinds import Flag, Number, Text, declare
from .base import BuildContext, Built
from .groups.formulas import (
    Range,
    draw_presets,
    range_setting,
    read_formula,
    reading,
    sliders_setting,
)
from .tube_plot import TubePlot

_IN_TERMS = "in terms of u and the time t. Any other letter becomes a slider"


@dataclass(frozen=True, kw_only=True)
class Curve(TubePlot):
    """Add a tube along a curve whose x, y and z are formulas of u."""

    kind = "curve"
    display_name = "Curve"
    icon = "CURVE_DATA"
    dialect, formula_settings = CURVE, ("x_formula", "y_formula", "z_formula")

    x_formula: str = declare(Text("X", f"X {_IN_TERMS}", "cos(3u)"))
    y_formula: str = declare(Text("Y", f"Y {_IN_TERMS}", "sin(3u)"))
    z_formula: str = declare(
        Text("Z", f"Z {_IN_TERMS}", "u/pi - 1", caption=reading, after=draw_presets)
    )
    sliders: dict[str, float] = declare(sliders_setting())
    u_range: Range = declare(range_setting("u", (0.0, 6.2831855)))
    radius: float = declare(
        Number(
            "Radius",
            "Radius of the tube. 0 gives 0.04, or one that suits a very large or small curve",
            0.0,
            min=0,
            soft_max=1,
        )
    )
    arrowhead: bool = declare(Flag("Arrowhead", "End in an arrowhead at the last u", False))
    resolution: tuple[int, int] = declare(
        Number(
            "Vertices",
            "Number of vertices along the curve and around the tube",
            (513, 16),
            min=3,
            soft_max=4097,
            parts=("Along", "Around"),
        )
    )

    def inputs(self, context: BuildContext) -> object:
        inputs = super().inputs(context)
        return (inputs, "measured") if context.is_measured else inputs

    def overhang(self, context: BuildContext) -> list[float]:
        radius = self._radius(context)
        return [radius / factor for factor in self.stretch(context)]

    def scattered(self, context: BuildContext) -> arrays.Floats | None:
        times = self.clock_over([self.u_range], context).span
        return plots.curve.points_over(read_formula(self), self.values(), self.u_range, times)

    def draw(self, context: BuildContext) -> Built:
        count, sides = self.resolution
        context.check_size(count * sides, "Use fewer vertices")
        formula, clock = read_formula(self), self.clock_over([self.u_range], context)
        inputs = self.values_now(clock, context)
        pieces = plots.curve.trace(formula, inputs, self.u_range, count)
        radius, stretch = self._radius(context), self.stretch(context)
        tube = plots.curve.tube(pieces, radius, sides, stretch, has_arrow=self.arrowhead)
        # Colors are those of the curve itself, or a level one would be shaded from top to bottom.
        times, quantity = clock.span if self.uses_time else None, None
        if self.color_by == "FORMULA":
            on_curve = replace(tube.mesh, positions=tube.centres)
            vertices = samples.MeshSamples(on_curve, PLAIN_AXES, (1, 1, 1), inputs)
            over_time = times and samples.PatchSamples(formula, inputs, (self.u_range,)).over(times)
            quantity = self.measure().quantity(vertices, over_time)
        elif self.color_by == "HEIGHT":
            z = tube.centres[:, 2].copy()
            heights = times and plots.curve.heights_over(formula, inputs, self.u_range, times)
            low, high = heights or (float(z.min()), float(z.max()))
            if context.limits and (limits := context.limits[2])[0] < limits[1]:
                low, high = max(low, limits[0]), min(high, limits[1])
            quantity = quantities.Quantity("", z, (low, high))
        mesh = tube.as_measured() if context.is_measured else tube.mesh
        return self.styled(mesh, context=context, quantity=quantity)

    def _radius(self, context: BuildContext) -> float:
        if self.radius:
            return self.radius
        ranges = self.u_range, self.clock_over([self.u_range], context).span
        return plots.curve.radius_for(
            read_formula(self), self.values(), ranges, context.limits, self.stretch(context)
        )
