"""Problems on lecture 13."""

from itertools import combinations

import numpy as np
from numpy.random import Generator
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from patrec.arrays import Matrix, Vector
from patrec.lectures import hierarchical_clustering as lecture
from patrec.lectures.em_and_kmeans import distance_table, k_means
from patrec.practice.bank.em_and_kmeans import CLUSTERS, clusters_of, named, sets
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, is_tidy, kind, pick, require
from patrec.practice.parts import groups, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, in_words, listed, mat, num, points, table, total


def update(to_A: float, to_B: float, A: list[int], B: list[int], linkage: str) -> str:
    """The Lance–Williams formula, with its numbers."""
    if linkage != "average":
        return rf"\{'min' if linkage == 'single' else 'max'}({num(to_A)},{num(to_B)})"
    return rf"({len(A)}\times{num(to_A)}+{len(B)}\times{num(to_B)})/{len(A + B)}"


def merging(D: Matrix, linkage: str) -> list[str]:
    """A step of the solution for each merge. A tie would allow two answers, so it draws again."""
    clusters, D, steps = [[j + 1] for j in range(len(D))], D.astype(float), []
    while len(clusters) > 1:
        (height, a, b), *others = sorted((D[a, b], a, b) for a, b in combinations(range(len(D)), 2))
        require(not others or others[0][0] - height > 0.1)
        A, B = clusters[a], clusters[b]
        new = lecture.merged_distances(D[a], D[b], height, len(A) / len(A + B), linkage)
        updates = [
            f"${update(D[a, g], D[b, g], A, B, linkage)}={num(new[g])}$ to {sets([G])}"
            for g, G in enumerate(clusters)
            if g not in (a, b)
        ]
        steps.append(
            f"The closest clusters are {sets([A, B])}. Merge them at height ${num(height)}$."
            + (f" The new cluster has the distance {in_words(updates)}." if updates else "")
        )
        D[a] = D[:, a] = new
        D, clusters[a] = np.delete(np.delete(D, b, axis=0), b, axis=1), sorted(A + B)
        del clusters[b]
    return steps


@kind("Linkage from a distance matrix", section="Merging clusters", minutes=9, boxes=["13.1"])
def linkage_from_a_matrix(rng: Generator) -> Problem:
    X, linkage = distinct_points(rng, 5, 2, 0, 10), pick(rng, lecture.LINKAGES[:3])
    D = abs(X[:, None] - X).sum(axis=2)  # city-block distances are whole numbers
    steps, c = merging(D, linkage), pick(rng, [2, 3])
    trees = {name: lecture.merge_all(D, name) for name in lecture.LINKAGES[:3]}
    heights, clusters = trees[linkage][:, 2], clusters_of(lecture.cut(trees[linkage], c))
    others = {f"That is {name} linkage.": Z for name, Z in trees.items() if name != linkage}
    mistakes = {said: Z[:, 2] for said, Z in others.items()}
    if linkage == "average":
        mistakes["Weight the two old distances by the sizes of their clusters."] = (
            hierarchy.linkage(squareform(D), "weighted")[:, 2]
        )
    return Problem(
        text="Five samples have these distances."
        + table(["", *"12345"], [[f"**{j}**", *row] for j, row in enumerate(D, start=1)])
        + f"Cluster them by {linkage} linkage. Then cut the tree into {c} clusters.",
        given={"D": D, "linkage": linkage, "c": c},
        parts=[
            numbers("heights", "the heights of the merges, in order", heights, mistakes),
            groups(
                "clusters",
                CLUSTERS,
                clusters,
                {said: clusters_of(lecture.cut(Z, c)) for said, Z in others.items()},
            ),
        ],
        hints=[
            "With every linkage, merge the two clusters with the *smallest* distance.",
            (
                "The linkage gives the new distances. Single takes the minimum, complete the"
                " maximum, and average the mean over all pairs of samples."
            ),
        ],
        steps=[
            *steps,
            f"For {c} clusters, make only the first {5 - c} merges. This gives {sets(clusters)}.",
        ],
    )


