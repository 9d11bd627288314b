"""The base of every Gridform operator."""

from collections.abc import Iterable
from typing import Any

import bpy

from ..core.errors import GridformError


class ReportingOperator(bpy.types.Operator):
    """Subclasses write `run`. A `GridformError` from it becomes a report, not a traceback."""

    def run(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[Any]:
        try:
            self.run(context)
        except GridformError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.report({"WARNING"}, warning)
