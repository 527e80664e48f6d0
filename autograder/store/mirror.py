"""nbgrader's tables, as a view of the ledger that stock tools can read and a marker can write in.

A table of ours holds what was last put in that view. Where the two now differ, a person has entered
something, and it was about the work that was shown then.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import sqlalchemy as sql
from nbgrader import api
from sqlalchemy.orm import Session

from autograder.core.outline import Place
from autograder.core.settings import Settings
from autograder.store.facts import Mark, Person, Sight, Verdict
from autograder.store.ledger import Ledger, converter
from autograder.store.standing import Standing

SHOWN = sql.Table(
    "autograder_shown",
    sql.MetaData(),
    sql.Column("submitted_notebook", sql.Text, primary_key=True),  # nbgrader's ID for it
    sql.Column("shown", sql.Text, nullable=False),  # JSON
)
# The tables are used directly: nbgrader's classes work out many sums for every row that they load.
GRADES, COMMENTS, CELLS = api.Grade.__table__, api.Comment.__table__, api.BaseCell.__table__
NOTEBOOKS, ASSIGNMENTS = api.Notebook.__table__, api.Assignment.__table__
PARTS, SUBMISSIONS = api.SubmittedNotebook.__table__, api.SubmittedAssignment.__table__


@dataclass(frozen=True)
class Entered:
    """What a person can change in one cell."""

    points: float | None = None
    extra: float | None = None
    comment: str = ""


@dataclass(frozen=True)
class ShownCell:
    entered: Entered = Entered()
    sight: Sight = Sight()
    is_doubted: bool = False  # saving it again, even unchanged, confirms it


@dataclass(frozen=True)
class Shown:
    folder: str
    cells: dict[str, ShownCell] = field(default_factory=dict)


@dataclass
class Part:
    """One student's rows for one notebook. Grades and comments are by the name of their cell."""

    id: str
    submission: str
    student: str
    notebook: str
    shown: Shown | None = None
    grades: dict[str, Any] = field(default_factory=dict)
    comments: dict[str, Any] = field(default_factory=dict)

    def entered(self, cell: str) -> Entered:
        grade, comment = self.grades.get(cell), self.comments.get(cell)
        points, extra = (grade.manual_score, grade.extra_credit) if grade else (None, None)
        return Entered(points, extra, (comment.manual_comment or "") if comment else "")

    def changes(self, shown: Shown) -> dict[str, ShownCell]:
        changed = {}
        for name in sorted({*self.grades, *self.comments}):
            before, now = shown.cells.get(name, ShownCell()), self.entered(name)
            grade = self.grades.get(name)
            is_confirmed = before.is_doubted and grade and not grade.needs_manual_grade
            if now != before.entered or is_confirmed:
                changed[name] = ShownCell(now, before.sight)
        return changed

    def shown_row(self) -> dict[str, str]:
        text = json.dumps(converter.unstructure(self.shown))
        return {"submitted_notebook": self.id, "shown": text}


