"""Nothing is lost, and nothing stale stands, as a course is graded again and again."""

import contextlib
import os
import re
import shutil
import sqlite3
import subprocess
import time

import nbformat
import pytest
from nbgrader.api import Gradebook

from autograder.core.course import Course
from autograder.core.errors import UserError
from autograder.execution import pool
from autograder.workflows.forget import forget
from autograder.workflows.grading import Options
from autograder.workflows.grading import grade as grade_directly
from patrec.commands.shared import PRELOAD, libraries
from tests.grader.cases import WRONG_MEAN
from tests.grader.course import (
    as_bytes,
    change_master,
    command,
    declare_tests_apart,
    feedback,
    grade,
    hand_in,
    nbgrader_cell,
    patrec,
    position,
    solved,
    tiny_course,
)  # fmt: skip


@pytest.fixture
def root(tmp_path):
    return tiny_course(tmp_path / "my 课程")


def run(root, files=None, folder="in"):
    """Grade in this process, which is much quicker to start. Return the summary."""
    pool.warm_up(PRELOAD)
    inputs = [hand_in(root.parent / folder, files)] if files is not None else []
    return grade_directly(Course(root), "hw1", inputs, Options(libraries=libraries()))


def results(summary):
    return {s.student.id: (s.status, s.score) for s in summary.standings}


@contextlib.contextmanager
def as_marker(root):
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as book:
        yield book
        book.db.commit()


def mark(root, student, question, score):
    with as_marker(root) as book:
        entry = book.find_grade(question, "hw1", "hw1", student)
        entry.manual_score, entry.needs_manual_grade = score, False


def test_unchanged_work_is_not_run_again(root):
    files = {"ann.ipynb": solved(root), "bob.ipynb": solved(root, mean=WRONG_MEAN), "cy.ipynb": b""}
    assert run(root, files).run == 2
    again = run(root, files)
    assert again.run == run(root).run == 0
    assert results(again) == {"ann": ("graded", 10), "bob": ("graded", 8), "cy": ("ungraded", None)}
    assert run(root, {"bob.ipynb": solved(root)}).run == 1


def test_work_is_run_again_once_its_missing_module_is_installed(root, tmp_path):
    work = solved(root, mean="from extra import total\ndef mean_of(x): return total(x) / len(x)")
    (tmp_path / "library").mkdir()
    env = {"PYTHONPATH": str(tmp_path / "library")}
    before = grade(root, hand_in(tmp_path / "in", {"ann.ipynb": work}), env=env)["ann"]
    hand_in(tmp_path / "library", {"extra.py": b"total = sum"})
    after = grade(root, env=env)["ann"]
    assert (before["status"], before["auto_score"]) == ("review", "8")
    assert (after["status"], after["auto_score"]) == ("graded", "10")


def test_a_corrected_test_and_a_new_one_change_scores_and_say_whose(root):
    run(root, {"ann.ipynb": solved(root), "bob.ipynb": solved(root, mean=WRONG_MEAN)})
    change_master(root, "q_mean", "np.testing.assert_allclose(", "(")
    path = root / "source/hw1/hw1.ipynb"
    master = nbformat.read(path, 4)
    master.cells.insert(
        position(master, "figure"), nbgrader_cell("q_new", "assert mean_of([5]) == 5", 1)
    )
    nbformat.write(master, path)
    printed = patrec(root, "grade", "HW1")
    changes = re.findall(r"(?m)^(\w+) +(q_\w+) +(\d*) +(\d+) *$", printed)
    assert sorted(changes) == [
        ("ann", "q_new", "", "1"),
        ("bob", "q_mean", "0", "2"),
        ("bob", "q_new", "", "0"),
    ]
    with as_marker(root) as book:
        assert [book.find_submission("hw1", name).score for name in ("ann", "bob")] == [11, 10]


