"""Notice a student's calls to functions that a homework forbids, under whatever name.

Each banned function's code is swapped for a few lines that report the call and then run the real
code. So every alias is covered, and no other code is slowed. The watch runs inside the student's
process: it keeps honest work honest, and is no barrier to someone who sets out to disable it.
"""

import functools
import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from autograder.execution import trails
from autograder.homework.flow import Spot

MAX_CALLS = 100  # different ones, in one step


class Watch:
    def __init__(self, banned: Sequence[str], own_files: Sequence[str]) -> None:
        self.bans = {name: number for number, name in enumerate(banned)}
        self.calls: set[tuple[int, tuple[Spot, ...]]] = set()  # the ban's number, and the trail
        self.own_files = set(own_files)  # the student's modules, and their cells as they are run
        self._packages = {name.partition(".")[0] for name in banned}
        self._fronts: tuple[str, ...] = ()
        self._watched: dict[int, tuple[Any, int]] = {}  # by id: the object, and its ban's number
        if banned:
            sys.meta_path.insert(0, self)
            for name in sorted(filter(self._concerns, list(sys.modules)), key=len):
                self._arm(name)

    def ban_on(self, value: Any) -> int | None:
        """The number of the ban that covers a function or class, if any does."""
        while isinstance(value, functools.partial | MethodType):
            value = value.func if isinstance(value, functools.partial) else value.__func__
        return self._watched.get(id(value), (None, None))[1]

    # Finding the banned functions

    def _concerns(self, module: str) -> bool:
        return module.partition(".")[0] in self._packages

    def find_spec(self, name: str, *where: Any) -> ModuleSpec | None:
        """Python asks this before each import, which lets a module be watched once it has run."""
        if not self._concerns(name):
            return None
        specs = (finder.find_spec(name, *where) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, specs), None)
        if spec and isinstance(spec.loader, SourceFileLoader):
            run = spec.loader.exec_module

            def run_and_arm(module: ModuleType) -> None:
                run(module)
                self._arm(name)

            spec.loader.exec_module = run_and_arm  # type: ignore[method-assign]
        return spec

    def _arm(self, name: str) -> None:
        # vars() throughout, since asking a lazy package for an attribute would import it.
        contents = getattr(sys.modules.get(name), "__dict__", {})
        self._add_fronts(contents.get("BANNED_WITH", {}))
        for ban, number in self.bans.items():
            if _is_within(name, ban):
                for value in list(contents.values()):
                    if callable(value) and _is_within(_home(value), ban):
                        self._watch(value, number)
            elif _is_within(ban, name):
                first, *rest = ban.removeprefix(f"{name}.").split(".")
                value = contents.get(first)
                for part in rest:
                    value = vars(value).get(part) if isinstance(value, type) else None
                self._watch(value, number)

    def _add_fronts(self, fronts: dict[str, str]) -> None:
        """A package may say, in BANNED_WITH, that one of its parts is only a front for another."""
        for library, front in fronts.items():
            self._fronts += (front,)
            for ban, number in list(self.bans.items()):
                if _is_within(library, ban):
                    self.bans.setdefault(front, number)

    def _watch(self, value: Any, number: int) -> None:
        if value is None or id(value) in self._watched:
            return
        self._watched[id(value)] = value, number
        if isinstance(value, type):
            for name, member in list(vars(value).items()):
                if name in ("__init__", "__call__") or not name.startswith("_"):
                    self._watch(member if _is_method(member) else None, number)
        elif isinstance(value, FunctionType):
            _intercept(value, functools.partial(self._called, number))
        else:  # a wrapper, such as a static method, a cache or one of NumPy's dispatchers
            self._watch(getattr(value, "__wrapped__", None), number)

    # Judging a call

    def _called(self, number: int, function: FunctionType, caller: FrameType) -> None:
        through: FrameType | None = None  # the library function that the notebook itself called
        frames = _stack(caller)
        for frame in frames:
            file = frame.f_code.co_filename
            if file in self.own_files:
                is_meant = through is None or self._was_given(function, through)
                if is_meant and len(self.calls) < MAX_CALLS:
                    self.calls.add((number, _trail([frame, *frames])))
                return
            if trails.cell_of(file) is not None or file.startswith("<frozen importlib"):
                return  # the master's code may call what it likes, and so may an import
            if not self._stands_for_its_caller(frame):
                through = frame

    def _stands_for_its_caller(self, frame: FrameType) -> bool:
        """A front, the machinery of a magic such as %time, or this watch."""
        module = str(frame.f_globals.get("__name__"))
        is_interception = frame.f_code.co_filename == INTERCEPTION
        return is_interception or any(
            _is_within(module, name) for name in ("__main__", "IPython", __name__, *self._fronts)
        )

    def _was_given(self, function: FunctionType, library: FrameType) -> bool:
        """As in `table.apply(banned)`. A library's own inner calls are not the student's doing."""
        given = (value for value in library.f_locals.values() if self.ban_on(value) is not None)
        return any(inspect.unwrap(value) is inspect.unwrap(function) for value in given)


def _is_within(name: str, package: str) -> bool:
    return name == package or name.startswith(f"{package}.")


def _home(value: Any) -> str:
    return str(getattr(value, "__module__", ""))


def _is_method(member: Any) -> bool:
    return isinstance(member, FunctionType) or hasattr(member, "__wrapped__")


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def _trail(frames: list[FrameType]) -> tuple[Spot, ...]:
    spots = ((trails.cell_of(frame.f_code.co_filename), frame.f_lineno) for frame in frames)
    distinct = dict.fromkeys((cell, line) for cell, line in spots if cell is not None)
    return tuple(reversed(distinct))


INTERCEPTION = "<banned function>"


class _Interceptor:
    def __init__(self, function: FunctionType, report: Callable[..., None]) -> None:
        self.function, self.report = function, report
        parts = function.__name__, function.__defaults__, function.__closure__
        self.real = FunctionType(function.__code__, function.__globals__, *parts)
        self.real.__kwdefaults__ = function.__kwdefaults__
        self.real.__annotations__ = function.__annotations__

    def call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self.report(self.function, sys._getframe())
        return self.real(*args, **kwargs)


def _intercept(function: FunctionType, report: Callable[..., None]) -> None:
    interceptor = _Interceptor(function, report)
    template = _template(len(function.__code__.co_freevars))
    constants = tuple(interceptor if c == "interceptor" else c for c in template.co_consts)
    function.__code__ = template.replace(co_consts=constants, co_name=function.__name__)
    vars(function).setdefault("__wrapped__", interceptor.real)  # so that its signature is kept


@functools.cache
def _template(free_variables: int) -> CodeType:
    """Code that hands a call on. It must close over as many variables as the code it replaces."""
    names = "".join(f"v{number}, " for number in range(free_variables))
    source = (
        f"def outer({names}):\n"
        f"    return lambda *args, **kwargs: 'interceptor'.call(args, kwargs) if args is not None "
        f"else ({names})"
    )
    namespace: dict[str, Any] = {}
    exec(compile(source, INTERCEPTION, "exec"), namespace)
    return namespace["outer"](*range(free_variables)).__code__
