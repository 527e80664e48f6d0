"""Problems on lecture 4."""

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix, Vector
from patrec.lectures import normal_discriminants as normal
from patrec.practice.concepts import Situation, choice_problem
from patrec.practice.covariances import (
    covariance,
    determinant,
    inner,
    small_class,
    working_of_inverse,
    working_of_scatter,
    working_of_solution,
    wrong_inverses,
)
from patrec.practice.drawing import distinct_points, is_tidy, kind, pick, require
from patrec.practice.parts import choice, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import linear, listed, mat, num, points, table, total, vec

NAMES = ["x_1", "x_2", ""]
LN_2PI = np.log(2 * np.pi)


def unequal_priors(rng: Generator) -> Vector:
    p = pick(rng, [0.1, 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8, 0.9])
    return np.array([p, 1 - p])


@kind("A normal density from samples", section="The normal density", minutes=9, boxes=["4.1"])
def mahalanobis_from_samples(rng: Generator) -> Problem:
    X = small_class(rng, pick(rng, [3, 5]), 1, 5)
    n, (mu, Sigma) = len(X), normal.mean_and_covariance(X)
    v, det = rng.integers(-3, 4, size=2), determinant(Sigma)
    require(v.all() and Sigma[0, 1] and det > 0 and is_tidy(Sigma, 2))
    x = mu + v
    r2, ln_p = normal.squared_mahalanobis(x, mu, Sigma), normal.log_normal_density(x, mu, Sigma)
    u = np.linalg.solve(Sigma, v)
    require(is_tidy(u, 60) and r2 < 15)
    return Problem(
        text=f"A normal class has the samples {points(X)}. Estimate its covariance, dividing by "
        f"$n-1$. Then find the squared Mahalanobis distance of $x={vec(x)}$ from the mean, "
        r"and $\ln p(x)$. Use $\ln2\pi=1.8379$.",
        given={"X": X, "x": x},
        parts=[
            numbers(
                "Sigma",
                "the covariance matrix",
                Sigma,
                {
                    "You divided by $n$. Divide by $n-1$.": Sigma * (n - 1) / n,
                    "Divide the sum by $n-1$.": Sigma * (n - 1),
                },
            ),
            numbers(
                "r2",
                "$r^2$",
                r2,
                {
                    "That is $r$. Do not take the square root.": np.sqrt(r2),
                    r"That is the squared Euclidean distance. Use $\Sigma^{-1}$.": v @ v,
                }
                | {said: v @ wrong @ v for said, wrong in wrong_inverses(Sigma).items()},
            ),
            numbers(
                "log_p",
                r"$\ln p(x)$",
                ln_p,
                {
                    r"There are two features, so use $2\ln2\pi$.": ln_p + LN_2PI / 2,
                    r"You left out $\ln\lvert\Sigma\rvert$.": ln_p + np.log(det) / 2,
                },
            ),
        ],
        hints=[
            (
                "Subtract the mean from each sample. A deviation $(u,v)$ adds $u^2$, "
                "$uv$ and $v^2$ to the sum."
            ),
            r"$r^2=(x-\mu)^\top\Sigma^{-1}(x-\mu)$, "
            r"and $\ln p=-(r^2+\ln\lvert\Sigma\rvert+d\ln2\pi)/2$.",
        ],
        steps=[
            f"{working_of_scatter(X)} Dividing this sum by $n-1={n - 1}$ gives "
            rf"$\Sigma={mat(Sigma)}$.",
            working_of_inverse(Sigma, r"\Sigma"),
            rf"$x-m={vec(v)}$, and $\Sigma^{{-1}}(x-m)={working_of_solution(Sigma, v)}$. "
            f"So $r^2={inner(v, u)}={num(r2)}$.",
            rf"$\ln {num(det)}={num(np.log(det))}$, "
            rf"so $\ln p=-({total([r2, np.log(det)])}+2\cdot1.8379)/2={ln_p:.3f}$.",
        ],
    )


