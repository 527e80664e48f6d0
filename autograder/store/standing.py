"""Where each student stands, worked out from the ledger, the master and course.toml alone."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from autograder.core.flags import Flag, Kind
from autograder.core.outline import Outline, Place, Question
from autograder.core.settings import Settings
from autograder.store import groups
from autograder.store.facts import Acceptance, HandIn, Override, Person, Run, Verdict
from autograder.store.history import History
from autograder.store.lateness import Evidence, Lateness, lateness
from autograder.store.marks import Marked, Marks
from autograder.store.versions import Counting, counting

Status = Literal["graded", "review", "ungraded", "missing"]


@dataclass(frozen=True)
class Points:
    """One student's result on one question."""

    question: Question
    automatic: float | None  # None where only a person can say
    score: float  # a person's mark if there is one, plus extra credit
    failure: str = ""
    is_by_a_person: bool = False
    is_waiting: bool = False


@dataclass(frozen=True, kw_only=True)
class Standing:
    student: Person
    status: Status
    auto_max: float
    max_score: float
    score: float | None = None  # after any penalty; so far, if some questions are waiting
    auto_score: float | None = None  # before any penalty
    points: dict[Place, Points] = field(default_factory=dict)  # empty unless the work was scored
    flags: list[Flag] = field(default_factory=list)  # why it is ungraded, or under review
    remarks: list[str] = field(default_factory=list)  # what is settled, but worth knowing
    lateness: Lateness = Lateness()
    hand_in: HandIn | None = None  # the one that counts
    versions: list[HandIn] = field(default_factory=list)
    team: tuple[str, ...] = ()  # the others for whom the same files count
    run: Run | None = None  # the last run of those files, even if it is out of date
    marks: dict[Place, Marked] = field(default_factory=dict)
    override: Override | None = None  # if it is in force

    @property
    def folder(self) -> str:
        """That of the hand-in that counts; empty if there is none."""
        return self.hand_in.folder if self.hand_in else ""

    @property
    def notes(self) -> list[str]:
        return [*map(str, self.flags), *self.remarks]

    @property
    def waiting(self) -> list[Place]:
        """The questions that a person has still to mark."""
        return [] if self.override else [p for p, got in self.points.items() if got.is_waiting]


def standings(
    history: History,
    people: Mapping[str, Person],
    outline: Outline,
    settings: Settings,
    students: Iterable[str] | None = None,
) -> list[Standing]:
    """For these students, or for the whole class. Nothing is read, and nothing is changed."""
    class_ = _Class(history, people, outline, settings)
    return [class_.standing(s) for s in (history.students if students is None else students)]


def is_current(run: Run, outline: Outline) -> bool:
    places = {verdict.place for verdict in run.verdicts}
    is_complete = not places or all(question.place in places for question in outline.questions)
    return (run.master, run.rules) == (outline.digest, outline.rules) and is_complete


