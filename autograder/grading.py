"""Grade a class: keep what was handed in, run what has changed, and record the results.

Every stage can be killed and repeated. A student's files are written before the gradebook says that
they are done, and until then the student counts as ungraded.
"""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder import attempts, engine, feedback, gradebook, master, settings
from autograder.assignment import Assignment, Step
from autograder.attempts import Attempt
from autograder.course import Course, Libraries
from autograder.execution import pool
from autograder.execution.job import GraderFailure, Job, Progress
from autograder.execution.sandbox import Sandbox
from autograder.files import intake
from autograder.files.roster import Student
from autograder.files.safe_paths import replacing
from autograder.gradebook import Gradebook
from autograder.record import Record
from autograder.register import register
from autograder.scoring import Scored, score
from autograder.standing import Standing, settings_of, standings

RULES_VERSION = 2  # raise it when a change to the grader could change a score
BATCH = 20  # students to a transaction
PASSED_OVER = "an earlier attempt was handed in again, but the later one was graded"


@dataclass(frozen=True)
class Change:
    student: str
    question: str
    before: float | None
    after: float | None


@dataclass
class Summary:
    assignment: Assignment
    standings: list[Standing] = field(default_factory=list)
    strays: list[intake.Stray] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    run: int = 0  # how many submissions were run, the rest being unchanged


@dataclass(frozen=True)
class Options:
    libraries: Libraries = Libraries()
    roster: Sequence[Student] | None = None
    workers: int | None = None
    is_trusting: bool = False
    on_progress: Callable[[int, int], None] = lambda done, total: None


def grade(course: Course, homework: str, inputs: Sequence[Path], options: Options) -> Summary:
    loaded = master.load(course, homework)
    settings.load(course)  # a mistake in them should stop the run before it starts
    summary = Summary(loaded.assignment)
    with course.locked():
        _take_in(course, inputs, options.roster, summary)
        with gradebook.opened(course, homework, create=True) as book:
            run = ClassRun(course, book, loaded, summary, options)
            run.grade_changed_work(list(inputs))
            summary.standings = standings(book, loaded.assignment)
        feedback.refresh(course, loaded.assignment, summary.standings)
    return summary


def _take_in(
    course: Course, inputs: Sequence[Path], roster: Sequence[Student] | None, summary: Summary
) -> None:
    homework = summary.assignment.name
    attempts.adopt_submitted(course, homework)
    own = (course.root / "submitted").resolve()
    inputs = [path for path in inputs if not (path.exists() and path.resolve().is_relative_to(own))]
    with tempfile.TemporaryDirectory(prefix="autograder-") as staging:
        found = intake.collect(inputs, roster, Path(staging), homework)
        for delivery in found.deliveries:
            attempts.keep(course, homework, delivery)
    summary.strays, summary.notes = found.strays, found.notes


@dataclass(frozen=True)
class Entry:
    """One submission on its way through the workers."""

    record: Record
    steps: list[Step]
    doubts: list[str]
    graded_from: str


