"""Bessel functions of any real order. Formula numbers are those of NIST's DLMF."""

import math

import numpy as np

from ..arrays import Floats

MAX_ORDER = 100
_FAR = 25.0  # from here, Hankel's expansion reaches float64 precision within its terms
_HANKEL_TERMS = 20
_WHOLE = 1e-8  # any nearer to a whole order, and the series for Y cancels
_NOT_ZERO = 1e-150  # keeps a ratio finite right on a zero of J


def bessel_j(order: Floats, x: Floats) -> Floats:
    nu = float(order)
    if nu % 1 == 0:
        values = _bessel(abs(nu), np.abs(x), with_y=False)[0]
        return np.where((x < 0) != (nu < 0), -values, values) if nu % 2 else values
    j, y = _bessel(abs(nu), x, with_y=nu < 0)
    return j * np.cos(nu * np.pi) + y * np.sin(nu * np.pi) if nu < 0 else j


def bessel_y(order: Floats, x: Floats) -> Floats:
    nu = float(order)
    j, y = _bessel(abs(nu), x, with_y=True)
    return y * np.cos(nu * np.pi) - j * np.sin(nu * np.pi) if nu < 0 else y


def _bessel(order: float, x: Floats, *, with_y: bool) -> tuple[Floats, Floats]:
    """J and Y, from those of the order between -1/2 and 1/2 that is whole steps away."""
    j, y = np.full(x.shape, np.nan), np.full(x.shape, np.nan)
    if not order <= MAX_ORDER:
        return j, y
    steps = round(order)
    nu = order - steps if abs(order - steps) > _WHOLE else 0.0
    is_far = x > max(_FAR, order)
    if is_far.any():
        far = x[is_far]
        hankel = _climb(nu, steps, far, _hankel(nu, far), _hankel(nu + 1, far))
        j[is_far], y[is_far] = hankel.real, hankel.imag
    if (is_near := (x > 0) & ~is_far).any():
        j[is_near], y[is_near] = _miller(nu, steps, x[is_near], with_y=with_y)
    j[x == 0] = order == 0
    return j, y


def _climb(nu: float, steps: int, x: Floats, this: Floats, following: Floats) -> Floats:
    """10.6.1, which is stable upwards for Y, and for J while the order is below x."""
    for step in range(1, steps + 1):
        this, following = following, 2 * (nu + step) / x * following - this
    return this


def _hankel(nu: float, x: Floats) -> Floats:
    """J + iY, by 10.17.5."""
    k = np.arange(1, _HANKEL_TERMS)
    terms = np.cumprod([1, *(1j * (4 * nu**2 - (2 * k - 1) ** 2) / (8 * k))])
    wave = np.exp(1j * (x - (nu / 2 + 1 / 4) * np.pi))
    return np.sqrt(2 / np.pi / x) * wave * np.polyval(terms[::-1], 1 / x)


def _miller(nu: float, steps: int, x: Floats, *, with_y: bool) -> tuple[Floats, Floats]:
    """Ratios of J, from a high order down. Sums over them give the scale of J, and Y."""
    reach = max(float(x.max()), steps)
    top = 2 * int(reach / 2 + 6 * reach ** (1 / 3) + 4)
    weights = _weights(nu, top)[: 3 if with_y else 1]
    ratio, j = np.zeros_like(x), np.ones_like(x)
    sums = np.zeros((len(weights), len(x)))
    for n in range(top, 0, -1):
        ratio = x / (2 * (nu + n) - x * ratio + _NOT_ZERO)  # of order nu + n to the one below
        sums += weights[:, n, None]
        sums *= ratio
        if n <= steps:
            j *= ratio
    lowest = (x / 2) ** nu / math.gamma(1 + nu) / (1 + sums[0])
    if not with_y:
        return j * lowest, j * np.nan
    # Neumann's series for Y, and the same with each J replaced by its derivative.
    scale = 2 / np.pi * (2 / x) ** (2 * nu) * math.gamma(1 + nu) ** 2
    if nu:
        first = 1 / math.tan(nu * np.pi) - scale / (2 * nu)
    else:
        first = 2 / np.pi * (np.euler_gamma + np.log(x / 2))
    y = first + scale * sums[1]
    slope = first * (nu / x - ratio) + scale * ((1 - 2 * nu * sums[1]) / x + sums[2])
    return j * lowest, _climb(nu, steps, x, y * lowest, (nu / x * y - slope) * lowest)


def _weights(nu: float, top: int) -> Floats:
    """(3, top + 1) of J of order nu + n, in the sums for the scale, for Y and for its slope."""
    k, weights = np.arange(1, top // 2 + 1), np.zeros((3, top + 1))
    weights[0, 2::2] = (nu + 2 * k) * np.cumprod([1, *((nu + k[1:] - 1) / k[1:])])
    growth = -(2 * nu + k - 1) * (nu + k - 1) / (k * (k - nu))
    weights[1, 2::2] = (nu + 2 * k) * np.cumprod([1 / (1 - nu), *growth[1:]])
    weights[2, 1::2] = np.diff(weights[1, ::2]) / 2
    return weights
