"""Problems on lecture 23."""

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix, Vector
from patrec.lectures import nonlinear_discriminants as rules
from patrec.lectures.nearest_neighbours import squared_distances
from patrec.lectures.perceptron import augment
from patrec.practice.bank.linear_svm import products
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, is_tidy, kind, pick, require
from patrec.practice.parts import members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import (
    in_words,
    linear,
    listed,
    mat,
    num,
    points,
    table,
    vec,
)

NAMES = ["", "x_1", "x_2"]
OWNER = np.array([1, 1, 2, 2])
LABELS = np.array([1, 1, -1, -1])
DIVISOR = "You divided by $n$. Here, divide by $n-1$."


@kind("The nearest subclass mean", section="Pieces from subclass means", minutes=8, boxes=["23.1"])
def nearest_subclass_mean(rng: Generator) -> Problem:
    drawn = distinct_points(rng, 5, 2, -4, 4)
    means, x, spread = drawn[:4], drawn[4], rng.integers(-1, 2, size=(4, 2))
    subclasses = np.stack([means - spread, means + spread], axis=1)
    require(len(np.unique(subclasses.reshape(8, 2), axis=0)) == 8)
    A = rules.pieces_of(means)
    scores = A @ [1, *x]
    g, decision = scores.reshape(2, 2).max(axis=1), rules.winning_class(A, OWNER, x[None])[0]
    require(len(set(scores)) == 4)
    rows = [[rf"$\omega_{i}$", points(pair)] for i, pair in zip(OWNER, subclasses)]
    pieces = [f"${linear(a, NAMES)}$" for a in A]
    return Problem(
        text=f"Each class has two subclasses, one in each row.{table(['Class', 'Samples'], rows)}"
        r"The mean $m$ of a subclass gives the piece $m^\top x-\frac12\lVert m\rVert^2$. Classify"
        rf" $x={vec(x)}$ by the nearest subclass mean.",
        given={"subclasses": subclasses, "x": x},
        parts=[
            numbers(
                "pieces",
                "the values of the four pieces at $x$, in order",
                scores,
                {
                    r"Subtract $\frac12\lVert m\rVert^2$.": means @ x,
                    r"Subtract only half of $\lVert m\rVert^2$.": scores + A[:, 0],
                },
            ),
            numbers(
                "g",
                "$g_1(x)$ and $g_2(x)$",
                g,
                {
                    "Take the *largest* piece of each class.": scores.reshape(2, 2).min(axis=1),
                    "Take the largest piece of each class, and not their sum.": (
                        scores.reshape(2, 2).sum(axis=1)
                    ),
                },
            ),
            numbers("decision", "the number of the class", decision, within=0),
        ],
        hints=["The discriminant of a class is the largest of its pieces."],
        steps=[
            "Average the two samples of each subclass, and write its piece."
            + table(["Mean", "Piece", f"At ${vec(x)}$"], zip(means, pieces, scores)),
            (
                rf"$g_1=\max{vec(scores[:2])}={num(g[0])}$ and"
                rf" $g_2=\max{vec(scores[2:])}={num(g[1])}$. So we decide $\omega_{decision}$."
            ),
        ],
    )


