"""Problems on lecture 17."""

from collections.abc import Iterable
from math import comb
from types import SimpleNamespace

import numpy as np
from numpy.random import Generator

from patrec.arrays import Indices, Matrix, Vector
from patrec.lectures import ensembles
from patrec.lectures.decision_trees import counts_by_value, gini_index, midpoints, yes_no_questions
from patrec.lectures.nearest_neighbours import knn
from patrec.practice.bank.decision_trees import (
    COUNTS,
    FEATURES,
    FRUITS,
    fruit_table,
    gini_working,
    has_a_clear_winner,
)
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import kind, pick, require
from patrec.practice.parts import members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, in_words, listed, num, table, total

CLASSES = np.repeat([0, 1], 3)
NORMALISE = "Divide the new weights by their sum."
NO_HALF = r"Here $\alpha$ has the factor $\frac12$."


def six_samples(rng: Generator) -> tuple[Matrix, str]:
    """Three numbers of each class, which overlap, and a sentence that gives them."""
    values = np.sort(rng.choice(np.arange(1, 21), 6, replace=False))
    first = pick(rng, [[0, 1, 3], [0, 1, 4], [0, 1, 5], [0, 2, 3], [0, 4, 5], [2, 4, 5]])
    x = np.append(values[first], np.delete(values, first))
    return x[:, None], (
        rf"Class $\omega_1$ has the samples {in_words(x[:3])}. "
        rf"Class $\omega_2$ has {in_words(x[3:])}."
    )


def learn_nearest(X: Matrix, y: Indices) -> SimpleNamespace:
    return SimpleNamespace(predict=lambda new: knn(new, X, y, 1))


def nearest_row(X: Matrix, train: Indices, x: float) -> int:
    """The training row that is nearest to x. A tie would make a poor problem."""
    rows = np.unique(train)
    distances = abs(X[rows, 0] - x)
    require((distances == distances.min()).sum() == 1)
    return rows[distances.argmin()]


def testing_table(X: Matrix, splits: list) -> str:
    rows = []
    for train, test in splits:
        near = [nearest_row(X, train, x) for x in X[test, 0]]
        outcomes = [
            rf"${X[i, 0]}\to{X[j, 0]}$, {'right' if CLASSES[i] == CLASSES[j] else 'wrong'}"
            for i, j in zip(test, near)
        ]
        rows.append([f"${listed(np.unique(X[train]))}$", "; ".join(outcomes)])
    return table(["Train on", "Test samples, and their nearest neighbours"], rows)


def three_bags(rng: Generator, X: Matrix) -> tuple[Indices, str]:
    bags = rng.integers(6, size=(3, 6))
    require(all(len(set(rows)) < 6 and len(set(CLASSES[rows])) == 2 for rows in bags))
    rows = [[t + 1, f"${listed(np.sort(X[bag, 0]))}$"] for t, bag in enumerate(bags)]
    return bags, table(["Number", "Bootstrap sample"], rows)


@kind("Cross-validation by hand", section="Estimating the error", minutes=6, boxes=["17.1"])
def three_fold_error(rng: Generator) -> Problem:
    X, samples = six_samples(rng)
    folds = rng.permutation(6).reshape(3, 2)
    splits = [ensembles.split_off(fold, 6) for fold in folds]
    working = testing_table(X, splits)
    counts = [2 * ensembles.error_over_splits(learn_nearest, X, CLASSES, [s]) for s in splits]
    error = ensembles.error_over_splits(learn_nearest, X, CLASSES, splits)
    require(0 < error < 1)
    sets = in_words(rf"$\lbrace {listed(X[fold, 0])}\rbrace$" for fold in folds)
    return Problem(
        text=(
            f"{samples} Estimate the error of the nearest-neighbour rule by cross-validation, "
            f"with the folds {sets}."
        ),
        given={"X": X, "folds": folds},
        parts=[
            numbers(
                "counts",
                "the number of errors in each fold",
                counts,
                {"A test sample is not in the training set, so it cannot find itself.": [0, 0, 0]},
                within=0,
            ),
            numbers(
                "error",
                "the estimated error rate",
                error,
                {"Divide by the number of samples, and not by the number of folds.": 2 * error},
            ),
        ],
        hints=["For each fold, look for neighbours only among the other four samples."],
        steps=[
            f"Test on each fold in turn.{working}",
            f"Add the errors, and divide by the six samples: $({total(counts)})/6={num(error)}$.",
        ],
    )


