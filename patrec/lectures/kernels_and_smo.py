"""Generated from notebooks/16_kernels_and_smo.ipynb. Make changes there."""

import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from patrec.arrays import Matrix, Vector
from patrec.estimators import TwoClassClassifier
from patrec.lectures.linear_svm import bias
from patrec.lectures.nearest_neighbours import squared_distances_to


def gaussian_to(B: Matrix, gamma: float) -> Callable[[Matrix], Matrix]:
    """The function that takes A to exp(−γ‖a − b‖²), for its rows a and the rows b of B."""
    to_B = squared_distances_to(B)
    return lambda A: np.exp(-gamma * to_B(A))


def gram(
    A: Matrix, B: Matrix, kernel: str = "rbf", gamma: float = 1, degree: int = 3, coef0: float = 0
) -> Matrix:
    """k(a, b) for every row a of A (down) and every row b of B (across)."""
    A, B = np.asarray(A, dtype=float), np.asarray(B, dtype=float)  # integers could wrap round
    match kernel:
        case "linear":
            return A @ B.T
        case "poly":
            return (gamma * (A @ B.T) + coef0) ** degree
        case "rbf":
            return gaussian_to(B, gamma)(A)
    raise ValueError(f"kernel must be 'linear', 'poly' or 'rbf'; got {kernel!r}.")


def allowed(a_i: float, a_j: float, same_class: bool, C: float) -> tuple[float, float]:
    """The limits L and H on the new αⱼ."""
    if same_class:
        return max(0, a_i + a_j - C), min(C, a_i + a_j)
    return max(0, a_j - a_i), min(C, C + a_j - a_i)


def pair_step(
    a_i: float, a_j: float, y_i: float, y_j: float, difference: float, eta: float, C: float
) -> list[float]:
    """The best αᵢ and αⱼ with the others held still; `difference` is Eᵢ − Eⱼ."""
    L, H = allowed(a_i, a_j, y_i == y_j, C)
    new_j = min(max(a_j + y_j * difference / max(eta, 1e-100), L), H)
    new_i = a_i + y_i * y_j * (a_j - new_j)
    dust = 1e-13 * (a_i + a_j + new_j)  # land exactly on a bound, despite rounding
    return [0 if a < dust else C if a > C - dust else a for a in (new_i, new_j)]


def partner(
    i: int, E: Vector, alpha: Vector, free: Vector, y: Vector, C: float, tol: float
) -> int | None:
    """Platt's second choice for the violator i, or None if no sample can help it."""
    slope = E - E[i] if E[i] < 0 else E[i] - E
    j = int((slope * free).argmax())
    if free[j] and slope[j] > tol:
        return j
    has_room = np.where(y * E[i] < 0, alpha > 0, alpha < C)
    helpers = np.flatnonzero(has_room & (slope > tol))
    return helpers[np.searchsorted(helpers, i) % len(helpers)] if len(helpers) else None


def smo(row: Callable[[int], Vector], y: Vector, C: float, tol: float = 1e-3) -> Iterator[Vector]:
    """Yield α (the same array, updated) after each step, until the KKT conditions hold."""
    alpha, E, free = np.zeros(len(y)), -1.0 * y, np.zeros(len(y), dtype=bool)
    sweep_all = True
    while True:
        moved = False
        for i in range(len(y)) if sweep_all else np.flatnonzero(free).tolist():
            violates = (y[i] * E[i] < -tol and alpha[i] < C) or (y[i] * E[i] > tol and alpha[i] > 0)
            if not violates or (j := partner(i, E, alpha, free, y, C, tol)) is None:
                continue
            K_i, K_j = row(i), row(j)
            eta = K_i[i] + K_j[j] - 2 * K_i[j]
            a_i, a_j = pair_step(alpha[i], alpha[j], y[i], y[j], E[i] - E[j], eta, C)
            E += y[i] * (a_i - alpha[i]) * K_i + y[j] * (a_j - alpha[j]) * K_j
            alpha[i], alpha[j], free[i], free[j] = a_i, a_j, 0 < a_i < C, 0 < a_j < C
            E -= E[i] if free[i] else E[j] if free[j] else (E[i] + E[j]) / 2  # the new bias
            moved = True
            yield alpha
        if sweep_all and not moved:
            return
        sweep_all = not moved


