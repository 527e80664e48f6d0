"""Problems on lecture 11."""

from collections.abc import Iterable

import numpy as np
from numpy.random import Generator

from patrec.arrays import Indices, Matrix, Vector
from patrec.lectures import em_and_kmeans as lecture
from patrec.lectures.gaussian_mixtures import fit_mixture
from patrec.practice.bank.gaussian_mixtures import NORMAL, on_a_line, weighted_sum, written
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, is_tidy, kind, pick, require
from patrec.practice.parts import groups, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, in_words, listed, num, table, total, vec

CLUSTERS = "the clusters, by the numbers of their samples"


def clusters_of(labels: Indices) -> list[list[int]]:
    """The samples of each cluster, numbered from 1. Noise, with the label −1, is left out."""
    return [(np.flatnonzero(labels == i) + 1).tolist() for i in sorted(set(labels) - {-1})]


def sets(clusters: Iterable[Iterable[float]]) -> str:
    return in_words(rf"$\{{{listed(cluster)}\}}$" for cluster in clusters)


def named(X: Matrix) -> str:
    return in_words(f"$x_{{{j}}}={vec(x)}$" for j, x in enumerate(X, start=1))


def names(n: int) -> list[str]:
    return [f"$x_{j}$" for j in range(1, n + 1)]


def k_means_round(X: Matrix, centres: Matrix) -> str:
    """The table of one round, with the smaller distance of each sample in bold."""
    D, labels = lecture.distance_table(centres, X), lecture.nearest_centre(X, centres)
    require((D[0] != D[1]).all())
    rows = [
        [centre, *(f"**{decimal(d)}**" if z == i else decimal(d) for d, z in zip(D[i], labels))]
        for i, centre in enumerate(centres)
    ]
    means = in_words(
        f"${vec(X[labels == i].sum(axis=0))}/{(labels == i).sum()}={vec(mean)}$"
        for i, mean in enumerate(lecture.cluster_means(X, labels, centres))
    )
    return (
        f"The squared distances are:{table(['Centre', *names(len(X))], rows)}The clusters hold the "
        f"samples {sets(clusters_of(labels))}. Their means are {means}."
    )


@kind("K-means until it stops", section="K-means", minutes=12, boxes=["11.1"])
def k_means_rounds(rng: Generator) -> Problem:
    # Start from both samples of a pair, so that one of them must change its cluster.
    half, spread = rng.integers(-1, 2, size=2), rng.integers(-1, 2, size=(2, 2))
    trio = np.vstack([spread, -spread.sum(axis=0)]) + rng.integers([3, -4], [7, 5])
    X = np.vstack([half, -half, trio])[:, rng.permutation(2)]
    require(len(set(map(tuple, X))) == 5)
    order = rng.permutation(5)
    X, start = (X - X.min(axis=0))[order], np.flatnonzero(order < 2)
    first = lecture.k_means(X, X[start], max_iter=1).centres
    require(is_tidy(first, 2))
    run = lecture.k_means(X, X[start])
    require(run.rounds == 3 and is_tidy(run.centres, 2))
    errors = lecture.distance_table(run.centres, X).min(axis=0)
    too_early = "That is the result of round 1. Go on until no centre moves."
    return Problem(
        text=(
            f"Cluster {named(X)} by K-means. Start from $m_1=x_{start[0] + 1}$ and"
            f" $m_2=x_{start[1] + 1}$. In each round, assign all the samples before you move the"
            " centres."
        ),
        given={"X": X, "start": start},
        parts=[
            numbers("first", "the centres after round 1", first, rows_in_any_order=True),
            groups(
                "clusters",
                "the final clusters, by the numbers of their samples",
                clusters_of(run.labels),
                {too_early: clusters_of(lecture.nearest_centre(X, X[start]))},
            ),
            numbers(
                "centres",
                "the final centres",
                run.centres,
                {too_early: first},
                rows_in_any_order=True,
            ),
            numbers(
                "J",
                "the final sum of squared errors",
                run.J,
                {
                    "Add up the *squared* distances.": np.sqrt(errors).sum(),
                    "$J$ is a sum. Do not divide by $n$.": run.J / 5,
                },
            ),
        ],
        hints=[
            "Make a table of squared distances, with a row for each centre.",
            "Move each centre to the mean of its samples, and make the table again.",
        ],
        steps=[
            *(
                f"Round {t}. {k_means_round(X, centres)}"
                for t, centres in enumerate([X[start], first, run.centres], start=1)
            ),
            f"No centre moved, so we stop. The bold numbers give $J={total(errors)}={num(run.J)}$.",
        ],
    )


