"""Kernel PCA and spectral clustering, from lecture 33."""

import math
import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.metrics import pairwise_kernels

from patrec.arrays import Matrix
from patrec.estimators.base import Estimator
from patrec.estimators.em_and_kmeans import KMeans
from patrec.lectures import graphs_and_manifolds as lecture

MOST_SAMPLES = 10_000  # at this size, each of several n × n tables takes 800 MB


class PairwiseEstimator(Estimator):
    """A method that takes the eigenvectors of an n × n table."""

    def _samples(self, X: ArrayLike) -> Matrix:
        X = self._fit_data(X, ensure_min_samples=2)
        if len(X) > MOST_SAMPLES:
            raise ValueError(
                f"{type(self).__name__} compares every pair of samples, so it takes at most "
                f"{MOST_SAMPLES:,}; got {len(X):,}. Fit it on a random part of them."
            )
        if (X[0] == X).all():
            raise ValueError("All the samples are the same, so there is nothing to compare.")
        return X


class KernelPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, PairwiseEstimator):
    """Principal components of a kernel's features, which are curved in x (lecture 33).

    Standardise the features if their units differ. The time grows as n³, and n is at most 10,000.

    Parameters
    ----------
    n_components : int, default=2
        The number q of components. One whose eigenvalue is zero is 0 for every sample.
    kernel : "rbf", "poly" or "linear", default="rbf"
        exp(−γ‖x − z‖²), (γ xᵀz + coef0) to the power `degree`, or xᵀz.
    gamma : float or None, default=None
        γ. None takes 1 divided by the sum of the variances of the features.
    degree : int, default=3
        The degree of the polynomial kernel.
    coef0 : float, default=1.0
        The constant in the polynomial kernel, 0 or more.

    Attributes
    ----------
    eigenvalues_ : ndarray of shape (q,)
        The largest eigenvalues of the double-centred Gram matrix.
    embedding_ : ndarray of shape (n_samples, q)
        The components of the training samples. In each, the entry of largest size is positive.
    gamma_ : float
        The γ that was used.

    Examples
    --------
    >>> from patrec import KernelPCA
    >>> model = KernelPCA(1, kernel="poly", gamma=1, degree=2, coef0=0).fit([[-1], [1], [2]])
    >>> model.eigenvalues_, model.embedding_.ravel()
    (array([6.]), array([-1., -1.,  2.]))
    >>> model.transform([[3]])
    array([[7.]])
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        kernel: str = "rbf",
        gamma: float | None = None,
        degree: int = 3,
        coef0: float = 1.0,
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find the components of the rows of X. Labels are ignored."""
        X = self._samples(X)
        self._check_parameters(len(X))
        self.gamma_ = float(self.gamma or 1 / X.var(axis=0).sum())
        # Moving the origin changes only the polynomial kernel's components, and it saves digits.
        self._origin = np.zeros(X.shape[1]) if self.kernel == "poly" else X.mean(axis=0)
        self._training = X - self._origin
        self._K = self._gram(X)
        values, Z = lecture.coordinates(self._K, self.n_components)
        is_real = values > 10 * len(X) * np.finfo(float).eps * abs(self._K).max()  # not rounding
        self.eigenvalues_, self.embedding_ = values * is_real, Z * is_real
        self._n_features_out = self.n_components
        return self

    def _check_parameters(self, n: int) -> None:
        self._require_count("n_components", n)
        self._require_choice("kernel", ["rbf", "poly", "linear"])
        self._require_count("degree")
        if self.gamma is not None:
            self._require_positive("gamma")
        self._require_non_negative("coef0")

    def _gram(self, X: Matrix) -> Matrix:
        """Lecture 16's `gram`, by a library call that is faster when features are many."""
        settings = {"gamma": self.gamma_, "degree": self.degree, "coef0": self.coef0}
        with np.errstate(over="ignore"):
            K = pairwise_kernels(
                X - self._origin, self._training, self.kernel, filter_params=True, **settings
            )
        if not np.isfinite(K).all():
            raise ValueError("The kernel's values are too large. Scale X, or lower the degree.")
        return K

    def transform(self, X: ArrayLike) -> Matrix:
        """The components of each row."""
        K_new = self._gram(self._new_data(X))
        divisors = np.where(self.eigenvalues_ > 0, self.eigenvalues_, 1)
        return lecture.new_coordinates(K_new, self._K, divisors, self.embedding_)

    def fit_transform(self, X: ArrayLike, y: object = None) -> Matrix:
        """Fit, and return the components of the training samples."""
        return self.fit(X).embedding_.copy()


class SpectralClustering(ClusterMixin, PairwiseEstimator):
    """Clusters of any shape, from a small normalised cut of the neighbour graph (lecture 33).

    Two samples are joined, with weight 1, if either is among the other's nearest neighbours.
    Standardise the features if their units differ. The time grows as n³, and n is at most 10,000.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of clusters, c.
    n_neighbors : int or None, default=None
        The number k of neighbours, not counting the sample itself. None takes 10, or about √n if
        there are fewer than 100 samples.
    random_state : int or None, default=None
        The seed for the starts of K-means.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        The cluster of each sample, numbered from 0.
    affinity_matrix_ : ndarray of shape (n_samples, n_samples)
        The weights W.
    eigenvalues_ : ndarray of shape (n_samples,)
        The eigenvalues of the normalised Laplacian, smallest first.

    Examples
    --------
    >>> from patrec import SpectralClustering
    >>> model = SpectralClustering(2, random_state=0).fit([[0], [1], [2], [7], [8], [9]])
    >>> model.labels_ == model.labels_[0]
    array([ True,  True,  True, False, False, False])
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        n_neighbors: int | None = None,
        random_state: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Cluster the rows of X. Labels are ignored."""
        X = self._samples(X)
        self._require_count("n_clusters", len(X))
        joined = lecture.neighbour_graph(cdist(X, X), self._neighbours(len(X)))
        pieces, _ = connected_components(joined)
        if pieces > self.n_clusters > 1:
            message = (
                f"The graph has {pieces} separate pieces, so their grouping into "
                f"{self.n_clusters} clusters is arbitrary. Raise n_neighbors or n_clusters."
            )
            warnings.warn(message, stacklevel=2)
        self.affinity_matrix_ = joined.astype(float)
        self.eigenvalues_, F = lecture.spectral_features(self.affinity_matrix_, self.n_clusters)
        self.labels_ = KMeans(self.n_clusters, random_state=self.random_state).fit(F).labels_
        return self

    def _neighbours(self, n: int) -> int:
        if self.n_neighbors is None:
            return min(10, math.isqrt(n))
        self._require_count("n_neighbors")
        if self.n_neighbors >= n - 1:
            raise ValueError(
                f"n_neighbors={self.n_neighbors} joins all the {n} samples to each other, so the "
                "graph shows no clusters. Lower n_neighbors."
            )
        return self.n_neighbors
