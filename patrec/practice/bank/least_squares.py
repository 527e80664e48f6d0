"""Problems on lecture 22."""

from functools import cache
from itertools import combinations

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix, Vector
from patrec.lectures import least_squares as mse
from patrec.lectures.perceptron import augment, sign_normalise
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.covariances import adjugate, determinant
from patrec.practice.drawing import distinct_points, is_tidy, kind, pick, require
from patrec.practice.parts import choice, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import (
    factor,
    in_words,
    linear,
    listed,
    mat,
    num,
    points,
    table,
    total,
    vec,
)

ONE_KEPT = r"For $\omega_2$, the 1 in front changes sign too."
ERROR_SIGN = "The error is $Za-b$, and not $b-Za$."
SEPARABLE = "Stop: $a$ separates the classes."
NOT_SEPARABLE = "Stop: the classes are not linearly separable."
GO_ON = "Raise the margins, and go on."
FRIENDLY_DETERMINANTS = (20, 40, 50, 80, 100, 200, 250)  # of ZᵀZ


def two_classes(x: Vector, n1: int) -> tuple[Matrix, str]:
    """Z, and a sentence that gives the samples. The first n1 of them are in the first class."""
    first, second = (in_words(f"${num(value)}$" for value in part) for part in (x[:n1], x[n1:]))
    text = rf"There is one feature. Class $\omega_1$ has {first}, and $\omega_2$ has {second}."
    return sign_normalise(x[:, None], np.arange(len(x)) < n1), text


@cache
def friendly_samples(n: int) -> list[tuple[Vector, int]]:
    """Every two classes with n small samples in all, whose pseudo-inverse has short decimals."""
    found = []
    for x in map(np.array, combinations(range(-5, 8), n)):
        if n * (x @ x) - x.sum() ** 2 in FRIENDLY_DETERMINANTS:
            for first in [c for n1 in range(1, n) for c in combinations(range(n), n1)]:
                found.append((np.append(x[list(first)], np.delete(x, first)), len(first)))
    return found


def solving(Z: Matrix, b: Vector) -> list[str]:
    """Steps 1 and 2 of Algorithm 22.1."""
    H, a = Z.T @ Z, mse.least_squares(Z, b)
    det, swapped = determinant(H), adjugate(H)
    return [
        (
            r"Put a 1 in front of each sample, and change both signs for $\omega_2$. The rows of"
            rf" $Z$ are {points(Z)}. So $Z^\top Z={mat(H)}$ and $Z^\top b={vec(Z.T @ b)}$."
        ),
        (
            rf"The determinant is ${num(H[0, 0] * H[1, 1])}-{num(H[0, 1] ** 2)}={num(det)}$. So"
            rf" $a=\frac1{{{num(det)}}}{mat(swapped)}{mat((Z.T @ b)[:, None])}={mat(a[:, None])}$."
        ),
    ]


@kind("A least-squares rule", section="From inequalities to equations", minutes=9, boxes=["22.1"])
def least_squares_rule(rng: Generator) -> Problem:
    x, n1 = pick(rng, friendly_samples(4))
    (Z, samples), b = two_classes(x, n1), np.ones(len(x))
    a = mse.least_squares(Z, b).round(9)
    e, J = Z @ a - b, mse.squared_error(a, Z, b)
    require(abs(a[1]) > 0.1 and abs(Z @ a).min() > 0.01)
    wrong = int((Z @ a < 0).sum())
    return Problem(
        text=rf"{samples} Find the least-squares rule $g(x)=w_0+wx$, with every margin $b_i=1$.",
        given={"x": x, "n1": n1},
        parts=[
            numbers(
                "a",
                "the weights $(w_0,w)$",
                a,
                {
                    ONE_KEPT: mse.least_squares(augment(Z[:, 1:]), b).round(9),
                    r"That is $Z^\top b$. Multiply it by the inverse of $Z^\top Z$.": Z.T @ b,
                },
            ),
            numbers(
                "J", r"$J_s=\frac12\lVert Za-b\rVert^2$", J, {r"Multiply by $\frac12$.": 2 * J}
            ),
            numbers(
                "wrong",
                "the number of samples that it misclassifies",
                wrong,
                {
                    "A sample is wrong when its component of $Za$ is negative. "
                    "A negative *error* is not enough.": ((e < -1e-9).sum())
                },
                within=0,
            ),
        ],
        hints=[r"The rows of $Z$ are $y_i(1,x_i)$. Solve $Z^\top Z\,a=Z^\top b$."],
        steps=[
            *solving(Z, b),
            (
                f"$Za={vec(Z @ a)}$. The number of negative components, and so of mistakes, is"
                f" {wrong}."
            ),
            rf"$e=Za-b={vec(e)}$, so $J_s=\frac12({total(e**2)})={num(J)}$.",
        ],
    )


