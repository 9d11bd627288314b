"""Geometry Nodes trees as a skilled user would make them by hand."""

import bpy
from bl_ext.user_default.gridform.blender.nodes.node_trees import NodeTree


class Tree(NodeTree):
    def __init__(self) -> None:
        super().__init__("Peer", "")

    def grid(self, side: int):
        """A grid of side x side vertices, 2 wide, with UVs."""
        mesh, uvs = self.node("GeometryNodeMeshGrid", {0: 2, 1: 2, 2: side, 3: side})
        inputs = {"Geometry": mesh, "Name": "UVMap", "Value": uvs}
        return self.node(
            "GeometryNodeStoreNamedAttribute", inputs, data_type="FLOAT2", domain="CORNER"
        )[0]

    def ripple(self, flat_mesh):
        """Lifts it by `formula.RIPPLE`, in as few nodes as will do."""
        position = self.node("GeometryNodeInputPosition")[0]
        moved = {0: position, 1: (1, 1.3, 0), 2: (-0.3, -0.1, 0)}
        place = self.node("ShaderNodeVectorMath", moved, operation="MULTIPLY_ADD")[0]
        radius = self.node("ShaderNodeVectorMath", {0: place}, operation="LENGTH")["Value"]
        angle = self.math("MULTIPLY_ADD", radius, 25, self.node("GeometryNodeInputSceneTime")[0])
        height = self.math("MULTIPLY", self.math("SINE", angle), 0.2)
        offset = self.node("ShaderNodeCombineXYZ", {"Z": height})[0]
        return self.node("GeometryNodeSetPosition", {"Geometry": flat_mesh, "Offset": offset})[0]


def add_with_modifier(group: bpy.types.NodeTree, mesh: bpy.types.Mesh | None = None) -> None:
    obj = bpy.data.objects.new("Peer", mesh or bpy.data.meshes.new("Peer"))
    bpy.context.collection.objects.link(obj)
    obj.modifiers.new("Nodes", "NODES").node_group = group
