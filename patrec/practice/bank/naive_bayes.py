"""Problems on lecture 24."""

import numpy as np
from numpy.random import Generator

from patrec.arrays import Indices, Matrix, Vector
from patrec.lectures import naive_bayes
from patrec.lectures.normal_discriminants import posteriors
from patrec.practice.bank.decision_trees import FEATURES, FRUITS, fruit, fruit_table
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import kind, pick, require
from patrec.practice.parts import numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, in_words, listed, num, points, table, total, vec

POSTERIOR = r"$P(\omega_1\mid x)$"
PRIORS = "Multiply by the priors too."
NORMALISE = "Divide the score by the sum of both scores."
VALUES = np.array([3, 2, 2])  # how many values each feature of a fruit has


def basket(rng: Generator) -> tuple[Matrix, Indices, Vector, Matrix]:
    """Fruits, their classes, a new fruit, and how many in each class share each of its values."""
    y = rng.permutation(np.repeat([0, 1], pick(rng, [(3, 5), (5, 3), (4, 5), (5, 4), (6, 4)])))
    order = rng.permutation(len(FRUITS))
    X, new = FRUITS[rng.choice(order[1:], len(y))], FRUITS[order[0]]
    require([len(set(x)) for x in X.T] == list(VALUES))
    return X, y, new, np.array([(X[y == i] == new).sum(axis=0) for i in (0, 1)])


def counting(new: Vector, matches: Matrix, sizes: Vector) -> str:
    rows = [[rf"$\omega_{i + 1}$", sizes[i], *matches[i]] for i in (0, 1)]
    return "In each class, count the fruits that share each value of the new one." + table(
        ["Class", "Fruits", *new], rows
    )


def multiplying(sizes: Vector, above: Matrix, below: Matrix, scores: Vector) -> str:
    """The two scores, as products of fractions with these numerators and denominators."""
    lines = []
    for i in (0, 1):
        fractions = zip([sizes[i], *above[i]], [sizes.sum(), *below[i]])
        product = r"\cdot".join(rf"\frac{{{a}}}{{{b}}}" for a, b in fractions)
        lines.append(f"$s_{i + 1}={product}={decimal(scores[i])}$")
    return in_words(lines)


def share(scores: Vector) -> float:
    return scores[0] / scores.sum()


def deciding(scores: Vector) -> str:
    return (
        rf"So $P(\omega_1\mid x)=s_1/(s_1+s_2)={decimal(share(scores), 3)}$, and we decide "
        rf"$\omega_{scores.argmax() + 1}$."
    )


@kind("Naive Bayes by counting", section="Learning by counting", minutes=8, boxes=["24.1"])
def naive_bayes_by_counting(rng: Generator) -> Problem:
    X, y, new, matches = basket(rng)
    require(matches.all())
    sizes, lost = np.bincount(y), int(rng.integers(3))
    incomplete = np.where(np.arange(3) == lost, np.nan, new)
    scores, fewer = np.exp(naive_bayes.naive_bayes_scores(X, y, np.array([new, incomplete])))
    require(abs(share(scores) - 0.5) > 0.03 and abs(share(scores) - share(fewer)) > 0.03)
    below = np.tile(sizes[:, None], 3)
    return Problem(
        text=(
            f"Here are {len(y)} fruits of two classes.{fruit_table(X, y)}Classify {fruit(new)} by"
            f" naive Bayes, with no smoothing. Then do it again as if its {FEATURES[lost]} were"
            " unknown."
        ),
        given={"X": X, "y": y, "new": new, "lost": lost},
        parts=[
            numbers(
                "scores",
                "the two scores: each is the prior times the likelihood",
                scores,
                {
                    PRIORS: scores * len(y) / sizes,
                    "Divide each count by the size of its own class.": (
                        scores * (sizes / len(y)) ** 3
                    ),
                },
            ),
            numbers(
                "P",
                POSTERIOR,
                share(scores),
                {NORMALISE: scores[0], PRIORS: share(scores / sizes)},
                within=0.01,
            ),
            numbers(
                "without",
                f"{POSTERIOR} when the {FEATURES[lost]} is unknown",
                share(fewer),
                {"Leave out this feature's factor in both scores.": share(scores)},
                within=0.01,
            ),
        ],
        hints=["You need only the counts of the new fruit's three values, in each class."],
        steps=[
            counting(new, matches, sizes),
            (
                "Multiply the prior by the three fractions:"
                f" {multiplying(sizes, matches, below, scores)}."
            ),
            deciding(scores),
            f"Without the factor for {FEATURES[lost]}, "
            f"{multiplying(sizes, np.delete(matches, lost, axis=1), below, fewer)}. "
            + deciding(fewer),
        ],
    )


