"""Figures of format 1, which had no settings, and an object for each wall and label."""

import contextlib
import math
from typing import Any

from mathutils import Matrix, Vector

from ..live import schema
from . import camera, contents, markup, parts, updating
from .settings import Figure

_WALLS = {"Floor": (0, 0, -1), "Back Wall": (0, 1, 0), "Side Wall": (-1, 0, 0)}
_VIEW: dict[str, Any] = {"azimuth": math.radians(25), "elevation": math.radians(35)}


def upgrade(root: Any) -> list[Any]:
    """Returns the old parts, unlinked. Its box stays until its contents or settings change.

    A part that the user has renamed, or a copy of an axis name, stays as an ordinary child.
    """
    old = [child for child in root.children if child.pop(schema.FIGURE_PART, None)]
    walls = [part for part in old if part.name.partition(".")[0] in _WALLS]
    frame, settings, replaced = _frame(root, walls), {**_VIEW}, walls
    for index, letter in enumerate("xyz"):
        texts = [p for p in old if p.type == "FONT" and p.name.startswith(f"{letter.upper()} ")]
        names = [text for text in texts if text.name.startswith("Name", 2)]
        labels = [text for text in texts if text not in names]
        if names and names[0].data.body != letter:
            settings[f"{letter}_name"] = _label(names[0]) or " "
        settings[f"{letter}_ticks"] = _edited_ticks(root, frame, index, labels)
        replaced += [*names[:1], *labels]
    for part in replaced:
        part.parent = None
        for collection in part.users_collection:
            collection.objects.unlink(part)

    figure = Figure(**dict(root.pop(schema.FIGURE_OPTIONS, {})), **settings)
    updating.store(root, figure)
    for obj in filter(contents.is_plot, root.children):
        obj.pop(schema.FIGURE_FIT, None)
        if schema.FIGURE_REST in root:
            contents.set_rest(obj, contents.rest_of(root))
    root.pop(schema.FIGURE_REST, None)
    if schema.FIGURE_LENGTHS in root:
        root[schema.FIGURE_BASIS] = schema.AS_SAVED
    root[schema.FIGURE_STAGE] = camera.stage_of(figure)
    if root.users_collection:
        parts.add_missing(root, frame)
    return replaced


def _frame(root: Any, walls: list[Any]) -> Matrix:
    """A transform that was applied to the empty, which shows in all of its walls alike."""
    half = Vector(root.get(schema.FIGURE_LENGTHS, (0, 0, 0))) / 2
    places = (Vector(_WALLS[wall.name.partition(".")[0]]) * half for wall in walls)
    found = [_local(w) @ Matrix.Translation(-at) for w, at in zip(walls, places, strict=True)]
    gaps = (row.length for each in found for row in (each - found[0]).row)
    return found[0] if len(found) > 1 and max(gaps) < 1e-4 * half.length else Matrix()


def _edited_ticks(root: Any, frame: Matrix, axis: int, labels: list[Any]) -> str:
    """All the ticks of an axis as a setting, if one of them was retyped."""
    middle, scale = root[schema.FIGURE_BOX][axis]
    places = ((frame.inverted_safe() @ _local(label)).translation[axis] for label in labels)
    digits = 5 + math.floor(math.log10(scale))
    values = [round(middle + place / scale, digits) for place in places]
    ticks = sorted(zip(values, map(_label, labels), strict=True))
    if all(_says(label, value, 1e-3 / scale) for value, label in ticks):
        return ""
    return ", ".join(f"{value:.12g} = " + label.replace(",", "\\,") for value, label in ticks)


def _says(label: str, value: float, tolerance: float) -> bool:
    with contextlib.suppress(ValueError):
        return abs(float(label.replace("−", "-")) - value) < tolerance
    return False


def _label(text: Any) -> str:
    return markup.escaped(text.data.body)[: markup.LONGEST]


def _local(obj: Any) -> Matrix:
    return obj.matrix_parent_inverse @ obj.matrix_basis
