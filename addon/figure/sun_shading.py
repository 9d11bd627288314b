"""Works out the light of a saved figure in its materials, for the length of a render.

Without shadows or bounces, that light follows from the normal alone. Cycles would still choose one
sun for each sample, and whether to pass through a see-through face, which takes hundreds of samples
to even out. An emission has neither choice to make.
"""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import bpy
from mathutils import Vector

from ..blender.material_colors import nodes_in_use
from ..blender.nodes.node_trees import NodeWriter, Socket

_LABEL = "Gridform Sun Shading"
_FOLLOWED = "Base Color", "Alpha", "Normal"
_REFLECTANCE = 0.04  # at the Principled BSDF's default IOR. The rest of the light is diffused


class Sun(NamedTuple):
    toward: tuple[float, float, float]
    """As the camera sees it."""
    share: float
    """Of a color, that it brings out."""


@contextlib.contextmanager
def lit_by(suns: Sequence[Sun], objects: Iterable[Any]) -> Iterator[None]:
    """The first sun has the highlight. Only plain materials change, and they look as they did."""

    def shade(*_: object) -> None:
        for material in {slot.material for obj in objects for slot in obj.material_slots}:
            if material and not material.library and (shader := _plain_shader(material)):
                _add_nodes(material, shader, suns)

    handlers: Any = bpy.app.handlers.frame_change_post  # a keyframed opacity brings new materials
    handlers.append(shade)
    try:
        shade()
        yield
    finally:
        handlers.remove(shade)
        for material in filter(is_shaded, bpy.data.materials):
            _remove_nodes(material)


def is_shaded(material: Any) -> bool:
    return bool(material and material.node_tree) and _LABEL in material.node_tree.nodes


def _plain_shader(material: Any) -> Any:
    """Its Principled BSDF, if that is all it shows and no more than a color and a roughness."""
    tree, in_use = material.node_tree, nodes_in_use(material)
    if len(in_use) < 2 or tree.animation_data or any(link.is_muted for link in tree.links):
        return None
    output, shader = in_use[:2]
    ends = [link.from_node for link in tree.links if link.to_node.type == "OUTPUT_MATERIAL"]
    if (
        ends != [shader]
        or output.target != "ALL"
        or shader.type != "BSDF_PRINCIPLED"
        or shader.mute
    ):
        return None
    if any(link.from_node.type != "NEW_GEOMETRY" for link in shader.inputs["Normal"].links):
        return None  # Cycles corrects the light on bumps
    fresh = tree.nodes.new(shader.bl_idname)
    is_plain = not any(
        own.is_linked or (own.name != "Roughness" and _value(own) != _value(default))
        for own, default in zip(shader.inputs, fresh.inputs, strict=True)
        if own.name not in _FOLLOWED
    )
    tree.nodes.remove(fresh)
    return shader if is_plain else None


def _add_nodes(material: Any, shader: Any, suns: Sequence[Sun]) -> None:
    """They end in an output for Cycles, which it prefers, so the material's own links stay."""
    tree = NodeWriter(material.node_tree, label=_LABEL)
    color, alpha, normal = (_source(shader.inputs[name]) for name in _FOLLOWED)
    color = tree.vector("MAXIMUM", color, (0, 0, 0))
    geometry = tree.node("ShaderNodeNewGeometry")
    normal = _seen(tree, normal if shader.inputs["Normal"].is_linked else geometry["Normal"])
    # A shader's camera looks along +z.
    towards = [Vector(sun.toward).normalized() * Vector((1, 1, -1)) for sun in suns]
    cosines = [
        tree.math("MAXIMUM", tree.vector("DOT_PRODUCT", normal, toward), 0) for toward in towards
    ]
    diffuse: Socket = 0
    for cosine, sun in zip(cosines, suns, strict=True):
        diffuse = tree.math("MULTIPLY_ADD", cosine, sun.share * (1 - _REFLECTANCE), diffuse)

    halfway = tree.vector("ADD", towards[0], _seen(tree, geometry["Incoming"]))
    facing = tree.vector("DOT_PRODUCT", normal, tree.vector("NORMALIZE", halfway))
    # GGX, with the view as far from the normal as it is at the middle of the highlight.
    spread = shader.inputs["Roughness"].default_value ** 4
    lobe = tree.math("MULTIPLY_ADD", tree.math("MULTIPLY", facing, facing), spread - 1, 1)
    peak = suns[0].share * _REFLECTANCE * spread / (2 - 2 * towards[0].z)
    highlight = tree.math("MULTIPLY", cosines[0], peak)
    highlight = tree.math("DIVIDE", highlight, tree.math("MULTIPLY", lobe, lobe))

    light = tree.node(
        "ShaderNodeEmission", {0: tree.vector("MULTIPLY_ADD", color, diffuse, highlight)}
    )
    clear = tree.node("ShaderNodeBsdfTransparent")
    surface = tree.node("ShaderNodeMixShader", {0: alpha, 1: clear[0], 2: light[0]})
    tree.node("ShaderNodeOutputMaterial", {0: surface[0]}, target="CYCLES", name=_LABEL)
    # Kept on a node, so that a copy of the material has it too.
    tree.group.nodes[_LABEL]["emission_sampling"] = material.cycles.emission_sampling
    material.cycles.emission_sampling = "NONE"


def _remove_nodes(material: Any) -> None:
    nodes = material.node_tree.nodes
    material.cycles.emission_sampling = nodes[_LABEL]["emission_sampling"]
    for node in [node for node in nodes if node.label == _LABEL]:
        nodes.remove(node)


def _seen(tree: NodeWriter, direction: Socket) -> Socket:
    spaces = {"vector_type": "NORMAL", "convert_from": "WORLD", "convert_to": "CAMERA"}
    return tree.node("ShaderNodeVectorTransform", {0: direction}, **spaces)[0]


def _source(socket: Any) -> Socket:
    return socket.links[0].from_socket if socket.is_linked else _value(socket)


def _value(socket: Any) -> Any:
    """A number, or the first three of a color or a vector."""
    value = socket.default_value
    return value if isinstance(value, int | float) else value[:3]
