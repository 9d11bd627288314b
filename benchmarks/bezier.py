"""32 bicubic patches at 64 samples, and how the time grows with the number of patches."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import bpy
import numpy as np
from bl_ext.user_default.gridform.blender.mesh.writer import write_mesh
from bl_ext.user_default.gridform.core.arrays import outer_sum, row_blocks
from bl_ext.user_default.gridform.core.bezier import shapes
from bl_ext.user_default.gridform.core.bezier.evaluation import sample_normals, sample_points
from bl_ext.user_default.gridform.core.mesh.lattice import Lattice
from bl_ext.user_default.gridform.core.mesh.mesh_data import Attribute, Faces, MeshData
from bl_ext.user_default.gridform.formats.patches import Model, read_model, write_model

from .timing import DATA, FRAME, Comparison, best_time, clear_scene

TEAPOT = DATA / "bezier" / "bpt" / "teapotCGA.bpt"
PEER = "NURBS patches to a mesh"
FLOOR = "Only reading, sampling and writing them"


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
    """Of a .bpt file of bicubic patches, with no operator, checks, welds, creases or cage."""

    def parse_sample_and_write() -> None:
        numbers = np.loadtxt([path.read_text().replace("\n", " ")])
        nets = numbers[1:].reshape(-1, 50)[:, 2:].reshape(-1, 4, 4, 3)
        points, normals = np.empty((2, len(nets), samples, samples, 3), np.float32)
        for block in row_blocks(len(nets), 8 * samples):
            some = nets[block]
            points[block] = sample_points(some, samples).swapaxes(0, 1)
            normals[block] = sample_normals(some, np.zeros(len(some), bool), samples).swapaxes(0, 1)
        tile, each = Lattice(samples, samples), np.arange(len(nets), dtype=np.int32)[:, None]
        corners = outer_sum(each * samples**2, tile.corner_verts).ravel()
        faces = Faces(
            corners,
            np.arange(0, len(corners), 4, dtype=np.uint32),
            np.tile(tile.uvs, (len(nets), 1)),
            outer_sum(each * samples**2, tile.edges.ravel()).reshape(-1, 2),
            outer_sum(each * len(tile.edges), tile.corner_edges).ravel(),
        )
        at_points = Attribute("POINT", normals.reshape(-1, 3))
        mesh = bpy.data.meshes.new("Patches")
        write_mesh(mesh, MeshData(points.reshape(-1, 3), faces, {}, True, at_points))
        bpy.context.collection.objects.link(bpy.data.objects.new("Patches", mesh))

    return best_time(parse_sample_and_write)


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
