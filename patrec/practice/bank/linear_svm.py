"""Problems on lecture 15."""

from collections.abc import Mapping

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix, Vector
from patrec.lectures import linear_svm as svm
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, is_tidy, kind, pick, require
from patrec.practice.parts import members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import factor, in_words, linear, listed, num, table, total, vec

LABELS = r"The label $y=+1$ means $\omega_1$, and $y=-1$ means $\omega_2$."
NO_LABELS = "Multiply each sample by its label $y_i$ too."


def sample_table(X: Matrix, y: Vector, columns: Mapping[str, Vector] | None = None) -> str:
    """A row for each numbered sample, with its label and any further columns."""
    more = columns or {}
    samples = X[:, 0] if X.shape[1] == 1 else X
    rows = zip(range(1, len(y) + 1), samples, [f"${label:+.0f}$" for label in y], *more.values())
    return table(["$i$", "$x_i$", "$y_i$", *more], rows)


def products(weights: Vector, values: Vector) -> str:
    """A sum of products, written out. Terms of weight zero are left out."""
    pairs = [(a, x) for a, x in zip(weights, values) if a]
    terms = [rf"{num(a)}\times{vec(x) if np.ndim(x) else factor(x)}" for a, x in pairs]
    return "+".join(terms).replace("+-", "-")


@kind("Functional and geometric margins", section="The margin of a line", minutes=6)
def margins_of_a_line(rng: Generator) -> Problem:
    X, w0 = distinct_points(rng, 4, 2, -2, 4), int(rng.integers(-6, 7))
    w = np.array(pick(rng, [(3, 4), (4, 3), (1, 2), (2, 1), (2, 2)])) * rng.choice([-1, 1], 2)
    g = X @ w + w0
    y = np.sign(g)
    margins, length = y * g, np.linalg.norm(w)
    least = margins.min()
    require(y.sum() == 0 and least in (2, 4, 5))
    rho, scaled = svm.geometric_margin(X, y, w, w0), np.append(w, w0) / least
    return Problem(
        text=rf"The line $g(x)=w^\top x+w_0=0$, with $w={vec(w)}$ and $w_0={w0}$, separates these "
        f"samples.{sample_table(X, y)}Find its geometric margin. "
        "Then scale $w$ and $w_0$ so that the smallest functional margin is 1.",
        given={"X": X, "y": y, "w": w, "w0": w0},
        parts=[
            numbers(
                "margins",
                "the four functional margins, in order",
                margins,
                {"Multiply $g(x_i)$ by the label $y_i$.": g},
            ),
            numbers(
                "rho",
                r"$\rho$, the distance from the line to the nearest sample",
                rho,
                {
                    r"Divide by $\lVert w\rVert$.": least,
                    r"Divide by $\lVert w\rVert$, and not by its square.": rho / length,
                    r"Here the length $\lVert w\rVert$ does not include $w_0$.": (
                        least / np.hypot(length, w0)
                    ),
                    r"$\rho$ is measured on one side of the line only.": 2 * rho,
                },
            ),
            numbers(
                "scaled",
                "$(w_1,w_2,w_0)$ after scaling",
                scaled,
                {
                    "Scale $w_0$ too.": [*(w / least), w0],
                    "Divide by the smallest functional margin.": np.append(w, w0) / length,
                },
            ),
        ],
        hints=[
            r"The functional margin is $y_i\,g(x_i)$. "
            r"Divide it by $\lVert w\rVert$ to get a distance."
        ],
        steps=[
            "Compute $g$ at each sample, and multiply by the label."
            + table(
                ["$x_i$", "$g(x_i)$", r"$y_i\,g(x_i)$"],
                [[x, f"${total([*(w * x), w0])}={w @ x + w0}$", m] for x, m in zip(X, margins)],
            ),
            rf"The smallest is {least}, and $\lVert w\rVert^2={total(w**2)}={w @ w}$. "
            rf"So $\rho={least}/\sqrt{{{w @ w}}}={num(rho)}$.",
            (
                f"Divide $w$ and $w_0$ by {least}. This gives $w={vec(w / least)}$ and "
                f"$w_0={num(w0 / least)}$."
            ),
        ],
    )


