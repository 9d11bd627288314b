"""The formula language: text in, a `Program` of arithmetic steps out. Nothing is ever executed."""

from .parser import HEIGHT, PARAMETRIC, Dialect, Formula, constant, parse
from .program import Program

__all__ = ["HEIGHT", "PARAMETRIC", "Dialect", "Formula", "Program", "constant", "parse"]
