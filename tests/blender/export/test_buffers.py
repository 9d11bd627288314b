import math

import bmesh
import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.buffers import Gltf
from support.scenes import inventory, positions

FULL = "position:float32x3,normal:snorm8x3,color:unorm8x4,uv:unorm16x2"


@pytest.fixture
def cube():
    bpy.ops.mesh.primitive_cube_add()
    return bpy.context.object


@pytest.fixture
def export(tmp_path):
    def export(obj, layout="auto", **options):
        api.export_buffers(obj, tmp_path / "a.glb", vertex_layout=layout, **options)
        return Gltf(tmp_path / "a.glb")

    return export


def mesh_object(points, edges=(), faces=()):
    mesh = bpy.data.meshes.new("Thing")
    mesh.from_pydata(points, edges, faces)
    obj = bpy.data.objects.new("Thing", mesh)
    bpy.context.collection.objects.link(obj)
    return obj


def world_corners(obj):
    """The corners of its triangles, in an order that does not depend on the numbering."""
    bpy.context.view_layer.update()
    triangles = [triangle.vertices[:] for triangle in obj.data.loop_triangles]
    points = np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])
    return np.sort(points[triangles].reshape(-1, 3), axis=0)


@pytest.mark.parametrize(
    ("layout", "count"), [("position:float32x3,normal:snorm8x3", 24), ("position:float32x3", 8)]
)
def test_the_operator_splits_a_flat_cube_only_for_normals(cube, tmp_path, layout, count):
    before = inventory()
    bpy.ops.gridform.export_buffers(filepath=str(tmp_path / "a.gltf"), vertex_layout=layout)
    gltf = Gltf(tmp_path / "a.gltf")
    assert (len(gltf.attribute("POSITION")), gltf.indices().size) == (count, 36)
    assert gltf.indices().dtype == np.uint16
    assert inventory() == before


@pytest.mark.parametrize("shading", ["flat", "smooth", "by angle", "custom"])
def test_every_corner_keeps_its_position_normal_and_uv(export, shading):
    bpy.ops.mesh.primitive_monkey_add()
    mesh = bpy.context.object.data
    if shading != "flat":
        mesh.shade_smooth()
    if shading == "by angle":
        mesh.set_sharp_from_angle(angle=0.6)
    if shading == "custom":
        mesh.normals_split_custom_set_from_vertices([v.co.normalized() for v in mesh.vertices])
    gltf = export(bpy.context.object, "textured", up="Z")
    corners = [corner for triangle in mesh.loop_triangles for corner in triangle.loops]
    uvs = np.array([mesh.uv_layers[0].uv[corner].vector for corner in corners])
    expected = {
        "POSITION": [mesh.vertices[mesh.loops[corner].vertex_index].co for corner in corners],
        "NORMAL": [mesh.corner_normals[corner].vector for corner in corners],
        "TEXCOORD_0": uvs * (1, -1) + (0, 1),
    }
    for semantic, values in expected.items():
        found = gltf.attribute(semantic)[gltf.indices().ravel()]
        assert np.abs(found - np.array(values)).max() < 2e-4


def test_a_tilted_flat_plane_shares_its_vertices(export):
    grid = api.add_grid(style="QUADS", cells=(20, 20), rotation=(0.3, 0.4, 0.5))
    grid.data.transform(grid.matrix_world)
    assert len(export(grid, "lit").attribute("POSITION")) == 21 * 21


def test_concave_faces_are_split_inside_their_outline(export):
    points = [(2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0), (2, 0, 0)]
    gltf = export(mesh_object(points, faces=[range(6)]), up="Z", wireframe=True)
    a, b, c = gltf.attribute("POSITION")[gltf.indices()].transpose(1, 0, 2)
    assert np.abs(np.cross(b - a, c - a)).sum() / 2 == 3
    assert sorted(gltf.indices(1).tolist()) == [[i, (i + 1) % 6] for i in range(6)]


def test_modifiers_apply_and_the_object_keeps_them(cube, export):
    cube.modifiers.new("Array", "ARRAY").count = 3
    assert export(cube, "position").attribute("POSITION")[:, 0].max() == 5
    assert len(cube.data.vertices) == 8


