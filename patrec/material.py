"""Copy the course's notebooks out of the installation."""

import contextlib
import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from autograder import Unreadable, parse_cells, publishable, replacing
from patrec.paths import COURSE, PACKAGE

WORK_LIST = ".patrec.json"  # in a working folder: the digest of each file as it was handed out
EXAM_RECORD = "exam.json"  # in an exam's folder: its settings and its seed


def files_of(course: Path, *parts: str) -> list[Path]:
    """The files in these parts of a course, relative to it, less text twins, editors' litter and
    any exam whose folder was moved there."""
    names = [Path(part, name) for part in parts for name in publishable(course / part)]
    exams = {name.parent for name in names if name.name == EXAM_RECORD}
    return [name for name in names if exams.isdisjoint(name.parents)]


def as_students_see(name: Path) -> Path:
    """What a course folder calls release/, a working folder and the book call homework/."""
    return Path("homework", *name.parts[1:]) if name.parts[0] == "release" else name


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as temporary:
        shutil.copyfile(source, temporary)


def course_files(course: Path) -> dict[str, Path]:
    """What a course folder teaches from, by name. No student's data is among it."""
    names = [*files_of(course, "notebooks", "source", "release"), Path("nbgrader_config.py")]
    return {name.as_posix(): course / name for name in names if (course / name).exists()}


def copy_course(folder: Path, files: Mapping[str, Path] | None = None, settings: str = "") -> None:
    """By default, the installed course with no setting in use. What the folder has, it keeps."""
    for name, path in (course_files(COURSE) if files is None else files).items():
        if not (folder / name).exists():
            _copy(path, folder / name)
    if not (folder / "course.toml").exists():
        text = settings or (PACKAGE / "course.toml").read_text(encoding="utf-8")
        (folder / "course.toml").write_text(text, encoding="utf-8")
    with (folder / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write("\n" + (PACKAGE / "course.gitignore").read_text(encoding="utf-8"))


def _digest(path: Path) -> str:
    """Jupyter rewrites a notebook that was only opened or run, so only what was typed counts."""
    content = path.read_bytes()
    with contextlib.suppress(Unreadable):
        content = repr([(cell.source, cell.attachments) for cell in parse_cells(content)]).encode()
    return hashlib.sha256(content).hexdigest()


def _handed_out(listing: Path) -> dict[str, str]:
    """If the list is lost or damaged, any file that differs is taken for its owner's work."""
    try:
        return dict(json.loads(listing.read_bytes()).items())
    except (FileNotFoundError, ValueError, AttributeError):
        return {}


def update_work(folder: Path) -> list[str]:
    """Update a working folder, never over a changed file. Return what to tell its owner."""
    listing = folder / WORK_LIST
    handed_out = _handed_out(listing)
    course = (
        Path.cwd() if Path("nbgrader_config.py").exists() and Path("release").is_dir() else COURSE
    )
    news, copied = [], 0
    for name in files_of(course, "notebooks", "release"):
        mine = as_students_see(name)
        target, latest, key = folder / mine, _digest(course / name), mine.as_posix()
        present = _digest(target) if target.exists() else None
        if present != latest and present in (None, handed_out.get(key)):
            _copy(course / name, target)
            copied += 1
        elif present != latest and handed_out.get(key) != latest:
            beside = target.with_stem(f"{target.stem}-new-{latest[:6]}")
            if not beside.exists():
                _copy(course / name, beside)
            news.append(f"You changed {mine}, so its new version is beside it: {beside.name}")
        handed_out[key] = latest
    with replacing(listing) as temporary:
        temporary.write_text(json.dumps(handed_out, indent=1), encoding="utf-8")
    return [*news, f"Your work is in {folder.resolve()} ({copied} files new or updated)."]
