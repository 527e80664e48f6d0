"""Problems on lecture 14."""

from itertools import combinations

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix, Vector
from patrec.lectures import feature_selection as lecture
from patrec.lectures.decision_trees import entropy
from patrec.lectures.feature_selection import Criterion, Subset
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, is_tidy, kind, pick, require
from patrec.practice.parts import members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import (
    decimal,
    factor,
    in_words,
    linear,
    listed,
    mat,
    num,
    points,
    table,
    total,
    vec,
)

EVERY: Subset = (0, 1, 2, 3)
NAMING = "A subset is named by its features, so 13 means features 1 and 3."


def named(subset: Subset) -> int:
    return int("".join(str(j + 1) for j in subset))


def features(subset: Subset) -> list[int]:
    return [j + 1 for j in subset]


def determinant(S: Matrix) -> str:
    """The working for a symmetric 2 × 2 matrix."""
    return rf"{num(S[0, 0])}\times{num(S[1, 1])}-{num(S[0, 1] ** 2)}={num(np.linalg.det(S))}"


@kind(
    "Scatter criteria for three classes",
    section="Separability by distance",
    minutes=14,
    boxes=["14.1"],
)
def scatter_criteria_scores(rng: Generator) -> Problem:
    gaps, offsets = rng.integers(-2, 3, size=(3, 2)), rng.integers(-1, 2, size=(3, 2))
    gaps[2] = -gaps[0] - gaps[1]
    require(offsets.any(axis=1).all() and gaps.any(axis=1).all() and abs(gaps).max() <= 3)
    m = rng.integers(1, 5, size=2)
    X = np.array(
        [m + gap + sign * offset for gap, offset in zip(gaps, offsets) for sign in (-1, 1)]
    )
    S_w, S_b = lecture.scatter_matrices(X, np.repeat([1, 2, 3], 2))
    require(len(np.unique(X, axis=0)) == 6 and np.linalg.det(S_w) > 1)
    require(S_w[0, 1] and (S_w + S_b)[0, 1])
    J1, J2, J3 = lecture.scatter_scores(S_w, S_b)
    size = np.linalg.det(S_w)
    adjugate = size * np.linalg.inv(S_w)
    rows = [
        [rf"$\omega_{i + 1}$", m + gaps[i], rf"$\pm{vec(offsets[i])}$", gaps[i]] for i in range(3)
    ]

    def doubled(vectors: Matrix) -> str:
        return "+".join(f"2{mat(np.outer(v, v))}" for v in vectors)

    return Problem(
        text=(
            rf"Class $\omega_1$ has the samples {points(X[:2])}, $\omega_2$ has {points(X[2:4])},"
            rf" and $\omega_3$ has {points(X[4:])}. Find the scatter matrices as sums, not weighted"
            r" by the priors: in $S_b$, each class counts once for each of its samples. Then find"
            r" three scores."
        ),
        given={"X": X},
        parts=[
            numbers(
                "S_w",
                "$S_w$",
                S_w,
                {
                    "Add up the terms; do not divide by the number of samples.": S_w / 6,
                    "Each class has two samples, and each gives a term.": S_w / 2,
                },
            ),
            numbers(
                "S_b",
                "$S_b$",
                S_b,
                {
                    "Multiply each term by the size of its class, $n_i=2$.": S_b / 2,
                    "Weight each term by $n_i$, and not by the prior.": S_b / 6,
                },
            ),
            numbers(
                "J1",
                r"$J_1=\operatorname{tr}S_b/\operatorname{tr}S_w$",
                J1,
                {"$S_b$ goes on top.": 1 / J1},
            ),
            numbers(
                "J2",
                r"$J_2=\operatorname{tr}(S_w^{-1}S_b)$",
                J2,
                {
                    "Use the whole inverse of $S_w$, and not only its diagonal.": (
                        (S_b.diagonal() / S_w.diagonal()).sum()
                    ),
                    "The inverse needs a division by the determinant.": J2 * size,
                },
            ),
            numbers(
                "J3",
                r"$J_3=\lvert S_w+S_b\rvert/\lvert S_w\rvert$",
                J3,
                {"Add $S_w$ to $S_b$ before you take the determinant.": np.linalg.det(S_b) / size},
            ),
        ],
        hints=[
            "Find the three class means, and the mean $m$ of all six samples.",
            r"$S_w$ adds up $(x-m_i)(x-m_i)^\top$. $S_b$ adds up $n_i(m_i-m)(m_i-m)^\top$.",
        ],
        steps=[
            f"The mean of all the samples is $m={vec(m)}$."
            + table(["Class", "$m_i$", "$x-m_i$", "$m_i-m$"], rows),
            f"The two samples of a class give equal terms, so $S_w={doubled(offsets)}={mat(S_w)}$.",
            f"Each $n_i$ is 2, so $S_b={doubled(gaps)}={mat(S_b)}$.",
            f"$J_1=({total(S_b.diagonal())})/({total(S_w.diagonal())})={num(J1)}$.",
            (
                rf"$\lvert S_w\rvert={determinant(S_w)}$. So"
                rf" $S_w^{{-1}}S_b=\frac1{{{num(size)}}}{mat(adjugate)}S_b="
                rf"\frac1{{{num(size)}}}{mat(adjugate @ S_b)}$."
                rf" Its trace is $J_2={num(J2)}$."
            ),
            (
                rf"$\lvert S_w+S_b\rvert={determinant(S_w + S_b)}$. Dividing by ${num(size)}$ gives"
                rf" $J_3={num(J3)}$."
            ),
        ],
    )


