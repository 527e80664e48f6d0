"""A course folder: nbgrader's layout, with every attempt kept beside it."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.core.errors import UserError


@dataclass(frozen=True)
class Libraries:
    """What a course's notebooks need beyond Python's own libraries."""

    preload: tuple[str, ...] = ()  # modules to import once for the whole class
    readable: tuple[Path, ...] = ()
    secret: tuple[Path, ...] = ()  # installed copies of the masters


@dataclass(frozen=True)
class Course:
    root: Path

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def log(self) -> Path:
        return self.root / "patrec.log"

    def homeworks(self) -> list[str]:
        return sorted({path.parent.name for path in self.root.glob("source/[!.]*/*.ipynb")})

    def require_homeworks(self) -> list[str]:
        if not (known := self.homeworks()):
            raise UserError(
                f"{self.root} is not a course folder: it has no masters in source/. "
                "Change to the course folder, or make one with `patrec init DIR`."
            )
        return known

    def homework(self, asked: str) -> str:
        """The homework that is meant by `hw1`, `HW1`, `1` or `source/hw1/`."""
        known, wanted = self.require_homeworks(), Path(asked).stem.casefold()
        for name in known:
            if name.casefold() in (asked.casefold(), wanted, f"hw{wanted}"):
                return name
        raise UserError(f"There is no homework {asked!r}. Choose one of: {', '.join(known)}.")

    def release(self, homework: str) -> Path:
        return self.root / "release" / homework

    def attempts(self, homework: str) -> Path:
        return self.root / "attempts" / homework

    def submitted(self, homework: str, student: str) -> Path:
        return self.root / "submitted" / student / homework

    def autograded(self, homework: str, student: str, notebook: str) -> Path:
        return self.root / "autograded" / student / homework / f"{notebook}.ipynb"

    def feedback(self, homework: str, student: str) -> Path:
        return self.root / "feedback" / student / homework / f"{homework}.html"

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """One command at a time changes a course. The system frees the lock if it is killed."""
        import filelock

        lock = filelock.FileLock(self.root / ".grading.lock", timeout=0)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise UserError(
                "Another command is working on this course. Run this one again when it has ended."
            ) from None
        try:
            yield
        finally:
            lock.release()
