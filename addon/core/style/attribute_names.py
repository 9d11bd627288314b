"""The attributes that a look adds to a mesh. Materials read them, so this needs no numpy."""

VALUE = "value"
"""The quantity that colors follow, unless it is the height."""
TINT = "tint"
"""Linear RGB, which a see-through mesh has in place of a color attribute."""
TRANSPARENCY = "transparency"
"""One minus the opacity."""