@kind(
    "The Bhattacharyya distance and the divergence",
    section="Separability by distribution",
    minutes=7,
)
def bhattacharyya_and_divergence(rng: Generator) -> Problem:
    means, variances = (
        distinct_points(rng, 2, 1, -2, 4),
        rng.choice([1, 2, 4, 5, 8], 2, replace=False),
    )
    P = pick(rng, [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8])
    first, second = zip(means, variances.reshape(2, 1, 1))
    J_B, J_D = lecture.chernoff(first, second), lecture.divergence(first, second)
    require(J_B < 2)
    (a, b), delta2, average = variances, np.ptp(means) ** 2, variances.mean()
    by_means, by_shape = delta2 / (8 * average), np.log(average / np.sqrt(a * b)) / 2
    bound = np.sqrt(P * (1 - P)) * np.exp(-J_B)
    require(bound < min(P, 1 - P))  # or the priors alone would give a better bound
    return Problem(
        text=(
            rf"Two normal classes have one feature. Class $\omega_1$ has the mean ${means[0, 0]}$,"
            rf" the variance ${a}$ and the prior ${P}$. Class $\omega_2$ has the mean"
            rf" ${means[1, 0]}$ and the variance ${b}$. Use natural logarithms."
        ),
        given={"means": means[:, 0], "variances": variances, "P": P},
        parts=[
            numbers(
                "J_B",
                "the Bhattacharyya distance",
                J_B,
                {
                    "The variances differ, so add the term for shape.": by_means,
                    r"The logarithm has the factor $\frac12$.": by_means + 2 * by_shape,
                },
            ),
            numbers(
                "bound",
                "its bound on the Bayes error",
                bound,
                {
                    r"Multiply by $\sqrt{P_1P_2}$.": np.exp(-J_B),
                    "Take the square root of $P_1P_2$.": P * (1 - P) * np.exp(-J_B),
                },
            ),
            numbers(
                "J_D",
                r"the divergence, $\int(p_1-p_2)\ln(p_1/p_2)\,dx$",
                J_D,
                {"Subtract the number of features, $d=1$.": J_D + 1},
            ),
        ],
        hints=[
            (
                r"Let $\delta$ be the difference of the means, and $\Sigma$ the average of the"
                r" variances. Then"
                r" $J_B=\delta^2/(8\Sigma)+\frac12\ln\bigl(\Sigma/\sqrt{\Sigma_1\Sigma_2}\bigr)$."
            ),
            r"$J_D=\frac12\delta^2(1/\Sigma_1+1/\Sigma_2)+\frac12(\Sigma_2/\Sigma_1+\Sigma_1/\Sigma_2)-1$.",
        ],
        steps=[
            rf"Here $\delta^2={delta2}$, and the average variance is $\Sigma={num(average)}$.",
            rf"$J_B=\frac{{{delta2}}}{{8\times{num(average)}}}+\frac12\ln\frac{{{num(average)}}}{{\sqrt{{{a}\times{b}}}}}={decimal(by_means)}+{decimal(by_shape)}={num(J_B)}$.",
            rf"The bound is $\sqrt{{{P}\times{num(1 - P)}}}\,e^{{-{num(J_B)}}}={num(bound)}$.",
            rf"$J_D=\frac{{{delta2}}}2\bigl(\frac1{a}+\frac1{b}\bigr)+\frac12\bigl(\frac{b}{a}+\frac{a}{b}\bigr)-1={num(J_D)}$.",
        ],
    )


