"""Keeps the meaning of formulas from before there were complex numbers and derivatives."""

import contextlib
from collections.abc import Iterator, Sequence

from ..errors import GridformError, ImplicitEquation
from .dialects import CONTESTED, Dialect, as_written
from .leibniz import derivatives_among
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
            edits += _left_side(dialect, text) if len(texts) == 1 else ()
            for start, stop, replacement in sorted(edits, reverse=True):
                text = text[: start - 1] + replacement + text[stop - 1 :]
        new.append(text)

    def read(kept: frozenset[str]) -> Formula | None:
        with contextlib.suppress(GridformError):
            return parse(dialect, *new, kept=kept)
        return None

    return new, {name for name in CONTESTED if read(_ALL) not in (None, read(_ALL - {name}))}


def _products(text: str, vocabulary: Vocabulary) -> Iterator[_Edit]:
    """Stars for what were products: d/dx, re(x) and erf."""
    for tokens, end in statements(text):
        heading = heading_of(tokens)
        body = tokens[len(heading) :]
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
    try:
        old = vocabulary.product(word, before_bracket=before_bracket)
    except Mistake:
        return []
    with contextlib.suppress(Mistake):
        if vocabulary.read(word, before_bracket=before_bracket) == old:
            return []
    return [as_written(token.text) for token in old]


def _left_side(dialect: Dialect, text: str) -> Iterator[_Edit]:
    """The r of "r = ..." was taken as z."""
    heading = heading_of(statements(text)[-1][0])
    if len(heading) == 2 and heading[0].text.lower() not in dialect.coordinates:
        try:
            parse(dialect, text, kept=_ALL)
        except ImplicitEquation:
            yield heading[0].column, heading[1].column, f"{dialect.results[0]} "
        except GridformError:
            pass
