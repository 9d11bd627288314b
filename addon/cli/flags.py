"""Flags and their help, made from the declarations of settings."""

import argparse
import os
import re
from collections.abc import Sequence
from typing import Any, NoReturn, TypeVar

import bpy

from ..core.errors import GridformError
from ..core.formula.parser import constant
from ..core.style.colormaps import srgb_to_linear
from ..settings.declared import Declared
from ..settings.kinds import Choice, Datablock, FilePath, Flag, Number, Setting, Sliders

D = TypeVar("D", bound=Declared)
Names = dict[str, str] | None
"""The only settings that are to have flags, each with the name of its flag."""

# argparse takes "-x^2" for a flag. No real argument has a NUL, so one in front marks a value.
_VALUE_MARK = "\0"
_SHORT_FLAGS = ("-o", "-h")


class Parser(argparse.ArgumentParser):
    """Takes values that start with a minus, and raises `GridformError` instead of exiting."""

    def __init__(self, **options: Any) -> None:
        # An abbreviation would stop working when a later version adds a similar flag.
        super().__init__(allow_abbrev=False, argument_default=argparse.SUPPRESS, **options)

    def read(self, arguments: Sequence[str]) -> dict[str, Any]:
        """The flags that were given, as text."""
        marked = [_VALUE_MARK + word if _looks_negative(word) else word for word in arguments]
        return {name: _unmark(value) for name, value in vars(self.parse_args(marked)).items()}

    def error(self, message: str) -> NoReturn:
        raise GridformError(message.replace(_VALUE_MARK, "").replace("'\\x00", "'"))


def add_flags(parser: Parser, declared: type[Declared], title: Any, names: Names = None) -> None:
    """A flag for each setting, under `title` or the name of its section. Or all in one group."""
    groups: dict[str, Any] = {}
    for _, name, setting in _named(declared, names):
        if isinstance(setting, Datablock) and setting.id_type == "Object":
            continue  # the command's scene starts empty
        heading = setting.section or title
        if heading not in groups:
            groups[heading] = parser.add_argument_group(heading) if names is None else title
        groups[heading].add_argument(
            flag_for(name, setting), dest=name, help=_help(setting), **_shape(setting)
        )


def from_flags(declared: type[D], given: dict[str, Any], names: Names = None) -> D:
    """The settings that `given` spells out, with defaults for the rest."""
    values = {}
    for own_name, name, setting in _named(declared, names):
        if name in given:
            try:
                values[own_name] = setting.clean(_value(setting, given[name]))
            except GridformError as error:
                raise GridformError(f"{flag_for(name, setting)}: {error}") from None
    return declared(**values)


def flag_for(name: str, setting: Setting) -> str:
    return "--set" if isinstance(setting, Sliders) else f"--{dashed(name)}"


def dashed(name: str) -> str:
    return name.lower().replace("_", "-")


def _named(declared: type[Declared], names: Names) -> list[tuple[str, str, Setting]]:
    settings = declared.settings()
    return [(own, names[own] if names else own, settings[own]) for own in names or settings]


def _looks_negative(word: str) -> bool:
    return word.startswith("-") and word not in _SHORT_FLAGS and not re.match("--[a-z]", word)


def _unmark(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_unmark, value))
    return value.removeprefix(_VALUE_MARK) if isinstance(value, str) else value


def _shape(setting: Setting) -> dict[str, Any]:
    match setting:
        case Flag():
            return {"action": argparse.BooleanOptionalAction}
        case Sliders():
            return {"action": "extend", "nargs": "+", "metavar": "LETTER=N"}
        case Number(size=size) if size:
            return {"nargs": "+", "metavar": "N"}
        case Number():
            return {"metavar": "N"}
        case Choice():
            return {"metavar": "NAME"}
    return {"metavar": "FILE" if isinstance(setting, FilePath | Datablock) else "TEXT"}


def _help(setting: Setting) -> str:
    text, default = setting.description, setting.default
    match setting:
        case Flag():
            default = "on" if default else "off"
        case Choice():
            text, default = f"{text}: {', '.join(map(dashed, setting.options))}", dashed(default)
        case Number():
            default = " ".join(f"{n:g}" for n in (default if setting.size else [default]))
            text += f" ({', '.join(setting.parts)})" if setting.parts else ""
            text += ", in radians" if setting.subtype == "ANGLE" else ""
    return (f"{text} [{default}]" if default else text).replace("%", "%%")


def _value(setting: Setting, typed: Any) -> Any:
    match setting:
        case Number(size=0):
            return _number(typed, setting.is_whole)
        case Number(subtype="COLOR") if found := re.fullmatch("#([0-9a-fA-F]{6})", typed[0]):
            return [srgb_to_linear(byte / 255) for byte in bytes.fromhex(found[1])]
        case Number():
            # A comma between brackets belongs to a function.
            words = typed if len(typed) > 1 else re.split(r",(?![^(]*\))", typed[0])
            numbers = [_number(word, setting.is_whole) for word in words]
            return numbers * setting.size if len(numbers) == 1 and _is_alike(setting) else numbers
        case Choice():
            return {dashed(option): option for option in setting.options}.get(dashed(typed), typed)
        case Sliders():
            return dict(map(_slider, typed))
        case Datablock():
            return _load(setting, typed)
    return typed


def _is_alike(setting: Number) -> bool:
    """Whether one number can stand for all, as for a size and unlike for a range."""
    return set(setting.parts) <= {*"XYZUV", "Columns", "Rows"}


def _number(text: str, is_whole: bool = False) -> float:
    number = constant(text)
    return int(number) if is_whole and number.is_integer() else number


def _slider(assignment: str) -> tuple[str, float]:
    letter, equals, value = assignment.partition("=")
    if not equals:
        raise GridformError(f"needs a letter and its value, as in a=2, not {assignment!r}")
    return letter.strip(), _number(value)


def _load(setting: Datablock, path: str) -> bpy.types.ID:
    """An image or text, which on the command line comes from a file."""
    if not os.path.isfile(path):
        raise GridformError(f"File not found: {path}")
    try:
        return getattr(bpy.data, setting.collection).load(os.path.abspath(path))
    except RuntimeError:
        raise GridformError(f"Blender cannot read {path}") from None