@kind("A rule made with min and max", section="Unions of intersections", minutes=7)
def min_max_rule(rng: Generator) -> Problem:
    slopes = rng.permutation([[1, 0], [0, 1], [1, 1], [1, -1]]) * rng.choice([-1, 1], (4, 1))
    H, X = np.column_stack([rng.integers(-3, 4, size=4), slopes]), distinct_points(rng, 3, 2, -3, 4)
    form, other, inner, outer, within, between = pick(
        rng,
        [
            (rules.disjunctive, rules.conjunctive, "and", "or", "min", "max"),
            (rules.conjunctive, rules.disjunctive, "or", "and", "max", "min"),
        ],
    )
    g, swapped, h = form([H[:2], H[2:]], X), other([H[:2], H[2:]], X), augment(X) @ H.T
    require(g.all() and g.min() < 0 < g.max())
    inside = np.flatnonzero(g > 0) + 1
    functions = in_words(f"$h_{j}={linear(row, NAMES)}$" for j, row in enumerate(H, start=1))
    groups = np.column_stack([form([H[:2]], X), form([H[2:]], X)])
    return Problem(
        text=(
            rf"Let {functions}. The region of $\omega_1$ is ($h_1>0$ {inner} $h_2>0$) {outer}"
            rf" ($h_3>0$ {inner} $h_4>0$). Write its discriminant $g$ with min and max. Then"
            rf" classify the samples {points(X)}, which have the numbers 1 to 3."
        ),
        given={"H": H, "X": X, "inner": inner},
        parts=[
            numbers(
                "g",
                "$g$ at the three samples",
                g,
                {'"And" becomes min, and "or" becomes max.': swapped},
            ),
            members("inside", r"the numbers of the samples that go to $\omega_1$", inside),
        ],
        hints=[
            "Two numbers are both positive when their minimum is positive. At least one is positive"
            " when their maximum is."
        ],
        steps=[
            (
                r'"And" becomes min, and "or" becomes max. So'
                rf" $g=\{between}\bigl(\{within}(h_1,h_2),\ \{within}(h_3,h_4)\bigr)$."
            ),
            "Compute the four functions, then the two groups, and then $g$."
            + table(["$x$", "$(h_1,h_2,h_3,h_4)$", "The groups", "$g$"], zip(X, h, groups, g)),
            rf"We decide $\omega_1$ where $g>0$, that is, at {points(X[g > 0])}.",
        ],
    )


@kind("One compact class", section="Quadratic rules", minutes=11, boxes=["23.2"])
def one_compact_class(rng: Generator) -> Problem:
    arms, mean = distinct_points(rng, 2, 2, -2, 2), rng.integers(0, 5, size=2)
    require(abs(arms[0, 0] * arms[1, 1] - arms[0, 1] * arms[1, 0]) in (2, 4))
    X = rng.permutation(mean + np.vstack([arms, -arms, [0, 0]]))
    d, k_squared = rng.integers(-2, 3, size=2), pick(rng, [3, 4, 5, 6])
    g = rules.ellipsoid(X, k_squared, (mean + d)[None])[0]
    require(d.any() and 0.1 < abs(g) < 12)
    S, distance = np.cov(X.T), k_squared - g
    inverse, decision = np.linalg.inv(S), 1 if g > 0 else 2
    return Problem(
        text=(
            rf"The compact class $\omega_1$ has the samples {points(X)}. Everything else is"
            rf" $\omega_2$. Use the quadratic rule with $k_1^2={k_squared}$ to classify"
            rf" $x={vec(mean + d)}$. For the covariance, divide by $n-1$."
        ),
        given={"X": X, "k_squared": k_squared, "x": mean + d},
        parts=[
            numbers(
                "covariance",
                r"$\Sigma_1$",
                S,
                {DIVISOR: 0.8 * S, "Divide the sum by $n-1$.": 4 * S},
            ),
            numbers(
                "g",
                "$g_1(x)$",
                g,
                {
                    r"Use the inverse of $\Sigma_1$.": k_squared - d @ S @ d,
                    "That is the squared Mahalanobis distance. Subtract it from $k_1^2$.": distance,
                    DIVISOR: k_squared - distance / 0.8,
                },
            ),
            numbers("decision", "the number of the class", decision, within=0),
        ],
        hints=[r"$g_1(x)=k_1^2-(x-m_1)^\top\Sigma_1^{-1}(x-m_1)$."],
        steps=[
            f"The mean is ${vec(mean)}$. The differences from it are {points(X - mean)}.",
            (
                rf"$\Sigma_1=\frac14{mat(4 * S)}={mat(S)}$. Its determinant is"
                rf" ${num(np.linalg.det(S))}$, so $\Sigma_1^{{-1}}={mat(inverse)}$."
            ),
            (
                rf"$x-m_1={vec(d)}$, and $\Sigma_1^{{-1}}(x-m_1)={vec(inverse @ d)}$. Their inner"
                rf" product is ${num(distance)}$."
            ),
            rf"$g_1(x)={k_squared}-{num(distance)}={num(g)}$, so we decide $\omega_{decision}$.",
        ],
    )


