"""Homework 2's own solution reproduces independent values, and its hints name common slips."""

import numpy as np
import pytest

from patrec import datasets
from tests.homework.harness import assignment
from tests.homework.slips import points_with_slips


@pytest.fixture(scope="module")
def solution():
    names = {"np": np, "BLOCK": 500}
    for step in assignment("hw2").steps:
        if step.asks_for and step.points is None:
            exec(step.source, names)
    return names


def test_leave_one_out_counts(solution):
    def right(X, y):
        errors = solution["leave_one_out_errors"](X, y, 5, "euclidean")
        return np.round(len(y) * (1 - errors[::2])).tolist()

    X, y = datasets.load_sonar()
    assert right(*datasets.load_iris()) == [144, 144, 145]
    assert right(X, y) == [172, 170, 172]
    assert right(solution["standardise"](X, X)[0], y) == [182, 180, 171]


@pytest.mark.slow
def test_mnist_errors(solution):
    *data, y_test = datasets.load_mnist()
    assert (solution["predict_knn"](*data, 1, "euclidean")[:, 0] != y_test).sum() == 537


# One slip in each of several answers, and what its hint must say.
SLIPS = {
    "uint8 differences wrap round": "Convert to floats",
    "the sort is not stable": 'kind="stable"',
    "the winners are kept with dtype=str": "dtype=labels.dtype",
    "a sample is assumed to head its own list": "wherever it is in the list",
    "a constant feature is found by its deviation": "Compare its values",
    "the classes are sorted": "Do not sort",
    "folds are not shuffled": "Shuffle",
    "the rows are sorted by size": "sizes[i]",
    "the smallest of the best k is chosen": "the largest",
}


def test_slips_are_named_by_visible_tests_and_cost_little():
    assert points_with_slips("hw2", SLIPS) == 62