@kind(
    "Max–min distance clustering",
    section="Choosing the starting centres",
    minutes=11,
    boxes=["11.2"],
)
def max_min_clusters(rng: Generator) -> Problem:
    X, theta = distinct_points(rng, 6, 2, 0, 9), pick(rng, [0.4, 0.5])
    chosen = np.array(lecture.max_min_centres(X, theta))
    require(len(chosen) == 3)
    D = np.sqrt(lecture.distance_table(X[chosen], X))
    nearest, T = np.minimum.accumulate(D), theta * D[0].max()
    largest, second = np.sort(nearest)[:, -1], np.sort(nearest)[:, -2]
    require((largest - second)[:2].min() > 0.05 and abs(largest - T).min() > 0.05)
    require(np.diff(np.sort(D, axis=0)[:2], axis=0).min() > 0.05)
    clusters = clusters_of(D.argmin(axis=0))
    a, b, c = chosen + 1

    def rows(lines: dict[str, Vector]) -> str:
        return table(["", *names(6)], [[name, *row.round(2)] for name, row in lines.items()])

    return Problem(
        text=f"Cluster {named(X)} by the max–min distance method. Take $x_1$ as the first centre, "
        rf"and the threshold $T={theta}\,\lVert m_1-m_2\rVert$.",
        given={"X": X, "theta": theta},
        parts=[
            numbers(
                "T",
                "the threshold",
                T,
                {
                    "Use the distance, and not its square.": T**2 / theta,
                    r"Multiply the distance by $\theta$.": T / theta,
                },
            ),
            numbers(
                "third",
                "the number of the sample that becomes the third centre",
                c,
                {
                    "Take the largest *minimum* distance, and not the largest sum.": (
                        D[:2].sum(axis=0).argmax() + 1
                    )
                },
                within=0,
            ),
            groups(
                "clusters",
                CLUSTERS,
                clusters,
                {
                    "A sample more than $T$ from every centre is a new centre.": clusters_of(
                        D[:2].argmin(axis=0)
                    )
                },
            ),
        ],
        hints=[
            "The second centre is the sample farthest from $x_1$.",
            "Find each sample's distance to its nearest centre. Compare the largest one with $T$.",
        ],
        steps=[
            f"Find the distances from $m_1=x_1$.{rows({'to $m_1$': D[0]})}The farthest sample is "
            rf"$m_2=x_{b}$. So $T={theta}\sqrt{{{num(largest[0] ** 2)}}}={decimal(T, 2)}$.",
            (
                "Find each sample's distance to the nearer"
                f" centre.{rows({'to $m_2$': D[1], 'minimum of the two': nearest[1]})}The largest"
                f" minimum is ${decimal(largest[1], 2)}>T$, so $m_3=x_{c}$."
            ),
            (
                "Include the new"
                f" centre.{rows({'to $m_3$': D[2], 'minimum of the three': nearest[2]})}The largest"
                f" minimum is ${decimal(largest[2], 2)}<T$, so there are no more centres."
            ),
            (
                f"Assign each sample to the nearest of $x_{a}$, $x_{b}$ and $x_{c}$. The clusters"
                f" hold the samples {sets(clusters)}."
            ),
        ],
    )


