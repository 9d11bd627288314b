"""What height fields and parametric surfaces share: a plot over two ranges, clipped in z."""

from __future__ import annotations

import dataclasses
import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..core import arrays, plots
from ..core.formula import clock as clocks
from ..core.mesh import mesh_data
from ..core.style import marks, quantities, samples
from ..settings.kinds import Number, declare
from .base import BuildContext, Built
from .formula_plot import FormulaPlot
from .groups.coloring import colormap_setting, has_quantity
from .groups.formulas import Range
from .groups.marked_point import MarkedPoint

# Blender rounds normals to 16 bits before it stretches them. Beyond this, that shows as bands.
_MOST_SMOOTH_STRETCH = 1000


@dataclass(frozen=True, kw_only=True)
class FormulaSurface(MarkedPoint, FormulaPlot):
    """Subclasses declare their formulas, `sliders`, two ranges and `resolution`."""

    tools = (("gridform.convert_to_nodes", "GEOMETRY_NODES"),)
    if TYPE_CHECKING:
        resolution: tuple[int, int] = dataclasses.field(init=False)

    z_range: Range = declare(
        Number(
            "Z",
            "Cut away what is below or above these heights. If they are equal, only poles are",
            (0.0, 0.0),
            parts=("Min", "Max"),
            section="Clipping",
        )
    )
    colormap: str = declare(colormap_setting("VIRIDIS"))

    def plot(self, owner: int | None) -> plots.Plot:
        """`owner` is the session_uid of the object, whose last plot is used again if it fits."""
        raise NotImplementedError

    def complete(
        self, mesh: mesh_data.MeshData, heights: Range | None, context: BuildContext
    ) -> mesh_data.MeshData:
        """Add what goes with the surface. `heights` is its span over the animation."""
        return mesh

    @property
    def follows_heights(self) -> bool:
        """Whether anything depends on the span of z, which takes a while to find."""
        return self.colormap != "NONE" or self.contours

    def is_faceted(self, context: BuildContext) -> bool:
        scales = context.scales or (1,)
        return max(scales) > _MOST_SMOOTH_STRETCH * min(scales)

    def draw(self, context: BuildContext) -> Built:
        context.check_size(self.resolution[0] * self.resolution[1], "Use fewer vertices")
        plot = self.plot(context.owner_uid)
        clock = self.clock(plot, context)
        inputs = self.values_now(clock, context)
        surface = plot.surface(inputs, self.clipping, clock.span)
        heights = self.heights(plot, clock) if self.follows_heights else None
        mesh = self.complete(surface.mesh, heights, context)
        quantity = self._quantity(plot, surface, inputs, clock) if has_quantity(self) else None
        built = self.styled(mesh, heights, context=context, notes=surface.notes, quantity=quantity)
        if not self.show_point:
            return built
        point = samples.PatchSamples.of(plot, surface, inputs, self.point).within(self.clipping)
        gradient = functools.partial(marks.height_gradient, is_level=plot.domain.is_graph)
        return self.marked(built, point, gradient, context, is_graph=plot.domain.is_graph)

    def _quantity(
        self,
        plot: plots.Plot,
        surface: plots.Surface,
        inputs: dict[str, float],
        clock: clocks.Clock,
    ) -> quantities.Quantity:
        vertices = samples.PatchSamples.of(plot, surface, inputs)
        over_time = vertices.over(clock.span).within(self.clipping) if self.uses_time else None
        return self.measure().quantity(vertices, over_time)

    def heights(self, plot: plots.Plot, clock: clocks.Clock) -> Range | None:
        """The span of z over the frame range, which keeps colors steady. None if it is still."""
        if not self.uses_time:
            return None
        return plot.heights_over(clock.span, self.values(), self.clipping)

    def scattered(self, context: BuildContext) -> arrays.Floats | None:
        if self.contours:  # they may lie on a floor below it
            return None
        plot = self.plot(context.owner_uid)
        return plot.bounds_over(self.clock(plot, context).span, self.values(), self.clipping).points

    def clock(self, plot: plots.Plot, context: BuildContext) -> clocks.Clock:
        return self.clock_over(plot.domain.ranges, context)

    def narrowed(self, name: str, low: float, high: float) -> Range:
        is_free = name == "z_range" and not self.clipping
        return (low, high) if is_free else super().narrowed(name, low, high)

    @property
    def clipping(self) -> Range | None:
        low, high = sorted(self.z_range)
        return (low, high) if low < high else None
