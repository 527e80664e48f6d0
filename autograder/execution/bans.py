"""Notice calls into code that a homework forbids, under whatever name it was imported.

The watch runs inside the student's process: it keeps honest work honest, and is no barrier to
someone who sets out to disable it.
"""

import contextlib
import inspect
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from types import FrameType
from typing import Any


class Watch:
    """Tracing slows everything, so it starts only once a banned module has been imported."""

    def __init__(self, banned: Sequence[str]) -> None:
        self.banned = list(banned)
        self.broken: set[int] = set()  # positions in `banned`
        self._prefixes = tuple(f"{name}." for name in banned)
        self._functions: dict[int, int] = {}  # by the id of their code, wherever it is defined
        self._is_on = False
        self._is_needed = any(_loaded(name) is not None for name in banned)
        sys.meta_path.insert(0, self)

    def find_spec(self, module: str, *_: Any, **__: Any) -> None:
        """Finds nothing: being among the finders is how the watch hears of each import."""
        if any(module in (name, name.rpartition(".")[0]) for name in self.banned):
            self._is_needed = True
            self._set_trace()

    @contextlib.contextmanager
    def on(self) -> Iterator[None]:
        was_on, self._is_on = self._is_on, True
        self._set_trace()
        try:
            yield
        finally:
            self._is_on = was_on
            self._set_trace()

    def _set_trace(self) -> None:
        if self._is_needed:
            for position, name in enumerate(self.banned):
                if callable(banned := _loaded(name)) and not inspect.isclass(banned):
                    self._functions[id(getattr(inspect.unwrap(banned), "__code__", None))] = (
                        position
                    )
            trace = self._called if self._is_on else None
            sys.settrace(trace)
            threading.settrace(trace)

    def _called(self, frame: FrameType, *_: Any) -> None:
        if id(frame.f_code) in self._functions and not _is_importing(frame):
            self.broken.add(self._functions[id(frame.f_code)])
        name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}."
        if name.startswith(self._prefixes) and not _is_importing(frame):
            self.broken.update(i for i, ban in enumerate(self._prefixes) if name.startswith(ban))


@contextlib.contextmanager
def unwatched() -> Iterator[None]:
    """For the grader's own work in the middle of an answer, which tracing would only slow."""
    trace = sys.gettrace()
    sys.settrace(None)
    try:
        yield
    finally:
        sys.settrace(trace)


def _loaded(name: str) -> Any:
    """The banned module, class or function, if it has been imported."""
    module, _, attribute = name.rpartition(".")
    # vars(), since asking a lazy package for an attribute would import it.
    return sys.modules.get(name) or vars(sys.modules.get(module, object)).get(attribute)


def _is_importing(frame: FrameType) -> bool:
    callers = (caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame))
    return "<frozen importlib._bootstrap>" in callers
