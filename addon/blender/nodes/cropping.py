"""A modifier that cuts any geometry off between three pairs of planes, and leaves the cut open.

A Boolean would want a closed mesh, and take seconds over a terrain. Here only the faces that reach
across a plane are touched: each is split into triangles, whose corners slide along their edges.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy

from .node_trees import NodeTree, Socket

AXIS_INPUTS = [(f"{axis} Direction", f"{axis} Min", f"{axis} Max") for axis in "XYZ"]
"""A point stays if, on each axis, its dot product with the direction is from Min to Max."""

_ROUNDING = 1e-6  # of the largest coordinate
# By the type of an attribute: that of its socket, that of a Mix node, and which output that uses.
_MIXED_AS = {
    "FLOAT": ("FLOAT", "FLOAT", 0),
    "FLOAT2": ("FLOAT_VECTOR", "VECTOR", 1),
    "FLOAT_VECTOR": ("FLOAT_VECTOR", "VECTOR", 1),
    "FLOAT_COLOR": ("FLOAT_COLOR", "RGBA", 2),
    "BYTE_COLOR": ("FLOAT_COLOR", "RGBA", 2),
}


class Layer(NamedTuple):
    name: str
    domain: str
    data_type: str


def blended_layers(mesh: Any) -> list[Layer]:
    """The attributes that vary along an edge. Nodes can blend one only by its name."""
    return sorted(
        Layer(each.name, each.domain, each.data_type)
        for each in mesh.attributes
        if each.domain in ("POINT", "CORNER")
        and each.data_type in _MIXED_AS
        and not (each.name == "position" or each.name.startswith("."))
    )


def cropping_tree(name: str, layers: Sequence[Layer]) -> bpy.types.NodeTree:
    tree = NodeTree(name, "Cut away what is beyond the limits of a figure")
    planes: list[tuple[Socket, Socket]] = []
    region: Socket = 0  # of a point: a bit for each plane that it is beyond
    for direction_name, low_name, high_name in AXIS_INPUTS:
        direction = tree.vector_input(direction_name)
        low, high = tree.number_input(low_name, -1), tree.number_input(high_name, 1)
        backwards = tree.vector("SCALE", direction, scale=-1)
        planes += (direction, low), (backwards, tree.math("MULTIPLY", high, -1))
        along = _along(tree, direction)
        for is_beyond in tree.math("LESS_THAN", along, low), tree.math("GREATER_THAN", along, high):
            region = tree.math("MULTIPLY_ADD", region, 2, is_beyond)

    whole = tree.node("GeometryNodeRealizeInstances", {0: tree.geometry})[0]
    whole, region = _capture(tree, whole, region, "FLOAT")
    # Booleans change domain several times faster than numbers. A face is true if all its edges
    # are, and a point if any of its faces is.
    vertices = tree.node("GeometryNodeInputMeshEdgeVertices")[:2]
    stays = tree.math("COMPARE", *(_at(tree, each, region) for each in vertices), 0.5)
    whole, stays = _capture(tree, whole, stays, "BOOLEAN", "EDGE")
    crosses = tree.node("FunctionNodeBooleanMath", {0: stays}, operation="NOT")[0]
    whole, is_crossing = _capture(tree, whole, crosses, "BOOLEAN", "FACE")
    whole, is_near = _capture(tree, whole, is_crossing, "BOOLEAN")

    inner = tree.node("GeometryNodeDeleteGeometry", {0: whole, "Selection": region})[0]
    mesh = tree.node("GeometryNodeSeparateComponents", {0: whole})["Mesh"]
    border = _faces(tree, mesh, is_crossing)
    box = tree.node("GeometryNodeBoundBox", {0: border})
    ends = (tree.vector("LENGTH", box[end]) for end in ("Min", "Max"))
    distance = tree.math("MULTIPLY", tree.math("MAXIMUM", *ends), _ROUNDING)
    border, cutter = tree.node("GeometryNodeTriangulate", {0: border})[0], _plane_tree(name, layers)
    border = tree.node("GeometryNodeSplitEdges", {0: border})[0]
    for plane in planes:
        inputs = dict(enumerate((border, *plane)))
        border = tree.node("GeometryNodeGroup", inputs, node_tree=cutter)[0]

    welding = {0: _joined(tree, inner, border), "Selection": is_near, "Distance": distance}
    return tree.finish(tree.node("GeometryNodeMergeByDistance", welding)[0])


def _plane_tree(name: str, layers: Sequence[Layer]) -> bpy.types.NodeTree:
    """Cuts separate triangles at one plane. One with two corners inside leaves two of them."""
    tree = NodeTree(f".{name} Plane", "Cut triangles off at a plane")
    tree.group.is_modifier, math = False, tree.math
    depth = math(
        "SUBTRACT", _along(tree, tree.vector_input("Inward")), tree.number_input("Offset", 0)
    )
    is_out = math("LESS_THAN", depth, 0)
    share_out = _on_domain(tree, "POINT", is_out)
    # Duplicate Elements would lose the materials.
    kept, doubled = (
        _faces(tree, tree.geometry, selection)
        for selection in (math("LESS_THAN", share_out, 0.9), math("COMPARE", share_out, 1 / 3, 0.1))
    )
    doubled, is_copy = _capture(tree, doubled, math("ADD", 1, 0), "BOOLEAN")
    mesh = _joined(tree, kept, doubled)

    corner = tree.node("GeometryNodeCornersOfVertex")[0]
    ahead, behind = (
        tree.node("GeometryNodeVertexOfCorner", {0: other})[0]
        for other in (
            tree.node("GeometryNodeOffsetCornerInFace", {0: corner, 1: step})[0] for step in (1, -1)
        )
    )
    is_out_ahead, is_out_behind = (_at(tree, other, is_out) for other in (ahead, behind))
    goes_ahead = math("GREATER_THAN", is_out, math("MAXIMUM", is_out_ahead, is_copy))
    goes_back = math(
        "MULTIPLY",
        math("ABSOLUTE", math("SUBTRACT", is_out, is_out_behind)),
        math("MAXIMUM", is_copy, math("MULTIPLY", is_out, is_out_ahead)),
    )
    towards = math("MULTIPLY_ADD", goes_ahead, math("SUBTRACT", ahead, behind), behind)
    mesh, towards = _capture(tree, mesh, towards, "INT")
    share = math("DIVIDE", depth, math("SUBTRACT", depth, _at(tree, towards, depth)))
    share = math("MULTIPLY", share, math("MAXIMUM", goes_ahead, goes_back))
    mesh, share = _capture(tree, mesh, share, "FLOAT")

    def blended(value: Socket, data_type: str) -> Socket:
        socket_type, mix_type, nth = _MIXED_AS[data_type]
        inputs = {0: share, 2 * nth + 2: value, 2 * nth + 3: _at(tree, towards, value, socket_type)}
        return tree.node("ShaderNodeMix", inputs, data_type=mix_type)[nth]

    for layer, domain, data_type in layers:
        value = blended(tree.attribute(layer, _MIXED_AS[data_type][0]), data_type)
        inputs = {0: mesh, "Name": layer, "Value": value}
        mesh = tree.node(
            "GeometryNodeStoreNamedAttribute", inputs, data_type=data_type, domain=domain
        )[0]
    position = blended(tree.node("GeometryNodeInputPosition")[0], "FLOAT_VECTOR")
    mesh = tree.node("GeometryNodeSetPosition", {0: mesh, "Position": position})[0]
    is_cut = tree.node("GeometryNodeAttributeStatistic", {0: tree.geometry, "Attribute": is_out})
    choice = {0: is_cut["Max"], "False": tree.geometry, "True": mesh}  # most planes cut nothing
    return tree.finish(tree.node("GeometryNodeSwitch", choice, input_type="GEOMETRY")[0])


def _along(tree: NodeTree, direction: Socket) -> Socket:
    return tree.vector("DOT_PRODUCT", tree.node("GeometryNodeInputPosition")[0], direction)


def _on_domain(tree: NodeTree, domain: str, value: Socket) -> Socket:
    """Read on another domain, it gives the mean."""
    return tree.node("GeometryNodeFieldOnDomain", {0: value}, domain=domain)[0]


def _at(tree: NodeTree, vertex: Socket, value: Socket, data_type: str = "FLOAT") -> Socket:
    inputs = {"Index": vertex, "Value": value}
    return tree.node("GeometryNodeFieldAtIndex", inputs, data_type=data_type)[0]


def _faces(tree: NodeTree, mesh: Socket, selection: Socket) -> Socket:
    return tree.node("GeometryNodeSeparateGeometry", {0: mesh, 1: selection}, domain="FACE")[0]


def _joined(tree: NodeTree, first: Socket, second: Socket) -> Socket:
    joined = tree.node("GeometryNodeJoinGeometry", {0: second})[0]
    tree.group.links.new(first, joined.node.inputs[0])
    return joined


def _capture(
    tree: NodeTree, geometry: Socket, value: Socket, kind: str, domain: str = "POINT"
) -> tuple[Socket, Socket]:
    """It is zero on any geometry that is joined to it."""
    node = tree.node("GeometryNodeCaptureAttribute", {0: geometry}, domain=domain)[0].node
    node.capture_items.new(kind, "Captured")
    tree.group.links.new(value, node.inputs["Captured"])
    return node.outputs[0], node.outputs["Captured"]
