"""Find the master's cells in a submission, whatever its editor did to their metadata."""

import math
from collections import defaultdict
from collections.abc import Sequence

from autograder.core.flags import Flag, Kind
from autograder.homework import code
from autograder.homework.assignment import Assignment, Role, Step
from autograder.homework.notebook import AnotherHomework, Cell

Found = dict[int, list[int]]  # for each step of the master, where its copies are in the submission


def find_copies(master: list[Step], cells: Sequence[Cell]) -> Found:
    """By grade ID or cell ID, else by text, else by the names defined, else by position."""
    found = _by_label(master, cells)
    _add_by_text(master, cells, found)
    unsolved = [i for i, step in enumerate(master) if _may_be_elsewhere(step, cells, found[i])]
    for index, step in enumerate(master):
        found[index] = _true_copies(step, cells, found[index])
    for index in unsolved:
        found[index] = sorted(found[index] + _by_names(index, master, cells, found))
    for index, step in enumerate(master):
        if step.is_code and not step.is_students and not found[index]:
            found[index] = _by_likeness(step, cells, found)
    for index, step in enumerate(master):
        if step.role is Role.ANSWER and not step.asks_for and not found[index]:
            found[index] = _by_position(index, master, cells, found)
    return found


def solves(step: Step, cell: Cell) -> bool:
    return bool(step.asks_for & code.defined(cell.source)) and not is_untouched(step, cell)


def is_untouched(step: Step, cell: Cell) -> bool:
    return code.same(cell.source, step.released)


def likeness(step: Step, cell: Cell) -> float:
    """The share of the released cell's lines that the student's cell has."""
    ours, theirs = ({line for _, line in code.essence(t)} for t in (step.released, cell.source))
    return len(ours & theirs) / len(ours) if ours else float(not theirs)


def _by_label(master: list[Step], cells: Sequence[Cell]) -> Found:
    by_name = {step.name: index for index, step in enumerate(master) if step.name}
    by_id = {step.id: index for index, step in enumerate(master) if step.id}
    found: Found = defaultdict(list)
    for i, cell in enumerate(cells):
        if (index := by_name.get(cell.grade_id, by_id.get(cell.id))) is not None:
            found[index].append(i)
    return found


def _add_by_text(master: list[Step], cells: Sequence[Cell], found: Found) -> None:
    by_text = defaultdict(list)
    for index, step in enumerate(master):
        if step.role is not Role.ANSWER or not _is_bare_stub(step):
            by_text[step.is_code, code.essence(step.released)].append(index)
    for i in _unclaimed(cells, found):
        if alike := by_text.get((cells[i].is_code, code.essence(cells[i].source))):
            index = next((index for index in alike if not found[index]), alike[-1])
            found[index] = sorted([*found[index], i])


def _is_bare_stub(answer: Step) -> bool:
    """Whether it reads like any other unanswered cell."""
    return not answer.asks_for & code.defined(answer.released)


def _may_be_elsewhere(step: Step, cells: Sequence[Cell], copies: list[int]) -> bool:
    """Whether an answer's cell is missing, or one of its copies was left without the answer."""
    runnable = [cells[i] for i in copies if cells[i].is_code]
    return bool(step.asks_for) and not (runnable and all(solves(step, c) for c in runnable))


def _true_copies(step: Step, cells: Sequence[Cell], copies: list[int]) -> list[int]:
    """Leave out copies that were made Raw or Markdown, or that were reused for something else."""
    if not step.is_code:
        return copies
    copies = [i for i in copies if cells[i].is_code] or copies
    if step.asks_for:
        return [i for i in copies if step.asks_for & code.defined(cells[i].source)] or copies
    if step.role is Role.ANSWER:
        return copies
    return [i for i in copies if likeness(step, cells[i]) >= 0.5] or copies


def _unclaimed(cells: Sequence[Cell], found: Found) -> list[int]:
    return sorted(set(range(len(cells))).difference(*found.values()))


