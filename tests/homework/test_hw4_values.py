"""Homework 4's solution against independent values at full size, and its hints for common slips."""

import numpy as np
import pytest
from sklearn.svm import SVC

from autograder.homework.assignment import Role
from tests.homework.harness import assignment, grade
from tests.homework.hw4 import MISTAKES
from tests.homework.slips import points_with_slips


@pytest.fixture(scope="module")
def hw():
    names = {}
    for step in assignment("hw4").steps:
        if step.name == "setup" or (step.role is Role.ANSWER and step.points is None):
            exec(step.source.replace("plots.use_style", "dict"), names)  # leave the style alone
    return type("Solution", (), names)


@pytest.mark.parametrize(
    ("kernel", "parameter", "objective", "right"),
    [("linear", None, 102.329666, 163), ("rbf", 1, 69.810959, 181), ("poly", 3, 1.489844, 175)],
)
class TestSonar:
    def test_the_certificate_brackets_the_optimum(self, hw, kernel, parameter, objective, right):
        K, y, C = hw.gram(hw.sonar_X, hw.sonar_X, kernel, parameter), hw.sonar_signs, np.ones(208)
        alpha, w0 = hw.fit_svm(K, y, C)
        violations, gap = hw.check_kkt(K, y, C, alpha, w0)
        W = alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2
        assert pytest.approx(objective, rel=1e-5) == W
        assert W - 1e-6 <= objective <= W + gap and violations.max() <= 1e-3

    @pytest.mark.slow
    def test_leave_one_out(self, hw, kernel, parameter, objective, right):
        K, y = hw.gram(hw.sonar_X, hw.sonar_X, kernel, parameter), hw.sonar_y
        results = [
            hw.assess_svm(K[np.ix_(rest, rest)], y[rest], K[np.ix_(~rest, rest)], y[~rest], 1)[0]
            for rest in ~np.eye(208, dtype=bool)
        ]
        assert sum(results) == right


def test_unequal_penalties_agree_with_scikit_learn(hw):
    K, y = hw.gram(hw.sonar_X, hw.sonar_X, "normalised", 3), hw.sonar_signs
    C = np.random.default_rng(0).uniform(0.5, 5, 208)
    alpha, w0 = hw.fit_svm(K, y, C)
    theirs = SVC(kernel="precomputed", tol=1e-8).fit(K, y, sample_weight=C)
    assert np.allclose(K @ (alpha * y) + w0, theirs.decision_function(K), atol=5e-3)


# One slip in each of several answers, and what its hint must say.
SLIPS = {
    "uint8 differences wrap round": "Convert to floats",
    "every training sample is kept": "and no others",
    "the violation is never negative": "negative",
    "only one multiplier is put at its bound when both stop together": "together",
    "the step limit is off by one": "max_steps",
    "some support vector is assumed to be free": "no free support vector",
    "the hinge losses are not weighted": "its own C",
    "a constant feature is divided by (spread + 1e-12)": "divide by exactly 1",
    "the variance is divided by S": "S − 1",
    "folds are not shuffled": "Shuffle",
}


def test_slips_are_named_by_visible_tests_and_cost_little():
    assert points_with_slips("hw4", SLIPS) == 68.5


@pytest.mark.parametrize(
    ("mistake", "test", "hint"),
    [
        ("the offers follow the unclipped step", "q5_smo", "clipped step"),
        ("the coefficients are stored as integers", "q8_one_against_one", "arrays of floats"),
        ("a list is passed on to a function that needs an array", "q13_machine", "np.asarray"),
    ],
)
def test_the_hint_names_the_cause(mistake, test, hint):
    assert hint in grade("hw4", MISTAKES[mistake].edits).failures[test]
