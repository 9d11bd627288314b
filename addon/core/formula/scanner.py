"""Cuts a formula into tokens, and gives pasted symbols their plain spelling."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

MAX_LENGTH = 2000

Kind = Literal["number", "word", "name", "function", "operator", "open", "close", "bar", "end"]


class Token(NamedTuple):
    kind: Kind
    text: str
    column: int


class Mistake(Exception):
    """What is wrong at a column. The parser adds which formula it is in."""

    def __init__(self, column: int, problem: str) -> None:
        super().__init__(f"column {column}: {problem}")


_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_RAISED = str.maketrans(_SUPERSCRIPTS, "0123456789-")
_LOOKALIKES = dict.fromkeys("−–—‐", "-") | dict.fromkeys("·×⋅∙∗•", "*") | dict.fromkeys("÷∕⁄", "/")
_LOOKALIKES |= dict(zip("ϵϑϰµϱϕ", "εθκμρφ", strict=True))
_SYMBOLS = {"π": "pi", "τ": "tau", "θ": "theta", "√": "sqrt", "≤": "<=", "≥": ">=", "≠": "!="}
_SYMBOLS |= {"**": "^", ".^": "^", ".*": "*", "./": "/", "~=": "!=", "===": "==", ":=": "="}
_SYMBOLS |= {"&&": "and", "&": "and"}
_PATTERN = re.compile(
    rf"""
    (?P<end>     [;\n] )
  | (?P<space>   \s | \#.* )
  | (?P<number>  (?: [0-9]+\.?[0-9]* | \.[0-9]+ ) (?: [eE][-+]?[0-9]+ )? )
  | (?P<raised>  ⁻?[{_SUPERSCRIPTS[:-1]}]+ )
  | (?P<module>  (?:[Mm]ath|Mathf|np|numpy)\. (?=[A-Za-z]) )
  | (?P<word>    [πτθ√] | (?![0-9]) [^\Wπτθ{_SUPERSCRIPTS}]+ )
  | (?P<operator> \*\* | // | \.[*/^] | === | [<>=!~:]= | &&? | [-+*/^%<>=≤≥≠,?:] )
  | (?P<open>    [(\[{{] )
  | (?P<close>   [)\]}}] )
  | (?P<bar>     \| )
    """,
    re.VERBOSE,
)


def scan(text: str) -> Iterator[Token]:
    """Every statement is followed by an "end" token."""
    if len(text) > MAX_LENGTH:
        raise Mistake(MAX_LENGTH + 1, f"it is longer than the limit of {MAX_LENGTH:,} characters")
    if latex := re.search(r"\\[A-Za-z]*", text):
        problem = f"{latex[0]} is LaTeX, which is not read. Type it plainly, as in sin(x)/2"
        raise Mistake(latex.start() + 1, problem)
    plain, position, module = "".join(map(_plain, text)), 0, ""
    while position < len(plain):
        column = position + 1
        if not (match := _PATTERN.match(plain, position)):
            raise Mistake(column, f"{text[position]!r} has no meaning in a formula")
        kind, found, position = match.lastgroup, match[0], match.end()
        if kind == "raised":
            yield Token("operator", "^", column)
            if found[0] == "⁻":
                yield Token("operator", "-", column)
            yield Token("number", found.lstrip("⁻").translate(_RAISED), column)
        elif found == "sinc" and module.startswith("n"):  # numpy's has its zeros at whole numbers
            yield Token("word", "np.sinc", column)
        elif module and found in ("Asin", "Acos"):  # C# spells them so. Bare, they are ambiguous
            yield Token("word", found.lower(), column)
        elif kind not in ("space", "module"):
            yield Token(kind, _SYMBOLS.get(found, found), column)  # type: ignore[arg-type]
        module = found if kind == "module" else ""
    yield Token("end", "", len(text) + 1)


def _plain(character: str) -> str:
    """One character for one, so that columns stay true."""
    if unicodedata.category(character) == "Cf":  # invisible, and common in text from the web
        return " "
    # Italic and full-width letters are the same letters. Raised and lowered ones are not.
    if unicodedata.decomposition(character).startswith(("<font>", "<wide>")):
        character = unicodedata.normalize("NFKC", character)[0]
    return _LOOKALIKES.get(character, character)
