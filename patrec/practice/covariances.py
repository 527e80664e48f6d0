"""Draw small classes and 2 × 2 covariances, and write out their arithmetic as an examiner would."""

from itertools import product

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix, Vector
from patrec.practice.drawing import pick
from patrec.practice.writing import factor, mat, num, points, products, total, vec

# Correlated features, with a determinant that is easy to divide by.
COVARIANCES = [
    np.array([[a, b], [b, h]])
    for a, h, b in product(range(1, 6), range(1, 6), [-3, -2, -1, 1, 2, 3])
    if a * h - b * b in (1, 2, 4, 5, 8)
]


def covariance(rng: Generator) -> Matrix:
    return pick(rng, COVARIANCES)


def small_class(rng: Generator, n: int, low: int = 0, high: int = 5) -> Matrix:
    """n different points near their mean, whose coordinates are whole numbers from low to high."""
    while True:
        deviations = rng.integers(-2, 3, size=(n, 2))
        deviations[-1] = -deviations[:-1].sum(axis=0)
        if abs(deviations).max() <= 2 and len(set(map(tuple, deviations.tolist()))) == n:
            return deviations + rng.integers(low, high + 1, size=2)


def determinant(S: Matrix) -> float:
    return S[0, 0] * S[1, 1] - S[0, 1] ** 2


def adjugate(S: Matrix) -> Matrix:
    """The inverse, before the division by the determinant."""
    return np.array([[S[1, 1], -S[0, 1]], [-S[0, 1], S[0, 0]]])


def wrong_inverses(S: Matrix) -> dict[str, Matrix]:
    """What the usual slips in inverting a 2 × 2 matrix give, each with its sentence."""
    signs, det = np.array([[1, -1], [-1, 1]]), determinant(S)
    return {
        "Multiply by the inverse of the matrix, and not by the matrix itself.": S,
        "In the inverse, the two entries off the diagonal change sign.": signs * adjugate(S) / det,
        "In the inverse, the two diagonal entries change places.": signs * S / det,
        "In the inverse, divide by the determinant.": adjugate(S),
    }


def samples_of_two_classes(X1: Matrix, X2: Matrix) -> str:
    return rf"Class $\omega_1$ has the samples {points(X1)}. Class $\omega_2$ has {points(X2)}."


def inner(a: Vector, b: Vector) -> str:
    """The products in an inner product, such as 2·3+(-1)·4."""
    return products(a, b, r"\cdot")


def working_of_mean(X: Matrix, name: str) -> str:
    m = X.mean(axis=0)
    return (
        f"The mean is ${name}={vec(X.sum(axis=0))}/{len(X)}={vec(m)}$, "
        f"and the deviations are {points(X - m)}."
    )


def working_of_scatter(X: Matrix, index: str = "") -> str:
    """From the samples to their scatter matrix. `index` is a subscript, such as "_1"."""
    D = X - X.mean(axis=0)
    sums = r"\\ ".join("&".join(total(u * v) for v in D.T) for u in D.T)
    return (
        f"{working_of_mean(X, 'm' + index)} "
        rf"So $S{index}=\begin{{pmatrix}}{sums}\end{{pmatrix}}={mat(D.T @ D)}$."
    )


def working_of_inverse(S: Matrix, name: str) -> str:
    det = determinant(S)
    in_front = "" if det == 1 else rf"\frac1{{{num(det)}}}"
    return (
        rf"The determinant is $\lvert {name}\rvert={num(S[0, 0])}\cdot{num(S[1, 1])}-"
        rf"{factor(S[0, 1])}^2={num(det)}$, so ${name}^{{-1}}={in_front}{mat(adjugate(S))}$."
    )


def working_of_solution(S: Matrix, v: Vector) -> str:
    """The product S⁻¹v, with the division left until last. Put it between dollar signs."""
    det, top = determinant(S), adjugate(S) @ v
    sums = r",\ ".join(total(row * v) for row in adjugate(S))
    return f"({sums})" + ("" if det == 1 else f"/{num(det)}") + f"={vec(top / det)}"
