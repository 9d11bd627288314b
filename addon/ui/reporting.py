"""The base of every Gridform operator."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

import bpy

from ..core.errors import GridformError, within_memory


class ReportingOperator(bpy.types.Operator):
    """Subclasses write `run`. A `GridformError` from it becomes a report, not a traceback."""

    def run(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[Any]:
        with self.reporting():
            self.run(context)
            return {"FINISHED"}
        return {"CANCELLED"}

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """A `GridformError` ends the block, and is reported."""
        try:
            with within_memory():
                yield
        except GridformError as error:
            self.report({"ERROR"}, str(error))

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.report({"WARNING"}, warning)
