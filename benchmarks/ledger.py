"""The commands that read the ledger, with ten times the usual class and ten hand-ins each."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.core.course import Course
from autograder.homework.master import load
from autograder.store.facts import Choice
from autograder.workflows.book import opened
from benchmarks.grader import course_with, simulated_class
from benchmarks.marking import graded
from benchmarks.timing import Row, against, run

COMMANDS = {
    "`grade`, with nothing new": ["grade", "hw1"],
    "`override`": ["override", "hw1", "s0001", "50", "--reason", "To be timed."],
    "`export`": ["export", "hw1", "--automatic-only", "-o", "out.csv"],
    "`report`": ["report", "hw1"],
}


def add_hand_ins(root: Path, count: int) -> None:
    """So many more for each student, each with its run. The one whose files are kept counts."""
    course = Course(root)
    with opened(course, load(course, "hw1").outline) as book:
        for standing in book.standings():
            assert standing.hand_in and standing.run
            student = standing.student.id
            folders = [f"{student}/{number + 2:03}" for number in range(count)]
            for folder in folders:
                book.ledger.add(replace(standing.hand_in, folder=folder, digest=folder))
                book.ledger.add(replace(standing.run, folder=folder, digest=folder))
            book.ledger.add(Choice(student=student, folder=standing.folder, known=tuple(folders)))
        book.publish()


def timed(students: int, hand_ins: int) -> dict[str, float]:
    with course_with("hw1", simulated_class("hw1", students), "download") as root:
        graded(root)
        add_hand_ins(root, hand_ins - 1)
        return {what: run(root, "patrec", *words).seconds for what, words in COMMANDS.items()}


def rows(students: int = 100) -> Iterator[Row]:
    usual, large = timed(students, 1), timed(10 * students, 10)
    for what in COMMANDS:
        title = f"{what}, {10 * students:,} students × 10 hand-ins"
        yield against(title, large[what], f"{students} × 1", usual[what])
