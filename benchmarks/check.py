"""What a student waits for."""

from collections.abc import Iterator

from benchmarks.grader import course_with
from benchmarks.timing import Row, against, alone, run
from tests.homework.harness import course, submission


def rows() -> Iterator[Row]:
    for name in course.homeworks():
        with course_with(name, {"me": submission(name, {})}, "work") as root:
            notebook = f"work/me/{name}/{name}.ipynb"
            ours = min(run(root, "patrec", "check", notebook).seconds for _ in range(2))
            theirs = min(run(root, "nbgrader", "validate", notebook).seconds for _ in range(2))
        yield against(f"`check`, {name}", ours, "`nbgrader validate`", theirs)
    seconds = min(run(course.root, "patrec", "--help").seconds for _ in range(5))
    yield alone("`patrec --help`", seconds)
