"""Problems on lecture 1."""

import numpy as np
from numpy.random import Generator

from patrec.arrays import Labels, Matrix, Vector
from patrec.lectures import introduction
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, kind, pick, require
from patrec.practice.parts import numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, in_words, listed, num, points, table, total, vec

RULE = r"The rule is: decide $\omega_2$ if $z>t$."
CANDIDATES = (
    r"The candidates for $t$ are $-\infty$, the midpoints between neighbouring values, "
    r"and $+\infty$. In a tie, take the smallest."
)


def overlapping(rng: Generator, n: int) -> tuple[Vector, Labels]:
    """Different whole numbers, and which are in ω₂. The larger ones are more often in ω₂."""
    z = rng.choice(np.arange(1, 21), size=n, replace=False)
    noisy = z + rng.normal(0, 5, size=n)
    return z, noisy > np.median(noisy)


def both_classes(z: Vector, second: Labels) -> str:
    return (
        rf"${listed(z[~second])}$ in class $\omega_1$, "
        rf"and ${listed(z[second])}$ in class $\omega_2$"
    )


def counting(z: Vector, second: Labels) -> str:
    """The table of Algorithm 1.1."""
    candidates = introduction.candidate_thresholds(z)
    return table(
        ["$t$", r"$-\infty$", *candidates[1:-1], r"$+\infty$"],
        [
            [r"$\omega_1$ with $z>t$", *((z[~second] > t).sum() for t in candidates)],
            [r"$\omega_2$ with $z\le t$", *((z[second] <= t).sum() for t in candidates)],
            ["errors", *introduction.threshold_errors(z, second)],
        ],
    )


@kind(
    "The best threshold on one feature",
    section="One feature and one threshold",
    minutes=6,
    boxes=["1.1"],
)
def best_threshold_by_counting(rng: Generator) -> Problem:
    z, second = overlapping(rng, 7)
    errors = np.array(introduction.threshold_errors(z, second))
    t, rate = introduction.best_threshold(z, second)
    require(np.isfinite(t) and rate > 0)
    tied = introduction.candidate_thresholds(z)[errors == errors.min()]
    return Problem(
        text=f"A feature $z$ has the values {both_classes(z, second)}. "
        f"{RULE} Find the threshold with the fewest errors. {CANDIDATES}",
        given={"z": z, "second": second},
        parts=[
            numbers(
                "errors",
                r"the number of errors of each candidate, from $-\infty$ to $+\infty$",
                errors,
                {
                    "These are the numbers of correct decisions. "
                    r"We decide $\omega_2$ *above* $t$.": 7 - errors,
                    r"Include the candidates $-\infty$ and $+\infty$.": errors[1:-1],
                },
                within=0,
            ),
            numbers(
                "t",
                "the best threshold",
                t,
                {
                    "In a tie, take the smallest threshold.": tied[-1],
                    "Take the midpoint between two neighbouring values.": z[z < t].max(),
                },
            ),
            numbers(
                "rate",
                "its error rate",
                rate,
                {"Divide the number of errors by the number of samples.": errors.min()},
            ),
        ],
        hints=[
            "Sort all seven values together, and mark the class of each.",
            r"When $t$ passes a sample of $\omega_1$, there is one error fewer. "
            r"When it passes a sample of $\omega_2$, there is one more.",
        ],
        steps=[
            f"The sorted values are ${listed(np.sort(z))}$. "
            f"Count the errors of each candidate.{counting(z, second)}",
            f"The smallest count is {errors.min()}, and it first appears at $t={num(t)}$. "
            f"The error rate is ${errors.min()}/7\\approx{decimal(rate, 3)}$.",
        ],
    )


