"""Problems on lecture 12."""

from itertools import permutations

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix, Vector
from patrec.lectures import fuzzy_and_density_clustering as lecture
from patrec.lectures.em_and_kmeans import distance_table
from patrec.practice.bank.em_and_kmeans import CLUSTERS, clusters_of, named, sets
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, kind, pick, require
from patrec.practice.parts import groups, members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, in_words, listed, num, points, table, total, vec


@kind("Operations on fuzzy sets", section="Fuzzy sets", minutes=3)
def fuzzy_set_operations(rng: Generator) -> Problem:
    A, B = rng.choice(11, size=(2, 4), replace=False) / 10
    require((A > B).any() and (A < B).any())
    union, without = np.maximum(A, B), np.minimum(A, 1 - B)
    return Problem(
        text=(
            f"Four samples have the memberships ${vec(A)}$ in the fuzzy set $A$, and ${vec(B)}$ in"
            " the fuzzy set $B$."
        ),
        given={"A": A, "B": B},
        parts=[
            numbers(
                "union",
                r"the memberships in $A\cup B$",
                union,
                {
                    "That is the intersection. The union takes the maximum.": np.minimum(A, B),
                    "Take the maximum, and not the sum.": A + B,
                    "That is a rule for probabilities. Take the maximum.": A + B - A * B,
                },
                within=0,
            ),
            numbers(
                "without",
                r"the memberships in $A\cap\bar B$",
                without,
                {
                    "First take the complement of $B$.": np.minimum(A, B),
                    "Take the minimum, and not the product.": A * (1 - B),
                    "The intersection takes the minimum.": np.maximum(A, 1 - B),
                },
                within=0,
            ),
        ],
        hints=["*Or* is the maximum, *and* is the minimum, and *not* is $1-u$."],
        steps=[
            f"For the union, take the larger membership of each sample: ${vec(union)}$.",
            (
                rf"The complement $\bar B$ has the memberships $1-u_B={vec(1 - B)}$. Take the"
                rf" smaller of this and $u_A$: ${vec(without)}$."
            ),
        ],
    )


@kind("Memberships in three fuzzy clusters", section="Fuzzy C-means", minutes=5)
def fcm_memberships(rng: Generator) -> Problem:
    x, m = rng.integers(0, 6, size=2), pick(rng, [1.5, 2, 2, 3])
    centres = x + distinct_points(rng, 3, 2, -3, 3)
    D = distance_table(centres, x[None])[:, 0]
    require(D.min() > 0 and len(set(D)) == 3)
    u, power = lecture.memberships(D[:, None], m)[:, 0], 1 / (m - 1)
    require(u.min() > 0.03)

    def shares(terms: Vector) -> Vector:
        return terms / terms.sum()

    return Problem(
        text=(
            f"Fuzzy C-means has the centres {points(centres)}, and the exponent $m={m}$. Find the"
            f" memberships of the sample ${vec(x)}$."
        ),
        given={"x": x, "centres": centres, "m": m},
        parts=[
            numbers(
                "u",
                "its three memberships",
                u,
                {
                    "The power $1/(m-1)$ belongs to the *squared* distances.": shares(
                        D ** (-power / 2)
                    ),
                    "The nearest centre gets the most. Use one over each squared distance.": shares(
                        D**power
                    ),
                    "Raise each term to the power $1/(m-1)$.": shares(1 / D),
                    "Divide each term by the sum of all three.": D**-power,
                },
            )
        ],
        hints=[
            "With squared distances $D_i$, the memberships are proportional to $(1/D_i)^{1/(m-1)}$."
        ],
        steps=[
            f"The squared distances are ${listed(D)}$, and the power is $1/(m-1)={num(power)}$.",
            (
                f"The terms $(1/D_i)^{{{num(power)}}}$ are"
                f" {in_words(decimal(term) for term in D**-power)}. Their sum is"
                f" {decimal((D**-power).sum())}."
            ),
            f"Divide each term by the sum. The memberships are ${listed(u.round(3))}$.",
        ],
    )


