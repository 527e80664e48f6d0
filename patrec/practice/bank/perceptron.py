"""Problems on lecture 6."""

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix, Vector
from patrec.lectures import perceptron
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, is_tidy, kind, pick, require
from patrec.practice.parts import members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import in_words, linear, listed, num, points, table, total, vec

FIRST_CLASS = np.array([True, True, False, False])
NAMES = ["", "x_1", "x_2"]
ORDER = "Write the weights as $a=(w_0,w_1,w_2)$."


def two_classes(rng: Generator) -> tuple[Matrix, Matrix, str]:
    """Two points of each class, their sign-normalised form, and a sentence that gives them."""
    X = distinct_points(rng, 4, 2, -2, 3)
    text = (
        rf"Class $\omega_1$ has the samples {points(X[:2])}. Class $\omega_2$ has {points(X[2:])}."
    )
    return X, perceptron.sign_normalise(X, FIRST_CLASS), text


def normalising(Z: Matrix) -> str:
    samples = in_words(f"$z_{i}={vec(z)}$" for i, z in enumerate(Z, start=1))
    return rf"Put a 1 in front of each sample, and change all the signs for $\omega_2$: {samples}."


def with_the_one_kept(Z: Matrix) -> Matrix:
    """The samples of a student who changes the sign of the features, but not of the 1."""
    return perceptron.augment(Z[:, 1:])


def visits(Z: Matrix, a: Vector) -> list[list]:
    """A row for each sample in one epoch of the fixed-increment rule."""
    rows = []
    for z in Z:
        after = perceptron.fixed_increment(z[None], a, max_epochs=1)[-1]
        rows.append([z, a @ z, "yes" if a @ z <= 0 else "no", after])
        a = after
    return rows


@kind(
    "The fixed-increment rule",
    section="Learning from one mistake at a time",
    minutes=10,
    boxes=["6.1"],
)
def fixed_increment(rng: Generator) -> Problem:
    X, Z, samples = two_classes(rng)
    zero = np.zeros(3)
    first = perceptron.fixed_increment(Z, zero, max_epochs=1)[-1]
    path = perceptron.fixed_increment(Z, zero, max_epochs=2)
    a = path[-1]
    require((Z @ a > 0).all() and (a != first).any() and 3 <= len(path) - 1 <= 5)

    def mistakes(epochs: int) -> dict[str, Vector]:
        return {
            r"For $\omega_2$, the 1 in front changes sign too.": perceptron.fixed_increment(
                with_the_one_kept(Z), zero, max_epochs=epochs
            )[-1],
            "That is the batch rule. Here, change $a$ after each mistake, and use the new $a$ "
            "for the next sample.": perceptron.batch_perceptron(Z, zero, max_epochs=epochs)[-1],
        }

    header = ["$z$", r"$a^\top z$", "Mistake?", "$a$ afterwards"]
    return Problem(
        text=f"{samples} Run the fixed-increment rule on the samples in this order, from $a=0$ "
        rf"with $\eta=1$, until it stops. {ORDER}",
        given={"X": X},
        parts=[
            numbers("first", "the weights after the first epoch", first, mistakes(1)),
            numbers(
                "a",
                "the final weights",
                a,
                {"You stopped too early. Stop only after an epoch with no correction.": first}
                | mistakes(20),
            ),
        ],
        hints=[
            r"First put a 1 in front of each sample. Then change every sign for $\omega_2$.",
            r"Add $z$ to $a$ whenever $a^\top z\le0$. Zero counts as a mistake.",
        ],
        steps=[
            normalising(Z),
            f"Epoch 1 starts from $a=0$.{table(header, visits(Z, zero))}",
            f"Epoch 2 starts from $a={vec(first)}$.{table(header, visits(Z, first))}",
            f"In epoch 3 the inner products are ${listed(Z @ a)}$. All are positive, so we stop "
            f"with $a={vec(a)}$. The discriminant is $g(x)={linear(a, NAMES)}$.",
        ],
    )