@kind("Training error and test error", section="Testing on new samples", minutes=7, boxes=["1.2"])
def holdout_threshold_error(rng: Generator) -> Problem:
    (z, second), (new, new_second) = overlapping(rng, 6), overlapping(rng, 8)
    t, training = introduction.best_threshold(z, second)
    test, (_, retrained) = (
        introduction.error_rate(new > t, new_second),
        introduction.best_threshold(new, new_second),
    )
    require(np.isfinite(t) and t not in new and training > 0 and retrained < test <= 0.5)
    wrong = new[(new > t) != new_second]
    decisions = [
        ["decision", *(rf"$\omega_{1 + (x > t)}$" for x in new)],
        ["true class", *(rf"$\omega_{1 + s}$" for s in new_second)],
    ]
    return Problem(
        text=f"The training set has the values {both_classes(z, second)}. The test set has "
        f"{both_classes(new, new_second)}. {RULE} Use the holdout method: "
        f"choose the threshold with the fewest training errors, and test it. {CANDIDATES}",
        given={"z": z, "second": second, "new": new, "new_second": new_second},
        parts=[
            numbers(
                "t",
                "the threshold",
                t,
                {
                    "Choose the threshold on the training set only.": introduction.best_threshold(
                        np.r_[z, new], np.r_[second, new_second]
                    )[0]
                },
            ),
            numbers(
                "training",
                "the training error rate",
                training,
                {"Divide by the number of training samples.": training * 6},
            ),
            numbers(
                "test",
                "the test error rate",
                test,
                {
                    "Do not choose a new threshold on the test set.": retrained,
                    "Divide by the number of test samples.": len(wrong),
                },
            ),
        ],
        hints=["Do not look at the test set until you have chosen $t$."],
        steps=[
            f"Count the errors of each candidate on the training set.{counting(z, second)}",
            f"The first candidate with the fewest errors is $t={num(t)}$. The training error rate "
            f"is ${round(training * 6)}/6\\approx{decimal(training, 3)}$.",
            f"Classify the test set with this threshold.{table(['$z$', *new], decisions)}The test "
            f"error rate is ${len(wrong)}/8={num(test)}$.",
        ],
    )


WEIGHTS = np.array([(1, 0), (0, 1), (1, 1), (1, -1), (-1, 1), (2, 1), (1, 2), (2, -1)])


@kind("The best line from a list", section="Two features and one line", minutes=10, boxes=["1.3"])
def best_line_from_a_list(rng: Generator) -> Problem:
    X, new = np.split(distinct_points(rng, 7, 2, 0, 6), [6])
    W = rng.choice(WEIGHTS, size=3, replace=False)
    X, second = X[np.argsort(X @ pick(rng, list(W)) + rng.normal(size=6))], np.arange(6) >= 3
    found = [introduction.best_threshold(X @ w, second) for w in W]
    errors = [round(6 * rate) for _, rate in found]
    w, t = introduction.best_of_lines(X, second, W)
    z = new[0] @ w
    require(errors.count(min(errors)) == 1 and max(errors) < 3 and z != t)
    rows = [
        [v, *(f"${listed(half @ v)}$" for half in (X[:3], X[3:])), best, count]
        for v, (best, _), count in zip(W, found, errors)
    ]
    return Problem(
        text=rf"Class $\omega_1$ has the samples {points(X[:3])}. Class $\omega_2$ has "
        rf"{points(X[3:])}. The rule is: decide $\omega_2$ if $z=w^\top x>t$. Try the weight "
        f"vectors {points(W)}, each with its best threshold. "
        f"{CANDIDATES} Then classify ${vec(new[0])}$ with the best line.",
        given={"X": X, "W": W, "new": new[0]},
        parts=[
            numbers(
                "errors",
                "the smallest number of errors for each weight vector",
                errors,
                {"Give the numbers of errors, and not the error rates.": np.array(errors) / 6},
                within=0,
            ),
            numbers(
                "line",
                "$w_1$, $w_2$ and $t$ of the best line",
                [*w, t],
                {
                    "Take the midpoint between two neighbouring values of $z$.": [
                        *w,
                        (X @ w)[X @ w < t].max(),
                    ]
                },
            ),
            numbers(
                "decision",
                "the number of the point's class",
                1 + (z > t),
                {r"We decide $\omega_2$ *above* the threshold.": 2 - (z > t)},
                within=0,
            ),
        ],
        hints=[
            "For each $w$, compute $z=w_1x_1+w_2x_2$ for the six samples. "
            "Then find the best threshold on $z$.",
            "A threshold cannot separate two samples that have the same $z$.",
        ],
        steps=[
            "For each $w$, compute $z$ for every sample, and find the best threshold."
            + table(
                ["$w$", r"$z$ in $\omega_1$", r"$z$ in $\omega_2$", "Best $t$", "Errors"], rows
            ),
            f"The best line has $w={vec(w)}$ and $t={num(t)}$.",
            f"The new point has $z={total(w * new[0])}={z}$. This is "
            rf"{'above' if z > t else 'below'} $t$, so we decide $\omega_{1 + (z > t)}$.",
        ],
    )