@kind("The .632 estimate", section="The bootstrap", minutes=8, boxes=["17.2"])
def bootstrap_estimate(rng: Generator) -> Problem:
    X, samples = six_samples(rng)
    bags, drawn = three_bags(rng, X)
    splits = [(rows, ensembles.out_of_bag(rows, 6)) for rows in bags]
    working, tests = testing_table(X, splits), sum(len(test) for _, test in splits)
    oob = ensembles.error_over_splits(learn_nearest, X, CLASSES, splits)
    require(0 < oob < 1)
    estimate, wrong = ensembles.estimate_632(learn_nearest, X, CLASSES, bags), round(oob * tests)
    return Problem(
        text=(
            f"{samples} Here are three bootstrap samples.{drawn}Estimate the error of the "
            "nearest-neighbour rule. Count the out-of-bag tests of all three rounds together."
        ),
        given={"X": X, "bags": bags},
        parts=[
            numbers(
                "oob",
                "the out-of-bag error rate",
                oob,
                {"Divide by the number of out-of-bag tests only.": wrong / 18},
            ),
            numbers(
                "estimate",
                "the .632 estimate",
                estimate,
                {"The weight 0.632 belongs to the out-of-bag error.": 0.368 * oob},
            ),
        ],
        hints=[
            "In each round, test on the samples that were not drawn.",
            "What is the training error of the nearest-neighbour rule?",
        ],
        steps=[
            f"In each round, test on the samples that were not drawn.{working}",
            rf"The fraction of these tests that fail is $E_\text{{oob}}={wrong}/{tests}$.",
            r"Each training sample is its own nearest neighbour, so $E_\text{train}=0$. The "
            rf"estimate is $0.368\times0+0.632\times{num(oob)}={num(estimate)}$.",
        ],
    )


@kind("The error of a majority vote", section="Combining classifiers", minutes=5)
def majority_vote_error(rng: Generator) -> Problem:
    e = rng.integers(1, 10, size=3) / 20
    one_right = np.where(np.eye(3), 1 - e, e)  # in row t, only member t is right
    pairs = one_right.prod(axis=1)
    error = sum(pairs) + e.prod()
    shared = pick(rng, [0.1, 0.2, 0.3, 0.4])
    terms = [comb(5, k) * shared**k * (1 - shared) ** (5 - k) for k in (3, 4, 5)]
    products = "+".join(r"\times".join(map(num, row)) for row in one_right)
    return Problem(
        text=(
            "There are two classes. Three classifiers make their mistakes independently, with the"
            f" error rates {in_words(map(num, e))}. How often is their majority vote wrong? And how"
            f" often is that of five independent classifiers, each with the error rate {shared}?"
        ),
        given={"e": e, "shared": shared},
        parts=[
            numbers(
                "three",
                "the error rate of the vote of three",
                error,
                {
                    "Two wrong members are enough to make the vote wrong.": e.prod(),
                    "The vote is also wrong when all three are wrong.": sum(pairs),
                },
            ),
            numbers(
                "five",
                "the error rate of the vote of five",
                sum(terms),
                {"Three, four or five of them may be wrong.": terms[0]},
            ),
        ],
        hints=["List the ways in which more than half can be wrong, and add their probabilities."],
        steps=[
            (
                f"Exactly two of the three are wrong with probability ${products}="
                f"{decimal(sum(pairs), 6)}$."
            ),
            (
                f"All three are wrong with probability ${decimal(e.prod(), 6)}$. "
                f"The sum is ${num(error)}$."
            ),
            rf"For five, add $\binom5k({shared})^k({num(1 - shared)})^{{5-k}}$ for $k=3,4,5$: "
            f"${'+'.join(decimal(term, 5) for term in terms)}={decimal(sum(terms), 5)}$.",
        ],
    )


