"""K-means and the Gaussian mixture of lecture 11."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin, DensityMixin
from sklearn.exceptions import ConvergenceWarning

from patrec.arrays import Indices, Matrix, Vector
from patrec.estimators.restarts import Restarted, spread_out_centres
from patrec.lectures.em_and_kmeans import (
    EMRun,
    e_step,
    em,
    k_means,
    m_step,
    nearest_centre,
    random_centres,
    sum_of_squared_errors,
)
from patrec.lectures.gaussian_mixtures import Mixture

STARTS = {"k-means++": spread_out_centres, "random": random_centres}


class KMeans(ClusterMixin, Restarted):
    """Clusters around centres, with a small sum of squared errors J (lecture 11).

    K-means finds a local minimum, so `fit` tries several starts and keeps the smallest J.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of clusters, c.
    init : "k-means++", "random" or array of shape (n_clusters, n_features), default="k-means++"
        The starting centres. "k-means++" draws samples that tend to be far apart, and "random"
        draws any different samples. An array gives one run, from those centres.
    n_init : int, default=10
        The number of starts.
    max_iter : int, default=300
        The largest number of rounds in a run.
    tol : float, default=1e-4
        A run stops when the centres' total squared movement in a round is at most `tol` times the
        mean variance of the features.
    random_state : int or None, default=None
        The seed for the starts.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        The centres.
    labels_ : ndarray of shape (n_samples,)
        The cluster of each training sample, numbered from 0.
    inertia_ : float
        The sum of squared errors, J.
    n_iter_ : int
        The number of rounds in the best run.
    converged_ : bool
        Whether that run stopped by `tol`.

    Examples
    --------
    >>> from patrec import KMeans
    >>> X = [[0, 0], [2, 0], [4, 4], [6, 2], [8, 6]]
    >>> model = KMeans(2, init=X[:2]).fit(X)
    >>> model.labels_, model.inertia_
    (array([0, 0, 1, 1, 1]), 18.0)
    """

    def __init__(
        self,
        n_clusters: int = 8,
        init: str | ArrayLike = "k-means++",
        n_init: int = 10,
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X."""
        X = self._checked(X, "n_clusters")
        settled = self.tol * X.var(axis=0).mean()
        runs = (k_means(X, start, self.max_iter, settled) for start in self._starts(X))
        best = min(runs, key=lambda run: run.J)
        self.cluster_centers_, self.labels_, self.inertia_ = best.centres, best.labels, best.J
        self._record(best.rounds, best.converged)
        if empty := self.n_clusters - np.count_nonzero(np.bincount(best.labels)):
            message = f"{empty} of the clusters ended empty. Try other starts, or fewer clusters."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def _starts(self, X: Matrix) -> list[Matrix]:
        if isinstance(self.init, str):
            self._require_choice("init", STARTS)
            rng = np.random.default_rng(self.random_state)
            return [STARTS[self.init](X, self.n_clusters, rng) for _ in range(self.n_init)]
        shape = (self.n_clusters, X.shape[1])
        if np.shape(self.init) != shape or not np.isfinite(self.init).all():
            raise ValueError(f"Give starting centres as finite numbers, in an array of {shape=}.")
        return [np.array(self.init, dtype=float)]

    def predict(self, X: ArrayLike) -> Indices:
        """The number of the nearest centre, for each row."""
        return nearest_centre(self._new_data(X), self.cluster_centers_)

    def score(self, X: ArrayLike, y: None = None) -> float:
        """−J on these samples, so that higher is better."""
        X, centres = self._new_data(X), self.cluster_centers_
        return -sum_of_squared_errors(X, nearest_centre(X, centres), centres)


