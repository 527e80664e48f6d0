"""Problems on lecture 10."""

import numpy as np
from numpy.random import Generator

from patrec.arrays import Vector
from patrec.lectures import gaussian_mixtures as mixtures
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import is_tidy, kind, pick, require
from patrec.practice.parts import numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import (
    decimal,
    factor,
    in_words,
    listed,
    mat,
    num,
    points,
    table,
    total,
    vec,
)

NORMAL = r"Here $\mathcal N(x\mid\mu,\sigma^2)$ is the normal density with variance $\sigma^2$."


def written(weights: Vector, means: Vector, variances: Vector) -> str:
    """A mixture with one feature, as a formula."""
    return "+".join(
        rf"{num(weight)}\,\mathcal N(x\mid{{{num(mean)}}},\ {num(variance)})"
        for weight, mean, variance in zip(weights, means, variances)
    )


def on_a_line(weights: Vector, means: Vector, variances: Vector) -> mixtures.Mixture:
    return mixtures.on_a_line(weights.tolist(), means.tolist(), variances.tolist())


def weighted_sum(counts: Vector, values: Vector, power: str = "") -> str:
    """A sum such as 1×3² + 0.5×(−2)², without the terms whose count is zero."""
    terms = [rf"{num(r)}\times{factor(x)}{power}" for r, x in zip(counts, values) if r]
    return "+".join(terms)


def fitting(x: Vector, r: Vector, i: int, mean: float, variance: float) -> str:
    """How the counts r give the mean and the variance of component i."""
    return (
        rf"The mean is $\mu_{i}=({weighted_sum(r, x)})/{num(r.sum())}={num(mean)}$. With the "
        rf"distances from this mean, $\sigma_{i}^2=({weighted_sum(r, abs(x - mean), '^2')})"
        f"/{num(r.sum())}={num(variance)}$."
    )


@kind("Fit a Gaussian to counted samples", section="One Gaussian", minutes=7, boxes=["10.1"])
def gaussian_from_counts(rng: Generator) -> Problem:
    r = np.array(pick(rng, [[2, 1, 1], [1, 2, 1], [2, 2, 1], [3, 1, 1], [1, 3, 1]]))
    first_two = rng.integers(-2, 3, size=(2, 2))
    deviations = np.vstack([first_two, -r[:2] @ first_two])  # so that the mean is a whole number
    require(np.linalg.matrix_rank(deviations) == 2 and abs(deviations).max() <= 5)
    X, N = deviations + rng.integers(1, 6, size=2), r.sum()
    mean, covariance = mixtures.fit_gaussian(X, r)
    require(abs(covariance[0, 1]) > 0.1)
    plain_mean, plain_covariance = mixtures.fit_gaussian(X, np.ones(3))
    rows = [
        [x, n, (a, b), n * a * a, n * a * b, n * b * b] for x, n, (a, b) in zip(X, r, deviations)
    ]
    return Problem(
        text=(
            f"A data set holds the points {points(X)}. They occur {in_words(r)} times, in this "
            "order. Fit one Gaussian by maximum likelihood."
        ),
        given={"X": X, "r": r},
        parts=[
            numbers("mean", r"the mean $\mu$", mean, {"Use the counts as weights.": plain_mean}),
            numbers(
                "covariance",
                r"the covariance matrix $\Sigma$",
                covariance,
                {
                    "You divided by $N-1$. Maximum likelihood divides by $N$.": (
                        covariance * N / (N - 1)
                    ),
                    "Divide the sum by the total count $N$.": covariance * N,
                    "Divide by the total count, and not by the number of different points.": (
                        covariance * N / 3
                    ),
                    "Use the counts as weights.": plain_covariance,
                    "Subtract the mean before you multiply.": covariance + np.outer(mean, mean),
                },
            ),
        ],
        hints=[
            "Multiply each point's term by its count, and divide the sum by the total count.",
            r"If $x-\mu=(a,b)$, then $(x-\mu)(x-\mu)^\top$ has the rows $(a^2,ab)$ and $(ab,b^2)$.",
        ],
        steps=[
            f"The total count is $N={total(r)}={N}$. Multiply each point by its count, and add: "
            rf"$\mu={vec(r @ X)}/{N}={vec(mean)}$.",
            r"Write $(a,b)$ for $x-\mu$, and $r$ for the count."
            + table(["$x$", "$r$", "$(a,b)$", "$ra^2$", "$rab$", "$rb^2$"], rows),
            rf"Add up the last three columns, and divide by $N$: $\Sigma=\frac1{{{N}}}"
            f"{mat(N * covariance)}={mat(covariance)}$.",
        ],
    )


