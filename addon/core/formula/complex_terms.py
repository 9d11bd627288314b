"""Complex arithmetic as pairs of real steps, so that a program stays real. Principal branches."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Union

from .terms import Term

Operand = Union["Complex", Term, float]
_MAX_MULTIPLIED_POWER = 64
# Lanczos's approximation for g = 7, with 9 terms.
_LANCZOS = (
    0.99999999999980993,
    676.5203681218851,
    -1259.1392167224028,
    771.32342877765313,
    -176.61502916214059,
    12.507343278686905,
    -0.13857109526572012,
    9.9843695780195716e-6,
    1.5056327351493116e-7,
)


@dataclass(frozen=True)
class Complex:
    re: Term
    im: Term

    def of(self, operand: Operand) -> "Complex":
        if isinstance(operand, Complex):
            return operand
        return Complex(self.re.of(operand), self.re.of(0))

    def each(self, change: Callable[[Term], Term]) -> "Complex":
        return Complex(change(self.re), change(self.im))

    @property
    def square_modulus(self) -> Term:
        return self.re**2 + self.im**2

    @property
    def modulus(self) -> Term:
        return self.square_modulus.call("sqrt")

    @property
    def phase(self) -> Term:
        return self.im.call("atan2", self.re)

    @property
    def conjugate(self) -> "Complex":
        return Complex(self.re, -self.im)

    def turned(self, sign: int) -> "Complex":
        """Times i or -i."""
        return Complex(-self.im, self.re) if sign > 0 else Complex(self.im, -self.re)

    def __add__(self, operand: Operand) -> "Complex":
        other = self.of(operand)
        return Complex(self.re + other.re, self.im + other.im)

    def __sub__(self, operand: Operand) -> "Complex":
        other = self.of(operand)
        return Complex(self.re - other.re, self.im - other.im)

    def __mul__(self, operand: Operand) -> "Complex":
        a, b = self, self.of(operand)
        if a == b:
            return Complex(a.re**2 - a.im**2, 2 * a.re * a.im)
        if a == b.conjugate or b == a.conjugate:
            return self.of(a.square_modulus)
        return Complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re)

    def __truediv__(self, operand: Operand) -> "Complex":
        other = self.of(operand)
        if other.im.value == 0:
            return self.each(lambda part: part / other.re)
        return (self * other.conjugate) / other.square_modulus

    def __pow__(self, operand: Operand) -> "Complex":
        other = self.of(operand)
        if self.im.value == 0 and self.re.value == math.e:
            return _exp(other)
        if other.im.value != 0:
            return _exp(other * _ln(self))
        n = other.re.value
        if n is None or n % 1 or not 0 < abs(n) <= _MAX_MULTIPLIED_POWER:
            return polar(self.square_modulus ** (other.re / 2), self.phase * other.re)
        if n < 0:
            return self.of(1) / self**-n
        if n == 1:
            return self
        half = self ** (n // 2)
        return half * half * self if n % 2 else half * half


def polar(modulus: Term, phase: Term) -> Complex:
    return Complex(modulus * phase.call("cos"), modulus * phase.call("sin"))


def choose(condition: Term, then: Complex, otherwise: Complex) -> Complex:
    return Complex(condition.choose(then.re, otherwise.re), condition.choose(then.im, otherwise.im))


def _exp(w: Complex) -> Complex:
    return polar(w.re.call("exp"), w.im)


def _ln(w: Complex) -> Complex:
    return Complex(w.square_modulus.call("ln") / 2, w.phase)


def _sin(w: Complex) -> Complex:
    return Complex(w.re.call("sin") * w.im.call("cosh"), w.re.call("cos") * w.im.call("sinh"))


def _cos(w: Complex) -> Complex:
    return Complex(w.re.call("cos") * w.im.call("cosh"), -w.re.call("sin") * w.im.call("sinh"))


def _asin(w: Complex) -> Complex:
    return _ln(w.turned(1) + (w.of(1) - w * w) ** 0.5).turned(-1)


def _atanh(w: Complex) -> Complex:
    return (_ln(w + 1) - _ln(w.of(1) - w)) / 2


def _gamma(w: Complex) -> Complex:
    is_left = w.re.call("<", 0.5)
    z = choose(is_left, w.of(1) - w, w)
    series = w.of(_LANCZOS[0])
    for k, coefficient in enumerate(_LANCZOS[1:]):
        series += w.of(coefficient) / (z + k)
    shifted = z + 6.5  # it is right of the branch cut, so atan gives its phase with no jump
    ln = Complex(shifted.square_modulus.call("ln") / 2, (shifted.im / shifted.re).call("atan"))
    right = _exp((z - 0.5) * ln - shifted) * series * math.sqrt(math.tau)
    return choose(is_left, w.of(math.pi) / (_sin(w * math.pi) * right), right)


OPERATIONS: dict[str, Callable[..., Complex]] = {
    "+": Complex.__add__,
    "-": Complex.__sub__,
    "*": Complex.__mul__,
    "/": Complex.__truediv__,
    "pow": Complex.__pow__,
    "sqrt": lambda w: w**0.5,
    "exp": _exp,
    "ln": _ln,
    "log": lambda w, base: _ln(w) / _ln(base),
    "log2": lambda w: _ln(w) / math.log(2),
    "log10": lambda w: _ln(w) / math.log(10),
    "sin": _sin,
    "cos": _cos,
    "tan": lambda w: _sin(w) / _cos(w),
    "sec": lambda w: w.of(1) / _cos(w),
    "csc": lambda w: w.of(1) / _sin(w),
    "cot": lambda w: _cos(w) / _sin(w),
    "sinh": lambda w: _sin(w.turned(1)).turned(-1),
    "cosh": lambda w: _cos(w.turned(1)),
    "tanh": lambda w: (_sin(w.turned(1)) / _cos(w.turned(1))).turned(-1),
    "asin": _asin,
    "acos": lambda w: w.of(math.pi / 2) - _asin(w),
    "atan": lambda w: _atanh(w.turned(1)).turned(-1),
    "asinh": lambda w: _asin(w.turned(1)).turned(-1),
    "acosh": lambda w: _ln(w + (w + 1) ** 0.5 * (w - 1) ** 0.5),
    "atanh": _atanh,
    "sign": lambda w: w / w.modulus,
    "gamma": _gamma,
}
