"""`patrec slides`: what reaches a deck, what is refused, and how the decks look in a browser."""

import base64
import io
import re
import shutil

import nbformat
import pypdfium2
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from patrec.paths import COURSE
from patrec.publish.slides import folder
from patrec.publish.slides.blocks import blocks_of
from patrec.publish.slides.deck import Deck
from patrec.publish.slides.items import displayed
from patrec.publish.slides.sentences import key_sentences, sentences
from tests.browser import page_confined_to
from tests.grader.marker import run

LECTURES = sorted(COURSE.glob("notebooks/[0-9][0-9]_*.ipynb"))
PERCEPTRON = "06_perceptron"
IN_CI = ("08", "16")  # the longest table, and the widest formulas
LEGIBLE = 20  # pixels on a slide 720 high, which is 15 points

# What leaves its slide or is too small. Indices and fractions are smaller than their formula.
MISFITS = """(legible) => [...document.querySelectorAll('.sheet')].flatMap((sheet, index) => {
  const frame = sheet.getBoundingClientRect(), faults = [];
  if (frame.width !== 1280 || frame.height !== 720) faults.push('not 16:9');
  const floor = sheet.querySelector('footer').getBoundingClientRect().top;
  for (const part of sheet.querySelectorAll('header *, .body *')) {
    const box = part.getBoundingClientRect(), name = part.textContent.slice(0, 40);
    if (!box.width || !box.height) continue;
    if (box.left < frame.left + 40 || box.right > frame.right - 40) faults.push(`wide: ${name}`);
    if (box.top < frame.top || box.bottom > floor) faults.push(`tall: ${name}`);
    const size = parseFloat(getComputedStyle(part).fontSize);
    if (size < legible && !part.parentElement.closest('math')) faults.push(`small: ${name}`);
    if (part.tagName === 'IMG' && !(part.naturalWidth && box.height > 300)) faults.push('figure');
  }
  return faults.slice(0, 1).map((fault) => `slide ${index + 1}, ${fault}`);
})"""


@pytest.fixture
def course(tmp_path):
    (tmp_path / "notebooks").mkdir()
    for name in (PERCEPTRON, "glossary"):
        shutil.copy(COURSE / f"notebooks/{name}.ipynb", tmp_path / "notebooks")
    return tmp_path


@pytest.fixture(scope="module")
def page():
    with page_confined_to("http://127.0.0.1") as page:  # so anything asked of a network fails
        page.set_viewport_size({"width": 1280, "height": 720})
        yield page


def open_deck(page, path):
    page.emulate_media(media="null")
    page.goto(path.as_uri())
    page.wait_for_function("Reveal.isReady()")


def misfits(page, path):
    open_deck(page, path)
    page.emulate_media(media="print")  # which lays out all the slides at once
    return page.evaluate(MISFITS, LEGIBLE)


def edit(course, change):
    path = course / f"notebooks/{PERCEPTRON}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    change(notebook.cells)
    nbformat.write(notebook, path)


def cell_with(cells, words):
    return next(cell for cell in cells if words in cell.source)


def topics(path):
    """For each title: the text that is shown, and the notes."""
    soup = BeautifulSoup(
        path.read_text(encoding="utf-8").replace("template", "aside"), "html.parser"
    )
    found = {}
    for topic in soup.select("article"):
        notes = " ".join(said.extract().get_text() for said in topic.select("aside"))
        before = found.get(topic.h2.get_text(), ("", ""))
        found[topic.h2.get_text()] = before[0] + topic.get_text(), before[1] + notes
    return found


def png():
    Image.new("RGB", (60, 40), "teal").save(file := io.BytesIO(), "png")
    return file.getvalue()


@given(
    st.lists(st.sampled_from(["A b.", "$x. Y$", "**B. C.**", "is", "R. A. F", "Why?", "*", "$"]))
)
def test_cutting_into_sentences_loses_nothing(words):
    paragraph = " ".join(words)
    assert " ".join(sentences(paragraph)) == paragraph
    assert set(key_sentences(paragraph, leads_in=bool(words))) <= set(sentences(paragraph))


