"""What stands on a paper and on its key, in Markdown, whichever format it is then printed in."""

import hashlib
import math
import re
import string
from dataclasses import dataclass

from patrec.practice.parts import LETTERS, Part
from patrec.practice.problems import Problem
from patrec.practice.writing import in_words
from patrec.publish.exam.answers import real_mistakes, typeset
from patrec.publish.exam.choosing import Question, apportion

MM_PER_MINUTE, LEAST_ROOM, MOST_ROOM = 8, 35, 150
RULES = (
    "Answer every problem in the space below it. Show each step: a right method earns points even "
    "if the result is wrong. Give fractions, or decimals with three significant figures. You may "
    "use a calculator."
)
MARKING = (
    "Each step carries the points beside it. Give them for any other right method too. Take off "
    "points for a slip once only: a later step that follows rightly from it keeps its points. "
    "Accept a result within 1%, or one above 0.1 that is right to two decimals."
)
_ALSO = {
    "line": "or any non-zero multiple",
    "direction": "or any positive multiple",
    "members": "in any order",
    "groups": "in any order",
}


@dataclass(frozen=True)
class Section:
    text: str
    room: int = 0  # millimetres left empty below it, on the same page


@dataclass(frozen=True)
class Document:
    title: str  # plain text
    footer: str
    sections: list[Section]


def paper_and_key(
    title: str, minutes: int, questions: list[Question], version: int, seed: int
) -> tuple[Document, Document]:
    problems = [question.version(version) for question in questions]
    # A key that is used with another paper gives wrong grades, so both show the same code.
    content = repr([(q.points, statement(p)) for q, p in zip(questions, problems)])
    code = hashlib.sha256(content.encode()).hexdigest()[:6]
    name = f"Version {string.ascii_uppercase[version]}, paper {code}"
    total = sum(question.points for question in questions)
    facts = f"{name}. {minutes} minutes. {len(questions)} problems, {total} points."
    blank = "\\_" * 26
    paper = [Section(f"{facts}\n\nName: {blank} Student ID: {blank}\n\n{_grid(questions)}{RULES}")]
    key = [Section(f"{facts} **Keep this key and its seed, {seed}, secret.**\n\n{MARKING}")]
    for number, (question, problem) in enumerate(zip(questions, problems), start=1):
        heading = f"## Problem {number} ({_points(question.points)})\n\n"
        paper.append(Section(heading + statement(problem), _room(question, problem)))
        key.append(Section(f"{heading}{_source(question, problem)}\n\n{statement(problem)}"))
        key += map(Section, _solution(question, problem))
    return Document(title, name, paper), Document(f"{title}: key", f"Key. {name}", key)


def _points(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"


def _grid(questions: list[Question]) -> str:
    """The table in which the examiner adds up, in rows that fit the page."""
    cells = [(str(number), str(q.points)) for number, q in enumerate(questions, start=1)]
    cells.append(("Total", str(sum(question.points for question in questions))))
    width = -(-len(cells) // -(-len(cells) // 18))
    tables = []
    for start in range(0, len(cells), width):
        numbers, points = zip(*cells[start : start + width])
        rows = [["Problem", *numbers], [":-:"] * (1 + len(numbers)), ["Points", *points]]
        rows.append(["Earned", *[" "] * len(numbers)])
        tables.append("".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n")
    return "".join(tables)


def label(problem: Problem, part: Part) -> str:
    """Such as "(b) ". A part that is alone needs none."""
    index = [each.name for each in problem.parts].index(part.name)
    return f"({string.ascii_lowercase[index]}) " if len(problem.parts) > 1 else ""


def asked(problem: Problem, part: Part) -> str:
    """What one part wants, with its options."""
    verb = "Choose" if part.form == "choice" else "Give"
    wanted = part.asks if re.match(r"(?i)(is|are|does|do|will|can)\b", part.asks) else ""
    line = f"{wanted[:1].upper()}{wanted[1:].rstrip('?')}?" if wanted else f"{verb} {part.asks}."
    if part.form in ("line", "direction"):
        line += f" Any {'non-zero' if part.form == 'line' else 'positive'} multiple will do."
    options = [f"**{letter}.** {option}" for letter, option in zip(LETTERS, part.options)]
    return "\n\n".join([label(problem, part) + line, *options])


def statement(problem: Problem) -> str:
    return "\n\n".join([problem.text.strip(), *(asked(problem, part) for part in problem.parts)])


def _is_choice_only(problem: Problem) -> bool:
    return all(part.form == "choice" for part in problem.parts)


def _room(question: Question, problem: Problem) -> int:
    if question.kind.concept and _is_choice_only(problem):
        return 8
    return min(max(MM_PER_MINUTE * question.kind.minutes, LEAST_ROOM), MOST_ROOM)


def _source(question: Question, problem: Problem) -> str:
    kind = question.kind
    return (
        f"*{kind.title}.* `{kind.name}`, about {kind.minutes} minutes. "
        f"Lecture {question.lecture}, “{problem.section}”."
    )


def step_points(question: Question, problem: Problem) -> list[float]:
    """Each step gets something. More arithmetic earns more, though not in proportion."""
    count = len(problem.steps)
    unit = next((unit for unit in (0.5, 0.25) if count * unit <= question.points), 0.1)
    work = [math.sqrt(len(re.findall(r"(?<![_^])\d[\d.]*", step))) for step in problem.steps]
    extra = apportion(round(question.points / unit) - count, work)
    return [round(unit * (1 + more), 2) for more in extra]


def _solution(question: Question, problem: Problem) -> list[str]:
    answers = [label(problem, part) + _answer(problem, part) for part in problem.parts]
    sections = [f"> **Answer.** {'; '.join(answers)}"]
    if question.kind.concept and _is_choice_only(problem):
        each = " Each part has an equal share." if len(problem.parts) > 1 else ""
        return [*sections, f"The letter alone earns the points.{each} {' '.join(problem.steps)}"]
    for number, (step, points) in enumerate(zip(problem.steps, step_points(question, problem))):
        sections.append(f"**Step {number + 1} ({_points(points)}).** {step}")
    mistakes = [
        f"- {label(problem, part)}{typeset(part, mistake.rows)}: {mistake.sentence}"
        for part in problem.parts
        for mistake in real_mistakes(part)
    ]
    heading = "*Usual wrong answers, and what to tell the student:*\n"
    return sections + ["\n".join([heading, *mistakes])] * bool(mistakes)


def _answer(problem: Problem, part: Part) -> str:
    also = _ALSO.get(part.form, "")
    if part.scales_with:
        other = next(each for each in problem.parts if each.name == part.scales_with)
        also = f"times the multiple that was used in {label(problem, other).strip()}"
    elif part.shape.endswith("in any order"):
        also = "in any order"
    elif len(part.right) > 1:
        also = "also right: " + in_words(typeset(part, other.rows) for other in part.right[1:])
    return typeset(part, part.right[0].rows) + (f" ({also})" if also else "")
