"""Generated from notebooks/07_nearest_neighbours.ipynb. Make changes there."""

from collections.abc import Callable, Iterator
from functools import reduce
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from scipy.spatial import KDTree

from patrec.arrays import Indices, Labels, Matrix, Vector
from patrec.estimators import Classifier
from patrec.lectures.fisher import is_singular, scatter
from patrec.lectures.normal_discriminants import cholesky_factor


def squared_distances_to(B: Matrix) -> Callable[[Matrix], Matrix]:
    """The function that takes A to squared_distances(A, B)."""
    centre = B.mean(axis=0, dtype=np.float64)
    B = B - centre
    B_squared = np.einsum("ij,ij->i", B, B)  # each row's inner product with itself
    B *= -2

    def measure(A: Matrix) -> Matrix:
        A = A - centre
        table = A @ B.T
        table += np.einsum("ij,ij->i", A, A)[:, None]
        table += B_squared
        return np.maximum(table, 0, out=table)  # rounding can leave a zero slightly negative

    return measure


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """‖a − b‖² from every row a of A (down) to every row b of B (across)."""
    return squared_distances_to(B)(A)


def count_votes(neighbour_labels: Labels, n_classes: int) -> Matrix:
    """kᵢ for each class (across), given a row of neighbours' class numbers for each sample."""
    return np.column_stack([(neighbour_labels == i).sum(axis=1) for i in range(n_classes)])


def minkowski_distances(A: Matrix, B: Matrix, p: float) -> Matrix:
    """D_p from every row of A (down) to every row of B (across)."""

    def gaps() -> Iterator[Matrix]:  # one feature at a time, to save memory
        return (np.abs(np.subtract.outer(a, b, dtype=float)) for a, b in zip(A.T, B.T))

    if p == 1:
        return reduce(np.add, gaps())  # adds the tables up, one after another
    largest = reduce(np.maximum, gaps())
    if p == np.inf:
        return largest
    unit = np.where(largest > 0, largest, 1)
    return unit * reduce(np.add, ((gap / unit) ** p for gap in gaps())) ** (1 / p)


def unit_rows(X: Matrix) -> Matrix:
    """Each row divided by its length."""
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    if not lengths.all():
        raise ValueError("A row of zeros has no cosine distance. Drop it, or use another metric.")
    return X / lengths


def whitener(X: Matrix, y: Labels) -> Matrix:
    """W such that Euclidean distance in X @ W is Mahalanobis distance for the pooled covariance."""
    groups = [X[y == name] for name in np.unique(y)]
    S_w = np.sum([scatter(group) for group in groups], axis=0)
    varies = np.any([np.ptp(group, axis=0) for group in groups], axis=0)
    if not varies.all() or is_singular(S_w):
        raise ValueError(
            "The within-class covariance is singular, so there is no Mahalanobis distance. "
            "Drop constant or redundant features, add samples, or use another metric."
        )
    return np.linalg.inv(cholesky_factor(S_w / (len(X) - len(groups)))).T


