"""Everything that Gridform stores in a .blend. Files hold these names, so none may change.

Settings belong to the object because replacing a mesh's geometry deletes the mesh's keyframes.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import IntProperty, PointerProperty, StringProperty

from ..core.formula import upgrade
from ..core.formula.dialects import HEIGHT, PARAMETRIC
from ..generators import GENERATORS
from ..settings.properties import Update, blender_class, slider_group, stored_properties
from .features import FEATURES
from .state import state

FORMAT_VERSION = 2

# Custom properties of `Mesh.gridform`, which linked duplicates share.
GIVEN_MATERIALS = "given_materials"  # by name; it keeps one that is out of use, with its changes
APPLIED_TRANSFORM = "applied_transform"  # the rows of what Apply Transform and Set Origin did
FLIPPED = "flipped"  # applying a mirroring scale also turned the faces over
SMOOTH = "smooth"  # True after Shade Smooth, and False after Shade Flat
BUILT_SMOOTH = "built_smooth"  # the shading that the settings last asked for
DISPLAY_SCALES = "base_scales"  # of the figure that a mesh is built for
KEPT_CAGES = "kept_cages"  # by key: the names of an edited cage that was set aside, and its owner
CAGE_SOURCE = "source"  # the file or shape of its cage, in JSON; a `CAGE` has it too

# Custom properties of `Object.gridform`.
SHARES_CAGE = "is_cage_guest"  # it is a linked duplicate of the owner of its cage
HAS_MARKS = "has_marks"  # some of its children are the parts of a marked point
OWN_COLOR = "own_color"  # the object's color before it was made see-through

# Custom properties of live objects.
CAGE_DRIVER = "gridform_cage_width"  # driven by the cage, so that it depends on the cage

# Custom properties of node groups.
ASSEMBLE_EFFECT = "gridform_effect"  # FLY, DROP or GROW

# Custom properties of the parts of a marked point.
MARK = "gridform_mark"  # which part it is
MARK_PLACE = "gridform_mark_place"  # of a label: the point, and then its size
MARK_ARROWS = "gridform_mark_arrows"  # of a label: the two ends of each arrow that it keeps off

# Custom properties of a cage.
CAGE = "gridform_cage"  # on its mesh: all that a `Model` has, its key, lines, source and origin
CAGE_FRAME = "gridform_frame"  # the scale and up axis that its transform includes
PATCH_LIGHT = "gridform_light"  # marks a light of a patch file; `Mesh.gridform` lists them all
CONTROL_POINT = "control_point"  # an attribute that numbers its vertices, which Blender may reorder
WEIGHT = "weight"  # an attribute of its vertices. Cages from before 0.9 have none

# Custom properties of a figure's empty.
FIGURE_BOX = "gridform_figure_box"  # for each axis, its middle value and its scale
FIGURE_LENGTHS = "gridform_figure_lengths"  # the sides of the box
FIGURE_BASIS = "gridform_figure_basis"  # a digest of what the box was fitted to, or `AS_SAVED`
FIGURE_FRAME = "gridform_figure_frame"  # the transform that has been applied to the empty
FIGURE_DRAWN = "gridform_figure_drawn"  # a digest of what its parts show
FIGURE_STAGE = "gridform_figure_stage"  # the settings that the scene was last set up for
FIGURE_ERROR = "gridform_figure_error"
AS_SAVED = "as saved"

# Custom properties of the objects in a figure.
FIGURE_REST = "gridform_figure_rest"  # its own transform, which the fit cancels
FIGURE_ORDER = "gridform_figure_order"  # 1 for the first that was added
FIGURE_MEANING = "gridform_figure_meaning"  # the axes, aspect and color scale of its build, in JSON
FIGURE_EXTENTS = "gridform_figure_extents"  # the true values that it reaches, in JSON
FIGURE_COLORS = "gridform_figure_colors"  # the span of its colors, if its settings are animated
FIGURE_LIMITS = "gridform_figure_limits"  # the ends of each axis, if the figure has any limits
FIGURE_CUT = "gridform_figure_cut"  # on the node group that cuts one: a digest of what it blends

# Custom properties of a figure's parts, camera and sun.
FIGURE_PART = "gridform_figure_part"  # "Axes" or "Labels"
FIGURE_VIEW = "gridform_figure_view"  # on its camera: the place and lens that it was given
FIGURE_FRAMED = "gridform_figure_framed"  # on its camera: a digest of what it frames
STUDIO = "gridform_figure_studio"  # marks the sun, and points from a camera to its figure

# Of format 1, which figure/migration.py reads. There, `FIGURE_REST` is on the empty.
FIGURE_FIT, FIGURE_OPTIONS = "gridform_figure_fitted", "gridform_figure_options"

_OPTIONS = {"cage": {"poll": lambda _, obj: obj.type == "MESH" and CAGE in obj.data}}
_classes: list[Any] = []

Migration = Callable[[Any], None]
_migrations: defaultdict[int, list[Migration]] = defaultdict(list)


class GridformRecord(bpy.types.PropertyGroup):
    """`Mesh.gridform`. It is in the file so that undo and saving keep it in step with the mesh."""

    signature: StringProperty(description="The settings and inputs of the last attempt to build")
    error: StringProperty(description="Why the last attempt failed")
    layout: StringProperty(description="Identifies the topology and the set of attributes")
    checksums: StringProperty(description="Of the mesh as it was built, by layer, in JSON")
    one_shell: StringProperty(description="Checksum of corners that were built as one closed shell")
    materials: StringProperty(description="Names of the materials that the build asked for")
    sources: StringProperty(description="What the build took from images and texts, in JSON")
    notes: StringProperty(description="What was read and what was assumed")
    warnings: StringProperty(description="What was doubtful")


def migration(version: int) -> Callable[[Migration], Migration]:
    """Declares a function that brings a live object of the format before `version` up to it."""

    def declare(function: Migration) -> Migration:
        _migrations[version].append(function)
        return function

    return declare


def migrate(obj: Any) -> None:
    """Bring a live object up to `FORMAT_VERSION`. Its mesh stays as it is.

    A linked object is changed in memory alone, so again each time that its file is read.
    """
    for version in range(obj.gridform.version + 1, FORMAT_VERSION + 1):
        with state.muted():
            obj.gridform.version = version  # first, since a migration may load the settings
            for function in _migrations[version]:
                function(obj)


@migration(2)
def _keep_meaning_of_formulas(obj: Any) -> None:
    """No slider is renamed, so keyframes, drivers and strips need no change."""
    for kind, dialect, names in (
        ("height_field", HEIGHT, ["formula"]),
        ("parametric", PARAMETRIC, ["x_formula", "y_formula", "z_formula"]),
    ):
        if obj.gridform.kind == kind:
            stored = getattr(obj.gridform, kind)
            texts, kept = upgrade.upgraded(dialect, [getattr(stored, name) for name in names])
            for name, text in zip(names, texts, strict=True):
                if text != getattr(stored, name):
                    setattr(stored, name, text)
            for letter in kept:
                setattr(stored.sliders, letter, getattr(stored.sliders, letter))


def register(update: Update) -> None:
    """`Object.gridform` has a group of settings for each kind. Assigning one calls `update`."""
    sliders = slider_group(update)
    bases = (bpy.types.PropertyGroup,)
    groups = {
        kind: blender_class(
            f"Gridform{generator.__name__}",
            bases,
            stored_properties(generator, sliders, update, _OPTIONS),
            generator=generator,
        )
        for kind, generator in GENERATORS.items()
    }
    for feature in FEATURES:
        for name, declared in feature.stored.items():
            own = stored_properties(declared, sliders, update, {})
            groups[name] = blender_class(f"Gridform{declared.__name__}", bases, own)
    properties = {
        "kind": StringProperty(description="The generator that made this object"),
        "version": IntProperty(description="Format of the stored settings", options=set()),
        "home": StringProperty(description="Folder of the .blend when // paths last worked"),
        **{kind: PointerProperty(type=group) for kind, group in groups.items()},
    }
    error = property(lambda stored: _error(stored.id_data))
    settings = blender_class("GridformSettings", bases, properties, error=error)

    _classes[:] = [sliders, *groups.values(), settings, GridformRecord]
    for cls in _classes:
        bpy.utils.register_class(cls)
    bpy.types.Object.gridform = PointerProperty(type=settings)  # type: ignore[attr-defined]
    bpy.types.Mesh.gridform = PointerProperty(type=GridformRecord)  # type: ignore[attr-defined]


def unregister() -> None:
    del bpy.types.Object.gridform, bpy.types.Mesh.gridform  # type: ignore[attr-defined]
    while _classes:
        bpy.utils.unregister_class(_classes.pop())


def _error(obj: Any) -> str:
    return str(obj.data.gridform.error if obj.data else obj.get(FIGURE_ERROR, ""))
