"""`patrec check`."""

import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import autograder
from autograder import Course, UserError
from patrec import numpy_changes, paths
from patrec.commands.shared import PRELOAD, Homework, number, say, table

if TYPE_CHECKING:
    from autograder import Checked, Verdict


def courses_near(notebook: Path) -> list[Course]:
    """Where its release may be: a course folder around it or here, then the installed one."""
    around = [*notebook.resolve().parents, Path.cwd()]
    roots = [root for root in around if (root / "nbgrader_config.py").exists()]
    return [Course(root) for root in dict.fromkeys([*roots, paths.COURSE])]


def check(
    notebook: Annotated[Path, typer.Argument(help="Your homework notebook, saved.")],
    full: Annotated[
        bool, typer.Option("--full", help="Run the hidden tests too, for your real score.")
    ] = False,
) -> None:
    """Run your notebook from the top, as the grader will, and say what fails."""
    autograder.warm_up(PRELOAD)

    # Of two courses with a homework of one name, the nearer counts.
    releases = [(c, each) for c in courses_near(notebook) for each in autograder.released(c)]
    homes = {assignment.name: course for course, assignment in reversed(releases)}
    job = autograder.recognise(notebook, [a for course, a in releases if homes[a.name] == course])
    name = job.assignment.name
    if full:
        if name not in homes[name].homeworks():
            raise UserError("This copy of the course has no hidden tests. Leave out --full.")
        job = autograder.recognise(notebook, autograder.complete(homes[name], name))
    say(f"{notebook.name} ({name}), last saved {_when_saved(notebook)}\n")
    checked = autograder.check(job, has_solution=full)
    _show(checked, full)
    raise typer.Exit(1 if any(checked.failures.values()) else 0)


def solution(
    homework: Homework,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default, HW-solution.ipynb.")
    ] = None,
) -> None:
    """Write out a homework's worked solution and model report, for those who study alone."""
    import shutil

    courses = [course for course in courses_near(Path("any")) if course.homeworks()]
    if not courses:
        raise UserError("This copy of the course has no solutions. Ask your instructor for them.")
    homework = courses[0].homework(homework)
    masters = sorted((courses[0].root / "source" / homework).glob("[!.]*.ipynb"))
    output = output or Path(f"{homework}-solution{'.ipynb' if len(masters) == 1 else ''}")
    autograder.check_output(courses[0], output, [".ipynb" if len(masters) == 1 else ""])
    if output.exists():
        raise UserError(f"{output} exists already. Open it, or name another file with -o.")
    if len(masters) == 1:
        shutil.copyfile(masters[0], output)
    else:
        shutil.copytree(masters[0].parent, output)
    say(f"The worked solution, with the rubric and the hidden tests, is in {output}.")


def _when_saved(notebook: Path) -> str:
    saved = notebook.stat().st_mtime
    minutes = int(time.time() - saved) // 60
    ago = "less than a minute" if minutes < 1 else f"{minutes:,} min"
    return f"{datetime.fromtimestamp(saved):%Y-%m-%d %H:%M}, {ago} ago"


def _show(checked: "Checked", full: bool) -> None:
    verdicts = checked.verdicts
    rows = (row for verdict in verdicts for row in _rows(verdict, full))
    table(["Question", "Points", "Result", "Hint"], rows, [1])
    say()
    for warning in [*checked.warnings, *numpy_changes.warnings_about(checked.own_code)]:
        say(f"Note: {warning}")
    if sum(bool(verdict.failed) and not verdict.is_unanswered for verdict in verdicts) > 1:
        say("Start with the first failure: a later answer may call an earlier one.")
    parts = [part for verdict in verdicts for part in verdict.parts]
    if full:
        total, most = sum(part.earned for part in parts), sum(part.worth for part in parts)
        say(f"Automatic score: {number(total)} / {number(most)}.")
    else:
        passed = sum(not verdict.failed for verdict in verdicts)
        say(f"{passed} of {len(verdicts)} pass their visible tests.")
        say("This is not your score. The hidden tests, which try other data, were not run.")
    questions = checked.job.assignment.questions
    if by_hand := sum(q.points or 0 for q in questions if q.is_students or not q.is_code):
        say(f"A person marks another {number(by_hand)} points. This check cannot judge those.")


def _rows(verdict: "Verdict", full: bool) -> Iterator[list[str]]:
    """One for the question. If it has several parts, one more for each part that fails."""

    def points(earned: float, worth: float) -> str:
        return f"{number(earned)} / {number(worth)}" if full else number(worth)

    title = verdict.title.replace("$", "")  # a terminal draws no formulas
    parts, failed = verdict.parts, verdict.failed
    total = points(sum(part.earned for part in parts), sum(part.worth for part in parts))
    if verdict.is_unanswered:
        yield [title, total, "not answered", ""]
    elif not failed:
        yield [title, total, "ok", ""]
    elif len(failed) == len(parts) and len({part.failure for part in parts}) == 1:
        yield [title, total, "WRONG", failed[0].failure]
    else:
        yield [title, total, "WRONG" if len(failed) == len(parts) else "partly right", ""]
        for part in failed:
            name = part.name or "first test cell"
            yield [f"  - {name}", points(part.earned, part.worth), "WRONG", part.failure]
