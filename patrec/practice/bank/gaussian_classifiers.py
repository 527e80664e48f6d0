"""Problems on lecture 20."""

import numpy as np
from numpy.random import Generator

from patrec.arrays import Array, Matrix, Vector
from patrec.lectures import gaussian_classifiers as gaussian
from patrec.lectures.fisher import scatter
from patrec.lectures.normal_discriminants import squared_mahalanobis
from patrec.lectures.parameter_estimation import pooled_covariance
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.covariances import (
    adjugate,
    determinant,
    inner,
    samples_of_two_classes,
    small_class,
    working_of_inverse,
    working_of_scatter,
    wrong_inverses,
)
from patrec.practice.drawing import is_tidy, kind, pick, require
from patrec.practice.parts import numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, in_words, listed, mat, num, table, total, vec

# Deviations whose scatter matrix is diagonal, however each feature is stretched.
TRIANGLE = np.array([[-1, -1], [1, -1], [0, 2]])
CROSS = np.array([[-1, 0], [1, 0], [0, -1], [0, 1]])
RULES = {
    "full": "the full rule (QDA)",
    "shared": "the shared rule (LDA)",
    "spherical": "the spherical rule",
}


def diagonals(covariances: Array) -> Matrix:
    return np.array([np.diag(each) for each in covariances])


@kind(
    "A Gaussian classifier from samples",
    section="Three classifiers from estimates",
    minutes=12,
    boxes=["20.1"],
)
def plug_in_decision(rng: Generator) -> Problem:
    rule = pick(rng, list(RULES))
    shapes = [
        TRIANGLE * [rng.integers(1, 4), pick(rng, [-1, 1])],
        CROSS * rng.integers(1, 4, size=2),
    ]
    groups = [shapes[i] + rng.integers(1, 7, size=2) for i in rng.permutation(2)]
    means, sizes = np.array([X.mean(axis=0) for X in groups]), np.array([len(X) for X in groups])
    x = np.round(means.mean(axis=0)) + rng.integers(-1, 2, size=2)
    require(
        abs(means[0] - means[1]).sum() >= 3 and len(np.unique(np.vstack([*groups, x]), axis=0)) == 8
    )
    variances = {each: diagonals(gaussian.estimate_covariances(groups, each)) for each in RULES}
    own, log_priors = variances[rule], np.log(sizes / 7)
    g = gaussian.plug_in_scores(x[None], groups, gaussian.estimate_covariances(groups, rule))[0]
    r2, log_det = ((x - means) ** 2 / own).sum(axis=1), np.log(own.prod(axis=1))
    require(abs(g[0] - g[1]) > 0.2 and r2.min() > 0 and r2.max() < 12 and is_tidy(own, 30))
    S_w, pooled = scatter(groups[0]) + scatter(groups[1]), variances["shared"][0]
    pooling = f"$S_w={mat(S_w)}$ and $n-c=5$, so the pooled variances are ${listed(pooled)}$."
    estimating = {
        "full": (
            f"Divide $S_1$ by {sizes[0] - 1} and $S_2$ by {sizes[1] - 1}. The variances are "
            rf"${listed(own[0])}$ in $\omega_1$, and ${listed(own[1])}$ in $\omega_2$."
        ),
        "shared": f"{pooling} Both classes use them.",
        "spherical": rf"{pooling} Their average is $\hat\sigma^2={num(own[0, 0])}$.",
    }
    too_small = (sizes[:, None] - 1) / sizes[:, None] if rule == "full" else 5 / 7
    rows = [
        [
            rf"$\omega_{i + 1}$",
            x - means[i],
            f"${total((x - means[i]) ** 2 / own[i])}={decimal(r2[i])}$",
            log_det[i],
            log_priors[i],
            g[i],
        ]
        for i in (0, 1)
    ]
    header = [
        "Class",
        "$x-m_i$",
        "$r_i^2$",
        r"$\ln\lvert\hat\Sigma_i\rvert$",
        r"$\ln(n_i/n)$",
        "$g_i$",
    ]
    formula = r"$g_i=-\frac12(r_i^2+\ln\lvert\hat\Sigma_i\rvert)+\ln(n_i/n)$"
    return Problem(
        text=(
            f"{samples_of_two_classes(*groups)} Classify $x={vec(x)}$ by {RULES[rule]}, with "
            f"unbiased estimates. Use {formula}, and leave out no term."
        ),
        given={"groups": groups, "rule": rule, "x": x},
        parts=[
            numbers(
                "variances",
                r"the diagonal of $\hat\Sigma_1$, and that of $\hat\Sigma_2$",
                own,
                {
                    "Divide by the degrees of freedom, and not by the number of samples.": (
                        own * too_small
                    )
                }
                | {
                    f"Those belong to {RULES[each]}.": variances[each]
                    for each in RULES
                    if each != rule
                },
            ),
            numbers(
                "g",
                "$g_1$ and $g_2$",
                g,
                {
                    r"Add $\ln(n_i/n)$.": g - log_priors,
                    r"You left out $\ln\lvert\hat\Sigma_i\rvert$.": g + log_det / 2,
                    r"Leave out the term with $2\pi$.": g - np.log(2 * np.pi),
                },
            ),
            numbers("decision", "the number of the class", g.argmax() + 1, within=0),
        ],
        hints=[
            "Find both scatter matrices. They are diagonal here.",
            (
                "For $r_i^2$, divide each squared difference by its variance. The determinant is"
                " the product of the variances."
            ),
        ],
        steps=[
            working_of_scatter(groups[0], "_1"),
            working_of_scatter(groups[1], "_2"),
            estimating[rule],
            "The matrices are diagonal, so $r_i^2$ adds up each squared difference divided by its"
            " variance." + table(header, rows),
            rf"The larger score is $g_{g.argmax() + 1}$, so we decide $\omega_{g.argmax() + 1}$.",
        ],
    )


