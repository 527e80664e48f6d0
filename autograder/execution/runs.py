"""Run a notebook as often as it takes to have its outputs, its score, and a check on that score.

Every run is in fresh processes, and goes straight down the notebook as Run All does. The first has
no hidden test in it, so all that it prints can be shown to the student. The others print nothing.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from autograder.core.flags import Flag, Kind
from autograder.execution import pool
from autograder.execution.job import OUT_OF_TIME, Job, Progress
from autograder.execution.sandbox import Sandbox
from autograder.homework.assignment import Step

Runner = Callable[[Job, Sandbox, Progress], Progress]  # `pool.run`, or one that remembers


@dataclass(frozen=True)
class Runs:
    visible: Progress
    scoring: Progress  # the same as `visible` if nothing is hidden
    cross_check: Progress | None  # the tests run the other way: together if apart, or else apart
    # The failed tests that pass with right earlier answers, and those shown to be the cause.
    causes: dict[int, list[Step]] = field(default_factory=dict)


def run_notebook(
    job: Job, sandbox: Sandbox, cross_check: bool | None = None, run: Runner = pool.run
) -> Runs:
    """Unless told whether to cross-check, do so wherever it could give another score."""
    is_apart, secret = job.assignment.tests_apart, replace(job, is_secret=True)
    if any(step.full_code != step.visible_code for step in job.steps):
        # If there is a deadline, most of the time is kept for the run that gives the score.
        now = time.monotonic()
        hurried = replace(sandbox, deadline=now + (sandbox.deadline - now) / 4)
        visible = run(replace(job, is_apart=is_apart), hurried, Progress())
        scoring = run(replace(secret, is_apart=is_apart), sandbox, forewarned_by(visible))
    else:
        visible = scoring = run(replace(job, is_apart=is_apart), sandbox, Progress())
    if cross_check is None:
        cross_check = scoring.may_differ_together or not is_apart
    other = None
    if cross_check and job.assignment.tests and not scoring.was_cut_short:
        other = run(replace(secret, is_apart=not is_apart), sandbox, forewarned_by(scoring))
    if (other or scoring).was_cut_short:
        scoring.doubts.append(Flag(Kind.OUT_OF_TIME))
        other = None
    return Runs(visible, scoring, other)


def forewarned_by(earlier: Progress) -> Progress:
    """A cell that hung or crashed once is not waited for again. One that was only hurried is."""
    known = {
        index: outcome
        for index, outcome in earlier.outcomes.items()
        if outcome.replay is not None and outcome.stopped != OUT_OF_TIME
    }
    return Progress(known)
