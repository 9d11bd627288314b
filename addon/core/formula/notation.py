"""Spells out what written maths leaves unsaid: products, |x|, sin²(x) and a missing "else"."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from .dialects import GREEK
from .scanner import Mistake, Token
from .words import KEYWORDS, Vocabulary

MAX_NESTING = 50
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|", "?": ":"}
_PREFIXES = {"+", "-", "not"}


@dataclass
class _Group:
    opener: Token
    is_call: bool = False
    power: list[Token] = field(default_factory=list)
    """Written before the bracket, as in sin^2(x)."""
    open_ifs: int = 0


def spell_out(tokens: Iterable[Token], end: Token, vocabulary: Vocabulary) -> list[Token]:
    """One expression, with its words read, its brackets matched and an operator in every gap."""
    return _Speller(tokens, end, vocabulary).run()


def display(tokens: list[Token]) -> str:
    """Spelt-out tokens as text that reads back the same."""
    parts = []
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if token.kind == "close" and token.text == "|":
            parts.append(")")
        elif token.text in (",", "not"):
            parts.append(f"{token.text} ")
        elif token.kind == "operator" and token.text not in "*//^" and _ends_value(previous):
            parts.append(f" {token.text} ")
        else:
            parts.append(GREEK.get(token.text, token.text))
    return "".join(parts)


def _ends_value(token: Token | None) -> bool:
    return token is not None and token.kind in ("number", "name", "close")


class _Speller:
    def __init__(self, tokens: Iterable[Token], end: Token, vocabulary: Vocabulary) -> None:
        self._ahead, self._vocabulary = deque([*tokens, end]), vocabulary
        self._groups = [_Group(end)]
        self._out: list[Token] = []

    def run(self) -> list[Token]:
        while (token := self._ahead.popleft()).kind != "end":
            if token.kind == "word":
                self._word(token)
            elif token.kind == "function":
                self._function(token)
            elif token.kind == "bar":
                self._bar(token)
            elif token.kind == "open":
                self._value(token)
                self._open(_Group(token))
            elif token.kind == "close" or token.text == ":":
                self._close(token)
            elif token.kind == "operator":
                self._operator(token)
            else:
                self._value(token)
        self._finish_part(token)
        if len(self._groups) > 1:
            opener = self._groups[-1].opener
            raise Mistake(opener.column, f'"{opener.text}" has no "{_CLOSERS[opener.text]}"')
        return self._out

    @property
    def _after_value(self) -> bool:
        return bool(self._out) and _ends_value(self._out[-1])

    def _value(self, token: Token) -> None:
        if self._after_value:
            if token.kind == self._out[-1].kind == "number":
                raise Mistake(token.column, "two numbers need an operator between them")
            self._out.append(Token("operator", "*", token.column))
        self._out.append(token)

    def _word(self, token: Token) -> None:
        before_bracket, lower = self._ahead[0].kind == "open", token.text.lower()
        if lower in KEYWORDS and (lower != "if" or self._after_value or not before_bracket):
            self._operator(Token("operator", lower, token.column))
        else:
            names = self._vocabulary.read(token, before_bracket=before_bracket)
            self._ahead.extendleft(reversed(names))

    def _function(self, token: Token) -> None:
        ahead, name, power = self._ahead, token.text, []
        if ahead[0].text == "^" and ahead[1].kind == "number":
            power = [ahead.popleft(), ahead.popleft()]
        if [part.text for part in islice(ahead, 3)] == ["^", "-", "1"]:
            problem = f"{name}^-1 has two meanings. Name the inverse, as in asin(x), or divide"
            raise Mistake(token.column, problem)
        if ahead[0].kind != "open":
            raise Mistake(token.column, f"{name} needs brackets, as in {name}(x)")
        self._value(token)
        self._out.append(ahead.popleft())
        self._open(_Group(self._out[-1], is_call=True, power=power))

    def _bar(self, token: Token) -> None:
        if self._after_value and self._groups[-1].opener.kind == "bar":
            self._close(token)
        elif self._after_value and self._ahead[0] == Token("bar", "|", token.column + 1):
            self._ahead.popleft()
            self._operator(Token("operator", "or", token.column))
        else:
            self._value(Token("function", "abs", token.column))
            self._out.append(Token("open", "(", token.column))
            self._open(_Group(token))

    def _operator(self, token: Token) -> None:
        group, text = self._groups[-1], token.text
        if text == "=":
            advice = 'Give the right side alone, compare with "==", or put ";" after a helper'
            raise Mistake(token.column, f'"=" cannot stand here. {advice}')
        if text[0] in "<>" and group.opener.text == "{":  # as a product it would give 0, not a hole
            problem = 'a condition cannot stand in braces. Write it as in "x^2 if x > 0"'
            raise Mistake(group.opener.column, problem)
        if text == ",":
            if not group.is_call:
                problem = "a comma only separates arguments. Decimals take a point, as in 0.5"
                raise Mistake(token.column, problem)
            self._finish_part(token)
        elif text not in _PREFIXES:
            self._need_value(token)
        group.open_ifs += (text == "if") - (text == "else")
        self._out.append(token)
        if text == "?":
            self._open(_Group(token))

    def _open(self, group: _Group) -> None:
        if len(self._groups) > MAX_NESTING:
            problem = f"brackets are nested deeper than the limit of {MAX_NESTING}"
            raise Mistake(group.opener.column, problem)
        self._groups.append(group)

    def _close(self, token: Token) -> None:
        if _CLOSERS.get(self._groups[-1].opener.text) != token.text:
            raise Mistake(token.column, f'"{token.text}" matches nothing before it')
        self._finish_part(token)
        self._out.append(token._replace(kind="operator" if token.text == ":" else "close"))
        self._out += self._groups.pop().power

    def _finish_part(self, token: Token) -> None:
        self._need_value(token)
        otherwise = [
            Token("operator", "else", token.column),
            Token("name", "undefined", token.column),
        ]
        self._out += otherwise * self._groups[-1].open_ifs
        self._groups[-1].open_ifs = 0

    def _need_value(self, token: Token) -> None:
        if not self._after_value:
            place = "at the end" if token.kind == "end" else f'before "{token.text}"'
            raise Mistake(token.column, f"a value is missing {place}")
