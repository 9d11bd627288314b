"""Operators on a live object: Rebuild and Detach."""

from typing import Any, ClassVar

from ..generators import GENERATORS, Generator
from ..live import hand_edits, objects, storage
from ..settings.declared import Declared
from .reporting import ReportingOperator


class LiveOperator(ReportingOperator):
    """Works on the active object, if Gridform made it and it can be changed."""

    bl_options = {"REGISTER", "UNDO"}
    applies_to: ClassVar[type[Declared]] = Generator
    """A generator, or a group of settings that its generator must have."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.active_object
        if not issubclass(storage.generator_type(obj) or object, cls.applies_to):
            fitting = [
                g.display_name.lower() for g in GENERATORS.values() if issubclass(g, cls.applies_to)
            ]
            names = "object" if cls.applies_to is Generator else " or ".join(fitting)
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