@kind("The mutual information of a feature", section="Separability by entropy", minutes=7)
def mutual_information_of_a_feature(rng: Generator) -> Problem:
    share, first = int(rng.integers(2, 9)) / 10, rng.choice(np.arange(1, 10), 2, replace=False) / 10
    require(np.ptp(first) > 0.25)
    shares, q = np.array([share, 1 - share]), np.column_stack([first, 1 - first])
    priors, doubts = shares @ q, entropy(q)
    before, after = entropy(priors), shares @ doubts

    def working(p: Vector) -> str:
        return "".join(rf"-{num(each)}\log_2{num(each)}" for each in p) + f"={num(entropy(p))}"

    def weighted(values: Vector) -> str:
        return "+".join(rf"{num(s)}\times{num(value)}" for s, value in zip(shares, values))

    return Problem(
        text=(
            rf"A feature has the value A with probability ${share}$, and otherwise the value B. The"
            rf" posteriors of $\omega_1$ and $\omega_2$ are ${vec(q[0])}$ at A, and ${vec(q[1])}$"
            r" at B. Find the mutual information between the feature and the class, in bits. Use"
            r" $\log_2p=\ln p/\ln2$, and keep four decimals."
        ),
        given={"shares": shares, "q": q},
        parts=[
            numbers(
                "prior",
                r"the prior $P(\omega_1)$",
                priors[0],
                {"Weight A and B by their probabilities.": first.mean()},
            ),
            numbers(
                "J_H",
                "the mutual information",
                before - after,
                {
                    "That entropy remains. Subtract it from that of the priors.": after,
                    "Use logarithms to base 2.": (before - after) * np.log(2),
                },
            ),
        ],
        hints=[
            "A prior is the average of the posteriors.",
            "Subtract the average entropy of the posteriors from the entropy of the priors.",
        ],
        steps=[
            (
                rf"$P(\omega_1)={weighted(first)}={num(priors[0])}$. The entropy of the priors is"
                rf" ${working(priors)}$."
            ),
            (
                f"The entropy is ${working(q[0])}$ at A, and ${working(q[1])}$ at B. The average is"
                f" ${weighted(doubts)}={num(after)}$."
            ),
            f"$J_H={num(before)}-{num(after)}={num(before - after)}$ bits.",
        ],
    )


def monotone_scores(rng: Generator) -> dict[Subset, float]:
    """A score for each subset of four features. Subsets of the same size never tie."""
    scores: dict[Subset, float] = {(): 0}
    for size in range(1, 5):
        taken = set()
        for subset in combinations(EVERY, size):
            score = max(scores[part] for part in combinations(subset, size - 1))
            score += int(rng.integers(1, 9 if size < 3 else 5))
            while score in taken:
                score += 1
            taken.add(score)
            scores[subset] = score
    return scores


def score_table(J: Criterion, *sizes: int) -> str:
    subsets = [subset for size in sizes for subset in combinations(EVERY, size)]
    return table(["Subset", *map(named, subsets)], [["$J$", *map(J, subsets)]])


def walk(J: Criterion, subset: Subset, moves: list[str]) -> str:
    """A table of forward and backward steps, with the candidates of each."""
    rows = []
    for move in moves:
        if move == "add":
            candidates = [tuple(sorted([*subset, j])) for j in lecture.without(EVERY, subset)]
            subset = lecture.forward_step(J, 4, subset)
        else:
            candidates = [lecture.without(subset, [j]) for j in subset]
            subset = lecture.backward_step(J, subset)
        rows.append([move, ", ".join(f"{named(c)} ({J(c)})" for c in candidates), named(subset)])
    return table(["Step", "Candidates, with their scores", "Chosen"], rows)