def test_a_regrade_repeats_only_the_runs_that_change_and_ends_as_a_full_one(root, monkeypatch):
    def regrade(**options):
        started.clear()
        summary = grade_directly(Course(root), "hw1", [], Options(libraries=libraries(), **options))
        pages = [*root.glob("feedback/*/hw1/*.html"), *root.glob("autograded/*/hw1/*.ipynb")]
        return sorted(started), results(summary), {path: path.read_bytes() for path in pages}

    def noting(job, *arguments, real=pool.run):
        if "print('mine'" in repr(job.steps):
            started.append("hidden" if job.is_secret else "visible")
        return real(job, *arguments)

    declare_tests_apart(root)
    drawn = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nprint('mine', '\\ud800')\n1 / 0"
    run(root, {"bob.ipynb": solved(root, mean=WRONG_MEAN, figure=drawn)})
    started = []
    monkeypatch.setattr(pool, "run", noting)
    change_master(root, "q_mean", "np.testing.assert_allclose(", "(")
    runs, *after_a_hidden_change = regrade()
    assert runs == ["hidden"] and after_a_hidden_change[0] == {"bob": ("graded", 10)}
    assert regrade(is_again=True) == (["hidden", "visible"], *after_a_hidden_change)
    assert len(list(root.glob("attempts/hw1/bob/001/memory/*"))) == 2

    change_master(root, "report_task", "BEGIN MARK SCHEME ===", "BEGIN MARK SCHEME ===\nBe kind.")
    assert regrade()[0] == []
    change_master(root, "setup", "import numpy as np", "import numpy as np, math")
    assert regrade()[0] == ["hidden", "visible"]
    for path in root.glob("attempts/hw1/bob/001/memory/*"):
        path.write_bytes(path.read_bytes()[:50])
    change_master(root, "report_task", "Be kind.", "Be fair.")
    assert regrade()[:2] == (["hidden", "visible"], {"bob": ("graded", 10)})


def test_work_is_run_again_when_a_module_on_the_path_is_corrected(root, tmp_path):
    work = solved(root, mean="from extra import total\ndef mean_of(x): return total(x) / len(x)")
    env = {"PYTHONPATH": str(hand_in(tmp_path / "library", {"extra.py": b"total = max"}))}
    before = grade(root, hand_in(tmp_path / "in", {"ann.ipynb": work}), env=env)["ann"]
    hand_in(tmp_path / "library", {"extra.py": b"total = sum  # corrected"})
    assert (before["auto_score"], grade(root, env=env)["ann"]["auto_score"]) == ("8", "10")


def test_a_broken_master_changes_no_score(root):
    run(root, {"ann.ipynb": solved(root)})
    change_master(root, "q_tallest", "tallest == 6", "tallest == 7")
    with pytest.raises(UserError, match="does not pass its own tests:\n  q_tallest"):
        run(root)
    with as_marker(root) as book:
        assert book.find_submission("hw1", "ann").score == 10


def test_an_earlier_score_does_not_stand_in_for_unreadable_work(root):
    first = solved(root)
    run(root, {"ann.ipynb": first})
    mark(root, "ann", "report", 5)
    assert results(run(root, {"ann.ipynb": b'{"cells": ['})) == {"ann": ("ungraded", None)}
    assert "no score yet" in feedback(root, "ann")
    kept = [path.read_bytes() for path in sorted(root.glob("attempts/hw1/ann/*/files/*"))]
    assert kept == [as_bytes(first), b'{"cells": [']
    (root / "submitted/ann/hw1/hw1.ipynb").write_bytes(as_bytes(first))  # repaired by hand
    assert results(run(root)) == {"ann": ("graded", 15)}


def test_an_old_download_does_not_silently_replace_newer_work(root):
    old, new = {"ann.ipynb": solved(root, mean=WRONG_MEAN)}, {"ann.ipynb": solved(root)}
    run(root, old)
    run(root, new)
    assert results(run(root, old)) == {"ann": ("review", 10)}
    assert results(run(root, new)) == {"ann": ("graded", 10)}


def test_a_persons_marks_survive_and_are_flagged_when_the_answer_changes(root):
    run(root, {f"{name}.ipynb": solved(root) for name in ("ann", "bob", "cy")})
    for name in ("ann", "bob"):
        mark(root, name, "report", 5)
    with as_marker(root) as book:
        book.find_comment("mean", "hw1", "hw1", "cy").manual_comment = "Neat *work*"
    change_master(root, "q_tallest", "largest height", "greatest height")
    changed = {
        "ann.ipynb": solved(root, mean=WRONG_MEAN),
        "bob.ipynb": solved(root, report="Rewritten."),
        "cy.ipynb": solved(root, mean="def mean_of(x): return np.mean(x)"),
    }
    summary = run(root, changed)
    assert results(summary) == {"ann": ("graded", 13), "bob": ("review", 15), "cy": ("review", 10)}
    assert summary.standings[1].notes == ["the answer to report changed after it was marked"]
    assert "Neat <em>work</em>" in feedback(root, "cy")
    mark(root, "bob", "report", 6)
    assert results(run(root))["bob"] == ("graded", 16)


