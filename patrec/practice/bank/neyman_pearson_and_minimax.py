"""Problems on lecture 18."""

from math import comb

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr, ndtri

from patrec.arrays import Matrix, Vector
from patrec.lectures import neyman_pearson_and_minimax as rules
from patrec.lectures.bayes_decision import normal_errors
from patrec.practice.bank.bayes_decision import looked_up, minus, phi_of, phi_table, shares
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import kind, pick, require
from patrec.practice.parts import members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, factor, linear, listed, num, table, total, vec

RATIO = r"$l(x)=p(x\mid\omega_1)/p(x\mid\omega_2)$"


def limit(level: float) -> str:
    return rf"At most {num(100 * level)}% of $\omega_2$ may be decided as $\omega_1$."


@kind(
    "Neyman–Pearson for two normal classes",
    section="The Neyman–Pearson rule for normal classes",
    minutes=8,
    boxes=["18.1"],
)
def neyman_pearson_for_normals(rng: Generator) -> Problem:
    sigma, level = pick(rng, [1, 2, 2, 3, 4]), pick(rng, [0.01, 0.02, 0.025, 0.05, 0.1, 0.2])
    mu1 = int(rng.integers(-5, 7))
    mu2 = mu1 + int(rng.integers(sigma, 3 * sigma + 1))
    t, miss, theta = rules.neyman_pearson_normal(mu1, mu2, sigma, level)
    z, quantile = (t - mu1) / sigma, round(ndtri(level), 3)
    require(abs(t) < 10 and abs(np.log(theta)) > 0.1)
    return Problem(
        text=rf"Two normal classes have the means $\mu_1={mu1}$ and $\mu_2={mu2}$. Both have the "
        rf"variance $\sigma^2={sigma**2}$. {limit(level)} The Neyman–Pearson rule decides "
        rf"$\omega_1$ if $x<t$. Find $t$, and the threshold $\theta$ on {RATIO}. You are given "
        rf"$\Phi^{{-1}}({level})={quantile}$. "
        f"{phi_table(np.array([z]), [z / sigma, z + 1, z / 2])}",
        given={"means": (mu1, mu2), "sigma": sigma, "level": level},
        parts=[
            numbers(
                "t",
                "the threshold on $x$",
                t,
                {
                    r"The limit is on $\omega_2$, so start from $\mu_2$.": mu1 + mu2 - t,
                    r"The threshold is *below* $\mu_2$.": 2 * mu2 - t,
                    r"Multiply by $\sigma$, and not by $\sigma^2$.": mu2 + sigma**2 * ndtri(level),
                },
                within=0.015,
            ),
            numbers(
                "miss",
                r"the miss rate $\varepsilon_1$",
                miss,
                {
                    "That is the detection rate.": 1 - miss,
                    r"Divide by $\sigma$, and not by $\sigma^2$.": 1 - ndtr(z / sigma),
                },
                within=0.0051,
            ),
            numbers(
                "theta",
                r"$\theta$",
                theta,
                {
                    r"That is $\ln\theta$.": np.log(theta),
                    r"The density of $\omega_1$ is the numerator.": 1 / theta,
                },
                within=0.02 * theta,
            ),
        ],
        hints=[
            r"The area of $\omega_2$ below $t$ must equal the level.",
            r"The miss rate is the area of $\omega_1$ above $t$, and $\theta=l(t)$.",
        ],
        steps=[
            rf"$t=\mu_2+\sigma\,\Phi^{{-1}}({level})={mu2}+{sigma}\times({quantile})"
            rf"\approx{decimal(t, 3)}$.",
            rf"$\varepsilon_1=1-{phi_of(t, mu1, sigma)}\approx1-\Phi({num(round(z, 2))})="
            f"{decimal(1 - looked_up(z))}$.",
            r"$\ln\theta=\frac{(t-\mu_2)^2-(t-\mu_1)^2}{2\sigma^2}="
            rf"\frac{{{factor(round(t - mu2, 3))}^2-{factor(round(t - mu1, 3))}^2}}"
            rf"{{{2 * sigma**2}}}\approx{decimal(np.log(theta), 3)}$. So $\theta"
            rf"\approx{decimal(theta, 2)}$.",
        ],
    )


