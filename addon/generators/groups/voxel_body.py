"""The half of voxel text that builds: the voxels that stand on a bitmap, and the plate."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bpy

from ...blender.materials import VERTEX_COLORS, MaterialRecipe
from ...blender.scene.units import millimetres_per_unit
from ...core.mesh import mesh_data
from ...core.voxels import colored_parts, meshing, plate_layout
from ...core.voxels import plate as plates
from ...core.voxels import stencil as stencils
from ...settings.kinds import Choice, Flag, Holder, Number, declare
from ..base import BuildContext, Built
from .name_plate import NamePlate, counts_depth, has_plate, is_made_to_measure, is_sized_in_mm


def _is_sized_in_voxels(settings: Holder) -> bool:
    return not is_sized_in_mm(settings)


def _materials(mesh: mesh_data.MeshData) -> tuple[MaterialRecipe, ...]:
    return (VERTEX_COLORS,) if mesh_data.COLOR in mesh.attributes else ()


def _length(length: float, scene: Any) -> str:
    """In the scene's units."""
    metres = length * millimetres_per_unit(scene) / 1000
    system = scene.unit_settings.system
    return bpy.utils.units.to_string(system, "LENGTH", metres, precision=3).strip()


@dataclass(frozen=True, kw_only=True)
class VoxelBody(NamePlate):
    depth: int = declare(
        Number(
            "Depth",
            "Voxels from the front of a letter to its back",
            3,
            min=1,
            soft_max=32,
            when=counts_depth,
        )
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
            when=lambda s: _is_sized_in_voxels(s) and not (s.width or s.height),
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
            when=_is_sized_in_voxels,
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
            when=_is_sized_in_voxels,
        )
    )

    def stack(
        self, stencil: stencils.Stencil, anchor: float, context: BuildContext, advice: str
    ) -> Built:
        """`anchor` is where the origin is, from 0 at the left to 1 at the right.

        `advice` says how to get fewer vertices, if there are too many.
        """
        stencil = self.painted(stencil)
        check_size = functools.partial(context.check_size, advice=advice)
        if is_made_to_measure(self):
            return self._on_slab(stencil, anchor, context, check_size)
        if has_plate(self):
            stencil = stencil.padded(self.plate_margin)
        heights, (rows, columns) = self._heights(), stencil.regions.shape
        voxel_size = self._voxel_size(columns, rows)
        pose = meshing.Pose(voxel_size, anchor, self.standing)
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
        place = functools.partial(pose.apply, regions=stencil.regions)
        return Built(
            mesh,
            _materials(mesh),
            notes,
            stencil.warnings,
            parts=lambda most: colored_parts.colored_parts(mesh, stencil, heights, place, most),
        )

    def _on_slab(
        self,
        stencil: stencils.Stencil,
        anchor: float,
        context: BuildContext,
        check_size: Callable[[int], None],
    ) -> Built:
        mm = millimetres_per_unit(context.scene)
        limits = self.width * mm, self.height * mm
        design = self.design(stencil, anchor, self.voxel_size * mm, limits)
        layout = plate_layout.lay_out(stencil, design)
        low, high = self.relief_heights(layout.voxel, self.depth)
        pose = meshing.Pose(1 / mm, anchor, self.standing)
        plate = plates.Plate(stencil, design, layout, low, high, self.plate == "ENGRAVED", pose)
        if self.style == "CUBES" and not plate.is_engraved:
            mesh = plate.with_cubes(check_size, self.gap)
        else:
            mesh = plate.mesh(check_size, merged=self.style != "SHELL")
        notes = (*plate.notes(), *stencil.notes)
        parts = functools.partial(plate.parts, mesh)
        return Built(mesh, _materials(mesh), notes, stencil.warnings, parts=parts)

    def _heights(self) -> stencils.Heights:
        if not has_plate(self):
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
