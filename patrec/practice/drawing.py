"""A kind of problem is a function from a random generator to a problem."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from patrec.arrays import Array
from patrec.practice.judging import hides_a_mistake
from patrec.practice.problems import Problem

Maker = Callable[[np.random.Generator], Problem]
T = TypeVar("T")
MOST_TRIES = 5000


class Unsuitable(Exception):
    """These numbers make a poor problem, so others must be drawn."""


def require(condition: Any) -> None:
    """Draw again unless the condition holds: no tie, no trivial case, no awkward arithmetic."""
    if not condition:
        raise Unsuitable


@dataclass(frozen=True)
class Kind:
    make: Maker
    title: str
    section: str  # the heading of the lecture's section that teaches it
    minutes: int  # for an average student, on paper
    boxes: Sequence[str]  # the algorithms that it practises, such as "6.1"
    concept: bool  # it asks for understanding, and has only a few variants

    @property
    def name(self) -> str:
        return self.make.__name__

    @property
    def topic(self) -> str:
        """The name of its module, which is that of its lecture."""
        return self.make.__module__.rpartition(".")[2]

    def draw(self, seed: int) -> Problem:
        rng = np.random.default_rng([zlib.crc32(self.name.encode()), seed])
        for _ in range(MOST_TRIES):
            try:
                with np.errstate(all="ignore"):  # a usual mistake may divide by zero
                    problem = self.make(rng)
            except Unsuitable:
                continue
            if not any(map(hides_a_mistake, problem.parts)):
                problem.kind, problem.title, problem.seed = self.name, self.title, seed
                problem.section = problem.section or self.section
                return problem
        raise RuntimeError(f"{self.name} found no suitable numbers in {MOST_TRIES} tries.")


def kind(
    title: str, *, section: str, minutes: int, boxes: Sequence[str] = (), concept: bool = False
) -> Callable[[Maker], Kind]:
    """Make a function in the bank a kind of problem, under the function's name."""
    return lambda make: Kind(make, title, section, minutes, boxes, concept)


def pick(rng: np.random.Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def distinct_points(rng: np.random.Generator, n: int, d: int, low: int, high: int) -> Array:
    """n different points, whose d coordinates are whole numbers from low to high."""
    side = high - low + 1
    cells = rng.choice(side**d, size=n, replace=False)
    return np.column_stack(np.unravel_index(cells, (side,) * d)) + low


def is_tidy(values: Any, denominator: int = 100) -> bool:
    """Whether every value is a whole multiple of 1/denominator, and so easy to write down."""
    scaled = np.asarray(values, dtype=float) * denominator
    return bool(np.all(np.abs(scaled - np.round(scaled)) < 1e-8))
