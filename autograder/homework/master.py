"""Read a homework's masters, and derive their releases with nbgrader's own preprocessors."""

import copy
import hashlib
import itertools
import logging
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.coursedir import CourseDirectory
from nbgrader.nbgraderformat import MetadataValidator, ValidationError
from traitlets.config import Config

from autograder.core.course import Course
from autograder.core.errors import UserError
from autograder.core.outline import Outline, Place, Question
from autograder.core.publishing import data_files, publishable
from autograder.homework import autotests
from autograder.homework.assignment import Assignment, Role, assemble
from autograder.homework.settings import CONFIG_FILE, read_config, settings_in

RULES_VERSION = 4  # raise it when a change to the grader could change a score

# nbgrader's sequence for `generate_assignment`, split where it writes to the gradebook.
FOR_THE_GRADEBOOK = "LockCells ClearSolutions ClearOutput CheckCellMetadata ComputeChecksums"
FOR_STUDENTS = "ClearHiddenTests ClearMarkScheme ComputeChecksums CheckCellMetadata"


@dataclass(frozen=True)
class Master:
    name: str
    assignments: list[Assignment]  # one for each notebook
    stored: dict[str, NotebookNode]  # as nbgrader's gradebook holds them: no solutions
    releases: dict[str, NotebookNode]
    paths: list[Path]  # the notebooks in source/
    companions: list[Path]  # the settings, header, footer and so on that went into them

    @property
    def files(self) -> dict[str, Path]:
        """The data that is released beside the notebooks."""
        return self.assignments[0].files

    @cached_property
    def outline(self) -> Outline:
        steps = [step for assignment in self.assignments for step in assignment.steps]
        answers = [step for step in steps if step.role is Role.ANSWER]
        return Outline(
            name=self.name,
            digest="+".join(assignment.digest for assignment in self.assignments),
            rules=RULES_VERSION,
            questions=[
                Question(Place(assignment.notebook, q.name), q.points or 0.0, q.role is Role.TEST)
                for assignment in self.assignments
                for q in assignment.questions
            ],
            notebooks=self.stored,
            released=[step.released for step in steps],
            solution_code=[step.source for step in answers if step.is_code],
            solution_prose=[step.source for step in answers if not step.is_code],
        )


def load(course: Course, homework: str) -> Master:
    folder, config_file = course.root / "source" / homework, course.root / CONFIG_FILE
    config = read_config(course)
    ignore = CourseDirectory(config=config).ignore
    paths = [path for path in publishable(folder, ignore).values() if path.parent == folder]
    paths = [path for path in paths if path.suffix == ".ipynb"]
    if not paths:
        raise UserError(
            f"{folder} holds no notebook that nbgrader's `ignore` setting lets through."
        )
    files, settings = data_files(folder, ignore), settings_in(config, homework)
    assignments, stored, releases = [], {}, {}
    companions = [config_file] if config_file.exists() else []
    for path in paths:
        try:
            full = _read_whole(course, path, config, files, companions)
            stored[path.stem] = _apply(FOR_THE_GRADEBOOK, full, config)
            releases[path.stem] = _apply(FOR_STUDENTS, stored[path.stem], config)
            restored = _apply("ClearMarkScheme", stored[path.stem], config)
        except Exception as error:  # nbformat and nbgrader raise many kinds, all about the notebook
            reason = _first_line(error if error.__cause__ else error.__context__ or error)
            raise UserError(f"The master {path} cannot be used: {reason}\nCorrect it.") from error
        versions = list(zip(full.cells, restored.cells, releases[path.stem].cells, strict=True))
        assignments.append(assemble(path, versions, files, settings))
    _refuse_strays(folder, assignments)
    return Master(homework, assignments, stored, releases, paths, list(dict.fromkeys(companions)))


def _first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


def _read_whole(
    course: Course, path: Path, config: Config, files: dict[str, Path], companions: list[Path]
) -> NotebookNode:
    """With the course's header and footer, and its AUTOTEST lines written out.

    Any other files that are read are added to `companions`.
    """
    notebook = _read(path)
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if not language.lower().startswith("python"):
        raise ValueError(f"it is written in {language}, and only Python can be graded")
    ends = preprocessors.IncludeHeaderFooter(config=config)
    if ends.header:
        notebook.cells[:0] = _borrowed(course.root / ends.header, notebook)
    if ends.footer:
        notebook.cells += _borrowed(course.root / ends.footer, notebook)
    companions += [course.root / name for name in (ends.header, ends.footer) if name]
    if autotests.are_in(notebook, config):
        notebook, used = autotests.written_out(course, path, notebook, config, files)
        companions += used
    return notebook


def _read(path: Path) -> NotebookNode:
    notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    validator = MetadataValidator()
    notebook = validator.upgrade_notebook_metadata(notebook)  # as `nbgrader update` does
    for number, cell in enumerate(notebook.cells, start=1):
        try:
            validator.validate_cell(cell)
        except ValidationError as error:
            where = f"cell {number} of {path.name} has faulty nbgrader metadata"
            raise ValueError(f"{where}: {_first_line(error)}") from error
    return notebook


def _borrowed(path: Path, borrower: NotebookNode) -> list[NotebookNode]:
    """Another notebook's cells. They get fixed IDs, if the borrower's format has IDs."""
    cells = _read(path).cells
    for number, cell in enumerate(cells):
        made_up = hashlib.sha256(f"{path.name} {number}".encode()).hexdigest()[:8]
        if borrower.nbformat_minor >= 5:
            cell.setdefault("id", made_up)
        else:
            cell.pop("id", None)
    return cells


def _apply(names: str, notebook: NotebookNode, config: Config) -> NotebookNode:
    notebook, quiet = copy.deepcopy(notebook), logging.Logger("nbgrader", logging.CRITICAL)
    for name in names.split():
        preprocessor = getattr(preprocessors, name)(config=config, log=quiet)
        notebook, _ = preprocessor.preprocess(notebook, {})
    return notebook


def _refuse_strays(folder: Path, assignments: list[Assignment]) -> None:
    """Every notebook in the folder is released and graded, so a copy or a draft would do harm."""
    for one, other in itertools.combinations(assignments, 2):
        ours, theirs = ({(q.name, q.released) for q in a.questions} for a in (one, other))
        prose, their_prose = ({s.released for s in a.steps if not s.is_code} for a in (one, other))
        if _mostly_shared(ours, theirs) and _mostly_shared(prose | {""}, their_prose | {""}):
            raise UserError(
                f"In {folder}, {one.notebook}.ipynb and {other.notebook}.ipynb are copies of one "
                "notebook, and both would be graded. Move copies and drafts elsewhere."
            )
    if not all(assignment.is_for_nbgrader for assignment in assignments):
        for assignment in assignments:
            if len(assignments) > 1 and not any(step.name for step in assignment.steps):
                raise UserError(
                    f"In {folder}, {assignment.notebook}.ipynb would be released as it is. Move it "
                    "elsewhere or, if it is meant for students, make one of its cells Read-only."
                )


def _mostly_shared(one: set, other: set) -> bool:
    return 2 * len(one & other) > min(len(one), len(other))
