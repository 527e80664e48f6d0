"""Problems on lecture 5."""

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix, Vector
from patrec.lectures import fisher
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.covariances import (
    covariance,
    determinant,
    inner,
    samples_of_two_classes,
    small_class,
    working_of_inverse,
    working_of_scatter,
    working_of_solution,
    wrong_inverses,
)
from patrec.practice.drawing import is_tidy, kind, pick, require
from patrec.practice.parts import direction, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import factor, linear, listed, mat, num, total, vec


def two_classes(rng: Generator, n1: int, n2: int) -> tuple[Matrix, Matrix]:
    """Two classes with different means, and no sample in common."""
    X1, X2 = small_class(rng, n1), small_class(rng, n2)
    require((X1.mean(axis=0) != X2.mean(axis=0)).any())
    require(not (X1[:, None] == X2).all(axis=2).any())
    return X1, X2


@kind("The nearest point of a linear boundary", section="What a linear rule does", minutes=4)
def nearest_boundary_point(rng: Generator) -> Problem:
    w = rng.permutation(pick(rng, [(3, 4), (6, 8)])) * rng.choice([-1, 1], size=2)
    x, r = rng.integers(-4, 6, size=2), pick(rng, [-3, -2, -0.5, 0.5, 2, 3])
    length = np.linalg.norm(w)
    g = r * length
    w0 = g - w @ x
    require(w0 and is_tidy(w0, 1) and abs(w0) <= 30)
    r = fisher.signed_distance(x[None], w, w0)[0]
    foot = x - r * w / length
    return Problem(
        text=(
            f"A linear rule has $g(x)={linear([*w, w0], ['x_1', 'x_2', ''])}$. Find the signed "
            f"distance of $x={vec(x)}$ from the boundary, "
            "and the point of the boundary that is nearest to $x$."
        ),
        given={"w": w, "w0": w0, "x": x},
        parts=[
            numbers(
                "r",
                "the signed distance, which is positive where $g>0$",
                r,
                {
                    r"That is $g(x)$. Divide it by $\lVert w\rVert$.": g,
                    r"Divide by $\lVert w\rVert$, and not by its square.": r / length,
                    "You left out the bias $w_0$.": w @ x / length,
                },
            ),
            numbers(
                "xp",
                "the nearest point",
                foot,
                {
                    r"Subtract $r\,w/\lVert w\rVert$; do not add it.": 2 * x - foot,
                    "Divide $w$ by its length before you move along it.": x - r * w,
                },
            ),
        ],
        hints=[
            r"The signed distance is $r=g(x)/\lVert w\rVert$.",
            r"The nearest point is $x-r\,w/\lVert w\rVert$.",
        ],
        steps=[
            f"$g(x)={total([*(w * x), w0])}={num(g)}$, and "
            rf"$\lVert w\rVert=\sqrt{{{total(w**2)}}}={num(length)}$. "
            f"So $r={num(g)}/{num(length)}={num(r)}$.",
            rf"$x_p=x-r\,w/\lVert w\rVert={vec(x)}-{factor(r)}\cdot{vec(w / length)}={vec(foot)}$.",
        ],
    )


def working_of_projections(z: Vector, i: int) -> str:
    squares = (z - z.mean()) ** 2
    return (
        rf"The projections of $\omega_{i}$ are ${listed(z)}$. "
        rf"Their mean is $\tilde m_{i}={num(z.sum())}/{len(z)}={num(z.mean())}$, "
        rf"and their scatter is $\tilde s_{i}^2={total(squares)}={num(squares.sum())}$."
    )