@kind("A ROC curve and its area", section="The ROC curve", minutes=8, boxes=["18.2"])
def roc_points_and_area(rng: Generator) -> Problem:
    first = rng.choice(np.arange(3, 11), size=pick(rng, [4, 5]), replace=False)
    second = rng.choice(np.arange(1, 9), size=4, replace=False)
    scores = np.r_[first, second]
    is_first = np.arange(len(scores)) < len(first)
    curve = rules.roc_curve(scores, is_first, ~is_first)
    (s, F, D), area = curve, rules.area_under(curve)
    require(len(s) == len(scores) - 1 and 0.55 < area < 0.95)
    k = int(rng.integers(3, len(s) - 1))
    pieces = [rf"0.25\times{num((D[i - 1] + D[i]) / 2)}" for i in np.flatnonzero(np.diff(F)) + 1]
    return Problem(
        text=rf"The samples of $\omega_1$ have the scores ${listed(first)}$. Those of $\omega_2$ "
        rf"have ${listed(second)}$. We decide $\omega_1$ if the score is at least $s$. "
        "Find the ROC curve, and the area under it.",
        given={"first": first, "second": second, "s": s[k - 1]},
        parts=[
            numbers(
                "point",
                f"the false-alarm rate and the detection rate for $s={s[k - 1]}$",
                [F[k], D[k]],
                {
                    "Give the false-alarm rate first.": [D[k], F[k]],
                    "Include the samples whose score equals $s$.": [F[k - 1], D[k - 1]],
                    "Divide each count by the size of its own class.": np.array(
                        [4 * F[k], len(first) * D[k]]
                    )
                    / len(scores),
                },
            ),
            numbers(
                "auc",
                "the AUC",
                area,
                {
                    "That is the area above the curve.": 1 - area,
                    "A score that is in both classes gives a sloping piece. "
                    "It counts as a half.": np.diff(F) @ D[:-1],
                    "A tie between the classes counts as a half, and not as a win.": np.diff(F)
                    @ D[1:],
                },
            ),
        ],
        hints=[
            r"Go through the scores from the largest. A sample of $\omega_1$ moves the curve up, "
            r"and a sample of $\omega_2$ moves it right.",
            "To check the area, count the pairs that are in the right order. "
            "A tie counts as a half.",
        ],
        steps=[
            "For each score, find the fraction of each class that is at least as large."
            + table(["$s$", "start", *s], [["$F$", *F], ["$D$", *D]])
            + f"So $s={s[k - 1]}$ gives $(F,D)={vec([F[k], D[k]])}$.",
            "Four pieces have the width 0.25. Multiply it by the mean height of each: "
            f"the AUC is ${'+'.join(pieces)}={decimal(area, 5)}$.",
        ],
    )


def four_values(rng: Generator) -> tuple[Vector, Vector, rules.Curve, str]:
    """The probabilities of four values in each class, their ROC curve, and the table of them."""
    p1, p2 = shares(rng, 4, 20), shares(rng, 4, 10)
    ratios = np.sort(p1 / p2)
    require((ratios[1:] > 1.15 * ratios[:-1]).all() and (np.diff(p1 / p2) > 0).any())
    given = table(["$x$", 1, 2, 3, 4], [[r"$P(x\mid\omega_1)$", *p1], [r"$P(x\mid\omega_2)$", *p2]])
    return (
        p1,
        p2,
        rules.roc_curve(p1 / p2, p1, p2),
        f"A feature $x$ has four possible values.{given}",
    )


def sorting(p1: Vector, p2: Vector, curve: rules.Curve) -> str:
    s, F, D = curve
    rows = [
        [k, x + 1, f"${num(p1[x])}/{num(p2[x])}={num(s[k - 1])}$", F[k], D[k]]
        for k, x in enumerate(np.argsort(-p1 / p2), start=1)
    ]
    return (
        r"Sort the values by $l(x)$, from the largest. $F_k$ is the running total for $\omega_2$, "
        r"and $D_k$ for $\omega_1$." + table(["$k$", "$x$", "$l(x)$", "$F_k$", "$D_k$"], rows)
    )


