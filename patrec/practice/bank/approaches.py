"""Problems on lecture 2."""

from functools import cache
from itertools import product
from math import sqrt

import numpy as np
from numpy.random import Generator
from scipy import ndimage

from patrec.arrays import Array, Vector
from patrec.lectures import approaches
from patrec.practice.bank.bayes_decision import CLASSES, shares, wins_clearly
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, kind, pick, require
from patrec.practice.parts import members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import factor, in_words, listed, num, table, total, vec

Grammar = dict[str, list[str]]


@cache
def centred_pictures(longest: int) -> list[Vector]:
    """Four whole numbers with mean 0, whose length is a whole number too."""
    pictures = [(*three, -sum(three)) for three in product(range(-9, 10), repeat=3)]
    lengths = [sqrt(sum(pixel**2 for pixel in x)) for x in pictures]
    return [np.array(x) for x, n in zip(pictures, lengths) if n.is_integer() and 0 < n <= longest]


@kind("Matching a picture with templates", section="Template matching", minutes=8, boxes=["2.1"])
def match_by_correlation(rng: Generator) -> Problem:
    centred = np.array([pick(rng, centred_pictures(longest)) for longest in (10, 6, 6)])
    pictures = centred - centred.min(axis=1, keepdims=True) + rng.integers(0, 4, size=(3, 1))
    x, templates = pictures[0], pictures[1:]
    r, lengths = (
        approaches.cross_correlation(x[None], templates)[0],
        np.linalg.norm(centred, axis=1),
    )
    require(wins_clearly(r, 0.1) and r.max() > 0.4 and abs(r).max() < 0.99)
    rows = [
        [name, row.mean(), c, rf"$\sqrt{{{total(c**2)}}}={num(n)}$"]
        for name, row, c, n in zip(["$x$", "$t_1$", "$t_2$"], pictures, centred, lengths)
    ]
    sums = [
        f"$r(x,t_{i})="
        rf"\frac{{{total(centred[0] * centred[i])}}}{{{num(lengths[0])}\times{num(lengths[i])}}}="
        f"{num(r[i - 1])}$"
        for i in (1, 2)
    ]
    cosines = templates @ x / np.linalg.norm(templates, axis=1) / np.linalg.norm(x)
    return Problem(
        text=f"Pictures have four pixels. Two classes have the templates $t_1={vec(templates[0])}$ "
        f"and $t_2={vec(templates[1])}$. Classify $x={vec(x)}$ by normalised cross-correlation.",
        given={"x": x, "templates": templates},
        parts=[
            numbers(
                "normalised",
                "$x$ after it is normalised",
                approaches.normalised(x[None])[0],
                {
                    "Subtract the mean first.": x / np.linalg.norm(x),
                    "Now divide by the length.": centred[0],
                    "Divide by the length, and not by the standard deviation.": centred[0]
                    / x.std(),
                },
            ),
            numbers(
                "r",
                "$r(x,t_1)$ and $r(x,t_2)$",
                r,
                {
                    "Subtract the mean from each picture first.": cosines,
                    "Normalise the templates too.": r * lengths[1:],
                },
            ),
            numbers(
                "decision",
                "the number of the class",
                r.argmax() + 1,
                {"Take the *largest* correlation, with its sign.": r.argmin() + 1},
                within=0,
            ),
        ],
        hints=["From each picture subtract its own mean. Then divide by the length of the result."],
        steps=[
            "Subtract the mean from each picture, and find the length of the result."
            + table(["", "Mean", "Minus the mean", "Length"], rows)
            + f"So the normalised $x$ is ${vec(centred[0] / lengths[0])}$.",
            f"Divide each inner product by the two lengths: {in_words(sums)}.",
            f"The correlation with $t_{r.argmax() + 1}$ is larger, "
            f"so we decide class {r.argmax() + 1}.",
        ],
    )


