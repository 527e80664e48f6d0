"""What K-means, EM and fuzzy C-means share: good starts, and checks on their common options."""

import warnings

import numpy as np
from numpy.typing import ArrayLike
from sklearn.cluster import kmeans_plusplus
from sklearn.exceptions import ConvergenceWarning

from patrec.arrays import Matrix
from patrec.estimators.base import Estimator
from patrec.lectures.em_and_kmeans import random_centres


def spread_out_centres(X: Matrix, c: int, rng: np.random.Generator) -> Matrix:
    """c different rows of X, drawn by K-means++.

    Students write this in homework 3, so no lecture holds it, and scikit-learn's is used.
    """
    centred = X - X.mean(axis=0)  # scikit-learn's distances lose digits far from the origin
    _, rows = kmeans_plusplus(centred, c, random_state=int(rng.integers(2**32)))
    all_differ = len({tuple(row) for row in X[rows].tolist()}) == c
    return X[rows] if all_differ else random_centres(X, c, rng)


class Restarted(Estimator):
    """A method that improves `n_init` starts, for up to `max_iter` rounds each."""

    def _checked(self, X: ArrayLike, count: str) -> Matrix:
        """The training samples. `count` names the parameter that gives the number of clusters."""
        X = self._fit_data(X, order="C")
        self._require_count(count, len(X))
        self._require_count("n_init")
        self._require_count("max_iter")
        self._require_non_negative("tol")
        return X

    def _record(self, rounds: int, converged: bool) -> None:
        self.n_iter_, self.converged_ = rounds, bool(converged)
        if not converged:
            message = f"{type(self).__name__} did not converge in {rounds} rounds. Raise max_iter."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
