"""The one error type for bad input."""

import contextlib
from collections.abc import Iterator


class GridformError(ValueError):
    """Input that Gridform cannot use. The message names the cause and is fit to show a user."""


class NothingToDraw(GridformError):
    """No part of a surface is left. In an animation, that is an empty frame and no mistake."""


class ImplicitEquation(GridformError):
    """The formula of a height field is an equation that an Implicit Surface takes as it is."""


@contextlib.contextmanager
def within_memory() -> Iterator[None]:
    """Running out of memory in the block is a `GridformError`."""
    try:
        yield
    except MemoryError:
        raise GridformError(
            "There is not enough memory. Use fewer vertices or a smaller file, "
            "or close other programs"
        ) from None
