"""Gridform's shared materials, and the rule for when a mesh is given them."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import bpy


class MaterialRecipe(NamedTuple):
    """A material that is made once a file. `wire` gets it, and its Principled BSDF node."""

    name: str
    wire: Callable[[Any, Any], None]


def _wire_colors(material: Any, shader: Any) -> None:
    color = material.node_tree.nodes.new("ShaderNodeVertexColor")  # reads the default colors
    color.location = shader.location.x - 250, shader.location.y
    material.node_tree.links.new(color.outputs["Color"], shader.inputs["Base Color"])


def _wire_unlit(source_kind: str, material: Any, shader: Any) -> None:
    """Shows the color that the source node gives, whatever the light."""
    tree, surface = material.node_tree, shader.outputs[0].links[0].to_socket
    source = tree.nodes.new(source_kind)
    source.location = shader.location
    tree.nodes.remove(shader)
    tree.links.new(source.outputs["Color"], surface)  # glTF exports this as an unlit material
    if hasattr(material, "cycles"):  # as lamps, a million faces would be slow to sample
        material.cycles.emission_sampling = "NONE"


VERTEX_COLORS = MaterialRecipe("Gridform Color", _wire_colors)
UNLIT_COLORS = MaterialRecipe("Gridform Unlit", partial(_wire_unlit, "ShaderNodeVertexColor"))
UNLIT_OBJECT_COLOR = MaterialRecipe("Gridform Ink", partial(_wire_unlit, "ShaderNodeObjectInfo"))


def swap_materials(
    mesh: bpy.types.Mesh | bpy.types.Curve,
    old_names: Sequence[str],
    recipes: Sequence[MaterialRecipe],
) -> None:
    """Replace the materials that Gridform last gave `mesh`, unless the user has chosen others."""
    old = mesh.materials[:]
    if old and [_base_name(material) for material in old] != list(old_names):
        return
    # Clearing the slots would also reset the material index of every face.
    for index, recipe in enumerate(recipes):
        if index < len(old):
            mesh.materials[index] = _material(recipe)
        else:
            mesh.materials.append(_material(recipe))
    for _ in old[len(recipes) :]:
        mesh.materials.pop()  # it stays in the file, with any changes, for the next mesh to use


def _base_name(material: bpy.types.Material | None) -> str:
    """Its name without the ".001" that appending adds."""
    return re.sub(r"\.\d+$", "", material.name) if material else ""


def _material(recipe: MaterialRecipe) -> bpy.types.Material:
    if existing := bpy.data.materials.get(recipe.name):
        return existing
    material: Any = bpy.data.materials.new(recipe.name)
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    recipe.wire(material, shader)
    _show_colors_in_solid_view()
    return material


def _show_colors_in_solid_view() -> None:
    """Solid view ignores color attributes until its Color option is Attribute."""
    areas = (area for screen in bpy.data.screens for area in screen.areas)
    views: list[Any] = [area.spaces.active for area in areas if area.type == "VIEW_3D"]
    for view in [*views, *(scene.display for scene in bpy.data.scenes)]:
        if view.shading.color_type == "MATERIAL":
            view.shading.color_type = "VERTEX"