class _Class:
    def __init__(
        self, history: History, people: Mapping[str, Person], outline: Outline, settings: Settings
    ) -> None:
        self.history, self.people, self.outline, self.settings = history, people, outline, settings
        self.marks = Marks(history, outline)
        self.counted: dict[str, Counting] = {
            student: counting(seen, history.choices.get(student), settings)
            for student, seen in history.hand_ins.items()
        }
        own = {student: counted.hand_in for student, counted in self.counted.items()}
        self.sharing = groups.sharing(history.listed, own, settings.schedule(outline.name).groups)
        self.counted |= {s: self.counted[lender] for s, lender in self.sharing.lenders.items()}
        self.owners = defaultdict(list)
        for student, counted in sorted(self.counted.items()):
            self.owners[counted.hand_in.folder].append(student)

    def standing(self, student: str) -> Standing:
        standing = Standing(
            student=self.people.get(student) or Person(id=student),
            status="missing",
            auto_max=self.outline.auto_max,
            max_score=self.outline.max_score,
        )
        if counted := self.counted.get(student):
            standing = self._with_work(standing, counted)
        return self._decided(standing)

    def _with_work(self, standing: Standing, counted: Counting) -> Standing:
        student, hand_in = standing.student.id, counted.hand_in
        run = self.history.runs.get(hand_in.folder)
        run = run if run and run.digest == hand_in.digest else None
        team = tuple(other for other in self.owners[hand_in.folder] if other != student)
        standing = replace(
            standing,
            status="ungraded",
            hand_in=hand_in,
            versions=counted.versions,
            team=team,
            run=run,
            marks=self.marks.of(student, {version.folder for version in counted.versions}, run),
            remarks=_remarks(counted, team, run),
        )
        if run is None:
            return replace(standing, flags=[Flag(Kind.NOT_RUN, self.outline.name)])
        if not is_current(run, self.outline):
            kind = Kind.MASTER_CHANGED if run.rules == self.outline.rules else Kind.RULES_CHANGED
            return replace(standing, flags=[Flag(kind, self.outline.name)])
        standing = replace(standing, flags=[*run.flags, *counted.flags])
        return self._scored(standing, counted, run) if run.verdicts else standing

    def _scored(self, standing: Standing, counted: Counting, run: Run) -> Standing:
        verdicts = {verdict.place: verdict for verdict in run.verdicts}
        points = {
            q.place: _points(q, verdicts[q.place], standing.marks.get(q.place), bool(run.documents))
            for q in self.outline.questions
        }
        late = self._lateness(standing, counted)
        doubts = [*(marked.doubt for marked in standing.marks.values()), late.doubt]
        return replace(
            standing,
            status="graded",
            points=points,
            auto_score=sum(got.score for got in points.values() if got.question.is_automatic),
            score=late.applied_to(sum(got.score for got in points.values())),
            lateness=late,
            flags=[*standing.flags, *self._group_flags(standing), *filter(None, doubts)],
            remarks=[*filter(None, [late.remark]), *standing.remarks],
        )

    def _lateness(self, standing: Standing, counted: Counting) -> Lateness:
        if any(acceptance.waives_late for acceptance in self._acceptances(standing)):
            return Lateness(remark="any late penalty is waived")
        students = [standing.student.id, *standing.team]
        seen = (hand_in for s in students for hand_in in self.history.hand_ins.get(s, []))
        extensions = [hand_in.extension for hand_in in seen if hand_in.extension]
        evidence = Evidence(counted.hand_in, students, extensions, counted.late_doubt)
        return lateness(self.settings, self.outline.name, evidence)

    def _group_flags(self, standing: Standing) -> list[Flag]:
        student = standing.student.id
        listed = self.history.listed.get(student)
        if student in self.history.choices and self.counted[student].is_chosen:
            return []
        if listed and student in self.sharing.divided:
            return [Flag(Kind.GROUP_DIFFERS, detail=listed.group)]
        teams = {version.members for version in standing.versions if not version.repairs}
        entries = [self.history.listed.get(member) for team in teams for member in team]
        is_one_group = all(e and listed and e.group and e.group == listed.group for e in entries)
        return [Flag(Kind.TEAMS_DIFFER)] if len(teams) > 1 and not is_one_group else []

    def _acceptances(self, standing: Standing) -> list[Acceptance]:
        return self.history.acceptances.get(standing.folder, [])

    def _decided(self, standing: Standing) -> Standing:
        """With the instructor's decisions applied, where they were made on this work."""
        override = self.history.overrides.get(standing.student.id)
        if override and override.folder == standing.folder:
            return _overridden(standing, override)
        flags = standing.flags
        if override:
            flags = [*flags, Flag(Kind.OVERRIDE_LAPSED, f"{override.score:g}")]
        if not standing.points:
            return replace(standing, flags=flags)
        acceptances = self._acceptances(standing)
        settled = {flag for acceptance in acceptances for flag in acceptance.flags}
        flags = [flag for flag in flags if not settled & {flag, Flag(flag.kind)}]
        remarks = [*standing.remarks, *(f"accepted: {last.reason}" for last in acceptances[-1:])]
        status: Status = "review" if flags else "graded"
        return replace(standing, status=status, flags=flags, remarks=remarks)


def _points(
    question: Question, verdict: Verdict, marked: Marked | None, has_report: bool
) -> Points:
    # An empty answer earns nothing, unless it may be in a document that came with the notebook.
    is_elsewhere = has_report and verdict.is_blank and not question.is_automatic
    automatic = None if is_elsewhere else verdict.points
    by_hand, extra = (marked.mark.points, marked.mark.extra) if marked else (None, None)
    base = automatic if by_hand is None else min(max(by_hand, 0), question.points)
    return Points(
        question,
        automatic,
        score=(base or 0.0) + (extra or 0.0),
        failure=verdict.failure,
        is_by_a_person=by_hand is not None or extra is not None,
        is_waiting=base is None,
    )


def _remarks(counted: Counting, team: tuple[str, ...], run: Run | None) -> list[str]:
    remarks = []
    if team:
        remarks.append(f"group work with {', '.join(team)}")
    if counted.is_chosen:
        remarks.append(f"the instructor chose this of {len(counted.versions)} hand-ins")
    if run and run.verdicts and run.documents:
        more = len(run.documents) - 3
        remarks.append(
            f"also handed in: {', '.join(run.documents[:3])}" + f" and {more} more" * (more > 0)
        )
    return remarks


def _overridden(standing: Standing, override: Override) -> Standing:
    is_too_high = override.score > standing.max_score
    return replace(
        standing,
        status="review" if is_too_high else "graded",
        score=override.score,
        flags=[Flag(Kind.OVERRIDE_TOO_HIGH, f"{override.score:g}")] if is_too_high else [],
        remarks=[f"set by hand: {override.reason}"],
        lateness=Lateness(),
        override=override,
    )
