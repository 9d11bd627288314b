"""Which cage a Bezier surface uses, so that it has one of its own and no edited one is lost.

A source is text that names the file or built-in shape from which a cage was made.
"""

import json
from collections.abc import Iterator
from typing import NamedTuple

import bpy
from mathutils import Matrix

from ..blender.scene.removal import remove_with_data
from ..core.errors import GridformError
from ..generators.base import BuildContext
from ..generators.bezier import FROM_NURBS, Bezier, ControlNet
from ..live import adjustments
from ..live.duplicates import users_of_mesh
from ..live.schema import CAGE_SOURCE, KEPT_CAGES
from . import control_points
from .ownership import (
    Object,
    add_driver,
    cage_of,
    has_driver,
    is_borrowed,
    is_cage,
    is_surface,
    owner_of,
    required_cage,
)


class Change(NamedTuple):
    """What is to be done about the cage. Planning it changes nothing."""

    net: ControlNet
    source: str
    cage: Object = None
    """The cage to build from. None for a new one."""
    is_copied: bool = False
    lender: Object = None
    """The surface that owns a cage which is copied."""
    replaced: Object = None
    """The cage that the surface gives up."""
    keeps_replaced: bool = False

    @property
    def warnings(self) -> tuple[str, ...]:
        if self.keeps_replaced:
            return (f"The edited cage is kept, hidden, as {self.replaced.name}",)
        return ()

    def provide(self) -> Object:
        """The cage for the surface to point to. A new one is in no collection yet."""
        if self.cage is None:
            return control_points.new_cage(self.net)
        return control_points.copy_of(self.cage) if self.is_copied else self.cage

    def carry_out(self, surface: Object, cage: Object) -> None:
        """Put the provided `cage` in its place, and the replaced one away."""
        record = surface.data.gridform
        if self.keeps_replaced:
            self.replaced.hide_viewport = not self.replaced.data.is_editmode
            key = control_points.origin_of(self.replaced)
            record[KEPT_CAGES] = {
                **record.get(KEPT_CAGES, {}),
                key: [self.replaced.name, surface.name],
            }
        elif self.replaced:
            remove_with_data([self.replaced])

        if cage != self.cage:
            cage.name = cage.data.name = f"{surface.name} Cage"
            control_points.set_parent(cage, surface, self.lender)
            link_beside(cage, surface)
            if self.lender and not (applied := adjustments.transform_of(surface.data)).is_identity:
                # Blender had no cage to take along when this was applied.
                cage.matrix_parent_inverse = applied @ cage.matrix_parent_inverse
                is_flipped = adjustments.is_flipped(surface.data)
                adjustments.keep_transform(surface.data, Matrix(), flipped=is_flipped)
        elif _needs_parent(cage, surface):
            control_points.set_parent(cage, surface)
        for duplicate in _duplicates_without(cage, surface):
            duplicate.gridform.bezier.cage = cage
        # Left to a later update, this would undo any unkeyed change to an animated setting.
        for user in users_of_mesh(surface):
            if is_surface(user) and not has_driver(user, cage):
                add_driver(user, cage)

        if cage != self.cage or self.replaced is not None or last_source(surface) != self.source:
            for other in (cage, *filter(is_cage, surface.children)):
                other.hide_viewport = other != cage and not other.data.is_editmode
        control_points.store_of(cage)[CAGE_SOURCE] = record[CAGE_SOURCE] = self.source


def plan(bezier: Bezier, context: BuildContext) -> Change:
    """The cage rules, until another file or shape is chosen or Rebuild is asked for."""
    surface, cage, source = context.owner, bezier.cage, source_in(bezier)
    if surface:
        is_same = last_source(surface) in (source, None)
    else:
        is_same = bool(cage) and source in (source_of(cage), source_in(Bezier()))
    if is_same and not context.afresh:
        return _keep(surface, cage)
    if is_same and cage and bezier.filepath:
        try:
            context.find_file(bezier.filepath)
        except GridformError:
            return _keep(surface, cage)  # it holds all that the file did
    is_converted = not bezier.filepath and bezier.shape == FROM_NURBS  # only a cage has those
    if not (is_converted and (found := _made_from(FROM_NURBS, surface, cage))):
        net = bezier.load(context)
        if not (found := _made_from(net.model.key, surface, cage)):
            return _switch(surface, cage, Change(net, source))
    return _switch(surface, cage, _keep(surface, found)._replace(source=source))


