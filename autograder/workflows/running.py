"""Run and score hand-ins against one homework's master. Nothing is stored here."""

import itertools
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from autograder.core.course import Course, Libraries
from autograder.core.errors import UserError
from autograder.core.flags import Flag, Kind
from autograder.core.outline import Place
from autograder.core.result import Result, Score, Work
from autograder.execution import pool, sandbox
from autograder.execution.causes import with_causes
from autograder.execution.job import GraderFailure, Job
from autograder.execution.memory import Memory
from autograder.execution.runs import Runner, Runs, run_notebook
from autograder.execution.sandbox import Sandbox
from autograder.homework.assignment import Assignment, Role
from autograder.homework.choice import Choice, choose, own_files
from autograder.homework.master import Master
from autograder.scoring.notebook import as_run
from autograder.scoring.points import score
from autograder.workflows.proving import Proof, prove

Key = TypeVar("Key")
log = logging.getLogger(__name__)

NOT_HANDED_IN = "This notebook was not among your files."


@dataclass(frozen=True)
class Conditions:
    libraries: Libraries = Libraries()
    hidden: tuple[Path, ...] = ()  # the downloads, which submitted code must not read
    workers: int | None = None  # by default, one for each core
    is_trusting: bool = False  # run unconfined
    software: str = ""  # a digest of all that is installed
    is_again: bool = False  # repeat even the runs that are remembered


@dataclass(frozen=True)
class Ran:
    """A hand-in that has been run. It can be scored once the master has been proven."""

    work: Work
    choice: Choice
    runs: list[tuple[Job, Runs]] | GraderFailure


def run_class(
    course: Course, master: Master, class_: Iterable[tuple[Key, Work]], conditions: Conditions
) -> Iterator[tuple[Key, Result]]:
    """Yield one result for each piece of work, as they come.

    Nothing is yielded until the sandbox has been shown to hold, and the master to be sound. Its
    solution runs beside the first students, whose results wait for it.
    """
    confined = Sandbox()
    if not conditions.is_trusting:
        confined = proven_sandbox(course, master, conditions.libraries, conditions.hidden)

    def attend(item: tuple[Key, Work] | None) -> tuple[Key, Ran] | dict[str, Proof]:
        if item is None:
            return prove_all(master, confined)
        key, work = item
        if work.memory is None:
            return key, run_work(master, work, confined)
        memory = Memory(work.memory, conditions.software, not conditions.is_again)
        ran = run_work(master, work, confined, memory.run)
        memory.forget_the_rest()
        return key, ran

    proofs: dict[str, Proof] = {}
    held: list[tuple[Key, Ran]] = []
    items = itertools.chain([None], class_)
    for done in pool.side_by_side(attend, items, conditions.workers or pool.cores()):
        if isinstance(done, dict):
            proofs = done
            for note in notes_of(proofs):
                log.warning("%s", note)
        else:
            held.append(done)
        while proofs and held:
            key, ran = held.pop()
            yield key, result_of(master, ran, proofs)


def prove_all(master: Master, confined: Sandbox) -> dict[str, Proof]:
    if not master.outline.questions:
        raise UserError(
            f"The master of {master.name} has no “Autograder tests” cell, and nothing to mark. "
            "Give its cells their types and points in the Create Assignment panel."
        )
    return {each.notebook: prove(each, confined) for each in master.assignments}


def notes_of(proofs: dict[str, Proof]) -> list[str]:
    return [f"{name}.ipynb: {note}" for name, proof in proofs.items() for note in proof.notes]


def run_work(master: Master, work: Work, confined: Sandbox, run: Runner = pool.run) -> Ran:
    choice = choose(master.assignments, work)
    jobs = [Job(c.assignment, c.rebuilt.steps, own_files(c, work)) for c in choice.notebooks]
    try:
        return Ran(work, choice, [(job, _run(job, confined, run)) for job in jobs])
    except GraderFailure as failure:
        return Ran(work, choice, failure)


def _run(job: Job, confined: Sandbox, run: Runner) -> Runs:
    return with_causes(job, run_notebook(job, confined, run=run), confined, run)


def result_of(master: Master, ran: Ran, proofs: dict[str, Proof]) -> Result:
    files, choice = ran.work.files, ran.choice
    chosen = {each.assignment.notebook: files[each.file] for each in choice.notebooks}
    if not chosen:
        damaged = {master.assignments[0].notebook: files[choice.damaged]} if choice.damaged else {}
        return Result({}, choice.flags, damaged)
    if isinstance(ran.runs, GraderFailure):
        log.error("The grader failed on %s:\n%s", ", ".join(map(str, chosen.values())), ran.runs)
        last_line = str(ran.runs).strip().splitlines()[-1]
        return Result({}, [Flag(Kind.GRADER_FAILED, detail=last_line)], chosen)
    scores = {p: s for each in master.assignments for p, s in _not_handed_in(each).items()}
    flags, notebooks = list(choice.flags), {}
    for job, runs in ran.runs:
        notebook = job.assignment.notebook
        scored = score(job, runs, proofs[notebook].baseline)
        for name, points in scored.points.items():
            failure, is_blank = scored.failures.get(name, ""), name in scored.blank
            scores[Place(notebook, name)] = Score(points, failure, is_blank=is_blank)
        flags += scored.doubts
        notebooks[notebook] = as_run(job, runs, scored)
    return Result(scores, list(dict.fromkeys(flags)), chosen, notebooks)


def _not_handed_in(assignment: Assignment) -> dict[Place, Score]:
    return {
        Place(assignment.notebook, question.name): Score(0.0, NOT_HANDED_IN)
        if question.role is Role.TEST
        else Score(0.0, is_blank=True)
        for question in assignment.questions
    }


def proven_sandbox(
    course: Course, master: Master, libraries: Libraries, inputs: Sequence[Path] = ()
) -> Sandbox:
    """A sandbox that hides the course and the inputs, after showing that it does."""
    secrets = [course.root, *libraries.secret, *inputs]
    is_possible = sys.platform == "linux"
    confined = sandbox.confined(libraries.readable, secrets) if is_possible else Sandbox()
    copies = [path for folder in libraries.secret for path in folder.glob(f"{master.name}/*.ipynb")]
    pool.prove(confined, [*master.paths, *copies, Path(f"/proc/{os.getpid()}/environ")])
    return confined
