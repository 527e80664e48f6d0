"""Problems on lecture 9. Each one joins or compares methods from lectures 1 to 8."""

import numpy as np
from numpy.random import Generator

from patrec.lectures import bayes_decision, decision_trees, fisher, nearest_neighbours, perceptron
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, is_tidy, kind, pick, require
from patrec.practice.parts import members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import in_words, listed, mat, num, points, table, total, vec

SAMPLES, KNOWN = "Exam problems on six samples", "Exam problems with known probabilities"


@kind("Minimum risk from a vote of neighbours", section=KNOWN, minutes=8)
def risk_from_neighbours(rng: Generator) -> Problem:
    X, new = distinct_points(rng, 8, 2, 0, 6), rng.integers(2, 5, size=2)
    y, losses = np.repeat([0, 1], 4), rng.choice(np.arange(1, 7), 2, replace=False)
    squares = nearest_neighbours.squared_distances(new[None], X)[0]
    require(squares.min() > 0 and np.sort(squares)[4] < np.sort(squares)[5])
    near = nearest_neighbours.nearest(new[None], X, 5)[1]
    votes = nearest_neighbours.count_votes(y[near], 2)[0]
    P, loss = votes / 5, np.array([[0, losses[0]], [losses[1], 0]])
    risks = bayes_decision.conditional_risk(P, loss)
    require(abs(risks[0] - risks[1]) > 0.1)
    decision = risks.argmin() + 1
    return Problem(
        text=rf"Class $\omega_1$ has the samples {points(X[:4])}. Class $\omega_2$ has "
        f"{points(X[4:])}. Estimate each posterior at $x={vec(new)}$ by the class's fraction of "
        r"the 5 nearest neighbours, in Euclidean distance. Deciding $\omega_1$ for a sample of "
        rf"$\omega_2$ costs {losses[0]}. The opposite mistake costs {losses[1]}, "
        "and correct decisions cost nothing. Decide by minimum risk.",
        given={"X": X, "new": new, "losses": losses},
        parts=[
            numbers(
                "posterior", r"$P(\omega_1\mid x)$", P[0], {"Divide the votes by 5.": votes[0]}
            ),
            numbers(
                "risks",
                r"the risks of deciding $\omega_1$ and of deciding $\omega_2$",
                risks,
                {
                    "You exchanged the two losses.": loss.T @ P,
                    "Multiply each loss by the posterior of the *other* class.": losses * P,
                },
            ),
            numbers(
                "decision",
                "the number of the class",
                decision,
                {"Take the smaller risk.": 3 - decision},
                within=0,
            ),
        ],
        hints=[
            "Squared distances are enough to find the neighbours.",
            r"Deciding $\omega_1$ costs something only if the true class is $\omega_2$.",
        ],
        steps=[
            rf"The squared distances are ${listed(squares[:4])}$ to $\omega_1$, "
            rf"and ${listed(squares[4:])}$ to $\omega_2$.",
            f"The five smallest are ${listed(squares[near[0]])}$. The votes are {votes[0]} : "
            f"{votes[1]}, so the posteriors are ${num(P[0])}$ and ${num(P[1])}$.",
            rf"Deciding $\omega_1$ has the risk ${losses[0]}\times{num(P[1])}={num(risks[0])}$. "
            rf"Deciding $\omega_2$ has ${losses[1]}\times{num(P[0])}={num(risks[1])}$. "
            rf"The smaller is that of $\omega_{decision}$.",
        ],
    )


@kind("The Bayes rule against one neighbour", section=KNOWN, minutes=8)
def bayes_against_neighbour(rng: Generator) -> Problem:
    p = (1 + rng.multinomial(7, [1 / 3] * 3)) / 10
    q = rng.choice([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9], 3, replace=False)
    require(q.min() < 0.5 < q.max())
    joint = p[:, None] * np.column_stack([q, 1 - q])
    priors, small = joint.sum(axis=0), np.minimum(q, 1 - q)
    bayes = bayes_decision.bayes_error(joint / priors, priors)
    differ = 2 * q * (1 - q)
    rows = [["$P(x)$", *p], [r"$P(\omega_1\mid x)$", *q]]
    return Problem(
        text="There are two classes, and one feature with three "
        f"values.{table(['$x$', 1, 2, 3], rows)}Find the Bayes error. Then find the error rate of "
        "the nearest-neighbour rule with unlimited training data, "
        "when the neighbour is a random training sample with the same $x$.",
        given={"p": p, "q": q},
        parts=[
            numbers(
                "bayes",
                "the Bayes error",
                bayes,
                {
                    "At each $x$, take the *smaller* posterior.": p @ q,
                    "Weight each value by $P(x)$.": small.mean(),
                },
            ),
            numbers(
                "neighbour",
                "the error rate of 1-NN",
                p @ differ,
                {
                    "The two labels can differ in two ways, so multiply by 2.": p @ differ / 2,
                    "Twice the Bayes error is only an upper bound.": 2 * bayes,
                },
            ),
        ],
        hints=[
            "The Bayes rule is wrong when the sample is in the less probable class.",
            "1-NN is wrong when two independent labels at the same $x$ differ.",
        ],
        steps=[
            f"At each $x$, the Bayes rule is wrong with the smaller posterior: ${listed(small)}$.",
            f"Multiply by $P(x)$, and add: $P^*={total(p * small)}={num(bayes)}$.",
            r"With $q=P(\omega_1\mid x)$, two labels differ with probability $2q(1-q)$. "
            f"This gives ${listed(differ)}$.",
            f"Multiply by $P(x)$, and add: ${total(p * differ)}={num(p @ differ)}$. "
            "This lies between $P^*$ and $2P^*$, as it must.",
        ],
    )


