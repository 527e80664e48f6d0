"""What else a person waits for: a lecture's imports, practice, publishing, and a first start."""

import contextlib
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import nbformat
from jupyter_client.manager import run_kernel

from benchmarks.timing import Row, against, alone, run
from patrec import practice
from patrec.material import copy_course
from patrec.practice import catalogue
from tests.test_lab import OPEN, opened_by

BARE_IMPORTS = "import numpy as np\nimport matplotlib.pyplot as plt"
ANSWERED = """from patrec import practice
problem = practice.problem({!r}, seed=1)
assert problem.check(**problem.answer)"""
EXAMS = {
    "one paper and its key": ["--versions", 1],
    "26 versions": ["--versions", 26],
    "two versions for Word": ["--format", "docx"],
    "a Canvas quiz of 20 variants": ["--format", "qti"],
}


@contextlib.contextmanager
def fresh_kernel() -> Iterator[Callable[[str], float]]:
    """A function that runs a cell, and returns its time. The kernel's own start is not timed."""
    with run_kernel() as kernel:

        def seconds(code: str) -> float:
            start = time.perf_counter()
            reply = kernel.execute_interactive(code, output_hook=lambda message: None)["content"]
            if reply["status"] != "ok":
                raise SystemExit(f"{code}\nfailed: {reply.get('evalue')}")
            return time.perf_counter() - start

        yield seconds


def as_first_cell(code: str) -> float:
    times = []
    for _ in range(3):
        with fresh_kernel() as seconds:
            times.append(seconds(code))
    return min(times)


def opening_cells(lecture: int) -> str:
    """The very first cell imports little, so this goes on to the one that sets up the figures."""
    cells = nbformat.read(catalogue.lectures()[lecture], as_version=4).cells
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    last = next(i for i, source in enumerate(sources) if "plots.use_style" in source)
    return "\n".join(sources[: last + 1])


def first_cells() -> Iterator[Row]:
    bare, last_kind = as_first_cell(BARE_IMPORTS), practice.kinds()[-1]
    cells = {f"lecture {number}'s opening cells": opening_cells(number) for number in (1, 17)}
    cells["the bank's last problem and its verdict"] = ANSWERED.format(last_kind)
    for what, code in cells.items():
        yield against(f"In a fresh kernel, {what}", as_first_cell(code), "NumPy and pyplot", bare)


def problems() -> Iterator[Row]:
    with fresh_kernel() as seconds:
        seconds("from patrec import practice; practice.kinds()")
        times = {kind: seconds(ANSWERED.format(kind)) for kind in practice.kinds()}
    what, slowest = "A practice problem and its verdict", max(times, key=times.__getitem__)
    yield alone(what, statistics.median(times.values()), f"the median of {len(times)} kinds")
    yield alone(what, times[slowest], f"the slowest, `{slowest}`")


def exams(course: Path) -> Iterator[Row]:
    for number, (what, options) in enumerate(EXAMS.items()):
        made = run(course, "patrec", "exam", "--seed", 1, "-o", f"exam{number}", *options)
        yield alone(f"`exam`, {what}", made.seconds)


def publishing(course: Path) -> Iterator[Row]:
    yield alone("`slides`, lecture 6", run(course, "patrec", "slides", 6, "-o", "one").seconds)
    yield alone("`slides`, all lectures", run(course, "patrec", "slides", "-o", "all").seconds)
    yield alone("`book`", run(course, "patrec", "book").seconds)


def lab(home: Path) -> Iterator[Row]:
    for when in ("the first time", "again"):
        start = time.perf_counter()
        with opened_by("lab", home, home) as page:
            page.wait_for_selector(f"{OPEN} .jp-RenderedMarkdown table a")
            seconds = time.perf_counter() - start
        yield alone(f"`lab` to the list of lectures, {when}", seconds, "with Chromium's start")


def installation(course: Path, home: Path) -> Iterator[Row]:
    bundle = course / "dist/patrec-course.zip"
    yield alone("`bundle`", run(course, "patrec", "bundle").seconds)
    run(home, "python", "-m", "venv", "env")
    pip = run(home, home / "env/bin/python", "-m", "pip", "install", "--no-cache-dir", bundle)
    yield alone("A first `pip install` of the bundle", pip.seconds, "downloads included")


def rows() -> Iterator[Row]:
    yield from first_cells()
    yield from problems()
    with tempfile.TemporaryDirectory() as course, tempfile.TemporaryDirectory() as home:
        copy_course(Path(course))
        yield from exams(Path(course))
        yield from publishing(Path(course))
        yield from lab(Path(home))
        yield from installation(Path(course), Path(home))