def test_a_definition_is_shown_with_the_sentence_that_it_points_to():
    paragraph = "R. A. Fisher tried. Take $x=1. Y$ twice. This is **doubling**. It is `2**1`."
    assert len(sentences(paragraph)) == 4
    assert key_sentences(paragraph) == ["Take $x=1. Y$ twice.", "This is **doubling**."]


@pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem[:2])
def test_every_box_example_question_and_figure_reaches_the_deck(path):
    notebook = nbformat.read(path, as_version=4)
    blocks = blocks_of(notebook, path.parent)
    deck = Deck(blocks, path.stem)
    assert deck.faults == []
    end = next(
        i for i, c in enumerate(notebook.cells) if re.search(r"## (Exercises|More pr)", c.source)
    )
    taught = notebook.cells[:end]
    label = r"(?:Algorithm|Worked example|Check yourself) \d+\.\d+"
    labels = re.findall(rf"(?m)^(?:> )?\*\*({label})", "\n".join(cell.source for cell in taught))
    assert [m[0] for topic in deck.topics if (m := re.match(label, topic.title))] == labels
    drawn = [
        o
        for cell in taught
        for o in cell.get("outputs", [])
        if "image/png" in o.get("data", {}) and "slider" not in cell.metadata.get("tags", [])
    ]
    assert len({i.html for t in deck.topics for i in t.items if i.kind == "figure"}) == len(drawn)
    notes = {said for topic in deck.topics for item in topic.items for said in item.notes}
    prose = [
        b for b in blocks if b.kind == "prose" and b.cell < end and not b.text.startswith("**")
    ]
    assert [block.text for block in prose if displayed(block).html not in notes] == []
    for topic in deck.topics:
        if topic.kind in ("example", "question"):
            assert (topic.items[-1].kind, topic.items[-1].step) == ("answer", True), topic.title


PIECES = [
    "# Title", "## Where it fails", "## Summary", "## Going further", "### ", "**Worked example 1.**",
    "**Check yourself 1.**", "**Answer.**", "**A claim.**", "**A claim.** On the left, it is so.",
    "> **Algorithm 1.**", ">", "> **Note.**", "(An aside.)", "It is", "$$x\\qquad$$", "- a\n- b",
    "| a |\n|-|", "<details>Why.</details>", "![](data:image/png;base64,AAAA)", "&nbsp;", "\u3000",
    "**You will learn to**", "```\nx\n```", "<!-- hidden -->",
]  # fmt: skip


@settings(max_examples=200)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=5), max_size=5))
def test_a_lecture_of_any_shape_keeps_its_last_words(cells):
    texts = [*map("\n\n".join, cells), "So we end with a **term**."]
    notebook = new_notebook()
    notebook.cells = [
        nbformat.from_dict({"cell_type": "markdown", "metadata": {}, "source": t}) for t in texts
    ]
    deck = Deck(blocks_of(notebook, COURSE), "name")
    items = [item for topic in deck.topics for item in topic.items]
    assert any("So we end" in item.html for item in items)
    assert any("So we end" in said for item in items for said in item.notes)


def test_prose_is_said_and_code_and_exercises_are_left_out(course):
    run(course, "slides", "-o", "slides")
    assert [path.name for path in (course / "slides").iterdir()] == [f"{PERCEPTRON}.html"]
    deck = topics(course / f"slides/{PERCEPTRON}.html")
    shown, notes = deck["Learning from one mistake at a time"]
    assert "One correction may not be enough" in notes
    assert "One correction may not be enough" not in shown and "learning rate" in shown
    assert "Answer. B." in deck["Check yourself 6.3"][0]
    assert not re.search("def augment|pocket|by hand  ", str(deck))


