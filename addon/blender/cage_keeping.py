"""Which cage a Bezier surface uses, so that it has one of its own and no edited one is lost."""

from typing import Any

from . import cage as cages
from .cage import Blueprint
from .cage_links import Object, is_borrowed, is_cage


def find_cage(surface: Object, current: Object, blueprint: Blueprint) -> Object:
    """A cage of `surface` that was made from the same patches: the current one, or one put by."""
    for candidate in (current, *(surface.children if surface else ())):
        if is_cage(candidate) and cages.store_of(candidate)["key"] == blueprint.model.key:
            return candidate
    return None


def take(surface: Object, cage: Object, blueprint: Blueprint, lender: Object) -> Object:
    """`cage` made ready for `surface`: a new one if it is None, a copy if it has a `lender`."""
    if cage is None or lender:
        cage = cages.copy_of(cage) if lender else cages.new_cage(blueprint)
        cage.name = cage.data.name = f"{surface.name} Cage"
        cages.hang(cage, surface, lender)
        link_beside(cage, surface)
    elif cages.is_adrift(cage):
        cages.hang(cage, surface)
    if _is_frozen_in_renders(cage):
        cage.hide_render = False
    return cage


def is_ready(cage: Object, surface: Object) -> bool:
    """Whether `take` has nothing to do."""
    return not (is_borrowed(cage, surface) or cages.is_adrift(cage) or _is_frozen_in_renders(cage))


def _is_frozen_in_renders(cage: Object) -> bool:
    """A render does not animate what is hidden from it. Shown, bare edges still leave no mark."""
    return bool(cage.hide_render and cages.is_rigged(cage))


def retire(cage: Object, *, keep: bool) -> None:
    if keep:
        cage.hide_viewport = not cage.data.is_editmode
    else:
        cages.remove(cage)


def link_beside(cage: Object, surface: Object) -> None:
    collections: Any = surface.users_collection
    for collection in collections:
        if collection not in cage.users_collection and collection.library is None:
            collection.objects.link(cage)