@kind("Fisher's rule against the nearest mean", section=SAMPLES, minutes=12)
def fisher_against_nearest_mean(rng: Generator) -> Problem:
    means, offsets = distinct_points(rng, 2, 2, 1, 5), rng.integers(-1, 3, size=(2, 2))
    require(1 <= abs(round(np.linalg.det(offsets))) <= 2)
    X1, X2 = (np.array([m - d, m + d]) for m, d in zip(means, offsets))
    S, w, gap = fisher.within_scatter(X1, X2), fisher.fisher_direction(X1, X2), means[0] - means[1]
    new, middle = rng.integers(0, 7, size=2), means.mean(axis=0)
    g, squares = w @ (new - middle), ((new - means) ** 2).sum(axis=1)
    require(abs(g) > 0.1 and squares[0] != squares[1] and is_tidy(w, 4) and abs(w).max() < 10)
    require(len(np.unique([*X1, *X2, new], axis=0)) == 5)
    decisions = [1 if g > 0 else 2, squares.argmin() + 1]
    require(decisions[0] != decisions[1] or rng.random() < 0.3)  # they should often disagree
    return Problem(
        text=rf"Class $\omega_1$ has the samples {points(X1)}. Class $\omega_2$ has {points(X2)}. "
        f"Classify $x={vec(new)}$ by Fisher's rule with the midpoint threshold, and by the nearest "
        "mean in Euclidean distance. Scatter matrices are sums, with no division.",
        given={"X1": X1, "X2": X2, "new": new},
        parts=[
            numbers(
                "w",
                "$w^*=S_w^{-1}(m_1-m_2)$",
                w,
                {
                    "Multiply by the inverse of $S_w$.": S @ gap,
                    "Do not divide the scatter by the number of samples.": 2 * w,
                },
            ),
            numbers(
                "g",
                r"the projection $w^{*\top}x$ minus the threshold",
                g,
                {"Subtract the threshold.": w @ new},
            ),
            numbers(
                "decisions",
                "the class numbers by Fisher's rule and by the nearest mean",
                decisions,
                within=0,
            ),
        ],
        hints=[
            "Find the two means, and each sample's difference from its own mean.",
            "The threshold is the projection of the point half way between the means.",
        ],
        steps=[
            f"The means are {points(means)}. The samples differ from them by "
            rf"$\pm{vec(offsets[0])}$ and $\pm{vec(offsets[1])}$. "
            f"So $S_w={mat(fisher.scatter(X1))}+{mat(fisher.scatter(X2))}={mat(S)}$.",
            f"The inverse is ${mat(np.linalg.inv(S))}$, and $m_1-m_2={vec(gap)}$. "
            f"Their product is $w^*={vec(w)}$.",
            f"The means project to ${listed(means @ w)}$, so the threshold is "
            f"${num(w @ middle)}$. The point projects to ${num(w @ new)}$. "
            rf"The difference is ${num(g)}$, so Fisher's rule decides $\omega_{decisions[0]}$.",
            f"The squared distances to the means are ${listed(squares)}$. "
            rf"So the nearest mean is that of $\omega_{decisions[1]}$.",
        ],
    )


