"""Problems on lecture 19."""

from math import comb

import numpy as np
from numpy.random import Generator

from patrec.arrays import Vector
from patrec.lectures import parameter_estimation as estimation
from patrec.lectures.fisher import scatter
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.covariances import determinant, small_class, working_of_scatter
from patrec.practice.drawing import kind, pick, require
from patrec.practice.parts import numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import (
    decimal,
    factor,
    in_words,
    linear,
    mat,
    num,
    points,
    table,
    total,
    vec,
)

LIKELIHOOD_HINTS = [
    r"Take the logarithm of $p(x\mid\theta)$ first. Then add it up over the samples.",
    r"Terms without $\theta$ have the derivative zero. Solve $\ell'(\theta)=0$.",
]
# Each density is a constant times θᵃ exp(−θ t(x)). Here are its formula, a, and the power in t(x).
DENSITIES = [
    (r"\theta^2xe^{-\theta x}", 2, 1),
    (r"\tfrac12\theta^3x^2e^{-\theta x}", 3, 1),
    (r"2\theta xe^{-\theta x^2}", 1, 2),
    (r"2\theta^2x^3e^{-\theta x^2}", 2, 2),
]


@kind(
    "A maximum-likelihood estimate for a new density",
    section="Maximum likelihood",
    minutes=6,
    boxes=["19.1"],
)
def likelihood_of_density(rng: Generator) -> Problem:
    formula, a, power = pick(rng, DENSITIES)
    x = rng.integers(1, 9 if power == 1 else 6, size=pick(rng, [3, 4, 5]))
    n, T, t = len(x), (x**power).sum(), "x" if power == 1 else "x^2"
    theta = a * n / T
    require(len(set(x)) > 1 and theta != 1)
    return Problem(
        text=rf"A feature has the density $p(x\mid\theta)={formula}$ for $x>0$, where $\theta>0$. "
        rf"The independent samples are {in_words(x)}. Find the maximum-likelihood estimate of"
        r" $\theta$.",
        given={"formula": formula, "x": x},
        parts=[
            numbers(
                "theta",
                r"$\hat\theta$",
                theta,
                {
                    r"That is $1/\hat\theta$. Solve the equation again.": 1 / theta,
                    r"Every sample adds a term with $\ln\theta$, so multiply it by $n$.": a / T,
                    r"Remember that $\ln\theta^a=a\ln\theta$.": n / T,
                    "Add up the squares of the samples.": a * n / x.sum(),
                    "Square each sample before you add.": a * n / x.sum() ** power,
                },
            )
        ],
        hints=LIKELIHOOD_HINTS,
        steps=[
            r"Write const for the terms without $\theta$. Then $\ln p(x\mid\theta)="
            + linear([a, -1], [r"\ln\theta", rf"\theta {t}"])
            + r"+\text{const}$.",
            rf"There are {n} samples, and $\sum {t}={total(x**power)}={T}$. "
            rf"So $\ell(\theta)={a * n}\ln\theta-{T}\theta+\text{{const}}$.",
            rf"$\ell'(\theta)={a * n}/\theta-{T}$. This is zero at"
            rf" $\hat\theta={a * n}/{T}={decimal(theta)}$. "
            rf"The second derivative, $-{a * n}/\theta^2$, is negative, so this is the maximum.",
        ],
    )


# The probabilities of the values 1, 2 and 3, and the powers of θ and of 1 − θ in each.
TABLES = [
    ([r"\theta^2", r"2\theta(1-\theta)", r"(1-\theta)^2"], [2, 1, 0], [0, 1, 2]),
    ([r"\theta", r"\theta(1-\theta)", r"(1-\theta)^2"], [1, 1, 0], [0, 1, 2]),
    ([r"\theta^2", r"\theta(1-\theta)", r"1-\theta"], [2, 1, 0], [0, 1, 1]),
]


