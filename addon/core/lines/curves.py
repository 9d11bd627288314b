"""Curves on a surface, as points and the links between them in any order."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints


class Curves(NamedTuple):
    points: Floats
    """(n, 3)"""
    normals: Floats
    """(n, 3) of the surface, of any length."""
    uvs: Floats
    """(n, 2)"""
    links: Ints
    """(links, 2) from one point to the next."""

    def thinned(self, spacing: float) -> "Curves":
        """Without the points that are within `spacing` of the one before, or loops that small."""
        start, end = self.links.T.copy()
        count = len(self.points)
        is_inner = (np.bincount(start, minlength=count) == 1) & (
            np.bincount(end, minlength=count) == 1
        )
        leaving = np.zeros(count, int)
        leaving[start] = np.arange(len(start))
        is_kept = np.ones(len(start), bool)
        # Neighbours cannot go in the same round. Random ranks settle that in a few rounds.
        random = np.random.default_rng(0)
        short = np.arange(len(start))
        while len(short):
            short = short[is_kept[short] & is_inner[end[short]]]
            steps = self.points[end[short]] - self.points[start[short]]
            short = short[np.einsum("ij,ij->i", steps, steps) < spacing**2]
            rank = np.zeros(len(start), int)
            rank[short] = random.permutation(len(short)) + 1
            after = leaving[end[short]]
            wins = rank[short] > rank[after]
            rank[after[wins]] = 0  # these are about to be swallowed
            wins &= rank[short] > 0
            end[short[wins]], is_kept[after[wins]] = end[after[wins]], False
            is_kept[short[start[short] == end[short]]] = False
        is_kept &= ~(is_inner[end] & (end[leaving[end]] == start))  # there and straight back
        used, links = np.unique(np.column_stack([start, end])[is_kept], return_inverse=True)
        return Curves(self.points[used], self.normals[used], self.uvs[used], links.reshape(-1, 2))