@kind(
    "One step of the batch perceptron",
    section="The perceptron criterion and the batch rule",
    minutes=7,
    boxes=["6.2"],
)
def batch_perceptron_step(rng: Generator) -> Problem:
    X, Z, samples = two_classes(rng)
    a, eta = rng.integers(-2, 3, size=3), pick(rng, [0.5, 1, 2])
    scores = Z @ a
    wrong = np.flatnonzero(scores <= 0)
    J = perceptron.perceptron_criterion(a, Z)
    step = Z[wrong].sum(axis=0)
    require(2 <= len(wrong) <= 3 and len(wrong) < J and step.any())
    after = perceptron.batch_perceptron(Z, a, eta, max_epochs=1)[-1]
    return Problem(
        text=f"{samples} Number the samples from 1 to 4, in this order. The weights are now "
        rf"$a=(w_0,w_1,w_2)={vec(a)}$. Make one step of the batch perceptron, with $\eta={eta}$.",
        given={"X": X, "a": a, "eta": eta},
        parts=[
            members(
                "M",
                "the numbers of the misclassified samples",
                wrong + 1,
                {r"A sample with $a^\top z=0$ is a mistake too.": np.flatnonzero(scores < 0) + 1},
            ),
            numbers(
                "J",
                "the perceptron criterion $J_p$ before the step",
                J,
                {
                    r"$J_p$ adds up $-a^\top z$, so it is never negative.": -J,
                    "That is the number of mistakes. $J_p$ adds up their sizes.": len(wrong),
                    "Add up only the misclassified samples.": -scores.sum(),
                },
            ),
            numbers(
                "a",
                "the weights after the step",
                after,
                {
                    "Add the misclassified samples; do not subtract them.": a - eta * step,
                    r"You forgot to multiply by $\eta$.": a + step,
                    "Use the sum of the misclassified samples, not their mean.": a
                    + eta * step / len(wrong),
                },
            ),
        ],
        hints=[
            r"Sign-normalise the samples, and compute $a^\top z_i$ for all four with the same $a$.",
            r"$M$ holds the samples with $a^\top z_i\le0$. The step is $\eta$ times their sum.",
        ],
        steps=[
            normalising(Z),
            rf"The inner products $a^\top z_i$ are ${listed(scores)}$. Those of samples "
            f"{in_words(wrong + 1)} are not positive, so these samples are misclassified.",
            rf"Add up $-a^\top z_i$ for these samples: $J_p={total(-scores[wrong])}={num(J)}$.",
            f"The misclassified $z_i$ add up to ${vec(step)}$. So the new weights are "
            rf"${vec(a)}+{eta}\times{vec(step)}={vec(after)}$.",
        ],
    )


@kind("A bound on the corrections", section="When does it stop?", minutes=6)
def perceptron_bound(rng: Generator) -> Problem:
    X, Z, samples = two_classes(rng)
    a = rng.integers(-3, 4, size=3)
    scores = Z @ a
    require(scores.min() > 0 and a[0] and scores.max() > scores.min())
    lengths, least = (Z**2).sum(axis=1), scores.min()
    R2, gamma, bound = lengths.max(), least / np.linalg.norm(a), perceptron.correction_bound(Z, a)
    require(is_tidy(bound) and bound < 200)
    return Problem(
        text=f"{samples} The weights $a=(w_0,w_1,w_2)={vec(a)}$ separate them. Use this solution "
        "to bound the number of corrections that the fixed-increment rule makes from $a=0$.",
        given={"X": X, "a": a},
        parts=[
            numbers(
                "R2",
                "$R^2$",
                R2,
                {
                    "Include the 1 in front of each sample.": (X**2).sum(axis=1).max(),
                    "That is $R$. Square it.": np.sqrt(R2),
                },
            ),
            numbers(
                "gamma",
                r"the geometric margin $\gamma$ of this solution",
                gamma,
                {
                    r"Divide by the length $\lVert a\rVert$.": least,
                    r"Here the length $\lVert a\rVert$ includes $w_0$.": least
                    / np.linalg.norm(a[1:]),
                },
            ),
            numbers("bound", "the bound", bound, {r"Square $\gamma$ too.": R2 / gamma}, within=0.5),
        ],
        hints=[
            r"$R$ is the largest $\lVert z_i\rVert$, "
            r"and $\gamma$ is the smallest $a^\top z_i/\lVert a\rVert$."
        ],
        steps=[
            normalising(Z),
            f"Their squared lengths are ${listed(lengths)}$. The largest is $R^2={num(R2)}$.",
            rf"The inner products $a^\top z_i$ are ${listed(scores)}$, and $\lVert a\rVert^2="
            rf"{total(a**2)}={a @ a}$. So $\gamma={num(least)}/\sqrt{{{a @ a}}}={num(gamma)}$.",
            rf"The bound is $R^2/\gamma^2={num(R2)}\times{a @ a}/{num(least**2)}={num(bound)}$.",
        ],
    )


