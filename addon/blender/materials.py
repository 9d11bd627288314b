"""Gridform's shared materials, and the rule for when a mesh is given them."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import bpy

from ..core.style.attribute_names import TINT, TRANSPARENCY

_DEFAULT_VIEWPORT_COLOR = 0.8, 0.8, 0.8, 1
_TEXTURE, _SEE_THROUGH = "Gridform Drape", "Gridform See-Through"
_PLANE_COLOR = 1, 0.42, 0.12, 0.45
PATCH_COLOR = 0.1, 0.3, 0.62, 1


class MaterialRecipe(NamedTuple):
    """A material that is made once a file. `wire` gets it, and its Principled BSDF node."""

    name: str
    wire: Callable[[Any, Any], None]
    png: bytes = b""
    """The image of its texture node, if it has one."""
    viewport_color: tuple[float, ...] = ()
    family: str = ""
    """The start of the names of its variants. Each starts as a copy of the one that it replaces,
    with the user's work, and goes when it is out of use.
    """


def _wire_colors(material: Any, shader: Any) -> None:
    color = material.node_tree.nodes.new("ShaderNodeVertexColor")  # reads the default colors
    color.location = shader.location.x - 250, shader.location.y
    material.node_tree.links.new(color.outputs["Color"], shader.inputs["Base Color"])


def _wire_patch_color(_material: Any, shader: Any) -> None:
    shader.inputs["Base Color"].default_value = PATCH_COLOR


def _wire_tangent_plane(_material: Any, shader: Any) -> None:
    """Unlit, since light on a see-through face is grainy at few samples."""
    shader.inputs["Base Color"].default_value = 0, 0, 0, 1
    shader.inputs["Specular IOR Level"].default_value = 0
    shader.inputs["Emission Color"].default_value = *_PLANE_COLOR[:3], 1
    shader.inputs["Emission Strength"].default_value = 1
    shader.inputs["Alpha"].default_value = _PLANE_COLOR[3]


def _wire_facets(material: Any, shader: Any) -> None:
    """Lit by the faces themselves, and not by the normals that Blender has rounded."""
    _wire_colors(material, shader)
    geometry = material.node_tree.nodes.new("ShaderNodeNewGeometry")
    geometry.location = shader.location.x - 250, shader.location.y - 150
    material.node_tree.links.new(geometry.outputs["True Normal"], shader.inputs["Normal"])


def _wire_unlit(source_kind: str, material: Any, shader: Any) -> None:
    """Shows the color that the source node gives, whatever the light."""
    tree, surface = material.node_tree, shader.outputs[0].links[0].to_socket
    source = tree.nodes.new(source_kind)
    source.location = shader.location
    tree.nodes.remove(shader)
    tree.links.new(source.outputs["Color"], surface)  # glTF exports this as an unlit material
    if hasattr(material, "cycles"):  # as lamps, a million faces would be slow to sample
        material.cycles.emission_sampling = "NONE"


def _wire_texture(material: Any, shader: Any) -> None:
    texture = material.node_tree.nodes.new("ShaderNodeTexImage")
    texture.name, texture.extension = _TEXTURE, "EXTEND"
    texture.location = shader.location.x - 350, shader.location.y
    material.node_tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    material.node_tree.nodes.active = texture  # which Solid view can show
    shader.inputs["Roughness"].default_value = 1


def _wire_see_through(material: Any, shader: Any) -> None:
    nodes, links = material.node_tree.nodes, material.node_tree.links
    tint, transparency = (nodes.new("ShaderNodeAttribute") for _ in range(2))
    tint.attribute_name, transparency.attribute_name = TINT, TRANSPARENCY
    alpha = nodes.new("ShaderNodeMath")
    alpha.operation, alpha.inputs[0].default_value = "SUBTRACT", 1
    for node, left, down in (tint, 250, 0), (alpha, 250, 200), (transparency, 450, 200):
        node.location = shader.location.x - left, shader.location.y - down
    links.new(tint.outputs["Color"], shader.inputs["Base Color"])
    links.new(transparency.outputs[2], alpha.inputs[1])  # "Fac" until 5.0, and then "Factor"
    links.new(alpha.outputs[0], shader.inputs["Alpha"])


def see_through(color: tuple[float, ...]) -> MaterialRecipe:
    """Renders read the mesh's own colors and opacity. This RGBA is for Solid view."""
    code = bytes(round(255 * part) for part in color).hex()
    return MaterialRecipe(f"{_SEE_THROUGH} {code}", _wire_see_through, b"", color, _SEE_THROUGH)


def textured(png: bytes, digest: str) -> MaterialRecipe:
    """One for each image."""
    return MaterialRecipe(f"{_TEXTURE} {digest}", _wire_texture, png, family=_TEXTURE)


