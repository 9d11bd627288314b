"""What a run of letters means: one name, a short product, or a mistake."""

import difflib
import re
import string
from collections.abc import Collection

from .dialects import GREEK
from .functions import ALIASES, CONSTANTS, FUNCTIONS, HYPOT
from .scanner import Mistake, Token

KEYWORDS = {"if", "else", "and", "or", "not"}
_MAX_FACTORS = 3
_FUNCTION_NAMES = {name: name for name in (*FUNCTIONS, HYPOT) if name.isalnum() or "." in name}
_FUNCTION_NAMES |= ALIASES
_LONGEST_FIRST = sorted(_FUNCTION_NAMES, key=len, reverse=True)
_SYNONYMS = {"radius": "r", "dist": "r", "angle": "theta", "time": "t", "frame": "t"}
_MISLEADING = {
    "for": "is not a known name. Did you mean if?",
    "Re": "is not a known name. There are no complex numbers",
    **{f"A{f}": f"could be A {f}(...) or a{f}(...). Write one of those" for f in ("sin", "cos")},
}
LETTER_NAMES = {letter: name for name, letter in GREEK.items()} | {"lambda": "lam"}
"""The name that a Greek letter has as a slider or a helper."""
_SPELT_OUT = {*GREEK, "lambda"} - {"eta", "mu", "nu", "xi"}  # those are short products


class Vocabulary:
    """The names that a formula may use. Letter case matters only in single letters and helpers."""

    def __init__(self, coordinates: Collection[str], others: Collection[str]) -> None:
        self._coordinates, self._variables = coordinates, {*coordinates, *others}
        self._capitals = {name.upper(): name for name in (*coordinates, "e")}
        self.helpers: set[str] = set()

    def is_reserved(self, word: str) -> bool:
        return word in KEYWORDS or word in _FUNCTION_NAMES

    def read(self, word: Token, *, before_bracket: bool) -> list[Token]:
        """Names, of which the last may be a function."""
        text, column = word.text, word.column
        if name := self._name(text):
            return [Token("name", name, column)]
        if text in _SPELT_OUT and not before_bracket:  # gamma(x) is a function that we lack
            return [Token("name", LETTER_NAMES.get(text, text), column)]
        if text in _MISLEADING and (before_bracket or text == "for"):
            raise Mistake(column, f'"{text}" {_MISLEADING[text]}')
        if function := _FUNCTION_NAMES.get(text.lower()):
            return [Token("function", function, column)]
        endings = (name for name in _LONGEST_FIRST if before_bracket and text.endswith(name))
        ending = next(endings, "")
        run = text.removesuffix(ending)
        factors = self._factors(run)
        if not self._is_product(run, factors, before_bracket):
            advice = self._advice(text, factors, before_bracket)
            raise Mistake(column, f'"{text}" is not a known name. {advice}')
        tokens = [Token("name", factor, column) for factor in factors]
        if ending:
            tokens.append(Token("function", _FUNCTION_NAMES[ending], column + len(run)))
        return tokens

    def _known(self) -> set[str]:
        return {*self.helpers, *self._variables, *CONSTANTS}

    def _name(self, text: str) -> str:
        if (name := LETTER_NAMES.get(text, text)) in self.helpers:
            return name
        if len(text) == 1 and name in GREEK:
            return name
        if len(text) == 1:
            return self._capitals.get(text, text) if text in string.ascii_letters else ""
        return text.lower() if text.lower() in self._known() else ""

    def _factors(self, run: str) -> list[str]:
        """An empty string stands for a character that is no name."""
        names = sorted(self._known(), key=len, reverse=True)
        return [self._name(part) for part in re.findall("|".join([*names, "."]), run)]

    def _is_product(self, run: str, factors: list[str], before_bracket: bool) -> bool:
        if not all(factors) or len(factors) > _MAX_FACTORS:
            return False
        if any(name in run.lower() for name in _FUNCTION_NAMES):
            return False
        is_slider = [factor not in self._known() for factor in factors]
        sliders = sum(is_slider)
        if before_bracket:  # more likely a function that is misspelt, or unknown as erf is
            if len(factors) == _MAX_FACTORS and any(is_slider[1:]):
                return False
            return sliders < 2 and all(sorted(run) != sorted(name) for name in _FUNCTION_NAMES)
        return len(factors) < _MAX_FACTORS or sliders < 2 or factors[-1] in self._variables

    def _advice(self, text: str, factors: list[str], before_bracket: bool) -> str:
        lower = text.lower()
        if _SYNONYMS.get(lower) in self._variables:
            return f"Did you mean {_SYNONYMS[lower]}?"
        if lower == "theta" and self._coordinates:
            return f"The variables are {' and '.join(self._coordinates)}"
        if text in _SPELT_OUT:
            return f"There is no such function. For a product, write {text}*(...)"
        if power := re.fullmatch(r"([A-Za-z])([0-9]+)", text):
            return f"Did you mean {power[1]}^{power[2]} or {power[1]}*{power[2]}?"
        for name in _LONGEST_FIRST:
            rest = text[len(name) :]
            if lower.startswith(name) and rest.lstrip(string.digits) in self._known():
                return f"Did you mean {name}({rest})?"
        names = sorted({*_FUNCTION_NAMES, *self._known()})
        close = [name for name in names if sorted(name) == sorted(lower)]
        likeness = 0.6 if before_bracket else 0.8
        if close := close or difflib.get_close_matches(lower, names, 1, likeness):
            return f"Did you mean {close[0]}?"
        hints = ["There is no such function"] if before_bracket else []
        if all(factors) and len(factors) <= _MAX_FACTORS + 1:
            hints.append(f"For a product, write {'*'.join(factors)}")
        if hints:
            return ". ".join(hints)
        return (
            f'A slider is one letter, a to z or α to ω. Or define it first, as in "{text} = 2; ..."'
        )