@kind("Vote, sum and product", section="Combining classifiers", minutes=6, boxes=["17.3"])
def combining_rules(rng: Generator) -> Problem:
    p, prior = rng.choice([1, 2, 3, 4, 6, 7, 8, 9], 3) / 10, pick(rng, [0.2, 0.4, 0.6, 0.8])
    P, priors = np.column_stack([p, 1 - p]), np.array([prior, 1 - prior])
    scores = [ensembles.vote_rule(P), ensembles.sum_rule(P), ensembles.product_rule(P, priors)]
    decisions = [s.argmax() + 1 for s in scores]
    require(len(set(decisions)) == 2 and all(s.max() > 1.05 * s.min() for s in scores))
    votes, sums, products = scores
    return Problem(
        text=rf"There are two classes, and $P(\omega_1)={prior}$. For one sample, three members "
        rf"give $\omega_1$ the posteriors {in_words(map(num, p))}. Combine them by the vote, by "
        "their plain sum, and by the product rule with the priors.",
        given={"p": p, "prior": prior},
        parts=[
            numbers("sums", r"the sums for $\omega_1$ and $\omega_2$", sums, also=[sums / 3]),
            numbers(
                "products",
                "the two scores of the product rule",
                products,
                {
                    "The priors differ, so divide by $P(\\omega_i)^{T-1}$.": P.prod(axis=0),
                    "With three members, divide by the *square* of the prior.": (
                        P.prod(axis=0) / priors
                    ),
                },
                also=[products / products.sum()],
            ),
            numbers(
                "decisions",
                "the class numbers by the vote, the sum and the product",
                decisions,
                within=0,
            ),
        ],
        hints=[r"First find each member's posterior for $\omega_2$."],
        steps=[
            rf"The posteriors of $\omega_2$ are ${listed(1 - p)}$. The votes are "
            rf"{num(votes[0])} : {num(votes[1])}, so the vote decides $\omega_{decisions[0]}$.",
            f"The sums are ${total(p)}={num(sums[0])}$ and ${total(1 - p)}={num(sums[1])}$. "
            rf"So the sum rule decides $\omega_{decisions[1]}$.",
            f"The products are ${listed(P.prod(axis=0))}$. Divide them by the squared priors, "
            f"${listed(priors**2)}$. This gives ${listed(products)}$, so the product rule decides "
            rf"$\omega_{decisions[2]}$.",
        ],
    )


@kind("The vote of bagged members", section="Bagging", minutes=6, boxes=["17.4"])
def bagged_vote(rng: Generator) -> Problem:
    X, samples = six_samples(rng)
    bags, drawn = three_bags(rng, X)
    new, row = rng.integers(X.min(), X.max()) + 0.5, int(rng.integers(6))
    near = [nearest_row(X, bag, new) for bag in bags]
    voters = [t + 1 for t in range(3) if row not in bags[t]]
    require(len(set(CLASSES[near])) == 2 and 1 <= len(voters) <= 2)
    three = [learn_nearest(X[bag], CLASSES[bag]) for bag in bags]
    votes = ensembles.count_votes(three, [1, 1, 1], np.array([[new]]), 2)[0]
    return Problem(
        text=(
            f"{samples} Each of three members uses the nearest-neighbour rule, on its own bootstrap"
            f" sample.{drawn}Classify $x={new}$ by bagging. Which members would vote on the"
            f" training sample {X[row, 0]}, when we estimate the out-of-bag error?"
        ),
        given={"X": X, "bags": bags, "new": new, "sample": X[row, 0]},
        parts=[
            numbers(
                "votes",
                r"the votes for $\omega_1$ and $\omega_2$",
                votes,
                {"Each member knows only its own bootstrap sample.": 3 * (votes > 1)},
                within=0,
            ),
            members(
                "voters",
                f"the members that vote on the sample {X[row, 0]}",
                voters,
                {"Take the members that have *not* seen it.": {1, 2, 3} - set(voters)},
            ),
        ],
        hints=["Find the nearest sample in each row of the table, and look up its class."],
        steps=[
            (
                f"The three members find the neighbours {in_words(X[near, 0])}. Their classes are "
                f"{in_words(CLASSES[near] + 1)}."
            ),
            f"The votes are {num(votes[0])} : {num(votes[1])}, so bagging decides "
            rf"$\omega_{votes.argmax() + 1}$.",
            f"Only a member that has not seen {X[row, 0]} may vote on it. These members form the "
            rf"set $\lbrace {listed(voters)}\rbrace$.",
        ],
    )


