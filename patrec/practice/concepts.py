"""Questions on a concept: the student chooses an option, and is told why it is right or wrong."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from numpy.random import Generator

from patrec.practice.drawing import pick
from patrec.practice.parts import choice
from patrec.practice.problems import Problem


class Situation(NamedTuple):
    text: str
    right: str
    reason: str
    wrong: Mapping[str, str]  # each wrong option, with its reason
    section: str = ""  # the heading that teaches this, if it is not that of the kind


def choice_problem(rng: Generator, situation: Situation, hint: str, asks: str) -> Problem:
    part = choice("choice", asks, situation.right, situation.wrong, rng)
    return Problem(
        text=situation.text,
        parts=[part],
        hints=[hint],
        steps=[f"The answer is **{part.answer}**. {situation.reason}"],
        section=situation.section,
    )


def situation_problem(
    rng: Generator,
    situations: Sequence[Situation],
    hint: str,
    asks: str = "the best answer",
    n: Sequence[int | str] = (),
) -> Problem:
    """One of the situations. One of the values `n` takes the place of "{n}" in its text."""
    problem = choice_problem(rng, pick(rng, situations), hint, asks)
    if n:
        problem.text = problem.text.replace("{n}", str(pick(rng, n)))
    return problem


def statement_problem(
    rng: Generator, text: str, true: Mapping[str, str], false: Mapping[str, str], hint: str
) -> Problem:
    """One true statement among three false ones. Each is given with its reason."""
    right = pick(rng, list(true))
    wrong = dict(list(false.items())[i] for i in rng.permutation(len(false))[:3])
    situation = Situation(text, right, true[right], wrong)
    return choice_problem(rng, situation, hint, "the true statement")
