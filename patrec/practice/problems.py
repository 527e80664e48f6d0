"""A problem, and the verdict on an answer to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from patrec.practice.functions import Function
from patrec.practice.judging import Judgement, judge
from patrec.practice.parts import LETTERS, Part
from patrec.practice.showing import Note, Shown


@dataclass(repr=False)
class Verdict(Shown):
    """A judgement for each part. It is true if every part is right."""

    parts: dict[str, Judgement]
    advice: str = ""

    def __bool__(self) -> bool:
        return self.share == 1

    @property
    def share(self) -> float:
        """The fraction of the parts that are right."""
        return sum(part.status == "right" for part in self.parts.values()) / len(self.parts)

    @property
    def answered(self) -> bool:
        return any(part.status != "blank" for part in self.parts.values())

    def markdown(self) -> str:
        if not self.answered:
            return f"*This is not answered yet.* {self.advice}".strip()
        words = {"right": "✓ **Right.**", "wrong": "✗ **Not right.**", "blank": "not answered yet."}
        lines = [f"- `{n}`: {words[p.status]} {p.sentence}".rstrip() for n, p in self.parts.items()]
        return "\n".join([*lines, "", self.advice]).strip()

    def __repr__(self) -> str:
        return f"<Verdict: {self.share:.0%} right>"


@dataclass(kw_only=True, repr=False)
class Key:
    """What is needed to check an answer. The question itself stands in the lecture."""

    parts: Sequence[Part | Function]
    hints: Sequence[str] = ()
    why: str = ""  # said after a right answer to a check-yourself question
    hints_given: int = 0

    @property
    def answer(self) -> dict[str, Any]:
        """The right answer, as `check` takes it."""
        return {part.name: part.answer for part in self.parts}

    def judge(self, answers: Mapping[str, Any]) -> Verdict:
        """Judge each part, and show nothing."""
        names = [part.name for part in self.parts]
        if unknown := [name for name in answers if name not in names]:
            raise TypeError(f"There is no part called {unknown[0]}. Use {self.blanks()}.")
        plain = {part.name: part for part in self.parts if isinstance(part, Part)}
        judged = {
            part.name: judge(part, answers, plain)
            if isinstance(part, Part)
            else part.judge(answers.get(part.name))
            for part in self.parts
        }
        return Verdict(judged)

    def check(self, /, **answers: Any) -> Verdict:
        """Show a verdict for each part. The result is true if all are right."""
        verdict = self.judge(answers)
        unexplained = any(p.status == "wrong" and not p.named for p in verdict.parts.values())
        if verdict:
            verdict.advice = self.why
        elif not verdict.answered:
            verdict.advice = self._how_to_answer()
        elif unexplained and self.hints:
            verdict.advice = self._next_hint()
        return verdict.show()

    def hint(self) -> Note:
        """Show a hint. Ask again for the next one."""
        return Note(self._next_hint() if self.hints else "There is no hint for this one.").show()

    def solution(self) -> Note:
        """Show the solution."""
        return Note(self.why or "Open the folded solution below this cell.").show()

    def blanks(self) -> str:
        return ", ".join(f"{part.name}=..." for part in self.parts)

    def _how_to_answer(self) -> str:
        shapes = [f" `{p.name}` is {p.shape}." for p in self.parts if isinstance(p, Part)]
        return "Replace each `...`, and run the cell again." + "".join(shapes)

    def _next_hint(self) -> str:
        i = self.hints_given % len(self.hints)
        self.hints_given += 1
        count = f" {i + 1} of {len(self.hints)}" if len(self.hints) > 1 else ""
        return f"**Hint{count}.** {self.hints[i]}"

    def __repr__(self) -> str:
        return f"<Key: check({self.blanks()})>"


@dataclass(kw_only=True, repr=False)
class Problem(Key, Shown):
    """A problem with its own numbers. All of its text is Markdown."""

    text: str
    parts: Sequence[Part]
    steps: Sequence[str]  # the worked solution; an examiner gives marks for each step
    given: Mapping[str, Any] = field(default_factory=dict)  # the numbers in the text, by name
    section: str = ""  # the heading that teaches it; by default, that of its kind
    kind: str = ""
    title: str = ""
    seed: int = 0

    def statement(self) -> str:
        """The problem, and what to give for each part."""
        lines = [self.text, ""]
        for part in self.parts:
            lines.append(f"- `{part.name}`: {part.asks} ({part.shape})")
            lines += [f"  - **{a}.** {option}" for a, option in zip(LETTERS, part.options)]
        return "\n".join(lines)

    def worked(self) -> str:
        return "\n\n".join(f"**Step {i}.** {step}" for i, step in enumerate(self.steps, start=1))

    def markdown(self) -> str:
        heading = f"**{self.title}** (`{self.kind}`, seed {self.seed})"
        return f"{heading}\n\n{self.statement()}\n\nAnswer with `problem.check({self.blanks()})`."

    def solution(self) -> Note:
        """Show the solution, worked with this problem's numbers."""
        return Note(self.worked()).show()

    def _how_to_answer(self) -> str:
        return f"Use `problem.check({self.blanks()})`, with your answers in place of `...`."

    def __repr__(self) -> str:
        return f"<Problem: {self.kind}, seed {self.seed}>"
