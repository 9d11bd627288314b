"""The looks that formula surfaces and terrain share: colors, contour lines and wires."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..blender.materials import FACETED_COLORS, UNLIT_COLORS, VERTEX_COLORS, MaterialRecipe
from ..core.style.colormaps import COLORMAPS
from ..settings.kinds import Choice, Flag, Holder, Number, declare
from .base import BuildContext, Built, Generator

if TYPE_CHECKING:
    from ..core.mesh.mesh_data import MeshData


def _takes_colormap(holder: Holder) -> bool:
    return bool(holder.look != "HIDDEN_LINE")


def _has_colormap(holder: Holder) -> bool:
    return _takes_colormap(holder) and holder.colormap != "NONE"


def _has_wires(holder: Holder) -> bool:
    return bool(holder.look != "SURFACE")


def _has_lines(holder: Holder) -> bool:
    return bool(holder.contours) or _has_wires(holder)


def colormap_setting(default: str) -> Choice:
    """For a subclass that declares `colormap` again with a default of its own."""
    maps = {name: (colormap.label, colormap.description) for name, colormap in COLORMAPS.items()}
    return Choice(
        "Colormap",
        "Color the surface by height",
        default,
        options={"NONE": ("None", "Add no colors"), **maps},
        section="Look",
        when=_takes_colormap,
    )


@dataclass(frozen=True, kw_only=True)
class Looks(Generator):
    """A generator of surfaces, whose `build` ends with `styled`."""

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
    colormap: str = declare(colormap_setting("NONE"))
    reverse_colors: bool = declare(
        Flag(
            "Reverse",
            "Run the colormap from high to low",
            False,
            section="Look",
            when=_has_colormap,
        )
    )
    color_range: tuple[float, float] = declare(
        Number(
            "Heights",
            "Heights at the ends of the colormap. If they are equal, the lowest and highest",
            (0.0, 0.0),
            parts=("Low", "High"),
            section="Look",
            when=_has_colormap,
        )
    )
    contours: bool = declare(Flag("Contours", "Draw lines of equal height", False, section="Look"))
    contour_step: float = declare(
        Number(
            "Interval",
            "Height between contour lines. Zero chooses a round number",
            0.0,
            min=0,
            section="Look",
            when=lambda holder: holder.contours,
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

    @property
    def has_lines(self) -> bool:
        return _has_lines(self)

    def bare(self) -> Looks:
        """The settings for its surface alone."""
        no_base: dict[str, Any] = {"solid": False} if self.has_base else {}
        return replace(self, look="SURFACE", colormap="NONE", contours=False, **no_base)

    def upright(self, length: float, context: BuildContext) -> float:
        """The span of z that looks as long as a level `length`, also in a figure."""
        x, y, z = self._stretch(context.base_scales, context) or (1, 1, 1)
        return length * min(x, y) / z

    def _stretch(self, scales: tuple[float, ...], context: BuildContext) -> tuple[float, ...]:
        axes = zip(scales, self.true_axes(context), strict=True) if scales else ()
        return tuple(abs(to_box * scale) for to_box, (_, scale, _) in axes)

    def styled(
        self,
        mesh: MeshData,
        z_range: tuple[float, float] | None = None,
        *,
        context: BuildContext,
        z_scale: float = 1.0,
        z_offset: float = 0.0,
        notes: tuple[str, ...] = (),
        warnings: tuple[str, ...] = (),
    ) -> Built:
        """Give a finished mesh, solid or not, its look.

        `z_range` is the span of z to color, by default that of the surface without its base.
        The user's heights are true ones, where z = `z_scale` * height + `z_offset`.
        """
        from ..core.mesh.mesh_data import COLOR
        from ..core.style.styling import Styler

        stretch = self._stretch(context.figure_scales, context) if self.has_lines else ()
        styler = Styler(
            mesh, z_range, z_scale, z_offset, self.line_width / 100, context.check_size, stretch
        )
        if self.contours and (step := styler.add_contours(self.contour_step)):
            notes = (*notes, f"Contours every {step:g}")
        if _has_wires(self):
            styler.add_wires(self.wires)
        if _has_colormap(self):
            styler.use_colormap(self.colormap, self.color_range, reverse=self.reverse_colors)
        is_drawing = self.look == "HIDDEN_LINE"
        smooth = self.smooth and not self.is_faceted(context)
        mesh = styler.finish(faces=self.look != "WIRE", white=is_drawing, smooth=smooth)
        materials = self._materials(context) if COLOR in mesh.attributes else ()
        return Built(mesh, materials, notes, warnings)

    def blank(self, warning: str, context: BuildContext) -> Built:
        """No vertices, and the material that other frames have."""
        from ..core.mesh.mesh_data import MeshData

        is_colored = _has_colormap(self) or self.has_lines
        materials = self._materials(context) if is_colored else ()
        return Built(MeshData.empty(), materials, warnings=(warning,))

    def _materials(self, context: BuildContext) -> tuple[MaterialRecipe, ...]:
        lit = FACETED_COLORS if self.is_faceted(context) else VERTEX_COLORS
        return (UNLIT_COLORS if self.look == "HIDDEN_LINE" else lit,)
