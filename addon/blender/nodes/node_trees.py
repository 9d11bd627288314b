"""Writing nodes, and laying out a Geometry Nodes tree from left to right."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, TypeAlias

import bpy

Socket: TypeAlias = Any
"""An output socket, or a value to type into an input."""

_COLUMN_WIDTH, _GAP = 220, 30
_HEADER_HEIGHT, _ROW_HEIGHT = 130, 23


class NodeWriter:
    """Adds nodes to a tree of any kind, each with the same `label`."""

    def __init__(self, group: Any, label: str = "") -> None:
        self.group, self._label = group, label

    def node(
        self, kind: str, inputs: Mapping[Any, Socket] | None = None, **properties: object
    ) -> Any:
        """The outputs of a new node. Inputs are named or numbered, and None leaves one alone."""
        node = self.group.nodes.new(kind)
        for name, value in {"label": self._label, **properties}.items():
            setattr(node, name, value)
        for key, value in (inputs or {}).items():
            if isinstance(value, bpy.types.NodeSocket):
                self.group.links.new(value, node.inputs[key])
            elif value is not None:
                node.inputs[key].default_value = value
        return node.outputs

    def math(self, operation: str, *operands: Socket) -> Socket:
        return self.node("ShaderNodeMath", dict(enumerate(operands)), operation=operation)[0]

    def vector(self, operation: str, *operands: Socket, scale: Socket = None) -> Socket:
        """Vector math. It gives a number for a dot product, a distance or a length."""
        inputs: dict[Any, Socket] = dict(enumerate(operands))
        inputs["Scale"] = scale
        outputs = self.node("ShaderNodeVectorMath", inputs, operation=operation)
        return outputs[1 if operation in ("DOT_PRODUCT", "DISTANCE", "LENGTH") else 0]


class NodeTree(NodeWriter):
    """A modifier's tree, which takes and gives a geometry."""

    def __init__(self, name: str, description: str) -> None:
        groups: Any = bpy.data.node_groups
        super().__init__(groups.new(name, "GeometryNodeTree"))
        self.group.description, self.group.is_modifier = description, True
        for side in ("INPUT", "OUTPUT"):
            self.group.interface.new_socket(
                "Geometry", in_out=side, socket_type="NodeSocketGeometry"
            )
        self._inputs = self.group.nodes.new("NodeGroupInput")
        self.geometry = self._inputs.outputs[0]

    def number_input(self, name: str, value: float, **properties: object) -> Socket:
        entry = self.group.interface.new_socket(name, socket_type="NodeSocketFloat")
        entry.default_value = value
        for key, setting in properties.items():
            setattr(entry, key, setting)
        return self._inputs.outputs[name]

    def vector_input(self, name: str) -> Socket:
        self.group.interface.new_socket(name, socket_type="NodeSocketVector")
        return self._inputs.outputs[name]

    def attribute(self, name: str, data_type: str = "FLOAT") -> Socket:
        return self.node("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=data_type)[0]

    def finish(self, geometry: Socket) -> bpy.types.NodeTree:
        self.node("NodeGroupOutput", {0: geometry})
        followers = defaultdict(list)
        for link in self.group.links:
            followers[link.from_node].append(link.to_node)
        columns: dict[bpy.types.Node, int] = {}
        depths: dict[int, float] = defaultdict(float)
        for node in reversed(self.group.nodes[:]):  # each was made after all that feed it
            column = columns[node] = 1 + max((columns[n] for n in followers[node]), default=-1)
            node.location, node.select = (-column * _COLUMN_WIDTH, -depths[column]), False
            node.width = _COLUMN_WIDTH - 2 * _GAP
            rows = sum(socket.enabled for socket in (*node.inputs, *node.outputs))
            depths[column] += _HEADER_HEIGHT + rows * _ROW_HEIGHT + _GAP
        return self.group


def input_property(modifier: Any, name: str) -> tuple[Any, str]:
    """What holds the value of an input of a modifier, and its path there, for `layout.prop`."""
    identifier = modifier.node_group.interface.items_tree[name].identifier
    if hasattr(modifier, "properties"):  # the inputs were custom properties before Blender 5.2
        return getattr(modifier.properties.inputs, identifier), "value"
    return modifier, f'["{identifier}"]'


def input_path(modifier: Any, name: str) -> str:
    """From the object to the value of an input of its modifier, for keyframes and drivers."""
    holder, path = input_property(modifier, name)
    return modifier.path_from_id() + path if holder is modifier else holder.path_from_id(path)


def get_input(modifier: Any, name: str) -> Any:
    """A number, or a tuple for a vector."""
    holder, path = input_property(modifier, name)
    value = holder.path_resolve(path)
    return value if isinstance(value, int | float) else tuple(value)


def set_input(modifier: Any, name: str, value: float | tuple[float, ...]) -> None:
    holder, path = input_property(modifier, name)
    if holder is modifier:
        modifier[path.strip('["]')] = value
    else:
        setattr(holder, path, value)
