"""Problems on lecture 16."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix, Vector
from patrec.lectures import kernels_and_smo as smo
from patrec.lectures.linear_svm import bias, solve_dual
from patrec.practice.bank.linear_svm import LABELS, products, sample_table
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, is_tidy, kind, pick, require
from patrec.practice.parts import choice, members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import factor, in_words, listed, mat, num, table, total, vec


@kind("An SVM with a polynomial kernel", section="The kernel trick", minutes=10, boxes=["16.1"])
def polynomial_kernel_svm(rng: Generator) -> Problem:
    drawn, r = distinct_points(rng, 3, 2, -2, 2), pick(rng, [1, 2])
    X, new, y = drawn[:2], drawn[2], np.array([1, -1])
    K = smo.gram(X, X, "poly", degree=2, coef0=r)
    eta = y @ K @ y
    require(is_tidy(2 / eta, 1000) and K[0, 0] != K[1, 1])
    alpha = np.full(2, 2 / eta)
    w0, k = bias(alpha, y, K @ (alpha * y), 1), smo.gram(new[None], X, "poly", degree=2, coef0=r)
    g, a = smo.kernel_discriminant(k, alpha, y, w0)[0], alpha[0]
    require(abs(g) > 0.05)
    return Problem(
        text=rf"Class $\omega_1$ has the sample $x_1={vec(X[0])}$, with $y_1=+1$. Class $\omega_2$ "
        rf"has $x_2={vec(X[1])}$, with $y_2=-1$. Train an SVM with $k(x,z)=(x^\top z+{r})^2$ and "
        f"$C=1$. Then compute $g$ at ${vec(new)}$.",
        given={"X": X, "r": r, "new": new},
        parts=[
            numbers(
                "K",
                "the Gram matrix",
                K,
                {
                    "Square each entry.": X @ X.T + r,
                    f"Add {r} before you square.": (X @ X.T) ** 2,
                    "The Gram matrix does not hold the labels.": K * np.outer(y, y),
                },
            ),
            numbers("alpha", r"$\alpha_1$", a, {r"You left out the $\frac12$ in $W$.": a / 2}),
            numbers("w0", "$w_0$", w0),
            numbers(
                "g",
                f"$g{vec(new)}$",
                g,
                {"Add the bias $w_0$.": g - w0, "Multiply each term by its label.": k @ alpha + w0},
            ),
        ],
        hints=[
            r"The constraint $\sum_i\alpha_iy_i=0$ makes the two multipliers equal. "
            "So $W$ is a parabola in one variable."
        ],
        steps=[
            rf"The inner products are ${mat(X @ X.T)}$. Add {r} to each, and square: $K={mat(K)}$.",
            r"The constraint gives $\alpha_1=\alpha_2=a$. So "
            rf"$W=2a-\frac12a^2({num(K[0, 0])}+{num(K[1, 1])}-2\times{num(K[0, 1])})"
            f"=2a-{num(eta / 2)}a^2$."
            rf" This is largest at $a={num(a)}$, which is below $C$.",
            "Sample 1 gives "
            rf"$w_0=1-a\,(K_{{11}}-K_{{12}})=1-{num(a)}\times({num(K[0, 0])}-{num(K[0, 1])})"
            f"={num(w0)}$.",
            f"The new point has the inner products ${listed(X @ new)}$ with the samples, so the "
            f"kernel values are ${listed(k[0])}$. Then "
            rf"$g={num(a)}\times({num(k[0, 0])}-{num(k[0, 1])})+{factor(w0)}={num(g)}$, "
            rf"and we decide $\omega_{1 if g > 0 else 2}$.",
        ],
    )


@kind("Classifying with a Gaussian kernel", section="The kernel trick", minutes=7, boxes=["16.1"])
def gaussian_kernel_decision(rng: Generator) -> Problem:
    drawn, variance = distinct_points(rng, 4, 2, 0, 3), pick(rng, [1, 2])
    X, new, gamma = drawn[:3], drawn[3], 1 / (2 * variance)
    y, squares = pick(rng, [1, -1]) * np.array([1, 1, -1]), ((X - new) ** 2).sum(axis=1)
    require(squares.max() * gamma <= 3)
    K = smo.gram(X, X, gamma=gamma)
    alpha = solve_dual(K, y, 10)
    w0 = round(bias(alpha, y, K @ (alpha * y), 10), 2)
    alpha = alpha.round(2)
    k = smo.gram(new[None], X, gamma=gamma)
    g = smo.kernel_discriminant(k, alpha, y, w0)[0]
    require(abs(g) > 0.1 and alpha.min() > 0 and alpha.max() < 4 and abs(alpha @ y) < 1e-9)
    samples = sample_table(X, y, {r"$\alpha_i$": alpha})
    return Problem(
        text=r"An SVM has the kernel $k(x,z)=\exp(-\lVert x-z\rVert^2/(2\sigma^2))$, with "
        rf"$\sigma^2={variance}$. Its bias is $w_0={num(w0)}$, and these are its support "
        f"vectors.{samples}{LABELS} Classify $x={vec(new)}$. Keep three decimals.",
        given={"X": X, "y": y, "alpha": alpha, "w0": w0, "variance": variance, "new": new},
        parts=[
            numbers(
                "k",
                "the three values $k(x_i,x)$, in order",
                k[0],
                {
                    "Use the squared distance.": np.exp(-gamma * squares**0.5),
                    r"Divide by $2\sigma^2$.": np.exp(-squares / variance),
                },
            ),
            numbers(
                "g",
                "$g(x)$",
                g,
                {"Add the bias $w_0$.": g - w0, "Multiply each term by its label.": k @ alpha + w0},
                within=0.02,
            ),
            numbers("decision", "the number of the class", 1 if g > 0 else 2, within=0),
        ],
        hints=[r"$g(x)=\sum_i\alpha_iy_i\,k(x_i,x)+w_0$."],
        steps=[
            f"The squared distances from $x$ to the support vectors are ${listed(squares)}$.",
            rf"Divide each by $2\sigma^2={2 * variance}$. The kernel values are "
            + in_words(f"$e^{{{num(-gamma * s)}}}={num(v)}$" for s, v in zip(squares, k[0]))
            + ".",
            f"$g(x)={products(alpha * y, k[0])}+{factor(w0)}={num(g)}$. "
            rf"So we decide $\omega_{1 if g > 0 else 2}$.",
        ],
    )


# Symmetric functions of two numbers and a constant c. Some are kernels, and some are not.
FUNCTIONS: list[tuple[str, Callable[[Matrix, Matrix, int], Matrix]]] = [
    ("(xz-c)^2", lambda x, z, c: (x * z - c) ** 2),
    ("(xz+c)^2", lambda x, z, c: (x * z + c) ** 2),
    ("xz+c", lambda x, z, c: x * z + c),
    ("(x+z)^2+c", lambda x, z, c: (x + z) ** 2 + c),
    ("(x-z)^2+c", lambda x, z, c: (x - z) ** 2 + c),
    ("x^2+z^2+c", lambda x, z, c: x**2 + z**2 + c),
]


@kind("Testing Mercer's condition", section="Which functions are kernels?", minutes=5)
def mercer_test(rng: Generator) -> Problem:
    (formula, function), c = pick(rng, FUNCTIONS), int(rng.integers(1, 5))
    x, formula = (
        np.sort(rng.choice(np.arange(-2, 4), 2, replace=False)),
        formula.replace("c", str(c)),
    )
    K = function(x[:, None], x[None], c)
    det = K[0, 0] * K[1, 1] - K[0, 1] ** 2
    require(det and K.max() <= 50)
    yes, no, unknown = (
        "$k$ is a kernel.",
        "$k$ is not a kernel.",
        "This matrix alone does not decide.",
    )
    if det < 0:
        right, reason = (
            no,
            (
                "The determinant is negative, so one eigenvalue is negative. "
                "One such Gram matrix shows that $k$ is not a kernel."
            ),
        )
        wrong = {
            yes: "A kernel's Gram matrix has no negative eigenvalue.",
            unknown: "One Gram matrix that fails is enough.",
        }
    else:
        right, reason = (
            unknown,
            (
                "The eigenvalues have a positive product and a positive sum, so both are positive. "
                "This matrix passes. But a kernel must pass for all samples, "
                "so one matrix does not decide."
            ),
        )
        wrong = {
            yes: "*Every* Gram matrix must pass, and you have tested only one.",
            no: "This matrix has no negative eigenvalue.",
        }
    entries = in_words(f"$k{vec(x[[i, j]])}={K[i, j]}$" for i, j in [(0, 0), (0, 1), (1, 1)])
    return Problem(
        text=(
            f"There is one feature, and $k(x,z)={formula}$. "
            f"Test Mercer's condition on the samples ${x[0]}$ and ${x[1]}$, in this order."
        ),
        given={"formula": formula, "x": x},
        parts=[
            numbers("K", "the Gram matrix", K),
            numbers(
                "det",
                "its determinant",
                det,
                {"Subtract the product of the other two entries.": det + 2 * K[0, 1] ** 2},
                within=0,
            ),
            choice("shows", "what this matrix, with no other argument, shows", right, wrong, rng),
        ],
        hints=[
            "The determinant is the product of the eigenvalues. "
            "Their sum is the sum of the diagonal."
        ],
        steps=[
            f"We have {entries}. The function is symmetric, so $K={mat(K)}$.",
            rf"The determinant is ${K[0, 0]}\times{K[1, 1]}-{factor(K[0, 1])}^2={det}$.",
            reason,
        ],
    )


def limits_step(alpha: Vector, same_class: bool, C: float) -> str:
    a1, a2 = num(alpha[0]), num(alpha[1])
    L, H = map(num, smo.allowed(alpha[0], alpha[1], same_class, C))
    if same_class:
        return (
            rf"The labels are equal, so $L=\max(0,\ {a1}+{a2}-{C})={L}$ and "
            rf"$H=\min({C},\ {a1}+{a2})={H}$."
        )
    return (
        rf"The labels differ, so $L=\max(0,\ {a2}-{a1})={L}$ and $H=\min({C},\ {C}+{a2}-{a1})={H}$."
    )


def bias_step(K: Matrix, y: Vector, change: Vector, E: Vector, free: Vector, shift: float) -> str:
    """Steps 4 and 5 of Algorithm 16.2, for the first two samples."""
    moved = E + K @ (y * change)
    sums = in_words(
        f"$E_{m + 1}={total([E[m], *(K[m] * y * change)[:2]])}={num(moved[m])}$" for m in (0, 1)
    )
    rule = "Neither sample is free, so we take minus the mean of the two errors"
    if free[:2].any():
        rule = (
            "Sample 1 is free, so we take $-E_1$"
            if free[0]
            else "Only sample 2 is free, so we take $-E_2$"
        )
    return (
        rf"Add $y_1\Delta\alpha_1K_{{1m}}+y_2\Delta\alpha_2K_{{2m}}$ to each error: {sums}. "
        rf"{rule}: $\Delta w_0={num(shift)}$."
    )


@kind("One SMO step", section="Two multipliers at a time", minutes=14, boxes=["16.2"])
def smo_pair_step(rng: Generator) -> Problem:
    X, C, w0 = (
        distinct_points(rng, 3, 2, -1, 2),
        pick(rng, [1, 2]),
        pick(rng, [-1, -0.5, 0, 0.5, 1]),
    )
    y, alpha = rng.choice([-1, 1], 3), np.append(rng.integers(1, 5 * C, size=2) / 5, 0)
    y[2], alpha[2] = -np.sign(alpha @ y), abs(alpha @ y).round(1)
    K = smo.gram(X, X, "linear")
    eta = K[0, 0] + K[1, 1] - 2 * K[0, 1]
    require(0 < alpha[2] <= C and eta in (2, 4, 5, 10))
    E = smo.kernel_discriminant(K, alpha, y, w0) - y
    top = alpha[1] + y[1] * (E[0] - E[1]) / eta
    new, _, shift = smo.smo_step(lambda i: K[i], y, C, alpha, E, 0, 1)
    change, limits = new - alpha, smo.allowed(alpha[0], alpha[1], y[0] == y[1], C)
    require(abs(change[1]) > 0.05 and is_tidy(top))
    errors = in_words(
        f"$E_{m + 1}={total([*(K[m] * alpha * y), w0, -y[m]])}={num(E[m])}$" for m in (0, 1)
    )
    clipping = "It needs no clipping" if np.isclose(top, new[1]) else "Clip it to the nearer limit"
    return Problem(
        text=f"SMO is training an SVM with $C={C}$. The labels are $y={vec(y)}$, and the Gram "
        rf"matrix is $K={mat(K)}$. Now $\alpha={vec(alpha)}$ and $w_0={w0}$. Make one step with "
        "$i=1$ and $j=2$. For the new bias, make the error of sample 1 zero if it is free, "
        "or else that of sample 2. If neither is free, make their mean error zero.",
        given={"K": K, "y": y, "C": C, "alpha": alpha, "w0": w0},
        parts=[
            numbers(
                "E",
                "$E_1$ and $E_2$ before the step, where $E_i=g(x_i)-y_i$",
                E[:2],
                {"Subtract the label.": (E + y)[:2], "$g$ includes the bias.": E[:2] - w0},
            ),
            numbers(
                "top",
                r"the best $\alpha_2$ before clipping",
                top,
                {"The step is $y_2(E_1-E_2)/\\eta$. Check its sign.": 2 * alpha[1] - top},
            ),
            numbers(
                "limits",
                r"the limits $L$ and $H$ for $\alpha_2$",
                limits,
                {
                    "You used the formula for the other case. Compare the two labels.": smo.allowed(
                        alpha[0], alpha[1], y[0] != y[1], C
                    )
                },
            ),
            numbers(
                "alpha",
                r"the new $\alpha_1$ and $\alpha_2$",
                new[:2],
                {
                    r"Clip $\alpha_2$ to $[L,H]$ first.": [
                        alpha[0] - y[0] * y[1] * (top - alpha[1]),
                        top,
                    ],
                    r"$\alpha_1$ changes by $-y_1y_2\,\Delta\alpha_2$.": [
                        alpha[0] - change[0],
                        new[1],
                    ],
                },
            ),
            numbers(
                "w0",
                "the new $w_0$",
                w0 + shift,
                {"That is the change. Add it to the old bias.": shift},
            ),
        ],
        hints=[
            r"$g(x_i)=\sum_m\alpha_my_mK_{im}+w_0$.",
            r"The best $\alpha_2$ is $\alpha_2+y_2(E_1-E_2)/\eta$, "
            r"with $\eta=K_{11}+K_{22}-2K_{12}$.",
        ],
        steps=[
            rf"The products $\alpha_my_m$ are ${listed(alpha * y)}$. "
            f"Multiply them by a row of $K$, add $w_0$, and subtract the label: {errors}.",
            rf"$\eta={total([K[0, 0], K[1, 1], -2 * K[0, 1]])}={num(eta)}$, so "
            rf"$\alpha_2^{{\text{{top}}}}"
            rf"={num(alpha[1])}+{factor(y[1])}\times({total([E[0], -E[1]])})/{num(eta)}"
            f"={num(top)}$.",
            limits_step(alpha, y[0] == y[1], C),
            rf"Compare ${num(top)}$ with the limits. {clipping}, so $\alpha_2={num(new[1])}$ and "
            rf"$\Delta\alpha_2={num(change[1])}$. Then "
            rf"$\Delta\alpha_1=-y_1y_2\,\Delta\alpha_2={num(change[0])}$, "
            rf"so $\alpha_1={num(new[0])}$.",
            bias_step(K, y, change, E, (new > 0) & (new < C), shift)
            + f" The new bias is $w_0={total([w0, shift])}={num(w0 + shift)}$.",
        ],
    )


@kind("Choosing SMO's pair", section="Choosing the pair", minutes=7, boxes=["16.3"])
def smo_pair_choice(rng: Generator) -> Problem:
    C, tol, order = 1, 1e-3, rng.permutation(6)
    y = np.repeat([1, -1], 3)[order]
    alpha = np.tile([0, rng.integers(1, 10) / 10, pick(rng, [0.5, 1, 1])], 2)[order]
    E = rng.choice(np.arange(-9, 10), 6, replace=False) / 10
    violators = np.flatnonzero([smo.violates(y[m], E[m], alpha[m], C, tol) for m in range(6)])
    require(2 <= len(violators) <= 4)
    i = int(violators[0])
    on_the_side = (E - E[i]) * E[i] < 0
    can_move = np.where(y * E[i] < 0, alpha > 0, alpha < C)
    candidates = np.flatnonzero(on_the_side & can_move)
    require(len(candidates) >= 2)
    j = smo.partner(i, y, C, alpha, E, tol)
    assert j is not None
    side, plus, minus = ("above", ">0", "<C") if E[i] < 0 else ("below", "<C", ">0")
    reason = "No candidate is free, so we take the next one after $i$"
    if 0 < alpha[j] < C:
        reason = "We take the free candidate whose error is furthest from $E_i$"
    rows = zip(range(1, 7), y, alpha, E)
    state = table(["Sample", "$y$", r"$\alpha$", "$E=g(x)-y$"], rows)
    return Problem(
        text="SMO begins a pass through all the samples, with $C=1$ and "
        rf"$\varepsilon=0.001$.{state}Let $i$ be the first sample that violates the KKT "
        "conditions. A candidate is a sample with which $i$ can make a step that reduces this "
        "violation and raises $W$. Take as $j$ the free candidate with the largest "
        r"$\lvert E_i-E_j\rvert$. If none is free, take the next candidate after $i$. "
        "(After sample 6 comes sample 1.)",
        given={"y": y, "alpha": alpha, "E": E},
        parts=[
            members(
                "violators",
                "all the samples that violate the KKT conditions",
                violators + 1,
                {
                    r"A sample with $\alpha=0$ may have $yE>0$, "
                    r"and one with $\alpha=C$ may have $yE<0$.": np.flatnonzero(E) + 1,
                    r"A sample with $yE>0$ and $\alpha>0$ is a violator too.": (
                        np.flatnonzero((y * E < 0) & (alpha < C)) + 1
                    ),
                },
            ),
            members(
                "candidates",
                "the candidates for $i$",
                candidates + 1,
                {
                    "A candidate's multiplier must be able to move in the needed direction.": (
                        np.flatnonzero(on_the_side) + 1
                    )
                },
            ),
            numbers("j", "the sample $j$", j + 1, within=0),
        ],
        hints=[
            r"A violator has $yE<0$ with $\alpha<C$, or $yE>0$ with $\alpha>0$.",
            r"If $E_i<0$, then $\alpha_iy_i$ must rise. So $\alpha_jy_j$ must be able to fall, "
            "and we need $E_j>E_i$.",
        ],
        steps=[
            rf"The products $yE$ are ${listed(y * E)}$. A negative one needs $\alpha=C$, and a "
            rf"positive one needs $\alpha=0$. Samples {in_words(violators + 1)} break this, "
            f"so $i={i + 1}$.",
            f"Here $E_i={num(E[i])}$. So a candidate has an error {side} this. It also has "
            rf"$\alpha{plus}$ if $y=+1$, or $\alpha{minus}$ if $y=-1$. "
            f"The candidates are {in_words(candidates + 1)}.",
            f"{reason}: $j={j + 1}$.",
        ],
    )


SITUATIONS = [
    Situation(
        (
            "An SVM with a Gaussian kernel makes no training error, but many test errors. "
            "Nearly every sample is a support vector. What should we try first?"
        ),
        r"A smaller $\gamma$.",
        r"With a large $\gamma$, each support vector affects only a tiny area. "
        "This is overfitting.",
        {
            r"A larger $\gamma$.": "That makes the kernel even narrower.",
            r"A smaller $\sigma$.": (
                r"A smaller $\sigma$ is a larger $\gamma$, " "so the kernel becomes narrower."
            ),
            "A larger $C$.": "That fits the training set even more closely.",
        },
    ),
    Situation(
        "Why does SMO change two multipliers in each step, and not one?",
        r"One multiplier cannot change alone, because $\sum_i\alpha_iy_i=0$.",
        "The other multipliers fix its value. Two is the smallest number that can move.",
        {
            "It needs one sample from each class.": "The two samples may have the same label.",
            "A kernel has two arguments.": "The reason is a constraint of the dual.",
            "One multiplier is for $w$, and one is for $w_0$.": (
                "Each multiplier belongs to a sample."
            ),
        },
        section="Two multipliers at a time",
    ),
    Situation(
        "Let $k_1$ and $k_2$ be kernels. Which of these is sure to be a kernel?",
        "$k_1+2k_2$",
        r"List the features of $k_1$, and then those of $k_2$ multiplied by $\sqrt2$.",
        {
            "$k_1-k_2$": "It can be negative at $x=z$, but a squared length cannot.",
            "$-k_1k_2$": "It can be negative at $x=z$, but a squared length cannot.",
            "$k_1-1$": "For the linear kernel at $x=z=0$, this is negative.",
        },
        section="Which functions are kernels?",
    ),
    Situation(
        (
            "An SVM with a Gaussian kernel has been trained. Besides the kernel, "
            "what must we store to classify new samples?"
        ),
        r"The support vectors, their $\alpha_iy_i$, and $w_0$.",
        r"$g(x)=\sum_i\alpha_iy_i\,k(x_i,x)+w_0$, and the other samples have $\alpha_i=0$.",
        {
            "The components of $w$, and $w_0$.": "Here $w$ has infinitely many components.",
            "Only the Gram matrix and $w_0$.": "A new sample needs new kernel values.",
            "Only the multipliers and $w_0$.": "To compute $k(x_i,x)$, we need $x_i$.",
        },
        section="The kernel trick",
    ),
    Situation(
        r"There are two features. Which feature map gives the kernel $(x^\top z)^2$?",
        r"$(x_1^2,\ \sqrt2\,x_1x_2,\ x_2^2)$",
        r"$(x^\top z)^2=x_1^2z_1^2+2x_1x_2z_1z_2+x_2^2z_2^2$, and $\sqrt2\times\sqrt2=2$.",
        {
            r"$(x_1^2,\ 2x_1x_2,\ x_2^2)$": "The middle term would get the factor 4.",
            r"$(x_1^2,\ x_2^2)$": "The middle term of the square is missing.",
            r"$(1,\ x_1,\ x_2,\ x_1^2,\ x_2^2)$": "This kernel has no terms of lower degree.",
        },
        section="The kernel trick",
    ),
    Situation(
        (
            "Two people run SMO to the end, on the same samples with the same kernel and $C$. "
            "They choose their pairs differently. What do they find?"
        ),
        "The same value of $W$, to within the tolerance.",
        "The problem is convex, and both stop only when the KKT conditions hold.",
        {
            "Different local maxima of $W$.": (
                "With a kernel, every local maximum is the global one."
            ),
            "The same number of steps.": "A good choice of pairs can save many steps.",
            "A primal $J$ that falls at every step.": (
                "$W$ rises at every step, but $J$ goes up and down."
            ),
        },
        section="Choosing the pair",
    ),
]


@kind("What kernels and SMO do", section="Choosing the kernel", minutes=2, concept=True)
def kernel_conclusions(rng: Generator) -> Problem:
    return situation_problem(
        rng, SITUATIONS, "A kernel is an inner product of features. SMO solves the dual problem."
    )
