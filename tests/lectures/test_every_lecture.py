"""What every lecture must do, whatever its subject."""

import re
import symtable

import nbformat
import pytest

from patrec.authoring import library, outputs

every_lecture = pytest.mark.parametrize("path", library.lecture_paths(), ids=lambda p: p.stem)


def read(path):
    return nbformat.read(path, as_version=4)


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, id=path.stem, marks=[pytest.mark.slow] * bool(i % 5))
        for i, path in enumerate(library.lecture_paths())
    ],
)
def test_runs_with_its_solutions_and_without_warnings(path):
    notebook = read(path)
    assert outputs.solution_code(notebook), "no exercise has a solution in code"
    assert outputs.execute(notebook) == []


@every_lecture
def test_library_module_and_outputs_are_current(path):
    module = library.module_path(path)
    stored = module.read_text(encoding="utf-8") if module.exists() else None
    assert stored == library.module_text(path), "run python -m patrec.authoring"
    assert outputs.is_current(read(path)), "run python -m patrec.authoring"


@every_lecture
def test_has_figures_checks_and_solved_exercises(path):
    cells = read(path).cells
    assert len(outputs.figures(cells)) >= 4
    assert sum(cell.source.count("<details>") for cell in cells) >= 4
    assert any("confirm(" in cell.source for cell in cells if cell.cell_type == "code")


@every_lecture
def test_stored_outputs_are_plain(path):
    stored = [output for cell in read(path).cells for output in cell.get("outputs", [])]
    for output in stored:
        data = output.get("data", {})
        text = output.get("text", "") + data.get("text/plain", "")
        assert not re.search(r"site-packages|/home/|/root/|/tmp/| at 0x|<matplotlib\.|<Axes", text)
        assert not any("widget" in kind for kind in data), "tag the cell `slider`"


@every_lecture
def test_a_slider_shows_a_picture_and_what_to_do_before_it_is_run(path):
    for cell in library.tagged(read(path), "slider"):
        picture, caption = cell.outputs
        assert "image/png" in picture.data and picture.metadata["image/png"]["alt"]
        assert "run the lecture" in caption.data["text/html"]


def globals_read(table):
    own = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return own.union(*map(globals_read, table.get_children()))


@every_lecture
def test_no_slider_depends_on_a_name_that_is_rebound_later(path):
    cells = [cell for cell in read(path).cells if cell.cell_type == "code"]
    code = [cell.source for cell in cells] + outputs.solution_code(read(path))
    tables = [symtable.symtable(source, "cell", "exec") for source in code]
    for i, cell in enumerate(cells):
        if "slider" not in cell.metadata.get("tags", []):
            continue
        functions = {f.get_name(): f for table in tables[: i + 1] for f in table.get_children()}
        needed = pending = globals_read(tables[i])
        while pending:
            used = [globals_read(functions[name]) for name in pending if name in functions]
            pending = set().union(*used) - needed
            needed = needed | pending
        later = [s for table in tables[i + 1 :] for s in table.get_symbols()]
        assert needed & {s.get_name() for s in later if s.is_assigned()} == set()


def test_lectures_fit_in_15_megabytes():
    assert sum(path.stat().st_size for path in library.lecture_paths()) < 15e6
