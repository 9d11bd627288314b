r"""The little of TeX that labels need: x^2, x_{n+1} and \alpha."""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ..core.errors import GridformError

LONGEST = 200
_SMALLER, _RISES = 0.7, {"^": 0.38, "_": -0.18}
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|(?<=[\^_])-?\d+(?:\.\d+)?|.", re.DOTALL)
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma "
    "tau upsilon phi chi psi omega"
)
_LETTERS = {
    name: unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('mb', 'm')}")  # Unicode's LAMDA
    for name in _GREEK.split()
}
_SYMBOLS = {
    **_LETTERS,
    **{name.title(): letter.upper() for name, letter in _LETTERS.items()},
    **dict(zip(("cdot", "times", "pm", "infty", "partial", "nabla"), "·×±∞∂∇", strict=True)),
}


class Run(NamedTuple):
    text: str
    size: float
    rise: float
    """Of its baseline. Both are in ems."""


def runs(text: str) -> list[Run]:
    """What is not understood stays as it was typed."""
    if len(text) > LONGEST:
        raise GridformError(f"A label can have at most {LONGEST} characters, not {len(text)}")
    pieces = _group(_TOKEN.findall(text)[::-1], 1, 0, is_braced=False)
    alike = itertools.groupby(pieces, lambda run: run[1:])
    return [Run("".join(run.text for run in group), *style) for style, group in alike]


def escaped(text: str) -> str:
    """Text that `runs` gives back as it is."""
    return re.sub(r"[\\^_]", r"\\\g<0>", text)


def _group(tokens: list[str], size: float, rise: float, *, is_braced: bool) -> Iterator[Run]:
    """It takes `tokens` from their end."""
    while tokens and not (is_braced and tokens[-1] == "}"):
        token = tokens.pop()
        if token not in _RISES or not tokens:
            yield Run(_meaning(token), size, rise)
            continue
        style, first = (size * _SMALLER, rise + size * _RISES[token]), tokens.pop()
        if first == "{":
            yield from _group(tokens, *style, is_braced=True)
            del tokens[-1:]
        else:
            yield Run(_meaning(first).replace("-", "−"), *style)


def _meaning(token: str) -> str:
    if token[0] != "\\" or len(token) == 1:
        return token
    return _SYMBOLS.get(token[1:], token if token[1].isalpha() else token[1])