def test_an_edited_lecture_reaches_its_deck_and_a_reworded_question_loses_its_key(course):
    def change(cells):
        question = cell_with(cells, "Check yourself 6.1")
        question.source = question.source.replace("(3,-2)", "(4,-2)")
        cell_with(cells, "Check yourself 6.2").source += " Be quick.\n\n**Answer.** Mine."
        cell_with(cells, "Worked example 6.2.**").metadata.tags = ["no-slide"]
        cell_with(cells, "**Exercise 2").metadata.tags = ["slide"]
        cell_with(cells, "def augment").metadata.tags = ["slide"]
        cells.insert(7, new_markdown_cell("One. Two. Three. Four. The quiz is on Friday."))
        cells[7].metadata.tags = ["slide"]

    edit(course, change)
    said = run(course, "slides", "6", "-o", "slides")
    assert "Check yourself 6.1 is new or reworded" in said and "6.2" not in said
    deck = topics(course / f"slides/{PERCEPTRON}.html")
    assert "Answer" not in deck["Check yourself 6.1"][0]
    assert "Answer. Mine." in deck["Check yourself 6.2"][0]
    assert "Worked example 6.2" not in deck
    assert re.findall(r"Exercise \d", deck["Exercises"][0]) == ["Exercise 2"]
    assert re.search("(?s)Friday.*def augment", deck["One inequality for each sample"][0])


def test_an_added_lecture_in_no_special_form_gets_a_deck_that_fits(course, page):
    (course / "notebooks/my plot.png").write_bytes(png())
    pasted = {"a.png": {"image/png": base64.b64encode(png()).decode()}}
    printed = new_output("stream", text="\n".join(f"<b>line {i}" for i in range(40)))
    cells = [
        new_markdown_cell("# 客座 </title> talk\n\nWhy <script>window.ran = 1</script> not?"),
        new_markdown_cell("## Plain\n\nOnly words here."),
        new_markdown_cell("## Long\n\n| n |\n|-|\n" + "".join(f"| row {i} |\n" for i in range(40))),
        new_markdown_cell("![Pasted](attachment:a.png)", attachments=pasted),
        new_markdown_cell("![On disk](my%20plot.png)\n\n![Lost](lost.png)"),
        new_code_cell("report()", execution_count=1, outputs=[printed]),
    ]
    nbformat.write(new_notebook(cells=cells), course / "notebooks/guest.ipynb")
    assert "The picture lost.png is left out" in run(course, "slides", "guest", "-o", "slides")
    assert misfits(page, course / "slides/guest.html") == []
    text = " ".join(page.locator(".sheet").all_inner_texts())
    assert (
        re.findall(r"row (\d+)", text)
        == re.findall(r"<b>line (\d+)", text)
        == [*map(str, range(40))]
    )
    assert "Only words here." in text and page.locator(".sheet img").count() == 2
    assert page.title() == "客座 </title> talk" and page.evaluate("window.ran") is None


def change_code(cells):
    cell_with(cells, "sepals, species =").source += "\nsepals = 2 * sepals"


def run_again(cells):
    """As Jupyter leaves it: new outputs, and the notebook's own metadata untouched."""
    change_code(cells)
    for output in (output for cell in cells for output in cell.get("outputs", [])):
        output.get("metadata", {}).clear()


def run_one_cell(cells):
    run_again(cells)
    cell_with(cells, "sepals, species =").execution_count = 200


def fail(cells):
    cells[3].outputs = [new_output("error", ename="NameError", evalue="x", traceback=[])]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (change_code, "its code has changed"),
        (run_one_cell, "its code has changed"),
        (lambda cells: cells[4].update(outputs=[], execution_count=None), "have not been run"),
        (fail, "stopped with NameError"),
    ],
)
def test_stale_outputs_are_refused(course, change, reason):
    edit(course, change)
    said = run(course, "slides", "-o", "slides", status=2)
    assert reason in said and PERCEPTRON in said and "Run All" in said
    assert not (course / "slides").exists()


def test_a_lecture_that_was_edited_and_run_again_is_accepted(course):
    edit(course, run_again)
    run(course, "slides", f"notebooks/{PERCEPTRON}.ipynb", "-o", "slides")
    assert (course / f"slides/{PERCEPTRON}.html").exists()


