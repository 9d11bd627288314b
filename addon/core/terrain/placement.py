"""From a grid as it was read to the part that is meshed, its true measures, and its place."""

import dataclasses
import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, by_cell
from ..axes import Axes, Axis
from ..errors import GridformError
from ..mesh.lattice import UVBox
from . import coordinate_systems
from .elevation import Elevation, height_range
from .filling import fill_holes
from .relief import complete_cells
from .units import (
    DEGREES,
    EARTH,
    METRES,
    Unit,
    ground_metres,
    guess_unit,
    latitude,
    length_unit,
)

_RELIEF_WITHOUT_CELL_SIZE = 1 / 5  # of the width
_HIGHER_THAN_EARTH = 11_000  # metres, even for depths that are stored as positive numbers
_LARGEST = 1e18  # coordinate whose square is still a float32


class Window(NamedTuple):
    """The columns and rows of a file that are used. Rows count from the north."""

    columns: range
    rows: range

    @classmethod
    def of(
        cls, size: tuple[int, int], start: tuple[int, int], extent: tuple[int, int], step: int
    ) -> "Window":
        """An `extent` of 0 runs to the edge."""
        sides = zip(size, start, extent, strict=True)
        return cls(*(range(count)[first:][: most or None : step] for count, first, most in sides))

    @property
    def sample_count(self) -> int:
        return len(self.columns) * len(self.rows)

    def step_within(self, limit: int) -> int:
        """The least step that leaves no more than `limit` samples."""
        return next(
            step
            for step in itertools.count(self.rows.step)
            if Window(*(range(r.start, r.stop, step) for r in self)).sample_count <= limit
        )

    def uv_box(self, columns: int, rows: int) -> UVBox:
        """Where its south-west and north-east samples are, on an image of a file of this size."""
        west, east = ((self.columns[end] + 0.5) / columns for end in (0, -1))
        north, south = (1 - (self.rows[end] + 0.5) / rows for end in (0, -1))
        return (west, south), (east, north)


@dataclass(frozen=True, eq=False)
class Piece:
    """The samples in a window."""

    heights: Floats
    """(rows, columns) in the file's own unit, from the south, as `relief` takes them."""
    window: Window
    range: tuple[float, float]
    hole_count: int
    """Before any filling."""
    faced: Window
    """The part of `window` that has faces."""
    faced_range: tuple[float, float]
    """Without the samples that are in no face."""

    @classmethod
    def of(cls, elevation: Elevation, window: Window, *, fill: bool) -> "Piece":
        if not window.sample_count:
            size = elevation.heights.shape[::-1]
            raise GridformError("The crop starts outside the {:,} × {:,} samples".format(*size))
        columns, rows = (slice(side.start, side.stop, side.step) for side in window)
        heights, faced = elevation.heights[rows, columns], window
        known = ~np.isnan(heights)
        hole_count = known.size - int(np.count_nonzero(known))
        if fill and 0 < hole_count < known.size:
            heights, known = fill_holes(heights), np.ones_like(known)
        extremes = faced_range = height_range(heights)
        if hole_count or min(known.shape) < 2:
            cells = complete_cells(known)
            used = (np.flatnonzero(cells.any(axis=axis)) for axis in (0, 1))
            faced = Window(*(side[i[0] : i[-1] + 2] for side, i in zip(window, used, strict=True)))
            faced_range = height_range(heights[by_cell(np.pad(cells, 1), np.logical_or)])
        return cls(heights[::-1], window, extremes, hole_count, faced, faced_range)

    @property
    def nbytes(self) -> int:
        return self.heights.nbytes

    def place_of(self, value: float) -> tuple[int, int]:
        """The file's column and row of the first sample that has it."""
        row, column = divmod(int((self.heights[::-1] == value).argmax()), self.heights.shape[1])
        return self.window.columns[column], self.window.rows[row]


