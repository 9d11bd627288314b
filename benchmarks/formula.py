"""Formula surfaces: a first build, frames and slider steps, and growth with the vertex count."""

import contextlib
import functools
import itertools
from collections.abc import Iterator

import bpy
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.core.errors import GridformError

from .peers import Tree, add_with_modifier
from .timing import FRAME, Comparison, best_time, clear_scene

SIDE = 1024
# Off the centre and oval, so that no symmetry could save work.
RADIUS = "sqrt((x-0.3)^2 + (1.3y-0.1)^2)"
RIPPLE = f"0.2sin(25{RADIUS} + t)"
OTHERS = {
    "Peaks": "3(1-x)^2 exp(-x^2-(y+1)^2) - 10(x/5-x^3-y^5) exp(-x^2-y^2)",
    "Waves": "sin(5x + 3y) cos(4xy)",
    "Dome with a rim": "sqrt(0.8 - (x-0.1)^2 - (y-0.05)^2)",
    "Noise": "noise(4x, 4y)",
}
TERMS = 20, 40, 80, 200
LOOKS = {"contours": {"contours": True}, "wires": {"look": "GRID"}}


def run() -> Iterator[Comparison]:
    tree = Tree()
    group = tree.finish(tree.ripple(tree.grid(SIDE)))
    # Both take twice as long until the allocator stops handing a freed mesh back to the system.
    nodes = best_time(lambda: add_with_modifier(group), repeats=20)
    ours = best_time(lambda: _add(RIPPLE), repeats=20)
    yield Comparison("Ripple formula, 1024²", ours, "Geometry Nodes", nodes, 1 / 2)
    yield from _frames()
    yield from _default_frames()
    yield from _cuts(ours)
    yield from _growth()
    yield from _many_poles()


def set_position(obj: bpy.types.Object) -> None:
    """Leaves its mesh as it is, and has Geometry Nodes lift that by the ripple."""
    api.detach(obj)
    tree = Tree()
    obj.modifiers.new("Nodes", "NODES").node_group = tree.finish(tree.ripple(tree.geometry))


def _add(formula: str, side: int = SIDE) -> None:
    bpy.ops.gridform.add_height_field(formula=formula, resolution=(side, side), colormap="NONE")


def _frame_time(repeats: int = 30) -> float:
    scene = bpy.context.scene
    return best_time(
        lambda: scene.frame_set(scene.frame_current + 1), before=lambda: None, repeats=repeats
    )


def _frames() -> Iterator[Comparison]:
    clear_scene()
    _add("0")
    set_position(bpy.context.object)
    peer = "Set Position on a stored mesh", _frame_time()

    clear_scene()
    _add(RIPPLE)
    yield Comparison("A frame of the ripple, 1024²", _frame_time(), *peer, 0.85)
    bpy.ops.gridform.convert_to_nodes()
    yield Comparison("A frame of it as nodes", _frame_time(), *peer, 1 / 1.2)

    clear_scene()
    _add(f"a sin(25k {RADIUS} + t)")
    sliders = bpy.context.object.gridform.height_field.sliders
    for name, meaning in (("a", "height"), ("k", "wavelength")):
        values = itertools.count(1.001, 0.001)
        step = best_time(
            lambda n=name, v=values: setattr(sliders, n, next(v)), before=lambda: None, repeats=30
        )
        yield Comparison(f"A slider step of its {meaning}", step, *peer, 1 / 2)


def _default_frames() -> Iterator[Comparison]:
    for name, options in LOOKS.items():
        clear_scene()
        bpy.ops.gridform.add_height_field(**options)
        yield Comparison(f"A frame of the default ripple with {name}", _frame_time(), *FRAME)


def _cuts(plain: float) -> Iterator[Comparison]:
    """These need a topology of their own, where a plain surface has the lattice's."""
    peer = "The ripple formula, built afresh", plain
    yield Comparison("Steps with walls, 1024²", best_time(lambda: _add(f"floor(3{RADIUS})")), *peer)
    clear_scene()
    _add("tan(3x + y + t)")
    yield Comparison("A frame of a moving pole, 1024²", _frame_time(5), *peer)


def _growth() -> Iterator[Comparison]:
    """A speed-up of 1 is a cost in step with the vertex count."""
    for name, formula in OTHERS.items():
        middle = best_time(functools.partial(_add, formula), repeats=3)
        for side, repeats in ((64, 5), (4096, 2)):
            ours = best_time(functools.partial(_add, formula, side), repeats=repeats)
            peer = f"Its {1000 * middle:.0f} ms at 1024², scaled"
            yield Comparison(f"{name}, {side}²", ours, peer, middle * (side / SIDE) ** 2)
    clear_scene()


def _many_poles() -> Iterator[Comparison]:
    """At the default size. A speed-up of 1 is a cost in step with the number of terms."""

    def seconds_for(terms: int) -> tuple[float, bool]:
        def add() -> None:
            with contextlib.suppress(GridformError):
                api.add_height_field(formula="+".join(f"tan({k + 1}r)" for k in range(terms)))

        return best_time(add, repeats=2), bool(bpy.data.objects)

    results = {terms: seconds_for(terms) for terms in TERMS}
    a_term = results[TERMS[0]][0] / TERMS[0]
    for terms, (ours, is_drawn) in results.items():
        job = f"A sum of {terms} terms tan(kr), {'drawn' if is_drawn else 'refused'}"
        yield Comparison(job, ours, f"{TERMS[0]} terms, scaled", a_term * terms)
    clear_scene()
