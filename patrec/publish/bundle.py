"""The students' copy of the course: a zip that pip installs, whatever it is renamed to."""

import zipfile
from pathlib import Path

from autograder import Course, replacing, require_fresh_release, require_no_secret
from patrec.material import files_of
from patrec.publish.edited_code import edited_modules, require_working
from patrec.publish.wheel import contents, wheel

# A wheel must keep its file name, which browsers and LMSs change. So it travels inside a source
# package, whose build step only hands it over.
PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """\
import os
import zipfile
from pathlib import Path


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    in_colab = "COLAB_RELEASE_TAG" in os.environ
    with zipfile.ZipFile({name!r}) as ours:
        with zipfile.ZipFile(Path(wheel_directory, {name!r}), "w") as built:
            for entry in ours.namelist():
                variant = Path("colab", entry)
                is_replaced = in_colab and variant.exists()
                built.writestr(entry, variant.read_bytes() if is_replaced else ours.read(entry))
    return {name!r}
"""
README = """\
With Python 3.11 or later, in a virtual environment, give pip this zip or its unpacked folder:

    python -m pip install ./{name}
    python -m patrec lab

In Colab, upload this zip, and run `%pip install ./{name}` in a cell.
"""


def requirements() -> list[str]:
    """What students need, which is far less than instructors do."""
    lines = Path(__file__).with_name("students.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def _record_for_colab(files: dict[str, bytes], modules: dict[str, bytes]) -> dict[str, bytes]:
    """The wheel's account of itself, less JupyterLab, which would replace Colab's own server."""
    needed = [line for line in requirements() if not line.startswith("jupyterlab")]
    _, variant = contents(files, modules, needed)
    return {name: content for name, content in variant.items() if ".dist-info/" in name}


def write(course: Course, path: Path) -> list[Path]:
    """Return the course's files that went in."""
    names = files_of(course.root, "notebooks", "release")
    for homework in sorted({name.parts[1] for name in names if name.parts[0] == "release"}):
        require_fresh_release(course, homework)
    files = {name.as_posix(): (course.root / name).read_bytes() for name in names}
    for name, content in files.items():
        require_no_secret(name, content)
    modules = edited_modules(course.root)
    name, content = wheel(files, modules, requirements())
    if modules:
        require_working(content, modules)
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        archive.writestr(f"patrec-course/{name}", content)
        for entry, text in _record_for_colab(files, modules).items():
            archive.writestr(f"patrec-course/colab/{entry}", text)
        archive.writestr("patrec-course/pyproject.toml", PROJECT)
        archive.writestr("patrec-course/backend.py", BACKEND.format(name=name))
        archive.writestr("patrec-course/README.txt", README.format(name=path.name))
    return names