@kind("Posteriors from counts", section="The statistical approach", minutes=8, boxes=["2.2"])
def posteriors_by_counting(rng: Generator) -> Problem:
    n = np.array(pick(rng, [(20, 30, 50), (10, 40, 50), (20, 20, 60), (40, 60, 100), (10, 20, 20)]))
    n, tenths = rng.permutation(n), rng.permutation(9)[:3] + 1
    k, conditionals, new_priors = n * tenths // 10, tenths / 10, shares(rng, 3)
    posteriors, joint = approaches.posterior_from_counts(n, k), conditionals * new_priors
    later = approaches.posterior_from_counts(new_priors, joint)
    require(
        wins_clearly(later, 0.02)
        and wins_clearly(posteriors, 0.02)
        and later.argmax() != posteriors.argmax()
    )
    rows = [
        [name, f"${a}/{n.sum()}={num(a / n.sum())}$", f"${b}/{a}={num(b / a)}$", b / n.sum()]
        for name, a, b in zip(CLASSES, n, k)
    ]
    return Problem(
        text="The table counts the training samples of three classes, "
        "and those that have the event $A$."
        + table(["", *CLASSES], [["samples", *n], ["samples with $A$", *k]])
        + r"Estimate the posteriors $P(\omega_i\mid A)$. Later the priors change to "
        rf"${listed(new_priors)}$, but each $P(A\mid\omega_i)$ stays the same. "
        "Find the new posteriors.",
        given={"n": n, "k": k, "new_priors": new_priors},
        parts=[
            numbers(
                "posteriors",
                "the three posteriors from the table",
                posteriors,
                {
                    r"These are $P(A\mid\omega_i)$, and not posteriors.": conditionals,
                    "These are the joint probabilities. Divide by $P(A)$.": k / n.sum(),
                    "You left out the priors.": tenths / tenths.sum(),
                },
            ),
            numbers(
                "later",
                "the three posteriors with the new priors",
                later,
                {
                    "These are the joint probabilities. Divide by their sum.": joint,
                    r"Multiply the new priors by $P(A\mid\omega_i)$, "
                    "and not by the counts or the old posteriors.": k
                    * new_priors
                    / (k @ new_priors),
                },
            ),
        ],
        hints=[
            r"$P(A\mid\omega_i)$ is the fraction of class $i$ that has $A$. "
            "Multiply it by the prior, and divide by the sum of the three products."
        ],
        steps=[
            "Estimate the priors and the conditional probabilities, and multiply them."
            + table(["Class", r"$P(\omega_i)$", r"$P(A\mid\omega_i)$", "Joint"], rows),
            f"$P(A)={total(k / n.sum())}={num(k.sum() / n.sum())}$. "
            f"Dividing by this gives the posteriors ${listed(posteriors.round(4))}$.",
            f"Multiply ${listed(conditionals)}$ by the new priors. The joint probabilities are "
            f"${listed(joint)}$, and their sum is ${num(joint.sum())}$. "
            f"So the new posteriors are ${listed(later.round(4))}$.",
        ],
    )


def small_shape(rng: Generator) -> tuple[Array, list[int]]:
    """A connected shape, and its chain code. The walk visits no pixel twice."""
    shape = rng.random(pick(rng, [(3, 4), (4, 3), (4, 4)])) < 0.65
    require(6 <= shape.sum() <= 10 and ndimage.label(shape)[1] == 1)
    code = digits(approaches.chain_code(shape))
    visited = np.cumsum(approaches.STEPS[code], axis=0)
    require(len(set(map(tuple, visited))) == len(code) and any(step % 2 for step in code))
    return shape, code


def digits(code: str) -> list[int]:
    return [int(step) for step in code]


def written(code: list[int]) -> str:
    return "".join(map(str, code))


def walk(shape: Array, code: list[int]) -> list[list]:
    """The table of Algorithm 2.3, with a row for each step."""
    here, h, rows = np.argwhere(shape)[0], 0, []
    for step in code:
        tried = [(h + 2 - turn) % 8 for turn in range((h + 2 - step) % 8 + 1)]
        rows.append([here, h, f"${listed(tried)}$", step])
        here, h = here + approaches.STEPS[step], step
    return rows


@kind("The chain code of a shape", section="From a shape to a string", minutes=6, boxes=["2.3"])
def chain_code_of_a_shape(rng: Generator) -> Problem:
    shape, code = small_shape(rng)
    short = digits(approaches.sides(written(code)))
    require(len(short) < len(code))
    picture = table(
        ["row, column", *range(shape.shape[1])],
        [[i, *("■" if ink else "·" for ink in row)] for i, row in enumerate(shape)],
    )
    return Problem(
        text=f"In this picture, ■ is ink.{picture}Find the chain code. Start at the leftmost ink "
        "pixel of the top row of the shape, and walk clockwise. Cross an inner corner diagonally. "
        "The directions are 0 right, 1 up and right, 2 up, 3 up and left, 4 left, 5 down and left, "
        "6 down, and 7 down and right. Put commas between the steps.",
        given={"shape": shape},
        parts=[
            numbers(
                "code",
                "the steps of the chain code",
                code,
                {
                    "You walked anticlockwise.": [(step + 4) % 8 for step in code[::-1]],
                    "Direction 2 is up, and 6 is down.": [-step % 8 for step in code],
                    "Write the last step too, which returns to the start.": code[:-1],
                },
                within=0,
            ),
            numbers("short", "the code with each run of equal steps written once", short, within=0),
        ],
        hints=[
            "After a step $h$, try $h+2$, $h+1$, $h$ and so on, modulo 8. "
            "Take the first that leads to ink. Begin with $h=0$."
        ],
        steps=[
            "Write a pixel as (row, column). After the step $h$, "
            "try the directions from $h+2$ downwards, modulo 8."
            + table(["Pixel", "$h$", "Directions tried", "Step"], walk(shape, code))
            + f"We are back at the start, and the next step would be {code[0]} again. "
            f"So the code is {written(code)}.",
            f"Writing each run once gives {written(short)}.",
        ],
    )


