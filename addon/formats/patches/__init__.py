"""Files of Bezier patches: .bpt, .bez, Newell's indexed format and height matrices."""

from .model import Model
from .reading import read_model
from .writing import write_model

__all__ = ["Model", "read_model", "write_model"]
