"""What is given to be run, and what comes back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.core.flags import Flag
from autograder.core.outline import Place


@dataclass(frozen=True)
class Work:
    """One hand-in's files, with any zips among them unpacked."""

    files: dict[str, Path]  # by their relative names
    flags: list[Flag] = field(default_factory=list)  # trouble met while taking them in
    memory: Path | None = None  # a folder in which its runs may be remembered


@dataclass(frozen=True)
class Score:
    """The grader's verdict on one question."""

    points: float | None  # None where a person has to mark
    failure: str = ""  # why points were lost, for the student to read
    is_blank: bool = False  # an answer that a person marks was left as it was released


@dataclass(frozen=True)
class Result:
    scores: dict[Place, Score]  # for every question, or for none if the work cannot be graded
    flags: list[Flag]  # why it cannot be graded, or else why a person should look; Work's too
    chosen: dict[str, Path] = field(default_factory=dict)  # the file taken for each notebook
    # Each notebook as it was run, by name. A cell's metadata.autograder holds its `role` (given,
    # answer, test or added) and, if students were given other text for it, that as `released`.
    notebooks: dict[str, Any] = field(default_factory=dict)