@kind(
    "A maximum-likelihood estimate from a table",
    section="Maximum likelihood",
    minutes=6,
    boxes=["19.1"],
)
def likelihood_of_table(rng: Generator) -> Problem:
    formulas, of_theta, of_rest = pick(rng, TABLES)
    counts = rng.integers(1, 5, size=3)
    x = rng.permutation(np.repeat([1, 2, 3], counts))
    a, b = counts @ of_theta, counts @ of_rest
    require(a != b and len(x) <= 9)
    theta = a / (a + b)
    product = r"\cdot".join(f"[{f}]^{count}" for f, count in zip(formulas, counts))
    return Problem(
        text=r"A feature has three possible values, and $0<\theta<1$."
        + table(["$x$", 1, 2, 3], [[r"$P(x\mid\theta)$", *(f"${f}$" for f in formulas)]])
        + rf"The independent samples are {in_words(x)}. Write the likelihood as a constant times "
        r"$\theta^a(1-\theta)^b$, and find the maximum-likelihood estimate of $\theta$.",
        given={"formulas": formulas, "x": x},
        parts=[
            numbers(
                "powers",
                "$a$ and $b$",
                [a, b],
                {
                    "Use one factor for each sample, and not for each value.": [
                        sum(of_theta),
                        sum(of_rest),
                    ]
                },
                within=0,
            ),
            numbers(
                "theta",
                r"$\hat\theta$",
                theta,
                {
                    "That is the fraction of the samples that equal 1.": counts[0] / len(x),
                    r"That is $1-\hat\theta$.": 1 - theta,
                    r"The derivative of $\ln(1-\theta)$ has a minus sign.": a / (a - b),
                },
            ),
        ],
        hints=[
            "Count how often each value appears. Multiply the probabilities of all the samples.",
            LIKELIHOOD_HINTS[1],
        ],
        steps=[
            (
                f"The numbers of ones, twos and threes are {in_words(counts)}. So the likelihood is"
                f" ${product}$. Collecting the powers gives $a={a}$ and $b={b}$."
            ),
            rf"$\ell(\theta)={a}\ln\theta+{b}\ln(1-\theta)+\text{{const}}$, "
            rf"so $\ell'(\theta)={a}/\theta-{b}/(1-\theta)$.",
            rf"This is zero at $\hat\theta={a}/({a}+{b})={num(theta)}$. It is positive before "
            "that point and negative after it, so this is the maximum.",
        ],
    )


@kind(
    "Fitting a normal density",
    section="Maximum likelihood for a normal density",
    minutes=6,
    boxes=["19.2"],
)
def normal_likelihood_fit(rng: Generator) -> Problem:
    X = small_class(rng, pick(rng, [4, 5]), 2, 7)
    n, S, (mu, Sigma) = len(X), scatter(X), estimation.fit_normal(X)
    require(S[0, 1] and determinant(S) > 0)
    return Problem(
        text=(
            f"The samples {points(X)} come from one normal density. Find the maximum-likelihood "
            "estimates of its mean and its covariance."
        ),
        given={"X": X},
        parts=[
            numbers("mu", r"$\hat\mu$", mu, {"Divide the sum by $n$.": n * mu}),
            numbers(
                "Sigma",
                r"$\hat\Sigma$",
                Sigma,
                {
                    "You divided by $n-1$. Maximum likelihood divides by $n$.": S / (n - 1),
                    "That is the scatter matrix. Divide it by $n$.": S,
                    "Subtract the mean from each sample first.": X.T @ X / n,
                },
            ),
        ],
        hints=[
            r"$\hat\mu$ is the sample mean $m$, and $\hat\Sigma=\frac1n\sum_k(x_k-m)(x_k-m)^\top$."
        ],
        steps=[
            working_of_scatter(X),
            rf"$\hat\mu=m={vec(mu)}$, and $\hat\Sigma=S/{n}={mat(Sigma)}$.",
        ],
    )


