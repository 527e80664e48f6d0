import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata

import nbformat
import pytest
from nbformat.v4 import new_notebook
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.core.course import Course
from autograder.core.errors import UserError
from autograder.homework import master
from autograder.workflows.build import write_release
from patrec import material
from patrec.paths import COURSE
from patrec.publish import bundle
from patrec.publish.wheel import wheel
from tests.grader.course import (
    ANSWERS,
    HIDDEN_INPUT,
    cell,
    change_master,
    hand_in,
    patrec,
    solved,
    tiny_course,
    tiny_master,
)
from tests.grader.guides import commands, run

COLAB = COURSE / "tests/platforms/colab.txt"
PRIVATE = [
    "attempts/hw1/ann/001/attempt.json",
    "submitted/ann/hw1/timestamp.txt",
    "autograded/ann/hw1/hw1.ipynb",
    "feedback/ann/hw1/hw1.html",
    "reports/hw1.html",
    "withdrawn/hw1/2026-01-01/marks.txt",
    "gradebook.db",
    "gradebook.db-journal",
    "roster.csv",
    "term/week 3/名单.xlsx",
    "term/GRADES.CSV",
    "exports/feedback.zip",
    "meeting/hw1.html",
    "downloads/20231234_张三_作业1.ipynb",
    "downloads/Ann_7001_assignsubmission_file/notes.txt",
    "notebooks/roster.csv",
]


