"""Choose which of a student's hand-ins counts."""

from dataclasses import dataclass, replace

from autograder.core.course import Course
from autograder.core.errors import UserError
from autograder.core.flags import Flag, Kind
from autograder.homework.master import load
from autograder.store.facts import Choice, HandIn
from autograder.store.standing import Standing
from autograder.workflows.book import Book, opened
from autograder.workflows.grading import Options, run_changed_work


@dataclass(frozen=True)
class Entry:
    """A line in the list of a student's hand-ins."""

    number: int
    counts: bool
    time: str
    origin: str
    files: str  # where they are kept


def hand_ins(course: Course, homework: str, student: str) -> list[Entry]:
    with opened(course, load(course, homework).outline) as book:
        return entries(book, *book.find([student]))


def entries(book: Book, standing: Standing) -> list[Entry]:
    same = [v for v in standing.versions if v.folder == standing.folder]
    counted = [v for v in same if standing.hand_in and v.time == standing.hand_in.time] or same
    return [
        Entry(
            number,
            counts=version is counted[-1],
            time=_when(book, version),
            origin=version.origin,
            files=(book.attempts.path(version.folder) / "files")
            .relative_to(book.course.root)
            .as_posix(),
        )
        for number, version in enumerate(standing.versions, 1)
    ]


def _when(book: Book, hand_in: HandIn) -> str:
    if not hand_in.time:
        return "late" if hand_in.late else ""
    return f"{book.settings.in_utc(hand_in.time).astimezone(book.settings.zone):%Y-%m-%d %H:%M}"


def use(
    course: Course, homework: str, student: str, number: int | None, options: Options | None
) -> list[tuple[Standing, Standing]]:
    """Make that hand-in count, or with None the latest again, and grade it if need be.

    Without options nothing is run, so work that has never been run stays ungraded.
    """
    master = load(course, homework)
    with opened(course, master.outline) as book:
        book.check_settings()
        (standing,) = book.find([student])
        everyone = _concerned(book, standing)
        before = book.standings(everyone)
        if number is None:
            _undo(book, standing, everyone)
        else:
            _choose(book, standing, number, everyone)
        book.save()
        if options:
            run_changed_work(book, master, options)
        after = {one.student.id: one for one in book.publish()}
    return [(old, after[old.student.id]) for old in before]


def _concerned(book: Book, standing: Standing) -> list[str]:
    """The student and their team; where a roster's group has not agreed, the whole group."""
    student, listed = standing.student.id, book.ledger.history.listed
    others = standing.team
    if Flag(Kind.GROUP_DIFFERS) in standing.flags:
        group = listed[student].group.casefold()
        others = tuple(s for s, entry in listed.items() if entry.group.casefold() == group)
    return list(dict.fromkeys([student, *others]))


def _choose(book: Book, standing: Standing, number: int, everyone: list[str]) -> None:
    student, count = standing.student.id, len(standing.versions)
    if not 1 <= number <= count:
        raise UserError(
            f"{student} has no hand-in {number}, only {count}. "
            f"`patrec use {book.outline.name} {student}` lists them."
        )
    chosen, seen = standing.versions[number - 1], book.ledger.history.hand_ins
    if Flag(Kind.GROUP_DIFFERS) in standing.flags:
        members = tuple(sorted(everyone))
        book.ledger.add(*(replace(chosen, student=s, members=members) for s in everyone))
    for member in everyone:
        known = tuple(dict.fromkeys(hand_in.folder for hand_in in seen.get(member, [])))
        if chosen.folder in known:
            choice = Choice(student=member, folder=chosen.folder, time=chosen.time, known=known)
            book.ledger.add(choice)


def _undo(book: Book, standing: Standing, everyone: list[str]) -> None:
    choices = book.ledger.history.choices
    if not (choosers := [s for s in everyone if s in choices and choices[s].known]):
        raise UserError(f"No hand-in was chosen for {standing.student.id}, so nothing was changed.")
    book.ledger.add(*(Choice(student=student, folder="") for student in choosers))