@kind("A round of fuzzy C-means", section="Fuzzy C-means", minutes=10, boxes=["12.1"])
def fcm_round(rng: Generator) -> Problem:
    places = np.sort(rng.choice(10, size=6, replace=False))
    is_centre = np.isin(range(6), [rng.integers(0, 3), rng.integers(3, 6)])
    x, start = places[~is_centre], places[is_centre]
    require(start[1] - start[0] >= 3)
    D = distance_table(start[:, None], x[:, None])
    U = lecture.memberships(D, 2)
    W = U**2
    require(W.sum(axis=1).min() > 0.7)

    def centres(U: Matrix, m: int) -> Vector:
        return lecture.fuzzy_centres(x[:, None], U, m, start[:, None]).ravel()

    new, plain = centres(U, 2), lecture.memberships(np.sqrt(D), 2)
    not_squared = "Use the *squared* distances."
    return Problem(
        text=(
            f"The samples are {in_words(x)}. Do one round of fuzzy C-means with $m=2$, from the"
            f" centres $v_1={start[0]}$ and $v_2={start[1]}$. Keep three decimals as you work."
        ),
        given={"x": x, "start": start},
        parts=[
            numbers(
                "u",
                "the membership of each sample in cluster 1, for the starting centres",
                U[0],
                {not_squared: plain[0], "The nearer centre gets the larger membership.": U[1]},
                within=0.006,
            ),
            numbers(
                "centres",
                "the new centres $v_1$ and $v_2$",
                new,
                {
                    "The weights are $u^2$, and not $u$.": centres(U, 1),
                    "Divide by the sum of $u^2$, and not of $u$.": W @ x / U.sum(axis=1),
                    not_squared: centres(plain, 2),
                },
                within=0.02,
            ),
        ],
        hints=[
            (
                "With two clusters and $m=2$, $u_1=D_2/(D_1+D_2)$, where each $D$ is a squared"
                " distance."
            ),
            "Each new centre is a mean of all the samples, with the weights $u^2$.",
        ],
        steps=[
            "Find the squared distances, and then $u_1=D_2/(D_1+D_2)$ and $u_2=1-u_1$."
            + table(
                ["$x$", "$D_1$", "$D_2$", "$u_1$", "$u_2$", "$u_1^2$", "$u_2^2$"],
                np.vstack([x, D, U, W]).T.round(3),
            ),
            *(
                rf"For cluster {i + 1}, $\sum"
                rf" u^2x={total((W[i] * x).round(3))}\approx{decimal(W[i] @ x, 3)}$ and $\sum"
                rf" u^2\approx{decimal(W[i].sum(), 3)}$. Divide: $v_{i + 1}={decimal(new[i], 3)}$."
                for i in range(2)
            ),
        ],
    )


def patch(rng: Generator, n: int) -> Matrix:
    """n grid points, each of which is one step from an earlier one."""
    cells = [(0, 0)]
    while len(cells) < n:
        (a, b), (right, up) = pick(rng, cells), pick(rng, [(1, 0), (-1, 0), (0, 1), (0, -1)])
        if (a + right, b + up) not in cells:
            cells.append((a + right, b + up))
    return np.array(cells) - np.min(cells, axis=0)


