"""Terrain from an elevation file or a height-map image."""

from __future__ import annotations

import dataclasses
import math
from dataclasses import dataclass
from typing import Any

from ..blender import elevations, images
from ..core import arrays
from ..core.axes import Axes
from ..core.errors import GridformError
from ..core.mesh import mesh_data, uv_box
from ..core.terrain import cutting, probing
from ..core.terrain import notes as terrain_notes
from ..core.terrain import placement as placing
from ..core.terrain import site as sites
from ..core.terrain.area import Area, parse_place, place_name
from ..formats.elevation import ARCHIVES, RASTERS, RAW, SRTM, USUAL_IMAGES, USUAL_TEXT
from ..settings.kinds import Datablock, FilePath, Flag, Number, Text, declare
from .base import BuildContext, Built, Generator
from .groups.drape import Drape
from .groups.elevation_file import ElevationFile, Reading
from .groups.map_shapes import MapShapes, is_framed, with_parts
from .groups.sea import Sea
from .groups.terrain_base import TerrainBase, millimetre
from .groups.terrain_detail import ScaledHeights, TerrainDetail
from .groups.terrain_point import TerrainPoint


@dataclass(frozen=True, kw_only=True)
class Terrain(
    TerrainPoint, MapShapes, Drape, TerrainDetail, TerrainBase, ElevationFile, Sea, Generator
):
    """Add terrain from an elevation file or a height-map image."""

    kind = "terrain"
    display_name = "Terrain"
    icon = "RNDCURVE"
    file_label = "Terrain (.tif, .asc, .hgt, .png, .zip...)"
    file_extensions = (*USUAL_IMAGES, *RAW, *USUAL_TEXT, *SRTM, *RASTERS, *ARCHIVES)
    tools = (("gridform.set_up_shaded_relief", "LIGHT_SUN"),)

    filepath: str = declare(
        FilePath(
            "File",
            "Elevation file, height-map image, or folder or archive of tiles",
            "",
            when=lambda h: not h.image,
        )
    )
    file_names: str = declare(
        Text(
            "Only These",
            "Names of the files to use in a folder, with | between them. Empty uses them all",
            "",
            when=lambda holder: bool(holder.file_names) and not holder.image,
        )
    )
    image: Any = declare(
        Datablock("Image", "Image of this .blend to use instead of a file", None, id_type="Image")
    )
    center: str = declare(
        Text(
            "Center",
            "Latitude and longitude of the middle, such as 44.2706, -71.3033. Empty uses all of "
            "the files",
            "",
            placeholder="Latitude, longitude",
        )
    )
    extent: tuple[float, float] = declare(
        Number(
            "Extent (km)",
            "Size of the area around Center, in kilometres",
            (10.0, 10.0),
            min=0.001,
            max=20_000,
            soft_max=200,
            precision=2,
            parts=("X", "Y"),
            when=lambda holder: bool(holder.center),
        )
    )
    resolution: int = declare(
        Number(
            "Resolution",
            "Samples along the longer side of the area. Zero matches the finest file, up to about "
            "four million in all",
            0,
            min=0,
            soft_max=4096,
            section="Detail",
            when=lambda holder: bool(holder.center) or is_framed(holder),
        )
    )
    fit: bool = declare(
        Flag(
            "Fit",
            "Scale it to a handy size. Otherwise a unit is a metre and z is the elevation",
            True,
            when=lambda holder: not holder.print_width,
        )
    )
    size: float = declare(
        Number(
            "Size",
            "Length of the longer side",
            2.0,
            min=1e-6,
            soft_max=100,
            subtype="DISTANCE",
            when=lambda holder: holder.fit and not holder.print_width,
        )
    )
    exaggeration: float = declare(
        Number("Exaggeration", "Multiplies the heights", 1.0, min=0, soft_max=10, precision=2)
    )

    @property
    def needs_file(self) -> bool:
        return not self.image

    def inputs(self, context: BuildContext) -> object:
        is_in_mm = self.print_width or self.base_thickness or self.holes != "NONE"
        unit = millimetre(context) if is_in_mm else None
        inputs = (unit, images.image_state(self.image)) if self.image else unit
        return self.with_display(inputs, context)

    def true_scales(self, axes: Axes) -> tuple[float, ...]:
        level = axes[2].scale * self.exaggeration or 1  # its x and y axes may be in degrees
        return level, level, axes[2].scale

    def build(self, context: BuildContext) -> Built:
        return self.with_opacity(self._opaque(context))

    def _opaque(self, context: BuildContext) -> Built:
        reading, site, rim = self._locate(context)
        ground, site, notes, warnings = self._ground(reading, site, rim)
        elevation, lowest = (
            reading.elevation,
            float(ground.positions[:, 2].min()) if self.solid else 0,
        )
        body = self.closed(ground, lowest, site, context) if self.solid else ground
        built = self.styled_with_sea(body, ground, site, elevation.globe, context)
        read = terrain_notes.describe(*reading[1:], site.placement, filled=self.fill_holes)
        origin = built.axes[0].offset, built.axes[1].offset  # doubles, unlike a location
        built = dataclasses.replace(
            built,
            notes=(*self.scale_notes(site, context), *read, *notes, *built.notes),
            warnings=(*elevation.warnings, *reading.measures.warnings, *warnings),
            aspect="RELIEF",
            properties={"crs": elevation.crs, "crs_origin": origin},
        )

        if self.show_point:
            built = self.with_point(built, ground, site, self.true_scales(built.axes), context)
        thickness, has_faces = self.thickness(site, context), self.look != "WIRE"
        if has_faces:
            built = self.with_land_and_sea_parts(built, ground, site, thickness / 3)
        if self.has_fittings and self.solid and has_faces:
            built = self.with_fittings(built, body, self.base_top(lowest, site), context)
        elif self.has_fittings:
            built = with_parts(built, [], ["A label or holes need Solid, and a look with faces"])
        if self.track_path:
            built = with_parts(built, *self.track(ground, site, rim, thickness / 2, context))
        if self.drape_path and self.look in ("SURFACE", "GRID"):
            shore = site.z_at(self.sea_level) if self.sea else -math.inf
            return self.draped(built, ground, site, shore, context)
        if self.uv_span == "MESH":
            return built
        box = reading.piece.window.uv_box(*elevation.heights.shape[::-1])
        mesh = dataclasses.replace(built.mesh, topology=uv_box.in_uv_box(built.mesh.topology, box))
        return dataclasses.replace(built, mesh=mesh)

    def ground_at(
        self, latitude: float, longitude: float, context: BuildContext
    ) -> tuple[float, float, float]:
        """The point of its surface at that place, in the coordinates of its mesh."""
        ground, site, *_ = self._ground(*self._locate(context))
        if not site.crs:
            raise GridformError("The terrain has no coordinate system. Set Coordinate System")
        x, y = map(float, site.georeference.to_mesh(longitude, latitude))
        if (z := probing.height_at(ground, x, y)) is None:
            raise GridformError(f"The terrain has no ground at {place_name(latitude, longitude)}")
        return x, y, z

    def footprint(self, context: BuildContext) -> tuple[sites.Site, arrays.Floats]:
        """Its site, and the (2, 2) lowest and highest (x, y) of its outline."""
        _, site, rim = self._locate(context)
        return site, sites.bounds(rim)

    def _area(self, context: BuildContext) -> Area | None:
        if self.center.strip():
            return Area(*parse_place(self.center), *self.extent)
        return self.framing_area(context) if is_framed(self) else None

    def _files(self, context: BuildContext) -> elevations.Files:
        names = [name for part in self.file_names.split("|") if (name := part.strip())]
        return elevations.find_files(context.find_file(self.filepath, or_folder=True), names)

    def _locate(self, context: BuildContext) -> tuple[Reading, sites.Site, list[arrays.Floats]]:
        """What was read, where it goes, and the rings of its outline, which has the size."""
        if not (self.image or self.filepath):
            raise GridformError("Choose an elevation file or an image")
        source = self.image or self._files(context)
        reading = self.read_source(source, context, self._area(context), self.resolution)
        width, longer_side = self.print_width * millimetre(context), self.size if self.fit else 0
        placement = placing.place(
            *reading[1:], exaggeration=self.exaggeration, longer_side=longer_side, width=width
        )
        site = sites.Site(placement, reading.piece, reading.measures, reading.crs)
        area = site.rectangle(None if self.sea else site.piece.faced)
        rim = self.outline_rings(site, area, context)
        if self.outline == "RECTANGLE" and not self.sea:
            return reading, site, rim
        return reading, *site.fitted(rim, width, longer_side)

    def _ground(
        self, reading: Reading, site: sites.Site, rim: list[arrays.Floats]
    ) -> tuple[mesh_data.MeshData, sites.Site, list[str], list[str]]:
        """The surface, its site with z counted from the floor, and notes and warnings."""
        samples = ScaledHeights(reading.key, site.piece.heights, site.measures.height)
        if self.outline == "RECTANGLE" and not (self.sea or self.fixed_floor):
            mesh, notes, warnings = self.surface(samples, site, site.placement.z, lambda mesh: mesh)
            return mesh, site, notes, warnings

        def shape(mesh: mesh_data.MeshData) -> mesh_data.MeshData:
            if self.outline != "RECTANGLE":
                mesh = cutting.within(mesh, rim, site)
                if not len(mesh.positions):
                    raise GridformError("There is only no-data inside the outline")
            return self.flooded(mesh, site) if self.sea else mesh

        samples = self.with_sea_floor(samples) if self.sea else samples
        mesh, notes, warnings = self.surface(samples, site, placing.Line(1.0), shape)
        heights = mesh.positions[:, 2]
        site = site.standing_on(self.floor(float(heights.min())))
        heights[:] = site.placement.z.of_heights(heights)
        return mesh, site, notes, warnings
