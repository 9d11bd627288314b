"""Formula surfaces to start from."""

import math
from typing import Any

from .curve import Curve
from .formula_plot import FormulaPlot
from .height_field import HeightField
from .implicit import Implicit
from .parametric import Parametric
from .vector_field import VectorField

# A preset sets all of these, and leaves the look alone.
SHAPE_SETTINGS = (
    *("formula", "x_formula", "y_formula", "z_formula", "sliders", "resolution"),
    *("x_range", "y_range", "z_range", "u_range", "v_range"),
    *("coordinates", "r_formula", "rho_formula", "theta_formula", "phi_formula", "gradient"),
)


def _graph(formula: str, **others: Any) -> HeightField:
    return HeightField(formula=formula, **others)


def _patch(x: str, y: str, z: str, **others: Any) -> Parametric:
    return Parametric(x_formula=x, y_formula=y, z_formula=z, **others)


def _cube(half: float) -> dict[str, Any]:
    return dict.fromkeys(("x_range", "y_range", "z_range"), (-half, half))


def _curve(x: str, y: str, z: str, **others: Any) -> Curve:
    return Curve(x_formula=x, y_formula=y, z_formula=z, **others)


PRESETS: dict[str, FormulaPlot] = {
    "Ripple": HeightField(),
    "Sombrero": _graph("h sin(kr)/(kr)", sliders={"h": 0.8, "k": 14}),
    "Two Drops": _graph(
        "0.04(sin(k hypot(x - d, y) - 4t) + sin(k hypot(x + d, y) - 4t))",
        sliders={"d": 0.4, "k": 22},
    ),
    "Drum": _graph("0.5 sin(pi r) r cos(3theta) cos(3t) if r <= 1"),
    "Bell Curve": _graph("exp(-r^2/(2s^2))", sliders={"s": 0.3}),
    "Monkey Saddle": _graph("0.5(x^3 - 3xy^2) if r <= 1"),
    "Dome": _graph("sqrt(1 - x^2 - y^2)"),
    "Two Charges": _graph("0.15/hypot(x + 0.4, y) - 0.15/hypot(x - 0.4, y)", z_range=(-0.8, 0.8)),
    "Island": _graph("max(0, 0.35 - 0.5r^2 + h fbm(kx, ky))", sliders={"h": 0.6, "k": 2}),
    "Wavy Ring": Parametric(),
    "Sphere": _patch("cos(u) sin(v)", "sin(u) sin(v)", "-cos(v)", v_range=(0, math.pi)),
    "Torus": _patch("w = R + r cos(v); w cos(u)", "w sin(u)", "r sin(v)", sliders={"r": 0.35}),
    "Möbius Strip": _patch(
        "w = 1 + v cos(u/2); w cos(u)",
        "w sin(u)",
        "v sin(u/2)",
        v_range=(-0.35, 0.35),
        resolution=(129, 17),
    ),
    "Klein Bottle": _patch(
        "c = 0.4cos(u/2); s = 0.4sin(u/2); w = 1 + c sin(v) - s sin(2v); w cos(u)",
        "w sin(u)",
        "s sin(v) + c sin(2v)",
    ),
    "Trefoil Knot": _patch(
        "w = 0.8 + 0.35cos(3u) + r cos(v); w cos(2u)",
        "w sin(2u)",
        "0.35sin(3u) + r sin(v)",
        sliders={"r": 0.16},
        resolution=(257, 25),
    ),
    "Seashell": _patch(
        "g = 0.6exp(u/9); w = g(1 + cos(v)); w cos(u)",
        "w sin(u)",
        "1.6 - g(3.4 - sin(v))",
        u_range=(-8 * math.pi, 0),
        resolution=(257, 33),
    ),
    "Bumpy Sphere": Parametric(coordinates="SPHERICAL"),
    "Tanglecube": Implicit(),
    "Hyperboloid": Implicit(formula="x^2 + y^2 - z^2 = c", sliders={"c": 0.25}, **_cube(1.2)),
    "Gyroid": Implicit(
        formula="sin(kx) cos(ky) + sin(ky) cos(kz) + sin(kz) cos(kx) = 0",
        sliders={"k": 4},
        **_cube(1.2),
    ),
    "Two Cylinders": Implicit(formula="x^2 + z^2 < 1 and y^2 + z^2 < 1", **_cube(1.2)),
    "Helix": Curve(),
    "Torus Knot": _curve(
        "w = 1 + 0.4cos(qu); w cos(pu)", "w sin(pu)", "0.4sin(qu)", sliders={"p": 2, "q": 5}
    ),
    "Viviani's Curve": _curve("cos(u)^2", "cos(u) sin(u)", "sin(u)"),
    "Vortex": VectorField(),
    "Dipole": VectorField(
        gradient=True,
        formula="1/hypot(x - d, y, z) - 1/hypot(x + d, y, z)",
        sliders={"d": 0.5},
        resolution=(14, 14, 1),
    ),
}
