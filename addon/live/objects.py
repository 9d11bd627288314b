"""Making a live object, and bringing its mesh up to date with its settings."""

import contextlib
import dataclasses
import hashlib
import json
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import bpy

from ..blender.materials import swap_materials
from ..blender.paths import blend_folder
from ..blender.preferences import max_vertices
from ..core import cache
from ..core.errors import GridformError
from ..generators.base import BuildContext, Built, Generator
from . import framing, hand_edits, sources, storage
from .storage import LiveObject

if TYPE_CHECKING:
    from ..core.mesh.mesh_data import MeshData


def context_for(obj: LiveObject = None, depsgraph: Any = None) -> BuildContext:
    depsgraph = depsgraph or bpy.context.view_layer.depsgraph
    scene: Any = depsgraph.scene if depsgraph else bpy.context.scene
    if not obj:
        return BuildContext(scene, depsgraph, max_vertices())
    return BuildContext(
        scene,
        depsgraph,
        max_vertices(),
        obj,
        obj.gridform.home,
        figure_scales=framing.scales(obj),
        base_scales=framing.base_scales(obj),
        may_be_empty=not len(obj.data.vertices) and storage.has_animated_settings(obj),
    )


def signature(generator: Generator, context: BuildContext) -> str:
    """Equal for equal meshes. Defaults are left out, so that new settings change no signature."""
    values = sorted(generator.changed_values.items())
    facts: tuple[object, ...] = generator.kind, values, generator.inputs(context)
    if generator.has_lines and context.figure_scales:
        facts = *facts, context.figure_scales
    if generator.is_faceted(context):
        facts = *facts, "faceted"
    if generator.has_base and context.base_scales:
        facts = *facts, context.base_scales
    return hashlib.blake2b(ascii(facts).encode(), digest_size=12).hexdigest()


def fill_mesh(mesh: bpy.types.Mesh, generator: Generator, data: "MeshData") -> dict[str, int]:
    """The geometry alone: a bulk write, then bmesh if a finishing option asks for it.

    Returns the checksums of the layers that still stand as they were written.
    """
    from ..blender.mesh import bmeshes, writer
    from ..blender.mesh.finishing import finish

    if not storage.is_own(mesh):
        with bmeshes.stand_in(mesh) as own:
            fill_mesh(own, generator, data)
        return {}
    sums = writer.write_mesh(mesh, data)
    if finishing := _finishing(generator):
        finish(mesh, **finishing)
        return {}
    return sums


def create(
    generator: Generator, link: Callable[[bpy.types.Mesh], bpy.types.Object]
) -> tuple[LiveObject, Built]:
    """A new live object, which `link` makes from its mesh and puts in the scene."""
    built = generator.build(context_for())
    mesh = bpy.data.meshes.new(generator.label)
    _write(mesh, generator, built, in_place=False)
    obj = link(mesh)
    storage.store(obj, generator)
    _settle(obj, generator, built, context_for(obj))
    return obj, built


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
    built = generator.build(context)
    if discard_edits:
        _discard_deformation(obj)
        _write(obj.data, generator, built, in_place=False)
        hand_edits.note_write(obj.data, in_handler=False)
    elif not _write_unless_edited(obj, generator, built, in_handler=False):
        raise GridformError(f"{obj.name} was edited by hand. Rebuild or detach it first")
    storage.store(obj, generator)
    storage.share(obj, generator)
    _settle(obj, generator, built, context)
    return built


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
        built = generator.build(context)
    except GridformError as error:
        storage.record_error(obj, error, wanted)
        return False
    if is_written := _write_unless_edited(obj, generator, built, in_handler=depsgraph is not None):
        _settle(obj, generator, built, context)
    return is_written


def staleness(obj: LiveObject) -> tuple[str, ...]:
    """A warning, if the mesh of a live object is that of earlier settings."""
    if not storage.is_live(obj):
        return ()
    if error := obj.data.gridform.error:
        return (f"{obj.name} has the mesh of earlier settings: {error}",)
    if is_busy(obj) and not hand_edits.is_known_edited(obj):
        with contextlib.suppress(GridformError):
            if signature(storage.load(obj), context_for(obj)) != obj.data.gridform.signature:
                return (f"{obj.name} has the mesh of earlier settings, until Object Mode",)
    return ()


def is_busy(obj: LiveObject) -> bool:
    """Edit, sculpt and paint modes work on their own copy of the mesh, and write it back later."""
    return bool(obj.mode != "OBJECT" or obj.data.is_editmode)


def _finishing(generator: Generator) -> dict[str, Any]:
    options = {name: getattr(generator, name) for name in Generator.settings()}
    return options if any(options.values()) else {}


def _layout(generator: Generator, built: Built) -> str:
    from ..blender.mesh import writer

    return "" if _finishing(generator) else writer.layout_key(built.mesh)


def _write_unless_edited(
    obj: LiveObject, generator: Generator, built: Built, *, in_handler: bool
) -> bool:
    from ..blender.mesh import writer

    layout = _layout(generator, built)
    in_place = bool(layout) and layout == obj.data.gridform.layout and storage.is_own(obj.data)
    layers = writer.value_layers(built.mesh) if in_place else None
    if hand_edits.would_lose_work(obj, layers, in_handler=in_handler):
        return False
    _write(obj.data, generator, built, in_place=in_place)
    hand_edits.note_write(obj.data, in_handler=in_handler)
    return True


def _write(mesh: Any, generator: Generator, built: Built, *, in_place: bool) -> None:
    from ..blender.mesh import writer

    data = built.mesh
    written = writer.write_values(mesh, data) if in_place else fill_mesh(mesh, generator, data)
    hand_edits.record(mesh, written, in_place=in_place)
    record, materials = mesh.gridform, [recipe.name for recipe in built.materials]
    swap_materials(mesh, record.materials.splitlines(), built.materials)
    storage.assign(
        record,
        layout=_layout(generator, built),
        materials="\n".join(materials),
        sources=sources.describe(generator),
        base=json.dumps(built.base) if built.base else "",
        notes="\n".join(built.notes),
        warnings="\n".join(built.warnings),
        error="",
    )


def _settle(obj: LiveObject, generator: Generator, built: Built, context: BuildContext) -> None:
    """Finish a build whose mesh has been written."""
    if built.attach and storage.is_editable(obj):
        before = storage.load(obj)
        with storage.muted():
            built.attach(obj)
        if (after := storage.load(obj)) != before:
            storage.share(obj, after)
            # Only what it changed: in a render, the original's animated values are out of date.
            names = (n for n in after.settings() if getattr(after, n) != getattr(before, n))
            generator = dataclasses.replace(generator, **{n: getattr(after, n) for n in names})
    for sharer in storage.sharers(obj):
        framing.keep_fit(sharer, generator, context)
    remember_home(obj, generator)
    storage.assign(obj.data.gridform, signature=signature(generator, context))


def remember_home(obj: LiveObject, generator: Generator) -> None:
    """Note the folder of the .blend, if its // paths work from there."""
    relative = generator.relative_paths.values()
    if relative and all(os.path.isfile(bpy.path.abspath(path)) for path in relative):
        storage.assign(obj.gridform, home=os.path.abspath(blend_folder()))


def _discard_deformation(obj: LiveObject) -> None:
    """These would outlive the vertices that they describe."""
    for modifier in obj.modifiers[:]:
        if modifier.type in ("MULTIRES", "SKIN"):
            obj.modifiers.remove(modifier)
    obj.shape_key_clear()
    obj.vertex_groups.clear()