@kind("Draw a sample from a mixture", section="The hidden component", minutes=3, boxes=["10.2"])
def mixture_sample(rng: Generator) -> Problem:
    weights = (1 + rng.multinomial(7, [1 / 3] * 3)) / 10
    means = np.sort(rng.choice(np.arange(-6, 10), size=3, replace=False))
    variances = rng.choice([0.25, 4, 9, 16], size=3, replace=False)
    t, u = int(rng.integers(11, 100)) / 100, pick(rng, [-2, -1.5, -0.5, 0.4, 0.5, 1.2, 1.5])
    require(not is_tidy(t, 10))
    z, [x] = mixtures.draw_one(on_a_line(weights, means, variances), t, np.array([u]))
    sigma = np.sqrt(variances[z])
    return Problem(
        text=(
            f"Draw one sample from $p(x)={written(weights, means, variances)}$. {NORMAL} Choose the"
            f" component with the uniform random number $t={t}$: take the first at which the"
            " running sum of the weights is above $t$. The standard normal random number is"
            f" $u={u}$."
        ),
        given={"weights": weights, "means": means, "variances": variances, "t": t, "u": u},
        parts=[
            numbers(
                "z",
                "the number of the component, from 1 to 3",
                z + 1,
                {"The largest weight does not always win. Use $t$.": weights.argmax() + 1},
                within=0,
            ),
            numbers(
                "x",
                "the sample",
                x,
                {
                    "Multiply $u$ by the standard deviation, and not by the variance.": (
                        means[z] + variances[z] * u
                    ),
                    "Multiply $u$ by the standard deviation.": means[z] + u,
                    "A sample comes from one component. Do not average the components.": (
                        weights @ (means + np.sqrt(variances) * u)
                    ),
                },
            ),
        ],
        hints=[r"First find the component $z$. Then $x=\mu_z+\sigma_zu$."],
        steps=[
            (
                f"The running sums of the weights are ${listed(np.cumsum(weights))}$. The first one"
                f" above ${t}$ is number {z + 1}, so $z={z + 1}$."
            ),
            rf"This component has $\sigma=\sqrt{{{num(variances[z])}}}={num(sigma)}$. So "
            rf"$x={means[z]}+{num(sigma)}\times{factor(u)}={num(x)}$.",
        ],
    )