@kind("A root in a random forest", section="Random forests", minutes=9, boxes=["17.5"])
def forest_root(rng: Generator) -> Problem:
    X, y = FRUITS[rng.choice(len(FRUITS), 6, replace=False)], rng.permutation(CLASSES)
    bag = np.sort(rng.integers(6, size=6))
    require(4 <= len(set(bag)) <= 5 and 2 <= y[bag].sum() <= 4)
    require(all(len(set(X[bag, j])) == 2 for j in (1, 2)))
    questions = [yes_no_questions(X[:, j], j, categorical=True)[0] for j in (1, 2)]
    indices = np.array([gini_index(q, X[bag], y[bag]) for q in questions])
    require(has_a_clear_winner(-indices))
    rows = [
        [f"{q.category}?", *gini_working(counts_by_value(q.answer(X[bag, q.feature]), y[bag]))]
        for q in questions
    ]
    best, once = indices.argmin() + 1, np.unique(bag)
    return Problem(
        text=(
            f"A random forest learns from six fruits.{fruit_table(X, y)}One tree's bootstrap sample"
            f" holds the fruits {in_words(bag + 1)}. Its root draws the features size and skin."
            " Which does it ask about?"
        ),
        given={"X": X, "y": y, "bag": bag},
        parts=[
            numbers(
                "indices",
                "the Gini indices of size and of skin",
                indices,
                {
                    "Use the bootstrap sample, and not the whole table.": [
                        gini_index(q, X, y) for q in questions
                    ],
                    "A fruit that was drawn twice counts twice.": [
                        gini_index(q, X[once], y[once]) for q in questions
                    ],
                },
            ),
            numbers(
                "feature",
                "the chosen feature (colour 1, size 2, skin 3)",
                best + 1,
                {"This node did not draw colour.": 1, "A *smaller* index is better.": 4 - best},
                within=0,
            ),
        ],
        hints=["Write out the six rows of the bootstrap sample, with their repeats."],
        steps=[
            f"{COUNTS} Count each fruit as often as it was drawn."
            + table(["Question", "Groups: yes, no", "Gini index"], rows),
            (
                f"The root asks about {FEATURES[best]}, which has the smaller index. It may not ask"
                " about colour, even if that is better."
            ),
        ],
    )


def signs(values: Iterable[int]) -> str:
    return ",".join("{+}" if value > 0 else "{-}" for value in values)


def boosting_round(X: Matrix, y: Vector, D: Vector, h: ensembles.Stump) -> str:
    """The search for the stump h, and the update that follows. Its error must be the only best."""
    thresholds = midpoints(X[:, 0])
    errors = np.array([D[ensembles.Stump(0, t, 1).predict(X) != y].sum() for t in thresholds])
    epsilon, second = np.sort(np.minimum(errors, 1 - errors))[:2]
    require(second - epsilon > 0.01)
    alpha, _, after = ensembles.adaboost_step(D, y, h.predict(X))
    return (
        "These are the errors of the stumps with $+$ on the left. Each opposite stump has 1 minus "
        f"this error.{table(['Threshold', *thresholds], [['Error', *errors]])}The best stump says "
        rf"${signs([h.left])}$ for $x\le{num(h.threshold)}$. So $\varepsilon={num(epsilon)}$, and "
        rf"$\alpha=\frac12\ln{num((1 - epsilon) / epsilon)}={decimal(alpha, 3)}$. Divide the wrong "
        rf"samples' weights by $2\varepsilon$, and the others by $2(1-\varepsilon)$. The weights "
        f"become ${listed(after)}$."
    )


