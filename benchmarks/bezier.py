"""32 bicubic patches at 64 samples, and how the time grows with the number of patches."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import bpy
import numpy as np
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.blender.mesh.writer import write_mesh
from bl_ext.user_default.gridform.core.bezier import shapes
from bl_ext.user_default.gridform.formats.patches import Model, read_model, write_model

from .inputs import ready_arrays
from .timing import DATA, FRAME, Comparison, best_time, clear_scene

TEAPOT = DATA / "bezier" / "bpt" / "teapotCGA.bpt"
PEER = "NURBS patches to a mesh"
FLOOR = "Only its `loadtxt` and writing ready arrays"


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        name, path = "Teapot", TEAPOT
        if not path.is_file():  # the vase has as many patches and poles
            name, path = "Vase", Path(folder, "vase.bpt")
            write_model(path, Model(shapes.vase()))
        ours, peer = _time_add(path, 64), _time_nurbs(path, 64)
        yield Comparison(f"{name}, 32 patches at 64 samples", ours, PEER, peer, 3)
        yield Comparison(FLOOR, _time_floor(path, 64), PEER, peer)
        for job, moved, smooth in (
            ("one cage point moved", slice(20, 21), False),
            ("one cage point moved, with Keep Smooth", slice(20, 21), True),
            ("every cage point moved", slice(None), False),
        ):
            yield Comparison(f"{name}, {job}", _time_edit(path, 64, moved, smooth), PEER, peer, 3)
        # Only the interface can run a drag, which leaves out the normals before Blender 4.5.
        with mock.patch(
            "bl_ext.user_default.gridform.cage.dragging.is_dragging", return_value=True
        ):
            ours = _time_edit(path, 64, slice(20, 21), False)
        yield Comparison(f"{name}, one step of a drag", ours, *FRAME)

        for side in (16, 64):
            write_model(path := Path(folder, "sheet.bpt"), Model(shapes.sheet(side, side)))
            ours, peer = _time_add(path, 16, repeats=3), _time_nurbs(path, 16, repeats=3)
            yield Comparison(f"A file of {side**2:,} patches at 16 samples", ours, PEER, peer, 1.5)
            yield Comparison(FLOOR, _time_floor(path, 16), PEER, peer)
            ours = _time_edit(path, 16, slice(20, 21), False)
            yield Comparison(f"{side**2:,} patches, one cage point moved", ours, PEER, peer)


def _time_add(path: Path, samples: int, repeats: int = 15) -> float:
    return best_time(
        lambda: bpy.ops.gridform.add_bezier(filepath=str(path), samples=samples), repeats=repeats
    )


def _time_floor(path: Path, samples: int) -> float:
    """With no operator, welding, sampling or cage."""
    ready = ready_arrays(api.Bezier(filepath=path, samples=samples))

    def parse_and_write() -> None:
        np.loadtxt([path.read_text().replace("\n", " ")])
        write_mesh(mesh := bpy.data.meshes.new("Ready"), ready)
        bpy.context.collection.objects.link(bpy.data.objects.new("Ready", mesh))

    return best_time(parse_and_write)


def _time_edit(path: Path, samples: int, moved: slice, smooth: bool) -> float:
    clear_scene()
    bpy.ops.gridform.add_bezier(filepath=str(path), samples=samples, smooth_joins=smooth)
    cage = bpy.context.object.gridform.bezier.cage.data
    points = np.array([vertex.co for vertex in cage.vertices], np.float32)

    def stretch() -> None:
        points[moved] *= 1.01
        cage.vertices.foreach_set("co", points.ravel())
        cage.update()

    return best_time(stretch, before=lambda: None, repeats=15)


def _time_nurbs(path: Path, samples: int, repeats: int = 15) -> float:
    """The patches are already in one surface object. Its mesh is not welded."""
    nets = read_model(path).patches.points.reshape(-1, 16, 3)
    clear_scene()
    bpy.ops.surface.primitive_nurbs_surface_surface_add(enter_editmode=True)
    for _ in range((len(nets) - 1).bit_length()):  # Python cannot make a patch, only copy one
        bpy.ops.curve.select_all(action="SELECT")
        bpy.ops.curve.duplicate()
    bpy.ops.object.mode_set(mode="OBJECT")
    surface = bpy.context.object
    for spline, net in zip(surface.data.splines, nets, strict=True):
        spline.points.foreach_set("co", np.column_stack([net, np.ones(16)]).ravel())
        spline.use_endpoint_u = spline.use_endpoint_v = True
        spline.resolution_u = spline.resolution_v = samples // 4  # for each of 4 points

    def convert() -> None:
        surface.data.update_tag()
        evaluated = surface.evaluated_get(bpy.context.evaluated_depsgraph_get())
        mesh = bpy.data.meshes.new_from_object(evaluated)
        assert len(mesh.vertices) == len(nets) * samples**2

    return best_time(
        convert, before=lambda: bpy.data.batch_remove(bpy.data.meshes[:]), repeats=repeats
    )
