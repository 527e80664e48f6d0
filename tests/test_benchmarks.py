"""The benchmarks run, and compare like with like. No test here depends on a time."""

import pytest

from benchmarks import grader, timing
from tests.grader.course import as_bytes, hand_in, solved, tiny_course
from tests.homework.harness import course


@pytest.mark.parametrize("homework", course.homeworks())
def test_no_two_simulated_students_hand_in_the_same(homework):
    assert len({as_bytes(n) for n in grader.simulated_class(homework, 30).values()}) == 30


def test_a_ratio_says_which_side_won():
    assert timing.against("", 2, "", 9)[-1] == "4.5× faster"
    assert timing.against("", 9, "", 2)[-1] == "4.50× the time"


def test_a_command_that_fails_is_not_timed(tmp_path):
    with pytest.raises(SystemExit, match="failed"):
        timing.run(tmp_path, "patrec", "grade", "hw9")


def test_other_scores_from_nbgrader_stop_the_comparison_unless_a_ban_is_why(tmp_path):
    root = tiny_course(tmp_path)
    banned = solved(root, mean="def mean_of(x):\n    return np.average(x)")
    hand_in(root / "download", {"ann.ipynb": banned})
    grader.grade(root, "hw1", "download")
    grader.require_same_scores(root, "hw1", {"ann": {"q_mean": 2, "q_tallest": 5}})
    with pytest.raises(SystemExit, match=r"ann other scores in \['q_tallest'\]"):
        grader.require_same_scores(root, "hw1", {"ann": {"q_mean": 2, "q_tallest": 0}})
