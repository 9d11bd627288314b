"""One ground from many tiles, whatever their cells and coordinate systems. The finer wins."""

import dataclasses
import functools
import math

import numpy as np
from rasterio.crs import CRS
from rasterio.enums import Resampling
from rasterio.io import MemoryFile
from rasterio.transform import Affine
from rasterio.vrt import WarpedVRT

from ..arrays import Floats
from ..errors import GridformError
from .area import Area, place_name
from .elevation import Elevation, as_heights
from .georeference import WGS_84, nearest_turn, transformed
from .tiles import MapGrid, Tile, joined, overlap, shared_overviews
from .units import DEGREES, EARTH, METRES, WEB_MERCATOR

USUAL_MOST_SAMPLES = 2049**2
_NO_MAP = 'LOCAL_CS["Unknown",UNIT["metre",1]]'  # GDAL warps only what has a coordinate system
_MARGIN = 3  # cells, for the kernel
_TOLERANCE = 0.01  # of a cell. GDAL's usual eighth leaves creases that show in shaded relief.
_OUTLINE_POINTS = 17


def around(tiles: list[Tile], area: Area, resolution: int, most: int) -> Elevation:
    """The ground of `area`, true in scale and north, in no more than `most` samples.

    Its longer side has `resolution` samples, or if that is 0, as many as the finest tile there.
    """
    for tile in tiles:
        if not tile.grid.crs or tile.blank.globe != EARTH:
            raise GridformError(
                f"{tile.name} does not say where on Earth it is, so Center cannot be found in it. "
                "Set Coordinate System, or clear Center"
            )
    width, height = 1000 * area.width, 1000 * area.height
    corner = Affine.translation(-width / 2, height / 2)
    lattices = _lattices(tiles, MapGrid(area.crs, corner @ Affine.scale(width, -height), 1, 1))
    if not any(_holds_middle(lattice, area) for lattice in lattices):
        place = place_name(area.latitude, area.longitude)
        raise GridformError(f"Center {place} is outside the files, which cover {_coverage(tiles)}")
    own = min(_cell_on(area.crs, lattice, (0, 0)) for lattice in lattices)
    cell = max(width, height) / max(resolution - 1, 1) if resolution else own
    most = most if resolution else min(most, USUAL_MOST_SAMPLES)
    step = 1 if resolution else 2  # an odd count puts a vertex at the middle
    cell = max(cell, math.sqrt(width * height / most), 2 * max(width, height) / most)
    while True:
        across, down = (step * max(round(side / cell / step), 1) for side in (width, height))
        if (across + 1) * (down + 1) <= max(most, 9):
            break
        cell *= 1.001
    cells = Affine.scale(width / across, -height / down) @ Affine.translation(-0.5, -0.5)
    grid = MapGrid(area.crs, corner @ cells, across + 1, down + 1)
    ground = dataclasses.replace(_ground(tiles, grid), unit=METRES, is_mercator=False, area=area)
    return ground.noting(*_resampling_note(own, cell))


