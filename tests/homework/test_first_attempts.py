"""Notebooks written from the release alone lose what their mistakes deserve, and are told why."""

import pytest

from autograder.execution.causes import with_causes
from autograder.execution.job import Job
from autograder.execution.runs import run_notebook
from autograder.homework.assignment import Role
from autograder.homework.notebook import parse_cells
from autograder.homework.rebuild import rebuild
from autograder.scoring.points import Baseline, score
from tests.grader.course import as_bytes
from tests.homework.harness import STYLES, assignment, course, first_attempt, sandbox

# For each test that is lost, the words of its hint that name the mistake.
LOST = {
    "hw1 loops": {"q7_folds_sizes": "must not go to the same fold"},
    "hw1 library": {
        "q1_scatter_small": "np.cov divides by zero",
        "q7_folds_sizes": "must not go to the same fold",
    },
    "hw2 loops": {"q2_search_ties": "stable"},
    "hw2 library": {
        "q1_distances_zero_row": "A row of zeros",
        "q8_training_size_order": "sizes[i]",
        "q10_bayes_error": "calls `scipy.spatial`",
    },
    "hw2 vectorised": {"q4_leave_one_out": "stable"},
    "hw3 loops": {
        "q2_empty_clusters_ties": "all errors are zero",
        "q3_k_means_input": "uint8",
        "q8_matching_more_clusters": "Any cluster may be left out",
    },
    "hw3 library": {
        "q2_empty_clusters_input": "uint8",
        "q7_fcm_stopping": "np.allclose",
        "q11_methods_starts": "relies on question 7",
    },
    "hw3 vectorised": {
        "q2_empty_clusters_ties": "all errors are zero",
        "q3_k_means_input": "uint8",
    },
    "hw4 loops": {"q4_step_exact": "Return the bound itself"},
    "hw4 library": {"q1_gram_bytes": "floats", "q4_step_exact": "Return the bound itself"},
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "homework",
    [pytest.param(name, marks=[pytest.mark.slow] * (name != "hw3")) for name in course.homeworks()],
)
def test_a_first_attempt_loses_only_its_mistakes_and_each_hint_names_one(homework, style):
    cells = parse_cells(as_bytes(first_attempt(homework, style)))
    steps = rebuild(assignment(homework), cells).steps
    job = Job(assignment(homework), [s for s in steps if s.role is Role.TEST or s.points is None])
    runs = with_causes(job, run_notebook(job, sandbox()), sandbox())
    hints, expected = score(job, runs, Baseline()).failures, LOST.get(f"{homework} {style}", {})
    assert hints.keys() == expected.keys()
    assert all(words in hints[test] for test, words in expected.items()), hints
