"""Grade small variants of a homework's own solution."""

import functools
import importlib
import re
import textwrap
from dataclasses import dataclass, field, replace
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

from autograder.core.course import Course
from autograder.execution import pool
from autograder.execution.causes import with_causes
from autograder.execution.job import Job
from autograder.execution.runs import run_notebook
from autograder.homework import master
from autograder.homework.assignment import Role
from autograder.scoring.points import Baseline, score
from autograder.workflows import running
from patrec.commands.shared import PRELOAD, libraries
from patrec.paths import COURSE
from tests.grader.course import position, solved

course = Course(COURSE)
STYLES = ["loops", "library", "vectorised"]


@dataclass(frozen=True)
class Mistake:
    """`edits` maps an answer cell's ID to its new source, or to (old, new) pairs to replace."""

    edits: dict
    loses: set  # the questions that it must lose
    may_lose: set = field(default_factory=set)  # those whose answers call the broken one


def catalogue(homework):
    """The module that lists a homework's MISTAKES, VARIATIONS, PASTED and EQUIVALENT mutants."""
    return importlib.import_module(f"tests.homework.{homework}")


@functools.cache
def assignment(homework):
    return master.load(course, homework).assignments[0]


def parts_of(homework, question):
    """The IDs of a question's test cells: its ordinary case, and its edge cases."""
    names = (step.name for step in assignment(homework).questions)
    return {name for name in names if name == question or name.startswith(f"{question}_")}


@functools.cache
def sandbox():
    pool.warm_up(PRELOAD)
    return running.proven_sandbox(course, master.load(course, "hw1"), libraries())


def edited(source, edit):
    if isinstance(edit, str):
        return textwrap.dedent(edit).strip()
    for old, new in edit:
        assert source.count(old) == 1, f"{old!r} occurs {source.count(old)} times"
        source = source.replace(old, new)
    return source


def steps_with(homework, edits, seed=None):
    """The solution with some answers changed, less the cells that only a person marks.

    With a seed, every `default_rng(number)` in the hidden tests draws other inputs.
    """
    steps = assignment(homework).steps
    assert set(edits) <= {step.name for step in steps}
    changed = []
    for step in steps:
        source = edited(step.source, edits.get(step.name, []))
        if step.role is Role.TEST and seed is not None:
            visible, marker, hidden = source.partition("BEGIN HIDDEN TESTS")
            hidden = re.sub(r"default_rng\((\d+)\)", rf"default_rng([\1, {seed}])", hidden)
            source = visible + marker + hidden
        if step.role is not Role.ANSWER or step.points is None:
            changed.append(replace(step, source=source))
    return changed


def with_edges(homework, *questions):
    return set().union(*(parts_of(homework, question) for question in questions))


def grade(homework, edits, seed=None):
    return grade_steps(homework, steps_with(homework, edits, seed))


def grade_steps(homework, steps):
    job = Job(assignment(homework), steps)
    return score(job, run_notebook(job, sandbox()), Baseline())


def explained(homework, edits):
    """The hints as a student gets them, after the run that looks for an earlier cause."""
    job = Job(assignment(homework), steps_with(homework, edits))
    runs = with_causes(job, run_notebook(job, sandbox()), sandbox())
    return score(job, runs, Baseline()).failures


def submission(homework, edits):
    """The notebook of a student who wrote the solution with these edits."""
    steps = [step for step in assignment(homework).steps if step.name in edits]
    return solved(COURSE, homework, **{s.name: edited(s.source, edits[s.name]) for s in steps})


def solved_afresh(homework, release=None):
    """The release, with the answers and added cells of someone who saw nothing else."""
    notebook, pending = release or submission(homework, {}), []
    for theirs in nbformat.read(Path(__file__).parent / "solved" / f"{homework}.ipynb", 4).cells:
        if "nbgrader" not in theirs.metadata:
            pending.append(theirs)
            continue
        place = position(notebook, theirs.metadata.nbgrader.grade_id)
        notebook.cells[place].source = theirs.source
        notebook.cells[place:place], pending = pending, []
    return notebook


def first_attempt(homework, style):
    """Written from the release alone, and kept with its mistakes."""
    return nbformat.read(Path(__file__).parent / "solved" / f"{homework}_{style}.ipynb", 4)


def begun_on_the_first_release(homework):
    """`solved_afresh`, as it would be in the notebook that version 0.1.0 gave out."""
    path = Path(__file__).parent / "first_release" / f"{homework}.ipynb"
    return solved_afresh(homework, nbformat.read(path, 4))


def honest_mistakes(homework):
    """Those that call no library in place of an answer, which nbgrader would not notice."""
    edits = [mistake.edits for mistake in catalogue(homework).MISTAKES.values()]
    return [each for each in edits if not re.search("sklearn|patrec|scipy", repr(each))]


def stock_scores(root, homework):
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as book:
        return {
            submission.student_id: {g.name: g.auto_score for g in submission.notebooks[0].grades}
            for submission in book.assignment_submissions(homework)
        }
