import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from patrec import C45, ID3, datasets
from patrec.lectures.decision_trees import (
    best_thresholds,
    branches,
    candidates,
    class_weights,
    count_table,
    count_tables,
    entropy,
    gini,
    information_gain,
    ranked,
)
from patrec.tables import encode


@parametrize_with_checks([ID3(), C45()])
def test_follows_scikit_learn(estimator, check):
    check(estimator)


def test_impurities():
    assert entropy([[7, 7], [3, 0], [0, 0], [0.5, 0.5]]).tolist() == [1, 0, 0, 1]
    assert gini([1, 1, 1, 1]) == 0.75


def test_students():
    X = datasets.load_students()
    y = X.pop("state")
    gains = [information_gain(pd.crosstab(X[name], y).to_numpy()) for name in X]
    assert gains == pytest.approx([0.198623, 0.408327, 0.282725, 0.014772], abs=1e-6)
    assert ID3().fit(X, y).score(X, y) == 1
    X["number"] = [f"no. {i}" for i in range(14)]
    assert ID3().fit(X, y).tree_.question.feature == 4
    assert C45(prune=False).fit(X, y).tree_.question.feature == 1
    assert C45().fit(X.iloc[:, :4], y).rules() == [
        "if homework is not done then bad (6 of 7)",
        "if homework is on time then good (6 of 7)",
    ]


