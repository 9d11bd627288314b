"""All that is remembered of live objects outside the .blend. Keys are a `session_uid`."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .hand_edits import Verdict
    from .watching import Watch

_OUTLAST_UNDO = "edit_mode_builds", "in_edit_mode", "folders_left"


@dataclass
class State:
    is_muted: bool = False
    """Whether changing a setting starts no rebuild."""
    watches: dict[int, Watch] | None = None
    """By object. None until they are next needed."""
    followers: dict[int, Any] | None = None
    """Objects that a feature draws from others. None until they are next needed."""
    marks: dict[int, Any] | None = None
    """The parts of marked points. None until they are next needed."""
    viewport: Any = None
    """The view that those are drawn for, unless it is the camera's."""
    verdicts: dict[int, Verdict] = field(default_factory=dict)
    """By mesh."""
    just_added: int | None = None
    """A mesh that is up to date, and that the depsgraph's next run will report."""
    last_reported: dict[int, list[tuple[int, int]]] = field(default_factory=dict)
    """By mesh: the checksums of its positions and shading, as built and as last reported."""
    users: dict[int, tuple[int, list[Any]]] = field(default_factory=dict)
    """By shared mesh: its count of users, and those of them that are objects."""
    transforms: dict[int, Any] = field(default_factory=dict)
    """By object: its `matrix_basis` when it was last looked at."""
    units: dict[int, float] = field(default_factory=dict)
    """By scene: millimetres to its unit."""
    edit_mode_builds: dict[int, set[str]] = field(default_factory=dict)
    """By mesh: the checksums that it has had in Edit Mode."""
    in_edit_mode: set[int] = field(default_factory=set)
    folders_left: set[str] = field(default_factory=set)
    """By Save As, since the file was opened."""
    paths_before_saving: list[tuple[Any, dict[str, str], str]] = field(default_factory=list)
    """An object, its // paths and its home."""
    render_warnings: list[str] | None = None
    """Of the latest render. None until its first frame."""
    recolored_scene: Any = None
    """One whose Workbench colors are changed for the length of a render."""

    @contextlib.contextmanager
    def muted(self) -> Iterator[None]:
        """Within this, changing a setting starts no rebuild."""
        was_muted, self.is_muted = self.is_muted, True
        try:
            yield
        finally:
            self.is_muted = was_muted

    def reset(self, *, is_undo: bool = False) -> None:
        """Undo and opening a file invalidate every reference, and may change any mesh."""
        kept = {name: getattr(self, name) for name in _OUTLAST_UNDO if is_undo}
        vars(self).update(vars(State(**kept)))


state = State()