def dual_steps(D: Matrix, top: Vector, alpha: Vector) -> list[str]:
    """Step 2 of Algorithm 15.1, where w = α₁D₁ + α₂D₂, and W has zero derivatives at `top`."""
    G, a = D @ D.T, [r"\alpha_1", r"\alpha_2"]
    W = linear(
        [2, 2, -G[0, 0] / 2, -G[0, 1], -G[1, 1] / 2], [*a, a[0] + "^2", a[0] + a[1], a[1] + "^2"]
    )
    equations = in_words(f"${linear([2, *-row], ['', *a])}=0$" for row in G)
    steps = [
        r"The equality $\sum_i\alpha_iy_i=0$ gives $\alpha_3=\alpha_1+\alpha_2$. So "
        rf"$w=\alpha_1{vec(D[0])}+\alpha_2{vec(D[1])}$, "
        rf"and $W=2\alpha_1+2\alpha_2-\frac12\lVert w\rVert^2={W}$.",
        rf"Set the derivatives to zero: {equations}. The solution is $\alpha_1={num(top[0])}$, "
        rf"$\alpha_2={num(top[1])}$.",
    ]
    if top.min() > 0:
        return [*steps, rf"No multiplier is negative, so $\alpha={vec(alpha)}$."]
    cases = [
        [
            f"${a[1 - k]}=0$",
            f"${linear([2, -G[k, k] / 2], [a[k], a[k] + '^2'])}$",
            f"${a[k]}={num(2 / G[k, k])}$",
            2 / G[k, k],
        ]
        for k in (1, 0)
    ]
    return [
        *steps,
        "This is not feasible, so set each multiplier to zero in turn."
        + table(["Case", "$W$", "Largest at", "Value"], cases)
        + r"The case $\alpha_3=0$ gives only $W=0$. The largest value wins, "
        rf"so $\alpha={vec(alpha)}$.",
    ]


@kind("The dual for three samples", section="The dual of the SVM", minutes=14, boxes=["15.1"])
def three_sample_dual(rng: Generator) -> Problem:
    D = distinct_points(rng, 2, 2, -3, 3)  # from the third sample to the other two
    area = D[0, 0] * D[1, 1] - D[0, 1] * D[1, 0]
    require(abs(area) in (1, 2, 4, 5) and (D**2).sum(axis=1).max() <= 10)
    top = np.linalg.solve(D @ D.T, [2, 2])
    require(is_tidy(top, 200) and abs(top).min() > 0.1 and abs(top).max() <= 6)
    require(top.min() > 0 or is_tidy(2 / (D**2).sum(axis=1).min()))
    sign = pick(rng, [1, -1])
    X, y = np.vstack([D, [0, 0]]) + rng.integers(0, 4, size=2), sign * np.array([1, 1, -1])
    alpha = svm.linear_svm(X, y)[2].round(3)  # the exact values have three decimals at most
    w = (alpha * y) @ X
    w0, rho = y[2] - w @ X[2], 1 / np.linalg.norm(w)
    return Problem(
        text=r"Find the hard-margin SVM $g(x)=w^\top x+w_0$ for these samples, "
        f"by solving the dual problem.{sample_table(X, y)}{LABELS}",
        given={"X": X, "y": y},
        parts=[
            numbers(
                "alpha",
                r"$(\alpha_1,\alpha_2,\alpha_3)$",
                alpha,
                {
                    "A multiplier cannot be negative. Set it to zero, and solve again.": [
                        *top,
                        top.sum(),
                    ],
                    r"You left out the $\frac12$ in $W$.": alpha / 2,
                },
            ),
            numbers("w", "$w$", w, {NO_LABELS: alpha @ X}),
            numbers(
                "w0",
                "$w_0$",
                w0,
                {r"A support vector has $g(x_i)=y_i$, so $w_0=y_i-w^\top x_i$.": -w @ X[2]},
            ),
            numbers(
                "rho",
                r"the margin $\rho$, from the line to the nearest sample",
                rho,
                {r"That is the whole width. Use $\rho=1/\lVert w\rVert$.": 2 * rho},
            ),
        ],
        hints=[
            r"Use $\sum_i\alpha_iy_i=0$ to remove $\alpha_3$. "
            r"Then write $w$ and $W$ with $\alpha_1$ and $\alpha_2$.",
            (
                "If a multiplier comes out negative, set each one to zero in turn, "
                "and keep the largest $W$."
            ),
        ],
        steps=[
            *dual_steps(sign * D, top, alpha),
            rf"$w=\sum_i\alpha_iy_ix_i={products(alpha * y, X)}={vec(w)}$.",
            "Sample 3 is a support vector, so "
            rf"$w_0=y_3-w^\top x_3={y[2]}-{factor(w @ X[2])}={num(w0)}$. "
            rf"The margin is $\rho=1/\lVert w\rVert=1/\sqrt{{{num(w @ w)}}}={num(rho)}$.",
        ],
    )


