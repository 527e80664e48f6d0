"""What a student's process may touch."""

import math
import os
import site
import sys
import sysconfig
import zoneinfo
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

MEMORY_BYTES = 2 * 2**30  # beyond what the loaded libraries take
FILE_BYTES = 100 * 10**6
SCRATCH_BYTES = 500 * 10**6
SCRATCH_FILES = 10_000
THREADS = 128
OUT_OF_MEMORY = 77  # an exit status

SYSTEM_PATHS = (
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache",
    "/etc/localtime", "/usr/share/zoneinfo", "/usr/share/fonts", "/usr/local/share/fonts",
    "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu", "/sys/fs/cgroup",
)  # fmt: skip


@dataclass(frozen=True)
class Sandbox:
    """The default confines nothing, which is right only for running one's own code."""

    is_confined: bool = False
    readable: tuple[str, ...] = ()
    listable: tuple[str, ...] = ()
    account: str | None = None  # where Landlock is missing, a user who cannot read the masters
    may_signal: int | None = None  # the one other process that it may interrupt or kill
    memory_bytes: int = MEMORY_BYTES
    deadline: float = math.inf  # for a whole notebook, by time.monotonic()


def library_folders() -> set[Path]:
    """Python's libraries, and the system's that they load."""
    folders = [*SYSTEM_PATHS, *zoneinfo.TZPATH, *site.getsitepackages(), site.getusersitepackages()]
    folders += [sysconfig.get_path("stdlib"), f"{sys.prefix}/lib", f"{sys.base_prefix}/lib"]
    return {Path(folder).resolve() for folder in folders if os.path.exists(folder)}


def own_code(data: Sequence[Path], hidden: Collection[Path] = ()) -> list[Path]:
    """The course's library, the grader, and what the user has put on PYTHONPATH."""
    extra = (path for entry in _on_python_path(hidden) for path in _importable(entry))
    return [*data, Path(__file__).parents[1], *extra]


def confined(data: Sequence[Path], secrets: Sequence[Path]) -> Sandbox:
    """Allow reading the libraries and `data`, less any of `secrets` that lie inside them."""
    hidden = {path.resolve() for path in secrets}
    roots = library_folders() | {path.resolve() for path in own_code(data, hidden)}
    readable = {str(path) for root in roots for path in _all_but(root, hidden)}
    folders = (root for root in roots.union(_on_python_path(hidden)) - hidden if root.is_dir())
    listable = set(map(str, folders))  # importing lists folders
    return Sandbox(True, tuple(sorted(readable)), tuple(sorted(listable)))


def _on_python_path(hidden: Collection[Path]) -> list[Path]:
    entries = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    found = (Path(entry).resolve() for entry in entries if os.path.exists(entry))
    return [entry for entry in found if not any(map(entry.is_relative_to, hidden))]


def _importable(entry: Path) -> list[Path]:
    """Only the modules and packages on PYTHONPATH, since it may name a folder of private files."""
    if entry.is_file() or any(entry.glob("*.dist-info")):  # a zip, or the work of `pip --target`
        return [entry]
    modules = (path for path in entry.iterdir() if path.suffix in (".py", ".so") and path.exists())
    return [*modules, *(path.parent for path in entry.glob("*/__init__.py"))]


def _all_but(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder with a secret in it is allowed entry by entry."""
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
    elif path not in hidden and path.is_dir():
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _all_but(child, hidden)