@kind("The multi-class perceptron", section="More than two classes", minutes=9, boxes=["6.3"])
def multi_class_epoch(rng: Generator) -> Problem:
    X, y = distinct_points(rng, 3, 2, -3, 3), np.arange(3)
    weights = [np.zeros((3, 3))]
    for n in (1, 2, 3):  # the weights after the first n samples
        so_far = perceptron.multi_class_perceptron(X[:n], y[:n], 3, max_epochs=1)
        require((so_far != weights[-1]).any())
        weights.append(so_far)
    A, rows = weights[-1], []
    for i, x in enumerate(perceptron.augment(X)):
        rival = np.flatnonzero(weights[i + 1][:, 0] < weights[i][:, 0])[0]
        rows.append([x, weights[i] @ x, i + 1, rival + 1, *weights[i + 1]])
    new = rng.integers(-3, 4, size=2)
    scores = A @ [1, *new]
    require((scores == scores.max()).sum() == 1)
    return Problem(
        text=r"The classes $\omega_1$, $\omega_2$ and $\omega_3$ have one sample each: "
        f"{points(X)}. "
        "Run one epoch of the multi-class perceptron from zero weights. At a mistake, subtract the "
        "sample only from the other class with the largest score; in a tie, take the first. Write "
        f"each $a_i$ as $(w_0,w_1,w_2)$. Then classify the point ${vec(new)}$.",
        given={"X": X, "new": new},
        parts=[
            numbers(
                "A",
                "$a_1$, $a_2$ and $a_3$ after the epoch",
                A,
                {
                    "You added each sample to its own class, but did not subtract it from "
                    "another.": perceptron.augment(X)
                },
            ),
            numbers("decision", "the number of the point's class", scores.argmax() + 1, within=0),
        ],
        hints=[
            "Put a 1 in front of each sample. Do not change any signs.",
            "A tie between the true class and another class is a mistake.",
        ],
        steps=[
            "Put a 1 in front of each sample. In each row, "
            "$i$ is the true class and $j$ is the best "
            r"other class. Here $g_j\ge g_i$ every time, "
            r"so we add $\hat x$ to $a_i$ and subtract it "
            "from $a_j$."
            + table([r"$\hat x$", "Scores", "$i$", "$j$", "$a_1$", "$a_2$", "$a_3$"], rows),
            rf"For $\hat x={vec([1, *new])}$ the scores are ${listed(scores)}$. "
            "The largest is that "
            rf"of $\omega_{scores.argmax() + 1}$.",
        ],
    )