@kind("How many samples a covariance needs", section="When a covariance has no inverse", minutes=4)
def covariance_sample_sizes(rng: Generator) -> Problem:
    c, size = int(rng.integers(3, 11)), int(rng.integers(3, 13))
    d = int(rng.integers(size + 1, 41))
    n, entries = c * size, d * (d + 1) // 2
    rank = min(d, n - c)
    verdict = "LDA can be computed" if rank == d else "LDA cannot be computed"
    return Problem(
        text=(
            f"There are {c} classes, with {size} training samples each, and {d} features. No"
            " feature is redundant. How many numbers does QDA estimate for its covariances? What"
            " ranks can the estimates reach?"
        ),
        given={"c": c, "size": size, "d": d},
        parts=[
            numbers(
                "entries",
                "the number of different entries in all the class covariances together",
                c * entries,
                {
                    "A covariance is symmetric, so count each pair of features once.": c * d * d,
                    "That is for one class. QDA has a matrix for each.": entries,
                    "Count the diagonal too.": c * (entries - d),
                },
                within=0,
            ),
            numbers(
                "own",
                "the largest possible rank of one class's covariance",
                size - 1,
                {
                    "The deviations add up to zero, so the class loses one.": size,
                    "There are too few samples for rank $d$.": d,
                },
                within=0,
            ),
            numbers(
                "pooled",
                "the largest possible rank of the pooled covariance",
                rank,
                {
                    "The rank cannot be larger than $d$.": n - c,
                    "Each class loses one.": min(d, n - 1),
                },
                within=0,
            ),
            numbers(
                "needed",
                "the fewest samples in each class with which QDA can be computed",
                d + 1,
                {"With $d$ samples, the rank is at most $d-1$.": d},
                within=0,
            ),
        ],
        hints=[
            "A symmetric matrix has $d(d+1)/2$ different entries.",
            "A rank is at most $d$, and at most the number of degrees of freedom.",
        ],
        steps=[
            (
                rf"One matrix has ${d}\cdot{d + 1}/2={entries}$ different entries. So {c} matrices"
                rf" have {c * entries}."
            ),
            (
                f"One class gives rank at most $n_i-1={size - 1}$. An inverse needs rank {d}, so"
                f" QDA needs {d + 1} samples in each class."
            ),
            (
                f"The pooled rank is at most $n-c={n}-{c}={n - c}$, and at most $d={d}$. The"
                f" smaller is {rank}, so {verdict}."
            ),
        ],
    )


