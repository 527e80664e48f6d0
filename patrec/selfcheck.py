"""`patrec check`, from a cell of the homework itself.

A kernel cannot read the editor. It knows neither of unsaved edits nor that the file was renamed.
So the cell prints a new random number, and waits until a saved notebook holds it. That file, under
whatever name, is what the student sees.
"""

import contextlib
import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import Javascript, clear_output, display

from autograder import Unreadable, parse_cells

PATIENCE = 60  # seconds to wait for the editor

# Presses the keys for the student. An editor that ignores this is left to wait for the real keys.
SAVE = """
const held = navigator.platform.startsWith("Mac") ? "metaKey" : "ctrlKey";
const keys = {key: "s", keyCode: 83, [held]: true, bubbles: true, cancelable: true};
document.body.dispatchEvent(new KeyboardEvent("keydown", keys));
"""
PLEASE_SAVE = "The check starts when this notebook is saved. Press Ctrl+S now (Command+S on a Mac)."
NOT_SAVED = """\
NOT CHECKED: no saved copy of this notebook, as it is now, was found.
Run this cell again, and save while it waits. If you moved the file, restart the kernel first."""
NO_REPLY = "NOT CHECKED: Colab did not hand over this notebook. Keep its tab open, and try again."


def check(notebook: str, full: bool = False) -> None:
    """Run this notebook from the top, as the grader will, and say what would cost points.

    With `full`, run the hidden tests too. Outside a notebook, check the file that is named.
    Under any grader or checker this does nothing.
    """
    if "NBGRADER_EXECUTION" in os.environ:
        return
    shell: Any = get_ipython()
    if not hasattr(shell, "kernel"):
        print(_verdict(Path(notebook), full))
    elif "google.colab" in sys.modules:
        print(_verdict_in_colab(Path(notebook).stem, full))
    else:
        is_attended = shell.kernel.get_parent()["content"].get("allow_stdin")
        path = _once_saved(shell) if is_attended else _being_run(shell)
        print(_verdict_in_cell(path, full) if path else NOT_SAVED)


def _verdict(path: Path, full: bool) -> str:
    command = [sys.executable, "-m", "patrec", "check", str(path), *["--full"] * full]
    settings = {**os.environ, "PYTHONUTF8": "1", "COLUMNS": "100"}
    result = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", env=settings
    )
    return (result.stdout + result.stderr).rstrip()


def _verdict_in_cell(path: Path, full: bool) -> str:
    """The cell says what it is doing, until the verdict takes the place of that."""
    print(f"Checking {path.name} from the top. This can take a few minutes.", flush=True)
    try:
        return _verdict(path, full)
    finally:
        clear_output()


def _verdict_in_colab(name: str, full: bool) -> str:
    """Colab keeps no file where the kernel runs, but its editor will send what it shows."""
    from google.colab import _message

    reply = _message.blocking_request("get_ipynb", timeout_sec=PATIENCE)
    if not reply:
        return NO_REPLY
    with tempfile.NamedTemporaryFile("w", dir=".", prefix=f"{name}-", suffix=".ipynb") as copy:
        json.dump(reply["ipynb"], copy)
        copy.flush()
        return _verdict_in_cell(Path(copy.name), full)


def _once_saved(shell: Any) -> Path | None:
    number, deadline = secrets.token_hex(6), time.monotonic() + PATIENCE
    before = _notebooks_near(shell)
    print(f"{PLEASE_SAVE} [{number}]", flush=True)
    display(Javascript(SAVE))
    try:
        while time.monotonic() < deadline:
            time.sleep(0.5)
            for path, _ in _notebooks_near(shell) - before:
                with contextlib.suppress(OSError):  # the editor may still be holding it
                    content = path.read_bytes()
                    if number.encode() in content and _code_in(content):  # and is whole
                        return path
        return None
    finally:
        clear_output()


def _being_run(shell: Any) -> Path | None:
    """With no editor, as under nbconvert: the file whose cells are those that have been run."""
    history = [source.strip() for source in shell.history_manager.input_hist_raw if source.strip()]
    for path, _ in sorted(_notebooks_near(shell)):
        if history and _code_in(path.read_bytes())[: len(history)] == history:
            return path
    return None


def _notebooks_near(shell: Any) -> set[tuple[Path, int]]:
    """With their times: those in the kernel's first folder, and beside the file that was opened."""
    opened = [os.environ.get("JPY_SESSION_NAME"), shell.user_ns.get("__vsc_ipynb_file__")]
    found = set()
    for folder in {Path(shell.starting_dir), *(Path(name).parent for name in opened if name)}:
        for path in folder.glob("[!.]*.ipynb"):  # Jupyter makes a hidden copy while it saves
            with contextlib.suppress(OSError):
                found.add((path, path.stat().st_mtime_ns))
    return found


def _code_in(content: bytes) -> list[str]:
    try:
        cells = parse_cells(content)
    except Unreadable:
        return []
    return [cell.source.strip() for cell in cells if cell.is_code and cell.source.strip()]
