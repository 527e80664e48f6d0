"""The final grade: the homeworks and the instructor's own marks, weighted, as a percentage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from autograder.core import settings
from autograder.core.course import Course
from autograder.core.errors import UserError
from autograder.core.outline import Outline
from autograder.core.student import Student
from autograder.homework.master import load
from autograder.sheets.columns import read_layout
from autograder.sheets.filling import fill_sheet
from autograder.sheets.grade_column import FINAL_GRADE
from autograder.sheets.own_marks import NoMark, read_marks
from autograder.sheets.tables import Value, write_table
from autograder.store import people
from autograder.store.standing import Standing
from autograder.workflows.book import opened
from autograder.workflows.export import Blank, Exported, check_table, unsettled


@dataclass(frozen=True, kw_only=True)
class TermRequest:
    output: Path
    marks: Sequence[Path] = ()
    sheet: Path | None = None
    column: str | None = None
    is_missing_zero: bool = False


@dataclass(frozen=True)
class Earned:
    score: float
    remarks: Sequence[str] = ()


@dataclass(frozen=True)
class Component:
    """A homework, or a column of the instructor's marks."""

    name: str
    share: float  # its fraction of the final grade
    out_of: float
    results: Mapping[str, Earned | Blank]  # for every student


def write_term(course: Course, request: TermRequest) -> Exported:
    check_table(course, request.output, request.sheet, request.column, request.marks)
    chosen, exported = settings.load(course), Exported(0, [])
    homework_shares, mark_shares = _shares(course, chosen, request)
    shares = [*homework_shares.items(), *mark_shares.items()]
    exported.notes.append("Weights: " + ", ".join(f"{name} {share:.1%}" for name, share in shares))
    students, components = _homeworks(course, homework_shares, request, exported.notes)
    counted = {title: chosen.final.marks[title] for title in mark_shares}
    for title, marks in read_marks(request.marks, counted, students, exported.notes).items():
        results = {id_: _own_result(title, id_, mark) for id_, mark in marks.items()}
        components.append(Component(title, mark_shares[title], counted[title].out_of, results))
    totals = {student: _total(components, student.id) for student in students}
    exported.written = sum(total is not None for total in totals.values())
    exported.blanks = [r for c in components for r in c.results.values() if isinstance(r, Blank)]
    exported.blanks.sort(key=lambda blank: blank.student)
    if request.sheet:
        _fill(request.sheet, request, totals, exported)
    else:
        header = ["student_id", "name", *(c.name for c in components), "total", "notes"]
        write_table(request.output, header, (_row(s, components, totals[s]) for s in students))
    exported.notes = list(dict.fromkeys(exported.notes))
    return exported


def _shares(
    course: Course, chosen: settings.Settings, request: TermRequest
) -> tuple[dict[str, float], dict[str, float]]:
    """The homeworks that count and the marks that count, each with its fraction of the total."""
    weights = {name: chosen.schedule(name).weight for name in course.require_homeworks()}
    if not any(weights.values()) or not chosen.final.homework:
        raise UserError(f"Every weight in {settings.FILE} is 0. Give some homework a weight.")
    marks = {title: each.weight for title, each in chosen.final.marks.items() if each.weight}
    if marks and not request.marks:
        raise UserError(f"{settings.FILE} counts {', '.join(marks)}. Give the sheet with --marks.")
    if request.marks and not marks:
        raise UserError(
            f"Say in {settings.FILE} which of your marks count: `homework = 40` under "
            f"[{settings.FINAL}], and lines such as `Exam = {{ weight = 60, out_of = 100 }}` "
            f"under [{settings.FINAL}.marks]."
        )
    whole = chosen.final.homework + sum(marks.values())
    scale = chosen.final.homework / whole / sum(weights.values())
    return (
        {homework: weight * scale for homework, weight in weights.items() if weight},
        {title: weight / whole for title, weight in marks.items()},
    )