@kind(
    "A regularised covariance",
    section="Regularised discriminant analysis",
    minutes=12,
    boxes=["20.2"],
)
def regularised_covariance(rng: Generator) -> Problem:
    groups = X1, X2 = [small_class(rng, 2, 2, 4), small_class(rng, pick(rng, [2, 4]), 4, 8)]

    require(np.ptp(X1, axis=0).all() and not (X1[:, None] == X2).all(axis=2).any())
    pooling, shrinkage = pick(rng, [(0.5, 0.25), (0.5, 0.5), (0.25, 0.5), (0.75, 0.5), (0.5, 0.2)])
    own, pooled, freedom = scatter(X1), pooled_covariance(groups), len(X2)
    C = gaussian.regularised_covariances(groups, pooling, 0)[0]
    R = gaussian.shrink(C, shrinkage)
    require(C[0, 1] and C[0, 0] != C[1, 1] and (own != pooled).any() and is_tidy(R, 100))
    v = np.array(pick(rng, [(1, 0), (0, 1), (1, 1), (1, -1), (-1, 1), (2, 0), (0, -2)]))
    x = X1.mean(axis=0) + v
    r2, det = squared_mahalanobis(x, X1.mean(axis=0), R), determinant(R)
    top = adjugate(R) @ v
    return Problem(
        text=(
            rf"{samples_of_two_classes(X1, X2)} Regularise the unbiased covariance of $\omega_1$."
            rf" First pool with $\lambda={pooling}$, "
            rf"and then shrink with $\gamma={shrinkage}$. Do not rescale the features. Use the"
            r" result to find the squared "
            rf"Mahalanobis distance of $x={vec(x)}$ from the mean of $\omega_1$."
        ),
        given={"groups": groups, "pooling": pooling, "shrinkage": shrinkage, "x": x},
        parts=[
            numbers(
                "C",
                "$C_1$, after pooling",
                C,
                {
                    r"The weight $\lambda$ belongs to the pooled covariance.": own + pooled - C,
                    "Divide $S_w$ by $n-c$.": C + pooling * (freedom - 1) * pooled,
                    "Divide by $n_i-1$ and $n-c$, and not by $n_i$ and $n$.": (
                        (1 - pooling) * own / 2 + pooling * pooled * freedom / (freedom + 2)
                    ),
                },
            ),
            numbers("R", "$R_1$, after shrinking", R, shrinking_mistakes(C, shrinkage)),
            numbers(
                "r2",
                "$r_1^2$",
                r2,
                {said: v @ wrong @ v for said, wrong in wrong_inverses(R).items()},
            ),
        ],
        hints=[
            r"$C_1=(1-\lambda)\,S_1/(n_1-1)+\lambda\,S_w/(n-c)$.",
            (
                r"$R_1=(1-\gamma)\,C_1+\gamma\,\bar e_1I$, where $\bar e_1$ is the average of the"
                r" diagonal of $C_1$."
            ),
        ],
        steps=[
            rf"{working_of_scatter(X1, '_1')} Since $n_1-1=1$, this is also $\hat\Sigma_1$.",
            (
                rf"{working_of_scatter(X2, '_2')} The pooled covariance is"
                rf" $\hat\Sigma=(S_1+S_2)/{freedom}={mat(pooled)}$."
            ),
            rf"$C_1={num(1 - pooling)}\,\hat\Sigma_1+{pooling}\,\hat\Sigma={mat(C)}$.",
            working_of_shrinking(C, shrinkage, "_1"),
            rf"{working_of_inverse(R, 'R_1')} With $x-m_1={vec(v)}$, we get"
            rf" $R_1^{{-1}}(x-m_1)={vec(top)}/{decimal(det)}$. "
            f"So $r_1^2=({inner(v, top)})/{decimal(det)}={decimal(r2, 3)}$.",
        ],
    )


def shrinking_mistakes(C: Matrix, shrinkage: float) -> dict[str, Matrix]:
    rest, sphere = (1 - shrinkage) * C, gaussian.shrink(C, 1)
    return {
        r"Multiply $I$ by $\bar e$, the average of the diagonal.": rest + shrinkage * np.eye(2),
        r"$\bar e$ is the average of the diagonal, and not its sum.": rest + 2 * shrinkage * sphere,
        r"Multiply $C$ by $1-\gamma$.": C + shrinkage * sphere,
        r"The weight $\gamma$ belongs to the spherical covariance.": gaussian.shrink(
            C, 1 - shrinkage
        ),
    }


def working_of_shrinking(C: Matrix, shrinkage: float, index: str = "") -> str:
    average = num(np.diag(C).mean())
    return (
        rf"$\bar e{index}=({total(np.diag(C))})/2={average}$. So"
        rf" $R{index}={num(1 - shrinkage)}\,C{index}"
        rf"+{shrinkage}\cdot{average}\,I={mat(gaussian.shrink(C, shrinkage))}$."
    )