@kind(
    "Least squares with Fisher's margins",
    section="Margins that give Fisher's rule",
    minutes=8,
    boxes=["22.1"],
)
def fisher_margin_rule(rng: Generator) -> Problem:
    n1, n2 = pick(rng, [(1, 2), (2, 1), (1, 4), (4, 1), (2, 4), (4, 2)])
    n = n1 + n2
    x = np.sort(rng.choice(np.arange(-4, 8), n, replace=False))[:: pick(rng, [1, -1])]
    require(is_tidy(x.mean(), 10))
    (Z, samples), b = two_classes(x, n1), mse.fisher_margins(np.repeat([0, 1], [n1, n2]))
    a, plain = mse.least_squares(Z, b), mse.least_squares(Z, np.ones(n))
    boundary = -a[0] / a[1]
    return Problem(
        text=(
            f"{samples} Choose the margins with which least squares gives Fisher's rule. Find"
            " $g(x)=w_0+wx$, and its boundary."
        ),
        given={"x": x, "n1": n1},
        parts=[
            numbers(
                "b",
                r"the margin in $\omega_1$, and that in $\omega_2$",
                b[[0, -1]],
                {
                    "Divide $n$ by the size of the class, and not the other way round.": (
                        1 / b[[0, -1]]
                    )
                },
            ),
            numbers("a", "the weights $(w_0,w)$", a, {"That is the rule for margins of 1.": plain}),
            numbers(
                "boundary",
                "the $x$ at which $g(x)=0$",
                boundary,
                {
                    "With these margins, the boundary is not half way between the class means.": (
                        (x[:n1].mean() + x[n1:].mean()) / 2
                    )
                },
                within=0.05,
            ),
        ],
        hints=[
            r"A sample of $\omega_j$ gets the margin $n/n_j$. Then solve $Z^\top Z\,a=Z^\top b$."
        ],
        steps=[
            (
                rf"The margins are ${n}/{n1}={num(b[0])}$ in $\omega_1$, and"
                rf" ${n}/{n2}={num(b[-1])}$ in $\omega_2$."
            ),
            *solving(Z, b),
            (
                f"The boundary is $x=-w_0/w={num(boundary)}$. As a check, this is the mean of all"
                f" the samples, ${x.sum()}/{n}$."
            ),
        ],
    )


@kind("An epoch of the Widrow–Hoff rule", section="One sample at a time", minutes=7, boxes=["22.2"])
def widrow_hoff_epoch(rng: Generator) -> Problem:
    x, n1 = distinct_points(rng, 3, 1, -3, 3)[:, 0], pick(rng, [1, 2])
    (Z, samples), b, eta = two_classes(x, n1), np.ones(3), pick(rng, [0.1, 0.2])
    path = np.array(mse.widrow_hoff(Z, b, range(3), np.full(3, eta))).round(9)
    scores = (np.vstack([[0, 0], path[:2]]) * Z).sum(axis=1)
    require((scores != 1).all())
    kept = mse.widrow_hoff(augment(Z[:, 1:]), b, range(3), np.full(3, eta))
    rows = zip(Z, scores, eta * (1 - scores), path)
    return Problem(
        text=(
            rf"{samples} Run one epoch of the Widrow–Hoff rule on the samples in this order, from"
            rf" $a=(w_0,w)=(0,0)$. Use $b_i=1$ and $\eta={eta}$."
        ),
        given={"x": x, "n1": n1, "eta": eta},
        parts=[
            numbers(
                name,
                f"the weights after {count} samples",
                path[k],
                {
                    ONE_KEPT: kept[k],
                    r"Multiply each step by $b_i-a^\top z_i$, with the newest $a$.": (
                        eta * Z[: k + 1].sum(axis=0)
                    ),
                    "A correctly classified sample changes the weights too.": (
                        path[k - 1] if scores[k] > 0 else path[k]
                    ),
                },
            )
            for name, count, k in [("second", "two", 1), ("third", "three", 2)]
        ],
        hints=[r"Sign-normalise the samples. For each one, add $\eta\,(1-a^\top z)\,z$ to $a$."],
        steps=[
            f"The sign-normalised samples are {points(Z)}.",
            r"For each sample, multiply $z$ by the number in the third column, and add the result"
            r" to $a$."
            + table(["$z$", r"$a^\top z$", r"$\eta\,(1-a^\top z)$", "$a$ afterwards"], rows),
        ],
    )


