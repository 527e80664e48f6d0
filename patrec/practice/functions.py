"""Check a function that a student wrote for a code exercise."""

import dis
import traceback
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from numbers import Number
from typing import Any

import numpy as np

from patrec.practice.judging import Judgement
from patrec.practice.reading import is_blank

IDLE_STEPS = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


def same(given: Any, wanted: Any) -> bool:
    """Equal but for rounding, whether held in lists, tuples or arrays."""
    given, wanted = (x.tolist() if hasattr(x, "tolist") else x for x in (given, wanted))
    if isinstance(wanted, list | tuple):
        is_sequence = isinstance(given, list | tuple)
        return is_sequence and len(given) == len(wanted) and all(map(same, given, wanted))
    if isinstance(wanted, dict):
        has_keys = isinstance(given, dict) and given.keys() == wanted.keys()
        return has_keys and all(same(given[key], wanted[key]) for key in wanted)
    if isinstance(wanted, float) and isinstance(given, Number):
        return bool(np.isclose(complex(given), wanted, rtol=1e-6, atol=1e-9))  # type: ignore[call-overload]
    return bool(given == wanted)


@dataclass(frozen=True)
class Function:
    """A part whose answer is a function. It must do as `answer` does on each of the `cases`.

    `cases` maps words, such as "two samples that tie", to arguments. `mistakes` maps a sentence to
    a function which makes that mistake. `agree` compares a result with the right one.
    """

    name: str
    answer: Callable[..., Any]
    cases: Mapping[str, tuple[Any, ...]]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    agree: Callable[[Any, Any], Any] = same

    def judge(self, function: Any) -> Judgement:
        if is_blank(function) or _is_stub(function):
            return Judgement("blank")
        if not callable(function):
            said = f"Pass the function itself, as in `{self.name}={self.name}`, and do not call it."
            return Judgement("wrong", said, named=True)
        for case, arguments in self.cases.items():
            try:
                result = function(*deepcopy(arguments))
            except Exception as error:
                return Judgement("wrong", _crash(case, error), named=True)
            wanted = self.answer(*deepcopy(arguments))
            if not self._agrees(result, wanted):
                return self._explain(case, arguments, result, wanted)
        return Judgement("right")

    def _agrees(self, result: Any, wanted: Any) -> bool:
        try:
            return bool(self.agree(result, wanted))
        except (TypeError, ValueError, LookupError, AttributeError):  # another type or shape
            return False

    def _explain(self, case: str, arguments: tuple, result: Any, wanted: Any) -> Judgement:
        if result is None:
            return Judgement("wrong", "Your function returns nothing. Add a `return`.", named=True)
        for sentence, mistaken in self.mistakes.items():
            if self._agrees(result, mistaken(*deepcopy(arguments))):
                return Judgement("wrong", sentence, named=True)
        call = f"{self.name}({', '.join(map(_short, arguments))})"
        lines = [call, f"should give {_short(wanted)}", f"but gives   {_short(result)}"]
        return Judgement("wrong", f"It fails on {case}:{_block(lines)}")


def _is_stub(function: Any) -> bool:
    """Whether the body is still `...`, so that all it does is return None."""
    if not hasattr(function, "__code__"):
        return False
    steps = dis.get_instructions(function)
    return all(step.opname in IDLE_STEPS and step.argval in (None, ..., 0) for step in steps) and (
        0 not in function.__code__.co_consts
    )


def _crash(case: str, error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)[1:]  # the first is ours
    own = [frame for frame in frames if frame.filename == frames[0].filename and frame.line]
    lines = [*(frame.line or "" for frame in own[-1:]), f"{type(error).__name__}: {error}"[:300]]
    return f"Your function stops with an error on {case}:{_block(lines)}"


def _short(value: Any) -> str:
    with np.printoptions(precision=4, threshold=24, edgeitems=2, legacy="1.25"):
        text = value.__name__ if callable(value) and hasattr(value, "__name__") else repr(value)
    return " ".join(text.split())[:200]


def _block(lines: list[str]) -> str:
    """A code block inside a list item, so that nothing in it is read as Markdown."""
    return "\n\n" + "\n".join(f"      {line}" for line in "\n".join(lines).splitlines()) + "\n"
