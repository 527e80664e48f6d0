"""Build the book from the course in the current folder."""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from autograder import UserError
from patrec.material import as_students_see, files_of
from patrec.publish import extras
from patrec.publish.book.practice import practice_pages
from patrec.publish.book.reference import reference_pages
from patrec.publish.lectures import stale_lectures

HERE = Path(__file__).resolve().parent
PACKAGES = ("myst_nb", "sphinx_book_theme", "ziamath")


def gather(course: Path, pages: Path) -> None:
    """Sphinx sees only these copies, so no link can draw a master into the book."""
    front = [path.relative_to(course) for path in course.glob("README.md")]
    for name in [*front, *files_of(course, "notebooks", "release", "docs")]:
        place = as_students_see(name)
        (pages / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(course / name, pages / place)
    for made, text in (reference_pages() | practice_pages(course)).items():
        (pages / made).parent.mkdir(exist_ok=True)
        (pages / made).write_text(text, encoding="utf-8")


def add_download_scripts(site: Path) -> None:
    """static/book.js says why a book that is opened from disk needs these."""
    for path in [path for path in (site / "_sources").rglob("*") if path.is_file()]:
        arguments = json.dumps([path.name, path.read_bytes().decode("utf-8")])
        Path(f"{path}.js").write_text(f"saveDownload(...{arguments});", encoding="ascii")


def publish(site: Path, folder: Path) -> None:
    """Replace an earlier book's pages, and keep whatever else was put beside them."""
    for part in {"homework", "docs", "practice", *(path.name for path in site.iterdir())}:
        if (folder / part).is_dir():
            shutil.rmtree(folder / part)
    shutil.copytree(site, folder, dirs_exist_ok=True)


def build(course: Path, folder: Path) -> str:
    """Return the faults: stale outputs, and Sphinx's warnings, mostly of broken links."""
    if not all(map(find_spec, PACKAGES)):
        names = " ".join(PACKAGES).replace("_", "-")
        raise extras.missing("The book needs three more packages.", names)
    if not ((course / "notebooks/index.ipynb").exists() and (course / "release").is_dir()):
        raise UserError("This is not a course folder. Go to one, or make one with `patrec init`.")
    if folder.exists() and any(folder.iterdir()) and not (folder / ".buildinfo").exists():
        raise UserError(f"{folder} holds something other than a book. Choose a new folder.")
    with tempfile.TemporaryDirectory() as scratch:
        pages, site, cache = (Path(scratch, name).resolve() for name in ("pages", "site", "cache"))
        gather(course, pages)
        options = ["--quiet", "--no-color", "--jobs=auto"]
        options += [f"--conf-dir={HERE}", f"--doctree-dir={cache}"]
        command = [sys.executable, "-X", "utf8", "-m", "sphinx", *options, f"-Dcourse={course}"]
        sphinx = subprocess.run([*command, pages, site], stderr=subprocess.PIPE, encoding="utf-8")
        if sphinx.returncode:
            raise UserError(f"Sphinx could not build the book:\n{sphinx.stderr}")
        add_download_scripts(site)
        publish(site, folder)
    stale = "".join(f"{fault}\n" for fault in stale_lectures(course))
    return stale + sphinx.stderr.replace(str(pages), ".")