@kind(
    "The posterior of a normal class",
    section="The Bayes rule for normal classes",
    minutes=7,
    boxes=["4.2"],
)
def normal_class_posterior(rng: Generator) -> Problem:
    means = rng.choice(8, size=2, replace=False)
    variances = rng.choice([1, 2, 4, 5, 8], size=2, replace=False)
    priors, x = unequal_priors(rng), int(rng.integers(-1, 9))

    def scores(variances: Vector, priors: Vector) -> Vector:
        g = normal.normal_discriminants(
            np.array([[x]]), means[:, None], variances[:, None, None], priors
        )
        return g[0] + LN_2PI / 2

    g, r2 = scores(variances, priors), (x - means) ** 2 / variances
    no_priors, squared_again = g - np.log(priors), scores(variances**2, priors)
    P = normal.posteriors(g[None])[0, 0]
    require(r2.all() and r2.max() <= 8 and 0.05 < abs(P - 0.5) < 0.42)
    terms = np.column_stack([-r2 / 2, -np.log(variances) / 2, np.log(priors), g])
    rows = [
        [
            rf"$\omega_{i + 1}$",
            f"$({x}-{means[i]})^2/{variances[i]}={num(r2[i])}$".replace("-0)", ")"),
            *terms[i],
        ]
        for i in (0, 1)
    ]
    e1, e2 = map(num, np.exp(g))
    return Problem(
        text=r"There is one feature, and two normal classes. Class $\omega_1$ has mean "
        rf"{means[0]}, variance {variances[0]} and prior {num(priors[0])}. Class $\omega_2$ has "
        f"mean {means[1]}, variance {variances[1]} and prior {num(priors[1])}. Classify $x={x}$. "
        r"Use $g_i=\ln p(x\mid\omega_i)+\ln P(\omega_i)$, but leave out the term with $2\pi$.",
        given={"means": means, "variances": variances, "priors": priors, "x": x},
        parts=[
            numbers(
                "g",
                "$g_1$ and $g_2$",
                g,
                {
                    r"Leave out the term $-\frac12\ln2\pi$, as the question says.": g - LN_2PI / 2,
                    r"The variances differ, so keep $-\frac12\ln\sigma_i^2$.": g - terms[:, 1],
                    r"Add $\ln P(\omega_i)$.": no_priors,
                    r"The question gives $\sigma^2$. Do not square it again.": squared_again,
                },
            ),
            numbers(
                "posterior",
                r"$P(\omega_1\mid x)$",
                P,
                {
                    r"That is the posterior of $\omega_2$.": 1 - P,
                    "Use $e^{g_i}$, and not $g_i$.": g[0] / g.sum(),
                    "Divide $e^{g_1}$ by $e^{g_1}+e^{g_2}$.": np.exp(g[0]),
                },
            ),
            numbers("decision", "the number of the class", g.argmax() + 1, within=0),
        ],
        hints=[
            r"$g_i=-\frac12r_i^2-\frac12\ln\sigma_i^2+\ln P(\omega_i)$, "
            r"where $r_i^2=(x-\mu_i)^2/\sigma_i^2$.",
            r"$P(\omega_1\mid x)=e^{g_1}/(e^{g_1}+e^{g_2})$.",
        ],
        steps=[
            "Each $g_i$ is the sum of three terms."
            + table(
                [
                    "Class",
                    "$r_i^2$",
                    r"$-\frac12r_i^2$",
                    r"$-\frac12\ln\sigma_i^2$",
                    r"$\ln P(\omega_i)$",
                    "$g_i$",
                ],
                rows,
            ),
            f"$e^{{g_1}}={e1}$ and $e^{{g_2}}={e2}$. "
            rf"So $P(\omega_1\mid x)={e1}/({e1}+{e2})={P:.3f}$.",
            rf"The larger score is $g_{g.argmax() + 1}$, so we decide $\omega_{g.argmax() + 1}$.",
        ],
    )