def test_a_marked_cell_cannot_vanish_from_the_master(root):
    run(root, {"ann.ipynb": solved(root)})
    mark(root, "ann", "report", 5)
    path = root / "source/hw1/hw1.ipynb"
    path.write_text(path.read_text().replace('"grade_id": "report"', '"grade_id": "essay"'))
    with pytest.raises(UserError, match="no longer has the cell 'report'"):
        run(root)


@pytest.mark.parametrize(
    ("value", "points"), [("np.int64(0)", 0), ("np.float32(1.5)", 1.5), ("np.nan", 0)]
)
def test_partial_credit(root, value, points):
    change_master(
        root,
        "q_tallest",
        'assert tallest == 6, "Take the largest height."',
        f"5 if tallest == 6 else {value}",
    )
    assert (
        results(run(root, {"ann.ipynb": solved(root, tallest="tallest = 1")}))["ann"][1]
        == 5 + points
    )


def test_two_graders_cannot_work_on_one_course(root):
    with Course(root).locked():
        assert "Another command" in patrec(root, "grade", "hw1", status=2)


def big_class(root, size):
    wrong, right = solved(root, mean=WRONG_MEAN), solved(root)
    files = {f"s{i:03}.ipynb": wrong if i % 3 else right for i in range(size)}
    expected = {name[:4]: "8" if i % 3 else "10" for i, name in enumerate(files)}
    return hand_in(root.parent / "in", files), expected


def assert_whole(root):
    if (root / "gradebook.db").exists():
        with contextlib.closing(sqlite3.connect(root / "gradebook.db")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def assert_finished(root, download, expected):
    rows = grade(root, download)
    assert {name: row["auto_score"] for name, row in rows.items()} == expected
    assert all(f"{score} / 10" in feedback(root, name) for name, score in expected.items())
    assert len(list(root.glob("attempts/hw1/*/0*"))) == len(expected)


@pytest.mark.parametrize(
    "moments",
    [
        ["attempts/hw1/s005", "autograded/s025"],
        pytest.param(
            ["attempts", "gradebook.db", "submitted/s001", "gradebook.db-journal", "autograded/s010",
             "feedback/s003", "autograded/s030", "gradebook.db-journal"],
            marks=pytest.mark.slow,
        ),
    ],
)  # fmt: skip
def test_the_same_command_finishes_after_a_kill(root, moments):
    download, expected = big_class(root, 45)
    for moment in moments:
        grader = subprocess.Popen(
            command("grade", "hw1", download), cwd=root, stdout=subprocess.DEVNULL
        )
        while grader.poll() is None and not (root / moment).exists():
            time.sleep(0.001)
        grader.kill()
        grader.wait()
        assert_whole(root)
    assert_finished(root, download, expected)


@pytest.mark.parametrize(
    "kilobytes", [900, *(pytest.param(k, marks=pytest.mark.slow) for k in (200, 400, 600, 1300))]
)
def test_the_same_command_finishes_after_the_disk_fills(root, tmp_path, kilobytes):
    download, expected = big_class(root, 25)
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={kilobytes}k", "tmpfs", disk]
    if os.geteuid() != 0 or subprocess.run(mount).returncode:
        pytest.skip("making a small disk needs root")
    try:
        course = shutil.copytree(root, disk / "course")
        printed = patrec(course, "grade", "hw1", download, status=2)
        assert "Traceback" not in printed and re.search("No space left|disk is full", printed)
        subprocess.run(["mount", "-o", "remount,size=50m", disk], check=True)
        assert_whole(course)
        assert_finished(course, download, expected)
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_student_graded_under_a_wrong_id_can_be_taken_out(root):
    run(root, {"ann.ipynb": solved(root), "typo.ipynb": solved(root)})
    mark(root, "ann", "report", 5)
    for student, reason in [("ann", "marked by hand"), ("nobody", "no student")]:
        with pytest.raises(UserError, match=reason):
            forget(Course(root), "hw1", [student])
    patrec(root, "forget", "hw1", "typo")
    assert results(run(root)) == {"ann": ("graded", 15)}
    assert len(list(root.glob("attempts/forgotten/*/typo/001/files/typo.ipynb"))) == 1
    with as_marker(root) as book:
        assert [s.student_id for s in book.assignment_submissions("hw1")] == ["ann"]


def test_a_result_that_traps_the_judge_leaves_only_that_student_ungraded(root):
    declare_tests_apart(root)
    change_master(root, "q_tallest", "tallest > 0", "tallest == 6 or sum(tallest) > 0")
    files = {
        "ann.ipynb": solved(root),
        "bob.ipynb": solved(root, tallest="tallest = range(10**15)"),
    }
    assert results(run(root, files)) == {"ann": ("graded", 10), "bob": ("ungraded", None)}
