"""What makes a terrain a print: its width, and the walls and base under it."""

from __future__ import annotations

from dataclasses import dataclass

from ...blender.scene.units import millimetres_per_unit
from ...core.errors import GridformError
from ...core.mesh import mesh_data, solid
from ...core.terrain import site as sites
from ...settings.kinds import Flag, Number, declare
from ..base import BuildContext
from .looks import upright
from .terrain_fittings import TerrainFittings

_AUTOMATIC_BASE, _BASE_WITH_LABEL = 1 / 40, 1 / 15  # of the longer side


def millimetre(context: BuildContext) -> float:
    """In scene units."""
    return 1 / millimetres_per_unit(context.scene)


@dataclass(frozen=True, kw_only=True)
class TerrainBase(TerrainFittings):
    solid: bool = declare(Flag("Solid", "Add walls and a flat base", False, section="Print"))
    print_width: float = declare(
        Number(
            "Width (mm)",
            "Width from west to east, in millimetres of the scene's units. Zero leaves it to Fit",
            0.0,
            min=0,
            soft_max=500,
            precision=1,
            section="Print",
        )
    )
    base_thickness: float = declare(
        Number(
            "Base (mm)",
            "Thickness below the lowest point, in millimetres of the scene's units. A width at "
            "export keeps it, unless the terrain has hand edits, modifiers or shape keys, or "
            "prints with other objects. Zero makes it a fortieth of the longer side, or enough "
            "for a label and holes",
            0.0,
            min=0,
            soft_max=50,
            precision=1,
            section="Print",
            # Under a terrain of metres, the mesh itself would have a base as thin as paper.
            when=lambda holder: holder.solid and bool(holder.print_width or holder.base_thickness),
            caption=lambda holder: "" if holder.base_thickness else "At 0, the base is automatic",
        )
    )
    fixed_floor: bool = declare(
        Flag(
            "Fixed Floor",
            "Start the base at a given elevation and not at the lowest point, so that "
            "neighbouring prints meet with no step",
            False,
            section="Print",
            when=lambda holder: holder.solid or holder.fixed_floor,
        )
    )
    floor_elevation: float = declare(
        Number(
            "Floor",
            "Elevation of the top of the base, in metres",
            0.0,
            soft_min=-11_000,
            soft_max=9000,
            precision=1,
            section="Print",
            when=lambda holder: holder.fixed_floor,
        )
    )

    def floor(self, lowest: float) -> float:
        """The true height at which the base starts."""
        if self.fixed_floor and self.floor_elevation > lowest:
            raise GridformError(
                f"The floor is above the lowest ground. Set it to {lowest // 1:g} or less"
            )
        return self.floor_elevation if self.fixed_floor else lowest

    def thickness(self, site: sites.Site, context: BuildContext) -> float:
        """Of the base, in z."""
        if self.solid and 0 < self.base_thickness < self.base_for_holes:
            raise GridformError(f"The holes need a base of {self.base_for_holes:g} mm or more")
        share = _BASE_WITH_LABEL if self.label.strip() else _AUTOMATIC_BASE
        automatic = max(
            share * site.placement.longer_side, self.base_for_holes * millimetre(context)
        )
        return upright(self.base_thickness * millimetre(context) or automatic, context, site.axes)

    def base_top(self, lowest: float, site: sites.Site) -> float:
        """Its z, where `lowest` is the least of the ground."""
        return site.z_at(self.floor_elevation) if self.fixed_floor else lowest

    def closed(
        self, ground: mesh_data.MeshData, lowest: float, site: sites.Site, context: BuildContext
    ) -> mesh_data.MeshData:
        """The solid. `lowest` is the least z of the ground."""
        top = self.base_top(lowest, site)
        return solid.solidify(ground, top - self.thickness(site, context))

    def scale_notes(self, site: sites.Site, context: BuildContext) -> list[str]:
        """The scale of a print, as maps give it."""
        placement, measures = site.placement, site.measures
        if not (self.print_width and (measures.unit or measures.cell_metres)):
            return []
        metre = 1000 * millimetre(context)
        across = metre * placement.cell_metres[0] / placement.x.scale
        notes = [f"Map scale {_ratio(across)}"]
        if placement.z.scale and _ratio(up := metre / placement.z.scale) != _ratio(across):
            notes.append(f"Vertical scale {_ratio(up)}")
        return notes


def _ratio(denominator: float) -> str:
    return f"1:{denominator:,.0f}" if denominator >= 100 else f"1:{denominator:.3g}"
