"""A student's and an instructor's whole way on Windows, from the README's first command."""

import shutil
import socket

import psutil
import pytest

from patrec.paths import COURSE
from tests import test_lab
from tests.browser import page_confined_to
from tests.grader.course import (
    change_master,
    declare_tests_apart,
    hand_in,
    read_scores,
    solved,
    tiny_course,
)
from tests.marking.classroom import Marker
from tests.platforms.wine import MISSING, Windows, windows_path
from tests.test_install import copy_checkout, readme_commands

pytestmark = [pytest.mark.slow, pytest.mark.skipif(bool(MISSING), reason=f"needs {MISSING}")]


@pytest.fixture(scope="module")
def windows(request):
    windows = Windows(request.config.cache.mkdir("wine"))
    windows.set_up()
    with windows.switched_on():
        yield windows


@pytest.fixture(scope="module")
def clone(windows, tmp_path_factory):
    clone = copy_checkout(tmp_path_factory.mktemp("windows") / "模式 识别")
    install, lab = (command.split() for command in readme_commands()[0].split("; "))
    windows.run(clone, *install)
    assert "Your work is in" in windows.run(clone, *lab, "--no-launch")
    return clone


@pytest.fixture
def patrec(clone):
    return clone / ".venv/Scripts/patrec.exe"


def left_running(folder):
    """The processes that were started in this folder, and those that they started."""
    processes = psutil.process_iter(["cmdline", "environ"])
    ours = [p for p in processes if (p.info["environ"] or {}).get("STARTED_IN") == str(folder)]
    return [p for p in ours if "python" in "".join(p.info["cmdline"][:1])]


def test_a_student_studies_in_jupyterlab(windows, clone, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    lab = readme_commands()[0].split("; ")[1].split()
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0"]
    options += ["--LabApp.extension_manager=readonly", "--LabApp.workspaces_dir=workspaces"]
    with windows.console(clone, *lab, *options) as console:
        address, link = console.link()
        with page_confined_to(address) as page:
            page.goto(link)
            test_lab.test_a_problem_is_answered_wrongly_and_rightly(page, tmp_path)
            test_lab.test_a_lecture_runs_with_mathematics_a_slider_and_folded_solutions(
                page, tmp_path
            )
            test_lab.test_a_homeworks_last_cell_checks_unsaved_edits_after_a_rename(page, tmp_path)
    assert not psutil.wait_procs(left_running(clone), timeout=60)[1]


def test_a_learner_gets_a_score_and_the_solution(windows, clone, patrec):
    hand_in(clone, {"我的 作业.ipynb": solved(COURSE)})
    assert "80 / 80" in windows.run(clone, patrec, "check", "我的 作业.ipynb", "--full")
    windows.run(clone, patrec, "solution", "hw1")
    assert b"BEGIN SOLUTION" in (clone / "hw1-solution.ipynb").read_bytes()


def test_a_cell_that_loops_sleeps_or_deadlocks_is_stopped(windows, patrec, tmp_path):
    root = tiny_course(tmp_path / "课程 one")
    change_master(root, "setup", "PER_CELL = 1", "PER_CELL = 3")
    declare_tests_apart(root)
    work = solved(
        root,
        mean="def mean_of(x):\n    import threading\n    threading.Event().wait()",
        centre="centred = lambda x, mean: x - mean(x)\nwhile True: pass",
        tallest="tallest = 6\nimport time\ntime.sleep(1e6)",
    )
    hand_in(root, {"mine.ipynb": work})
    said = " ".join(windows.run(root, patrec, "check", "mine.ipynb", status=1).split())
    # The last two pass only if their cells were interrupted, and their process lived on.
    assert "2 of 3 pass" in said and said.count("stopped") == 3, said


@pytest.mark.parametrize(
    "command", ["check mine.ipynb", "grade hw1 mine.ipynb --trust-submissions"]
)
def test_ctrl_c_ends_a_command_and_all_that_it_started(windows, patrec, tmp_path, command):
    root = tiny_course(tmp_path / "课程 one")
    change_master(root, "setup", "PER_CELL = 1", "PER_CELL = 3600")
    declare_tests_apart(root)
    stubborn = f"open({windows_path(tmp_path / 'running')!r}, 'w').close()\nimport threading\nthreading.Event().wait()"
    hand_in(root, {"mine.ipynb": solved(root, tallest=stubborn)})
    with windows.console(root, patrec, *command.split()) as console:
        console.wait_until((tmp_path / "running").exists)
        assert len(left_running(root)) >= 3
    assert "Traceback" not in console.text
    assert not psutil.wait_procs(left_running(root), timeout=60)[1]


def test_an_instructor_grades_marks_and_exports(windows, patrec, tmp_path):
    root = tiny_course(tmp_path / "课程 one")
    change_master(root, "setup", "PER_CELL = 1", "PER_CELL = 60")
    windows.run(root, patrec, "build", "hw1")
    work = {
        "20230001_张三.ipynb": solved(root),
        "20230002_李四.ipynb": solved(root, tallest="tallest = 1"),
    }
    hand_in(root / "下载 1", work)
    assert "wsl --install" in windows.run(root, patrec, "grade", "hw1", "下载 1", status=2)
    windows.run(root, patrec, "grade", "hw1", "下载 1", "--trust-submissions")
    with windows.console(root, patrec, "mark", "hw1", "--no-browser") as console:
        address, link = console.link()
        with page_confined_to(address) as page:
            marker = Marker(page, link)
            for _ in ("figure", "report"):
                marker.press("Enter")
                marker.press("f", "Enter", "1", "Enter")
            page.wait_for_selector("#summary")
    windows.run(root, patrec, "export", "hw1", "-o", "成绩.csv")
    assert [row["score"] for row in read_scores(root / "成绩.csv").values()] == ["20", "7"]


def test_a_bundle_made_on_windows_installs_and_checks_there(windows, patrec, tmp_path):
    root, home = tiny_course(tmp_path / "课程 one"), tmp_path / "张 三"
    change_master(root, "setup", "PER_CELL = 1", "PER_CELL = 60")
    declare_tests_apart(root)
    windows.run(root, patrec, "bundle")
    hand_in(home, {"mine.ipynb": solved(root)})
    shutil.copy(root / "dist/patrec-course.zip", home)
    windows.run(home, "python", "-m", "uv", "venv")
    windows.run(
        home, "python", "-m", "uv", "pip", "install", "--python=.venv", "./patrec-course.zip"
    )
    theirs = [home / ".venv/Scripts/python.exe", "-m", "patrec"]
    windows.run(home, *theirs, "lab", "--no-launch")
    assert "3 of 3 pass" in windows.run(home, *theirs, "check", "mine.ipynb")
    assert not (home / ".venv/Lib/site-packages/nbgrader").exists()