def linear_boundary(rng: Generator, Sigma: Matrix, shared: str, solving: list[str]) -> Problem:
    """Algorithm 4.3 for two classes. `shared` states the covariance, and `solving` inverts it."""
    means, priors = distinct_points(rng, 2, 2, -2, 4), unequal_priors(rng)
    x = rng.integers(-2, 5, size=2)
    W, biases = normal.linear_coefficients(means, Sigma, priors)
    w, w0, halves = W[0] - W[1], biases[0] - biases[1], biases - np.log(priors)
    g, log_odds = w @ x + w0, np.log(priors[0] / priors[1])
    require(means.any(axis=1).all() and abs(w).min() > 0.1 and abs(halves).max() <= 12)
    require(0.2 < abs(g) < 4 and abs(w0) > 0.3 and (x != means).any(axis=1).all())
    decision, gap = 1 if g > 0 else 2, means[0] - means[1]
    each_class = [
        rf"$w_{i}=\Sigma^{{-1}}\mu_{i}={product(Sigma, mu)}$, and "
        rf"$\mu_{i}^\top w_{i}={inner(mu, w_i)}={num(mu @ w_i)}$. "
        rf"So $w_{{{i}0}}=-{num(mu @ w_i)}/2+\ln{num(prior)}={num(bias)}$."
        for i, mu, w_i, prior, bias in zip((1, 2), means, W, priors, biases)
    ]
    return Problem(
        text=rf"Two normal classes have $\mu_1={vec(means[0])}$ and $\mu_2={vec(means[1])}$, and "
        f"the priors {num(priors[0])} and {num(priors[1])}. They share {shared}. With "
        r"$g_i=\ln p(x\mid\omega_i)+\ln P(\omega_i)$, write $g_1-g_2$ as $w^\top x+w_0$. "
        f"Then classify $x={vec(x)}$.",
        given={"means": means, "Sigma": Sigma, "priors": priors, "x": x},
        parts=[
            numbers(
                "w",
                "the vector $w$ in $g_1-g_2$",
                w,
                {r"Multiply $\mu_1-\mu_2$ by $\Sigma^{-1}$.": gap}
                | {said: wrong @ gap for said, wrong in wrong_inverses(Sigma).items()},
            ),
            numbers(
                "w0",
                "$w_0$",
                w0,
                {
                    "You left out the priors.": w0 - log_odds,
                    r"Add $\ln P(\omega_1)$, and subtract $\ln P(\omega_2)$.": w0 - 2 * log_odds,
                    r"You forgot the $\frac12$ in front of $\mu_i^\top w_i$.": 2 * w0 - log_odds,
                },
            ),
            numbers("decision", "the number of the class", decision, within=0),
        ],
        hints=[
            r"For each class, $w_i=\Sigma^{-1}\mu_i$ and "
            r"$w_{i0}=-\frac12\mu_i^\top w_i+\ln P(\omega_i)$.",
            "Subtract: $w=w_1-w_2$ and $w_0=w_{10}-w_{20}$.",
        ],
        steps=[
            *solving,
            *each_class,
            (
                f"Subtracting gives $w={vec(w)}$ and $w_0={num(w0)}$. "
                f"So $g={linear([*w, w0], NAMES)}$."
            ),
            f"At the point, $g={total([*(w * x), w0])}={num(g)}$. This is "
            rf"{'positive' if g > 0 else 'negative'}, so we decide $\omega_{decision}$.",
        ],
    )


def product(Sigma: Matrix, mu: Vector) -> str:
    """Σ⁻¹μ, written out. For round classes this is one division."""
    if Sigma[0, 1]:
        return working_of_solution(Sigma, mu)
    return f"{vec(mu)}/{num(Sigma[0, 0])}={vec(mu / Sigma[0, 0])}"


@kind(
    "The boundary between round normal classes",
    section="Case 1: round classes of one size",
    minutes=7,
    boxes=["4.3"],
)
def round_classes_boundary(rng: Generator) -> Problem:
    variance = pick(rng, [0.5, 2, 4, 5])
    return linear_boundary(rng, variance * np.eye(2), rf"the covariance $\Sigma={variance}I$", [])


@kind(
    "The boundary with a shared covariance",
    section="Case 2: classes of one shape",
    minutes=10,
    boxes=["4.3"],
)
def shared_covariance_boundary(rng: Generator) -> Problem:
    Sigma = covariance(rng)
    return linear_boundary(
        rng, Sigma, rf"the covariance $\Sigma={mat(Sigma)}$", [working_of_inverse(Sigma, r"\Sigma")]
    )