def test_what_is_missing_is_named(course, monkeypatch):
    assert "no lecture 7 in" in run(course, "slides", "6-7", "-o", "out", status=2)
    assert "no lecture svm in" in run(course, "slides", "svm", "-o", "out", status=2)
    assert "Go to a course folder" in run(course / "notebooks", "slides", "-o", "out", status=2)
    (course / "notebooks/07_cut.ipynb").write_text('{"cells": [')
    assert "07_cut.ipynb cannot be read" in run(course, "slides", "-o", "out", status=2)
    monkeypatch.setattr(folder, "find_spec", lambda name: None)
    assert 'install "sphinx-revealjs<4"' in run(course, "slides", "6", "-o", "out", status=2)
    assert not (course / "out").exists()


def test_only_decks_are_ever_overwritten(course):
    assert "go out to students" in run(course, "slides", "-o", "notebooks/slides", status=2)
    assert "other than slides" in run(course, "slides", "-o", ".", status=2)
    run(course, "slides", "-o", "slides")
    (course / "slides/06.pdf").write_text("printed")
    run(course, "slides", "-o", "slides")
    deck = course / f"slides/{PERCEPTRON}.html"
    deck.rename(course / "slides/old.html")
    deck.write_text("mine")
    assert "is not a deck" in run(course, "slides", "-o", "slides", status=2)
    assert (deck.read_text(), (course / "slides/06.pdf").read_text()) == ("mine", "printed")


def test_a_clicker_reveals_an_example_the_notes_follow_and_it_prints(course, page):
    run(course, "slides", "-o", "slides")
    open_deck(page, course / f"slides/{PERCEPTRON}.html")
    titles = page.locator(".sheet h2").all_text_contents()
    page.evaluate("(n) => Reveal.slide(n)", titles.index("Worked example 6.1"))
    rows = page.locator(".present tbody tr:visible")
    counts = []
    for key in ["PageDown"] * 4 + ["PageUp"]:
        page.keyboard.press(key)
        counts.append(rows.count())
    assert counts == [0, 0, 1, 2, 1]

    page.evaluate("(n) => Reveal.slide(n, 0, -1)", titles.index("Check yourself 6.3"))
    assert not page.locator(".present .answer").is_visible()
    page.keyboard.press("Space")
    assert page.locator(".present .answer").is_visible()

    page.evaluate("(n) => Reveal.slide(n)", titles.index("Learning from one mistake at a time"))
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.get_by_text("One correction may not be enough").wait_for()
    opened.value.close()

    page.pdf(path=course / "06.pdf", prefer_css_page_size=True)
    with pypdfium2.PdfDocument(course / "06.pdf") as printed:
        pages = [sheet.get_textpage().get_text_range() for sheet in printed]
    assert len(pages) == len(titles)
    assert "Answer" in pages[titles.index("Check yourself 6.1")]


@pytest.mark.parametrize(
    "name",
    [pytest.param(p.stem, marks=[] if p.stem[:2] in IN_CI else pytest.mark.slow) for p in LECTURES],
)
def test_no_slide_overflows_or_is_too_small_to_read(name, page, tmp_path):
    run(COURSE, "slides", name, "-o", tmp_path)
    assert misfits(page, tmp_path / f"{name}.html") == []
    assert page.locator(".sheet").count() > 20
    assert not re.search(r"\$|\*\*|\\[a-z]{2}", " ".join(page.locator(".sheet").all_inner_texts()))


def test_the_measure_of_misfits_can_fail(course, page):
    cells = [new_markdown_cell("## Wide\n\n$$\\frac{" + "x+" * 90 + "1}{2}$$")]
    nbformat.write(new_notebook(cells=cells), course / "notebooks/40_wide.ipynb")
    run(course, "slides", "40", "-o", "slides")
    assert misfits(page, course / "slides/40_wide.html")[0].startswith("slide 2, wide")
