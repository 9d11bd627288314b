"""How a feature that stands on live objects, such as a cage or a figure, joins in a rebuild."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from ..generators.base import BuildContext, Built, Generator
from ..settings.declared import Declared


@dataclass
class PendingBuild:
    """A build that is about to be made. Its settings are final once `prepare` has been through."""

    generator: Generator
    context: BuildContext
    rollback: contextlib.ExitStack | None = None
    """Runs unless the mesh is written. None if it is for no object, when nothing may be added."""
    warnings: tuple[str, ...] = ()


class Feature:
    """Each method does nothing until it is overridden."""

    stored: ClassVar[Mapping[str, type[Declared]]] = {}
    """Settings of its own that objects store, by their name in `Object.gridform`."""

    def displayed(self, obj: Any, context: BuildContext) -> BuildContext:
        """`context`, with how the feature displays `obj`: its scales, limits and color span."""
        return context

    def inputs(self, generator: Generator, context: BuildContext) -> object:
        """Takes the place of `Generator.inputs`, unless it is None."""
        return None

    def moves(self, generator: Generator) -> bool:
        """Whether those inputs may change with the frame."""
        return False

    def prepare(self, job: PendingBuild) -> Any:
        """Supply what the build needs, or raise `GridformError`. The result goes to `settle`."""

    def settle(self, obj: Any, built: Built, prepared: Any) -> None:
        """The mesh has been written and the settings stored."""

    def review(self, obj: Any) -> bool:
        """The depsgraph has reported `obj`, live or not. Returns whether its mesh may be stale."""
        return False

    def edited(self, obj: Any) -> None:
        """The user or a script has assigned a setting of `obj`, which may be one of `stored`."""

    def follow(self, depsgraph: Any, *, is_new_frame: bool) -> None:
        """An update has been reviewed, and every mesh that it made due has been rebuilt."""

    def migrate(self) -> None:
        """A file has been opened. Bring what it stores up to the present format."""

    def undone(self) -> None:
        """Undo or Redo has put back another state of the file."""

    def release(self, obj: Any) -> None:
        """On Detach, take back what only a live object needs."""

    def paths_renamed(self, obj: Any, before: Generator, after: Generator) -> None:
        """The settings now name the same files by other paths."""

    def before_saving(self) -> None:
        """Store what a file would not keep otherwise."""


FEATURES: list[Feature] = []
"""Filled when the add-on is enabled."""