@kind("Support vectors from a picture", section="The KKT conditions", minutes=10, boxes=["15.1"])
def support_vectors_by_eye(rng: Generator) -> Problem:
    gap = rng.permutation(pick(rng, [(1, 1), (2, 0), (2, 1), (2, 2), (3, 1)])) * rng.choice(
        [-1, 1], 2
    )
    q = rng.integers(1, 4, size=2)
    p, a = q + gap, 2 / (gap @ gap)
    moves = distinct_points(rng, 4, 2, -2, 2)
    moves *= np.sign(moves @ gap)[:, None]  # away from the boundary
    X = np.vstack([p, p + moves[:2], q, q - moves[2:]])
    require(len(np.unique(X, axis=0)) == 6)
    order = np.append(rng.permutation(3), 3 + rng.permutation(3))
    X, y, alpha = X[order], np.repeat([1, -1], 3), np.where(order % 3 == 0, a, 0)
    w = (alpha * y) @ X
    w0 = svm.bias(alpha, y, X @ w, np.inf)
    i, j = (np.flatnonzero(alpha) + 1).tolist()
    return Problem(
        text="Draw these samples, and guess the support vectors of the hard-margin SVM. Find "
        rf"$g(x)=w^\top x+w_0$, and check it with the KKT conditions.{sample_table(X, y)}{LABELS}",
        given={"X": X, "y": y},
        parts=[
            members("support", "the numbers of the support vectors", [i, j]),
            numbers(
                "alpha", "the largest multiplier", a, {r"You left out the $\frac12$ in $W$.": a / 2}
            ),
            numbers(
                "w",
                "$w$",
                w,
                {
                    "The direction is right. Scale it so that the support vectors have "
                    "functional margin 1.": (gap)
                },
            ),
            numbers(
                "w0",
                "$w_0$",
                w0,
                {r"A support vector has $g(x_i)=y_i$, so $w_0=y_i-w^\top x_i$.": -w @ p},
            ),
        ],
        hints=[
            "Try the nearest pair of samples from different classes. "
            "Their multipliers must be equal."
        ],
        steps=[
            f"The nearest samples of different classes are $x_{i}$ and $x_{j}$. Guess that all "
            rf"other multipliers are zero. Then $\alpha_{i}=\alpha_{j}=a$, "
            rf"and $w=a\,(x_{i}-x_{j})=a\,{vec(gap)}$.",
            rf"$W=2a-\frac12\lVert w\rVert^2={linear([2, -(gap @ gap) / 2], ['a', 'a^2'])}$ is "
            f"largest at $a={num(a)}$. So $w={vec(w)}$.",
            rf"$w_0=y_{i}-w^\top x_{i}=1-{factor(w @ p)}={num(w0)}$.",
            (
                f"The six functional margins are ${listed(y * (X @ w + w0))}$. None is below 1, and"
                " both support vectors have exactly 1. So the KKT conditions hold, and the guess"
                " is right."
            ),
        ],
    )


def solved_dual(X: Matrix, y: Vector, alpha: Vector, C: float) -> str:
    samples = sample_table(X, y, {r"$\alpha_i$": alpha})
    return (
        f"A soft-margin SVM $g(x)=wx+w_0$ has one feature, and $C={C}$. "
        f"Its dual problem has been solved.{samples}"
    )


