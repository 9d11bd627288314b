"""The half of voxel text that builds: the voxels that stand on a bitmap, and the plate."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

import bpy

from ...blender.materials import VERTEX_COLORS
from ...blender.scene.units import millimetres_per_unit
from ...core.mesh import mesh_data
from ...core.voxels import colored_parts, meshing
from ...core.voxels import stencil as stencils
from ...settings.declared import Declared
from ...settings.kinds import Choice, Flag, Holder, Number, declare
from ..base import BuildContext, Built


def _has_plate(settings: Holder) -> bool:
    return settings.plate != "NONE"


def _length(length: float, scene: Any) -> str:
    """In the scene's units."""
    metres = length * millimetres_per_unit(scene) / 1000
    system = scene.unit_settings.system
    return bpy.utils.units.to_string(system, "LENGTH", metres, precision=3).strip()


@dataclass(frozen=True, kw_only=True)
class VoxelBody(Declared):
    depth: int = declare(
        Number("Depth", "Voxels from the front of a letter to its back", 3, min=1, soft_max=32)
    )
    voxel_size: float = declare(
        Number(
            "Voxel Size",
            "Length of a voxel's side",
            0.05,
            min=1e-6,
            max=1e6,
            soft_max=1,
            subtype="DISTANCE",
            precision=4,
            when=lambda settings: not (settings.width or settings.height),
        )
    )
    style: str = declare(
        Choice(
            "Style",
            "Which faces the voxels get",
            "MERGED",
            options={
                "SHELL": ("Shell", "One closed surface, with a square for each side of a voxel"),
                "MERGED": ("Merged", "One closed surface, with as few faces as will do"),
                "CUBES": ("Cubes", "A separate cube for each voxel"),
            },
        )
    )
    gap: float = declare(
        Number(
            "Gap",
            "Space between cubes, as a fraction of a voxel",
            0.1,
            min=0,
            max=0.99,
            subtype="FACTOR",
            when=lambda settings: settings.style == "CUBES",
        )
    )
    standing: bool = declare(
        Flag("Standing", "Stand upright and face the front view, instead of lying flat", False)
    )
    width: float = declare(
        Number(
            "Width",
            "Overall width, plate included, which sets the voxel size. Zero leaves it free",
            0.0,
            min=0,
            soft_max=100,
            subtype="DISTANCE",
            section="Overall Size",
        )
    )
    height: float = declare(
        Number(
            "Height",
            "Overall height, plate included, which sets the voxel size. Zero leaves it free. "
            "With a width as well, the text fits inside both",
            0.0,
            min=0,
            soft_max=100,
            subtype="DISTANCE",
            section="Overall Size",
        )
    )
    plate: str = declare(
        Choice(
            "Plate",
            "A backing plate that makes the letters one piece",
            "NONE",
            options={
                "NONE": ("None", "The letters alone"),
                "RAISED": ("Raised", "The letters stand out from the plate"),
                "ENGRAVED": ("Engraved", "The letters are cut into the plate"),
            },
            section="Plate",
        )
    )
    dark_plate: bool = declare(
        Flag(
            "Dark Plate",
            "Color the plate, so that the letters show from straight ahead",
            False,
            section="Plate",
            when=_has_plate,
        )
    )
    plate_margin: int = declare(
        Number(
            "Margin",
            "Voxels of plate around the letters",
            3,
            min=1,
            soft_max=32,
            section="Plate",
            when=_has_plate,
        )
    )
    plate_thickness: int = declare(
        Number(
            "Thickness",
            "Voxels of plate behind the letters",
            2,
            min=1,
            soft_max=32,
            section="Plate",
            when=_has_plate,
        )
    )

    def stack(
        self, stencil: stencils.Stencil, anchor: float, context: BuildContext, advice: str
    ) -> Built:
        """`anchor` is where the origin is, from 0 at the left to 1 at the right.

        `advice` says how to get fewer vertices, if there are too many.
        """
        if _has_plate(self):
            stencil = (stencil.on_dark() if self.dark_plate else stencil).padded(self.plate_margin)
        heights, (rows, columns) = self._heights(), stencil.regions.shape
        voxel_size = self._voxel_size(columns, rows)
        pose = meshing.Pose(voxel_size, anchor, self.standing)
        check_size = functools.partial(context.check_size, advice=advice)
        if self.style == "CUBES":
            mesh = meshing.cubes_mesh(stencil, heights, pose, check_size, gap=self.gap)
        else:
            mesh = meshing.skin_mesh(
                stencil, heights, pose, check_size, merged=self.style == "MERGED"
            )
        side = _length(voxel_size, context.scene)
        notes = (
            f"{columns:,} × {rows:,} × {heights.top:,} voxels of {side}",
            f"{stencil.voxel_count(heights):,} are filled",
            *stencil.notes,
        )
        materials = (VERTEX_COLORS,) if mesh_data.COLOR in mesh.attributes else ()
        return Built(
            mesh,
            materials,
            notes,
            stencil.warnings,
            parts=lambda most: colored_parts.colored_parts(mesh, stencil, heights, pose, most),
        )

    def _heights(self) -> stencils.Heights:
        if not _has_plate(self):
            return stencils.Heights(self.depth)
        thin, thick = self.plate_thickness, self.plate_thickness + self.depth
        return (
            stencils.Heights(thick, thin)
            if self.plate == "RAISED"
            else stencils.Heights(thin, thick)
        )

    def _voxel_size(self, columns: int, rows: int) -> float:
        gap = self.gap if self.style == "CUBES" else 0  # half of it lies outside on each side
        stated = (self.width, columns), (self.height, rows)
        fitting = (size / (count - gap) for size, count in stated if size)
        return min(fitting, default=self.voxel_size)
