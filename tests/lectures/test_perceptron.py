import numpy as np
import pytest
import sklearn.linear_model
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

from patrec import Perceptron, datasets
from patrec.lectures.perceptron import augment, epoch, sign_normalise

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks([Perceptron(max_iter=20)])
def test_follows_scikit_learn(estimator, check):
    check(estimator)


def test_reaches_scikit_learns_weights():
    X, y = datasets.load_digits()
    ours = Perceptron(shuffle=False, eta0=0.5).fit(X, y == 0)
    theirs = sklearn.linear_model.Perceptron(shuffle=False, eta0=0.5, tol=None, max_iter=50)
    theirs.fit(X, y == 0)
    assert np.array_equal(ours.coef_, theirs.coef_)
    assert ours.intercept_ == theirs.intercept_


def test_counts_are_those_found_by_hand():
    rule = Perceptron(shuffle=False, max_iter=2).fit([[2], [3], [-1], [0.5]], [1, 1, 0, 0])
    assert (rule.n_iter_, rule.n_updates_, rule.converged_) == (2, 3, True)


@given(st.integers(0, 10**6), st.sampled_from([1, 3, 200, None]))
def test_corrections_stay_under_the_bound(seed, batch_size):
    rng = np.random.default_rng(seed)
    X, u = rng.normal(size=(200, 3)), np.array([0.1, 0.7, -0.5, 0.5])
    X = X[abs(augment(X) @ u) > 0.3]
    y = augment(X) @ u > 0
    rule = Perceptron(batch_size, random_state=seed).fit(X, y)
    R_squared = (sign_normalise(X, y) ** 2).sum(axis=1).max()
    assert rule.score(X, y) == 1
    assert rule.n_updates_ <= (batch_size or len(X)) * R_squared / 0.3**2


@pytest.mark.parametrize("batch_size", [1, None])
def test_xor_warns(batch_size):
    with pytest.warns(ConvergenceWarning, match="7 epochs"):
        rule = Perceptron(batch_size, max_iter=7).fit(CORNERS, [0, 1, 1, 0])
    assert rule.n_iter_ == 7 and not rule.converged_


@pytest.mark.parametrize(
    ("name", "value"),
    [("batch_size", 0), ("batch_size", 1.5), ("eta0", 0), ("eta0", "big"), ("max_iter", 0)],
)
def test_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        Perceptron(**{name: value}).fit(CORNERS, [0, 0, 0, 1])


@pytest.mark.parametrize("shift", [0, 1, 3])
@pytest.mark.parametrize("eta", [1, 0.25])
@pytest.mark.parametrize("size", [1, 5, 200])
def test_an_epoch_makes_the_plain_corrections_whether_many_or_few(shift, eta, size):
    Z = np.random.default_rng(shift).integers(-4, 5, size=(1000, 4)) + shift
    a, expected = np.zeros(4), []
    for batch in np.split(Z, len(Z) // size):
        if (wrong := batch @ a <= 0).any():
            expected.append(a := a + eta * batch[wrong].sum(axis=0))
    assert np.array_equal(list(epoch(np.zeros(4), Z, size, eta)), expected)
