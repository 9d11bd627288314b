"""A build that states it is one closed shell is not examined, so trimesh examines it here."""

import bpy
import numpy as np
import pytest
import trimesh
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.core.printing.soundness import Known
from bl_ext.user_default.gridform.exporters.printing.print_objects import PrintObject
from mathutils import Matrix
from support.samples import write_hill

FORMULAS = (
    "sin(9x) cos(7y)",
    "x y if r <= 1",
    "x if abs(x) + abs(y)/2 < 0.8",
    "1 if r < 0.7 + 0.2 sin(5 theta)",
    "1 if 0.4 < r < 0.9",
    "y if abs(x) > 0.3",
    "tan(3x)",
    "floor(3x) + y",
)


def known(obj):
    return PrintObject(obj).subject(0, 0, 1)[0].known


def is_stated(obj):
    return known(obj) is Known.FACING_OUTWARDS


def as_trimesh(obj):
    shape = PrintObject(obj).shape
    return trimesh.Trimesh(shape.points, shape.triangles, process=False)


def height_field(random, folder):
    return api.add_height_field(
        formula=str(random.choice(FORMULAS)),
        x_range=random.permutation([-1, random.uniform(0.5, 1.5)]).tolist(),
        resolution=random.integers(5, 40, 2).tolist(),
        z_range=(-2, 1.5 * random.integers(2) + random.random() + 1),
        base=random.choice([0, 0.1]),
        contours=bool(random.random() < 0.2),
        triangulate=bool(random.random() < 0.1),
        solid=True,
    )


def terrain(random, folder):
    hill = write_hill(folder / "hill.asc")
    heights = np.loadtxt(hill, skiprows=5)
    return api.add_terrain(
        filepath=hill,
        outline=str(random.choice(["RECTANGLE", "CIRCLE", "HEXAGON"])),
        max_error=float(random.choice([0, 0, 1, 5])),
        sea=bool(random.random() < 0.4),
        sea_level=float(np.quantile(heights, random.random())),
        exaggeration=random.uniform(0.2, 8),
        label="A" * (random.random() < 0.15),
        print_width=100,
        solid=True,
    )


def lithophane(random, folder):
    return api.add_lithophane(
        form=str(random.choice(["FLAT", "CURVED", "CYLINDER"])),
        standing=bool(random.integers(2)),
        angle=random.uniform(1, 180),
        frame_mm=float(random.choice([0, 3])),
        pixel_size=10 ** random.uniform(0.3, 2),
    )


@pytest.mark.parametrize("add", [height_field, terrain, lithophane])
def test_what_is_stated_holds(tmp_path, add):
    random, stated = np.random.default_rng(0), 0
    for _ in range(60):
        obj = add(random, tmp_path)
        if is_stated(obj):
            mesh, stated = as_trimesh(obj), stated + 1
            assert mesh.is_volume
            assert mesh.referenced_vertices.all()
            assert len(trimesh.graph.connected_components(mesh.face_adjacency)) == 1
            # Blender now splits the faces in other ways.
            shaken = np.random.default_rng(stated).random(3 * len(obj.data.vertices))
            obj.data.vertices.foreach_set("co", shaken)
            obj.data.update()
            assert known(obj) is Known.ONE_SHELL
            assert (mesh := as_trimesh(obj)).is_watertight
            assert mesh.is_winding_consistent
        bpy.data.objects.remove(obj)
    assert stated >= 15


def move_a_vertex(obj):
    obj.data.vertices[0].co.z = -99


CHANGES = {
    "a moved vertex": move_a_vertex,
    "a spare vertex": lambda obj: obj.data.vertices.add(1),
    "a flipped face": lambda obj: obj.data.polygons[0].flip(),
    "a modifier": lambda obj: obj.modifiers.new("Array", "ARRAY"),
    "a mirrored mesh": lambda obj: obj.data.transform(Matrix.Scale(-1, 4)),
    "no base": lambda obj: setattr(obj.gridform.height_field, "solid", False),
    "merging": lambda obj: setattr(obj.gridform.height_field, "merge_distance", 0.3),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_ends_the_statement(change):
    obj = api.add_height_field(formula="x y", resolution=(9, 9), solid=True)
    obj.gridform.height_field.formula = "x + y"  # which is written in place
    assert is_stated(obj)
    CHANGES[change](obj)
    obj.data.update()
    keeps_faces = change in ("a moved vertex", "a mirrored mesh")
    assert known(obj) is (Known.ONE_SHELL if keeps_faces else Known.NOTHING)


def test_a_solid_that_is_pushed_through_itself_prints_facing_outwards(tmp_path):
    obj = api.add_height_field(formula="x y", resolution=(9, 9), solid=True)
    for vertex in obj.data.vertices:
        vertex.co.z *= -1
    api.export_for_print(obj, tmp_path / "a.stl", width_mm=50)
    assert trimesh.load_mesh(tmp_path / "a.stl").is_volume


def test_the_edges_of_a_mesh_of_triangles_say_whether_it_is_closed(tmp_path):
    bpy.ops.mesh.primitive_ico_sphere_add()
    ball = bpy.context.object
    assert known(ball) is Known.CLOSED
    ball.data.polygons[7].flip()
    ball.data.update()
    with pytest.warns(match="point inwards"):
        api.export_for_print(ball, tmp_path / "a.stl", width_mm=50)


@pytest.mark.parametrize("is_applied", [False, True])
def test_a_mirrored_solid_prints_facing_outwards(tmp_path, is_applied):
    bpy.ops.gridform.add_height_field(formula="x y", resolution=(9, 9), solid=True)
    obj = bpy.context.object
    obj.scale.x = -1
    if is_applied:
        bpy.ops.object.transform_apply()
    for formula in "x y", "x + y":
        bpy.context.view_layer.update()
        obj.gridform.height_field.formula = formula
        api.export_for_print(obj, tmp_path / "a.stl", width_mm=50)
        assert trimesh.load_mesh(tmp_path / "a.stl").is_volume


def test_a_stated_solid_is_still_checked_for_thin_walls_and_points_in_one_place(tmp_path):
    sheet = api.add_height_field(formula="0", resolution=(9, 9), solid=True, base=0.002)
    assert is_stated(sheet)
    with pytest.warns(match="under 0.4 mm.* 0.2 mm"):
        api.export_for_print(sheet, tmp_path / "a.stl", width_mm=100)
    sheet.scale.z = 0
    with pytest.warns(match="not manifold"):
        api.export_for_print(sheet, tmp_path / "a.stl", width_mm=100)
