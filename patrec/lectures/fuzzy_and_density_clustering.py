"""Generated from notebooks/12_fuzzy_and_density_clustering.ipynb. Make changes there."""

import warnings
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from sklearn.base import ClusterMixin
from sklearn.exceptions import ConvergenceWarning

from patrec.arrays import Indices, Matrix, Vector
from patrec.estimators import Estimator
from patrec.lectures.em_and_kmeans import Iterative, cluster_means, nearest_centre
from patrec.lectures.nearest_neighbours import squared_distances, squared_distances_to


def memberships(D: Matrix, m: float) -> Matrix:
    """The best uᵢⱼ for squared distances D. Both are c × n, with a column for each sample."""
    U = np.maximum(D, np.finfo(float).tiny)
    np.divide(U.min(axis=0), U, out=U)  # 1 for the nearest centre, and less for the others
    U **= 1 / (m - 1)
    U /= U.sum(axis=0)
    return U


def fuzzy_centres(X: Matrix, U: Matrix, m: float, old: Matrix) -> Matrix:
    """The best centres for memberships U. One that no sample pulls on stays where it was."""
    weights = U**m
    totals = weights.sum(axis=1, keepdims=True)
    return np.divide(weights @ X, totals, out=old.astype(float), where=totals > 0)


class FuzzyRun(NamedTuple):
    centres: Matrix
    U: Matrix
    J: float
    rounds: int
    converged: bool


def fuzzy_c_means(
    X: Matrix, centres: Matrix, m: float = 2, max_iter: int = 1000, settled: float = 1e-12
) -> FuzzyRun:
    """Alternate the two updates from the given centres."""
    X = np.asfortranarray(X)  # the same numbers, stored feature by feature
    to_X = squared_distances_to(X)  # X is prepared once, and only the centres change
    U, rounds, movement = memberships(to_X(centres), m), 0, np.inf
    while rounds < max_iter and movement > settled:
        old, centres = centres, fuzzy_centres(X, U, m, centres)
        U = memberships(to_X(centres), m)
        rounds, movement = rounds + 1, ((centres - old) ** 2).sum()
    J = float((U**m * to_X(centres)).sum())
    return FuzzyRun(centres, U, J, rounds, movement <= settled)


def have_merged(run: FuzzyRun) -> bool:
    """Whether the two closest centres give every sample the same membership, to within 1%."""
    gaps = squared_distances(run.centres, run.centres)
    np.fill_diagonal(gaps, np.inf)
    i, k = np.unravel_index(gaps.argmin(), gaps.shape)
    return bool(i != k) and np.allclose(run.U[i], run.U[k], rtol=0.01, atol=0)


class FuzzyCMeans(ClusterMixin, Iterative):
    """Fuzzy C-means with exponent m > 1. `tol` is relative to X's variance."""

    def __init__(
        self,
        n_clusters: int = 3,
        m: float = 2.0,
        n_init: int = 1,
        max_iter: int = 1000,
        tol: float = 1e-9,
        random_state: int | None = None,
    ) -> None:
        self.n_clusters, self.m, self.n_init = n_clusters, m, n_init
        self.max_iter, self.tol, self.random_state = max_iter, tol, random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        X = self._checked(X, "n_clusters")
        self._require_number("m")
        if self.m <= 1:
            raise ValueError(f"m must be more than 1; got {self.m}. For m = 1, use patrec.KMeans.")
        drawn = self._starts(X, self.n_clusters, None)
        starts = [cluster_means(X, nearest_centre(X, centres), centres) for centres in drawn]
        settled = self.tol * X.var(axis=0).mean()
        runs = (fuzzy_c_means(X, start, self.m, self.max_iter, settled) for start in starts)
        best = min(runs, key=lambda run: run.J)
        self.cluster_centers_, self.membership_, self.objective_ = best.centres, best.U.T, best.J
        self.labels_ = best.U.argmax(axis=0)
        self._record(best.rounds, best.converged)
        if have_merged(best):
            message = f"Some centres have merged at m={self.m}. Lower m, or ask for fewer clusters."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict_membership(self, X: ArrayLike) -> Matrix:
        """Each row's membership in each cluster."""
        X = self._new_data(X)
        return memberships(squared_distances(X, self.cluster_centers_).T, self.m).T

    def predict(self, X: ArrayLike) -> Indices:
        return self.predict_membership(X).argmax(axis=1)


Pairs = tuple[Indices, Indices]


def search_table(X: Matrix, eps: float, rows: Indices, to_X: Callable | None = None) -> Pairs:
    """All (a, b) for which X[b] is within eps of X[rows[a]]."""
    table = squared_distances(X[rows], X) if to_X is None else to_X(X[rows])
    table[np.arange(len(rows)), rows] = 0  # from each sample to itself, whatever the rounding
    within = np.flatnonzero(table <= eps**2 * (1 + 1e-9))
    return np.divmod(within, len(X))  # the row and column of each


def find_core(n: int, search: Callable[[Indices], Pairs], min_samples: int) -> Vector:
    """Whether each of the n samples is a core point."""
    blocks = np.split(np.arange(n), range(256, n, 256))
    return np.concatenate([np.bincount(search(rows)[0]) for rows in blocks]) >= min_samples


def grow_clusters(core: Vector, search: Callable[[Indices], Pairs]) -> Indices:
    """A cluster number for each sample, or −1 for noise."""
    labels, cluster = np.full(len(core), -1), 0
    for seed in np.flatnonzero(core):
        if labels[seed] >= 0:
            continue
        labels[seed], waiting = cluster, np.array([seed])
        while len(waiting):
            _, reached = search(waiting[:256])
            new = np.unique(reached[labels[reached] < 0])
            labels[new] = cluster
            waiting = np.concatenate([waiting[256:], new[core[new]]])
        cluster += 1
    return labels


def search_tree(tree: KDTree, eps: float, rows: Indices) -> Pairs:
    """The same pairs as search_table, from a k-d tree of the samples."""
    pairs = KDTree(tree.data[rows]).sparse_distance_matrix(tree, eps, output_type="ndarray")
    return pairs["i"], pairs["j"]


class DBSCAN(ClusterMixin, Estimator):
    """Clusters as connected dense regions. Noise has the label −1."""

    def __init__(self, eps: float = 0.5, min_samples: int = 5) -> None:
        self.eps, self.min_samples = eps, min_samples

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        X = self._fit_data(X)
        self._require_count("min_samples")
        if not isinstance(self.eps, Real) or not self.eps > 0:
            raise ValueError(f"eps must be a positive distance; got {self.eps!r}.")
        if X.shape[1] <= 10:
            search = partial(search_tree, KDTree(X), self.eps)
        else:
            search = partial(search_table, X, self.eps, to_X=squared_distances_to(X))
        core = find_core(len(X), search, self.min_samples)
        self.core_sample_indices_, self.labels_ = np.flatnonzero(core), grow_clusters(core, search)
        return self
