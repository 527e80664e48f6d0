"""The `patrec` command."""

import contextlib
import functools
import gc
import io
import logging
import sys
from collections.abc import Callable, Iterator
from typing import Any

import typer

from autograder import UserError
from patrec import paths
from patrec.commands import check, folders, grade, results, share, teach
from patrec.commands.shared import printable

app = typer.Typer(
    help="A course in pattern recognition, and its grader.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


@contextlib.contextmanager
def _telling_students_what_they_lack() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if (paths.COURSE / "source").is_dir():
            raise
        raise UserError(
            f"This needs {error.name}, which the students' copy does not install. "
            "An instructor's commands need the full course."
        ) from None


def _add(command: Callable[..., None], passes_options_on: bool = False) -> None:
    @functools.wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a name must not crash a non-UTF-8 terminal
            sys.stdout.reconfigure(errors="backslashreplace")
        # jsonschema spends over a second building this optional grammar, which notebooks never use.
        sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
        gc.set_threshold(50_000)  # a large ledger is a million objects, and none is garbage
        try:
            with _telling_students_what_they_lack():
                command(*args, **kwargs)
        except BrokenPipeError:  # the reader has seen enough, as `head` does
            raise
        except (UserError, OSError) as error:
            advice = "" if isinstance(error, UserError) else "\nPut that right, and run this again."
            typer.echo(printable(f"Error: {error}{advice}"), err=True)
            raise typer.Exit(2) from None
        except (typer.Exit, typer.Abort):
            raise
        except Exception:
            if (log := logging.getLogger("autograder")).handlers:
                log.exception("patrec %s failed.", command.__name__)
            raise

    lenient = dict.fromkeys(["allow_extra_args", "ignore_unknown_options"], passes_options_on)
    summary = (command.__doc__ or "").split("\n")[0]
    app.command(context_settings=lenient, short_help=summary)(run)


_add(folders.lab, passes_options_on=True)
_add(check.check)
_add(check.solution)
_add(folders.init)
_add(folders.edit, passes_options_on=True)
_add(grade.build)
_add(grade.grade)
_add(grade.use)
_add(grade.forget)
_add(results.mark)
_add(results.accept)
_add(results.override)
_add(results.export)
_add(results.term)
_add(share.report)
_add(share.bundle)
_add(share.gradescope)
_add(teach.exam)
_add(teach.kinds)
_add(teach.slides)
_add(teach.book)