@kind("Centroid linkage in the plane", section="Merging clusters", minutes=8, boxes=["13.1"])
def centroid_linkage(rng: Generator) -> Problem:
    X = 2 * distinct_points(rng, 4, 2, 0, 5)
    Z, clusters, steps = lecture.agglomerate(X, "centroid"), [[j + 1] for j in range(4)], []
    for step in range(3):
        means = np.array([X[np.subtract(cluster, 1)].mean(axis=0) for cluster in clusters])
        D, pairs = distance_table(means, means), list(combinations(range(len(means)), 2))
        (least, a, b), *others = sorted((D[a, b], a, b) for a, b in pairs)
        require(is_tidy(means) and (not others or others[0][0] > least))
        rows = [[sets([clusters[i], clusters[k]]), means[i] - means[k], D[i, k]] for i, k in pairs]
        steps.append(
            f"The clusters are {sets(clusters)}, with the means {points(means)}."
            + table(["Clusters", "Difference of means", "Squared distance"], rows)
            + rf"Merge {sets([clusters[a], clusters[b]])} at height"
            rf" $\sqrt{{{num(least)}}}={decimal(Z[step, 2], 2)}$."
        )
        clusters = clusters_of(lecture.cut(Z, 3 - step))
    return Problem(
        text=f"Cluster {named(X)} by centroid linkage, with Euclidean distances.",
        given={"X": X},
        parts=[
            numbers(
                "heights",
                "the heights of the merges, in order",
                Z[:, 2],
                {
                    "These are squared distances. Take their square roots.": Z[:, 2] ** 2,
                    "That is single linkage. Use the means.": lecture.agglomerate(X, "single")[
                        :, 2
                    ],
                },
            ),
            groups(
                "clusters",
                "the last two clusters, by the numbers of their samples",
                clusters_of(lecture.cut(Z, 2)),
            ),
        ],
        hints=["After each merge, find the mean of all the samples in the new cluster."],
        steps=steps,
    )


def splitting(x: Vector) -> str:
    """How step 3 of Algorithm 13.2 splits these numbers."""
    from_mean = abs(x - x.mean())
    require(abs(from_mean[0] - from_mean[-1]) > 1e-9 or len(x) == 2)
    start = x[[0, -1] if from_mean[0] >= from_mean[-1] else [-1, 0]]
    said = f"The mean is ${num(x.mean())}$, so K-means starts from {in_words(start)}."
    for t in range(k_means(x[:, None], start[:, None]).rounds - 1 or 1):
        run = k_means(x[:, None], start[:, None], max_iter=t)
        halves = sorted(x[run.labels == i].tolist() for i in range(2))
        means = [np.mean(half) for half in halves]
        require(run.centres.mean() not in x and np.mean(means) not in x)  # no sample ties
        said += f" Round {t + 1} gives {sets(halves)}, with the means ${listed(means)}$."
    return f"{said} The next round changes nothing."