@kind("Two rounds of AdaBoost", section="Boosting", minutes=15, boxes=["17.6"])
def adaboost_rounds(rng: Generator) -> Problem:
    n = pick(rng, [6, 7, 8])
    X = np.sort(rng.choice(np.arange(10), n, replace=False))[:, None]
    y = rng.choice([-1, 1], n)
    require(2 <= np.count_nonzero(np.diff(y)) <= 4)
    stumps, alphas, weights = ensembles.adaboost(ensembles.best_stump, X, y, T=2)
    require(len(stumps) == 2)
    rounds = [boosting_round(X, y, D, h) for D, h in zip(weights, stumps)]
    wrong = [h.predict(X) != y for h in stumps]
    epsilons = np.array([D[rows].sum() for D, rows in zip(weights, wrong)])
    bound = ensembles.training_error_bounds(epsilons)[-1]
    Z = 2 * np.sqrt(epsilons * (1 - epsilons))
    backwards = np.where(wrong[0], epsilons[0], 1 - epsilons[0])
    return Problem(
        text=f"The samples $x={listed(X[:, 0])}$ have the labels ${signs(y)}$. Run two rounds of "
        "AdaBoost. A stump says $+$ on one side of a midpoint between neighbouring samples, and "
        r"$-$ on the other. Use $\alpha=\frac12\ln\frac{1-\varepsilon}\varepsilon$.",
        given={"X": X, "y": y},
        parts=[
            numbers(
                "D",
                "the weights $D_2$ after the first round",
                weights[1],
                {
                    NORMALISE: weights[1] * Z[0],
                    "The wrong samples must gain weight.": backwards / backwards.sum(),
                },
            ),
            numbers(
                "errors",
                r"$\varepsilon_1$ and $\varepsilon_2$",
                epsilons,
                {
                    "Add the weights of the wrong samples. Do not count them.": np.mean(
                        wrong, axis=1
                    )
                },
            ),
            numbers(
                "alphas",
                r"$\alpha_1$ and $\alpha_2$",
                alphas,
                {
                    NO_HALF: 2 * np.array(alphas),
                    "Use the natural logarithm.": np.array(alphas) / np.log(2),
                },
                within=0.015,
            ),
            numbers(
                "bound",
                "the bound $Z_1Z_2$ on the training error",
                bound,
                {r"Each $Z_t$ is *twice* $\sqrt{\varepsilon_t(1-\varepsilon_t)}$.": bound / 4},
            ),
        ],
        hints=[
            "For each midpoint, add the weights of the samples that its stump gets wrong.",
            "After each round, the wrong samples hold exactly half of the weight.",
        ],
        steps=[
            f"Round 1 starts with all weights at $1/{n}$. {rounds[0]}",
            f"Round 2 uses these weights. {rounds[1]}",
            r"Each $Z_t$ is $2\sqrt{\varepsilon_t(1-\varepsilon_t)}$. So the bound is "
            rf"${decimal(Z[0], 3)}\times{decimal(Z[1], 3)}={decimal(bound, 3)}$.",
        ],
    )


def five_weights(rng: Generator) -> Vector:
    return (1 + rng.multinomial(15, rng.dirichlet(np.ones(5)))) / 20


@kind("Resample by weight", section="Members that cannot use weights", minutes=5, boxes=["17.7"])
def resample_by_weight(rng: Generator) -> Problem:
    D, u = five_weights(rng), rng.integers(1, 100, size=5) / 100
    require(np.abs(u[:, None] - D.cumsum()).min() > 0.001)
    rows, wrong = ensembles.resample(D, u), np.sort(rng.choice(5, 2, replace=False))
    epsilon = D[wrong].sum()
    require(epsilon < 0.49 and len(set(rows)) >= 3)
    return Problem(
        text=f"In a round of AdaBoost, samples 1 to 5 have the weights ${listed(D)}$. Draw a "
        f"training set with the random numbers ${listed(u)}$: each takes the first sample whose "
        "running total of weights is above it. The member that learns from this set is wrong on "
        rf"samples {in_words(wrong + 1)}. What is its error $\varepsilon$?",
        given={"D": D, "u": u, "wrong": wrong},
        parts=[
            numbers(
                "drawn",
                "the five samples that are drawn",
                rows + 1,
                {"Number the samples from 1, and take the first total *above* $u$.": rows},
                within=0,
                also=[np.sort(rows + 1)],
            ),
            numbers(
                "error",
                r"$\varepsilon$",
                epsilon,
                {
                    "Use all the samples, and not those drawn.": np.isin(rows, wrong).mean(),
                    "Add the weights of the wrong samples. Do not count them.": 0.4,
                },
            ),
        ],
        hints=["Write down the running totals first. The last one is 1."],
        steps=[
            f"The running totals are ${listed(D.cumsum())}$.",
            f"So the random numbers take the samples {in_words(rows + 1)}.",
            "The error is measured on all the samples, with their weights: "
            rf"$\varepsilon={total(D[wrong])}={num(epsilon)}$.",
        ],
    )


