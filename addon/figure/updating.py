"""Brings a figure up to date with its settings, its contents and whoever looks at it."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..core.arrays import Floats
from ..core.errors import GridformError
from ..core.latest import Latest
from ..live import objects, storage
from ..live.schema import FIGURE_DRAWN, FIGURE_ERROR, FIGURE_FRAMED, FORMAT_VERSION
from . import axes, camera, fit, fitting, layout, mark_labels, outline, parts
from .contents import Meaning, contents_of
from .effort import Effort
from .rectangle import Rectangle
from .settings import Figure
from .turntable import is_animated
from .view import View

_laid_out = Latest[layout.Layout]()  # to frame the camera, and then to draw


class Viewer(NamedTuple):
    """A camera or a viewport."""

    pose: Matrix
    is_perspective: bool


@dataclass(frozen=True, eq=False)
class Picture:
    """A figure as one viewer sees it."""

    sheet: layout.Sheet
    viewer: Viewer
    to_world: Matrix
    turns: bool
    points: Floats | None
    """Of the contents, in the box, if the picture is framed by them and not by the box."""

    @cached_property
    def view(self) -> View:
        matrix = np.linalg.inv(np.array(self.viewer.pose.normalized())) @ np.array(self.to_world)
        return View(matrix, is_perspective=self.viewer.is_perspective)

    @cached_property
    def filled(self) -> Rectangle | None:
        if self.points is None or self.turns:
            return None
        em, corners = self.sheet.em, self.view.corners_around(self.points)
        return Rectangle(*(complex(np.round(corner / em, 2)) * em for corner in corners))

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for those that are laid out alike."""
        return self.sheet, self.view.key, self.turns, self.filled

    def lay_out(self) -> layout.Layout:
        return _laid_out.get(
            self.key,
            lambda: layout.lay_out(self.sheet, self.view, turns=self.turns, filled=self.filled),
        )


def load(root: Any) -> Figure:
    """Its settings: with their animation applied, if it is an evaluated object."""
    if root.gridform.version > FORMAT_VERSION:
        raise GridformError("A newer Gridform made this figure. Update the add-on to change it")
    return Figure.read(root.gridform.figure)


def store(root: Any, figure: Figure) -> None:
    with storage.muted():
        root.gridform.kind, root.gridform.version = Figure.kind, FORMAT_VERSION
        figure.write(root.gridform.figure)


def update(
    root: Any,
    depsgraph: Any,
    effort: Effort = Effort.QUICK,
    *,
    viewport: Viewer | None = None,
) -> None:
    """It is drawn for the `viewport`, or else for the camera. Errors go to the panel."""
    error = ""
    try:
        figure = load(root.evaluated_get(depsgraph) if root.animation_data else root)
        own = parts.parts_of(root)
        contents = [obj for obj in contents_of(root) if storage.is_own(obj)]
        frame = parts.frame_of(own)
        fitting.refit(root, figure, contents, frame, depsgraph, effort)
        picture = _frame_camera(root, figure, picture_of(root, figure, depsgraph), depsgraph)
        picture = replace(picture, viewer=viewport, turns=False) if viewport else picture
        _draw(root, own, picture)
        _place_point_labels(contents, picture, depsgraph)
    except GridformError as raised:
        error = str(raised)
    if error != root.get(FIGURE_ERROR, ""):
        root[FIGURE_ERROR] = error
        if error and bpy.app.background:  # there is no panel
            logging.getLogger("gridform").error("%s was not redrawn: %s", root.name, error)


def picture_of(
    root: Any, figure: Figure, depsgraph: Any, *, own_camera_only: bool = False
) -> Picture:
    """As the scene's camera sees it, or its own. With none, from the angle in its settings."""
    scene, box = depsgraph.scene, fit.box_of(root)
    meanings = [Meaning(obj) for obj in contents_of(root)] or [Meaning(root)]
    colors = list(dict.fromkeys(meaning.colors for meaning in meanings if meaning.colors))
    names = [axis.name for axis in meanings[0].axes]
    sheet = layout.sheet_for(figure, box, names, colors, is_dark=camera.is_dark(figure, scene))
    frame = parts.frame_of(parts.parts_of(root))
    to_world = root.evaluated_get(depsgraph).matrix_world @ frame
    points = outline.still_points(root, frame, depsgraph) if figure.style == "ARROWS" else None
    turns = is_animated(root, "rotation", "azimuth")
    seer = camera.camera_of(root, scene) if own_camera_only else scene.camera
    if not (seer and seer.type == "CAMERA"):
        return Picture(sheet, _settings_viewer(figure, box, to_world), to_world, turns, points)
    shown = seer.evaluated_get(depsgraph)
    viewer = Viewer(shown.matrix_world.copy(), shown.data.type != "ORTHO")
    return Picture(sheet, viewer, to_world, turns or camera.is_led(seer), points)


def _settings_viewer(figure: Figure, box: Any, to_world: Matrix) -> Viewer:
    return Viewer(camera.pose_for(figure, box, to_world), figure.projection == "PERSPECTIVE")


def _frame_camera(root: Any, figure: Figure, picture: Picture, depsgraph: Any) -> Picture:
    """Returns the picture that the scene's camera then sees."""
    scene = depsgraph.scene
    own = camera.camera_of(root, scene) if figure.studio else None
    if not (own and camera.is_as_framed(own)):
        return picture
    viewer = _settings_viewer(figure, fit.box_of(root), picture.to_world)
    framed = replace(picture, viewer=viewer, turns=is_animated(root, "rotation", "azimuth"))
    # To follow a figure that is animated would be to undo its motion.
    is_moving = (
        root.parent or root.constraints or is_animated(root, "location", "rotation", "scale")
    )
    place = None if is_moving else [row[:] for row in picture.to_world.row]
    angle = figure.azimuth, figure.elevation, figure.projection
    shape = camera.shape_of(scene)
    key = objects.digest((picture.sheet, angle, place, framed.turns, framed.filled, shape))
    if own.get(FIGURE_FRAMED) == key:
        framed = replace(framed, viewer=viewer._replace(pose=own.matrix_basis.copy()))
    else:
        own.data.type = "PERSP" if viewer.is_perspective else "ORTHO"
        margin = framed.lay_out().bounds.grown(picture.sheet.em / 2)
        camera.frame(own, viewer.pose, picture.to_world, margin, shape)
        own[FIGURE_FRAMED] = key
    return framed if own == scene.camera else picture


def _draw(root: Any, own: dict[str, Any], picture: Picture) -> None:
    key = objects.digest((*picture.key, sorted(own)))
    if root.get(FIGURE_DRAWN) == key:
        return
    drawing = picture.lay_out().drawing
    for role, mesh in (parts.AXES, drawing.shapes_mesh), (parts.LABELS, drawing.labels_mesh):
        if role in own:
            parts.write(own[role], mesh(picture.view))
    root[FIGURE_DRAWN] = key


def _place_point_labels(contents: list[Any], picture: Picture, depsgraph: Any) -> None:
    if labels := mark_labels.PointLabel.all_of(contents, picture.viewer.pose, depsgraph):
        to_box = picture.to_world.inverted_safe()
        mark_labels.keep_apart(labels, picture.lay_out(), picture.view, to_box)
        front = min(corner.depth for corner in axes.box_corners(picture.sheet.scales, picture.view))
        for label in labels:
            label.bring_before(front, picture.view, to_box)
            label.place(picture.viewer.is_perspective)