RANDOMISED = (
    r"It decides $\omega_1$ if $l(x)=P(x\mid\omega_1)/P(x\mid\omega_2)$ is above "
    r"$\theta$, and with probability $\gamma$ if $l(x)=\theta$."
)


@kind(
    "Neyman–Pearson from a table",
    section="The best score is the likelihood ratio",
    minutes=9,
    boxes=["18.3"],
)
def neyman_pearson_from_a_table(rng: Generator) -> Problem:
    p1, p2, curve, feature = four_values(rng)
    level, (s, F, D) = pick(rng, [0.15, 0.2, 0.25, 0.3, 0.35, 0.4]), curve
    rule = rules.neyman_pearson_rule(curve, level)
    k, chances = int((level >= F).sum()), rule.chance(p1 / p2)
    require(k >= 2 and 0.01 < rule.gamma < 0.99)
    return Problem(
        text=f"{feature}{limit(level)} Find the Neyman–Pearson rule. {RANDOMISED}",
        given={"p1": p1, "p2": p2, "level": level},
        parts=[
            members(
                "always",
                r"the values that are always decided as $\omega_1$",
                np.flatnonzero(chances == 1) + 1,
                {
                    "One of these is accepted only with some probability.": np.flatnonzero(
                        chances > 0
                    )
                    + 1
                },
            ),
            numbers(
                "theta",
                r"$\theta$",
                rule.theta,
                {r"$\theta$ is the ratio of the value that is only *partly* accepted.": s[k - 2]},
            ),
            numbers(
                "gamma",
                r"$\gamma$",
                rule.gamma,
                {
                    r"Divide the rest of the level by $P(x\mid\omega_2)$ of this value.": level
                    - F[k - 1],
                    r"That is the probability of deciding $\omega_2$.": 1 - rule.gamma,
                },
            ),
            numbers(
                "detection",
                "the detection rate",
                chances @ p1,
                {
                    "Add the part of the value that is accepted by chance.": D[k - 1],
                    "That is the miss rate.": 1 - chances @ p1,
                },
            ),
        ],
        hints=[
            "Accept the values with the largest $l(x)$ first, "
            "while their false alarms stay within the level.",
            "Use what remains of the level on a part of the next value.",
        ],
        steps=[
            sorting(p1, p2, curve),
            f"The first $F_k$ above {level} is $F_{k}$. The values in the earlier rows are always "
            rf"accepted, and $\theta={num(rule.theta)}$.",
            rf"$\gamma=({minus(level, F[k - 1])})/({minus(F[k], F[k - 1])})={num(rule.gamma)}$.",
            "The detection rate is "
            rf"${num(D[k - 1])}+{num(rule.gamma)}\times{num(D[k] - D[k - 1])}="
            f"{num(chances @ p1)}$.",
        ],
    )


