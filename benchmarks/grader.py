"""`patrec grade` on a simulated class, against nbgrader and against the bare cells."""

import contextlib
import io
import itertools
import multiprocessing
import random
import shutil
import tempfile
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from unittest import mock

import nbformat

from autograder.execution.pool import cores
from autograder.homework.notebook import parse_cells
from autograder.homework.rebuild import rebuild
from benchmarks.timing import Row, against, run
from patrec.material import copy_course
from tests.grader.course import as_bytes, change_master, hand_in
from tests.homework.harness import (
    STYLES,
    assignment,
    catalogue,
    course,
    first_attempt,
    honest_mistakes,
    stock_scores,
    submission,
)

Scores = dict[str, dict[str, float]]  # by student, then by question


def simulated_class(name: str, size: int) -> dict[str, Any]:
    """Each student has a valid variation or not, a mistake or not, and a seed of their own."""
    rng, mistakes = random.Random(0), honest_mistakes(name)
    # With plain loops, every grader just waits for the cells.
    variations = [
        edits for kind, edits in catalogue(name).VARIATIONS.items() if "loops" not in kind
    ]
    notebooks = {}
    for number in range(size):
        edits = rng.choice([{}, rng.choice(variations)])
        notebook = submission(name, edits | rng.choice([{}, rng.choice(mistakes)]))
        for cell in notebook.cells:
            if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution"):
                cell.source = cell.source.replace("default_rng(", f"default_rng({number} + ")
                cell.source += f"\n# simulated student {number}"
        notebooks[f"s{number:04}"] = notebook
    return notebooks


@contextlib.contextmanager
def course_with(
    name: str, notebooks: dict[str, Any], folder: str, tests_apart: bool = True
) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        copy_course(root)
        if not tests_apart:
            change_master(root, "setup", "TESTS_APART = True", "", name)
        hand_in(root / folder, {f"{id}/{name}/{name}.ipynb": n for id, n in notebooks.items()})
        yield root


def nbgrader(name: str, notebooks: dict[str, Any]) -> tuple[float, Scores]:
    """It gets the whole class: a sample would miss the few students whose code never ends."""
    with course_with(name, notebooks, "submitted") as root:
        shutil.rmtree(root / "release")
        run(root, "nbgrader", "generate_assignment", name)
        return run(root, "nbgrader", "autograde", name).seconds, stock_scores(root, name)


def _bare(sources: list[str]) -> None:
    """The cells and nothing else, with figures drawn as Jupyter draws them."""
    import matplotlib.pyplot as plt

    variables: dict[str, Any] = {}
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for source in sources:
            with contextlib.suppress(Exception):
                exec(source, variables)
            for number in plt.get_fignums():
                plt.figure(number).savefig(io.BytesIO(), format="png", bbox_inches="tight")
            plt.close("all")


def bare_cells(name: str, notebooks: dict[str, Any]) -> float:
    rebuilt = (rebuild(assignment(name), parse_cells(as_bytes(n))) for n in notebooks.values())
    work = [[step.source for step in each.steps if step.is_code] for each in rebuilt]
    settings = {"NBGRADER_EXECUTION": "1", "MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"}
    with (
        mock.patch.dict("os.environ", settings),
        multiprocessing.get_context("spawn").Pool(cores()) as interpreters,
    ):
        solution = [step.source for step in assignment(name).steps if step.is_code]
        interpreters.map(_bare, [solution] * 2 * cores(), chunksize=1)  # warm them
        start = time.perf_counter()
        interpreters.map(_bare, work, chunksize=1)
        return time.perf_counter() - start


