"""Tell whether the software that a result came from is still what is installed."""

import hashlib
import sys
from collections.abc import Sequence
from pathlib import Path

from autograder.execution.sandbox import own_code


def digest(data: Sequence[Path]) -> str:
    """Of Python's version, of every package's, and of the code that changes without a version."""
    packages = {path.name for entry in sys.path if entry for path in Path(entry).glob("*.*-info")}
    whole = hashlib.sha256(repr([sys.version_info[:2], sorted(packages)]).encode())
    modules = (path for root in own_code(data) for path in [root, *root.rglob("*.py")])
    for content in sorted(path.read_bytes() for path in modules if path.is_file()):
        whole.update(content)
    return whole.hexdigest()[:16]
