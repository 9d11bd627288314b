"""The plate behind voxel letters: counted in voxels, or made to measure in millimetres."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...core.voxels import plate_layout
from ...core.voxels import stencil as stencils
from ...settings.declared import Declared
from ...settings.kinds import Choice, Flag, Holder, Number, declare

PRINTABLE = {
    "plate_size_mm": (70.0, 20.0),
    "plate_thickness_mm": 2.0,
    "relief_mm": 1.0,
    "corner_radius_mm": 3.0,
    "dark_plate": True,
}
"""What a plate starts from in the interface. None of it has an effect until there is a plate."""

_LETTER_SIZE_MM, _THICKNESS_MM, _RELIEF_MM = 12, 2, 1
_LIGHT, _DARK = (0.8, 0.8, 0.8), (0.06, 0.11, 0.2)
_LONGEST_MM = 100_000


def has_plate(settings: Holder) -> bool:
    return settings.plate != "NONE"


def is_sized_in_mm(settings: Holder) -> bool:
    return has_plate(settings) and bool(any(settings.plate_size_mm) or settings.letter_size_mm)


def is_made_to_measure(settings: Holder) -> bool:
    """Whether the plate is a smooth slab, and not voxels itself."""
    s = settings
    lengths = s.plate_thickness_mm, s.relief_mm, s.corner_radius_mm, s.border_mm
    is_shaped = s.plate_shape != "RECTANGLE" or s.holes != "NONE"
    return is_sized_in_mm(s) or (has_plate(s) and (any(lengths) or is_shaped))


def counts_depth(settings: Holder) -> bool:
    return not (is_sized_in_mm(settings) or (has_plate(settings) and settings.relief_mm))


def _counts_voxels(settings: Holder) -> bool:
    return has_plate(settings) and not is_sized_in_mm(settings)


def _is_plate_colored(settings: Holder) -> bool:
    is_chosen = not all(
        math.isclose(*pair, abs_tol=1e-6) for pair in zip(settings.plate_color, _DARK, strict=True)
    )
    return has_plate(settings) and (settings.dark_plate or is_chosen)


def _millimetres(
    label: str,
    description: str,
    default: Any = 0.0,
    when: Callable[[Holder], bool] = has_plate,
    **options: Any,
) -> Any:
    options = {"min": 0, "max": _LONGEST_MM, "soft_max": 20, "section": "Plate", **options}
    return declare(Number(f"{label} (mm)", description, default, precision=1, when=when, **options))


def _color(label: str, description: str, default: tuple[float, ...], **options: Any) -> Any:
    return declare(
        Number(
            label, description, default, min=0, max=1, subtype="COLOR", section="Colors", **options
        )
    )


@dataclass(frozen=True, kw_only=True)
class NamePlate(Declared):
    plate: str = declare(
        Choice(
            "Plate",
            "A backing plate that makes the letters one piece",
            "NONE",
            options={
                "NONE": ("None", "The letters alone"),
                "RAISED": ("Raised", "The letters stand out from the plate"),
                "ENGRAVED": ("Engraved", "The letters are cut into the plate"),
            },
            section="Plate",
        )
    )
    plate_size_mm: tuple[float, float] = _millimetres(
        "Size",
        "Size of the plate, whatever the text. Zero leaves a side to follow the letters",
        (0.0, 0.0),
        soft_max=300,
        parts=("X", "Y"),
    )
    plate_thickness_mm: float = _millimetres(
        "Plate",
        "Thickness of the plate, without raised letters. Zero counts it in voxels, or makes it "
        f"{_THICKNESS_MM} mm if the plate has a size in millimetres",
    )
    relief_mm: float = _millimetres(
        "Relief",
        "How far the letters stand out, or are cut in. Zero leaves it to Depth, or makes it "
        f"{_RELIEF_MM} mm if the plate has a size in millimetres",
    )
    letter_size_mm: float = _millimetres(
        "Letters",
        "Font size, or the height of a picture, which shrinks only where it must to fit. Zero "
        f"fills the height of the plate, or is {_LETTER_SIZE_MM} mm if only a width is given",
        soft_max=100,
        caption=lambda s: (
            "At 0, the plate sizes the letters"
            if is_sized_in_mm(s) and not s.letter_size_mm
            else ""
        ),
    )
    plate_margin_mm: float = _millimetres(
        "Margin", "Least space around the letters", 2.0, is_sized_in_mm, min=0.1
    )
    plate_margin: int = declare(
        Number(
            "Margin",
            "Voxels of plate around the letters",
            3,
            min=1,
            soft_max=32,
            section="Plate",
            when=_counts_voxels,
        )
    )
    plate_thickness: int = declare(
        Number(
            "Thickness",
            "Voxels of plate behind the letters",
            2,
            min=1,
            soft_max=32,
            section="Plate",
            when=lambda settings: _counts_voxels(settings) and not settings.plate_thickness_mm,
        )
    )
    plate_shape: str = declare(
        Choice(
            "Shape",
            "Outline of the plate",
            "RECTANGLE",
            options={
                "RECTANGLE": ("Rectangle", "With square or rounded corners"),
                "OUTLINE": ("Outline", "Follow the letters, within the size of the plate"),
            },
            section="Plate Shape",
            when=has_plate,
        )
    )
    corner_radius_mm: float = _millimetres(
        "Corners",
        "Radius of the plate's corners",
        when=lambda settings: has_plate(settings) and settings.plate_shape == "RECTANGLE",
        section="Plate Shape",
    )
    border_mm: float = _millimetres(
        "Border", "Width of a rim that is raised or cut as the letters are", section="Plate Shape"
    )
    holes: str = declare(
        Choice(
            "Holes",
            "Holes to hang or fix the plate by",
            "NONE",
            options={
                "NONE": ("None", "No holes"),
                "RING": ("Ring", "One at the left, for a key ring"),
                "SCREWS": ("Screws", "One at each end"),
            },
            section="Plate Shape",
            when=has_plate,
        )
    )
    hole_diameter_mm: float = _millimetres(
        "Diameter",
        "Diameter of a hole",
        4.0,
        lambda settings: has_plate(settings) and settings.holes != "NONE",
        min=0.1,
        section="Plate Shape",
    )
    letter_color: tuple[float, float, float] = _color(
        "Letters", "Color of the letters and the border. A picture keeps its own colors", _LIGHT
    )
    dark_plate: bool = declare(
        Flag(
            "Color Plate",
            "Color the plate, so that the letters show from straight ahead",
            False,
            section="Colors",
            when=has_plate,
        )
    )
    plate_color: tuple[float, float, float] = _color(
        "Plate", "Color of the plate", _DARK, when=_is_plate_colored
    )

    def painted(self, stencil: stencils.Stencil) -> stencils.Stencil:
        """As it is, if no color was chosen."""
        plate = self.plate_color if _is_plate_colored(self) else None
        if plate or self.letter_color != _LIGHT:
            return stencil.painted(self.letter_color, plate or _LIGHT)
        return stencil

    def design(
        self, stencil: stencils.Stencil, alignment: float, voxel: float, limits: tuple[float, ...]
    ) -> plate_layout.Design:
        """Unless it has a size of its own, its `voxel` and its `limits` size it, in millimetres."""
        follows_letters = self.plate_shape == "OUTLINE"
        sizing: dict[str, Any]
        if is_sized_in_mm(self):
            letters = self.letter_size_mm or (
                math.inf if self.plate_size_mm[1] else _LETTER_SIZE_MM
            )
            sizing = {
                "voxel": letters / (stencil.em or len(stencil.regions)),
                "size": self.plate_size_mm,
                "margin": self.plate_margin_mm,
                "is_size_exact": not follows_letters,
            }
        else:
            sizing = {
                "voxel": math.inf if any(limits) else voxel,
                "size": limits,
                "margin_voxels": self.plate_margin,
                "is_size_exact": False,
                "keeps_baseline": False,
            }
        return plate_layout.Design(
            **sizing,
            alignment=alignment,
            follows_letters=follows_letters,
            corner_radius=self.corner_radius_mm,
            border=self.border_mm,
            holes=self.holes,
            hole_diameter=self.hole_diameter_mm,
        )

    def relief_heights(self, voxel: float, depth: int) -> tuple[float, float]:
        """The millimetres from the back of the plate to the bottom and top of the relief."""
        if is_sized_in_mm(self):
            relief = self.relief_mm or _RELIEF_MM
            thickness = self.plate_thickness_mm or _THICKNESS_MM
        else:
            relief, thickness = self.relief_mm or depth * voxel, self.plate_thickness_mm
        if thickness and self.plate == "ENGRAVED":
            return thickness - relief, thickness
        behind = thickness or self.plate_thickness * voxel
        return behind, behind + relief
