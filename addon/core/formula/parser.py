"""Text to `Program`: the statements of each formula, and what the last of them gives."""

import functools
import math
import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import GridformError, ImplicitEquation
from . import coordinates, latex, relations
from .calls import Value, as_complex, as_real
from .complex_terms import Complex
from .dialects import CONTESTED, HEIGHT, IMPLICIT, Dialect, as_written
from .expressions import Expressions
from .notation import display, spell_out
from .program import SEED, TIME, Program, Scalars
from .scanner import Mistake, Token, is_latex, scan
from .terms import Term
from .words import Vocabulary, canonical

_CONSTANT = Dialect((), ("",))
_HEADING = re.compile(r"w(\(w(,w)*\))?=")  # "z =" or "f(x, y) ="
_MATHEMATICA = re.compile(r"[A-Za-z]{2}\[")

Statement = tuple[list[Token], Token]
"""Its tokens, and the "end" token after them."""


class Formula(NamedTuple):
    program: Program
    coordinates: tuple[str, ...]
    readings: tuple[str, ...]
    """Each text as it was understood."""
    phase: Program
    """Its one output, from -pi to pi, is arg(w) of the last abs(w), re(w), im(w) or complex w that
    is plotted. With no such w it is that of the last result: 0, or pi where that is negative.
    """
    is_inequality: bool = False
    """Whether a relation gives the region where its output is negative, and not just its rim."""
    counters: frozenset[str] = frozenset()
    """The sliders that the limits of sums use. Other values of them give another program."""

    @property
    def sliders(self) -> list[str]:
        names = (self.program.inputs | self.counters) - {*self.coordinates, TIME, SEED}
        return sorted(names, key=str.swapcase)


@functools.lru_cache(maxsize=4096)  # each frame parses the formula of every animated object
def parse(dialect: Dialect, *texts: str, kept: frozenset[str] = frozenset()) -> Formula:
    """One text for each result of `dialect`. A `GridformError` names the formula and column.

    `kept` are those of `CONTESTED` that are sliders. A slider in the limit of a sum is taken as 1.
    """
    return _parse(dialect, texts, kept, ())


def parse_with(dialect: Dialect, texts: Sequence[str], sliders: Scalars) -> Formula:
    """As `parse`, for the sliders that have been given a value."""
    kept = frozenset(CONTESTED).intersection(sliders)
    formula = parse(dialect, *texts, kept=kept)
    limits = tuple((name, sliders[name]) for name in sorted(formula.counters.intersection(sliders)))
    return _parse_to_limits(dialect, tuple(texts), kept, limits) if limits else formula


def _parse(
    dialect: Dialect,
    texts: tuple[str, ...],
    kept: frozenset[str],
    limits: tuple[tuple[str, float], ...],
) -> Formula:
    reader, results, readings = _Reader(dialect, kept, dict(limits)), [], []
    for result, text in zip(dialect.results, texts, strict=True):
        try:
            term, reading = reader.formula(result, text)
        except Mistake as mistake:
            name = result.removeprefix("F_").capitalize()
            title = f"{name} formula" if len(texts) > 1 else "Formula"
            message = f'{title} "{_excerpt(text)}", {mistake}'
            if dialect == HEIGHT and _is_relation(text, kept):
                raise ImplicitEquation(f"{message}. An Implicit Surface can draw this") from None
            raise GridformError(message) from None
        results.append(term)
        readings.append(reading)
    return reader.finish(results, tuple(readings))


_parse_to_limits = functools.lru_cache(maxsize=64)(_parse)  # each step of a drag is a new program


def constant(text: str) -> float:
    """The value of a formula with no variables, such as "2*pi"."""
    formula = parse(_CONSTANT, text)
    if inputs := formula.program.inputs | formula.counters:
        raise GridformError(f'"{_excerpt(text)}" is not a number: it uses {min(inputs)}')
    if not math.isfinite(value := float(formula.program.evaluate({})[0])):
        raise GridformError(f'"{_excerpt(text)}" has no finite value')
    return value


def statements(text: str) -> list[Statement]:
    found, tokens, scanned = [], list[Token](), list(scan(text))
    for token in latex.translate(scanned) if is_latex(text) else scanned:
        if token.kind != "end":
            tokens.append(token)
        elif tokens:
            found.append((tokens, token))
            tokens = []
    if not found:
        raise Mistake(1, "it is empty")
    return found


def heading_of(tokens: list[Token]) -> list[Token]:
    """Up to and with the "=" of "w = ..." or "f(x, y) = ...", if it starts so."""
    shapes = {"word": "w", "open": "(", "close": ")"}
    outline = (shapes.get(t.kind, t.text if t.text in ("=", ",") else " ") for t in tokens)
    match = _HEADING.match("".join(outline))
    return tokens[: match.end()] if match else []


def _is_relation(text: str, kept: frozenset[str]) -> bool:
    reader = _Reader(IMPLICIT, kept, {})
    try:
        reader.formula("", text)
    except Mistake:
        return False
    return reader.kind != "value"


def _excerpt(text: str) -> str:
    lines = textwrap.wrap("".join(c if c.isprintable() else " " for c in text[:80]), 40) or [""]
    return lines[0] + ("..." if len(lines) > 1 else "")


