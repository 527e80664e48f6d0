"""The logistic and softmax regression of lecture 28."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning

from patrec.arrays import Array, Indices, Matrix, Vector
from patrec.estimators.base import Classifier
from patrec.lectures import logistic_regression as lecture
from patrec.lectures.normal_discriminants import posteriors
from patrec.lectures.perceptron import augment

OUT_OF_STEPS = 1  # the status with which SciPy's L-BFGS-B reports that


class LogisticRegression(Classifier):
    """A linear classifier that gives posterior probabilities (lecture 28).

    With more than two classes it is softmax regression. The penalty depends on the units of the
    features, so standardise them if their units differ.

    Parameters
    ----------
    C : float, default=1.0
        1/λ, where λ is the strength of the penalty on the weights. A small C is a strong penalty.
    max_iter : int, default=1000
        The largest number of steps.
    tol : float, default=1e-7
        The steps stop when no component of the mean loss's gradient is larger than this.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    coef_ : ndarray of shape (n_classes, n_features)
        The weights. With two classes there is one row, for the log odds of `classes_[1]`.
    intercept_ : ndarray of shape (n_classes,)
        The biases; with two classes, one.
    n_iter_ : int
        The number of steps.

    Examples
    --------
    >>> from patrec import LogisticRegression
    >>> model = LogisticRegression().fit([[0], [2], [3], [-1], [1]], [1, 1, 1, 0, 0])
    >>> model.predict([[-2], [4]])
    array([0, 1])
    >>> model.predict_proba([[1]]).round(1)
    array([[0.4, 0.6]])
    """

    def __init__(self, C: float = 1.0, *, max_iter: int = 1000, tol: float = 1e-7) -> None:
        self.C = C
        self.max_iter = max_iter
        self.tol = tol

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the weights with the least penalised loss."""
        self._require_positive("C")
        self._require_positive("tol")
        self._require_count("max_iter")
        X, y = self._training_data(X, y)
        mean = X.mean(axis=0)  # the bias has no penalty, so centring changes nothing else
        A = self._minimise(augment(X - mean), y)
        self.coef_ = A[1:].T
        self.intercept_ = A[0] - self.coef_ @ mean
        return self

    def _objective(self, A: Matrix, X_hat: Matrix, y: Indices) -> tuple[float, Matrix]:
        """The loss with its penalty, and the gradient. A has a column for each score."""
        if len(self.classes_) == 2:
            loss = lecture.loss(A[:, 0], X_hat, y)
            gradient = lecture.gradient(A[:, 0], X_hat, y)[:, None]
        else:
            loss = lecture.softmax_loss(A, X_hat, y)
            gradient = lecture.softmax_gradient(A, X_hat, y)
        penalty = lecture.penalty_gradient(A, 1 / self.C)
        return loss + (penalty * A).sum() / 2, gradient + penalty

    def _minimise(self, X_hat: Matrix, y: Indices) -> Matrix:
        n, columns = len(y), 1 if len(self.classes_) == 2 else len(self.classes_)
        # The optimiser works in units in which the loss curves about equally along every weight.
        curvature = (X_hat**2).sum(axis=0) + lecture.penalty_gradient(
            np.ones(X_hat.shape[1]), 4 / self.C
        )
        unit = np.sqrt(n / curvature)[:, None]

        def objective(flat: Vector) -> tuple[float, Vector]:
            loss, gradient = self._objective(unit * flat.reshape(-1, columns), X_hat, y)
            return loss / n, (unit * gradient).ravel() / n

        options = {"maxiter": self.max_iter, "gtol": self.tol, "ftol": 0}
        start = np.zeros(len(unit) * columns)
        found = minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
        self.n_iter_ = found.nit
        if found.status == OUT_OF_STEPS:
            message = (
                f"The weights had not settled after {found.nit} steps. Standardise the features, "
                "lower C, or raise max_iter."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return unit * found.x.reshape(-1, columns)

    def decision_function(self, X: ArrayLike) -> Array:
        """Each class's score; with two classes, only the log odds of `classes_[1]`."""
        G = self._new_data(X) @ self.coef_.T + self.intercept_
        return G[:, 0] if len(self.classes_) == 2 else G

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """An estimate of P(ωᵢ | x) for each row."""
        G = self.decision_function(X)
        return posteriors(np.column_stack([np.zeros(len(G)), G]) if G.ndim == 1 else G)
