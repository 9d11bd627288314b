"""Where a figure joins in a rebuild: it gives its scales, and keeps the surface on its ticks."""

from typing import Any

from ..generators.base import Built
from ..live import storage
from ..live.features import Feature
from . import fit


class Figures(Feature):
    def scales(self, obj: Any) -> tuple[float, ...]:
        return fit.scales(obj)

    def settle(self, obj: Any, built: Built, prepared: Any) -> None:
        for sharer in storage.sharers(obj):
            fit.keep_fit(sharer, built.axes)

    def review(self, obj: Any) -> bool:
        if has_left := fit.has_left(obj) and storage.is_live(obj):
            fit.forget(obj)
        return has_left
