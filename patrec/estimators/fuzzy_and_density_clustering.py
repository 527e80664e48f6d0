"""Fuzzy C-means and DBSCAN, from lecture 12."""

import warnings
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin
from sklearn.exceptions import ConvergenceWarning

from patrec.arrays import Indices, Matrix
from patrec.estimators.base import Estimator
from patrec.estimators.neighbourhoods import Neighbourhoods
from patrec.estimators.restarts import Restarted, spread_out_centres
from patrec.lectures.em_and_kmeans import cluster_means, distance_table, nearest_centre
from patrec.lectures.fuzzy_and_density_clustering import (
    FuzzyRun,
    fuzzy_c_means,
    grow_clusters,
    memberships,
)


class FuzzyCMeans(ClusterMixin, Restarted):
    """Clusters that share each sample, by its distances from their centres (lecture 12).

    `fit` warns if two centres have merged, which happens when `m` is too large for the data.

    Parameters
    ----------
    n_clusters : int, default=3
        The number of clusters, c.
    m : float, default=2.0
        The fuzzy exponent, more than 1. Near 1, the clusters are those of K-means.
    n_init : int, default=1
        The number of starts, each by K-means++. The run with the smallest criterion is kept.
    max_iter : int, default=1000
        The largest number of rounds in a run.
    tol : float, default=1e-9
        A run stops when the centres' total squared movement in a round is at most `tol` times the
        mean variance of the features.
    random_state : int or None, default=None
        The seed for the starts.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        The centres.
    membership_ : ndarray of shape (n_samples, n_clusters)
        The memberships of the training samples. This is the transpose of the lecture's U.
    labels_ : ndarray of shape (n_samples,)
        The cluster in which each training sample has its largest membership.
    objective_ : float
        The criterion Jₘ.
    n_iter_ : int
        The number of rounds in the best run.
    converged_ : bool
        Whether that run stopped by `tol`.

    Examples
    --------
    >>> from patrec import FuzzyCMeans
    >>> model = FuzzyCMeans(2, random_state=0).fit([[0], [1], [9], [10]])
    >>> model.predict_membership([[5]]).round(2)
    array([[0.5, 0.5]])
    """

    def __init__(
        self,
        n_clusters: int = 3,
        m: float = 2.0,
        n_init: int = 1,
        max_iter: int = 1000,
        tol: float = 1e-9,
        random_state: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.m = m
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X."""
        X = self._checked(X, "n_clusters")
        self._require_non_negative("m")
        if self.m <= 1:
            raise ValueError(f"m must be more than 1; got {self.m}. For m = 1, use patrec.KMeans.")
        rng, settled = np.random.default_rng(self.random_state), self.tol * X.var(axis=0).mean()
        starts = [self._start(X, rng) for _ in range(self.n_init)]
        runs = (fuzzy_c_means(X, start, self.m, self.max_iter, settled) for start in starts)
        best = min(runs, key=lambda run: run.J)
        self.cluster_centers_, self.membership_, self.objective_ = best.centres, best.U.T, best.J
        self.labels_ = best.U.argmax(axis=0)
        self._record(best.rounds, best.converged)
        if _have_merged(best):
            message = f"Some centres have merged at m={self.m}. Lower m, or ask for fewer clusters."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def _start(self, X: Matrix, rng: np.random.Generator) -> Matrix:
        # For large m, a centre that lies on a sample is held there. A round of K-means frees it.
        centres = spread_out_centres(X, self.n_clusters, rng)
        return cluster_means(X, nearest_centre(X, centres), centres)

    def predict_membership(self, X: ArrayLike) -> Matrix:
        """Each row's membership in each cluster."""
        X = self._new_data(X)
        return memberships(distance_table(self.cluster_centers_, X), self.m).T

    def predict(self, X: ArrayLike) -> Indices:
        """The cluster with the largest membership, for each row."""
        return self.predict_membership(X).argmax(axis=1)


def _have_merged(run: FuzzyRun) -> bool:
    """Whether the two closest centres give every sample the same membership, to within 1%."""
    gaps = distance_table(run.centres, run.centres)
    np.fill_diagonal(gaps, np.inf)
    i, k = np.unravel_index(gaps.argmin(), gaps.shape)
    return bool(i != k) and np.allclose(run.U[i], run.U[k], rtol=0.01, atol=0)


class DBSCAN(ClusterMixin, Estimator):
    """Clusters as connected dense regions, with outliers marked as noise (lecture 12).

    Parameters
    ----------
    eps : float, default=0.5
        The radius ε of a neighbourhood, in the units of the features.
    min_samples : int, default=5
        MinPts: how many samples a core point has in its neighbourhood, counting itself.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        The cluster of each sample, numbered from 0. Noise has the label −1.
    core_sample_indices_ : ndarray
        The row numbers of the core points.

    Examples
    --------
    >>> from patrec import DBSCAN
    >>> model = DBSCAN(eps=1, min_samples=3).fit([[0], [1], [2], [3], [6], [10], [11], [12]])
    >>> model.labels_
    array([ 0,  0,  0,  0, -1,  1,  1,  1])
    """

    def __init__(self, eps: float = 0.5, min_samples: int = 5) -> None:
        self.eps = eps
        self.min_samples = min_samples

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X."""
        X = self._fit_data(X)
        self._require_count("min_samples")
        if not isinstance(self.eps, Real) or not self.eps > 0:
            raise ValueError(f"eps must be a positive distance; got {self.eps!r}.")
        neighbourhoods = Neighbourhoods(X, float(self.eps))
        core = neighbourhoods.sizes() >= self.min_samples
        self.core_sample_indices_ = np.flatnonzero(core)
        self.labels_ = grow_clusters(core, neighbourhoods.union)
        return self
