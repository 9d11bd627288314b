"""What a run of letters means: one name, a short product, or a mistake."""

import copy
import difflib
import itertools
import re
import string
from collections.abc import Collection
from typing import Self

from .dialects import GREEK, SLIDER_NAMES, SUBSCRIPTS
from .functions import CONSTANTS, FUNCTION_NAMES, SPECIAL_NAMES
from .scanner import Mistake, Token

KEYWORDS = {"if", "else", "and", "or", "not"}
_MAX_FACTORS = 3
_ELEMENTARY = FUNCTION_NAMES.keys() - SPECIAL_NAMES.keys()
_LONGEST_FIRST = sorted(FUNCTION_NAMES, key=len, reverse=True)
_ONLY_BEFORE_BRACKET = {"re", "im"}  # re^x is a product
_SUBSCRIPTED = {"J": "besselj", "Y": "bessely", "P": "legendre", "log": "log"}
_SYNONYMS = {"radius": "r", "dist": "r", "angle": "theta", "time": "t", "frame": "t"}
_OTHER_SPELLINGS = {
    **dict.fromkeys(("jv", "jn", "j0", "j1"), "besselj(n, x)"),
    **dict.fromkeys(("gammaln", "loggamma"), "ln(abs(gamma(x)))"),
    **dict.fromkeys(("binom", "ncr", "choose", "comb"), "n!/(k! (n - k)!)"),
    "beta": "gamma(a) gamma(b)/gamma(a + b)",
    "psi": "digamma(x)",
    "lg": "log10(x)",
    "ch": "cosh(x)",
    "cis": "exp(ix)",
    "int": "trunc(x)",
}
_LACKING = {"zeta", "eta", "delta", "erfi", "ai", "bi", "ei", "si", "ci", "sn", "cn", "dn", "kv"}
_MISLEADING = {
    "lgamma": "could be l gamma(...) or ln(abs(gamma(...))). Write one of those",
    "for": "is not a known name. Did you mean if?",
    **{f"A{f}": f"could be A {f}(...) or a{f}(...). Write one of those" for f in ("sin", "cos")},
}
_LETTER_NAMES = {letter: name for name, letter in GREEK.items()} | {"lambda": "lam"}
GREEK_WORDS = GREEK | {"lambda": "λ"}
_SPELT_OUT = GREEK_WORDS.keys() - {"eta", "mu", "nu", "xi"}  # those are short products
_SLIDERS = frozenset(SLIDER_NAMES)


def canonical(word: str) -> str:
    """The name that a word has as a slider or a helper, with a Greek letter spelt out."""
    letter, line, subscript = word.partition("_")
    return _LETTER_NAMES.get(letter, letter) + line + subscript