@kind(
    "A pooled covariance", section="Why the variance comes out too small", minutes=9, boxes=["19.3"]
)
def pooled_covariance_of_classes(rng: Generator) -> Problem:
    sizes = pick(rng, [(4, 2), (3, 4), (4, 3), (3, 2, 2), (2, 3, 3)])
    groups = [small_class(rng, n, 2, 8) for n in sizes]
    n, c, Sigma = sum(sizes), len(sizes), estimation.pooled_covariance(groups)
    S_w, everything = (n - c) * Sigma, np.vstack(groups)
    require(S_w[0, 1] and determinant(S_w) > 0.5 and len(np.unique(everything, axis=0)) == n)
    samples = [rf"Class $\omega_{i}$ has the samples {points(X)}." for i, X in enumerate(groups, 1)]
    average = np.mean([scatter(X) / (len(X) - 1) for X in groups], axis=0)
    return Problem(
        text=(
            f"{' '.join(samples)} The classes share one covariance. Find its unbiased, pooled"
            " estimate."
        ),
        given={"groups": groups},
        parts=[
            numbers(
                "Sigma",
                "the pooled covariance",
                Sigma,
                {
                    "You divided by $n$. Divide by $n-c$.": S_w / n,
                    "You divided by $n-1$. Each class loses one degree of freedom.": S_w / (n - 1),
                    "That is $S_w$. Divide it by $n-c$.": S_w,
                    "Use each class's own mean.": scatter(everything) / (n - c),
                    "Do not average the covariances. Add the scatter matrices.": average,
                },
            )
        ],
        hints=[
            "Find the scatter matrix of each class, about its own mean.",
            "Add them, and divide by $n-c$.",
        ],
        steps=[
            *(working_of_scatter(X, f"_{i}") for i, X in enumerate(groups, start=1)),
            (
                f"They add up to $S_w={mat(S_w)}$, and $n-c={n}-{c}={n - c}$. "
                f"So the pooled covariance is $S_w/{n - c}={mat(Sigma)}$."
            ),
        ],
    )


# Each prior is a constant times θᵃ(1 − θ)ᵇ. Here are its formula, the constant, a and b.
PRIORS = [
    (r"2\theta", 2, 1, 0),
    (r"2(1-\theta)", 2, 0, 1),
    (r"3\theta^2", 3, 2, 0),
    (r"3(1-\theta)^2", 3, 0, 2),
    (r"6\theta(1-\theta)", 6, 1, 1),
    (r"12\theta^2(1-\theta)", 12, 2, 1),
    (r"12\theta(1-\theta)^2", 12, 1, 2),
]


@kind(
    "A Bayesian estimate of a probability", section="Bayesian estimation", minutes=8, boxes=["19.4"]
)
def bernoulli_posterior(rng: Generator) -> Problem:
    formula, constant, a0, b0 = pick(rng, PRIORS)
    x = rng.integers(2, size=pick(rng, [4, 5, 6]))
    n, s = len(x), x.sum()
    a, b = s + a0, n - s + b0
    require(0 < s < n and a != b)
    K = (a + b + 1) * comb(a + b, a)  # one divided by the area under θᵃ(1 − θ)ᵇ
    mean, peak = (a + 1) / (a + b + 2), a / (a + b)
    return Problem(
        text=(
            r"A Bernoulli feature is 1 with the probability $\theta$. The samples are"
            rf" {in_words(x)}. "
            rf"The prior is $p(\theta)={formula}$, for $0\le\theta\le1$. Find"
            r" three estimates of $\theta$. "
            r"Use $\int_0^1\theta^a(1-\theta)^b\,d\theta=a!\,b!/(a+b+1)!$."
        ),
        given={"x": x, "prior": formula},
        parts=[
            numbers(
                "ml",
                "the maximum-likelihood estimate",
                s / n,
                {"Maximum likelihood does not use the prior.": peak},
            ),
            numbers(
                "map",
                "the MAP estimate",
                peak,
                {
                    "That is the mean of the posterior. Find its peak.": mean,
                    "Multiply the likelihood by the prior first.": s / n,
                },
            ),
            numbers(
                "bayes",
                "the Bayesian estimate, which is the mean of the posterior",
                mean,
                {
                    "That is the peak of the posterior. Find its mean.": peak,
                    "Multiply the likelihood by the prior first.": (s + 1) / (n + 2),
                    "Divide by the area $Z$, so that the posterior has the area 1.": (
                        constant * mean / K
                    ),
                },
            ),
        ],
        hints=[
            r"Likelihood times prior is a constant times $\theta^a(1-\theta)^b$. Find $a$ and $b$.",
            (
                r"For the mean, multiply the posterior by $\theta$. This adds 1 to $a$ in the"
                r" integral."
            ),
        ],
        steps=[
            rf"There are $n={n}$ samples, and the number of ones is {s}. So the likelihood is "
            rf"${powers(s, n - s)}$, and the maximum-likelihood estimate is"
            rf" ${s}/{n}={decimal(s / n)}$.",
            rf"Likelihood times prior is ${constant}\,{powers(a, b)}$. Its area is "
            rf"$Z={constant}\cdot{a}!\,{b}!/{a + b + 1}!={constant}/{K}$. So the posterior is"
            rf" ${K}\,{powers(a, b)}$.",
            rf"Its logarithm has the derivative ${a}/\theta-{b}/(1-\theta)$. This is zero at the "
            f"MAP estimate, ${a}/{a + b}={decimal(peak)}$.",
            rf"Its mean is ${K}\int_0^1{powers(a + 1, b)}\,d\theta="
            rf"{K}\cdot{a + 1}!\,{b}!/{a + b + 2}!={num(mean)}$.",
        ],
    )