# The productions of S and of F. Two productions of one symbol begin with different terminals, so a
# string has at most one derivation that always replaces the first non-terminal.
GRAMMARS = ["aSb cF dF a", "aF bSc bS d", "aFS b cF d", "aSF b c dF", "aS bF cFd a"]


def productions_of(grammar: Grammar) -> list[tuple[str, str]]:
    return [(symbol, right) for symbol in grammar for right in grammar[symbol]]


def next_forms(grammar: Grammar, form: str) -> dict[int, str]:
    """The form with its first non-terminal replaced, under the number of each production."""
    first = next((symbol for symbol in form if symbol in grammar), None)
    numbered = enumerate(productions_of(grammar), start=1)
    return {i: form.replace(left, right, 1) for i, (left, right) in numbered if left == first}


def random_string(rng: Generator, grammar: Grammar) -> tuple[str, list[int]]:
    """A short string of the grammar, and the productions that made it."""
    form, used = "S", []
    while options := next_forms(grammar, form):
        used.append(pick(rng, list(options)))
        form = options[used[-1]]
        require(len(form) <= 7)
    return form, used


def arrows(forms: list[str]) -> str:
    return "$" + r"\Rightarrow ".join(forms) + "$"


def parsing(grammar: Grammar, string: str) -> str:
    """The derivation of the string, or the place where Algorithm 2.4 drops its last form."""
    if forms := approaches.derivation(grammar, "S", string):
        return f"{arrows(forms)}, so ${string}$ is in the class."
    forms = ["S"]
    while True:
        options = list(next_forms(grammar, forms[-1]).values())
        kept = [
            f
            for f in options
            if not f.islower()  # a form with no capital letter is finished
            and len(f) <= len(string)
            and string.startswith(f.replace("F", "S").partition("S")[0])
        ]
        if not kept:
            reached = f"For ${string}$ we keep only {arrows(forms)}."
            return (
                f"{reached} The next forms, ${options[0]}$ and ${options[1]}$, "
                "are both dropped. So it is not in the class."
            )
        forms += kept


@kind(
    "Parsing strings with a grammar", section="From a string to a class", minutes=10, boxes=["2.4"]
)
def parse_with_a_grammar(rng: Generator) -> Problem:
    terminals = str.maketrans("abcd", "".join(rng.permutation(list("abcd"))))
    rights = pick(rng, GRAMMARS).translate(terminals).split()
    grammar = {"S": rights[:2], "F": rights[2:]}
    string, used = random_string(rng, grammar)
    require(len(used) >= 4)
    others = [random_string(rng, grammar)[0] for _ in range(3)]
    for i in rng.permutation(3)[: pick(rng, [1, 2])]:  # spoil some, by writing one terminal twice
        place = int(rng.integers(len(others[i])))
        others[i] = others[i][: place + 1] + others[i][place:]
    accepted = [i for i, s in enumerate(others, start=1) if approaches.derives(grammar, "S", s)]
    require(len(accepted) < 3 and len({string, *others}) == 4 and min(map(len, others)) >= 3)
    rules = [rf"${left}\to {right}$" for left, right in productions_of(grammar)]
    return Problem(
        text="A grammar has the start symbol $S$, and four productions. "
        "The small letters are its terminals."
        + table(["Production number", 1, 2, 3, 4], [["Production", *rules]])
        + f"Derive ${string}$ from $S$, always replacing the first non-terminal. "
        "Then parse each string of this table."
        + table(["String number", 1, 2, 3], [["String", *(f"${s}$" for s in others)]]),
        given={"grammar": grammar, "string": string, "others": others},
        parts=[
            numbers(
                "productions",
                f"the numbers of the productions that derive ${string}$, in order",
                used,
                {"Begin with the production that replaces the start symbol.": used[::-1]},
                within=0,
            ),
            members(
                "accepted", "the numbers of the strings in the table that $S$ derives", accepted
            ),
        ],
        hints=[
            "Look at the first terminal of the string that you have not yet made. "
            "Only one production can make it.",
            "Drop a form if it begins wrongly, or is too long, "
            "or is finished but differs from the string.",
        ],
        steps=[
            "At each step, only one production gives the next terminal: "
            f"{arrows(approaches.derivation(grammar, 'S', string))}. "
            f"The productions are ${listed(used)}$.",
            *(parsing(grammar, other) for other in others),
        ],
    )


