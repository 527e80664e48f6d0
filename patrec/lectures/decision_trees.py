"""Generated from notebooks/08_decision_trees.ipynb. Make changes there."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, entr
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from patrec.arrays import Array, Indices, Labels, Matrix, Vector
from patrec.tables import Categories, TableClassifier, copies


def class_weights(y: Indices, c: int, weights: ArrayLike = 1.0) -> Matrix:
    """W: each sample's weight, in the column of its class."""
    W = np.zeros((len(y), c))
    W[np.arange(len(y)), y] = weights
    return W


def count_table(x: Vector, W: Matrix, min_rows: int = 1) -> Matrix:
    """Class counts (columns) for each value 0, 1, … of a feature (rows), leaving out gaps."""
    known = ~np.isnan(x)
    values = x[known].astype(int)
    return np.array([np.bincount(values, column[known], min_rows) for column in W.T]).T


def proportions(counts: ArrayLike) -> Array:
    """Counts divided by their total along the last axis. An empty group gives zeros."""
    counts = np.asarray(counts, dtype=float)
    total = counts.sum(axis=-1, keepdims=True)
    return counts / np.where(total > 0, total, 1)


def entropy(counts: ArrayLike) -> Array:
    """H in bits, of the counts or probabilities along the last axis."""
    return 0.0 + entr(proportions(counts)).sum(axis=-1) / np.log(2)  # entr(p) = −p ln p


def gini(counts: ArrayLike) -> Array:
    """The Gini impurity of the counts or probabilities along the last axis."""
    p = proportions(counts)
    return (p * (1 - p)).sum(axis=-1)


def information_gain(table: Array) -> Array:
    """The gain of a table of counts, answers × classes, or of each table in a stack."""
    left_over = (proportions(table.sum(axis=-1)) * entropy(table)).sum(axis=-1)
    return entropy(table.sum(axis=-2)) - left_over


class Question(NamedTuple):
    feature: int
    threshold: float | None = None  # None asks for the category

    def answers(self, X: Matrix) -> Vector:
        """Each sample's branch: its category, or 1 if above the threshold. NaN for a gap."""
        x = X[:, self.feature]
        return x if self.threshold is None else np.where(np.isnan(x), np.nan, x > self.threshold)


@dataclass
class Node:
    counts: Vector  # of the training samples that came here, by class
    question: Question | None = None
    children: dict[int, "Node"] = field(default_factory=dict)  # by answer

    def leaves(self) -> list["Node"]:
        return [leaf for child in self.children.values() for leaf in child.leaves()] or [self]


def branches(answers: Vector, sizes: dict[int, float]) -> Iterator[tuple[int, Indices, Matrix]]:
    """For each branch: its answer, the rows that take it, and a column of how much of each does."""
    lost, total = ~np.isin(answers, list(sizes)), sum(sizes.values())
    for answer, size in sizes.items():
        rows = np.flatnonzero(lost | (answers == answer))
        yield answer, rows, np.where(lost[rows], size / total, 1.0)[:, None]


Chooser = Callable[[Matrix, Matrix], Question | None]


def grow(
    X: Matrix,
    W: Matrix,
    choose: Chooser,
    min_size: float = 2,
    min_impurity: float = 0,
    max_depth: int = 100,
) -> Node:
    """A tree that asks what `choose` picks, until one of the four stopping rules applies."""
    counts = W.sum(axis=0)
    pure = np.count_nonzero(counts) < 2
    if pure or counts.sum() < min_size - 1e-9 or max_depth == 0:
        return Node(counts)
    if min_impurity > 0 and entropy(counts) <= min_impurity:
        return Node(counts)
    question = choose(X, W[:, counts > 0])
    if question is None:
        return Node(counts)
    answers = question.answers(X)
    weights = count_table(answers, W).sum(axis=1)
    sizes = {v: weights[v] for v in np.flatnonzero(weights).tolist()}
    children = {
        answer: grow(X[rows], W[rows] * part, choose, min_size, min_impurity, max_depth - 1)
        for answer, rows, part in branches(answers, sizes)
    }
    return Node(counts, question, children)


def tree_posterior(node: Node, X: Matrix) -> Matrix:
    """P(ωᵢ|x) for each row, from the leaves that it reaches."""
    if node.question is None or len(X) == 0:
        return proportions(node.counts)[None].repeat(len(X), axis=0)
    posterior = np.zeros((len(X), len(node.counts)))
    sizes = {answer: child.counts.sum() for answer, child in node.children.items()}
    for answer, rows, part in branches(node.question.answers(X), sizes):
        posterior[rows] += part * tree_posterior(node.children[answer], X[rows])
    return posterior


