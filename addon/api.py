"""Gridform for scripts. Bad input raises `GridformError` and leaves the scene as it was.

from bl_ext.user_default.gridform import api  # or, after pip install: from gridform import api

surface = api.add_height_field(formula="sin(a*r)/r", sliders={"a": 3})
api.update(surface, solid=True)
"""

import contextlib
import dataclasses
import math
import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, ParamSpec, Protocol, cast

import bpy

# isort: split
import bmesh  # with the bpy wheel, these exist only once bpy is imported
from mathutils import Euler, Matrix, Vector

from . import registration
from .blender.mesh.bmeshes import scratch_mesh
from .cage import conversion as patch_conversion
from .cage import refining
from .core.errors import GridformError, within_memory
from .core.mesh.mesh_data import MeshData
from .exporters import BufferExport, Exporter, FigureExport, PatchExport, PrintExport
from .figure import contents, making, shaded_relief, studio
from .generators import (
    GENERATORS,
    Bezier,
    Curve,
    Generator,
    Grid,
    HeightField,
    Implicit,
    Lithophane,
    Parametric,
    Terrain,
    VectorField,
    VoxelText,
)
from .generators.groups.formulas import unused_sliders
from .generators.presets import PRESETS as FORMULA_PRESETS
from .live import (
    adjustments,
    assembling,
    conversion,
    hand_edits,
    name_lists,
    objects,
    storage,
    writing,
)
from .settings.signatures import refuse_positional, set_signature

__all__ = [
    "FORMULA_PRESETS",
    "Bezier",
    "Curve",
    "Generator",
    "Grid",
    "GridformError",
    "HeightField",
    "Implicit",
    "Lithophane",
    "MeshData",
    "Parametric",
    "Terrain",
    "VectorField",
    "VoxelText",
    "add",
    "add_bezier",
    "add_curve",
    "add_grid",
    "add_height_field",
    "add_implicit",
    "add_lithophane",
    "add_parametric",
    "add_terrain",
    "add_to_figure",
    "add_vector_field",
    "add_voxel_text",
    "assemble",
    "build",
    "convert_to_nodes",
    "detach",
    "export_buffers",
    "export_for_print",
    "export_patches",
    "from_nurbs",
    "is_edited",
    "lay_out_names",
    "locate",
    "make_figure",
    "raise_degree",
    "rebuild",
    "save_figure",
    "set_up_shaded_relief",
    "set_up_studio",
    "settings_of",
    "split_patch",
    "to_bmesh",
    "to_nurbs",
    "update",
]

registration.register()  # installed with pip, nothing has enabled it


def add(
    settings: Generator,
    *,
    name: str | None = None,
    location: Sequence[float] = (0, 0, 0),
    rotation: Sequence[float] = (0, 0, 0),
    collection: bpy.types.Collection | None = None,
) -> bpy.types.Object:
    """Make a live object, in the active collection by default. The selection is left alone."""
    _check_settings(settings)
    placement = _vector("location", location), Euler(_vector("rotation", rotation)[:])
    if not isinstance(name or "", str):
        raise GridformError(f"name must be text, not {name!r}")
    collection = collection or bpy.context.collection
    if not (isinstance(collection, bpy.types.Collection) and storage.is_own(collection)):
        raise GridformError(f"collection must be a Collection of this file, not {collection!r}")
    link = objects.linker(
        name or settings.display_name, collection, Matrix.LocRotScale(*placement, None)
    )
    obj, built = objects.create(settings, link)
    _warn([*built.warnings, *_slider_warnings(settings)])
    return obj


def build(settings: Generator) -> MeshData:
    """The arrays alone, before the finishing options. Nothing is added to the file."""
    _check_settings(settings)
    built = objects.build(settings, objects.context_for())
    _warn(built.warnings)
    # The next build may reuse them, so a script gets its own.
    return dataclasses.replace(built.mesh, positions=built.mesh.positions.copy())


def to_bmesh(settings: Generator) -> bmesh.types.BMesh:
    """The finished mesh as a new BMesh, for the caller to free. Nothing is added to the file."""
    data, bm = build(settings), bmesh.new()
    with within_memory(), scratch_mesh() as mesh:
        writing.fill_mesh(mesh, settings, data)
        bm.from_mesh(mesh)
    return bm


def settings_of(obj: bpy.types.Object) -> Generator:
    return storage.load(_live(obj))


def update(obj: bpy.types.Object, **changes: Any) -> None:
    """Change any number of settings with one rebuild. Refuses a mesh that was edited by hand.

    Sliders that `sliders` does not name keep their values. `obj` may be a figure.
    """
    if isinstance(obj, bpy.types.Object) and contents.is_figure(obj):
        making.change(obj, changes)
        return
    before = settings_of(obj)
    settings, doubts = dataclasses.replace(before, **changes), []
    if "sliders" in changes:
        doubts = _slider_warnings(settings)
        changes["sliders"] = {**cast(Any, before).sliders, **changes["sliders"]}
        settings = dataclasses.replace(before, **changes)
    _warn([*objects.rebuild(obj, settings).warnings, *doubts])


