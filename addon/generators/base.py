"""What every generator is: a frozen set of settings that knows how to build its mesh."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import bpy

from ..blender.materials import MaterialRecipe
from ..blender.paths import blend_folder, located
from ..core.axes import PLAIN_AXES, Aspect, Axes, ColorScale
from ..core.errors import GridformError
from ..core.limits import check_vertex_count
from ..core.mesh import mesh_data
from ..core.printing.parts import Parts
from ..core.style import marks as marking
from ..settings.declared import Declared
from ..settings.kinds import FilePath, Flag, Number, declare


@dataclass(frozen=True)
class BuildContext:
    """What a build may need besides its settings."""

    scene: bpy.types.Scene
    depsgraph: bpy.types.Depsgraph
    """Not to be updated: a build may run inside a handler."""
    max_vertices: int
    owner: bpy.types.Object | None = None
    """The object being rebuilt, if there is one yet."""
    home: str = ""
    """Folder of the .blend in which the owner's files were last found."""
    afresh: bool = False
    """The user asked for a rebuild from the settings and files, with hand edits discarded."""
    scales: tuple[float, ...] = ()
    """In proportion to how true x, y and z are scaled for display. Lines and bases allow for it."""
    limits: tuple[tuple[float, float], ...] = ()
    """The true x, y and z that are displayed, if not all are. Equal ends leave an axis free."""
    color_span: tuple[float, ...] = ()
    """The lowest and highest value of other frames, which an automatic color range holds too."""
    source: object = None
    """What a feature supplies in place of the generator's own source, such as edited points."""
    frame: float | None = None
    """To build for another frame than the scene's."""
    may_be_empty: bool = False
    """It is one frame of an animation, so having nothing to draw is no mistake."""
    is_measured: bool = False
    """It is built to find the box of its figure, whose scales are not yet known."""
    is_settled: bool = False
    """For a signature of the geometry alone: what features have yet to tidy up counts as done."""

    @property
    def owner_uid(self) -> int | None:
        """The key under which a result is kept for the owner's next build."""
        return self.owner.session_uid if self.owner else None

    @property
    def seconds(self) -> float:
        """Scene time, including the subframes of motion blur."""
        render = self.scene.render
        frame = self.scene.frame_current_final if self.frame is None else self.frame
        return frame * render.fps_base / render.fps

    def check_size(self, vertex_count: int, advice: str) -> None:
        check_vertex_count(vertex_count, self.max_vertices, advice)

    def find_file(self, filepath: str, *, or_folder: bool = False) -> Path:
        """The file that a `FilePath` setting names."""
        folder = blend_folder(self.owner.library if self.owner else None)
        path = located(filepath, folder, self.home)
        if os.path.isfile(path) or (or_folder and os.path.isdir(path)):
            return path
        raise GridformError(f"{'Not a file' if os.path.exists(path) else 'File not found'}: {path}")


@dataclass(frozen=True)
class Built:
    mesh: mesh_data.MeshData
    materials: tuple[MaterialRecipe, ...] = ()
    notes: tuple[str, ...] = ()
    """What was read and what was assumed, for the panel."""
    warnings: tuple[str, ...] = ()
    axes: Axes = PLAIN_AXES
    aspect: Aspect = "EQUAL"
    color_scale: ColorScale | None = None
    object_color: tuple[float, ...] = ()
    """Linear RGBA for Solid view, if the mesh is see-through."""
    marks: marking.Marks | None = None
    """A marked point, which is drawn beside the mesh and is no part of it."""
    properties: Mapping[str, object] = field(default_factory=dict)
    """Custom properties for the object, for scripts and other add-ons to read."""
    parts: Parts | None = None
    """Its solids by color, which together fill what `mesh` does. Only a print asks for them."""


@dataclass(frozen=True, kw_only=True)
class Generator(Declared):
    """A subclass lists the groups of settings that it shares, and then this, as its bases."""

    kind: ClassVar[str]
    display_name: ClassVar[str]
    """The first line of the class docstring is the tooltip that goes with it."""
    icon: ClassVar[str]
    file_label: ClassVar[str] = ""
    """Its entry in File > Import, if it reads `filepath`."""
    file_extensions: ClassVar[tuple[str, ...]] = ()
    """Files that can be dropped on the viewport."""
    tools: ClassVar[tuple[tuple[str, str], ...]] = ()
    """(operator, icon) of the buttons under its settings."""
    starting_values: ClassVar[Mapping[str, object]] = {}
    """What one that is added by hand starts with, in place of the defaults that scripts get."""
    leaps_in_size: ClassVar[bool] = False
    """One click can take it from metres to millimetres, so the view goes with it."""

    merge_distance: float = declare(
        Number(
            "Merge",
            "Merge vertices that are closer than this distance. Zero merges none",
            0.0,
            min=0,
            soft_max=0.1,
            subtype="DISTANCE",
            precision=4,
            section="Finishing",
        )
    )
    dissolve_flat: bool = declare(
        Flag(
            "Dissolve Flat",
            "Join faces that lie in one plane, unless the color jumps between them",
            False,
            section="Finishing",
        )
    )
    triangulate: bool = declare(
        Flag("Triangulate", "Split every face into triangles", False, section="Finishing")
    )

    def build(self, context: BuildContext) -> Built:
        """Make the mesh, or raise `GridformError`. Either way the .blend is left as it was."""
        raise NotImplementedError

    def for_print(self) -> Generator:
        """These settings, without what is drawn only to explain the shape."""
        return self

    def inputs(self, context: BuildContext) -> object:
        """What the mesh depends on besides the settings, such as the time. None if nothing.

        A live object is rebuilt when the `repr` of this changes, so it must be quick to get.
        """
        return None

    @property
    def relative_paths(self) -> dict[str, str]:
        """The settings that name a file from the folder of the .blend."""
        settings, values = self.settings(), self.changed_values.items()
        return {n: v for n, v in values if isinstance(settings[n], FilePath) and v.startswith("//")}

    def datablocks(self) -> list[bpy.types.ID]:
        """The images, texts and objects that its settings point to."""
        return [value for value in self.changed_values.values() if isinstance(value, bpy.types.ID)]

    @property
    def uses_time(self) -> bool:
        """Whether `inputs` may change with the frame alone."""
        return False

    @property
    def needs_file(self) -> bool:
        """Whether adding it from the interface must first ask for `filepath`."""
        return False