def working_of_quadratic(mu: Vector, Sigma: Matrix, i: int) -> list[str]:
    W, w, w0 = normal.quadratic_coefficients(mu, Sigma, 0.5)
    name = rf"\Sigma_{i}"
    return [
        rf"{working_of_inverse(Sigma, name)} Then $W_{i}=-\frac12{name}^{{-1}}={mat(W)}$.",
        rf"$w_{i}={name}^{{-1}}\mu_{i}={working_of_solution(Sigma, mu)}$, and "
        rf"$\mu_{i}^\top w_{i}={inner(mu, w)}={num(mu @ w)}$. So "
        rf"$w_{{{i}0}}=-{num(mu @ w)}/2-(\ln{num(determinant(Sigma))})/2+\ln0.5={num(w0)}$.",
    ]


@kind(
    "A quadratic boundary between normal classes",
    section="Case 3: any covariances",
    minutes=14,
    boxes=["4.4"],
)
def quadratic_normal_boundary(rng: Generator) -> Problem:
    means = distinct_points(rng, 2, 2, -2, 3)
    Sigmas = [covariance(rng), np.diag(rng.choice([1, 2, 4], size=2))]
    first, second = (normal.quadratic_coefficients(m, S, 0.5) for m, S in zip(means, Sigmas))
    W, w, w0 = first[0] - second[0], first[1] - second[1], first[2] - second[2]
    squares = np.array([W[0, 0], 2 * W[0, 1], W[1, 1]])
    log_term = np.log(determinant(Sigmas[1]) / determinant(Sigmas[0])) / 2
    require(means.any(axis=1).all() and log_term and is_tidy(squares, 200) and 0.3 < abs(w0) < 10)
    not_inverted = Sigmas[0] @ means[0] - Sigmas[1] @ means[1]
    g = linear([*squares, *w, w0], ["x_1^2", "x_1x_2", "x_2^2", *NAMES])
    return Problem(
        text=rf"Two equally common normal classes have $\mu_1={vec(means[0])}$, "
        rf"$\Sigma_1={mat(Sigmas[0])}$, $\mu_2={vec(means[1])}$ and $\Sigma_2={mat(Sigmas[1])}$. "
        r"With $g_i=\ln p(x\mid\omega_i)+\ln P(\omega_i)$, write $g_1-g_2$ as a polynomial in "
        "$x_1$ and $x_2$. Do not multiply it by any number.",
        given={"means": means, "Sigmas": Sigmas},
        parts=[
            numbers(
                "quadratic",
                "the coefficients of $x_1^2$, $x_1x_2$ and $x_2^2$",
                squares,
                {
                    "Both entries off the diagonal multiply $x_1x_2$.": squares * [1, 0.5, 1],
                    r"You forgot the $\frac12$ in $W_i=-\frac12\Sigma_i^{-1}$.": 2 * squares,
                },
            ),
            numbers(
                "linear",
                "the coefficients of $x_1$ and $x_2$",
                w,
                {r"Multiply each mean by $\Sigma_i^{-1}$, and not by $\Sigma_i$.": not_inverted},
            ),
            numbers(
                "constant",
                "the constant term",
                w0,
                {
                    r"You left out $-\frac12\ln\lvert\Sigma_i\rvert$.": w0 - log_term,
                    r"Multiply $\ln\lvert\Sigma_i\rvert$ by $\frac12$.": w0 + log_term,
                },
            ),
        ],
        hints=[
            r"For each class, $W_i=-\frac12\Sigma_i^{-1}$ and $w_i=\Sigma_i^{-1}\mu_i$.",
            r"$w_{i0}=-\frac12\mu_i^\top w_i-\frac12\ln\lvert\Sigma_i\rvert+\ln P(\omega_i)$.",
        ],
        steps=[
            *working_of_quadratic(means[0], Sigmas[0], 1),
            *working_of_quadratic(means[1], Sigmas[1], 2),
            (
                f"Subtracting gives $W_1-W_2={mat(W)}$, $w_1-w_2={vec(w)}$ and "
                f"$w_{{10}}-w_{{20}}={num(w0)}$. Both entries off the diagonal multiply $x_1x_2$. "
                f"So $g_1-g_2={g}$."
            ),
        ],
    )


def three_functions(rng: Generator, subscripts: list[str]) -> tuple[Matrix, Matrix, Matrix, str]:
    """Three linear functions, three points, the values there, and the functions as text."""
    A = np.column_stack([distinct_points(rng, 3, 2, -2, 2), rng.integers(-3, 4, size=3)])
    X = distinct_points(rng, 3, 2, -3, 3)
    G = X @ A[:, :2].T + A[:, 2]
    require(G.all() and A[:, :2].any(axis=1).all())
    f1, f2, f3 = (f"$g_{{{s}}}={linear(a, NAMES)}$" for s, a in zip(subscripts, A))
    return A, X, G, f"{f1}, {f2} and {f3}"