@kind(
    "What shrinkage does to the eigenvalues",
    section="Regularised discriminant analysis",
    minutes=5,
    boxes=["20.2"],
)
def shrunk_eigenvalues(rng: Generator) -> Problem:
    small, middle = pick(rng, [0.1, 0.2, 0.25, 0.5]), int(rng.integers(1, 5))
    average, shrinkage = int(rng.integers(3, 7)), pick(rng, [0.1, 0.2, 0.4, 0.6])
    before = np.array([3 * average - middle - small, middle, small])
    R, z = gaussian.shrink(np.diag(before), shrinkage), rng.integers(1, 4, size=3)
    after = np.diag(R)
    r2 = [squared_mahalanobis(z, np.zeros(3), each).item() for each in (np.diag(before), R)]

    def working_of_distance(eigenvalues: Vector, r2: float) -> str:
        terms = "+".join(f"{a * a}/{num(e)}" for a, e in zip(z, eigenvalues))
        return f"$r^2={terms}={decimal(r2, 3)}$"

    return Problem(
        text=(
            f"A covariance $C$ has the eigenvalues ${listed(before)}$. Along its three eigenvectors"
            " of length 1, "
            f"a point differs from the mean by {in_words(z)}, in the same order. We shrink $C$"
            " towards a spherical covariance, "
            rf"with $\gamma={shrinkage}$. Find the new eigenvalues, and the point's squared"
            r" Mahalanobis distance before and after."
        ),
        given={"eigenvalues": before, "shrinkage": shrinkage, "z": z},
        parts=[
            numbers(
                "eigenvalues",
                "the new eigenvalues, from largest to smallest",
                after,
                {
                    "Move them towards their average, and not towards 1.": (
                        after - shrinkage * (average - 1)
                    ),
                    r"The weight $\gamma$ belongs to the average.": before + average - after,
                },
            ),
            numbers(
                "r2",
                "$r^2$ before and after shrinking",
                r2,
                {
                    "Square each difference.": [sum(z / before), sum(z / after)],
                    "Divide by the eigenvalues; do not multiply.": [z**2 @ before, z**2 @ after],
                },
            ),
        ],
        hints=[
            (
                r"Each eigenvalue $e$ becomes $(1-\gamma)\,e+\gamma\,\bar e$. The average of the"
                r" eigenvalues is $\bar e$."
            ),
            "For $r^2$, divide each squared difference by its eigenvalue, and add.",
        ],
        steps=[
            rf"$\bar e=({total(before)})/3={average}$. So each $e$ becomes"
            rf" ${num(1 - shrinkage)}\,e+{num(shrinkage * average)}$. "
            f"This gives ${listed(after)}$.",
            f"Before shrinking, {working_of_distance(before, r2[0])}.",
            f"The eigenvectors stay the same, so afterwards {working_of_distance(after, r2[1])}.",
        ],
    )


@kind("Shrinkage in ranges", section="Features with different units", minutes=6, boxes=["20.3"])
def shrinkage_in_ranges(rng: Generator) -> Problem:
    units = rng.permutation([pick(rng, [10, 20, 100]), pick(rng, [2, 4, 5])])
    low = rng.integers(1, 6, size=2) * np.where(units >= 10, 10, 1)
    a, h = rng.choice([0.04, 0.08, 0.12, 0.16, 0.2], size=2, replace=False)
    b, shrinkage = pick(rng, [-0.08, -0.04, 0.04, 0.08]), pick(rng, [0.25, 0.5, 0.75])
    require(a * h > b * b + 1e-9)
    in_ranges, products = np.array([[a, b], [b, h]]), np.outer(units, units)
    C, R = in_ranges * products, gaussian.shrink(in_ranges, shrinkage)
    back = R * products
    return Problem(
        text=(
            f"Over all the training samples, feature 1 goes from {low[0]} to {low[0] + units[0]},"
            " and feature 2 from "
            f"{low[1]} to {low[1] + units[1]}. One class has the covariance ${mat(C)}$. "
            rf"Shrink it in ranges, with $\gamma={shrinkage}$ and no pooling. Then return to the"
            r" old units."
        ),
        given={"C": C, "low": low, "high": low + units, "shrinkage": shrinkage},
        parts=[
            numbers(
                "C",
                "the covariance after each feature is divided by its range",
                in_ranges,
                {
                    "A range is the largest value minus the smallest.": (
                        C / np.outer(low + units, low + units)
                    ),
                    "Divide each variance by the *square* of its range.": C / np.sqrt(products),
                },
            ),
            numbers(
                "R",
                "the shrunk covariance, in the old units",
                back,
                {
                    "That is shrinkage as measured. Divide by the ranges first.": gaussian.shrink(
                        C, shrinkage
                    ),
                    "Now return to the old units.": R,
                }
                | {
                    said: wrong * products
                    for said, wrong in shrinking_mistakes(in_ranges, shrinkage).items()
                },
            ),
        ],
        hints=[
            (
                "Dividing feature $k$ by $u_k$ divides the entry in row $k$ and column $l$ by"
                " $u_ku_l$."
            ),
            "Shrink the result, and then multiply by $u_ku_l$ again.",
        ],
        steps=[
            (
                f"The ranges are {in_words(units)}, so the products $u_ku_l$ are ${mat(products)}$."
                f" Dividing entry by entry gives $C={mat(in_ranges)}$."
            ),
            working_of_shrinking(in_ranges, shrinkage),
            f"Multiplying each entry by $u_ku_l$ gives ${mat(back)}$.",
        ],
    )