class Mirror:
    """One homework's rows, for some students or for all. It lasts for one transaction."""

    def __init__(self, session: Session, homework: str, students: Collection[str] | None) -> None:
        self.session, self.homework = session, homework
        ours = [ASSIGNMENTS.c.name == homework]
        query = sql.select(NOTEBOOKS).join(ASSIGNMENTS).where(*ours)
        self.notebooks = {row.name: row for row in session.execute(query)}
        self.worth = dict(self._worth())
        ours += [] if students is None else [SUBMISSIONS.c.student_id.in_(students)]
        joined = PARTS.join(SUBMISSIONS).join(NOTEBOOKS, PARTS.c.notebook_id == NOTEBOOKS.c.id)
        joined = joined.join(ASSIGNMENTS, NOTEBOOKS.c.assignment_id == ASSIGNMENTS.c.id)
        columns = PARTS.c.id, SUBMISSIONS.c.id, SUBMISSIONS.c.student_id, NOTEBOOKS.c.name
        query = sql.select(*columns).select_from(joined).where(*ours)
        parts = {row[0]: Part(*row) for row in session.execute(query)}
        ids = query.with_only_columns(PARTS.c.id)
        for row in session.execute(SHOWN.select().where(SHOWN.c.submitted_notebook.in_(ids))):
            parts[row[0]].shown = converter.structure(json.loads(row.shown), Shown)
        for table, name in (GRADES, "grades"), (COMMENTS, "comments"):
            rows = sql.select(table, CELLS.c.name).join(CELLS).where(table.c.notebook_id.in_(ids))
            for row in session.execute(rows):
                getattr(parts[row.notebook_id], name)[row.name] = row
        self.parts = {(part.student, part.notebook): part for part in parts.values()}

    def _worth(self) -> Iterator[tuple[Place, float]]:
        for name, notebook in self.notebooks.items():
            for kind in (api.GradeCell, api.TaskCell):
                query = sql.select(kind.name, kind.max_score).where(kind.notebook_id == notebook.id)
                yield from ((Place(name, c), worth) for c, worth in self.session.execute(query))

    def take_in(self, ledger: Ledger) -> None:
        """Add to the ledger what people have entered since the view was last written or read."""
        marks = []
        for part in self.parts.values():
            student = ledger.course.renamed.get(part.student, part.student)
            shown = part.shown or _before_our_time(ledger, student)
            if shown and (changed := part.changes(shown)):
                part.shown = replace(shown, cells=shown.cells | changed)
                self.session.execute(SHOWN.insert().prefix_with("OR REPLACE"), part.shown_row())
                marks += [
                    self.mark(student, shown.folder, Place(part.notebook, name), cell)
                    for name, cell in changed.items()
                ]
        ledger.add(*_with_disputes(marks))

    def mark(self, student: str, folder: str, place: Place, cell: ShownCell) -> Mark:
        return Mark(
            student=student,
            folder=folder,
            place=place,
            sight=cell.sight,
            points=cell.entered.points,
            extra=cell.entered.extra,
            comment=cell.entered.comment,
            out_of=self.worth.get(place),
        )

    def show(self, standings: Sequence[Standing], settings: Settings) -> None:
        """Call it only after `take_in`, since it writes over what people have entered."""
        cells = {name: self._cells(notebook.id) for name, notebook in self.notebooks.items()}
        rows: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        for standing in standings if self.notebooks else ():
            for part in self._parts_of(standing, settings):
                self._show(part, standing, cells[part.notebook], rows)
        for table, changed in rows.items():
            if changed:
                self.session.execute(table.insert().prefix_with("OR REPLACE"), changed)

    def _cells(self, notebook: str) -> list[Any]:
        query = sql.select(CELLS).where(CELLS.c.notebook_id == notebook)
        return list(self.session.execute(query))

    def _parts_of(self, standing: Standing, settings: Settings) -> Iterator[Part]:
        student, hand_in = standing.student, standing.hand_in
        time = None
        if hand_in and hand_in.time:
            time = settings.in_utc(hand_in.time).replace(tzinfo=None)
        assignment = next(iter(self.notebooks.values())).assignment_id
        theirs = SUBMISSIONS.c.student_id == student.id, SUBMISSIONS.c.assignment_id == assignment
        row = self.session.execute(SUBMISSIONS.select().where(*theirs)).first()
        submission = row.id if row else api.new_uuid()
        if row is None:
            self._enrol(student)
            values = {"student_id": student.id, "assignment_id": assignment, "timestamp": time}
            self.session.execute(SUBMISSIONS.insert().values(id=submission, **values))
        elif row.timestamp != time:
            self.session.execute(SUBMISSIONS.update().where(*theirs).values(timestamp=time))
        for name, notebook in self.notebooks.items():
            if (part := self.parts.get((student.id, name))) is None:
                part = Part(api.new_uuid(), submission, student.id, name)
                values = {"assignment_id": submission, "notebook_id": notebook.id, "flagged": False}
                self.session.execute(PARTS.insert().values(id=part.id, **values))
            yield part

    def _enrol(self, person: Person) -> None:
        table = api.Student.__table__
        # The formgrader shows a name only if it has both parts, and does not escape it.
        name = re.sub(r"[<>&\"]", "", person.name)
        names = {"last_name": name, "first_name": person.id} if name else {}
        self.session.execute(table.insert().prefix_with("OR IGNORE").values(id=person.id, **names))

    def _show(self, part: Part, standing: Standing, cells: list[Any], rows: Any) -> None:
        verdicts = {v.place: v for v in standing.run.verdicts} if standing.run else {}
        shown = Shown(standing.folder)
        can_have_comments = {cell.name for cell in cells if cell.type != "GradeCell"}
        for cell in cells:
            place = Place(part.notebook, cell.name)
            verdict, marked = verdicts.get(place, Verdict(place=place)), standing.marks.get(place)
            entered = Entered()
            if marked:
                comment = marked.mark.comment if cell.name in can_have_comments else ""
                entered = Entered(marked.mark.points, marked.mark.extra, comment)
            is_doubted = bool(marked and marked.doubt and place in self.worth)
            shown.cells[cell.name] = ShownCell(entered, verdict.sight, is_doubted)
            if cell.type != "SolutionCell":
                automatic = (
                    standing.points[place].automatic if place in standing.points else verdict.points
                )
                is_open = is_doubted or (automatic is None and entered.points is None)
                values = {"auto_score": automatic, "manual_score": entered.points}
                values |= {"extra_credit": entered.extra, "needs_manual_grade": is_open}
                rows[GRADES] += _changed(part.grades.get(cell.name), part, cell, values)
            if cell.type != "GradeCell":
                is_unanswered = verdict.is_blank and not (standing.run and standing.run.documents)
                texts = {"auto_comment": "No response." if is_unanswered else None}
                texts["manual_comment"] = entered.comment or None
                rows[COMMENTS] += _changed(part.comments.get(cell.name), part, cell, texts)
        if shown != part.shown:
            part.shown = shown
            rows[SHOWN].append(part.shown_row())

    def remove(self, students: Collection[str]) -> None:
        for part in (part for part in self.parts.values() if part.student in students):
            for table in (GRADES, COMMENTS):
                self.session.execute(table.delete().where(table.c.notebook_id == part.id))
            self.session.execute(SHOWN.delete().where(SHOWN.c.submitted_notebook == part.id))
            self.session.execute(PARTS.delete().where(PARTS.c.id == part.id))
            self.session.execute(SUBMISSIONS.delete().where(SUBMISSIONS.c.id == part.submission))