def rebuild(obj: bpy.types.Object) -> None:
    """Build the mesh again from its settings and files, discarding any edits made by hand."""
    _warn(objects.rebuild(obj, settings_of(obj), discard_edits=True).warnings)


def is_edited(obj: bpy.types.Object) -> bool:
    """Whether the mesh has been changed since Gridform built it. In Edit Mode, always True."""
    return hand_edits.is_edited_now(_live(obj))


def detach(obj: bpy.types.Object) -> None:
    """Keep the mesh and remove the settings."""
    storage.detach(_live(obj))


def convert_to_nodes(obj: bpy.types.Object) -> None:
    """Turn a formula surface into a mesh with a Geometry Nodes modifier, which needs no add-on."""
    _warn(conversion.convert_to_nodes(_live(obj)))


def assemble(obj: bpy.types.Object, **options: Any) -> None:
    """Make the cubes of a voxel text move into place, or change how they do.

    The options are `effect` (FLY, DROP or GROW), `start` and `duration` in frames, and `scatter`.
    """
    assembling.assemble(_live(obj), **options)


def lay_out_names(
    obj: bpy.types.Object, names: Iterable[str], **options: Any
) -> list[list[bpy.types.Object]]:
    """Copy a voxel text for each name, and return the copies on each of a printer's beds.

    The options are `bed_mm` and `gap_mm`.
    """
    every: list[Any]
    every = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [None]
    if not all(isinstance(name, str) for name in every):
        raise GridformError(f"names must be a list of texts, not {names!r}")
    beds, doubts = name_lists.lay_out(_live(obj), every, name_lists.NameList(**options))
    _warn(doubts)
    return beds


def make_figure(
    obj: bpy.types.Object | Iterable[bpy.types.Object], **settings: Any
) -> bpy.types.Object:
    """Put one object or several in a figure, and return the empty that holds it.

    If one of them is a figure or is in one, that takes the others and the settings.
    """
    return making.make_figure(_objects(obj), settings)


def add_to_figure(
    figure: bpy.types.Object, obj: bpy.types.Object | Iterable[bpy.types.Object]
) -> None:
    making.add_to_figure(contents.require_figure(figure), _objects(obj))


def set_up_studio(
    subjects: Iterable[bpy.types.Object],
    *,
    azimuth: float = studio.AZIMUTH,
    elevation: float = studio.ELEVATION,
    background: tuple[float, float, float] = studio.WHITE,
) -> None:
    """Give the scene a camera that frames `subjects`, a sun and a plain background.

    Angles are in radians, from the front view. Set the size of the render first.
    """
    # A list, before the camera joins scene.objects.
    found = list(subjects) if isinstance(subjects, Iterable) else None
    if found is None or not all(isinstance(each, bpy.types.Object) for each in found):
        raise GridformError(f"subjects must be a list of objects, not {subjects!r}")
    if not all(isinstance(angle, Real) and math.isfinite(angle) for angle in (azimuth, elevation)):
        raise GridformError(f"azimuth and elevation must be numbers, not {azimuth, elevation}")
    color: Any = _vector("background", background)[:]
    studio.set_up(bpy.context.scene, found, azimuth=azimuth, elevation=elevation, background=color)


def locate(obj: bpy.types.Object, latitude: float, longitude: float) -> Vector:
    """The point on the ground of a terrain at that place, in the object's own space."""
    if not isinstance(terrain := settings_of(obj), Terrain):
        raise GridformError(f"{obj.name} is not a terrain")
    if not all(isinstance(angle, Real) and math.isfinite(angle) for angle in (latitude, longitude)):
        raise GridformError(f"latitude and longitude must be numbers, not {latitude, longitude}")
    point = terrain.ground_at(latitude, longitude, objects.context_for(obj))
    return adjustments.transform_of(obj.data) @ Vector(point)


def set_up_shaded_relief(obj: bpy.types.Object) -> None:
    """Set the scene up to render a terrain as a map: from above, with a pixel for each sample."""
    shaded_relief.set_up(bpy.context.scene, _live(obj))


def export_patches(obj: bpy.types.Object, filepath: str | os.PathLike[str]) -> None:
    """Write a Bezier object's control points: as .bpt, .bez or .h, or else in the format opened."""
    _warn(PatchExport().export(_live(obj), filepath).warnings)


def raise_degree(obj: bpy.types.Object) -> None:
    """Give each patch of a Bezier object one more row and column of points. The shape stays."""
    refining.raise_degree(_live(obj))


def split_patch(obj: bpy.types.Object, patches: int | Iterable[int] | None = None) -> None:
    """Cut patches of a Bezier object in four, by `patch_index` or else all. The shape stays."""
    refining.split(_live(obj), patches)


def from_nurbs(obj: bpy.types.Object, **settings: Any) -> bpy.types.Object:
    """A new Bezier object with exactly the shape of a NURBS surface object, in its place."""
    return patch_conversion.from_nurbs(obj, **settings)


