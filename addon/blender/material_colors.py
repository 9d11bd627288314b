"""What a material looks like, as far as one color and the vertex colors can say."""

from typing import Any

import bpy

_WHITE = 1.0, 1.0, 1.0, 1.0
_SHADERS = "BSDF_PRINCIPLED", "BSDF_DIFFUSE", "EMISSION"
_MAY_READ_COLORS = {"VERTEX_COLOR", "ATTRIBUTE", "GROUP"}


def base_color(material: Any) -> tuple[float, ...]:
    """Linear RGBA. White where nodes or vertex colors decide, since renderers multiply by it."""
    if material is None:
        return _WHITE
    nodes = nodes_in_use(material)
    shader = next((node for kind in _SHADERS for node in nodes if node.type == kind), None)
    if shader is None:
        is_painted = any(node.type == "VERTEX_COLOR" for node in nodes)
        return _WHITE if is_painted else tuple(material.diffuse_color)
    color, alpha = shader.inputs[0], shader.inputs.get("Alpha")
    rgb = _WHITE[:3] if color.is_linked else color.default_value[:3]
    return *rgb, alpha.default_value if alpha and not alpha.is_linked else 1


def hides_colors(material: Any) -> bool:
    """Whether it surely renders without the mesh's color attributes."""
    nodes = material and nodes_in_use(material)
    return bool(material) and _MAY_READ_COLORS.isdisjoint(node.type for node in nodes)


def nodes_in_use(material: Any) -> list[Any]:
    """Those that lead to an active output, the nearest first."""
    uses_nodes = bpy.app.version >= (5, 0) or material.use_nodes
    every = material.node_tree.nodes if uses_nodes and material.node_tree else ()
    nodes = [node for node in every if node.type == "OUTPUT_MATERIAL" and node.is_active_output]
    for node in nodes:
        sources = (link.from_node for socket in node.inputs for link in socket.links)
        nodes += [source for source in dict.fromkeys(sources) if source not in nodes]
    return nodes
