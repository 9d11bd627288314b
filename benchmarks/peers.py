"""Geometry Nodes trees as a skilled user would make them by hand."""

import bpy


class Tree:
    def __init__(self) -> None:
        self.group = bpy.data.node_groups.new("Peer", "GeometryNodeTree")
        for side in ("INPUT", "OUTPUT"):
            self.group.interface.new_socket(
                "Geometry", in_out=side, socket_type="NodeSocketGeometry"
            )

    def node(self, kind: str, inputs: dict | None = None, **properties: object):
        """The outputs of a new node."""
        node = self.group.nodes.new(kind)
        for name, value in properties.items():
            setattr(node, name, value)
        for key, value in (inputs or {}).items():
            if isinstance(value, bpy.types.NodeSocket):
                self.group.links.new(value, node.inputs[key])
            else:
                node.inputs[key].default_value = value
        return node.outputs

    def math(self, operation: str, *operands: object):
        return self.node("ShaderNodeMath", dict(enumerate(operands)), operation=operation)[0]

    def grid(self, side: int):
        """A grid of side x side vertices, 2 wide, with UVs."""
        mesh, uvs = self.node("GeometryNodeMeshGrid", {0: 2, 1: 2, 2: side, 3: side})
        inputs = {"Geometry": mesh, "Name": "UVMap", "Value": uvs}
        return self.node(
            "GeometryNodeStoreNamedAttribute", inputs, data_type="FLOAT2", domain="CORNER"
        )[0]

    def ripple(self, flat_mesh):
        """Lifts it by 0.2*sin(25*sqrt(x^2+y^2)+t), in as few nodes as will do."""
        position = self.node("GeometryNodeInputPosition")[0]
        radius = self.node("ShaderNodeVectorMath", {0: position}, operation="LENGTH")["Value"]
        angle = self.math("MULTIPLY_ADD", radius, 25, self.node("GeometryNodeInputSceneTime")[0])
        height = self.math("MULTIPLY", self.math("SINE", angle), 0.2)
        offset = self.node("ShaderNodeCombineXYZ", {"Z": height})[0]
        return self.node("GeometryNodeSetPosition", {"Geometry": flat_mesh, "Offset": offset})[0]

    def finish(self, geometry) -> bpy.types.NodeTree:
        self.node("NodeGroupOutput", {0: geometry})
        return self.group


def add_with_modifier(group: bpy.types.NodeTree, mesh: bpy.types.Mesh | None = None) -> None:
    obj = bpy.data.objects.new("Peer", mesh or bpy.data.meshes.new("Peer"))
    bpy.context.collection.objects.link(obj)
    obj.modifiers.new("Nodes", "NODES").node_group = group