def to_nurbs(obj: bpy.types.Object) -> bpy.types.Object:
    """A new NURBS surface object with the patches of a Bezier object, in its place."""
    return patch_conversion.to_nurbs(_live(obj))


def _live(obj: bpy.types.Object) -> bpy.types.Object:
    if isinstance(obj, str):
        raise GridformError(f"Give the object and not its name, as in bpy.data.objects[{obj!r}]")
    if not (isinstance(obj, bpy.types.Object) and storage.is_live(obj)):
        raise GridformError(f"{getattr(obj, 'name', obj)} is not a Gridform object")
    return obj


def _objects(given: Any) -> list[bpy.types.Object]:
    found = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for each in found:
        if not isinstance(each, bpy.types.Object):
            _live(each)
    if not found:
        raise GridformError("Give at least one object")
    return found


def _check_settings(settings: Generator) -> None:
    if not isinstance(settings, Generator):
        raise GridformError(f"settings must be such as api.Grid(), not {settings!r}")


def _vector(label: str, numbers: Sequence[float]) -> Vector:
    with contextlib.suppress(TypeError, ValueError):
        if len(vector := Vector(numbers)) == 3 and math.isfinite(vector.length):
            return vector
    raise GridformError(f"{label} needs 3 numbers, not {numbers!r}")


def _slider_warnings(settings: Generator) -> list[str]:
    return [f"The formula has no slider {letter}" for letter in unused_sliders(settings)]


def _warn(messages: Sequence[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)


@dataclass(frozen=True, kw_only=True)
class _Placement:
    name: str | None = None
    location: Sequence[float] = (0, 0, 0)
    rotation: Sequence[float] = (0, 0, 0)
    collection: bpy.types.Collection | None = None


_Keywords = ParamSpec("_Keywords")


def _adder(placed: Callable[_Keywords, Any]) -> Callable[_Keywords, bpy.types.Object]:
    """`add` with flat keywords, whose names and types an editor takes from the dataclass."""

    def add_one(*args: _Keywords.args, **keywords: _Keywords.kwargs) -> bpy.types.Object:
        refuse_positional(add_one, args)
        settings = placed(*args, **keywords)
        return add(settings, **{name: getattr(settings, name) for name in vars(_Placement())})

    generator = cast(type[Generator], placed)
    set_signature(add_one, f"add_{generator.kind}", generator)
    add_one.__doc__ = GENERATORS[generator.kind].__doc__
    return add_one


class _Export(Protocol[_Keywords]):
    def __call__(
        self,
        obj: bpy.types.Object | Iterable[bpy.types.Object],
        filepath: str | os.PathLike[str],
        *args: _Keywords.args,
        **keywords: _Keywords.kwargs,
    ) -> None: ...


def _exporter(name: str, options: Callable[_Keywords, Exporter]) -> _Export[_Keywords]:
    """`export(obj, filepath, ...)`, with the fields of the dataclass as its keywords."""

    def export(
        obj: bpy.types.Object | Iterable[bpy.types.Object],
        filepath: str | os.PathLike[str],
        *args: _Keywords.args,
        **keywords: _Keywords.kwargs,
    ) -> None:
        refuse_positional(export, args)
        _warn(options(*args, **keywords).export(obj, filepath).warnings)

    set_signature(export, name, options)
    export.__doc__ = options.__doc__
    return export


export_buffers = _exporter("export_buffers", BufferExport)
save_figure = _exporter("save_figure", FigureExport)
export_for_print = _exporter("export_for_print", PrintExport)


# fmt: off
@dataclass(frozen=True, kw_only=True)
class _PlacedGrid(Grid, _Placement): ...
@dataclass(frozen=True, kw_only=True)
class _PlacedHeightField(HeightField, _Placement): ...
@dataclass(frozen=True, kw_only=True)
class _PlacedParametric(Parametric, _Placement): ...
@dataclass(frozen=True, kw_only=True)
class _PlacedTerrain(Terrain, _Placement): ...
@dataclass(frozen=True, kw_only=True)
class _PlacedBezier(Bezier, _Placement): ...
@dataclass(frozen=True, kw_only=True)
class _PlacedVoxelText(VoxelText, _Placement): ...
@dataclass(frozen=True, kw_only=True)
class _PlacedLithophane(Lithophane, _Placement): ...
@dataclass(frozen=True, kw_only=True)
class _PlacedCurve(Curve, _Placement): ...
@dataclass(frozen=True, kw_only=True)
class _PlacedImplicit(Implicit, _Placement): ...
@dataclass(frozen=True, kw_only=True)
class _PlacedVectorField(VectorField, _Placement): ...
# fmt: on

add_grid = _adder(_PlacedGrid)
add_height_field = _adder(_PlacedHeightField)
add_parametric = _adder(_PlacedParametric)
add_curve = _adder(_PlacedCurve)
add_implicit = _adder(_PlacedImplicit)
add_vector_field = _adder(_PlacedVectorField)
add_terrain = _adder(_PlacedTerrain)
add_bezier = _adder(_PlacedBezier)
add_voxel_text = _adder(_PlacedVoxelText)
add_lithophane = _adder(_PlacedLithophane)