def test_edit_mode_exports_what_is_being_edited(cube, export):
    bpy.ops.object.mode_set(mode="EDIT")
    edited = bmesh.from_edit_mesh(cube.data)
    bmesh.ops.scale(edited, vec=(3, 1, 1), verts=edited.verts)
    bmesh.update_edit_mesh(cube.data)
    assert export(cube).attribute("POSITION")[:, 0].max() == 3
    assert cube.mode == "EDIT"


@pytest.mark.parametrize("how", ["eye", "monitor", "unlinked"])
def test_a_hidden_object_never_loses_its_modifiers_in_silence(cube, export, how):
    cube.modifiers.new("Array", "ARRAY").count = 3
    if how == "eye":
        cube.hide_set(True)
        assert len(export(cube, "position").attribute("POSITION")) == 24
        return
    if how == "monitor":
        cube.hide_viewport = True
    else:
        bpy.context.collection.objects.unlink(cube)
    with pytest.raises(api.GridformError, match="does not apply its modifiers"):
        export(cube)


@pytest.mark.parametrize("up", ["Y", "Z"])
@pytest.mark.parametrize("options", [{}, {"interleaved": False, "wireframe": True}])
@pytest.mark.parametrize("name", ["a b.gltf", "a.GLB"])
def test_it_reopens_in_blender_in_the_same_place(cube, tmp_path, name, options, up):
    cube.data.color_attributes.new("Paint", "BYTE_COLOR", "CORNER")
    cube.location, cube.rotation_euler, cube.scale = (1, 2, 3), (0.1, 0.2, 0.3), (1, -2, 3)
    cube.parent = api.add_grid()
    cube.parent.scale = 2, 1, 1  # which shears the cube
    expected = world_corners(cube)
    api.export_buffers(cube, tmp_path / name, vertex_layout=FULL, up=up, **options)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / name))
    (back,) = (obj for obj in bpy.context.scene.objects if obj.type == "MESH")
    assert world_corners(back) == pytest.approx(expected, abs=1e-4)
    assert (back.name, len(back.data.uv_layers), len(back.data.color_attributes)) == ("Cube", 1, 1)


def test_lines_reopen_in_blender(tmp_path):
    grid = api.add_grid(style="LINES", cells=(4, 2), colors="AXES")
    api.export_buffers(grid, tmp_path / "a.glb")
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "a.glb"))
    (back,) = bpy.context.selected_objects
    assert len(back.data.edges) == 8
    assert np.array_equal(positions(back), positions(grid))


def test_the_base_color_is_that_of_the_material(cube, export):
    material = api.add_height_field(resolution=(3, 3)).active_material
    cube.data.materials.append(material)

    def base_color():
        return export(cube).json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"]

    socket = material.node_tree.nodes["Principled BSDF"].inputs["Base Color"]
    socket.default_value = 0.25, 0.5, 0.75, 1
    assert base_color() == [1, 1, 1, 1]  # the vertex colors are linked to it
    material.node_tree.links.remove(socket.links[0])
    assert base_color() == [0.25, 0.5, 0.75, 1]


def test_a_material_of_the_users_replaces_the_colors(export):
    surface = api.add_height_field(resolution=(9, 9))
    tree = surface.active_material.node_tree
    diffuse = tree.nodes.new("ShaderNodeBsdfDiffuse")
    diffuse.inputs["Color"].default_value = 0, 0, 1, 1
    tree.links.new(diffuse.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    with pytest.warns(match="does not show its colors"):
        gltf = export(surface)
    assert gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] == [0, 0, 1, 1]
    assert "COLOR_0" not in gltf.primitive()["attributes"]
    assert "COLOR_0" in export(surface, "colored").primitive()["attributes"]


def test_the_rounding_of_a_modifier_does_not_stop_the_colors(export):
    plate = api.add_voxel_text(text="Ada", plate="RAISED", dark_plate=True)
    plate.modifiers.new("Bevel", "BEVEL")
    assert export(plate).attribute("COLOR_0").max() == 1