@kind("Forward and backward selection", section="Searching step by step", minutes=8, boxes=["14.2"])
def sequential_searches(rng: Generator) -> Problem:
    scores = monotone_scores(rng)
    J = scores.__getitem__
    single, best = lecture.best_single(J, 4, 2), lecture.exhaustive(J, 4, 2)
    forward, backward = lecture.forward(J, 4, 2), lecture.backward(J, 4, 2)
    require(forward != backward)
    plus = lecture.plus_l_take_away_r(J, 4, 2, plus=2, take_away=1)
    unreached = {"That is the best pair, but this search does not reach it.": features(best)}
    alone = {
        "Those are the two best single features. Score the features together.": features(single)
    }
    return Problem(
        text=(
            "Choose two of four features by the criterion below."
            f" {NAMING}{score_table(J, 1, 2, 3, 4)}Give the two features that each search chooses."
            " Plus-$l$ take-away-$r$ starts with no features, and stops when a whole round ends"
            " with two."
        ),
        given={"scores": scores},
        parts=[
            members(
                "forward", "by sequential forward selection", features(forward), unreached | alone
            ),
            members(
                "backward",
                "by sequential backward selection",
                features(backward),
                unreached | alone,
            ),
            members(
                "plus",
                "by plus-$l$ take-away-$r$, with $l=2$ and $r=1$",
                features(plus),
                {"Go on until a whole round ends with two.": features(forward)} | unreached,
            ),
        ],
        hints=[
            (
                "At each step, list the subsets that one addition or one removal can give. Take the"
                " largest $J$."
            ),
            "A round of plus 2, take away 1 gains one feature, so you need two rounds.",
        ],
        steps=[
            (
                f"Forward selection starts with no features.{walk(J, (), ['add'] * 2)}It chooses"
                f" features {in_words(features(forward))}."
            ),
            (
                f"Backward selection starts from 1234.{walk(J, EVERY, ['remove'] * 2)}It chooses"
                f" features {in_words(features(backward))}."
            ),
            (
                "Plus 2, take away 1 needs two"
                f" rounds.{walk(J, (), ['add', 'add', 'remove'] * 2)}It chooses features"
                f" {in_words(features(plus))}."
            ),
        ],
    )


def tree_table(J: Criterion, visits: list[tuple[Subset, float, bool]]) -> str:
    """Each visited node of branch and bound, with its list and what is done there."""
    lists, rows, bound = {EVERY: EVERY}, [], 0.0
    for subset, score, cut in visits:
        if cut:
            action = f"cut, because the bound is {bound}"
        elif len(subset) == 2:
            action, bound = f"a leaf: the bound becomes {score}", score
        else:
            children = dict(lecture.branches(J, subset, lists[subset], 2))
            lists |= children
            action = f"go down to {', then '.join(str(named(child)) for child in children)}"
        rows.append(
            [
                named(subset),
                ", ".join(map(str, features(lists[subset]))) if len(subset) > 2 else "",
                score,
                action,
            ]
        )
    return table(["Node", "Its list, before sorting", "$J$", "Action"], rows)


