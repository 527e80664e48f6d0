"""On generated notebooks, the grader gives what Run All and nbgrader give, or asks for a review."""

import pytest

from autograder.core.course import Course
from autograder.core.result import Work
from autograder.execution import pool
from autograder.homework import master
from autograder.workflows.running import Conditions, run_class
from patrec.commands.shared import PRELOAD
from tests.differential import oracles
from tests.differential.notebooks import make_master, make_student
from tests.grader.course import hand_in


def compare(root, seed, size):
    """A line for each question on which the grader departs from an oracle when it may not."""
    full = make_master(seed)
    hand_in(root, {"source/hw/hw.ipynb": full, "nbgrader_config.py": oracles.CONFIG})
    loaded = master.load(Course(root), "hw")
    release, tests_apart = loaded.releases["hw"], loaded.assignments[0].tests_apart
    students = {f"s{n}": make_student(release, 1000 * seed + n) for n in range(size)}
    hand_in(root, {f"in/{name}.ipynb": student.notebook for name, student in students.items()})
    work = [(name, Work({"hw.ipynb": root / f"in/{name}.ipynb"})) for name in students]
    pool.warm_up(PRELOAD)
    results = dict(run_class(Course(root), loaded, work, Conditions(workers=1)))
    fitted = {name: oracles.fit_for_nbgrader(release, s.reference) for name, s in students.items()}
    stock = oracles.stock_nbgrader(full, fitted)
    departures, excused = [], set()
    for name, student in students.items():
        result, kernel = results[name], oracles.run_all(full, release, student.reference)
        ours = {place.cell: score for place, score in result.scores.items()}
        assert ours.keys() == kernel.keys(), result.flags
        assert "7319" not in repr([score.failure for score in ours.values()] + result.flags)
        for oracle, theirs in [("Run All", kernel), ("nbgrader", stock[name])]:
            for question in (q for q in theirs if theirs[q] != ours[q].points):
                # Only tests apart may differ, and then a person is given the other figure.
                told = f"{question} earns {theirs[question]:g} in one process"
                if tests_apart and any(told in str(flag) for flag in result.flags):
                    excused.add(name)
                else:
                    departures.append(
                        f"{name} {student.edits} {question}: {oracle} gives {theirs[question]}, not {ours[question]}"
                    )
    reviewed = sum(bool(result.flags) for result in results.values())
    print(
        f"\nmaster {seed}: {size} notebooks, {reviewed} for review, {len(excused)} of them with another score"
    )
    print(*departures, sep="\n")
    return departures


@pytest.mark.parametrize("seed", [0, 2, 21])
def test_no_silent_difference(tmp_path, seed):
    assert compare(tmp_path, seed, size=8) == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(50))
def test_no_silent_difference_in_500_notebooks(tmp_path, seed):
    assert compare(tmp_path, seed, size=10) == []
