"""`patrec grade` on one late hand-in, where starting up weighs most."""

from collections.abc import Iterator

from benchmarks.grader import course_with, grade, nbgrader, require_same_scores
from benchmarks.timing import Row, against
from tests.homework.harness import STYLES, course, first_attempt


def rows() -> Iterator[Row]:
    """Of the three styles, the one that gains least is shown."""
    for name in course.homeworks():
        times = {}
        for style in STYLES:
            notebooks = {"late": first_attempt(name, style)}
            theirs, scores = nbgrader(name, notebooks)
            with course_with(name, notebooks, "download") as root:
                times[style] = grade(root, name, "download"), theirs
                require_same_scores(root, name, scores)
        style = max(times, key=lambda style: times[style][0] / times[style][1])
        ours, theirs = times[style]
        yield against(f"`grade {name}`, one student, {style}", ours, "nbgrader", theirs)
