"""An equation or inequality as one term, which is 0 on its surface and negative inside."""

import ast
import functools
import math
from collections.abc import Callable
from typing import Literal, NamedTuple

from .scanner import Mistake
from .terms import Term

Kind = Literal["value", "equation", "inequality"]


class Level(NamedTuple):
    kind: Kind
    term: Term


def level(tree: ast.expr, value: Callable[[ast.expr], Term], column: int) -> Level:
    """`value` gives what a node is as arithmetic, in which a comparison is 1 or 0."""

    def compare(left: ast.expr, test: ast.cmpop, right: ast.expr) -> Level:
        if isinstance(test, ast.NotEq):
            raise Mistake(column, '"!=" gives no surface. Use "=", "<" or ">"')
        if isinstance(test, ast.Gt | ast.GtE):
            left, right = right, left
        kind: Kind = "equation" if isinstance(test, ast.Eq) else "inequality"
        return Level(kind, value(left) - value(right))

    def both(a: Level, b: Level) -> Level:
        if a.kind == b.kind == "inequality":
            return Level(a.kind, a.term.call("max", b.term))
        if {a.kind, b.kind} != {"equation", "inequality"}:
            raise Mistake(column, "one equation gives a surface. Join only inequalities to it")
        surface, region = (a, b) if a.kind == "equation" else (b, a)
        return Level("equation", region.term.call("<=", 0).choose(surface.term, math.nan))

    def either(a: Level, b: Level) -> Level:
        if a.kind != b.kind or a.kind == "value":
            raise Mistake(column, '"or" joins two equations, or two inequalities')
        return Level(a.kind, a.term.call("min" if a.kind == "inequality" else "*", b.term))

    def read(node: ast.expr, leading: ast.Compare | None = None) -> Level:
        """In "z = x if c else y", the y shares the `leading` left side."""
        match node:
            case ast.Compare(first, tests, others):
                return functools.reduce(both, map(compare, [first, *others], tests, others))
            case ast.BoolOp(operator, parts):
                join = both if isinstance(operator, ast.And) else either
                return functools.reduce(join, map(read, parts))
            case ast.UnaryOp(ast.Not(), operand) if (inner := read(operand)).kind == "inequality":
                return Level(inner.kind, -inner.term)
            case ast.IfExp(ast.List([then]), test, otherwise) | ast.IfExp(test, then, otherwise):
                chosen = read(then, leading)
                other = read(otherwise, then if isinstance(then, ast.Compare) else leading)
                if math.isnan(value(otherwise).value or 0):
                    if chosen.kind == "inequality" and (region := read(test)).kind == chosen.kind:
                        return both(chosen, region)
                    other = Level(chosen.kind, value(otherwise))
                if chosen.kind != other.kind:
                    raise Mistake(column, "the cases must all be equations, or all inequalities")
                return Level(chosen.kind, value(test).choose(chosen.term, other.term))
        if leading:
            return compare(leading.left, leading.ops[0], node)
        return Level("value", value(node))

    return read(tree)