@kind("Responsibilities of two components", section="Responsibilities", minutes=6, boxes=["10.3"])
def mixture_responsibilities(rng: Generator) -> Problem:
    tenths = pick(rng, [2, 3, 4, 6, 7, 8])
    weights, sigmas = np.array([tenths, 10 - tenths]) / 10, rng.permutation([1, pick(rng, [2, 3])])
    x, variances = int(rng.integers(0, 7)), sigmas**2
    means = x + rng.integers([-2, 1], [1, 3]) * sigmas  # at most two standard deviations from x
    mixture, sample = on_a_line(weights, means, variances), np.array([[x]])
    [r], [p] = mixtures.responsibilities(sample, mixture), mixtures.density(sample, mixture)
    require(0.1 < r[0] < 0.9 and abs(r[0] - 0.5) > 0.03)
    terms = r * p
    normals, exponents = terms / weights, (x - means) ** 2 / (2 * variances)
    too_wide = np.exp(mixtures.log_joint(sample, on_a_line(weights, means, variances**2)))[0]
    wrong_terms = {
        "Multiply each density by its mixing weight.": normals,
        r"Each density has the factor $1/\sigma$, and these differ.": terms * sigmas,
        r"The last number in $\mathcal N$ is the variance $\sigma^2$, and not $\sigma$.": too_wide,
    }
    densities = [
        rf"$\mathcal N_{i + 1}=\frac{{0.3989}}{{{sigmas[i]}}}\,e^{{{num(-exponents[i])}}}"
        f"={decimal(normals[i])}$"
        for i in range(2)
    ]
    return Problem(
        text=f"A mixture has the density $p(x)={written(weights, means, variances)}$. {NORMAL} "
        rf"We see the sample $x={x}$. Use $1/\sqrt{{2\pi}}=0.3989$.",
        given={"weights": weights, "means": means, "variances": variances, "x": x},
        parts=[
            numbers("p", f"$p({x})$", p, {said: t.sum() for said, t in wrong_terms.items()}),
            numbers(
                "r",
                "the responsibilities $r_1$ and $r_2$",
                r,
                {said: t / t.sum() for said, t in wrong_terms.items()}
                | {"Divide each term by their sum, $p(x)$.": terms},
            ),
            numbers("cluster", "its component in a hard clustering", r.argmax() + 1, within=0),
        ],
        hints=[
            r"$\mathcal N(x\mid\mu,\sigma^2)=\frac{0.3989}\sigma\,e^{-(x-\mu)^2/(2\sigma^2)}$.",
            "Multiply each density by its weight. Then divide each term by the sum of both.",
        ],
        steps=[
            rf"The exponents $-(x-\mu)^2/(2\sigma^2)$ are ${listed(-exponents)}$. So "
            f"{in_words(densities)}.",
            f"Multiply by the weights, and add: $p({x})={total(terms)}={decimal(p)}$.",
            (
                f"Divide each term by the sum: $r_1={decimal(r[0], 3)}$ and"
                f" $r_2={decimal(r[1], 3)}$. The larger one is that of component {r.argmax() + 1}."
            ),
        ],
    )


@kind(
    "Fit a mixture to a table of counts",
    section="Fitting a mixture when the labels are known",
    minutes=9,
    boxes=["10.4"],
)
def mixture_from_counts(rng: Generator) -> Problem:
    r = np.array(
        pick(
            rng,
            [[1, 1, 0.5, 0, 0], [1, 0.5, 0.5, 0, 0], [1, 1, 0.5, 0.5, 0], [1, 0.75, 0.25, 0, 0]],
        )
    )
    x, R = np.sort(rng.choice(13, size=5, replace=False)), np.column_stack([r, 1 - r])
    n = R.sum(axis=0)
    require(is_tidy(x @ R / n, 10))
    weights, means, variances = (a.ravel() for a in mixtures.fit_mixture(x[:, None], R))
    return Problem(
        text="The table says how much each of five samples counts for each of two components."
        + table(["$x$", *x], [["component 1", *r], ["component 2", *(1 - r)]])
        + "Fit a Gaussian mixture by maximum likelihood.",
        given={"x": x, "R": R},
        parts=[
            numbers(
                "weights", r"$\pi_1$ and $\pi_2$", weights, {"Divide by the number of samples.": n}
            ),
            numbers(
                "means",
                r"$\mu_1$ and $\mu_2$",
                means,
                {
                    "Divide by the component's total count $n_i$, and not by $n$.": x @ R / 5,
                    "A shared sample counts only in part.": x @ (R > 0) / (R > 0).sum(axis=0),
                },
            ),
            numbers(
                "variances",
                r"$\sigma_1^2$ and $\sigma_2^2$",
                variances,
                {
                    "Divide by $n_i$, and not by $n_i-1$.": variances * n / (n - 1),
                    "Divide by the component's total count $n_i$, and not by $n$.": (
                        variances * weights
                    ),
                    "These are the standard deviations. Square them.": np.sqrt(variances),
                },
            ),
        ],
        hints=[
            "Add up each row of counts, to get $n_1$ and $n_2$.",
            "Each mean and each variance is an average, with one row of counts as its weights.",
        ],
        steps=[
            (
                f"The total counts are $n_1={num(n[0])}$ and $n_2={num(n[1])}$. Divide by 5 to get"
                f" the weights, ${listed(weights)}$."
            ),
            *(fitting(x, R[:, i], i + 1, means[i], variances[i]) for i in range(2)),
        ],
    )