@kind(
    "Fisher's criterion for a given direction",
    section="What makes a direction good",
    minutes=6,
    boxes=["5.1"],
)
def fisher_criterion_value(rng: Generator) -> Problem:
    X1, X2 = two_classes(rng, 3, 3)
    w = np.array(pick(rng, [(1, 1), (1, -1), (-1, 1), (2, 1), (1, 2), (2, -1), (-1, 2)]))
    z1, z2 = X1 @ w, X2 @ w
    means, scatters = np.array([z1.mean(), z2.mean()]), 3 * np.array([z1.var(), z2.var()])
    gap = means[0] - means[1]
    require(abs(gap) >= 2 and scatters.all() and scatters.max() < 40)
    J = fisher.fisher_criterion(w, X1, X2)
    return Problem(
        text=rf"{samples_of_two_classes(X1, X2)} Project them by $z=w^\top x$, with $w={vec(w)}$, "
        "and compute Fisher's criterion. Do not change the length of $w$.",
        given={"X1": X1, "X2": X2, "w": w},
        parts=[
            numbers("means", r"the projected means $\tilde m_1$ and $\tilde m_2$", means),
            numbers(
                "scatters",
                r"the scatters $\tilde s_1^2$ and $\tilde s_2^2$",
                scatters,
                {
                    "A scatter is a sum. Do not divide it by $n_i$.": scatters / 3,
                    "A scatter is a sum. Do not divide it by $n_i-1$.": scatters / 2,
                },
            ),
            numbers(
                "J",
                "$J(w)$",
                J,
                {
                    "Square the gap between the means.": abs(gap) / scatters.sum(),
                    "Divide by the sum of the scatters, and not of the variances.": 3 * J,
                },
            ),
        ],
        hints=[
            "A scatter is the sum of the squared deviations from the class's own mean.",
            r"$J=(\tilde m_1-\tilde m_2)^2/(\tilde s_1^2+\tilde s_2^2)$.",
        ],
        steps=[
            working_of_projections(z1, 1),
            working_of_projections(z2, 2),
            (
                f"$J=({num(means[0])}-{factor(means[1])})^2/({total(scatters)})="
                f"{num(gap**2)}/{num(scatters.sum())}={num(J)}$."
            ),
        ],
    )


@kind(
    "Fisher's direction from samples",
    section="The best direction",
    minutes=12,
    boxes=["5.2", "5.3"],
)
def fisher_direction(rng: Generator) -> Problem:
    X1, X2 = two_classes(rng, pick(rng, [3, 4]), pick(rng, [2, 3]))
    S_w, m1, m2 = fisher.within_scatter(X1, X2), X1.mean(axis=0), X2.mean(axis=0)
    require(S_w[0, 1] and 0 < determinant(S_w) <= 100)
    w, gap = fisher.fisher_direction(X1, X2), m1 - m2
    z1, z2 = X1 @ w, X2 @ w
    require(is_tidy(w, 60) and abs(w).min() > 0.04 and z1.min() > z2.max() + 0.01)
    require(abs(w[0] * gap[1] - w[1] * gap[0]) > 0.01)  # or m₁ − m₂ would be right too
    cuts = fisher.fisher_thresholds(z1, z2)
    z0 = cuts["midpoint"]
    require(abs(z0) > 0.1)
    slips = {said: wrong @ gap for said, wrong in wrong_inverses(S_w).items()}
    return Problem(
        text=f"{samples_of_two_classes(X1, X2)} Find Fisher's direction $w$, with the scatter "
        "matrices as sums. Then find the midpoint threshold $z_0$, "
        r"so that the boundary is $w^\top x=z_0$.",
        given={"X1": X1, "X2": X2},
        parts=[
            direction(
                "w",
                "Fisher's direction",
                w,
                {"That is $m_1-m_2$. Multiply it by $S_w^{-1}$.": gap} | slips,
            ),
            numbers(
                "z0",
                "the midpoint threshold for your $w$",
                z0,
                {
                    "That is the bias $w_0$. The threshold is $z_0=-w_0$.": -z0,
                    "Divide the sum of the projected means by 2.": 2 * z0,
                    "That is the size-weighted threshold, and not the midpoint.": cuts["weighted"],
                    "Add the projected means; do not subtract them.": w @ gap / 2,
                },
                scales_with="w",
            ),
        ],
        hints=[
            "Find each class's mean and scatter matrix. Then $S_w=S_1+S_2$.",
            r"$w=S_w^{-1}(m_1-m_2)$, and $z_0=(w^\top m_1+w^\top m_2)/2$.",
        ],
        steps=[
            working_of_scatter(X1, "_1"),
            working_of_scatter(X2, "_2"),
            f"$S_w=S_1+S_2={mat(S_w)}$. {working_of_inverse(S_w, 'S_w')}",
            f"$m_1-m_2={vec(gap)}$, so $w=S_w^{{-1}}(m_1-m_2)={working_of_solution(S_w, gap)}$.",
            (
                f"{working_of_projected_means(w, m1, m2)} So "
                f"$z_0=({total([w @ m1, w @ m2])})/2={num(z0)}$."
            ),
        ],
    )


def working_of_projected_means(w: Vector, m1: Vector, m2: Vector) -> str:
    return (
        rf"The projected means are $\tilde m_1={inner(w, m1)}={num(w @ m1)}$ and "
        rf"$\tilde m_2={inner(w, m2)}={num(w @ m2)}$."
    )


