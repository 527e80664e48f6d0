"""A part's answers, right or wrong, written for a key or for a list in a quiz."""

from collections.abc import Iterable

import numpy as np

from patrec.practice.judging import Judgement, judge
from patrec.practice.parts import LETTERS, Expected, Part
from patrec.practice.reading import Rows
from patrec.practice.writing import decimal, listed, mat, num, vec

MOST_OPTIONS = 6


def typeset(part: Part, rows: Rows) -> str:
    """As Markdown."""
    if part.form == "choice":
        return LETTERS[int(rows[0][0])]
    if part.form in ("members", "groups"):
        return ", ".join(rf"$\{{{listed(row)}\}}$" for row in rows)
    exact = mat(rows) if len(rows) > 1 else vec(rows[0]) if len(rows[0]) > 1 else num(rows[0][0])
    # Most students answer in decimals, which a marker should not have to work out.
    return f"${exact}$ (about {as_text(part, rows)})" if "frac" in exact else f"${exact}$"


def as_text(part: Part, rows: Rows) -> str:
    """As plain text, which `judge` can read: a drop-down list shows no mathematics."""
    if part.form == "choice":
        return LETTERS[int(rows[0][0])]
    return "; ".join(", ".join(map(decimal, row)) for row in rows) or "[]"


def has_one_spelling(part: Part) -> bool:
    """Whether a box for each number can take every right answer."""
    return part.form == "numbers" and len(part.right) == 1 and not part.scales_with


def real_mistakes(part: Part) -> list[Expected]:
    """With some numbers, a usual mistake gives the right answer, or that of another mistake."""
    found: dict[str, Expected] = {}
    for mistake in part.mistakes:
        if _judged(part, as_text(part, mistake.rows)).sentence == mistake.sentence:
            found.setdefault(mistake.sentence, mistake)
    return list(found.values())


def options(part: Part, others: Iterable[Part], rng: np.random.Generator) -> list[str]:
    """The right answer, among those of the usual mistakes and of other variants."""
    if part.form == "choice":
        return list(LETTERS[: 1 + len(part.mistakes)])
    right = part.right[0].rows
    slips = [[[*row[:-1], row[-1] + step] for row in right if row] for step in (1, -1, 2)]
    wrong = [mistake.rows for mistake in part.mistakes]
    wrong += [other.right[0].rows for other in others if other.shape == part.shape]
    wrong += slips if part.form != "groups" else []
    chosen = [as_text(part, right)]
    for rows in wrong:
        text = as_text(part, rows)
        if text not in chosen and _judged(part, text).status == "wrong":
            chosen.append(text)
        if len(chosen) == MOST_OPTIONS:
            break
    return [chosen[i] for i in rng.permutation(len(chosen))]


def _judged(part: Part, text: str) -> Judgement:
    """A part that scales with a direction is judged as if the key's own direction was given."""
    return judge(part, {part.name: text}, {part.scales_with: part})
