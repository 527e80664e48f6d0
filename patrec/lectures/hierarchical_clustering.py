"""Generated from notebooks/13_hierarchical_clustering.ipynb. Make changes there."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import ClusterMixin

from patrec.arrays import Indices, Matrix, Vector
from patrec.estimators import Estimator
from patrec.lectures.em_and_kmeans import KMeans


LINKAGES = ("single", "complete", "average", "centroid")


def distances(A: Matrix, B: Matrix) -> Matrix:
    """‖a − b‖ from every row a of A (down) to every row b of B (across)."""
    return cdist(A, B)


def merged_distances(to_A: Vector, to_B: Vector, A_to_B: float, p: float, linkage: str) -> Vector:
    """Every cluster's distance to A ∪ B, where A holds a share p of its samples."""
    q = 1 - p
    match linkage:
        case "single":
            return np.minimum(to_A, to_B)
        case "complete":
            return np.maximum(to_A, to_B)
        case "average":
            return p * to_A + q * to_B
        case "centroid":
            return np.sqrt(np.maximum(p * to_A**2 + q * to_B**2 - p * q * A_to_B**2, 0))
    raise ValueError(f"linkage must be one of {list(LINKAGES)}; got {linkage!r}.")


def closest_pair(D: Matrix, floors: Vector, gone: Vector) -> tuple[int, int]:
    """Where D is smallest. `gone` is ∞ for rows and columns no longer in use, and otherwise 0."""
    while True:
        i = int(floors.argmin())
        row = D[i] + gone
        j = int(row.argmin())
        if row[j] <= floors[i]:
            return i, j
        floors[i] = row[j]


def distance_table(X: Matrix) -> Matrix:
    """distances(X, X), for about half the work."""
    D = np.empty((len(X), len(X)))
    for i in range(0, len(X), 32):
        strip = distances(X[i:], X[i : i + 32])
        D[i:, i : i + 32], D[i : i + 32, i:] = strip, strip.T
    return D


def agglomerate(X: Matrix, linkage: str) -> Matrix:
    """The table of merges: in each row two clusters, their distance and their joint size."""
    n, D = len(X), distance_table(X)
    np.fill_diagonal(D, np.inf)
    floors, gone = D.min(axis=1), np.zeros(n)
    name, size, Z = list(range(n)), [1] * n, []
    for step in range(n - 1):
        i, j = closest_pair(D, floors, gone)
        total, gap = size[i] + size[j], D[i, j]
        Z.append([*sorted([name[i], name[j]]), gap, total])
        gone[j] = floors[j] = np.inf
        new = merged_distances(D[i], D[j], gap, size[i] / total, linkage) + gone
        new[i] = np.inf
        D[i] = D[:, i] = new
        np.minimum(floors, new, out=floors)
        floors[i], name[i], size[i] = new.min(), n + step, total
    return np.reshape(Z, (n - 1, 4))


def in_order_of_appearance(labels: Indices) -> Indices:
    """The same clusters, numbered 0, 1, … as they first occur."""
    numbers: dict[int, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels.tolist()])


def cut(Z: Matrix, c: int) -> Indices:
    """Each sample's cluster when c clusters remain."""
    n, parts = len(Z) + 1, Z[:, :2].astype(int)
    ancestor = np.arange(2 * n - 1)
    for step in reversed(range(n - c)):
        ancestor[parts[step]] = ancestor[n + step]
    return in_order_of_appearance(ancestor[:n])


class AgglomerativeClustering(ClusterMixin, Estimator):
    """Bottom-up clustering by "single", "complete", "average" or "centroid" linkage."""

    def __init__(self, n_clusters: int = 2, linkage: str = "average") -> None:
        self.n_clusters, self.linkage = n_clusters, linkage

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        X = self._fit_data(X)
        self._require_choice("linkage", LINKAGES)
        self._require_count("n_clusters", len(X))
        if len(X) > 20_000:
            raise ValueError(
                f"The distances between {len(X)} samples would fill {8e-9 * len(X) ** 2:.1f} GB. "
                "Fit on at most 20,000: take a random subset, or the centres that KMeans finds."
            )
        if abs(X).max() > 1e150:
            raise ValueError("The squared distances would overflow. Standardise the features.")
        Z = self.linkage_matrix_ = agglomerate(X, self.linkage)
        self.children_, self.distances_ = Z[:, :2].astype(int), Z[:, 2]
        self.labels_ = cut(Z, self.n_clusters)
        self.n_clusters_, self.n_leaves_ = self.n_clusters, len(X)
        return self


def squared_error(X: Matrix) -> float:
    """The sum of squared distances from the rows to their mean."""
    shifted = X - X[0].astype(float)  # so that equal rows give exactly 0
    return len(X) * shifted.var(axis=0).sum()


def divide(X: Matrix, c: int, random_state: int | None = None) -> list[Indices]:
    """The labels for 1, 2, …, c clusters, each made by splitting one cluster of the last."""
    levels = [np.zeros(len(X), dtype=int)]
    for new in range(1, c):
        labels = levels[-1].copy()
        errors = [squared_error(X[labels == i]) for i in range(new)]
        if max(errors) == 0:
            raise ValueError(
                f"X has only {new} distinct samples. Ask for at most that many clusters."
            )
        members = np.flatnonzero(labels == np.argmax(errors))
        halves = KMeans(2, random_state=random_state).fit_predict(X[members])
        labels[members[halves == 1]] = new
        levels.append(labels)
    return levels


def compose(R: Matrix, S: Matrix) -> Matrix:
    """The max–min composition R ∘ S."""
    return np.array([np.minimum(row[:, None], S).max(axis=0) for row in R])


def transitive_closure(R: Matrix) -> Matrix:
    """The smallest fuzzy equivalence relation that contains the similarity relation R."""
    if not (np.array_equal(R, R.T) and (np.diag(R) == 1).all() and ((R >= 0) & (R <= 1)).all()):
        raise ValueError("Make R symmetric, with entries from 0 to 1 and ones on its diagonal.")
    while not np.array_equal(squared := compose(R, R), R):
        R = squared
    return R


def lambda_cut(closure: Matrix, level: float) -> Indices:
    """The groups of a fuzzy equivalence relation at one level λ."""
    if not 0 <= level <= 1:
        raise ValueError(f"The level must be from 0 to 1; got {level}.")
    alike = closure >= level
    first = alike.argmax(axis=1)  # name each group after its first member
    if not np.array_equal(alike, first[:, None] == first):
        raise ValueError("This cut does not fall into groups. Take the transitive_closure first.")
    return in_order_of_appearance(first)
