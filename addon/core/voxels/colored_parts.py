"""A body of voxels as parts for a printer: its plate, and its letters or a picture's colors."""

from collections.abc import Callable

import numpy as np
from manifold3d import CrossSection, Manifold

from ..arrays import Floats
from ..mesh.mesh_data import COLOR, Faces, MeshData
from ..printing import solids
from ..printing.colors import hex_code, reduce_colors
from ..printing.parts import PLAIN, Part
from .plate_outline import pixel_area
from .stencil import Heights, Stencil


def colored_parts(
    body: MeshData,
    stencil: Stencil,
    heights: Heights,
    place: Callable[[Floats], Floats],
    most_colors: int,
) -> list[Part]:
    """The `body` in the color of its plate, or its commonest, and an inlay for each other one.

    `place` takes (3, n) voxels to (n, 3) points of the body.
    """
    regions, has_plate = stencil.regions, bool(heights.ground)
    counts = np.bincount(regions.ravel())
    palette = stencil.attributes.get(COLOR, np.tile(PLAIN, (len(counts), 1)))[:, :3]
    used = np.flatnonzero(counts[1:]) + 1
    labels = np.full(len(counts), -1)
    labels[used], colors = reduce_colors(
        palette[used].astype(float), counts[used].astype(float), max(most_colors - has_plate, 1)
    )
    inks = [tuple(color) for color in colors.tolist()]
    names = [f"Color {hex_code(ink)}" for ink in inks] if len(inks) > 1 else ["Letters"]

    is_raised = heights.ink > heights.ground
    floor = heights.ink - 1, heights.ink  # of a groove
    bottom, top = (heights.ground or -1, heights.ink + 1) if is_raised else floor
    parts = [Part("Plate", tuple(palette[0].tolist()), body)] if has_plate else []
    for label, (name, ink) in enumerate(zip(names, inks, strict=True)):
        if not parts:
            parts.append(Part(name, ink, body))
            continue
        if is_raised and not label:  # all that stands on the plate, until other colors take theirs
            area = CrossSection.square(np.add(regions.shape[::-1], 2)).translate((-1, -1))
        else:
            area = pixel_area(labels[regions] == label)
        prism = Manifold.extrude(area, top - bottom).translate((0, 0, bottom))
        points, triangles = solids.to_triangles(prism)
        inlay = MeshData(place(points.T), Faces.uniform(triangles))
        parts.append(Part(name, ink, inlay, is_inlay=True))
    return parts
