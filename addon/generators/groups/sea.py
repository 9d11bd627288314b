"""The sea around a terrain: flat water, or the colors of its floor."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass, replace

from ...core.mesh import mesh_data, solid
from ...core.printing.parts import Part
from ...core.terrain import placement
from ...core.terrain import sea as seas
from ...core.terrain import site as sites
from ...core.terrain.units import EARTH, Globe
from ...settings.kinds import Flag, Number, declare
from ..base import BuildContext, Built
from .coloring import colormap_setting
from .looks import Looks
from .terrain_detail import ScaledHeights

_AUTOMATIC_STEP = 0.004  # of the longer side
_WATER_DEPTH = 0.01  # of the longer side
_HIGHEST_STEP = 0.03  # of the land's height


@dataclass(frozen=True, kw_only=True)
class Sea(Looks):
    colormap: str = declare(colormap_setting("LAND_AND_SEA", has_sea_level=True))
    sea: bool = declare(
        Flag("Sea", "Flat water over no-data and all ground up to sea level", False, section="Map")
    )
    sea_level: float = declare(
        Number(
            "Sea Level",
            "Elevation of the water, where the colors change from sea to land",
            0.0,
            soft_min=-500,
            soft_max=5000,
            precision=1,
            section="Map",
            when=lambda holder: holder.sea or holder.colormap == "LAND_AND_SEA",
        )
    )
    coast_step: float = declare(
        Number(
            "Coast Step",
            "Height of the step at the coast, in metres. Zero makes it just large enough to see",
            0.0,
            min=0,
            soft_max=100,
            precision=1,
            section="Map",
            when=lambda holder: holder.sea,
        )
    )

    def with_sea_floor(self, samples: ScaledHeights) -> ScaledHeights:
        """In true heights, with no holes."""
        level = self.sea_level
        heights = seas.with_sea_floor(samples.true.of_heights(samples.heights), level)
        key = samples.key, samples.true, level
        guide = functools.partial(seas.for_meshing, heights, level)
        return ScaledHeights(key, heights, placement.Line(1.0), guide)

    def flooded(self, ground: mesh_data.MeshData, site: sites.Site) -> mesh_data.MeshData:
        """Its z is the true height, before and after."""
        heights, placed = ground.positions[:, 2], site.placement
        if heights.min() > self.sea_level:
            return ground
        seen = _AUTOMATIC_STEP * placed.longer_side / (placed.z.scale or 1)
        step = self.coast_step or min(seen, _HIGHEST_STEP * (float(heights.max()) - self.sea_level))
        return seas.flood(ground, self.sea_level, step)

    def styled_with_sea(
        self,
        body: mesh_data.MeshData,
        ground: mesh_data.MeshData,
        site: sites.Site,
        globe: Globe,
        context: BuildContext,
    ) -> Built:
        """`styled`, with blues for the sea. `body` is the `ground`, or a solid under it."""
        z, level = site.placement.z, site.z_at(self.sea_level)
        is_earth = site.measures.is_in_metres and globe == EARTH
        is_by_height = self.colormap == "LAND_AND_SEA" and self.color_by == "HEIGHT"
        is_split = is_by_height and (is_earth or bool(self.sea_level))
        least = min(map(site.measures.height.at, site.piece.faced_range))
        low = high = math.inf
        if self.sea or (is_split and least < self.sea_level):  # which spares dry land a pass
            low, high = float(ground.positions[:, 2].min()), float(ground.positions[:, 2].max())
        has_sea = low <= level if self.sea else low < level
        looks, (deepest, highest) = self, sorted(self.color_range)
        if has_sea and is_split and deepest < min(self.sea_level, highest):
            low, looks = z.at(deepest), replace(self, color_range=(self.sea_level, highest))
        span = (level, max(high, level)) if has_sea else None
        built = looks.styled(
            body, span, context=context, axes=site.axes, z_scale=z.scale, z_offset=z.offset
        )
        if not (has_sea and built.color_scale):
            return built
        surface = None if self.look == "WIRE" else body
        mesh = seas.colored(built.mesh, surface, level, level if self.sea else low)
        scale, height = built.color_scale, site.axes[2]
        if not self.sea:
            floor = height.offset + height.scale * low
            scale = scale._replace(sea_floor=floor, sea_level=self.sea_level)
        return replace(built, mesh=mesh, color_scale=scale)

    def with_land_and_sea_parts(
        self, built: Built, ground: mesh_data.MeshData, site: sites.Site, deepest: float
    ) -> Built:
        """In a print, the water is a layer that is no thicker than `deepest`."""
        whole = built.parts

        def parts(colors: int) -> list[Part]:
            surface, *lines = whole(colors) if whole else ()
            land = surface._replace(name="Land")
            water = seas.water(ground, site.z_at(self.sea_level)) if self.sea else None
            if not (water and len(water.positions)):
                return [land, *lines]
            depth = min(deepest, _WATER_DEPTH * site.placement.longer_side)
            layer = solid.slab(water, 0, depth)
            return [land, Part("Sea", seas.water_color(), layer, is_inlay=True), *lines]

        return replace(built, parts=parts)
