"""How an image, a table or a RAW file holds its heights, where the file does not say."""

from __future__ import annotations

from dataclasses import dataclass

from ...formats.elevation import IMAGES, RASTERS, RAW, SRTM, request
from ...settings.declared import Declared
from ...settings.kinds import Choice, Holder, Number, declare

AUTO = {"AUTO": ("Auto", "As the file says, or else as it appears to be")}
_MARGINS = {
    **AUTO,
    "HEIGHTS": ("Heights", "Ground, like the rest"),
    "LABELS": ("Labels", "Numbers to skip"),
}


def _is_file(holder: Holder, *extensions: str) -> bool:
    """Also true while there is no file yet, as in the file browser."""
    return not holder.image and (
        not holder.filepath or holder.filepath.lower().endswith(extensions)
    )


def _is_table(holder: Holder) -> bool:
    """Text may have any name."""
    return not (holder.image or holder.filepath.lower().endswith((*IMAGES, *RASTERS, *RAW, *SRTM)))


@dataclass(frozen=True, kw_only=True)
class FileLayout(Declared):
    encoding: str = declare(
        Choice(
            "Encoding",
            "How an image stores its heights",
            "AUTO",
            options={
                **AUTO,
                "GRAY": ("Brightness", "As brightness, taken from the red channel"),
                "TERRAIN_RGB": ("Terrain-RGB", "In three colors, as Mapbox tiles do"),
                "TERRARIUM": ("Terrarium", "In three colors, as Terrarium tiles do"),
            },
            section="Reading",
            when=lambda holder: bool(holder.image) or _is_file(holder, *IMAGES),
        )
    )
    table: str = declare(
        Choice(
            "Table",
            "How the numbers are laid out in a text file that has no grid header",
            "AUTO",
            options={
                **AUTO,
                "POINTS": ("Points", "Each row is the x, y and z of a point on a grid"),
                "MATRIX": ("Matrix", "Every number is a height"),
            },
            section="Reading",
            when=_is_table,
        )
    )
    point_columns: tuple[int, int, int] = declare(
        Number(
            "Columns",
            "Which columns of a list of points are x, y and z, counted from 1. Zero finds it",
            (0, 0, 0),
            min=0,
            soft_max=16,
            parts=("X", "Y", "Z"),
            section="Reading",
            when=lambda holder: _is_table(holder) and holder.table != "MATRIX",
        )
    )
    header_row: str = declare(
        Choice(
            "Header Row",
            "What the first row of numbers in a matrix holds",
            "AUTO",
            options={**_MARGINS, "COORDINATES": ("Coordinates", "The x of each column")},
            section="Reading",
            when=lambda holder: _is_table(holder) and holder.table != "POINTS",
        )
    )
    label_column: str = declare(
        Choice(
            "Label Column",
            "What the first column of numbers in a matrix holds",
            "AUTO",
            options={**_MARGINS, "COORDINATES": ("Coordinates", "The y of each row")},
            section="Reading",
            when=lambda holder: _is_table(holder) and holder.table != "POINTS",
        )
    )
    decimal_mark: str = declare(
        Choice(
            "Decimal Mark",
            "What starts the decimals in a table. The other mark may then group thousands",
            "AUTO",
            options={
                "AUTO": ("Auto", "Either, unless it could be grouping thousands"),
                "POINT": ("Point", "As in 1,250.5"),
                "COMMA": ("Comma", "As in 1.250,5"),
            },
            section="Reading",
            when=_is_table,
        )
    )
    sample_type: str = declare(
        Choice(
            "Sample Type",
            "How a RAW file stores each sample",
            "AUTO",
            options={
                "AUTO": ("Auto", "16-bit, unless it could be signed"),
                "UINT16": ("16-Bit", "From black at 0 to white at 65,535"),
                "INT16": ("16-Bit Signed", "Whole heights, which may be negative"),
                "UINT8": ("8-Bit", "From black at 0 to white at 255"),
                "FLOAT32": ("32-Bit Float", "Heights with decimals"),
            },
            section="Reading",
            when=lambda holder: _is_file(holder, *RAW),
        )
    )
    raw_width: int = declare(
        Number(
            "RAW Width",
            "Samples in each row of a RAW file. Zero takes it to be square",
            0,
            min=0,
            soft_max=8193,
            section="Reading",
            when=lambda holder: _is_file(holder, *RAW),
        )
    )
    byte_order: str = declare(
        Choice(
            "Byte Order",
            "Order of the two bytes of each sample in a RAW file",
            "AUTO",
            options={
                "AUTO": ("Auto", "Whichever gives smoother ground"),
                "LITTLE": ("Little-Endian", "Low byte first, which Unity calls Windows"),
                "BIG": ("Big-Endian", "High byte first, which Unity calls Mac"),
            },
            section="Reading",
            when=lambda holder: _is_file(holder, *RAW),
        )
    )

    def as_request(self) -> request.Request:
        choices = self.encoding, self.table, self.raw_width, self.byte_order, self.point_columns
        layout = self.header_row, self.label_column, self.decimal_mark, self.sample_type
        return request.Request(*choices, *layout)