class _Reader:
    def __init__(self, dialect: Dialect, kept: frozenset[str], limits: dict[str, float]) -> None:
        self._dialect, self._kept = dialect, kept
        self._expressions = expressions = Expressions(dialect, limits)
        self._vocabulary = Vocabulary(dialect.coordinates, (TIME, *dialect.shorthands), kept)
        self._unit = Complex(expressions.number(0), expressions.number(1))
        self.kind: relations.Kind = "value"

    def formula(self, result: str, text: str) -> tuple[Term, str]:
        """Its value and its reading."""
        *helpers, (tokens, end) = statements(text)
        self._vocabulary.is_latex = is_latex(text)
        for unit in {"i", "I" if _MATHEMATICA.search(text) else "i"} - self._kept:
            self._expressions.names.setdefault(unit, self._unit)
        readings = [self._helper(*statement) for statement in helpers]
        try:
            if self._dialect.form == "relation":
                term, reading = self._relation(tokens, end)
            else:
                term, reading = self._result(result, tokens, end)
        except GridformError as error:
            raise Mistake(tokens[0].column, str(error)) from None
        return term, "; ".join([*readings, reading])

    def finish(self, results: list[Term], readings: tuple[str, ...]) -> Formula:
        builder, parts = self._expressions.builder, self._expressions.parts
        builder.most_steps = math.inf  # a gradient adds a few steps for each that there is
        outputs = [term.index for term in coordinates.outputs(self._dialect, results)]
        plotted = builder.finish(outputs)
        phases = (parts[index].phase for index in reversed(plotted.order) if index in parts)
        known = (p for p in phases if builder.term(p.index).inputs <= plotted.inputs)
        phase = next(known, None) or as_complex(Term(builder, outputs[-1])).phase
        return Formula(
            builder.finish(outputs),
            self._dialect.coordinates,
            readings,
            builder.finish([phase.index]),
            self.kind == "inequality",
            frozenset(self._expressions.counters),
        )

    def _read(self, tokens: list[Token], end: Token) -> tuple[Value, str]:
        expressions, spelt = self._expressions, spell_out(tokens, end, self._vocabulary)
        tree = expressions.tree(spelt)
        return expressions.values(tree, expressions.names)[tree], display(spelt)

    def _define(self, name: str, value: Value) -> None:
        self._expressions.define(name, value)
        self._vocabulary.add_helper(name, takes_arguments=False)

    def _helper(self, tokens: list[Token], end: Token) -> str:
        if not (heading := heading_of(tokens)):
            problem = 'only a helper, such as "w = x^2", can come before the last part'
            raise Mistake(end.column, problem)
        for word in heading[:-1:2]:
            if self._vocabulary.is_reserved(word.text):
                raise Mistake(word.column, f"{word.text} is built in. Choose another name")
        name, *parameters = (canonical(token.text) for token in heading if token.kind == "word")
        if not parameters:
            value, reading = self._read(tokens[len(heading) :], end)
            self._define(name, value)
            return f"{as_written(name)} = {reading}"
        if len(set(parameters)) < len(parameters):
            raise Mistake(heading[0].column, f"two arguments of {name} have the same name")
        self._vocabulary.add_helper(name, takes_arguments=True)
        spelt = spell_out(tokens[len(heading) :], end, self._vocabulary.within(parameters))
        if own := [token for token in spelt if token.text.rstrip("'") == name not in parameters]:
            raise Mistake(own[0].column, f"{name} cannot call itself. Use sum or product")
        self._expressions.define_helper(name, parameters, self._expressions.tree(spelt))
        return f"{as_written(name)}({', '.join(map(as_written, parameters))}) = {display(spelt)}"

    def _result(self, result: str, tokens: list[Token], end: Token) -> tuple[Term, str]:
        heading = heading_of(tokens)
        self._check_heading(result, heading, tokens[len(heading) :])
        value, reading = self._read(tokens[len(heading) :], end)
        if isinstance(value, Complex) and value.im.value != 0 and self._dialect == HEIGHT:
            self._expressions.parts[value.modulus.index] = value
            value, reading = value.modulus, f"abs({reading})"
        self._define(result, term := as_real(value, "the result"))
        return term, f"{as_written(result)} = {reading}"

    def _check_heading(self, result: str, heading: list[Token], rest: list[Token]) -> None:
        dialect, words = self._dialect, [token for token in heading if token.kind == "word"]
        variables = {*dialect.coordinates, *dialect.shorthands, TIME}
        if len(words) == 1:
            name, others = canonical(words[0].text), {*dialect.shorthands}
            letters = set("".join(token.text for token in rest if len(token.text) < 3).lower())
            if dialect == HEIGHT and letters.isdisjoint("xyr"):  # or it may be a density
                others.update(IMPLICIT.shorthands)
            if name.lower() in dialect.coordinates or name in others:
                raise Mistake(words[0].column, f"this formula gives {result}, not {words[0].text}")
        if len(words) > 1 and variables.isdisjoint(word.text.lower() for word in words[1:]):
            raise Mistake(words[1].column, f"the variables are {' and '.join(dialect.coordinates)}")

    def _relation(self, tokens: list[Token], end: Token) -> tuple[Term, str]:
        expressions, heading = self._expressions, heading_of(tokens)
        is_of_space = [token.text for token in heading[2:-2:2]] == list(self._dialect.coordinates)
        if is_of_space and not self._vocabulary.is_function(heading[0].text):
            tokens = tokens[len(heading) :]  # "f(x, y, z) = ..."
        spelt = spell_out(tokens, end, self._vocabulary, equals="==")
        tree = expressions.tree(spelt)
        values = expressions.values(tree, expressions.names)
        self.kind, term = relations.level(
            tree, lambda node: as_real(values[node], "an equation"), tokens[0].column
        )
        return term, display(spelt).replace("==", "=") + " = 0" * (self.kind == "value")