@kind("Two compact classes on a line", section="Quadratic rules", minutes=8, boxes=["23.2"])
def two_compact_classes(rng: Generator) -> Problem:
    m, s = distinct_points(rng, 2, 1, -6, 9)[:, 0], distinct_points(rng, 2, 1, 1, 4)[:, 0]
    X = m[:, None] + np.outer(s, [-1, 0, 1])

    def crossings(widths: Vector) -> Vector:
        signed = widths[0] * np.array([1, -1])
        return np.sort((m[0] * widths[1] + m[1] * signed) / (widths[1] + signed))

    ends = crossings(s)
    require(abs(m[0] - m[1]) >= s.sum() and is_tidy(ends, 10))
    middle = ends.mean().reshape(1, 1)
    g1, g2 = (rules.ellipsoid(row[:, None], 0, middle)[0] for row in X)
    between = 1 if g1 > g2 else 2
    first, second = (in_words(f"${x}$" for x in row) for row in X)
    d1, d2 = (linear([1, -mean], ["x", ""]) for mean in m)
    return Problem(
        text=(
            rf"There is one feature. Class $\omega_1$ has {first}, and $\omega_2$ has {second}."
            r" Both are compact, and $k_1=k_2$. Find the decision regions of the quadratic rule."
            r" For a variance, divide by $n-1$."
        ),
        given={"X": X},
        parts=[
            numbers(
                "variances",
                "the two variances",
                s**2,
                {DIVISOR: s**2 * 2 / 3, "These are the standard deviations. Square them.": s},
            ),
            numbers(
                "ends",
                "the two boundary points, the smaller first",
                ends,
                {
                    "Divide each squared distance by its variance; do not multiply.": crossings(
                        s[::-1]
                    ),
                    "When you take square roots, take that of the variance too.": crossings(s**2),
                },
            ),
            numbers("between", "the number of the class that wins between them", between, within=0),
        ],
        hints=[
            r"The boundary has $(x-m_1)^2/\sigma_1^2=(x-m_2)^2/\sigma_2^2$. Take square roots, with"
            r" both signs."
        ],
        steps=[
            f"The means are ${m[0]}$ and ${m[1]}$. The variances are "
            + in_words(f"$({v}+0+{v})/2={v}$" for v in s**2)
            + ".",
            (
                rf"The sizes cancel, so $g_1-g_2=-({d1})^2/{s[0] ** 2}+({d2})^2/{s[1] ** 2}$. This"
                rf" is zero when $({d1})/{s[0]}=\pm({d2})/{s[1]}$."
            ),
            f"The two solutions are $x={num(ends[0])}$ and $x={num(ends[1])}$.",
            (
                rf"Far away, the wider class wins. So the narrower class, $\omega_{between}$, wins"
                r" between these points."
            ),
        ],
    )


def visits(G: Matrix, epochs: int) -> list[list]:
    """A row for each visit of Algorithm 23.3: the epoch, the sample, g there, and the charges."""
    q, rows = np.zeros(4), []
    for epoch in range(1, epochs + 1):
        for i, y in enumerate(LABELS):
            g = G[i] @ q
            wrong = y * g <= 0
            q = q + wrong * y * np.eye(4)[i]
            rows.append([epoch, i + 1, g, "yes" if wrong else "no", q])
    return rows


def learn_charges(G: Matrix, max_epochs: int = 3) -> tuple[Vector, int]:
    """The total charge on each sample, and the number of epochs."""
    charged, epochs, _ = rules.place_charges(lambda i: G[i], LABELS, max_epochs)
    return LABELS * np.bincount(charged, minlength=4), epochs


