"""Terrain from an elevation file or a height-map image."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from typing import Any

from ..blender import elevations, images
from ..blender.scene.units import millimetres_per_unit
from ..core.axes import Axes
from ..core.cache import remember
from ..core.errors import GridformError
from ..core.mesh import mesh_data, solid, uv_box
from ..core.terrain import adaptive, probing, relief
from ..core.terrain import notes as terrain_notes
from ..core.terrain import placement as placing
from ..core.terrain.area import Area, parse_place, place_name
from ..formats.elevation import ARCHIVES, RASTERS, RAW, SRTM, USUAL_IMAGES, USUAL_TEXT
from ..settings.kinds import Datablock, FilePath, Flag, Number, Text, declare
from .base import BuildContext, Built, Generator
from .groups.elevation_file import ElevationFile, Reading
from .groups.looks import Looks, colormap_setting, upright

_AUTOMATIC_BASE = 1 / 40  # of the longer side


@dataclass(frozen=True, kw_only=True)
class Terrain(ElevationFile, Looks, Generator):
    """Add terrain from an elevation file or a height-map image."""

    kind = "terrain"
    label = "Terrain"
    icon = "RNDCURVE"
    file_label = "Terrain (.tif, .asc, .hgt, .png, .zip...)"
    file_extensions = (*USUAL_IMAGES, *RAW, *USUAL_TEXT, *SRTM, *RASTERS, *ARCHIVES)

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
            parts=("East-West", "North-South"),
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
            when=lambda holder: bool(holder.center),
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
    max_error: float = declare(
        Number(
            "Max Error",
            "Use fewer, larger triangles that stay within this height of every sample that Step "
            "keeps: in metres, or the file's own values, before exaggeration. Zero keeps them all",
            0.0,
            min=0,
            soft_max=100,
            section="Detail",
        )
    )
    max_triangles: int = declare(
        Number(
            "Triangles",
            "Most triangles in the surface, even if that is over Max Error. Zero sets no budget",
            0,
            min=0,
            soft_max=1_000_000,
            section="Detail",
        )
    )
    colormap: str = declare(colormap_setting("TERRAIN"))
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
            "Thickness below the lowest point, in millimetres of the scene's units, which a width "
            "given at export does not scale. Zero makes it a fortieth of the longer side",
            0.0,
            min=0,
            soft_max=50,
            precision=1,
            section="Print",
            # Under a terrain of metres, the mesh itself would have a base as thin as paper.
            when=lambda holder: holder.solid and bool(holder.print_width or holder.base_thickness),
            caption=lambda holder: "" if holder.base_thickness else "A fortieth of the longer side",
        )
    )

    @property
    def needs_file(self) -> bool:
        return not self.image

    def inputs(self, context: BuildContext) -> object:
        millimetre = _millimetre(context) if self.print_width or self.base_thickness else None
        inputs = (millimetre, images.image_state(self.image)) if self.image else millimetre
        return self.with_scales(inputs, context)

    def build(self, context: BuildContext) -> Built:
        reading, placement = self._locate(context)
        axes = placement.true_axes(reading.measures)
        mesh, notes, warnings = self._surface(reading, placement)
        mesh, base = self._closed(mesh, placement, context, axes) if self.solid else (mesh, ())
        built = self.styled(
            mesh,
            context=context,
            axes=axes,
            z_scale=placement.z.scale,
            z_offset=placement.z.offset,
            notes=(
                *terrain_notes.describe(*reading[1:], placement, filled=self.fill_holes),
                *notes,
            ),
            warnings=(*reading.elevation.warnings, *reading.measures.warnings, *warnings),
        )
        mesh = built.mesh
        if self.uv_span == "FILE":
            box = reading.piece.window.uv_box(*reading.elevation.heights.shape[::-1])
            mesh = dataclasses.replace(mesh, topology=uv_box.in_uv_box(mesh.topology, box))
        origin = axes[0].offset, axes[1].offset  # doubles, unlike a location
        properties = {"crs": reading.elevation.crs, "crs_origin": origin}
        return dataclasses.replace(
            built, mesh=mesh, base=base, aspect="RELIEF", properties=properties
        )

    def ground_at(
        self, latitude: float, longitude: float, context: BuildContext
    ) -> tuple[float, float, float]:
        """The point of its surface at that place, in the coordinates of its mesh."""
        reading, placement = self._locate(context)
        if not (on_globe := reading.georeference(placement.true_axes(reading.measures))):
            raise GridformError("The terrain has no coordinate system. Set Coordinate System")
        x, y = map(float, on_globe.to_mesh(longitude, latitude))
        if (z := probing.height_at(self._surface(reading, placement)[0], x, y)) is None:
            raise GridformError(f"The terrain has no ground at {place_name(latitude, longitude)}")
        return x, y, z

    def _area(self, context: BuildContext) -> Area | None:
        return Area(*parse_place(self.center), *self.extent) if self.center.strip() else None

    def _files(self, context: BuildContext) -> elevations.Files:
        names = [name for part in self.file_names.split("|") if (name := part.strip())]
        return elevations.find_files(context.find_file(self.filepath, or_folder=True), names)

    def _locate(self, context: BuildContext) -> tuple[Reading, placing.Placement]:
        if not (self.image or self.filepath):
            raise GridformError("Choose an elevation file or an image")
        source = self.image or self._files(context)
        reading = self.read_source(source, context, self._area(context), self.resolution)
        return reading, placing.place(
            *reading[1:],
            exaggeration=self.exaggeration,
            longer_side=self.size if self.fit else 0,
            width=self.print_width * _millimetre(context),
        )

    def _surface(
        self, reading: Reading, placement: placing.Placement
    ) -> tuple[mesh_data.MeshData, list[str], list[str]]:
        """The mesh, with notes and warnings about it."""
        piece, height = reading.piece, reading.measures.height
        x, y = placement.coordinates(piece.window)
        z = placement.z.after(height)
        if not (self.max_error or self.max_triangles):
            return relief.relief(x, y, z.of_heights(piece.heights)), [], []
        for_budget = bool(self.max_triangles)
        key = "mesher", reading.key, for_budget
        mesh, error = remember(
            key, lambda: adaptive.Mesher(piece.heights, for_budget=for_budget)
        ).mesh(
            x,
            y,
            max_error=self.max_error / abs(height.scale),
            max_triangles=self.max_triangles,
            z_scale=z.scale,
            z_offset=z.offset,
        )
        count, unit = len(mesh.topology.face_starts), " m" if reading.measures.is_in_metres else ""
        note = f"{count:,} triangles, with an error of {error * abs(height.scale):.4g}{unit}"
        warning = f"The outline and holes alone need {count:,} triangles"
        return mesh, [note], [warning] if 0 < self.max_triangles < count else []

    def _closed(
        self,
        mesh: mesh_data.MeshData,
        placement: placing.Placement,
        context: BuildContext,
        axes: Axes,
    ) -> tuple[mesh_data.MeshData, tuple[float, ...]]:
        """The solid, and its `Built.base`."""
        thickness = self.base_thickness * _millimetre(context)
        thickness = thickness or _AUTOMATIC_BASE * placement.longer_side
        lowest = float(mesh.positions[:, 2].min())
        closed = solid.solidify(mesh, lowest - upright(thickness, context, axes))
        base = float(closed.positions[-1, 2]), lowest, self.base_thickness
        return closed, base if self.base_thickness else ()


def _millimetre(context: BuildContext) -> float:
    """In scene units."""
    return 1 / millimetres_per_unit(context.scene)
