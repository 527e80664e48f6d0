"""Problems on lecture 3."""

from collections.abc import Iterable

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from patrec.arrays import Matrix, Vector
from patrec.lectures import bayes_decision as bayes
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import is_tidy, kind, pick, require
from patrec.practice.parts import numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, factor, linear, listed, num, products, table, total

CLASSES = [r"$\omega_1$", r"$\omega_2$", r"$\omega_3$"]
UNEQUAL_PRIORS = [0.1, 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8, 0.9]


def shares(rng: Generator, n: int, whole: int = 10) -> Vector:
    """n positive multiples of 1/whole that add up to 1."""
    cuts = np.sort(rng.choice(whole - 1, size=n - 1, replace=False) + 1)
    return np.diff([0, *cuts, whole]) / whole


def two_priors(rng: Generator) -> tuple[Vector, str]:
    first = pick(rng, UNEQUAL_PRIORS)
    text = rf"The priors are $P(\omega_1)={first}$ and $P(\omega_2)={num(1 - first)}$."
    return np.array([first, 1 - first]), text


def minus(a: float, b: float) -> str:
    return total([a, -b]) if b else num(a)


def phi_table(needed: Vector, others: Iterable[float]) -> str:
    """Values of Φ. Others stand among the needed ones, so that the table does not give z away."""
    require((abs(needed - needed.round(2)) < 0.004).all())  # everyone rounds z the same way
    sizes = sorted({round(abs(z), 2) for z in [*needed, *others, 0.5, 1.5] if abs(z) < 3.5})
    values = table(["$z$", *sizes], [[r"$\Phi(z)$", *(f"${ndtr(z):.4f}$" for z in sizes)]])
    return (
        r"For a class with mean $\mu$ and standard deviation $\sigma$, the probability of $x<t$ is "
        r"$\Phi(z)$, where $z=(t-\mu)/\sigma$. Round $z$ to two decimals, and use this table with "
        rf"$\Phi(-z)=1-\Phi(z)$.{values}"
    )


def phi_of(x: float, mean: float, sigma: float) -> str:
    """Φ of the standardised x, written out as a fraction."""
    return rf"\Phi\bigl(\frac{{{minus(round(x, 3), mean)}}}{{{num(sigma)}}}\bigr)"


def looked_up(z: float) -> float:
    """Φ(z), as a student reads it from the table."""
    return round(ndtr(round(z, 2)), 4)


def wins_clearly(values: Vector, by: float) -> bool:
    second, first = np.sort(values)[-2:]
    return first - second > by


@kind("Posteriors of three classes", section="The minimum-error rule", minutes=5, boxes=["3.1"])
def three_class_posteriors(rng: Generator) -> Problem:
    priors, p = shares(rng, 3), (rng.permutation(9)[:3] + 1) / 10
    posteriors, evidence = bayes.posterior(p, priors), p @ priors
    best = bayes.minimum_error_decision(posteriors)
    require(wins_clearly(posteriors, 0.05) and best != p.argmax())
    rows = [
        [
            name,
            rf"${num(a)}\times{num(b)}={num(a * b)}$",
            f"${num(a * b)}/{num(evidence)}={num(P)}$",
        ]
        for name, a, b, P in zip(CLASSES, p, priors, posteriors.round(4))
    ]
    given = table(["", *CLASSES], [[r"$P(\omega_i)$", *priors], [r"$p(x\mid\omega_i)$", *p]])
    return Problem(
        text="The table gives the priors of three classes, and their likelihoods at a sample "
        f"$x$.{given}Classify $x$ by the minimum-error rule.",
        given={"priors": priors, "p": p},
        parts=[
            numbers(
                "evidence",
                "the evidence $p(x)$",
                evidence,
                {"Multiply each likelihood by its prior before you add.": p.sum()},
                within=0.002,
            ),
            numbers(
                "posteriors",
                "the three posteriors",
                posteriors,
                {
                    "These are the joint densities. Divide them by $p(x)$.": p * priors,
                    "You left out the priors.": p / p.sum(),
                },
            ),
            numbers(
                "decision",
                "the number of the class",
                best + 1,
                {
                    "This class has the largest likelihood. Take the largest posterior.": p.argmax()
                    + 1
                },
                within=0,
            ),
            numbers(
                "error",
                "the probability that this decision is wrong",
                1 - posteriors[best],
                {"That is the probability that it is right.": posteriors[best]},
            ),
        ],
        hints=[
            "Multiply each likelihood by its prior. The sum of the three products is $p(x)$.",
            "Divide each product by $p(x)$. The posteriors must add up to 1.",
        ],
        steps=[
            "Multiply each likelihood by its prior, and add: "
            f"$p(x)={products(p, priors)}={num(evidence)}$.",
            f"Divide each product by $p(x)$.{table(['Class', 'Product', 'Posterior'], rows)}",
            f"The largest posterior is that of {CLASSES[best]}, so we decide this class. The "
            "probability of error is "
            f"$1-{decimal(posteriors[best])}={decimal(1 - posteriors[best])}$.",
        ],
    )