def powers(a: int, b: int) -> str:
    """θᵃ(1 − θ)ᵇ, where a power of 1 is not written."""
    return rf"\theta^{{{a}}}(1-\theta)^{{{b}}}".replace("^{1}", "")


def normal_mean_setting(x: Vector, variance: float, prior: tuple[float, float]) -> str:
    return (
        rf"A normal density has the known variance $\sigma^2={num(variance)}$, and an unknown"
        r" mean. "
        rf"The prior for the mean is normal, with $\mu_0={num(prior[0])}$ and"
        rf" $\sigma_0^2={num(prior[1])}$. "
        f"The samples are {in_words(x)}."
    )


@kind(
    "The posterior of a normal mean",
    section="The mean of a normal density",
    minutes=6,
    boxes=["19.5"],
)
def normal_mean_posterior(rng: Generator) -> Problem:
    n, worth = pick(rng, [(3, 1), (3, 2), (4, 1), (4, 6), (2, 3), (5, 3)])  # the prior, in samples
    variance_n = pick(rng, [0.5, 1, 2, 3]) * worth
    variance = (n + worth) * variance_n
    mu_0, variance_0 = prior = int(rng.integers(1, 10)), variance / worth
    m, deviations = int(rng.integers(4, 12)), rng.integers(-3, 4, size=n - 1)
    x = m + np.append(deviations, -deviations.sum())
    require(0 < abs(x - m).max() <= 4 and 2 <= abs(m - mu_0) <= 6 and variance <= 30)
    mu_n, variance_n = estimation.update_mean(prior, x, variance)
    spread = estimation.predictive((mu_n, variance_n), variance)[1]
    as_one = estimation.update_mean(prior, np.array([m]), variance)
    return Problem(
        text=(
            f"{normal_mean_setting(x, variance, prior)} Find the posterior of the mean, and the "
            "predictive density of the next sample."
        ),
        given={"x": x, "variance": variance, "prior": prior},
        parts=[
            numbers(
                "mean",
                r"the posterior mean $\mu_n$",
                mu_n,
                {
                    "That is the sample mean. Use the prior too.": m,
                    r"The weight of $m$ is $n/\sigma^2$. You left out the $n$.": as_one[0],
                    r"You swapped the weights of $m$ and $\mu_0$.": m + mu_0 - mu_n,
                },
            ),
            numbers(
                "variance",
                r"the posterior variance $\sigma_n^2$",
                variance_n,
                {
                    r"That is the precision $1/\sigma_n^2$.": 1 / variance_n,
                    r"The samples have the precision $n/\sigma^2$. You left out the $n$.": as_one[
                        1
                    ],
                    "Add the precisions, and not the variances.": variance / n + variance_0,
                },
            ),
            numbers(
                "predictive",
                "the variance of the predictive density",
                spread,
                {
                    r"That is the plug-in variance. Add $\sigma_n^2$.": variance,
                    r"That is only the doubt about the mean. Add $\sigma^2$.": variance_n,
                    r"Add $\sigma_n^2$, and not $\sigma_0^2$.": variance + variance_0,
                },
            ),
        ],
        hints=[
            (
                r"$1/\sigma_n^2=n/\sigma^2+1/\sigma_0^2$, and"
                r" $\mu_n=\sigma_n^2\,(nm/\sigma^2+\mu_0/\sigma_0^2)$."
            ),
            r"The predictive density is $N(\mu_n,\sigma^2+\sigma_n^2)$.",
        ],
        steps=[
            rf"$1/\sigma_n^2={n}/{num(variance)}+1/{num(variance_0)}={num(1 / variance_n)}$, "
            rf"so $\sigma_n^2={num(variance_n)}$.",
            f"The samples add up to $nm={total(x)}={x.sum()}$. So "
            rf"$\mu_n={num(variance_n)}\,({x.sum()}/{num(variance)}+{mu_0}/{num(variance_0)})={num(mu_n)}$.",
            (
                f"The predictive variance is ${total([variance, variance_n])}={num(spread)}$. "
                f"So the predictive density is $N{vec([mu_n, spread])}$."
            ),
        ],
    )