@kind(
    "Branch and bound for two of four features",
    section="Branch and bound",
    minutes=10,
    boxes=["14.3"],
)
def branch_and_bound_tree(rng: Generator) -> Problem:
    scores = monotone_scores(rng)
    J = scores.__getitem__
    visits = lecture.explore(J, 4, 2)
    leaves = [subset for subset, _, _ in visits if len(subset) == 2]
    require(any(cut and len(subset) == 3 for subset, _, cut in visits) and len(leaves) > 1)
    left = [J(lecture.without(EVERY, [j])) for j in EVERY]
    order, best = np.argsort(left) + 1, lecture.branch_and_bound(J, 4, 2)
    cuts = [named(subset) for subset, _, cut in visits if cut and len(subset) == 3]
    return Problem(
        text=(
            f"Choose two of four features by branch and bound. {NAMING}{score_table(J, 2, 3, 4)}The"
            " root may remove any feature. A node that must lose $r$ more features sorts its list"
            " as $f_1,\\dots,f_t$, by the score after removing each one, lowest first. It visits"
            " the children that remove $f_{t-r+1},\\dots,f_1$, in that order. The child that"
            " removes $f_i$ has the list $f_{i+1},\\dots,f_t$. Cut a node if its score is at"
            " most the bound."
        ),
        given={"scores": scores},
        parts=[
            numbers(
                "order",
                "the sorted list of the root",
                order,
                {"Put first the feature whose removal leaves the *lowest* score.": order[::-1]},
                within=0,
            ),
            numbers(
                "bound",
                "the bound after the first leaf",
                J(leaves[0]),
                {"That is the final bound. Start by removing $f_3$.": J(best)},
                within=0,
            ),
            members(
                "cut",
                "the names of the nodes with three features that are cut",
                cuts,
                {
                    "The child that removes $f_4$ is not in the tree.": [
                        *cuts,
                        named(lecture.without(EVERY, [order[3] - 1])),
                    ]
                },
            ),
            members(
                "best",
                "the two features that are chosen",
                features(best),
                {"That is the first leaf. A later one is better.": features(leaves[0])},
            ),
        ],
        hints=[
            "The root has $t=4$ and $r=2$. Its children remove $f_3$, then $f_2$, then $f_1$.",
            (
                "The bound is the best score of a *leaf* so far. Finish one branch before you start"
                " the next."
            ),
        ],
        steps=[
            (
                f"Removing feature 1, 2, 3 or 4 leaves the scores ${listed(left)}$. So the sorted"
                f" list is ${listed(order)}$."
            ),
            f"Visit the nodes in this order.{tree_table(J, visits)}",
            (
                f"The first bound was {J(leaves[0])}. Among the nodes with three features, we cut"
                f" {in_words(cuts)}. The best subset is {named(best)}, with $J={J(best)}$."
            ),
        ],
    )


def written(bits: Vector) -> str:
    return "".join(map(str, bits))


@kind(
    "One generation of a genetic algorithm",
    section="The genetic algorithm",
    minutes=8,
    boxes=["14.4"],
)
def genetic_generation(rng: Generator) -> Problem:
    strings, fitness = (
        distinct_points(rng, 4, 5, 0, 1),
        1 + rng.multinomial(pick(rng, [6, 16]), [0.25] * 4),
    )
    u, cuts = rng.choice(np.arange(1, 100, 2), 4, replace=False) / 100, rng.integers(1, 5, size=2)
    totals, child, bit = fitness.cumsum() / fitness.sum(), rng.integers(4), rng.integers(5)
    require(strings.any(axis=1).all() and abs(u[:, None] - totals).min() > 0.005)
    mutates = np.zeros((4, 5), dtype=bool)
    crossed = lecture.generation(strings, fitness, u, cuts, mutates)
    mutates[child, bit] = True
    parents, children = (
        lecture.roulette(fitness, u),
        lecture.generation(strings, fitness, u, cuts, mutates),
    )
    require(children.any(axis=1).all())
    for i in (0, 2):  # each crossover makes new strings
        require(all((crossed[i] != strings[parent]).any() for parent in parents[i : i + 2]))
    split = [
        f"{written(s[:c])} · {written(s[c:])}" for s, c in zip(strings[parents], cuts.repeat(2))
    ]
    population = table(
        ["Number", "String", "Fitness"], zip(range(1, 5), map(written, strings), fitness)
    )
    return Problem(
        text=(
            f"Make one generation from these strings.{population}Select four parents by roulette"
            f" wheel, with the random numbers ${listed(u)}$. Each picks the first string whose"
            f" running total of probability is above it. Cut parents 1 and 2 after bit {cuts[0]},"
            f" and parents 3 and 4 after bit {cuts[1]}. Child $i$ keeps the left part of parent"
            f" $i$. Then only bit {bit + 1} of child {child + 1} mutates. Count bits from the left."
        ),
        given={
            "strings": strings,
            "fitness": fitness,
            "u": u,
            "cuts": cuts,
            "mutation": (child, bit),
        },
        parts=[
            numbers(
                "parents",
                "the numbers of the four selected strings, in order",
                parents + 1,
                {
                    "A string's probability depends on its fitness.": (
                        lecture.roulette(np.ones(4), u) + 1
                    )
                },
                within=0,
            ),
            numbers(
                "children",
                "the bits of the four new strings, in order",
                children,
                {
                    "You forgot the mutation.": crossed,
                    "You forgot the crossover.": strings[parents] ^ mutates,
                },
                within=0,
            ),
        ],
        hints=[
            "Divide each fitness by the sum, and write the running totals.",
            "A string can be selected more than once.",
        ],
        steps=[
            (
                f"The fitness adds up to {fitness.sum()}. So the probabilities are"
                f" ${listed(fitness / fitness.sum())}$, and the running totals are"
                f" ${listed(totals)}$."
            ),
            "Select the parents, and exchange the right parts in each pair."
            + table(
                ["Random number", "String selected", "Parent, cut", "After crossover"],
                zip(u, parents + 1, split, map(written, crossed)),
            ),
            (
                f"Mutation changes {written(crossed[child])} to {written(children[child])}. The new"
                f" strings are {in_words(map(written, children))}."
            ),
        ],
    )


