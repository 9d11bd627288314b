"""Making a live object, and bringing its mesh up to date with its settings."""

import contextlib
import dataclasses
import hashlib
import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import bpy

from ..blender.paths import blend_folder
from ..blender.preferences import max_vertices
from ..core import cache
from ..core.errors import GridformError, within_memory
from ..generators.base import BuildContext, Built, Generator
from . import hand_edits, sources, storage, watching, writing
from .features import FEATURES, PendingBuild
from .state import state
from .storage import LiveObject


class _Result(NamedTuple):
    job: PendingBuild
    built: Built
    prepared: list[Any]
    """What each of `FEATURES` gave."""


def context_for(obj: LiveObject = None, depsgraph: Any = None) -> BuildContext:
    depsgraph = depsgraph or bpy.context.view_layer.depsgraph
    scene: Any = depsgraph.scene if depsgraph else bpy.context.scene
    if not obj:
        return BuildContext(scene, depsgraph, max_vertices())
    context = BuildContext(
        scene,
        depsgraph,
        max_vertices(),
        obj,
        obj.gridform.home,
        may_be_empty=not len(obj.data.vertices) and storage.has_animated_settings(obj),
    )
    for feature in FEATURES:
        context = feature.displayed(obj, context)
    return context


def signature(generator: Generator, context: BuildContext) -> str:
    """Equal for equal meshes. Defaults are left out, so that new settings change no signature."""
    supplied = (feature.inputs(generator, context) for feature in FEATURES)
    with within_memory():
        inputs = next(filter(None, supplied), None) or generator.inputs(context)
    return digest((generator.kind, sorted(generator.changed_values.items()), inputs))


def digest(facts: object) -> str:
    return hashlib.blake2b(ascii(facts).encode(), digest_size=12).hexdigest()


def build(generator: Generator, context: BuildContext) -> Built:
    """The arrays alone. Nothing is added to the file."""
    with within_memory():
        return _run(PendingBuild(generator, context)).built


def create(
    generator: Generator, link: Callable[[bpy.types.Mesh], bpy.types.Object]
) -> tuple[LiveObject, Built]:
    """A new live object, which `link` makes from its mesh and puts in the scene."""
    with _building(generator, context_for()) as (result, rollback):
        mesh = bpy.data.meshes.new(generator.display_name)
        rollback.callback(bpy.data.meshes.remove, mesh)
        writing.write(mesh, result.job.generator, result.built)
        rollback.pop_all()
    obj = link(mesh)
    storage.store(obj, result.job.generator)
    _settle(obj, result, context_for(obj))
    watching.review(obj, result.job.generator)
    return obj, result.built


def linker(
    name: str, collection: Any, matrix: Any = None
) -> Callable[[bpy.types.Mesh], bpy.types.Object]:
    """For `create`: it leaves the selection and the 3D cursor out of it."""

    def link(mesh: bpy.types.Mesh) -> bpy.types.Object:
        mesh.name = name
        obj = bpy.data.objects.new(name, mesh)
        if matrix:
            obj.matrix_world = matrix
        collection.objects.link(obj)
        return obj

    return link


def rebuild(obj: LiveObject, generator: Generator, *, discard_edits: bool = False) -> Built:
    """Give `obj` these settings and their mesh, or raise `GridformError` and change nothing."""
    storage.require_editable(obj)
    if is_busy(obj):
        raise GridformError(f"{obj.name} can be rebuilt only in Object Mode")
    context = dataclasses.replace(context_for(obj), afresh=discard_edits)
    if discard_edits:
        cache.clear()
    elif obj.data.gridform.sources and generator.datablocks() == storage.load(obj).datablocks():
        sources.check(obj, generator)
    with _building(generator, context) as (result, rollback):
        generator = result.job.generator
        if discard_edits:
            writing.write(obj.data, generator, result.built, discarded=obj)
            hand_edits.note_write(obj.data, in_handler=False)
        elif not writing.write_unless_edited(obj, generator, result.built, in_handler=False):
            raise GridformError(f"{obj.name} was edited by hand. Rebuild or detach it first")
        rollback.pop_all()
    storage.store(obj, generator)
    storage.share(obj, generator)
    _settle(obj, result, context)
    return result.built


