"""What has been measured of an animated object, which is kept on it."""

import json
from typing import Any, NamedTuple

from ..live.schema import FIGURE_EXTENTS
from .box import Range


class Record(NamedTuple):
    key: str
    """Of all that the rest depends on."""
    extents: list[Range]
    frames: int
    """How many were measured."""
    colors: list[Range]
    """The span of its colors, if its settings are animated."""

    @classmethod
    def of(cls, obj: Any) -> "Record":
        stored = json.loads(obj.get(FIGURE_EXTENTS, "{}"))
        extents, colors = (list(map(tuple, stored.get(n, ()))) for n in ("extents", "colors"))
        return cls(stored.get("key", ""), extents, stored.get("frames", 0), colors)

    def store(self, obj: Any) -> None:
        obj[FIGURE_EXTENTS] = json.dumps(self._asdict())
