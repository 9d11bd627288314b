"""Polar, cylindrical and spherical coordinates, into a formula and out of it."""

from .derivatives import differentiate
from .dialects import Dialect
from .program import Builder
from .terms import Term


def shorthands(dialect: Dialect, builder: Builder) -> dict[str, Term]:
    if not dialect.shorthands:
        return {}
    x, y, *others = (Term(builder, builder.input(name)) for name in dialect.coordinates)
    square = x**2 + y**2
    terms = {"r": square.call("sqrt"), "theta": y.call("atan2", x)}
    for z in others[:1]:
        terms |= {"rho": (square + z**2).call("sqrt"), "phi": terms["r"].call("atan2", z)}
    return terms


def outputs(dialect: Dialect, results: list[Term]) -> list[Term]:
    match dialect.form, results:
        case "gradient", [potential]:
            inputs = map(potential.builder.input, dialect.coordinates)
            return [differentiate(potential, variable) for variable in inputs]
        case "cylindrical", [r, theta, z]:
            return [r * theta.call("cos"), r * theta.call("sin"), z]
        case "spherical", [rho, theta, phi]:
            r = rho * phi.call("sin")
            return [r * theta.call("cos"), r * theta.call("sin"), rho * phi.call("cos")]
    return results
