"""More control points for the same surface."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ..arrays import Bools, Floats
from ..errors import GridformError
from .evaluation import elevated, halves
from .network import Network
from .patches import MAX_DEGREE, Patches

MAX_POINTS = 2**20  # as in the largest sheet


def raised(patches: Patches) -> Patches:
    """With both degrees of each patch one higher."""
    if patches.sizes.max() > MAX_DEGREE:
        raise GridformError(f"A patch is already at the highest degree, {MAX_DEGREE}")
    _check_count(int((patches.sizes + 1).prod(axis=1).sum()))
    nets = patches.nets()
    for _ in "VU":
        nets = [elevated(net, len(net) + 1).swapaxes(0, 1) for net in nets]
    return Patches.of(nets)


def split(patches: Patches, network: Network, chosen: Iterable[int]) -> Patches:
    """With the `chosen` ones cut in four. Pieces take the place of their patch in the order."""
    cuts = _cuts(network, chosen)
    nets: list[Floats] = []
    _check_count(int(patches.sizes.prod(axis=1) @ (cuts + 1).prod(axis=1)))
    for net, (in_u, in_v) in zip(patches.nets(), cuts, strict=True):
        for band in halves(net, 0) if in_v else (net,):
            nets += halves(band, 1) if in_u else (band,)
    return Patches.of(nets)


def _cuts(network: Network, chosen: Iterable[int]) -> Bools:
    """(patches, 2) whether U and V are halved. Cuts go on through neighbours, to leave no crack."""
    seams = network.seam_of.tolist()
    sides_on = defaultdict(list)
    for side, seam in enumerate(seams):
        if seam >= 0:
            sides_on[seam].append(side)
    cuts = np.zeros((len(network.patches), 2), bool)
    due = [4 * patch + side for patch in chosen for side in (0, 1)]
    for side in due:
        cuts[side // 4, side % 2] = True
        due += sides_on.pop(seams[side], []) + sides_on.pop(seams[side ^ 2], [])
    return cuts


def _check_count(points: int) -> None:
    if points > MAX_POINTS:
        raise GridformError(f"{points:,} control points is over the limit of {MAX_POINTS:,}")