def ranked(X: Matrix) -> tuple[Matrix, Matrix]:
    """Each entry's rank in its column j, and values[v, j]: the value of rank v, or NaN if none."""
    order, j = X.argsort(axis=0), np.arange(X.shape[1])  # gaps sort last
    in_order = X[order, j]  # each column, sorted
    changes = np.zeros_like(order)
    changes[1:] = np.cumsum(in_order[1:] != in_order[:-1], axis=0)
    ranks, values = np.empty_like(X, dtype=float), np.full((changes.max() + 2, len(j)), np.nan)
    ranks[order, j] = changes  # back in the samples' own order
    values[changes, j] = in_order  # the last row stays NaN
    return np.where(np.isnan(X), np.nan, ranks), values


def count_tables(X: Matrix, W: Matrix) -> Array:
    """The count_table of every column, stacked: features × values × classes."""
    known, v = ~np.isnan(X), np.fmax(X, 0).astype(int)  # a gap is a 0 that will weigh nothing
    c, d, m = W.shape[1], X.shape[1], v.max() + 1
    rows, i = W.nonzero()  # the sample and the class of each weight
    cells = (i[:, None] * d + np.arange(d)) * m + v[rows]
    weights = W[rows, i][:, None] * known[rows]
    counts = np.bincount(cells.ravel(), weights.ravel(), minlength=c * d * m)
    return np.moveaxis(counts.reshape(c, d, m), 0, -1)  # classes last


def total_bits(counts: Array) -> Array:
    """n·H, for class counts along the last axis."""
    return (entr(counts).sum(axis=-1) - entr(counts.sum(axis=-1))) / np.log(2)


def first_best(scores: Array) -> Indices:
    """argmax down the rows, with ties to within rounding going to the first."""
    return (scores >= scores.max(axis=0) - 1e-12).argmax(axis=0)


def best_thresholds(X: Matrix, W: Matrix) -> tuple[Vector, Array]:
    """For each column, the threshold of greatest gain (NaN if none) and its table of counts."""
    ranks, values = ranked(X)
    left = count_tables(ranks, W).cumsum(axis=1)  # left[j, v] counts feature j's ranks up to v
    right = left[:, -1:] - left
    bits = (total_bits(left) + total_bits(right)).T  # bits[v, j] for a cut just above rank v
    above = values[1 : len(bits) + 1]
    bits[np.isnan(above)] = np.inf  # a cut needs a value above it

    v, j = first_best(-bits / W.sum()), np.arange(X.shape[1])  # cut v is best for feature j
    low, high = values[v, j], above[v, j]
    middle = np.minimum(low / 2 + high / 2, np.nextafter(high, low))  # never rounded up to high
    return middle, np.stack([left[j, v], right[j, v]], axis=1)


def gain_and_split(table: Array, total: float) -> tuple[Array, Array]:
    """Gain and split information, if the table holds the known part of a weight `total`."""
    sizes = table.sum(axis=-1)
    known = sizes.sum(axis=-1)
    unknown = np.maximum(total - known, 0)[..., None]
    return known / total * information_gain(table), entropy(np.concatenate([sizes, unknown], -1))