def test_vertex_colors_are_not_dimmed_by_the_base_color(export):
    gltf = export(api.add_grid(style="LINES", line_width=0.01, colors="AXES"))
    assert gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] == [1, 1, 1, 1]


def test_named_attributes_come_from_any_domain(cube, export):
    cube.data.attributes.new("Face Id", "INT", "FACE").data.foreach_set("value", range(6))
    cube.data.attributes.new("wind", "FLOAT_VECTOR", "POINT").data[0].vector = 1, 2, 3
    gltf = export(cube, "position:float32x3,Face Id:uint8,wind:sint16x4")
    assert gltf.attribute("_FACE_ID")[gltf.indices()].ravel().tolist() == [*np.repeat(range(6), 6)]
    assert gltf.attribute("_WIND")[0].tolist() == [1, 2, 3, 0]


def test_color_and_uv_are_the_layers_that_render(cube, export):
    for name, red in (("First", 0.25), ("Second", 0.75)):
        layer = cube.data.color_attributes.new(name, "FLOAT_COLOR", "POINT")
        layer.data.foreach_set("color", [red, 0, 0, 1] * 8)
    cube.data.attributes.default_color_name = "Second"
    second = cube.data.uv_layers.new(name="Flat")
    second.uv.foreach_set("vector", [0.5] * 48)
    second.active_render = True
    gltf = export(cube)
    assert set(gltf.attribute("COLOR_0")[:, 0]) == {0.75}
    assert set(gltf.attribute("TEXCOORD_0").ravel()) == {0.5}


def test_lines_take_attributes_from_their_edges(export):
    obj = mesh_object([(0, 0, 0), (1, 0, 0), (2, 0, 0), (9, 9, 9)], [(0, 1), (1, 2)])
    obj.data.attributes.new("line", "INT", "EDGE").data.foreach_set("value", [5, 7])
    gltf = export(obj, "position:float32x3,line:uint8")
    assert gltf.attribute("POSITION")[gltf.indices(), 0].tolist() == [[0, 1], [1, 2]]
    assert gltf.attribute("_LINE")[gltf.indices(), 0].tolist() == [[5, 5], [7, 7]]
    assert len(export(obj).attribute("POSITION")) == 3


def test_loose_edges_beside_faces_are_in_the_wireframe(export):
    obj = mesh_object([*np.eye(3), (5, 0, 0)], [(0, 3)], [(0, 1, 2)])
    assert len(export(obj).attribute("POSITION")) == 3
    gltf = export(obj, wireframe=True)
    assert gltf.attribute("POSITION")[gltf.indices(1), 0].tolist()[-1] in ([1, 5], [5, 1])
    assert np.linalg.norm(gltf.attribute("NORMAL"), axis=1) == pytest.approx(1)


@pytest.mark.parametrize("smooth", [False, True])
def test_faces_with_no_area_still_get_unit_normals(export, smooth):
    obj = mesh_object([(0, 0, 0)] * 3, faces=[(0, 1, 2)])
    obj.data.polygons[0].use_smooth = smooth
    assert np.linalg.norm(export(obj).attribute("NORMAL"), axis=1) == pytest.approx(1)


def test_indices_widen_unless_the_preset_forbids_it(export):
    grid = api.add_grid(style="QUADS", cells=(255, 255))
    assert export(grid).indices().dtype == np.uint32
    with pytest.raises(api.GridformError, match="65,536 vertices are too many for 16-bit"):
        export(grid, "gles1")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.h", {"vertex_layout": FULL}, "Cube has no color attribute"),
        ("a.h", {"vertex_layout": "heat:float32"}, "no vertex attribute 'heat'.*UVMap"),
        ("a.h", {"vertex_layout": "heat?:float32"}, "none of the attributes"),
        ("a.h", {"vertex_layout": "position:unorm8x3"}, "position reaches -1, but unorm8"),
        ("a.gltf", {"vertex_layout": "position:float32x4"}, "glTF cannot hold"),
        ("a.glb", {"vertex_layout": "xyz"}, "neither name:type"),
        ("a.obj", {}, "must end in .glb or .gltf or .h"),
    ],
)
def test_a_refusal_names_the_cause_and_keeps_the_old_file(cube, tmp_path, name, options, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(api.GridformError, match=message):
        api.export_buffers(cube, tmp_path / name, **options)
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.gridform.export_buffers(filepath=str(tmp_path / name), **options)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "old")]