def one_for_each_core(name: str, notebooks: dict[str, Any]) -> tuple[float, Scores]:
    count = min(cores(), len(notebooks))
    shares = [dict(list(notebooks.items())[i::count]) for i in range(count)]
    # With NumPy's default of a thread for each core, they would only get in each other's way.
    with mock.patch.dict("os.environ", OPENBLAS_NUM_THREADS="1"), ThreadPoolExecutor(count) as pool:
        timed = list(pool.map(lambda share: nbgrader(name, share), shares))
    return max(t for t, _ in timed), {id: row for _, rows in timed for id, row in rows.items()}


def grade(root: Path, name: str, *options: str) -> float:
    return run(root, "patrec", "grade", name, *options, "--csv", "scores.csv").seconds


def require_same_scores(root: Path, name: str, theirs: Scores) -> None:
    """A question that was lost to a ban is left out, since nbgrader knows no bans."""
    ours = stock_scores(root, name)
    for student, scores in theirs.items():
        graded = nbformat.read(root / "autograded" / student / name / f"{name}.ipynb", 4)
        banned = (c for c in graded.cells if "does not allow" in repr(c.get("outputs")))
        excused = {cell.metadata.nbgrader.grade_id for cell in banned}
        if differing := {q for q in scores if scores[q] != ours[student][q]} - excused:
            raise SystemExit(f"nbgrader gave {student} other scores in {sorted(differing)}")


def quick(size: int) -> Iterator[Row]:
    for name in course.homeworks():
        notebooks = simulated_class(name, size)
        theirs, scores = nbgrader(name, notebooks)
        with course_with(name, notebooks, "download") as root:
            ours = grade(root, name, "download")
            require_same_scores(root, name, scores)
        yield against(f"`grade {name}`, {size} quick", ours, "one nbgrader", theirs)


def realistic_class(name: str, size: int) -> dict[str, Any]:
    """First attempts in three styles, mistakes and all, written without sight of the masters."""
    styles = itertools.islice(itertools.cycle(STYLES), size)
    return {f"s{n:04}": first_attempt(name, style) for n, style in enumerate(styles)}


def realistic(size: int) -> Iterator[Row]:
    for name in course.homeworks():
        notebooks = realistic_class(name, size)
        theirs, scores = one_for_each_core(name, notebooks)
        with course_with(name, notebooks, "download") as root:
            ours = grade(root, name, "download")
            require_same_scores(root, name, scores)
            regraded = regrade(root, name)
        yield against(f"`grade {name}`, {size} students", ours, "an nbgrader for each core", theirs)
        yield against("", ours, "the bare cells, warm", bare_cells(name, notebooks))
        yield against("again, after correcting a hidden test", regraded, "the first time", ours)


def regrade(root: Path, name: str) -> float:
    first, end = assignment(name).tests[0].name, "### END HIDDEN TESTS"
    change_master(root, first, end, f"assert 1 + 1 == 2\n{end}", name)
    return grade(root, name)


def both_ways(size: int) -> Iterator[Row]:
    """A master that does not declare TESTS_APART has every test run in one process and apart."""
    name = "hw1"
    notebooks = realistic_class(name, size)
    theirs, scores = one_for_each_core(name, notebooks)
    with course_with(name, notebooks, "download", tests_apart=False) as root:
        ours = grade(root, name, "download")
        require_same_scores(root, name, scores)
    what = f"`grade {name}` run both ways, {size} students"
    yield against(what, ours, "an nbgrader for each core", theirs)


def scale(size: int) -> Iterator[Row]:
    name = "hw1"
    notebooks = simulated_class(name, 10 * size)
    with course_with(name, dict(list(notebooks.items())[:size]), "download") as root:
        small = run(root, "patrec", "grade", name, "download")
    with course_with(name, notebooks, "download") as root:
        what, large = f"{10 * size:,} students", run(root, "patrec", "grade", name, "download")
        yield against(f"`grade {name}`, {what}", large.seconds, f"{size} students", small.seconds)
        memory = f"{large.megabytes:.0f} MB", f"{size} students", f"{small.megabytes:.0f} MB"
        yield f"`grade {name}`, {what}", *memory, "peak memory"