def group_rows(X: Matrix, first: Labels) -> list[list]:
    """For each of two groups: its samples, its mean, and their squared distances from it."""
    rows = []
    for inside in (first, ~first):
        mean = X[inside].mean(axis=0)
        squares = ((X[inside] - mean) ** 2).sum(axis=1)
        rows.append(
            [in_words(np.flatnonzero(inside) + 1), mean, f"${total(squares)}={num(squares.sum())}$"]
        )
    return rows


@kind("Comparing two groupings", section="Learning without labels", minutes=9)
def compare_two_groupings(rng: Generator) -> Problem:
    X = rng.integers(0, 4, size=(5, 2)) + np.outer([0, 0, 1, 2, 2], rng.integers(1, 4, size=2))
    X[0] += -X[:3].sum(axis=0) % 3  # so that each group of three has a whole-numbered mean
    X[4] += -X[2:].sum(axis=0) % 3
    groupings = [np.arange(5) < 2, np.arange(5) < 3]
    J = [introduction.sum_of_squares(X, first) for first in groupings]
    require(len(np.unique(X, axis=0)) == 5 and J[0] != J[1])
    variances = [X[first].var(axis=0).sum() + X[~first].var(axis=0).sum() for first in groupings]
    header = ["Samples", "Mean", "Squared distances"]
    return Problem(
        text=f"Samples 1 to 5 are {points(X)}. They have no labels. Grouping 1 puts samples 1 and "
        "2 in one group, and the rest in another. Grouping 2 puts samples 1, 2 and 3 in one group, "
        "and the rest in another. $J$ is the sum of the squared distances from each sample to the "
        "mean of its group. Which grouping is better?",
        given={"X": X},
        parts=[
            numbers(
                "J",
                "$J$ of grouping 1, and $J$ of grouping 2",
                J,
                {"Add the squared distances. Do not divide by the size of the group.": variances},
            ),
            numbers(
                "better",
                "the number of the better grouping",
                np.argmin(J) + 1,
                {"A *smaller* $J$ is better.": np.argmax(J) + 1},
                within=0,
            ),
        ],
        hints=[
            "Find the mean of each group. For each sample, subtract that mean, "
            "square both components, and add."
        ],
        steps=[
            *(
                f"Take grouping {i + 1}.{table(header, group_rows(X, first))}The two sums add up "
                f"to $J={num(J[i])}$."
                for i, first in enumerate(groupings)
            ),
            f"Grouping {np.argmin(J) + 1} has the smaller $J$, so it is better.",
        ],
    )


@kind("Joint and total probability", section="Three kinds of probability", minutes=5)
def total_probability_of_an_alarm(rng: Generator) -> Problem:
    faulty, false, true = (
        pick(rng, [5, 10, 15, 20, 25, 30, 40]),
        pick(rng, [2, 4, 5, 8, 10, 15, 20, 30]),
        5 * int(rng.integers(12, 20)),
    )
    priors, conditionals = np.array([100 - faulty, faulty]) / 100, np.array([false, true]) / 100
    joint, alarm = conditionals * priors, introduction.total_probability(conditionals, priors)
    missed = priors[1] - joint[1]
    good, bad = (rf"{num(a)}\times{num(b)}={num(a * b)}" for a, b in zip(conditionals, priors))
    return Problem(
        text=rf"In a factory, {faulty}% of the parts are faulty ($\omega_2$), and the rest are "
        r"good ($\omega_1$). Let $A$ be the event that a sensor gives an alarm. It does so for "
        f"{false}% of the good parts, and for {true}% of the faulty parts. "
        r"A rule decides $\omega_2$ if there is an alarm, and otherwise $\omega_1$.",
        given={"faulty": faulty, "false": false, "true": true},
        parts=[
            numbers(
                "joint",
                r"$P(A,\omega_1)$ and $P(A,\omega_2)$",
                joint,
                {"These are conditional probabilities. Multiply each by its prior.": conditionals},
            ),
            numbers(
                "alarm",
                "$P(A)$",
                alarm,
                {"Add the joint probabilities, and not the conditional ones.": conditionals.sum()},
            ),
            numbers(
                "error",
                "the error rate of the rule",
                joint[0] + missed,
                {
                    "A faulty part with no alarm is an error too.": joint[0],
                    "Multiply the error rate of each class by its prior.": (100 + false - true)
                    / 100,
                },
            ),
        ],
        hints=[
            "Imagine 10,000 parts. Count the good and the faulty ones, with and without an alarm."
        ],
        steps=[
            "Multiply each conditional probability by its prior: "
            rf"$P(A,\omega_1)={good}$ and $P(A,\omega_2)={bad}$.",
            f"By the law of total probability, $P(A)={total(joint)}={num(alarm)}$.",
            "The rule is wrong on good parts with an alarm, and on faulty parts with none. The "
            "second kind has the probability "
            rf"${num(1 - conditionals[1])}\times{num(priors[1])}={num(missed)}$. "
            f"So the error rate is ${total([joint[0], missed])}={num(joint[0] + missed)}$.",
        ],
    )