def verdict(scores: Vector, e: Vector) -> str:
    """Steps 3 and 4 of Algorithm 22.3, where `scores` is Za."""
    if scores.min() > 1e-9:
        return SEPARABLE
    return GO_ON if e.max() > 1e-9 else NOT_SEPARABLE


@cache
def samples_by_verdict() -> dict[str, list[tuple[Vector, int]]]:
    """The friendly samples, by what Ho–Kashyap does after its first round."""
    found: dict[str, list[tuple[Vector, int]]] = {SEPARABLE: [], NOT_SEPARABLE: [], GO_ON: []}
    for x, n1 in friendly_samples(4) + friendly_samples(5):
        Z = sign_normalise(x[:, None], np.arange(len(x)) < n1)
        scores = Z @ mse.least_squares(Z, np.ones(len(x)))
        found[verdict(scores, scores - 1)].append((x, n1))
    return found


REASONS = {
    SEPARABLE: "Every component of $Za$ is positive.",
    NOT_SEPARABLE: "A component of $Za$ is not positive, and no error is positive.",
    GO_ON: "A component of $Za$ is not positive, but an error is positive.",
}


@kind("Does Ho–Kashyap stop?", section="The Ho–Kashyap procedure", minutes=9, boxes=["22.3"])
def ho_kashyap_verdict(rng: Generator) -> Problem:
    right = pick(rng, list(REASONS))
    x, n1 = pick(rng, samples_by_verdict()[right])
    (Z, samples), b = two_classes(x, n1), np.ones(len(x))
    a, e, _ = mse.ho_kashyap_round(Z, mse.pseudo_inverse(Z), b)
    wrong = {option: REASONS[right] for option in REASONS if option != right}
    return Problem(
        text=(
            f"{samples} Run the first round of the Ho–Kashyap procedure, with all $b_i=1$. The"
            " procedure stops with success as soon as every sample is correct."
        ),
        given={"x": x, "n1": n1},
        parts=[
            numbers(
                "a",
                "the weights $(w_0,w)$",
                a.round(9),
                {ONE_KEPT: mse.least_squares(augment(Z[:, 1:]), b).round(9)},
            ),
            numbers(
                "e",
                "the errors $Za-b$, in the order of the samples",
                e.round(9),
                {ERROR_SIGN: -e, "That is $Za$. Subtract $b$.": (Z @ a).round(9)},
            ),
            choice("next", "what the procedure does next", right, wrong, rng),
        ],
        hints=[
            "The first round is plain least squares.",
            "Look at the signs of $Za$ first, and then at those of $e$.",
        ],
        steps=[*solving(Z, b), f"$Za={vec(Z @ a)}$, so $e={vec(e)}$.", f"{REASONS[right]} {right}"],
    )