@kind("Bisecting K-means", section="Splitting clusters", minutes=9, boxes=["13.2"])
def bisecting_k_means(rng: Generator) -> Problem:
    # Two groups whose means are whole numbers or halves, which keeps the errors simple.
    x, n = np.sort(rng.choice(25, size=6, replace=False)), pick(rng, [2, 3, 4])
    require(
        is_tidy([x[:n].mean(), x[n:].mean()], 2)
        and x[n - 1] < (x[:n].mean() + x[n:].mean()) / 2 < x[n]
    )
    first = splitting(x)
    _, two, three = lecture.divide(x[:, None], 3)
    halves, thirds = ([x[labels == i] for i in np.unique(labels)] for labels in (two, three))
    errors = np.array([lecture.squared_error(half) for half in halves])
    require(
        min(map(len, halves)) > 1
        and abs(errors[0] - errors[1]) > 1
        and is_tidy([half.mean() for half in halves], 2)
    )
    wide, narrow = (halves[i] for i in np.argsort(-errors))
    sides = lecture.bisect(narrow[:, None])
    sums = [
        f"${total((half - half.mean()) ** 2)}={num(error)}$" for half, error in zip(halves, errors)
    ]
    return Problem(
        text=(
            f"Divide the numbers {in_words(x)} into three clusters by bisecting K-means. Always"
            " split the cluster with the largest sum of squared errors. Start each K-means from"
            " the sample farthest from the cluster's mean, and the sample farthest from that one."
        ),
        given={"x": x},
        parts=[
            groups("two", "the numbers in each cluster after the first split", halves),
            numbers(
                "errors",
                "the sums of squared errors of these two clusters, in either order",
                np.sort(errors),
                {
                    "Add up the squares. Do not divide by the size of the cluster.": sorted(
                        half.var() for half in halves
                    )
                },
                also=[np.sort(errors)[::-1]],
            ),
            groups(
                "three",
                "the numbers in each cluster after the second split",
                thirds,
                {
                    "Split the cluster with the larger sum of squared errors.": [
                        wide,
                        narrow[sides == 0],
                        narrow[sides == 1],
                    ]
                },
            ),
        ],
        hints=[
            "On a line, the two starting centres are the two ends of the cluster.",
            "Run each K-means until no centre moves.",
        ],
        steps=[
            f"Split all six numbers. {first}",
            (
                f"The sums of squared errors are {in_words(sums)}. The larger belongs to"
                f" {sets([wide])}."
            ),
            f"Split that cluster. {splitting(wide)} So the three clusters are {sets(thirds)}.",
        ],
    )


@kind(
    "Clusters from a fuzzy relation",
    section="Clustering by a fuzzy relation",
    minutes=13,
    boxes=["13.3"],
)
def fuzzy_closure(rng: Generator) -> Problem:
    above, R = np.triu_indices(4, 1), np.eye(4)
    R[above] = R.T[above] = rng.choice(np.arange(1, 10), size=6, replace=False) / 10
    powers = [R, lecture.compose(R, R)]
    while (powers[-1] != powers[-2]).any():
        powers.append(lecture.compose(powers[-1], powers[-1]))
    closure = lecture.transitive_closure(R)
    level = pick(rng, np.unique(closure)[1:3].tolist())
    clusters = clusters_of(lecture.lambda_cut(closure, level))
    names = ["R", "R^2", "R^4", "R^8"]

    def composing(t: int) -> str:
        old, new = powers[t], powers[t + 1]
        if (old == new).all():
            return f"Composing once more changes nothing. So $R^*={names[t]}$."
        rows = [[f"{i + 1}–{j + 1}", np.minimum(old[i], old[j]), new[i, j]] for i, j in zip(*above)]
        return (
            rf"Compute ${names[t + 1]}={names[t]}\circ {names[t]}$. For each entry, take the minima"
            r" of a row and a column, place by place."
            + table(["Entry", "Minima", "Largest"], rows)
            + f"So ${names[t + 1]}={mat(new)}$."
        )

    entries = "in the order $r_{12},r_{13},r_{14},r_{23},r_{24},r_{34}$"
    return Problem(
        text=(
            rf"Four samples have the fuzzy similarity relation $$R={mat(R)}.$$ Find its transitive"
            rf" closure $R^*$ by max–min composition, and the clusters at $\lambda={level}$."
        ),
        given={"R": R, "level": level},
        parts=[
            numbers(
                "square",
                rf"the entries of $R\circ R$ above the diagonal, {entries}",
                powers[1][above],
                {
                    "That is the ordinary matrix product. Use min and max.": (R @ R)[above],
                    "Take the minimum of each pair, and not the product.": (
                        (R[:, None] * R).max(axis=2)[above]
                    ),
                    "Take the minima first, and then the largest of them.": (
                        np.maximum(R[:, None], R).min(axis=2)[above]
                    ),
                },
                within=0,
            ),
            numbers(
                "closure",
                "the same entries of $R^*$",
                closure[above],
                {"Compose again, until nothing changes.": powers[1][above]},
                within=0,
            ),
            groups(
                "clusters",
                CLUSTERS,
                clusters,
                {
                    r"An entry that equals $\lambda$ also joins its samples.": clusters_of(
                        lecture.lambda_cut(closure, level + 0.05)
                    )
                },
            ),
        ],
        hints=[
            r"$(R\circ R)_{ij}=\max_k\min(r_{ik},r_{kj})$.",
            r"Samples $i$ and $j$ share a cluster if $r^*_{ij}\ge\lambda$.",
        ],
        steps=[
            *map(composing, range(len(powers) - 1)),
            rf"Join the samples with $r^*_{{ij}}\ge{level}$. The clusters are {sets(clusters)}.",
        ],
    )