@kind("Neyman–Pearson for exponential densities", section="Any two densities", minutes=8)
def neyman_pearson_for_exponentials(rng: Generator) -> Problem:
    slow, times = pick(rng, [0.1, 0.2, 0.4, 0.5, 1, 1.5, 2, 3]), int(rng.integers(2, 7))
    level, falls = (
        pick(rng, [0.02, 0.04, 0.05, 0.08, 0.1, 0.15, 0.2, 0.25]),
        pick(rng, [True, False]),
    )
    a, b = (times * slow, slow) if falls else (slow, times * slow)
    tail = 1 - level if falls else level  # the area of ω₂ above t
    t = -np.log(tail) / b
    above = np.exp(-a * t)  # the area of ω₁ above t
    miss, theta = above if falls else 1 - above, a * above / (b * tail)

    require(t > 0.02 and miss < 0.85)

    def decay(rate: float, x: str) -> str:
        return f"e^{{{linear([-rate], [x])}}}"

    def density(rate: float) -> str:
        return linear([rate], [decay(rate, "x")])

    def area(rate: float, below: bool) -> str:
        return "1-" * below + decay(rate, "t")

    return Problem(
        text=rf"For $x\ge0$, the densities are $p(x\mid\omega_1)={density(a)}$ and "
        rf"$p(x\mid\omega_2)={density(b)}$. {limit(level)} Find the Neyman–Pearson rule: "
        rf"its threshold $t$ on $x$, and its threshold $\theta$ on {RATIO}.",
        given={"rates": (a, b), "level": level},
        parts=[
            numbers(
                "t",
                "$t$",
                t,
                {
                    r"Decide $\omega_1$ where $l(x)$ is *large*.": -np.log(1 - tail) / b,
                    r"The level limits an area under the density of $\omega_2$.": -np.log(tail) / a,
                },
            ),
            numbers(
                "miss",
                r"the miss rate $\varepsilon_1$",
                miss,
                {"That is the detection rate.": 1 - miss},
                within=0.008,
            ),
            numbers(
                "theta",
                r"$\theta$",
                theta,
                {
                    "Keep the factors in front of the exponentials.": above / tail,
                    r"The density of $\omega_1$ is the numerator.": 1 / theta,
                },
                within=0.02 * theta,
            ),
        ],
        hints=[
            r"Does $l(x)$ rise or fall? We decide $\omega_1$ where it is large.",
            "The area under $ce^{-cx}$ to the right of $t$ is $e^{-ct}$.",
        ],
        steps=[
            f"$l(x)={num(a / b)}{decay(a - b, 'x')}$, which {'falls' if falls else 'rises'} as "
            rf"$x$ rises. So we decide $\omega_1$ if $x{'<' if falls else '>'}t$.",
            rf"$\varepsilon_2={area(b, falls)}={level}$. "
            rf"So $t=-\frac{{\ln{num(tail)}}}{{{num(b)}}}={decimal(t)}$.",
            rf"$\varepsilon_1={area(a, not falls)}={decimal(miss)}$.",
            rf"$\theta=l(t)={num(a / b)}{decay(a - b, 't')}={decimal(theta, 3)}$.",
        ],
    )


def unequal_costs(rng: Generator) -> tuple[Matrix, str]:
    l12, l21 = rng.permutation(5)[:2] + 1
    text = (
        rf"Deciding $\omega_1$ wrongly costs $\lambda_{{12}}={l12}$, and deciding $\omega_2$ "
        rf"wrongly costs $\lambda_{{21}}={l21}$. Correct decisions cost nothing. "
        "The priors are unknown."
    )
    return np.array([[0, l12], [l21, 0]]), text


def prior_step(theta: float, loss: Matrix) -> str:
    l12, l21, q = loss[0, 1], loss[1, 0], rules.least_favourable_prior(theta, loss)
    return (
        r"$q^*=\frac{\lambda_{12}}{\lambda_{12}+\theta\lambda_{21}}="
        rf"\frac{{{l12}}}{{{l12}+{num(theta)}\times{l21}}}={num(q)}$."
    )