@kind("Laplace smoothing", section="Zero counts and Laplace smoothing", minutes=8, boxes=["24.2"])
def laplace_smoothing(rng: Generator) -> Problem:
    X, y, new, matches = basket(rng)
    require((matches == 0).sum() == 1)
    sizes = np.bincount(y)
    scores = np.exp(naive_bayes.naive_bayes_scores(X, y, new[None], alpha=1))[0]
    require(abs(share(scores) - 0.5) > 0.03)
    i, j = np.argwhere(matches == 0)[0]
    factor = naive_bayes.value_probabilities(X[:, j], y, alpha=1)[new[j]][i]
    below = sizes[:, None] + VALUES
    return Problem(
        text=f"Here are {len(y)} fruits of two classes.{fruit_table(X, y)}Classify {fruit(new)} by "
        r"naive Bayes, with Laplace smoothing ($\alpha=1$). Do not smooth the priors.",
        given={"X": X, "y": y, "new": new, "i": i, "j": j},
        parts=[
            numbers(
                "factor",
                rf"the smoothed $P(\text{{{new[j]}}}\mid\omega_{i + 1})$",
                factor,
                {
                    "Add 1 to the count.": 0,
                    "Add $V_j$ to the denominator too.": 1 / sizes[i],
                    "The denominator grows by $V_j$, the number of values of this feature.": (
                        1 / (sizes[i] + 1)
                    ),
                },
            ),
            numbers(
                "scores",
                "the two scores: each is the prior times the likelihood",
                scores,
                {
                    PRIORS: scores * len(y) / sizes,
                    "Colour has three values, so its denominator grows by 3.": (
                        scores * (sizes + 3) / (sizes + 2)
                    ),
                },
            ),
            numbers(
                "P",
                POSTERIOR,
                share(scores),
                {NORMALISE: scores[0], "Smooth the counts, so that no score is zero.": i},
                within=0.01,
            ),
        ],
        hints=["Add 1 to *every* count. Add the number of the feature's values to the class size."],
        steps=[
            counting(new, matches, sizes),
            (
                "The features have 3, 2 and 2 values. Add these to the class sizes, and add 1 to "
                f"every count. The zero becomes $(0+1)/({sizes[i]}+{VALUES[j]})={num(factor)}$."
            ),
            f"With the priors, {multiplying(sizes, matches + 1, below, scores)}.",
            deciding(scores),
        ],
    )


