"""The label on the base of a terrain, and the holes under it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import cast

from ...blender import font_library
from ...blender.scene.units import millimetres_per_unit
from ...core.errors import GridformError
from ...core.mesh import carving, mesh_data, solid
from ...core.printing import solids
from ...core.printing.parts import Part
from ...core.terrain import plinth as plinths
from ...core.text import shaping
from ...settings.declared import Declared
from ...settings.kinds import Choice, FilePath, Holder, Number, Text, declare
from ..base import BuildContext, Built
from .map_shapes import with_parts

_SECTION = "Label and Holes"
_ABOVE_HOLES = 1.0  # millimetres
_LONGEST_LABEL = 200
_BOLD = 700


def _has_label(holder: Holder) -> bool:
    return bool(holder.solid and holder.label)


@dataclass(frozen=True, kw_only=True)
class TerrainFittings(Declared):
    label: str = declare(
        Text(
            "Label",
            "A line of text for the south side of the base",
            "",
            section=_SECTION,
            when=lambda holder: bool(holder.solid or holder.label),
        )
    )
    label_style: str = declare(
        Choice(
            "Lettering",
            "How the label is made",
            "RAISED",
            options={
                "RAISED": ("Raised", "Letters that stand out from the base"),
                "ENGRAVED": ("Engraved", "Letters that are cut into the base"),
            },
            section=_SECTION,
            when=_has_label,
        )
    )
    label_color: tuple[float, float, float] = declare(
        Number(
            "Label Color",
            "Color of the letters",
            (0.95, 0.95, 0.9),
            min=0,
            max=1,
            subtype="COLOR",
            section=_SECTION,
            when=_has_label,
        )
    )
    label_font: str = declare(
        FilePath(
            "Label Font",
            "Font file for the label. Empty uses Blender's own, in bold",
            "",
            section=_SECTION,
            when=_has_label,
        )
    )
    holes: str = declare(
        Choice(
            "Holes",
            "Holes in the underside of the base",
            "NONE",
            options={
                "NONE": ("None", "Leave the underside flat"),
                "MAGNETS": ("Magnets", "Round pockets for magnets"),
                "HANGER": ("Hanger", "A keyhole for the head of a screw, to hang it with north up"),
            },
            section=_SECTION,
            when=lambda holder: holder.solid or holder.holes != "NONE",
        )
    )
    magnets: int = declare(
        Number(
            "Magnets",
            "Number of pockets",
            4,
            min=1,
            max=12,
            section=_SECTION,
            when=lambda holder: holder.solid and holder.holes == "MAGNETS",
        )
    )
    hole_size: tuple[float, float] = declare(
        Number(
            "Hole",
            "Diameter and depth of each hole. Allow 0.2 mm more than the magnet or screw head",
            (8.2, 3.2),
            min=0.5,
            max=100,
            soft_max=25,
            precision=1,
            parts=("Ø (mm)", "Depth (mm)"),
            section=_SECTION,
            when=lambda holder: holder.solid and holder.holes != "NONE",
        )
    )

    @property
    def has_fittings(self) -> bool:
        return bool(self.label.strip()) or self.holes != "NONE"

    @property
    def base_for_holes(self) -> float:
        """The least, in millimetres."""
        return 0 if self.holes == "NONE" else round(self.hole_size[1] + _ABOVE_HOLES, 4)

    def with_fittings(
        self, built: Built, body: mesh_data.MeshData, top: float, context: BuildContext
    ) -> Built:
        """Its mesh starts with the solid `body`, whose base reaches up to z = `top`."""
        plinth = plinths.Plinth(body, top)
        letters, plaque, cut = self._lettering(plinth, context)
        if self.holes != "NONE":
            size = [length / millimetres_per_unit(context.scene) for length in self.hole_size]
            is_hung = self.holes == "HANGER"
            cut += plinth.keyhole(*size) if is_hung else plinth.magnet_holes(self.magnets, *size)

        if not (plaque.is_empty() and cut.is_empty()):
            whole = built.parts

            def parts(colors: int) -> list[Part]:
                first, *others = whole(colors) if whole else ()
                return [first._replace(solid=solids.from_mesh(body) + plaque - cut), *others]

            mesh = carving.carved(built.mesh, cast(solid.Solid, body.topology), plaque, cut)
            built = replace(built, mesh=mesh, parts=parts)
        if letters.is_empty():
            return built
        return with_parts(built, [Part("Label", self.label_color, carving.as_shell(letters))])

    def _lettering(self, plinth: plinths.Plinth, context: BuildContext) -> plinths.LabelSolids:
        if len(self.label) > _LONGEST_LABEL:
            raise GridformError(f"The label is over {_LONGEST_LABEL} characters long")
        polygons = []
        if text := self.label.strip():
            font = self.label_font and context.find_file(self.label_font)
            fonts = font_library.font_stack(font) if font else font_library.font_stack(weight=_BOLD)
            polygons = shaping.line_polygons(text, fonts)
        return plinth.lettering(polygons, engraved=self.label_style == "ENGRAVED")
