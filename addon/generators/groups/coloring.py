"""The colors of a surface: what they stand for, their map, and how much shows through them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar

from ...core.errors import GridformError
from ...core.formula import parser
from ...core.formula.dialects import COLOR, Dialect
from ...core.style import quantities, translucency
from ...core.style.attribute_names import TRANSPARENCY
from ...core.style.colormaps import COLORMAPS
from ...settings.declared import Declared
from ...settings.kinds import Choice, Flag, Holder, Number, Text, declare
from ..base import Built

# A .blend stores the position of its choice, so only ever append.
_COLOR_BY = {
    "HEIGHT": ("Height", "The true height"),
    "PLAIN": ("Plain", "One color all over"),
    "SLOPE": ("Slope", "The angle from level, in degrees"),
    "GAUSSIAN_CURVATURE": (
        "Gaussian Curvature",
        "Positive on domes and bowls, negative on saddles",
    ),
    "MEAN_CURVATURE": ("Mean Curvature", "Positive in hollows of the front, negative on bulges"),
    "PHASE": ("Phase", "The argument of a complex formula, on a circle of hues"),
    "FORMULA": ("Formula", "A formula of the position"),
}
_LEGENDS = {
    "SLOPE": "Slope (°)",
    "GAUSSIAN_CURVATURE": "Gaussian curvature",
    "MEAN_CURVATURE": "Mean curvature",
    "PHASE": "Phase",
}


def takes_colors(holder: Holder) -> bool:
    return bool(getattr(holder, "look", None) != "HIDDEN_LINE")


def has_quantity(holder: Holder) -> bool:
    return getattr(holder, "color_by", "HEIGHT") not in ("HEIGHT", "PLAIN")


def is_plain(holder: Holder) -> bool:
    return takes_colors(holder) and getattr(holder, "color_by", None) == "PLAIN"


def has_colormap(holder: Holder) -> bool:
    is_chosen = has_quantity(holder) or holder.colormap != "NONE"
    return takes_colors(holder) and is_chosen and not is_plain(holder)


def _takes_colormap(holder: Holder) -> bool:
    return takes_colors(holder) and getattr(holder, "color_by", None) not in ("PLAIN", "PHASE")


def _takes_opacity(holder: Holder) -> bool:
    return getattr(holder, "look", "SURFACE") in ("SURFACE", "GRID")


def color_by_setting(*names: str) -> Choice:
    """With the options named, or all."""
    options = {name: _COLOR_BY[name] for name in names or _COLOR_BY}
    description = "What colors and contours follow"
    return Choice("Color By", description, "HEIGHT", options=options, section="Color")


def colormap_setting(default: str, *, has_sea_level: bool = False) -> Choice:
    """For a subclass that declares `colormap` again with a default of its own."""
    maps = {
        name: (colormap.label, colormap.description)
        for name, colormap in COLORMAPS.items()
        if has_sea_level or not colormap.needs_sea_level
    }
    none = "None", "Add no colors for height, and a map that suits any other quantity"
    return Choice(
        "Colormap",
        "The colors from low to high",
        default,
        options={"NONE": none, **maps},
        section="Color",
        when=_takes_colormap,
    )


@dataclass(frozen=True, kw_only=True)
class Coloring(Declared):
    """For a generator whose `build` ends with `with_opacity`."""

    color_dialect: ClassVar[Dialect] = COLOR
    uncolored: ClassVar[tuple[float, ...]] = 0.8, 0.8, 0.8

    color_by: str = declare(color_by_setting(*(name for name in _COLOR_BY if name != "PHASE")))
    color_formula: str = declare(
        Text(
            "Value",
            "What colors follow, in terms of the true x, y and z. A plot adds its own variables",
            "x y",
            section="Color",
            when=lambda holder: holder.color_by == "FORMULA",
        )
    )
    plain_color: tuple[float, float, float] = declare(
        Number(
            "Color",
            "Color of the whole surface",
            (0.9, 0.35, 0.06),
            min=0,
            max=1,
            subtype="COLOR",
            section="Color",
            when=is_plain,
        )
    )
    colormap: str = declare(colormap_setting("NONE"))
    reverse_colors: bool = declare(
        Flag(
            "Reverse",
            "Run the colormap from high to low",
            False,
            section="Color",
            when=has_colormap,
        )
    )
    color_range: tuple[float, float] = declare(
        Number(
            "Range",
            "True values at the ends of the colormap. If they are equal, they suit the surface",
            (0.0, 0.0),
            parts=("Low", "High"),
            section="Color",
            when=lambda holder: has_colormap(holder) and _takes_colormap(holder),
        )
    )
    opacity: float = declare(
        Number(
            "Opacity",
            "Below 1 the faces are see-through, and Solid view shows them in one color",
            1.0,
            min=0,
            max=1,
            subtype="FACTOR",
            precision=2,
            section="Color",
            when=_takes_opacity,
        )
    )

    @property
    def is_see_through(self) -> bool:
        return self.opacity < 1 and _takes_opacity(self)

    @property
    def colormap_in_use(self) -> str:
        if self.color_by == "PHASE":
            return "HUES"
        is_for_heights = self.colormap == "NONE" or COLORMAPS[self.colormap].needs_sea_level
        if has_quantity(self) and is_for_heights:
            return "BLUE_RED" if self.color_by.endswith("CURVATURE") else "VIRIDIS"
        return self.colormap

    @property
    def viewport_color(self) -> tuple[float, ...]:
        """The one color in which Solid view shows it, if it is see-through."""
        color: tuple[float, ...] = self.plain_color if is_plain(self) else self.uncolored
        if has_colormap(self):
            stops = COLORMAPS[self.colormap_in_use].stops
            color = stops[len(stops) // 2]
        return (*color[:3], self.opacity)

    def read_color_formula(self) -> parser.Formula:
        """This one has no sliders and no time."""
        formula = parser.parse(self.color_dialect, self.color_formula)
        if unknown := (formula.program.inputs | formula.counters) - {*formula.coordinates}:
            raise GridformError(f"the formula can use x, y and z, but not {min(unknown)}")
        return formula

    def measure(self) -> quantities.Measure:
        """Of one that `has_quantity`."""
        if self.color_by != "FORMULA":
            return quantities.Measure(self.color_by, _LEGENDS[self.color_by])
        try:
            formula = self.read_color_formula()
        except GridformError as error:
            raise GridformError(f"Color By: {error}") from None
        name = formula.readings[0].rpartition("value = ")[2]
        return quantities.Measure(self.color_by, name, formula.program)

    def with_opacity(self, built: Built) -> Built:
        """The last step, since it takes away the color attribute."""
        if TRANSPARENCY not in built.mesh.attributes:
            return built
        if any(recipe.png for recipe in built.materials):
            return replace(built, warnings=(*built.warnings, "A draped picture is always opaque"))
        mesh = translucency.colors_as_vectors(built.mesh)
        return replace(built, mesh=mesh, object_color=self.viewport_color)
