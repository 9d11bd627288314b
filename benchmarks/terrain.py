"""Elevation files to meshes: a height-map image, the text formats, an SRTM tile, and areas."""

import re
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import bpy
import numpy as np
import rasterio
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.blender.images import file_pixels
from bl_ext.user_default.gridform.blender.mesh.layers import read_layer
from bl_ext.user_default.gridform.blender.mesh.writer import write_mesh
from rasterio.enums import Resampling
from rasterio.merge import merge
from rasterio.transform import Affine
from rasterio.warp import reproject, transform_bounds

from .inputs import mountains, ready_arrays
from .timing import Comparison, best_time, clear_scene

IMAGE_SIDE, TEXT_SIDE, TILE_SIDES = 1024, 601, (1201, 2401, 3601)
AREA_SIDE, AREA_KM, CELL = 1024, 26.5, 1 / 3600
AREA = {"center": "45, 7", "extent": (AREA_KM, AREA_KM), "resolution": AREA_SIDE}


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _image(Path(folder, "heights.png"))
        yield from _text(Path(folder))
        yield from _tiles(Path(folder, "N44W072.hgt"))
        yield from _area(Path(folder, "tiles"))
        yield from _fixed_area(Path(folder))


def _add(path: Path, **settings: object) -> None:
    bpy.ops.gridform.add_terrain(filepath=str(path), **settings)


def _from_pydata(points: np.ndarray) -> None:
    """From (side, side, 3), or as many rows of 3."""
    side = round((points.size / 3) ** 0.5)
    first = np.arange(side**2).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    quads = first + np.array([0, 1, side + 1, side])
    mesh = bpy.data.meshes.new("Peer")
    mesh.from_pydata(points.reshape(-1, 3).tolist(), [], quads.tolist())
    bpy.context.collection.objects.link(bpy.data.objects.new("Peer", mesh))


def _image(path: Path) -> Iterator[Comparison]:
    image = bpy.data.images.new("Heights", IMAGE_SIDE, IMAGE_SIDE, float_buffer=True, is_data=True)
    image.pixels.foreach_set(np.repeat(mountains(IMAGE_SIDE), 4).astype(np.float32))
    saving = bpy.context.scene.render.image_settings
    saving.file_format, saving.color_mode, saving.color_depth = "PNG", "BW", "16"
    image.save_render(str(path))

    def displace() -> None:
        cells = IMAGE_SIDE - 1
        bpy.ops.mesh.primitive_grid_add(x_subdivisions=cells, y_subdivisions=cells)
        texture = bpy.data.textures.new("Heights", "IMAGE")
        texture.image, texture.use_interpolation = bpy.data.images.load(str(path)), False
        texture.image.colorspace_settings.is_data = True
        modifier = bpy.context.object.modifiers.new("Displace", "DISPLACE")
        modifier.texture, modifier.direction = texture, "Z"

    ready = ready_arrays(api.Terrain(filepath=path))

    def decode_and_write() -> None:
        file_pixels(path)
        write_mesh(bpy.data.meshes.new("Ready"), ready)

    peer = "Grid and Displace", best_time(displace, repeats=3), 15
    # They take turns, so that each finds Blender's allocator in the same state.
    jobs = partial(_add, path), partial(_add, path, colormap="NONE"), decode_and_write
    rounds = [[best_time(job, repeats=1) for job in jobs] for _ in range(7)]
    ours, plain, floor = map(min, zip(*rounds, strict=True))
    name = f"Terrain, 16-bit PNG, {IMAGE_SIDE}²"
    yield Comparison(name, ours, *peer)
    yield Comparison("The first of those runs, in fresh memory", rounds[0][0], *peer)
    yield Comparison("The same with no colors, as the peer has", plain, *peer)
    yield Comparison(name, ours, "Decoding it and writing ready arrays", floor)


def _text(folder: Path) -> Iterator[Comparison]:
    heights = 2000 * mountains(TEXT_SIDE)
    y, x = 30.0 * np.indices(heights.shape)
    header = f"ncols {TEXT_SIDE}\nnrows {TEXT_SIDE}\nxllcorner 0\nyllcorner 0\ncellsize 30"
    asc, csv, xyz = (folder / f"heights.{suffix}" for suffix in ("asc", "csv", "xyz"))
    np.savetxt(asc, heights, "%.2f", header=header, comments="")
    np.savetxt(csv, heights, "%.2f", delimiter=",")
    np.savetxt(xyz, np.dstack([x, y, heights]).reshape(-1, 3), "%.2f")

    def script(read: Callable[[], np.ndarray]) -> None:
        _from_pydata(read())

    for name, path, read in (
        ("ESRI grid", asc, lambda: np.dstack([x, y, np.loadtxt(asc, skiprows=5)])),
        ("CSV matrix", csv, lambda: np.dstack([x, y, np.loadtxt(csv, delimiter=",")])),
        ("XYZ points", xyz, lambda: np.loadtxt(xyz)),
    ):
        ours, peer = (
            best_time(job, repeats=3) for job in (partial(_add, path), partial(script, read))
        )
        yield Comparison(f"Terrain, {name}, {TEXT_SIDE}²", ours, "loadtxt and from_pydata", peer, 2)