@kind("DBSCAN on a grid", section="Clusters as dense regions", minutes=9, boxes=["12.2"])
def dbscan_on_a_grid(rng: Generator) -> Problem:
    eps, least = pick(rng, [(1, 3), (1.5, 4)])
    left = patch(rng, 5)
    right = patch(rng, 4) + [left[:, 0].max() + 2, rng.integers(0, 3)]
    X = rng.permutation(np.vstack([left, right, rng.integers(0, [7, 5])]))
    require(len(set(map(tuple, X))) == 10)
    labels, core = lecture.dbscan(X, eps, least)
    near, number = distance_table(X, X) <= eps**2, np.arange(1, 11)
    border, noise = ~core & (labels >= 0), labels < 0
    require(labels.max() == 1 and border.any() and noise.any())
    require(all(len(set(labels[row & core])) <= 1 for row in near))  # so the order does not matter
    other_labels, other_core = lecture.dbscan(X, eps, least + 1)
    itself = "A sample is in its own neighbourhood, and exactly MinPts samples are enough."
    rows = [
        [f"$x_{{{j}}}$", f"${listed(number[row])}$", "yes" if is_core else "no"]
        for j, row, is_core in zip(number, near, core)
    ]
    growth = [
        f"The core points {sets([number[core & (labels == i)]])} give a cluster. Their"
        f" neighbourhoods together are {sets([cluster])}."
        for i, cluster in enumerate(clusters_of(labels))
    ]
    return Problem(
        text=(
            rf"Run DBSCAN on {named(X)}, with $\varepsilon={eps}$ and MinPts = {least}. A"
            r" neighbourhood holds every sample at distance $\varepsilon$ or less, including the"
            r" sample itself."
        ),
        given={"X": X, "eps": eps, "least": least},
        parts=[
            members(
                "core",
                "the numbers of the core points",
                number[core],
                {
                    itself: number[other_core],
                    "A border point is in a cluster, but it is not a core point.": number[~noise],
                },
            ),
            members(
                "noise",
                "the numbers of the noise points",
                number[noise],
                {
                    "A neighbour of a core point is a border point, and not noise.": number[~core],
                    itself: number[other_labels < 0],
                },
            ),
            groups(
                "clusters",
                f"{CLUSTERS}, without the noise",
                clusters_of(labels),
                {
                    "The border points belong to the clusters too.": clusters_of(
                        np.where(core, labels, -1)
                    )
                },
            ),
        ],
        hints=[
            "Draw the samples on squared paper, and count the samples in each neighbourhood.",
            "A cluster grows only through its core points.",
        ],
        steps=[
            r"A step along the grid has length 1. A diagonal step has length 1.41, which is"
            rf" {'more' if eps == 1 else 'less'} than $\varepsilon$. A core point needs {least}"
            r" samples in its neighbourhood."
            + table(["Sample", "Neighbourhood", "Core point?"], rows),
            "Join the core points that are neighbours. " + " ".join(growth),
            (
                f"The border points are {sets([number[border]])}. The noise is"
                f" {sets([number[noise]])}, which is in the neighbourhood of no core point."
            ),
        ],
    )


@kind("The silhouette of a sample", section="Scoring a clustering", minutes=4)
def silhouette_of_a_sample(rng: Generator) -> Problem:
    places = np.sort(rng.choice(20, size=7, replace=False))
    left, own, right = places[:2], places[2:5], places[5:]
    x = rng.choice(own)
    inside, outside = abs(own[own != x] - x), abs(np.array([left, right]) - x)
    a, means = inside.mean(), outside.mean(axis=1)
    b = means.min()
    require(a != b and means[0] != means[1])
    score = (b - a) / max(a, b)
    return Problem(
        text=(
            f"Seven numbers are in the clusters {sets([left, own, right])}. Find the silhouette of"
            f" the sample {x}."
        ),
        given={"places": places, "x": x},
        parts=[
            numbers(
                "a",
                "its mean distance $a$ within its cluster",
                a,
                {"Leave out the sample itself: divide by 2.": inside.sum() / 3},
            ),
            numbers(
                "b",
                "its mean distance $b$ to the nearest other cluster",
                b,
                {
                    "Take the mean for each other cluster, and then the smaller.": means.mean(),
                    "Use the mean distance, and not the smallest distance.": outside.min(),
                },
            ),
            numbers("score", "its score", score, {r"Divide by $\max(a,b)$.": b - a}),
        ],
        hints=[r"The score is $(b-a)/\max(a,b)$."],
        steps=[
            (
                "The distances to the other members of its cluster give"
                f" $a=({total(inside)})/2={num(a)}$."
            ),
            (
                "The mean distances to the other clusters are"
                f" {in_words(f'$({total(row)})/2={num(row.mean())}$' for row in outside)}. The"
                f" smaller is $b={num(b)}$."
            ),
            f"The score is $({num(b)}-{num(a)})/{num(max(a, b))}={decimal(score, 3)}$.",
        ],
    )


