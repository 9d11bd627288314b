"""Objects that are linked from another file, or overridden."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.samples import KINDS, add
from support.scenes import inventory, positions, save

FRAMES = 1, 10, 4
ANIMATED = {
    "grid": ("cells", (3, 4), (9, 5)),
    "parametric": ("u_range", (0, 3), (0, 6)),
    "implicit": ("x_range", (0, 1), (0, 2)),
    "curve": ("u_range", (0, 3), (0, 6)),
    "vector_field": ("x_range", (0, 1), (0, 2)),
    "terrain": ("exaggeration", 1, 3),
    "bezier": ("samples", 3, 6),
    "voxel_text": ("depth", 1, 4),
    "lithophane": ("pixel_size", 2, 4),
}


def animated(kind, folder):
    obj = add(kind, folder)
    if kind in ANIMATED:  # the default height field moves by itself
        name, *values = ANIMATED[kind]
        for frame, value in zip((1, 10), values, strict=True):
            setattr(getattr(obj.gridform, kind), name, value)
            obj.keyframe_insert(f"gridform.{kind}.{name}", frame=frame)
    return obj


def linked(obj, folder, how):
    name, library = obj.name, str(folder / "library.blend")
    save(library)
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(library, link=True) as (_, wanted):
        wanted.objects = [name]
    (obj,) = wanted.objects
    if how != "link":
        obj = obj.override_create(remap_local_usages=True)
    if how == "override mesh":
        obj.data = obj.data.override_create(remap_local_usages=True)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def shown(obj, frame):
    bpy.context.scene.frame_set(frame)
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return {
        "positions": positions(obj, evaluated=True),
        "faces": np.array([loop.vertex_index for loop in mesh.loops]),
        "normals": np.array([normal.vector for normal in mesh.corner_normals]),
        "uvs": np.array([uv.vector for uv in mesh.uv_layers.active.uv]),
        "colors": np.array([c.color for layer in mesh.color_attributes for c in layer.data]),
        "is colored": np.array([bool(mesh.color_attributes.active_color)], int),
    }


@pytest.mark.parametrize("how", ["link", "override", "override mesh"])
@pytest.mark.parametrize("kind", KINDS)
def test_it_animates_as_in_its_own_file(kind, how, tmp_path):
    obj = animated(kind, tmp_path)
    wanted = [shown(obj, frame) for frame in FRAMES]
    obj = linked(obj, tmp_path, how)
    before = inventory()
    for frame, layers in zip(FRAMES, wanted, strict=True):
        for name, values in shown(obj, frame).items():
            np.testing.assert_allclose(values, layers[name], atol=1e-5, err_msg=name)
    assert inventory() == before
    assert not api.is_edited(obj)


@pytest.mark.parametrize("how", ["link", "override", "override mesh"])
def test_it_is_read_only(how, tmp_path):
    obj = linked(api.add_grid(style="QUADS"), tmp_path, how)
    bpy.context.view_layer.objects.active, before = obj, positions(obj)
    obj.gridform.grid.cells = 3, 3
    assert not bpy.ops.gridform.rebuild.poll()
    with pytest.raises(api.GridformError, match="linked from another file"):
        api.update(obj, cells=(2, 2))
    np.testing.assert_array_equal(positions(obj, evaluated=True), before)


def test_made_local_in_the_middle_of_its_animation_it_is_live(tmp_path):
    wanted = shown(obj := animated("height_field", tmp_path), 4)["positions"]
    shown(linked(obj, tmp_path, "link"), 10)
    bpy.ops.object.make_local(type="ALL")
    (obj,) = bpy.context.scene.objects
    np.testing.assert_array_equal(shown(obj, 4)["positions"], wanted)
    api.update(obj, formula="1")
    assert (positions(obj)[:, 2] == 1).all()


def test_an_overridden_surface_follows_its_overridden_cage(tmp_path):
    surface = api.add_bezier(shape="SPHERE", samples=3)
    cage, asset = surface.gridform.bezier.cage, bpy.data.collections.new("Asset")
    for frame in 1, 10:
        cage.location.z = frame
        cage.keyframe_insert("location", frame=frame)
    for obj in surface, cage:
        asset.objects.link(obj)
    wanted = [shown(surface, frame)["positions"] for frame in FRAMES]
    assert wanted[1][:, 2].min() > wanted[0][:, 2].max()
    bpy.data.libraries.write(library := str(tmp_path / "library.blend"), {asset})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(library, link=True) as (_, found):
        found.collections = ["Asset"]
    found.collections[0].override_hierarchy_create(bpy.context.scene, bpy.context.view_layer)
    (surface,) = (obj for obj in bpy.context.scene.objects if not obj.parent)
    for frame, points in zip(FRAMES, wanted, strict=True):
        np.testing.assert_allclose(shown(surface, frame)["positions"], points, atol=1e-5)