@kind("A round of EM", section="The EM algorithm", minutes=15, boxes=["11.3"])
def em_round(rng: Generator) -> Problem:
    x = np.sort(rng.choice(7, size=3, replace=False))
    means, variance = np.sort(rng.choice(7, size=2, replace=False)), pick(rng, [1, 2, 4])
    require(x[0] <= means[0] <= x[1] <= means[1] <= x[2] + 1 and means[1] - means[0] > 1)
    weight = pick(rng, [0.5, 0.5, 0.4, 0.6, 0.25, 0.75])
    weights, variances = np.array([weight, 1 - weight]), np.full(2, variance)
    R, _ = lecture.e_step(x[:, None], on_a_line(weights, means, variances))
    n, G = R.sum(axis=0), np.exp(-((x[:, None] - means) ** 2) / (2 * variance))
    require(R.min() > 0.01 and n.min() > 0.9)
    new_weights, new_means, new_variances = (a.ravel() for a in fit_mixture(x[:, None], R))
    rows = [[a, *g.round(4), *(weights * g).round(4), *r.round(3)] for a, g, r in zip(x, G, R)]
    header = ["$x$", "$g_1$", "$g_2$", r"$\pi_1g_1$", r"$\pi_2g_2$", "$r_1$", "$r_2$"]

    def average(symbol: str, i: int, values: Vector, power: str, result: float) -> str:
        terms = weighted_sum(R[:, i].round(3), values.round(3), power)
        return (
            rf"$\{symbol}_{i + 1}{power}=({terms})/{decimal(n[i], 3)}\approx{decimal(result, 2)}$"
        )

    return Problem(
        text=(
            f"The samples are {in_words(x)}. Do one round of EM, starting from"
            f" $p(x)={written(weights, means, variances)}$. {NORMAL} Keep at least three"
            " significant figures as you work."
        ),
        given={"x": x, "weights": weights, "means": means, "variance": variance},
        parts=[
            numbers(
                "r",
                "the responsibility of component 1 for each sample",
                R[:, 0],
                {
                    "Multiply each density by its mixing weight.": G[:, 0] / G.sum(axis=1),
                    r"The exponent has $2\sigma^2$ in its denominator.": (
                        weight * G[:, 0] ** 2 / (G**2 @ weights)
                    ),
                },
                within=0.006,
            ),
            numbers(
                "weights",
                "the new weights",
                new_weights,
                {"Divide each $n_i$ by $n$.": n},
                within=0.006,
            ),
            numbers(
                "means",
                "the new means",
                new_means,
                {"Divide by $n_i$, and not by $n$.": x @ R / 3},
                within=0.02,
            ),
            numbers(
                "variances",
                "the new variances",
                new_variances,
                {
                    "Measure the distances from the *new* means.": (
                        new_variances + (new_means - means) ** 2
                    ),
                    "Divide by $n_i$, and not by $n$.": new_variances * new_weights,
                    "These are the standard deviations. Square them.": np.sqrt(new_variances),
                },
                within=0.051,
            ),
        ],
        hints=[
            (
                r"The variances are equal, so the factor $1/\sqrt{2\pi\sigma^2}$ cancels in the E"
                r" step."
            ),
            "In the M step, find $n_i$ first, then the means, and last the variances.",
        ],
        steps=[
            r"E step. The variances are equal, so the factor $1/\sqrt{2\pi\sigma^2}$ cancels. We"
            r" need "
            rf"only $g_i=e^{{-(x-\mu_i)^2/{2 * variance}}}$, and"
            r" $r_i=\pi_ig_i/(\pi_1g_1+\pi_2g_2)$." + table(header, rows),
            (
                f"M step. The last two columns add up to $n_1={decimal(n[0], 3)}$ and"
                f" $n_2={decimal(n[1], 3)}$. Divide by 3 to get the weights,"
                f" ${listed(new_weights.round(3))}$."
            ),
            f"The means are {in_words(average('mu', i, x, '', new_means[i]) for i in range(2))}.",
            "The variances use the distances from these new means: "
            + in_words(
                average("sigma", i, abs(x - new_means[i]), "^2", new_variances[i]) for i in range(2)
            )
            + ".",
        ],
    )


# Deviations from the mean of a wide cluster. Each row adds up to 0, so the mean is a whole number.
WIDE = [
    [-4, -3, -2, 0, 2, 3, 4],
    [-5, -4, -3, 1, 2, 4, 5],
    [-5, -3, -2, -1, 2, 4, 5],
    [-4, -3, -2, -1, 2, 3, 5],
    [-5, -4, -2, 1, 2, 3, 5],
]


def why_it_splits_or_not(t: int, K: int, theta_S: float, deviations: Vector) -> str:
    """The tests of steps 3 and 4 of Algorithm 11.4, for the three clusters of `isodata_round`."""
    if K < 6 and t % 2 == 0:
        return "The round is even and $c=3>K/2$, so we go straight to merging."
    reason = r"Now $c=3\le K/2$" if K >= 6 else "The round is odd and $c=3<2K$"
    s, distances = deviations.std(), abs(deviations).sum()
    said = (
        f"{reason}, so we try to split. The standard deviations are $1$, $0.82$ and "
        rf"$s_3=\sqrt{{{deviations @ deviations}/7}}={decimal(s, 2)}$."
    )
    if s <= theta_S:
        return rf"{said} None is above $\theta_S$, so nothing is split, and we try to merge."
    if K >= 6:
        return rf"{said} Only $s_3$ is above $\theta_S$."
    return (
        rf"{said} Only $s_3$ is above $\theta_S$. Also $n_3=7>2(\theta_N+1)$, and "
        f"$d_3={distances}/7={decimal(distances / 7, 2)}$ is above "
        rf"$\bar d=(2+2+{distances})/12={decimal((4 + distances) / 12, 2)}$."
    )


