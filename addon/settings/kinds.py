"""The kinds of setting. Operators, panels, stored objects, flags and docs all come from these."""

import dataclasses
import functools
import math
import numbers
import os
import re
import string
import struct
from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Literal

import bpy

from ..core.errors import GridformError
from ..core.formula.dialects import CONTESTED, SLIDER_NAMES, as_written

Holder = Any
"""Whatever has the settings as attributes: an operator, or the group stored on an object."""


def declare(setting: "Setting") -> Any:
    """Make `setting` a field of a generator."""
    return dataclasses.field(default_factory=lambda: setting.default, metadata={"setting": setting})


@dataclass
class Setting:
    label: str
    description: str
    """The tooltip: a sentence with no full stop, as in the rest of Blender."""
    default: Any
    _: KW_ONLY
    section: str = ""
    """Title of its sub-panel. Settings with none come first."""
    when: Callable[[Holder], bool] | None = None
    """Hides the setting where it does not apply."""
    caption: Callable[[Holder], str] | None = None
    """Text to show right below it."""
    after: Callable[[bpy.types.UILayout, Holder], None] | None = None
    """Draws whatever belongs right below it."""
    is_pointer: ClassVar[bool] = False

    @functools.cached_property
    def plain_default(self) -> Any:
        """The cleaned default if it is one number or string, or else a unique object."""
        is_plain = isinstance(self.default, int | float | str)
        return self.clean(self.default) if is_plain else object()

    def clean(self, value: Any) -> Any:
        """`value` as a .blend will give it back, or a `GridformError` that says what is wanted."""
        raise NotImplementedError

    def bpy_property(self, **options: Any) -> Any:
        """The Blender property. Only one that is stored on an object has an `update` option."""
        raise NotImplementedError

    def read(self, holder: Holder, name: str) -> Any:
        return getattr(holder, name)

    def write(self, holder: Holder, name: str, value: Any) -> None:
        setattr(holder, name, value)

    def draw(self, layout: bpy.types.UILayout, holder: Holder, name: str) -> None:
        layout.prop(holder, name)

    def _options(self, **options: Any) -> dict[str, Any]:
        return {"name": self.label, "description": self.description, **options}


@dataclass
class Flag(Setting):
    def clean(self, value: Any) -> bool:
        if value not in (True, False):
            raise GridformError(f"must be True or False, not {value!r}")
        return bool(value)

    def bpy_property(self, **options: Any) -> Any:
        return bpy.props.BoolProperty(**self._options(default=self.default, **options))


@dataclass(kw_only=True)
class Number(Setting):
    """Whole or not, one or several, as its default is."""

    min: float = -1e9
    max: float = 1e9
    soft_min: float | None = None
    soft_max: float | None = None
    """Where dragging stops. Typing can go further."""
    subtype: str = "NONE"
    """As in `bpy.props`: DISTANCE, ANGLE, FACTOR, XYZ, XYZ_LENGTH, COLOR..."""
    parts: tuple[str, ...] = ()
    """Labels of the components, such as ("Min", "Max")."""
    precision: int = 3

    @functools.cached_property
    def size(self) -> int:
        """0 for a single number."""
        return len(self.default) if isinstance(self.default, tuple) else 0

    @functools.cached_property
    def is_whole(self) -> bool:
        return isinstance(self.default[0] if self.size else self.default, int)

    def clean(self, value: Any) -> Any:
        if not self.size:
            return self._clean_one(value)
        if isinstance(value, str) or not hasattr(value, "__len__") or len(value) != self.size:
            raise GridformError(f"needs {self.size} numbers, not {value!r}")
        return tuple(map(self._clean_one, value))

    def _clean_one(self, value: Any) -> float:
        kind: type = numbers.Integral if self.is_whole else numbers.Real
        is_usual = type(value) is (int if self.is_whole else float)  # far quicker to ask
        if not (is_usual or issubclass(type(value), kind)):
            wanted = "a whole number" if self.is_whole else "a number"
            raise GridformError(f"must be {wanted}, not {value!r}")
        number = int(value) if self.is_whole else _as_stored(float(value))
        if not number >= self.min:
            raise GridformError(f"must be at least {self.min:,.10g}, not {value}")
        if number > self.max:
            raise GridformError(f"must be at most {self.max:,.10g}, not {value}")
        return number

    def bpy_property(self, **options: Any) -> Any:
        limits = {"min": self.min, "max": self.max}
        limits["soft_min"] = self.min if self.soft_min is None else self.soft_min
        limits["soft_max"] = self.max if self.soft_max is None else self.soft_max
        options = self._options(default=self.default, subtype=self.subtype, **options)
        if self.size:
            options["size"] = self.size
        if self.is_whole:
            options |= {name: int(limit) for name, limit in limits.items()}
            return (bpy.props.IntVectorProperty if self.size else bpy.props.IntProperty)(**options)
        options |= limits | {"precision": self.precision}
        return (bpy.props.FloatVectorProperty if self.size else bpy.props.FloatProperty)(**options)

    def draw(self, layout: bpy.types.UILayout, holder: Holder, name: str) -> None:
        if not self.parts:
            return super().draw(layout, holder, name)
        column = layout.column(align=True)
        for index, part in enumerate(self.parts):
            column.prop(holder, name, index=index, text=part if index else f"{self.label} {part}")
        return None