def is_in_view(ledger: Ledger, standing: Standing) -> bool:
    """Until some of a student's work has been run, their rows and files are stock nbgrader's."""
    return any(version.folder in ledger.history.runs for version in standing.versions)


def _before_our_time(ledger: Ledger, student: str) -> Shown | None:
    """Marks in rows that we never wrote are about what stock nbgrader found in submitted/."""
    seen = ledger.history.hand_ins.get(student, [])
    if not any(hand_in.folder in ledger.history.runs for hand_in in seen):
        return None
    return Shown(seen[0].folder if seen[0].submitted_as else "")


def _with_disputes(marks: list[Mark]) -> list[Mark]:
    """A group's work has rows for each member, and a marker may have used several of them."""
    merged: dict[tuple[str, Place], Mark] = {}
    for mark in marks:
        key = mark.folder or mark.student, mark.place
        if other := merged.get(key):
            comments = dict.fromkeys(filter(None, [other.comment, mark.comment]))
            pairs = (other.points, mark.points), (other.extra, mark.extra)
            points, extra = (old if new is None else new for old, new in pairs)
            differ = any(None not in pair and pair[0] != pair[1] for pair in pairs)
            mark = replace(mark, points=points, extra=extra, comment="\n\n".join(comments))
            mark = replace(mark, is_disputed=differ or other.is_disputed)
        merged[key] = mark
    return list(merged.values())


def _changed(row: Any, part: Part, cell: Any, values: dict[str, Any]) -> list[dict[str, Any]]:
    """The row to write, unless the table has it already."""
    if row and all(getattr(row, column) == value for column, value in values.items()):
        return []
    id_ = row.id if row else api.new_uuid()
    return [{"id": id_, "notebook_id": part.id, "cell_id": cell.id, **values}]