def lasso_working(X: Matrix, y: Vector, lam: float, before: Vector, after: Vector) -> str:
    """One round of the lasso with two features, in words."""
    products, sentences = X.T @ X, []
    for j, other in enumerate([before[1], after[0]]):
        rho = X[:, j] @ y - products[0, 1] * other
        soft = num(lecture.soft_threshold(rho, lam))
        sentences.append(
            rf"For $w_{j + 1}$,"
            rf" $\rho={num(X[:, j] @ y)}-{factor(products[0, 1])}\times{factor(other)}"
            f"={num(rho)}$. "
            f"Soft thresholding gives ${soft}$, so"
            f" $w_{j + 1}={soft}/{products[j, j]}={num(after[j])}$."
        )
    return " ".join(sentences)


@kind(
    "Two rounds of the lasso", section="Embedded selection and the lasso", minutes=9, boxes=["14.5"]
)
def lasso_two_rounds(rng: Generator) -> Problem:
    X, y = rng.integers(-2, 3, size=(4, 2)), np.array([1, 1, -1, -1])
    X[3] = -X[:3].sum(axis=0)  # each feature has the mean 0
    lam, rho, products = int(rng.integers(1, 4)), X.T @ y, X.T @ X
    require(abs(X).max() <= 3 and products[0, 1] and abs(rho).min() > lam)
    require(np.linalg.det(products) > 1)
    zero = np.zeros(2)
    first = lecture.lasso_round(X, y, lam, zero)
    second = lecture.lasso_round(X, y, lam, first)
    require(is_tidy(first, 200) and first.all() and (abs(second) > 0.05)[second != 0].all())
    other = [linear([rho[j], -products[0, 1]], ["", f"w_{2 - j}"]) for j in (0, 1)]
    return Problem(
        text=(
            rf"Four samples have the targets $y={vec(y)}$. Their feature columns, used without"
            rf" scaling, are $v_1={vec(X[:, 0])}$ and $v_2={vec(X[:, 1])}$. The lasso minimises"
            r" $\frac12\lVert y-w_1v_1-w_2v_2\rVert^2+\lambda(\lvert w_1\rvert+\lvert w_2\rvert)$,"
            rf" with $\lambda={lam}$. Start from $w=(0,0)$, and make two rounds. In each, improve"
            r" $w_1$ and then $w_2$."
        ),
        given={"X": X, "y": y, "lam": lam},
        parts=[
            numbers(
                "first",
                "$w$ after round 1",
                first,
                {
                    "Use the new $w_1$ when you compute $w_2$.": (
                        [lecture.soft_threshold(r, lam) for r in rho] / products.diagonal()
                    ),
                    r"Move $\rho$ towards 0 by $\lambda$.": lecture.lasso_round(X, y, 0, zero),
                },
            ),
            numbers(
                "second",
                "$w$ after round 2",
                second,
                {"These are the weights after one round.": first},
            ),
            numbers(
                "least",
                r"the smallest $\lambda$ for which both weights would stay 0",
                abs(rho).max(),
                {
                    r"$\lambda$ must reach the *larger* of the two $\lvert\rho\rvert$.": (
                        abs(rho).min()
                    )
                },
            ),
        ],
        hints=[
            (
                r"First compute $v_1^\top y$, $v_2^\top y$, $v_1^\top v_1$, $v_2^\top v_2$ and"
                r" $v_1^\top v_2$."
            ),
            (
                r"For $w_1$, $\rho=v_1^\top y-w_2\,v_1^\top v_2$. Then"
                r" $w_1=\operatorname{soft}(\rho,\lambda)/(v_1^\top v_1)$."
            ),
        ],
        steps=[
            (
                rf"We need $v_1^\top y={rho[0]}$, $v_2^\top y={rho[1]}$, $v_1^\top"
                rf" v_1={products[0, 0]}$, $v_2^\top v_2={products[1, 1]}$ and $v_1^\top"
                rf" v_2={products[0, 1]}$. So $\rho={other[0]}$ for $w_1$, and $\rho={other[1]}$"
                r" for $w_2$."
            ),
            f"Round 1. {lasso_working(X, y, lam, zero, first)}",
            f"Round 2. {lasso_working(X, y, lam, first, second)}",
            (
                rf"At $w=(0,0)$ the two $\lvert\rho\rvert$ are ${listed(abs(rho))}$. Both weights"
                rf" stay 0 when $\lambda\ge{abs(rho).max()}$."
            ),
        ],
    )


