"""`patrec check` and `patrec solution`, as a student uses them."""

import re

import nbformat
import pytest

from patrec.paths import COURSE
from tests.grader.cases import WRONG_MEAN
from tests.grader.course import (
    HIDDEN_INPUT,
    hand_in,
    patrec,
    position,
    solved,
    tiny_course,
    with_cell,
)
from tests.grader.guides import commands
from tests.homework.harness import submission


@pytest.fixture
def root(tmp_path):
    return tiny_course(tmp_path / "课程 one", ["heights"])


def check(root, notebook, *options, **expected):
    hand_in(root, {"我的 answer.ipynb": notebook})
    return patrec(root, "check", "我的 answer.ipynb", *options, **expected)


def test_visible_tests_pass_where_hidden_ones_do_not(root):
    notebook = solved(root, "heights", mean=WRONG_MEAN, report="YOUR ANSWER HERE")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = check(root, notebook, env=ascii_only)
    assert "3 of 3 pass" in printed and "last saved" in printed and "no answer yet" in printed
    printed = check(root, notebook, "--full", status=1)
    assert "Automatic score: 8 / 10" in printed and HIDDEN_INPUT not in printed


def test_it_catches_what_would_cost_points_at_hand_in(root):
    notebook = solved(
        root,
        "heights",
        mean="import statistics as s\ndef mean_of(x): return s.fmean(x)",
        centre="def centred(x, mean):\n    raise NotImplementedError()",
        tallest="tallest = only_in_the_live_kernel",
    )
    again = f"import patrec\npatrec.check('我的 answer.ipynb')\nopen({str(root / 'ran')!r}, 'a').write('x')"
    printed = check(root, with_cell(notebook, again, "report"), status=1)
    for hint in ("does not allow", "no answer yet", "'only_in_the_live_kernel' is not defined"):
        assert hint in printed
    assert (root / "ran").read_text() == "x"  # the checking cell did not start another check


def test_it_names_questions_and_tells_unanswered_from_wrong(tmp_path):
    notebook = submission("hw1", {"singular": [("1e-10", "1e-12")], "bias": [("-threshold", "0")]})
    release = nbformat.read(COURSE / "release" / "hw1" / "hw1.ipynb", 4)
    for name in ("tuning", "q13_results"):
        notebook.cells[position(notebook, name)] = release.cells[position(release, name)]
    notebook = with_cell(notebook, "np.linalg.eig(np.eye(2))", "setup")
    printed = " ".join(check(tmp_path, notebook, status=1).split())
    for row in [
        "1. Within-class scatter 8 ok",
        "any length of w 8 WRONG - first test cell 6 WRONG For classes of equal size",
        "10 partly right - cutoff 2 WRONG",
        "6 not answered",
        "no answer yet in question 13",
        "`eig` always gives complex numbers from NumPy 2.5",
        "This is not your score",
        "A person marks another 20 points",
    ]:
        assert row in printed
    assert "q4_singular" not in printed and "relies on" not in printed


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["np.real(part)", "part + 0j"], ids=["NumPy 2.4", "NumPy 2.5"])
def test_an_answer_with_eig_keeps_its_question_and_is_warned_of(tmp_path, kind):
    eig = ("np.linalg.eigh(S_w)", f"[{kind} for part in np.linalg.eig(S_w)]")
    notebook = submission("hw1", {"singular": [eig]})
    # The solution's later answers add into real arrays, which complex numbers stop.
    printed = " ".join(check(tmp_path, notebook, "--full", status=int("0j" in kind)).split())
    assert re.search(r" 4\. \D+ 10 / 10 ok", printed)
    assert "`eig` always gives complex numbers from NumPy 2.5" in printed


def test_other_files_get_a_clear_error(root):
    assert "There is no file" in patrec(root, "check", "absent.ipynb", status=2)
    assert "cut short" in check(root, b'{"cells": [', status=2)
    assert "not one of the homeworks" in check(root, nbformat.v4.new_notebook(), status=2)


def test_every_command_in_the_students_guide(tmp_path):
    printed = ""
    for arguments in commands("students.md"):
        if arguments[0] == "lab":
            patrec(tmp_path, *arguments, "--no-launch")
            hand_in(tmp_path, {"my-work/homework/hw1/hw1.ipynb": solved(COURSE)})
        else:
            printed += patrec(tmp_path, *arguments)
    assert "12 of 12 pass" in printed and "Automatic score: 80 / 80" in printed
    assert "BEGIN SOLUTION" in (tmp_path / "hw1-solution.ipynb").read_text(encoding="utf-8")
    assert "exists already" in patrec(tmp_path, "solution", "hw1", status=2)


def test_every_command_has_help():
    from typer.testing import CliRunner

    from patrec.cli import app

    for command in app.registered_commands:
        result = CliRunner().invoke(app, [command.callback.__name__, "--help"])
        assert result.exit_code == 0 and command.short_help.split()[0] in result.output
