"""`patrec grade` and `patrec build`."""

import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import autograder
from patrec.commands.results import show_decided
from patrec.commands.shared import (
    PRELOAD,
    Homework,
    SameTerm,
    Trust,
    here,
    libraries,
    number,
    say,
    table,
)

if TYPE_CHECKING:
    from autograder import Standing, Summary

LISTED_IN_FULL = 60  # for a larger class, only those who need attention are listed


def grade(
    homework: Homework,
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[INPUT]...",
            help="Notebooks, folders or zips, as downloaded. With none, regrade what is kept.",
        ),
    ] = None,
    roster: Annotated[
        list[Path] | None,
        typer.Option(
            help="The class list: an LMS sheet, or any CSV or xlsx file. It is remembered."
        ),
    ] = None,
    csv: Annotated[Path | None, typer.Option(help="Write every score to this file.")] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Submissions to run at once; by default, one a core.")
    ] = None,
    again: Annotated[bool, typer.Option("--again", help="Run unchanged work again too.")] = False,
    same_term: SameTerm = False,
    trust_submissions: Trust = False,
) -> None:
    """Grade a class, and write the gradebook and a feedback page for each student."""

    course, started = here(), time.time()
    homework = course.homework(homework)
    autograder.warm_up(PRELOAD)

    from tqdm import tqdm

    with tqdm(desc="Grading", unit=" notebooks", leave=False, disable=None) as bar:

        def show_progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        options = autograder.Options(
            libraries=libraries(),
            rosters=roster or [],
            scores=csv,
            workers=workers,
            is_trusting=trust_submissions,
            is_again=again,
            is_same_term=same_term,
            on_progress=show_progress,
        )
        summary = autograder.grade(course, homework, inputs or [], options)
    _show(summary)
    if not summary.standings:
        raise autograder.UserError(
            f"No submission of {homework} was found. Give a notebook, folder or zip."
        )
    if course.log.exists() and course.log.stat().st_mtime >= started:
        say(f"What was skipped or went wrong is in {course.log.name}.")
    say(f"Feedback is in feedback/.{f' Scores are in {csv}.' if csv else ''}")


def _show(summary: "Summary") -> None:
    everyone = summary.standings
    listed = [s for s in everyone if len(everyone) <= LISTED_IN_FULL or s.status != "graded"]
    if listed:
        rows = (
            [
                s.student.id,
                s.status,
                f"{number(s.auto_score)} / {number(s.auto_max)}" if s.points else "",
                _notes(summary, s),
            ]
            for s in listed
        )
        table(["Student", "Status", "Automatic", "Notes, or where points were lost"], rows, [2])
    if summary.changes:
        say("\nChanged since the last grading:")
        changes = sorted(summary.changes, key=lambda change: change.student)
        rows = ([c.student, c.question, number(c.before), number(c.after)] for c in changes)
        table(["Student", "Question", "Was", "Now"], rows, [2, 3])
    if summary.strays:
        say("\nNot graded, because their student is unclear:")
        table(["File", "Why"], ([stray.origin, stray.reason] for stray in summary.strays))
    for note in summary.notes:
        say(note)
    if everyone:
        counts = Counter[str](standing.status for standing in everyone)
        name, states = summary.outline.name, ("graded", "review", "ungraded", "missing")
        tally = ", ".join(f"{counts[state]} {state}" for state in states if counts[state])
        say(f"\n{name}: {tally}; {summary.run} run.")
        if waiting := len({s.hand_in.folder for s in everyone if s.hand_in and s.waiting}):
            say(f"Written answers wait for a marker in {waiting}: `patrec mark {name}`.")


def _notes(summary: "Summary", standing: "Standing") -> str:
    failed = {place for place, got in standing.points.items() if got.failure}
    lost = []
    for group in summary.outline.groups:
        parts = [part.place for part in group.parts if part.place in failed]
        if group.parts[0].place in failed:  # the ordinary case, so the edge cases add nothing
            lost.append(group.name)
        elif parts:
            lost.append(f"{group.name} ({', '.join(map(group.part_name, parts))})")
    return "; ".join(standing.notes) or ", ".join(lost)


def use(
    homework: Homework,
    student: Annotated[str, typer.Argument(metavar="STUDENT", help="The student's ID.")],
    position: Annotated[
        int | None, typer.Argument(metavar="[N]", help="Which hand-in. Without it, list them.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Let the latest count again.")] = False,
    trust_submissions: Trust = False,
) -> None:
    """Make an earlier hand-in the one that counts, or list a student's hand-ins."""
    course = here()
    homework = course.homework(homework)
    if undo and position is not None:
        raise autograder.UserError("Give either a number or --undo.")
    if undo or position is not None:
        autograder.warm_up(PRELOAD)
        options = autograder.Options(libraries=libraries(), is_trusting=trust_submissions)
        show_decided(autograder.use(course, homework, student, position, options))
    rows = [
        [str(entry.number), "counts" if entry.counts else "", entry.time, entry.origin, entry.files]
        for entry in autograder.hand_ins(course, homework, student)
    ]
    if rows:
        table(["N", "", "Handed in", "From", "Files"], rows, [0])
    else:
        say(f"{student} has handed in nothing.")


def forget(
    homework: Homework,
    students: Annotated[list[str], typer.Argument(metavar="STUDENT...", help="Their IDs.")],
) -> None:
    """Take students out of a homework, such as those graded under a wrong ID."""

    course = here()
    kept = autograder.forget(course, course.homework(homework), students)
    say(f"Taken out: {', '.join(students)}. Their files are in {kept.relative_to(course.root)}.")


def build(
    homeworks: Annotated[
        list[str] | None, typer.Argument(metavar="[HW]...", help="By default, all of them.")
    ] = None,
) -> None:
    """Make release/ from source/, proving that a solution earns all and a blank nothing."""

    course = here()
    names = [course.homework(name) for name in homeworks or course.require_homeworks()]
    autograder.warm_up(PRELOAD)

    for name in names:
        built = autograder.build(course, name, libraries())
        automatic = built.outline.auto_max
        say(f"release/{name}: the solution earns all {automatic:g} automatic points.")
        for note in built.notes:
            say(f"  {note}")
