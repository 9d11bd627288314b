"""One module an export: its options, and how it is written."""

from .base import Exported, Exporter
from .buffers import BufferExport
from .figure import FigureExport
from .patches import PatchExport
from .printing.exporter import PrintExport

__all__ = ["BufferExport", "Exported", "Exporter", "FigureExport", "PatchExport", "PrintExport"]