@kind("One round of training a neuron", section="The neural approach", minutes=10, boxes=["2.5"])
def tanh_neuron_round(rng: Generator) -> Problem:
    X, y = distinct_points(rng, 2, 2, -2, 2), np.array([1, -1])
    w, w0, eta = rng.integers(-2, 3, size=2) / 2, pick(rng, [-0.5, 0, 0.5]), pick(rng, [0.5, 1, 2])
    s = X @ w + w0
    require(
        X.any(axis=0).all()
        and X.any(axis=1).all()
        and w.any()
        and s.any()
        and abs(s).max() <= 1.5
        and (s * y).min() <= 0
    )
    o = np.tanh(s)
    delta = (o - y) * (1 - o**2)
    before, after = (
        np.array([*w, w0]),
        np.hstack(approaches.train_neuron(X, y, w, w0, eta, rounds=1)),
    )
    mean, inputs = (before - after) / eta, np.column_stack([X, [1, 1]])
    rows = [
        [
            x,
            f"${total([*(x * w), w0])}={num(si)}$",
            round(oi, 3),
            rf"${num(round(oi - yi, 3))}\times{num(round(1 - oi**2, 3))}\approx{num(round(d, 3))}$",
            (d * x).round(3),
        ]
        for x, yi, si, oi, d in zip(X, y, s, o, delta)
    ]
    return Problem(
        text=r"A neuron has the output $o=\tanh(w^\top x+w_0)$, and the error $E=\frac12(o-y)^2$. "
        f"Its weights are $w={vec(w)}$ and $w_0={w0}$. The sample ${vec(X[0])}$ has the target "
        f"$y=+1$, and ${vec(X[1])}$ has $y=-1$. Do one round of gradient descent on the mean "
        rf"error of the two samples, with $\eta={eta}$. Use $\tanh0=0$, $\tanh0.5=0.462$, "
        r"$\tanh1=0.762$, $\tanh1.5=0.905$ and $\tanh(-s)=-\tanh s$.",
        given={"X": X, "weights": before, "eta": eta},
        parts=[
            numbers(
                "o",
                "the two outputs before the round",
                o,
                {r"Apply $\tanh$ to the sums.": s, "Add $w_0$ to each sum.": np.tanh(X @ w)},
            ),
            numbers(
                "delta",
                r"$\delta=\partial E/\partial w_0$ for each of the two samples",
                delta,
                {
                    "Multiply by the derivative $1-o^2$.": o - y,
                    "The first factor is $o-y$, and not $y-o$.": -delta,
                },
                within=0.01,
            ),
            numbers(
                "weights",
                "$w_1$, $w_2$ and $w_0$ after the round",
                after,
                {
                    "Move *against* the derivative: subtract it.": before + eta * mean,
                    "Use the mean over the samples, and not the sum.": before
                    - eta * delta @ inputs,
                    r"You forgot to multiply by $\eta$.": before - mean,
                },
                within=0.02,
            ),
        ],
        hints=[
            r"For each sample, $\delta=(o-y)(1-o^2)$.",
            r"Subtract $\eta$ times the mean of $\delta x$ from $w$, "
            r"and $\eta$ times the mean of $\delta$ from $w_0$.",
        ],
        steps=[
            r"For each sample, compute the output and $\delta=(o-y)(1-o^2)$."
            + table(["$x$", r"$w^\top x+w_0$", "$o$", r"$\delta$", r"$\delta x$"], rows),
            rf"The mean of $\delta x$ is ${vec(mean[:2].round(3))}$, "
            rf"and the mean of $\delta$ is ${num(round(mean[2], 3))}$.",
            "So $(w_1,w_2,w_0)$ becomes "
            rf"${vec(before)}-{factor(eta)}\times{vec(mean.round(3))}"
            rf"\approx{vec(after.round(2))}$.",
        ],
    )


