"""Install the course in a new environment, away from the checkout, and use it there."""

import os
import pwd
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from autograder import parse_cells
from patrec.paths import COURSE
from tests.grader.course import feedback, hand_in, read_scores, solved, tiny_course, with_cell
from tests.grader.test_confinement import TRY, check_confinement

IS_ROOT = os.geteuid() == 0
# Root's own Python may lie where an ordinary user cannot reach it.
PYTHON = "/usr/bin/python3" if IS_ROOT else sys.executable


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def uv(*arguments, **options):
    return run(sys.executable, "-m", "uv", *arguments, **options)


@pytest.fixture
def place():
    """A folder that any user may enter, with a space and Chinese in its name."""
    with tempfile.TemporaryDirectory(prefix="模式 识别 ") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--wheel", "--out-dir", folder, COURSE)
    return next(folder.glob("*.whl"))


def install(place, python, *what):
    uv("venv", "--python", python, place / "env")
    uv("pip", "install", "--python", place / "env", *what, cwd=place)
    return place / "env/bin/patrec"


def patrec_as(account, program, folder, *arguments):
    """Run the installed command as a user whose home is new, under a locale without UTF-8."""
    home = program.parents[2] / f"home-{account}"
    home.mkdir(exist_ok=True)
    settings = {
        "PATH": "/usr/bin:/bin",
        "LC_ALL": "C",
        "MPLCONFIGDIR": str(home),
        "HOME": str(home),
    }
    settings |= {name: value for name, value in os.environ.items() if name.startswith("OPENBLAS")}
    switch = {}
    if account:
        user = pwd.getpwnam(account)
        run("chown", "-R", account, home, folder)
        switch = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    return run(program, *arguments, cwd=folder, env=settings, **switch)


def use(place, program):
    work, course = place / "work", place / "course"
    work.mkdir()
    patrec_as(None, program, work, "lab", "--no-launch")
    assert len(list(work.glob("my-work/notebooks/[0-9]*.ipynb"))) == 33
    patrec_as(None, program, work, "init", course)
    master = next(place.glob("env/lib/*/site-packages/patrec/course/source/hw1/hw1.ipynb"))
    peeks = with_cell(solved(course), TRY.format(f"open({str(master)!r})"))
    hand_in(work, {"ann.ipynb": peeks, "bob.ipynb": solved(course, direction="pass")})
    assert "80 / 80" in patrec_as(None, program, work, "check", "ann.ipynb", "--full")
    patrec_as(None, program, course, "grade", "hw1", *work.glob("*.ipynb"), "--csv", "s.csv")
    assert [row["auto_score"] for row in read_scores(course / "s.csv").values()] == ["80", "74"]
    assert "was refused" in feedback(course, "ann")


def test_the_wheel_holds_the_course_under_two_import_names(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0].split("-")[0] for name in names} == {"patrec", "autograder"}
    assert {"patrec/course/datasets/sonar.csv", "patrec/course/source/hw4/hw4.ipynb"} <= set(names)
    assert not [name for name in names if re.search(r"course/(source|notebooks)/.*\.py$", name)]


