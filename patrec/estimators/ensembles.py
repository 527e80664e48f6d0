"""The ensembles of lecture 17."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils import Tags, check_random_state, get_tags
from sklearn.utils.validation import has_fit_parameter

from patrec.arrays import Indices, Labels, Matrix, Vector
from patrec.estimators.base import Classifier
from patrec.estimators.decision_trees import C45, CART
from patrec.estimators.tables import AS_GIVEN, keep_types
from patrec.lectures.decision_trees import proportions
from patrec.lectures.ensembles import bagging, count_votes, out_of_bag_votes, resample, samme

DRAWS = 10  # how many resampled training sets a round of boosting tries


def stump() -> C45:
    """The tree of one question, chosen by information gain."""
    return C45(max_depth=1, criterion="entropy", prune=False)


def _fresh(member: Any, rng: np.random.RandomState) -> Any:
    """An unfitted copy, with a seed of its own if it takes one."""
    seeds = [name for name in member.get_params() if name.endswith("random_state")]
    return clone(member).set_params(**{name: rng.randint(2**31 - 1) for name in seeds})


class Ensemble(Classifier):
    """The weighted vote of members, which get the table as it came and judge its contents."""

    estimators_: list[Any]
    estimator_weights_: Vector

    def _member(self) -> Any:
        raise NotImplementedError

    def _members_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, Indices]:
        table, positions = self._training_data(keep_types(X), y, **AS_GIVEN)
        return X if isinstance(X, pd.DataFrame) else table, positions

    def _votes_of_each(self, X: ArrayLike) -> Iterator[Matrix]:
        table = self._new_data(keep_types(X), **AS_GIVEN)
        samples, c = X if isinstance(X, pd.DataFrame) else table, len(self.classes_)
        pairs = zip(self.estimators_, self.estimator_weights_)
        return (count_votes([h], [alpha], samples, c) for h, alpha in pairs)

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Each class's share of the vote, which is only a rough guide to its posterior."""
        return proportions(sum(self._votes_of_each(X)))

    def staged_predict(self, X: ArrayLike) -> Iterator[Labels]:
        """The decisions of the first member, then of the first two, and so on."""
        return (self.classes_[votes.argmax(axis=1)] for votes in accumulate(self._votes_of_each(X)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = get_tags(self._member()).input_tags.allow_nan
        return tags


class BaggedEnsemble(Ensemble):
    """What bagging and the random forest share."""

    n_estimators: int
    oob_score: bool
    random_state: Any

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train each member on its own bootstrap sample."""
        self._require_count("n_estimators")
        X, y = self._members_data(X, y)
        member, rng = self._member(), check_random_state(self.random_state)
        self.estimators_, bags = bagging(
            lambda X, y: _fresh(member, rng).fit(X, y), X, y, self.n_estimators, rng
        )
        self.estimator_weights_ = np.ones(self.n_estimators)
        if self.oob_score:
            votes = out_of_bag_votes(self.estimators_, bags, X, len(self.classes_))
            if not votes.any():
                raise ValueError("No sample was out of bag. Raise n_estimators, or add samples.")
            self.oob_score_ = float(np.mean((votes.argmax(axis=1) == y)[votes.any(axis=1)]))
        return self


class Bagging(BaggedEnsemble):
    """The majority vote of members that are trained on bootstrap samples (lecture 17).

    Parameters
    ----------
    estimator : classifier or None, default=None
        The kind of member. None gives unpruned C4.5 trees.
    n_estimators : int, default=10
        The number of members.
    oob_score : bool, default=False
        Whether to estimate the accuracy from the samples that each member did not see.
    random_state : int or None, default=None
        The seed for the bootstrap samples, and for members that take one.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    estimators_ : list
        The members. They know each class by its position in `classes_`.
    estimator_weights_ : ndarray of shape (n_members,)
        The size of each member's vote, which is 1.
    oob_score_ : float
        The out-of-bag accuracy, if `oob_score` is true.

    Examples
    --------
    >>> from patrec import Bagging, datasets
    >>> model = Bagging(oob_score=True, random_state=0).fit(*datasets.load_iris())
    >>> print(*model.predict([[5.0, 3.4, 1.5, 0.2]]), model.oob_score_ > 0.9)
    setosa True
    """

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 10,
        oob_score: bool = False,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.oob_score = oob_score
        self.random_state = random_state

    def _member(self) -> Any:
        return C45(prune=False) if self.estimator is None else self.estimator


class RandomForest(BaggedEnsemble):
    """Bagged CART trees, in which each node chooses among a few random features (lecture 17).

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    max_features : int, "sqrt" or None, default="sqrt"
        How many features each node draws. "sqrt" is √d, rounded down. None takes all.
    max_depth : int, default=100
        The largest number of questions on a path.
    oob_score : bool, default=False
        Whether to estimate the accuracy from the samples that each member did not see.
    random_state : int or None, default=0
        The seed for the bootstrap samples and the features.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    estimators_ : list
        The members. They know each class by its position in `classes_`.
    estimator_weights_ : ndarray of shape (n_members,)
        The size of each member's vote, which is 1.
    oob_score_ : float
        The out-of-bag accuracy, if `oob_score` is true.

    Examples
    --------
    >>> from patrec import RandomForest, datasets
    >>> forest = RandomForest(20, oob_score=True).fit(*datasets.load_iris())
    >>> print(*forest.predict([[5.0, 3.4, 1.5, 0.2]]), forest.oob_score_ > 0.9)
    setosa True
    """

    def __init__(
        self,
        n_estimators: int = 100,
        max_features: Any = "sqrt",
        max_depth: int = 100,
        oob_score: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.max_depth = max_depth
        self.oob_score = oob_score
        self.random_state = random_state

    def _member(self) -> Any:
        return CART(max_depth=self.max_depth, max_features=self.max_features)


class AdaBoost(Ensemble):
    """AdaBoost, or SAMME for more than two classes (lecture 17).

    A member whose `fit` takes no `sample_weight` is trained on samples drawn according to the
    weights. Boosting ends early if a member is perfect, or if none is better than guessing.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The kind of member. None gives stumps, chosen by information gain.
    n_estimators : int, default=50
        The largest number of rounds.
    random_state : int or None, default=None
        The seed for resampling, and for members that take one.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    estimators_ : list
        The members. They know each class by its position in `classes_`.
    estimator_weights_ : ndarray of shape (n_members,)
        The votes ln((1 − ε)/ε) + ln(c − 1). For two classes, this is twice the α of algorithm 17.6.
    estimator_errors_ : ndarray of shape (n_members,)
        Each member's weighted error ε.
    n_iter_ : int
        The number of members.

    Examples
    --------
    >>> from patrec import AdaBoost
    >>> X, y = [[1], [2], [3], [4], [5], [6]], [1, 1, -1, -1, 1, -1]
    >>> model = AdaBoost(n_estimators=10).fit(X, y)
    >>> model.predict(X)
    array([ 1,  1, -1, -1,  1, -1])
    """

    def __init__(
        self, estimator: Any = None, n_estimators: int = 50, random_state: Any = None
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.random_state = random_state

    def _member(self) -> Any:
        return stump() if self.estimator is None else self.estimator

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train the members in turn, each with more weight on the mistakes of the last."""
        self._require_count("n_estimators")
        X, y = self._members_data(X, y)
        takes_weights = has_fit_parameter(self._member(), "sample_weight")
        learn = self._learn_by_weights if takes_weights else self._learn_by_resampling
        rng = check_random_state(self.random_state)
        rounds = samme(partial(learn, rng=rng), X, y, self.n_estimators)
        if not rounds:
            raise ValueError("The first member is no better than chance. Try a more flexible one.")
        members, alphas, errors = zip(*rounds)
        self.estimators_, self.n_iter_ = list(members), len(members)
        self.estimator_weights_, self.estimator_errors_ = np.array(alphas), np.array(errors)
        return self

    def _learn_by_weights(self, X: Any, y: Indices, D: Vector, rng: Any) -> Any:
        return _fresh(self._member(), rng).fit(X, y, sample_weight=D * len(y))

    def _learn_by_resampling(self, X: Any, y: Indices, D: Vector, rng: Any) -> Any:
        """A member that is better than guessing, or None if several draws give none."""
        if np.ptp(D) == 0:  # equal weights need no draw, and the member's own errors should be seen
            return _fresh(self._member(), rng).fit(X, y)
        for _ in range(DRAWS):
            rows = resample(D, rng.random(len(y)))
            try:
                h = _fresh(self._member(), rng).fit(X.take(rows, axis=0), y[rows])
            except ValueError:  # too few different samples: one class, or a singular covariance
                continue
            if D[h.predict(X) != y].sum() < 1 - 1 / len(self.classes_) - 1e-12:
                return h
        return None
