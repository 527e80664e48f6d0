"""Run submissions side by side, each in fresh forks of a server that holds no master."""

import contextlib
import importlib
import multiprocessing
import os
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
import types
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, TypeVar

from autograder.core.errors import UserError
from autograder.core.flags import Flag, Kind
from autograder.execution.job import OUT_OF_TIME, GraderFailure, Job, Outcome, Progress
from autograder.execution.sandbox import OUT_OF_MEMORY, Sandbox
from autograder.homework import code
from autograder.homework.assignment import Role

Item = TypeVar("Item")
Value = TypeVar("Value")

SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # n_jobs=2 then runs in one process
    "MALLOC_ARENA_MAX": "2",  # each arena takes 64 MB of the memory limit
    # Keep freed memory: handing each temporary array back to the kernel is slow.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**26),
    "NBGRADER_EXECUTION": "autograde",
    "PYTHONHASHSEED": "0",
    "PYTHONSAFEPATH": "1",
    "PYTHONUTF8": "1",
}
# On Linux these are all of the user's environment that submitted code can see.
KEPT_VARIABLES = (
    "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONDONTWRITEBYTECODE", "LD_LIBRARY_PATH",
    "MPLCONFIGDIR", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE",
)  # fmt: skip
WAY_TO_CONFINE = {
    "linux": "Grade on a Linux that has Landlock and libseccomp, such as Debian 12, Ubuntu 22.04 "
    "or RHEL 9.6. A container has Landlock only if its host has.",
    "win32": "Run `wsl --install`, and install and run patrec in the Ubuntu that it sets up.",
    "darwin": "Install and run patrec in an Ubuntu virtual machine, such as Multipass makes.",
}

_context: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
_starting = threading.Lock()
_running: set[BaseProcess] = set()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextlib.contextmanager
def _environment() -> Iterator[None]:
    """Hide the user's variables while a process starts: it can read back its first environment."""
    saved = dict(os.environ)
    if sys.platform == "linux":
        for name in saved.keys() - KEPT_VARIABLES:
            del os.environ[name]
        os.environ["PATH"] = "/usr/bin:/bin"
    os.environ.update(SETTINGS)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(saved)


def warm_up(modules: Sequence[str] = ()) -> None:
    """Start the fork server, which imports `modules` while the caller gets on with its own work."""
    if _context.get_start_method() == "forkserver":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload([*modules, "autograder.execution.warm", __name__])
        with _environment():
            forkserver.ensure_running()


