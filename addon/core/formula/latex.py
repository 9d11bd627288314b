"""The tokens of LaTeX, as Desmos and Wikipedia give it, to those of plain text."""

from collections import deque

from .functions import FUNCTION_NAMES
from .leibniz import derivative
from .scanner import FRACTION, MAX_NESTING, Mistake, Token
from .words import GREEK_WORDS, KEYWORDS

_IGNORED = {*",;:! ()[]>", "quad", "qquad", "displaystyle", "textstyle", "limits", "nolimits"}
_SIZES = {"left", "right", "middle"}
_SIZES |= {size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")}
_FONTS = {"operatorname", "mathrm", "mathit", "mathop", "text", "textrm", "mbox"}
_OPERATORS = dict.fromkeys(("cdot", "times", "ast"), "*") | {"div": "/", "bmod": "%"}
_OPERATORS |= {"le": "<=", "leq": "<=", "leqslant": "<=", "ge": ">=", "geq": ">=", "geqslant": ">="}
_OPERATORS |= {"lt": "<", "gt": ">", "ne": "!=", "neq": "!=", "land": "and", "lor": "or"}
_OPERATORS |= {"wedge": "and", "vee": "or", "neg": "not", "prime": "'", "partial": "∂"}
_WORDS = {"sum": "Σ", "prod": "Π", "Gamma": "Γ", "vartheta": "theta", "varphi": "φ", "varrho": "ρ"}
_WORDS |= {"varepsilon": "ε", "ell": "l", **GREEK_WORDS}
_WORDS |= {name: name for name in ("pi", "tau", "theta")}
_BRACKETS = {"{": "{", "}": "}", "lbrace": "{", "rbrace": "}", "lbrack": "[", "rbrack": "]"}
_OPENERS = {"lfloor": "floor", "lceil": "ceil", "lvert": "abs"}
_BRACKETS |= dict.fromkeys(("rfloor", "rceil", "rvert"), ")")
_WHOLE_WORDS = {*FUNCTION_NAMES, *KEYWORDS, "pi", "theta"} - {"re", "im"}
_SERIES = {"Σ": "Σ", "sum": "Σ", "Π": "Π", "prod": "Π", "product": "Π"}
_IN_CASES = {"if", "for", "when", "otherwise", "else", ","}


def translate(tokens: list[Token]) -> list[Token]:
    """Each letter is a name of its own, as LaTeX sets it, unless the letters spell a function."""
    return _Translator(tokens).run()


def _bracket(text: str, column: int) -> Token:
    return Token("open" if text in ("(", "[", "{", FRACTION) else "close", text, column)


def _bracketed(tokens: list[Token], column: int, opener: str = "(") -> list[Token]:
    return [_bracket(opener, column), *tokens, _bracket(")", column)]


class _Translator:
    def __init__(self, tokens: list[Token]) -> None:
        self._ahead, self._depth = deque[Token](), 0
        for before, token in zip([tokens[-1], *tokens], tokens, strict=False):
            is_bar = token.text in ("|", r"\vert")
            if is_bar and before.text in (r"\left", r"\right"):
                self._ahead.append(Token("command", rf"{before.text[:2]}vert", token.column))
            elif token.kind == "word" and token.text not in _WHOLE_WORDS:
                places = enumerate(token.text, token.column)
                self._ahead += (Token("word", letter, column) for column, letter in places)
            elif token.kind != "command" or token.text[1:] not in _IGNORED | _SIZES:
                self._ahead.append(token)

    def run(self) -> list[Token]:
        out: list[Token] = []
        while len(self._ahead) > 1:
            if self._ahead[0].text == "{" and (not out or out[-1].kind == "end"):
                group = self._group()  # Wikipedia has braces around the whole
                out += group if self._ahead[0].kind == "end" else _bracketed(group, group[0].column)
            else:
                out += self._next()
        if out and out[-1].text == ",":  # of the sentence that it stood in
            out.pop()
        return [*out, *self._ahead]

    def _take(self) -> Token:
        if len(self._ahead) == 1:
            raise Mistake(self._ahead[0].column, "a value or a closing brace is missing at the end")
        return self._ahead.popleft()

    def _next(self) -> list[Token]:
        if self._depth > MAX_NESTING:
            problem = f"brackets are nested deeper than the limit of {MAX_NESTING}"
            raise Mistake(self._ahead[0].column, problem)
        self._depth += 1
        if self._ahead[0].text == "{":
            column = self._ahead[0].column
            tokens = _bracketed(self._group(), column)
        elif (token := self._take()).kind == "command":
            tokens = self._command(token)
        else:
            tokens = self._word(token) if token.kind == "word" else [token]
        self._depth -= 1
        return tokens

    def _until(self, *closers: str) -> list[Token]:
        tokens: list[Token] = []
        while self._ahead[0].text not in closers:
            tokens += self._next()
        return tokens

    def _group(self) -> list[Token]:
        opener = self._take()
        if not (tokens := self._until("}")):
            raise Mistake(opener.column, "a value is missing in the braces")
        self._take()
        return tokens

    def _argument(self) -> list[Token]:
        """A group, or one symbol: the 1 of \\frac12."""
        if (token := self._ahead[0]).text == "{":
            return self._group()
        if token.kind == "number" and len(token.text) > 1 and token.text.isdigit():
            self._ahead[0] = Token("number", token.text[1:], token.column + 1)
            return [token._replace(text=token.text[0])]
        return [self._take()] if token.kind == "word" else self._next()

    def _letters(self) -> str:
        return "".join(token.text for token in self._argument())

    def _word(self, word: Token) -> list[Token]:
        if word.text in _SERIES and self._ahead[0].text in ("_", "^"):
            tokens = [word._replace(text=_SERIES[word.text])]
            while self._ahead[0].text in ("_", "^"):
                tokens += [self._take(), *_bracketed(self._argument(), word.column)]
            return tokens
        if self._ahead[0].text == "_":
            self._take()
            if not (subscript := self._letters()).isalnum():
                raise Mistake(word.column, "a subscript holds only letters and digits")
            return [word._replace(text=f"{word.text}_{subscript}")]
        if word.text == "log":
            problem = r"\log is natural in Wikipedia and has base 10 in Desmos"
            raise Mistake(word.column, rf"{problem}. Write \ln or \log_{{10}}")
        power = [token.text for token, _ in zip(self._ahead, range(5), strict=False)]
        if power == ["^", "{", "-", "1", "}"] and f"arc{word.text}" in FUNCTION_NAMES:
            for _ in power:
                self._take()
            return [word._replace(text=f"arc{word.text}")]
        return [word]

    def _command(self, token: Token) -> list[Token]:
        name, column = token.text[1:], token.column
        if name in _OPERATORS:
            return [Token("operator", _OPERATORS[name], column)]
        if name in _BRACKETS:
            return [_bracket(_BRACKETS[name], column)]
        if name in ("vert", "mid"):
            return [Token("bar", "|", column)]
        if name in _OPENERS:
            return [Token("function", _OPENERS[name], column), _bracket("(", column)]
        if name in ("overline", "bar"):
            return [Token("function", "conj", column), *_bracketed(self._argument(), column)]
        if name in ("frac", "dfrac", "tfrac", "cfrac"):
            return self._fraction(column)
        if name == "sqrt":
            return self._root(column)
        if name == "begin":
            return self._cases(column)
        word = self._letters() if name in _FONTS else _WORDS.get(name, name)
        if word.lower() in ("re", "im"):
            return [Token("function", word.lower(), column)]
        if name in _FONTS or name in _WORDS or name in FUNCTION_NAMES:
            return self._word(Token("word", word, column))
        raise Mistake(column, f"{token.text} is LaTeX that has no meaning in a formula")

    def _fraction(self, column: int) -> list[Token]:
        above, below, line = self._argument(), self._argument(), Token("operator", "/", column)
        if found := derivative([*above, line, *below]):
            return found
        parts = [*_bracketed(above, column), line, *_bracketed(below, column)]
        return _bracketed(parts, column, FRACTION)

    def _root(self, column: int) -> list[Token]:
        if self._ahead[0].text != "[":
            return [Token("function", "sqrt", column), *_bracketed(self._argument(), column)]
        self._take()
        degree = _bracketed(self._until("]"), column)
        self._take()
        exponent = [Token("number", "1", column), Token("operator", "/", column), *degree]
        arguments = [*self._argument(), Token("operator", ",", column), *exponent]
        return [Token("function", "pow", column), *_bracketed(arguments, column)]

    def _cases(self, column: int) -> list[Token]:
        """As Desmos writes them: {condition: value, ..., value}."""
        if self._letters() not in ("cases", "dcases"):
            raise Mistake(column, r"of LaTeX's environments, only \begin{cases} is read")
        out: list[Token] = []
        while self._ahead[0].text != r"\end":
            value = _trimmed(self._until("and", r"\\", r"\end"))  # "&" is scanned as "and"
            if self._ahead[0].text == "and":
                self._take()
            condition = _trimmed(self._until(r"\\", r"\end"))
            if self._ahead[0].text == r"\\":
                self._take()
            if value:
                out += [Token("operator", ",", column)] * bool(out)
                out += [*condition, Token("operator", ":", column)] * bool(condition) + value
        self._take()
        self._letters()
        return [_bracket("{", column), *out, _bracket("}", column)]


def _trimmed(tokens: list[Token]) -> list[Token]:
    """A cell of cases, without its words and punctuation."""
    tokens = [token for token in tokens if token.kind != "end"]
    while (
        len(tokens) > 2 and tokens[1].text in _IN_CASES and tokens[0].text + tokens[2].text == "()"
    ):
        tokens = tokens[3:]  # {\text{if }}
    while tokens and tokens[0].text in _IN_CASES:
        tokens = tokens[1:]
    return tokens[:-1] if tokens and tokens[-1].text == "," else tokens