@kind("Add up the evidence", section="How much each feature says", minutes=6)
def weights_of_evidence(rng: Generator) -> Problem:
    chances = np.array([rng.choice([1, 2, 4, 5, 6, 8, 9], 2, replace=False) for _ in range(3)]) / 10
    x, prior = rng.permutation([0, 1, pick(rng, [0, 1])]), pick(rng, [0.2, 0.25, 0.4, 0.75, 0.8])
    likelihoods = np.where(x[:, None], chances, 1 - chances)
    weights, start = np.log(likelihoods[:, 0] / likelihoods[:, 1]), np.log(prior / (1 - prior))
    L, j = start + weights.sum(), int(rng.integers(3))
    require(abs(L) > 0.1)
    rows = [[rf"$P(x_j=1\mid\omega_{i + 1})$", *chances[:, i]] for i in (0, 1)]
    working = [rf"$\ln({num(p)}/{num(q)})={num(w)}$" for (p, q), w in zip(likelihoods, weights)]
    return Problem(
        text=rf"There are two classes, with $P(\omega_1)={prior}$. Each feature is 0 or 1."
        + table(["$j$", 1, 2, 3], rows)
        + rf"For $x={vec(x)}$, find the log-odds $L=\ln(s_1/s_2)$ of naive Bayes. What would it be "
        f"if feature {j + 1} were entered three times, by mistake?",
        given={"chances": chances, "x": x, "prior": prior, "j": j},
        parts=[
            numbers(
                "weights",
                "the three weights of evidence",
                weights,
                {
                    "Where $x_j=0$, use 1 minus the probabilities.": np.log(chances) @ [1, -1],
                    "Use the natural logarithm.": weights / np.log(2),
                },
            ),
            numbers("L", "$L$", L, {"Add the term of the priors.": L - start}, within=0.02),
            numbers(
                "copied",
                "the log-odds with the copies",
                L + 2 * weights[j],
                {
                    "Only this feature's term is repeated.": 3 * L,
                    "$L$ already holds this term once.": L + 3 * weights[j],
                },
                within=0.03,
            ),
        ],
        hints=[r"Each feature adds $\ln\bigl(P(x_j\mid\omega_1)/P(x_j\mid\omega_2)\bigr)$."],
        steps=[
            (
                "Where $x_j=0$, take 1 minus the table's entries. "
                f"The weights are {in_words(working)}."
            ),
            rf"The priors give $\ln({prior}/{num(1 - prior)})={num(start)}$. "
            rf"So $L={total([start, *weights])}={num(L)}$, and we decide $\omega_{1 + (L < 0)}$.",
            (
                f"The two extra copies add $2L_{j + 1}$. "
                f"This gives ${total([L, 2 * weights[j]])}={num(L + 2 * weights[j])}$."
            ),
        ],
    )


@kind("Gaussian naive Bayes", section="Continuous features", minutes=12, boxes=["24.3"])
def gaussian_naive_bayes(rng: Generator) -> Problem:
    centres, spreads = rng.integers(3, 8, size=(2, 2)), rng.integers(1, 3, size=(2, 2))
    # With two samples in one class and four in the other, the priors matter.
    shapes = [np.array([[-1, -1], [1, 1]]), np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])]
    groups = [m + s * shapes[k] for m, s, k in zip(centres, spreads, rng.permutation(2))]
    X, sizes = np.vstack(groups), np.array([len(group) for group in groups])
    y, new = np.repeat([0, 1], sizes), rng.integers(3, 8, size=(1, 2))
    require(spreads[0].prod() != spreads[1].prod() and len(np.unique([*X, *new], axis=0)) == 7)
    means, variances = naive_bayes.class_moments(X, y)
    g = naive_bayes.gaussian_scores(new, means, variances, sizes / 6)[0]
    P = posteriors(g[None])[0, 0]
    require(0.2 < abs(g[0] - g[1]) < 2.5)
    squares, logs = (new - means) ** 2 / (2 * variances), np.log(2 * np.pi * variances) / 2
    rows = [
        [rf"$\omega_{i + 1}$", j + 1, *(a[i, j] for a in (means, variances, squares, logs))]
        for i, j in np.ndindex(2, 2)
    ]
    header = ["Class", "Feature", "$m$", r"$\sigma^2$", r"$(x_j-m)^2/(2\sigma^2)$"]
    sums = [total([np.log(sizes[i] / 6), *(-squares[i] - logs[i])]) for i in (0, 1)]
    return Problem(
        text=rf"Class $\omega_1$ has the samples {points(groups[0])}. Class $\omega_2$ has "
        f"{points(groups[1])}. Classify $x={vec(new[0])}$ by Gaussian naive Bayes. Take the priors "
        "from the class sizes, and divide each variance by the class size.",
        given={"X": X, "y": y, "new": new},
        parts=[
            numbers(
                "variances",
                "the variances, with one row for each class",
                variances,
                {
                    "Divide by $n_i$, and not by $n_i-1$.": (
                        variances * (sizes / (sizes - 1))[:, None]
                    ),
                    "Those are the standard deviations.": spreads,
                },
            ),
            numbers(
                "g",
                r"$g_i=\ln P(\omega_i)+\ln p(x\mid\omega_i)$, for both classes",
                g,
                {
                    "Add the logarithms of the priors.": g - np.log(sizes / 6),
                    r"Keep the terms $-\frac12\ln(2\pi\sigma^2)$.": g + logs.sum(axis=1),
                    r"Here we want all of $g_i$, so keep the $2\pi$.": g + np.log(2 * np.pi),
                },
            ),
            numbers(
                "P",
                POSTERIOR,
                P,
                {"Divide $e^{g_1}$ by $e^{g_1}+e^{g_2}$. Do not divide the $g_i$.": share(g)},
                within=0.01,
            ),
        ],
        hints=["Make a table with one row for each class and feature. Treat each row alone."],
        steps=[
            "Take each feature in each class alone."
            + table([*header, r"$\frac12\ln(2\pi\sigma^2)$"], rows),
            (
                f"The priors are ${listed(sizes / 6)}$. Start from the logarithm of the prior, and "
                f"subtract the last two columns: $g_1={sums[0]}={num(g[0])}$ and "
                f"$g_2={sums[1]}={num(g[1])}$."
            ),
            rf"So $P(\omega_1\mid x)=1/(1+e^{{{num(g[1] - g[0])}}})={decimal(P, 3)}$, "
            rf"and we decide $\omega_{g.argmax() + 1}$.",
        ],
    )


