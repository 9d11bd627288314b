"""How hard an update looks for all that the animated contents of a figure reach."""

import enum


class Effort(enum.IntEnum):
    DRAFT = enum.auto()
    """As `QUICK`, but new limits have no other frame built: the earlier reach stands in."""
    QUICK = enum.auto()
    """An estimate, or else a few frames."""
    SCRUB = enum.auto()
    """As `THOROUGH`, but under limits an estimate stands for as long as each frame bears it out."""
    THOROUGH = enum.auto()
    """Every frame."""