def source_in(bezier: Bezier) -> str:
    """The settings that decide what a new cage is made from."""
    source: dict[str, object] = {"filepath": bezier.filepath}
    if not bezier.filepath:
        source["shape"] = bezier.shape
        if bezier.shape == "SHEET":
            source["patches"] = bezier.patches
    return json.dumps(source)


def _keep(surface: Object, cage: Object) -> Change:
    """Go on with `cage`. `surface` is None while it is being added."""
    cage = cage or required_cage(surface)
    is_copied = surface is None or is_borrowed(cage, surface)
    return Change(
        control_points.net_of(cage),
        source_of(cage),
        cage,
        is_copied,
        owner_of(cage) if is_copied else None,
    )


def _made_from(origin: str, surface: Object, cage: Object) -> Object:
    """A cage that was made from those patches before, to be used again."""
    cages = filter(is_cage, (cage, *_given_up(surface, origin)))
    return next((each for each in cages if control_points.origin_of(each) == origin), None)


def _switch(surface: Object, cage: Object, change: Change) -> Change:
    """`change`, with what becomes of `cage`."""
    if surface is None or not is_cage(cage) or cage == change.cage or is_borrowed(cage, surface):
        return change
    return change._replace(
        replaced=cage, keeps_replaced=control_points.is_edited(cage, owner_of(cage))
    )


def source_of(cage: Object) -> str:
    return control_points.store_of(cage)[CAGE_SOURCE]


def last_source(surface: Object) -> str | None:
    return surface.data.gridform.get(CAGE_SOURCE)


def rename_source(surface: Object, old: str, new: str) -> None:
    cages_of_it = filter(is_cage, (cage_of(surface), *surface.children))
    for record in (surface.data.gridform, *map(control_points.store_of, cages_of_it)):
        if record.get(CAGE_SOURCE) == old:
            record[CAGE_SOURCE] = new


def is_ready(cage: Object, surface: Object) -> bool:
    """Whether keeping it would leave nothing to carry out."""
    if is_borrowed(cage, surface) or _needs_parent(cage, surface):
        return False
    return not surface or (has_driver(surface, cage) and not _duplicates_without(cage, surface))


def link_beside(cage: Object, surface: Object) -> None:
    for collection in surface.users_collection:
        if collection not in cage.users_collection and collection.library is None:
            collection.objects.link(cage)


def _given_up(surface: Object, key: str) -> Iterator[Object]:
    """Where to look for a cage of these patches. The last one may now be on an armature."""
    if surface is None:
        return
    users = users_of_mesh(surface)
    names = surface.data.gridform.get(KEPT_CAGES, {}).get(key, ("", ""))
    cage, owner = map(bpy.data.objects.get, names)
    # A Shift+D copy has the record too. An owner may have been renamed or deleted.
    if cage and next(filter(is_surface, (cage.parent, owner)), surface) in users:
        yield cage
    for user in users:
        yield from user.children


def _duplicates_without(cage: Object, surface: Object) -> list[Object]:
    """Its linked duplicates whose cage has gone to a surface that was made single user."""
    if owner_of(cage) != surface:  # or each of many duplicates would look at all the others
        return []
    others = (user for user in users_of_mesh(surface) if cage_of(user) not in (None, cage))
    return [user for user in others if user != surface and is_borrowed(cage_of(user), user)]


def _needs_parent(cage: Object, surface: Object) -> bool:
    return (
        control_points.is_orphan(cage) and surface not in cage.children_recursive
    )  # or it would loop