@kind(
    "The Bayes error from a table", section="How often is the rule wrong?", minutes=8, boxes=["3.2"]
)
def bayes_error_of_a_table(rng: Generator) -> Problem:
    priors, prior_text = two_priors(rng)
    P = np.column_stack([shares(rng, 4), shares(rng, 4)])
    joint = P * priors
    rule, by_likelihood = bayes.minimum_error_decision(joint), P.argmax(axis=1)
    require(np.ptp(joint, axis=1).min() > 0.005 and np.ptp(rule) and (P[:, 0] != P[:, 1]).all())
    require((rule != by_likelihood).any())
    error, remains = bayes.bayes_error(P, priors), joint.min(axis=1)
    rows = [
        [x, *(rf"${num(a)}\times{num(b)}={num(a * b)}$" for a, b in zip(row, priors)), CLASSES[i]]
        for x, row, i in zip("ABCD", P, rule)
    ]
    given = table(["$x$", *"ABCD"], [[rf"$P(x\mid\omega_{i + 1})$", *P[:, i]] for i in (0, 1)])
    return Problem(
        text=f"A feature $x$ has four possible values.{given}{prior_text} Find the minimum-error "
        "rule and its error rate.",
        given={"P": P, "priors": priors},
        parts=[
            numbers(
                "rule",
                "the numbers of the classes decided for A, B, C and D",
                rule + 1,
                {"Multiply by the priors before you compare.": by_likelihood + 1},
                within=0,
            ),
            numbers(
                "error",
                "the Bayes error",
                error,
                {
                    "That is the probability of a correct decision.": 1 - error,
                    "Add joint probabilities: multiply by the priors.": P[range(4), 1 - rule].sum(),
                    "Add the joint probabilities, and not the posteriors.": (
                        remains / joint.sum(axis=1)
                    ).sum(),
                },
                within=0.002,
            ),
        ],
        hints=[
            r"For each value, compare the two joint probabilities $P(x\mid\omega_i)P(\omega_i)$.",
            "The larger one gives the decision. The smaller one is the probability of a mistake.",
        ],
        steps=[
            "Compute the joint probabilities. For each value, decide the class with the larger one."
            + table(["$x$", *CLASSES[:2], "Decision"], rows),
            f"Add the smaller number of each row: $P^*={total(remains)}={num(error)}$.",
        ],
    )