def run_steps(G: Matrix, epochs: int) -> list[str]:
    rows = visits(G, epochs - 1)
    header = ["Epoch", "Sample", "$g$ there", "Mistake?", "Charges afterwards"]
    return [
        "At each sample, $g$ is its row of the matrix times the charges. A mistake adds the label"
        " to that sample's charge." + table(header, rows),
        (
            rf"In epoch {epochs}, the values of $g$ are ${listed(G @ rows[-1][-1])}$. All have the"
            r" right sign, so we stop."
        ),
    ]


def four_samples(X: Matrix) -> str:
    return rf"Class $\omega_1$ has the samples {points(X[:2])}, and $\omega_2$ has {points(X[2:])}."


POTENTIALS = [
    ("rbf", 0.5, r"\exp(-\frac12\lVert x-x'\rVert^2)"),
    ("cauchy", 1.0, r"1/(1+\lVert x-x'\rVert^2)"),
]


@kind("The potential function method", section="Potential functions", minutes=14, boxes=["23.3"])
def potential_function_run(rng: Generator) -> Problem:
    drawn, (name, gamma, formula) = distinct_points(rng, 5, 2, 0, 2), pick(rng, POTENTIALS)
    X, new = drawn[:4], drawn[4]
    G, k = rules.potential(X, X, name, gamma), rules.potential(new[None], X, name, gamma)[0]
    q, epochs = learn_charges(G, 4)
    require(epochs <= 3 and abs(q).sum() >= 3 and abs(k @ q) > 0.05)
    require(all(abs(row[2]) > 0.015 for row in visits(G, epochs)[1:]))  # no near tie
    return Problem(
        text=(
            f"{four_samples(X)} Run the potential function method on them in this order, until it"
            f" stops. Use $K(x,x')={formula}$, and keep three decimals. Then compute $g$ at"
            f" ${vec(new)}$."
        ),
        given={"X": X, "new": new, "name": name},
        parts=[
            numbers(
                "q",
                "the final charges on the four samples, with their signs",
                q,
                {
                    r"A sample of $\omega_2$ gets negative charges.": abs(q),
                    "Stop only after an epoch with no correction.": learn_charges(G, 1)[0],
                    "Add a charge only where there is a mistake.": LABELS,
                },
                within=0,
            ),
            numbers(
                "g",
                f"$g{vec(new)}$",
                k @ q,
                {"Multiply each potential by its charge, with its sign.": k @ abs(q)},
                within=0.01,
            ),
        ],
        hints=[
            "First make a table of the potentials between all the samples.",
            r"A sample is a mistake when $y_i\,g(x_i)\le0$. So the first sample is always one.",
        ],
        steps=[
            (
                f"The squared distances between the samples are ${mat(squared_distances(X, X))}$."
                f" So the potentials are ${mat(G)}$."
            ),
            *run_steps(G, epochs),
            (
                f"The squared distances from ${vec(new)}$ to the samples are"
                f" ${listed(((X - new) ** 2).sum(axis=1))}$. So $g={products(q, k)}={num(k @ q)}$."
            ),
        ],
    )


