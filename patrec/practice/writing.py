"""Write a problem's numbers as a textbook would. Put the results between dollar signs."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

LARGEST_DENOMINATOR = 60


def decimal(value: Any, digits: int = 4) -> str:
    """A decimal with up to `digits` places. A small number keeps three significant figures."""
    if 1e-12 < abs(value) < 10.0 ** (2 - digits):
        return np.format_float_positional(value, precision=3, fractional=False, trim="-")
    return np.format_float_positional(round(float(value), digits) + 0.0, trim="-")


def num(value: Any) -> str:
    """A short decimal or a simple fraction where that is exact, and else a rounded decimal."""
    fraction = Fraction(float(value)).limit_denominator(LARGEST_DENOMINATOR)
    if abs(fraction - float(value)) > 1e-10 or 1000 % fraction.denominator == 0:
        return decimal(value)
    sign = "-" if fraction < 0 else ""
    return rf"{sign}\tfrac{{{abs(fraction.numerator)}}}{{{fraction.denominator}}}"


def factor(value: Any) -> str:
    """A number that follows an operator: in brackets if it is negative."""
    return f"({num(value)})" if num(value).startswith("-") else num(value)


def listed(values: Iterable[Any]) -> str:
    # After a space, TeX would set a minus sign as a subtraction, unless it is in braces.
    return r",\ ".join(f"{{{n}}}" if n.startswith("-") else n for n in map(num, values))


def vec(values: Iterable[Any]) -> str:
    return f"({','.join(map(num, values))})"


def mat(rows: Iterable[Iterable[Any]]) -> str:
    body = r"\\ ".join("&".join(map(num, row)) for row in rows)
    return rf"\begin{{pmatrix}}{body}\end{{pmatrix}}"


def linear(coefficients: Iterable[Any], names: Iterable[str]) -> str:
    """A sum such as 2-x_1+3x_2. The constant's name is empty."""
    terms = []
    for value, name in zip(coefficients, names):
        size = num(abs(value))
        if size != "0":
            terms.append(
                ("-" if value < 0 else "+") + ("" if size == "1" and name else size) + name
            )
    return "".join(terms).removeprefix("+") or "0"


def total(values: Iterable[Any]) -> str:
    """The terms of a sum, such as 3-1+0."""
    return "+".join(map(num, values)).replace("+-", "-")


def products(left: Iterable[Any], right: Iterable[Any], times: str = r"\times") -> str:
    """The terms of an inner product, such as 2×3+(-1)×4."""
    return "+".join(f"{factor(a)}{times}{factor(b)}" for a, b in zip(left, right))


def in_words(items: Iterable[Any]) -> str:
    """A list for a sentence, such as "1, 2 and 3". Unlike the rest, this is not mathematics."""
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def points(rows: Iterable[Iterable[Any]]) -> str:
    """Points for a sentence, each between its own dollar signs, so that the line can break."""
    return in_words(f"${vec(row)}$" for row in rows)


def table(header: Sequence[Any], rows: Iterable[Iterable[Any]]) -> str:
    """A Markdown table, with its blank lines. Text stays as it is, and numbers are typeset."""

    def cell(value: Any) -> str:
        if isinstance(value, str):
            return value
        return f"${vec(value) if np.ndim(value) else num(value)}$"

    lines = [map(cell, header), [":-:"] * len(header), *(map(cell, row) for row in rows)]
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n\n"