@kind("Slack in a soft margin", section="The soft margin", minutes=10, boxes=["15.2"])
def soft_margin_slacks(rng: Generator) -> Problem:
    half, C = pick(rng, [1, 2, 4]), pick(rng, [0.5, 1, 2])  # half the width of the margin
    inside = half * rng.choice([-1.5, -0.5, 0, 0.5], size=2) * [1, -1]
    x = np.array([half, inside[0], half + rng.integers(1, 4), -half, inside[1]])
    free = (1 / half - C * (x[1] - x[4])) / (2 * half)  # this makes w equal to 1 / half
    require(0 < free < C and is_tidy(free, 1000) and len(set(x)) == 5)
    order = rng.permutation(5)
    X = (pick(rng, [1, -1]) * x + rng.integers(-3, 5))[order, None]
    y, alpha = np.array([1, 1, 1, -1, -1])[order], np.array([free, C, 0, free, C])[order]
    w = (alpha * y) @ X
    w0 = svm.bias(alpha, y, X @ w, C)
    margins, offers = y * (X @ w + w0), y - X @ w
    xi, J = svm.hinge(margins), svm.primal_objective(w, w0, X, y, C)
    i = np.flatnonzero(alpha == free)[0]
    bounded = {
        f"Sample {k + 1} is bounded, so it need not be on its margin boundary. "
        "Use a free one.": offers[k]
        for k in np.flatnonzero(alpha == C)
    }
    return Problem(
        text=solved_dual(X, y, alpha, C) + "Find $g$, the slacks, and the primal objective.",
        given={"X": X, "y": y, "C": C},
        parts=[
            numbers("w", "$w$", w[0], {NO_LABELS: alpha @ X}),
            numbers("w0", "$w_0$", w0, bounded),
            numbers(
                "xi",
                r"the five slacks $\xi_i$, in order",
                xi,
                {
                    "A slack is never negative.": 1 - margins,
                    "Slack is measured from the margin boundary, "
                    "where the functional margin is 1.": np.maximum(0, -margins),
                },
            ),
            numbers(
                "J",
                r"$J=\frac12w^2+C\sum_i\xi_i$",
                J,
                {"Multiply the slacks by $C$.": w @ w / 2 + xi.sum()},
            ),
        ],
        hints=[
            r"Take $w_0$ from a sample with $0<\alpha_i<C$.",
            r"$\xi_i=\max(0,\ 1-y_i\,g(x_i))$.",
        ],
        steps=[
            rf"$w=\sum_i\alpha_iy_ix_i={products(alpha * y, X[:, 0])}={num(w[0])}$.",
            f"Sample {i + 1} is free, so "
            rf"$w_0=y_{i + 1}-wx_{i + 1}={y[i]}-{factor(w[0])}\times{factor(X[i, 0])}={num(w0)}$.",
            r"Each slack is $\max(0,\ 1-y_i\,g(x_i))$."
            + sample_table(X, y, {r"$y_i\,g(x_i)$": margins, r"$\xi_i$": xi}),
            rf"$J={num(w @ w / 2)}+{C}\times{num(xi.sum())}={num(J)}$. As a check, "
            rf"$W=\sum_i\alpha_i-\frac12w^2={num(alpha.sum())}-{num(w @ w / 2)}$ has the same "
            "value.",
        ],
    )


@kind("The bias with no free support vector", section="The soft margin", minutes=7, boxes=["15.2"])
def bias_from_an_interval(rng: Generator) -> Problem:
    x, C = (
        np.sort(rng.choice(np.arange(-5, 8), 4, replace=False)),
        pick(rng, [0.05, 0.1, 0.2, 0.25]),
    )
    X, y = x[:, None], pick(rng, [1, -1]) * np.array([1, 1, -1, -1])
    alpha = np.array([0, C, C, 0])
    w = (alpha * y) @ X
    offers, lower = y - X @ w, (y > 0) == (alpha == 0)
    low, high = offers[lower].max(), offers[~lower].min()
    require(high - low > 0.09)
    w0 = svm.bias(alpha, y, X @ w, C)
    needs = [f"$w_0{sign}{num(o)}$" for sign, o in zip(np.where(lower, r"\ge", r"\le"), offers)]
    return Problem(
        text=solved_dual(X, y, alpha, C)
        + "Find $w$, and the interval of all $w_0$ that satisfy the KKT conditions. "
        "Take its middle as $w_0$.",
        given={"X": X, "y": y, "C": C},
        parts=[
            numbers("w", "$w$", w[0], {NO_LABELS: alpha @ X}),
            numbers(
                "ends",
                "the lower and the upper end of the interval",
                [low, high],
                {r"The samples with $\alpha_i=0$ give conditions too.": np.sort(offers[1:3])},
            ),
            numbers(
                "w0",
                "$w_0$",
                w0,
                {"No support vector is free, so do not use their mean offer.": offers[1:3].mean()},
            ),
        ],
        hints=[
            r"$\alpha_i=0$ needs $y_i\,g(x_i)\ge1$, and $\alpha_i=C$ needs $y_i\,g(x_i)\le1$. "
            "Solve each for $w_0$."
        ],
        steps=[
            rf"$w=\sum_i\alpha_iy_ix_i={products(alpha * y, x)}={num(w[0])}$.",
            r"Compute the offers $o_i=y_i-wx_i$. A sample with $y_i=+1,\ \alpha_i=0$ or with "
            r"$y_i=-1,\ \alpha_i=C$ needs $w_0\ge o_i$. The others need $w_0\le o_i$."
            + sample_table(X, y, {"$wx_i$": X @ w, "$o_i$": offers, "Needs": np.array(needs)}),
            rf"Together they give ${num(low)}\le w_0\le{num(high)}$. "
            f"The middle is $w_0={num(w0)}$.",
        ],
    )


