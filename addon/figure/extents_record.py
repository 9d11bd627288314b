"""What has been measured of an animated object, which is kept on it."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..live.schema import FIGURE_EXTENTS
from .box import Range
from .measuring import Extents, union


class Record(NamedTuple):
    key: str
    """Of all that the rest depends on."""
    extents: Extents
    frames: int
    """How many were built. An estimate counts as a few."""
    colors: list[Range]
    """The span of its colors, if its settings are animated."""
    is_estimate: bool = False

    @classmethod
    def of(cls, obj: Any) -> "Record":
        stored = json.loads(obj.get(FIGURE_EXTENTS, "{}"))
        extents, colors = (list(map(tuple, stored.get(n, ()))) for n in ("extents", "colors"))
        key, frames = stored.get("key", ""), stored.get("frames", 0)
        return cls(key, extents, frames, colors, stored.get("is_estimate", False))

    def including(self, extents: Extents, colors: Sequence[Range] = ()) -> "Record":
        return self._replace(
            extents=union([self.extents, extents]), colors=union([self.colors, list(colors)])
        )

    def store(self, obj: Any) -> None:
        obj[FIGURE_EXTENTS] = json.dumps(self._asdict())
