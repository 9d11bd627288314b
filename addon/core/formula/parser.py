"""Text to `Program`. Python's `ast` finds the structure, and sees only numbered placeholders."""

import ast
import functools
import itertools
import math
import re
import textwrap
from collections.abc import Callable
from typing import NamedTuple

from ..errors import GridformError, ImplicitEquation
from . import coordinates, relations
from .dialects import GREEK, HEIGHT, IMPLICIT, Dialect
from .functions import CONSTANTS, FOLDING, FUNCTIONS, HYPOT
from .notation import display, spell_out
from .program import SEED, TIME, Builder, Program
from .scanner import Mistake, Token, scan
from .terms import Term
from .words import LETTER_NAMES, Vocabulary

_CONSTANT = Dialect((), ("",))


class Formula(NamedTuple):
    program: Program
    coordinates: tuple[str, ...]
    readings: tuple[str, ...]
    """Each text as it was understood."""
    is_inequality: bool = False
    """Whether a relation gives the region where its output is negative, and not just its rim."""

    @property
    def sliders(self) -> list[str]:
        return sorted(self.program.inputs - {*self.coordinates, TIME, SEED}, key=str.swapcase)


@functools.lru_cache(maxsize=4096)  # each frame parses the formula of every animated object
def parse(dialect: Dialect, *texts: str) -> Formula:
    """One text for each result of `dialect`. A `GridformError` names the formula and column."""
    reader, outputs, readings = _Reader(dialect), [], []
    for result, text in zip(dialect.results, texts, strict=True):
        try:
            output, reading = reader.formula(result, text)
        except Mistake as mistake:
            name = result.removeprefix("F_").capitalize()
            title = f"{name} formula" if len(texts) > 1 else "Formula"
            if dialect == HEIGHT and _is_relation(text):
                advice = "An Implicit Surface can draw this equation"
                raise ImplicitEquation(f'{title} "{_excerpt(text)}", {mistake}. {advice}') from None
            raise GridformError(f'{title} "{_excerpt(text)}", {mistake}') from None
        outputs.append(output)
        readings.append(reading)
    terms = coordinates.outputs(dialect, [Term(reader.builder, index) for index in outputs])
    program = reader.builder.finish([term.index for term in terms])
    return Formula(program, dialect.coordinates, tuple(readings), reader.kind == "inequality")


def _is_relation(text: str) -> bool:
    reader = _Reader(IMPLICIT)
    try:
        reader.formula("", text)
    except Mistake:
        return False
    return reader.kind != "value"


def constant(text: str) -> float:
    """The value of a formula with no variables, such as "2*pi"."""
    program = parse(_CONSTANT, text).program
    if program.inputs:
        raise GridformError(f'"{_excerpt(text)}" is not a number: it uses {min(program.inputs)}')
    if not math.isfinite(value := float(program.evaluate({})[0])):
        raise GridformError(f'"{_excerpt(text)}" has no finite value')
    return value


def _excerpt(text: str) -> str:
    lines = textwrap.wrap("".join(c if c.isprintable() else " " for c in text[:80]), 40) or [""]
    return lines[0] + ("..." if len(lines) > 1 else "")


_OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_OPERATORS |= {ast.Pow: "pow", ast.Mod: "mod", ast.Eq: "==", ast.NotEq: "!="}
_OPERATORS |= {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
# `c ? a : b` groups as Python's conditional does. The list marks that c and a have changed places.
_PYTHON = {"^": "**", "?": "if [", ":": "] else"}
_HEADING = re.compile(r"w(\(w(,w)*\))?=")  # "z =" or "f(x, y) ="


class _Reader:
    def __init__(self, dialect: Dialect) -> None:
        self.builder = builder = Builder()
        self._dialect = dialect
        self._vocabulary = Vocabulary(dialect.coordinates, (TIME, *dialect.shorthands))
        self._names = {name: builder.number(value) for name, value in CONSTANTS.items()}
        self.kind: relations.Kind = "value"
        for name, term in coordinates.shorthands(dialect, builder).items():
            self._names[name], builder.labels[term.index] = term.index, name

    def formula(self, result: str, text: str) -> tuple[int, str]:
        """The step that gives its value, and its reading."""
        statements: list[tuple[list[Token], Token]] = []
        tokens: list[Token] = []
        for token in scan(text):
            if token.kind != "end":
                tokens.append(token)
            elif tokens:
                statements.append((tokens, token))
                tokens = []
        if not statements:
            raise Mistake(1, "it is empty")
        readings = []
        for tokens, end in statements:
            is_last = end is statements[-1][1]
            heading = _heading(tokens)
            if is_last and self._dialect.form == "relation":
                value, reading = self._relation(tokens, heading, end)
                readings.append(reading)
                break
            name = self._result(result, heading) if is_last else self._helper(heading, end)
            spelt = spell_out(tokens[len(heading) :], end, self._vocabulary)
            self._names[name] = value = self._expression(spelt)[1]
            self.builder.labels[value] = name
            self._vocabulary.helpers.add(name)
            readings.append(f"{GREEK.get(name, name)} = {display(spelt)}")
        return value, "; ".join(readings)

    def _relation(self, tokens: list[Token], heading: list[Token], end: Token) -> tuple[int, str]:
        if [token.text for token in heading[2:-2:2]] == list(self._dialect.coordinates):
            is_call = self._vocabulary.is_reserved(heading[0].text.lower())
            tokens = tokens if is_call else tokens[len(heading) :]  # "f(x, y, z) = ..."
        tokens = [token._replace(text="==") if token.text == "=" else token for token in tokens]
        spelt = spell_out(tokens, end, self._vocabulary)
        tree, _, steps = self._expression(spelt)
        self.kind, term = relations.level(
            tree, lambda node: Term(self.builder, steps[node]), tokens[0].column
        )
        reading = display(spelt).replace("==", "=")
        return term.index, reading + " = 0" * (self.kind == "value")

    def _helper(self, heading: list[Token], end: Token) -> str:
        if not heading:
            problem = 'only a helper, such as "w = x^2", can come before the last part'
            raise Mistake(end.column, problem)
        name, column = heading[0].text, heading[0].column
        if len(heading) > 2:
            raise Mistake(column, f'a helper takes no arguments. Write "{name} = ..."')
        if self._vocabulary.is_reserved(name):
            raise Mistake(column, f"{name} is built in. Give the helper another name")
        return LETTER_NAMES.get(name, name)

    def _result(self, result: str, heading: list[Token]) -> str:
        dialect, words = self._dialect, [token for token in heading if token.kind == "word"]
        variables = {*dialect.coordinates, *dialect.shorthands, TIME}
        if len(words) == 1 and words[0].text.lower() in {*dialect.coordinates, *dialect.shorthands}:
            raise Mistake(words[0].column, f"this formula gives {result}, not {words[0].text}")
        if len(words) > 1 and variables.isdisjoint(word.text.lower() for word in words[1:]):
            raise Mistake(words[1].column, f"the variables are {' and '.join(dialect.coordinates)}")
        return result

    def _expression(self, tokens: list[Token]) -> tuple[ast.expr, int, dict[ast.expr, int]]:
        parts = [_as_python(token, index) for index, token in enumerate(tokens)]
        try:
            tree = ast.parse(" ".join(parts), mode="eval").body
        except SyntaxError as error:
            ends = itertools.accumulate(len(part) + 1 for part in parts[:-1])
            token = tokens[sum(end < (error.offset or 1) for end in ends)]
            raise Mistake(token.column, f'"{token.text}" cannot stand here') from None
        except (RecursionError, MemoryError):  # how Python's parser says that it is out of stack
            raise Mistake(tokens[0].column, "operators are nested too deeply") from None
        # Children come before their parents, with no recursion for a long sum to exhaust.
        nodes = [node for node in ast.walk(tree) if isinstance(node, ast.expr)]
        callees = {node.func for node in nodes if isinstance(node, ast.Call)}
        steps: dict[ast.expr, int] = {}
        for node in reversed(nodes):
            if node not in callees:
                steps[node] = self._step(node, tokens, steps.__getitem__)
        return tree, steps[tree], steps

    def _step(self, node: ast.expr, tokens: list[Token], of: Callable[[ast.expr], int]) -> int:
        call, number = self.builder.call, self.builder.number
        match node:
            case ast.Name(name):
                return self._leaf(tokens[int(name[1:])])
            case ast.Call(ast.Name(name), arguments):
                function, bracket = tokens[int(name[1:]) :][:2]
                if bracket.text == "[" and function.text in ("log", "atan"):
                    arguments = arguments[::-1]  # Mathematica's Log[b, x] and ArcTan[x, y]
                return self._call(function, list(map(of, arguments)))
            case ast.BinOp(left, ast.FloorDiv(), right):
                return call("floor", call("/", of(left), of(right)))
            case ast.BinOp(left, operator, right):
                return call(_OPERATORS[type(operator)], of(left), of(right))
            case ast.UnaryOp(ast.USub(), operand):
                return call("-", number(0), of(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return call("==", of(operand), number(0))
            case ast.UnaryOp(_, operand) | ast.List([operand]):
                return of(operand)
            case ast.Compare(first, operators, others):
                pairs = zip(operators, [first, *others], others, strict=False)
                tests = [call(_OPERATORS[type(test)], of(a), of(b)) for test, a, b in pairs]
                return functools.reduce(lambda a, b: call("where", a, b, number(0)), tests)
            case ast.BoolOp(ast.And(), values):
                return functools.reduce(lambda a, b: call("where", a, b, a), map(of, values))
            case ast.BoolOp(_, values):
                return functools.reduce(lambda a, b: call("where", a, a, b), map(of, values))
            case ast.IfExp(ast.List() as then, test, otherwise) | ast.IfExp(test, then, otherwise):
                return call("where", of(test), of(then), of(otherwise))
        raise Mistake(tokens[0].column, "this is not arithmetic")

    def _leaf(self, token: Token) -> int:
        if token.kind == "number":
            return self.builder.number(float(token.text))
        if token.text in self._names:
            return self._names[token.text]
        if token.text in self._dialect.results:
            variables = " and ".join(self._dialect.coordinates)
            raise Mistake(token.column, f"{token.text} has no value yet. Use {variables}")
        return self.builder.input(token.text)

    def _call(self, token: Token, arguments: list[int]) -> int:
        name, builder = token.text, self.builder
        if name == HYPOT:
            return self._hypot(arguments)
        if name == "atan" and len(arguments) == 2:
            name = "atan2"
        if name in FOLDING and len(arguments) > 2:
            return functools.reduce(functools.partial(builder.call, name), arguments)
        if name == "step" and len(arguments) == 1:
            arguments = [builder.number(0), *arguments]
        function = FUNCTIONS[name]
        most, least = function.arity, function.arity - len(function.defaults)
        if not least <= len(arguments) <= most:
            wanted = f"{least} to {most}" if least < most else str(most)
            noun = "argument" if most == 1 else "arguments"
            raise Mistake(token.column, f"{name} takes {wanted} {noun}, not {len(arguments)}")
        arguments += map(builder.number, function.defaults[len(arguments) - least :])
        return builder.call(name, *arguments, *[builder.input(SEED)] * function.is_seeded)

    def _hypot(self, sides: list[int]) -> int:
        call, two = self.builder.call, self.builder.number(2)
        squares = (call("pow", side, two) for side in sides)
        return call("sqrt", functools.reduce(functools.partial(call, "+"), squares))


def _heading(tokens: list[Token]) -> list[Token]:
    shapes = {"word": "w", "open": "(", "close": ")"}
    outline = (shapes.get(t.kind, t.text if t.text in ("=", ",") else " ") for t in tokens)
    match = _HEADING.match("".join(outline))
    return tokens[: match.end()] if match else []


def _as_python(token: Token, index: int) -> str:
    if token.kind == "operator":
        return _PYTHON.get(token.text, token.text)
    return {"open": "(", "close": ")"}.get(token.kind, f"_{index}")