def _enter(module: str, function: str, *args: Any) -> None:
    """Where a child starts. It is given names, so that the parent need not import NumPy."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command that started us deals with Ctrl-C
    if not SETTINGS.items() <= os.environ.items():
        os._exit(1)  # the server died, and was started again with the user's whole environment
    importlib.import_module("autograder.execution.warm")
    getattr(importlib.import_module(f"autograder.execution.{module}"), function)(*args)


@contextlib.contextmanager
def _process(*args: Any) -> Iterator[BaseProcess]:
    process = _context.Process(target=_enter, args=args)
    is_spawned = _context.get_start_method() == "spawn"
    with _starting, _environment() if is_spawned else contextlib.nullcontext():
        # multiprocessing would import the caller's main module again in every child.
        main, sys.modules["__main__"] = sys.modules["__main__"], types.ModuleType("__main__")
        try:
            process.start()
        finally:
            sys.modules["__main__"] = main
        _running.add(process)
    try:
        yield process
    finally:
        process.kill()
        process.join()
        _running.discard(process)


@contextlib.contextmanager
def _folder(for_student: dict[str, Path], for_judge: dict[str, Path]) -> Iterator[Path]:
    """A scratch folder each for the student and the judge, holding copies of these files."""
    scratch = tempfile.TemporaryDirectory(prefix="autograder-", ignore_cleanup_errors=True)
    folder = Path(scratch.name).resolve()
    try:
        folder.chmod(0o711)  # passable for a separate account
        for side, files in [(folder / "student", for_student), (folder / "judge", for_judge)]:
            side.mkdir(0o700)
            for name, path in files.items():
                # A student's file may have the name of one of the homework's folders.
                with contextlib.suppress(FileExistsError, IsADirectoryError, NotADirectoryError):
                    (side / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, side / name)
        yield folder
    finally:
        with contextlib.suppress(RecursionError):
            scratch.cleanup()


def _answer_of(module: str, function: str, *args: Any) -> Any:
    """What a function sends back from a process of its own; None if the process dies."""
    ours, theirs = _context.Pipe(duplex=False)
    with ours, _process(module, function, theirs, *args):
        theirs.close()
        with contextlib.suppress(EOFError):
            return ours.recv()


def misnamed_bans(banned: list[str]) -> list[str]:
    """Found in a fork of the server, which has most of the libraries imported already."""
    faults = _answer_of("misnamed", "send_faults", banned) if banned else []
    return ["BANNED_CALLS could not be looked up"] if faults is None else faults


def prove(sandbox: Sandbox, secrets: list[Path]) -> None:
    """Refuse to go on unless the sandbox really holds on this machine."""
    found = ["it needs Linux"]
    if sys.platform == "linux":
        with _folder({}, {}) as folder:
            (folder / "outside").touch(0o600)
            answer = _answer_of("proof", "breaches", sandbox, folder, secrets)
        found = ["the process that tests it died"] if answer is None else answer
    if found:
        raise UserError(
            f"Submitted code cannot be confined here: {'; '.join(found)}. Nothing was run.\n"
            f"{WAY_TO_CONFINE.get(sys.platform, WAY_TO_CONFINE['linux'])}\n"
            "If you trust every submission with your files, add --trust-submissions."
        )


def run(job: Job, sandbox: Sandbox, progress: Progress) -> Progress:
    """Run a submission to its end, in new processes after each step that crashes or hangs."""
    job = job.stripped()
    while True:
        progress, status = _attempt(job, sandbox, progress)
        if progress.is_finished:
            return progress
        is_repeat = progress.current < 0 or progress.current in progress.outcomes
        is_cut = progress.stopped_by == OUT_OF_TIME
        progress.was_cut_short |= is_cut
        if not (is_cut and is_repeat):
            _write_off(job, progress, status, sandbox)
        if (is_cut and is_repeat) or time.monotonic() > sandbox.deadline:
            return _abandoned(job, progress)


def _abandoned(job: Job, progress: Progress) -> Progress:
    """There is no time to get back to where the run was. What is known of it stands."""
    for index, _ in job.code_steps:
        progress.outcomes.setdefault(index, Outcome(stopped=OUT_OF_TIME))
    progress.was_cut_short = True
    return progress


def _attempt(job: Job, sandbox: Sandbox, progress: Progress) -> tuple[Progress, int | None]:
    judges_end, students_end = socket.socketpair()
    ours, theirs = _context.Pipe(duplex=False)
    given, banned = job.assignment.files, job.assignment.banned
    replaced = job.assignment.settings.editable_files
    own = {
        name: path for name, path in job.own_files.items() if name in replaced or name not in given
    }
    with (
        _folder(given | own, given if job.is_apart else {}) as folder,
        _process(
            "student", "main", students_end, folder / "student", sandbox, banned, [*own]
        ) as child,
        _process("judge", "main", theirs, judges_end, child.pid, folder, sandbox, job, progress),
        ours,
    ):
        for end in (judges_end, students_end, theirs):
            end.close()
        try:
            result = ours.recv()
        except EOFError:
            result = GraderFailure("the process that runs the tests died")
        if isinstance(result, GraderFailure):
            raise result
        if not result.is_finished and not result.stopped_by:
            child.join(10)  # for its exit status
        return result, child.exitcode


def _write_off(job: Job, progress: Progress, status: int | None, sandbox: Sandbox) -> None:
    """Record why the current step ended its process, so that the next attempt goes round it."""
    index, known = progress.current, progress.outcomes.get(progress.current, Outcome())
    if index < 0 or known.replay == "":
        raise GraderFailure("the student's process kept ending between cells")
    step = job.steps[index]
    if status == -9 and not progress.stopped_by:
        progress.doubts.append(Flag(Kind.KILLED, step.title))
    # Later answers may need the cell's functions, unless it is those that end the process.
    is_given_up = known.is_killed or step.role is Role.TEST
    progress.outcomes[index] = Outcome(
        stopped=progress.stopped_by or _cause_of_death(status, sandbox),
        is_killed=True,
        obstacles=[Flag(Kind.OUT_OF_MEMORY)] if status == OUT_OF_MEMORY else [],
        replay="" if is_given_up else code.only(job.code(step), code.DEFINITIONS),
    )
    if step.role is Role.ADDED:
        progress.seconds_in_added_cells += job.assignment.cpu_seconds
    progress.current = -1


def _cause_of_death(status: int | None, sandbox: Sandbox) -> str:
    if status == OUT_OF_MEMORY:
        return f"it needed more than the limit of {sandbox.memory_bytes / 2**30:.2g} GB of memory"
    if status is None:
        return "it cut itself off from the grader, or returned more than the limit of 256 MB"
    how = f" ({signal.strsignal(-status)})" if status < 0 else ""
    return f"it crashed or ended the Python process{how}"


def _first_done(pending: set[Future[Value]]) -> tuple[set[Future[Value]], set[Future[Value]]]:
    """Wait in short spells, since on Windows Ctrl-C cannot break into a wait for a thread."""
    while not (found := wait(pending, 0.2, FIRST_COMPLETED)).done:
        pass
    return found


def side_by_side(
    work: Callable[[Item], Value], items: Iterable[Item], workers: int
) -> Iterator[Value]:
    """Yield results as they come. Items are drawn only as they are needed, so memory stays flat."""
    threads = ThreadPoolExecutor(workers)
    pending: set[Future[Value]] = set()
    try:
        for item in items:
            pending.add(threads.submit(work, item))
            if len(pending) >= 2 * workers:
                done, pending = _first_done(pending)
                yield from (future.result() for future in done)
        while pending:
            done, pending = _first_done(pending)
            yield from (future.result() for future in done)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        while not all(future.done() for future in pending):  # interrupted: end what is running
            for process in list(_running):
                process.kill()
            wait(pending, timeout=0.1)