@dataclass(kw_only=True)
class Choice(Setting):
    options: Mapping[str, tuple[str, str]]
    """Identifier to (label, tooltip). A .blend stores the position, so only ever append."""

    def clean(self, value: Any) -> str:
        if not isinstance(value, str) or value not in self.options:
            raise GridformError(f"must be one of {', '.join(self.options)}, not {value!r}")
        return value

    def bpy_property(self, **options: Any) -> Any:
        items = [(key, *texts) for key, texts in self.options.items()]
        return bpy.props.EnumProperty(**self._options(items=items, default=self.default, **options))


@dataclass
class Text(Setting):
    _: KW_ONLY
    placeholder: str = ""
    """Shown in grey while the field is empty."""
    _unstorable = re.compile("[\0\ud800-\udfff]")

    def clean(self, value: Any) -> str:
        if not isinstance(value, str) or self._unstorable.search(value):
            raise GridformError(f"must be text, not {value!r}")
        return value

    def bpy_property(self, **options: Any) -> Any:
        return bpy.props.StringProperty(**self._options(default=self.default, **options))

    def draw(self, layout: bpy.types.UILayout, holder: Holder, name: str) -> None:
        column = layout.column(align=True)  # the label goes above, to leave the text some room
        column.use_property_split = False
        column.label(text=self.label)
        column.prop(holder, name, text="", placeholder=self.placeholder)


@dataclass
class FilePath(Text):
    """An absolute path, or one that starts with // and is relative to the .blend."""

    _unstorable = re.compile("\0")  # surrogates stand for the bytes of a name that is not UTF-8

    def clean(self, value: Any) -> str:
        path = super().clean(os.fspath(value) if isinstance(value, os.PathLike) else value)
        # The working directory will be another one when the .blend is next opened.
        keep = not path or path.startswith("//")
        return path if keep else os.path.abspath(os.path.expanduser(path))

    def bpy_property(self, **options: Any) -> Any:
        if bpy.app.version >= (4, 5):  # older versions reject the option, newer ones need it
            options["options"] = {*options.get("options", ()), "PATH_SUPPORTS_BLEND_RELATIVE"}
        return super().bpy_property(subtype="FILE_PATH", **options)


