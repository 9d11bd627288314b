"""A point marked on a surface, for teaching."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from ...core import arrays
from ...core.round_numbers import typeset
from ...core.style import marks, samples
from ...settings.declared import Declared
from ...settings.kinds import Flag, Holder, Number, Text, declare
from ..base import BuildContext, Built

_ON_A_LIMIT = 1e-4  # of the range between the two
_SECTION = "Point"


def _is_marked(holder: Holder) -> bool:
    return bool(holder.show_point)


def _switch(label: str, description: str, default: bool = False) -> Any:
    return declare(Flag(label, description, default, section=_SECTION, when=_is_marked))


def point_setting(
    names: str, description: str, default: tuple[float, ...], **limits: Any
) -> Number:
    """For a subclass, which declares `point` again with its own coordinates."""
    return Number(
        "At", description, default, parts=tuple(names), section=_SECTION, when=_is_marked, **limits
    )


@dataclass(frozen=True, kw_only=True)
class _Switch(Declared):
    show_point: bool = declare(
        Flag(
            "Mark a Point", "Put a dot on the surface. Prints leave it out", False, section=_SECTION
        )
    )


@dataclass(frozen=True, kw_only=True)
class _Patch(Declared):
    point_patch: int = declare(
        Number(
            "Patch",
            "The patch that it is on, counted from 0 as in the attribute patch_index",
            0,
            min=0,
            soft_max=31,
            section=_SECTION,
            when=_is_marked,
        )
    )


@dataclass(frozen=True, kw_only=True)
class _Point(Declared):
    gradient_scale: ClassVar[float] = 1
    """The length of the arrow for a gradient of 1, if there is room for it."""

    point: tuple[float, ...] = declare(point_setting("XY", "Its x and y", (0.5, -0.25)))
    show_label: bool = _switch("Label", "Write its name and its coordinates beside it", True)
    point_name: str = declare(
        Text(
            "Name",
            "Its name in the label, such as P_0",
            "P",
            section=_SECTION,
            when=lambda holder: holder.show_point and holder.show_label,
        )
    )
    show_tangent_plane: bool = _switch("Tangent Plane", "Draw its tangent plane, see-through")
    show_normal: bool = _switch("Normal", "Draw a red arrow along the true normal")
    show_gradient: bool = _switch("Gradient", "Draw the gradient as a blue arrow")
    point_size: float = declare(
        Number(
            "Size",
            "Scales the dot and all that goes with it",
            1.0,
            min=0.01,
            max=100,
            soft_max=4,
            precision=2,
            section=_SECTION,
            when=_is_marked,
        )
    )

    def marked(
        self,
        built: Built,
        sample: samples.Points,
        gradient_of: Callable[[arrays.Floats], arrays.Floats],
        context: BuildContext,
        *,
        is_graph: bool = False,
        place: str = "",
    ) -> Built:
        """`sample` has the point, or nothing if that is off the surface.

        `gradient_of` gets the unit normal there. `place` is written instead of its coordinates.
        """
        stretch = [abs(scale) for scale in context.scales or (1, 1, 1)]
        point = marks.PointMarker(sample, built.mesh, stretch, self.point_size)
        if not point.position.size:
            return _warned(built, "The marked point is not on the surface")
        place = place or marks.written(point.position)
        note, label = (f"{self.point_name} {text}".strip() for text in (place, typeset(place)))
        solids, arrows, plane, notes = [point.ball()], [], None, [note]
        if (normal := point.normal) is not None:
            if self.show_tangent_plane:
                plane = point.plane(normal)
                solids += point.plane_edges(normal)
            if self.show_normal:
                arrows.append(point.normal_arrow(normal))
                notes.append(f"Normal {marks.written(normal)}")
            if self.show_gradient:
                gradient = gradient_of(normal)
                if marks.is_direction(gradient):
                    arrows += point.gradient_arrows(
                        gradient, is_level=is_graph, most=self.gradient_scale
                    )
                notes.append(f"Gradient {marks.written(gradient)}")
        elif self.show_tangent_plane or self.show_normal or self.show_gradient:
            built = _warned(built, "There is no tangent plane at the marked point")
        drawn = point.marks(solids, arrows, plane, label if self.show_label else "")
        return cut_to_limits(replace(built, marks=drawn, notes=(*built.notes, *notes)), context)


@dataclass(frozen=True, kw_only=True)
class MarkedPoint(_Switch, _Point):
    """The panel shows the settings in the order of these bases."""


@dataclass(frozen=True, kw_only=True)
class MarkedPatchPoint(_Switch, _Patch, _Point):
    point: tuple[float, float] = declare(
        point_setting("UV", "Its u and v on that patch", (0.5, 0.5), min=0, max=1)
    )


def cut_to_limits(built: Built, context: BuildContext) -> Built:
    """With no marks, if their point is on a part that a figure cuts away."""
    at = built.marks.at if built.marks else ()
    for place, axis, (low, high) in zip(at, built.axes, context.limits, strict=False):
        value, slack = axis.offset + axis.scale * place, _ON_A_LIMIT * (high - low)
        if low < high and not low - slack <= value <= high + slack:
            return _warned(replace(built, marks=None), "The marked point is outside the limits")
    return built


def _warned(built: Built, warning: str) -> Built:
    return replace(built, warnings=(*built.warnings, warning))
