"""Turns declared settings into the properties of Blender classes."""

from typing import Any

import bpy

from .declared import Declared
from .settings import SLIDER, SLIDER_NAMES, Sliders


def blender_class(name: str, bases: tuple[type, ...], properties: Any, **members: Any) -> Any:
    return type(name, bases, {"__annotations__": properties, **members})


def slider_group(name: str, **options: Any) -> Any:
    """The group behind a `Sliders` setting. Register it before any class that has the setting."""
    letters = {letter: SLIDER.bpy_property(**options) for letter in SLIDER_NAMES}
    return blender_class(name, (bpy.types.PropertyGroup,), letters)


def operator_properties(declared: type[Declared], sliders: Any = None, **options: Any) -> Any:
    """By name. `options` go to every property, and `sliders` is a `slider_group`."""
    return {
        name: setting.bpy_property(type=sliders)
        if isinstance(setting, Sliders)
        else setting.bpy_property(**options)
        for name, setting in declared.settings().items()
    }