# Textbooks differ in these rules, so the problem states those of Algorithm 11.4.
ISODATA_RULES = r"""

1. Assign the samples. Remove each centre with fewer than $\theta_N$ samples, and assign again.
   Move each of the $c$ centres that remain to the mean of its $n_i$ samples.
2. A cluster is *wide* if its standard deviation $s_i$ (dividing by $n_i$) is above $\theta_S$.
   If $c\le K/2$, split every wide cluster. Otherwise, if $t$ is odd and $c<2K$, split each wide
   cluster that has $n_i>2(\theta_N+1)$ and $d_i>\bar d$. Here $d_i$ is the mean distance of its
   samples from their centre, and $\bar d$ is that mean over all the samples.
   A split subtracts and adds $s_i/2$.
3. If nothing was split, merge the two closest centres if their distance is less than $\theta_C$."""


@kind("A round of ISODATA", section="ISODATA", minutes=10, boxes=["11.4"])
def isodata_round(rng: Generator) -> Problem:
    # Two small clusters that are close enough to merge, and a wide one that may split.
    low, gap, deviations = int(rng.integers(1, 6)), pick(rng, [4, 5, 6]), np.array(pick(rng, WIDE))
    means, sizes = np.array([low, low + gap, low + gap + rng.integers(14, 19)]), np.array([2, 3, 7])
    clusters = [mean + np.array(d) for mean, d in zip(means, [[-1, 1], [-1, 0, 1], deviations])]
    x, labels, centres = np.concatenate(clusters), np.repeat([0, 1, 2], sizes), means[:, None]
    # The fourth centre gets only the last sample, so it is removed.
    start = np.array([low - 1, low + gap, means[2] - 1, 2 * x[-1] - means[2]])
    t, K, theta_S = pick(rng, [1, 2, 3, 4]), pick(rng, [3, 4, 6]), pick(rng, [2, 2.5, 4])
    theta_C, s = 7, deviations.std()
    split = lecture.split_wide(x[:, None], labels, centres, K, 2, theta_S)
    merged = lecture.merge_closest(labels, centres, theta_C)[0, 0]
    splits = len(split) == 4 and (K >= 6 or t % 2 == 1)
    new = split[-1, 0] if splits else merged
    if splits:
        action = (
            rf"Split cluster 3 into ${means[2]}\pm{decimal(s / 2, 2)}$. This leaves 4 centres. "
            f"The larger new one is ${decimal(new, 2)}$."
        )
        mistakes = {
            "Add $s/2$, and not $s$.": means[2] + s,
            "Divide by $n_i$, and not by $n_i-1$.": means[2] + deviations.std(ddof=1) / 2,
            "Nothing is merged in a round with a split.": merged,
        }
    else:
        action = (
            rf"The closest centres are {means[0]} and {means[1]}, at distance ${gap}<\theta_C$. "
            f"They merge into $({weighted_sum(sizes[:2], means[:2])})/5={num(new)}$. "
            "This leaves 2 centres."
        )
        mistakes = {
            "Weight the two centres by the sizes of their clusters.": means[:2].mean(),
            "The conditions for a split do not hold in this round.": means[2] + s / 2,
        }
    return Problem(
        text=(
            f"The samples are {in_words(x)}. Round $t={t}$ of ISODATA starts from the centres "
            rf"{in_words(start)}. The settings are $K={K}$, $\theta_N=2$, $\theta_S={theta_S}$, "
            rf"$\theta_C={theta_C}$ and $I=8$. Do the whole round, by these rules.{ISODATA_RULES}"
        ),
        given={"x": x, "start": start, "t": t, "K": K, "theta_S": theta_S, "theta_C": theta_C},
        parts=[
            numbers(
                "means",
                "the centres before any split or merge, from left to right",
                means,
                {
                    "The sample of a removed centre joins another cluster.": [
                        *means[:2],
                        clusters[2][:-1].mean(),
                    ]
                },
                within=0.01,
            ),
            numbers(
                "c", "the number of centres at the end of the round", 4 if splits else 2, within=0
            ),
            numbers(
                "new",
                "the centre made by a merge, or the larger of the two made by a split",
                new,
                mistakes,
                within=0.051,
            ),
        ],
        hints=[r"First remove any centre with fewer than $\theta_N$ samples, and assign again."],
        steps=[
            rf"The centre {start[3]} gets only the sample {x[-1]}. That is fewer than $\theta_N$"
            r" samples, so remove it and "
            f"assign again. The clusters are {sets(clusters)}, with the means {in_words(means)}.",
            why_it_splits_or_not(t, K, theta_S, deviations),
            action,
        ],
    )


