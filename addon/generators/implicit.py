"""The surface of an equation in x, y and z, or the region of an inequality."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from ..core import arrays, plots
from ..core.errors import GridformError
from ..core.formula.dialects import IMPLICIT
from ..core.style import samples
from ..settings.kinds import Flag, Number, Text, declare
from .base import BuildContext, Built
from .formula_plot import FormulaPlot
from .groups.coloring import colormap_setting, has_quantity
from .groups.formulas import (
    Range,
    draw_presets,
    range_setting,
    read_formula,
    reading,
    sliders_setting,
)
from .groups.marked_point import MarkedPoint, point_setting

_STEPS_TO_SURFACE = 24


@dataclass(frozen=True, kw_only=True)
class Implicit(MarkedPoint, FormulaPlot):
    """Add the surface of an equation in x, y and z, or the solid of an inequality."""

    kind = "implicit"
    display_name = "Implicit Surface"
    icon = "META_DATA"
    dialect, formula_settings = IMPLICIT, ("formula",)
    wires_follow_uvs = False

    formula: str = declare(
        Text(
            "Equation",
            "An equation or inequality in x, y, z, r, theta, rho, phi and the time t. "
            "Any other letter becomes a slider",
            "x^4 + y^4 + z^4 - 2(x^2 + y^2 + z^2) + 1.6 = 0",
            caption=reading,
            after=draw_presets,
        )
    )
    sliders: dict[str, float] = declare(sliders_setting())
    x_range: Range = declare(range_setting("x", (-2.0, 2.0), section="Box"))
    y_range: Range = declare(range_setting("y", (-2.0, 2.0), section="Box"))
    z_range: Range = declare(range_setting("z", (-2.0, 2.0), section="Box"))
    resolution: tuple[int, int, int] = declare(
        Number(
            "Samples",
            "Number of samples along each side of the box. Finer details than that are missed",
            (64, 64, 64),
            min=2,
            max=1024,
            soft_max=256,
            parts=("X", "Y", "Z"),
        )
    )
    solid: bool = declare(
        Flag(
            "Solid",
            "Close the surface, for printing. An inequality always is",
            False,
            section="Print",
        )
    )
    thickness: float = declare(
        Number(
            "Thickness",
            "Make the surface a wall this thick. Zero fills the side where left is less than right",
            0.0,
            min=0,
            soft_max=1,
            section="Print",
            when=lambda s: s.solid,
        )
    )
    point: tuple[float, float, float] = declare(
        point_setting("XYZ", "A place from which it moves onto the surface", (1.5, -1.5, 1.5))
    )
    colormap: str = declare(colormap_setting("VIRIDIS"))

    def draw(self, context: BuildContext) -> Built:
        formula, ranges = read_formula(self), (self.x_range, self.y_range, self.z_range)
        box, program = plots.Box.of(ranges, self.resolution), formula.program
        if self.solid and self.thickness:
            self._check_thickness(float(box.cell.max()))
            program = plots.thickened(program, self.thickness)
        clock = self.clock_over(ranges, context)
        inputs = self.values_now(clock, context)
        mesh = plots.level_set(
            program,
            inputs,
            box,
            lambda count: context.check_size(count, "Use fewer samples"),
            is_closed=self.solid or formula.is_inequality,
            owner=context.owner_uid,
        )
        heights = (min(self.z_range), max(self.z_range)) if self.uses_time else None
        mesh = mesh if self.smooth else replace(mesh, normals=None)
        quantity, drawn = None, formula._replace(program=program)
        if has_quantity(self):
            vertices = samples.LevelSamples.at(drawn, inputs, ranges, mesh.positions.T)
            over_time = vertices.over(clock.span).projected() if self.uses_time else None
            quantity = self.measure().quantity(vertices, over_time)
        built = self.styled(mesh, heights, context=context, quantity=quantity)
        if not self.show_point:
            return built
        start = samples.LevelSamples.at(drawn, inputs, ranges, [[part] for part in self.point])
        point = start.projected(_STEPS_TO_SURFACE)
        return self.marked(built, point, lambda _: point.normals(), context)

    def scattered(self, context: BuildContext) -> arrays.Floats | None:
        formula, ranges = read_formula(self), (self.x_range, self.y_range, self.z_range)
        if self.contours:  # they may lie on a floor below it
            return None
        times = self.clock_over(ranges, context).span
        anywhere = samples.LevelSamples(formula, self.values(), ranges).over_and_at_ends(times)
        return anywhere.in_region() if formula.is_inequality else anywhere.projected().points

    def _check_thickness(self, spacing: float) -> None:
        if self.thickness < spacing:
            least = math.ceil(spacing * 1e4) / 1e4
            raise GridformError(
                f"A wall of {self.thickness:g} would have holes between the samples. "
                f"Use a thickness of {least:g} or more, or use more samples"
            )