VERTEX_COLORS = MaterialRecipe("Gridform Color", _wire_colors)
PATCH_MATERIAL = MaterialRecipe("Gridform Patches", _wire_patch_color)
TANGENT_PLANE = MaterialRecipe("Gridform Tangent Plane", _wire_tangent_plane, b"", _PLANE_COLOR)
FACETED_COLORS = MaterialRecipe("Gridform Faceted", _wire_facets)
UNLIT_COLORS = MaterialRecipe("Gridform Unlit", partial(_wire_unlit, "ShaderNodeVertexColor"))
UNLIT_OBJECT_COLOR = MaterialRecipe("Gridform Ink", partial(_wire_unlit, "ShaderNodeObjectInfo"))


def give_materials(
    data: bpy.types.Mesh | bpy.types.Curve, recipes: Sequence[MaterialRecipe]
) -> None:
    for recipe in recipes:
        data.materials.append(_material(recipe))


def swap_materials(
    mesh: Any, old_names: Sequence[str], recipes: Sequence[MaterialRecipe], given: dict[str, Any]
) -> None:
    """Replace the materials that Gridform last gave `mesh`, unless the user has chosen others.

    `given` has, by name, every one that the mesh has been given, and gains the new ones.
    """
    old = mesh.materials[:]
    if old and [_recipe_name(material, given) for material in old] != list(old_names):
        return
    given |= {_base_name(material): material for material in old}
    # Clearing the slots would also reset the material index of every face.
    for index, recipe in enumerate(recipes):
        if _base_name(given.get(recipe.name)) != recipe.name:
            variants = [name for name in given if recipe.family and recipe.family in name]
            earlier = [given.pop(name) for name in variants]
            given[recipe.name] = _material(recipe, *earlier[:1])
        if index < len(old):
            mesh.materials[index] = given[recipe.name]
        else:
            mesh.materials.append(given[recipe.name])
    for _ in old[len(recipes) :]:
        mesh.materials.pop()


def remove_unused_variants(family: str) -> None:
    """Each step of a slider may leave one behind, with its image."""
    data: Any = bpy.data
    data.batch_remove([m for m in data.materials if m.name.startswith(family) and not m.users])
    images = (i for i in data.images if i.name.startswith(family) and not i.use_fake_user)
    if left := [image for image in images if image.name not in data.materials]:
        users = data.user_map(subset=left)  # in 4.2, one that nothing uses still counts a user
        data.batch_remove([image for image in left if not users[image]])


def shows_colors(material: bpy.types.Material | None) -> bool:
    """Whether it is one of those that Workbench draws rightly with its Color set to Attribute."""
    recipes = VERTEX_COLORS, FACETED_COLORS, UNLIT_COLORS, UNLIT_OBJECT_COLOR, TANGENT_PLANE
    name = _base_name(material)
    return name in (recipe.name for recipe in recipes) or name.startswith((_TEXTURE, _SEE_THROUGH))


def _recipe_name(material: bpy.types.Material | None, given: dict[str, Any]) -> str:
    """Empty for a user's copy, which only the record tells from one that was appended."""
    name = _base_name(material)
    is_ours = material and (material.name == name or given.get(name) in (material, None))
    return name if is_ours else ""


def _base_name(material: bpy.types.Material | None) -> str:
    """Its name without the ".001" that appending adds."""
    return re.sub(r"\.\d+$", "", material.name) if material else ""


def _material(recipe: MaterialRecipe, earlier: Any = None) -> bpy.types.Material:
    if existing := bpy.data.materials.get((recipe.name, None)):  # not a linked one
        return existing
    material = earlier.copy() if earlier else _new_material(recipe)
    material.name = recipe.name
    if recipe.viewport_color:
        material.diffuse_color = recipe.viewport_color
    if recipe.png and (texture := material.node_tree.nodes.get(_TEXTURE)):
        texture.image = bpy.data.images.new(recipe.name, 1, 1)
        texture.image.pack(data=recipe.png, data_len=len(recipe.png))
        texture.image.source = "FILE"
    return material


def _new_material(recipe: MaterialRecipe) -> Any:
    material: Any = bpy.data.materials.new(recipe.name)
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    recipe.wire(material, shader)
    show_colors_in_solid_view()
    return material


def show_colors_in_solid_view() -> None:
    """Solid view ignores color attributes until its Color is Attribute, and then ignores materials.

    So it is switched only if no material in use has a viewport color of its own.
    """
    for material in bpy.data.materials:
        is_colored = math.dist(material.diffuse_color, _DEFAULT_VIEWPORT_COLOR) > 1e-3
        if material.users and is_colored and not shows_colors(material):
            return
    areas = (area for screen in bpy.data.screens for area in screen.areas)
    views: list[Any] = [area.spaces.active for area in areas if area.type == "VIEW_3D"]
    for view in views:
        if view.shading.color_type == "MATERIAL":
            view.shading.color_type = "VERTEX"