SITUATIONS = [
    Situation(
        "A sample has the responsibilities 0.7 and 0.3. What does the model say about it?",
        "One component made it, and that was component 1 with probability 0.7.",
        "A responsibility is the posterior probability of the hidden component.",
        {
            "It is a weighted average of one sample from each component.": (
                "Each sample comes from only one component."
            ),
            "The mixing weights are 0.7 and 0.3.": (
                "The weights are priors. A responsibility also depends on the sample."
            ),
            "The density of component 1 is 0.7 there.": (
                "A responsibility is a share of the density, and not a density."
            ),
        },
        section="Responsibilities",
    ),
    Situation(
        "A fitted mixture has a huge likelihood. One of its variances is almost zero. Why?",
        "That component sits on one sample, or on a few equal samples.",
        r"The density at the mean grows without limit as $\sigma\to0$. Such a fit is useless.",
        {
            "The mixture describes new samples very well.": (
                "The narrow component helps only the samples that it sits on."
            ),
            "There is an error, because a density cannot be above 1.": (
                "Only the area under a density must be 1."
            ),
            "The mixture has too few components.": "More components make this more likely.",
        },
    ),
    Situation(
        "We exchange the weights, means and variances of components 1 and 2. What changes?",
        "Only the numbers of the clusters.",
        "The density is a sum, and the order of its terms does not matter.",
        {
            "The likelihood falls.": "The density is the same at every sample.",
            "The peaks of the density move.": "The density is the same sum, in another order.",
            "Different samples now share a cluster.": (
                "The groups are the same, with other numbers."
            ),
        },
    ),
    Situation(
        "A density has only one peak. Can it be a mixture of two different Gaussians?",
        "Yes, for example when their means are close.",
        (
            "Two components of equal weight and width give two peaks only when their means are more"
            " than two standard deviations apart."
        ),
        {
            "No, each component gives a peak.": "Close components add up to one peak.",
            "Only if one weight is zero.": "Two close components of equal weight give one peak.",
            "Only if the two means are equal.": "The means may differ a little.",
        },
        section="Several Gaussians",
    ),
    Situation(
        "Without labels, why is there no closed-form solution for the means of a mixture?",
        "Each mean depends on the responsibilities, and they depend on the means.",
        "Setting the derivative to zero gives an equation with the unknown mean on both sides.",
        {
            "The log-likelihood has no derivative.": "It has one. We cannot solve for its zero.",
            "The weights must add up to 1.": (
                "That is also true with labels, where there is a formula."
            ),
            "There are too few samples.": "More samples give an equation of the same form.",
        },
    ),
    Situation(
        (
            "Two components have equal weights. Component 2 has the larger mean and the larger "
            "variance. Which one takes a sample very far to the left of both means?"
        ),
        "Component 2.",
        "The wider Gaussian falls more slowly, so it wins far away on both sides.",
        {
            "Component 1.": "Its mean is nearer, but its density falls much faster.",
            "Each takes one half.": "Both densities are tiny, but their ratio is far from 1.",
            "Neither: both responsibilities are near zero.": "Responsibilities always add up to 1.",
        },
        section="Responsibilities",
    ),
]


@kind("What a mixture means", section="Where it fails", minutes=2, concept=True)
def mixture_conclusions(rng: Generator) -> Problem:
    hint = "A mixture first chooses one hidden component, and then draws a sample from it."
    return situation_problem(rng, SITUATIONS, hint)
