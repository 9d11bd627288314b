"""Turns a generator's declarations into the properties of a Blender class."""

from collections.abc import Callable
from typing import Any

import bpy

from .declared import Declared
from .settings import SLIDER, SLIDER_NAMES, Sliders


def blender_class(name: str, bases: tuple[type, ...], properties: Any, **members: Any) -> Any:
    return type(name, bases, {"__annotations__": properties, **members})


class PropertyMaker:
    """Makes properties that all call `update`, as stored ones do, or none, as on an operator."""

    def __init__(self, name: str, update: Callable[[Any, bpy.types.Context], None] | None) -> None:
        self._options: dict[str, Any] = {"update": update} if update else {}
        letters = {letter: SLIDER.bpy_property(**self._options) for letter in SLIDER_NAMES}
        self.slider_group = blender_class(name, (bpy.types.PropertyGroup,), letters)
        """To be registered before any class that has the properties."""

    def properties(self, declared: type[Declared]) -> dict[str, Any]:
        return {
            name: setting.bpy_property(slider_group=self.slider_group)
            if isinstance(setting, Sliders)
            else setting.bpy_property(**self._options)
            for name, setting in declared.settings().items()
        }


def operator_properties(declared: type[Declared]) -> dict[str, Any]:
    """For an operator whose settings include no sliders."""
    return {name: setting.bpy_property() for name, setting in declared.settings().items()}
