"""Generated from notebooks/06_perceptron.ipynb. Make changes there."""

import warnings
from collections.abc import Iterator
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import ddot
from sklearn.exceptions import ConvergenceWarning

from patrec.arrays import Labels, Matrix, Vector
from patrec.estimators import TwoClassClassifier


def augment(X: Matrix) -> Matrix:
    """Put a 1 in front of each sample."""
    return np.column_stack([np.ones(len(X)), X])


def sign_normalise(X: Matrix, positive: Labels) -> Matrix:
    """Z: the augmented samples, negated where `positive` (membership of ω₁) is false."""
    return np.where(positive, 1.0, -1.0)[:, None] * augment(X)


def perceptron_criterion(a: Vector, Z: Matrix) -> float:
    """J_p(a): the sum of −aᵀz over the misclassified rows of Z."""
    return np.maximum(-(Z @ a), 0).sum()


def perceptron_gradient(a: Vector, Z: Matrix) -> Vector:
    """∇J_p(a): minus the sum of the misclassified rows of Z."""
    return -Z[Z @ a <= 0].sum(axis=0)


def epoch(a: Vector, Z: Matrix, batch_size: int = 1, eta: float = 1.0) -> Iterator[Vector]:
    """The weights after each correction in one pass through the rows of Z."""
    start, stretch = 0, batch_size * max(1, 128 // batch_size)
    while start < len(Z):
        rows = Z[start : start + stretch]
        wrong = (rows.dot(a) <= 0.0).nonzero()[0]
        if len(wrong) == 0:
            start += stretch
            continue
        first = wrong.item(0) // batch_size * batch_size  # where the first wrong batch begins
        end = first + batch_size
        if batch_size == 1:
            if len(wrong) > 20:  # crowded: walk on to the end of the stretch
                end = len(rows)
            for i, z in enumerate(rows[first:end]):
                if i == 0 or ddot(z, a) <= 0:  # the first is known to be wrong
                    a = a + eta * z
                    yield a
        else:
            a = a - eta * perceptron_gradient(a, rows[first:end])
            yield a
        start += end


class LinearRule(TwoClassClassifier):
    """A two-class rule g(x) = wᵀx + w₀, whose subclasses say how to find a = (w₀, w)."""

    def _set_weights(self, a: Vector) -> None:
        self.intercept_, self.coef_ = a[:1], a[None, 1:]

    def decision_function(self, X: ArrayLike) -> Vector:
        """g(x) = wᵀx + w₀ for each row."""
        return self._new_data(X) @ self.coef_[0] + self.intercept_[0]


class Perceptron(LinearRule):
    """The perceptron. `batch_size` is 1 for stochastic descent, and None for batch descent."""

    def __init__(
        self,
        batch_size: int | None = 1,
        eta0: float = 1.0,
        max_iter: int = 1000,
        shuffle: bool = True,
        random_state: int | None = 0,
    ) -> None:
        self.batch_size = batch_size
        self.eta0 = eta0
        self.max_iter = max_iter
        self.shuffle = shuffle
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._require_count("max_iter")
        if self.batch_size is not None:
            self._require_count("batch_size")
        if not (isinstance(self.eta0, Real) and 0 < self.eta0 < np.inf):
            raise ValueError(f"eta0 must be a positive number; got {self.eta0!r}.")
        X, y = self._training_data(X, y)
        Z, rng = sign_normalise(X, y == 1), np.random.default_rng(self.random_state)
        a, self.n_iter_, self.n_updates_, self.converged_ = np.zeros(Z.shape[1]), 0, 0, False
        while not self.converged_ and self.n_iter_ < self.max_iter:
            rows = Z.take(rng.permutation(len(Z)), axis=0) if self.shuffle else Z
            for corrected in epoch(a, rows, self.batch_size or len(Z), self.eta0):
                a = corrected
                self.n_updates_ += 1
            self.n_iter_ += 1
            self.converged_ = bool((Z @ a > 0).all())
        if not self.converged_:
            message = (
                f"Mistakes remain after {self.max_iter} epochs. Standardise the features, raise "
                "max_iter, or ask patrec.HoKashyap whether the classes are separable."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self._set_weights(a)
        return self