SITUATIONS = [
    Situation(
        "A classifier has a training error of 1% and a test error of 25%. "
        "What is the most probable cause?",
        "Over-fitting.",
        "It has learnt the noise in its training set, so it does much worse on new samples.",
        {
            "Under-fitting.": "Then the training error would be high too.",
            "The classifier is not flexible enough.": "It is flexible enough to fit almost every "
            "training sample.",
            "The training set is too large.": "More training samples bring the two errors closer "
            "together.",
        },
    ),
    Situation(
        "A line has an error of about 30% on a large training set, and on the test set. "
        "A curve has about 5% on both. What is wrong with the line?",
        "It under-fits.",
        "It is too simple for the true boundary, so it makes many errors on both sets.",
        {
            "It over-fits.": "Then its training error would be much lower than its test error.",
            "It needs more training samples.": "More samples cannot make a line bend.",
            "Its features say nothing about the class.": "The curve does well with the same "
            "features.",
        },
    ),
    Situation(
        "A student tries 50 classifiers, and reports the lowest of their 50 test errors. "
        "What do we expect of the chosen classifier on new samples?",
        "A higher error than the reported one.",
        "The test set helped to choose the classifier. "
        "The winner was probably also lucky on that set.",
        {
            "A lower error than the reported one.": "The lowest of many uncertain numbers is "
            "usually too low.",
            "The reported error, because the test set was not used for training.": "Choosing among "
            "classifiers is also a kind of training.",
            "Its training error.": "A training error is usually too low.",
        },
        section="Where it fails",
    ),
    Situation(
        "We must choose the degree of a polynomial, and then report a fair error rate. "
        "On which samples do we compare the degrees?",
        "On a validation set.",
        "The training set fits the weights, the validation set chooses the degree, "
        "and the test set only measures.",
        {
            "On the training set.": "The training error prefers high degrees, "
            "even when they over-fit.",
            "On the test set.": "Then the test error is no longer fair.",
            "On all the samples together.": "Then no new samples remain for the test.",
        },
        section="Where it fails",
    ),
    Situation(
        "Which of these tasks is unsupervised?",
        "Dividing customers into groups of similar ones, with no groups given.",
        "No sample has a label, so this is clustering.",
        {
            "Learning to find spam from emails that users have marked.": "The marks are labels.",
            "Choosing a threshold with the fewest training errors.": "We need labels to count "
            "errors.",
            "Learning to read digits from pictures whose digits are known.": "The known digits are "
            "labels.",
        },
        section="Learning without labels",
    ),
    Situation(
        "A system turns the cleaned picture of a leaf into two numbers: its area and its width. "
        "Which stage is this?",
        "Feature extraction.",
        "This stage makes a few measurements, from which the classifier decides.",
        {
            "Sensing.": "Sensing made the picture.",
            "Preprocessing.": "Preprocessing cleaned the picture.",
            "Classification.": "The output of classification is a class.",
        },
        section="From a camera to a decision",
    ),
    Situation(
        "A classifier is right on 94% of a test set. In this set, "
        "95% of the samples are in one class. What can we say?",
        "A rule that uses no feature has fewer errors on this set.",
        "Always deciding the most common class is right on 95% of the samples.",
        {
            "It is right on 94% of each class.": "It may be wrong on every sample of the rare "
            "class.",
            "It must have over-fitted.": "We do not know its training error.",
            "Its features must be good.": "Compare it with always deciding the most common class.",
        },
        section="Testing on new samples",
    ),
]


@kind("Training, testing and over-fitting", section="Over-fitting", minutes=2, concept=True)
def first_ideas_of_learning(rng: Generator) -> Problem:
    hint = "Ask what goes in, what comes out, and which samples and labels were used."
    return situation_problem(rng, SITUATIONS, hint, asks="the right answer")
