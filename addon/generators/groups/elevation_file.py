"""The half of terrain that reads: which samples to take, and overrides for every assumption."""

from __future__ import annotations

import dataclasses
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import bpy

from ...blender import elevations
from ...core.cache import remember
from ...core.errors import GridformError
from ...core.terrain import coordinate_systems, placement
from ...core.terrain import elevation as grids
from ...core.terrain.area import Area
from ...core.terrain.units import UNITS
from ...formats.elevation import request
from ...settings.kinds import Choice, Flag, Number, Text, declare
from ..base import BuildContext
from .file_layout import AUTO, FileLayout

_LENGTHS = {
    "METERS": ("Metres", "Metres"),
    "FEET": ("Feet", "International feet, of 0.3048 m"),
    "US_FEET": ("US Feet", "US survey feet, of 1200/3937 m"),
}


class Reading(NamedTuple):
    key: Hashable
    """Stands for `piece` in the cache."""
    elevation: grids.Elevation
    piece: placement.Piece
    measures: placement.Measures

    @property
    def crs(self) -> str:
        """As the file names or implies it. Empty if the samples have no place on a map."""
        crs = dataclasses.replace(self.elevation, unit=self.measures.unit).map
        return crs if self.elevation.cell else ""


@dataclass(frozen=True, kw_only=True)
class ElevationFile(FileLayout):
    crop_start: tuple[int, int] = declare(
        Number(
            "First",
            "First column and row to use, counted from 0 at the north-west corner",
            (0, 0),
            min=0,
            soft_max=4096,
            parts=("Column", "Row"),
            section="Crop",
        )
    )
    crop_size: tuple[int, int] = declare(
        Number(
            "Crop",
            "Number of columns and rows of the file to cover. Zero runs to the edge",
            (0, 0),
            min=0,
            soft_max=4096,
            parts=("Columns", "Rows"),
            section="Crop",
        )
    )
    uv_span: str = declare(
        Choice(
            "UVs",
            "What an image that is draped over the terrain covers",
            "FILE",
            options={
                "FILE": ("Whole File", "The file out to the edges of its cells, whatever the crop"),
                "MESH": ("Mesh", "The crop, from its first sample to its last"),
            },
            section="Crop",
        )
    )
    step: int = declare(
        Number("Step", "Use every nth column and row", 1, min=1, soft_max=32, section="Detail")
    )
    fill_holes: bool = declare(
        Flag("Fill Holes", "Stretch a smooth sheet over no-data", False, section="Detail")
    )
    crs: str = declare(
        Text(
            "Coordinate System",
            "An EPSG code such as EPSG:27700, for files that name no system or the wrong one",
            "",
            section="Reading",
        )
    )
    units: str = declare(
        Choice(
            "Units",
            "Unit of the file's x and y coordinates",
            "AUTO",
            options={
                **AUTO,
                **_LENGTHS,
                "DEGREES": ("Degrees", "Longitude and latitude"),
                "WEB_MERCATOR": ("Web Mercator", "The stretched metres of web maps"),
            },
            section="Reading",
        )
    )
    cell_size: tuple[float, float] = declare(
        Number(
            "Cell Size",
            "Distance between samples: in Units, or in metres if that is Auto. "
            "One number makes square cells, and zeros leave it to the file",
            (0.0, 0.0),
            min=0,
            soft_max=1000,
            parts=("X", "Y"),
            section="Reading",
        )
    )
    height_units: str = declare(
        Choice(
            "Height Units",
            "Unit of the file's heights",
            "AUTO",
            options={
                **AUTO,
                **_LENGTHS,
                "MILLIMETERS": ("Millimetres", "Millimetres"),
                "CENTIMETERS": ("Centimetres", "Centimetres"),
                "KILOMETERS": ("Kilometres", "Kilometres"),
            },
            section="Reading",
            when=lambda holder: holder.height_range[0] == holder.height_range[1],
        )
    )
    height_range: tuple[float, float] = declare(
        Number(
            "Range",
            "Heights in metres of black and white, or of the lowest and highest samples of a file "
            "that holds numbers. If they are equal, the file's own values are used",
            (0.0, 0.0),
            parts=("Low", "High"),
            precision=1,
            section="Reading",
        )
    )
    no_data: str = declare(
        Choice(
            "No-Data",
            "Which samples become holes, besides those that the file declares",
            "AUTO",
            options={
                "AUTO": ("Auto", "Usual markers such as -9999 and -32768"),
                "DECLARED": ("Declared", "No others"),
                "VALUE": ("Value", "Those of a given value"),
            },
            section="Reading",
        )
    )
    no_data_value: float = declare(
        Number(
            "Value",
            "Samples of this value become holes. In an image, black is 0 and white is 1",
            0.0,
            section="Reading",
            when=lambda holder: holder.no_data == "VALUE",
        )
    )

    def read_source(
        self,
        source: elevations.Files | bpy.types.Image,
        context: BuildContext,
        area: Area | None = None,
        resolution: int = 0,
    ) -> Reading:
        """All of `source`, or the `area` of it, with `resolution` samples along its longer side.

        Each stage is remembered, so a slider repeats only those that come after it.
        """
        asked = self.as_request()
        units = UNITS.get(self.units), UNITS.get(self.height_units)
        if area or (isinstance(source, elevations.Files) and len(source.entries) > 1):
            key, elevation = self._joined(source, asked, context, area, resolution)
            cell = (0, 0) if area else self.cell_size
            measures = placement.measure(elevation, None, None, cell, self.height_range)
            measures = measures._replace(notes=())  # each tile has told of its own units
        else:
            key, elevation = self._whole(source, asked, context)
            measures = placement.measure(elevation, *units, self.cell_size, self.height_range)
        window = self._window(*elevation.heights.shape[::-1])
        key = key, window, self.fill_holes
        try:
            piece = remember(
                key, lambda: placement.Piece.of(elevation, window, fill=self.fill_holes)
            )
        except GridformError as error:
            raise GridformError(f"{source.name}: {error}") from None
        return Reading(key, elevation, piece, measures)

    def _whole(
        self,
        source: elevations.Files | bpy.types.Image,
        asked: request.Request,
        context: BuildContext,
    ) -> tuple[Hashable, grids.Elevation]:
        def check_size(columns: int, rows: int) -> None:
            window = self._window(columns, rows)
            step = window.step_within(context.max_vertices)
            context.check_size(window.sample_count, f"Set Step to {step}, crop it")

        key, read = elevations.load_elevation(
            source, dataclasses.replace(asked, on_size=check_size)
        )
        key = key, self.no_data, self.no_data_value, self.crs
        return key, remember(key, lambda: self._without_no_data(self._with_crs(read)))

    def _joined(
        self,
        source: elevations.Files | bpy.types.Image,
        asked: request.Request,
        context: BuildContext,
        area: Area | None,
        resolution: int,
    ) -> tuple[Hashable, grids.Elevation]:
        def describe(blank: grids.Elevation) -> grids.Elevation:
            blank = self._with_crs(blank)
            return dataclasses.replace(blank, unit=UNITS.get(self.units, blank.unit))

        def clean(part: grids.Elevation) -> grids.Elevation:
            return placement.in_metres(self._without_no_data(part), UNITS.get(self.height_units))

        key, tiles = elevations.load_tiles(source, asked)
        reading = self.no_data, self.no_data_value, self.crs, self.units, self.height_units
        sampling = area, resolution if area else 0, context.max_vertices
        key = key, reading, sampling
        return key, remember(key, lambda: tiles.ground(describe, clean, *sampling))

    def _with_crs(self, elevation: grids.Elevation) -> grids.Elevation:
        return coordinate_systems.with_code(elevation, self.crs) if self.crs else elevation

    def _window(self, columns: int, rows: int) -> placement.Window:
        return placement.Window.of((columns, rows), self.crop_start, self.crop_size, self.step)

    def _without_no_data(self, elevation: grids.Elevation) -> grids.Elevation:
        if self.no_data == "VALUE":
            return elevation.without(self.no_data_value)
        return elevation.without_usual_no_data() if self.no_data == "AUTO" else elevation