def whole(tiles: list[Tile], most: int) -> Elevation:
    """All of them, north up, on the map and the cells of the finest if `most` samples allow."""
    unmapped = [tile.name for tile in tiles if not tile.grid.crs]
    if 0 < len(unmapped) < len(tiles):
        raise GridformError(
            f"{unmapped[0]} has no coordinate system, unlike the others. Set Coordinate System"
        )
    first = tiles[0].grid
    middle = first.transform @ (first.columns / 2, first.rows / 2)
    finest = min(tiles, key=lambda tile: float(f"{_cell_on(first.crs, [tile], middle):.6g}"))
    crs, own = finest.grid.crs, finest.grid.transform
    sides = math.hypot(own.a, own.d), math.hypot(own.b, own.e)
    lattice = Affine.translation(own.c, own.f) @ Affine.scale(sides[0], -sides[1])
    x, y = np.stack([_outline(tile.grid, crs) for tile in tiles], axis=1)
    if finest.blank.unit == DEGREES:
        x = _side_by_side(x)
    (west, east), (north, south) = (
        (round(np.nanmin(side)), round(np.nanmax(side))) for side in ~lattice @ (x, y)
    )
    grid = MapGrid(crs, lattice, 0, 0).window(range(west, east), range(north, south))
    count = max(math.isqrt(grid.columns * grid.rows // most), 1)
    if count > max(finest.grid.columns, finest.grid.rows):  # it would be lost in one cell
        raise GridformError(
            "The files are too far apart, or too unlike in their cells, to make one terrain. "
            "Set Center, or choose fewer"
        )
    while -(-grid.columns // count) * -(-grid.rows // count) > most:
        count += 1
    columns, rows = -(-grid.columns // count), -(-grid.rows // count)
    grid = MapGrid(crs, grid.transform @ Affine.scale(count), columns, rows)
    ground = _ground([finest, *(tile for tile in tiles if tile is not finest)], grid)
    return ground.noting(*_resampling_note(1, count))


def _resampling_note(own: float, cell: float) -> list[str]:
    if cell > 1.1 * own:
        return [f"Averaged down: cells are {cell / own:.1f} times as wide as in the files"]
    return [f"Smoothly upsampled {own / cell:.1f} times"] if cell < own / 1.1 else []


def _ground(tiles: list[Tile], grid: MapGrid) -> Elevation:
    middle = grid.transform @ (grid.columns / 2, grid.rows / 2)
    lattices = sorted(_lattices(tiles, grid), key=lambda each: _cell_on(grid.crs, each, middle))
    heights = _resampled(lattices[0], grid, is_alone=len(lattices) == 1)
    for lattice in lattices[1:]:
        columns, rows = range(grid.columns), range(grid.rows)
        if lattice[0].grid.crs == grid.crs:  # many unaligned tiles cost no more than their area
            columns, rows = map(overlap, (columns, rows), _span(grid, _corners(lattice)))
        part = heights[rows.start : max(rows.stop, 0), columns.start : max(columns.stop, 0)]
        if (gaps := np.isnan(part)).any():
            found = _resampled(lattice, grid.window(columns, rows), is_alone=False)
            np.copyto(part, found, where=gaps)
    used = {id(tile.blank): tile.blank for lattice in lattices for tile in lattice}
    formats = ", ".join(sorted({blank.format for blank in used.values()}))
    return dataclasses.replace(
        tiles[0].blank,
        heights=heights,
        format=f"{len(used):,} tiles ({formats})" if len(used) > 1 else formats,
        crs=grid.crs,
        cell=(grid.transform.a, -grid.transform.e),
        north_west=grid.transform @ (0.5, 0.5),
        notes=tuple(dict.fromkeys(note for blank in used.values() for note in blank.notes)),
    )


def _outline(grid: MapGrid, crs: str) -> Floats:
    """(2, points) all over `grid`, on another map."""
    x, y = grid.points(_OUTLINE_POINTS)
    return np.reshape((x, y) if crs == grid.crs else transformed(grid.crs, crs, x, y), (2, -1))


def _corners(tiles: list[Tile]) -> Floats:
    return np.hstack([np.reshape(tile.grid.points(), (2, -1)) for tile in tiles])


def _side_by_side(longitudes: Floats) -> Floats:
    """(tiles, points), each tile moved by whole turns so that the widest gap is outside them."""
    wide = np.nanmax(longitudes, axis=1) - np.nanmin(longitudes, axis=1) > 180
    middles = np.nanmean(longitudes, axis=1)
    order = np.sort(middles % 360)
    gaps = np.diff(order, prepend=order[-1] - 360)
    if wide.any() or np.ptp(middles) <= 360 - gaps.max() + 1e-6:
        return longitudes
    middle = order[gaps.argmax()] + (360 - gaps.max()) / 2
    return longitudes + (nearest_turn(middles, middle) - middles)[:, None]


def _reach(target: MapGrid, tile: Tile) -> Floats:
    """(2, points) all over `target`, on the map of `tile`, with longitudes in one piece."""
    x, _ = reach = _outline(target, tile.grid.crs)
    if tile.blank.unit == DEGREES and target.crs != tile.grid.crs:
        x[:] = nearest_turn(x, x[len(x) // 2])
        for pole in (-90, 90) if np.ptp(x) > 180 else ():
            place = transformed(WGS_84, target.crs, np.zeros(()), np.array(pole))
            across, down = ~target.transform @ place
            if 0 <= across <= target.columns and 0 <= down <= target.rows:
                reach = np.hstack([reach, [x[len(x) // 2] + np.array([-180, 180]), [pole, pole]]])
    return reach[:, np.isfinite(reach).all(axis=0)]


def _span(grid: MapGrid, points: Floats) -> tuple[range, range]:
    """The columns and rows around `points`, which may lie beyond `grid`."""
    across, down = (
        range(math.floor(side.min() - margin), math.ceil(side.max() + margin))
        for side in ~grid.transform @ tuple(points)
        for margin in [_MARGIN + 0.005 * np.ptp(side)]  # an edge curves between the points
    )
    return across, down


def _turned(tile: Tile, target: MapGrid) -> tuple[Tile, tuple[float, ...]]:
    """On a map that does not end inside `target`, and the shifts in x at which it lies there."""
    if tile.blank.unit == DEGREES:
        return tile, (0, -360, 360)
    is_mercator = tile.blank.is_mercator or tile.blank.unit == WEB_MERCATOR
    if not (is_mercator and (far_side := _far_side(tile.grid.crs, target))):
        return tile, (0,)
    crs, half_turn = far_side
    return tile._replace(grid=tile.grid._replace(crs=crs)), (half_turn, -half_turn)


@functools.lru_cache(maxsize=8)
def _far_side(mercator: str, target: MapGrid) -> tuple[str, float] | None:
    """If its edge runs through `target`: the Mercator map centred on that, and half its width."""
    if mercator == target.crs or not np.ptp(_outline(target, mercator)[0]) > 5 * EARTH.radius:
        return None
    terms = CRS.from_user_input(mercator).to_dict()
    crs = CRS.from_dict(terms | {"lon_0": terms.get("lon_0", 0) + 180}).to_wkt()
    return crs, float(transformed(mercator, crs, np.array(1e6), np.zeros(()))[0]) - 1e6


def _lattices(tiles: list[Tile], target: MapGrid) -> list[list[Tile]]:
    """The tiles that reach into `target`, in groups whose cells coincide."""
    lattices: list[list[Tile]] = []
    reaches: dict[str, Floats] = {}
    for tile in tiles:
        tile, turns = _turned(tile, target)
        if (crs := tile.grid.crs) not in reaches:
            reaches[crs] = _reach(target, tile)
        for turn in turns:
            grid = tile.grid._replace(transform=Affine.translation(turn, 0) @ tile.grid.transform)
            columns, rows = _span(grid, reaches[crs]) if reaches[crs].size else (range(0),) * 2
            if overlap(columns, range(grid.columns)) and overlap(rows, range(grid.rows)):
                if not (same := next((g for g in lattices if grid.offset_in(g[0].grid)), [])):
                    lattices.append(same)
                same.append(tile._replace(grid=grid))
    return lattices


def _holds_middle(lattice: list[Tile], area: Area) -> bool:
    crs, edge = lattice[0].grid.crs, 1e-6
    x, y = map(float, transformed(area.crs, crs, np.zeros(()), np.zeros(())))
    return any(
        -edge <= column <= tile.grid.columns + edge and -edge <= row <= tile.grid.rows + edge
        for tile in lattice
        for column, row in [~tile.grid.transform @ (x, y)]
    )


def _coverage(tiles: list[Tile]) -> str:
    longitude, latitude = np.stack([_outline(tile.grid, WGS_84) for tile in tiles], axis=1)
    longitude = _side_by_side(longitude)
    south_west, north_east = (
        place_name(float(end(latitude)), float(nearest_turn(np.array(end(longitude)), 0)))
        for end in (np.nanmin, np.nanmax)
    )
    return f"{south_west} to {north_east}"


def _cells_crossed(
    lattice: list[Tile], crs: str, start: tuple[float, float], step: Floats
) -> Floats:
    """(2, 2): the columns and rows of `lattice` passed in a step along x, and in one along y."""
    own = lattice[0].grid
    x, y = start[0] + np.array([0, step[0], 0]), start[1] + np.array([0, 0, step[1]])
    if crs != own.crs:
        x, y = transformed(crs, own.crs, x, y)
        x = nearest_turn(x, x[0]) if lattice[0].blank.unit == DEGREES else x
    cells = np.array(~own.transform @ (x, y))
    return cells[:, 1:] - cells[:, :1]


def _cell_on(crs: str, lattice: list[Tile], place: tuple[float, float]) -> float:
    """The side of a square as large as one of its cells at `place`, on the map of `crs`."""
    (a, b), (c, d) = 1e3 * _cells_crossed(lattice, crs, place, np.full(2, 1e-3))
    # Cells of longitude narrow to nothing at a pole, and tell no more there.
    narrow, wide = sorted((math.hypot(a, b), math.hypot(c, d)), reverse=True)
    return 1 / math.sqrt(min(narrow, 4 * wide) * wide) if wide > 0 else math.inf


def _resampled(lattice: list[Tile], target: MapGrid, *, is_alone: bool) -> Floats:
    """The tiles are joined before they are warped, so that their borders leave no trace."""
    own = lattice[0].grid
    if target.offset_in(own):
        return joined(lattice, target)
    columns, rows = _span(own, _reach(target, lattice[0]))
    x, y = _corners(lattice)
    covered = (range(round(min(side)), round(max(side))) for side in ~own.transform @ (x, y))
    source = own.window(*map(overlap, (columns, rows), covered))
    middle = target.transform @ (target.columns / 2, target.rows / 2)
    step = np.array([target.transform.a, target.transform.e])
    ratios = np.nan_to_num(np.hypot(*_cells_crossed(lattice, target.crs, middle, step).T), nan=1)
    if smaller := shared_overviews(lattice, ratios.min() / 4):  # they may be mere picks of samples
        return _resampled(smaller, target, is_alone=is_alone)
    bins = (
        max(int(min(ratios[0] + 0.1, 2 * len(columns) / target.columns)), 1),
        max(int(ratios[1] + 0.1), 1),
    )
    heights = joined(lattice, source, bins)
    cells = source.transform @ Affine.scale(*bins)
    crs, (longitudes, _) = own.crs, source.points()
    if lattice[0].blank.unit == DEGREES and crs != target.crs and abs(longitudes).max() > 180:
        terms = CRS.from_user_input(crs).to_dict()
        crs = CRS.from_dict(terms | {"lon_wrap": float(longitudes.mean())}).to_wkt()
    kernel = Resampling.cubic if ratios.max() < 0.75 else Resampling.bilinear
    if is_alone or min(heights.shape) < 2:
        return _warped(heights, crs, cells, target, kernel)
    # GDAL levels off the outer half of a border cell, which would be a step to the next lattice.
    sloping_on = np.pad(heights, 1, "reflect", reflect_type="odd")
    result = _warped(sloping_on, crs, cells @ Affine.translation(-1, -1), target, kernel)
    result[np.isnan(_warped(heights, crs, cells, target, Resampling.nearest))] = np.nan
    return result


def _warped(
    heights: Floats, crs: str, cells: Affine, target: MapGrid, kernel: Resampling
) -> Floats:
    rows, columns = heights.shape
    no_data = np.nan if np.isnan(heights.min()) else None  # GDAL is quicker without
    with MemoryFile() as file:
        with file.open("GTiff", columns, rows, 1, dtype="float32", transform=cells) as source:
            source.write(heights[None])
        with (
            file.open() as source,
            WarpedVRT(
                source,
                src_crs=crs or _NO_MAP,
                src_transform=cells,
                src_nodata=no_data,
                crs=target.crs or _NO_MAP,
                transform=target.transform,
                width=target.columns,
                height=target.rows,
                nodata=no_data,
                init_dest_nodata=False,
                INIT_DEST="3e38",  # which `as_heights` takes for no-data
                resampling=kernel,
                tolerance=_TOLERANCE,
                XSCALE=1,  # it has been averaged down already
                YSCALE=1,
            ) as warped,
        ):
            return as_heights(warped.read(1))
