"""Say what went wrong in a way that helps, and that gives away nothing of a hidden test.

A fault from a run with hidden tests was made by code that has seen their inputs. So only its class
and its line numbers are used, and every word comes from the notebook's own text.
"""

import ast
import re
from collections.abc import Sequence

from autograder.execution.job import Fault, Outcome
from autograder.homework import code
from autograder.homework.assignment import Role, Step
from autograder.scoring.sentences import sentence_for

FURTHER_UP = "The mistake is further up."


def cell_failure(steps: Sequence[Step], index: int, outcome: Outcome) -> str:
    """For a cell that is not a test, in the run that the student may see. Empty if it ran well."""
    if outcome.stopped:
        return f"The grader stopped {steps[index].title}: {outcome.stopped}."
    return f"{_described(outcome.fault, steps, is_hidden=False)}." if outcome.fault else ""


def stopped_test(answers: Sequence[Step], outcome: Outcome) -> str:
    titles = " and ".join(answer.title for answer in answers)
    return (
        f"The grader stopped your code in this test{titles and ' of '}{titles}: {outcome.stopped}."
    )


def failed_test(
    steps: Sequence[Step], index: int, fault: Fault, cell_failures: dict[int, str], is_hidden: bool
) -> str:
    test = "a hidden test" if is_hidden else "a visible test"
    if fault.is_from_a_call or any(steps[cell].is_students for cell, _ in fault.trail[-1:]):
        return f"In {test}, your code raised {_described(fault, steps, is_hidden)}."
    if name := _undefined_name(fault, steps, is_hidden):
        return f"`{name}` is not defined{_why_undefined(name, steps[:index], cell_failures)}."
    if fault.kind != "AssertionError":
        what = _class_and_message(fault, is_hidden)
        return f"Your result has a type or shape that {test} cannot use ({what})."
    if sentence := sentence_for(fault, steps, is_hidden):
        return sentence
    detail = "" if is_hidden else fault.message.strip() or _quoted_line(fault, steps)
    return f"Your result is not the one that {test} expects. {detail}".strip()


def _class_and_message(fault: Fault, is_hidden: bool) -> str:
    return fault.kind if is_hidden or not fault.message else f"{fault.kind}: {fault.message}"


def _described(fault: Fault, steps: Sequence[Step], is_hidden: bool) -> str:
    what = _class_and_message(fault, is_hidden)
    if not fault.trail or steps[fault.trail[-1][0]].role is Role.TEST:
        return what
    cell, line = fault.trail[-1]
    if fault.kind == "NotImplementedError":
        return f"NotImplementedError: {steps[cell].title} has no answer yet, or still raises it"
    text = _quoted_line(fault, steps)
    return f"{what}, at line {line if text else '?'} of {steps[cell].title}{text and f' ({text})'}"


def _quoted_line(fault: Fault, steps: Sequence[Step]) -> str:
    for cell, line in fault.trail[-1:]:
        lines = steps[cell].visible_code.split("\n")
        if 0 < line <= len(lines):
            return f"`{lines[line - 1].strip()[:120]}`"
    return ""


def _undefined_name(fault: Fault, steps: Sequence[Step], is_hidden: bool) -> str:
    found = re.match(r"name '(\w+)' is not defined", fault.message)
    if fault.kind != "NameError" or not found:
        return ""
    public = code.union(step.asks_for | code.defined(step.visible_code) for step in steps)
    return found[1] if found[1] in public or not is_hidden else ""


def _why_undefined(name: str, above: Sequence[Step], cell_failures: dict[int, str]) -> str:
    for index, step in enumerate(above):
        if name in step.asks_for | code.defined(step.visible_code):
            if cell_failures.get(index):
                return f", because its cell failed. {cell_failures[index]}".rstrip(".")
            if step.role is Role.ANSWER:
                return f". Define it, under exactly this name, in {step.title}"
    return " when the notebook is run from the top"


def not_answered(answer: Step) -> str:
    return f"Not answered yet: {answer.title} still raises NotImplementedError."


def caused_by(answers: Sequence[Step]) -> str:
    """For a test that passed once the master's own answers had replaced these."""
    titles = " and ".join(answer.title for answer in answers) or "earlier answers"
    return (
        f"{FURTHER_UP} This answer relies on {titles}, and passes this test when that code is "
        "right. Fix that first."
    )


def missing_return(steps: Sequence[Step], test: int, names: frozenset[str]) -> str:
    """For a failed test that uses the result of a function which never returns one."""
    above = (node for step in steps[:test] for node in code.statements(step.full_code))
    functions = {node.name: node for node in above if isinstance(node, ast.FunctionDef)}
    nodes = list(code.nodes(steps[test].full_code))
    unused = {node.value for node in nodes if isinstance(node, ast.Expr)}
    calls = (node for node in nodes if isinstance(node, ast.Call) and node not in unused)
    # A test may call the function itself, or pass it to a helper that does.
    used = {part.id for c in calls for part in (c.func, *c.args) if isinstance(part, ast.Name)}
    for name in sorted(names & used & functions.keys()):
        if not any(map(_gives_a_result, ast.walk(functions[name]))):
            return f" `{name}` has no `return` with a value, so its result is None."
    return ""


def _gives_a_result(node: ast.AST) -> bool:
    is_return = isinstance(node, ast.Return) and node.value is not None
    return is_return or isinstance(node, ast.Yield | ast.YieldFrom)


def redefined_below(steps: Sequence[Step], test: int, names: frozenset[str]) -> frozenset[str]:
    """The tested functions that the student wrote again where the test cannot see it."""
    below = (s for s in steps[test:] if s.role is Role.ADDED and not s.is_blank)
    nodes = (node for step in below for node in code.statements(step.full_code))
    return names & {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
