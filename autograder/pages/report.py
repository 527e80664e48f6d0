"""One page about a whole class, for the instructor."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.core.outline import Group, Outline, Place, Question
from autograder.core.safe_paths import replacing
from autograder.homework.notebook import Cell
from autograder.pages import similarity
from autograder.pages.rendering import templates
from autograder.pages.similarity import CODE, PROSE, REFERENCE, Kind, Pair
from autograder.scoring.wording import FURTHER_UP
from autograder.store.attempts import Attempts
from autograder.store.sights import answer_to, is_own
from autograder.store.standing import Standing

BANDS = 10
FAILURES_SHOWN = 15
PAIRS_SHOWN = 40  # side by side; the rest are only named

Work = dict[Kind, dict[str, list[str]]]  # the text of each author's cells
Blank = set[tuple[str, Place]]  # each student with each question that they left as it was released


@dataclass(frozen=True)
class Tally:
    """How the class did on a question, or on a part of one."""

    points: float
    scores: list[float]  # of those who are not waiting for a marker
    unanswered: int

    @property
    def pass_rate(self) -> float:
        return statistics.fmean(score >= self.points for score in self.scores)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def mean_share(self) -> float:
        return min(self.mean / self.points, 1) if self.points else 0


@dataclass(frozen=True)
class Distribution:
    title: str
    scores: list[float]
    most: float

    @property
    def counts(self) -> list[int]:
        """In tenths of the maximum. The last band takes full marks and extra credit."""
        bands = (int(round(BANDS * score / (self.most or 1), 9)) for score in self.scores)
        counted = Counter(max(0, min(band, BANDS - 1)) for band in bands)
        return [counted[band] for band in range(BANDS)]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)


@dataclass(frozen=True)
class Earlier:
    """What the students of other terms handed in, and what they were given."""

    cells: dict[str, list[Cell]]  # by a name that tells their term and ID
    released: list[str]


def write(
    path: Path, attempts: Attempts, outline: Outline, class_: list[Standing], earlier: Earlier
) -> list[Pair]:
    scored = [standing for standing in class_ if standing.points]
    # A group's work is compared once, under its first member's ID.
    authors = [s for s in scored if all(s.student.id < other for other in s.team)]
    work, blank = _read(attempts, outline, authors)
    for author, cells in earlier.cells.items():
        work[CODE][author] = [cell.source for cell in cells if cell.is_code]
        work[PROSE][author] = [cell.source for cell in cells if not cell.is_code]
    released = [*outline.released, *earlier.released]
    comparisons = [similarity.Comparison(kind, work[kind], released) for kind in work]
    pairs = [pair for each in comparisons for pair in each.pairs(earlier.cells.keys())]
    pairs.sort(key=lambda pair: -pair.share)
    page = templates.get_template("report.html").render(
        outline=outline,
        statuses=Counter(standing.status for standing in class_),
        waiting=sum(bool(standing.waiting) for standing in class_),
        names={standing.student.id: standing.student.name for standing in class_},
        distributions=_distributions(class_),
        questions=[(group, *_tallies(group, scored, blank)) for group in outline.groups],
        failures=_failures(outline, scored, blank).most_common(FAILURES_SHOWN),
        attention=[(standing, why) for standing in class_ if (why := _concerns(standing))],
        like_the_reference={
            c.kind.name: [name for name in c.like_the_reference() if name not in earlier.cells]
            for c in comparisons
        },
        earlier=len(earlier.cells),
        uncompared=[s.student.id for s in authors if s.student.id not in work[CODE]],
        shown=[(pair, _side_by_side(pair, work)) for pair in pairs[:PAIRS_SHOWN]],
        named=pairs[PAIRS_SHOWN:],
    )
    with replacing(path) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="replace")
    return pairs


def _distributions(class_: Sequence[Standing]) -> list[Distribution]:
    automatic = [s.auto_score for s in class_ if s.auto_score is not None]
    complete = [s.score for s in class_ if s.score is not None and not s.waiting]
    found = [Distribution("Automatic points", automatic, class_[0].auto_max)]
    if complete and complete != automatic:
        found.append(Distribution("Totals, where marking is done", complete, class_[0].max_score))
    return found


def _tallies(group: Group, scored: Sequence[Standing], blank: Blank) -> tuple[Tally, list[Tally]]:
    """For the whole question, and for each part."""

    def tally(parts: list[Question]) -> Tally:
        results = ([standing.points[part.place] for part in parts] for standing in scored)
        done = (own for own in results if not any(got.is_waiting for got in own))
        return Tally(
            points=sum(part.points for part in parts),
            scores=[sum(got.score for got in own) for own in done],
            unanswered=sum((s.student.id, parts[0].place) in blank for s in scored),
        )

    return tally(group.parts), [tally([part]) for part in group.parts]


def _failures(
    outline: Outline, scored: Sequence[Standing], blank: Blank
) -> Counter[tuple[str, str]]:
    """One mistake is one row, whichever line of a student's code it was on.

    What was not answered is no mistake. Nor is a failure that only follows from an earlier one.
    """
    return Counter(
        (outline.title(place), got.failure.partition(", at line ")[0])
        for standing in scored
        for place, got in standing.points.items()
        if got.failure and (standing.student.id, place) not in blank
        if not got.failure.startswith(FURTHER_UP)
    )


def _concerns(standing: Standing) -> list[str]:
    if standing.status == "missing":
        return ["handed in nothing"]
    concerns = standing.notes if standing.status != "graded" else []
    if standing.auto_score is not None and standing.auto_score < standing.auto_max / 2:
        return [*concerns, "has under half of the automatic points"]
    return concerns


def _read(attempts: Attempts, outline: Outline, authors: Sequence[Standing]) -> tuple[Work, Blank]:
    work: Work = {CODE: {}, PROSE: {}}
    blank: Blank = set()
    for standing in authors:
        assert standing.run
        notebooks = attempts.as_run(standing.run.folder, outline.notebooks)
        places = _unanswered(outline, standing, notebooks)
        blank |= {(s, place) for s in (standing.student.id, *standing.team) for place in places}
        if notebooks:
            own = [c for notebook in notebooks.values() for c in notebook["cells"] if is_own(c)]
            for kind, cell_type in [(CODE, "code"), (PROSE, "markdown")]:
                texts = ("".join(c["source"]) for c in own if c["cell_type"] == cell_type)
                work[kind][standing.student.id] = list(texts)
    work[CODE][REFERENCE] = outline.solution_code
    work[PROSE][REFERENCE] = outline.solution_prose
    return work, blank


def _unanswered(outline: Outline, standing: Standing, notebooks: dict[str, Any]) -> list[Place]:
    def is_untouched(place: Place) -> bool:
        cells = notebooks[place.notebook]["cells"] if place.notebook in notebooks else []
        return all("".join(cell["source"]) in outline.released for cell in answer_to(cells, place))

    lost = (place for place, got in standing.points.items() if got.automatic == got.score == 0)
    return list(filter(is_untouched, lost))


def _side_by_side(pair: Pair, work: Work) -> dict[str, list[list[tuple[str, bool]]]]:
    """For each of the two, the cells that hold evidence."""
    sides = {}
    for author in (pair.one, pair.other):
        cells = (similarity.marked_lines(pair, cell) for cell in work[pair.kind][author])
        sides[author] = [lines for lines in cells if any(is_shared for _, is_shared in lines)]
    return sides
