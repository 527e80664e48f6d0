"""Find out, by experiment, whether a test fails only because of an earlier answer.

The notebook is run again. After the tests of each wrong answer, the master's own answer is put
in. A later test that now passes, and fails without that, was failing through no fault of its own
question's code. Of the other tests, only what those in question need is run.
"""

from dataclasses import replace

from autograder.execution import pool
from autograder.execution.job import Job, Outcome, Progress
from autograder.execution.runs import Runner, Runs, forewarned_by
from autograder.execution.sandbox import Sandbox
from autograder.homework import code, flow
from autograder.homework.assignment import Role, Step

MOST_SUSPECTS = 3  # each one costs a further run, so with more than this none is named


def with_causes(job: Job, runs: Runs, sandbox: Sandbox, run: Runner = pool.run) -> Runs:
    suspects = _suspects(job, runs.scoring)

    def passing(tests: set[int], mended: set[int]) -> set[int]:
        if not tests:
            return set()
        steps = _mended(job, _reduced_to(job.steps, tests), mended)
        trial = replace(job, steps=steps, is_apart=job.assignment.tests_apart, is_secret=True)
        outcomes = run(trial, sandbox, _known_hangs(job, runs.scoring, steps)).outcomes
        names = {
            s.name for i, s in enumerate(steps) if s.role is Role.TEST and _passed(outcomes[i])
        }
        return {test for test in tests if job.steps[test].name in names}

    replaced = set().union(*suspects.values())
    cured = passing(set(suspects), replaced)
    cured -= passing(cured, set())  # these failed only after what other tests had left behind
    # An answer whose only failures were caused by another is not itself to blame.
    wrong = _answers_of(job, _failed(job, runs.scoring) - cured)
    wrong &= set().union(*(suspects[test] for test in cured))
    causes: dict[int, list[Step]] = {test: [] for test in cured}
    for answer in sorted(wrong) if len(wrong) <= MOST_SUSPECTS else []:
        # Of several, an answer is a cause only if the test fails again when it alone is left wrong.
        users = {test for test in cured if answer in suspects[test]}
        needless = passing(users, replaced - {answer}) if len(wrong) > 1 else set()
        for test in users - needless:
            causes[test].append(job.assignment.steps[answer])
    return replace(runs, causes=causes)


def _passed(outcome: Outcome) -> bool:
    return not outcome.fault and not outcome.stopped


def _failed(job: Job, run: Progress) -> set[int]:
    tests = (index for index, step in enumerate(job.steps) if step.role is Role.TEST)
    return {index for index in tests if not _passed(run.outcomes[index])}


def _answers_of(job: Job, tests: set[int]) -> set[int]:
    """Their positions in the master."""
    return {i for test in tests for i in job.assignment.answers_under[job.steps[test].name]}


def _suspects(job: Job, run: Progress) -> dict[int, set[int]]:
    """For each failed test, the earlier answers that it may use and that failed their own tests."""
    master, failed, suspects = job.assignment.steps, _failed(job, run), {}
    for test in failed:
        own = _answers_of(job, {test})
        earlier = _answers_of(job, {i for i in failed if i < test}) - own
        solved = {i for i in earlier if not master[i].is_blank}  # a release holds no solutions
        used = flow.relied_on(job.steps, test) if solved else frozenset()
        if found := {i for i in solved if master[i].asks_for & used}:
            suspects[test] = found
    return suspects


def _reduced_to(steps: list[Step], tests: set[int]) -> list[Step]:
    """The steps as far as these tests. Other tests keep only the lines whose names are needed."""
    reduced, wanted = [], set[str]()
    for index in reversed(range(max(tests) + 1)):
        step = steps[index]
        if step.role is Role.TEST and index not in tests:
            kept = []
            for statement in reversed(code.statements(step.full_code)):
                if code.binds(statement) & wanted:
                    kept.append(statement)
                    wanted |= code.loads(statement)
            step = replace(step, trimmed=code.text_of(step.full_code, kept))
        wanted |= code.needed(step.full_code)
        reduced.append(step)
    return reduced[::-1]


def _mended(job: Job, steps: list[Step], answers: set[int]) -> list[Step]:
    """The steps, with the master's answer after each of these answers' tests."""
    tests = [index for index, step in enumerate(job.steps) if step.role is Role.TEST]
    last_test = {answer: test for test in tests for answer in _answers_of(job, {test})}
    mended = []
    for index, step in enumerate(steps):
        right = (job.assignment.steps[i] for i in sorted(answers) if last_test[i] == index)
        mended += [step, *(Step(Role.ADDED, True, answer.source) for answer in right)]
    return mended


def _known_hangs(job: Job, run: Progress, steps: list[Step]) -> Progress:
    """The student's cells that are not to be waited for again, at their new positions."""
    hung = {id(job.steps[i]): outcome for i, outcome in forewarned_by(run).outcomes.items()}
    own = ((index, step) for index, step in enumerate(steps) if step.is_students)
    return Progress({index: hung[id(step)] for index, step in own if id(step) in hung})
