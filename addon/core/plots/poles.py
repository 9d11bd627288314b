"""How to tell a pole, which seldom lies on a sample, from what is merely steep."""

import numpy as np

from ..arrays import Bools, Floats
from ..errors import GridformError
from ..formula.program import Program, Scalars
from .crossings import Crossings, combined
from .domain import Domain, Locate
from .switches import Switch

_RADII = 1 / 4, 1 / 16, 1 / 64  # in cells. Any closer, and cancellation could pass for a pole
_GROWTH = 1.5  # from ring to ring: 1/sqrt(r) has 2, and ln(r) only 1
_VISIBLE = 0.01  # of the usual spread of the surface
_TURN = 0.3  # radians, so that no direction lies along an axis or a diagonal
_STANDARD_SAMPLES = 129
# Of zeros times operations, since the whole formula is worked out some 60 times around each zero.
_MOST_WORK_A_VERTEX, _WORK_ALWAYS_ALLOWED = 120, 2 * 10**6


def zeros_of(
    divisors: list[Switch], inputs: Scalars, program: Program, domain: Domain
) -> Crossings:
    """Where they cross lattice edges. It refuses as soon as there are too many to follow."""
    if not divisors:
        return Crossings()
    work = max(_MOST_WORK_A_VERTEX * len(domain.u) * len(domain.v), _WORK_ALWAYS_ALLOWED)
    operations = sum(bool(program.steps[index].arguments) for index in program.order)
    found, count = [Crossings()], 0
    for divisor in divisors:
        found.append(divisor.changes(inputs))
        count += len(found[-1].inner)
        if count * operations > work:
            raise GridformError(
                f"The formula has too many poles to draw: they cross more than "
                f"{work // operations:,} edges. Use fewer terms with poles, or narrower ranges"
            )
    return combined(*found)


def poles_among(zeros: Crossings, domain: Domain, locate: Locate, spread: float) -> Crossings:
    """The zeros of divisors at which the surface shoots off, as sin(x)/x does not."""
    if not len(zeros.inner):
        return zeros
    rings = _rings(domain, zeros.near, locate)
    is_pole = np.logical_or.reduce(_shoots_up(rings, spread) | _shoots_up(-rings, spread), axis=1)
    return zeros.where(is_pole).once_an_edge()


def rises_without_bound(domain: Domain, top: Floats, locate: Locate, spread: float) -> Bools:
    """(3,) whether x, y and z do so at the coordinates `top`, whatever the resolution."""
    u, v = np.linspace(domain.first, domain.last, _STANDARD_SAMPLES).T
    return _shoots_up(_rings(Domain(u, v, domain.is_graph), top[None], locate), spread)[0]


def _rings(domain: Domain, centres: Floats, locate: Locate) -> Floats:
    """(radii, directions, centres, 3) the surface around each."""
    return locate(np.array([domain.ring(centres, radius, _TURN) for radius in _RADII]))


def _shoots_up(rings: Floats, spread: float) -> Bools:
    """(centres, 3) whether x, y and z rise ever faster on the way in."""
    # The two highest of a ring may lie along a line of poles, and so say nothing of the distance.
    outer, middle, inner = -np.sort(-rings, axis=1)[:, 2]
    least = np.maximum(_GROWTH * (middle - outer), _VISIBLE * spread)
    return (inner - middle > least) | (inner == np.inf)