def refresh(
    obj: LiveObject, generator: Generator, depsgraph: Any = None, *, is_new_frame: bool = False
) -> bool:
    """Rebuild `obj` if it is out of date and nothing would be lost. Errors go to the panel.

    A handler passes its `depsgraph`. Returns whether it was rebuilt.
    """
    if is_busy(obj) or hand_edits.is_known_edited(obj):
        return False
    record, context, wanted = obj.data.gridform, context_for(obj, depsgraph), ""
    # An edit that left nothing to draw may have been keyed since, which makes it an empty frame.
    is_retried = is_new_frame and bool(record.error) and storage.has_animated_settings(obj)
    try:
        wanted = signature(generator, context)
        if wanted == record.signature and not is_retried:
            return False
        sources.check(obj, generator)
        is_a_frame = depsgraph and (generator.uses_time or storage.has_animated_settings(obj))
        if is_retried or (is_a_frame and not record.error):  # no bad edit
            context = dataclasses.replace(context, may_be_empty=True)
        with _building(generator, context) as (result, rollback):
            final = result.job.generator
            if not writing.write_unless_edited(
                obj, final, result.built, in_handler=bool(depsgraph)
            ):
                return False
            rollback.pop_all()
    except GridformError as error:
        storage.record_error(obj, error, wanted)
        return False
    if final is not generator and storage.is_editable(obj):
        storage.store_changes(obj, generator, final)
    _settle(obj, result, context, wanted)
    return True


def staleness(obj: LiveObject, depsgraph: Any = None) -> tuple[str, ...]:
    """A warning, if the mesh of a live object is not that of its settings at this frame."""
    if not storage.is_live(obj):
        return ()
    stale, record = f"{obj.name} has the mesh of earlier settings", obj.data.gridform
    if record.error:
        return (f"{stale}: {record.error}",)
    with contextlib.suppress(GridformError):
        generator = storage.load(obj.evaluated_get(depsgraph) if depsgraph else obj)
        if signature(generator, context_for(obj, depsgraph)) == record.signature:
            return ()
        if hand_edits.is_edited(obj) and not is_busy(obj):
            return (f"{stale} or of another frame, because it was edited by hand. Rebuild it",)
        if is_busy(obj):
            return (f"{stale}, until Object Mode",)
    return ()


def is_busy(obj: LiveObject) -> bool:
    """Edit, sculpt and paint modes work on their own copy of the mesh, and write it back later."""
    return bool(obj.mode != "OBJECT" or obj.data.is_editmode)


def remember_home(obj: LiveObject, generator: Generator) -> None:
    """Note the folder of the .blend, if its // paths work from there."""
    relative = generator.relative_paths.values()
    if relative and all(os.path.isfile(bpy.path.abspath(path)) for path in relative):
        storage.assign(obj.gridform, home=os.path.abspath(blend_folder()))


@contextlib.contextmanager
def _building(
    generator: Generator, context: BuildContext
) -> Iterator[tuple[_Result, contextlib.ExitStack]]:
    """What was added to the file for the build is taken back, unless the block pops it all."""
    with within_memory(), contextlib.ExitStack() as rollback:
        yield _run(PendingBuild(generator, context, rollback)), rollback


def _run(job: PendingBuild) -> _Result:
    prepared = [feature.prepare(job) for feature in FEATURES]
    built = job.generator.build(job.context)
    if job.warnings:
        built = dataclasses.replace(built, warnings=built.warnings + job.warnings)
    return _Result(job, built, prepared)


def _settle(obj: LiveObject, result: _Result, context: BuildContext, wanted: str = "") -> None:
    """Finish a build whose mesh has been written. `wanted` is its signature before the build."""
    generator = result.job.generator
    if storage.is_editable(obj):
        for name, value in result.built.properties.items():
            obj[name] = value
        with storage.muted():
            for feature, prepared in zip(FEATURES, result.prepared, strict=True):
                feature.settle(obj, result.built, prepared)
    state.transforms.setdefault(obj.session_uid, obj.matrix_basis.copy())
    remember_home(obj, generator)
    if not wanted or any(result.prepared):  # a feature may have changed what it is built from
        wanted = signature(generator, context)
    storage.assign(obj.data.gridform, signature=wanted)
