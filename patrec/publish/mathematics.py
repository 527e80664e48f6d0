"""Formulas as MathML, in pieces between which a line may break.

A browser draws MathML without script, but never breaks it. So a long formula is cut into clauses,
a clause at its relations, and each side into terms. A page's style keeps a piece on one line
unless it is wider than the page.
"""

import html
from collections.abc import Callable
from functools import cache
from xml.etree.ElementTree import Element, fromstring, tostring

from autograder import mathml

SHORT = 30  # characters of TeX; such a formula fits any line
FAULTY = '<code class="faulty-formula">'
OPENING, CLOSING = set("([{⟨"), set(")]}⟩")
RELATIONS = set("=≈≤≥<>∝≠⇒⟹⇔⟺←→")
SIGNS = set("+−×")
Row = list[Element]


def _starts_clause(before: Element, part: Element) -> bool:
    r"""After a \quad or a \qquad."""
    return before.tag == "mspace" and before.get("width") in ("1em", "2em")


def _starts_side(before: Element, part: Element) -> bool:
    return part.tag == "mo" and part.text in RELATIONS


def _starts_term(before: Element, part: Element) -> bool:
    is_sign = part.tag == "mo" and part.text in SIGNS and before.text not in RELATIONS
    return is_sign or (before.text == "," and part.tag != "mspace")


def _base(part: Element) -> str | None:
    """The symbol without its scripts, such as the closing bracket of (x − m)²."""
    return (part[0] if part.tag in ("msub", "msup", "msubsup") else part).text


def _cut(row: Row, starts_piece: Callable[[Element, Element], bool]) -> list[Row]:
    """Never inside brackets, nor after a lone symbol."""
    pieces, depth = [row[:1]], 0
    for before, part in zip(row, row[1:]):
        depth += (before.text in OPENING) - (_base(before) in CLOSING)
        if depth == 0 and len(pieces[-1]) > 1 and starts_piece(before, part):
            pieces.append([])
        pieces[-1].append(part)
    return pieces


def _math(row: Row, displayed: bool, continued: bool) -> str:
    math = Element("math", {"displaystyle": "true"} if displayed else {})
    if continued:  # an operator that came first would lose its spacing, as the sign of −1 does
        math.append(Element("mrow"))
    math.extend(row)
    return tostring(math, encoding="unicode", method="html")


def _pieces(row: Row, rules: list[Callable], displayed: bool, continued: bool = False) -> str:
    if not rules:
        return _math(row, displayed, continued)
    pieces = [
        _pieces(piece, rules[1:], displayed, continued or i > 0)
        for i, piece in enumerate(_cut(row, rules[0]))
    ]
    return pieces[0] if len(pieces) == 1 else f"<span>{''.join(pieces)}</span>"


@cache  # the variants of a problem share most of their formulas
def formula_html(tex: str, displayed: bool) -> str:
    """A formula that cannot be read is shown as typed."""
    converted = mathml(tex, displayed)
    if converted is None or "<merror" in converted:
        return f"{FAULTY}{html.escape(tex)}</code>"
    rules: list[Callable] = [_starts_clause, _starts_side, _starts_term] if len(tex) > SHORT else []
    pieces = _pieces(list(fromstring(converted)), rules, displayed)
    return f'<span class="formula{" displayed" * displayed}">{pieces}</span>'
