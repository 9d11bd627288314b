"""The surface (x, y, z) = f(u, v)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..core import plots
from ..core.formula.dialects import CYLINDRICAL, PARAMETRIC, PARAMETRIC_COLOR, SPHERICAL, Dialect
from ..settings.kinds import Choice, Holder, Text, declare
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
from .groups.marked_point import point_setting

_IN_TERMS = "in terms of u, v and the time t. Any other letter becomes a slider"
_FULL_TURN = (0.0, 6.2831855)
_DIALECTS = {"CARTESIAN": PARAMETRIC, "CYLINDRICAL": CYLINDRICAL, "SPHERICAL": SPHERICAL}


def _formula(result: str, meaning: str, default: str, *, is_last: bool = False) -> Any:
    return declare(
        Text(
            result.capitalize(),
            f"{meaning} {_IN_TERMS}",
            default,
            when=lambda s: result in _DIALECTS[s.coordinates].results,
            caption=reading if is_last else None,
            after=draw_presets if is_last else None,
        )
    )


@dataclass(frozen=True, kw_only=True)
class Parametric(FormulaSurface):
    """Add a surface whose x, y and z are formulas of u and v."""

    kind = "parametric"
    display_name = "Parametric Surface"
    icon = "SURFACE_NTORUS"
    dialect, formula_settings = PARAMETRIC, ("x_formula", "y_formula", "z_formula")
    color_dialect = PARAMETRIC_COLOR
    aspect = "EQUAL"

    coordinates: str = declare(
        Choice(
            "Coordinates",
            "What the three formulas give",
            "CARTESIAN",
            options={
                "CARTESIAN": ("Cartesian", "x, y and z"),
                "CYLINDRICAL": ("Cylindrical", "Distance from the z axis, angle around it, and z"),
                "SPHERICAL": ("Spherical", "Distance from the origin, and two angles"),
            },
        )
    )
    x_formula: str = _formula("x", "X", "(1 + 0.35cos(v)) cos(u)")
    y_formula: str = _formula("y", "Y", "(1 + 0.35cos(v)) sin(u)")
    r_formula: str = _formula("r", "Distance from the z axis", "1 + 0.35cos(v)")
    rho_formula: str = _formula("rho", "Distance from the origin", "1 + 0.2sin(5u) sin(v/2)^4")
    theta_formula: str = _formula("theta", "Angle around the z axis", "u")
    phi_formula: str = _formula("phi", "Angle down from the z axis", "v/2", is_last=True)
    z_formula: str = _formula("z", "Z", "0.35sin(v) + 0.2sin(3u)", is_last=True)
    sliders: dict[str, float] = declare(sliders_setting())
    u_range: Range = declare(range_setting("u", _FULL_TURN))
    v_range: Range = declare(range_setting("v", _FULL_TURN))
    resolution: tuple[int, int] = declare(resolution_setting((97, 49), "UV"))

    point: tuple[float, float] = declare(point_setting("UV", "Its u and v", (5.5, 1.0)))

    @classmethod
    def form(cls, holder: Holder) -> tuple[Dialect, tuple[str, ...]]:
        dialect = _DIALECTS[holder.coordinates]
        return dialect, tuple(f"{result}_formula" for result in dialect.results)

    def plot(self, owner: int | None) -> plots.Plot:
        return plots.patch(read_formula(self), self.u_range, self.v_range, self.resolution, owner)
