"""Operators on a live object: Rebuild and Detach."""

from typing import Any, ClassVar

from ..live import hand_edits, objects, storage
from .reporting import ReportingOperator


class LiveOperator(ReportingOperator):
    """Works on the active object, if Gridform made it and it can be changed."""

    bl_options = {"REGISTER", "UNDO"}
    kinds: ClassVar[tuple[str, ...]] = ()
    """The kinds of object that it applies to. Empty for all."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.active_object
        if not storage.is_live(obj) or (cls.kinds and obj.gridform.kind not in cls.kinds):
            names = " or ".join(kind.replace("_", " ") for kind in cls.kinds) or "object"
            cls.poll_message_set(f"Needs a Gridform {names}")
            return False
        cls.poll_message_set("Needs Object Mode, and an object that is not linked")
        return storage.is_editable(obj) and not objects.is_busy(obj)


class GRIDFORM_OT_rebuild(LiveOperator):
    """Build the mesh again from its settings and files, discarding any edits made by hand"""

    bl_idname = "gridform.rebuild"
    bl_label = "Rebuild"

    def invoke(self, context: Any, event: Any) -> Any:
        if not hand_edits.is_edited(context.active_object):
            return self.execute(context)
        title = "Discard the edits made by hand?"
        return context.window_manager.invoke_confirm(
            self, event, title=title, confirm_text="Rebuild"
        )

    def run(self, context: Any) -> None:
        obj = context.active_object
        self.warn(objects.rebuild(obj, storage.load(obj), discard_edits=True).warnings)


class GRIDFORM_OT_detach(LiveOperator):
    """Keep the mesh as it is and remove its Gridform settings"""

    bl_idname = "gridform.detach"
    bl_label = "Detach"

    def run(self, context: Any) -> None:
        storage.detach(context.active_object)


classes = (GRIDFORM_OT_rebuild, GRIDFORM_OT_detach)