@kind(
    "Three thresholds for Fisher's rule", section="Choosing the threshold", minutes=9, boxes=["5.3"]
)
def fisher_three_thresholds(rng: Generator) -> Problem:
    n1, n2 = rng.permutation(pick(rng, [(6, 2), (8, 2), (6, 4), (7, 3), (9, 3), (8, 4)]))
    S_w, m2 = pick(rng, [2, 4]) * covariance(rng), rng.integers(-2, 4, size=2)
    w = rng.choice([-1, -0.5, 0.5, 1, 1.5], size=2)
    gap = S_w @ w
    require(abs(gap).max() <= 6)
    m1, n = m2 + gap, n1 + n2
    a, b = w @ m1, w @ m2
    middle, weighted, prior = fisher.fisher_thresholds(np.full(n1, a), np.full(n2, b)).values()
    log_ratio = np.log(n1 / n2)
    return Problem(
        text=rf"Class $\omega_1$ has {n1} samples, with the mean ${vec(m1)}$. Class $\omega_2$ has "
        f"{n2} samples, with the mean ${vec(m2)}$. The within-class scatter, as a sum, is "
        f"$S_w={mat(S_w)}$. Find $w^*=S_w^{{-1}}(m_1-m_2)$, and the three thresholds $z_0$ for "
        r"the rule that decides $\omega_1$ when $w^{*\top}x>z_0$.",
        given={"S_w": S_w, "m1": m1, "m2": m2, "n1": n1, "n2": n2},
        parts=[
            numbers(
                "w",
                "$w^*$, without rescaling it",
                w,
                {said: wrong @ gap for said, wrong in wrong_inverses(S_w).items()},
            ),
            numbers(
                "midpoint",
                "the midpoint threshold",
                middle,
                {"Divide the sum of the projected means by 2.": a + b},
            ),
            numbers(
                "weighted",
                "the size-weighted threshold",
                weighted,
                {"Weight each projected mean by the size of its own class.": (n2 * a + n1 * b) / n},
            ),
            numbers(
                "prior",
                "the prior-corrected threshold",
                prior,
                {
                    "Subtract the correction; do not add it.": 2 * middle - prior,
                    r"Divide $\ln(n_1/n_2)$ by $n-2$.": middle - log_ratio,
                },
            ),
        ],
        hints=[
            r"Project the two means: $\tilde m_i=w^{*\top}m_i$.",
            r"The prior-corrected threshold is the midpoint minus $\ln(n_1/n_2)/(n-2)$.",
        ],
        steps=[
            (
                f"{working_of_inverse(S_w, 'S_w')} With $m_1-m_2={vec(gap)}$, "
                f"we get $w^*={working_of_solution(S_w, gap)}$."
            ),
            (
                f"{working_of_projected_means(w, m1, m2)} The midpoint is "
                f"$({total([a, b])})/2={num(middle)}$."
            ),
            (
                "The size-weighted threshold is "
                f"$({inner(np.array([n1, n2]), np.array([a, b]))})/{n}={num(weighted)}$."
            ),
            rf"$\ln({n1}/{n2})={num(log_ratio)}$, and $n-2={n - 2}$. So the prior-corrected "
            f"threshold is ${num(middle)}-{factor(log_ratio)}/{n - 2}={num(prior)}$.",
        ],
    )


