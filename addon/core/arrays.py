"""Names for the array types that Gridform passes around, and what numpy lacks for them."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]


def ranges(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """`counts[i]` numbers up from each `starts[i]`, as (i, number)."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts + counts - counts.cumsum())[owners]