@kind("Steps of simulated annealing", section="Simulated annealing", minutes=5, boxes=["14.6"])
def annealing_walk(rng: Generator) -> Problem:
    subsets: list[Subset] = [(0, int(j)) for j in rng.permutation(np.arange(1, 5))]
    scores = dict(zip(subsets, rng.choice(np.arange(5, 13), 4, replace=False).tolist()))
    J, temperatures = scores.__getitem__, pick(rng, [(4, 2, 1), (5, 4, 2), (3, 2, 1)])
    u, path, rows, chances = rng.integers(1, 10, size=3) / 10, subsets[:1], [], []
    for proposal, T, number in zip(subsets[1:], temperatures, u):
        change = J(proposal) - J(path[-1])
        chances.append(min(np.exp(change / T), 1))
        require(abs(chances[-1] - number) > 0.03)
        path.append(lecture.annealing_step(J, path[-1], proposal, T, number))
        chance = chances[-1] if change < 0 else "not needed"
        rows.append(
            [
                T,
                named(path[-2]),
                f"${J(proposal)}-{J(path[-2])}={change}$",
                chance,
                number,
                "yes" if path[-1] == proposal else "no",
            ]
        )
    require(chances[0] < 1 and len(set(path)) in (2, 3))
    names, greedy = list(map(named, path[1:])), [named(max(subsets[:i], key=J)) for i in (2, 3, 4)]
    plan = table(
        ["Step", "$T$", "Proposal", "Its $J$", "Random number $u$"],
        zip((1, 2, 3), temperatures, map(named, subsets[1:]), map(J, subsets[1:]), u),
    )
    return Problem(
        text=(
            f"Simulated annealing looks for a subset with a large $J$. {NAMING} It starts from the"
            f" subset {named(path[0])}, with $J={J(path[0])}$.{plan}A worse proposal is accepted if"
            " $u$ is below its probability of acceptance."
        ),
        given={
            "names": list(map(named, subsets)),
            "scores": list(map(J, subsets)),
            "T": temperatures,
            "u": u,
        },
        parts=[
            numbers(
                "chance",
                "the probability of accepting the first proposal",
                chances[0],
                {
                    r"Divide $\Delta$ by $T$.": chances[0] ** temperatures[0],
                    r"$\Delta$ is the new score minus the old, so it is negative here.": (
                        1 / chances[0]
                    ),
                },
            ),
            numbers(
                "walk",
                "the name of the current subset after each step",
                names,
                {
                    "A worse subset is sometimes accepted.": greedy,
                    "A rejected proposal leaves the current subset unchanged.": list(
                        map(named, subsets[1:])
                    ),
                },
                within=0,
            ),
        ],
        hints=[
            r"$\Delta$ is the score of the proposal minus that of the *current* subset.",
            r"Accept if $\Delta\ge0$, or if $u<e^{\Delta/T}$.",
        ],
        steps=[
            (
                rf"In step 1, $\Delta={J(subsets[1]) - J(subsets[0])}$. The probability of"
                rf" acceptance is $e^{{\Delta/T}}={num(chances[0])}$."
            ),
            r"Accept if $\Delta\ge0$, or if $u<e^{\Delta/T}$."
            + table(["$T$", "Current", r"$\Delta$", r"$e^{\Delta/T}$", "$u$", "Accept?"], rows),
            f"The current subsets after the three steps are {in_words(names)}.",
        ],
    )