@kind("A round of SAMME", section="Boosting with more than two classes", minutes=6, boxes=["17.8"])
def samme_round(rng: Generator) -> Problem:
    D, c = five_weights(rng), pick(rng, [3, 4, 5])
    wrong = np.isin(range(5), rng.choice(5, 2, replace=False))
    epsilon = D[wrong].sum()
    require(round(20 * epsilon) in (4, 5, 8, 10, 12))
    alpha, after = ensembles.samme_step(D, wrong, c)
    two_classes = ensembles.samme_step(D, wrong, 2)
    raised = np.where(wrong, np.exp(alpha), 1) * D
    return Problem(
        text=f"There are {c} classes. Samples 1 to 5 have the weights ${listed(D)}$. The next "
        f"member is wrong on samples {in_words(np.flatnonzero(wrong) + 1)}. Finish this round of "
        r"SAMME, whose vote has no factor $\frac12$.",
        given={"D": D, "wrong": wrong, "c": c},
        parts=[
            numbers(
                "alpha",
                r"the vote $\alpha$",
                alpha,
                {r"Add $\ln(c-1)$.": two_classes[0], r"Leave out the $\frac12$.": alpha / 2},
            ),
            numbers(
                "D",
                "the new weights",
                after,
                {NORMALISE: raised, r"Use the $\alpha$ that includes $\ln(c-1)$.": two_classes[1]},
            ),
        ],
        hints=[r"The wrong samples are multiplied by $e^\alpha=(c-1)(1-\varepsilon)/\varepsilon$."],
        steps=[
            rf"The error is $\varepsilon={total(D[wrong])}={num(epsilon)}$.",
            rf"So $\alpha=\ln({num(1 - epsilon)}/{num(epsilon)})+\ln{c - 1}"
            rf"=\ln{num(np.exp(alpha))}={decimal(alpha, 3)}$.",
            (
                f"Multiply the wrong samples' weights by ${num(np.exp(alpha))}$. This gives "
                f"${listed(raised)}$. Divide by the sum, ${num(raised.sum())}$: ${listed(after)}$."
            ),
        ],
    )


SITUATIONS = [
    Situation(
        (
            "A deep tree fits its {n} training samples, but does badly on new ones. It changes a"
            " lot when we change a few samples. What is most likely to help?"
        ),
        "Bagging such trees.",
        "The tree has high variance, and a vote of different trees reduces it.",
        {
            "Growing the tree deeper.": "It already follows the accidents of its training set.",
            "A vote of many copies of this tree.": "Copies all make the same mistakes.",
            "AdaBoost with this tree.": "With no training error, AdaBoost stops after one round.",
        },
        section="Bagging",
    ),
    Situation(
        (
            "A stump does badly on both its {n} training samples and new ones, because the boundary"
            " is curved. What is most likely to help?"
        ),
        "Boosting stumps.",
        "The stump has high bias. Boosting makes each new stump repair the earlier ones.",
        {
            "Bagging stumps.": "Bagged stumps mostly make the same mistakes.",
            "Collecting more samples.": "One cut still cannot follow a curve.",
            "Cross-validation.": "That measures the error, but does not lower it.",
        },
    ),
    Situation(
        (
            "AdaBoost has just changed the weights of {n} samples of two classes. What is the error"
            " of the last member on the new weights?"
        ),
        "Exactly one half.",
        "The update gives half of the weight to the samples that this member got wrong.",
        {
            "The same as before.": "The samples that it gets wrong have gained weight.",
            "Smaller than before.": "The wrong samples gain weight, and do not lose it.",
            "Zero.": "The member has not changed, so it is wrong on the same samples.",
        },
        section="Boosting",
    ),
    Situation(
        (
            "We draw a bootstrap sample from {n} different samples. About what fraction of them is "
            "never drawn?"
        ),
        "37%.",
        "A sample is missed with probability $(1-1/n)^n$, which is close to $1/e$.",
        {
            "63%.": "That is the fraction that is drawn at least once.",
            "0%.": "We draw with replacement, so some samples repeat and others are missed.",
            "50%.": "Compute the probability that all $n$ draws miss one sample.",
        },
        section="The bootstrap",
    ),
]


@kind("Bagging or boosting?", section="Where it fails", minutes=2, concept=True)
def ensemble_conclusions(rng: Generator) -> Problem:
    hint = "Think of how each method makes the training sets of its members."
    return situation_problem(rng, SITUATIONS, hint, n=[200, 500, 1000])
