"""Spelt-out tokens to steps. Python's `ast` finds the structure, and sees only placeholders.

Sums, helpers with arguments and derivatives are written out in full, within stated limits.
"""

import ast
import contextlib
import functools
import itertools
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from ..errors import GridformError
from . import calls, coordinates
from .bessel import MAX_ORDER
from .calls import Value, as_complex, as_real
from .complex_terms import Complex
from .derivatives import differentiate, substitute
from .dialects import Dialect
from .functions import BINDING, CONSTANTS, FUNCTIONS, ORDERS
from .notation import MAX_NESTING
from .program import SEED, TIME, Builder
from .scanner import Mistake, Token
from .terms import Term

MAX_STEPS = 5000
MAX_READS = 50_000
"""Of names, numbers and operators. It bounds the time spent on terms that are all constant."""
_MAX_DERIVATIVE_ORDER = 20

Scope = Mapping[str, Value]

_OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_OPERATORS |= {ast.Mod: "mod", ast.Eq: "==", ast.NotEq: "!="}
_OPERATORS |= {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
# `c ? a : b` groups as Python's conditional does. The list marks that c and a have changed places.
_PYTHON = {"^": "**", "?": "if [", ":": "] else"}
_WRITTEN_OUT = "with its sums, helpers and derivatives written out, it"


class _Helper(NamedTuple):
    parameters: list[str]
    body: ast.expr
    scope: Scope
    helpers: Mapping[str, "_Helper"]
    """Those defined before it, so none can call itself."""


class Expressions:
    """The names that a formula has defined so far, and the steps of all its expressions."""

    def __init__(self, dialect: Dialect, limits: Mapping[str, float]) -> None:
        """`limits` has the values of the sliders that sums run to. Others are taken as 1."""
        self.builder = Builder(most_steps=MAX_STEPS)
        self.names: dict[str, Value] = {n: self.number(value) for n, value in CONSTANTS.items()}
        self.counters: set[str] = set()
        """The sliders that a limit has used."""
        self.parts: dict[int, Complex] = {}
        """The complex number that a step is the modulus or a part of."""
        self._dialect, self._limits = dialect, limits
        self._helpers: Mapping[str, _Helper] = {}
        self._tokens: list[Token] = []
        self._reads = self._depth = 0
        self._placeholders = itertools.count()
        for name, term in coordinates.shorthands(dialect, self.builder).items():
            self.define(name, term)

    def number(self, value: float) -> Term:
        return Term(self.builder, self.builder.number(value))

    def define(self, name: str, value: Value) -> None:
        self.names[name] = value
        if isinstance(value, Term):
            self.builder.labels[value.index] = name

    def define_helper(self, name: str, parameters: list[str], body: ast.expr) -> None:
        helper = _Helper(parameters, body, dict(self.names), self._helpers)
        self._helpers = {**self._helpers, name: helper}

    def tree(self, tokens: list[Token]) -> ast.expr:
        parts = [_as_python(token, index) for index, token in enumerate(tokens, len(self._tokens))]
        self._tokens += tokens
        try:
            return ast.parse(" ".join(parts), mode="eval").body
        except SyntaxError as error:
            ends = itertools.accumulate(len(part) + 1 for part in parts[:-1])
            token = tokens[sum(end < (error.offset or 1) for end in ends)]
            raise Mistake(token.column, f'"{token.text}" cannot stand here') from None
        except (RecursionError, MemoryError):  # how Python's parser says that it is out of stack
            raise Mistake(tokens[0].column, "operators are nested too deeply") from None

    def values(self, tree: ast.expr, scope: Scope) -> dict[ast.expr, Value]:
        """Of `tree` and its nodes, except those inside a sum or a derivative."""
        nodes = [tree]
        for node in nodes:
            if not isinstance(node, ast.Call):
                nodes += (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
            elif self._token(node).text not in BINDING:
                nodes += node.args
        self._reads += len(nodes)
        values: dict[ast.expr, Value] = {}
        node = tree
        try:
            if self._reads > MAX_READS:
                raise GridformError(f"{_WRITTEN_OUT} passes the limit of {MAX_READS:,} symbols")
            # Children come before their parents, with no recursion for a long sum to exhaust.
            for node in reversed(nodes):
                values[node] = self._value(node, values.__getitem__, scope)
        except GridformError as error:
            raise Mistake(self._token(node).column, str(error)) from None
        return values

    def _token(self, node: ast.expr) -> Token:
        """Of a name, of the function of a call, or of some name in any other node."""
        name = next(part for part in ast.walk(node) if isinstance(part, ast.Name))
        return self._tokens[int(name.id[1:])]

    def _value(self, node: ast.expr, of: Callable[[ast.expr], Value], scope: Scope) -> Value:
        call, zero = calls.call, self.number(0)
        match node:
            case ast.Name():
                return self._leaf(self._token(node), scope)
            case ast.Call():
                return self._call(node, of, scope)
            case ast.BinOp(left, ast.FloorDiv(), right):
                return call("floor", call("/", of(left), of(right)))
            case ast.BinOp(left, ast.Pow(), right):
                return self._power(of(left), of(right), right)
            case ast.BinOp(left, operator, right):
                return call(_OPERATORS[type(operator)], of(left), of(right))
            case ast.UnaryOp(ast.USub(), operand):
                return call("-", zero, of(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return call("==", of(operand), zero)
            case ast.UnaryOp(_, operand) | ast.List([operand]):
                return of(operand)
            case ast.Compare(first, operators, others):
                pairs = zip(operators, [first, *others], others, strict=False)
                tests = [call(_OPERATORS[type(test)], of(a), of(b)) for test, a, b in pairs]
                return functools.reduce(lambda a, b: call("where", a, b, zero), tests)
            case ast.BoolOp(ast.And(), values):
                return functools.reduce(lambda a, b: call("where", a, b, a), map(of, values))
            case ast.BoolOp(_, values):
                return functools.reduce(lambda a, b: call("where", a, a, b), map(of, values))
            case ast.IfExp(ast.List() as then, test, otherwise) | ast.IfExp(test, then, otherwise):
                return call("where", of(test), of(then), of(otherwise))
        raise GridformError("this is not arithmetic")

    def _leaf(self, token: Token, scope: Scope) -> Value:
        text = token.text
        if token.kind == "number" and text.endswith("j"):
            return Complex(self.number(0), self.number(float(text[:-1])))
        if token.kind == "number":
            return self.number(float(text))
        if text in scope:
            return scope[text]
        if text in self._dialect.results:
            variables = " and ".join(self._dialect.coordinates)
            raise GridformError(f"{text} has no value yet. Use {variables}")
        return Term(self.builder, self.builder.input(text))

    def _power(self, base: Value, exponent: Value, written: ast.expr) -> Value:
        while isinstance(written, ast.UnaryOp):
            written = written.operand
        is_decimal = isinstance(written, ast.Name) and self._token(written).kind == "number"
        return calls.call("pow", base, exponent) if is_decimal else calls.real_power(base, exponent)

    def _call(self, node: ast.Call, of: Callable[[ast.expr], Value], scope: Scope) -> Value:
        token = self._token(node)
        name = token.text
        if name in BINDING:
            calls.check_count(name, len(node.args), *BINDING[name])
            return self._diff(node.args, scope) if name == "diff" else self._series(node, scope)
        arguments = [of(argument) for argument in node.args]
        if token.kind == "helper":
            return self._apply(name, arguments)
        if name == "pow" and len(arguments) == 2:
            return self._power(arguments[0], arguments[1], node.args[1])
        if token.is_mathematica and name in ("log", "atan"):
            arguments.reverse()  # Log[b, x] and ArcTan[x, y]
        for order in arguments[:-1][: ORDERS.get(name, 0)]:
            term = as_real(order, name)
            self._sliders_of(term, f"the order of {name}")
            if abs(term.value or 0) > MAX_ORDER:
                raise GridformError(f"the order of {name} is past the limit of {MAX_ORDER}")
        value = calls.call(name, *arguments)
        if name in ("abs", "re", "im", "arg") and isinstance(arguments[0], Complex):
            self.parts[as_complex(value).re.index] = arguments[0]
        return value

    def _apply(self, name: str, arguments: list[Value]) -> Value:
        helper = self._helpers[name.rstrip("'")]
        count, order = len(helper.parameters), name.count("'")
        calls.check_count(name, len(arguments), count, count)
        if order and count > 1:
            raise GridformError(f"{name} needs a helper with one argument. Use d/dx")
        scope = {**helper.scope, **dict(zip(helper.parameters, arguments, strict=True))}
        outer, self._helpers = self._helpers, helper.helpers
        if order:
            value = self._derivative(helper.body, helper.parameters[0], order, scope)
        else:
            value = self._inner(helper.body, scope)
        self._helpers = outer
        return value

    def _inner(self, tree: ast.expr, scope: Scope) -> Value:
        with self._nested():
            return self.values(tree, scope)[tree]

    @contextlib.contextmanager
    def _nested(self) -> Iterator[None]:
        if self._depth >= MAX_NESTING:
            raise GridformError(f"helpers and sums nest deeper than the limit of {MAX_NESTING}")
        self._depth += 1
        yield
        self._depth -= 1

    def _name(self, node: ast.expr) -> str:
        is_name = isinstance(node, ast.Name) and self._token(node).kind == "name"
        return self._token(node).text if is_name else ""

    def _series(self, node: ast.Call, scope: Scope) -> Value:
        name, (body, variable, *ends) = self._token(node).text, node.args
        used = {self._name(part) for part in ast.walk(ends[-1]) if isinstance(part, ast.Name)}
        leading, second = self._name(body), self._name(variable)
        if len(ends) == 2 and leading not in ("", second) and (leading in used or not second):
            variable, *ends, body = node.args  # sum(k, 1, n, x^k)
        if not (index := self._name(variable)):
            raise GridformError(f"{name} needs a letter to count with, as in {name}(x^k, k, 1, 5)")
        first, last = [1.0, *(self._limit(end, scope, name) for end in ends)][-2:]
        if last - first > MAX_READS:
            raise GridformError(f"{_WRITTEN_OUT} passes the limit of {MAX_READS:,} symbols")
        terms = (
            self._inner(body, {**scope, index: self.number(first + step)})
            for step in range(max(math.floor(last - first + 1e-6), 0) + 1)
        )
        operation, empty = ("+", 0) if name == "sum" else ("*", 1)
        total = functools.reduce(functools.partial(calls.call, operation), terms)
        if last - first + 1e-6 < 0:  # it still names its sliders, so that they stay in the panel
            return calls.call("where", self.number(0), total, self.number(empty))
        return total

    def _limit(self, node: ast.expr, scope: Scope, name: str) -> float:
        term = as_real(self._inner(node, scope), f"a limit of {name}")
        self.counters.update(sliders := self._sliders_of(term, f"a limit of {name}"))
        values = {slider: self._limits.get(slider, 1.0) for slider in sliders}
        if not math.isfinite(limit := float(self.builder.term(term.index).evaluate(values)[0])):
            raise GridformError(f"a limit of {name} has no finite value")
        return limit

    def _sliders_of(self, term: Term, role: str) -> Collection[str]:
        inputs = self.builder.term(term.index).inputs
        varying = {*self._dialect.coordinates, TIME, SEED}
        if others := sorted(name for name in inputs if name in varying or " " in name):
            variable = others[0].split()[0]
            raise GridformError(f"{role} can use numbers and sliders, but not {variable}")
        return inputs

    def _diff(self, arguments: list[ast.expr], scope: Scope) -> Value:
        body, variable, *rest = arguments
        order = as_real(self._inner(rest[0], scope), "diff").value if rest else 1
        if order not in range(_MAX_DERIVATIVE_ORDER + 1):
            raise GridformError(f"the order of a derivative is from 0 to {_MAX_DERIVATIVE_ORDER}")
        name = self._name(variable)
        if not name or (name in scope and scope[name] is self.names.get(name)):
            variables = ", ".join([*self._dialect.coordinates, TIME])
            raise GridformError(f"a derivative is by {variables}, a slider or a helper's argument")
        return self._derivative(body, name, int(order or 0), scope)

    def _derivative(self, body: ast.expr, name: str, order: int, scope: Scope) -> Value:
        """An argument is varied through a placeholder, since its value may occur elsewhere too."""
        builder, at = self.builder, scope.get(name)
        variable = builder.input(f"{name} {next(self._placeholders)}" if at else name)
        if at:
            free = Term(builder, variable)
            scope = {**scope, name: Complex(free, at.im) if isinstance(at, Complex) else free}

        def derive(term: Term) -> Term:
            slope = term
            for _ in range(order):
                slope = differentiate(slope, variable)
            operations = {builder.steps[i].operation for i in builder.leading_to(term.index)}
            if any(FUNCTIONS[each].defined for each in operations.intersection(FUNCTIONS)):
                slope = slope.call("+", term.call("*", 0))  # undefined where the term is
            return substitute(slope, variable, as_complex(at).re) if at else slope

        value = self._inner(body, scope)
        return value.each(derive) if isinstance(value, Complex) else derive(value)


def _as_python(token: Token, index: int) -> str:
    if token.kind == "operator":
        return _PYTHON.get(token.text, token.text)
    return {"open": "(", "close": ")"}.get(token.kind, f"_{index}")
