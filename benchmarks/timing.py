"""Clocks, and ways of stating what they read."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

Row = tuple[str, str, str, str, str]  # what, our figure, the yardstick, its figure, the result


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # the peak over all its processes, shared pages counted once
    printed: str


def run(folder: Path, *command: object, status: int = 0) -> Run:
    """Time a command of this Python's environment, start-up included."""
    scripts = Path(sys.executable).parent
    settings = {**os.environ, "PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [scripts / str(command[0]), *map(str, command[1:])],
        cwd=folder, env=settings, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
    )  # fmt: skip
    while True:
        try:
            printed = process.communicate(timeout=2)[0]
            break
        except subprocess.TimeoutExpired:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
    if process.returncode != status:
        raise SystemExit(f"{command} failed:\n{printed}")
    return Run(time.perf_counter() - start, peak / 1e6, printed)


def best_of(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of a few timings; work that takes over two seconds is timed once."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < 2:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.1f} s"


def against(what: str, ours: float, yardstick: str, theirs: float) -> Row:
    result = f"{theirs / ours:.1f}× faster" if ours < theirs else f"{ours / theirs:.2f}× the time"
    return what, duration(ours), yardstick, duration(theirs), result


def alone(what: str, seconds: float, remark: str = "") -> Row:
    return what, duration(seconds), "", "", remark