@kind(
    "A potential of the first kind",
    section="It is the perceptron again",
    minutes=12,
    boxes=["23.3"],
)
def hermite_potential_run(rng: Generator) -> Problem:
    X = distinct_points(rng, 4, 2, -1, 1)
    Phi = np.column_stack([np.ones(4), 2 * X, 4 * X.prod(axis=1)])
    G = Phi @ Phi.T
    q, epochs = learn_charges(G, 4)
    require(epochs <= 3 and abs(q).sum() >= 2)
    a, factors = q @ Phi, np.array([1, 2, 2, 4])
    return Problem(
        text=(
            rf"{four_samples(X)} Run the potential function method on them in this order, until it"
            r" stops. Use $K(x,x')=\phi(x)^\top\phi(x')$, with"
            r" $\phi(x)=(1,\ 2x_1,\ 2x_2,\ 4x_1x_2)$."
        ),
        given={"X": X},
        parts=[
            numbers(
                "q",
                "the final charges on the four samples, with their signs",
                q,
                {
                    r"A sample of $\omega_2$ gets negative charges.": abs(q),
                    "Stop only after an epoch with no correction.": learn_charges(G, 1)[0],
                },
                within=0,
            ),
            numbers(
                "g",
                "the coefficients of $1$, $x_1$, $x_2$ and $x_1x_2$ in $g(x)$",
                a * factors,
                {r"These are the weights of $\phi(x)$. Multiply out its factors 2 and 4.": a},
            ),
        ],
        hints=[r"Compute $\phi$ for each sample. The method is the perceptron on these features."],
        steps=[
            (
                f"The samples have the features {points(Phi)}. Their inner products are the"
                f" potentials, ${mat(G)}$."
            ),
            *run_steps(G, epochs),
            (
                rf"Add up the features, each times its charge: $a={vec(a)}$. So"
                rf" $g(x)=a^\top\phi(x)={linear(a * factors, [*NAMES, 'x_1x_2'])}$."
            ),
        ],
    )


@kind(
    "Correcting the pieces", section="Learning the pieces from mistakes", minutes=6, boxes=["23.4"]
)
def piece_correction(rng: Generator) -> Problem:
    A, x = distinct_points(rng, 4, 3, -3, 3), rng.choice([-2, -1, 1, 2, 3], size=2)
    label, eta, x_hat = pick(rng, [1, 2]), pick(rng, [0.5, 1]), np.array([1, *x])
    scores = A @ x_hat
    after = rules.correct_pieces(A, OWNER, x[None], np.array([label]), eta, max_epochs=1)
    require(len(set(scores)) == 4 and (after != A).any())
    p, r = (after - A)[:, 0].argmax(), (after - A)[:, 0].argmin()
    pieces = [f"$a_{k}={vec(a)}$" for k, a in enumerate(A, start=1)]
    parts = []
    for name, k, sign in [("gains", p, 1), ("loses", r, -1)]:
        smaller = k + 1 if k % 2 == 0 else k - 1  # the other piece of the same class
        parts += [
            numbers(
                name,
                rf"the number of the piece that {name} $\eta\hat x$",
                k + 1,
                {"Take the piece of this class that is *largest* at $x$.": smaller + 1},
                within=0,
            ),
            numbers(
                f"a_{name}",
                "the new weights of that piece",
                after[k],
                {
                    r"The constant changes too, because $\hat x$ begins with 1.": [
                        A[k, 0],
                        *after[k, 1:],
                    ],
                    r"You forgot to multiply by $\eta$.": A[k] + sign * x_hat,
                },
            ),
        ]
    return Problem(
        text=(
            rf"Class $\omega_1$ has the pieces {in_words(pieces[:2])}. Class $\omega_2$ has"
            rf" {in_words(pieces[2:])}. Each is written as $(w_0,w_1,w_2)$. The next sample is"
            rf" $x={vec(x)}$, of class $\omega_{label}$. Make one error correction, with"
            rf" $\eta={eta}$ and $\hat x=(1,x)$."
        ),
        given={"A": A, "x": x, "label": label, "eta": eta},
        parts=parts,
        hints=["Compute all four pieces at $x$. Only the largest piece of each class changes."],
        steps=[
            rf"With $\hat x={vec(x_hat)}$, the four pieces are ${listed(scores)}$.",
            (
                rf"The largest piece of the sample's own class is piece {p + 1}. The largest of the"
                rf" other class is piece {r + 1}. Since ${scores[p]}\le{scores[r]}$, this is a"
                r" mistake."
            ),
            (
                rf"Add $\eta\hat x={vec(eta * x_hat)}$ to $a_{p + 1}$, and subtract it from"
                rf" $a_{r + 1}$. This gives $a_{p + 1}={vec(after[p])}$ and"
                rf" $a_{r + 1}={vec(after[r])}$."
            ),
        ],
    )


