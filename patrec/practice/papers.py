"""Sets of problems from several lectures: a mixed set, or a mock exam against the clock."""

import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from numbers import Integral
from typing import Any

import numpy as np

from patrec.practice import catalogue
from patrec.practice.drawing import Kind
from patrec.practice.problems import Problem, Verdict
from patrec.practice.showing import Note, Shown

Lectures = int | str | Iterable[int]
GOLDEN_RATIO = (1 + 5**0.5) / 2


def lecture_numbers(lectures: Lectures) -> list[int]:
    """The lectures named by 6, [5, 6], range(1, 9) or "1-8, 14"."""
    if not isinstance(lectures, str):
        lectures = ",".join(map(str, lectures if isinstance(lectures, Iterable) else [lectures]))
    numbers: set[int] = set()
    for piece in re.split("[,，]", lectures):
        match = re.fullmatch(r"\s*(\d{1,3})\s*(?:[-–]\s*(\d{1,3})\s*)?", piece)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else None
        if not span:
            raise ValueError(f'Name the lectures as in "1-8" or "3, 5, 10-13"; got {lectures!r}.')
        numbers.update(span)
    return sorted(numbers)


def spread_out(lectures: list[int], rng: np.random.Generator) -> list[int]:
    """A random order, of which any first few are spread over the whole range.

    Steps of the golden ratio round a circle always land in one of the widest gaps.
    """
    places = (rng.random() + GOLDEN_RATIO * np.arange(4 * len(lectures))) % 1
    return list(dict.fromkeys(lectures[int(place * len(lectures))] for place in places))


def balanced(lectures: list[int], rng: np.random.Generator) -> Iterator[tuple[int, Kind]]:
    """The kinds in a random order, in which each lecture has one turn before any has two.

    Those from optional sections are left out, since a student may fairly have skipped them.
    """
    piles = []
    for lecture in spread_out(lectures, rng):
        kinds = [k for k in catalogue.kinds_of(lecture) if not catalogue.is_optional(lecture, k)]
        piles.append([(lecture, kinds[i]) for i in rng.permutation(len(kinds))])
    return (entry for turn in zip_longest(*piles) for entry in turn if entry)


def filling(entries: Iterable[tuple[int, Kind]], minutes: int) -> list[tuple[int, Kind]]:
    """Take each kind in turn if it still fits in the time."""
    chosen, left = [], minutes
    for lecture, kind in entries:
        if kind.minutes <= left:
            chosen.append((lecture, kind))
            left -= kind.minutes
    return chosen


@dataclass
class Item:
    """One problem of a paper. It is worth a point for each minute that it should take."""

    lecture: int
    kind: Kind
    problem: Problem
    answers: dict[str, Any] = field(default_factory=dict)
    in_time: dict[str, Any] = field(default_factory=dict)  # the answers when time ran out

    def points(self, answers: dict[str, Any]) -> float:
        return self.kind.minutes * self.problem.judge(answers).share

    def where_taught(self) -> str:
        section = self.problem.section
        address = f"{catalogue.lectures()[self.lecture].name}#{section.replace(' ', '-')}"
        return f"[Lecture {self.lecture}: {section}]({address})"