def two_normals(rng: Generator) -> tuple[int, int, float, str]:
    """Two means, one standard deviation, and a sentence that gives them."""
    sigma, gap = pick(
        rng,
        [(1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (2, 4), (2, 5), (3, 3), (3, 6), (4, 4), (4, 8)],
    )
    mu1 = int(rng.integers(-6, 6))
    text = (
        rf"Two normal classes have the means $\mu_1={mu1}$ and $\mu_2={mu1 + gap}$. "
        rf"Both have the variance $\sigma^2={sigma**2}$."
    )
    return mu1, mu1 + gap, sigma, text


def threshold_step(mu1: float, mu2: float, sigma: float, theta: float) -> str:
    t = bayes.normal_threshold(mu1, mu2, sigma, theta)
    return (
        rf"$\ln\theta={decimal(np.log(theta), 3)}$. "
        r"So $t=\frac{\mu_1+\mu_2}2-\frac{\sigma^2}{\mu_2-\mu_1}\ln\theta="
        rf"{num((mu1 + mu2) / 2)}-\frac{{{sigma**2}}}{{{mu2 - mu1}}}"
        rf"\times{factor(round(np.log(theta), 3))}\approx{decimal(t, 3)}$."
    )


@kind(
    "The threshold and error of two normal classes",
    section="Two normal classes",
    minutes=10,
    boxes=["3.3"],
)
def normal_threshold_and_error(rng: Generator) -> Problem:
    mu1, mu2, sigma, classes = two_normals(rng)
    priors, prior_text = two_priors(rng)
    theta = priors[1] / priors[0]
    t = bayes.normal_threshold(mu1, mu2, sigma, theta)
    errors = bayes.normal_errors(mu1, mu2, sigma, t)
    z = (t - np.array([mu1, mu2])) / sigma
    require(mu1 < t < min(mu2, 10) and errors.min() > 0.01)
    read = np.array([1 - looked_up(z[0]), looked_up(z[1])])
    return Problem(
        text=rf"{classes} {prior_text} The minimum-error rule decides $\omega_1$ if $x<t$. "
        f"Find $t$ and the error rate. {phi_table(z, [*(z / sigma), z.mean()])}",
        given={"means": (mu1, mu2), "sigma": sigma, "priors": priors},
        parts=[
            numbers(
                "t",
                "the threshold",
                t,
                {
                    "The midpoint is right only for equal priors.": (mu1 + mu2) / 2,
                    r"You moved the wrong way. Use $\theta=P(\omega_2)/P(\omega_1)$.": mu1
                    + mu2
                    - t,
                    r"The formula has $\sigma^2$, and not $\sigma$.": bayes.normal_threshold(
                        mu1, mu2, sigma**0.5, theta
                    ),
                    "Use the natural logarithm.": bayes.normal_threshold(
                        mu1, mu2, sigma, np.exp(np.log10(theta))
                    ),
                },
                within=0.015,
            ),
            numbers(
                "errors",
                "the error rates within the classes, $P_1(e)$ and $P_2(e)$",
                errors,
                {
                    r"Divide by $\sigma$, and not by $\sigma^2$.": bayes.normal_errors(
                        mu1, mu2, sigma**2, t
                    ),
                    r"$\omega_1$ is wrong *above* $t$, so $P_1(e)$ is $1-\Phi$.": ndtr(z),
                },
                within=0.0051,
            ),
            numbers(
                "error",
                "the Bayes error",
                priors @ errors,
                {
                    "Multiply each error rate by the prior of its class.": errors.sum(),
                    "The priors are not equal, so do not take the plain mean.": errors.mean(),
                },
                within=0.0051,
            ),
        ],
        hints=[
            r"Set $\theta=P(\omega_2)/P(\omega_1)$. "
            r"Then $t=\frac{\mu_1+\mu_2}2-\frac{\sigma^2}{\mu_2-\mu_1}\ln\theta$.",
            r"$P_1(e)$ is the area of $\omega_1$ above $t$, "
            r"and $P_2(e)$ is the area of $\omega_2$ below $t$.",
        ],
        steps=[
            rf"$\theta={num(priors[1])}/{num(priors[0])}={num(theta)}$, "
            f"and {threshold_step(mu1, mu2, sigma, theta)}",
            rf"With $\sigma={sigma}$, "
            rf"$P_1(e)=1-{phi_of(t, mu1, sigma)}\approx1-\Phi({num(round(z[0], 2))})="
            f"{decimal(read[0])}$.",
            rf"$P_2(e)={phi_of(t, mu2, sigma)}\approx\Phi({num(round(z[1], 2))})="
            f"{decimal(read[1])}$.",
            rf"$P^*={products(priors, read)}\approx{decimal(priors @ read, 3)}$.",
        ],
    )


def loss_table(loss: Matrix, actions: list[str]) -> str:
    header = ["Action", *(f"True class {name}" for name in CLASSES[: loss.shape[1]])]
    return table(header, [[action, *row] for action, row in zip(actions, loss)])


@kind(
    "Minimum risk, with a reject action", section="Choosing not to decide", minutes=9, boxes=["3.4"]
)
def minimum_risk_action(rng: Generator) -> Problem:
    priors, p = shares(rng, 3), rng.integers(1, 10, size=3) / 10
    posteriors = bayes.posterior(p, priors)
    require(is_tidy(posteriors) and np.ptp(p))
    mistakes = bayes.zero_one_loss(3) * rng.integers(1, 7, size=(3, 3))
    cost = pick(rng, [1, 1.5, 2, 2.5])
    loss = bayes.with_reject(mistakes, cost)
    risks, best = (
        bayes.conditional_risk(posteriors, loss),
        bayes.minimum_risk_decision(posteriors, loss),
    )
    require(wins_clearly(-risks, 0.05) and wins_clearly(posteriors, 0.01))
    actions = [rf"$\alpha_{i}$: decide {name}" for i, name in enumerate(CLASSES, 1)] + [
        r"$\alpha_4$: reject"
    ]
    sums = [
        [action, f"${products(row, posteriors)}$", R]
        for action, row, R in zip(actions, loss, risks)
    ]
    return Problem(
        text=f"Three classes have the priors ${listed(priors)}$. At a sample $x$, their "
        f"likelihoods are ${listed(p)}$. The table gives the "
        f"losses.{loss_table(loss, actions)}Find the action with the minimum risk.",
        given={"priors": priors, "p": p, "loss": loss},
        parts=[
            numbers(
                "posteriors",
                "the three posteriors",
                posteriors,
                {
                    "These are the joint densities. Divide them by their sum.": p * priors,
                    "You left out the priors.": p / p.sum(),
                },
            ),
            numbers(
                "risks",
                "the conditional risks of the four actions",
                risks,
                {
                    "Each action uses its *row* of the table, and not a column.": [
                        *(posteriors @ mistakes),
                        cost,
                    ],
                    "Multiply the losses by the posteriors, and not by the joint densities.": loss
                    @ (p * priors),
                },
            ),
            numbers(
                "action",
                "the number of the best action",
                best + 1,
                {
                    "Take the *smallest* risk.": risks.argmax() + 1,
                    "Compare the risks, and not the posteriors.": posteriors.argmax() + 1,
                },
                within=0,
            ),
        ],
        hints=["Find the posteriors first. Then multiply each row of the table by them, and add."],
        steps=[
            f"$p(x)={products(p, priors)}={num(p @ priors)}$. Divide the products "
            f"${listed(p * priors)}$ by this. The posteriors are ${listed(posteriors)}$.",
            "Multiply each row of losses by the posteriors, and add."
            + table(["Action", "Sum", "Risk"], sums),
            f"The smallest risk is ${num(risks[best])}$. So we take {actions[best]}.",
        ],
    )


def by_ratio(ratio: float, theta: float) -> str:
    """The comparison of a likelihood ratio with its threshold, and the decision."""
    sign, name = (">", CLASSES[0]) if ratio > theta else ("<", CLASSES[1])
    return f"Since ${num(ratio)}{sign}{num(theta)}$, it decides {name}."


@kind(
    "Minimum error and minimum risk by the likelihood ratio",
    section="The likelihood ratio again",
    minutes=7,
    boxes=["3.5"],
)
def likelihood_ratio_decisions(rng: Generator) -> Problem:
    priors, prior_text = two_priors(rng)
    p = (rng.permutation(9)[:2] + 1) / 10
    right = np.array(pick(rng, [(0, 0), (0, 0), (1, 0), (0, 1), (1, 2), (2, 1)]))
    extra = rng.permutation(6)[:2] + 1  # how much more a mistake costs than a correct decision
    loss = right + np.array([[0, extra[0]], [extra[1], 0]])
    (l11, l12), (l21, l22) = loss
    ratio, plain, theta = (
        p[0] / p[1],
        priors[1] / priors[0],
        bayes.likelihood_ratio_threshold(priors, loss),
    )
    require(
        min(abs(np.log(ratio / plain)), abs(np.log(ratio / theta))) > 0.1 and is_tidy(theta, 60)
    )
    decisions = [1 if ratio > threshold else 2 for threshold in (plain, theta)]
    require(decisions[0] != decisions[1] or rng.random() < 0.3)
    return Problem(
        text=rf"{prior_text} A sample has $p(x\mid\omega_1)={p[0]}$ and $p(x\mid\omega_2)={p[1]}$. "
        "The table gives the losses."
        + loss_table(loss, [f"decide {name}" for name in CLASSES[:2]])
        + r"Write the minimum-risk rule as: decide $\omega_1$ if "
        r"$l(x)=p(x\mid\omega_1)/p(x\mid\omega_2)\ge\theta$. "
        "Classify the sample by the minimum-error rule, and by the minimum-risk rule.",
        given={"priors": priors, "p": p, "loss": loss},
        parts=[
            numbers(
                "ratio",
                "$l(x)$",
                ratio,
                {r"The likelihood of $\omega_1$ is the numerator.": 1 / ratio},
            ),
            numbers(
                "theta",
                r"$\theta$ of the minimum-risk rule",
                theta,
                {
                    "You exchanged the two mistakes. The numerator has the cost of wrongly "
                    r"deciding $\omega_1$.": plain * extra[1] / extra[0],
                    r"$P(\omega_2)$ belongs in the numerator.": theta / plain**2,
                    "Subtract the losses of the correct decisions.": plain * l12 / l21,
                    "That is the threshold for minimum error. Include the losses.": plain,
                },
            ),
            numbers(
                "decisions",
                "the class numbers, by minimum error and then by minimum risk",
                decisions,
                {r"A ratio *above* the threshold decides $\omega_1$.": 3 - np.array(decisions)},
                within=0,
            ),
        ],
        hints=[
            r"$\theta=\frac{\lambda_{12}-\lambda_{22}}{\lambda_{21}-\lambda_{11}}"
            r"\cdot\frac{P(\omega_2)}{P(\omega_1)}$, where $\lambda_{ij}$ is in row $i$ and column "
            "$j$.",
            r"For minimum error, the threshold is just $P(\omega_2)/P(\omega_1)$.",
        ],
        steps=[
            f"$l(x)={p[0]}/{p[1]}={num(ratio)}$.",
            "The minimum-error rule has the threshold "
            f"${num(priors[1])}/{num(priors[0])}={num(plain)}$. {by_ratio(ratio, plain)}",
            r"$\theta=\frac{\lambda_{12}-\lambda_{22}}{\lambda_{21}-\lambda_{11}}"
            r"\cdot\frac{P(\omega_2)}{P(\omega_1)}="
            rf"\frac{{{minus(l12, l22)}}}{{{minus(l21, l11)}}}\times{num(plain)}={num(theta)}$.",
            rf"The minimum-risk rule compares $l(x)$ with $\theta$. {by_ratio(ratio, theta)}",
        ],
    )


@kind(
    "Decision regions for unequal variances",
    section="Normal classes with different variances",
    minutes=8,
)
def unequal_variance_interval(rng: Generator) -> Problem:
    mean, (s1, s2) = (
        int(rng.integers(-5, 6)),
        pick(rng, [(1, 2), (1, 3), (1, 4), (1, 5), (2, 4), (2, 5), (2, 6)]),
    )
    priors, prior_text = two_priors(rng)
    a, b, right = (1 / s1**2 - 1 / s2**2) / 2, np.log(s2 / s1), np.log(priors[0] / priors[1])
    require(b + right > 0.2 and abs(mean) + np.sqrt((b + right) / a) < 10)
    square, u = (b + right) / a, linear([1, -mean], ["x", ""])

    def ends(half_width: float) -> list[float]:
        return [mean - half_width, mean + half_width]

    return Problem(
        text=rf"Two normal classes have the same mean, $\mu={mean}$. Their standard deviations are "
        rf"$\sigma_1={s1}$ and $\sigma_2={s2}$. {prior_text} The minimum-error rule decides "
        r"$\omega_1$ in an interval. To find it, first write $h(x)=-\ln l(x)$ as $a(x-\mu)^2-b$.",
        given={"mean": mean, "sigmas": (s1, s2), "priors": priors},
        parts=[
            numbers(
                "a",
                "$a$",
                a,
                {
                    r"The exponent is divided by $2\sigma^2$. You left out the 2.": 2 * a,
                    r"The exponent has $\sigma^2$, and not $\sigma$.": (1 / s1 - 1 / s2) / 2,
                },
            ),
            numbers(
                "b",
                "$b$",
                b,
                {
                    r"The factors $1/\sigma$ of the two densities do not cancel.": 0,
                    r"The factor of a density is $1/\sigma$, and not $1/\sigma^2$.": 2 * b,
                },
            ),
            numbers(
                "ends",
                "the lower and the upper end of the interval",
                ends(np.sqrt(square)),
                {
                    "You left out the priors.": ends(np.sqrt(b / a)),
                    "Take the square root.": ends(square),
                },
                within=0.03,
            ),
        ],
        hints=[
            "Each density is "
            r"$\frac1{\sqrt{2\pi}\,\sigma}\exp\bigl(-\frac{(x-\mu)^2}{2\sigma^2}\bigr)$. "
            r"Only $\sqrt{2\pi}$ cancels.",
            r"Decide $\omega_1$ if $h(x)<\ln\bigl(P(\omega_1)/P(\omega_2)\bigr)$.",
        ],
        steps=[
            "$h(x)="
            rf"\frac{{(x-\mu)^2}}{{{2 * s1**2}}}-\frac{{(x-\mu)^2}}{{{2 * s2**2}}}"
            rf"-\ln{num(s2 / s1)}$. "
            rf"So $a=\frac1{{{2 * s1**2}}}-\frac1{{{2 * s2**2}}}={num(a)}$ and $b={num(b)}$.",
            rf"We decide $\omega_1$ if $h(x)<\ln({num(priors[0])}/{num(priors[1])})={num(right)}$. "
            rf"This gives $({u})^2<({total([b, right])})/{num(a)}\approx{num(round(square, 2))}$.",
            rf"So $\lvert {u}\rvert<{num(round(np.sqrt(square), 2))}$. The interval is from "
            f"${num(round(mean - np.sqrt(square), 2))}$ to "
            f"${num(round(mean + np.sqrt(square), 2))}$.",
        ],
    )


NORMALS = (
    r"Two normal classes have the same variance, and $\mu_1<\mu_2$. "
    r"We decide $\omega_1$ if $x<t$, with the best $t$."
)
SITUATIONS = [
    Situation(
        NORMALS + r" The aim is minimum error. What happens to $t$ if $P(\omega_1)$ rises?",
        "It rises.",
        r"$\theta=P(\omega_2)/P(\omega_1)$ falls, so the region of $\omega_1$ grows.",
        {
            "It falls.": "The more common class gets the larger region.",
            "It stays the same.": r"The priors change $\theta$, and so they change $t$.",
            "It moves to the midpoint of the means.": "The midpoint is best only for equal priors.",
        },
        section="Two normal classes",
    ),
    Situation(
        NORMALS
        + " The aim is minimum risk. What happens to $t$ if it becomes more costly to decide "
        r"$\omega_1$ wrongly?",
        "It falls.",
        r"$\lambda_{12}$ rises, so $\theta$ rises. We decide $\omega_1$ less often.",
        {
            "It rises.": "That would make the costly mistake more often.",
            "It stays the same.": r"The losses change $\theta$, and so they change $t$.",
            "It moves to the midpoint of the means.": r"That happens only if $\theta=1$.",
        },
        section="The likelihood ratio again",
    ),
    Situation(
        "We know the true priors and densities. We change from the minimum-error rule to the "
        "minimum-risk rule for some loss table. What is certain?",
        "The mean loss does not rise, and the error rate does not fall.",
        "Each of the two rules is the best possible for its own aim.",
        {
            "The mean loss and the error rate both fall.": "No rule has a lower error rate than "
            "the minimum-error rule.",
            "The posteriors change.": "The posteriors depend only on the priors and the densities.",
            "Some decisions change.": "With the 0–1 loss, the two rules are the same.",
        },
    ),
    Situation(
        "At a sample $x$, two classes have the same likelihood, which is not zero. "
        "What are the posteriors?",
        "They equal the priors.",
        "The likelihood cancels in Bayes' formula.",
        {
            "Both are 0.5.": "That is true only if the priors are equal too.",
            "They equal the likelihoods.": "Likelihoods need not add up to 1.",
            "We cannot know without the losses.": "The posteriors do not depend on the losses.",
        },
        section="Two special cases",
    ),
    Situation(
        "With the true priors and densities, the Bayes error of a problem is 0.12. "
        "What could give a true error rate below 0.12, with no rejections?",
        "A new feature.",
        "The Bayes error is the lowest error rate of any rule that uses the same features.",
        {
            "A more flexible classifier.": "No rule on the same features goes below the Bayes "
            "error.",
            "More training samples.": "Samples only help to estimate the densities, "
            "and we already know them.",
            "Another loss table.": "That gives another rule on the same features, "
            "which cannot have fewer errors.",
        },
        section="How often is the rule wrong?",
    ),
    Situation(
        "There are four classes, and we use the 0–1 loss. A rejection costs 0.8. "
        "Which samples does the minimum-risk rule reject?",
        "None.",
        "The largest of four posteriors is at least 0.25. So the risk of deciding is at most 0.75, "
        "which is less than 0.8.",
        {
            "Those whose largest posterior is below 0.8.": r"The limit is $1-\lambda_r$, and not "
            r"$\lambda_r$.",
            "Those whose smallest posterior is below 0.2.": "The risk of deciding depends on the "
            "*largest* posterior.",
            "All.": "A high cost makes rejection rare.",
        },
        section="Choosing not to decide",
    ),
    Situation(
        "We multiply every entry of the loss table by 10. What happens to the minimum-risk rule?",
        "It makes the same decisions.",
        "Every conditional risk is multiplied by 10, so the smallest one stays the smallest.",
        {
            "It makes fewer mistakes.": "The order of the conditional risks does not change.",
            "It decides the more common class more often.": "The order of the conditional risks "
            "does not change.",
            r"Its threshold $\theta$ is multiplied by 10.": "The 10 cancels in the formula for "
            r"$\theta$.",
        },
        section="The likelihood ratio again",
    ),
]


@kind(
    "What changes a Bayes decision",
    section="When mistakes have different costs",
    minutes=2,
    concept=True,
)
def bayes_decision_reasoning(rng: Generator) -> Problem:
    hint = "Write down the posteriors, or the conditional risks. What do they depend on?"
    return situation_problem(rng, SITUATIONS, hint, asks="the right answer")
