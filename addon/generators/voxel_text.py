"""Voxel text: lettering, a logo or pixel art, built of cubes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from ..blender import font_library, images
from ..core.cache import remember
from ..core.errors import GridformError
from ..core.text import characters, typesetting
from ..core.voxels import pictures
from ..core.voxels import stencil as stencils
from ..settings.kinds import Choice, Datablock, FilePath, Flag, Holder, Number, Text, declare
from .base import BuildContext, Built, Generator
from .groups.name_plate import PRINTABLE
from .groups.voxel_body import VoxelBody


def _is_picture(settings: Holder) -> bool:
    return bool(settings.image or settings.image_path)


def _is_lettering(settings: Holder) -> bool:
    return not _is_picture(settings)


@dataclass(frozen=True, kw_only=True)
class VoxelText(VoxelBody, Generator):
    """Add text, a logo or pixel art built of voxels."""

    kind = "voxel_text"
    display_name = "Voxel Text"
    icon = "SMALL_CAPS"
    tools = (("gridform.lay_out_names", "LINENUMBERS_ON"),)
    starting_values = PRINTABLE
    leaps_in_size = True

    text: str = declare(
        Text(
            "Text",
            "What to write. \\n starts a new line",
            "Hello, World",
            when=lambda settings: _is_lettering(settings) and not settings.text_block,
        )
    )
    font_path: str = declare(
        FilePath(
            "Font",
            "A font file. With none, Blender's Inter",
            "",
            when=_is_lettering,
            placeholder="Inter",
        )
    )
    rows: int = declare(
        Number(
            "Rows",
            "Voxels to the em, like a font size in pixels. A capital is about 0.7 em tall",
            20,
            min=1,
            max=2048,
            soft_min=8,
            soft_max=128,
            when=_is_lettering,
        )
    )
    resolution: int = declare(
        Number(
            "Resolution",
            "Most voxels along the longer side. A smaller image gets one voxel for each pixel",
            128,
            min=1,
            soft_min=8,
            soft_max=512,
            when=_is_picture,
        )
    )
    remove_background: bool = declare(
        Flag(
            "Cut Out",
            "If the image has no transparency, leave out its background",
            True,
            when=_is_picture,
        )
    )
    invert: bool = declare(
        Flag(
            "Invert",
            "Build what would be left out, and leave out the rest",
            False,
            when=_is_picture,
        )
    )
    alignment: str = declare(
        Choice(
            "Alignment",
            "How lines are lined up, and where the origin is",
            "CENTER",
            options={
                "LEFT": ("Left", "Lines start at the origin"),
                "CENTER": ("Center", "Lines are centered on the origin"),
                "RIGHT": ("Right", "Lines end at the origin"),
            },
            section="Lettering",
        )
    )
    weight: int = declare(
        Number(
            "Weight",
            "Weight of a variable font, such as the default one: 400 is regular and 700 bold",
            400,
            min=1,
            max=1000,
            soft_min=100,
            soft_max=900,
            section="Lettering",
            when=_is_lettering,
        )
    )
    boldness: int = declare(
        Number(
            "Boldness",
            "Voxels added to the width of each stroke. Flat strokes gain half as many",
            0,
            min=0,
            max=64,
            soft_max=8,
            section="Lettering",
            when=_is_lettering,
        )
    )
    letter_spacing: int = declare(
        Number(
            "Letter Spacing",
            "Voxels added between characters. Letters that join stay joined",
            0,
            soft_min=-4,
            soft_max=16,
            section="Lettering",
            when=_is_lettering,
        )
    )
    line_spacing: float = declare(
        Number(
            "Line Spacing",
            "Distance from one baseline to the next, in ems",
            1.25,
            min=0,
            max=1000,
            soft_min=0.5,
            soft_max=3,
            precision=2,
            section="Lettering",
            when=_is_lettering,
        )
    )
    text_block: Any = declare(
        Datablock(
            "Text Block",
            "A text from the Text Editor, to write instead",
            None,
            id_type="Text",
            section="Other Sources",
            when=_is_lettering,
        )
    )
    image: Any = declare(
        Datablock(
            "Image",
            "An image of this file, to build instead of text",
            None,
            id_type="Image",
            section="Other Sources",
        )
    )
    image_path: str = declare(
        FilePath(
            "Image File",
            "An image file, to build instead of text",
            "",
            section="Other Sources",
            when=lambda settings: not settings.image,
        )
    )

    def inputs(self, context: BuildContext) -> object:
        if self.image:
            return images.image_state(self.image)
        return self._words() if self.text_block else None

    def build(self, context: BuildContext) -> Built:
        stencil = self._picture(context) if _is_picture(self) else self._lettering(context)
        advice = f"Use {'a lower resolution' if _is_picture(self) else 'fewer rows'} or less depth"
        return self.stack(stencil, typesetting.ALIGNMENTS[self.alignment], context, advice)

    def _words(self) -> str:
        if self.text_block:
            return self.text_block.as_string()
        return re.sub(r"\\([n\\])", lambda match: match[1].replace("n", "\n"), self.text)

    def _lettering(self, context: BuildContext) -> stencils.Stencil:
        lines = characters.split(words := self._words())
        if not any(lines):
            source = f"The text block {self.text_block.name}" if self.text_block else "The text"
            raise GridformError(f"{source} is empty")
        path = context.find_file(self.font_path) if self.font_path else None
        fonts = font_library.font_stack(path, self.weight)
        lettering = typesetting.Lettering(
            self.rows, self.boldness, self.letter_spacing, self.line_spacing, self.alignment
        )
        key = "lettering", fonts.first.key, words, lettering
        return remember(key, lambda: typesetting.typeset(lines, fonts, lettering))

    def _picture(self, context: BuildContext) -> stencils.Stencil:
        source: Any = self.image or context.find_file(self.image_path)

        def convert() -> stencils.Stencil:
            pixels = images.image_pixels(source) if self.image else images.whole_file_pixels(source)
            return pictures.picture_stencil(
                pixels.rgba,
                source.name,
                is_srgb=pixels.is_srgb,
                resolution=self.resolution,
                remove_background=self.remove_background,
                invert=self.invert,
            )

        options = self.resolution, self.remove_background, self.invert
        return remember(("picture", images.source_key(source), options), convert)