def test_objects_with_nothing_to_draw_are_refused(export):
    cases = {
        "not a mesh object": bpy.data.objects.new("Empty", None),
        "no faces or edges": mesh_object([(0, 0, 0)]),
        "position has a value that is not": mesh_object([(0, 0, 0), (math.inf, 0, 0)], [(0, 1)]),
    }
    for message, obj in cases.items():
        with pytest.raises(api.GridformError, match=message):
            export(obj)
    bpy.data.batch_remove(bpy.data.meshes)
    with pytest.raises(api.GridformError, match="no faces, so no normals"):
        export(api.add_grid(style="LINES"), "lit")


def test_instances_are_not_dropped_in_silence(cube, export):
    api.add_grid().parent = cube
    cube.instance_type = "VERTS"
    with pytest.warns(UserWarning, match="Instances are left out"):
        export(cube)


def test_a_path_may_be_relative_to_the_blend(cube, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.gridform.export_buffers(filepath="//cube.h")
    assert "#define CUBE_INDEX_COUNT 36\n" in (tmp_path / "cube.h").read_text()


def test_a_mesh_with_one_material_has_material_index_zero(tmp_path):
    layout = "position:float32x3,material_index:uint8"
    api.export_buffers(api.add_grid(), tmp_path / "a.glb", vertex_layout=layout)
    assert set(Gltf(tmp_path / "a.glb").attribute("_MATERIAL_INDEX").flat) == {0}


TANGENTS = "position:float32x3,normal:float32x3,tangent:float32x4,uv:float32x2"


@pytest.mark.parametrize("flip", [False, True])
def test_tangents_run_along_u_and_their_sign_gives_v(export, flip):
    file = export(api.add_bezier(shape="EXACT_TORUS", flip=flip), TANGENTS)
    (x, y, z), normals = file.attribute("POSITION").T, file.attribute("NORMAL")
    along, signs = np.hsplit(file.attribute("TANGENT"), [3])
    assert along == pytest.approx(
        np.column_stack([z, 0 * y, -x]) / np.hypot(x, z)[:, None], abs=0.07
    )
    ends = file.indices()[:, 1:].T
    steps, rises = (np.subtract(*file.attribute(n)[ends]) for n in ("POSITION", "TEXCOORD_0"))
    upward = (np.cross(normals, along) * signs)[ends[0]]
    is_along_v = (rises[:, 0] == 0) & (rises[:, 1] != 0)
    assert is_along_v.any()
    assert ((upward * steps).sum(axis=1) * rises[:, 1] < 0)[is_along_v].all()  # glTF's V runs down


def test_tangents_of_any_faces_are_unit_and_in_the_surface(export):
    bpy.ops.mesh.primitive_cylinder_add(vertices=7)
    obj = bpy.context.object
    for corner in obj.data.polygons[0].loop_indices:
        obj.data.uv_layers[0].uv[corner].vector = 0, 0
    file = export(obj, TANGENTS)
    tangents = file.attribute("TANGENT")
    assert np.linalg.norm(tangents[:, :3], axis=1) == pytest.approx(1, abs=1e-5)
    assert (tangents[:, :3] * file.attribute("NORMAL")).sum(axis=1) == pytest.approx(0, abs=1e-5)
    assert set(tangents[:, 3]) <= {-1, 1}


def test_tangents_need_uvs_and_normals(export, cube):
    with pytest.raises(api.GridformError, match="no normal"):
        export(cube, "position:float32x3,tangent:float32x4")
    cube.data.uv_layers.remove(cube.data.uv_layers[0])
    cube.data.update()
    with pytest.raises(api.GridformError, match="UV map"):
        export(cube, TANGENTS.replace("uv", "uv?"))


def test_a_module_is_written_for_a_js_name(cube, tmp_path):
    api.export_buffers(cube, tmp_path / "a.js", vertex_layout=TANGENTS)
    assert "export const vertexCount = 24;" in (tmp_path / "a.js").read_text()
