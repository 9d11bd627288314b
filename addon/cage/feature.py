"""Where the cage joins in a rebuild: it supplies the control points, and follows its surface."""

from __future__ import annotations

import dataclasses
import json
from typing import Any

import bpy

from ..blender.scene.removal import remove_with_data
from ..core import checksum
from ..core.errors import GridformError
from ..formats import patches
from ..generators.base import BuildContext, Built, Generator
from ..generators.bezier import Bezier, ControlNet
from ..live import storage
from ..live.features import Feature, PendingBuild
from . import control_points, dragging, lights, ownership, switching
from .ownership import Object


class Cages(Feature):
    def inputs(self, generator: Generator, context: BuildContext) -> object:
        if not (isinstance(generator, Bezier) and (cage := generator.cage)):
            return None
        try:
            controls = _controls(cage, generator, context.depsgraph)
        except GridformError as error:  # for `prepare` to raise, unless it replaces the cage
            return str(error)
        is_ready = context.is_settled or switching.is_ready(cage, context.owner)
        sums = (checksum.checksum(values) for values in controls if values is not None)
        inputs = control_points.store_of(cage)["key"], *sums, is_ready
        draft = ("draft",) if dragging.is_draft(context.owner) else ()
        return generator.with_display((*inputs, *draft), context)

    def moves(self, generator: Generator) -> bool:
        cage = generator.cage if isinstance(generator, Bezier) else None
        return ownership.is_cage(cage) and ownership.is_rigged(cage)

    def prepare(self, job: PendingBuild) -> tuple[switching.Change, Bezier] | None:
        if not isinstance(bezier := job.generator, Bezier):
            return None
        change, surface = switching.plan(bezier, job.context), job.context.owner
        net = _edited(change.net, change.cage, bezier, job.context.depsgraph)
        if surface and job.rollback is not None and dragging.wants_draft():
            net = net._replace(is_draft=True)
            dragging.finish_later()
        job.context = dataclasses.replace(job.context, source=net)
        job.warnings += change.warnings
        if job.rollback is None or (surface and not storage.is_editable(surface)):
            return None
        cage = change.provide()
        if cage != change.cage:
            job.rollback.callback(remove_with_data, [cage])
        # A cage that was picked may have come from another file or shape.
        if cage != bezier.cage or change.source != switching.source_in(bezier):
            job.generator = bezier = dataclasses.replace(
                bezier, cage=cage, **json.loads(change.source)
            )
        return change, bezier

    def settle(self, obj: Any, built: Built, prepared: Any) -> None:
        if prepared:
            change, bezier = prepared
            change.carry_out(obj, bezier.cage)
            control_points.set_frame(bezier.cage, bezier.frame())
            found = change.net.model.lights
            lights.set_lights(obj, found if bezier.lights else found[:0])

    def release(self, obj: Any) -> None:
        if ownership.is_surface(obj):
            ownership.remove_driver(obj)

    def paths_renamed(self, obj: Any, before: Generator, after: Generator) -> None:
        if isinstance(before, Bezier) and isinstance(after, Bezier):
            switching.rename_source(obj, switching.source_in(before), switching.source_in(after))

    def before_saving(self) -> None:
        ownership.mark_sharers()


def current_model(surface: Object) -> patches.Model:
    """The patches of a live Bezier surface as they stand, in their file's coordinates."""
    cage = ownership.required_cage(surface)
    bezier = Bezier.read(surface.gridform.bezier)
    net = _edited(control_points.net_of(cage), cage, bezier, bpy.context.evaluated_depsgraph_get())
    points = bezier.points_of(net)
    return dataclasses.replace(net.model, patches=net.network.moved(points, net.weights))


def _edited(net: ControlNet, cage: Object, bezier: Bezier, depsgraph: Any) -> ControlNet:
    return ControlNet(net.model, net.network, *_controls(cage, bezier, depsgraph)) if cage else net


def _controls(cage: Object, bezier: Bezier, depsgraph: Any) -> control_points.Controls:
    return control_points.read(cage, ownership.owner_of(cage), depsgraph, bezier.frame())
