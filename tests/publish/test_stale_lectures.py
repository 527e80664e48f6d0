"""The book, like the slides, notices a lecture whose stored outputs are not those of its code."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from patrec.paths import COURSE
from patrec.publish.lectures import stale_lectures
from tests.grader.marker import run


def test_the_course_has_none():
    assert stale_lectures(COURSE) == []


@pytest.mark.slow
def test_the_book_is_built_and_names_the_lecture(tmp_path):
    for folder in ("notebooks", "release"):
        (tmp_path / folder).mkdir()
    for name, cells in {"index": [], "34_mine": [new_code_cell("1 + 1")]}.items():
        notebook = new_notebook(cells=[new_markdown_cell(f"# {name}"), *cells])
        nbformat.write(notebook, tmp_path / f"notebooks/{name}.ipynb")
    said = run(tmp_path, "book", status=1)
    assert "34_mine.ipynb are out of date: some cells have not been run" in said
    assert (tmp_path / "_book/notebooks/34_mine.html").exists()
