"""A frozen set of declared settings, which is checked when it is made."""

import dataclasses
import functools
import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ..core.errors import GridformError
from .kinds import Holder, Setting


@dataclass(frozen=True, kw_only=True)
class Declared:
    """Subclasses `declare` their settings as fields."""

    def __post_init__(self) -> None:
        values = vars(self)
        for name, setting in self.settings().items():
            value, usual = values[name], setting.plain_default
            if type(value) is type(usual) and value == usual:  # as most are, on every update
                continue
            try:
                values[name] = setting.clean(value)
            except GridformError as error:
                raise GridformError(f"{name} {error}") from None

    @classmethod
    @functools.cache
    def settings(cls) -> dict[str, Setting]:
        """The declarations by name: the class's own, then those that it inherits."""
        declared = {f.name: f.metadata["setting"] for f in dataclasses.fields(cls) if f.metadata}
        # A setting that is declared again, for another default, keeps its place in the base class.
        annotated = (item for base in cls.__mro__ for item in inspect.get_annotations(base).items())
        names = (name for name, kind in annotated if "ClassVar" not in str(kind))
        places = {name: place for place, name in enumerate(names)}
        return {name: declared[name] for name in sorted(declared, key=places.__getitem__)}

    @classmethod
    def description(cls) -> str:
        return str(cls.__doc__).splitlines()[0].removesuffix(".")

    @classmethod
    def read(cls, holder: Holder, original: Holder = None) -> Self:
        """An evaluated `holder` may point to a datablock just freed, so give its `original` too."""
        pointers = holder if original is None else original
        self = cls.__new__(cls)  # every update reads, and a frozen `__init__` would double the time
        values = vars(self)
        for name, setting in cls.settings().items():
            values[name] = setting.read(pointers if setting.is_pointer else holder, name)
        self.__post_init__()
        return self

    def write(self, holder: Holder) -> None:
        """Store every value, defaults too, so that a later change of default alters no object."""
        for name, setting in self.settings().items():
            setting.write(holder, name, getattr(self, name))

    @functools.cached_property
    def changed_values(self) -> Mapping[str, Any]:
        """The settings that differ from their defaults."""
        values = vars(self)
        return {
            name: values[name] for name, s in self.settings().items() if values[name] != s.default
        }
