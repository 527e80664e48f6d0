"""What is given to the judge, and what comes back."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.core.flags import Flag
from autograder.homework.assignment import Assignment, Role, Step
from autograder.homework.flow import Spot

OUT_OF_TIME = "the time for grading the whole notebook was running out"


@dataclass(frozen=True)
class Job:
    """One run of one notebook, from the top."""

    assignment: Assignment
    steps: list[Step]
    own_files: dict[str, Path] = field(default_factory=dict)  # handed in beside the notebook
    is_apart: bool = False  # the tests run in the judge's process, not in the student's
    is_secret: bool = False  # the hidden tests run too, so nothing that is printed is kept

    def code(self, step: Step) -> str:
        return step.full_code if self.is_secret else step.visible_code

    @property
    def code_steps(self) -> list[tuple[int, Step]]:
        """The cells to run. A secret run is only for the score, so it ends at the last test."""
        steps = [(index, step) for index, step in enumerate(self.steps) if step.is_code]
        while self.is_secret and steps and steps[-1][1].role is not Role.TEST:
            steps.pop()
        return steps

    def stripped(self) -> "Job":
        """The job without what cannot affect its run: prose, points, solutions, unrun tests."""
        steps = [self._stripped(step) for step in self.steps]
        return replace(self, assignment=replace(self.assignment, steps=[]), steps=steps)

    def _stripped(self, step: Step) -> Step:
        if not step.is_code:
            return Step(step.role, is_code=False, source="")
        named = {"grade_id": step.name}
        return replace(step, source=self.code(step), trimmed=None, id="", nbgrader=named)


@dataclass(frozen=True)
class Fault:
    """An exception as plain data."""

    kind: str  # the nearest of Python's own classes
    message: str
    trail: tuple[Spot, ...] = ()  # the lines of the notebook that it came through, outermost first
    is_judges_own: bool = False  # raised where no student's code runs, so the message is genuine
    is_from_a_call: bool = False  # raised in the student's process, at the judge's request


@dataclass
class Outcome:
    """What came of one step."""

    shown: list[tuple[str, str | bytes]] = field(default_factory=list)  # (type, content)
    fault: Fault | None = None
    stopped: str = ""  # why the grader ended it: a limit, or a crash
    is_killed: bool = False  # it had to be ended together with its process
    replay: str | None = None  # if it must not be run again, the code that stands in for it
    value: float | None = None  # a test's last value, which may be partial credit
    is_plain_number: bool = False  # whether nbgrader would take that value as partial credit
    complaint: str = ""  # what a test's own lines wrote to standard error; never for the student
    obstacles: list[Flag] = field(default_factory=list)  # met only because it ran here
    banned_calls: list[tuple[int, tuple[Spot, ...]]] = field(default_factory=list)  # ban, trail


@dataclass
class Progress:
    """All that is known of a run. After a crash, new processes carry on from it."""

    outcomes: dict[int, Outcome] = field(default_factory=dict)
    doubts: list[Flag] = field(default_factory=list)
    may_differ_together: bool = False  # something happened that running apart cannot reproduce
    seconds_in_added_cells: float = 0
    current: int = -1  # the step that is running
    stopped_by: str = ""  # the limit that ended it; empty if the process ended by itself
    is_finished: bool = False
    was_cut_short: bool = False  # by the deadline, though no step's own limit was passed


class GraderFailure(BaseException):
    """The grader's own trouble. No test may catch it and turn it into a student's zero."""
