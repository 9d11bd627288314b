"""Square tiles of nodes that can be halved down to one cell, laid over any number of samples."""

from typing import NamedTuple

import numpy as np

from ...arrays import Ints

_MOST_STRETCH = 1.25  # nodes to a sample, along each axis. It must not pass 2


class Nodes(NamedTuple):
    """The sample under each row and column of nodes.

    Where there are more nodes than samples, an odd node repeats the even one before it. The border
    is then always a tile's side, and needs no more triangles than its heights ask for.
    """

    rows: Ints
    columns: Ints
    tile: int
    """Cells along a tile's side: a power of two."""

    @classmethod
    def over(cls, shape: tuple[int, ...], largest_tile: float) -> "Nodes":
        cells = np.array(shape) - 1
        tile = 2
        while tile < largest_tile and (cells + -cells % (2 * tile) <= _MOST_STRETCH * cells).all():
            tile *= 2
        rows, columns = (_spread(count, count + -count % tile) for count in cells)
        return cls(rows, columns, tile)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def sizes(self) -> list[int]:
        """The sides of the squares at each level, from one cell up to a tile."""
        return [1 << level for level in range(self.tile.bit_length())]

    def samples(self) -> Ints:
        """(nodes,) the index of the sample under each, with both flattened."""
        width = self.columns[-1] + 1
        return np.add.outer(self.rows * width, self.columns, dtype=np.int32).ravel()


def corners_along(square_count: int) -> tuple[Ints, Ints]:
    """Of the two sides of each square on an axis: the one it shares with its parent, and the other.

    A square's diagonal runs from its outer corner to its inner one, which is its parent's centre.
    """
    index = np.arange(square_count)
    return index + index % 2, index + 1 - index % 2


def _spread(cells: int, node_cells: int) -> Ints:
    samples = np.arange(node_cells + 1, dtype=np.int64) * cells // node_cells
    samples[1::2] = (samples[:-1:2] + samples[2::2]) // 2
    return samples
