"""A class as a marker sees it: one answer for each piece of work, and which are still open."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.core.flags import Flag
from autograder.core.outline import Outline, Place, Question
from autograder.core.rubric import Rubric
from autograder.store.facts import Mark, Verdict
from autograder.store.standing import Points, Standing


def key(value: object) -> str:
    """Stands for a value on the page. Addresses hold these, so that they show no student's ID."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def grounds(standing: Standing) -> str:
    """Changes if anything does that a decision about this student would rest on."""
    return key([standing.folder, standing.status, standing.score, standing.notes])


@dataclass(frozen=True)
class Answer:
    standing: Standing  # a group's is that of its first member
    place: Place
    rubric: Rubric

    @property
    def got(self) -> Points:
        return self.standing.points[self.place]

    @property
    def doubt(self) -> Flag | None:
        marked = self.standing.marks.get(self.place)
        return marked.doubt if marked else None

    @property
    def is_open(self) -> bool:
        return bool(self.got.is_waiting or self.doubt) and not self.standing.override

    @property
    def mark(self) -> Mark:
        """An empty one, if nothing has been entered."""
        marked = self.standing.marks.get(self.place)
        return marked.mark if marked else Mark(student="", folder="", place=self.place)

    @property
    def verdict(self) -> Verdict:
        assert self.standing.run
        return next(v for v in self.standing.run.verdicts if v.place == self.place)

    @property
    def seen(self) -> str:
        """Changes if the work does, or what it is marked by."""
        assert self.standing.run
        items = [(item.id, item.text, item.points) for item in self.rubric.items]
        work = self.standing.run.folder, self.verdict.sight
        return key([work, self.got.question.points, items])

    @property
    def entered(self) -> dict[str, Any]:
        names = ("ticks", "points", "adjustment", "extra", "comment")
        return {name: getattr(self.mark, name) for name in names}

    @property
    def version(self) -> str:
        return key(self.entered)


@dataclass(frozen=True)
class Class:
    outline: Outline
    standings: list[Standing]
    rubrics: dict[Place, Rubric]  # for every question

    @cached_property
    def scored(self) -> list[Standing]:
        """One for each piece of work: a group is marked once."""
        works: dict[str, Standing] = {}
        # A member whose own score was set by hand must not take the group out of the queue.
        for standing in sorted(self.standings, key=lambda s: s.override is not None):
            if standing.points and standing.run:
                works.setdefault(standing.run.folder, standing)
        return sorted(works.values(), key=lambda standing: standing.student.id)

    @property
    def questions(self) -> list[Question]:
        """Those for a person, and any test whose adjusted mark is in doubt."""
        doubted = {p for s in self.scored for p, marked in s.marks.items() if marked.doubt}
        return [q for q in self.outline.questions if not q.is_automatic or q.place in doubted]

    def answer(self, standing: Standing, place: Place) -> Answer:
        return Answer(standing, place, self.rubrics[place])

    def answers(self, place: Place) -> list[Answer]:
        return [self.answer(standing, place) for standing in self.scored]

    def position(self, standing: Standing) -> int:
        """Of a scored student's work, among `scored`."""
        assert standing.run
        return [other.run and other.run.folder for other in self.scored].index(standing.run.folder)

    def open_answers(self, place: Place, after: Standing | None = None) -> list[Answer]:
        """In the order in which to mark them, going round from the one `after`."""
        answers = self.answers(place)
        if after and after.points:
            at = self.position(after)
            answers = answers[at + 1 :] + answers[:at]
        return [answer for answer in answers if answer.is_open]
