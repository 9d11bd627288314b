"""Elevation files to meshes: a height-map image, the text formats, and a whole SRTM tile."""

import dataclasses
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import bpy
import numpy as np
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.blender.images import file_pixels
from bl_ext.user_default.gridform.blender.mesh.layers import read_layer
from bl_ext.user_default.gridform.blender.mesh.writer import write_mesh
from bl_ext.user_default.gridform.core.mesh.mesh_data import Faces

from .inputs import mountains
from .timing import Comparison, best_time, clear_scene

IMAGE_SIDE, TEXT_SIDE, TILE_SIDES = 1024, 601, (1201, 2401, 3601)


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _image(Path(folder, "heights.png"))
        yield from _text(Path(folder))
        yield from _tiles(Path(folder, "N44W072.hgt"))


def _add(path: Path, **settings: str) -> None:
    bpy.ops.gridform.add_terrain(filepath=str(path), **settings)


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

    data = api.build(api.Terrain(filepath=path))
    arrays = (getattr(data.topology, field.name) for field in dataclasses.fields(Faces))
    ready = dataclasses.replace(data, topology=Faces(*arrays))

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
        first = np.arange(heights.size).reshape(heights.shape)[:-1, :-1].reshape(-1, 1)
        quads = first + np.array([0, 1, TEXT_SIDE + 1, TEXT_SIDE])
        mesh = bpy.data.meshes.new("Peer")
        mesh.from_pydata(read().reshape(-1, 3).tolist(), [], quads.tolist())
        bpy.context.collection.objects.link(bpy.data.objects.new("Peer", mesh))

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