@kind("Choosing a threshold by four criteria", section="Four meanings of best", minutes=8)
def four_criteria_from_a_table(rng: Generator) -> Problem:
    rates = np.array([1, 2, 4, 6, 10, 15, 20, 25, 30, 40, 50, 60]) / 100
    e1, e2 = (np.sort(rng.choice(rates, size=5, replace=False)) for _ in range(2))
    e1, t = e1[::-1], np.arange(1, 6)
    P1, cost, level = (
        pick(rng, [0.6, 0.7, 0.8]),
        pick(rng, [4, 5, 10]),
        pick(rng, [0.03, 0.05, 0.08]),
    )
    error, risk, worst = P1 * e1 + (1 - P1) * e2, P1 * e1 + cost * (1 - P1) * e2, np.maximum(e1, e2)
    require(all(wins_clearly(-aim, 0.002) for aim in (error, risk, worst)) and e2[0] <= level)
    by_error, by_risk, by_level, by_worst = (
        t[error.argmin()],
        t[risk.argmin()],
        t[e2 <= level][-1],
        t[worst.argmin()],
    )
    require(len({by_error, by_risk, by_level, by_worst}) >= 3)
    return Problem(
        text="A classifier can use one of five thresholds $t$. The table gives the fraction $e_1$ "
        r"of $\omega_1$ that it gets wrong, and the fraction $e_2$ of $\omega_2$."
        + table(["$t$", *t], [["$e_1$", *e1], ["$e_2$", *e2]])
        + rf"The prior of $\omega_1$ is {P1}. Which threshold does each criterion choose?",
        given={"e1": e1, "e2": e2, "P1": P1, "cost": cost, "level": level},
        parts=[
            numbers(
                "error",
                "$t$ for minimum error",
                by_error,
                {"Multiply each error rate by the prior of its class.": t[(e1 + e2).argmin()]},
                within=0,
            ),
            numbers(
                "risk",
                rf"$t$ for minimum risk, if a mistake costs 1 on $\omega_1$ and {cost} on "
                r"$\omega_2$",
                by_risk,
                {"The higher cost belongs to $e_2$.": t[(cost * P1 * e1 + (1 - P1) * e2).argmin()]},
                within=0,
            ),
            numbers(
                "limited",
                rf"$t$ for Neyman–Pearson, with $e_2\le{level}$",
                by_level,
                {"This threshold breaks the limit.": by_level + 1},
                within=0,
            ),
            numbers(
                "minimax",
                "$t$ for minimax, with equal costs",
                by_worst,
                {"Minimax does not use the priors.": by_error},
                within=0,
            ),
        ],
        hints=[
            "Add three rows to the table: the error rate, the mean cost, "
            "and the larger of $e_1$ and $e_2$."
        ],
        steps=[
            f"The error rates ${P1}e_1+{num(1 - P1)}e_2$ are ${listed(error)}$. "
            f"The smallest is at $t={by_error}$.",
            rf"The mean costs ${P1}e_1+{cost}\times{num(1 - P1)}e_2$ are ${listed(risk)}$. "
            f"The smallest is at $t={by_risk}$.",
            rf"The limit holds for $t\le{by_level}$. Within it, "
            f"$e_1$ is smallest at $t={by_level}$.",
            f"The larger of the two rates is ${listed(worst)}$. "
            f"The smallest of these is at $t={by_worst}$.",
        ],
    )


@kind(
    "The normalised difference code", section="A code that ignores turns", minutes=5, boxes=["2.6"]
)
def normalised_difference_code(rng: Generator) -> Problem:
    _, code = small_shape(rng)
    start = rng.integers(len(code))  # a closed walk can start at any pixel
    code = code[start:] + code[:start]
    raw = np.roll(code, -1) - code
    differences, smallest = list(raw % 8), approaches.difference_code(written(code))
    require(written(differences) != smallest)
    turns = [written(differences[i:] + differences[:i]) for i in range(len(code))]
    require(len(set(turns)) == len(turns))
    return Problem(
        text=f"A closed shape has the chain code {written(code)}, in eight directions. Find its "
        "normalised difference code. The first difference is the second step minus the first. "
        "Put commas between the digits.",
        given={"code": code},
        parts=[
            numbers(
                "differences",
                "the differences, before they are normalised",
                differences,
                {
                    "Add 8 to each negative difference.": raw,
                    "Subtract each step from the *next* one.": -raw % 8,
                    "Do not drop the minus signs. Add 8 to each negative difference.": abs(raw),
                    "After the last step comes the first.": differences[:-1],
                },
                within=0,
            ),
            numbers(
                "normalised",
                "the normalised difference code",
                digits(smallest),
                {
                    "Do not sort the digits. Only choose where to start.": sorted(differences),
                    "Keep the *smallest* number.": digits(max(turns)),
                },
                within=0,
            ),
        ],
        hints=[
            "Work modulo 8. Then write the differences in a circle, "
            "and choose the start that gives the smallest number."
        ],
        steps=[
            f"Subtract each step from the next, and the last from the first: ${listed(raw)}$. "
            f"Adding 8 to the negative ones gives {written(differences)}.",
            f"The {len(code)} starting places give {in_words(turns)}. The smallest is {smallest}.",
        ],
    )