@dataclass(kw_only=True)
class Datablock(Setting):
    """An image, text or object of the .blend. Operators cannot hold one, so they take its name."""

    id_type: Literal["Image", "Text", "Object"]
    is_pointer: ClassVar[bool] = True

    @property
    def collection(self) -> str:
        return f"{self.id_type.lower()}s"

    def clean(self, value: Any) -> Any:
        if value is None or (isinstance(value, str) and not value):
            return None
        found = getattr(bpy.data, self.collection).get(value) if isinstance(value, str) else value
        if not isinstance(found, getattr(bpy.types, self.id_type)):
            raise GridformError(f"names no {self.id_type.lower()} in this file: {value!r}")
        return found.original

    def bpy_property(self, **options: Any) -> Any:
        if "update" not in options:
            return bpy.props.StringProperty(**self._options(options={"SKIP_SAVE"}))
        id_type = getattr(bpy.types, self.id_type)
        return bpy.props.PointerProperty(**self._options(type=id_type, **options))

    def draw(self, layout: bpy.types.UILayout, holder: Holder, name: str) -> None:
        if isinstance(getattr(holder, name), str):
            layout.prop_search(holder, name, bpy.data, self.collection)
        else:
            layout.prop(holder, name)


@dataclass(kw_only=True)
class Sliders(Setting):
    """One number for each letter, as in `sliders.a`. The value is a dict of those that are not 1.

    It also has a contested name, such as i, that was set to 1: having a value makes that a slider.

    Fixed names, unlike a collection, keep keyframes on their letter when the formula changes. A
    call cannot fill a group of an operator, so there the letters are keywords of their own.
    """

    in_use: Callable[[Holder], Collection[str]]
    """The letters to show."""

    def clean(self, value: Any) -> dict[str, float]:
        if not isinstance(value, Mapping) or not _SLIDER_NAMES.issuperset(value):
            raise GridformError(f"must map letters, such as a or omega, to numbers, not {value!r}")
        given = (name for name in sorted(value) if value[name] != 1 or name in CONTESTED)
        return {name: SLIDER.clean(value[name]) for name in given}

    def bpy_property(self, **options: Any) -> Any:
        return bpy.props.PointerProperty(**self._options(**options))

    def read(self, holder: Holder, name: str) -> dict[str, float]:
        return given_sliders(holder, name)

    def write(self, holder: Holder, name: str, value: Mapping[str, float]) -> None:
        group, before = _slider_group(holder, name), given_sliders(holder, name)
        for letter in {*before, *value}:
            if before.get(letter) != value.get(letter):
                setattr(group, letter, value.get(letter, 1))  # unsetting alone tells no depsgraph
            if letter not in value:
                group.property_unset(letter)

    def draw(self, layout: bpy.types.UILayout, holder: Holder, name: str) -> None:
        column, group = layout.column(align=True), _slider_group(holder, name)
        for letter in self.in_use(holder):
            row = column.row(align=True)
            row.prop(group, letter, text=as_written(letter))
            if hasattr(group, RELEASE + letter) and group.is_property_set(letter):
                row.prop(group, RELEASE + letter, text="", icon="X")


def given_sliders(holder: Holder, name: str) -> dict[str, float]:
    """Asking for the few that are set is quicker than reading hundreds."""
    group = _slider_group(holder, name)
    letters = _SLIDER_NAMES.intersection(group.keys())
    values = {letter: getattr(group, letter) for letter in letters}
    is_preset = letters.issuperset(string.ascii_letters)  # an operator preset sets every letter
    meant = () if is_preset else CONTESTED
    return {letter: value for letter, value in values.items() if value != 1 or letter in meant}


def _slider_group(holder: Holder, name: str) -> Any:
    return getattr(holder, name if hasattr(holder, name) else "properties", holder)


_SLIDER_NAMES = frozenset(SLIDER_NAMES)
RELEASE = "release_"
"""Before a contested name, the button that takes its value away."""
SLIDER = Number("Slider", "Value of this letter in the formula", 1.0, min=-1e30, max=1e30)


@functools.lru_cache(maxsize=256)  # every frame reads the same few values
def _as_stored(value: float) -> float:
    """The shortest decimal that rounds to the same float32, so that a stored 0.1 stays 0.1."""
    if not math.isfinite(value) or abs(value) > 1e38:
        return value
    stored = struct.pack("f", value)
    single = struct.unpack("f", stored)[0]
    decimals = (float(f"{single:.{digits}g}") for digits in range(6, 10))
    return next(decimal for decimal in decimals if struct.pack("f", decimal) == stored)
