"""The one error type for bad input."""


class GridformError(ValueError):
    """Input that Gridform cannot use. The message names the cause and is fit to show a user."""


class NothingToDraw(GridformError):
    """No part of a surface is left. In an animation, that is an empty frame and no mistake."""
