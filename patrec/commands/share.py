"""`patrec report`, `patrec bundle` and `patrec gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

import autograder
from patrec.commands.shared import PRELOAD, Homework, here, say

Output = Annotated[Path | None, typer.Option("--output", "-o", help="The file to write.")]


def _target(asked: Path | None, default: str) -> Path:
    path = asked or Path(default)
    autograder.check_output(here(), path, [Path(default).suffix])
    return path


def report(
    homework: Homework,
    output: Output = None,
    earlier: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="An earlier term's course folder, to compare with too."),
    ] = None,
) -> None:
    """Write one page on the class: scores, common failures and similar answers."""

    homework = here().homework(homework)
    path = output or Path(f"reports/{homework}.html")
    pairs = autograder.write_report(here(), homework, path, earlier or [])
    say(f"The report is in {path}. Pairs of unusually similar answers: {len(pairs)}.")


def bundle(output: Output = None) -> None:
    """Make the students' installable copy of the course, without the masters."""
    from patrec.publish import bundle

    course = here()
    homeworks = course.require_homeworks()
    path = _target(output, "dist/patrec-course.zip")
    names = bundle.write(course, path)
    released = sorted({name.parts[1] for name in names if name.parts[0] == "release"})
    say(f"{path} holds the lectures and {', '.join(released) or 'no homework'}.")
    if held_back := [name for name in homeworks if name not in released]:
        say(f"Not in release/, so left out: {', '.join(held_back)}.")
    if others := [name.as_posix() for name in names if name.suffix != ".ipynb"]:
        say(f"It also holds these files, so check that they are meant for all: {', '.join(others)}")
    say(f"Students run `python -m pip install ./{path.name}`, then `python -m patrec lab`.")


def gradescope(
    homework: Homework,
    output: Output = None,
    minutes: Annotated[
        int, typer.Option(min=1, help="The autograder's time limit, as set on Gradescope.")
    ] = 10,
    memory: Annotated[
        int, typer.Option(min=768, metavar="MB", help="Its memory, as set on Gradescope.")
    ] = 768,
    show_scores: Annotated[
        bool,
        typer.Option("--show-scores", help="Show points at once, not when grades are published."),
    ] = False,
) -> None:
    """Make an autograder zip to upload to Gradescope."""
    from patrec.publish.wheel import pinned_requirements, wheel

    homework = here().homework(homework)
    path = _target(output, f"dist/{homework}-gradescope.zip")
    visibility = "visible" if show_scores else "after_published"
    settings = autograder.GradescopeOptions(homework, PRELOAD, 60 * minutes, visibility, memory)
    outline = autograder.write_gradescope_zip(
        here(), settings, wheel({}), pinned_requirements(), path
    )
    automatic = outline.auto_max
    say(f"Upload {path} to Gradescope. It holds the solution, so never give it to students.")
    say(f"Set the autograder's points to {automatic:g}, with {minutes} minutes and {memory} MB.")
