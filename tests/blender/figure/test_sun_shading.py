"""Materials that work out a saved figure's light, beside the same ones lit by Cycles."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.figure import render_scene, sun_shading
from support.figures import pixels, render_frames

SMALL = {"width_mm": 40, "dpi": 100}


def shader_of(obj):
    return obj.active_material.node_tree.nodes["Principled BSDF"]


def saved(root, path):
    api.save_figure(root, path, **SMALL)
    picture = pixels(path)
    picture[..., :3] *= picture[..., 3:]
    return picture


def bare_patch(picture):
    """Above and to the left of the middle, clear of the axes."""
    return picture[len(picture) // 2 + 16 :, 58:][:14, :14]


def grain(picture):
    return np.median(abs(np.diff(bare_patch(picture), 2, 1)))


def state(material):
    tree = material.node_tree
    return (
        [(node.name, node.select, getattr(node, "is_active_output", None)) for node in tree.nodes],
        [(link.from_socket.path_from_id(), link.to_socket.path_from_id()) for link in tree.links],
        tree.nodes.active,
        material.cycles.emission_sampling,
    )


def ball(**looks):
    return api.add_implicit(formula="x^2 + y^2 + z^2 = 1", **looks)


@pytest.mark.parametrize(
    ("add", "settings"),
    [
        (ball, {}),
        (lambda: ball(opacity=0.5), {"background": "TRANSPARENT"}),
        (lambda: api.add_height_field(formula="50 x y"), {"elevation": -0.5, "azimuth": 2}),
        (lambda: api.add_bezier(shape="TEAPOT"), {"background": "DARK"}),
    ],
)
def test_it_looks_as_cycles_would_light_it(add, settings, tmp_path):
    obj = add()
    root = api.make_figure(obj, **settings)
    ours = saved(root, tmp_path / "ours.png")
    shader_of(obj).inputs["IOR"].default_value += 1e-4  # which leaves it to Cycles
    differences = abs(ours - saved(root, tmp_path / "cycles.png"))
    assert 0 < differences.mean() < 1 / 255
    assert np.quantile(differences, 0.99) < 8 / 255


@pytest.mark.parametrize("is_plain", [True, False])
def test_a_see_through_surface_has_no_grain(is_plain, tmp_path):
    obj = ball(opacity=0.5, color_by="PLAIN")
    shader_of(obj).inputs["Metallic"].default_value = 0 if is_plain else 0.1
    root = api.make_figure(obj, style="ARROWS", background="TRANSPARENT")
    assert grain(saved(root, tmp_path / "a.png")) < (1.5 if is_plain else 4) / 255


def test_the_users_own_see_through_metal_has_only_faint_grain(tmp_path):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=128, ring_count=64)
    bpy.ops.object.shade_smooth()
    obj, material = bpy.context.object, bpy.data.materials.new("Glass")
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    obj.data.materials.append(material)
    shader_of(obj).inputs["Alpha"].default_value = 0.5
    shader_of(obj).inputs["Metallic"].default_value = 0.2
    root = api.make_figure(obj, style="ARROWS", background="TRANSPARENT")
    assert grain(saved(root, tmp_path / "a.png")) < 8 / 255  # 14 at the usual samples


@pytest.mark.parametrize("edit", ["emission", "another shader", "keyframe"])
def test_a_material_that_the_user_has_worked_on_shows_that_work(edit, tmp_path):
    obj = api.add_bezier(shape="TEAPOT")
    tree, shader, red = obj.active_material.node_tree, shader_of(obj), (1, 0, 0, 1)
    if edit == "emission":
        shader.inputs["Emission Color"].default_value = red
        shader.inputs["Emission Strength"].default_value = 1
    elif edit == "another shader":
        other = tree.nodes.new("ShaderNodeBsdfDiffuse")
        other.inputs[0].default_value = red
        tree.links.new(other.outputs[0], tree.nodes["Material Output"].inputs[0])
    else:  # the socket has another value until the frame is set
        color = shader.inputs["Base Color"]
        color.default_value = red
        color.keyframe_insert("default_value", frame=1)
        color.default_value = 0, 0, 1, 1
    picture = saved(api.make_figure(obj), tmp_path / "a.png")
    middle = picture[len(picture) // 2, picture.shape[1] // 2]
    assert middle[0] > middle[2] + 0.1


def test_materials_are_left_as_they_were_even_after_a_failure():
    root = api.make_figure([ball(opacity=0.5), api.add_curve()])
    before = {material: state(material) for material in bpy.data.materials}
    handlers = bpy.app.handlers.frame_change_post[:]
    with pytest.raises(KeyError), render_scene.scene_for(root, 50, is_even=False):  # noqa: PT012
        assert sum(map(sun_shading.is_shaded, bpy.data.materials)) == 2
        raise KeyError
    assert {material: state(material) for material in bpy.data.materials} == before
    assert bpy.app.handlers.frame_change_post[:] == handlers


def test_a_surface_that_fades_has_no_grain_and_leaves_no_nodes(tmp_path):
    obj = ball(color_by="PLAIN")
    for frame, opacity in (3, 0.2), (1, 1):
        settings = obj.gridform.implicit
        settings.opacity = opacity
        settings.keyframe_insert("opacity", frame=frame)
    bpy.context.scene.frame_end = 3
    root = api.make_figure(obj, style="ARROWS", background="TRANSPARENT")
    for picture, opacity in zip(render_frames(root, tmp_path, 160), (1, 0.6, 0.2), strict=True):
        assert grain(picture) < 1.5 / 255
        np.testing.assert_allclose(
            bare_patch(picture)[..., 3], 1 - (1 - opacity) ** 2, atol=1 / 255
        )
    for material in bpy.data.materials:
        assert not [node for node in material.node_tree.nodes if node.label]
        is_unlit = "Principled BSDF" not in material.node_tree.nodes
        assert material.cycles.emission_sampling == ("NONE" if is_unlit else "AUTO")