SITUATIONS = [
    Situation(
        (
            "A thin line of samples joins two round groups. Which linkage is most likely to merge"
            " the groups too early?"
        ),
        "Single linkage.",
        (
            "It needs only one short step between two clusters, so it follows the line. This is"
            " chaining."
        ),
        {
            "Complete linkage.": (
                "It uses the farthest pair, and the far sides of the groups are far apart."
            ),
            "Average linkage.": "Most pairs from the two groups are far apart.",
            "Centroid linkage.": "The means of the two groups are far apart.",
        },
    ),
    Situation(
        (
            "A dendrogram has the heights 1, 3, 2.8 and 6, in the order of its merges. Which"
            " linkage made it?"
        ),
        "Centroid linkage.",
        "The mean of a new cluster can be nearer to a third cluster than both old means were.",
        {
            "Single linkage.": "A minimum of two old distances is not below the last height.",
            "Complete linkage.": "A maximum of two old distances is not below the last height.",
            "Average linkage.": "A mean of two old distances is not below the last height.",
        },
        section="Where it fails",
    ),
    Situation(
        "Two samples are drawn side by side at the bottom of a dendrogram. What follows?",
        "Nothing: we must look at the height at which they join.",
        "We may exchange the two branches under any bar, so the order says little.",
        {
            "Each is the other's nearest neighbour.": (
                "They may belong to branches that join only at the top."
            ),
            "They share a cluster in every cut.": "A cut into single samples separates every pair.",
            "They are next to each other in the data table.": (
                "The tree puts the samples in its own order."
            ),
        },
        section="Reading and cutting the tree",
    ),
    Situation(
        (
            "We cut one dendrogram into three clusters, and also into four. How are the results"
            " related?"
        ),
        "One of the three clusters is split in two, and the others stay the same.",
        "The cut into three makes exactly one more merge than the cut into four.",
        {
            "Samples can move between any of the clusters.": (
                "That can happen in K-means. A merge is never undone."
            ),
            "The cluster with the most samples is always split.": (
                "The split undoes the last merge made, whatever its size."
            ),
            "The fourth cluster is always a single outlier.": (
                "The last merge may join two large clusters."
            ),
        },
        section="Reading and cutting the tree",
    ),
    Situation(
        "We replace every distance by its square. Which linkages must still make the same merges?",
        "Both single and complete linkage, but not average linkage.",
        "A minimum or a maximum depends only on the order of the distances, and squaring keeps it.",
        {
            "Single, complete and average linkage.": (
                "Squaring can change which of two means is smaller."
            ),
            "Only single linkage.": "Squaring also keeps the largest distance the largest.",
            "None of them.": "The heights change, but the order of the distances does not.",
        },
        section="The distance between two clusters",
    ),
    Situation(
        "Why do we take the transitive closure of a fuzzy similarity relation before we cut it?",
        "So that every cut falls into separate groups.",
        "Without it, A can be like B, and B like C, while A is not like C.",
        {
            "To make the relation symmetric.": "A similarity relation is already symmetric.",
            "To make each row add up to 1.": "The rows of a relation need not add up to 1.",
            "To lower the ratings that are too high.": "Composition never lowers a rating.",
        },
        section="Clustering by a fuzzy relation",
    ),
]


@kind("What a hierarchy shows", section="Comparing the linkages", minutes=2, concept=True)
def hierarchy_conclusions(rng: Generator) -> Problem:
    hint = "Make up three or four samples, and try each option on them."
    return situation_problem(rng, SITUATIONS, hint)