@kind(
    "Learning a mean one sample at a time",
    section="Learning one sample at a time",
    minutes=7,
    boxes=["19.6"],
)
def recursive_mean(rng: Generator) -> Problem:
    worth, variance_0 = pick(
        rng, [(1, 6), (1, 12), (2, 6), (2, 12), (3, 4), (3, 10), (2, 3), (3, 5)]
    )
    variance, mu_0 = worth * variance_0, int(rng.integers(3, 10))
    # Each sample is a whole number of steps from the old mean, so that the new mean is whole too.
    moves = rng.choice([-2, -1, 1, 2], size=3)
    x = mu_0 + moves.cumsum() - moves + moves * (worth + np.arange(1, 4))
    require(x.min() >= 0)
    beliefs = np.array(estimation.learn_recursively((mu_0, variance_0), x, variance))
    means, variances = beliefs.T
    K = variances / (variances + variance)
    fixed = [float(mu_0)]
    for x_n in x:
        fixed.append(fixed[-1] + K[0] * (x_n - fixed[-1]))
    steps = [
        rf"$K={num(v)}/({total([v, variance])})={num(k)}$. So "
        rf"$\mu_{i}={num(mu)}+{num(k)}\cdot({x_n}-{factor(mu)})={num(means[i])}$, and "
        rf"$\sigma_{i}^2={num(1 - k)}\cdot{num(v)}={num(variances[i])}$."
        for i, x_n, mu, v, k in zip((1, 2, 3), x, means, variances, K)
    ]
    return Problem(
        text=(
            f"{normal_mean_setting(x, variance, (mu_0, variance_0))} Learn the mean from one sample"
            " at a time, in this order."
        ),
        given={"x": x, "variance": variance, "prior": (mu_0, variance_0)},
        parts=[
            numbers(
                "means",
                r"$\mu_1$, $\mu_2$ and $\mu_3$",
                means[1:],
                {
                    "The variance becomes smaller after each sample, so find a new $K$.": fixed[1:],
                    r"Start each step from the last mean, and not from $\mu_0$.": (
                        mu_0 + K[:3] * (x - mu_0)
                    ),
                    "Those are the sample means. Use the prior too.": x.cumsum() / [1, 2, 3],
                },
            ),
            numbers(
                "variances",
                r"$\sigma_1^2$, $\sigma_2^2$ and $\sigma_3^2$",
                variances[1:],
                {"Find a new $K$ for each sample.": variance_0 * (1 - K[0]) ** np.arange(1, 4)},
            ),
        ],
        hints=[
            r"For each sample, $K=\sigma_{n-1}^2/(\sigma_{n-1}^2+\sigma^2)$.",
            r"Then $\mu_n=\mu_{n-1}+K\,(x_n-\mu_{n-1})$, and $\sigma_n^2=(1-K)\,\sigma_{n-1}^2$.",
        ],
        steps=steps,
    )


