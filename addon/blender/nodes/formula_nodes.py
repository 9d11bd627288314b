"""The Geometry Nodes tree that plays a formula surface with no add-on."""

import functools
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import bpy
from mathutils import Matrix

from ...core.formula.functions import FUNCTIONS
from ...core.formula.lowering import SECONDS, Lowered
from ...core.formula.program import INPUT, NUMBER
from ...core.mesh.mesh_data import COLOR
from .node_trees import NodeTree, Socket

BASE = "base"
"""The attribute that marks the underside of a solid."""


class GroupInterface(NamedTuple):
    description: str
    sliders: Mapping[str, float]
    attributes: Collection[str]
    """The inputs of the program that the mesh has as attributes."""
    is_graph: bool
    """Whether the mesh is stored flat, to be lifted. Otherwise all three coordinates are set."""
    has_base: bool
    lowest: float | None
    """A height that the base stays below, besides that of the surface."""
    colors: Sequence[Sequence[float]]
    """Evenly spaced RGBA from the lowest height to the highest. Empty for no colors."""
    color_range: tuple[float, float] | None
    """None follows the surface."""


def formula_tree(lowered: Lowered, design: GroupInterface, applied: Matrix) -> bpy.types.NodeTree:
    """`applied` is a transform that the finished surface gets."""
    tree = NodeTree("Gridform Formula", design.description)
    terms = _Terms(tree, lowered, design)
    axes = (2,) if design.is_graph else (0, 1, 2)
    parts = {axis: terms.of(lowered.program.outputs[axis]) for axis in axes}
    vector = tree.node("ShaderNodeCombineXYZ", parts)[0]
    geometry, base, top = tree.geometry, None, None
    if design.has_base:
        base = tree.attribute(BASE, "BOOLEAN")
        top = tree.node("FunctionNodeBooleanMath", {0: base}, operation="NOT")[0]
    if lowered.defined is not None:
        is_undefined = tree.math("LESS_THAN", terms.of(lowered.defined), 0.5)
        if top:
            is_undefined = tree.math("MULTIPLY", is_undefined, top)
        geometry = tree.node("GeometryNodeDeleteGeometry", {0: geometry, 1: is_undefined})[0]
    inputs = {0: geometry, "Selection": top, "Offset" if design.is_graph else "Position": vector}
    geometry = surface = tree.node("GeometryNodeSetPosition", inputs)[0]

    @functools.cache
    def height() -> Socket:
        return tree.node("ShaderNodeSeparateXYZ", {0: tree.node("GeometryNodeInputPosition")[0]})[2]

    @functools.cache
    def extremes() -> tuple[Socket, Socket]:
        inputs = {0: surface, "Selection": top, "Attribute": height()}
        statistics = tree.node("GeometryNodeAttributeStatistic", inputs)
        return statistics["Min"], statistics["Max"]

    if base:
        lowest = extremes()[0]
        if design.lowest is not None:
            lowest = tree.math("MINIMUM", lowest, design.lowest)
        offset = tree.node("ShaderNodeCombineXYZ", {2: lowest})[0]
        inputs = {0: geometry, "Selection": base, "Offset": offset}
        geometry = tree.node("GeometryNodeSetPosition", inputs)[0]
    if design.colors:
        names, given = ("Color Low", "Color High"), design.color_range
        low, high = map(tree.number_input, names, given) if given else extremes()
        geometry = _color(tree, geometry, design.colors, {0: height(), 1: low, 2: high})
    return tree.finish(geometry if applied.is_identity else _transform(tree, geometry, applied))


def _transform(tree: NodeTree, geometry: Socket, matrix: Matrix) -> Socket:
    numbers = dict(enumerate(number for column in matrix.col for number in column[:]))
    combined = tree.node("FunctionNodeCombineMatrix", numbers)[0]
    position = tree.node("GeometryNodeInputPosition")[0]
    moved = tree.node("FunctionNodeTransformPoint", {0: position, 1: combined})[0]
    return tree.node("GeometryNodeSetPosition", {0: geometry, "Position": moved})[0]