SITUATIONS = [
    Situation(
        r"We delete a training sample that has $\alpha_i=0$, and train the hard-margin SVM again. "
        "What happens?",
        "The boundary does not change.",
        "The other multipliers still satisfy the KKT conditions, so they are still optimal.",
        {
            "The margin becomes wider.": "That can happen only when we delete a support vector.",
            "The margin becomes narrower.": "The old line is still feasible.",
            "The boundary moves towards the smaller class.": (
                "The SVM does not use the class sizes."
            ),
        },
        section="The dual of the SVM",
    ),
    Situation(
        r"In a soft-margin SVM, a sample has $\alpha_i=C$. What is certain?",
        "Its functional margin is at most 1.",
        r"Since $\alpha_i>0$, it has $y_i\,g(x_i)=1-\xi_i$, and $\xi_i\ge0$.",
        {
            "It is misclassified.": "It may be inside the margin, but on the correct side.",
            "It lies on its margin boundary.": r"That is certain only for $0<\alpha_i<C$.",
            "It is not a support vector.": r"Every sample with $\alpha_i>0$ is a support vector.",
        },
        section="The dual of the soft margin",
    ),
    Situation(
        "We raise $C$, and train a soft-margin SVM again on the same samples. What is certain?",
        "The total slack does not rise.",
        r"Slack now costs more, so the SVM accepts a larger $\lVert w\rVert$ to have less of it.",
        {
            "The margin becomes wider.": r"$\lVert w\rVert$ rises or stays the same.",
            "The test error falls.": "A large $C$ can follow outliers, and raise the test error.",
            "There are no training errors.": "If the classes overlap, every line makes errors.",
        },
    ),
    Situation(
        r"A training sample has the slack $\xi_i=0.6$. Where is it?",
        "Inside the margin, and classified correctly.",
        "Its functional margin is $1-0.6=0.4$, which is between 0 and 1.",
        {
            "On the wrong side of the decision boundary.": r"That needs $\xi_i>1$.",
            "On its margin boundary.": "There the slack is zero.",
            "Outside the margin, on the correct side.": "There the slack is zero.",
        },
        section="The soft margin",
    ),
    Situation(
        (
            "We multiply every feature of every sample by 2, and train the hard-margin SVM again. "
            "What happens?"
        ),
        "$w$ is halved, and $w_0$ does not change.",
        r"With $w/2$, every $g(x_i)$ is the same as before. So $\rho=1/\lVert w\rVert$ doubles, "
        "as all distances do.",
        {
            "$w$ and $w_0$ are both doubled.": "The smallest functional margin must stay 1.",
            "$w$ and $w_0$ are both halved.": (
                r"If $w$ is halved, $w^\top x$ is the same, " "so $w_0$ must stay."
            ),
            "$w$ and $w_0$ do not change.": r"Then every $w^\top x_i$ would double.",
        },
        section="The hard-margin problem",
    ),
    Situation(
        (
            "A hard-margin SVM has 100 training samples, and 4 of them are support vectors. "
            "What do we know about its leave-one-out error rate?"
        ),
        "It is at most 4%.",
        "Leaving out any other sample does not change the line, so that sample is still correct.",
        {
            "It is exactly 4%.": "A support vector may still be correct when it is left out.",
            "It is zero.": "The line can move when a support vector is left out.",
            "It is at least 4%.": "Only the 4 support vectors can be errors.",
        },
        section="The dual of the SVM",
    ),
]


@kind("What decides an SVM's line", section="What C does", minutes=2, concept=True)
def svm_conclusions(rng: Generator) -> Problem:
    return situation_problem(rng, SITUATIONS, "Think of the objective $J$, and of the KKT table.")