@kind("Minimax for two normal classes", section="The minimax rule", minutes=12, boxes=["18.4"])
def minimax_by_halving(rng: Generator) -> Problem:
    (loss, costs), sigma = unequal_costs(rng), pick(rng, [1, 2])
    mu1, gap = int(rng.integers(-4, 6)), pick(rng, [1, 2, 3]) * sigma
    mu2, width = mu1 + gap, 2 * sigma
    low = mu1 + (gap - width) / 2 + pick(rng, [-0.4, -0.2, 0.2, 0.4]) * sigma
    *tried, t = rules.minimax_normal(mu1, mu2, sigma, loss, low, low + width, rounds=2)
    ends = [low, low + width]
    miss, false_alarm = np.transpose([normal_errors(mu1, mu2, sigma, x) for x in tried + ends])
    R1, R2 = rules.class_risks(miss, false_alarm, loss)
    require(R1[2] > R2[2] and R1[3] < R2[3] and abs(R1 - R2).min() > 0.01 and abs(t) < 10)
    z = (np.array(tried)[:, None] - [mu1, mu2]) / sigma
    log_theta = ((t - mu2) ** 2 - (t - mu1) ** 2) / (2 * sigma**2)
    theta, l12, l21 = np.exp(log_theta), loss[0, 1], loss[1, 0]
    q, steps = rules.least_favourable_prior(theta, loss), []
    for i, middle in enumerate(tried):
        ends[0 if R1[i] > R2[i] else 1] = middle
        steps.append(
            f"At $t={num(middle)}$, "
            rf"$R_1={l21}\times\bigl(1-\Phi({num(z[i, 0])})\bigr)\approx{decimal(R1[i], 3)}$ and "
            rf"$R_2={l12}\times\Phi({num(z[i, 1])})\approx{decimal(R2[i], 3)}$. "
            f"So $R_1{'>' if R1[i] > R2[i] else '<'}R_2$, and we keep $[{listed(ends)}]$."
        )
    return Problem(
        text=rf"Two normal classes have $\mu_1={mu1}$, $\mu_2={mu2}$ and $\sigma={sigma}$. {costs} "
        r"The minimax rule decides $\omega_1$ if $x<t$, with $t$ in "
        f"$[{listed([low, low + width])}]$. Halve this interval twice, and take the midpoint of "
        r"what remains as $t$. From this $t$, estimate the least favourable prior of $\omega_1$. "
        f"{phi_table(z.ravel(), 2 * z[0] - z[1])}",
        given={"means": (mu1, mu2), "sigma": sigma, "loss": loss, "interval": (low, low + width)},
        parts=[
            numbers(
                "risks",
                "the class risks $R_1$ and $R_2$ at the first midpoint",
                [R1[0], R2[0]],
                {
                    "These are the error rates. Multiply each by its loss.": [
                        R1[0] / l21,
                        R2[0] / l12,
                    ],
                    r"A mistake on $\omega_1$ costs $\lambda_{21}$.": [
                        R1[0] / l21 * l12,
                        R2[0] / l12 * l21,
                    ],
                },
            ),
            numbers(
                "t",
                "$t$",
                t,
                {"Halve twice, and then take the midpoint once more.": tried[1]},
                within=0.01,
            ),
            numbers("prior", "$q^*$", q, {r"That is the prior of $\omega_2$.": 1 - q}),
        ],
        hints=[
            r"$R_1=\lambda_{21}\varepsilon_1$ and $R_2=\lambda_{12}\varepsilon_2$. If $R_1>R_2$, "
            "keep the upper half.",
            r"Compute $\theta=l(t)$. Then $q^*=\lambda_{12}/(\lambda_{12}+\theta\lambda_{21})$.",
        ],
        steps=[
            *steps,
            f"The midpoint is $t={num(t)}$. There "
            rf"$\ln\theta=\frac{{{factor(t - mu2)}^2-{factor(t - mu1)}^2}}{{{2 * sigma**2}}}="
            rf"{num(log_theta)}$, so $\theta={num(theta)}$.",
            prior_step(theta, loss),
        ],
    )


@kind("Minimax from a table", section="Minimax from a table", minutes=12, boxes=["18.5"])
def minimax_from_a_table(rng: Generator) -> Problem:
    (p1, p2, curve, feature), (loss, costs) = four_values(rng), unequal_costs(rng)
    rule = rules.minimax_rule(curve, loss)
    R1, R2 = rules.class_risks(1 - curve.detection, curve.false_alarm, loss)
    G = R2 - R1
    k, q = int((G <= 0).sum()), rules.least_favourable_prior(rule.theta, loss)
    require(k >= 2 and 0.1 < rule.gamma < 0.9)
    risk, exchanged = (
        R2[k - 1] + rule.gamma * (R2[k] - R2[k - 1]),
        rules.minimax_rule(curve, loss.T),
    )
    header = ["$k$", rf"$R_1={loss[1, 0]}\times(1-D_k)$", rf"$R_2={loss[0, 1]}\times F_k$", "$G_k$"]
    return Problem(
        text=f"{feature}{costs} Find the minimax rule. {RANDOMISED}",
        given={"p1": p1, "p2": p2, "loss": loss},
        parts=[
            numbers(
                "rule",
                r"$\theta$ and $\gamma$",
                rule,
                {
                    r"A mistake on $\omega_1$ costs $\lambda_{21}$.": exchanged,
                    "Make the class *risks* equal, and not the error rates.": rules.minimax_rule(
                        curve, [[0, 1], [1, 0]]
                    ),
                },
            ),
            numbers(
                "risk",
                "the risk of this rule",
                risk,
                {
                    "You need the randomised rule, whose two class risks are equal.": np.maximum(
                        R1, R2
                    ).min()
                },
            ),
            numbers(
                "prior",
                r"the least favourable prior $q^*$ of $\omega_1$",
                q,
                {r"That is the prior of $\omega_2$.": 1 - q},
            ),
        ],
        hints=[
            "Accept the values in the order of $l(x)$. After each, compute $R_1$ and $R_2$.",
            "Find the value at which $R_2$ passes $R_1$. "
            "Accept just enough of it to make them equal.",
        ],
        steps=[
            sorting(p1, p2, curve),
            "Compute the class risks, and the gap $G_k=R_2-R_1$, until the gap is positive."
            + table(header, [[i, R1[i], R2[i], G[i]] for i in range(k + 1)])
            + rf"So $\theta={num(rule.theta)}$, and "
            rf"$\gamma={num(-G[k - 1])}/({total([G[k], -G[k - 1]])})={num(rule.gamma)}$.",
            "The risk is "
            rf"$R_2={num(R2[k - 1])}+{num(rule.gamma)}\times{num(R2[k] - R2[k - 1])}={num(risk)}$. "
            "$R_1$ is the same.",
            prior_step(rule.theta, loss),
        ],
    )


