"""DBSCAN's neighbourhoods on large data, without lecture 12's table of all n × n distances."""

import numpy as np
from scipy.spatial import KDTree
from sklearn.utils import gen_batches

from patrec.arrays import Indices, Matrix

BLOCK = 256  # samples searched at once, so that memory grows as n and not as n²
MOST_FEATURES_FOR_A_TREE = 10  # with more, a k-d tree can skip almost nothing


class Neighbourhoods:
    """Finds the rows of X that are within `eps` of given rows."""

    def __init__(self, X: Matrix, eps: float) -> None:
        self.eps = eps
        self.tree = KDTree(X) if X.shape[1] <= MOST_FEATURES_FOR_A_TREE else None
        self.centred = X - np.median(X[:BLOCK], axis=0)  # large offsets would spoil the products
        self.squared_lengths = (self.centred**2).sum(axis=1)

    def sizes(self) -> Indices:
        """How many samples each neighbourhood holds."""
        if self.tree is not None:
            return self.tree.query_ball_point(self.tree.data, self.eps, return_length=True)
        blocks = gen_batches(len(self.centred), BLOCK)
        everyone = np.arange(len(self.centred))
        return np.concatenate([self._within(everyone[block]).sum(axis=1) for block in blocks])

    def union(self, rows: Indices) -> Indices:
        """The samples that are in the neighbourhood of any of these rows."""
        reached = rows
        for start in range(0, len(rows), BLOCK):
            reached = np.union1d(reached, self._near(rows[start : start + BLOCK]))
        return reached

    def _near(self, block: Indices) -> Indices:
        if self.tree is None:
            return np.flatnonzero(self._within(block).any(axis=0))
        lists = self.tree.query_ball_point(self.tree.data[block], self.eps, return_sorted=False)
        return np.array(list(set().union(*lists)))

    def _within(self, block: Indices) -> Matrix:
        """Entry (a, b) is true if sample b is a neighbour of block[a]."""
        table = -2 * self.centred[block] @ self.centred.T  # ‖a − b‖², term by term
        table += self.squared_lengths[block, None]
        table += self.squared_lengths
        table[np.arange(len(block)), block] = 0
        # The small excess keeps a distance of exactly eps, whatever the rounding.
        return table <= self.eps**2 * (1 + 1e-9)