SITUATIONS = [
    Situation(
        (
            "A study has 50 patients and 2,000 features. It selects ten features from all the"
            " patients. Cross-validation with these ten then gives 90%. What can we say?"
        ),
        "The 90% may be far too high, even if every feature is noise.",
        (
            "The test patients helped to choose the features. Select again in each split, from its"
            " training set alone."
        ),
        {
            "The 90% is fair, because it comes from cross-validation.": (
                "The selection has already seen every test patient."
            ),
            "At least one of the ten features must be useful.": (
                "Among 2,000 noisy features, some match the labels by chance."
            ),
            "Leave-one-out with the same ten features would be fair.": (
                "The left-out patient still helped to select them."
            ),
        },
    ),
    Situation(
        (
            "We score each subset by the validation accuracy of 5-NN, and search by branch and"
            " bound. What is true?"
        ),
        "This is a wrapper, and it may miss the best subset.",
        (
            "A score from a classifier makes a wrapper. Removing a feature can raise the accuracy,"
            " so a cut may be wrong."
        ),
        {
            "This is a wrapper, and it always finds the best subset.": (
                "That needs a monotone criterion, and accuracy is not monotone."
            ),
            "This is a filter, and it may miss the best subset.": "A filter uses no classifier.",
            "This is an embedded method.": "5-NN does not select features while it trains.",
        },
    ),
    Situation(
        (
            "Two normal classes have the same mean, but very different covariances. Which criterion"
            " shows that they differ?"
        ),
        "The Bhattacharyya distance.",
        "It has a term for shape. The scatter criteria see only differences between the means.",
        {
            r"$\operatorname{tr}(S_w^{-1}S_b)$.": "Equal means give $S_b=0$, so this is 0.",
            r"$\lvert S_t\rvert/\lvert S_w\rvert$.": (
                "Equal means give $S_t=S_w$, so this is 1 for any covariances."
            ),
            "None of these.": "One of them compares the whole densities.",
        },
        section="Separability by distribution",
    ),
    Situation(
        "Alone, feature 3 has the lowest score of all the features. What follows?",
        "It may still belong to the best pair.",
        "A feature that is useless alone can show the noise in another feature.",
        {
            "It is not in the best pair.": "The best single features need not make the best pair.",
            "Backward selection removes it first.": (
                "That search scores the features that remain, together."
            ),
            "Forward selection never adds it.": (
                "It is not added first, but it may be added second."
            ),
        },
        section="Searching step by step",
    ),
    Situation(
        (
            r"We change one feature from centimetres to millimetres. What happens to"
            r" $J_1=\operatorname{tr}S_b/\operatorname{tr}S_w$ and"
            r" $J_2=\operatorname{tr}(S_w^{-1}S_b)$?"
        ),
        "$J_1$ may change, and $J_2$ does not.",
        (
            "That feature counts 100 times more in both traces of $J_1$. In $J_2$, the inverse of"
            " $S_w$ cancels the change."
        ),
        {
            "Neither changes.": "$J_1$ adds up the features first, so their units matter.",
            "$J_2$ may change, and $J_1$ does not.": "It is the other way round.",
            "Both grow 100 times.": "$S_w$ changes as well as $S_b$.",
        },
        section="Separability by distance",
    ),
    Situation(
        r"Why does the penalty $\lambda\sum_j\lvert w_j\rvert$ select features?",
        r"A weight becomes exactly 0 when its $\lvert\rho\rvert$ is at most $\lambda$.",
        r"Soft thresholding moves $\rho$ towards 0 by $\lambda$, and stops at 0.",
        {
            "Any penalty on large weights makes some of them exactly 0.": (
                "A squared penalty only makes them smaller."
            ),
            "It tries every subset of the features.": (
                "It trains one model, and searches no subsets."
            ),
            "It removes the features with the smallest variance.": (
                "After standardising, all the variances are equal."
            ),
        },
        section="Embedded selection and the lasso",
    ),
]


@kind("What a selection of features shows", section="Where it fails", minutes=2, concept=True)
def feature_selection_conclusions(rng: Generator) -> Problem:
    hint = "Ask what the criterion measures, and which samples and subsets it has seen."
    return situation_problem(rng, SITUATIONS, hint)
