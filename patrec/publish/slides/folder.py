"""Write the decks. Each is one file, which holds its figures and its copy of reveal.js."""

import base64
from importlib.util import find_spec
from pathlib import Path

import jinja2

from autograder import Course, UserError, check_output, replacing
from patrec.publish import extras
from patrec.publish.lectures import read_lecture
from patrec.publish.slides.blocks import blocks_of
from patrec.publish.slides.choosing import chosen_lectures
from patrec.publish.slides.deck import Deck

MARK = b'<meta name="generator" content="patrec slides">'
_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
)


def publish(course: Course, names: list[str], folder: Path) -> dict[Path, list[str]]:
    """Return each deck's file, with what had to be left out of it. An error writes nothing."""
    reveal = _reveal()
    lectures = {folder / f"{path.stem}.html": path for path in chosen_lectures(course.root, names)}
    _guard(course, folder, list(lectures))
    decks = {
        target: Deck(blocks_of(read_lecture(path), path.parent), path.stem)
        for target, path in lectures.items()
    }
    for target, deck in decks.items():
        page = _templates.get_template("deck.html.jinja").render(deck=deck, reveal=reveal)
        with replacing(target) as temporary:
            temporary.write_text(page, encoding="utf-8")
    return {target: deck.faults for target, deck in decks.items()}


def _reveal() -> dict[str, str]:
    """The files of reveal.js in base64. Their package is not imported: that would load Sphinx."""
    package = find_spec("sphinx_revealjs")
    if not (package and package.origin):
        raise extras.missing("Slides need one more package.", '"sphinx-revealjs<4"')
    top = Path(package.origin).parent / "_static/revealjs"
    names = ("dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js")
    files = {
        Path(name).name: base64.b64encode((top / name).read_bytes()).decode() for name in names
    }
    return files | {"licence": (top / "LICENSE").read_text(encoding="utf-8")}


def _guard(course: Course, folder: Path, targets: list[Path]) -> None:
    check_output(course, targets[0], [".html"])
    is_used = folder.is_file() or any(folder.glob("[!.]*"))
    if is_used and not any(map(_is_deck, folder.glob("*.html"))):
        raise UserError(f"{folder} holds something other than slides. Choose a new folder.")
    for target in targets:
        if target.exists() and not _is_deck(target):
            raise UserError(f"{target} is not a deck that this command made. Move it away.")


def _is_deck(path: Path) -> bool:
    return path.is_file() and MARK in path.read_bytes()[:500]
