"""What the tests of every homework must do. Each hwN.py here lists that homework's variants."""

import json
import re
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest

import patrec
from autograder.execution.job import Job
from autograder.homework import master
from autograder.homework.assignment import Role
from autograder.homework.notebook import parse_cells
from autograder.homework.rebuild import rebuild
from tests.grader.course import as_bytes
from tests.homework.harness import (
    assignment,
    begun_on_the_first_release,
    catalogue,
    course,
    explained,
    grade,
    grade_steps,
    parts_of,
    solved_afresh,
    submission,
)
from tests.homework.mutants import is_caught, mutants

HOMEWORKS = sorted(path.stem for path in Path(__file__).parent.glob("hw*.py"))
every_homework = pytest.mark.parametrize("homework", HOMEWORKS)


def each(kind, stride=1):
    """Every case. With a stride, those between are left to the slow run."""
    cases = [(name, case) for name in HOMEWORKS for case in getattr(catalogue(name), kind)]
    marks = ([pytest.mark.slow] * bool(i % stride) for i in range(len(cases)))
    return pytest.mark.parametrize(
        ("homework", "case"), [pytest.param(*case, marks=own) for case, own in zip(cases, marks)]
    )


def test_every_homework_has_a_catalogue():
    assert course.homeworks() == HOMEWORKS


@each("MISTAKES", stride=8)
def test_a_mistake_loses_its_own_question_and_no_independent_one(homework, case):
    mistake = catalogue(homework).MISTAKES[case]
    failures = grade(homework, mistake.edits).failures
    assert mistake.loses and mistake.loses <= failures.keys() <= mistake.loses | mistake.may_lose


@each("VARIATIONS")
def test_a_valid_variation_earns_everything(homework, case):
    scored = grade(homework, catalogue(homework).VARIATIONS[case])
    assert (scored.failures, scored.doubts) == ({}, [])


@every_homework
def test_pasted_lecture_code_earns_at_most_a_quarter(homework):
    points = grade(homework, catalogue(homework).PASTED).points
    assert sum(filter(None, points.values())) <= 80 / 4


@every_homework
def test_the_release_is_current_and_gives_nothing_away(homework):
    text = (course.release(homework) / f"{homework}.ipynb").read_text(encoding="utf-8")
    assert json.loads(text) == json.loads(
        nbformat.writes(master.load(course, homework).releases[homework])
    )
    assert not re.search("BEGIN|HIDDEN|MARK SCHEME|For the marker|def hidden", text)


@every_homework
def test_it_is_worth_100_points_and_keeps_no_outputs(homework):
    questions = assignment(homework).questions
    assert sum(question.points for question in questions) == 100
    assert sum(question.points for question in questions if question.role is Role.TEST) == 80
    (path,) = master.load(course, homework).paths
    assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)


@every_homework
def test_its_experiments_are_below_the_last_test_and_so_run_once(homework):
    steps = assignment(homework).steps
    experiments = [s for s in steps if s.role is Role.ANSWER and s.is_code and s.points is not None]
    run_again = dict(Job(assignment(homework), steps, is_secret=True).code_steps).values()
    assert experiments and not [step.name for step in experiments if step in run_again]


@every_homework
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 20))]
)
def test_right_answers_pass_whatever_the_seed(homework, seed):
    variations = catalogue(homework).VARIATIONS if seed else {}
    for name, edits in {"the solution": {}, **variations}.items():
        assert grade(homework, edits, seed).failures == {}, name