@kind("Matched accuracy", section="Scoring a clustering", minutes=4)
def matched_accuracy_of_clusters(rng: Generator) -> Problem:
    # Two clusters hold mostly the same class, so they cannot both take their largest entry.
    counts = rng.multinomial(40, np.array([[9, 1, 1], [6, 3, 1], [1, 2, 6]]).ravel() / 30).reshape(
        3, 3
    )
    counts = counts[rng.permutation(3)][:, rng.permutation(3)]
    pairings = {order: counts[range(3), order] for order in permutations(range(3))}
    *_, second, best = sorted(right.sum() for right in pairings.values())
    require(second < best < counts.max(axis=1).sum() and counts.sum(axis=1).all())
    rows = [
        [", ".join("ABC"[i] for i in order), f"${total(right)}={right.sum()}$"]
        for order, right in pairings.items()
    ]
    return Problem(
        text="The table counts the samples of three classes in three clusters."
        + table(
            ["", "class A", "class B", "class C"],
            [[f"cluster {i}", *row] for i, row in enumerate(counts, start=1)],
        )
        + "Pair each cluster with a different class, in the best way.",
        given={"counts": counts},
        parts=[
            numbers(
                "accuracy",
                "the matched accuracy, between 0 and 1",
                best / 40,
                {
                    "Two clusters cannot take the same class.": counts.max(axis=1).sum() / 40,
                    "Cluster numbers have no meaning. Try the other pairings too.": (
                        counts.trace() / 40
                    ),
                    "Divide by the number of samples.": best,
                },
            )
        ],
        hints=["There are six pairings. Each takes one entry from every row and every column."],
        steps=[
            f"Try all six pairings.{table(['Classes of clusters 1, 2, 3', 'Samples right'], rows)}",
            (
                f"The best gets {best} of the 40 samples right. So the accuracy is"
                f" ${best}/40={num(best / 40)}$."
            ),
        ],
    )


SITUATIONS = [
    Situation(
        "With two clusters, FCM gives a sample the memberships 0.5 and 0.5. What do we know?",
        "It is equally far from the two centres.",
        (
            "Memberships depend only on the ratio of the distances. The sample may be near or very"
            " far."
        ),
        {
            "It lies on the segment between the centres.": (
                "A distant outlier can have these memberships too."
            ),
            "It is an outlier.": "A sample halfway between the centres has these memberships too.",
            "The clusters have equal sizes.": "Memberships use only the distances to the centres.",
        },
    ),
    Situation(
        (
            "On data with many features, all the centres of FCM end at the same point. What should"
            " we try?"
        ),
        "A smaller exponent $m$.",
        "A smaller $m$ shares each sample less, so the centres can move apart.",
        {
            "A larger exponent $m$.": "That shares each sample even more equally.",
            "More rounds.": "Equal centres give equal memberships, so they stay equal.",
            "A start with all memberships equal.": "That puts every centre at the mean at once.",
        },
    ),
    Situation(
        r"We run DBSCAN again with a larger $\varepsilon$, and the same MinPts. What is certain?",
        "Every core point is still a core point.",
        "A larger neighbourhood holds all the samples that the smaller one held.",
        {
            "The number of clusters does not rise.": (
                "Samples that were noise can form a new cluster."
            ),
            "There is more noise.": "A sample that was in a cluster is still in one.",
            "Every border point is still a border point.": "It may become a core point.",
        },
        section="Clusters as dense regions",
    ),
    Situation(
        (
            "We run DBSCAN again, with the samples in another order. Apart from the cluster"
            " numbers, what can change?"
        ),
        "The cluster of a border point.",
        "A border point near core points of two clusters joins the one that grows first.",
        {
            "Which samples are core points.": "That depends only on the distances.",
            "Which samples are noise.": "That depends only on the distances.",
            "The number of clusters.": "The core points join in the same groups in any order.",
        },
        section="Clusters as dense regions",
    ),
    Situation(
        "We have no class labels. Which score can we *not* compute?",
        "The matched accuracy.",
        "It is an external index: it compares the clusters with known classes.",
        {
            "The silhouette.": "It needs only the distances and the clusters.",
            "The partition coefficient.": "It needs only the memberships.",
            "The sum of squared errors.": "It needs only the samples and their centres.",
        },
        section="Scoring a clustering",
    ),
    Situation(
        (
            "The samples form two dense, curved bands, with a few outliers around them. Which"
            " method suits them best?"
        ),
        "DBSCAN.",
        "It follows a dense region of any shape, and marks the outliers as noise.",
        {
            "K-means with two centres.": (
                "Its boundary is straight, and it puts every outlier in a cluster."
            ),
            "Fuzzy C-means with two centres.": (
                "Its clusters lie around centres, and it cannot recognise an outlier."
            ),
            "A mixture of two Gaussians.": "A Gaussian is an ellipse, which cannot follow a curve.",
        },
        section="Clusters as dense regions",
    ),
]


@kind("How FCM and DBSCAN behave", section="Where it fails", minutes=2, concept=True)
def fcm_and_dbscan_conclusions(rng: Generator) -> Problem:
    hint = "Ask what each method or score is computed from, and what it never looks at."
    return situation_problem(rng, SITUATIONS, hint)
