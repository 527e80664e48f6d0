"""The Parzen classifier of lecture 21."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.metrics.pairwise import euclidean_distances

from patrec.arrays import Matrix, Vector
from patrec.estimators.base import Classifier
from patrec.estimators.neighbour_search import row_blocks
from patrec.lectures.density_estimation import log_parzen_from_distances


class ParzenClassifier(Classifier):
    """The Bayes rule with a Parzen estimate of each class's density (lecture 21).

    One width serves all the features, so standardise them if their units differ. Where no box
    reaches, the posteriors are the priors.

    Parameters
    ----------
    bandwidth : float or None, default=None
        The width h; for a box, its side. None gives the rule of thumb σ n^(−1/(d+4)), where σ is
        the standard deviation within the classes and n is the mean size of a class. The box and
        the exponential window are then scaled to have the Gaussian window's standard deviation.
    kernel : str, default="gaussian"
        The window: "gaussian", "exponential" or "box".

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    groups_ : list of ndarray
        The training samples of each class.
    priors_ : ndarray of shape (n_classes,)
        Each class's share of the training samples.
    bandwidth_ : float
        The width that is used.

    Examples
    --------
    >>> from patrec import ParzenClassifier
    >>> rule = ParzenClassifier(bandwidth=2).fit([[1], [2], [2.5], [4], [7]], [1, 1, 1, 2, 2])
    >>> rule.predict_proba([[3.5]]).round(3)
    array([[0.639, 0.361]])
    """

    def __init__(self, bandwidth: float | None = None, kernel: str = "gaussian") -> None:
        self.bandwidth = bandwidth
        self.kernel = kernel

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the rows of X by their labels y, and choose the width."""
        self._require_choice("kernel", ["gaussian", "exponential", "box"])
        h = self.bandwidth
        if h is not None:
            self._require_positive("bandwidth")
        X, y = self._training_data(X, y)
        self.groups_ = [X[y == i] for i in range(len(self.classes_))]
        self.priors_ = np.bincount(y) / len(y)
        self.bandwidth_ = _rule_of_thumb(self.groups_, self.kernel) if h is None else float(h)
        return self

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """The estimated posterior of each class."""
        X = self._new_data(X)
        logs = np.column_stack([self._log_density(X, group) for group in self.groups_])
        logs[np.isneginf(logs).all(axis=1)] = 0
        return softmax(logs + np.log(self.priors_), axis=1)

    def _log_density(self, X: Matrix, samples: Matrix) -> Vector:
        """The lecture's `log_parzen`, with the distances from a library, a block at a time."""
        centre = samples.mean(axis=0)  # euclidean_distances loses digits far from the origin
        centred, result = samples - centre, np.empty(len(X))
        for rows in row_blocks(len(X), len(samples), 2**18):
            if self.kernel == "box":
                table = cdist(X[rows], samples, "chebyshev")
            else:
                table = euclidean_distances(X[rows] - centre, centred)
            result[rows] = log_parzen_from_distances(
                table, X.shape[1], self.bandwidth_, self.kernel
            )
        return result


def _rule_of_thumb(groups: list[Matrix], kernel: str) -> float:
    """σ n^(−1/(d+4)) for a typical class, over the window's standard deviation along one axis."""
    n, d = np.mean([len(group) for group in groups]), groups[0].shape[1]
    sigma = np.vstack([group - group.mean(axis=0) for group in groups]).std()
    sigma = sigma or np.vstack(groups).std(axis=0).mean() or 1.0  # if no class has any spread
    spread = {"gaussian": 1, "box": 12**-0.5, "exponential": (d + 1) ** 0.5}[kernel]
    return float(sigma * n ** (-1 / (d + 4)) / spread)