class GaussianMixture(DensityMixin, Restarted):
    """A mixture of Gaussians, fitted by EM from K-means clusters (lecture 11).

    `fit` keeps the most likely run in which no component has collapsed. A component has collapsed
    if its samples do not vary in some direction in which the whole of X does. If every run has
    such a component, `fit` keeps the most likely one and gives a `ConvergenceWarning`.

    Parameters
    ----------
    n_components : int, default=1
        The number of Gaussians, c.
    reg_covar : float or None, default=None
        What is added to every variance after each M step. None adds 10⁻⁸ of each feature's
        variance. If every run then collapses, they are all made again with a tenth of the feature's
        variance within components.
    n_init : int, default=5
        The number of starts.
    max_iter : int, default=500
        The largest number of rounds in a run.
    tol : float, default=1e-4
        A run stops when a round changes the log-likelihood per sample by less than this.
    random_state : int or None, default=None
        The seed for the starts.

    Attributes
    ----------
    weights_ : ndarray of shape (n_components,)
        The mixing weights.
    means_ : ndarray of shape (n_components, n_features)
        The means.
    covariances_ : ndarray of shape (n_components, n_features, n_features)
        The covariance matrices.
    reg_covar_ : ndarray of shape (n_features,)
        What was added to the variance of each feature.
    n_iter_ : int
        The number of rounds in the run that was kept.
    converged_ : bool
        Whether that run stopped by `tol`.

    Examples
    --------
    >>> from patrec import GaussianMixture
    >>> model = GaussianMixture(2, random_state=0).fit([[0], [2], [20], [22], [24]])
    >>> sorted(model.weights_.round(2).tolist()), sorted(model.means_.round(2).tolist())
    ([0.4, 0.6], [[1.0], [22.0]])
    """

    def __init__(
        self,
        n_components: int = 1,
        reg_covar: float | None = None,
        n_init: int = 5,
        max_iter: int = 500,
        tol: float = 1e-4,
        random_state: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.reg_covar = reg_covar
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Fit the mixture to the rows of X."""
        X = self._checked(X, "n_components")
        spread = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)  # 1 for a constant feature
        if self.reg_covar is None:
            self.reg_covar_ = 1e-8 * spread**2
        else:
            self._require_non_negative("reg_covar")
            self.reg_covar_ = np.full(X.shape[1], float(self.reg_covar))
        starts = self._starts(X, spread)
        best, collapsed = self._best_run(X, starts, spread)
        if collapsed and self.reg_covar is None:
            weights, _, covariances = best.mixture
            self.reg_covar_ += 0.1 * weights @ covariances.diagonal(axis1=1, axis2=2)
            best, collapsed = self._best_run(X, starts, spread)
        if collapsed:
            message = (
                "A component collapsed: it has too few different samples to fix its covariance, "
                "so its width comes from reg_covar_. Remove outliers, or lower n_components."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.weights_, self.means_, self.covariances_ = best.mixture
        self._record(len(best.history) - 1, best.converged)
        return self

    def _starts(self, X: Matrix, spread: Vector) -> list[Indices]:
        """K-means clusters, on standardised and on unchanged features in turn.

        Standardising helps when the units differ, but hides clusters that lie along one feature.
        """
        rng, views, starts = np.random.default_rng(self.random_state), [X / spread, X], []
        for attempt in range(self.n_init):
            view = views[attempt % 2]
            centres = spread_out_centres(view, self.n_components, rng)
            starts.append(k_means(view, centres, settled=1e-4 * view.var(axis=0).mean()).labels)
        return starts

    def _best_run(self, X: Matrix, starts: list[Indices], spread: Vector) -> tuple[EMRun, bool]:
        """The most likely run, of those without collapse if there are any; and if it collapsed."""

        def directions(covariance: Matrix) -> int:
            """In how many directions there is any variance, whatever the features' units."""
            return int((np.linalg.eigvalsh(covariance / np.outer(spread, spread)) > 1e-12).sum())

        everywhere = directions(m_step(X, np.ones((len(X), 1))).covariances[0])
        runs = [self._run(X, labels) for labels in starts]
        runs.sort(key=lambda run: -run.history[-1])
        for run in runs:
            unregularised = run.mixture.covariances - np.diag(self.reg_covar_)
            enough_samples = len(X) * run.mixture.weights.min() > everywhere + 0.5
            if enough_samples and min(map(directions, unregularised)) >= everywhere:
                return run, False
        return runs[0], True

    def _run(self, X: Matrix, labels: Indices) -> EMRun:
        first = m_step(X, np.eye(self.n_components)[labels], self.reg_covar_)
        try:
            run = em(X, first, self.max_iter, self.tol, self.reg_covar_)
            np.linalg.cholesky(run.mixture.covariances)  # fails unless they are positive definite
        except np.linalg.LinAlgError:
            raise ValueError(
                "A component collapsed: its covariance is singular. Raise reg_covar, or lower "
                "n_components."
            ) from None
        return run

    def _e_step(self, X: ArrayLike) -> tuple[Matrix, Vector]:
        return e_step(self._new_data(X), Mixture(self.weights_, self.means_, self.covariances_))

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """The responsibilities, with a row for each sample."""
        return self._e_step(X)[0]

    def predict(self, X: ArrayLike) -> Indices:
        """The component with the largest responsibility, for each row."""
        return self.predict_proba(X).argmax(axis=1)

    def fit_predict(self, X: ArrayLike, y: None = None) -> Indices:
        """Fit the mixture, and cluster the same samples."""
        return self.fit(X).predict(X)

    def score_samples(self, X: ArrayLike) -> Vector:
        """ln p(x) for each row."""
        return self._e_step(X)[1]

    def score(self, X: ArrayLike, y: None = None) -> float:
        """The log-likelihood per sample."""
        return float(self.score_samples(X).mean())
