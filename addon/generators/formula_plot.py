"""What everything drawn from formulas shares: the time, limits, and frames with nothing in them."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from ..core import arrays, plots
from ..core.axes import Aspect
from ..core.errors import NothingToDraw
from ..core.formula import clock as clocks
from ..core.formula import parser
from ..core.mesh import cropping
from ..settings.kinds import declare
from .base import BuildContext, Built, Generator
from .groups.coloring import color_by_setting
from .groups.formulas import Formulas, Range, read_formula
from .groups.looks import Looks

# Of the frame range. Steps of the golden ratio keep out of time with any rhythm.
_SHARES_TRIED = 0, 1, *(n * 0.618034 % 1 for n in range(1, 15))
_FEWEST_POINTS = 1000  # fewer fall short of the rim by more than the margin of a box


@dataclass(frozen=True, kw_only=True)
class FormulaPlot(Formulas, Looks, Generator):
    """Subclasses declare their formulas, `sliders` and ranges, and have a `draw`."""

    aspect: ClassVar[Aspect] = "EQUAL"

    color_by: str = declare(color_by_setting())

    def read_color_formula(self) -> parser.Formula:
        return parser.parse_with(self.color_dialect, [self.color_formula], self.sliders)

    def draw(self, context: BuildContext) -> Built:
        """As `build`, but it may raise `NothingToDraw` for any frame."""
        raise NotImplementedError

    def inputs(self, context: BuildContext) -> object:
        time = (context.seconds, _frame_range(context)) if self.uses_time else None
        inputs, shown = self.with_display(time, context), (context.limits, context.color_span)
        return (inputs, shown) if any(shown) else inputs

    def build(self, context: BuildContext) -> Built:
        try:
            built = self._draw_within_limits(context)
        except NothingToDraw as error:
            if context.limits:
                built = self.blank("None of it is within the limits of its figure", context)
            elif context.may_be_empty or self._draws_at_another_frame(context):
                built = self.blank(f"This frame is empty. {error}", context)
            else:
                raise
        return dataclasses.replace(self.with_opacity(built), aspect=self.aspect)

    def clock_over(self, ranges: Sequence[Range], context: BuildContext) -> clocks.Clock:
        """`ranges` are those of the formula's coordinates."""
        clock = clocks.Clock(*_frame_range(context))
        if not (self.loop and self.uses_time):
            return clock
        return clock.looping(read_formula(self), self.values(), plots.scatter(ranges, 64))

    def values_now(self, clock: clocks.Clock, context: BuildContext) -> dict[str, float]:
        return self.values() | ({"t": clock.time(context.seconds)} if self.uses_time else {})

    def overhang(self, context: BuildContext) -> Sequence[float]:
        """How far its mesh may stand out from what its formulas give, along x, y and z."""
        return 0, 0, 0

    def scattered(self, context: BuildContext) -> arrays.Floats | None:
        """(3, n) points all over it and all through the frames. None if only builds can tell."""
        return None

    def estimate_reach(self, context: BuildContext) -> list[Range] | None:
        """Nearly the least and greatest x, y and z of all its frames, for less than one build.

        None if only builds can tell, as when the limits leave little of it.
        """
        try:
            plot, cuts = self._within_limits(context)
        except NothingToDraw:
            return []
        if (points := plot.scattered(context)) is None:
            return None
        for axis, low, high in cuts:
            points = points.compress((low <= points[axis]) & (points[axis] <= high), axis=1)
        if points.shape[1] < _FEWEST_POINTS:
            return None
        low, high = arrays.extremes(points.T)
        out = plots.curve.measured_overhang(self.overhang(context), high - low)
        return list(zip((low - out).tolist(), (high + out).tolist(), strict=True))

    def _within_limits(self, context: BuildContext) -> tuple[Self, list[tuple[int, float, float]]]:
        """A range of its own is narrowed, so that colors, wires and a base suit what is left.

        With it come the axis and the ends of each of the other limits, at which it is to be cut.
        """
        narrowed: dict[str, Any] = {}
        cuts = []
        for axis, (low, high) in enumerate(context.limits):
            name = f"{'xyz'[axis]}_range"
            if low < high and name in self.settings():
                narrowed[name] = self.narrowed(name, low, high)
            elif low < high:
                cuts.append((axis, low, high))
        if cuts:
            out = self.overhang(context)
            cuts = [(axis, low - out[axis], high + out[axis]) for axis, low, high in cuts]
        return (dataclasses.replace(self, **narrowed) if narrowed else self), cuts

    def _draw_within_limits(self, context: BuildContext) -> Built:
        plot, cuts = self._within_limits(context)
        built = plot.draw(context)
        mesh = cropping.crop(built.mesh, cuts) if cuts else built.mesh
        return built if mesh is built.mesh else dataclasses.replace(built, mesh=mesh, parts=None)

    def narrowed(self, name: str, low: float, high: float) -> Range:
        """The part of one of its ranges that is within these limits, in the same direction."""
        ends = getattr(self, name)
        first, last = (min(max(end, low), high) for end in ends)
        if first == last and (first, last) != ends:
            raise NothingToDraw("All of it is outside the limits")
        return first, last

    def _draws_at_another_frame(self, context: BuildContext) -> bool:
        """As a surface that grows from nothing does, and a mistake does not."""
        first, last = context.scene.frame_start, context.scene.frame_end
        for share in _SHARES_TRIED if self.uses_time else ():
            with contextlib.suppress(NothingToDraw):
                self.draw(dataclasses.replace(context, frame=first + share * (last - first)))
                return True
        return False


def _frame_range(context: BuildContext) -> tuple[float, float]:
    """Its start and duration in seconds."""
    scene = context.scene
    frame = scene.render.fps_base / scene.render.fps
    return scene.frame_start * frame, (scene.frame_end - scene.frame_start + 1) * frame
