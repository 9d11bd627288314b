"""The looks that all surfaces share: colors, contour lines and wires."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from ...blender.materials import (
    FACETED_COLORS,
    UNLIT_COLORS,
    VERTEX_COLORS,
    MaterialRecipe,
    see_through,
)
from ...core.axes import PLAIN_AXES, Axes
from ...core.mesh import mesh_data
from ...core.style import quantities, samples, styling, translucency
from ...settings.kinds import Choice, Flag, Holder, Number, declare
from ..base import BuildContext, Built
from .coloring import Coloring, has_colormap, has_quantity, is_plain


def _has_wires(holder: Holder) -> bool:
    return bool(holder.look != "SURFACE")


def _has_lines(holder: Holder) -> bool:
    return bool(holder.contours) or _has_wires(holder)


def upright(length: float, context: BuildContext, axes: Axes = PLAIN_AXES) -> float:
    """The span of z that looks as long as a level `length`, however it is displayed."""
    x, y, z = stretch_of(context, axes) or (1, 1, 1)
    return length * min(x, y) / z


def stretch_of(context: BuildContext, axes: Axes) -> tuple[float, ...]:
    """From coordinates to lengths as they are displayed. Empty if those are the same."""
    return tuple(abs(shown * axis.scale) for shown, axis in zip(context.scales, axes, strict=False))


@dataclass(frozen=True, kw_only=True)
class Looks(Coloring):
    """For a generator of surfaces, whose `build` has `styled` and ends with `with_opacity`."""

    wires_follow_uvs: ClassVar[bool] = True
    """If not, they run in planes of equal x, y and z."""

    look: str = declare(
        Choice(
            "Look",
            "How the surface is drawn, in Solid view and in renders",
            "SURFACE",
            options={
                "SURFACE": ("Surface", "Faces alone"),
                "GRID": ("Surface and Wire", "Faces with dark wires on them"),
                "WIRE": ("Wire", "See-through wires with no faces between them"),
                "HIDDEN_LINE": ("Hidden Line", "Dark wires on plain white faces, as if drawn"),
            },
            section="Look",
        )
    )
    wires: int = declare(
        Number(
            "Wires",
            "Number of strips between the wires, each way. A coarser mesh has a wire on every edge",
            32,
            min=1,
            max=1000,
            soft_max=100,
            section="Look",
            when=_has_wires,
        )
    )
    contours: bool = declare(
        Flag(
            "Contours",
            "Draw lines of equal height, or of what colors follow",
            False,
            section="Look",
        )
    )
    contour_step: float = declare(
        Number(
            "Interval",
            "Difference between contour lines. Zero chooses a round number",
            0.0,
            min=0,
            section="Look",
            when=lambda holder: holder.contours,
        )
    )
    contour_color: tuple[float, float, float] = declare(
        Number(
            "Color",
            "Color of contour lines, which tells them from wires",
            (0.9, 0.08, 0.02),
            min=0,
            max=1,
            subtype="COLOR",
            section="Look",
            when=lambda holder: holder.contours and _has_wires(holder),
        )
    )
    floor_contours: bool = declare(
        Flag(
            "On the Floor",
            "Repeat the contour lines flat under the surface, as a map. Prints leave them out",
            False,
            section="Look",
            when=lambda holder: holder.contours,
        )
    )
    floor_drop: float = declare(
        Number(
            "Drop",
            "True height from the lowest point down to the contours on the floor",
            0.0,
            min=0,
            soft_max=10,
            section="Look",
            when=lambda holder: holder.contours and holder.floor_contours,
        )
    )
    line_width: float = declare(
        Number(
            "Line Width",
            "Thickness of wires and contour lines, as a share of the width of the surface",
            0.3,
            min=0.01,
            max=10,
            soft_max=2,
            subtype="PERCENTAGE",
            precision=2,
            section="Look",
            when=_has_lines,
        )
    )
    smooth: bool = declare(Flag("Smooth", "Shade the surface smoothly", True, section="Look"))

    def bare(self) -> Self:
        """The settings for its surface alone, and any floor under it: no base, no other lines."""
        return self._bare or self

    @functools.cached_property
    def _bare(self) -> Self | None:
        """None if it is bare already. It is cached, as a figure asks often at each update."""
        extras: dict[str, Any] = {n: False for n in ("solid", "show_point") if getattr(self, n, 0)}
        has_floor = self.contours and self.floor_contours and self.floor_drop > 0
        if self.look == "SURFACE" and self.contours == has_floor and not extras:
            return None
        return replace(self, look="SURFACE", contours=has_floor, **extras)

    def with_display(self, inputs: object, context: BuildContext) -> object:
        """`inputs`, and what of the display its lines, its base or its marked point depend on."""
        if context.limits and getattr(self, "show_point", False):
            inputs = inputs, context.limits
        if context.scales and (self.contours or self._bare or self.is_faceted(context)):
            return inputs, context.scales
        return inputs

    def is_faceted(self, context: BuildContext) -> bool:
        """Whether it is stretched too far for smooth shading."""
        return False

    def true_scales(self, axes: Axes) -> tuple[float, ...]:
        """From its coordinates to true lengths, all in one unit."""
        return tuple(axis.scale for axis in axes)

    def styled(
        self,
        mesh: mesh_data.MeshData,
        z_range: tuple[float, float] | None = None,
        *,
        context: BuildContext,
        axes: Axes = PLAIN_AXES,
        z_scale: float = 1.0,
        z_offset: float = 0.0,
        notes: tuple[str, ...] = (),
        warnings: tuple[str, ...] = (),
        quantity: quantities.Quantity | None = None,
    ) -> Built:
        """Give a finished mesh, solid or not, its look.

        `z_range` is the span of z to color, by default that of the surface without its base.
        The user's heights are true ones, where z = `z_scale` * height + `z_offset`.
        `quantity` is what colors follow, if that is not to be measured on the mesh.
        """
        if has_quantity(self) and not quantity:
            vertices = samples.MeshSamples(mesh, axes, self.true_scales(axes))
            quantity = self.measure().quantity(vertices)
        color = (*self.plain_color, 1) if is_plain(self) else None
        if self.is_see_through:
            mesh = translucency.with_opacity(mesh, self.opacity)
        stretch = stretch_of(context, axes) if _has_lines(self) else ()
        styler = styling.Styler(
            mesh,
            z_range,
            z_scale,
            z_offset,
            self.line_width / 100,
            context.check_size,
            stretch,
            quantity,
            color,
            context.color_span,
        )
        if has_colormap(self):
            styler.use_colormap(self.colormap_in_use, self.color_range, reverse=self.reverse_colors)
        own_color = (*self.contour_color, 1) if _has_wires(self) else None
        if self.contours and (step := styler.add_contours(self.contour_step, own_color)):
            notes = (*notes, f"Contours every {step:g}")
            if self.floor_contours:
                styler.project_lines(self.floor_drop)
        if _has_wires(self):
            styler.add_wires(self.wires, along_uvs=self.wires_follow_uvs)
        is_drawing = self.look == "HIDDEN_LINE"
        smooth = self.smooth and not self.is_faceted(context)
        mesh = styler.finish(faces=self.look != "WIRE", white=is_drawing, smooth=smooth)
        materials = self._materials(context) if mesh_data.COLOR in mesh.attributes else ()
        built = Built(mesh, materials, notes, warnings, axes=axes, color_scale=styler.color_scale)
        return replace(built, parts=lambda _: styler.parts(faces=self.look != "WIRE"))

    def blank(self, warning: str, context: BuildContext) -> Built:
        """No vertices, and the material that other frames have."""
        is_colored = has_colormap(self) or is_plain(self) or _has_lines(self)
        materials = self._materials(context) if is_colored or self.is_see_through else ()
        return Built(mesh_data.MeshData.empty(), materials, warnings=(warning,))

    def _materials(self, context: BuildContext) -> tuple[MaterialRecipe, ...]:
        if self.is_see_through:
            return (see_through(self.viewport_color),)
        lit = FACETED_COLORS if self.is_faceted(context) else VERTEX_COLORS
        return (UNLIT_COLORS if self.look == "HIDDEN_LINE" else lit,)