def class_name(number: int) -> str:
    return rf"$\omega_{number}$" if number else "undecided"


@kind(
    "One against the rest, or the largest score",
    section="More than two classes",
    minutes=8,
    boxes=["4.5"],
)
def rest_or_largest(rng: Generator) -> Problem:
    A, X, G, functions = three_functions(rng, ["1", "2", "3"])
    rest, largest = normal.one_against_rest(G) + 1, G.argmax(axis=1) + 1
    require(0 in rest and rest.any() and len(set(largest)) > 1)
    require(((G.max(axis=1, keepdims=True) == G).sum(axis=1) == 1).all())
    D = A[0] - A[1:]
    require(D[0, 0] * D[1, 1] != D[0, 1] * D[1, 0])
    corner = np.linalg.solve(D[:, :2], -D[:, 2])
    require(is_tidy(corner, 2) and abs(corner).max() <= 6)
    rows = [
        [x, f"${listed(g)}$", (g > 0).sum(), class_name(a), class_name(b)]
        for x, g, a, b in zip(X, G, rest, largest)
    ]
    return Problem(
        text=(
            f"Three classes have the functions {functions}. Classify the points {points(X)} by "
            "one against the rest, and then by the largest discriminant. "
            "Give the number of each point's class, or 0 if it is undecided."
        ),
        given={"A": A, "X": X},
        parts=[
            numbers(
                "rest",
                "the decisions of one against the rest",
                rest,
                {"A point is undecided unless exactly one function is positive.": largest},
                within=0,
            ),
            numbers(
                "largest",
                "the decisions of the largest discriminant",
                largest,
                {
                    "This scheme leaves no point undecided.": rest,
                    "Compare the values with their signs.": abs(G).argmax(axis=1) + 1,
                },
                within=0,
            ),
            numbers(
                "corner",
                "the point where the three regions of the largest discriminant meet",
                corner,
            ),
        ],
        hints=[
            "Compute all three functions at each point, and count the positive values.",
            "The three regions meet where $g_1-g_2=0$ and $g_1-g_3=0$.",
        ],
        steps=[
            "One against the rest decides only if exactly one value is positive."
            + table(
                ["Point", "$g_1,g_2,g_3$", "Positive values", "One against the rest", "Largest"],
                rows,
            ),
            (
                f"The regions meet where $g_1-g_2={linear(D[0], NAMES)}=0$ and "
                f"$g_1-g_3={linear(D[1], NAMES)}=0$. The solution is ${vec(corner)}$, "
                f"where all three functions equal ${num(A[0] @ [*corner, 1])}$."
            ),
        ],
    )


PAIRS = np.array([[1, 2], [1, 3], [2, 3]])


