"""Cuts a formula into tokens, and gives pasted symbols their plain spelling."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

MAX_LENGTH = 2000
MAX_NESTING = 50
FRACTION = "⟮"
"""Opens a fraction of LaTeX. Unlike "(", it does not hold all the argument of a function."""

Kind = Literal[
    "number", "word", "command", "operator", "open", "close", "bar", "end",  # as scanned
    "name", "function", "helper", "prefix", "subject", "cases",  # as read
]  # fmt: skip


class Token(NamedTuple):
    """A "prefix" is Σ or d/dx, a "subject" is the w of dw/dx, and a "helper" takes arguments."""

    kind: Kind
    text: str
    column: int
    tail: tuple["Token", ...] = ()
    """Arguments of a function that were written before its first, each after a comma."""
    is_mathematica: bool = False


class Mistake(Exception):
    """What is wrong at a column. The parser adds which formula it is in."""

    def __init__(self, column: int, problem: str) -> None:
        super().__init__(f"column {column}: {problem}")


_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_RAISED = str.maketrans(_SUPERSCRIPTS, "0123456789-")
_LOOKALIKES = dict.fromkeys("−⁃˗", "-") | dict.fromkeys("·×⋅∙∗•", "*") | dict.fromkeys("÷∕⁄", "/")
_LOOKALIKES |= dict(zip("ϵϑϰµϱϕ∑∏′’∣⩽⩾", "εθκμρφΣΠ''|≤≥", strict=True))
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_SYMBOLS = {"π": "pi", "τ": "tau", "θ": "theta", "≤": "<=", "≥": ">=", "≠": "!="}
_SYMBOLS |= {"**": "^", ".^": "^", ".*": "*", "./": "/", "~=": "!=", "===": "==", ":=": "="}
_SYMBOLS |= {"&&": "and", "&": "and"}
# As C#, numpy and SciPy spell them. With no module before them, they could be other things.
_IN_MODULES = {"Asin": "asin", "Acos": "acos", "angle": "arg", "phase": "arg"}
_IN_MODULES |= {"jv": "besselj", "jn": "besselj", "yv": "bessely", "yn": "bessely"}
_IN_MODULES |= {name: name.upper() for name in ("j0", "j1", "y0", "y1")}
_SHARED = rf"""
  | (?P<end>     [;\n] )
  | (?P<space>   \s | \#.* )
  | (?P<raised>  ⁻?[{_SUPERSCRIPTS[:-1]}]+ )
  | (?P<operator> \*\* | // | \.[*/^] | === | [<>=!~:]= | &&? | [-+*/^%<>=≤≥≠,?:!'∂_] )
  | (?P<open>    [(\[{{] )
  | (?P<close>   [)\]}}] )
  | (?P<bar>     \| )
"""
_PLAIN = re.compile(
    rf"""
    (?P<number>  (?: [0-9]+\.?[0-9]* | \.[0-9]+ ) (?: [eE][-+]?[0-9]+ )? )
  | (?P<module>  (?:c?[Mm]ath|Mathf|np|numpy|(?:scipy\.)?special)\. (?=[A-Za-z]) )
  | (?P<word>    θ (?:_[0-9]|[₀-₉]) | [πτθ√ΣΠ] | (?![0-9]|_[({{]) [^\WπτθΣΠ{_SUPERSCRIPTS}]+ )
    {_SHARED}""",
    re.VERBOSE,
)
_LATEX = re.compile(
    rf"""
    (?P<number>  [0-9]*\.?[0-9]+ )
  | (?P<command> \\ (?: [A-Za-z]+ | . ) )
  | (?P<word>    [A-Za-z]+ | [Α-ω√] )
  | (?P<stop>    \. (?= [\s}}$]* (?: $ | \\\\ | \\end ) ) | [$~] )
    {_SHARED}""",
    re.VERBOSE,
)


def is_latex(text: str) -> bool:
    return bool(re.search(r"\\|_\{", re.sub("#.*", "", text[: MAX_LENGTH + 1])))


def scan(text: str) -> Iterator[Token]:
    """Every statement is followed by an "end" token."""
    if len(text) > MAX_LENGTH:
        raise Mistake(MAX_LENGTH + 1, f"it is longer than the limit of {MAX_LENGTH:,} characters")
    plain, position, module = "".join(map(_plain, text)), 0, ""
    pattern = _LATEX if is_latex(text) else _PLAIN
    while position < len(plain):
        column = position + 1
        if not (match := pattern.match(plain, position)):
            raise Mistake(column, f"{text[position]!r} has no meaning in a formula")
        kind, found, position = match.lastgroup, match[0], match.end()
        if kind == "raised":
            yield Token("operator", "^", column)
            if found[0] == "⁻":
                yield Token("operator", "-", column)
            yield Token("number", found.lstrip("⁻").translate(_RAISED), column)
        elif found == "sinc" and module.startswith("n"):  # numpy's has its zeros at whole numbers
            yield Token("word", "np.sinc", column)
        elif module and found in _IN_MODULES:
            yield Token("word", _IN_MODULES[found], column)
        elif kind not in ("space", "module", "stop"):
            found = re.sub("[₀-₉]+", lambda low: "_" + low[0].translate(_LOWERED), found)
            found = _SYMBOLS.get(found, found).replace("θ", "theta")
            yield Token(kind, found, column)  # type: ignore[arg-type]
        module = found if kind == "module" else ""
    yield Token("end", "", len(text) + 1)


def _plain(character: str) -> str:
    """One character for one, so that columns stay true."""
    if unicodedata.category(character) == "Cf":  # invisible, and common in text from the web
        return " "
    if unicodedata.category(character) == "Pd":  # every hyphen and dash
        return "-"
    # Italic and full-width letters are the same letters. Raised and lowered ones are not.
    if unicodedata.decomposition(character).startswith(("<font>", "<wide>")):
        character = unicodedata.normalize("NFKC", character)[0]
    return _LOOKALIKES.get(character, character)