SITUATIONS = [
    Situation(
        "What does it mean that an estimator is unbiased?",
        "Its average over all possible training sets is the true value.",
        r"The bias is $E[\hat\theta]-\theta$. One estimate can still be far from $\theta$.",
        {
            "It gives the true value on every training set.": (
                "Estimates change from one training set to the next."
            ),
            "It maximises the likelihood.": "$S/n$ does that, and it is biased.",
            "It has the smallest squared error.": "That error depends on the variance too.",
        },
        section="Why the variance comes out too small",
    ),
    Situation(
        (
            "We estimate the mean of a normal density, with a known variance and a normal prior."
            " What happens as the number of samples grows?"
        ),
        "The posterior becomes narrow, and its mean comes close to the sample mean.",
        r"The samples' precision $n/\sigma^2$ grows, and that of the prior does not.",
        {
            r"The posterior mean comes close to $\mu_0$.": "The weight of the prior falls.",
            "The predictive variance goes to zero.": r"It goes to $\sigma^2$. Samples still vary.",
            r"The posterior variance goes to $\sigma^2$.": (
                r"That is the predictive variance. $\sigma_n^2$ goes to zero."
            ),
        },
        section="The mean of a normal density",
    ),
    Situation(
        r"The prior of $\theta$ is constant over its whole range. Which statement is always true?",
        "The MAP estimate equals the maximum-likelihood estimate.",
        "The posterior is the likelihood times a constant, so they have the same peak.",
        {
            "The posterior mean equals the maximum-likelihood estimate.": (
                "The mean of a density need not be at its peak."
            ),
            "The posterior is constant too.": "It has the shape of the likelihood.",
            "The MAP estimate is the middle of the range.": "It depends on the samples.",
        },
    ),
    Situation(
        (
            "We repeat recursive Bayesian learning with the same independent samples, in the"
            " opposite order. What happens to the final posterior?"
        ),
        "It stays the same.",
        (
            "It is the prior times one factor for each sample. The order of the factors does not"
            " matter."
        ),
        {
            "It moves towards the sample that now comes first.": (
                "That sample has a larger $K$, but each later step reduces its weight."
            ),
            "It moves towards the sample that now comes last.": (
                "$K$ falls, so that all samples end with equal weights."
            ),
            "Its mean stays the same, but its variance changes.": (
                "The whole posterior is the same product as before."
            ),
        },
        section="Learning one sample at a time",
    ),
    Situation(
        r"The posterior of a normal mean is $N(\mu_n,\sigma_n^2)$. What does $\sigma_n^2$ measure?",
        "How unsure we still are about the mean.",
        r"The posterior is a density of $\mu$. The samples themselves vary with $\sigma^2$.",
        {
            "How much the samples vary about the true mean.": r"That is $\sigma^2$.",
            r"How far the next sample is likely to be from $\mu_n$.": (
                r"That is $\sigma^2+\sigma_n^2$."
            ),
            r"How far the sample mean is from $\mu_0$.": (
                r"$\sigma_n^2$ does not depend on the values of the samples."
            ),
        },
        section="The mean of a normal density",
    ),
    Situation(
        (
            "Many classes share one variance, and each class has two samples. On average, what is"
            " $S_w/n$?"
        ),
        "Half of the true variance, however many classes there are.",
        r"$E[S_w]=(n-c)\,\sigma^2$, and here $c=n/2$.",
        {
            "Almost the true variance, if there are enough classes.": (
                "Each new class brings a new mean to estimate."
            ),
            "Exactly the true variance.": "That needs the divisor $n-c$.",
            "Twice the true variance.": (
                "Deviations from a sample mean are too small, and not too large."
            ),
        },
        section="Why the variance comes out too small",
    ),
    Situation(
        (
            "A pixel is never dark in ten training images of a class. We use maximum likelihood."
            " What probability does that class give to a new image in which the pixel is dark?"
        ),
        "Zero, whatever the other pixels are.",
        r"The estimate is $\hat\theta=0/10$, and one zero factor makes the whole product zero.",
        {
            "A small positive probability.": "That needs a prior, as in Bayesian estimation.",
            "It depends on the other pixels.": "They only multiply the zero by other numbers.",
            "It has no estimate, because no derivative is zero.": (
                r"The maximum is at the end of the range, $\theta=0$."
            ),
        },
        section="Maximum likelihood",
    ),
]


@kind("What an estimate means", section="Bayesian estimation", minutes=2, concept=True)
def estimation_conclusions(rng: Generator) -> Problem:
    hint = "Write down the definition or the formula. Then try it on two or three samples."
    return situation_problem(rng, SITUATIONS, hint, asks="the right answer")