def unpacked(content):
    """Every file in an archive, and in the wheels inside it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    wheels = [unpacked(files.pop(name)) for name in list(files) if name.endswith(".whl")]
    return files | {name: content for inner in wheels for name, content in inner.items()}


def install(package, target):
    """Return the environment in which that copy is the one that runs."""
    options = ["--no-deps", "--offline", "--no-cache", "--python", sys.executable]
    subprocess.run(
        ["uv", "pip", "install", "-q", *options, "--target", target, package], check=True
    )
    return {"PYTHONPATH": str(target)}


def absent_from(target):
    """The modules here that a student would lack, who had installed only what is in `target`."""
    (installed,) = metadata.distributions(path=[str(target)])
    brought, waiting = {"patrec"}, [(line, "") for line in installed.requires]
    while waiting:
        line, extra = waiting.pop()
        needed = Requirement(line)
        name = canonicalize_name(needed.name)
        if name not in brought and (not needed.marker or needed.marker.evaluate({"extra": extra})):
            brought.add(name)
            waiting += [(n, e) for n in metadata.requires(name) or [] for e in ["", *needed.extras]]
    owners = metadata.packages_distributions().items()
    return [module for module, names in owners if brought.isdisjoint(map(canonicalize_name, names))]


def test_a_bundle_made_from_an_installed_course_is_clean_and_works(tmp_path):
    full = hand_in(tiny_course(tmp_path / "full"), {"notebooks/index.ipynb": new_notebook()})
    files = {p.relative_to(full).as_posix(): p.read_bytes() for p in full.rglob("*.*")}
    name, content = wheel(files)
    installed = install(hand_in(tmp_path, {name: content}) / name, tmp_path / "instructor")
    root = tmp_path / "course"
    patrec(tmp_path, "init", root, env=installed)
    hand_in(root, dict.fromkeys(PRIVATE[:-1], b"Ann Private-Person"))
    twins = dict.fromkeys(["source/hw1/hw1.py", "notebooks/index.py"], b"A text twin")
    hand_in(root, twins | {"notebooks/99_ours.ipynb": new_notebook()})
    guided = [line for line in commands("sharing.md") if line[0] not in ("report", "gradescope")]
    build, from_the_wheel, from_the_checkout, lab, check = guided
    run(root, *build)
    patrec(root, *from_the_wheel, env=installed)
    run(root, *from_the_checkout)

    held = unpacked((root / "dist/patrec-course.zip").read_bytes())
    theirs = unpacked((root / "spring.zip").read_bytes())
    assert {n for n in held if "/course/" in n} == {n for n in theirs if "/course/" in n}
    assert {name for name in held if "/course/" in name and "/datasets/" not in name} == {
        "patrec/course/notebooks/index.ipynb",
        "patrec/course/notebooks/99_ours.ipynb",
        "patrec/course/release/hw1/hw1.ipynb",
    }
    secrets = ["sum(x) / len(x)", HIDDEN_INPUT, "number three", "bar x = 3"]
    assert all(secret in (root / "source/hw1/hw1.ipynb").read_text() for secret in secrets)
    for secret in [*secrets, "Private-Person", "A text twin"]:
        assert not [name for name, content in held.items() if secret.encode() in content], secret

    home = tmp_path / "home"
    download = (
        hand_in(home, {"c (1).zip": (root / "dist/patrec-course.zip").read_bytes()}) / "c (1).zip"
    )
    students = install(download, tmp_path / "student")
    absent = absent_from(tmp_path / "student")
    assert {"nbgrader", "sqlalchemy", "openpyxl", "docx", "py_landlock"} <= set(absent)
    hiding = f"import sys\nsys.modules.update(dict.fromkeys({absent}))"
    hand_in(tmp_path, {"student/sitecustomize.py": hiding.encode()})
    patrec(home, *lab, env=students)
    assert (home / "my-work/notebooks/99_ours.ipynb").exists()
    assert (home / check[-1]).read_bytes() == (root / "release/hw1/hw1.ipynb").read_bytes()
    hand_in(home, {check[-1]: solved(root, tallest="tallest = 0")})
    assert "2 of 3 pass" in patrec(home, *check, env=students, status=1)
    assert "the full course" in patrec(home, "init", "again", env=students, status=2)
    assert "the full course" in patrec(root, *build, env=students, status=2)


def test_in_colab_the_bundle_brings_no_jupyter_server(tmp_path, monkeypatch):
    bundle.write(Course(tiny_course(tmp_path / "course")), tmp_path / "course.zip")
    monkeypatch.setenv("COLAB_RELEASE_TAG", "release-colab")
    install(tmp_path / "course.zip", tmp_path / "colab")
    (installed,) = metadata.distributions(path=[str(tmp_path / "colab")])
    needed = [Requirement(line) for line in installed.requires]
    colab = dict(line.split("==") for line in COLAB.read_text().splitlines() if "==" in line)
    assert len(needed) > 10
    for requirement in needed:
        if not requirement.marker or requirement.marker.evaluate({"sys_platform": "linux"}):
            assert colab[requirement.name] in requirement.specifier


def test_no_secret_of_the_real_masters_is_in_their_bundle(tmp_path):
    course = Course(COURSE)
    bundle.write(course, tmp_path / "all.zip")
    held = unpacked((tmp_path / "all.zip").read_bytes())
    assert not [name for name in held if "/source/" in name or name.startswith("tests/")]
    everything = b"\n".join(held.values())
    releases = b"\n".join(content for name, content in held.items() if "/release/" in name)
    for homework in (path.name for path in (COURSE / "release").iterdir()):
        steps = master.load(course, homework).assignments[0].steps
        public = "\n".join(step.released for step in steps)
        secrets = [
            (step, line.strip())
            for step in steps
            for line in step.source.splitlines()
            if len(line.strip()) > 50 and line.strip() not in public
        ]
        assert {step.role.name for step, _ in secrets} == {"ANSWER", "TEST", "GIVEN"}
        for step, line in secrets:
            # The lectures teach the same algorithms, so a line of code may rightly be in both.
            searched = releases if step.is_code else everything
            assert json.dumps(line, ensure_ascii=False)[1:-1].encode() not in searched, line


def test_changed_content_is_a_new_version_for_pip():
    assert wheel({"notebooks/a": b"1"})[0] != wheel({"notebooks/a": b"2"})[0]


def rebuilt(root):
    write_release(root / "release/hw1", master.load(Course(root), "hw1"))


def misspell_a_marker(root):
    change_master(root, "q_mean", "HIDDEN TESTS", "HIDDEN TEST")
    rebuilt(root)


def paste_a_picture(root):
    notebook = tiny_master()
    cell(notebook, "report").source = f"{ANSWERS['report']} ![](attachment:answer.png)"
    cell(notebook, "report").attachments = {"answer.png": {"image/png": "AAAA"}}
    nbformat.write(notebook, root / "source/hw1/hw1.ipynb")
    rebuilt(root)


def leave_a_markdown_twin(root):
    hand_in(root, {"notebooks/hw1.md": b"### BEGIN SOLUTION"})


REFUSED = {
    "a changed question": (lambda r: change_master(r, "q_mean", "1 and 3", "both"), "patrec build"),
    "new data": (lambda r: hand_in(r, {"source/hw1/data.csv": b"1"}), "patrec build"),
    "changed data": (
        lambda r: hand_in(r, {"source/hw1/x.csv": b"1", "release/hw1/x.csv": b"2"}),
        "patrec build",
    ),
    "a solved release": (
        lambda r: hand_in(r, {"release/hw1/hw1.ipynb": solved(r)}),
        "patrec build",
    ),
    "a damaged release": (lambda r: hand_in(r, {"release/hw1/hw1.ipynb": b"{"}), "patrec build"),
    "an extra file": (lambda r: hand_in(r, {"release/hw1/marks.csv": b""}), "marks.csv is not"),
    "no master": (lambda r: hand_in(r, {"release/hw9/hw9.ipynb": solved(r)}), "no master"),
    "a student's work": (lambda r: hand_in(r, {"notebooks/ann.ipynb": solved(r)}), "a copy of"),
    "a misspelt marker": (misspell_a_marker, "BEGIN HIDDEN"),
    "a model picture": (paste_a_picture, "picture"),
    "another kind of twin": (leave_a_markdown_twin, "hw1.md holds"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_an_unsafe_course_is_not_bundled(tmp_path, fault):
    root, (spoil, reason) = tiny_course(tmp_path), REFUSED[fault]
    spoil(root)
    with pytest.raises(UserError, match=reason):
        bundle.write(Course(root), root / "out.zip")
    assert not (root / "out.zip").exists()


@pytest.mark.parametrize("is_checkout", [True, False])
def test_student_data_is_ignored_by_git(tmp_path, is_checkout):
    own = ["notebooks/01.ipynb", "source/hw5/hw5.ipynb", "release/hw5/data/lengths.csv"]
    private = [*PRIVATE, "course.toml", "source/hw5/.ipynb_checkpoints/hw5-checkpoint.ipynb"]
    if is_checkout:
        shutil.copy(COURSE / ".gitignore", tmp_path)
        own += ["datasets/sonar.csv", "autograder/pages/templates/page.html"]
    else:
        material.copy_course(tmp_path)
    hand_in(tmp_path, dict.fromkeys(own + private, b""))
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    listing = [
        "git",
        "-c",
        f"core.excludesFile={os.devnull}",
        "ls-files",
        "-oz",
        "--exclude-standard",
    ]
    seen = set(subprocess.check_output(listing, cwd=tmp_path, encoding="utf-8").split("\0"))
    assert seen.issuperset(own) and not seen.intersection(private)
