"""Problems on lecture 25."""

from math import gcd, isqrt

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix, Vector
from patrec.lectures import feature_extraction as lecture
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, kind, pick, require
from patrec.practice.parts import Part, direction, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import in_words, linear, listed, mat, num, points, table, total, vec

DIRECTIONS = [(1, 1), (1, -1), (2, 1), (1, 2), (2, -1), (-1, 2), (3, 1), (1, 3), (3, -1), (-1, 3)]
EIGENVALUES = r"The eigenvalues solve $\lambda^2-(\text{trace})\,\lambda+\text{determinant}=0$."
LARGEST = "That belongs to the smaller eigenvalue. Take the larger."


def friendly_matrix(rng: Generator, directions: list[tuple[int, int]]) -> Matrix:
    """A covariance matrix whose entries, eigenvalues and eigenvectors are whole numbers."""
    u = pick(rng, directions)
    extra = rng.integers(1, 1 + 20 // np.dot(u, u))
    return extra * np.outer(u, u) + rng.integers(1, 13) * np.eye(2)


def require_friendly(S: Matrix) -> None:
    """This matrix of whole numbers has whole eigenvalues, and short eigenvectors off the axes."""
    (a, b), (_, c) = S.tolist()
    root = isqrt((a - c) ** 2 + 4 * b**2)
    require(b and root**2 == (a - c) ** 2 + 4 * b**2 and a * c > b**2)
    along = [2 * b, c - a + root]
    require(max(map(abs, along)) <= 3 * gcd(*along))


def whole(v: Vector) -> Vector:
    """The shortest vector of whole numbers along v."""
    ratios = v / abs(v).max()
    multiples = (times * ratios for times in range(1, 100))
    return next(w.round() for w in multiples if np.allclose(w, w.round()))


def unit(v: Vector) -> str:
    """A direction of length 1, written with whole numbers and a square root."""
    return rf"{vec(whole(v))}/\sqrt{{{num(whole(v) @ whole(v))}}}"


def finding_eigenvalues(S: Matrix, values: Vector) -> str:
    equation = linear([1, -S.trace(), values.prod()], [r"\lambda^2", r"\lambda", ""])
    return (
        f"The trace is ${num(S.trace())}$, and the determinant is ${num(values.prod())}$. "
        rf"The equation ${equation}=0$ gives $\lambda_1={num(values[0])}$ and"
        rf" $\lambda_2={num(values[1])}$."
    )


def finding_eigenvector(S: Matrix, value: float, v: Vector) -> str:
    return (
        rf"For $\lambda={num(value)}$, write the eigenvector as $(a,b)$. The first row says "
        f"${linear(S[0], 'ab')}={linear([value], 'a')}$. So it is along ${vec(whole(v))}$."
    )


def eigenvalues_part(values: Vector, mistakes: dict[str, Vector]) -> Part:
    order = {"Put the larger eigenvalue first.": values[::-1]}
    return numbers("values", "the eigenvalues, largest first", values, mistakes | order)


def first_direction(V: Matrix, asks: str = "the first direction") -> Part:
    swapped = {
        "The two entries are in the wrong order.": whole(V[::-1, 0]),
        LARGEST: whole(V[:, 1]),
    }
    return direction("v1", asks, whole(V[:, 0]), swapped)


@kind("Eigenvalues and eigenvectors by hand", section="Eigenvectors by hand", minutes=5)
def eigenvectors_by_hand(rng: Generator) -> Problem:
    C = friendly_matrix(rng, DIRECTIONS)
    values, V = lecture.sorted_eigen(C)
    diagonal = {
        "Those are the diagonal entries. The covariance changes the eigenvalues.": np.sort(
            C.diagonal()
        )[::-1]
    }
    return Problem(
        text=(
            f"A covariance matrix is $C={mat(C)}$. Find its eigenvalues, and an eigenvector for the"
            " larger one."
        ),
        given={"C": C},
        parts=[
            eigenvalues_part(values, diagonal),
            first_direction(V, "an eigenvector for the larger eigenvalue"),
        ],
        hints=[EIGENVALUES, r"Write $v=(a,b)$, and use the first row of $Cv=\lambda v$."],
        steps=[finding_eigenvalues(C, values), finding_eigenvector(C, values[0], V[:, 0])],
    )


@kind(
    "Principal components of five samples",
    section="Principal component analysis",
    minutes=14,
    boxes=["25.1"],
)
def principal_components(rng: Generator) -> Problem:
    A = rng.integers(-2, 3, size=(5, 2))
    A[4] = -A[:4].sum(axis=0)
    require_friendly(A.T @ A)
    require(len(np.unique(A, axis=0)) == 5)
    m = rng.integers(1, 6, size=2)
    X, C = m + A, A.T @ A / 4
    values, V = lecture.principal_axes(X, 2)
    require(abs(A[0] @ V).min() > 0.1)  # the first sample moves, but not to the mean
    W = V[:, :1]
    Z = lecture.project(X[:1], m, W)
    z, rebuilt = Z.item(), lecture.reconstruct(Z, m, W)[0]
    by_n = "Divide by $n-1=4$, and not by $n$."
    return Problem(
        text=(
            f"Reduce the samples {points(X)} to one feature by PCA. For the covariance matrix,"
            " divide by $n-1$. Then find the new feature of the first sample, and its"
            " reconstruction."
        ),
        given={"X": X},
        parts=[
            numbers(
                "C",
                "the covariance matrix",
                C,
                {
                    by_n: C * 4 / 5,
                    "Divide by $n-1=4$.": C * 4,
                    "Subtract the mean first.": X.T @ X / 4,
                },
            ),
            eigenvalues_part(values, {by_n: values * 4 / 5, "Divide by $n-1=4$.": values * 4}),
            first_direction(V),
            numbers(
                "z",
                "the new feature of the first sample, with either sign",
                z,
                {
                    "Scale the direction to length 1.": A[0] @ whole(V[:, 0]),
                    "Subtract the mean before you project.": X[0] @ V[:, 0],
                },
                also=[-z],
            ),
            numbers("rebuilt", "its reconstruction", rebuilt, {"Add the mean again.": rebuilt - m}),
        ],
        hints=[
            "Subtract the mean. Then add up the squares and the products of the two entries.",
            EIGENVALUES,
            r"With $v_1$ of length 1, $z=v_1^\top(x-m)$ and $\hat x=m+z\,v_1$.",
        ],
        steps=[
            f"The mean is $m={vec(m)}$. The differences $x-m$ are {points(A)}.",
            rf"Add up the squares and the products: $C=\frac14{mat(A.T @ A)}={mat(C)}$.",
            finding_eigenvalues(C, values),
            (
                f"{finding_eigenvector(C, values[0], V[:, 0])} With length 1, it is"
                f" $v_1={unit(V[:, 0])}$."
            ),
            (
                rf"The first sample has $z=v_1^\top{vec(A[0])}={num(z)}$. So $\hat"
                rf" x=m+z\,v_1={vec(m)}+{vec(rebuilt - m)}={vec(rebuilt)}$."
            ),
        ],
    )


@kind(
    "Variance kept, from the singular values", section="The singular value decomposition", minutes=5
)
def variance_from_singular_values(rng: Generator) -> Problem:
    sigma, n = np.sort(distinct_points(rng, 4, 1, 1, 12)[:, 0])[::-1], pick(rng, [5, 6, 11])
    percent, values = pick(rng, [80, 90, 95]), sigma**2 / (n - 1)
    shares = values.cumsum() / values.sum()
    k = int(np.argmax(100 * shares >= percent)) + 1
    require(k in (2, 3) and abs(100 * shares - percent).min() > 1)
    error, unsquared = values[k:].sum(), sigma.cumsum() / sigma.sum()
    return Problem(
        text=(
            rf"The rows of $A$ are {n} centred samples with four features. The singular values of"
            rf" $A$ are {in_words(sigma)}. Find the eigenvalues of $C=A^\top A/(n-1)$. Find the"
            rf" smallest number of components that keeps at least {percent}% of the variance. With"
            r" that many, what is the reconstruction error"
            r" $E=\frac1{n-1}\sum\lVert x-\hat x\rVert^2$?"
        ),
        given={"sigma": sigma, "n": n, "percent": percent},
        parts=[
            eigenvalues_part(
                values,
                {
                    "Square the singular values.": sigma / (n - 1),
                    "Divide by $n-1$.": sigma**2,
                    "Divide by $n-1$, and not by $n$.": sigma**2 / n,
                },
            ),
            numbers(
                "k",
                "the number of components",
                k,
                {
                    "Take shares of the eigenvalues, and not of the singular values.": (
                        np.argmax(100 * unsquared >= percent) + 1
                    )
                },
                within=0,
            ),
            numbers(
                "E",
                "the reconstruction error",
                error,
                {
                    "That is the variance kept. The error is the rest.": values[:k].sum(),
                    "That is the share that is lost. Give the variance itself.": 1 - shares[k - 1],
                },
            ),
        ],
        hints=[
            r"$\lambda_j=\sigma_j^2/(n-1)$.",
            "The error is the sum of the eigenvalues that are left out.",
        ],
        steps=[
            (
                f"Square each singular value, and divide by {n - 1}. The eigenvalues are"
                f" ${listed(values)}$, with the sum ${num(values.sum())}$."
            ),
            (
                f"The shares kept by 1, 2 and 3 components are ${listed(shares[:3].round(3))}$. The"
                f" first to reach {percent}% is that for $k={k}$."
            ),
            f"We leave out ${listed(values[k:])}$. So $E={num(error)}$.",
        ],
    )


@kind(
    "The K-L transform with the autocorrelation matrix",
    section="The K-L transform",
    minutes=10,
    boxes=["25.2"],
)
def kl_transform(rng: Generator) -> Problem:
    X = rng.integers(-2, 4, size=(4, 2))
    require_friendly(X.T @ X)
    require(len(np.unique(X, axis=0)) == 4 and X.any(axis=1).all() and X.sum(axis=0).any())
    R, (values, V) = lecture.autocorrelation(X), lecture.kl_axes(X, 2)
    v, z = V[:, 0], X @ V[:, 0]
    centred = X - X.mean(axis=0)
    return Problem(
        text=(
            rf"Reduce the samples {points(X)} to one feature by the K-L transform. The generating"
            r" matrix is the autocorrelation matrix, $R=\frac1n\sum xx^\top$."
        ),
        given={"X": X},
        parts=[
            numbers(
                "R",
                "$R$",
                R,
                {
                    "Do not subtract the mean.": centred.T @ centred / 4,
                    "For $R$, divide by $n$, and not by $n-1$.": R * 4 / 3,
                    "Divide by $n=4$.": R * 4,
                },
            ),
            first_direction(V),
            numbers(
                "z",
                "the new feature of each sample; all the signs may be changed together",
                z,
                {
                    "Scale the direction to length 1.": X @ whole(v),
                    "Do not subtract the mean.": centred @ v,
                },
                also=[-z],
            ),
            numbers(
                "error",
                "the mean squared error of the reconstruction",
                values[1],
                {"That eigenvalue is kept. The error is the one that is left out.": values[0]},
            ),
        ],
        hints=[
            "Add up $x_1^2$, $x_1x_2$ and $x_2^2$ over the samples, and divide by 4.",
            EIGENVALUES,
        ],
        steps=[
            rf"Add up the squares and the products: $R=\frac14{mat(X.T @ X)}={mat(R)}$.",
            finding_eigenvalues(R, values),
            f"{finding_eigenvector(R, values[0], v)} With length 1, it is $v_1={unit(v)}$.",
            (
                rf"The values of $z=v_1^\top x$ are ${listed(z)}$. The mean squared error is"
                rf" $\lambda_2={num(values[1])}$."
            ),
        ],
    )


@kind(
    "The class-based K-L transform",
    section="The K-L transform with class labels",
    minutes=13,
    boxes=["25.3"],
)
def class_based_kl(rng: Generator) -> Problem:
    i, j = pick(rng, [(1, 1), (1, 3), (3, 1)])  # the priors are in this ratio
    priors, average = np.array([i, j]) / (i + j), friendly_matrix(rng, DIRECTIONS[:6])
    change, gap = np.diag(rng.integers(-1, 2, size=2)), rng.integers(-2, 3, size=2)
    covariances, m = (
        np.array([average + j * change, average - i * change]),
        rng.integers(0, 5, size=2),
    )
    require(change.any() and np.linalg.eigvalsh(covariances).min() > 0.1)
    means = np.array([m + j * gap, m - i * gap])
    S_w, S_b = lecture.weighted_scatter(priors, means, covariances)
    values, V = lecture.sorted_eigen(S_w)
    between = np.array([v @ S_b @ v for v in V.T])
    scores = between / values
    require(scores.min() > 0.02 and scores.max() > 1.2 * scores.min())
    best = lecture.class_kl_axes(S_w, S_b, 1)[1][:, 0]
    rows = [
        [value, f"${unit(v)}$", b, score]
        for value, v, b, score in zip(values, V.T, between, scores)
    ]

    squares = np.array([np.outer(each, each) for each in means - m])

    def weighted(matrices: Matrix) -> str:
        return "+".join(f"{num(P)}{mat(matrix)}" for P, matrix in zip(priors, matrices))

    return Problem(
        text=(
            rf"Two classes have the priors {in_words(map(num, priors))}, and the means"
            rf" {points(means)}. Their covariances are ${mat(covariances[0])}$ and"
            rf" ${mat(covariances[1])}$. Find the prior-weighted $S_w$ and $S_b$. Give each unit"
            r" eigenvector of $S_w$ the score $v^\top S_bv/\lambda$, and choose one direction."
        ),
        given={"priors": priors, "means": means, "covariances": covariances},
        parts=[
            numbers(
                "S_w",
                "$S_w$",
                S_w,
                {
                    "Weight each covariance by its prior.": covariances.sum(axis=0),
                    "The priors are not equal.": covariances.mean(axis=0),
                },
            ),
            numbers(
                "S_b",
                "$S_b$",
                S_b,
                {
                    "Measure each mean from the overall mean, and weight by the priors.": (
                        S_b / priors.prod()
                    )
                },
            ),
            numbers(
                "scores",
                "the two scores, starting with that of the larger eigenvalue",
                scores,
                {
                    "Divide each by its eigenvalue.": between,
                    "Scale each eigenvector to length 1.": scores * (whole(best) @ whole(best)),
                    "Start with the larger eigenvalue.": scores[::-1],
                },
            ),
            direction(
                "v",
                "the direction to keep",
                whole(best),
                {
                    "Keep the eigenvector with the larger *score*, whatever its eigenvalue.": whole(
                        V[:, scores.argmin()]
                    )
                },
            ),
        ],
        hints=[
            (
                r"The overall mean is $m=\sum_iP(\omega_i)\,m_i$, and"
                r" $S_b=\sum_iP(\omega_i)(m_i-m)(m_i-m)^\top$."
            ),
            EIGENVALUES,
        ],
        steps=[
            f"$S_w={weighted(covariances)}={mat(S_w)}$.",
            (
                f"The overall mean is $m={vec(m)}$, so the $m_i-m$ are {points(means - m)}. Then"
                f" $S_b={weighted(squares)}={mat(S_b)}$."
            ),
            f"Now take $S_w$. {finding_eigenvalues(S_w, values)}",
            f"{finding_eigenvector(S_w, values[0], V[:, 0])} The other eigenvector is perpendicular"
            " to it." + table([r"$\lambda$", "$v$", r"$v^\top S_bv$", "Score"], rows),
            f"We keep ${unit(best)}$, which has the larger score.",
        ],
    )


@kind(
    "Fisher's best direction for three classes",
    section="Fisher's criterion for many classes",
    minutes=10,
    boxes=["25.4"],
)
def multiple_discriminant(rng: Generator) -> Problem:
    L, chosen = rng.integers(-2, 3, size=(2, 2)), rng.choice(np.arange(1, 8), 2, replace=False)
    S_w, S_b = L @ L.T, L * chosen @ L.T  # so S_w⁻¹S_b has the chosen eigenvalues
    size = S_w[0, 0] * S_w[1, 1] - S_w[0, 1] ** 2
    require(1 <= size <= 16 and S_w[0, 1] and L.all())
    M = np.linalg.solve(S_w, S_b)
    values, W = lecture.discriminant_axes(S_w, S_b, 2)
    w = whole(W[:, 0])
    terms = [S_w[0, 0] * w[0] ** 2, 2 * S_w[0, 1] * w.prod(), S_w[1, 1] * w[1] ** 2]
    return Problem(
        text=(
            rf"Three classes have $S_w={mat(S_w)}$ and $S_b={mat(S_b)}$. Find the direction $w$"
            r" with the largest $J(w)=w^\top S_bw/(w^\top S_ww)$. Scale it so that $w^\top"
            r" S_ww=1$."
        ),
        given={"S_w": S_w, "S_b": S_b},
        parts=[
            numbers(
                "M",
                "$S_w^{-1}S_b$",
                M,
                {
                    "That is $S_bS_w^{-1}$. The order matters.": M.T,
                    "The inverse needs a division by the determinant.": M * size,
                },
            ),
            numbers(
                "J",
                "the largest score",
                values[0],
                {
                    "Take the larger eigenvalue.": values[1],
                    "That is the trace, the score of both directions together.": values.sum(),
                },
            ),
            numbers(
                "w",
                "$w$, with either sign",
                W[:, 0],
                {
                    r"That has length 1. Make $w^\top S_ww=1$.": (w / np.linalg.norm(w)),
                    r"Divide by the *square root* of $w^\top S_ww$.": w / (w @ S_w @ w),
                    LARGEST: W[:, 1],
                },
                also=[-W[:, 0]],
            ),
        ],
        hints=[
            "The best direction is an eigenvector of $S_w^{-1}S_b$. Its score is its eigenvalue.",
            EIGENVALUES,
        ],
        steps=[
            (
                rf"$\lvert S_w\rvert={size}$, so $S_w^{{-1}}={mat(np.linalg.inv(S_w))}$ and"
                rf" $S_w^{{-1}}S_b={mat(M)}$."
            ),
            f"{finding_eigenvalues(M, values)} The larger is the best score.",
            finding_eigenvector(M, values[0], w),
            (
                r"For that vector, $w^\top"
                rf" S_ww={total(terms)}={num(w @ S_w @ w)}$."
                rf" Dividing by the square root gives $w={vec(W[:, 0])}$."
            ),
        ],
    )


@kind(
    "PCA with more features than samples",
    section="More features than samples",
    minutes=9,
    boxes=["25.5"],
)
def pca_with_few_samples(rng: Generator) -> Problem:
    U = rng.permutation([[1, 1], [-1, 1], [0, -2]])
    p, q = rng.integers(-2, 3, size=4), rng.integers(-1, 2, size=4)
    require(p @ q == 0 and p @ p > 1 and q @ q > 1 and p @ p != 3 * q @ q)
    A, m = U @ [p, q], rng.integers(1, 5, size=4)  # p ⊥ q, so U's columns are eigenvectors of AAᵀ
    G, rho = A @ A.T, (U**2).sum(axis=0) * [p @ p, q @ q]
    values, W = lecture.principal_axes_wide(m + A, 1)
    u, other = U.T[np.argsort(-rho)]
    products = [
        rf"$AA^\top{vec(each)}={vec(G @ each)}$, so $\rho={value}$" for each, value in zip(U.T, rho)
    ]
    return Problem(
        text=(
            rf"Three samples are {points(m + A)}. Put the centred samples in the rows of $A$. The"
            rf" eigenvectors of $AA^\top$ are along $(1,1,1)$, {points(U.T)}. Use them to find the"
            r" first direction of PCA, and its variance. For the variance, divide by $n-1$."
        ),
        given={"X": m + A},
        parts=[
            numbers("G", r"$AA^\top$", G, {"Subtract the mean first.": (m + A) @ (m + A).T}),
            numbers(
                "variance",
                r"$\lambda_1$",
                values[0],
                {
                    r"That is $\rho_1$. Divide by $n-1$.": rho.max(),
                    "Divide by $n-1$, and not by $n$.": rho.max() / 3,
                    LARGEST: rho.min() / 2,
                },
            ),
            direction("v1", "the first direction", whole(W[:, 0]), {LARGEST: A.T @ other}),
        ],
        hints=[
            r"Entry $(i,j)$ of $AA^\top$ is the inner product of rows $i$ and $j$.",
            (
                r"Multiply each eigenvector by $AA^\top$, to find its eigenvalue. Then $v_1$ is"
                r" along $A^\top u_1$."
            ),
        ],
        steps=[
            rf"The mean is ${vec(m)}$. So $A={mat(A)}$ and $AA^\top={mat(G)}$.",
            f"The vector $(1,1,1)$ has the eigenvalue 0. Next, {products[0]}. And {products[1]}.",
            (
                rf"The largest is ${rho.max()}$, with $u={vec(u)}$. So"
                rf" $\lambda_1={rho.max()}/2={num(values[0])}$."
            ),
            (
                rf"$A^\top u={vec(A.T @ u)}$. With length 1, and either sign, this is"
                rf" $v_1={unit(W[:, 0])}$."
            ),
        ],
    )


SITUATIONS = [
    Situation(
        (
            "The first principal component has 99% of the variance. What do we know about"
            " classifying with it alone?"
        ),
        "Nothing: the classes may differ only in the other components.",
        "PCA never sees the labels. Two long, thin classes may lie side by side.",
        {
            "About 99% of the samples will be classified correctly.": (
                "A share of the variance is not an accuracy."
            ),
            "The error rises by at most 1%.": (
                "The 1% that is lost may be all that separates the classes."
            ),
            "It is Fisher's best direction.": (
                "Fisher's method uses the labels, and can choose quite another direction."
            ),
        },
    ),
    Situation(
        (
            "Four classes have 20 features and many samples. At most how many eigenvalues of"
            " $S_w^{-1}S_b$ are above zero?"
        ),
        "Three.",
        "Four means differ in at most $4-1=3$ directions.",
        {
            "One.": "That is true for two classes.",
            "Four.": "Two means differ in only one direction, and not in two.",
            "Twenty.": "PCA can give 20 directions. Here $S_b$ comes from only four means.",
        },
        section="Fisher's criterion for many classes",
    ),
    Situation(
        "We add 100 to every feature of every sample. Which directions may change?",
        "Those of the K-L transform with the autocorrelation matrix.",
        (
            "$R$ does not subtract the mean. Far from the origin, its first direction points"
            " towards the mean."
        ),
        {
            "Those of PCA.": "PCA subtracts the mean first.",
            "Those of Fisher's method.": "$S_w$ and $S_b$ use only differences from means.",
            "None of these.": "One of these methods does not subtract a mean.",
        },
        section="The K-L transform",
    ),
    Situation(
        (
            "Two features have about the same variance. We change one of them from metres to"
            " millimetres, and run PCA. What happens?"
        ),
        "The first component becomes almost exactly that feature.",
        "Its variance grows a million times. When the units differ, standardise first.",
        {
            "The directions do not change.": (
                "PCA looks for a large variance, and variance depends on the units."
            ),
            "That feature is removed.": "Its numbers become larger, and not smaller.",
            "The components become correlated.": (
                "Principal components are always uncorrelated on the training set."
            ),
        },
    ),
    Situation(
        "What is always true of two principal components, on the samples that gave them?",
        "They are uncorrelated.",
        r"Their covariance is $v_i^\top Cv_j=\lambda_jv_i^\top v_j=0$.",
        {
            "They are independent.": (
                "Points on a circle have uncorrelated components, but one gives the size of the"
                " other."
            ),
            "They have the same variance.": "Their variances are their eigenvalues.",
            "Each is one of the original features.": (
                "That is selection. A component mixes the features."
            ),
        },
        section="How much is lost",
    ),
    Situation(
        (
            "With 60 samples and 50 features, Fisher's two directions separate three classes"
            " perfectly on the training set. What follows?"
        ),
        "Very little: this can also happen with pure noise.",
        (
            "With few samples, some directions have almost no scatter within the classes by chance."
            " Use a test set."
        ),
        {
            "The Bayes error is near 0.": "The same samples chose the directions and judged them.",
            "PCA would separate them too.": "PCA does not use the labels.",
            "Only two of the 50 measurements are needed.": "Each new feature uses all 50.",
        },
    ),
]


@kind("What extracted features promise", section="Where it fails", minutes=2, concept=True)
def feature_extraction_conclusions(rng: Generator) -> Problem:
    hint = "Ask which matrix the method uses, and what goes into that matrix."
    return situation_problem(rng, SITUATIONS, hint)
