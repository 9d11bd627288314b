"""What generators with formulas share: sliders, a seed, and the time."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import bpy

from ...core.errors import GridformError
from ...core.formula import parser
from ...core.formula.dialects import CONTESTED, Dialect
from ...settings.declared import Declared
from ...settings.kinds import Flag, Holder, Number, Sliders, declare, given_sliders

Range = tuple[float, float]


def read_formula(holder: Holder) -> parser.Formula:
    """The formula of a generator, an operator or stored settings. Parses are cached."""
    return parser.parse_with(*_source(holder))


def _source(holder: Holder) -> tuple[Dialect, list[str], dict[str, float]]:
    declared = holder if isinstance(holder, Formulas) else holder.generator
    sliders = holder.sliders if declared is holder else given_sliders(holder, "sliders")
    dialect, names = declared.form(holder)
    return dialect, [getattr(holder, name) for name in names], sliders


def _valid_formula(holder: Holder) -> parser.Formula | None:
    """Good for its names and reading. A slider that makes a sum too long must stay in the panel."""
    dialect, texts, sliders = _source(holder)
    try:
        return parser.parse(dialect, *texts, kept=frozenset(CONTESTED).intersection(sliders))
    except GridformError:  # the build reports it
        return None


def _color_formulas(holder: Holder) -> list[parser.Formula]:
    """The one that colors follow, if there is one and it can be read."""
    if getattr(holder, "color_by", None) != "FORMULA":
        return []
    declared: Any = holder if isinstance(holder, Formulas) else holder.generator
    kept = frozenset(CONTESTED).intersection(_source(holder)[2])
    try:
        return [parser.parse(declared.color_dialect, holder.color_formula, kept=kept)]
    except GridformError:  # the build reports it
        return []


def _letters(formula: parser.Formula, holder: Holder) -> list[str]:
    """The sliders of `formula`, and then those of the colors."""
    formulas = formula, *_color_formulas(holder)
    return list(dict.fromkeys(name for each in formulas for name in each.sliders))


def _uses(holder: Holder, name: str) -> bool:
    formulas = filter(None, [_valid_formula(holder), *_color_formulas(holder)])
    return any(name in formula.program.inputs for formula in formulas)


def reading(holder: Holder) -> str:
    formula = _valid_formula(holder)
    return "Read as " + "\n".join(formula.readings) if formula else ""


def draw_presets(layout: Any, holder: Holder) -> None:
    # In the redo panel, running another operator would close the panel.
    if isinstance(holder, bpy.types.PropertyGroup):
        layout.menu("GRIDFORM_MT_formula_presets", icon="PRESET")


def sliders_setting() -> Sliders:
    def in_use(holder: Holder) -> list[str]:
        return _letters(formula, holder) if (formula := _valid_formula(holder)) else []

    return Sliders("Sliders", "Values of the other letters in the formula", {}, in_use=in_use)


def range_setting(name: str, default: Range, section: str = "") -> Number:
    description = f"First and last value of {name}. Sums such as 2*pi can be typed"
    return Number(name.upper(), description, default, parts=("Min", "Max"), section=section)


def resolution_setting(default: tuple[int, int], names: str) -> Number:
    description = "Number of vertices along each side"
    return Number("Vertices", description, default, min=2, soft_max=1025, parts=tuple(names))


@dataclass(frozen=True, kw_only=True)
class Formulas(Declared):
    """The generator declares its formulas and `sliders`, so that they head its panel."""

    dialect: ClassVar[Dialect]
    formula_settings: ClassVar[tuple[str, ...]]
    """The setting that holds each result of the dialect."""
    if TYPE_CHECKING:
        sliders: dict[str, float] = dataclasses.field(init=False)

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

    @classmethod
    def form(cls, holder: Holder) -> tuple[Dialect, tuple[str, ...]]:
        """`dialect` and `formula_settings`, unless a setting chooses others."""
        return cls.dialect, cls.formula_settings

    @property
    def uses_time(self) -> bool:
        """One that cannot be read might, so a frame must report its error."""
        formula = _valid_formula(self)
        formulas = formula, *_color_formulas(self)
        return any(each is None or "t" in each.program.inputs for each in formulas)

    def values(self) -> dict[str, float]:
        """Of the formula's inputs, other than its coordinates and t."""
        sliders = {name: self.sliders.get(name, 1.0) for name in _letters(read_formula(self), self)}
        return sliders | {"seed": self.seed}

    def with_sliders(self, values: dict[str, float]) -> Self:
        changes: dict[str, Any] = {"sliders": self.sliders | values}
        return dataclasses.replace(self, **changes)


def unused_sliders(settings: Declared) -> list[str]:
    """The letters that have a value but are in no formula."""
    if not isinstance(settings, Formulas):
        return []
    return sorted(settings.sliders.keys() - settings.values().keys())
