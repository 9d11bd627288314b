"""The color of a see-through object, which Solid view shows in older Blenders such as 4.3."""

from typing import Any

from ..generators.base import Built
from . import storage
from .features import Feature
from .schema import OWN_COLOR


class ObjectColor(Feature):
    def settle(self, obj: Any, built: Built, prepared: Any) -> None:
        if not (built.object_color or OWN_COLOR in obj.gridform):
            return
        for sharer in filter(storage.is_editable, storage.sharers(obj)):
            own = tuple(sharer.gridform.pop(OWN_COLOR, sharer.color))
            if built.object_color:
                sharer.gridform[OWN_COLOR] = own
            sharer.color = built.object_color or own
