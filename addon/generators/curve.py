"""The curve (x, y, z) = f(u), as a tube."""

from __future__ import annotations

from dataclasses import dataclass

from ..core import arrays, plots
from ..core.axes import PLAIN_AXES
from ..core.formula.dialects import CURVE
from ..core.style import samples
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
    radius: float = declare(Number("Radius", "Radius of the tube", 0.04, min=1e-6, soft_max=1))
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

    def overhang(self) -> float:
        return self.radius

    def scattered(self, context: BuildContext) -> arrays.Floats | None:
        times = self.clock_over([self.u_range], context).span
        return plots.curve.points_over(read_formula(self), self.values(), self.u_range, times)

    def draw(self, context: BuildContext) -> Built:
        count, sides = self.resolution
        context.check_size(count * sides, "Use fewer vertices")
        formula, clock = read_formula(self), self.clock_over([self.u_range], context)
        inputs = self.values_now(clock, context)
        pieces = plots.curve.trace(formula, inputs, self.u_range, count)
        stretch = self.stretch(context)
        mesh = plots.curve.tube(pieces, self.radius, sides, stretch, has_arrow=self.arrowhead)
        times = clock.span if self.uses_time else None
        heights = times and plots.curve.heights_over(formula, inputs, self.u_range, times)
        if context.limits and (limits := context.limits[2])[0] < limits[1]:  # for its colors
            low, high = heights or (mesh.positions[:, 2].min(), mesh.positions[:, 2].max())
            heights = max(float(low), limits[0]), min(float(high), limits[1])
        quantity = None
        if self.color_by == "FORMULA":
            vertices = samples.MeshSamples(mesh, PLAIN_AXES, (1, 1, 1), inputs)
            over_time = times and samples.PatchSamples(formula, inputs, (self.u_range,)).over(times)
            quantity = self.measure().quantity(vertices, over_time)
        return self.styled(mesh, heights, context=context, quantity=quantity)
