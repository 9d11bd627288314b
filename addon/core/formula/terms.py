"""Steps of a `Builder` with Python's operators, so that rules can be written as arithmetic."""

from dataclasses import dataclass
from typing import Union

from .program import Builder

Operand = Union["Term", float]


@dataclass(frozen=True)
class Term:
    """Its operators drop zeros and ones, so 0 times a term is 0 even where that is undefined."""

    builder: Builder
    index: int

    @property
    def value(self) -> float | None:
        """Of a term that is a number."""
        return self.builder.value(self.index)

    def of(self, operand: Operand) -> "Term":
        if isinstance(operand, Term):
            return operand
        return Term(self.builder, self.builder.number(operand))

    def call(self, operation: str, *others: Operand) -> "Term":
        """With this term as the first argument."""
        indices = (self.of(other).index for other in others)
        return Term(self.builder, self.builder.call(operation, self.index, *indices))

    def choose(self, then: Operand, otherwise: Operand) -> "Term":
        """With this term as the condition."""
        then, otherwise = self.of(then), self.of(otherwise)
        if self.value in (0, 1):
            return then if self.value else otherwise
        return then if then == otherwise else self.call("where", then, otherwise)

    def __add__(self, other: Operand) -> "Term":
        other = self.of(other)
        return other if self.value == 0 else self if other.value == 0 else self.call("+", other)

    def __sub__(self, other: Operand) -> "Term":
        return self if self.of(other).value == 0 else self.call("-", other)

    def __mul__(self, other: Operand) -> "Term":
        other = self.of(other)
        if self.value == 0 or other.value == 1:
            return self
        return other if other.value == 0 or self.value == 1 else self.call("*", other)

    def __truediv__(self, other: Operand) -> "Term":
        return self if self.value == 0 or self.of(other).value == 1 else self.call("/", other)

    def __pow__(self, other: Operand) -> "Term":
        exponent = self.of(other).value
        return self if exponent == 1 else self.of(1) if exponent == 0 else self.call("pow", other)

    def __neg__(self) -> "Term":
        return 0 - self

    def __radd__(self, other: float) -> "Term":
        return self.of(other) + self

    def __rsub__(self, other: float) -> "Term":
        return self.of(other) - self

    def __rmul__(self, other: float) -> "Term":
        return self.of(other) * self

    def __rtruediv__(self, other: float) -> "Term":
        return self.of(other) / self
