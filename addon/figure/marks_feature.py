"""Where marked points join in: each build draws them, and their labels face the camera."""

import contextlib
import math
from typing import Any

import bpy
from mathutils import Euler

from ..blender.scene.removal import remove_with_data
from ..core.errors import GridformError
from ..generators.base import Built
from ..live import hand_edits, objects, storage
from ..live.features import Feature, PendingBuild
from ..live.schema import HAS_MARKS, MARK
from ..live.state import state
from . import contents, lettering, mark_labels, marks

_USUAL_VIEW = math.radians(64), 0, math.radians(47)  # that of Blender's first camera


class MarkedPoints(Feature):
    def __init__(self) -> None:
        self._reported: list[Any] = []

    def prepare(self, job: PendingBuild) -> None:
        if all(getattr(job.generator, name, False) for name in ("show_point", "show_label")):
            lettering.lettering("0")  # a missing library is reported before anything is changed

    def settle(self, obj: Any, built: Built, prepared: Any) -> None:
        if built.marks or HAS_MARKS in obj.gridform:
            for sharer in filter(storage.is_editable, storage.sharers(obj)):
                marks.draw(sharer, built.marks)
            state.marks = None

    def review(self, obj: Any) -> bool:
        if state.marks is not None and MARK in obj:  # it may be new, as a copy is
            state.marks[obj.session_uid] = obj
        if storage.is_live(obj) and HAS_MARKS in obj.gridform:
            self._reported.append(obj)
        return False

    def follow(self, depsgraph: Any, *, is_new_frame: bool) -> None:
        reported, self._reported = self._reported, []
        for obj in reported:
            if HAS_MARKS in obj.gridform and marks.are_amiss(obj):
                _draw_again(obj, depsgraph)
        if not (found := _all_marks()):
            return
        camera, orphans = depsgraph.scene.camera, [mark for mark in found if not mark.parent]
        is_perspective = bool(camera and camera.type == "CAMERA" and camera.data.type != "ORTHO")
        usual = Euler(_USUAL_VIEW).to_matrix().to_4x4()
        pose = camera.evaluated_get(depsgraph).matrix_world if camera else usual
        for obj in {mark.parent for mark in found} - {None}:
            # A figure turns those of its contents, for the viewport too.
            if obj.evaluated_get(depsgraph).is_evaluated and not contents.root_of(obj):
                for label in mark_labels.PointLabel.all_of([obj], pose, depsgraph):
                    label.place(is_perspective)
        if orphans and not is_new_frame:  # their surface was deleted, and they cannot be selected
            remove_with_data(orphans)

    def release(self, obj: Any) -> None:
        if HAS_MARKS in obj.gridform:
            for mark in marks.marks_of(obj).values():
                del mark[MARK]
                mark.hide_select = False
            state.marks = None


def _draw_again(obj: Any, depsgraph: Any) -> None:
    """Only a build can."""
    record = obj.data.gridform
    if storage.is_editable(obj) and not (record.error or hand_edits.is_edited(obj)):
        with contextlib.suppress(GridformError):  # a newer Gridform made it
            generator = storage.load(obj.evaluated_get(depsgraph))
            storage.assign(record, signature="")
            objects.refresh(obj, generator, depsgraph)


def _all_marks() -> list[Any]:
    try:
        if state.marks is not None and all(MARK in mark for mark in state.marks.values()):
            return list(state.marks.values())
    except ReferenceError:  # one was deleted
        pass
    objects: Any = bpy.data.objects
    state.marks = {o.session_uid: o for o in objects if MARK in o and storage.is_own(o)}
    return list(state.marks.values())
