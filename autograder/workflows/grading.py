"""Grade a class: keep what was handed in, run what has changed, and record the results.

Every stage can be killed and repeated. A run's notebooks are written before the ledger tells of it,
and until then its students count as ungraded.
"""

import importlib.util
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.core.course import Course, Libraries
from autograder.core.flags import Flag, Kind
from autograder.core.outline import Outline
from autograder.core.outputs import TABLES, check_output
from autograder.core.result import Result, Work
from autograder.execution import software
from autograder.homework.master import Master, load
from autograder.intake.delivery import Stray
from autograder.intake.lms import BLACKBOARD_RECEIPT
from autograder.intake.naming import is_document
from autograder.store import sights
from autograder.store.attempts import digest
from autograder.store.facts import HandIn, Run
from autograder.store.standing import Standing, is_current
from autograder.workflows.book import Book, opened
from autograder.workflows.running import Conditions, run_class
from autograder.workflows.scores import write_scores
from autograder.workflows.taking_in import take_in

BATCH = 20  # hand-ins to a transaction


@dataclass(frozen=True, kw_only=True)
class Options:
    libraries: Libraries = Libraries()
    rosters: Sequence[Path] = ()
    scores: Path | None = None  # a table to write them to
    workers: int | None = None
    is_trusting: bool = False
    is_again: bool = False  # run even what has not changed
    is_same_term: bool = False  # whatever the roster looks like
    on_progress: Callable[[int, int], None] = lambda done, total: None


@dataclass(frozen=True)
class Change:
    student: str
    question: str
    before: float | None
    after: float | None


@dataclass(frozen=True, kw_only=True)
class Summary:
    outline: Outline
    standings: list[Standing]
    strays: list[Stray]
    notes: list[str]
    changes: list[Change]
    run: int  # how many hand-ins were run, the rest being unchanged or unreadable


def grade(course: Course, homework: str, inputs: Sequence[Path], options: Options) -> Summary:
    if options.scores:
        check_output(course, options.scores, TABLES, [*inputs, *options.rosters])
    master = load(course, homework)
    with opened(course, master.outline, create=True) as book:
        before = {standing.student.id: standing.run for standing in book.standings()}
        strays = take_in(book, inputs, options.rosters, options.is_same_term)
        book.check_settings()
        run = run_changed_work(book, master, options, hidden=inputs)
        class_ = book.publish()
    if options.scores and class_:
        write_scores(options.scores, master.outline, class_)
    return Summary(
        outline=master.outline,
        standings=class_,
        strays=strays,
        notes=book.notes,
        changes=[c for s in class_ for c in _changes(master.outline, before.get(s.student.id), s)],
        run=run,
    )


def run_changed_work(
    book: Book, master: Master, options: Options, hidden: Sequence[Path] = ()
) -> int:
    """Return how many hand-ins were run. A group's is run once."""
    libraries = software.digest(options.libraries.readable)
    hand_ins, owners = {}, defaultdict(list)
    for standing in book.standings():
        if (hand_in := standing.hand_in) and _is_due(book, standing.run, options, libraries):
            hand_ins[hand_in.folder] = hand_in
            owners[hand_in.folder].append(standing.student.id)
    if not hand_ins:
        return 0
    conditions = Conditions(
        libraries=options.libraries,
        hidden=tuple(hidden),
        workers=options.workers,
        is_trusting=options.is_trusting,
        software=libraries,
        is_again=options.is_again,
    )
    class_ = ((hand_in, _work(book, hand_in)) for hand_in in hand_ins.values())
    run, batch = 0, []
    for done, (hand_in, result) in enumerate(run_class(book.course, master, class_, conditions), 1):
        if done == 1:  # the master has now been shown to be sound
            book.register_master()
        book.attempts.keep_run(hand_in.folder, result.notebooks)
        book.ledger.add(_run(book, hand_in, result, libraries, not options.is_trusting))
        run += bool(result.scores) or _has_failed(result.flags)
        batch += owners[hand_in.folder]
        if done % BATCH == 0:
            book.publish(batch)
            batch = []
        options.on_progress(done, len(hand_ins))
    return run


def _is_due(book: Book, run: Run | None, options: Options, libraries: str) -> bool:
    if options.is_again or run is None or not is_current(run, book.outline):
        return True
    missed = [flag.about for flag in run.flags if flag.kind is Kind.MISSING_MODULE]
    paths = (book.attempts.run_path(run.folder, name) for name in run.chosen)
    return (
        (run.libraries, run.is_confined) != (libraries, not options.is_trusting)
        or _has_failed(run.flags)
        or any(name.isidentifier() and importlib.util.find_spec(name) for name in missed)
        or (bool(run.verdicts) and not any(path.exists() for path in paths))
    )


def _has_failed(flags: Sequence[Flag]) -> bool:
    return any(flag.kind is Kind.GRADER_FAILED for flag in flags)


def _work(book: Book, hand_in: HandIn) -> Work:
    files = book.attempts.files(hand_in.folder)
    if len(files) > 1:
        files.pop(BLACKBOARD_RECEIPT, None)
    flags = [Flag(Kind.BAD_ARCHIVE, detail=hand_in.problem)] if hand_in.problem else []
    return Work(files, flags, book.attempts.memory(hand_in.folder))


def _run(book: Book, hand_in: HandIn, result: Result, libraries: str, is_confined: bool) -> Run:
    files = _work(book, hand_in).files
    names = {path: name for name, path in files.items()}
    given = book.course.release(book.outline.name)
    documents = {
        name: path
        for name, path in files.items()
        if is_document(name)
        and path not in result.chosen.values()
        and not _is_routine(path, given / path.name)
    }
    contents = sorted(digest({"": path}) for path in documents.values())
    return Run(
        folder=hand_in.folder,
        digest=hand_in.digest,
        master=book.outline.digest,
        rules=book.outline.rules,
        libraries=libraries,
        is_confined=is_confined,
        verdicts=sights.verdicts(result.notebooks, result.scores, "".join(contents)),
        flags=tuple(result.flags),
        chosen={notebook: names[path] for notebook, path in result.chosen.items()},
        documents=tuple(documents),
    )


def _is_routine(path: Path, released: Path) -> bool:
    """Whether a file is nbgrader's timestamp, or one that came with the homework."""
    is_released = released.is_file() and digest({"": released}) == digest({"": path})
    return is_released or path.name == "timestamp.txt"


def _changes(outline: Outline, before: Run | None, standing: Standing) -> list[Change]:
    if not (before and before.verdicts and standing.points and standing.run):
        return []
    old = {outline.present_place(v.place): v.points for v in before.verdicts}
    new = {v.place: v.points for v in standing.run.verdicts}
    return [
        Change(standing.student.id, outline.title(place), old.get(place), new[place])
        for place in standing.points
        if old.get(place) != new[place]
    ]