@dataclass(repr=False)
class Marks(Shown):
    points: float
    total: int
    verdicts: list[Verdict]
    text: str

    def markdown(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Marks: {self.points:g} of {self.total}>"


class Paper(Shown):
    """Numbered problems. `paper[2]` is problem 2, with its `hint()` and `solution()`."""

    def __init__(self, chosen: list[tuple[int, Kind]], seed: int, minutes: int | None) -> None:
        ordered = sorted(chosen, key=lambda entry: entry[0])
        self.items = [Item(lecture, kind, kind.draw(seed)) for lecture, kind in ordered]
        self.seed, self.minutes, self.started = seed, minutes, time.time()

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Problem]:
        return (item.problem for item in self.items)

    def __getitem__(self, number: int) -> Problem:
        return self._item(number).problem

    def _item(self, number: int) -> Item:
        if not isinstance(number, Integral) or not 1 <= number <= len(self):
            raise IndexError(f"There is no problem {number!r}. Choose from 1 to {len(self)}.")
        return self.items[number - 1]

    def _minutes_used(self) -> float:
        return (time.time() - self.started) / 60

    def answer(self, number: int, /, **answers: Any) -> None:
        """Record answers to one problem. `mark` gives the verdicts."""
        item = self._item(number)
        item.problem.judge(answers)  # a misspelt part is reported now, while there is time
        item.answers |= answers
        if self.minutes is None or self._minutes_used() <= self.minutes:
            item.in_time |= answers

    def time_left(self) -> Note:
        """Show the clock."""
        used = self._minutes_used()
        if self.minutes is None:
            return Note(f"There is no time limit. You have used {used:.0f} minutes.").show()
        left = self.minutes - used
        return Note(f"{left:.0f} minutes are left." if left > 0 else "The time is over.").show()

    def markdown(self) -> str:
        if self.minutes is None:
            lines = [f"**A mixed set** (seed {self.seed})"]
        else:
            end = time.strftime("%H:%M", time.localtime(self.started + 60 * self.minutes))
            lines = [
                f"**A mock exam** (seed {self.seed}). You have {self.minutes} minutes, to {end}."
            ]
        for i, item in enumerate(self.items, start=1):
            heading = f"**Problem {i}. {item.kind.title}** ({item.kind.minutes} points)"
            lines += ["---", heading, item.problem.statement()]
        form = [f"paper.answer({i}, {problem.blanks()})" for i, problem in enumerate(self, start=1)]
        lines += ["---", "Copy these lines into the next cell, and replace each `...`."]
        return "\n\n".join([*lines, "\n".join(["```python", *form, "```"])])

    def mark(self) -> Marks:
        """Show the score, a verdict for each problem, and the sections to read again."""
        verdicts = [item.problem.judge(item.answers) for item in self.items]
        total = sum(item.kind.minutes for item in self.items)
        points = round(sum(item.points(item.in_time) for item in self.items), 1)
        if not any(verdict.answered for verdict in verdicts):
            return Marks(0, total, verdicts, "*This paper is not answered yet.*").show()
        lines = [f"**Your score is {points:g} of {total}.**"]
        with_late = round(sum(item.points(item.answers) for item in self.items), 1)
        if with_late != points:
            lines.append(f"With the answers that came after the time limit, it is {with_late:g}.")
        for i, (item, verdict) in enumerate(zip(self.items, verdicts), start=1):
            lines += [f"**Problem {i}. {item.kind.title}**", verdict.markdown()]
        return Marks(points, total, verdicts, "\n\n".join(lines + self._advice(verdicts))).show()

    def _advice(self, verdicts: list[Verdict]) -> list[str]:
        missed = [(i, self.items[i - 1]) for i, right in enumerate(verdicts, start=1) if not right]
        rereading = [
            f"- {item.where_taught()}. Then see `paper[{i}].solution()`, and try "
            f'`practice.problem("{item.kind.name}")`.'
            for i, item in missed
        ]
        return ["**Read these sections again.**", "\n".join(rereading)] if missed else []

    def __repr__(self) -> str:
        return f"<Paper: {len(self)} problems, seed {self.seed}>"


def _require_count(name: str, value: Any) -> None:
    if not isinstance(value, Integral) or value < 1:
        raise ValueError(f"{name} must be a whole number, 1 or more; got {value!r}.")


def mixed_set(lectures: Lectures = "1-17", problems: int = 5, seed: int | None = None) -> Paper:
    """Draw problems of different kinds from these lectures, and show them."""
    _require_count("problems", problems)
    seed = catalogue.chosen_seed(seed)
    entries = balanced(lecture_numbers(lectures), np.random.default_rng(seed))
    chosen = list(islice(entries, problems))
    if len(chosen) < problems:
        raise ValueError(
            f"These lectures have {len(chosen)} kinds of problem. Ask for fewer, or add lectures."
        )
    return Paper(chosen, seed, minutes=None).show()


def mock_exam(lectures: Lectures = "1-17", minutes: int = 60, seed: int | None = None) -> Paper:
    """Draw as many problems as fit in the time, show them, and start the clock."""
    _require_count("minutes", minutes)
    seed = catalogue.chosen_seed(seed)
    entries = list(balanced(lecture_numbers(lectures), np.random.default_rng(seed)))
    lengths = [kind.minutes for _, kind in entries]
    if not min(lengths) <= minutes <= sum(lengths):
        raise ValueError(
            f"An exam on these lectures can last from {min(lengths)} to {sum(lengths)} minutes. "
            "Change the minutes, or the lectures."
        )
    return Paper(filling(entries, minutes), seed, minutes).show()
