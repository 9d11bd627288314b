"""Spells out what written maths leaves unsaid: products, |x|, sin²x, Σ and a missing "else"."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Literal

from .cases import with_cases
from .dialects import as_written
from .functions import BINDING
from .leibniz import with_derivatives
from .scanner import FRACTION, MAX_NESTING, Mistake, Token
from .words import KEYWORDS, Vocabulary

_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|", "?": ":", FRACTION: ")"}
_PREFIXES = {"+", "-", "not"}
_SERIES = {"Σ": "sum", "Π": "product", "sum_": "sum", "product_": "product", "prod_": "product"}

Reach = Literal["bracket", "factor", "argument", "term"]
"""How far a call runs. With no brackets: one factor for √, the factors up to the next function or
operator for sin, and up to the next + or - for Σ and d/dx.
"""


@dataclass
class _Group:
    opener: Token
    call: str = ""
    reach: Reach = "bracket"
    tail: tuple[Token, ...] = ()
    """Further arguments, written before the first, as in log_2(x)."""
    power: tuple[Token, ...] = ()
    """Written before the bracket, as in sin^2(x)."""
    open_ifs: int = 0
    has_variable: bool = False


def spell_out(
    tokens: list[Token], end: Token, vocabulary: Vocabulary, equals: str = "="
) -> list[Token]:
    """One expression, with its words read, its brackets matched and an operator in every gap.

    `equals` is the operator that "=" stands for.
    """
    tokens = with_cases(with_derivatives(vocabulary.with_imaginary_numbers(tokens)))
    spelt = _Speller(tokens, end, vocabulary, equals).run()
    return _with_fewer_brackets(spelt) if vocabulary.is_latex else spelt


def _with_fewer_brackets(tokens: list[Token]) -> list[Token]:
    """Without those that LaTeX's braces leave around one symbol, as in x^(2)."""
    out: list[Token] = []
    for token in tokens:
        out.append(token)
        kinds = ["operator", *(each.kind for each in out[-4:])][-4:]
        if kinds[1::2] == ["open", "close"] and kinds[0] in ("operator", "open") and len(out) > 2:
            out[-3:] = [out[-2]]
    return out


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
        elif token.kind == "function":
            parts.append(token.text)
        else:
            parts.append("(" if token.text == FRACTION else as_written(token.text))
    return "".join(parts)


def _ends_value(token: Token | None) -> bool:
    return token is not None and token.kind in ("number", "name", "close")


def _is_bracket(token: Token) -> bool:
    return token.kind == "open" and token.text != FRACTION


