"""Bezier patch surfaces, from a file or a built-in shape, steered by a control cage."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import bpy

from ..blender.cage_links import Object, is_cage, keeper_of, required_cage
from ..core.errors import GridformError
from ..settings.kinds import Choice, Datablock, FilePath, Flag, Number, declare
from .base import BuildContext, Built, Generator

if TYPE_CHECKING:
    from ..blender.cage import Blueprint
    from ..blender.cage_keeping import Plan
    from ..core.arrays import Floats
    from ..formats.patches import Model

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
            when=lambda holder: not isinstance(holder.cage, str),  # as it is in the redo panel
            section="More",
        )
    )

    def build(self, context: BuildContext) -> Built:
        from ..blender.cage import set_frame
        from ..blender.patch_lights import set_lights
        from ..core.bezier.surface import surface_mesh
        from ..core.bezier.tessellation import vertex_count

        plan, frame = self._plan(context), self._frame()
        model, network = plan.blueprint
        context.check_size(vertex_count(network, self.samples), "Use fewer samples")
        points = self._points(plan.cage, context.depsgraph) if plan.cage else network.rest
        mesh = surface_mesh(network, points @ frame[:3, :3].T, self.samples, flip=self.flip)

        def attach(obj: Object) -> None:
            cage, holder = plan.carry_out(obj), obj.gridform.bezier
            set_frame(cage, frame)
            set_lights(obj, model.lights if self.lights else model.lights[:0])
            if holder.cage != cage:
                holder.cage = cage
            if plan.source != self._source():  # a cage was picked that came from elsewhere
                for name, value in json.loads(plan.source).items():
                    setattr(holder, name, value)

        return Built(
            mesh, notes=model.summary(), warnings=model.warnings + plan.warnings, attach=attach
        )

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

    @classmethod
    def release(cls, obj: Object) -> None:
        from ..blender.cage_keeping import untether

        untether(obj)

    def take_over(self, obj: Object, before: Self) -> None:
        from ..blender.cage_keeping import rename_source

        rename_source(obj, before._source(), self._source())

    def _source(self) -> str:
        """The settings that decide what a new cage is made from."""
        source: dict[str, object] = {"filepath": self.filepath}
        if not self.filepath:
            source["shape"] = self.shape
            if self.shape == "SHEET":
                source["patches"] = self.patches
        return json.dumps(source)

    def _plan(self, context: BuildContext) -> Plan:
        """The cage rules, until another file or shape is chosen or Rebuild is asked for."""
        from ..blender.cage_keeping import keep, last_source, source_of, switch

        owner, source = context.owner, self._source()
        if owner:
            is_same = last_source(owner) in (source, None)
        else:
            is_same = bool(self.cage) and source in (source_of(self.cage), Bezier()._source())
        if is_same and not context.afresh:
            return keep(owner, self.cage)
        try:
            path = context.find_file(self.filepath) if self.filepath else None
        except GridformError:
            if is_same and self.cage:
                return keep(owner, self.cage)  # it holds all that the file did
            raise
        return switch(owner, self.cage, self._load(path), source)

    def _load(self, path: Path | None) -> Blueprint:
        from ..blender.cage import Blueprint
        from ..core.bezier import shapes
        from ..formats.patches import Model, read_model

        if path:
            return Blueprint.of(read_model(path))
        if self.shape != "SHEET":
            return Blueprint.of(Model(getattr(shapes, self.shape.lower())()))
        return Blueprint.of(Model(shapes.sheet(*self.patches)))

    def _points(self, cage: Object, depsgraph: Any) -> Floats:
        from ..blender import cage as cages
        from ..core.bezier.smoothing import keep_smooth

        points = cages.control_points(cage, keeper_of(cage), depsgraph)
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


def current_model(obj: Object) -> Model:
    """The patches of a live Bezier surface as they stand, in their file's coordinates."""
    from ..blender import cage as cages

    cage = required_cage(obj)
    depsgraph = bpy.context.evaluated_depsgraph_get()
    model, network = cages.blueprint_of(cage)
    points = Bezier.read(obj.gridform.bezier)._points(cage, depsgraph)
    return dataclasses.replace(model, patches=network.moved(points))
