"""Finds d/dx, ∂²/∂x∂y and dw/dx among tokens."""

import re
from collections.abc import Iterator

from .dialects import GREEK
from .scanner import Token

_LONGEST = 18  # tokens
_NAME = rf"(?:theta|lambda|{'|'.join(GREEK)}|[^\W\d_])(?:_\d)?"
_ORDER = r"(?:\^\(?(\d+)\)?)?"
_ABOVE = re.compile(rf"[d∂]{_ORDER}({_NAME})?")
_BELOW = re.compile(rf"[d∂]({_NAME}){_ORDER}")


def derivative(tokens: list[Token]) -> list[Token]:
    """If that is all that `tokens` are: a "prefix" token for each variable, then any subject."""
    text = "".join(token.text for token in tokens).replace("{", "(").replace("}", ")")
    top, _, bottom = _unbracketed(text).partition("/")
    above, bottom, column = _ABOVE.fullmatch(top), _unbracketed(bottom), tokens[0].column
    if not (above and re.fullmatch(f"(?:{_BELOW.pattern})+", bottom)):
        return []
    below = _BELOW.findall(bottom)
    if int(above[1] or 1) != sum(int(order or 1) for _, order in below):
        return []
    comma, found = Token("operator", ",", column), []
    for name, order in below:
        times = (comma, Token("number", order, column)) if order else ()
        found.append(Token("prefix", "diff", column, (comma, Token("word", name, column), *times)))
    if not above[2]:
        return found
    subject = Token("subject", above[2], column)
    return [Token("open", "(", column), *found, subject, Token("close", ")", column)]


def _unbracketed(text: str) -> str:
    return text[1:-1] if text.startswith("(") and text.endswith(")") else text


def derivatives_among(tokens: list[Token]) -> Iterator[tuple[slice, list[Token]]]:
    """Where each is, and what it comes to."""
    done = 0
    for start, token in enumerate(tokens):
        is_bracketed = token.text == "(" and not (start and tokens[start - 1].kind == "word")
        head = tokens[start + is_bracketed :][:1]
        if start >= done and head and head[0].text.startswith(("d", "∂")):
            for stop in range(min(start + _LONGEST, len(tokens)), start + 2, -1):
                if found := derivative(tokens[start:stop]):
                    yield slice(start, done := stop), found
                    break


def with_variables_apart(tokens: list[Token]) -> list[Token]:
    """In d/dxsin(x), the dx is scanned in one word with what follows it."""
    out: list[Token] = []
    for token in tokens:
        is_below = [each.text for each in out[-2:]] == ["d", "/"] and token.kind == "word"
        if is_below and _BELOW.match(token.text) and not _BELOW.fullmatch(token.text):
            out.append(token._replace(text=token.text[:2]))
            out.append(Token("word", token.text[2:], token.column + 2))
        else:
            out.append(token)
    return out


def with_derivatives(tokens: list[Token]) -> list[Token]:
    tokens = with_variables_apart(tokens)
    for place, found in reversed([*derivatives_among(tokens)]):
        tokens[place] = found
    return tokens
