"""Nodes that move cubes into place, letter by letter.

They read only the attributes `character`, `cube_index` and `cube_center`, so they suit any text.
"""

from typing import Any

import bpy

from .node_trees import NodeTree, Socket

START, DURATION, SCATTER = "Start", "Duration", "Scatter"
INPUTS = {
    START: "Frame at which the first cube sets out",
    DURATION: "Frames until the last cube is in place",
    SCATTER: "How far away the cubes start. For Grow, how much the letters overlap in time",
}
_FLIGHT = 0.4  # of the duration, that one cube is on its way
_LEAST_DURATION = 1e-3


def assemble_nodes(effect: str) -> bpy.types.NodeTree:
    """`effect` is FLY, DROP or GROW."""
    tree = NodeTree(f"Assemble {effect.title()}", "Moves cubes into place, letter by letter")
    index, center = (
        tree.attribute("cube_index", "INT"),
        tree.attribute("cube_center", "FLOAT_VECTOR"),
    )
    moves = _is_moving(tree, index)
    start = tree.number_input(START, 1, description=INPUTS[START])
    duration = tree.number_input(DURATION, 48, min_value=0, description=INPUTS[DURATION])
    scatter = tree.number_input(SCATTER, 1, min_value=0, description=INPUTS[SCATTER])
    spread = scatter if effect == "GROW" else 0.5
    progress = _progress(tree, _turn(tree, index, moves, spread), start, duration)

    home = tree.node("GeometryNodeInputPosition")[0]
    growth = progress if effect == "GROW" else tree.math("MULTIPLY", progress, 4)
    growth = _eased(tree, growth)
    outward = tree.vector("SUBTRACT", home, center)
    position = tree.vector("ADD", center, tree.vector("SCALE", outward, scale=growth))
    if effect != "GROW":
        reach = tree.math("MULTIPLY", scatter, _reach(tree))
        position = tree.vector("ADD", position, _offset(tree, effect, index, progress, reach))

    on_its_way = tree.math("MULTIPLY", moves, tree.math("LESS_THAN", progress, 1))
    waiting = tree.math("MULTIPLY", moves, tree.math("SUBTRACT", 1, tree.math("SIGN", progress)))
    # The turns are shared out among all the cubes, so the waiting ones are deleted last.
    inputs = {0: tree.geometry, "Selection": on_its_way, "Position": position}
    moved = tree.node("GeometryNodeSetPosition", inputs)[0]
    return tree.finish(tree.node("GeometryNodeDeleteGeometry", {0: moved, 1: waiting})[0])


def _is_moving(tree: NodeTree, index: Socket) -> Socket:
    """The cubes of the letters, or all those of a picture. A plate stays where it is."""
    exists = tree.node("GeometryNodeInputNamedAttribute", {"Name": "cube_index"}, data_type="INT")
    is_cube = tree.math("MULTIPLY", exists["Exists"], tree.math("GREATER_THAN", index, -0.5))
    is_letter = tree.math("GREATER_THAN", tree.attribute("character"), -0.5)
    return tree.math("MULTIPLY", is_cube, is_letter)


def _turn(tree: NodeTree, index: Socket, moves: Socket, spread: Socket) -> Socket:
    """From 0 for the first cube to 1 for the last. `spread` shuffles those of one letter."""
    character = tree.attribute("character")
    chance = tree.node("FunctionNodeRandomValue", {"ID": index, "Seed": 1}, data_type="FLOAT")
    lag = tree.math("MULTIPLY", _shown(chance), spread)
    # A picture has no characters, so its cubes go in their own order.
    found = tree.node("GeometryNodeInputNamedAttribute", {"Name": "character"})["Exists"]
    by_cube = tree.math("MULTIPLY", index, tree.math("SUBTRACT", 1, found))
    order = tree.math("ADD", tree.math("ADD", character, lag), by_cube)
    inputs = {0: tree.geometry, "Selection": moves, "Attribute": order}
    statistics = tree.node("GeometryNodeAttributeStatistic", inputs)
    return tree.node("ShaderNodeMapRange", {0: order, 1: statistics["Min"], 2: statistics["Max"]})[
        0
    ]


def _progress(tree: NodeTree, turn: Socket, start: Socket, duration: Socket) -> Socket:
    """Of one cube: 0 until it sets out, and 1 once it is in place."""
    elapsed = tree.math("SUBTRACT", tree.node("GeometryNodeInputSceneTime")["Frame"], start)
    done = tree.math("DIVIDE", elapsed, tree.math("MAXIMUM", duration, _LEAST_DURATION))
    own = tree.math("MULTIPLY_ADD", turn, _FLIGHT - 1, done)
    return tree.node("ShaderNodeMapRange", {0: own, 2: _FLIGHT * 0.9999})[
        0
    ]  # whatever the rounding


def _reach(tree: NodeTree) -> Socket:
    """A length that goes with the size of the text: a third of its diagonal."""
    box = tree.node("GeometryNodeBoundBox", {0: tree.geometry})
    return tree.math("DIVIDE", tree.vector("DISTANCE", box["Min"], box["Max"]), 3)


def _offset(tree: NodeTree, effect: str, index: Socket, progress: Socket, reach: Socket) -> Socket:
    """From its place. It starts above, so that it passes through no floor or plate."""
    # Falling cubes drift a little, since faces that overlap in one plane render black.
    aside, lowest = (1, 0) if effect == "FLY" else (0.002, 0.7)
    inputs = {0: (-aside, -aside, lowest), 1: (aside, aside, 1), "ID": index}
    away = _shown(tree.node("FunctionNodeRandomValue", inputs, data_type="FLOAT_VECTOR"))
    gone = _eased(tree, progress) if effect == "FLY" else tree.math("POWER", progress, 2)
    distance = tree.math("MULTIPLY", reach, tree.math("SUBTRACT", 1, gone))
    return tree.vector("SCALE", away, scale=distance)


def _shown(outputs: Any) -> Socket:
    """Older Blenders give a node an output for each data type."""
    return next(socket for socket in outputs if socket.enabled)


def _eased(tree: NodeTree, value: Socket) -> Socket:
    return tree.node("ShaderNodeMapRange", {0: value}, interpolation_type="SMOOTHSTEP")[0]