@every_homework
@pytest.mark.parametrize("sample", [4, pytest.param(None, marks=pytest.mark.slow)])
def test_mutants_lose_points(homework, sample):
    everything, equivalent = mutants(homework), catalogue(homework).EQUIVALENT
    assert equivalent.keys() <= everything.keys()
    wrong = [name for name in everything if name not in equivalent]
    wrong = wrong[:: len(wrong) // sample] if sample else wrong
    survivors = [name for name in wrong if not is_caught(homework, everything[name])]
    print(f"\n{homework}: {len(everything)} mutants, {len(equivalent)} still right answers;")
    print(
        f"{len(wrong) - len(survivors)} of {len(wrong)} wrong ones lost points",
        *survivors,
        sep="\n",
    )
    assert len(survivors) <= 0.05 * len(wrong)


@every_homework
def test_every_answer_is_found_in_a_notebook_without_metadata(homework):
    def answers(notebook):
        return rebuild(assignment(homework), parse_cells(as_bytes(notebook))).answers

    for notebook in (submission(homework, {}), solved_afresh(homework)):
        expected = answers(notebook)
        for number, cell in enumerate(notebook.cells):
            cell.metadata, cell.id = {}, f"new{number}"
        assert answers(notebook) == expected


@every_homework
def test_a_notebook_begun_on_the_first_release_earns_everything(homework):
    notebook = begun_on_the_first_release(homework)
    rebuilt = rebuild(assignment(homework), parse_cells(as_bytes(notebook)))
    steps = [step for step in rebuilt.steps if step.role is Role.TEST or step.points is None]
    scored = grade_steps(homework, steps)
    assert (scored.failures, scored.doubts, rebuilt.doubts) == ({}, [], [])
    assert sum(filter(None, scored.points.values())) == 80


@every_homework
def test_the_ordinary_case_carries_most_and_every_edge_case_is_seen(homework):
    tests = {test.name: test for test in assignment(homework).tests}
    first = [
        cell.metadata.get("nbgrader", {}) for cell in begun_on_the_first_release(homework).cells
    ]
    questions = {
        cell["grade_id"]: cell["points"] for cell in first if cell.get("grade_id") in tests
    }
    assert sum(questions.values()) == 80
    for question in questions:
        parts = [tests[name] for name in parts_of(homework, question)]
        assert tests[question].points >= 0.6 * sum(part.points for part in parts), question
        for part in parts:
            # A check is an assertion, or a call of a `try_` function that makes some.
            visible, full = (
                len(re.findall(r"\bassert |(?<!def )\btry_\w+\(", code))
                for code in (part.visible_code, part.full_code)
            )
            assert 0 < visible < full, part.name


def test_an_earlier_question_is_blamed_only_if_mending_it_cures_the_failure():
    bias = {"bias": [("return -threshold", "return threshold")]}
    harmless = {"scatter": [("centred.T @ centred", "np.cov(members.T) * (len(members) - 1)")]}
    hints = explained("hw1", bias | harmless)
    for name in ("q11_protocols", "q12_dimensions"):  # 12 calls 11, which is right
        assert "relies on question 3, and passes" in hints[name]

    swapped = {"curve": [("return training, test", "return test, training")]}
    hints = explained("hw1", harmless | swapped)
    assert hints.keys() == {"q1_scatter_small", "q12_dimensions"}
    assert "relies on" not in hints["q12_dimensions"]


def test_no_earlier_question_is_blamed_for_what_another_test_left_behind():
    harmless = {"scatter": [("centred.T @ centred", "np.cov(members.T) * (len(members) - 1)")]}
    steps = {step.name: step.source for step in assignment("hw1").steps}
    tires = """
right, sizes = compare_protocols, []
def compare_protocols(X, y, rng):
    sizes.append(len(X))
    return right(X, y, rng) if len(X) > 10 or max(sizes) == 10 else None"""
    hints = explained("hw1", harmless | {"protocols": steps["protocols"] + tires})
    assert "relies on" not in hints["q11_protocols_few_samples"]


def test_a_forgotten_return_is_named():
    failures = grade("hw1", {"direction": [("return np", "w = np")]}).failures
    assert "`fisher_direction` has no `return`" in failures["q2_direction"]


def test_a_ban_on_the_lectures_catches_every_estimator():
    classes = [name for name in patrec.__all__ if isinstance(getattr(patrec, name), type)]
    setup, answer, test = [step for step in assignment("hw1").steps if step.is_code][:3]
    uses = "import patrec\ndef within_scatter(X, y):\n    return {}"
    assert len(classes) > 20
    for name in classes:
        steps = [setup, replace(answer, source=uses.format(f"patrec.{name}()")), test]
        assert "calls `patrec.lectures`" in grade_steps("hw1", steps).failures[test.name], name