def test_no_installation_gets_the_kernel_that_stalls_on_a_busy_machine():
    full = tomllib.loads((COURSE / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    students = (COURSE / "patrec/publish/students.txt").read_text("utf-8").splitlines()
    for lines in (full, students):
        [kernel] = [Requirement(line) for line in lines if line.startswith("ipykernel")]
        assert "7.4.0" not in kernel.specifier


def test_from_a_wheel_as_root_and_as_an_ordinary_user(place, wheel):
    program = install(place, PYTHON, wheel)
    use(place, program)

    def grade_as_nobody(root, download):
        account = "nobody" if IS_ROOT else None
        patrec_as(account, program, root.parent, "--help")  # which makes the whole folder theirs
        patrec_as(account, program, root, "grade", "hw1", download, "--csv", "s.csv")
        return read_scores(root / "s.csv")

    check_confinement(tiny_course(place / "theirs/course"), grade_as_nobody)


@pytest.mark.slow
def test_from_a_git_url_on_python_3_13(place):
    use(place, install(place, os.environ.get("PYTHON_3_13", "3.13"), f"git+{COURSE.as_uri()}"))


@pytest.mark.slow
def test_on_the_lower_bounds(place):
    uv("venv", "--python", sys.executable, place / "env")
    lowest = ["--resolution", "lowest-direct", "-r", COURSE / "pyproject.toml"]
    uv("pip", "install", "--python", place / "env", *lowest)
    uv("pip", "install", "--python", place / "env", "--no-deps", COURSE)
    use(place, place / "env/bin/patrec")


def readme_commands():
    text = (COURSE / "README.md").read_text(encoding="utf-8")
    return re.findall(r"(?m)^python -m pip install .*$", text)


SHELLS = {"bash": ["-c"], "zsh": ["-f", "-c"], "pwsh": ["-NoProfile", "-Command"]}


@pytest.mark.parametrize("shell", SHELLS)
def test_the_readmes_commands_paste_into(shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (tmp_path / "python").write_text('#!/bin/sh\necho python "$@"\n')
    (tmp_path / "python").chmod(0o755)
    settings = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    for line in readme_commands():
        # Plain words and semicolons only: Windows PowerShell 5.1, unlike pwsh, has no &&.
        assert re.fullmatch(r"[\w ;/-]+", line)
        assert run(shell, *SHELLS[shell], line, env=settings).splitlines() == line.split("; ")


def copy_checkout(folder):
    names = filter(None, run("git", "ls-files", "-z", cwd=COURSE).split("\0"))
    return hand_in(folder, {name: (COURSE / name).read_bytes() for name in names})


@pytest.mark.slow
def test_from_nothing_to_a_checked_homework_by_the_readme(place):
    """Under a locale without UTF-8, as on Windows, in a folder with Chinese in its name."""
    clone = copy_checkout(place / "patrec")
    run(sys.executable, "-m", "venv", place / "python")
    settings = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    settings["PATH"] = f"{place}/python/bin:{os.defpath}"
    run("bash", "-c", f"{readme_commands()[0]} --no-launch", cwd=clone, env=settings)
    hand_in(clone, {"my-work/homework/hw1/hw1.ipynb": solved(COURSE)})
    check = [clone / ".venv/bin/python", "-c", "import patrec; patrec.check('hw1.ipynb')"]
    said = run(*check, cwd=clone / "my-work/homework/hw1", env=settings | {"LC_ALL": "C"})
    assert re.search(r"\b(\d+) of \1 pass", said), said

    book = [clone / ".venv/bin/patrec", "book"]
    advice = subprocess.run(book, cwd=place, capture_output=True, text=True).stderr
    run("bash", "-c", advice.splitlines()[-1], env=settings)
    said = subprocess.run(book, cwd=place, capture_output=True, text=True).stderr
    assert "more packages" in advice and "not a course folder" in said


def test_no_notebook_names_a_command_that_the_readme_leaves_off_the_path():
    """In a cell, `!patrec` is found, since `patrec lab` puts its own folder on the PATH."""
    from patrec.cli import app

    names = "|".join(command.callback.__name__ for command in app.registered_commands)
    for path in [*COURSE.glob("notebooks/*.ipynb"), *COURSE.glob("release/*/*.ipynb")]:
        text = "\n".join(cell.source for cell in parse_cells(path.read_bytes()))
        assert not re.findall(rf"(?<![!\w])(?<!--no-editable )patrec (?:{names})\b.*", text), (
            path.name
        )


def test_the_readme_grades_the_example_class(tmp_path):
    from patrec.material import copy_course
    from tests.grader.course import patrec

    lab, tests, example = readme_commands()
    assert lab.endswith(" patrec lab")  # tests/test_lab.py drives it in a browser
    assert tests.split("; ")[1] in (COURSE / ".ci/run").read_text()
    copy_course(tmp_path)
    shutil.copytree(COURSE / "examples", tmp_path / "examples")
    printed = patrec(tmp_path, *shlex.split(example.split(" patrec ")[1]))
    shown = re.search(r"(?s)```text\n(Student.*?)```", (COURSE / "README.md").read_text("utf-8"))[1]
    words = [re.findall(r"\w+", text) for text in (shown, printed)]
    assert words[0] == words[1][: len(words[0])]
