"""The error, gamma and Legendre functions on arrays. Orders and degrees are single numbers."""

import math
from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from .bessel import MAX_ORDER

_LARGEST_GAMMA = 171.6
_SHIFT = 16  # from here, the asymptotic series of polygamma reaches float64 precision
_BERNOULLI = 1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6


def _each(function: Callable[[float], float], x: Floats) -> Floats:
    return np.fromiter(map(function, np.ravel(x).tolist()), float, np.size(x)).reshape(np.shape(x))


def erf(x: Floats) -> Floats:
    return _each(math.erf, x)


def erfc(x: Floats) -> Floats:
    return _each(math.erfc, x)


def gamma(x: Floats) -> Floats:
    is_pole = (x < 1e-300) & ((x == np.floor(x)) | (x > -1e-300))
    values = _each(math.gamma, np.where(is_pole, np.nan, np.minimum(x, _LARGEST_GAMMA)))
    return np.where(x > _LARGEST_GAMMA, np.inf, values)


def polygamma(order: Floats, x: Floats) -> Floats:
    """Derivative number `order` + 1 of ln(gamma(x))."""
    n, factorial = int(order), math.factorial
    right = np.where(x < 0.5, 1 - x, x)
    far = right + _SHIFT
    total = factorial(n - 1) / far**n if n else -np.log(far)
    total = total + factorial(n) / (2 * far ** (n + 1))
    for k, number in enumerate(_BERNOULLI, 1):
        total = total + number * factorial(2 * k + n - 1) / factorial(2 * k) / far ** (2 * k + n)
    total = total + factorial(n) * sum((right + k) ** -(n + 1) for k in range(_SHIFT))
    of_cot = np.array([1.0, 0.0])  # derivative n of cot, as a polynomial in cot
    for _ in range(n):
        of_cot = np.polymul(np.polyder(of_cot), [-1, 0, -1])
    reflected = -total - np.pi ** (n + 1) * np.polyval(of_cot, 1 / np.tan(np.pi * (x % 1)))
    return np.where(x < 0.5, reflected, (-1) ** (n + 1) * total)


def legendre_derivative(degree: Floats, order: Floats, x: Floats) -> Floats:
    """Derivative number `order` of the Legendre polynomial. Both numbers are whole."""
    if not (0 <= degree <= MAX_ORDER and order >= 0):
        return x * np.nan
    if order > degree:
        return x * 0
    m = int(order)
    before, this = x * 0, x * 0 + float(math.prod(range(1, 2 * m, 2)))
    for n in range(m, int(degree)):
        before, this = this, ((2 * n + 1) * x * this - (n + m) * before) / (n - m + 1)
    return this
