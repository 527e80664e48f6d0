"""Remember a hand-in's runs, so that a corrected master repeats only those that it changes.

Correcting a hidden test, for one, leaves the run that makes the student's outputs as it was.
"""

import contextlib
import hashlib
import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from cattrs.preconf.msgpack import make_converter

from autograder.core.flags import Kind
from autograder.core.safe_paths import replacing
from autograder.execution import pool
from autograder.execution.job import Job, Progress
from autograder.execution.sandbox import Sandbox

_converter = make_converter()
_TEXT: dict[str, Any] = {"unicode_errors": "surrogatepass"}  # a student may print any string


class Memory:
    def __init__(self, folder: Path, software: str, is_trusted: bool = True) -> None:
        """`software` stands for all that is installed. Unless `is_trusted`, all is run afresh."""
        self.folder, self.software, self.is_trusted = folder, software, is_trusted
        self.used: set[Path] = set()

    def run(self, job: Job, sandbox: Sandbox, progress: Progress) -> Progress:
        """As `pool.run`. A run's file is named after everything that goes into it."""
        given = [self.software, sandbox.is_confined, job.stripped(), progress]
        path = self.folder / hashlib.sha256(json.dumps(given, default=_plain).encode()).hexdigest()
        if self.is_trusted and (remembered := _read(path)):
            self.used.add(path)
            return remembered
        progress = pool.run(job, sandbox, progress)
        if _would_repeat(progress):
            with replacing(path) as temporary:
                temporary.write_bytes(_converter.dumps(progress, **_TEXT))
            self.used.add(path)
        return progress

    def forget_the_rest(self) -> None:
        for path in set(self.folder.glob("*")) - self.used:
            path.unlink()


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value)]
    if isinstance(value, Path):
        with value.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    return sorted(value) if isinstance(value, frozenset) else repr(value)


def _read(path: Path) -> Progress | None:
    with contextlib.suppress(Exception):  # a file that is missing or damaged only costs a run
        return _converter.loads(path.read_bytes(), Progress, strict_map_key=False, **_TEXT)
    return None


def _would_repeat(progress: Progress) -> bool:
    """False if the machine had a part in it: by being busy, short of memory, or of a module."""
    met = (flag.kind for outcome in progress.outcomes.values() for flag in outcome.obstacles)
    return not (progress.doubts or progress.was_cut_short or Kind.MISSING_MODULE in met)