@kind("Three classes, decided by pairs", section="More than two classes", minutes=7, boxes=["4.5"])
def decided_by_pairs(rng: Generator) -> Problem:
    A, X, G, functions = three_functions(rng, ["12", "13", "23"])
    decisions = normal.by_pairs(G, 3) + 1
    require(len(set(decisions)) == 3 and np.cross(A, A[[1, 2, 0]])[:, 2].all())  # no parallel lines
    largest, swapped = G.argmax(axis=1) + 1, normal.by_pairs(-G, 3) + 1
    i = pick(rng, [1, 2, 3])
    own = [k for k, pair in enumerate(PAIRS) if i in pair]
    signs = np.where(PAIRS[own, 0] == i, 1, -1)

    def region(signs: Vector) -> str:
        return " and ".join(
            f"${linear(A[k], NAMES)}{'>' if s > 0 else '<'}0$" for k, s in zip(own, signs)
        )

    losses = {(-1, 1): "loses the first", (1, -1): "loses the second", (-1, -1): "loses both"}
    wrong = {
        region(signs * flip): rf"There $\omega_{i}$ {loss} of its two pairs."
        for flip, loss in losses.items()
    }
    part = choice("region", rf"the region of $\omega_{i}$", region(signs), wrong, rng)
    rows = [
        [x, f"${listed(g)}$", f"${listed(np.where(g > 0, *PAIRS.T))}$", class_name(d)]
        for x, g, d in zip(X, G, decisions)
    ]
    needs = " and ".join(
        f"$g_{{{a}{b}}}{'>' if s > 0 else '<'}0$" for (a, b), s in zip(PAIRS[own], signs)
    )
    return Problem(
        text=f"Three classes are separated by pairs, with {functions}. Here $g_{{ij}}>0$ favours "
        rf"$\omega_i$, and $g_{{ij}}<0$ favours $\omega_j$. Classify the points {points(X)}, "
        rf"and find the region of $\omega_{i}$.",
        given={"A": A, "X": X, "i": i},
        parts=[
            numbers(
                "decisions",
                "the number of each point's class, or 0 if it is undecided",
                decisions,
                {
                    "Do not take the largest value. A class must win both of its pairs.": largest,
                    r"A positive $g_{ij}$ favours $\omega_i$, the first of the pair.": swapped,
                },
                within=0,
            ),
            part,
        ],
        hints=["Find the winner of each pair. A class must win both of its pairs."],
        steps=[
            "A class must win both of its pairs."
            + table(["Point", "$g_{12},g_{13},g_{23}$", "Winners", "Decision"], rows),
            rf"Class $\omega_{i}$ needs {needs}. So its region is {region(signs)}, "
            f"which is **{part.answer}**.",
        ],
    )


# Each shape of boundary, with the condition under which it appears.
SHAPES = {
    "A line through the midpoint of the means, perpendicular to the line that joins them.": (
        "That "
        r"needs equal priors, one shared $\Sigma$, "
        r"and $\Sigma^{-1}(\mu_1-\mu_2)$ parallel to $\mu_1-\mu_2$."
    ),
    r"A line perpendicular to $\mu_1-\mu_2$, moved from the midpoint away from $\mu_1$.": (
        "That " r"needs one shared covariance, with $\omega_1$ more common."
    ),
    r"A line perpendicular to $\mu_1-\mu_2$, moved from the midpoint away from $\mu_2$.": (
        "That " r"needs one shared covariance, with $\omega_2$ more common."
    ),
    r"A line through the midpoint of the means, not perpendicular to $\mu_1-\mu_2$.": (
        "That needs " r"equal priors, and one shared $\Sigma$ that turns $\mu_1-\mu_2$."
    ),
    "A circle.": "A curved boundary needs different covariances.",
}


@kind("The shape of a Bayes boundary", section="Case 3: any covariances", minutes=2, concept=True)
def normal_boundary_shape(rng: Generator) -> Problem:
    v, k = pick(rng, [2, 3, 4]), pick(rng, [2, 4, 6])
    round_classes, tilted = rf"$\Sigma_1=\Sigma_2={v}I$", mat([[v, 1], [1, v]])
    equal = "equal priors"
    situations = [  # in the order of SHAPES
        (round_classes, equal, r"The rule chooses the nearest mean."),
        (
            round_classes,
            r"$P(\omega_1)=0.8$",
            "The priors move the line without turning it. The more common class gets more room.",
        ),
        (
            round_classes,
            r"$P(\omega_1)=0.3$",
            "The priors move the line without turning it. The more common class gets more room.",
        ),
        (
            rf"$\Sigma_1=\Sigma_2={tilted}$",
            equal,
            r"The line is perpendicular to $\Sigma^{-1}(\mu_1-\mu_2)$, "
            "which is not horizontal here.",
        ),
        (
            rf"$\Sigma_1=I$ and $\Sigma_2={v}I$",
            equal,
            "The terms in $x_1^2$ and $x_2^2$ do not cancel, and they have equal coefficients.",
        ),
    ]
    right, (covariances, priors, reason) = pick(rng, list(zip(SHAPES, situations)))
    wrong = {shape: needs for shape, needs in SHAPES.items() if shape != right}
    text = (
        rf"Two normal classes have $\mu_1=(0,0)$, $\mu_2=({k},0)$ and {priors}. Their "
        f"covariances are {covariances}. What is the boundary of the minimum-error rule?"
    )
    hint = "Are the covariances equal? Are they round? Are the priors equal?"
    return choice_problem(rng, Situation(text, right, reason, wrong), hint, "the boundary")