class Line(NamedTuple):
    """The function `scale` * value + `offset`."""

    scale: float
    offset: float = 0.0

    def at(self, value: float) -> float:
        return self.scale * value + self.offset

    def of_heights(self, heights: Floats) -> Floats:
        """In float32. Subtracting first keeps the relief of a high plateau from rounding away."""
        if abs(self.offset) >= 1e30 * abs(self.scale):
            return heights * np.float32(self.scale) + np.float32(self.offset)
        result = heights + np.float32(self.offset / self.scale)
        result *= np.float32(self.scale)
        return result

    def after(self, inner: "Line") -> "Line":
        return Line(self.scale * inner.scale, self.at(inner.offset))

    def inverse(self) -> "Line":
        scale = self.scale or 1.0
        return Line(1 / scale, -self.offset / scale)


class Measures(NamedTuple):
    """What the numbers in a file stand for."""

    east: Line
    north: Line
    """From a column and a row to map coordinates."""
    unit: Unit | None
    """Of those coordinates. None if they only count cells."""
    cell_metres: tuple[float, float] | None
    """The size of a cell on the ground, if the user has given one to replace that on the map."""
    height: Line
    """From a sample to a true height."""
    is_in_metres: bool
    """Whether true heights are."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def measure(
    elevation: Elevation,
    unit: Unit | None = None,
    height_unit: Unit | None = None,
    cell: tuple[float, float] = (0, 0),
    heights: tuple[float, float] = (0, 0),
) -> Measures:
    """Each argument that is given overrides the file, and what neither gives is assumed.

    `cell` is in `unit` if there is one, and otherwise in metres.
    """
    given = (cell[0] or cell[1], cell[1] or cell[0]) if any(cell) else None
    cell_metres = None if unit else given
    map_cell = (elevation.cell or given) if cell_metres else (given or elevation.cell)
    (west, north), (dx, dy) = elevation.north_west, map_cell or (1.0, 1.0)
    rows, columns = elevation.heights.shape
    unit, notes, warnings = unit or elevation.unit, [], []
    if not elevation.cell:
        north = dy * (rows - 1)
    elif not unit:
        x_range, y_range = (west, west + dx * (columns - 1)), (north - dy * (rows - 1), north)
        unit = guess_unit(x_range, y_range, max(dx, dy), elevation.range[1] - elevation.range[0])
        notes.append(f"Assumed that coordinates are in {unit.name}")

    is_in_metres, height_unit = True, height_unit or elevation.height_unit
    height = Line((height_unit or unit or METRES).metres)
    if heights[0] != heights[1]:
        low, high = (0.0, 1.0) if elevation.is_brightness else elevation.range
        scale = (heights[1] - heights[0]) / (high - low or 1)
        height = Line(scale, heights[0] - scale * low)
    elif elevation.is_brightness and not height_unit:
        height, is_in_metres = Line(1.0), False
        notes.append("Black is 0 and white is 1, until Range is set")
    elif height_unit:
        notes.append(f"Heights are in {height_unit.name}")
    elif unit or given:
        notes.append(f"Assumed that heights are in {length_unit(height.scale).name}")
        if elevation.globe == EARTH and (top := height.at(elevation.range[1])) > _HIGHER_THAN_EARTH:
            warnings.append(
                f"{top:,.0f} m is higher than any ground on Earth. Set Height Units or Range"
            )
    else:
        is_in_metres = False
    # Surveys often name a system of depths, and then store heights.
    if elevation.says_depth and heights[0] == heights[1] and sum(elevation.range) > 0:
        height = Line(-height.scale)
        notes.append("Assumed that the values are depths, which go down")
    unit = (unit or METRES) if map_cell else None
    lines = Line(dx, west), Line(-dy, north)
    return Measures(*lines, unit, cell_metres, height, is_in_metres, tuple(notes), tuple(warnings))


def in_metres(elevation: Elevation, height_unit: Unit | None) -> Elevation:
    """With its heights as `measure` takes them, so that tiles in different units can be joined."""
    measures = measure(elevation, height_unit=height_unit)
    if measures.height.scale != 1:
        heights = elevation.heights * np.float32(measures.height.scale)
        elevation = dataclasses.replace(elevation, heights=heights)
    return elevation.noting(*measures.notes).warning(*measures.warnings)


@dataclass(frozen=True)
class Placement:
    """From a column, a row and a true height to mesh coordinates."""

    x: Line
    y: Line
    z: Line
    cell_metres: tuple[float, float]
    latitude: float | None
    longer_side: float
    is_scaled: bool

    def coordinates(self, window: Window) -> tuple[Floats, Floats]:
        """x of each column and y of each row, both ascending."""
        columns, rows = (np.arange(side.start, side.stop, side.step) for side in window)
        return self.x.scale * columns + self.x.offset, self.y.scale * rows[::-1] + self.y.offset

    def true_axes(self, measures: Measures) -> Axes:
        unit = measures.unit
        if unit == DEGREES:
            x_name, y_name = "Longitude (°)", "Latitude (°)"
        else:
            x_name, y_name = (
                (f"{n} ({unit.symbol})" for n in ("Easting", "Northing")) if unit else "xy"
            )
        return (
            Axis(x_name, *measures.east.after(self.x.inverse())),
            Axis(y_name, *measures.north.after(self.y.inverse())),
            Axis("Elevation (m)" if measures.is_in_metres else "Height", *self.z.inverse()),
        )


def place(
    elevation: Elevation,
    piece: Piece,
    measures: Measures,
    *,
    exaggeration: float = 1.0,
    longer_side: float = 0.0,
    width: float = 0.0,
) -> Placement:
    """In metres, or scaled to a `width` or else a `longer_side`, with its lowest point at 0."""
    is_scaled = bool(width or longer_side)
    # Terrains of one area line up, however much of it each one's files cover.
    is_of_faces = bool(width or (longer_side and not elevation.area))
    columns, rows = piece.faced if is_of_faces else piece.window
    middle_column, middle_row = ((side[0] + side[-1]) / 2 for side in (columns, rows))
    if elevation.area:
        middle_column, middle_row = measures.east.inverse().offset, measures.north.inverse().offset
    dx, dy, degrees = _cell_on_ground(elevation, measures, measures.north.at(middle_row))
    spans = dx * (columns[-1] - columns[0]), dy * (rows[-1] - rows[0])
    scale = width / spans[0] or longer_side / max(spans) or 1.0

    z_scale = scale * exaggeration
    if is_scaled and not measures.unit:
        relief = abs(measures.height.scale) * (elevation.range[1] - elevation.range[0])
        z_scale *= _RELIEF_WITHOUT_CELL_SIZE * (elevation.heights.shape[1] - 1) / (relief or 1)
    low, high = sorted(map(measures.height.at, piece.faced_range))
    z = Line(z_scale, -z_scale * low if is_scaled else 0.0)
    reach = max(abs(z.at(low)), abs(z.at(high)), scale * max(spans))
    if not max(reach, abs(z_scale * measures.height.scale)) < _LARGEST:
        raise GridformError(f"The mesh would reach {reach:.3g} units, which is too large")
    if not scale * min(dx, dy) > 1 / _LARGEST:
        raise GridformError(f"A cell would be {scale * min(dx, dy):.3g} units, which is too small")
    x = Line(scale * dx, -scale * dx * middle_column)
    y = Line(-scale * dy, scale * dy * middle_row)
    return Placement(x, y, z, (dx, dy), degrees, scale * max(spans), is_scaled)


def _cell_on_ground(
    elevation: Elevation, measures: Measures, y: float
) -> tuple[float, float, float | None]:
    """Its sides in metres at map coordinate `y`, and the latitude if they depend on it."""
    unit = measures.unit or METRES
    degrees = latitude(unit, y)
    if measures.cell_metres:
        return *measures.cell_metres, degrees
    if abs(degrees or 0) >= 90:
        raise GridformError(f"Its middle, at y = {y:g}, is no latitude. Set Units")
    if elevation.is_mercator and unit == elevation.unit:
        east, north, degrees = coordinate_systems.mercator_scale(elevation.crs, y, elevation.globe)
    else:
        east, north = ground_metres(unit, y, elevation.globe)
    return measures.east.scale * east, -measures.north.scale * north, degrees