@kind("Raising the margins", section="The Ho–Kashyap procedure", minutes=9, boxes=["22.3"])
def ho_kashyap_margins(rng: Generator) -> Problem:
    (x, n1), eta = pick(rng, samples_by_verdict()[GO_ON]), pick(rng, [0.5, 1, 1.5])
    (Z, samples), start = two_classes(x, n1), np.ones(len(x))
    dagger = mse.pseudo_inverse(Z).round(9)
    first, e, b = mse.ho_kashyap_round(Z, dagger, start, eta)
    second = mse.ho_kashyap_round(Z, dagger, b, eta)[0]
    require(e.max() > 0.05 and abs(second - first).max() > 0.02)
    return Problem(
        text=(
            rf"{samples} With the sign-normalised samples in this order, $Z^\dagger={mat(dagger)}$."
            r" Start the Ho–Kashyap procedure with all $b_i=1$. Raise the margins once, by"
            rf" $\eta\,e^+$ with $\eta={eta}$, and fit the weights again."
        ),
        given={"x": x, "n1": n1, "eta": eta},
        parts=[
            numbers("e", "the errors $Za-b$ of round 1", e.round(9), {ERROR_SIGN: -e}),
            numbers(
                "b",
                "the new margins",
                b,
                {
                    "Never lower a margin. Replace each negative error by zero.": start + eta * e,
                    r"Add $\eta\,e^+$. Note that $e+\lvert e\rvert$ is twice $e^+$.": 2 * b - start,
                    "Raise the margins whose errors are *positive*.": (
                        start + eta * np.maximum(-e, 0)
                    ),
                },
            ),
            numbers(
                "a",
                "the weights $(w_0,w)$ of round 2",
                second,
                {"These are the weights of round 1. Use the new margins.": first},
            ),
        ],
        hints=[
            r"$a=Z^\dagger b$ and $e=Za-b$.",
            "Only a sample with a positive error gets a larger margin.",
        ],
        steps=[
            (
                r"In round 1, $a=Z^\dagger b$ holds the sums of the rows of $Z^\dagger$. So"
                rf" $a={vec(first)}$."
            ),
            (
                f"The rows of $Z$ are {points(Z)}. So $Za={vec(Z @ first)}$ and $e={vec(e)}$."
                f" {REASONS[GO_ON]} So we go on."
            ),
            rf"$e^+={vec(np.maximum(e, 0))}$. Add ${eta}$ times this to the margins: $b={vec(b)}$.",
            (
                rf"The weights change by $Z^\dagger{vec(b - start)}={vec(second - first)}$. So"
                rf" $a={vec(second)}$."
            ),
        ],
    )


@kind(
    "A gradient step of the best length",
    section="Gradient descent with the best step",
    minutes=7,
    boxes=["22.4"],
)
def optimal_descent_step(rng: Generator) -> Problem:
    x, n1 = distinct_points(rng, 3, 1, -2, 3)[:, 0], pick(rng, [1, 2])
    (Z, samples), b, a = two_classes(x, n1), np.ones(3), rng.integers(-1, 2, size=2)
    e = Z @ a - b
    r = Z.T @ e
    require(r.all() and abs(r).max() <= 6)
    eta, after = (r @ r) / ((Z @ r) @ (Z @ r)), mse.descent_step(Z, b, a)
    return Problem(
        text=(
            rf"{samples} The criterion is $J_s=\frac12\lVert Za-b\rVert^2$, with every $b_i=1$."
            rf" From $a=(w_0,w)={vec(a)}$, make one step of gradient descent with the optimal step."
        ),
        given={"x": x, "n1": n1, "a": a},
        parts=[
            numbers(
                "r",
                "the gradient",
                r,
                {
                    r"With the $\frac12$ in $J_s$, the gradient has no factor 2.": 2 * r,
                    ERROR_SIGN: -r,
                },
            ),
            numbers(
                "eta",
                r"the optimal step $\eta$",
                eta,
                {"Square both lengths.": eta**0.5, r"Divide by $\lVert Zr\rVert^2$.": r @ r},
            ),
            numbers(
                "a",
                "the new weights",
                after,
                {"Subtract the gradient; do not add it.": a + eta * r},
                within=0.02,
            ),
        ],
        hints=[r"$r=Z^\top(Za-b)$ and $\eta=\lVert r\rVert^2/\lVert Zr\rVert^2$."],
        steps=[
            rf"The rows of $Z$ are {points(Z)}. The errors $Za-b$ are ${listed(e)}$.",
            "Multiply each row by its error, and add: $r="
            + "+".join(f"{factor(size)}{vec(z)}" for size, z in zip(e, Z))
            + f"={vec(r)}$.",
            rf"$Zr={vec(Z @ r)}$, so $\eta=({total(r**2)})/({total((Z @ r) ** 2)})={num(eta)}$.",
            (
                rf"The new weights are ${vec(a)}-{num(eta)}\times{vec(r)}={vec(after)}$. So"
                rf" $g(x)={linear(after, ['', 'x'])}$."
            ),
        ],
    )


