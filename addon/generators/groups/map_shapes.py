"""The outline of a terrain and the track on it, which both come from longitudes and latitudes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar, cast

from ...blender.materials import VERTEX_COLORS
from ...core import arrays
from ...core.cache import remember
from ...core.errors import GridformError
from ...core.mesh import mesh_data, solid
from ...core.printing.parts import Part
from ...core.style import additions
from ...core.terrain import bounding, cutting, regions
from ...core.terrain import site as sites
from ...core.terrain.area import Area
from ...formats.files import naming, stamp
from ...formats.vectors import reading, shapes
from ...settings.declared import Declared
from ...settings.kinds import Choice, FilePath, Holder, Number, declare
from ..base import BuildContext, Built

T = TypeVar("T")
_OUTLINE_MARGIN = 0.01
_TRACK_HEIGHT = 0.5  # of its width, above the ground and also below it


def is_framed(holder: Holder) -> bool:
    """Whether an outline or a track chooses the area, since nothing else does."""
    is_chosen = holder.center.strip() or any(holder.crop_start) or any(holder.crop_size)
    return not is_chosen and bool(holder.outline == "FILE" or holder.track_path)


@dataclass(frozen=True, kw_only=True)
class MapShapes(Declared):
    outline: str = declare(
        Choice(
            "Outline",
            "Shape of the model, seen from above",
            "RECTANGLE",
            options={
                "RECTANGLE": ("Rectangle", "The whole area"),
                "CIRCLE": ("Circle", "The largest circle in the area"),
                "HEXAGON": ("Hexagon", "The largest hexagon in the area, with a side to the south"),
                "FILE": ("File", "The polygons of a GeoJSON or KML file"),
            },
        )
    )
    outline_path: str = declare(
        FilePath(
            "Outline File",
            "GeoJSON, KML or KMZ file with the polygons to cut the model to",
            "",
            when=lambda holder: holder.outline == "FILE",
        )
    )
    track_path: str = declare(
        FilePath("Track", "GPX, KML, KMZ or GeoJSON track to lay on the ground", "", section="Map")
    )
    track_width: float = declare(
        Number(
            "Track Width",
            "Width of the track, as a share of the longer side. It stands half as high",
            1.0,
            min=0.02,
            max=20,
            soft_max=3,
            subtype="PERCENTAGE",
            precision=2,
            section="Map",
            when=lambda holder: bool(holder.track_path),
        )
    )
    track_margin: float = declare(
        Number(
            "Margin",
            "Ground to show on each side of the track, as a share of its span",
            15.0,
            min=0,
            max=1000,
            soft_max=100,
            subtype="PERCENTAGE",
            precision=0,
            section="Map",
            when=lambda holder: is_framed(holder) and holder.outline != "FILE",
        )
    )
    track_color: tuple[float, float, float] = declare(
        Number(
            "Track Color",
            "Color of the track",
            (0.8, 0.02, 0.01),
            min=0,
            max=1,
            subtype="COLOR",
            section="Map",
            when=lambda holder: bool(holder.track_path),
        )
    )

    def framing_area(self, context: BuildContext) -> Area:
        """Around the file of the outline, or else around the track."""
        if self.outline == "FILE":
            path, polygons = self._polygons(context)
            lines, margin = [ring for rings in polygons for ring in rings], _OUTLINE_MARGIN
        else:
            path, lines = _read(self.track_path, shapes.Geometries.as_track, context)
            margin = self.track_margin / 100
        with naming(path):
            return bounding.area_around(lines, margin, self.outline)

    def outline_rings(
        self, site: sites.Site, area: regions.Rings, context: BuildContext
    ) -> regions.Rings:
        """In the coordinates of the mesh, and within the rectangular `area`."""
        if self.outline != "FILE":
            return area if self.outline == "RECTANGLE" else regions.inscribed(self.outline, area)
        path, polygons = self._polygons(context)
        with naming(path):
            flat = iter(site.to_mesh([ring for rings in polygons for ring in rings]))
            placed = [[next(flat) for _ in rings] for rings in polygons]
            if rings := regions.united(placed, area):
                return rings
            raise GridformError("the outline lies outside the terrain")

    def track(
        self,
        ground: mesh_data.MeshData,
        site: sites.Site,
        rim: regions.Rings,
        deepest: float,
        context: BuildContext,
    ) -> tuple[list[Part], list[str]]:
        """A solid that follows `ground` and sinks no more than `deepest` into it, or a warning."""
        path, lines = _read(self.track_path, shapes.Geometries.as_track, context)
        width = self.track_width / 100 * site.placement.longer_side
        with naming(path):
            rings = regions.along(site.to_mesh(lines), width, rim)
        under = rings and cutting.within(ground, rings, site)
        if not (under and len(under.positions)):
            return [], [f"{path.name}: the track lies outside the terrain"]
        height = width * _TRACK_HEIGHT
        return [
            Part("Track", self.track_color, solid.slab(under, height, min(height, deepest)))
        ], []

    def _polygons(self, context: BuildContext) -> tuple[Path, list[list[arrays.Floats]]]:
        if not self.outline_path:
            raise GridformError("Choose a file for the outline")
        return _read(self.outline_path, shapes.Geometries.as_outline, context)


def with_parts(built: Built, parts: Sequence[Part], warnings: Sequence[str] = ()) -> Built:
    """With more solids, each in its color, both in the mesh and in a print."""
    built = replace(built, warnings=(*built.warnings, *warnings))
    if not parts:
        return built
    earlier, solids = built.parts, [(cast(mesh_data.MeshData, p.solid), p.color) for p in parts]
    return replace(
        built,
        mesh=additions.with_solids(built.mesh, solids),
        materials=built.materials or (VERTEX_COLORS,),
        parts=earlier and (lambda colors: [*earlier(colors), *parts]),
    )


def _read(
    filepath: str, pick: Callable[[shapes.Geometries], T], context: BuildContext
) -> tuple[Path, T]:
    path = context.find_file(filepath)
    found = remember(("shapes", path, stamp(path)), lambda: reading.read_shapes(path))
    with naming(path):
        return path, pick(found)