class Vocabulary:
    """The names that a formula may use. Letter case matters only in single letters and helpers."""

    def __init__(
        self, coordinates: Collection[str], others: Collection[str], kept: Collection[str] = ()
    ) -> None:
        """`kept` are the contested names that are sliders."""
        self._coordinates, self._variables = coordinates, {*coordinates, *others}
        self._capitals = {name.upper(): name for name in (*coordinates, "e")}
        self._kept, self._helpers = kept, dict[str, bool]()
        self.is_latex = False

    def add_helper(self, name: str, *, takes_arguments: bool) -> None:
        if name:
            self._helpers[name] = takes_arguments

    def within(self, parameters: Collection[str]) -> Self:
        """For the body of a helper."""
        inner = copy.copy(self)
        inner._helpers = self._helpers | dict.fromkeys(parameters, False)
        return inner

    def is_reserved(self, word: str) -> bool:
        return word in KEYWORDS or word in _ELEMENTARY

    def is_function(self, word: str) -> bool:
        return word.lower() in FUNCTION_NAMES or canonical(word) in self._helpers

    def varies(self, name: str) -> bool:
        return name in self._variables or name in self._helpers

    def with_imaginary_numbers(self, tokens: list[Token]) -> list[Token]:
        """Python's 2j is one number, unless j stands for something else in the formula."""
        literals = {
            place
            for place, (number, word) in enumerate(itertools.pairwise(tokens), 1)
            if number.kind == "number"
            and word == Token("word", "j", number.column + len(number.text))
        }
        if len(literals) < sum(token.text == "j" for token in tokens):
            return tokens
        if "j" in self._kept or "j" in self._helpers or self.is_latex:
            return tokens
        return [
            token._replace(text=token.text + "j" * (place + 1 in literals))
            for place, token in enumerate(tokens)
            if place not in literals
        ]

    def subject(self, word: Token) -> Token:
        """The w of dw/dx."""
        if not self.varies(name := canonical(word.text)):
            problem = (
                f'{word.text} has no value yet. Define it first, as in "{word.text} = x^2; ..."'
            )
            raise Mistake(word.column, problem)
        return self._named(name, word.column)

    def subscripted_function(self, word: Token) -> tuple[str, Token]:
        """The function that J_0 or J0 could be, and its subscript. An empty name if none."""
        match = re.fullmatch(r"([JYP](?=\d)|[JYP]_|log_)(\d+|[^\W\d_]+)", word.text)
        if not match or word.text in self._helpers:
            return "", word
        subscript = Token("number" if match[2].isdigit() else "word", match[2], word.column)
        return _SUBSCRIPTED[match[1].rstrip("_")], subscript

    def read(self, word: Token, *, before_bracket: bool) -> list[Token]:
        """Names, of which the last may be a function."""
        text, column = word.text, word.column
        if name := self._name(text):
            return [self._named(name, column)]
        if text in _SPELT_OUT and (not before_bracket or text in self._kept):
            return [Token("name", canonical(text), column)]
        if text in _MISLEADING and (before_bracket or text == "for"):
            raise Mistake(column, f'"{text}" {_MISLEADING[text]}')
        function = FUNCTION_NAMES.get(text) or FUNCTION_NAMES.get(text.lower())
        if text == "√" or (
            function and (before_bracket or text.lower() not in _ONLY_BEFORE_BRACKET)
        ):
            return [Token("function", function or text, column)]
        endings = (name for name in _LONGEST_FIRST if before_bracket and text.endswith(name))
        ending = next((name for name in endings if name not in self._helpers), "")
        return self.product(word, ending, before_bracket=before_bracket)

    def product(self, word: Token, ending: str = "", *, before_bracket: bool) -> list[Token]:
        """A run of names, and then the function `ending`."""
        text, column = word.text, word.column
        run = text.removesuffix(ending)
        factors = self._factors(run)
        if not self._is_product(run, factors, before_bracket):
            advice = self._advice(text, factors, before_bracket)
            raise Mistake(column, f'"{text}" is not a known name. {advice}')
        tokens = [self._named(factor, column) for factor in factors]
        if ending:
            tokens.append(Token("function", FUNCTION_NAMES[ending], column + len(run)))
        return tokens

    def _named(self, name: str, column: int) -> Token:
        return Token("helper" if self._helpers.get(name) else "name", name, column)

    def _known(self) -> set[str]:
        return {*self._helpers, *self._variables, *CONSTANTS}

    def _name(self, text: str) -> str:
        if (name := canonical(text)) in self._helpers:
            return name
        if (len(text) == 1 and name in GREEK) or ("_" in text and name in _SLIDERS):
            return name
        if len(text) == 1:
            return self._capitals.get(text, text) if text in string.ascii_letters else ""
        return text.lower() if text.lower() in self._known() else ""

    def _factors(self, run: str) -> list[str]:
        """An empty string stands for a character that is no name."""
        names = sorted(self._known(), key=len, reverse=True)
        pattern = "|".join([*(f"{name}(?!_)" for name in names), r"._\d+", "."])
        return [self._name(part) for part in re.findall(pattern, run)]

    def _is_product(self, run: str, factors: list[str], before_bracket: bool) -> bool:
        if not all(factors) or len(factors) > _MAX_FACTORS:
            return False
        if any(name in run.lower() for name in _ELEMENTARY):
            return False
        is_unit = "i" not in self._kept and "i" not in self._helpers
        if is_unit and before_bracket and re.fullmatch("[A-Z]i", run):  # Ai, Ei, Si: functions
            return False
        is_slider = [
            name not in self._known() and not (is_unit and name == "i") for name in factors
        ]
        sliders = sum(is_slider)
        if before_bracket:  # more likely a function that is misspelt, or one that we lack
            if len(factors) == _MAX_FACTORS and any(is_slider[1:]):
                return False
            return sliders < 2 and all(sorted(run) != sorted(name) for name in _ELEMENTARY)
        return len(factors) < _MAX_FACTORS or sliders < 2 or factors[-1] in self._variables

    def _advice(self, text: str, factors: list[str], before_bracket: bool) -> str:
        lower = text.lower()
        if _SYNONYMS.get(lower) in self._variables:
            return f"Did you mean {_SYNONYMS[lower]}?"
        if lower == "theta" and self._coordinates:
            return f"The variables are {' and '.join(self._coordinates)}"
        if before_bracket and lower in _OTHER_SPELLINGS:
            return f"Did you mean {_OTHER_SPELLINGS[lower]}?"
        if before_bracket and lower in _LACKING:
            return "There is no such function"
        if text in _SPELT_OUT:
            return f"There is no such function. For a product, write {text}*(...)"
        if re.fullmatch(r"[^\W_]+_\w+", text):
            return (
                f"A slider's subscript is from {SUBSCRIPTS[0]} to {SUBSCRIPTS[-1]}. "
                f'Or define it first, as in "{text} = 2; ..."'
            )
        if power := re.fullmatch(r"([A-Za-z])([0-9]+)", text):
            return f"Did you mean {power[1]}^{power[2]} or {power[1]}*{power[2]}?"
        for name in _LONGEST_FIRST:
            rest = text[len(name) :]
            if lower.startswith(name) and rest.lstrip(string.digits) in self._known():
                return f"Did you mean {name}({rest})?"
        names = sorted({*FUNCTION_NAMES, *self._known()})
        close = [name for name in names if sorted(name) == sorted(lower)]
        likeness = 0.6 if before_bracket else 0.8
        if close := close or difflib.get_close_matches(lower, names, 1, likeness):
            return f"Did you mean {close[0]}?"
        if before_bracket:
            return "There is no such function"
        if all(factors) and len(factors) <= _MAX_FACTORS + 1:
            return f"For a product, write {'*'.join(factors)}"
        return (
            f'A slider is one letter, a to z or α to ω. Or define it first, as in "{text} = 2; ..."'
        )
