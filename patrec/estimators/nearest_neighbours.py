"""The k-nearest-neighbour rule of lecture 7."""

from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from patrec.arrays import Indices, Labels, Matrix
from patrec.estimators.base import Classifier
from patrec.estimators.neighbour_search import nearest_by_table, nearest_by_tree
from patrec.estimators.singular import is_singular
from patrec.lectures.fisher import scatter
from patrec.lectures.nearest_neighbours import count_votes, unit_rows


class KNearestNeighbors(Classifier):
    """The vote of the k nearest training samples (lecture 7).

    Among equal distances the earlier sample comes first. Among equal votes, the class that sorts
    first wins. Every metric but "mahalanobis" depends on the units of the features.

    Parameters
    ----------
    n_neighbors : int, default=5
        The number k of samples that vote.
    metric : str, default="euclidean"
        "euclidean", "manhattan", "chebyshev", "minkowski", "cosine" or "mahalanobis". The last
        uses the pooled within-class covariance, S_w / (n − c).
    p : float, default=2
        The order of the "minkowski" distance, at least 1.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    samples_ : ndarray of shape (n_samples, n_features)
        The training samples: scaled to length 1 for "cosine", and whitened for "mahalanobis".
    labels_ : ndarray of shape (n_samples,)
        The position of each sample's label in `classes_`.
    order_ : float
        The order p of the Minkowski distance by which `samples_` is searched.
    whitener_ : ndarray of shape (n_features, n_features) or None
        For "mahalanobis", W such that the distance is the Euclidean one between rows of X @ W.
    tree_ : scipy.spatial.KDTree or None
        A k-d tree of `samples_`, if there are few features.

    Examples
    --------
    >>> from patrec import KNearestNeighbors
    >>> X = [[1, 0], [0, 2], [0, 0], [3, 2], [5, 3], [4, 5]]
    >>> rule = KNearestNeighbors(3).fit(X, [1, 1, 1, 2, 2, 2])
    >>> rule.predict([[2, 2]])
    array([1])
    >>> rule.kneighbors([[2, 2]])[1]
    array([[3, 1, 0]])
    """

    samples_: Matrix
    labels_: Indices
    order_: float
    whitener_: Matrix | None
    tree_: KDTree | None

    def __init__(self, n_neighbors: int = 5, metric: str = "euclidean", p: float = 2) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.p = p

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the rows of X and their labels y."""
        orders = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf, "minkowski": self.p}
        self._require_choice("metric", [*orders, "cosine", "mahalanobis"])
        if not (isinstance(self.p, Real) and self.p >= 1):
            raise ValueError(f"p must be a number, at least 1; got {self.p!r}.")
        X, self.labels_ = self._training_data(X, y)
        self._require_count("n_neighbors", len(X))
        self.order_ = orders.get(self.metric, 2)
        self.whitener_ = _whitener(X, self.labels_) if self.metric == "mahalanobis" else None
        self.samples_ = self._mapped(X)
        suits_tree = X.shape[1] <= 7 and self.order_ in (1, 2, np.inf)  # other powers may overflow
        self.tree_ = KDTree(self.samples_) if suits_tree else None
        return self

    def _mapped(self, X: Matrix) -> Matrix:
        if self.whitener_ is not None:
            return X @ self.whitener_
        if self.metric != "cosine":
            return X
        if not np.linalg.norm(X, axis=1).all():
            raise ValueError("A row of zeros has no cosine distance. Drop it, or change metric.")
        return unit_rows(X)  # between unit vectors, ‖a − b‖² = 2(1 − cos θ)

    def kneighbors(self, X: ArrayLike) -> tuple[Matrix, Indices]:
        """The distances and row numbers of each sample's neighbours, nearest first."""
        X = self._mapped(self._new_data(X))
        self._require_count("n_neighbors", len(self.samples_))
        if self.tree_ is None:
            found, neighbours = nearest_by_table(X, self.samples_, self.n_neighbors, self.order_)
        else:
            found, neighbours = nearest_by_tree(X, self.tree_, self.n_neighbors, self.order_)
        return (found**2 / 2 if self.metric == "cosine" else found), neighbours

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Each class's share of the vote."""
        _, neighbours = self.kneighbors(X)
        return count_votes(self.labels_[neighbours], len(self.classes_)) / self.n_neighbors


def _whitener(X: Matrix, y: Labels) -> Matrix:
    """W such that Euclidean distance in X @ W is Mahalanobis distance for the pooled covariance."""
    groups = [X[y == name] for name in np.unique(y)]
    S_w = np.sum([scatter(group) for group in groups], axis=0)
    varies = np.any([np.ptp(group, axis=0) for group in groups], axis=0)
    if not varies.all() or is_singular(S_w):
        raise ValueError(
            "The within-class covariance is singular, so there is no Mahalanobis distance. "
            "Drop constant or redundant features, add samples, or use another metric."
        )
    return np.linalg.inv(np.linalg.cholesky(S_w / (len(X) - len(groups)))).T
