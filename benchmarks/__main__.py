"""Measure what users wait for, each figure against a yardstick timed in the same run."""

import compileall
import importlib
import os
import platform
import sysconfig
from typing import Annotated

import typer

from autograder.execution.pool import cores
from patrec.paths import COURSE

PARTS = [
    "realistic",
    "both_ways",
    "single",
    "quick",
    "scale",
    "ledger",
    "check",
    "waits",
    "marking",
    "library",
    "lectures",
]
CLASS_SIZES = {"realistic": 12, "both_ways": 12, "quick": 100, "scale": 100}


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Some of {PARTS}; else all.")] = None,
    students: Annotated[int | None, typer.Option(min=4, help="Another size of class.")] = None,
) -> None:
    if unknown := set(parts or []) - set(PARTS):
        raise typer.BadParameter(f"{sorted(unknown)} is not among {PARTS}")
    for folder in (sysconfig.get_path("purelib"), COURSE / "patrec", COURSE / "autograder"):
        compileall.compile_dir(folder, quiet=2, workers=0)  # or every start would compile afresh
    print(f"{cores()} cores, Python {platform.python_version()}, load {os.getloadavg()[0]:.1f}\n")
    print("| What | Ours | Against | Theirs | Result |\n|---|---|---|---|---|")
    for part in parts or PARTS:
        if part in CLASS_SIZES:
            grading = getattr(importlib.import_module("benchmarks.grader"), part)
            rows = grading(students or CLASS_SIZES[part])
        else:
            rows = importlib.import_module(f"benchmarks.{part}").rows()
        for row in rows:
            print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    typer.run(main)