@kind("A line against a tree with one question", section=SAMPLES, minutes=10)
def line_against_question(rng: Generator) -> Problem:
    X, y = distinct_points(rng, 6, 2, 0, 4), np.repeat([0, 1], 3)
    a = np.array([rng.integers(-4, 5), *rng.choice([-2, -1, 1, 2], 2)])
    Z = perceptron.sign_normalise(X, y == 0)
    wrong = np.flatnonzero(Z @ a <= 0)
    j, t = int(rng.integers(2)), pick(rng, [0.5, 1.5, 2.5, 3.5])
    counts = decision_trees.counts_by_value(X[:, j] > t, y)
    require(1 <= len(wrong) <= 2 and len(counts) == 2 and counts[0, 0] != counts[0, 1])
    J, gain = perceptron.perceptron_criterion(a, Z), decision_trees.information_gain(counts)
    require(J > 0 and gain < 0.99)
    H, sizes = decision_trees.entropy(counts), counts.sum(axis=1)
    errors = [decision_trees.leaf_errors(row) for row in counts]
    return Problem(
        text=rf"Samples 1 to 3 are {points(X[:3])}, in $\omega_1$. Samples 4 to 6 are "
        rf"{points(X[3:])}, in $\omega_2$. A perceptron has the weights "
        f"$a=(w_0,w_1,w_2)={vec(a)}$, and a sample on its boundary counts as a mistake. A tree "
        rf"asks only whether $x_{j + 1}\le{t}$, and each leaf decides for its majority. "
        "Compare the two on these samples.",
        given={"X": X, "a": a, "j": j, "t": t},
        parts=[
            members(
                "M",
                "the samples that the perceptron misclassifies",
                wrong + 1,
                {"A sample on the boundary is a mistake too.": np.flatnonzero(Z @ a < 0) + 1},
            ),
            numbers(
                "J",
                "its criterion $J_p$",
                J,
                {"That is the number of mistakes. Add up their sizes.": len(wrong)},
            ),
            numbers("errors", "the number of the tree's errors", sum(errors), within=0),
            numbers(
                "gain",
                "the information gain of the question, in bits",
                gain,
                {"That is the entropy that remains. Subtract it from 1.": 1 - gain},
                within=0.006,
            ),
        ],
        hints=[
            r"Sign-normalise the samples, and compute each $a^\top z_i$.",
            "For the tree, count the two classes on each side of the threshold.",
        ],
        steps=[
            f"The sign-normalised samples are {points(Z)}.",
            f"The inner products with $a$ are ${listed(Z @ a)}$. So "
            rf"$M=\lbrace {listed(wrong + 1)}\rbrace$. "
            rf"Adding $-a^\top z$ over $M$ gives $J_p={num(J)}$.",
            f"The tree's groups are {in_words(f'{p} : {q}' for p, q in counts)}. The samples "
            f"outside the majorities are its errors: ${total(errors)}={num(sum(errors))}$.",
            f"The root has entropy 1, and the groups have ${listed(H)}$. So the gain is "
            rf"$1-\frac{sizes[0]}6({num(H[0])})-\frac{sizes[1]}6({num(H[1])})={num(gain)}$.",
        ],
    )


LINE = "Its boundary is one straight line."
UNIT = "The unit changes the Euclidean distances."
ROUND = "This rule uses only Euclidean distances, and they stay the same."
SITUATIONS = [
    Situation(
        "We multiply one feature by {n}, and train again. "
        "Which rule is sure to make the same decisions?",
        "A decision tree.",
        "The order of the values stays, and each threshold is multiplied too.",
        {
            "The nearest-neighbour rule.": UNIT,
            "The nearest mean.": UNIT,
            "The perceptron.": "The unit changes the inner products, and so the corrections.",
        },
    ),
    Situation(
        "We turn the axes of a plane with {n} samples by 30°, and train again. "
        "Which rule may change its decisions?",
        "A decision tree.",
        "Its cuts are parallel to the axes, so they depend on the axes.",
        {
            "The nearest-neighbour rule.": ROUND,
            "The nearest mean.": ROUND,
            "Fisher's rule.": "The means and the scatter turn with the data, "
            "so the boundary does too.",
        },
    ),
    Situation(
        "Two normal classes have the same mean, but one is much more widely spread. "
        "We have {n} samples of each. Which rule fits?",
        "Normal densities, with a covariance for each class.",
        "Different covariances give a quadratic boundary, which can surround the narrow class.",
        {
            "Fisher's rule.": "With equal means, $m_1-m_2$ gives no direction.",
            "The perceptron.": LINE,
            "The nearest mean.": "Every point is equally far from the two means.",
        },
        section="Round 1: a picture of each",
    ),
    Situation(
        "Two features separate the classes well. We add {n} features of noise, with the same "
        "spread, and have a few thousand samples. Which rule usually suffers most?",
        "The nearest-neighbour rule.",
        "The noise makes up most of every distance.",
        {
            "A pruned tree.": "A tree need not ask about the noise.",
            "Fisher's rule.": "It can give the noise small weights.",
        },
    ),
    Situation(
        "There are {n} different samples, with random labels. "
        "Which rule is sure to classify all of them correctly after training?",
        "The nearest-neighbour rule.",
        "Each sample is its own nearest neighbour. This says nothing about new samples.",
        {
            "The perceptron.": "The samples need not be linearly separable.",
            "The vote of three neighbours.": "The two other neighbours can win the vote.",
            "A pruned tree.": "Pruning accepts some training errors.",
        },
        section="Round 1: a picture of each",
    ),
    Situation(
        "A line separates two classes of {n} samples each. "
        "Which method is sure to find such a line?",
        "The perceptron.",
        "This is the convergence theorem.",
        {
            "Fisher's rule.": "It uses means and scatter, and can leave samples on the wrong side.",
            "The nearest mean.": "It ignores the shapes of the classes.",
            "A tree with one question.": "Its line must be parallel to an axis.",
        },
        section="Eight questions to present",
    ),
]


@kind("Which classifier?", section="Where it fails", minutes=2, concept=True)
def which_classifier(rng: Generator) -> Problem:
    hint = "Think of what each method computes, and of the form of its boundary."
    return situation_problem(rng, SITUATIONS, hint, asks="the method", n=[50, 100, 200])
