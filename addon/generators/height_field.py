"""The surface z = f(x, y)."""

from __future__ import annotations

from dataclasses import dataclass

from ..core import plots
from ..core.formula.dialects import HEIGHT
from ..core.mesh import mesh_data, solid
from ..settings.kinds import Flag, Number, Text, declare
from .base import BuildContext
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
from .groups.looks import upright


@dataclass(frozen=True, kw_only=True)
class HeightField(FormulaSurface):
    """Add the surface z = f(x, y) of a formula."""

    kind = "height_field"
    display_name = "Height Field"
    icon = "FORCE_HARMONIC"
    dialect, formula_settings = HEIGHT, ("formula",)
    aspect = "GRAPH"

    formula: str = declare(
        Text(
            "Formula",
            "Height in terms of x, y, r, theta and the time t. Any other letter becomes a slider",
            "0.2 cos(16r - 4t)/(1 + 3r) if r <= 1",
            caption=reading,
            after=draw_presets,
        )
    )
    sliders: dict[str, float] = declare(sliders_setting())
    x_range: Range = declare(range_setting("x", (-1.0, 1.0)))
    y_range: Range = declare(range_setting("y", (-1.0, 1.0)))
    resolution: tuple[int, int] = declare(resolution_setting((129, 129), "XY"))
    solid: bool = declare(
        Flag("Solid", "Add walls and a flat base, for printing", False, section="Print")
    )
    base: float = declare(
        Number(
            "Base",
            "Thickness below the lowest point, as a part of the longer side",
            0.05,
            min=0,
            max=100,
            soft_max=1,
            subtype="FACTOR",
            section="Print",
            when=lambda s: s.solid,
        )
    )

    def plot(self, owner: int | None) -> plots.Plot:
        return plots.graph(read_formula(self), self.x_range, self.y_range, self.resolution, owner)

    @property
    def follows_heights(self) -> bool:
        return self.solid or super().follows_heights

    def complete(
        self, mesh: mesh_data.MeshData, heights: Range | None, context: BuildContext
    ) -> mesh_data.MeshData:
        if not self.solid:
            return mesh
        lowest = min([float(mesh.positions[:, 2].min()), *(heights or ())])
        longer_side = max(abs(last - first) for first, last in (self.x_range, self.y_range))
        return solid.solidify(mesh, lowest - upright(self.base * longer_side, context))
