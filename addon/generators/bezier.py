"""Bezier patch surfaces, from a file or a built-in shape, steered by a control cage."""

from __future__ import annotations

import dataclasses
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy

from ..blender.cage_links import Object, cage_of, is_borrowed, is_cage, keeper_of
from ..core.errors import GridformError
from .base import BuildContext, Built, Generator
from .settings import Choice, Datablock, FilePath, Flag, Number, declare

if TYPE_CHECKING:
    from ..blender.cage import Blueprint
    from ..core.arrays import Floats

NO_CAGE = "The cage was deleted. Undo that, or Rebuild to make a new one"

_SHAPES = {
    "VASE": ("Vase", "A closed vase with a wall, of 32 patches"),
    "SHEET": ("Sheet", "An open sheet of any number of patches, with a gentle wave"),
    "SPHERE": ("Sphere", "A ball of 8 patches"),
    "RING": ("Ring", "A torus of 16 patches"),
    "CUSHION": ("Cushion", "Two patches that meet in a crease"),
}
_UP_AXES = {
    "Z": ("Z", "Take the file as it is"),
    "Y": ("Y", "Stand up a file in which Y is up"),
}
_SOURCE = "filepath", "shape", "patches"  # the settings that say what a cage is made from


@dataclass(frozen=True, kw_only=True)
class Bezier(Generator):
    """Add a surface of Bezier patches, with a control cage to edit."""

    kind = "bezier"
    label = "Bezier Patches"
    icon = "SURFACE_NSURFACE"
    file_label = "Bezier Patches (.bpt, .bez)"
    file_extensions = (".bpt", ".bez")
    tools = (
        ("gridform.edit_cage", "EDITMODE_HLT"),
        ("gridform.reset_cage", "LOOP_BACK"),
        ("gridform.export_patches", "EXPORT"),
    )

    filepath: str = declare(
        FilePath(
            "File", "A .bpt, .bez, Newell or height-matrix file. Empty for a built-in shape", ""
        )
    )
    shape: str = declare(
        Choice(
            "Shape",
            "What to start from when there is no file",
            "VASE",
            options=_SHAPES,
            when=lambda holder: not holder.filepath,
        )
    )
    patches: tuple[int, int] = declare(
        Number(
            "Patches",
            "Number of patches along X and Y",
            (2, 2),
            min=1,
            soft_max=16,
            subtype="XYZ",
            when=lambda holder: not holder.filepath and holder.shape == "SHEET",
        )
    )
    samples: int = declare(
        Number("Samples", "Number of vertices along each side of a patch", 16, min=3, soft_max=256)
    )
    scale: float = declare(
        Number(
            "Scale XY",
            "Spread along X and Y. Heights stay as they are",
            1.0,
            min=1e-6,
            soft_min=0.01,
            soft_max=100,
        )
    )
    up_axis: str = declare(
        Choice(
            "Up Axis",
            "Which axis is up in the file",
            "Z",
            options=_UP_AXES,
            when=lambda holder: bool(holder.filepath) or holder.up_axis != "Z",
        )
    )
    smooth_joins: bool = declare(
        Flag(
            "Keep Smooth",
            "Keep smooth joins smooth as the cage is edited, by moving the handles beside them",
            False,
        )
    )
    flip: bool = declare(Flag("Flip Normals", "Turn every face over", False, section="More"))
    lights: bool = declare(
        Flag(
            "Lights",
            "Add the point lights of a height-matrix file",
            False,
            section="More",
            when=lambda holder: bool(holder.filepath),
        )
    )
    cage: Object = declare(
        Datablock(
            "Cage",
            "The object whose vertices are the control points. A new surface makes its own",
            None,
            id_type="Object",
            poll=is_cage,
            section="More",
        )
    )

    def build(self, context: BuildContext) -> Built:
        from ..blender import cage as cages
        from ..blender import cage_keeping
        from ..core.bezier.surface import surface_mesh
        from ..core.bezier.tessellation import vertex_count

        owner = context.owner
        cage, blueprint = self._choose_cage(context)
        model, network = blueprint
        context.check_size(vertex_count(network, self.samples), "Use fewer samples")
        points = self._points(cage, context.depsgraph) if cage else network.rest
        frame = self._frame()
        mesh = surface_mesh(network, points @ frame[:3, :3].T, self.samples, flip=self.flip)

        warnings, old = model.warnings, self.cage
        lender = cage and is_borrowed(cage, owner) and keeper_of(cage)
        if not is_cage(old) or old == cage or not owner or is_borrowed(old, owner):
            old = None
        if keep_old := bool(old) and cages.is_edited(old, owner):
            warnings += (f"The edited cage is kept, hidden, as {old.name}",)

        def attach(obj: Object) -> None:
            taken = cage_keeping.take(obj, cage, blueprint, lender)
            cages.set_frame(taken, frame)
            self._note_cage(obj, taken, follows_cage=cage == self.cage and self._keeps_cage(owner))
            if old:
                cage_keeping.retire(old, keep=keep_old)
            self._light(obj, blueprint)

        return Built(mesh, notes=model.summary(), warnings=warnings, attach=attach)

    def inputs(self, context: BuildContext) -> object:
        from ..blender import cage as cages
        from ..blender import cage_keeping
        from ..core.checksum import checksum

        if not (cage := self.cage):
            return None
        try:
            points = cages.control_points(cage, keeper_of(cage), context.depsgraph)
        except GridformError as error:  # for `build` to raise, unless it replaces the cage
            return str(error)
        is_ready = cage_keeping.is_ready(cage, context.owner)
        return cages.store_of(cage)["key"], checksum(points), is_ready

    def _source(self) -> str:
        return json.dumps({name: getattr(self, name) for name in _SOURCE})

    def _keeps_cage(self, owner: Object) -> bool:
        """False when another file or shape has been chosen since the last build."""
        from ..blender.cage import store_of

        if owner:
            return bool(owner.data.gridform.get("source", self._source()) == self._source())
        return bool(self.cage) and self._source() in (
            Bezier()._source(),
            store_of(self.cage)["source"],
        )

    def _choose_cage(self, context: BuildContext) -> tuple[Object, Blueprint]:
        """The cage to build from, or None if one has to be made."""
        from ..blender import cage as cages
        from ..blender import cage_keeping

        keeps_cage = self._keeps_cage(context.owner)
        if keeps_cage and not context.afresh:
            if not self.cage:
                raise GridformError(NO_CAGE)
            return self.cage, cages.blueprint_of(self.cage)
        try:
            path = context.find_file(self.filepath) if self.filepath else None
        except GridformError:
            if not (keeps_cage and self.cage):
                raise
            return self.cage, cages.blueprint_of(self.cage)  # which holds all that the file did
        blueprint = self._load(path, context)
        return cage_keeping.find_cage(context.owner, self.cage, blueprint), blueprint

    def _load(self, path: Path | None, context: BuildContext) -> Blueprint:
        from ..blender.cage import Blueprint
        from ..core.bezier import shapes
        from ..formats.patches import Model, read_model

        if path:
            return Blueprint.of(read_model(path))
        if self.shape != "SHEET":
            return Blueprint.of(Model(getattr(shapes, self.shape.lower())()))
        columns, rows = self.patches
        step = max(self.samples - 1, 3)  # at few samples, the cage is the larger mesh
        context.check_size((columns * step + 1) * (rows * step + 1), "Use fewer patches or samples")
        return Blueprint.of(Model(shapes.sheet(columns, rows)))

    def _points(self, cage: Object, depsgraph: Any) -> Floats:
        from ..blender import cage as cages
        from ..core.bezier.smoothing import keep_smooth

        points = cages.control_points(cage, keeper_of(cage) or cage.parent, depsgraph)
        return (
            keep_smooth(cages.blueprint_of(cage).network, points) if self.smooth_joins else points
        )

    def _frame(self) -> Floats:
        """(4, 4) from the file's coordinates to the surface's."""
        import numpy as np

        frame = np.eye(4)
        if self.up_axis == "Y":
            frame[1:3, 1:3] = (0, -1), (1, 0)
        frame[:2] *= self.scale
        return frame

    def _note_cage(self, obj: Object, cage: Object, *, follows_cage: bool) -> None:
        """Point the settings at `cage`, and make them agree with it on what it was made from."""
        from ..blender.cage import store_of

        holder, store = obj.gridform.bezier, store_of(cage)
        if holder.cage != cage:
            holder.cage, cage.hide_viewport = cage, False
        if not follows_cage:
            store["source"] = self._source()
        elif store["source"] != self._source():
            cage.hide_viewport = False
            for name, value in json.loads(store["source"]).items():
                setattr(holder, name, value)
        obj.data.gridform["source"] = store["source"]

    def _light(self, obj: Object, blueprint: Blueprint) -> None:
        """Replace the lights only when others are wanted, since the user may have adjusted them."""
        from ..blender.patch_lights import replace_lights

        lights = blueprint.model.lights[: None if self.lights else 0]
        wanted = str(lights.tolist())
        if obj.data.gridform.get("lights", "[]") != wanted:
            replace_lights(obj, lights)
            obj.data.gridform["lights"] = wanted


def current_model(obj: Object) -> Any:
    """The patches of a live Bezier surface as they stand, in their file's coordinates."""
    from ..blender import cage as cages

    if not (cage := cage_of(obj)):
        raise GridformError(f"{obj.name} is not a Bezier surface with a cage")
    depsgraph = bpy.context.evaluated_depsgraph_get()
    model, network = cages.blueprint_of(cage)
    points = Bezier.read(obj.gridform.bezier)._points(cage, depsgraph)
    return dataclasses.replace(model, patches=network.moved(points))


def export_patches(obj: Object, filepath: str | os.PathLike[str]) -> tuple[str, ...]:
    """Write .bpt or .bez if the name ends so, or else the format opened. Returns any warnings."""
    from ..formats.patches import write_model

    return write_model(Path(bpy.path.abspath(os.fspath(filepath))), current_model(obj))
