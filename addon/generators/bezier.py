"""Bezier patch surfaces, from a file or a built-in shape, steered by a control cage."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

from ..blender.materials import PATCH_MATERIAL
from ..core import arrays
from ..core.bezier import adaptive, shapes, smoothing, surface, tessellation
from ..core.bezier import network as networks
from ..core.cache import remember
from ..core.errors import GridformError
from ..core.mesh import mesh_data
from ..formats import patches as patch_files
from ..settings.kinds import Choice, Datablock, FilePath, Flag, Number, declare
from .base import BuildContext, Built, Generator
from .groups.patch_looks import PatchLooks

FROM_NURBS = "NURBS"
_SHAPES = {
    "VASE": ("Vase", "A closed vase with a wall, of 32 patches"),
    "SHEET": ("Sheet", "An open sheet of any number of patches, with a gentle wave"),
    "SPHERE": ("Sphere", "A ball of 8 patches"),
    "RING": ("Ring", "A torus of 16 patches"),
    "CUSHION": ("Cushion", "Two patches that meet in a crease"),
    "TEAPOT": ("Teapot", "Martin Newell's teapot, with a bottom, of 32 patches"),
    "EXACT_SPHERE": ("Exact Sphere", "A true sphere of 8 rational patches"),
    "EXACT_TORUS": ("Exact Torus", "A true torus of 16 rational patches"),
    "EXACT_CYLINDER": ("Exact Cylinder", "A true, closed cylinder of 12 rational patches"),
    FROM_NURBS: ("From NURBS", "The patches that Object > Convert made of a NURBS surface"),
}
_UP_AXES = {
    "Z": ("Z", "Take the file as it is"),
    "Y": ("Y", "Stand up a file in which Y is up"),
}


class ControlNet(NamedTuple):
    """Patches, and their control points once those that coincide are welded."""

    model: patch_files.Model
    network: networks.Network
    edited: arrays.Floats | None = None
    """(points, 3) where a cage has put them."""
    weights: arrays.Floats | None = None
    """(points,) those on a cage, if any was changed."""
    is_draft: bool = False
    """They are being dragged, and Blender's own normals will do until that ends."""

    @classmethod
    def of(cls, model: patch_files.Model) -> ControlNet:
        key = "bezier network", model.patches.key
        return cls(model, remember(key, lambda: networks.weld(model.patches)))

    @property
    def nbytes(self) -> int:
        return self.network.nbytes


@dataclass(frozen=True, kw_only=True)
class Bezier(PatchLooks, Generator):
    """Add a surface of Bezier patches, with a control cage to edit."""

    kind = "bezier"
    display_name = "Bezier Patches"
    icon = "SURFACE_NSURFACE"
    file_label = "Bezier Patches (.bpt, .bez)"
    file_extensions = (".bpt", ".bez")
    tools = (
        ("gridform.edit_cage", "EDITMODE_HLT"),
        ("gridform.reset_cage", "LOOP_BACK"),
        ("gridform.raise_degree", "ADD"),
        ("gridform.split_patch", "MESH_GRID"),
        ("gridform.to_nurbs", "OUTLINER_OB_SURFACE"),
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
        Number(
            "Samples",
            "Number of vertices along each side of a patch",
            16,
            min=3,
            soft_max=256,
            when=lambda holder: not holder.tolerance,
        )
    )
    tolerance: float = declare(
        Number(
            "Tolerance",
            "Sample each patch finely enough to stay this close to its true surface. "
            "Zero uses Samples",
            0.0,
            min=0,
            soft_max=0.1,
            subtype="DISTANCE",
            precision=4,
        )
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
    cage: Any = declare(
        Datablock(
            "Cage",
            "The object whose vertices are the control points. A new surface makes its own",
            None,
            id_type="Object",
            when=lambda holder: not isinstance(holder.cage, str),  # as it is in the redo panel
            section="More",
        )
    )

    def build(self, context: BuildContext) -> Built:
        net = cast(ControlNet, context.source or self.load(context))
        points = self.points_of(net) @ list(zip(*self.frame(), strict=True))
        mesh = self.sampled(net, points, context)
        if net.is_draft:
            mesh = replace(mesh, normals=None)
        built = self.annotated(
            mesh, net.network, points, net.weights, flip=self.flip, context=context
        )
        built = self.with_opacity(built)
        if self.lights and len(net.model.lights) and built.materials == (PATCH_MATERIAL,):
            built = replace(built, materials=())  # their colors are meant for a white surface
        notes, warnings = net.model.summary() + built.notes, net.model.warnings + built.warnings
        return replace(built, notes=notes, warnings=warnings)

    def for_print(self) -> Bezier:
        return replace(self, show_net=False, show_normals=False)

    def sampled(
        self, net: ControlNet, points: arrays.Floats, context: BuildContext
    ) -> mesh_data.MeshData:
        network, weights = net.network, net.weights
        if self.tolerance:
            check = functools.partial(context.check_size, advice="Use a larger tolerance")
            return adaptive.adaptive_mesh(
                network, points, self.tolerance, check, weights=weights, flip=self.flip
            )
        context.check_size(tessellation.vertex_count(network, self.samples), "Use fewer samples")
        return surface.surface_mesh(network, points, self.samples, weights=weights, flip=self.flip)

    def load(self, context: BuildContext) -> ControlNet:
        """Its file or built-in shape."""
        if self.filepath:
            return ControlNet.of(patch_files.read_model(context.find_file(self.filepath)))
        if self.shape == FROM_NURBS:
            raise GridformError("Select a NURBS surface, and use Object > Convert > Bezier Patches")
        if self.shape == "SHEET":
            return ControlNet.of(patch_files.Model(shapes.sheet(*self.patches)))
        return ControlNet.of(patch_files.Model(getattr(shapes, self.shape.lower())()))

    def points_of(self, net: ControlNet) -> arrays.Floats:
        """(points, 3) in the file's coordinates."""
        if net.edited is None:
            return net.network.rest
        return smoothing.keep_smooth(net.network, net.edited) if self.smooth_joins else net.edited

    def frame(self) -> list[list[float]]:
        """(3, 3) from the file's coordinates to the surface's."""
        scale = self.scale
        if self.up_axis == "Y":
            return [[scale, 0, 0], [0, 0, -scale], [0, 1, 0]]
        return [[scale, 0, 0], [0, scale, 0], [0, 0, 1]]