@kind(
    "Scatter matrices weighted by two priors",
    section="Scatter weighted by the priors",
    minutes=12,
    boxes=["5.4"],
)
def two_class_weighted_scatter(rng: Generator) -> Problem:
    X1, X2 = two_classes(rng, 4, 2)
    p = pick(rng, [0.2, 0.25, 0.4, 0.6, 0.75, 0.8])
    priors, means = np.array([p, 1 - p]), np.array([X1.mean(axis=0), X2.mean(axis=0)])
    S1, S2, gap, m = fisher.scatter(X1), fisher.scatter(X2), means[0] - means[1], priors @ means
    S_w, S_b = fisher.prior_weighted_scatter([X1, X2], priors)
    require(gap.all() and is_tidy([S_w, S_b], 1000))
    (d1, d2), (P1, P2) = means - m, map(num, priors)
    return Problem(
        text=(
            f"{samples_of_two_classes(X1, X2)} Their priors are {P1} and {P2}. Find the "
            "prior-weighted scatter matrices. In $S_w$, "
            "divide the scatter of each class by its number of samples."
        ),
        given={"X1": X1, "X2": X2, "priors": priors},
        parts=[
            numbers(
                "Sw",
                "the within-class scatter $S_w$",
                S_w,
                {
                    "That is the plain sum. Divide by $n_i$, and weight by the priors.": S1 + S2,
                    "Divide each $S_i$ by $n_i$.": p * S1 + (1 - p) * S2,
                    "Here we divide by $n_i$, and not by $n_i-1$.": p * S1 / 3 + (1 - p) * S2,
                },
            ),
            numbers(
                "m",
                "the overall mean",
                m,
                {
                    "Weight the two means by their priors.": means.mean(axis=0),
                    "Weight the means by the priors, and not by $n_i/n$.": [4, 2] @ means / 6,
                },
            ),
            numbers(
                "Sb",
                "the between-class scatter $S_b$",
                S_b,
                {
                    "Use $m_i-m$ and the priors, and not $m_1-m_2$.": np.outer(gap, gap),
                    "Weight each term by its prior.": np.outer(d1, d1) + np.outer(d2, d2),
                },
            ),
        ],
        hints=[
            r"$S_w=\sum_iP(\omega_i)\,S_i/n_i$.",
            r"$m=\sum_iP(\omega_i)\,m_i$, and $S_b=\sum_iP(\omega_i)(m_i-m)(m_i-m)^\top$.",
        ],
        steps=[
            working_of_scatter(X1, "_1"),
            working_of_scatter(X2, "_2"),
            rf"$S_w={P1}\,S_1/4+{P2}\,S_2/2={P1}{mat(S1 / 4)}+{P2}{mat(S2 / 2)}={mat(S_w)}$.",
            rf"$m={P1}\cdot{vec(means[0])}+{P2}\cdot{vec(means[1])}={vec(m)}$. "
            f"So $m_1-m={vec(d1)}$ and $m_2-m={vec(d2)}$.",
            f"$S_b={P1}{mat(np.outer(d1, d1))}+{P2}{mat(np.outer(d2, d2))}={mat(S_b)}$.",
        ],
    )


@kind(
    "Fisher's direction with a singular scatter",
    section="When the scatter matrix has no inverse",
    minutes=7,
    boxes=["5.5"],
)
def singular_scatter_direction(rng: Generator) -> Problem:
    v = np.array(pick(rng, [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1)])) * [1, pick(rng, [-1, 1])]
    outer, length2, gap = np.outer(v, v), v @ v, rng.integers(-5, 6, size=2)
    S = pick(rng, [1, 2, 4, 5]) * outer
    e, P = np.trace(S), fisher.pseudo_inverse(S)
    w = P @ gap
    require(v @ gap and is_tidy(w, 1000))
    in_front = rf"\frac1{{{e * length2}}}"
    return Problem(
        text=f"Two classes have $m_1-m_2={vec(gap)}$ and $S_w={mat(S)}$, which is singular. "
        r"Find the pseudo-inverse $S_w^\dagger$, and $w=S_w^\dagger(m_1-m_2)$.",
        given={"S": S, "gap": gap},
        parts=[
            numbers("eigenvalue", "the eigenvalue of $S_w$ that is not zero", e),
            numbers(
                "inverse",
                r"$S_w^\dagger$",
                P,
                {
                    "The eigenvector must have length 1.": outer / e,
                    r"Divide $uu^\top$ by the eigenvalue.": P * e,
                    "Do not take the inverse of each entry. Use the eigenvector.": 1 / S,
                },
            ),
            numbers(
                "w",
                "$w$, without rescaling it",
                w,
                {"The eigenvector must have length 1.": w * length2},
            ),
        ],
        hints=[
            r"Solve $\lvert S_w-\lambda I\rvert=0$. One solution is 0.",
            "For the other solution, find an eigenvector $u$ of length 1. "
            r"Then $S_w^\dagger=uu^\top/\lambda$.",
        ],
        steps=[
            rf"The equation $({S[0, 0]}-\lambda)({S[1, 1]}-\lambda)-{S[0, 1] ** 2}=0$ is "
            rf"$\lambda^2-{e}\lambda=0$. So the eigenvalues are {e} and 0.",
            rf"For $\lambda={e}$, an eigenvector $(a,b)$ needs ${linear(S[0], 'ab')}={e}a$. One "
            rf"solution is ${vec(v)}$. With length 1, it is $u={vec(v)}/\sqrt{{{length2}}}$.",
            rf"$S_w^\dagger=uu^\top/{e}={in_front}{mat(outer)}={mat(P)}$.",
            rf"$w=({total(outer[0] * gap)},\ {total(outer[1] * gap)})/{e * length2}={vec(w)}$.",
        ],
    )