def _color(
    tree: NodeTree, geometry: Socket, colors: Sequence[Sequence[float]], heights: dict[int, Socket]
) -> Socket:
    color = tree.node("ShaderNodeValToRGB", {0: tree.node("ShaderNodeMapRange", heights)[0]})[0]
    stops = color.node.color_ramp.elements
    for index in range(1, len(colors) - 1):
        stops.new(index / (len(colors) - 1))
    for stop, rgba in zip(stops, colors, strict=True):
        stop.color = rgba
    inputs = {"Geometry": geometry, "Name": COLOR, "Value": color}
    return tree.node("GeometryNodeStoreNamedAttribute", inputs, data_type="FLOAT_COLOR")[0]


class _Terms:
    """The steps of a program as nodes. Where one node can do the work of several, it does."""

    def __init__(self, tree: NodeTree, lowered: Lowered, design: GroupInterface) -> None:
        self._tree, self._program, self._design = tree, lowered.program, design
        self._sliders = {n: tree.number_input(n, value) for n, value in design.sliders.items()}
        steps, order = lowered.program.steps, lowered.program.leading_to(lowered.goals)
        self._uses = Counter([*lowered.goals, *(a for i in order for a in steps[i].arguments)])

        # Backwards first, to leave out the steps that a combined node takes in.
        recipes: dict[int, tuple[str, Sequence[int]]] = {}
        wanted = set(lowered.goals[2:] if design.is_graph else lowered.goals)
        for index in reversed(order):
            if index in wanted:
                recipes[index] = self._recipe(index)
                wanted.update(recipes[index][1])
        self._sockets: dict[int, Socket] = {}
        for index, (operation, arguments) in reversed(recipes.items()):
            socket = self._make(operation, [*map(self.of, arguments)], steps[index].text)
            if arguments or operation == "LENGTH":
                socket.node.label = self._program.labels.get(index, "")
            self._sockets[index] = socket

    def of(self, index: int) -> Socket:
        return self._sockets[index]

    def _recipe(self, index: int) -> tuple[str, Sequence[int]]:
        steps = self._program.steps
        operation, arguments, _ = steps[index]
        if operation == "sqrt" and self._is_squared_radius(arguments[0]):
            return "LENGTH", ()
        for term, other in (arguments, arguments[::-1]) if operation == "+" else ():
            if steps[term].operation == "*" and self._uses[term] == 1:
                return "MULTIPLY_ADD", (*steps[term].arguments, other)
        return FUNCTIONS[operation].nodes if arguments else operation, arguments

    def _is_squared_radius(self, index: int) -> bool:
        """Whether it is x*x + y*y of the position, which has no z yet."""
        steps = self._program.steps
        squares = [steps[term] for term in steps[index].arguments]
        factors = sorted([steps[factor].text for factor in square.arguments] for square in squares)
        operations = [step.operation for step in (steps[index], *squares)]
        is_sum = operations == ["+", "*", "*"] and factors == [["x", "x"], ["y", "y"]]
        return is_sum and "x" not in self._design.attributes

    def _make(self, operation: str, operands: list[Socket], text: str) -> Socket:
        tree = self._tree
        if operation == NUMBER:
            return float(text)
        if operation == INPUT:
            return self._input(text)
        if operation == "LENGTH":
            return tree.vector(operation, self._position)
        if operation == "SWITCH":
            inputs = dict(zip(("Switch", "True", "False"), operands, strict=True))
            return tree.node("GeometryNodeSwitch", inputs, input_type="FLOAT")[0]
        return tree.math(operation, *operands)

    def _input(self, name: str) -> Socket:
        if name in self._design.attributes:
            return self._tree.attribute(name)
        if name == SECONDS:
            return self._tree.node("GeometryNodeInputSceneTime")["Seconds"]
        return self._sliders[name] if name in self._sliders else self._coordinates[name.upper()]

    @functools.cached_property
    def _position(self) -> Socket:
        return self._tree.node("GeometryNodeInputPosition")[0]

    @functools.cached_property
    def _coordinates(self) -> Any:
        return self._tree.node("ShaderNodeSeparateXYZ", {0: self._position})