SITUATIONS = [
    Situation(
        r"Which rule is RDA with $\lambda=1$ and $\gamma=0$?",
        "LDA.",
        "Every class gets the pooled covariance, and it is not shrunk.",
        {
            "QDA.": r"That is $\lambda=0$ and $\gamma=0$.",
            "The spherical rule.": r"That needs $\gamma=1$ too.",
            "A rule with a different spherical covariance for each class.": (
                r"That is $\lambda=0$ and $\gamma=1$."
            ),
        },
    ),
    Situation(
        (
            "Two classes really have different covariances. Yet with a small training set, LDA"
            " makes fewer test errors than QDA. Why?"
        ),
        "QDA estimates more numbers, so its variance is larger.",
        "With few samples, the variance of QDA can cost more than the bias of LDA.",
        {
            "QDA has the larger bias.": "QDA is the more general model.",
            "The Bayes boundary is a straight line.": (
                "Different covariances give a quadratic boundary."
            ),
            "LDA is always better than QDA.": (
                "With enough samples from these classes, QDA is better."
            ),
        },
        section="Bias and variance",
    ),
    Situation(
        (
            "One feature is constant within each class, but differs between the classes. The other"
            " features vary. What gives every covariance an inverse?"
        ),
        r"Shrinkage, with any $\gamma>0$.",
        r"Every eigenvalue is then at least $\gamma\bar e$.",
        {
            r"Pooling, with $\lambda=1$.": (
                "No class varies in that direction, so the pooled variance is zero too."
            ),
            "More samples of the same kind.": "The feature stays constant within each class.",
            "Dividing each feature by its range.": "A variance of zero stays zero.",
        },
    ),
    Situation(
        r"How should we choose $\lambda$ and $\gamma$?",
        "By cross-validation on the training set.",
        (
            "It tests each pair on samples that were not used for fitting, and leaves the test set"
            " unused."
        ),
        {
            "By the largest likelihood of the training set.": (
                "That prefers almost no regularisation."
            ),
            "By the fewest errors on the test set.": (
                "Then the test error is no longer a fair estimate."
            ),
            "Both as large as possible, to reduce the variance.": (
                "That also gives the largest bias."
            ),
        },
        section="Choosing the two weights",
    ),
    Situation(
        (
            "We change one feature from metres to millimetres, and train again. Which rule can"
            " change its decisions?"
        ),
        "The nearest-mean classifier.",
        "It gives all features one variance, so the feature now counts for much more.",
        {
            "LDA.": "The inverse of the pooled covariance cancels the change of unit.",
            "QDA.": (
                r"Each $r_i^2$ stays the same, and every $\ln\lvert\hat\Sigma_i\rvert$ changes"
                r" equally."
            ),
            "RDA in ranges.": "The range changes by the same factor as the feature.",
        },
        section="Features with different units",
    ),
    Situation(
        (
            "A class has 50 features, and all its true eigenvalues are 1. We estimate its"
            " covariance from 55 samples. What do we expect?"
        ),
        "Some eigenvalues are far too small, so new samples get too large an $r^2$.",
        (
            "In some directions the samples are close together just by chance, and $r^2$ divides by"
            " these small variances."
        ),
        {
            "The estimate is singular.": "An inverse needs only 51 samples.",
            "All eigenvalues are close to 1, because the estimate is unbiased.": (
                "The entries are unbiased, but the eigenvalues are not."
            ),
            "All eigenvalues are too small.": (
                "Their average is about right. The largest are too large."
            ),
        },
        section="An inverse is not enough",
    ),
]


@kind(
    "Choosing a Gaussian classifier",
    section="Regularised discriminant analysis",
    minutes=2,
    concept=True,
)
def gaussian_classifier_conclusions(rng: Generator) -> Problem:
    hint = "Which covariance does each rule use? From how many samples is it estimated?"
    return situation_problem(rng, SITUATIONS, hint, asks="the right answer")