def untidy(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(6, size=(30, 3)).astype(float)
    X[rng.random(X.shape) < 0.2] = np.nan
    return X, np.arange(30) % 3, rng.integers(1, 4, size=30)


@given(st.integers(0, 10**6))
def test_threshold_search_equals_brute_force(seed):
    X, y, weights = untidy(seed)
    W = class_weights(y, 3, weights)
    for x, threshold, table in zip(X.T, *best_thresholds(X, W)):
        tables = [np.array([W[x <= t].sum(0), W[x > t].sum(0)]) for t in [threshold, *range(5)]]
        assert np.allclose(table, tables[0])
        assert information_gain(table) == pytest.approx(max(map(information_gain, tables)))


@given(st.integers(0, 10**6))
def test_weights_are_copies_and_gaps_lose_no_weight(seed):
    X, y, weights = untidy(seed)
    weighted = C45(categorical_features=[0]).fit(X, y, weights)
    repeated = C45(categorical_features=[0]).fit(X.repeat(weights, axis=0), y.repeat(weights))
    assert np.allclose(weighted.predict_proba(X), repeated.predict_proba(X))
    totals = np.bincount(y, weights)
    assert np.allclose(sum(leaf.counts for leaf in weighted.tree_.leaves()), totals)
    assert np.allclose(weighted.predict_proba([[np.nan] * 3]), totals / totals.sum())


def test_matches_scikit_learn_with_weights():
    X, y, X_test, _ = datasets.load_landsat()
    weights = np.random.default_rng(0).uniform(1, 3, len(y))
    ours = C45(max_depth=3, criterion="entropy", prune=False).fit(X, y, weights)
    theirs = DecisionTreeClassifier(max_depth=3, criterion="entropy").fit(X, y, weights)
    assert np.allclose(ours.predict_proba(X_test), theirs.predict_proba(X_test))


def test_weights_that_sum_to_one_grow_the_same_tree():
    X, y = datasets.load_iris()
    assert C45().fit(X, y, np.full(150, 1 / 150)).rules() == C45().fit(X, y).rules()


@pytest.mark.parametrize(
    "form", [lambda X: X, pd.DataFrame.convert_dtypes, lambda X: X.to_numpy().tolist()]
)
def test_mixed_tables_with_gaps(form):
    X = pd.DataFrame({"a": [*"pppqqq", None], "b": [1, 2, 9, 1, np.nan, 9, 9], "c": np.nan})
    y = [0, 0, 1, 1, 1, 1, 1]
    tree = C45(prune=False).fit(form(X), y)
    assert tree.categories_ == [["p", "q"], None, None]
    assert tree.predict(form(X)).tolist() == y


def test_category_columns_and_names_mark_numbers_as_categories():
    X, y = pd.DataFrame({"a": [1, 2, 3] * 3}), [0, 1, 0] * 3
    assert C45().fit(X.astype("category"), y).categories_ == [[1, 2, 3]]
    assert C45(categorical_features=["a"]).fit(X, y).categories_ == [[1, 2, 3]]


def test_awkward_columns():
    close = [[np.nextafter(1, 0)], [1.0]]
    assert C45(prune=False).fit(close, [0, 1]).predict(close).tolist() == [0, 1]
    assert C45().fit(np.ones((3, 2)), [0, 1, 1]).rules() == ["if true then 1 (2 of 3)"]
    assert not count_table(np.full(2, np.nan), np.eye(2)).any()
    C45().fit(np.arange(1200)[:, None], np.arange(1200) % 2)  # would overflow the stack unchecked


@pytest.mark.parametrize(
    ("model", "X", "weights", "message"),
    [
        (ID3(), [["a"], [None]], None, "Use C45"),
        (C45(), [[0], [np.inf]], None, "infinity"),
        (C45(), [[0], [1]], [1, -1], "not negative"),
        (C45(max_depth=0), [[0], [1]], None, "max_depth"),
        (C45(confidence=1), [[0], [1]], None, "confidence"),
        (C45(criterion="gain"), [[0], [1]], None, "criterion"),
        (C45(categorical_features=[3]), [[0], [1]], None, "column numbers"),
        (C45(categorical_features=[]), [["a"], ["b"]], None, "holds text"),
    ],
)
def test_bad_input_is_named(model, X, weights, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, [0, 1], weights)


def test_rules_keep_the_digits_of_a_large_threshold():
    tree = C45(prune=False).fit([[20240101], [20240102]], ["a", "b"])
    assert "20240101.5" in tree.rules()[0]


@given(st.integers(0, 10**6))
def test_ranks_and_tables_of_all_columns_at_once(seed):
    X, y, weights = untidy(seed)
    X[:, 2], W = np.nan, class_weights(y, 3, weights)
    ranks, values = ranked(X)
    for x, rank, distinct, table in zip(X.T, ranks.T, values.T, count_tables(X, W)):
        known = ~np.isnan(x)
        expected, positions = np.unique(x[known], return_inverse=True)
        assert np.array_equal(distinct[~np.isnan(distinct)], expected)
        assert np.array_equal(rank[known], positions) and np.isnan(rank[~known]).all()
        assert np.allclose(table, count_table(x, W, len(table)))


def test_large_category_numbers_need_no_large_table():
    X, y, weights = untidy(0)
    W, categorical = class_weights(y, 3, weights), np.ones(3, dtype=bool)
    small, large = (candidates(codes, W, categorical)[1:] for codes in (X, 1e12 * X))
    assert np.allclose(small, large)


def test_gaps_and_unknown_answers_go_down_every_branch():
    found = branches(np.array([2, np.nan, 0, 1, 2]), {0: 1.0, 2: 3.0})
    assert {answer: dict(zip(rows, part[:, 0])) for answer, rows, part in found} == {
        0: {2: 1, 1: 0.25, 3: 0.25},
        2: {0: 1, 4: 1, 1: 0.75, 3: 0.75},
    }


@pytest.mark.parametrize("known", [[1, 3], [1.0, 3.0], [3.0, 1.0], [1.0], [1, "a"], []])
@pytest.mark.parametrize("column", [[0, 1, 2, 3, 4], [0.5, 1, np.nan, 3, 4]])
def test_numbers_are_coded_by_their_place_among_the_categories(known, column):
    expected = [known.index(value) if value in known else np.nan for value in column]
    assert np.array_equal(encode(np.c_[column], [known])[:, 0], expected, equal_nan=True)


@given(st.integers(0, 10**6))
def test_a_sample_may_have_weight_in_several_classes_or_none(seed):
    X, rng = untidy(seed)[0], np.random.default_rng(seed)
    W = rng.random((len(X), 3)) * rng.integers(2, size=(len(X), 3))
    W[0] = 1
    for x, table in zip(X.T, count_tables(X, W)):
        assert np.allclose(table, count_table(x, W, len(table)))
    for x, threshold, table in zip(X.T, *best_thresholds(X, W)):
        if not np.isnan(threshold):
            assert np.allclose(table, [W[x <= threshold].sum(axis=0), W[x > threshold].sum(axis=0)])
