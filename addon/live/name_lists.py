"""A copy of a voxel text for each name of a list, laid out on a printer's bed."""

from __future__ import annotations

import contextlib
import dataclasses
from dataclasses import dataclass
from typing import Any

import bpy
from mathutils import Vector

from ..blender.scene.removal import remove_with_data
from ..blender.scene.units import millimetres_per_unit
from ..core.bed_layout import arrange
from ..core.errors import GridformError
from ..generators import VoxelText
from ..settings.declared import Declared
from ..settings.kinds import Datablock, Number, Text, declare
from . import objects, storage
from .storage import LiveObject

_BED_PITCH = 1.2  # of a bed's width, from one to the next
_DECIMALS = 3  # of a millimetre, so that float32 does not push a plate off a bed that it just fits


@dataclass(frozen=True, kw_only=True)
class NameList(Declared):
    """Make a copy for each name of a list, laid out on a printer's bed."""

    names: str = declare(
        Text(
            "Names",
            "Names, with commas between them",
            "",
            when=lambda settings: not settings.text_block,
        )
    )
    text_block: Any = declare(
        Datablock(
            "Text Block",
            "A text from the Text Editor, with a name on each line",
            None,
            id_type="Text",
        )
    )
    bed_mm: tuple[float, float] = declare(
        Number(
            "Bed (mm)",
            "Size of the printer's bed. What does not fit goes on further beds",
            (220.0, 220.0),
            min=1,
            soft_max=500,
            parts=("Width", "Depth"),
            precision=0,
        )
    )
    gap_mm: float = declare(
        Number("Gap (mm)", "Space between the plates", 3.0, min=0, soft_max=20, precision=1)
    )

    def entries(self) -> list[str]:
        text = self.text_block.as_string() if self.text_block else self.names.replace(",", "\n")
        return [name.strip() for name in text.splitlines() if name.strip()]


def lay_out(
    model: LiveObject, names: list[str], options: NameList
) -> tuple[list[list[LiveObject]], list[str]]:
    """The new objects of each bed, and warnings. The beds lie in a row in front of `model`."""
    settings = storage.load(model)
    if not isinstance(settings, VoxelText) or settings.image or settings.image_path:
        raise GridformError(f"{model.name} is not text, so it cannot take a name")
    if not names:
        raise GridformError("The list has no names")
    mm = millimetres_per_unit(bpy.context.scene)
    plates: list[LiveObject] = []
    corners, sizes, warnings = [], [], []
    with contextlib.ExitStack() as rollback:
        rollback.callback(remove_with_data, plates)
        for name in names:
            own = dataclasses.replace(settings, text=name, text_block=None, standing=False)
            try:
                plate, built = objects.create(own, _unlinked(name))
            except GridformError as error:
                raise GridformError(f"{name}: {error}") from None
            plates.append(plate)
            low, high = built.mesh.positions.min(axis=0), built.mesh.positions.max(axis=0)
            corners.append(Vector((low[0], high[1], 0)))
            sizes.append([round(float(side) * mm, _DECIMALS) for side in (high - low)[:2]])
            _check_fit(name, sizes[-1], options)
            warnings += [f"{name}: {warning}" for warning in built.warnings]
        rollback.pop_all()

    bpy.context.view_layer.update()
    box = [model.matrix_world @ Vector(corner) for corner in model.bound_box]
    left, front = min(p.x for p in box), min(p.y for p in box) - 4 * options.gap_mm / mm
    beds: list[Any] = []
    places = arrange(sizes, options.bed_mm, options.gap_mm)
    for plate, corner, place in zip(plates, corners, places, strict=True):
        if place.bed == len(beds):
            beds.append(bpy.data.collections.new(f"Bed {place.bed + 1}"))
            bpy.context.scene.collection.children.link(beds[-1])
        x = place.bed * _BED_PITCH * options.bed_mm[0] + place.left
        plate.location = Vector((left + x / mm, front - place.top / mm, 0)) - corner
        beds[-1].objects.link(plate)
    return [list(bed.objects) for bed in beds], warnings


def _unlinked(name: str) -> Any:
    def make(mesh: bpy.types.Mesh) -> bpy.types.Object:
        mesh.name = name
        return bpy.data.objects.new(name, mesh)

    return make


def _check_fit(name: str, size: list[float], options: NameList) -> None:
    if size[0] > options.bed_mm[0] or size[1] > options.bed_mm[1]:
        raise GridformError(
            f"{name} measures {size[0]:,.0f} × {size[1]:,.0f} mm, which is more than the bed. "
            "Give it a plate with a size in millimetres"
        )