def row_blocks(n_rows: int, width: int, entries: int = 2**22) -> list[slice]:
    """Slices that cut a table of n_rows × width into blocks of about that many entries."""
    step = max(1, entries // width)
    return [slice(start, start + step) for start in range(0, n_rows, step)]


def best_of_shortlist(
    row: Indices, column: Indices, distance: Vector, k: int
) -> tuple[Matrix, Indices]:
    """The k least distances of each row, and their columns, from entries listed row by row."""
    order = np.lexsort((distance, row))  # by row, then by distance; ties keep their order
    row_starts = np.flatnonzero(np.diff(row, prepend=-1))
    best = order[row_starts[:, None] + np.arange(k)]
    return distance[best], column[best]


def nearest_minkowski(A: Matrix, B: Matrix, k: int, p: float) -> tuple[Matrix, Indices]:
    """For each row of A, its k nearest rows of B under D_p: distances and row numbers."""
    B = np.asfortranarray(B)  # keeps each feature together in memory
    found, neighbours = np.empty((len(A), k)), np.empty((len(A), k), dtype=int)
    for rows in row_blocks(len(A), len(B), 2**15):
        table = minkowski_distances(A[rows], B, p)
        row, column = np.nonzero(table <= np.partition(table, k - 1)[:, [k - 1]])
        found[rows], neighbours[rows] = best_of_shortlist(row, column, table[row, column], k)
    return found, neighbours


def lifted(X: Matrix, centre: Vector, unit: float, dtype: DTypeLike) -> Matrix:
    """Rows (x, (1 − δ)‖x‖², 1), with x measured from the centre in the given unit."""
    n, d = X.shape
    delta = 2 * (d + 4) * float(np.finfo(np.dtype(dtype).name).eps)
    result = np.ones((n, d + 2), dtype)
    for rows in row_blocks(n, d, 2**16):
        x = (X[rows] - centre) / unit
        result[rows, :d], result[rows, d] = x, (1 - delta) * np.einsum("ij,ij->i", x, x)
    return result


def pair_distances(A: Matrix, B: Matrix, row: Indices, column: Indices) -> Vector:
    """‖A[row] − B[column]‖ for each listed pair, by plain subtraction."""
    blocks = row_blocks(len(row), A.shape[1], 2**16)
    gaps = (np.subtract(A[row[some]], B[column[some]], dtype=float) for some in blocks)
    return np.sqrt(np.concatenate([np.einsum("ij,ij->i", gap, gap) for gap in gaps]))


def nearly_least(table: Matrix, k: int) -> Indices:
    """For each row, k different columns that hold its least entries, or nearly so."""
    if k == 1:
        return table.argmin(axis=1, keepdims=True)
    m, n = table.shape
    size = max(1, n // max(256, 16 * k))  # small enough to leave many more teams than k
    teams = n // size  # any columns left over sit out
    dealt = table[:, : size * teams].reshape(m, size, teams)  # column = place * teams + team
    team = np.argpartition(dealt.min(axis=1), k - 1)[:, :k]  # each row's k best teams
    members = np.take_along_axis(dealt, team[:, None, :], axis=2)  # row, place, chosen team
    return members.argmin(axis=1) * teams + team


def nearest(
    A: Matrix, B: Matrix, k: int = 1, dtype: DTypeLike = np.float32
) -> tuple[Matrix, Indices]:
    """For each row of A, its k nearest rows of B: Euclidean distances and row numbers."""
    centre = B.mean(axis=0, dtype=np.float64)
    extremes = np.array([A.min(axis=0), A.max(axis=0), B.min(axis=0), B.max(axis=0)])
    unit = np.abs(extremes - centre).max() or 1.0  # so that no square overflows
    stored = lifted(B, centre, unit, dtype)
    stored[:, :-2] *= -2
    stored[:, [-2, -1]] = stored[:, [-1, -2]]
    found, neighbours = np.empty((len(A), k)), np.empty((len(A), k), dtype=int)
    for rows in row_blocks(len(A), max(B.shape)):
        block = A[rows]
        lower = lifted(block, centre, unit, dtype) @ stored.T
        likely = nearly_least(lower, k).ravel()
        trial = pair_distances(block, B, np.arange(len(block)).repeat(k), likely)
        r = trial.reshape(-1, k).max(axis=1, keepdims=True) / unit
        still_in = lower <= (r**2 + 1e-30).astype(dtype)  # the 1e-30 allows for underflow
        if dtype == np.float32 and np.count_nonzero(still_in) > 2 * len(trial) + lower.size / 100:
            return nearest(A, B, k, np.float64)
        row, column = np.divmod(np.flatnonzero(still_in), len(B))
        exact = pair_distances(block, B, row, column)
        found[rows], neighbours[rows] = best_of_shortlist(row, column, exact, k)
    return found, neighbours


def nearest_by_table(A: Matrix, B: Matrix, k: int, p: float) -> tuple[Matrix, Indices]:
    """Whichever of the two searches above suits D_p."""
    return nearest(A, B, k) if p == 2 else nearest_minkowski(A, B, k, p)


def nearest_by_tree(A: Matrix, tree: KDTree, k: int, p: float) -> tuple[Matrix, Indices]:
    """The same neighbours, from a k-d tree of the stored samples."""
    found, neighbours = tree.query(A, k + 1, p=p)
    in_doubt = found[:, k] <= found[:, k - 1] * (1 + 1e-9)  # equal, but for rounding
    order = np.lexsort((neighbours, found))[:, :k]  # by distance, then by row number
    found, neighbours = (np.take_along_axis(each, order, axis=1) for each in (found, neighbours))
    if in_doubt.any():
        found[in_doubt], neighbours[in_doubt] = nearest_by_table(A[in_doubt], tree.data, k, p)
    return found, neighbours


def edit(X: Matrix, y: Labels, k: int, rng: np.random.Generator) -> Indices:
    """The rows that their k nearest neighbours in the other random half classify correctly."""
    if not 1 <= k <= len(X) // 2:
        raise ValueError(f"k must be from 1 to {len(X) // 2}, half of the samples; got {k}.")
    classes, y = np.unique(y, return_inverse=True)
    halves = np.array_split(rng.permutation(len(X)), 2)
    kept = []
    for judged, judges in [halves, halves[::-1]]:
        votes = count_votes(y[judges][nearest(X[judged], X[judges], k)[1]], len(classes))
        kept.append(judged[votes.argmax(axis=1) == y[judged]])
    return np.sort(np.concatenate(kept))


def condense(X: Matrix, y: Labels) -> Indices:
    """Rows whose nearest-neighbour rule gives every other row its own label."""
    stored = np.zeros(len(X), dtype=bool)
    rows, wrong = np.arange(len(X)), np.ones(len(X), dtype=bool)
    neighbour, closest = np.zeros(len(X), dtype=int), np.full(len(X), np.inf)
    while (waiting := wrong & ~stored).any():
        new = waiting.argmax()
        stored[new] = True
        distance = pair_distances(X, X, rows, np.full(len(X), new))
        # The newcomer captures the samples to which it is nearer; a tie goes to the earlier row.
        captured = (distance < closest) | ((distance == closest) & (new < neighbour))
        neighbour[captured], closest[captured] = new, distance[captured]
        wrong = y[neighbour] != y
    return np.flatnonzero(stored)


class KNearestNeighbors(Classifier):
    """The vote of the n_neighbors nearest training samples.

    `metric` is "euclidean", "manhattan", "chebyshev", "minkowski" (of order `p`), "cosine" or
    "mahalanobis" (for the pooled within-class covariance). Equal distances favour the earlier
    sample, and equal votes the class that sorts first.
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
        orders = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf, "minkowski": self.p}
        self._require_choice("metric", [*orders, "cosine", "mahalanobis"])
        if not (isinstance(self.p, Real) and self.p >= 1):
            raise ValueError(f"p must be a number, at least 1; got {self.p!r}.")
        X, self.labels_ = self._training_data(X, y)
        self._require_count("n_neighbors", len(X))
        self.order_ = orders.get(self.metric, 2)
        self.whitener_ = whitener(X, self.labels_) if self.metric == "mahalanobis" else None
        self.samples_ = self._mapped(X)
        suits_tree = X.shape[1] <= 7 and self.order_ in (1, 2, np.inf)  # other powers may overflow
        self.tree_ = KDTree(self.samples_) if suits_tree else None
        return self

    def _mapped(self, X: Matrix) -> Matrix:
        if self.whitener_ is not None:
            return X @ self.whitener_
        return unit_rows(X) if self.metric == "cosine" else X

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

    def predict(self, X: ArrayLike) -> Labels:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]
