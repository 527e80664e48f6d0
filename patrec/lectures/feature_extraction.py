"""Generated from notebooks/25_feature_extraction.ipynb. Make changes there."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import blas, cho_factor
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted

from patrec.arrays import Labels, Matrix, Vector
from patrec.estimators import Estimator
from patrec.lectures.feature_selection import scatter_matrices
from patrec.lectures.fisher import is_singular, scatter


def sorted_eigen(S: Matrix) -> tuple[Vector, Matrix]:
    """A scatter matrix's eigenvalues, largest first, and its eigenvectors as columns."""
    values, vectors = np.linalg.eigh(S)
    return np.maximum(values[::-1], 0), vectors[:, ::-1]  # rounding can push a zero below zero


def with_fixed_signs(W: Matrix) -> Matrix:
    """The same directions, each turned so that its largest entry is positive."""
    return W * np.sign(W[np.abs(W).argmax(axis=0), np.arange(W.shape[1])])


def principal_axes(X: Matrix, k: int, eigen: Callable = sorted_eigen) -> tuple[Vector, Matrix]:
    """The variances λⱼ (by default all of them), and the first k directions vⱼ as columns."""
    values, V = eigen(scatter(X))
    return values / (len(X) - 1), with_fixed_signs(V[:, :k])


def principal_axes_wide(X: Matrix, k: int, eigen: Callable = sorted_eigen) -> tuple[Vector, Matrix]:
    """As principal_axes, from an n × n matrix: cheaper when d is larger than n."""
    A = X - X.mean(axis=0)
    values, U = eigen(A @ A.T)
    return values / (len(X) - 1), with_fixed_signs(np.linalg.qr(A.T @ U[:, :k])[0])


def lanczos(S: Matrix, k: int) -> tuple[Vector, Matrix]:
    """k large eigenvalues of a symmetric matrix, largest first, and their eigenvectors."""
    trace = np.trace(S) or 1.0
    by_columns = S.T  # the same matrix, in the layout that dsymv can read without copying
    times_S = LinearOperator(S.shape, lambda q: blas.dsymv(1 / trace, by_columns, q), dtype=float)
    start = np.random.default_rng(0).normal(size=len(S))
    m = 2 * k + 20  # once Q has m columns, eigsh restarts from its best directions so far
    values, V = eigsh(times_S, k, which="LA", v0=start, ncv=m, maxiter=30, tol=1e-12)  # LA: largest
    return trace * values[::-1], V[:, ::-1]


def are_leading(S: Matrix, values: Vector, V: Matrix) -> bool:
    """Whether these eigenvalues of S are clear of one another, and above all the others."""
    margin = 1e-9 * values[0]
    test = (V * values) @ V.T  # Σ λⱼvⱼvⱼᵀ
    test -= S
    test[np.diag_indices(len(S))] += values[-1] - margin
    try:
        cho_factor(test.T, lower=True, overwrite_a=True, check_finite=False)  # .T avoids a copy
    except np.linalg.LinAlgError:
        return False
    return bool((np.diff(values) < -margin).all())


def leading_eigen(S: Matrix, k: int) -> tuple[Vector, Matrix]:
    """As sorted_eigen, but it may stop after the first k."""
    if len(S) >= max(300, 20 * k):
        with suppress(ArpackError):  # raised if eigsh does not converge
            values, V = lanczos(S, k)
            if are_leading(S, values, V):
                return values, V
    return sorted_eigen(S)


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Estimator):
    """Principal components: a number of them, enough for a share of the variance, or all (None)."""

    def __init__(self, n_components: int | float | None = None) -> None:
        self.n_components = n_components

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = self._fit_data(X, ensure_min_samples=2)
        if (X[0] == X).all():
            raise ValueError("All the samples are the same, so no direction has any variance.")
        wanted, most = self.n_components, min(X.shape)
        share = wanted if isinstance(wanted, float) and 0 < wanted < 1 else None
        k = most if wanted is None or share else wanted
        if not isinstance(k, int | np.integer) or not 1 <= k <= most:
            raise ValueError(
                f"n_components must be None, a fraction between 0 and 1, or a whole number from 1 "
                f"to min(n_samples, n_features) = {most}; got {wanted!r}."
            )
        axes = principal_axes if len(X) >= X.shape[1] else principal_axes_wide
        variances, W = axes(X, int(k), partial(leading_eigen, k=int(k)))
        total = variances.sum() if len(variances) == most else X.var(axis=0, ddof=1).sum()
        ratios = variances / total
        if share:
            k = min(int(np.searchsorted(ratios.cumsum(), share)) + 1, most)
        self.mean_, self.components_ = X.mean(axis=0), W[:, :k].T.copy()
        self.explained_variance_, self.explained_variance_ratio_ = variances[:k], ratios[:k]
        self.n_components_ = self._n_features_out = k
        return self

    def transform(self, X: ArrayLike) -> Matrix:
        """z = Wᵀ(x − m) for each row."""
        return (self._new_data(X) - self.mean_) @ self.components_.T

    def inverse_transform(self, X: ArrayLike) -> Matrix:
        """The reconstruction m + Wz for each row of components."""
        check_is_fitted(self)
        Z = check_array(X)
        if Z.shape[1] != self.n_components_:
            raise ValueError(f"Give {self.n_components_} components in each row; got {Z.shape[1]}.")
        return self.mean_ + Z @ self.components_


def fisher_axes(X: Matrix, y: Labels, k: int) -> tuple[Vector, Matrix]:
    """The k largest λ with S_b w = λ S_w w, and their directions, scaled so that WᵀS_wW = I."""
    if not np.isfinite(X).all():
        raise ValueError("X holds NaN or infinity. Drop those samples, or fill in their values.")
    most = min(len(np.unique(y)) - 1, X.shape[1])
    if not 1 <= k <= most:
        raise ValueError(f"k must lie between 1 and min(classes − 1, features) = {most}; got {k}.")
    shifted = np.subtract(X, X[0], dtype=float)  # makes a constant feature exactly zero
    S_w, S_b = scatter_matrices(shifted, y)
    if is_singular(S_w):
        raise ValueError("The within-class scatter is singular. Reduce the features by PCA first.")
    whiten = np.linalg.inv(np.linalg.cholesky(S_w))
    values, U = sorted_eigen(whiten @ S_b @ whiten.T)
    return values[:k], with_fixed_signs(whiten.T @ U[:, :k])
