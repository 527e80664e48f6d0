"""A Sphinx extension that fits pages written for Jupyter and GitHub into one book.

It changes only what Sphinx reads, so a notebook is downloaded exactly as it was written.
"""

import json
import re
from pathlib import Path

from docutils import nodes
from myst_parser.mdit_to_docutils.base import default_slugify
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from patrec.publish.book.practice import with_answer_boxes
from patrec.publish.book.search import EnglishWithChineseTerms
from patrec.publish.mathematics import FAULTY, formula_html

logger = logging.getLogger(__name__)

PART = re.compile(r"^#+ (Part [^\n]+)(.*?)(?=^#|\Z)", re.MULTILINE | re.DOTALL)
LECTURE_ROW = re.compile(r"^\| *\d+ *\| *\[[^\]]+\]\((\w+)\.ipynb\)", re.MULTILINE)
RELEASE_LINK = re.compile(r"(\]\((?:\.\./)*)release/(?=[^)]+\.ipynb\))")
SECTION_LINK = re.compile(r"(\]\((?:[\w./]+\.ipynb)?#)([^)]+)")


def contents(index: str, pages: set[str]) -> dict[str, list[str]]:
    """The pages under each heading of the navigation. The index's tables give the parts."""
    parts = {
        title: [f"notebooks/{name}" for name in LECTURE_ROW.findall(table)]
        for title, table in PART.findall(index)
    }
    rest = sorted(pages.difference(*parts.values(), ["notebooks/index"]))
    parts["Homeworks"] = [page for page in rest if page.startswith("homework/")]
    parts["Practice"] = [page for page in rest if page == "practice/index"]
    parts["Reference"] = [page for page in rest if page.startswith(("notebooks/", "classes/index"))]
    parts["Manual"] = [page for page in rest if page.startswith(("README", "docs/"))]
    return {title: listed for title, listed in parts.items() if listed}


def add_navigation(app: Sphinx, page: str, source: list[str]) -> None:
    if page != app.config.root_doc:
        return
    notebook = json.loads(source[0])
    prose = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    index = "\n".join("".join(cell["source"]) for cell in prose)
    lines = ["".join(prose[-1]["source"])]
    for title, pages in contents(index, app.env.found_docs).items():
        entries = [f"/{page}" for page in pages]
        lines += ["", "```{toctree}", ":hidden:", f":caption: {json.dumps(title)}", *entries, "```"]
    prose[-1]["source"] = "\n".join(lines)
    source[0] = json.dumps(notebook)


def redirect_releases(app: Sphinx, page: str, source: list[str]) -> None:
    """The book, like a student's folder, keeps release/ under the name homework/."""
    source[0] = RELEASE_LINK.sub(r"\1homework/", source[0])


def redirect_sections(app: Sphinx, page: str, source: list[str]) -> None:
    """Jupyter's anchors keep a heading's capitals and punctuation, and the book's do not."""
    source[0] = SECTION_LINK.sub(lambda link: link[1] + default_slugify(link[2]), source[0])


def describe_figures(app: Sphinx, page: str, source: list[str]) -> None:
    """Move each figure's alt text from its output to the place where myst-nb looks."""
    if not page.startswith("notebooks/"):
        return
    notebook = json.loads(source[0])
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
                cell["metadata"]["mystnb"] = {"image": {"alt": alt}}
    source[0] = json.dumps(notebook, ensure_ascii=False)


def make_answerable(app: Sphinx, page: str, source: list[str]) -> None:
    """The book has no kernel, so a lecture's answer cells become boxes that the browser checks."""
    if page.startswith("notebooks/"):
        notebook = json.loads(source[0])
        notebook["cells"] = with_answer_boxes(notebook["cells"], Path(page).name)
        source[0] = json.dumps(notebook, ensure_ascii=False)


def unlink_other_files(app: Sphinx, tree: nodes.document) -> None:
    """A link to a file of the course that is not in the book, such as a master, becomes text."""
    folder = Path(app.config.course, app.env.docname).parent
    for link in list(tree.findall(addnodes.pending_xref)):
        name = link["reftarget"].partition("#")[0]
        if link["refdomain"] is None and name and (folder / name).exists():
            link.replace_self(link.children)


def write_formula(writer: HTML5Translator, formula: nodes.Element) -> None:
    written = formula_html(formula.astext(), displayed=isinstance(formula, nodes.math_block))
    if written.startswith(FAULTY):
        logger.warning("cannot read the formula %s", formula.astext(), location=formula)
    writer.body.append(written)
    raise nodes.SkipNode


def drop_hidden_header(app: Sphinx, page: str, template: str, context: dict, tree: object) -> str:
    """The theme would wire up this header's menu buttons, and leave the visible ones dead."""
    context["theme_template"] = template
    return "page.jinja"


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("course", "", "env")
    app.add_html_math_renderer("mathml", (write_formula, None), (write_formula, None))
    app.add_search_language(EnglishWithChineseTerms)
    app.connect("source-read", redirect_sections)
    app.connect("source-read", describe_figures)
    app.connect("source-read", make_answerable)
    app.connect("source-read", add_navigation)
    app.connect("source-read", redirect_releases)
    app.connect("doctree-read", unlink_other_files)
    app.connect("html-page-context", drop_hidden_header)
    return {"parallel_read_safe": True}  # no page depends on what was done to another