class ClassRun:
    def __init__(
        self,
        course: Course,
        book: Gradebook,
        loaded: master.Master,
        summary: Summary,
        options: Options,
    ) -> None:
        self.course, self.book, self.master, self.summary = course, book, loaded, summary
        self.assignment, self.options = loaded.assignment, options
        self.batch: list[tuple[Record, Scored | None]] = []
        self.done = self.total = 0

    def grade_changed_work(self, inputs: list[Path]) -> None:
        changed = self._changed_work()
        settings_of(self.book)  # and so should an unknown student, now that the class is known
        self.total = len(changed)
        if not changed:
            return
        sandbox = Sandbox()
        if not self.options.is_trusting:
            libraries = self.options.libraries
            sandbox = engine.proven_sandbox(self.course, self.assignment.name, libraries, inputs)
        results = pool.run_all(self._jobs(changed), sandbox, self.options.workers or pool.cores())
        for entry, result in self._once_the_master_passes(results):
            self._finish(entry, result)
        self._save()

    def _graded_from(self, attempt: Attempt) -> str:
        return (
            f"{self.assignment.digest} {attempt.digest} {RULES_VERSION} {self.options.is_trusting}"
        )

    def _changed_work(self) -> list[tuple[Record, Attempt]]:
        """Bring the records up to date with the roster and the attempts; return those to be run."""
        records, homework, changed = self.book.records(), self.assignment.name, []
        roster = {student.id: student for student in self.options.roster or []}
        stated = settings.load(self.course).schedule(homework).handed_in
        for student in attempts.students(self.course, homework):
            attempt = attempts.history(self.course, homework, student)[-1]
            record = records.setdefault(student, Record(attempt.student))
            if record.work != attempt.digest:  # an earlier score must not stand in for new work
                record.state, record.notes = "ungraded", ["grading has not finished: run it again"]
                record.student, record.graded_from = attempt.student, ""
                if record.work and (time := stated.get(student.casefold())):
                    record.superseded_time = time.isoformat()
            record.work, record.time, record.late = attempt.digest, attempt.time, attempt.late
            record.moodle_prefix = attempt.moodle_prefix or record.moodle_prefix
            record.notes = [n for n in record.notes if n != PASSED_OVER]
            record.notes += [PASSED_OVER] * attempt.passed_over
            if record.graded_from != self._graded_from(attempt) or self._files_are_lost(record):
                changed.append((record, attempt))
        for student, listed in roster.items():
            records.setdefault(student, Record(listed)).student = replace(listed, submitted="")
        self.book.save_records(list(records.values()))
        self.book.commit()
        return changed

    def _autograded(self, record: Record) -> Path:
        name, notebook = self.assignment.name, self.assignment.notebook
        return self.course.autograded(name, record.student.id, notebook)

    def _files_are_lost(self, record: Record) -> bool:
        return record.state == "scored" and not self._autograded(record).exists()

    def _jobs(self, changed: list[tuple[Record, Attempt]]) -> Iterator[tuple[Entry | None, Job]]:
        yield None, Job.of(self.assignment, self.assignment.steps)
        for record, attempt in changed:
            choice = attempts.choose(self.assignment, attempt)
            attempts.show_in_submitted(self.course, self.assignment, attempt, choice.path)
            notes = choice.notes + [PASSED_OVER] * attempt.passed_over
            if choice.rebuilt is None:
                record.state, record.notes, record.failures = "ungraded", notes, {}
                record.graded_from = self._graded_from(attempt)
                self._add(record, None)
            else:
                entry = Entry(record, choice.rebuilt.steps, notes, self._graded_from(attempt))
                yield entry, Job.of(self.assignment, entry.steps)

    def _once_the_master_passes(
        self, results: Iterable[tuple[Entry | None, Progress | GraderFailure]]
    ) -> Iterator[tuple[Entry, Progress | GraderFailure]]:
        """The master's solution runs beside the first students, whose results wait for it."""
        held: list[tuple[Entry, Progress | GraderFailure]] = []
        is_proven = False
        for entry, result in results:
            if entry is None:
                engine.require_full_marks(self.assignment, result)
                register(self.book, self.master)
                is_proven = True
            else:
                held.append((entry, result))
            while is_proven and held:
                yield held.pop()

    def _finish(self, entry: Entry, result: Progress | GraderFailure) -> None:
        record, scored = entry.record, None
        self.summary.run += 1
        if isinstance(result, GraderFailure):
            reason = f"the grader failed, so run it again ({str(result).strip().splitlines()[-1]})"
            record.state, record.notes, record.graded_from = "ungraded", [reason], ""
        else:
            scored = score(entry.steps, result)
            record.state, record.notes = "scored", entry.doubts + scored.doubts
            record.failures, record.graded_from = scored.failures, entry.graded_from
            with replacing(self._autograded(record)) as temporary:
                temporary.write_text(json.dumps(scored.notebook), encoding="utf-8")
            scored.notebook.cells.clear()  # a batch of figures would only fill memory
        self._add(record, scored)
        if len(self.batch) >= BATCH:
            self._save()

    def _add(self, record: Record, scored: Scored | None) -> None:
        if scored is None:
            self._autograded(record).unlink(missing_ok=True)
        self.batch.append((record, scored))
        self.done += 1
        self.options.on_progress(self.done, self.total)

    def _save(self) -> None:
        records = [record for record, _ in self.batch]
        before = self.book.marks([record.student.id for record in records])
        self.book.save_scores(self.batch, self.master)
        self.book.commit()
        for record, scored in self.batch:
            if scored and record.student.id in before:
                old = {name: mark.automatic for name, mark in before[record.student.id].items()}
                self.summary.changes += [
                    Change(record.student.id, name, old.get(name), points)
                    for name, points in scored.points.items()
                    if old.get(name) != points and any(v is not None for v in old.values())
                ]
        self.batch = []
        feedback.refresh(
            self.course, self.assignment, standings(self.book, self.assignment, records)
        )