def _tiles(path: Path) -> Iterator[Comparison]:
    times = []
    for side in TILE_SIDES:
        (2000 * mountains(side)).astype(">i2").tofile(path)
        times.append(best_time(partial(_add, path), repeats=3))
    *smaller, large = TILE_SIDES
    job = f"Terrain, SRTM tile, {large}²{_peak_memory(path)}"
    clear_scene()
    # Blender's allocator may keep the memory of the smallest mesh from one run to the next.
    for side, time in zip(smaller, times, strict=False):
        yield Comparison(job, times[-1], f"{side}², scaled up by area", time * (large / side) ** 2)


def _write_tile(path: Path, west: float, north: float, side: int) -> None:
    """As Copernicus tiles are stored: floats, in deflated blocks."""
    place = {"crs": "EPSG:4326", "transform": Affine(CELL, 0, west, 0, -CELL, north)}
    storage = {"tiled": True, "compress": "deflate", "predictor": 3, "zlevel": 1}
    heights = (2000 * mountains(1024)).astype(np.float32)
    with rasterio.open(
        path, "w", "GTiff", side, side, 1, dtype="float32", **place, **storage
    ) as tile:
        for _, window in tile.block_windows(1):
            block = heights[window.row_off % 1024 :, window.col_off % 1024 :]
            tile.write(block[: window.height, : window.width], 1, window=window)


def _area(folder: Path) -> Iterator[Comparison]:
    folder.mkdir()
    for west in 6, 7:
        for north in 45, 46:
            _write_tile(folder / f"{west}_{north}.tif", west, north, 3600)
    tiles, ready = sorted(folder.iterdir()), ready_arrays(api.Terrain(filepath=folder, **AREA))
    local, cell = "+proj=aeqd +lat_0=45 +lon_0=7 +datum=WGS84", 1000 * AREA_KM / (AREA_SIDE - 1)
    half = cell * AREA_SIDE / 2

    def warped(*, is_windowed: bool) -> np.ndarray:
        box = transform_bounds(local, "EPSG:4326", -half, -half, half, half)
        merged, cells = merge(tiles, bounds=box if is_windowed else None)
        heights = np.empty((AREA_SIDE, AREA_SIDE), np.float32)
        target = {"dst_crs": local, "dst_transform": Affine(cell, 0, -half, 0, -cell, half)}
        reproject(
            merged[0], heights, cells, src_crs="EPSG:4326", resampling=Resampling.bilinear, **target
        )
        return heights

    def floor() -> None:
        warped(is_windowed=True)
        write_mesh(bpy.data.meshes.new("Ready"), ready)

    def script() -> None:
        _from_pydata(np.dstack([*cell * np.indices((AREA_SIDE,) * 2), warped(is_windowed=False)]))

    jobs = partial(_add, folder, **AREA), floor
    rounds = [[best_time(job, repeats=1) for job in jobs] for _ in range(7)]
    ours, least = map(min, zip(*rounds, strict=True))
    name = f"Terrain, an area of four tiles, {AREA_SIDE}²"
    yield Comparison(
        name, ours, "rasterio's windowed read and warp, and writing ready arrays", least, 1 / 1.3
    )
    yield Comparison(
        name, ours, "merge, reproject and from_pydata", best_time(script, repeats=2), 10
    )


def _fixed_area(folder: Path) -> Iterator[Comparison]:
    areas = []
    for side in 1024, 10240:
        # The same blocks lie under the area in both.
        path, reach = folder / f"{side}.tif", (side // 2048 * 1024 + 512) * CELL
        _write_tile(path, 7 - reach, 45 + reach, side)
        areas.append({"filepath": path, "center": "45, 7", "extent": (20, 20)})
    rounds = [
        [best_time(partial(api.add_terrain, **area), repeats=1) for area in areas] for _ in range(7)
    ]
    small, large = map(min, zip(*rounds, strict=True))
    notes = [f" (arrays peak at {_array_peak(api.Terrain(**area)) / 1e6:.0f} MB)" for area in areas]
    name = f"Terrain, 20 km of a file of 10240²{notes[1]}"
    yield Comparison(name, large, f"The same of one of 1024²{notes[0]}", small, 0.9)


def _array_peak(settings: api.Terrain) -> int:
    """Bytes. The process's own peak hides a job this small in memory that it already has."""
    clear_scene()
    tracemalloc.start()
    api.build(settings)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def _peak_memory(path: Path) -> str:
    """Beside the size of the finished mesh. Only Linux lets a process reset its peak."""
    status, reset = Path("/proc/self/status"), Path("/proc/self/clear_refs")
    if not reset.exists():
        return ""

    def peak() -> int:
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1])

    clear_scene()
    reset.write_text("5")
    before = peak()
    _add(path)
    bpy.context.view_layer.update()
    used, mesh = peak() - before, bpy.context.object.data
    size = sum(read_layer(layer).nbytes for layer in mesh.attributes) + 4 * len(mesh.polygons)
    return f" (peak memory {used / size:.2f}x the mesh's {size / 1e9:.2f} GB; goal under 3x)"
