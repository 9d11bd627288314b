"""Files of Bezier patches: .bpt, .bez, Newell's indexed format and height matrices."""

from .model import Model
from .reading import read_model
from .writing import suffix_for, write_model

__all__ = ["Model", "read_model", "suffix_for", "write_model"]
