"""Grade a homework's solution with one slip in each of several answers."""

from dataclasses import replace

from tests.homework.harness import catalogue, grade_steps, steps_with


def points_with_slips(homework, hints):
    """`hints` says what must be said of each slip. The visible tests must catch all of them."""
    mistakes = catalogue(homework).MISTAKES
    edits = {answer: edit for slip in hints for answer, edit in mistakes[slip].edits.items()}
    steps = steps_with(homework, edits)
    visible = [replace(s, source=s.source.partition("### BEGIN HIDDEN")[0]) for s in steps]
    scored = grade_steps(homework, steps)
    disputed = scored.failures.keys() ^ grade_steps(homework, visible).failures.keys()
    assert not disputed, f"the visible tests and the whole tests differ on {disputed}"
    for slip, hint in hints.items():
        assert any(hint in scored.failures[test] for test in mistakes[slip].loses), slip
    return sum(filter(None, scored.points.values()))