class _Speller:
    def __init__(
        self, tokens: Iterable[Token], end: Token, vocabulary: Vocabulary, equals: str
    ) -> None:
        self._ahead, self._vocabulary, self._equals = deque([*tokens, end]), vocabulary, equals
        self._groups = [_Group(end)]
        self._out: list[Token] = []

    def run(self) -> list[Token]:
        while True:
            token = self._ahead.popleft()
            if token.kind == "word":
                self._word(token)
            elif self._ends_reach(token):
                self._groups[-1].reach = "bracket"
                self._insert(Token("close", ")", token.column), token)
            elif token.kind == "end":
                break
            else:
                self._token(token)
        self._finish_part(token)
        if len(self._groups) > 1:
            opener = self._groups[-1].opener
            raise Mistake(opener.column, f'"{opener.text}" has no "{_CLOSERS[opener.text]}"')
        return self._out

    def _token(self, token: Token) -> None:
        if token.kind in ("function", "helper", "prefix"):
            self._function(token)
        elif token.kind == "subject":
            self._insert(self._vocabulary.subject(token))
        elif token.kind == "bar":
            self._bar(token)
        elif token.kind in ("open", "cases"):
            self._bracket(token._replace(kind="open"))
        elif token.kind == "close" or token.text == ":":
            self._close(token)
        elif token.text == "!":
            self._factorial(token)
        elif token.kind == "operator":
            self._operator(token)
        else:
            self._value(token)

    def _insert(self, *tokens: Token) -> None:
        self._ahead.extendleft(reversed(tokens))

    @property
    def _after_value(self) -> bool:
        return bool(self._out) and _ends_value(self._out[-1])

    def _ends_reach(self, token: Token) -> bool:
        group = self._groups[-1]
        if group.reach == "bracket" or not self._after_value or token.text in ("^", "!"):
            return False
        if token.kind == "operator":
            return group.reach != "term" or token.text not in ("*", "/")
        if token.kind in ("end", "close", "cases") or group.reach == "factor":
            return True
        if token.kind == "bar":
            return next(g for g in self._groups[::-1] if g.reach == "bracket").opener.kind == "bar"
        is_call = token.kind in ("function", "helper", "prefix") and token.text not in ("√", "sqrt")
        return group.reach == "argument" and (
            is_call or (_is_bracket(token) and group.has_variable)
        )

    def _value(self, token: Token) -> None:
        if self._after_value:
            if token.kind == self._out[-1].kind == "number":
                raise Mistake(token.column, "two numbers need an operator between them")
            self._out.append(Token("operator", "*", token.column))
        self._out.append(token)
        if token.kind == "name" and self._vocabulary.varies(token.text):
            for group in self._groups:
                group.has_variable = True

    def _word(self, token: Token) -> None:
        following, lower = self._ahead[0], token.text.lower()
        before_bracket = following.kind == "open"
        if lower in KEYWORDS and (lower != "if" or self._after_value or not before_bracket):
            self._insert(Token("operator", lower, token.column))
        elif token.text in _SERIES:
            self._series(token)
        elif token.text == "D" and following.text == "[" and self._has_arguments():
            self._insert(Token("function", "diff", token.column))  # Mathematica's
        elif call := self._subscripted_call(token):
            self._insert(*call)
        else:
            self._insert(*self._vocabulary.read(token, before_bracket=before_bracket))

    def _has_arguments(self) -> bool:
        """Whether the bracket that comes next has a comma of its own."""
        self._insert(*(bracket := self._operand()))
        steps = ((token.kind == "open") - (token.kind == "close") for token in bracket)
        depths = zip(accumulate(steps), bracket, strict=True)
        return any(depth == 1 and token.text == "," for depth, token in depths)

    def _subscripted_call(self, token: Token) -> list[Token]:
        """J_0(x), log_2 x or Y_l^m(θ, φ), with the scripts as arguments."""
        name, subscript = self._vocabulary.subscripted_function(token)
        if not name:
            return []
        comma = Token("operator", ",", token.column)
        if name == "log":
            return [Token("function", name, token.column, (comma, subscript))]
        raised = self._script("^")
        if not _is_bracket(self._ahead[0]):  # a name with a subscript
            self._insert(*raised)
            return []
        if raised and name != "besselj":
            name = "harmonic" if name == "bessely" else name
            orders, raised = [subscript, comma, *raised[1:], comma], []
        else:
            orders = [subscript, comma]
        return [Token("function", name, token.column), *raised, self._ahead.popleft(), *orders]

    def _script(self, sign: str) -> list[Token]:
        """Takes `sign` and the one symbol or bracket after it, if that is what comes next."""
        return [self._ahead.popleft(), *self._operand()] if self._ahead[0].text == sign else []

    def _operand(self) -> list[Token]:
        """Takes one symbol or bracket, with any minus before it."""
        ahead, depth, taken = self._ahead, 0, list[Token]()
        while ahead[0].kind != "end" and (depth or not taken or taken[-1].text == "-"):
            taken.append(ahead.popleft())
            depth += (taken[-1].kind in ("open", "cases")) - (taken[-1].kind == "close")
        return taken

    def _series(self, token: Token) -> None:
        if token.text.endswith("_"):
            self._insert(Token("operator", "_", token.column))
        above, below = self._script("^"), self._script("_")[2:-1]
        above = above or self._script("^")
        if len(above) < 2 or len(below) < 3 or below[1].text not in ("=", "=="):
            raise Mistake(token.column, "a sum or product needs its limits, as in Σ_(k=1)^n")
        comma = Token("operator", ",", token.column)
        tail = comma, below[0], comma, *below[2:], comma, *above[1:]
        self._insert(Token("prefix", _SERIES[token.text], token.column, tail))

    def _function(self, token: Token) -> None:
        ahead, name, reach = self._ahead, token.text, self._reach(token)
        while token.kind == "helper" and ahead[0].text == "'":
            name += ahead.popleft().text
        power = self._script("^")
        if [part.text for part in power if part.kind not in ("open", "close")] == ["^", "-", "1"]:
            problem = f"{name}^-1 has two meanings. Name the inverse, as in asin(x), or divide"
            raise Mistake(token.column, problem)
        if _is_bracket(ahead[0]) and reach != "term":
            opener, reach = ahead.popleft(), "bracket"
        elif token.kind == "helper" or (token.kind == "function" and name in BINDING):
            raise Mistake(token.column, f"{name} needs brackets around its arguments")
        else:
            opener = Token("open", "(", token.column)
        name = {"√": "sqrt", "acot": "ArcCot" if opener.text == "[" else name}.get(name, name)
        kind: Literal["helper", "function"] = "helper" if token.kind == "helper" else "function"
        self._value(Token(kind, name, token.column, is_mathematica=opener.text == "["))
        self._out.append(opener)
        self._open(_Group(opener, name, reach, token.tail, tuple(power)))

    def _reach(self, token: Token) -> Reach:
        if token.kind != "prefix":
            return "factor" if token.text == "√" else "argument"
        if token.text != "diff" or self._vocabulary.is_latex or not _is_bracket(self._ahead[0]):
            return "term"
        bracket = self._operand()
        if self._ahead[0].text in ("^", "("):
            problem = "put all that is to be differentiated in one bracket, as in d/dx((x + 1)^2)"
            raise Mistake(token.column, problem)
        self._insert(*bracket)
        return "bracket"

    def _bracket(self, token: Token) -> None:
        is_argument = self._groups[-1].call in BINDING and self._out[-1].text == ","
        if is_argument and [each.text for each in islice(self._ahead, 1, 2)] == [","]:
            self._insert(token)
            self._insert(*self._operand()[1:-1])  # the {k, 1, n} of Mathematica and SymPy
        else:
            self._value(token)
            self._open(_Group(token))

    def _factorial(self, token: Token) -> None:
        self._need_value(token)
        if self._ahead[0].text == "!":
            raise Mistake(token.column, "a double factorial is not read. Write it as a product")
        out, start, depth = self._out, len(self._out), 0
        while (
            depth or start == len(out) or (start and out[start - 1].kind in ("function", "helper"))
        ):
            start -= 1
            depth += (out[start].kind == "close") - (out[start].kind == "open")
        call = Token("function", "factorial", token.column), Token("open", "(", token.column)
        out[start:] = *call, *out[start:], Token("close", ")", token.column)

    def _bar(self, token: Token) -> None:
        if self._after_value and self._groups[-1].opener.kind == "bar":
            self._close(token)
        elif self._after_value and self._ahead[0] == Token("bar", "|", token.column + 1):
            self._ahead[0] = Token("operator", "or", token.column)
        else:
            self._value(Token("function", "abs", token.column))
            self._out.append(Token("open", "(", token.column))
            self._open(_Group(token))

    def _joins_conditions(self, comma: Token) -> bool:
        """As in "r < 1, 0 < z < 1", but not as in "r < 1,5"."""
        ahead = self._ahead[0]
        is_decimal = ahead.kind == "number" and ahead.column == comma.column + 1
        return self._equals == "==" and len(self._groups) == 1 and not is_decimal

    def _operator(self, token: Token) -> None:
        group = self._groups[-1]
        if token.text == "=":  # which sum(k = 1, n, x^k) has too
            token = token._replace(text="," if group.call in BINDING else self._equals)
        if (text := token.text) == "=":
            advice = 'Give the right side alone, compare with "==", or put ";" after a helper'
            raise Mistake(token.column, f'"=" cannot stand here. {advice}')
        if text in ("'", "∂", "_"):
            advice = {"'": "f(s) = s^2; f'(x)", "∂": "∂/∂x", "_": "x_0"}[text]
            raise Mistake(token.column, f'"{text}" cannot stand here. It is used as in {advice}')
        if text == "," and self._joins_conditions(token):
            self._insert(token._replace(text="and"))
            return
        if text == ",":
            if not group.call:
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
        group = self._groups[-1]
        if _CLOSERS.get(group.opener.text) != token.text:
            raise Mistake(token.column, f'"{token.text}" matches nothing before it')
        self._finish_part(token)
        if group.tail:
            self._insert(*group.tail, token)
            group.tail = ()
        else:
            self._out.append(token._replace(kind="operator" if token.text == ":" else "close"))
            self._insert(*self._groups.pop().power)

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
