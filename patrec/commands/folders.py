"""`patrec init`, `edit` and `lab`: a folder to teach from, and one to learn in."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder import UserError
from patrec import paths
from patrec.commands.shared import here, say

if TYPE_CHECKING:
    from patrec.next_term import Carried

LAB_SETTINGS = paths.PACKAGE / "jupyter"
NBGRADER_SERVICES = ("formgrader", "validate_assignment", "assignment_list", "course_list")
LAB_OPTIONS = [
    "--LabApp.default_url=/lab/tree/notebooks/index.ipynb",
    "--ServerApp.root_dir=.",  # whatever folder the user's own Jupyter settings name
    "--LabApp.custom_css=True",
    f"--ServerApp.tornado_settings=static_custom_path={LAB_SETTINGS / 'custom'}",
    *(
        f"--ServerApp.jpserver_extensions=nbgrader.server_extensions.{service}=False"
        for service in NBGRADER_SERVICES
    ),
]


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")],
    old: Annotated[
        Path | None,
        typer.Option("--from", metavar="OLD", help="An earlier term, whose edits are to be kept."),
    ] = None,
) -> None:
    """Make an editable course folder, with the lectures and the homeworks' masters."""
    from patrec import next_term
    from patrec.material import copy_course

    if not (paths.COURSE / "source").is_dir():
        raise UserError("This is the students' copy, without the masters. Install the full course.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        kept = [name for name in ("source", "notebooks", "release") if (folder / name).exists()]
        if kept or not folder.is_dir():
            raise UserError(
                f"{folder} is in use already. Choose a new folder; nothing was changed."
            )
    if old:
        files, carried = next_term.plan(old, paths.COURSE)
        copy_course(folder, files, next_term.settings_for_next_term(old))
        _say_what_was_carried(carried, folder / next_term.OURS_BESIDE)
    else:
        copy_course(folder)
    next_term.record_origins(folder, paths.COURSE)
    say(f"The course is in {folder}. From there, run `patrec grade hw1 SUBMISSIONS`.")


def _say_what_was_carried(carried: "Carried", beside: Path) -> None:
    lists = {
        "Kept, as you edited or added them:": carried.edited,
        "Left out, as you removed them:": carried.removed,
        f"This release changed these too. Yours are in use; compare with those in {beside}:": (
            carried.both_changed
        ),
    }
    for heading, names in lists.items():
        if names:
            say("\n  ".join([heading, *names]))
    say("Your rules and weights are in course.toml. Set this term's due dates there.")


def edit(context: typer.Context) -> None:
    """Open this course folder in JupyterLab, with nbgrader's Create Assignment panel.

    Other options, such as --no-browser or --port 8900, go to JupyterLab.
    """
    course = here()
    course.require_homeworks()
    say("After editing a master, run `patrec build`. Do not run students' notebooks here.")
    _put_first("JUPYTER_CONFIG_PATH", LAB_SETTINGS / "editing")
    run_jupyter(course.root, [*LAB_OPTIONS, *context.args])


def lab(
    context: typer.Context,
    folder: Annotated[Path, typer.Option(help="Where your copy is kept.")] = Path("my-work"),
    launch: Annotated[bool, typer.Option(help="Start JupyterLab after copying.")] = True,
) -> None:
    """Copy the lectures and homeworks to your working folder, and open them in JupyterLab.

    A file that you have changed is never overwritten. Other options, such as --no-browser or
    --port 8900, go to JupyterLab.
    """
    from patrec.material import WORK_LIST, update_work

    if folder == Path("my-work"):  # from inside a working folder, make no second one
        around = [Path.cwd(), *Path.cwd().parents]
        folder = next((place for place in around if (place / WORK_LIST).exists()), folder)
    for line in update_work(folder):
        say(line)
    if launch:
        _put_first("JUPYTER_CONFIG_PATH", LAB_SETTINGS)  # hides nbgrader's menus
        run_jupyter(folder, [*LAB_OPTIONS, *context.args])


def _put_first(variable: str, folder: Path) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))


def run_jupyter(folder: Path, arguments: list[str]) -> None:
    """Run JupyterLab from this Python, whether or not its environment is active."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    command = [sys.executable, "-m", "jupyterlab", *["--allow-root"] * is_root, *arguments]
    say("Starting JupyterLab. Keep this window open while you work, and press Ctrl-C here to stop.")
    say("If no browser opens, copy the link that appears below into one.")
    _put_first("PATH", Path(sys.executable).parent)
    os.chdir(folder)
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda *_: None)  # Jupyter gets Ctrl-C too, and ends tidily
        raise typer.Exit(subprocess.call(command))
    sys.stdout.flush()
    os.execv(sys.executable, command)
