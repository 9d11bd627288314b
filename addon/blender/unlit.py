"""A material that shows the colours of a mesh as they are, whatever the light."""

from typing import Any

from .materials import MaterialRecipe


def _wire_unlit(material: Any, shader: Any) -> None:
    tree, surface = material.node_tree, shader.outputs[0].links[0].to_socket
    color = tree.nodes.new("ShaderNodeVertexColor")
    color.location = shader.location
    tree.nodes.remove(shader)
    tree.links.new(color.outputs["Color"], surface)  # glTF exports this as an unlit material
    if hasattr(material, "cycles"):  # as lamps, a million faces would be slow to sample
        material.cycles.emission_sampling = "NONE"


UNLIT_COLORS = MaterialRecipe("Gridform Unlit", _wire_unlit)
