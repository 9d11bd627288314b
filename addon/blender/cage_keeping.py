"""Which cage a Bezier surface uses, so that it has one of its own and no edited one is lost.

A source is text that names the file or built-in shape from which a cage was made.
"""

from collections.abc import Iterator
from typing import NamedTuple

import bpy

from . import cage as cages
from .cage import Blueprint
from .cage_links import Object, cage_of, is_borrowed, is_cage, is_surface, keeper_of, required_cage
from .scene.duplicates import users_of_mesh
from .scene.removal import remove_with_data

_SOURCE = "source"  # in the store of a cage, and in the record of the surface last built from it
_KEPT = "kept_cages"  # in a surface's record, by key: the names of an edited cage and of itself
_TETHER = "gridform_cage_width"
_TETHER_PATH = f'["{_TETHER}"]'


class Plan(NamedTuple):
    """What a build is to do about the cage. Making a plan changes nothing."""

    blueprint: Blueprint
    source: str
    cage: Object = None
    """The cage to build from. None for a new one."""
    is_copied: bool = False
    replaced: Object = None
    """The cage that the surface gives up."""
    keeps_replaced: bool = False

    @property
    def warnings(self) -> tuple[str, ...]:
        if self.keeps_replaced:
            return (f"The edited cage is kept, hidden, as {self.replaced.name}",)
        return ()

    def carry_out(self, surface: Object) -> Object:
        """Returns the cage, ready for `surface` to point to."""
        if self.keeps_replaced:
            self.replaced.hide_viewport = not self.replaced.data.is_editmode
            kept = {cages.store_of(self.replaced)["key"]: [self.replaced.name, surface.name]}
            surface.data.gridform[_KEPT] = {**surface.data.gridform.get(_KEPT, {}), **kept}
        elif self.replaced:
            remove_with_data([self.replaced])

        cage = self.cage
        if cage is None or self.is_copied:
            cage = cages.copy_of(cage) if cage else cages.new_cage(self.blueprint)
            cage.name = cage.data.name = f"{surface.name} Cage"
            cages.hang(cage, surface, self.cage and keeper_of(self.cage))
            link_beside(cage, surface)
        elif _needs_hanging(cage, surface):
            cages.hang(cage, surface)
        for stray in _strays(cage, surface):
            stray.gridform.bezier.cage = cage
        # Left to a later update, this would undo any unkeyed change to an animated setting.
        for user in users_of_mesh(surface):
            if is_surface(user) and not _is_tethered(cage, user):
                _tether(cage, user)

        if cage != self.cage or self.replaced is not None or last_source(surface) != self.source:
            for other in (cage, *filter(is_cage, surface.children)):
                other.hide_viewport = other != cage and not other.data.is_editmode
        cages.store_of(cage)[_SOURCE] = surface.data.gridform[_SOURCE] = self.source
        return cage


def keep(surface: Object, cage: Object) -> Plan:
    """Go on with `cage`. `surface` is None while it is being added."""
    cage = cage or required_cage(surface)
    is_copied = surface is None or is_borrowed(cage, surface)
    return Plan(cages.blueprint_of(cage), source_of(cage), cage, is_copied)


def switch(surface: Object, cage: Object, blueprint: Blueprint, source: str) -> Plan:
    """Change from `cage` to these patches. A cage that was made from them before is used again."""
    for found in filter(is_cage, (cage, *_given_up(surface, blueprint.model.key))):
        if cages.store_of(found)["key"] == blueprint.model.key:
            plan = keep(surface, found)._replace(source=source)
            break
    else:
        plan = Plan(blueprint, source)
    if surface is None or not is_cage(cage) or cage == plan.cage or is_borrowed(cage, surface):
        return plan
    return plan._replace(replaced=cage, keeps_replaced=cages.is_edited(cage, keeper_of(cage)))


def source_of(cage: Object) -> str:
    return cages.store_of(cage)[_SOURCE]


def last_source(surface: Object) -> str | None:
    return surface.data.gridform.get(_SOURCE)


def rename_source(surface: Object, old: str, new: str) -> None:
    cages_of_it = filter(is_cage, (cage_of(surface), *surface.children))
    for record in (surface.data.gridform, *map(cages.store_of, cages_of_it)):
        if record.get(_SOURCE) == old:
            record[_SOURCE] = new


def is_ready(cage: Object, surface: Object) -> bool:
    """Whether keeping it would leave nothing to carry out."""
    if is_borrowed(cage, surface) or _needs_hanging(cage, surface):
        return False
    return not surface or (_is_tethered(cage, surface) and not _strays(cage, surface))


def link_beside(cage: Object, surface: Object) -> None:
    for collection in surface.users_collection:
        if collection not in cage.users_collection and collection.library is None:
            collection.objects.link(cage)


def _given_up(surface: Object, key: str) -> Iterator[Object]:
    """Where to look for a cage of these patches. The last one may now hang from an armature."""
    if surface is None:
        return
    users = users_of_mesh(surface)
    names = surface.data.gridform.get(_KEPT, {}).get(key, ("", ""))
    cage, owner = map(bpy.data.objects.get, names)
    # A Shift+D copy has the record too. An owner may have been renamed or deleted.
    if cage and next(filter(is_surface, (cage.parent, owner)), surface) in users:
        yield cage
    for user in users:
        yield from user.children


def _strays(cage: Object, surface: Object) -> list[Object]:
    """Its linked duplicates whose cage has gone to a surface that was made single user."""
    if keeper_of(cage) != surface:  # or each of many duplicates would look at all the others
        return []
    others = (user for user in users_of_mesh(surface) if cage_of(user) not in (None, cage))
    return [user for user in others if user != surface and is_borrowed(cage_of(user), user)]


def _needs_hanging(cage: Object, surface: Object) -> bool:
    return cages.is_adrift(cage) and surface not in cage.children_recursive  # or it would loop


def _is_tethered(cage: Object, surface: Object) -> bool:
    curve = surface.animation_data and surface.animation_data.drivers.find(_TETHER_PATH)
    return bool(curve) and [each.targets[0].id for each in curve.driver.variables] == [cage]


def _tether(cage: Object, surface: Object) -> None:
    """Blender animates a hidden object only if a visible one depends on it, as by this driver."""
    untether(surface)
    surface[_TETHER] = 0.0
    driver = surface.driver_add(_TETHER_PATH).driver
    driver.type = "SUM"  # unlike an expression, this needs no permission to run scripts
    target = driver.variables.new().targets[0]
    target.id, target.data_path = cage, "dimensions[0]"


def untether(surface: Object) -> None:
    surface[_TETHER] = 0.0  # a driver cannot be removed without its property
    surface.driver_remove(_TETHER_PATH)
    del surface[_TETHER]