SITUATIONS = [
    Situation(
        "K-means has stopped, because no centre moved. What is certain?",
        "Each centre is the mean of the samples that are nearest to it.",
        "That is why neither step changes anything. Another start may still give a smaller $J$.",
        {
            "No other centres give a smaller $J$.": "K-means can stop at a local minimum.",
            "The clusters have equal sizes.": "Nothing in $J$ asks for equal sizes.",
            "Every start gives these clusters.": "The result depends on the start.",
        },
        section="K-means",
    ),
    Situation(
        "The best $J$ with six clusters is smaller than the best $J$ with five. What follows?",
        "Nothing yet: we must see whether the fall is large.",
        "Another centre lowers the best $J$, until it is zero. So we look for a bend in the curve.",
        {
            "The data have at least six groups.": "Cutting one real group in two also lowers $J$.",
            "The run with five ended in a local minimum.": (
                "Even the best five centres lose to six."
            ),
            "We should add clusters until $J$ stops falling.": (
                "That puts a centre on every sample."
            ),
        },
    ),
    Situation(
        (
            "In your EM program, with no regularisation, the log-likelihood falls from $-310$ to"
            " $-325$ in one round. Why?"
        ),
        "The program has a mistake.",
        "An exact round of EM never lowers the likelihood, from any start.",
        {
            "The start was poor.": "A poor start can give a low maximum, but never a fall.",
            "The learning rate is too large.": "EM has no learning rate.",
            "There are too many components.": (
                "The likelihood never falls, for any number of components."
            ),
        },
        section="The EM algorithm",
    ),
    Situation(
        "When does EM for a Gaussian mixture become K-means?",
        r"With equal weights, every covariance $\sigma^2I$, and $\sigma\to0$.",
        "The nearest mean then takes the whole sample, and each weighted mean is an ordinary mean.",
        {
            r"With equal weights, every covariance $\sigma^2I$, and $\sigma\to\infty$.": (
                "Then every sample is shared equally."
            ),
            "With very many samples.": "Samples between two components are still shared.",
            "After very many rounds.": "Overlapping components share samples to the end.",
        },
        section="K-means is a limit of EM",
    ),
    Situation(
        (
            "The samples form two rings, one inside the other. How can K-means with two centres"
            " separate them?"
        ),
        "It cannot do so with these features.",
        "The boundary between two centres is a straight line, and no line separates the rings.",
        {
            "By trying many starts.": "Every start gives a straight boundary.",
            "By running for more rounds.": "Every round gives a straight boundary.",
            "By standardising both features.": "One ring is still inside the other.",
        },
    ),
    Situation(
        (
            "We add one very distant outlier, as the last sample. What does the max–min distance"
            " method do?"
        ),
        "It makes the outlier a centre, and may join the real groups.",
        (
            "The outlier becomes $m_2$. This raises the threshold $T$, so fewer samples become"
            " centres."
        ),
        {
            "It marks the outlier as noise.": "This method gives every sample a cluster.",
            "It splits the real groups into more clusters.": (
                "The threshold grows, so it splits less."
            ),
            "It puts the outlier into the nearest real group.": (
                "The farthest sample becomes a centre."
            ),
        },
        section="Choosing the starting centres",
    ),
]


@kind("What K-means and EM promise", section="Where it fails", minutes=2, concept=True)
def k_means_and_em_conclusions(rng: Generator) -> Problem:
    hint = "Think of what each step of the method does, and of what it can never make worse."
    return situation_problem(rng, SITUATIONS, hint)