SITUATIONS = [
    Situation(
        "We multiply the direction $w$ by 3. What happens to Fisher's criterion $J(w)$?",
        "It stays the same.",
        "The squared gap and the scatter both become 9 times as large.",
        {
            "It becomes 3 times as large.": "The scatter grows as much as the squared gap does.",
            "It becomes 9 times as large.": "The squared gap does, but so does the scatter.",
            "It is divided by 9.": "The scatter grows, but so does the squared gap.",
        },
        section="What makes a direction good",
    ),
    Situation(
        (
            "Two classes have the same mean, but very different covariances. "
            "What does Fisher's criterion show?"
        ),
        "It is zero in every direction.",
        (
            "The projected means are equal for every $w$, so the top of $J$ is zero. "
            "These classes need a curved boundary."
        ),
        {
            "It is largest where the variances differ most.": (
                "$J$ uses only the sum of the two scatters."
            ),
            "No rule can do better than guessing.": (
                "A quadratic rule can use the different covariances."
            ),
            "It is largest where the scatter is smallest.": (
                "The gap between the means is zero there too."
            ),
        },
        section="Where it fails",
    ),
    Situation(
        (
            "Two classes have 10 samples each, with 30 features. "
            "What is certain about the within-class scatter $S_w$?"
        ),
        "Its rank is at most 18, so it is singular.",
        "Each $S_i$ has rank at most $n_i-1=9$. An inverse needs rank 30.",
        {
            "Its rank is 20, so it is singular.": (
                "Each class loses one, because its deviations add up to zero."
            ),
            "Its rank is 1.": "That is the rank of $S_b$, if the means differ.",
            "It has an inverse if no feature is repeated.": (
                "Too few samples also make it singular."
            ),
        },
        section="When the scatter matrix has no inverse",
    ),
    Situation(
        (
            "We change one feature from metres to centimetres, in all samples, "
            "and train Fisher's rule again. The matrix $S_w$ has an inverse. What happens?"
        ),
        "That feature's weight is divided by 100, and no decision changes.",
        "The factor $S_w^{-1}$ cancels the change of unit, so every projection stays the same.",
        {
            "That feature now has more effect on the decisions.": (
                "That is true for $w=m_1-m_2$, but not for $w^*$."
            ),
            "That feature's weight is multiplied by 100, and no decision changes.": (
                "The values are larger, so the weight must be smaller."
            ),
            "The weights stay the same, and only the threshold changes.": (
                "Both $S_w$ and $m_1-m_2$ change, and so does $w^*$."
            ),
        },
    ),
    Situation(
        r"Class $\omega_1$ has five times as many training samples as $\omega_2$. "
        "Where is the prior-corrected threshold, compared with the midpoint?",
        r"It is moved in the direction from $\tilde m_1$ to $\tilde m_2$.",
        r"We subtract $(\ln5)/(n-2)$, so the more common class gets a larger region.",
        {
            r"It is moved in the direction from $\tilde m_2$ to $\tilde m_1$.": (
                "The size-weighted threshold moves that way."
            ),
            "It is at the midpoint.": "That is true only if $n_1=n_2$.",
            "It is at the mean of all the projections.": "That is the size-weighted threshold.",
        },
        section="Choosing the threshold",
    ),
    Situation(
        "Which condition makes Fisher's direction parallel to $m_1-m_2$, whatever the means are?",
        "$S_w$ is a multiple of the identity matrix.",
        "Then $S_w^{-1}$ changes only the length of $m_1-m_2$.",
        {
            "The classes have equal numbers of samples.": (
                "That makes the three thresholds equal, but $S_w^{-1}$ can still turn $m_1-m_2$."
            ),
            "The classes have equal scatter matrices.": (
                "Two equal, long ellipses still turn the direction."
            ),
            "$S_w$ is diagonal.": (
                "Different diagonal entries divide the components by different numbers."
            ),
        },
    ),
    Situation(
        (
            "A straight line can separate two classes of training samples. "
            "What do we know about Fisher's rule on these samples?"
        ),
        "It may still misclassify some of them.",
        "The rule uses only means and scatters. A few far samples can turn its boundary.",
        {
            "It makes no error with the midpoint threshold.": (
                "It maximises $J$, and does not count errors."
            ),
            "It makes no error if we choose the best threshold.": (
                "The direction itself can be turned by outliers."
            ),
            "Its $S_w$ is singular.": (
                "$S_w$ depends on the spread within each class, and not on the gap."
            ),
        },
        section="Where it fails",
    ),
]


@kind("What Fisher's rule can and cannot do", section="The best direction", minutes=2, concept=True)
def fisher_conclusions(rng: Generator) -> Problem:
    hint = r"Write down $J(w)$, $w^*=S_w^{-1}(m_1-m_2)$ and the thresholds. What does each use?"
    return situation_problem(rng, SITUATIONS, hint, asks="the right answer")
