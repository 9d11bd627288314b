"""Turns declared settings into the properties of Blender classes."""

from collections.abc import Callable, Mapping
from typing import Any

import bpy

from ..core.formula.dialects import SLIDER_NAMES
from .declared import Declared
from .kinds import SLIDER, Sliders

Update = Callable[[Any, bpy.types.Context], None]


def blender_class(name: str, bases: tuple[type, ...], properties: Any, **members: Any) -> Any:
    return type(name, bases, {"__annotations__": properties, **members})


def operator_properties(declared: type[Declared]) -> dict[str, Any]:
    properties: dict[str, Any] = {}
    for name, setting in declared.settings().items():
        properties |= _letters() if isinstance(setting, Sliders) else {name: setting.bpy_property()}
    return properties


def stored_properties(
    declared: type[Declared], sliders: Any, update: Update, options: Mapping[str, Any]
) -> dict[str, Any]:
    """Each calls `update` when it is assigned. `sliders` is a `slider_group`.

    `options` has further keywords for some of the properties, by name.
    """
    return {
        name: setting.bpy_property(type=sliders)
        if isinstance(setting, Sliders)
        else setting.bpy_property(update=update, **options.get(name, {}))
        for name, setting in declared.settings().items()
    }


def slider_group(update: Update) -> Any:
    """The class behind a stored `Sliders` setting, to be registered before any that has one."""
    return blender_class("GridformSliders", (bpy.types.PropertyGroup,), _letters(update=update))


def _letters(**options: Any) -> dict[str, Any]:
    return {letter: SLIDER.bpy_property(**options) for letter in SLIDER_NAMES}
