"""What height fields and parametric surfaces share: sliders, time, a z range and presets."""

from __future__ import annotations

import contextlib
import dataclasses
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import bpy

from ..core.errors import GridformError, NothingToDraw
from ..settings.kinds import Flag, Holder, Number, Sliders, declare
from .base import BuildContext, Built
from .looks import Looks, colormap_setting

if TYPE_CHECKING:
    from ..core.formula.clock import Clock
    from ..core.formula.parser import Formula
    from ..core.mesh.mesh_data import MeshData
    from ..core.plots import Plot

Range = tuple[float, float]
# Of the frame range. Steps of the golden ratio keep out of time with any rhythm.
_SHARES_TRIED = 0, 1, *(n * 0.618034 % 1 for n in range(1, 15))
# Blender rounds normals to 16 bits before it stretches them. Beyond this, that shows as bands.
_MOST_SMOOTH_STRETCH = 1000


def read_formula(holder: Holder) -> Formula:
    """The formula of a generator, an operator or stored settings. Parses are cached."""
    from ..core.formula.parser import HEIGHT, PARAMETRIC, parse

    if hasattr(holder, "formula"):
        return parse(HEIGHT, holder.formula)
    return parse(PARAMETRIC, holder.x_formula, holder.y_formula, holder.z_formula)


def _valid_formula(holder: Holder) -> Formula | None:
    try:
        return read_formula(holder)
    except GridformError:  # the build reports it
        return None


def _uses(holder: Holder, name: str) -> bool:
    formula = _valid_formula(holder)
    return formula is not None and name in formula.program.inputs


def reading(holder: Holder) -> str:
    formula = _valid_formula(holder)
    return "Read as " + "\n".join(formula.readings) if formula else ""


def draw_presets(layout: Any, holder: Holder) -> None:
    # In the redo panel, running another operator would close the panel.
    if isinstance(holder, bpy.types.PropertyGroup):
        layout.menu("GRIDFORM_MT_formula_presets", icon="PRESET")


def sliders_setting() -> Sliders:
    def in_use(holder: Holder) -> list[str]:
        return formula.sliders if (formula := _valid_formula(holder)) else []

    return Sliders("Sliders", "Values of the other letters in the formula", {}, in_use=in_use)


def range_setting(name: str, default: Range) -> Number:
    description = f"First and last value of {name}. Sums such as 2*pi can be typed"
    return Number(name.upper(), description, default, parts=("Min", "Max"))


def resolution_setting(default: tuple[int, int], names: str) -> Number:
    description = "Number of vertices along each side"
    return Number("Vertices", description, default, min=2, soft_max=1025, parts=tuple(names))


@dataclass(frozen=True, kw_only=True)
class FormulaSurface(Looks):
    """Subclasses declare their formulas, `sliders`, two ranges and `resolution`."""

    tools = (("gridform.convert_to_nodes", "GEOMETRY_NODES"),)
    if TYPE_CHECKING:
        sliders: dict[str, float] = dataclasses.field(init=False)
        resolution: tuple[int, int] = dataclasses.field(init=False)

    seed: int = declare(
        Number(
            "Seed", "Picks the pattern of noise and fbm", 0, min=0, when=lambda s: _uses(s, "seed")
        )
    )
    loop: bool = declare(
        Flag(
            "Loop",
            "Adjust t so that the end of the scene's frame range runs into its start",
            False,
            when=lambda s: _uses(s, "t"),
        )
    )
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

    def plot(self, owner: int | None) -> Plot:
        """`owner` is the session_uid of the object, whose last plot is used again if it fits."""
        raise NotImplementedError

    def complete(self, mesh: MeshData, heights: Range | None, context: BuildContext) -> MeshData:
        """Add what goes with the surface. `heights` is its span over the animation."""
        return mesh

    @property
    def follows_heights(self) -> bool:
        """Whether anything depends on the span of z, which takes a while to find."""
        return self.colormap != "NONE" or self.contours

    @property
    def uses_time(self) -> bool:
        if formula := _valid_formula(self):
            return "t" in formula.program.inputs
        # Saved by an earlier version, it must report its error and not just stand still.
        texts = (getattr(self, name) for name in self.settings() if name.endswith("formula"))
        return any(re.search(r"t(?![a-z(])", text) for text in texts)

    @property
    def unused_sliders(self) -> list[str]:
        return sorted(self.sliders.keys() - set(read_formula(self).sliders))

    def inputs(self, context: BuildContext) -> object:
        return (context.seconds, _frame_range(context)) if self.uses_time else None

    def build(self, context: BuildContext) -> Built:
        context.check_size(self.resolution[0] * self.resolution[1], "Use fewer vertices")
        try:
            return self._draw(context)
        except NothingToDraw as error:
            if context.may_be_empty or self._draws_at_another_frame(context):
                return self.blank(f"This frame is empty. {error}", context)
            raise

    def is_faceted(self, context: BuildContext) -> bool:
        scales = context.figure_scales or (1,)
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

    def heights(self, plot: Plot, clock: Clock) -> Range | None:
        """The span of z over the frame range, which keeps colors steady. None if it is still."""
        if not self.uses_time:
            return None
        return plot.heights_over(clock.span, self.values(), self.clipping)

    def values(self) -> dict[str, float]:
        """Of the formula's inputs, other than its coordinates and t."""
        sliders = {name: self.sliders.get(name, 1.0) for name in read_formula(self).sliders}
        return sliders | {"seed": self.seed}

    def with_sliders(self, values: dict[str, float]) -> FormulaSurface:
        changes: dict[str, Any] = {"sliders": self.sliders | values}
        return dataclasses.replace(self, **changes)

    def clock(self, plot: Plot, context: BuildContext) -> Clock:
        from ..core.formula.clock import Clock

        clock = Clock(*_frame_range(context))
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
