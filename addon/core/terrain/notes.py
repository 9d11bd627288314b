"""Tells the user what was read from an elevation file, and what was assumed."""

from .area import place_name
from .elevation import Elevation
from .placement import Measures, Piece, Placement
from .units import DEGREES, EARTH

_LONGEST_CRS = 48


def describe(
    elevation: Elevation, piece: Piece, measures: Measures, placement: Placement, *, filled: bool
) -> list[str]:
    """A line for each fact."""
    rows, columns = elevation.heights.shape
    lines = [f"{elevation.format}, {columns:,} × {rows:,} samples"]
    if piece.heights.shape != (rows, columns):
        lines.append("Using {:,} × {:,} of them".format(*map(len, piece.window)))
    if area := elevation.area:
        place = place_name(area.latitude, area.longitude)
        lines.append(f"{_rounded(area.width)} × {_rounded(area.height)} km around {place}")
    elif crs := elevation.crs:
        name = crs.split('"')[1] if '"' in crs else crs  # well-known text starts with its name
        lines.append(f"Coordinate system: {name[:_LONGEST_CRS]}")
    low, high = sorted(map(measures.height.at, piece.range))
    lines.append(
        f"Heights {_rounded(low)} to {_rounded(high)}{' m' if measures.is_in_metres else ''}"
    )
    summit = piece.place_of(piece.range[measures.height.scale > 0])
    lines.append("Highest sample: column {}, row {}".format(*summit))
    if elevation.cell and not area:
        lines += _whereabouts(piece, measures)
    cells = "Cells {} × {} m".format(*map(_rounded, placement.cell_metres))
    if measures.cell_metres:
        lines.append(f"{cells}, as given")
    elif measures.unit:
        cells += f", from {measures.unit.name}" if measures.unit.name != "metres" else ""
        latitude = placement.latitude
        lines.append(cells if latitude is None else f"{cells} at latitude {latitude:.2f}°")
    elif placement.is_scaled:
        lines.append("No cell size: assumed a relief of a fifth of the width")
    else:
        lines.append("No cell size: assumed cells of 1")
    if placement.latitude is not None and elevation.globe != EARTH:
        lines.append(f"On a globe with a radius of {_rounded(elevation.globe.radius / 1000)} km")
    if piece.hole_count:
        lines.append(f"No-data samples {'filled' if filled else 'left out'}: {piece.hole_count:,}")
    return [*lines, *elevation.notes, *measures.notes]


def _whereabouts(piece: Piece, measures: Measures) -> list[str]:
    """What it takes to find a place on the map."""
    columns, rows = piece.window
    west, east = (_rounded(measures.east.at(columns[end]), 6) for end in (0, -1))
    south, north = (_rounded(measures.north.at(rows[end]), 6) for end in (-1, 0))
    x, y = ("Longitude", "Latitude") if measures.unit == DEGREES else "XY"
    return [f"{x} {west} to {east}", f"{y} {south} to {north}"]


def _rounded(number: float, digits: int = 4) -> str:
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e9 else f"{number:.{digits}g}"