def kernel_rows(
    X: Matrix,
    k: Callable[[Matrix, Matrix], Matrix],
    room: int = 25_000_000,
    to_X: Callable[[Matrix], Matrix] | None = None,
) -> Callable[[int], Vector]:
    """A function from i to row i of the Gram matrix, which stores at most `room` numbers."""
    if len(X) ** 2 <= room:
        return k(X, X).__getitem__

    @lru_cache(maxsize=room // len(X))
    def row(i: int) -> Vector:
        return k(X, X[i : i + 1])[:, 0] if to_X is None else to_X(X[i : i + 1])[0]

    return row


class SVM(TwoClassClassifier):
    """A soft-margin support vector machine with a "linear", "poly" or "rbf" kernel, by SMO."""

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        tol: float = 1e-3,
        max_iter: int = 1_000_000,
    ) -> None:
        self.C, self.kernel, self.gamma, self.degree, self.coef0 = C, kernel, gamma, degree, coef0
        self.tol, self.max_iter = tol, max_iter

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._check_parameters()
        X, y = self._training_data(X, y)
        signs = 2.0 * y - 1
        spread = X.var(axis=0).sum() if self.kernel == "rbf" else X.shape[1] * X.var()
        self.gamma_ = 1 / (spread or 1) if self.gamma == "scale" else self.gamma
        self._centre = X.mean(axis=0) if self.kernel == "linear" else 0
        alpha = self._solve(X - self._centre, signs)
        self.support_ = np.flatnonzero(alpha)
        self.support_vectors_ = X[self.support_]
        self.dual_coef_ = np.array([(alpha * signs)[self.support_]])
        self.intercept_ = np.array([bias(alpha, signs, self._project(X), self.C)])
        return self

    def decision_function(self, X: ArrayLike) -> Vector:
        """g(x) = Σ αᵢyᵢ k(xᵢ, x) + w₀ for each row."""
        return self._project(self._new_data(X)) + self.intercept_[0]

    def _solve(self, X: Matrix, signs: Vector) -> Vector:
        to_X = gaussian_to(X, float(self.gamma_)) if self.kernel == "rbf" else None
        steps = smo(kernel_rows(X, self._gram, to_X=to_X), signs, self.C, self.tol)
        self.n_iter_ = 0
        for latest in islice(steps, self.max_iter):
            self.n_iter_, alpha = self.n_iter_ + 1, latest
        alpha = alpha.copy()  # since a further step would change it
        if next(steps, None) is not None:  # SMO wants another step
            advice = "Standardise the features, lower C, or raise max_iter."
            message = f"SMO stopped unconverged at max_iter={self.max_iter}. {advice}"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return alpha

    def _project(self, X: Matrix) -> Vector:
        blocks = np.split(X, range(1000, len(X), 1000))
        kept = self.support_vectors_ - self._centre
        return np.hstack([self._gram(block, kept) @ self.dual_coef_[0] for block in blocks])

    def _gram(self, A: Matrix, B: Matrix) -> Matrix:
        K = gram(A, B, self.kernel, float(self.gamma_), self.degree, self.coef0)
        if not np.isfinite(K).all():
            raise ValueError("The kernel overflowed. Standardise the features, or lower degree.")
        return K

    def _check_parameters(self) -> None:
        self._require_choice("kernel", ["linear", "poly", "rbf"])
        self._require_count("degree")
        self._require_count("max_iter")
        gamma = 1 if self.gamma == "scale" else self.gamma
        for name, value, top in [
            ("C", self.C, np.inf),
            ("gamma", gamma, np.inf),
            ("tol", self.tol, 1),
        ]:
            if not (isinstance(value, Real) and 0 < float(value) < top):
                raise ValueError(f"{name} must be a number above 0 and below {top}; got {value!r}.")
        if self.kernel == "poly" and not self.coef0 >= 0:
            raise ValueError(f"coef0={self.coef0} breaks Mercer's condition. Make it at least 0.")
