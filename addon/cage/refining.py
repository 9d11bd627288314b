"""Raise Degree and Split Patch: a cage of more points, for the surface as it stands."""

import dataclasses
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any

import numpy as np

from ..core.bezier import refinement
from ..core.bezier.patches import Patches
from ..core.errors import GridformError
from ..generators.bezier import ControlNet
from ..live import hand_edits, objects, schema, storage
from . import control_points
from .feature import current_model
from .ownership import Object, is_rigged, required_cage


def raise_degree(surface: Object) -> None:
    _refine(surface, refinement.raised)


def split(surface: Object, chosen: Any) -> None:
    """`chosen` is the index of a patch, several of them, or None for all."""
    network = control_points.net_of(required_cage(surface)).network
    every = range(len(network.patches))
    chosen = every if chosen is None else chosen
    indices = list(chosen) if isinstance(chosen, Iterable) else [chosen]
    for index in indices:
        if not (isinstance(index, Integral) and int(index) in every):
            raise GridformError(f"{surface.name} has patches 0 to {every[-1]}, and not {index!r}")
    _refine(surface, lambda patches: refinement.split(patches, network, indices))


def selected_patches(cage: Object) -> list[int]:
    """Those that have the most selected points, so that a click on a seam or a box both do."""
    network = control_points.net_of(cage).network
    is_selected = np.isin(network.point_of, control_points.selected_points(cage))
    shares = np.zeros(len(network.patches))
    for members, slots in network.patches.groups:
        shares[members] = is_selected[slots].mean(axis=(1, 2))
    if not shares.any():
        raise GridformError("Select a point of the patch to split")
    return list(map(int, np.flatnonzero(shares == shares.max())))


def _refine(surface: Object, refine: Callable[[Patches], Patches]) -> None:
    storage.require_editable(surface)
    cage = required_cage(surface)
    if cage.data.is_editmode or objects.is_busy(surface):
        raise GridformError(f"{surface.name} can be given more points only in Object Mode")
    if hand_edits.is_edited_now(surface):
        raise GridformError(f"{surface.name} was edited by hand. Rebuild or detach it first")
    if is_rigged(cage) or cage.vertex_groups or not storage.is_own(cage.data):
        raise GridformError(
            f"{cage.name} is linked, rigged or animated, and new points would not be. "
            "Remove its modifiers, shape keys, vertex groups and keyframes first"
        )
    model = current_model(surface)
    net = ControlNet.of(dataclasses.replace(model, patches=refine(model.patches)))
    # Any limit is met now, while the old cage still stands.
    storage.load(surface).build(dataclasses.replace(objects.context_for(surface), source=net))

    source, origin = (
        control_points.store_of(cage)[schema.CAGE_SOURCE],
        control_points.origin_of(cage),
    )
    control_points.fill(cage, net)
    control_points.store_of(cage).update({schema.CAGE_SOURCE: source, "origin": origin})
    control_points.reset(cage)  # the new points include any move of the whole cage
    objects.rebuild(surface, storage.load(surface))