@kind(
    "A safe threshold from samples",
    section="A safer threshold from samples",
    minutes=8,
    boxes=["18.6"],
)
def safe_threshold_from_samples(rng: Generator) -> Problem:
    n, level, tolerance = (
        int(rng.integers(8, 13)),
        pick(rng, [0.2, 0.25, 0.3, 0.4]),
        pick(rng, [0.05, 0.1, 0.15, 0.2, 0.25, 0.3]),
    )
    scores = rng.choice(np.arange(1, 41), size=n, replace=False)
    terms = np.array([comb(n, j) * level**j * (1 - level) ** (n - j) for j in range(4)])
    B = terms.cumsum()
    require(B[0] < tolerance < B[-1] and abs(B - tolerance).min() > 0.005)
    theta, ordered = rules.safe_threshold(scores, level, tolerance), np.sort(scores)[::-1]
    k = int((scores > theta).sum())
    require(k >= 1)
    rows = [
        [
            j,
            rf"${comb(n, j)}\times{level}^{j}\times{num(1 - level)}^{{{n - j}}}="
            f"{decimal(terms[j])}$",
            B[j],
        ]
        for j in range(k + 2)
    ]
    return Problem(
        text=rf"Independent samples of $\omega_2$ have these {n} scores: ${listed(scores)}$. We "
        r"shall decide $\omega_1$ if a score is above $\theta$. The true false-alarm rate may "
        f"exceed the level {level} only with a probability of at most {tolerance}. "
        "Find the safe threshold: the lowest of the scores that promises this.",
        given={"scores": scores, "level": level, "tolerance": tolerance},
        parts=[
            numbers(
                "k",
                "the number $k$ of samples that are above the threshold",
                k,
                {"This is the first $k$ whose $B(k)$ is too large.": k + 1},
                within=0,
            ),
            numbers(
                "B",
                "the probability $B(k)$ of breaking the level",
                B[k],
                {"Add all the terms from 0 to $k$.": terms[k]},
            ),
            numbers(
                "theta",
                r"$\theta$",
                theta,
                {
                    "Take the score in place $k+1$, counted from the top.": ordered[k - 1],
                    "Count from the largest score.": ordered[-k - 1],
                },
                within=0,
            ),
        ],
        hints=[
            r"$B(k)=\sum_{j=0}^k\binom nj\varepsilon_0^j(1-\varepsilon_0)^{n-j}$. "
            "Add terms until it passes the tolerance."
        ],
        steps=[
            "Add up the binomial probabilities."
            + table(["$k$", "New term", "$B(k)$"], rows)
            + rf"The largest $k$ with $B(k)\le{tolerance}$ is {k}.",
            f"The largest scores are ${listed(ordered[: k + 2])}$. "
            rf"The one in place {k + 1} is $\theta={num(theta)}$.",
        ],
    )


