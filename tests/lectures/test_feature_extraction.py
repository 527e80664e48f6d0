import numpy as np
import pytest
import scipy.linalg
import sklearn.decomposition
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.linalg import ArpackNoConvergence
from sklearn.utils.estimator_checks import parametrize_with_checks

from patrec import PCA, datasets
from patrec.lectures.feature_extraction import are_leading, fisher_axes, leading_eigen
from patrec.lectures.feature_selection import scatter_matrices


@parametrize_with_checks([PCA()])
def test_follows_scikit_learn(estimator, check):
    check(estimator)


@pytest.mark.parametrize("rows", [30, 208])
@pytest.mark.parametrize("n_components", [5, 0.9])
def test_agrees_with_scikit_learn_on_wide_and_tall_data(rows, n_components):
    X = datasets.load_sonar()[0][:rows]
    ours = PCA(n_components).fit(X)
    theirs = sklearn.decomposition.PCA(n_components, svd_solver="full").fit(X)
    assert ours.n_components_ == theirs.n_components_
    assert np.allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_)
    assert np.allclose(ours.transform(X), theirs.transform(X))


@given(st.integers(0, 10**6), st.integers(2, 8), st.integers(1, 8), st.integers(1, 8))
def test_the_error_is_the_variance_left_out_at_any_rank(seed, n, d, rank):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, rank)) @ rng.normal(size=(rank, d)) + 100
    k = rng.integers(1, min(n, d) + 1)
    pca = PCA(k).fit(X)
    error = ((X - pca.inverse_transform(pca.transform(X))) ** 2).sum() / (n - 1)
    assert np.allclose(pca.components_ @ pca.components_.T, np.eye(k))
    assert np.isclose(error + pca.explained_variance_.sum(), X.var(axis=0, ddof=1).sum())


@pytest.mark.parametrize("n_components", [0, 5, 1.0, -0.5, "all"])
def test_a_bad_n_components_is_named(n_components):
    with pytest.raises(ValueError, match="n_components must be"):
        PCA(n_components).fit(datasets.load_iris()[0])


def test_identical_samples_are_named():
    with pytest.raises(ValueError, match="samples are the same"):
        PCA().fit(np.full((5, 3), 0.1))


def test_fisher_axes_solve_the_generalised_eigenproblem_in_any_units():
    X, y = datasets.load_wine()
    S_w, S_b = scatter_matrices(X, y)
    values, W = fisher_axes(X, y, 2)
    assert np.allclose(values, scipy.linalg.eigvalsh(S_b, S_w)[:-3:-1])
    assert np.allclose(W.T @ S_w @ W, np.eye(2)) and np.allclose(W.T @ S_b @ W, np.diag(values))
    assert np.allclose(fisher_axes(X * np.logspace(-5, 5, 13), y, 2)[0], values)


@pytest.mark.parametrize(
    ("extra", "k", "message"), [(0.1, 2, "singular"), (np.nan, 2, "NaN"), (0.1, 3, "k must lie")]
)
def test_fisher_axes_name_bad_input(extra, k, message):
    X, y = datasets.load_iris()
    with pytest.raises(ValueError, match=message):
        fisher_axes(np.c_[X, np.full(150, extra)], y, k)


def test_fisher_axes_do_not_wrap_round_on_bytes():
    X, y = datasets.load_iris()
    millimetres = np.round(10 * X).astype(np.uint8)
    assert np.allclose(fisher_axes(millimetres, y, 2)[0], fisher_axes(X, y, 2)[0])


def large_table(kind):
    rng = np.random.default_rng(0)
    return {
        "tall": lambda: rng.normal(size=(500, 320)),
        "wide": lambda: rng.normal(size=(320, 500)) + 1e6,
        "unscaled": lambda: rng.normal(size=(400, 320)) * np.r_[1e7, np.ones(319)],
        "tiny": lambda: rng.normal(size=(400, 320)) * 1e-20,
        "huge": lambda: rng.normal(size=(400, 320)) * 1e100,
        "rank 3": lambda: rng.normal(size=(400, 3)) @ rng.normal(size=(3, 320)),
        "rank 5": lambda: rng.normal(size=(400, 5)) @ rng.normal(size=(5, 320)),
        "ties": lambda: np.eye(320).repeat([9] * 4 + [5] * 4 + [1] * 312, axis=0),
    }[kind]()


@pytest.mark.parametrize(
    "kind", ["tall", "wide", "unscaled", "tiny", "huge", "rank 3", "rank 5", "ties"]
)
def test_a_few_components_are_the_first_of_all_of_them(kind):
    X = large_table(kind)
    few, every = PCA(5).fit(X), PCA().fit(X)
    assert np.allclose(few.components_, every.components_[:5], atol=1e-8)
    assert np.allclose(few.explained_variance_, every.explained_variance_[:5], atol=0)
    assert np.allclose(few.explained_variance_ratio_, every.explained_variance_ratio_[:5], atol=0)


def test_leading_eigen_stops_early_unless_the_iteration_fails(monkeypatch):
    S = np.cov(large_table("tall").T)
    assert len(leading_eigen(S, 5)[0]) == 5

    def give_up(*_, **__):
        raise ArpackNoConvergence("no convergence", [], [])

    monkeypatch.setattr("patrec.lectures.feature_extraction.eigsh", give_up)
    assert len(leading_eigen(S, 5)[0]) == 320


def test_a_missed_copy_of_an_eigenvalue_is_noticed():
    values = np.array([3.0, 3, 2, 1])
    assert not are_leading(np.diag(values), values[[0, 2]], np.eye(4)[:, [0, 2]])


@pytest.mark.parametrize("unit", [1e-9, 1e-10, 1e-11, 1e-12, 1e-13])
def test_a_few_components_do_not_depend_on_a_common_unit(unit):
    X = large_table("tall")
    assert np.allclose(PCA(5).fit(unit * X).components_, PCA().fit(X).components_[:5], atol=1e-9)