def _homeworks(
    course: Course, shares: dict[str, float], request: TermRequest, notes: list[str]
) -> tuple[list[Student], list[Component]]:
    """Everyone who is in any of these homeworks, and their results."""
    outlines = [load(course, homework).outline for homework in shares]
    students: dict[str, Student] = {}
    classes = [_class(course, outline, students, notes) for outline in outlines]
    ids, components = sorted(students), []
    for outline, class_ in zip(outlines, classes):
        absent = [id_ for id_ in ids if _is_missing(class_.get(id_))]
        if absent and request.is_missing_zero:
            notes.append(f"Missing in {outline.name}, so counted as 0: {', '.join(absent)}")
        results = {i: _result(outline, i, class_.get(i), request.is_missing_zero) for i in ids}
        components.append(Component(outline.name, shares[outline.name], outline.max_score, results))
    return [students[id_] for id_ in ids], components


def _class(
    course: Course, outline: Outline, students: dict[str, Student], notes: list[str]
) -> dict[str, Standing]:
    homework = outline.name
    with opened(course, outline) as book:
        book.check_settings()
        class_ = {standing.student.id: standing for standing in book.standings()}
        # Moodle's participant numbers belong to one assignment, and would mislead elsewhere.
        students |= {i: replace(people.as_student(book.ledger, i), moodle_id="") for i in class_}
    notes += book.notes
    if not any(standing.score is not None and standing.max_score for standing in class_.values()):
        raise UserError(
            f"{homework} has no scores. Run `patrec grade {homework}`, or leave it out of the "
            f"total with a weight of 0 in {settings.FILE}."
        )
    return class_


def _is_missing(standing: Standing | None) -> bool:
    return standing is None or standing.status == "missing"


def _result(
    outline: Outline, student: str, standing: Standing | None, is_missing_zero: bool
) -> Earned | Blank:
    homework = outline.name
    if standing is None or _is_missing(standing):
        if is_missing_zero:
            return Earned(0, ["missing: counted as 0"])
        return Blank(student, f"{homework} missing", "grade it, or add --missing-as-zero")
    if blank := unsettled(outline, standing):
        return Blank(student, f"{homework} {blank.why}", blank.next_step)
    return Earned(standing.score or 0, standing.notes)


def _own_result(title: str, student: str, mark: float | NoMark) -> Earned | Blank:
    if isinstance(mark, NoMark):
        return Blank(student, f"{title} {mark.why}", "enter a number in your sheet of marks")
    return Earned(mark)


def _total(components: Sequence[Component], student: str) -> float | None:
    total = 0.0
    for component in components:
        if isinstance(result := component.results[student], Blank):
            return None
        total += 100 * component.share * result.score / component.out_of
    # A half is rounded up, as a spreadsheet does it, whatever the last binary digits are.
    return float(Decimal(f"{total:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))


def _row(student: Student, components: Sequence[Component], total: float | None) -> list[Value]:
    scores: list[Value] = []
    notes = []
    for component in components:
        if isinstance(result := component.results[student.id], Blank):
            scores.append(None)
            notes.append(result.why)
        else:
            scores.append(result.score)
            notes += [f"{component.name} {remark}" for remark in result.remarks]
    return [student.id, student.name, *scores, total, "; ".join(notes)]


def _fill(
    sheet: Path, request: TermRequest, totals: Mapping[Student, float | None], out: Exported
) -> None:
    filled = fill_sheet(
        read_layout(sheet), request.output, FINAL_GRADE, totals, 100, request.column
    )
    out.written = filled.written
    out.notes += filled.notes
    out.blanks += [
        Blank(student.id, "has no row in the sheet", "enter this one by hand")
        for student in filled.unmatched
        if totals[student] is not None
    ]
    out.blanks += [
        Blank(row.id, "is in the sheet, but not in the course", "grade with them on the roster")
        for row in filled.strangers
    ]