SITUATIONS = [
    Situation(
        (
            "We run the potential function method with a Gaussian potential. No two samples are"
            " equal, but some labels are wrong. What happens, if we set no limit on the epochs?"
        ),
        "It stops, and it agrees with every training label.",
        (
            "With this potential it can separate any distinct samples, so it fits the wrong labels"
            " too."
        ),
        {
            "It never stops.": (
                "With this potential, any labels of distinct samples can be separated."
            ),
            "It stops, and ignores the wrong labels.": (
                "It stops only after an epoch with no mistake."
            ),
            "It stops only if a line separates the classes.": "Its boundary need not be straight.",
        },
    ),
    Situation(
        (
            "We make every training sample a subclass of its own. What does the nearest subclass"
            " mean rule become?"
        ),
        "The nearest-neighbour rule.",
        "The mean of one sample is that sample.",
        {
            "A linear rule.": "Each piece is linear, but their maximum is not.",
            "A quadratic rule.": (
                r"The term $\lVert x\rVert^2$ is the same for every mean, so it cancels."
            ),
            "The nearest-mean rule.": "That has one subclass for each *class*.",
        },
        section="Pieces from subclass means",
    ),
    Situation(
        (
            r"Good parts from a factory are all alike. Faulty parts differ from them in many"
            r" directions, and we have only a few examples of them. Which rule suits this best?"
        ),
        "An ellipsoid around the good parts.",
        "Only the good class is compact. Its mean and covariance need no faulty examples.",
        {
            "An ellipsoid around the faulty parts.": "They do not form one cluster.",
            "One straight boundary.": "The faulty parts lie on all sides of the good ones.",
            "The nearer of the two class means.": (
                "The mean of the faulty parts may lie among the good ones."
            ),
        },
        section="Quadratic rules",
    ),
    Situation(
        (
            "Two compact classes have different means and the same covariance. What is the boundary"
            " $g_1=g_2$ of the quadratic rule, in the plane?"
        ),
        "A straight line.",
        r"Both functions have the same term $x^\top\Sigma^{-1}x$, so it cancels.",
        {
            "An ellipse.": "That needs different covariances, or only one compact class.",
            "A hyperbola.": "That needs different covariances.",
            "A line if $k_1=k_2$, and otherwise a curve.": (
                "The sizes change only the constant term."
            ),
        },
        section="Quadratic rules",
    ),
    Situation(
        (
            r"The functions $h_1$, $h_2$ and $h_3$ are linear. What is certain about the region"
            r" where $\min(h_1,h_2,h_3)>0$?"
        ),
        "It is convex.",
        "All three conditions must hold, so it is an intersection of half-spaces.",
        {
            "It is the union of three half-spaces.": "A union is written with max.",
            "It is a triangle.": "It may also be empty, or reach to infinity.",
            "It has three separate parts.": "An intersection of half-spaces has at most one part.",
        },
        section="Unions of intersections",
    ),
    Situation(
        (
            r"Two training samples are equal, but one is in $\omega_1$ and the other in $\omega_2$."
            r" What does the potential function method do?"
        ),
        "It never stops, with any potential.",
        "$g$ has one value at that point, so at least one of the two samples is always a mistake.",
        {
            r"It stops if $\gamma$ is large enough.": "No width can separate a point from itself.",
            "It stops, with $g=0$ at that point.": "Zero counts as a mistake.",
            "It stops, and follows the later sample.": (
                "The earlier one is then a mistake in the next epoch."
            ),
        },
        section="It is the perceptron again",
    ),
]


@kind("Which curved boundary?", section="Where it fails", minutes=2, concept=True)
def nonlinear_conclusions(rng: Generator) -> Problem:
    return situation_problem(
        rng, SITUATIONS, "Write down the discriminant, and think of the shapes that it can make."
    )