SITUATIONS = [
    Situation(
        "Which change to a picture never changes its normalised cross-correlation with a template?",
        "Doubling every pixel, and then adding 5.",
        "Subtracting the mean removes the 5, and dividing by the length removes the factor 2.",
        {
            "Moving it one pixel to the right.": "Then its ink meets other pixels of the template.",
            "Exchanging black and white.": "That changes the sign of the correlation.",
            "Turning it by 90°.": "Then its ink meets other pixels of the template.",
        },
        section="Template matching",
    ),
    Situation(
        "Which change to a shape never changes its chain code?",
        "Moving it.",
        "The code records only the directions of the steps, and not where they are.",
        {
            "Making it larger.": "The runs of equal steps become longer.",
            "Turning it by 90°.": "Every step changes by 2.",
            "Removing one pixel from its edge.": "The walk must then go round the gap.",
        },
        section="From a shape to a string",
    ),
    Situation(
        "Circuit diagrams are made of a few clear parts, joined by known rules. "
        "We have no training samples. Which approach suits them best?",
        "The syntactic approach.",
        "The parts are the primitives, and the known rules give a grammar.",
        {
            "Template matching.": "The parts can be joined in too many ways for a few templates.",
            "The statistical approach.": "We have no samples from which to estimate probabilities.",
            "The neural approach.": "A network needs many training samples.",
        },
    ),
    Situation(
        "Every training picture of a zero has an empty centre. "
        "What follows for a training picture whose centre is empty?",
        "It may be a zero or another digit.",
        r"We know $P(A\mid0)=1$. But $P(0\mid A)$ also depends on the other digits, "
        "and on the priors.",
        {
            "It is certainly a zero.": "Other digits can have an empty centre too.",
            "It is a zero with probability 0.1.": "That would be the prior, and not the posterior.",
            "Zero is its most probable digit.": "A more common digit could give more of the empty "
            "centres.",
        },
        section="The statistical approach",
    ),
    Situation(
        "A law says that at most 1% of healthy people may be called ill. "
        "We want to miss as few ill people as possible. Which criterion is this?",
        "Neyman–Pearson.",
        "It limits one error rate, and minimises the other.",
        {
            "Minimum error.": "That counts all mistakes together, with no limit on either kind.",
            "Minimum risk.": "That needs a cost for each mistake.",
            "Minimax.": "That protects against unknown priors. It has no fixed limit.",
        },
        section="Four meanings of best",
    ),
    Situation(
        "We know the costs of the two mistakes. The priors change from day to day, "
        "and we want the worst day to be as good as possible. Which criterion is this?",
        "Minimax.",
        "It gives the best result for the worst priors.",
        {
            "Minimum error.": "That needs the priors, and ignores the costs.",
            "Minimum risk.": "That needs the priors.",
            "Neyman–Pearson.": "That needs a limit on one error rate, and ignores the costs.",
        },
        section="Four meanings of best",
    ),
    Situation(
        "Which of these is *not* an assumption of Bayes decision theory?",
        "The classes do not overlap.",
        "The theory is made for classes that overlap. "
        "It finds the best decision when we cannot be certain.",
        {
            "The classes are known.": "The theory does assume this.",
            "The priors are known.": "The theory does assume this.",
            "The density in each class is known.": "The theory does assume this.",
        },
        section="Four meanings of best",
    ),
]


@kind("Approaches and criteria", section="Which approach to use", minutes=2, concept=True)
def approaches_and_criteria(rng: Generator) -> Problem:
    hint = "For each option, ask what the method needs to know, and what it ignores."
    return situation_problem(rng, SITUATIONS, hint, asks="the right answer")