SITUATIONS = [
    Situation(
        r"The class $\omega_1$ becomes ten times as rare, but the two densities stay the same. "
        "What happens to the Neyman–Pearson rule?",
        "Nothing changes.",
        "Both error rates are fractions of one class, so neither depends on the priors.",
        {
            r"Its threshold $\theta$ rises.": "That happens to the minimum-error rule.",
            "Its miss rate falls.": r"The miss rate is a fraction of $\omega_1$, "
            "however rare that class is.",
            "It breaks its level.": r"The false-alarm rate is a fraction of $\omega_2$ alone.",
        },
        section="The Neyman–Pearson rule for normal classes",
    ),
    Situation(
        "Two normal classes have the same variance. We lower the level of the Neyman–Pearson rule. "
        "What happens?",
        r"$\theta$ rises, and the miss rate rises.",
        r"Fewer false alarms need a smaller region for $\omega_1$. That means a higher $\theta$, "
        "and more misses.",
        {
            r"$\theta$ falls, and the miss rate rises.": r"A lower $\theta$ accepts more samples, "
            "and gives more false alarms.",
            r"$\theta$ rises, and the miss rate falls.": r"A smaller region for $\omega_1$ misses "
            "more of it.",
            r"$\theta$ falls, and the miss rate falls.": "That happens when the level is raised.",
        },
        section="The Neyman–Pearson rule for normal classes",
    ),
    Situation(
        "We replace every score $s$ by $2s+7$. What happens to the ROC curve?",
        "It stays the same.",
        "The curve depends only on the order of the scores.",
        {
            "Its slope doubles.": "The same samples are still accepted in the same order.",
            "It moves to the right.": "The thresholds move, but they give the same pairs of rates.",
            "Its area grows.": "Every pair of samples keeps its order.",
        },
        section="The ROC curve",
    ),
    Situation(
        "A score has an AUC of 0.2. What can we say?",
        "Minus this score has an AUC of 0.8.",
        "Changing the sign reverses the order of every pair.",
        {
            "The score says nothing about the class.": "A score that says nothing has an AUC of "
            "0.5.",
            "Every threshold has an error rate of 0.8.": "The error rate depends on the threshold "
            "and on the priors.",
            "The AUC was computed wrongly.": "An AUC can be anywhere from 0 to 1.",
        },
        section="The ROC curve",
    ),
    Situation(
        "We keep one rule fixed, and let the true prior $q$ go from 0 to 1. "
        "What is the graph of its risk?",
        "A straight line.",
        "The risk is $qR_1+(1-q)R_2$, and the class risks do not depend on $q$.",
        {
            "A curve with its top in the middle.": "That is the Bayes risk, which uses a new rule "
            "for each $q$.",
            "Always a horizontal line.": "That is true only for an equaliser.",
            "A curve with its bottom at the prior for which the rule was made.": "There it touches "
            "the Bayes risk, but it need not be lowest there.",
        },
        section="Risk when the prior is unknown",
    ),
    Situation(
        "Correct decisions cost nothing. Which statement about the minimax rule is always true?",
        "No other rule has a smaller worst risk over all priors.",
        "This is its aim. For most priors, another rule has a smaller risk.",
        {
            "It has the smallest risk for every prior.": "If we know the prior, the minimum-risk "
            "rule for it is usually better.",
            "Its two error rates are equal.": "Its two class *risks* are equal. The two mistakes "
            "may have different costs.",
            "It is the minimum-risk rule for equal priors.": "The least favourable prior is often "
            "not 0.5.",
        },
        section="The minimax rule",
    ),
    Situation(
        r"A threshold accepts exactly 5% of 1,000 samples of $\omega_2$. "
        "How probable is it that its true false-alarm rate is above 5%?",
        "About one half.",
        "The rate on the samples is about as often below the true rate as above it.",
        {
            "Zero.": "The limit holds on these samples, but new samples are different.",
            "About 5%.": "That is the level, and not the probability of breaking it.",
            "Almost 1.": "The samples may also have had higher scores than usual.",
        },
        section="Where it fails",
    ),
]


@kind(
    "Levels, ROC curves and worst cases",
    section="Four criteria on one curve",
    minutes=2,
    concept=True,
)
def levels_and_worst_cases(rng: Generator) -> Problem:
    hint = "Write down what the two error rates are, and what each of them depends on."
    return situation_problem(rng, SITUATIONS, hint, asks="the right answer")
