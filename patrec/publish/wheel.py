"""Repack the running installation as a wheel without masters. It needs no build tool or network."""

import base64
import csv
import hashlib
import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path

from patrec import paths
from patrec.material import files_of

TAGS = "Wheel-Version: 1.0\nGenerator: patrec\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def wheel(
    course: Mapping[str, bytes],
    modules: Mapping[str, bytes] | None = None,
    requirements: Sequence[str] | None = None,
) -> tuple[str, bytes]:
    """The file name and content of a wheel with the code, the data, and only these course files.

    `modules` and `requirements` take the place of the installed ones.
    """
    version, files = contents(course, modules or {}, requirements)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return f"patrec-{version}-py3-none-any.whl", stream.getvalue()


def contents(
    course: Mapping[str, bytes], modules: Mapping[str, bytes], requirements: Sequence[str] | None
) -> tuple[str, dict[str, bytes]]:
    """That wheel's version, and its files by name."""
    files = _installed() | dict(modules)
    files |= {f"patrec/course/{name}": content for name, content in course.items()}
    installed = metadata.distribution("patrec")
    # pip skips a version that it has already, so changed content must make a new one.
    digest = hashlib.sha256(_record(files).encode()).hexdigest()[:8]
    version = f"{installed.version.partition('+')[0]}+course{digest}"
    facts = installed.read_text("METADATA") or ""
    if requirements is not None:
        needs = "".join(f"Requires-Dist: {line}\n" for line in requirements)
        facts = re.sub(r"(?m)(^Requires-Dist: .*\n)+", needs, facts, count=1)
    about = {
        "METADATA": re.sub(r"(?m)^Version: .*$", f"Version: {version}", facts, count=1),
        "WHEEL": TAGS,
        **{n: installed.read_text(n) or "" for n in ("entry_points.txt", "licenses/LICENSE")},
    }
    folder = f"patrec-{version}.dist-info"
    files |= {f"{folder}/{name}": text.encode() for name, text in about.items()}
    files[f"{folder}/RECORD"] = f"{_record(files)}{folder}/RECORD,,\n".encode()
    return version, files


def _installed() -> dict[str, bytes]:
    home = paths.PACKAGE.parent
    code = [n for n in files_of(home, "patrec", "autograder") if n.parts[1] != "course"]
    found = {name: home / name for name in code}
    for name in files_of(paths.COURSE, "datasets"):
        found[Path("patrec/course", name)] = paths.COURSE / name
    return {name.as_posix(): path.read_bytes() for name, path in found.items()}


def _record(files: Mapping[str, bytes]) -> str:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        rows.writerow([name, f"sha256={digest.decode()}", len(content)])
    return text.getvalue()


def pinned_requirements() -> list[str]:
    """The libraries that patrec names, in the versions that are installed here."""
    pins = []
    for requirement in metadata.requires("patrec") or []:
        name = re.split(r"[^\w.-]", requirement)[0]
        # One with a marker is for another system, perhaps, and so may not be installed.
        pins.append(requirement if ";" in requirement else f"{name}=={metadata.version(name)}")
    return pins
