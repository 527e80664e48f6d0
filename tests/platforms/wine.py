"""The real Windows Python, run under Wine. It is evidence about Windows, and not proof.

Wine 8 does not give another process's processor time, so there a busy cell is timed as if it slept.
It needs micromamba, and Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32.
"""

import contextlib
import os
import pty
import re
import shutil
import subprocess
import termios
import threading
import time
from dataclasses import dataclass
from pathlib import Path

COMPILER = "x86_64-w64-mingw32-gcc"
PATIENCE = 1800  # seconds; only a failing test waits so long
MISSING = [name for name in ("wine", "micromamba", COMPILER) if not shutil.which(name)]

# Extensions written in Rust need this one function, which Wine 8 lacks.
RANDOM_BYTES = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return SystemFunction036(data, size);
}
"""


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


@dataclass
class Console:
    program: subprocess.Popen
    written: bytes = b""

    def read(self, terminal):
        with contextlib.suppress(OSError):
            while more := os.read(terminal, 4096):
                self.written += more

    @property
    def text(self):
        return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", " ", self.written.decode(errors="replace"))

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert self.program.poll() is None and time.monotonic() < deadline, self.text
            time.sleep(0.2)
        return found

    def link(self):
        """The address that a server prints, and its link with the token."""
        pattern = r"(http://127\.0\.0\.1:\d+)/\S*token=[\w-]+(?=\s)"
        found = self.wait_until(lambda: re.search(pattern, self.text))
        return found[1], found[0]


@dataclass(frozen=True)
class Windows:
    home: Path

    @property
    def python(self):
        return self.home / "python/python.exe"

    @property
    def environment(self):
        folders = [self.python.parent, self.python.parent / "Library/bin"]
        ours = ("VIRTUAL_ENV", "PYTHONPATH", "PYTEST_CURRENT_TEST")
        return {name: value for name, value in os.environ.items() if name not in ours} | {
            "LC_ALL": "C.UTF-8",  # how Wine reads the names of files
            "WINEPREFIX": str(self.home / "prefix"),
            "WINEDEBUG": "-all",
            "UV_NO_PROGRESS": "1",
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=;winedbg.exe=d",
            "WINEPATH": ";".join(map(windows_path, folders)),
        }

    def set_up(self):
        """A Windows with nothing on it but Python and pip. It is kept for the next run."""
        if (self.home / "ready").exists():
            return
        conda = ["-c", "conda-forge", "--platform", "win-64", "python=3.12"]
        self._do("micromamba", "create", "-qy", "-p", self.python.parent, *conda)
        (self.python.parent / "DLLs/_wmi.pyd").unlink()  # Wine 8 aborts in it
        self._do("wineboot", "-i")
        self._do("wine", "winecfg", "-v", "win10")
        (self.home / "random.c").write_text(RANDOM_BYTES)
        library = self.home / "prefix/drive_c/windows/system32/bcryptprimitives.dll"
        self._do(COMPILER, "-shared", "-o", library, self.home / "random.c", "-ladvapi32")
        self.run(self.home, self.python, "-m", "ensurepip")
        (self.home / "ready").touch()

    @contextlib.contextmanager
    def switched_on(self):
        """Keep Wine's services running, by holding a command prompt open.

        Otherwise the first program would start them. They would inherit its output, and hold
        that open for as long as any other Windows program ran.
        """
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(["wine", "cmd"], env=self.environment, **pipes) as prompt:
            prompt.stdout.readline()
            yield self
            prompt.stdin.write(b"exit\n")
            prompt.stdin.flush()
            prompt.wait()

    def run(self, folder, *command, status=0):
        """Run a Windows program to its end, and return what it printed.

        It prints to a pipe: under Wine 8, Python cannot start if its output is a Linux file.
        """
        ended = subprocess.run(
            ["wine", *map(str, command)],
            cwd=folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=PATIENCE,
        )
        printed = ended.stdout.decode("cp1252", "replace")
        assert ended.returncode == status, printed
        return printed

    @contextlib.contextmanager
    def console(self, folder, *command):
        """Start a program in a console. Leaving presses Ctrl-C there, and waits for it to end."""
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (50, 500))
        program = subprocess.Popen(
            ["wine", *map(str, command)],
            cwd=folder,
            env=self.environment | {"STARTED_IN": str(folder)},
            preexec_fn=lambda: os.login_tty(theirs),
        )
        os.close(theirs)
        console = Console(program)
        threading.Thread(target=console.read, args=[ours], daemon=True).start()
        try:
            yield console
        finally:
            try:
                os.write(ours, b"\x03")
                program.wait(120)
            finally:
                print(console.text[-5000:])  # pytest shows it if the test fails
                program.kill()
                os.close(ours)

    def _do(self, *command):
        subprocess.run(command, env=self.environment, stdin=subprocess.DEVNULL, check=True)