def _by_names(index: int, master: list[Step], cells: Sequence[Cell], found: Found) -> list[int]:
    step = master[index]
    is_asked_twice = any(step.asks_for & other.asks_for for other in master if other is not step)
    if is_asked_twice and found[index]:
        return []  # a definition elsewhere is more likely to belong to the other question
    solving = [i for i in _unclaimed(cells, found) if cells[i].is_code and solves(step, cells[i])]
    # A variable is often changed again further down, so only its first cell is the answer.
    return solving[:1] if is_asked_twice or _is_bare_stub(step) else solving


def _by_likeness(step: Step, cells: Sequence[Cell], found: Found) -> list[int]:
    """A test or given cell that has lost its labels, and in which the student has typed."""
    if len(code.essence(step.released)) < 2:
        return []
    unclaimed = (i for i in _unclaimed(cells, found) if cells[i].is_code)
    return [i for i in unclaimed if likeness(step, cells[i]) > 0.7][:1]


def _by_position(index: int, master: list[Step], cells: Sequence[Cell], found: Found) -> list[int]:
    """The first unclaimed cell of the right type between the step's neighbours in the master.

    If there is none, because the neighbours were moved, the first between the nearest answers.
    """
    places = {j: copies[-1] for j, copies in found.items() if copies}
    answers = {j: place for j, place in places.items() if master[j].role is Role.ANSWER}
    unmoved = answers | {j: place for j, place in places.items() if _is_between(answers, j, place)}
    is_code = master[index].is_code
    fitting = [i for i in _unclaimed(cells, found) if cells[i].is_code == is_code]
    if is_code:  # a cell that completes an earlier answer belongs to that answer
        wanted = _wanted_by_answers(master[:index], cells, found)
        fitting = [i for i in fitting if not wanted & code.defined(cells[i].source)]
    return [i for marks in (unmoved, answers) for i in fitting if _is_between(marks, index, i)][:1]


def _is_between(places: dict[int, int], index: int, i: int) -> bool:
    """Whether cell i stands between the nearest of these steps on either side of step `index`."""
    above = max((j for j in places if j < index), default=-1)
    below = min((j for j in places if j > index), default=-1)
    return places.get(above, -1) < i < places.get(below, math.inf)


def _wanted_by_answers(steps: list[Step], cells: Sequence[Cell], found: Found) -> frozenset[str]:
    """The names that these steps ask for, and those that their answers use but none defines."""
    answers = [cells[i].source for j, step in enumerate(steps) if step.asks_for for i in found[j]]
    given = [step.visible_code for step in steps if step.role is Role.GIVEN]
    lacking = code.union(map(code.needed, answers)) - code.union(map(code.defined, answers + given))
    return lacking | code.union(step.asks_for for step in steps)


def doubts_about(assignment: Assignment, cells: Sequence[Cell], found: Found) -> list[Flag]:
    """Flag a notebook in which few answers were found, and refuse one of another homework."""
    asked = {i: step for i, step in enumerate(assignment.steps) if step.asks_for}
    names = code.union(code.defined(cell.source) for cell in cells if cell.is_code)
    present = [i for i, step in asked.items() if step.asks_for & names]
    labelled = [i for i in asked if found[i]]
    known = {step.name for step in assignment.steps}
    foreign = {cell.grade_id for cell in cells if cell.is_answer} - known
    recognised = len({*present, *labelled}) if asked else sum(map(bool, found.values()))
    own = len(present) if asked else len({cell.grade_id for cell in cells} & known - {""})
    if not recognised or (2 * len(present) < max(len(asked), 1) and len(foreign) > own):
        raise AnotherHomework(f"is not {assignment.name}: its answer cells are not that homework's")
    if 2 * recognised < len(asked):
        return [Flag(Kind.FEW_ANSWERS, detail=f"{recognised} of the {len(asked)}")]
    return []
