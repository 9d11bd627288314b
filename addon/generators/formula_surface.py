"""What height fields and parametric surfaces share: a plot over two ranges, clipped in z."""

from __future__ import annotations

import contextlib
import dataclasses
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from ..core import plots
from ..core.axes import Aspect
from ..core.errors import NothingToDraw
from ..core.formula import clock as clocks
from ..core.mesh import mesh_data
from ..settings.kinds import Number, declare
from .base import BuildContext, Built, Generator
from .groups.formulas import Formulas, Range, read_formula
from .groups.looks import Looks, colormap_setting

# Of the frame range. Steps of the golden ratio keep out of time with any rhythm.
_SHARES_TRIED = 0, 1, *(n * 0.618034 % 1 for n in range(1, 15))
# Blender rounds normals to 16 bits before it stretches them. Beyond this, that shows as bands.
_MOST_SMOOTH_STRETCH = 1000


@dataclass(frozen=True, kw_only=True)
class FormulaSurface(Formulas, Looks, Generator):
    """Subclasses declare their formulas, `sliders`, two ranges and `resolution`."""

    aspect: ClassVar[Aspect]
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

    def inputs(self, context: BuildContext) -> object:
        time = (context.seconds, _frame_range(context)) if self.uses_time else None
        return self.with_scales(time, context)

    def build(self, context: BuildContext) -> Built:
        context.check_size(self.resolution[0] * self.resolution[1], "Use fewer vertices")
        try:
            built = self._draw(context)
        except NothingToDraw as error:
            if not (context.may_be_empty or self._draws_at_another_frame(context)):
                raise
            built = self.blank(f"This frame is empty. {error}", context)
        return dataclasses.replace(built, aspect=self.aspect)

    def is_faceted(self, context: BuildContext) -> bool:
        scales = context.scales or (1,)
        return max(scales) > _MOST_SMOOTH_STRETCH * min(scales)

    def _draws_at_another_frame(self, context: BuildContext) -> bool:
        """As a surface that grows from nothing does, and a mistake does not."""
        first, last = context.scene.frame_start, context.scene.frame_end
        for share in _SHARES_TRIED if self.uses_time else ():
            with contextlib.suppress(NothingToDraw):
                self._draw(dataclasses.replace(context, frame=first + share * (last - first)))
                return True
        return False

    def _draw(self, context: BuildContext) -> Built:
        plot = self.plot(context.owner.session_uid if context.owner else None)
        inputs, clock = self.values(), self.clock(plot, context)
        if self.uses_time:
            inputs["t"] = clock.time(context.seconds)
        surface = plot.surface(inputs, self.clipping, clock.span)
        heights = self.heights(plot, clock) if self.follows_heights else None
        mesh = self.complete(surface.mesh, heights, context)
        return self.styled(mesh, heights, context=context, notes=surface.notes)

    def heights(self, plot: plots.Plot, clock: clocks.Clock) -> Range | None:
        """The span of z over the frame range, which keeps colors steady. None if it is still."""
        if not self.uses_time:
            return None
        return plot.heights_over(clock.span, self.values(), self.clipping)

    def clock(self, plot: plots.Plot, context: BuildContext) -> clocks.Clock:
        clock = clocks.Clock(*_frame_range(context))
        if not (self.loop and self.uses_time):
            return clock
        return clock.looping(read_formula(self), self.values(), plot.domain.scatter(64)[:, :2])

    @property
    def clipping(self) -> Range | None:
        low, high = sorted(self.z_range)
        return (low, high) if low < high else None


def _frame_range(context: BuildContext) -> tuple[float, float]:
    """Its start and duration in seconds."""
    scene = context.scene
    frame = scene.render.fps_base / scene.render.fps
    return scene.frame_start * frame, (scene.frame_end - scene.frame_start + 1) * frame