def candidates(X: Matrix, W: Matrix, categorical: Vector) -> tuple[Vector, Vector, Vector]:
    """Each feature's threshold, gain and split information. The gain is NaN if it is used up."""
    threshold, gain, split = np.full((3, X.shape[1]), np.nan)
    varies = np.fmin.reduce(X) < np.fmax.reduce(X)  # fmin and fmax ignore gaps
    if (block := np.flatnonzero(varies & categorical)).size:
        codes = X[:, block]
        if (codes > len(X)).any():
            codes, _ = ranked(codes)
        gain[block], split[block] = gain_and_split(count_tables(codes, W), W.sum())
    continuous, width = np.flatnonzero(varies & ~categorical), max(1, 200_000 // W.size)
    for start in range(0, len(continuous), width):
        block = continuous[start : start + width]
        threshold[block], tables = best_thresholds(X[:, block], W)
        gain[block], split[block] = gain_and_split(tables, W.sum())
    return threshold, gain, split


def best_question(X: Matrix, W: Matrix, categorical: Vector, by_ratio: bool) -> Question | None:
    """The largest gain or, `by_ratio`, the largest ratio among gains of at least the average."""
    threshold, gain, split = candidates(X, W, categorical)
    usable = gain[~np.isnan(gain)]
    if len(usable) == 0:
        return None
    admitted = gain >= usable.mean() - 1e-12
    score = gain / np.maximum(split, 1e-12) if by_ratio else gain
    j = int(first_best(np.where(admitted, score, -1)))
    return Question(j, None if categorical[j] else float(threshold[j]))


def pessimistic_errors(counts: Vector, confidence: float) -> float:
    """n·U(e, n) for a leaf with these class counts; `confidence` is α."""
    n, right = counts.sum(), counts.max()
    return n * betaincinv(n - right + 1, right, 1 - confidence)


def pruned(node: Node, confidence: float = 0.25) -> tuple[Node, float]:
    """A pruned copy of the tree, and its pessimistic number of errors."""
    as_leaf = pessimistic_errors(node.counts, confidence)
    below = {answer: pruned(child, confidence) for answer, child in node.children.items()}
    as_subtree = sum(errors for _, errors in below.values())
    if not below or as_leaf <= as_subtree:
        return Node(node.counts), as_leaf
    children = {answer: child for answer, (child, _) in below.items()}
    return Node(node.counts, node.question, children), as_subtree


Conditions = dict[tuple[int, str], Any]  # (feature, relation): value


def paths(node: Node, so_far: Conditions) -> Iterator[tuple[Conditions, Vector]]:
    """For each leaf, the conditions that lead to it and its class counts."""
    if node.question is None:
        yield so_far, node.counts
        return
    j, threshold = node.question
    for answer, child in node.children.items():
        step = {(j, "is"): answer} if threshold is None else {(j, "≤>"[answer]): threshold}
        yield from paths(child, so_far | step)


def rules(tree: Node, names: Sequence[str], categories: Categories, classes: Labels) -> list[str]:
    """The tree in words, with how many of each rule's training samples it gets right."""

    def phrase(j: int, relation: str, value: Any) -> str:
        known = categories[j]
        return f"{names[j]} {relation} {format(value, '.12g') if known is None else known[value]}"

    return [
        f"if {' and '.join(phrase(*key, value) for key, value in conditions.items()) or 'true'} "
        f"then {classes[counts.argmax()]} ({counts.max():g} of {counts.sum():g})"
        for conditions, counts in paths(tree, {})
    ]


class Tree(TableClassifier):
    """What ID3 and C4.5 share. After `fit`, `tree_` is the root."""

    max_depth: int
    min_samples_split: int
    min_impurity: float
    tree_: Node

    def _grow(self, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None, by_ratio: bool) -> Node:
        self._require_count("max_depth")
        self._require_count("min_samples_split")
        self._require_non_negative("min_impurity")
        X, y = self._training_table(X, y)
        W = class_weights(y, len(self.classes_), copies(weights, len(y)))
        categorical = np.array([known is not None for known in self.categories_])
        choose = partial(best_question, categorical=categorical, by_ratio=by_ratio)
        used = W.any(axis=1)
        return grow(
            X[used], W[used], choose, self.min_samples_split, self.min_impurity, self.max_depth
        )

    def predict_proba(self, X: ArrayLike) -> Matrix:
        X = self._new_table(X)
        return tree_posterior(self.tree_, X)

    def predict(self, X: ArrayLike) -> Labels:
        best = first_best(self.predict_proba(X).T)
        return self.classes_[best]

    def rules(self, feature_names: Sequence[str] | None = None) -> list[str]:
        """One if–then rule for each leaf."""
        check_is_fitted(self)
        names = self._feature_names() if feature_names is None else list(feature_names)
        if len(names) != self.n_features_in_:
            raise ValueError(f"Give {self.n_features_in_} feature names; got {len(names)}.")
        return rules(self.tree_, names, self.categories_, self.classes_)


class ID3(Tree):
    """Splits by gain and never prunes. Every distinct value, even a number, is a category."""

    categorical_features = "all"

    def __init__(
        self, max_depth: int = 100, min_samples_split: int = 2, min_impurity: float = 0.0
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_impurity = min_impurity

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        self.tree_ = self._grow(X, y, sample_weight, by_ratio=False)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = False
        return tags


class C45(Tree):
    """Splits by "gain_ratio" or by plain gain ("entropy"), accepts gaps, and prunes."""

    def __init__(
        self,
        max_depth: int = 100,
        min_samples_split: int = 2,
        min_impurity: float = 0.0,
        criterion: str = "gain_ratio",
        prune: bool = True,
        confidence: float = 0.25,
        categorical_features: Any = "auto",
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_impurity = min_impurity
        self.criterion = criterion
        self.prune = prune
        self.confidence = confidence
        self.categorical_features = categorical_features

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        self._require_choice("criterion", ["gain_ratio", "entropy"])
        self._require_choice("prune", [True, False])
        self._require_non_negative("confidence")
        if not 0 < self.confidence < 1:
            raise ValueError(f"confidence must lie between 0 and 1; got {self.confidence}.")
        tree = self._grow(X, y, sample_weight, by_ratio=self.criterion == "gain_ratio")
        self.tree_ = pruned(tree, self.confidence)[0] if self.prune else tree
        return self