SITUATIONS = [
    Situation(
        (
            "The least-squares rule, with margins of 1, misclassifies two training samples. Are the"
            " classes linearly separable?"
        ),
        "We cannot tell from this.",
        (
            "Least squares makes the squared error small, and not the number of mistakes. It can"
            " misclassify separable samples."
        ),
        {
            "No, because least squares finds the best line.": (
                "Its line has the least squared error. Another line may make no mistake."
            ),
            "Yes, because the normal equations have a solution.": (
                "They have a solution for any classes."
            ),
            "Yes, if $Z^\\top Z$ has an inverse.": "$Z^\\top Z$ does not depend on the labels.",
        },
    ),
    Situation(
        (
            "We move one training sample very far from the boundary, on its correct side. What can"
            " happen to the least-squares rule?"
        ),
        "Its boundary moves, and other samples may become wrong.",
        r"A very large $a^\top z$ is far from the margin 1, so it has a large squared error.",
        {
            "Nothing, because the sample is correct.": (
                "Least squares also gives a cost to correct samples."
            ),
            "It can only get better.": (
                "The boundary moves to lower that sample's cost, and may cross others."
            ),
            "The normal equations lose their solution.": "They always have a solution.",
        },
        section="A distant sample moves the boundary",
    ),
    Situation(
        "Why does the Ho–Kashyap procedure never lower a margin?",
        "So that $b$ stays positive.",
        "Otherwise it could reach $a=0$ and $b=0$. This has no error, but it separates nothing.",
        {
            r"So that $Z^\dagger$ stays the same.": r"$Z^\dagger$ does not depend on $b$.",
            "Because lowering a margin always raises $J_s$.": (
                "For a negative error, it would lower $J_s$."
            ),
            "Because the errors are never negative.": "Every wrong sample has a negative error.",
        },
        section="The Ho–Kashyap procedure",
    ),
    Situation(
        (
            "The Ho–Kashyap procedure has run for 1,000 rounds. One sample is still wrong, and some"
            " errors are still positive. What do we know?"
        ),
        "Nothing yet: the classes may or may not be linearly separable.",
        "Neither test for stopping is met. The theorem does not say that the answer comes soon.",
        {
            "The classes are not linearly separable.": (
                "That needs an error vector with no positive component."
            ),
            "The classes are linearly separable.": (
                "That needs every component of $Za$ to be positive."
            ),
            "The margins have stopped changing.": "A positive error raises its margin.",
        },
    ),
    Situation(
        "Which learning rates satisfy both of the usual conditions for the Widrow–Hoff rule?",
        r"$\eta_k=1/k$",
        "The sum of these rates is infinite, but the sum of their squares is finite.",
        {
            r"$\eta_k=0.01$": "The sum of the squares is infinite, so $a$ need not settle.",
            r"$\eta_k=1/k^2$": "The sum of the rates is finite, so $a$ may stop before it arrives.",
            r"$\eta_k=2^{-k}$": (
                "The sum of the rates is finite, so $a$ may stop before it arrives."
            ),
        },
        section="One sample at a time",
    ),
    Situation(
        "We change every margin $b_i$ from 1 to 3. What happens to the least-squares rule?",
        "The weights are 3 times as large, and the boundary is the same.",
        r"$a=Z^\dagger b$ is linear in $b$. Multiplying $a$ by 3 changes no sign of $g$.",
        {
            "The boundary moves further from the samples.": (
                "A positive multiple of $a$ has the same boundary."
            ),
            "Only $w_0$ changes.": r"Every component of $Z^\dagger b$ is multiplied by 3.",
            "The weights do not change.": r"$a=Z^\dagger b$ depends on $b$.",
        },
        section="The gradient and the solution",
    ),
]


@kind("What least squares can show", section="Where it fails", minutes=2, concept=True)
def least_squares_conclusions(rng: Generator) -> Problem:
    return situation_problem(
        rng, SITUATIONS, "Think of what $J_s$ measures, and of what each method promises."
    )
