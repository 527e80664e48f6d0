"""Keep all that is handed in, byte for byte.

attempts/HW/ID/001/ appears only once it is complete. It holds:

    files/         what was handed in
    hand-in.json   the facts that came with it, from which the ledger can be made up again
    run/           each notebook as it was last run
    memory/        the runs behind that, which a regrade need not repeat
"""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.core.course import Course
from autograder.core.safe_paths import replacing
from autograder.intake.lms import BLACKBOARD_RECEIPT
from autograder.store.facts import HandIn, Person
from autograder.store.ledger import converter

RECEIPT = "hand-in.json"


@dataclass(frozen=True)
class Receipt:
    people: list[Person]
    hand_ins: list[HandIn]


def digest(files: Mapping[str, Path], problem: str = "") -> str:
    whole = hashlib.sha256(problem.encode())
    # Blackboard's receipt states the current grade, and so differs from one download to the next.
    for name in sorted(files.keys() - {BLACKBOARD_RECEIPT}):
        with files[name].open("rb") as stream:
            whole.update(ascii(name).encode() + hashlib.file_digest(stream, "sha256").digest())
    return whole.hexdigest()


def files_in(folder: Path) -> dict[str, Path]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and not path.is_symlink())
    return {path.relative_to(folder).as_posix(): path for path in paths}


@dataclass(frozen=True)
class Attempts:
    """One homework's kept files."""

    course: Course
    homework: str

    def path(self, folder: str) -> Path:
        return self.course.attempts(self.homework) / folder

    def files(self, folder: str) -> dict[str, Path]:
        return files_in(self.path(folder) / "files")

    def folders(self) -> list[str]:
        found = self.course.attempts(self.homework).glob("*/[0-9]*/")
        names = ((path.parent.name, path.name) for path in found if path.name.isdigit())
        return ["/".join(name) for name in sorted(names, key=lambda n: (n[0], int(n[1])))]

    def next_folder(self, student: str, taken: Iterable[str]) -> str:
        """A name is never used twice, even if its files have been moved away."""
        names = [name for name in taken if name.startswith(f"{student}/")]
        if self.path(student).exists():
            names += [f"{student}/{path.name}" for path in self.path(student).glob("[0-9]*")]
        numbers = (int(n) for name in names if (n := name.partition("/")[2]).isdigit())
        return f"{student}/{max(numbers, default=0) + 1:03}"

    def keep(self, folder: str, files: Mapping[str, Path], receipt: Receipt) -> None:
        unfinished = self.path(folder).with_name(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        for name, path in files.items():
            (unfinished / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, unfinished / "files" / name)
        text = json.dumps(converter.unstructure(receipt), indent=1)
        (unfinished / RECEIPT).write_text(text, encoding="utf-8")
        unfinished.rename(self.path(folder))

    def receipts(self, folders: Sequence[str]) -> Iterator[Receipt]:
        for path in (self.path(folder) / RECEIPT for folder in folders):
            if path.exists():
                yield converter.structure(json.loads(path.read_bytes()), Receipt)

    def run_path(self, folder: str, notebook: str) -> Path:
        return self.path(folder) / "run" / f"{notebook}.ipynb"

    def memory(self, folder: str) -> Path:
        return self.path(folder) / "memory"

    def keep_run(self, folder: str, notebooks: Mapping[str, Any]) -> None:
        for name, notebook in notebooks.items():
            with replacing(self.run_path(folder, name)) as temporary:
                temporary.write_text(json.dumps(notebook), encoding="utf-8")
        for path in (self.path(folder) / "run").glob("*.ipynb"):
            if path.stem not in notebooks:
                path.unlink()

    def as_run(self, folder: str, names: Iterable[str]) -> dict[str, Any]:
        paths = {name: self.run_path(folder, name) for name in names}
        return {name: json.loads(p.read_bytes()) for name, p in paths.items() if p.exists()}
