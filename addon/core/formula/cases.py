"""Braces as Desmos has them: {x < 0: 1, x > 1: 2, 3} are cases, and {x > 0} is a restriction."""

from .scanner import Mistake, Token

_TESTS = {"<", ">", "<=", ">=", "="}


def with_cases(tokens: list[Token]) -> list[Token]:
    """Such braces become "cases" tokens that open a conditional. Others stay plain brackets."""
    groups: list[list[Token]] = [[]]
    tops: list[list[int]] = [[]]  # where each group's own operators are
    for token in tokens:
        if token.kind == "open":
            groups.append([])
            tops.append([])
        elif token.kind == "operator":
            tops[-1].append(len(groups[-1]))
        groups[-1].append(token)
        if token.kind == "close" and len(groups) > 1:
            group, operators = groups.pop(), tops.pop()
            texts = {group[place].text for place in operators}
            is_cases = "?" not in texts and "if" not in {each.text for each in group}
            if group[0].text + token.text == "{}" and is_cases and texts & {*_TESTS, ":"}:
                group = _conditional(group, operators)
            groups[-1] += group
    return [token for group in groups for token in group]


def _conditional(group: list[Token], operators: list[int]) -> list[Token]:
    column, cases = group[0].column, [[list[Token]()]]
    for place, token in enumerate(group[1:-1], 1):
        text = token.text if place in operators else ""
        if text == ",":
            cases.append([[]])
        elif text == ":":
            cases[-1].append([])
        else:
            cases[-1][-1].append(token._replace(text="==") if text == "=" else token)
    if any(len(case) > 2 for case in cases):
        raise Mistake(column, "cases need a comma between them, as in {x < 0: 1, x > 1: 2, 3}")
    is_restriction = all(len(case) == 1 for case in cases)
    otherwise = [Token("name", "undefined", column)]
    if len(cases[-1]) == 1 and not is_restriction:
        otherwise = cases.pop()[0]
    out, comma = [Token("cases", "(", column)], Token("operator", ",", column)
    for condition, *value in cases:
        out += [Token("function", "where", column), Token("open", "(", column), *condition, comma]
        out += [*(value[0] if value else [Token("number", "1", column)]), comma]
    return out + otherwise + [Token("close", ")", column)] * (len(cases) + 1)