SITUATIONS = [
    Situation(
        (
            "Naive Bayes has one feature, and equal priors. We enter this feature {n} times. "
            "What happens?"
        ),
        "The decisions stay, but the posteriors move towards 0 and 1.",
        "The log-odds are multiplied by the number of copies, so their sign stays.",
        {
            "Nothing changes.": "Naive Bayes counts each copy as new evidence.",
            "It makes fewer errors.": "The copies add no information.",
            "The posteriors move towards one half.": "Each copy adds its term again.",
        },
    ),
    Situation(
        (
            "Two normal classes have {n} features. They have the same means and variances, but "
            "different correlations. The priors are equal. What does naive Bayes achieve?"
        ),
        "It can only guess, however many samples it has.",
        "Each feature alone has the same distribution in both classes.",
        {
            "It reaches the Bayes error with enough samples.": "Its model has no correlations.",
            "It works after Laplace smoothing.": "Smoothing only repairs small counts.",
            "It works after we scale each feature.": "The classes still agree in each feature.",
        },
    ),
    Situation(
        "What does naive Bayes assume about its {n} features?",
        "They are independent within each class.",
        "This lets us write each class's likelihood as a product.",
        {
            "They are independent over all the samples.": "The class itself can link them.",
            "They are independent of the class.": "Then they would be useless.",
            "They have the same variance.": "Each feature has its own distribution in each class.",
        },
        section="Conditional independence",
    ),
    Situation(
        (
            "A new sample has {n} categorical features. One of its values occurred in training in "
            "every class but the first. With no smoothing, what follows?"
        ),
        "The first class has the score 0, whatever the other features say.",
        "One factor is zero, so the whole product is zero.",
        {
            "This feature is ignored.": "We ignore only a value that no class has.",
            "The other features can still make the first class win.": (
                "Zero times anything is zero."
            ),
            "The first class's score equals its prior.": "The prior is multiplied by zero too.",
        },
        section="Zero counts and Laplace smoothing",
    ),
]


@kind("What naive Bayes assumes", section="Where it fails", minutes=2, concept=True)
def naive_bayes_conclusions(rng: Generator) -> Problem:
    hint = "A score is the prior times one factor for each feature."
    return situation_problem(rng, SITUATIONS, hint, n=["four", "six", "ten"])
