"""The surface (x, y, z) = f(u, v)."""

from __future__ import annotations

from dataclasses import dataclass

from ..core import plots
from ..core.formula.dialects import PARAMETRIC
from ..settings.kinds import Text, declare
from .formula_surface import FormulaSurface
from .groups.formulas import (
    Range,
    draw_presets,
    range_setting,
    read_formula,
    reading,
    resolution_setting,
    sliders_setting,
)

_IN_TERMS = "in terms of u, v and the time t. Any other letter becomes a slider"
_FULL_TURN = (0.0, 6.2831855)


@dataclass(frozen=True, kw_only=True)
class Parametric(FormulaSurface):
    """Add a surface whose x, y and z are formulas of u and v."""

    kind = "parametric"
    label = "Parametric Surface"
    icon = "SURFACE_NTORUS"
    dialect, formula_settings = PARAMETRIC, ("x_formula", "y_formula", "z_formula")
    aspect = "EQUAL"

    x_formula: str = declare(Text("X", f"X {_IN_TERMS}", "(1 + 0.35cos(v)) cos(u)"))
    y_formula: str = declare(Text("Y", f"Y {_IN_TERMS}", "(1 + 0.35cos(v)) sin(u)"))
    z_formula: str = declare(
        Text("Z", f"Z {_IN_TERMS}", "0.35sin(v) + 0.2sin(3u)", caption=reading, after=draw_presets)
    )
    sliders: dict[str, float] = declare(sliders_setting())
    u_range: Range = declare(range_setting("u", _FULL_TURN))
    v_range: Range = declare(range_setting("v", _FULL_TURN))
    resolution: tuple[int, int] = declare(resolution_setting((97, 49), "UV"))

    def plot(self, owner: int | None) -> plots.Plot:
        return plots.patch(read_formula(self), self.u_range, self.v_range, self.resolution, owner)
