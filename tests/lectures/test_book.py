"""The notebooks hold together as one book: links, index and glossary."""

import re
from functools import cache

import nbformat
import pytest

import patrec
from patrec.authoring import library
from patrec.paths import COURSE

NOTEBOOKS = COURSE / "notebooks"
INDEX, GLOSSARY = NOTEBOOKS / "index.ipynb", NOTEBOOKS / "glossary.ipynb"
WHICH_METHOD = NOTEBOOKS / "which_method.ipynb"
CHINESE = "[\u4e00-\u9fff]"

every_lecture = pytest.mark.parametrize("path", library.lecture_paths(), ids=lambda p: p.stem)
every_page = pytest.mark.parametrize(
    "path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda p: p.stem
)


@cache
def prose(path):
    cells = nbformat.read(path, as_version=4).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def links(text):
    """The words and the target of each link that stays within the course."""
    text = re.sub(r"```.*?```|\$\$.*?\$\$|\$.*?\$", "", text, flags=re.DOTALL)
    return re.findall(r"\[([^\[\]]*)\]\((?!https?://)([^)#]+)[^)]*\)", text)


@cache
def sections(path):
    """Each section's text, under the anchor that Jupyter gives its heading."""
    text = re.sub(r"```.*?```", "", prose(path), flags=re.DOTALL)
    _, *pieces = re.split(r"^#+ (.*)$", text, flags=re.MULTILINE)
    return {title.replace(" ", "-"): body for title, body in zip(pieces[::2], pieces[1::2])}


def section_links(text):
    """The notebook, which may be left out, and the anchor of each link to a section."""
    return re.findall(r"\]\((\w+\.ipynb)?#([^)]+)\)", text)


def table_rows(path):
    lines = [line for line in prose(path).splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def chinese_terms(text):
    """The Chinese names that a text gives in brackets, as in (支持向量机, SVM)."""
    brackets = re.findall(r"\(([^()]*)\)", " ".join(text.replace("\n>", " ").split()))
    parts = [part for bracket in brackets for part in re.split(", (?:or )?", bracket)]
    return {part for part in parts if re.search(CHINESE, part)}


def glossary_entries():
    return [row for row in table_rows(GLOSSARY) if links(row[-1])]


@every_page
def test_links_resolve(path):
    targets = [target for _, target in links(prose(path))]
    # `patrec lab` copies release/ to the working folder's homework/.
    files = [NOTEBOOKS / target.replace("../homework/", "../release/") for target in targets]
    assert targets
    assert [target for target, file in zip(targets, files) if not file.is_file()] == []


@every_page
def test_links_to_sections_resolve(path):
    for target, anchor in section_links(prose(path)):
        assert anchor in sections(NOTEBOOKS / (target or path.name)), f"{target}#{anchor}"


@every_page
def test_a_numbered_link_leads_to_that_lecture(path):
    for words, target in links(prose(path)):
        number = re.fullmatch(r"(?:[Ll]ectures?\s+)?(\d+)", words)
        if number and target[0].isdigit():
            assert int(number[1]) == int(target[:2]), f"[{words}]({target})"


def test_index_lists_every_lecture_in_order_under_its_title():
    rows = [row for row in table_rows(INDEX) if row[0].isdigit()]
    listed = [(f"# {row[0]}. {words}", file) for row in rows for words, file in links(row[1])]
    assert listed == [(prose(path).splitlines()[0], path.name) for path in library.lecture_paths()]


def test_each_deeper_lecture_is_linked_from_the_one_that_it_follows():
    rows = [row for row in table_rows(INDEX) if row[0].isdigit() and len(row) == 4]
    assert rows
    for _, lecture, _, after in rows:
        [(_, later)], [(_, earlier)] = links(lecture), links(after)
        unfolded = re.sub(r"<details>.*?</details>", "", prose(NOTEBOOKS / earlier), flags=re.S)
        assert later in [target for _, target in links(unfolded)], f"link to it from {earlier}"


@pytest.mark.parametrize("homework", sorted(path.name for path in COURSE.glob("release/*")))
def test_a_homework_is_linked_from_the_lecture_that_it_follows(homework):
    target = f"../homework/{homework}/{homework}.ipynb"
    [after] = [row[-1] for row in table_rows(INDEX) if f"({target})" in row[0]]
    [(_, lecture)] = links(after)
    assert target in [target for _, target in links(prose(NOTEBOOKS / lecture))]


@every_lecture
def test_every_chinese_term_is_in_the_glossary(path):
    known = {name for _, chinese, _, _ in glossary_entries() for name in chinese.split(", ")}
    assert chinese_terms(prose(path))
    assert chinese_terms(prose(path)) - known == set(), "add these to notebooks/glossary.ipynb"


def test_glossary_links_to_the_sections_that_give_the_term():
    for english, chinese, _, lectures in glossary_entries():
        assert len(section_links(lectures)) == len(links(lectures)), english
        for target, anchor in section_links(lectures):
            text = sections(NOTEBOOKS / target)[anchor]
            named = set(chinese.split(", ")) & chinese_terms(text)
            assert named or f"**{english}**" in text, f"{english} is not in {target}#{anchor}"


def test_glossary_is_alphabetical_without_repeats():
    terms = [row[0].lower().replace("'", "") for row in glossary_entries()]
    words = [tuple(re.findall("[a-z0-9]+", term)) for term in terms]
    assert words == sorted(set(words))


def test_which_method_names_real_classes():
    names = re.findall(r"`([A-Z]\w+)", prose(WHICH_METHOD))
    assert names
    assert set(names) <= set(dir(patrec))
