"""Problems on lecture 7."""

from math import comb

import numpy as np
from numpy.random import Generator

from patrec.arrays import Indices, Labels, Matrix
from patrec.lectures import nearest_neighbours as lecture
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, kind, pick, require
from patrec.practice.parts import direction, members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import factor, in_words, linear, listed, num, points, table, total, vec


def omega(label: int) -> str:
    return rf"$\omega_{label}$"


def on_a_line(rng: Generator, n: int) -> tuple[Matrix, Labels]:
    """n increasing samples. Most of the small ones are in ω₁, and most of the large ones in ω₂."""
    X = np.sort(distinct_points(rng, n, 1, 0, 30), axis=0)
    y = np.where(np.arange(n) < n // 2, 1, 2)
    odd = rng.choice(n, size=pick(rng, [1, 2]), replace=False)
    y[odd] = 3 - y[odd]
    require(2 <= (y == 1).sum() <= n - 2)
    return X, y


def line_table(X: Matrix, y: Labels) -> str:
    return table(["$x$", *X[:, 0]], [["Class", *map(omega, y)]])


def untied(distances: Matrix, k: int) -> bool:
    """Whether it is clear, in every row, which the k nearest samples are."""
    ranked = np.sort(distances)
    return bool((ranked[:, k - 1] < ranked[:, k]).all())


@kind(
    "The vote of the nearest neighbours",
    section="The nearest neighbour, and the vote",
    minutes=6,
    boxes=["7.1"],
)
def nearest_neighbour_vote(rng: Generator) -> Problem:
    drawn, y = distinct_points(rng, 7, 2, 0, 6), np.repeat([1, 2], 3)
    X, x = drawn[:6], drawn[6:]
    squared = lecture.squared_distances(x, X)
    require(untied(squared, 1) and untied(squared, 3))
    three = lecture.nearest(x, X, 3)[1][0]
    require(len(set(y[three])) == 2)
    one, vote = (lecture.knn(x, X, y, k)[0] for k in (1, 3))
    rows = [
        [i + 1, X[i] - x[0], f"${total((X[i] - x[0]) ** 2)}={num(squared[0, i])}$", omega(y[i])]
        for i in range(6)
    ]
    return Problem(
        text=rf"Class $\omega_1$ has the samples {points(X[:3])}. Class $\omega_2$ has "
        f"{points(X[3:])}. Number them from 1 to 6, in this order. Classify $x={vec(x[0])}$ by the "
        "$k$-nearest-neighbour rule with the Euclidean distance, for $k=1$ and for $k=3$.",
        given={"X": X, "x": x},
        parts=[
            numbers(
                "squared",
                "the six squared distances from $x$, in order",
                squared[0],
                {
                    "These are the distances. Give their squares.": np.sqrt(squared[0]),
                    "Square each difference before you add.": abs(X - x).sum(axis=1),
                },
            ),
            members(
                "nearest",
                "the numbers of the three nearest samples",
                three + 1,
                {"These are the three furthest samples.": np.setdiff1d(range(6), three) + 1},
            ),
            numbers(
                "decisions",
                "the number of the class for $k=1$, and for $k=3$",
                [one, vote],
                {
                    "With $k=3$, each of the three samples has one vote, however near it is.": [
                        one,
                        one,
                    ]
                },
                within=0,
            ),
        ],
        hints=[
            "Subtract $x$ from each sample, and add up the squares of the two differences.",
            "Sort the squared distances. The square root would not change their order.",
        ],
        steps=[
            "Compute the squared distances."
            + table(["Sample", "Sample minus $x$", "Squared distance", "Class"], rows),
            f"The nearest is sample {three[0] + 1}, so 1-NN decides {omega(one)}.",
            (
                f"The three nearest are samples {in_words(three + 1)}. The votes are "
                f"$k_1={(y[three] == 1).sum()}$ and $k_2={(y[three] == 2).sum()}$, "
                f"so 3-NN decides {omega(vote)}."
            ),
        ],
    )


@kind("The boundary between two samples", section="The boundary, and the choice of k", minutes=4)
def nearest_neighbour_boundary(rng: Generator) -> Problem:
    a, b = distinct_points(rng, 2, 2, -3, 5)
    w, w0 = 2 * (a - b), b @ b - a @ a
    require(w.all() and w0)
    g = np.array([w0, *w])
    return Problem(
        text=rf"Class $\omega_1$ has the one sample $a={vec(a)}$, and $\omega_2$ has $b={vec(b)}$. "
        r"With the Euclidean distance, the nearest-neighbour rule decides $\omega_1$ where "
        "$g(x)=w_0+w_1x_1+w_2x_2>0$. Find $g$, "
        "and the point where the boundary crosses the $x_1$ axis.",
        given={"a": a, "b": b},
        parts=[
            direction(
                "g",
                "$(w_0,w_1,w_2)$",
                g,
                {
                    r"You lost the 2 in $2(a-b)^\top x$.": [w0, *(a - b)],
                    "The sign of $w_0$ is wrong. The midpoint of $a$ and $b$ must give $g=0$.": [
                        -w0,
                        *w,
                    ],
                    r"This is positive on the side of $\omega_2$.": -g,
                },
                either_sign=False,
            ),
            numbers(
                "crossing",
                "the value of $x_1$ at the crossing",
                -w0 / w[0],
                {"On the $x_1$ axis, it is $x_2$ that is 0.": -w0 / w[1]},
            ),
        ],
        hints=[r"Expand $\lVert x-b\rVert^2-\lVert x-a\rVert^2$. The squares of $x$ cancel."],
        steps=[
            r"The point $x$ is nearer to $a$ when $\lVert x-b\rVert^2-\lVert x-a\rVert^2>0$. "
            r"Expanding gives $g(x)=2(a-b)^\top x+\lVert b\rVert^2-\lVert a\rVert^2$.",
            rf"Here $a-b={vec(a - b)}$, $\lVert b\rVert^2={b @ b}$ and $\lVert a\rVert^2={a @ a}$. "
            f"So $g(x)={linear(g, ['', 'x_1', 'x_2'])}$.",
            f"Put $x_2=0$. Then ${linear(g, ['', 'x_1'])}=0$, so $x_1={num(-w0 / w[0])}$.",
        ],
    )


@kind("Five distances between two samples", section="Other distances", minutes=7)
def five_distances(rng: Generator) -> Problem:
    a, b = distinct_points(rng, 2, 3, -3, 5)
    gap, variances = a - b, rng.choice([1, 2, 4, 9], size=3, replace=False)
    require(gap.all() and gap.min() < 0 < gap.max() and a @ b)
    five = [lecture.minkowski(p) for p in (1, 2, np.inf)]
    five += [lecture.cosine_distances, lecture.mahalanobis(np.diag(variances))]
    D1, D2, largest, cosine, scaled = (distance(a[None], b[None])[0, 0] for distance in five)
    terms = "+".join(f"{d**2}/{variance}" for d, variance in zip(gap, variances))
    return Problem(
        text=(
            f"Find five distances between $a={vec(a)}$ and $b={vec(b)}$. For the Mahalanobis"
            " distance, the features are uncorrelated, and their variances are"
            f" {in_words(variances)}."
        ),
        given={"a": a, "b": b, "variances": variances},
        parts=[
            numbers(
                "manhattan",
                "the Manhattan distance",
                D1,
                {"Take the size of each difference before you add.": abs(gap.sum())},
            ),
            numbers("euclidean", "the Euclidean distance", D2, {"Take the square root.": D2**2}),
            numbers(
                "chebyshev",
                "the Chebyshev distance",
                largest,
                {
                    "Take the difference of largest *size*, whatever its sign.": min(
                        gap.max(), -gap.min()
                    )
                },
            ),
            numbers(
                "cosine",
                r"the cosine distance, $1-\cos\theta$",
                cosine,
                {r"That is $\cos\theta$. Subtract it from 1.": 1 - cosine},
            ),
            numbers(
                "mahalanobis",
                "the Mahalanobis distance, not squared",
                scaled,
                {
                    "Take the square root.": scaled**2,
                    "Divide each squared difference by its variance; do not multiply.": np.sqrt(
                        gap**2 @ variances
                    ),
                    "These numbers are already variances, so do not square them.": np.linalg.norm(
                        gap / variances
                    ),
                },
            ),
        ],
        hints=[
            "Start with the three differences. Only the cosine distance does not use them.",
            r"$\cos\theta=a^\top b/(\lVert a\rVert\,\lVert b\rVert)$.",
        ],
        steps=[
            (
                f"The differences are $a-b={vec(gap)}$. The Manhattan distance is"
                f" ${total(abs(gap))}={num(D1)}$. The Chebyshev distance is the largest of these"
                f" terms, ${num(largest)}$."
            ),
            rf"The Euclidean distance is $\sqrt{{{total(gap**2)}}}={num(D2)}$.",
            rf"$a^\top b={total(a * b)}={a @ b}$, $\lVert a\rVert^2={a @ a}$ and "
            rf"$\lVert b\rVert^2={b @ b}$. So the cosine distance is "
            rf"$1-{factor(a @ b)}/\sqrt{{{a @ a}\times{b @ b}}}={num(cosine)}$.",
            rf"The Mahalanobis distance is $\sqrt{{{terms}}}={num(scaled)}$.",
        ],
    )


@kind(
    "The error of one neighbour with unlimited data",
    section="How good is one neighbour?",
    minutes=7,
)
def cover_hart_errors(rng: Generator) -> Problem:
    c, first = pick(rng, [2, 3]), int(rng.integers(1, 10)) / 10
    shares = np.array([first, 1 - first])
    q = (1 + np.array([rng.multinomial(10 - c, rng.dirichlet(np.ones(c))) for _ in shares])) / 10
    best, by_neighbour = 1 - q.max(axis=1), 1 - (q**2).sum(axis=1)
    require(best[0] != best[1] and best.max() < 0.45)
    bayes, error = shares @ best, shares @ by_neighbour
    bound = bayes * (2 - c / (c - 1) * bayes)

    def weighted(errors: Matrix) -> str:
        return "+".join(rf"{num(s)}\times{num(e)}" for s, e in zip(shares, errors))

    at_each = [f"$1-({total(row**2)})={num(e)}$" for row, e in zip(q, by_neighbour)]
    equally = "Weight the two regions by their probabilities."
    return Problem(
        text=(
            f"There are {c} classes. A sample falls in region A with probability ${num(first)}$,"
            f" and otherwise in region B. Everywhere in A the posteriors are ${vec(q[0])}$, and in"
            f" B they are ${vec(q[1])}$. Find the Bayes error, the error of 1-NN with unlimited"
            " training data, and the Cover–Hart bound on that error."
        ),
        given={"shares": shares, "q": q},
        parts=[
            numbers(
                "bayes",
                "the Bayes error $P^*$",
                bayes,
                {equally: best.mean(), "That is the probability of being right.": 1 - bayes},
            ),
            numbers(
                "error",
                "the error $P$ of 1-NN",
                error,
                {
                    equally: by_neighbour.mean(),
                    "That is the probability of being right.": 1 - error,
                },
            ),
            numbers(
                "bound",
                "the upper bound that uses $P^*$ and the number of classes",
                bound,
                {"$2P^*$ is a weaker bound. Use the one with $c/(c-1)$.": 2 * bayes},
            ),
        ],
        hints=[
            r"In each region, the Bayes error is $1-\max_iq_i$, "
            r"and that of 1-NN is $1-\sum_iq_i^2$.",
            r"The bound is $P^*\bigl(2-\frac c{c-1}P^*\bigr)$.",
        ],
        steps=[
            (
                f"The Bayes errors in A and B are 1 minus the largest posterior: ${listed(best)}$. "
                f"So $P^*={weighted(best)}={num(bayes)}$."
            ),
            (
                f"The errors of 1-NN are {in_words(at_each)}. "
                f"So $P={weighted(by_neighbour)}={num(error)}$."
            ),
            f"With $c={c}$, the bound is "
            rf"${num(bayes)}\times(2-{num(c / (c - 1))}\times{num(bayes)})={num(bound)}$.",
        ],
    )


@kind("Editing a training set", section="Editing", minutes=6, boxes=["7.2"])
def editing_by_halves(rng: Generator) -> Problem:
    X, y = on_a_line(rng, 8)
    x, everyone = X[:, 0], np.arange(8)
    A = np.arange(0, 8, 2) + rng.integers(2, size=4)  # one of each neighbouring pair
    B, in_A = np.setdiff1d(everyone, A), np.isin(everyone, A)
    across = np.where(in_A[:, None] == in_A, np.inf, lecture.squared_distances(X, X))
    require(untied(across, 1))
    removed = np.setdiff1d(everyone, lecture.edit_halves(X, y, 1, A, B))
    require(2 <= len(removed) <= 4 and len(set(in_A[removed])) == 2)
    kept = np.setdiff1d(everyone, removed)
    require(len(set(y[kept])) == 2)
    judge = across.argmin(axis=1)

    def verdicts(half: Indices) -> str:
        rows = [
            [
                x[i],
                omega(y[i]),
                x[judge[i]],
                omega(y[judge[i]]),
                "remove" if i in removed else "keep",
            ]
            for i in half
        ]
        return table(["Sample", "Its class", "Nearest", "Class of the nearest", "Action"], rows)

    return Problem(
        text=(
            f"Eight samples have one feature.{line_table(X, y)}Half A is {in_words(x[A])}, and half"
            " B is the rest. Edit the samples with $k=1$: classify each half by the whole of the"
            " other half, and then remove every sample that was misclassified."
        ),
        given={"X": X, "y": y, "A": A, "B": B},
        parts=[
            members(
                "from_A",
                "the values that are removed from A",
                x[np.intersect1d(removed, A)],
                {"These are the samples that stay in A.": x[np.intersect1d(kept, A)]},
            ),
            members(
                "kept",
                "all the values that are kept",
                x[kept],
                {
                    "These are the samples that are removed.": x[removed],
                    "Edit B too, with the whole of A.": x[np.union1d(kept, B)],
                },
            ),
        ],
        hints=[
            "For each sample, look for its nearest neighbour only in the *other* half.",
            "Remove nothing until you have classified all eight samples.",
        ],
        steps=[
            f"Classify each sample of A by its nearest sample in B.{verdicts(A)}",
            f"Classify each sample of B by its nearest sample in the whole of A.{verdicts(B)}",
            f"Remove {in_words(x[removed])}. We keep {in_words(x[kept])}.",
        ],
    )


def condensing_table(X: Matrix, y: Labels, store: list[int]) -> str:
    """One pass of condensing, with a row for each sample that it classifies."""
    rows = []
    for i in np.setdiff1d(range(len(X)), store):
        distances = lecture.squared_distances(X[[i]], X[store])
        require(len(store) == 1 or untied(distances, 1))
        j = store[distances.argmin()]
        store = store if y[i] == y[j] else [*store, i]
        rows.append(
            [X[i, 0], X[j, 0], "yes" if y[i] == y[j] else "no", f"${listed(sorted(X[store, 0]))}$"]
        )
    return table(["Sample", "Nearest in the store", "Same class?", "Store afterwards"], rows)


@kind("Condensing a training set", section="Condensing", minutes=8, boxes=["7.3"])
def condensing_store(rng: Generator) -> Problem:
    X, y = on_a_line(rng, 7)
    order = rng.permutation(7)
    X, y, x = X[order], y[order], X[order, 0]
    first = lecture.condensing_pass(X, y, [0])
    require(len(first) <= 4)
    store = lecture.condensing_pass(X, y, first)
    require(len(first) < len(store) <= 5 and lecture.condensing_pass(X, y, store) == store)
    return Problem(
        text=(
            f"Seven samples have one feature.{line_table(X, y)}Condense them with the "
            "nearest-neighbour rule. Take them from left to right in this table, "
            "and start with the first in the store."
        ),
        given={"X": X, "y": y},
        parts=[
            members(
                "first",
                "the values in the store after the first pass",
                x[first],
                {
                    "Add a misclassified sample at once, and use it for the next sample.": [
                        x[0],
                        *x[y != y[0]],
                    ],
                    "The first sample is in the store too.": x[first[1:]],
                },
            ),
            members(
                "store",
                "the values in the final store",
                x[store],
                {"You stopped too early. Stop only after a pass that adds nothing.": x[first]},
            ),
        ],
        hints=[
            "Classify each sample by the store alone. Add it only if it is misclassified.",
            "A sample that was correct in one pass can be wrong in the next.",
        ],
        steps=[
            f"Pass 1 starts with {x[0]} in the store.{condensing_table(X, y, [0])}",
            f"Pass 2 takes the samples that are still outside.{condensing_table(X, y, first)}",
            (
                f"Pass 3 adds nothing, so we stop.{condensing_table(X, y, store)}The store is "
                f"{in_words(sorted(x[store]))}."
            ),
        ],
    )


@kind("A generalised linear discriminant", section="Generalised linear discriminants", minutes=4)
def generalised_linear_weights(rng: Generator) -> Problem:
    low, high = np.sort(distinct_points(rng, 2, 1, -6, 7)[:, 0])
    sign, d, r = pick(rng, [1, -1]), int(rng.integers(3, 8)), pick(rng, [2, 3])
    require(low and high and low + high)
    g = sign * np.array([low * high, -low - high, 1])
    where = f"$x<{low}$ or $x>{high}$" if sign > 0 else f"${low}<x<{high}$"
    product = "".join(f"({linear([1, -root], ['x', ''])})" for root in (low, high))
    count = comb(d + r, r)
    return Problem(
        text=rf"We want to decide $\omega_1$ exactly when {where}. Find a discriminant "
        "$g(x)=w_0+w_1x+w_2x^2$ that is positive exactly there. Also count the weights of a full "
        f"polynomial of degree {r} in {d} features, including the constant.",
        given={"low": low, "high": high, "outside": sign > 0, "d": d, "r": r},
        parts=[
            direction(
                "g",
                "$(w_0,w_1,w_2)$",
                g,
                {
                    "This is positive in the other region. Change every sign.": -g,
                    "A root at $a$ needs the factor $x-a$, and not $x+a$.": g * [1, -1, 1],
                },
                either_sign=False,
            ),
            numbers(
                "weights",
                "the number of weights",
                count,
                {
                    "Count the constant too.": count - 1,
                    "Count the products of different features too, such as $x_1x_2$.": 1 + d * r,
                },
                within=0,
            ),
        ],
        hints=[
            "The two thresholds are the roots of $g$. Try one value of $x$ to find the sign.",
            r"Degree $r$ in $d$ features gives $\binom{d+r}{r}$ weights.",
        ],
        steps=[
            (
                f"The product ${product}$ is 0 at the two thresholds. It is negative between them, "
                "and positive outside."
            ),
            (
                f"So we {'keep' if sign > 0 else 'change'} its sign. "
                f"Expanding gives $g(x)={linear(g, ['', 'x', 'x^2'])}$."
            ),
            rf"The polynomial has $\binom{{{d}+{r}}}{{{r}}}={count}$ weights.",
        ],
    )


SITUATIONS = [
    Situation(
        "1-NN makes no error on its own training set of different samples. What does this show?",
        "Nothing: each sample is its own nearest neighbour.",
        (
            "Each sample is at distance 0 from itself, whatever its label. "
            "Use leave-one-out or a test set."
        ),
        {
            "The classes do not overlap.": "This also happens with random labels.",
            "$k=1$ is the best choice.": "Choose $k$ with samples that were left out.",
            "The Bayes error is 0.": "This happens whatever the Bayes error is.",
        },
        section="The boundary, and the choice of k",
    ),
    Situation(
        r"Class $\omega_1$ has 60 training samples, and $\omega_2$ has 41. "
        "What does $k$-NN do with $k=101$?",
        r"It decides $\omega_1$ everywhere.",
        "Every sample votes, so the vote is 60 to 41 at every point.",
        {
            "It decides the class with the nearer mean.": (
                "The vote counts samples, and does not weight them by distance."
            ),
            "It comes close to the Bayes rule.": "That needs $k$ to be much smaller than $n$.",
            "It follows the noise in the labels.": "That happens with a small $k$.",
        },
        section="The boundary, and the choice of k",
    ),
    Situation(
        (
            "We change one feature from metres to millimetres, and leave the others. "
            "With which distance is $k$-NN certain to give the same decisions?"
        ),
        "Mahalanobis, with the covariance computed again.",
        "The covariance changes with the units, and its inverse cancels the change.",
        {
            "Euclidean.": "That feature's squared differences grow a million times.",
            "Manhattan.": "That feature's differences grow a thousand times.",
            "Cosine.": "Scaling *one* feature changes the angles.",
        },
        section="Other distances",
    ),
    Situation(
        "The Bayes error is 10%. With 50 training samples, 1-NN has an error of 35%. What follows?",
        "This is possible, because the Cover–Hart bound needs unlimited data.",
        "With few samples, the nearest neighbour may be far away, and have other posteriors.",
        {
            "There is a mistake, because the error cannot be above 20%.": (
                "That bound holds only in the limit of many samples."
            ),
            "With enough samples, the error must fall to 10%.": (
                "The limit can be almost twice the Bayes error."
            ),
            "With enough samples, the error will fall to 0.": (
                "No rule is better than the Bayes rule."
            ),
        },
        section="How good is one neighbour?",
    ),
    Situation(
        (
            "Two classes overlap, and there are very many samples. "
            "We want a small store and a low error. What should we try first?"
        ),
        "Edit, and then condense.",
        (
            "Editing removes most of the noisy samples. "
            "Condensing then needs only a few near the boundary."
        ),
        {
            "Only condense.": (
                "Condensing keeps the noisy samples, because the store misclassifies them."
            ),
            "Only edit.": "Editing keeps most of the samples, so the store is large.",
            "Condense, and then edit.": (
                "After condensing, a large share of the samples are noise, "
                "so the neighbours are poor judges."
            ),
        },
        section="Condensing",
    ),
    Situation(
        "We condense a set of different samples. What is certain about the store?",
        "With it, 1-NN classifies every training sample correctly.",
        "Condensing stops only after a pass with no misclassified sample.",
        {
            "It is the smallest such set.": (
                "Another order of the samples may give a smaller store."
            ),
            "It gives the same boundary as all the samples.": (
                "The boundary can move between the training samples."
            ),
            "It has no wrongly labelled sample.": (
                "Such samples are usually misclassified, so they are added."
            ),
        },
        section="Condensing",
    ),
]


@kind("What the nearest neighbours promise", section="Where it fails", minutes=2, concept=True)
def nearest_neighbour_conclusions(rng: Generator) -> Problem:
    hint = "Follow the steps of the algorithm, and ask which samples are the neighbours."
    return situation_problem(rng, SITUATIONS, hint)
