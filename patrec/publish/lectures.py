"""A course folder's lectures, and whether their stored outputs can be shown."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from autograder import UserError
from patrec.authoring.outputs import is_current
from patrec.material import files_of
from patrec.paths import COURSE


def lectures_in(course: Path) -> list[Path]:
    """Every notebook in notebooks/, but for the index, the glossary and the like."""
    reference = {path.name for path in COURSE.glob("notebooks/[!0-9]*.ipynb")}
    found = [course / name for name in files_of(course, "notebooks") if len(name.parts) == 2]
    return sorted(p for p in found if p.suffix == ".ipynb" and p.name not in reference)


def stale_lectures(course: Path) -> list[str]:
    """What is wrong with each lecture that `read_lecture` refuses."""
    faults = []
    for path in lectures_in(course):
        try:
            read_lecture(path)
        except UserError as error:
            faults.append(str(error))
    return faults


def read_lecture(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise UserError(
            f"{path.name} cannot be read as a notebook. Restore it, or move it out of notebooks/."
        ) from None
    if reason := _staleness(notebook):
        raise UserError(
            f"The outputs of {path.name} are out of date: {reason}. Open it with `patrec edit`, "
            "choose Restart Kernel and Run All Cells, and save it."
        )
    return notebook


def _staleness(notebook: NotebookNode) -> str:
    """Jupyter does not record which code an output came from, so an edited lecture must at least
    show that it was run again from top to bottom."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    counts = [cell.get("execution_count") for cell in cells]
    strict = [cell for cell in cells if "raises-exception" not in cell.metadata.get("tags", [])]
    outputs = [output for cell in strict for output in cell.outputs]
    if errors := [output.ename for output in outputs if output.output_type == "error"]:
        return f"a cell stopped with {errors[0]}, which you need to put right"
    if None in counts:
        return "some cells have not been run"
    if is_current(notebook):
        return ""
    # Only the course's own tool writes alt text there, so such a figure was not drawn again.
    is_old = any("alt" in output.get("metadata", {}).get("image/png", {}) for output in outputs)
    if is_old or counts != sorted(set(counts)):
        return "its code has changed since it last ran from top to bottom"
    return ""
