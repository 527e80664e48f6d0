"""An instructor's word on a score: accept it, set it by hand, or take either back."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from autograder.core.course import Course
from autograder.core.errors import UserError
from autograder.core.flags import Kind
from autograder.homework.master import load
from autograder.store.facts import Acceptance, AcceptanceUndone, Mark, Override, OverrideUndone
from autograder.store.lateness import OPEN_QUESTIONS
from autograder.store.standing import Standing
from autograder.workflows.book import Book, opened

Decision = Callable[[Book, Standing], None]

# Accepting these would let a score above the maximum stand.
_TO_CORRECT = {
    Kind.MARK_OUT_OF_RANGE: "Correct that mark with `patrec mark {homework}`",
    Kind.OVERRIDE_TOO_HIGH: "Set it again with `patrec override {homework}`",
}


def decide(
    course: Course, homework: str, students: Sequence[str], decision: Decision
) -> list[tuple[Standing, Standing]]:
    """Apply it to all of the students or to none. Return the standings that were and that are.

    A decision about a group's work changes its other members' standings too.
    """
    with opened(course, load(course, homework).outline) as book:
        book.check_settings()
        named = book.find(students)
        everyone = dict.fromkeys(s for one in named for s in (one.student.id, *one.team))
        before = book.standings(everyone)
        for standing in named:
            decision(book, standing)
        after = book.publish(everyone)
    asked = {standing.student.id for standing in named}
    return [(old, new) for old, new in zip(before, after) if old != new or old.student.id in asked]


def accept(reason: str, waives_late: bool = False) -> Decision:
    """The score stands as it is. A question of lateness stays open, unless that is waived."""
    reason = _required(reason)

    def decision(book: Book, standing: Standing) -> None:
        _require_something_to_accept(book, standing, waives_late)
        assert standing.hand_in
        of_marks = {marked.doubt for marked in standing.marks.values()}
        flags = [f for f in standing.flags if f not in of_marks and f.kind not in OPEN_QUESTIONS]
        folder = standing.hand_in.folder
        book.ledger.add(*_confirmed_marks(book, standing))
        book.ledger.add(
            Acceptance(folder=folder, flags=tuple(flags), reason=reason, waives_late=waives_late)
        )

    return decision


def _require_something_to_accept(book: Book, standing: Standing, waives_late: bool) -> None:
    student, homework = standing.student.id, book.outline.name
    if standing.status != "review" and not (waives_late and standing.lateness.percent):
        raise UserError(
            f"{student} is {standing.status}, not under review, so nothing was "
            "changed. To set a score by hand, use `patrec override`."
        )
    for flag in standing.flags:
        if step := _TO_CORRECT.get(flag.kind):
            raise UserError(f"{student}: {flag}. {step.format(homework=homework)}.")
    if not waives_late and all(flag.kind in OPEN_QUESTIONS for flag in standing.flags):
        raise UserError(
            f"{student}: {standing.flags[0]}. Nothing was changed. State the time under "
            f"[{homework}.handed_in] in course.toml, or add --waive-late to take nothing off."
        )


def _confirmed_marks(book: Book, standing: Standing) -> list[Mark]:
    """The marks that were in doubt, entered again for the work as it is now."""
    assert standing.run
    seen = {verdict.place: verdict.sight for verdict in standing.run.verdicts}
    worth = {question.place: question.points for question in book.outline.questions}
    return [
        replace(
            marked.mark,
            student=standing.student.id,
            folder=standing.run.folder,
            place=place,
            sight=seen.get(place, marked.mark.sight),
            out_of=worth.get(place),
            is_disputed=False,
        )
        for place, marked in standing.marks.items()
        if marked.doubt
    ]


def override(score: float, reason: str) -> Decision:
    """This is one student's final score: neither marks nor lateness change it."""
    reason = _required(reason)

    def decision(book: Book, standing: Standing) -> None:
        if not 0 <= score <= standing.max_score:
            raise UserError(
                f"Give a score from 0 to {standing.max_score:g}, not {score:g}. "
                "Extra credit is entered with `patrec mark`."
            )
        student, folder = standing.student.id, standing.folder
        book.ledger.add(Override(student=student, folder=folder, score=score, reason=reason))

    return decision


def can_undo(book: Book, standing: Standing) -> bool:
    history = book.ledger.history
    return standing.folder in history.acceptances or standing.student.id in history.overrides


def undo(book: Book, standing: Standing) -> None:
    """Take back the decision that is in force: an override, or else what was accepted."""
    student, folder, history = standing.student.id, standing.folder, book.ledger.history
    if folder in history.acceptances and not standing.override:
        book.ledger.add(AcceptanceUndone(folder=folder))
    elif student in history.overrides:
        book.ledger.add(OverrideUndone(student=student))
    else:
        raise UserError(f"{student} has no decision to undo, so nothing was changed.")


def _required(reason: str) -> str:
    if not reason.strip():
        raise UserError('Say why, with --reason "...". The student sees it in the feedback.')
    return " ".join(reason.split())
