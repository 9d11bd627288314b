"""--figure: the flags of a figure, and the further objects that it may hold."""

import dataclasses
import itertools
import math
from collections.abc import Sequence
from typing import Any

from ..core.errors import GridformError
from ..exporters import FigureExport
from ..figure.settings import Figure
from ..settings.kinds import Setting
from .flags import Parser, add_flags, flag_for, from_flags
from .preview import Preview

SEPARATOR = "--and"
_FORMULA = "--formula"
_RENAMED = {"size": "figure_size", "height": "figure_height", "style": "figure_style"}
"""Kinds have flags of these names."""
_NAMES = {name: _RENAMED.get(name, name) for name in Figure.settings() if name != "studio"}


def add_figure_flags(parser: Parser) -> None:
    group = parser.add_argument_group(
        "Figure",
        f"Give {_FORMULA} more than once for several surfaces, or go on with {SEPARATOR} KIND "
        "[FLAG ...] for an object with settings of its own. --width-mm is that of the picture.",
    )
    about = "Draw axes around it, in a .png, .mp4 or .blend"
    group.add_argument("--figure", action="store_true", help=about)
    add_flags(parser, Figure, group, _NAMES)
    add_flags(parser, FigureExport, group, {"dpi": "dpi"})


def figure_settings() -> dict[str, Setting]:
    """By the names of their flags."""
    return {flag: Figure.settings()[name] for name, flag in _NAMES.items()}


def split_objects(arguments: Sequence[str]) -> list[list[str]]:
    """The arguments of each object."""
    if "--figure" not in arguments:
        if SEPARATOR in arguments:
            raise GridformError(f"{SEPARATOR} needs --figure")
        return [list(arguments)]
    groups = itertools.groupby(arguments, SEPARATOR.__eq__)
    return [each for is_gap, words in groups if not is_gap for each in _by_formula(list(words))]


def figure_from(given: dict[str, Any]) -> Figure | None:
    if "figure" not in given:
        for name, flag in (*_NAMES.items(), ("dpi", "dpi")):
            if flag in given:
                setting = (Figure.settings() | FigureExport.settings())[name]
                raise GridformError(f"{flag_for(flag, setting)} needs --figure")
        return None
    figure = dataclasses.replace(from_flags(Figure, given, _NAMES), studio=True)
    if "view" not in given:
        return figure
    azimuth, elevation = map(math.radians, from_flags(Preview, given).view)
    return dataclasses.replace(figure, azimuth=azimuth, elevation=elevation)


def _by_formula(words: list[str]) -> list[list[str]]:
    """Once for each formula, with all the other flags."""
    formulas, others, rest = [], [], iter(words)
    for word in rest:
        if word.partition("=")[0] == _FORMULA:
            formulas.append([word, *itertools.islice(rest, word == _FORMULA)])
        else:
            others.append(word)
    return [others + formula for formula in formulas or [[]]]