@kind("A relaxation step", section="The relaxation rule", minutes=5, boxes=["6.4"])
def relaxation_step(rng: Generator) -> Problem:
    x, a = rng.integers(-3, 4, size=2), rng.integers(-3, 4, size=3)
    label, b, eta = pick(rng, [1, 2]), int(rng.integers(1, 7)), pick(rng, [0.5, 1, 1.5])
    z = perceptron.sign_normalise(x[None], np.array([label == 1]))[0]
    gap = b - a @ z
    t = gap / (z @ z)
    require(x.all() and a @ z < 0 and is_tidy(t, 2))
    after = perceptron.relaxation(z[None], a, b, eta, max_epochs=1)
    return Problem(
        text=f"The weights are $a=(w_0,w_1,w_2)={vec(a)}$. The next sample is ${vec(x)}$, "
        "of class "
        rf"$\omega_{label}$. Make one step of the relaxation rule, with $b={b}$ and $\eta={eta}$.",
        given={"x": x, "label": label, "a": a, "b": b, "eta": eta},
        parts=[
            numbers(
                "a",
                "the weights after the step",
                after,
                {
                    r"Divide by $\lVert z\rVert^2$.": a + eta * gap * z,
                    r"Divide by $\lVert z\rVert^2$, and not by $\lVert z\rVert$.": a
                    + eta * gap * z / np.linalg.norm(z),
                    r"You forgot to multiply by $\eta$.": a + t * z,
                },
            )
        ],
        hints=[r"Sign-normalise the sample. Then compute $t=(b-a^\top z)/\lVert z\rVert^2$."],
        steps=[
            f"The sign-normalised sample is $z={vec(z)}$. "
            rf"So $a^\top z={total(a * z)}={num(a @ z)}$, "
            "which is less than $b$.",
            rf"$\lVert z\rVert^2={num(z @ z)}$, so "
            f"$t=({total([b, -a @ z])})/{num(z @ z)}={num(t)}$.",
            rf"The new weights are ${vec(a)}+{eta}\times{num(t)}\times{vec(z)}={vec(after)}$.",
        ],
    )


SITUATIONS = [
    Situation(
        "The perceptron has run for {n} epochs, and still makes corrections. What do we know?",
        "Nothing yet: the classes may or may not be linearly separable.",
        "On separable classes it stops after at most $R^2/\\gamma^2$ corrections. But we do not "
        "know $\\gamma$, and it may be very small.",
        {
            "The classes are not linearly separable.": "A very small margin can also need this "
            "long.",
            "The learning rate is too large.": "From $a=0$, the learning rate changes no decision.",
            "It will stop in the end.": "That is true only if the classes are linearly separable.",
        },
    ),
    Situation(
        "From $a=0$ with $\\eta=1$, the fixed-increment rule stops after {n} corrections. We run "
        "it again, in the same order, with $\\eta=0.5$. What happens?",
        "It makes the same corrections, and finds the same boundary.",
        "Every $a$ is half of what it was, so every $a^\\top z$ has the same sign as before.",
        {
            "It needs twice as many corrections.": "Halving $a$ changes the sign of no "
            "$a^\\top z$.",
            "It finds a larger geometric margin.": "The boundary of $a/2$ is the boundary of $a$.",
            "It may never stop.": "The first run shows that the classes are separable.",
        },
        section="Learning from one mistake at a time",
    ),
    Situation(
        "The perceptron stops on a training set of {n} samples. What is certain?",
        "It classifies every training sample correctly.",
        "It stops only after an epoch with no mistake. That says nothing about the margin, "
        "or about "
        "new samples.",
        {
            "It has found the largest margin.": "It stops at the first solution that it meets.",
            "It makes no error on the test set.": "A new sample can fall on the wrong side.",
            "Any order of the samples gives this boundary.": "There are many solutions, and the "
            "order decides which one is found.",
        },
        section="Learning from one mistake at a time",
    ),
]


@kind("What a perceptron run shows", section="Where it fails", minutes=2, concept=True)
def perceptron_conclusions(rng: Generator) -> Problem:
    hint = "Think of when the algorithm stops, and of what the convergence theorem promises."
    return situation_problem(rng, SITUATIONS, hint, asks="the true statement", n=[40, 100, 500])
