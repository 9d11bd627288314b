"""Keeps the meaning of formulas from before there were complex numbers and derivatives."""

import contextlib
from collections.abc import Iterator, Sequence

from ..errors import GridformError
from .dialects import CONTESTED, HEIGHT, IMPLICIT, Dialect, as_written
from .leibniz import derivatives_among, with_variables_apart
from .parser import Formula, heading_of, parse, statements
from .program import TIME
from .scanner import Mistake, Token, is_latex
from .words import Vocabulary, canonical

_ALL = frozenset(CONTESTED)
_Edit = tuple[int, int, str]
"""The first column to replace, the column after the last, and the new text."""


def upgraded(dialect: Dialect, texts: Sequence[str]) -> tuple[list[str], set[str]]:
    """The texts, and the contested names that must stay sliders."""
    vocabulary, new = Vocabulary(dialect.coordinates, (TIME, *dialect.shorthands), _ALL), []
    for text in texts:
        with contextlib.suppress(Mistake):
            edits = [] if is_latex(text) else [*_products(text, vocabulary)]
            for start, stop, replacement in sorted(edits, reverse=True):
                text = text[: start - 1] + replacement + text[stop - 1 :]
            text = _with_left_side_z(text) if dialect == HEIGHT else text
        new.append(text)
    before = _read(dialect, new, _ALL)
    return new, {name for name in _ALL if before and before != _read(dialect, new, _ALL - {name})}


def _read(dialect: Dialect, texts: Sequence[str], kept: frozenset[str]) -> Formula | None:
    try:
        return parse(dialect, *texts, kept=kept)
    except GridformError:
        return None


def _products(text: str, vocabulary: Vocabulary) -> Iterator[_Edit]:
    """Stars for what were products: d/dx, re(x) and erf."""
    for tokens, end in statements(text):
        heading = heading_of(tokens)
        body = with_variables_apart(tokens[len(heading) :])
        for place, _ in derivatives_among(body):
            line = next(token.column for token in body[place] if token.text == "/")
            if letter := text.find("d", line, [*body, end][place.stop].column - 1) + 1:
                yield letter + 1, letter + 1, "*"
        for word, following in zip(body, [*body[1:], end], strict=False):
            if factors := _factors(word, vocabulary, before_bracket=following.kind == "open"):
                yield word.column, word.column + len(word.text), "*".join(factors)
        if heading:
            vocabulary.add_helper(canonical(heading[0].text), takes_arguments=False)


def _factors(word: Token, vocabulary: Vocabulary, *, before_bracket: bool) -> list[str]:
    """Of a word that is now a function, and was a product."""
    if word.kind != "word" or word.text == "Re":  # which was refused
        return []
    with contextlib.suppress(Mistake):
        if vocabulary.read(word, before_bracket=before_bracket)[-1].kind == "function":
            old = vocabulary.product(word, before_bracket=before_bracket)
            return [as_written(token.text) for token in old]
    return []


def _with_left_side_z(text: str) -> str:
    """The r of "r = ..." was taken as z."""
    heading = heading_of(statements(text)[-1][0])
    is_shorthand = len(heading) == 2 and canonical(heading[0].text) in IMPLICIT.shorthands
    if is_shorthand and not _read(HEIGHT, [text], _ALL):
        return f"{text[: heading[0].column - 1]}z {text[heading[1].column - 1 :]}"
    return text
