"""Problems on lecture 28."""

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix, Vector
from patrec.lectures import logistic_regression as lecture
from patrec.lectures.normal_discriminants import posteriors
from patrec.lectures.perceptron import augment
from patrec.practice.concepts import statement_problem
from patrec.practice.drawing import is_tidy, kind, pick, require
from patrec.practice.parts import numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import factor, in_words, linear, listed, mat, num, table, total, vec

LOSS = (
    r"The model is $P(\omega_1\mid x)=\sigma(w_0+wx)$, "
    "and the loss is the sum of the cross-entropies."
)


def samples(rng: Generator, n1: int, n2: int) -> tuple[Matrix, Vector, str]:
    """Augmented samples with one feature, their targets, and a sentence that gives them."""
    x = rng.choice(np.arange(-3, 5), size=n1 + n2, replace=False)
    first, second = (in_words(f"${value}$" for value in group) for group in (x[:n1], x[n1:]))
    text = rf"Class $\omega_1$ has the samples {first}. Class $\omega_2$ has {second}."
    return augment(x[:, None]), np.repeat([1, 0], [n1, n2]), text


@kind(
    "A logistic model from normal classes",
    section="From a discriminant to a probability",
    minutes=6,
    boxes=["28.1"],
)
def logistic_from_normals(rng: Generator) -> Problem:
    mean1, mean2, x = rng.choice(np.arange(-2, 7), size=3, replace=False).tolist()
    variance, prior = pick(rng, [2, 4]), pick(rng, [0.2, 0.25, 0.75, 0.8])
    a = lecture.weights_of_normals(mean1, mean2, variance, prior)
    g, log_priors = a @ [1, x], np.log(prior / (1 - prior))
    require(0.2 < abs(g) < 2.5 and abs(a[0]) > 0.3 and mean1 + mean2)
    p = lecture.logistic(g)
    return Problem(
        text=rf"Two normal classes have the means $\mu_1={mean1}$ and $\mu_2={mean2}$. Both have "
        rf"variance {variance}, and $P(\omega_1)={prior}$. "
        r"Write the posterior as $P(\omega_1\mid x)=1/(1+e^{-(wx+w_0)})$.",
        given={"means": [mean1, mean2], "variance": variance, "prior": prior, "x": x},
        parts=[
            numbers(
                "w",
                "$w$",
                a[1],
                {
                    "Divide by the variance, and not by the standard deviation.": (
                        a[1] * variance**0.5
                    )
                },
            ),
            numbers(
                "w0",
                "$w_0$",
                a[0],
                {
                    "Add the logarithm of the ratio of the priors.": a[0] - log_priors,
                    r"The ratio of the priors is $P(\omega_1)/P(\omega_2)$.": a[0] - 2 * log_priors,
                },
            ),
            numbers(
                "p",
                rf"$P(\omega_1\mid x)$ at $x={x}$",
                p,
                {
                    r"That is $P(\omega_2\mid x)$.": 1 - p,
                    "That is the log odds. Apply the logistic function.": g,
                },
            ),
        ],
        hints=[
            "The log odds are the logarithm of the likelihood ratio, "
            "plus that of the ratio of the priors."
        ],
        steps=[
            rf"$w=(\mu_1-\mu_2)/s^2=({total([mean1, -mean2])})/{variance}={num(a[1])}$.",
            f"The midpoint of the means is ${num((mean1 + mean2) / 2)}$, and "
            rf"$\ln({prior}/{num(1 - prior)})={num(log_priors)}$. So "
            rf"$w_0=-{factor(a[1])}\times{factor((mean1 + mean2) / 2)}"
            f"+{factor(log_priors)}={num(a[0])}$.",
            (
                f"At $x={x}$, $g={total([a[1] * x, a[0]])}={num(g)}$. "
                f"So the posterior is $1/(1+e^{{{num(-g)}}})={num(p)}$."
            ),
        ],
    )


@kind(
    "A gradient step of logistic regression",
    section="Learning by gradient descent",
    minutes=9,
    boxes=["28.2", "28.4"],
)
def logistic_gradient_step(rng: Generator) -> Problem:
    X, t, text = samples(rng, 2, 1)
    a = np.array([pick(rng, [-1, 1]), pick(rng, [-0.5, 0.5])])
    eta, lam = pick(rng, [0.1, 0.2]), pick(rng, [1, 2])
    g, p, gradient = X @ a, lecture.logistic(X @ a), lecture.gradient(a, X, t)
    require(abs(g).max() <= 2 and abs(gradient).min() > 0.5)
    after = lecture.penalised_step(a, X, t, eta, lam)
    require(abs(after).min() > 0.1)
    rows = zip(X[:, 1], t, g, p, p - t, (p - t) * X[:, 1])
    return Problem(
        text=f"{text} {LOSS} The weights are $a=(w_0,w)={vec(a)}$. Find the gradient of the loss. "
        rf"Then make one step of gradient descent with $\eta={eta}$, "
        rf"after adding the penalty $\frac\lambda2w^2$ with $\lambda={lam}$.",
        given={"x": X[:, 1], "t": t, "a": a, "eta": eta, "lam": lam},
        parts=[
            numbers(
                "p",
                r"$P(\omega_1\mid x)$ for the three samples, in order",
                p,
                {
                    "Those are the scores. Apply the logistic function.": g,
                    "The logistic function has $e^{-g}$, with a minus sign.": 1 - p,
                },
            ),
            numbers(
                "gradient",
                "the gradient, with no penalty",
                gradient,
                {
                    "The targets are 1 and 0, and not 1 and $-1$.": X.T @ (p - 2 * t + 1),
                    "The loss is a sum, so do not divide by $n$.": gradient / 3,
                },
            ),
            numbers(
                "a",
                "the new weights",
                after,
                {
                    "You left out the penalty.": a - eta * gradient,
                    "The bias $w_0$ has no penalty.": a - eta * (gradient + lam * a),
                    "Subtract the gradient; do not add it.": 2 * a - after,
                },
            ),
        ],
        hints=[
            r"The gradient is $\sum(p-t)\,(1,x)$, "
            r"with $t=1$ for $\omega_1$ and $t=0$ for $\omega_2$.",
            r"The penalty adds $\lambda w$ to the second component.",
        ],
        steps=[
            f"The score is $g={linear(a, ['', 'x'])}$."
            + table(["$x$", "$t$", "$g$", "$p$", "$p-t$", r"$(p-t)\,x$"], rows),
            f"Add up the last two columns. The gradient is ${vec(gradient)}$.",
            rf"The penalty adds $\lambda w={num(lam * a[1])}$ to the second component. So the new "
            rf"weights are ${vec(a)}-{eta}\times{vec((a - after) / eta)}={vec(after)}$.",
        ],
    )


@kind("A Newton step of logistic regression", section="Newton's method", minutes=8, boxes=["28.3"])
def logistic_newton_step(rng: Generator) -> Problem:
    X, t, text = samples(rng, 3, 2)
    x, zero = X[:, 1], np.zeros(2)
    gradient, H, after = (
        lecture.gradient(zero, X, t),
        lecture.hessian(zero, X),
        lecture.newton(X, t, 1)[-1],
    )
    require(x.sum() and abs(after).min() > 0.1 and is_tidy(after, 840))
    adjugate = np.array([[H[1, 1], -H[0, 1]], [-H[0, 1], H[0, 0]]])
    return Problem(
        text=f"{text} {LOSS} Make one step of Newton's method from $a=(w_0,w)=(0,0)$.",
        given={"x": x, "t": t},
        parts=[
            numbers("gradient", "the gradient", gradient),
            numbers(
                "H",
                "the Hessian matrix",
                H,
                {
                    "Multiply by $p(1-p)=0.25$.": 4 * H,
                    "Multiply by $p(1-p)$, and not by $p$.": 2 * H,
                },
            ),
            numbers(
                "a",
                "the new weights",
                after,
                {"Multiply the gradient by the *inverse* of $H$.": -H @ gradient},
            ),
        ],
        hints=[
            "At $a=0$ every $p$ is 0.5. The entries of $H$ are $0.25$ times $n$, "
            r"$\sum x$ and $\sum x^2$."
        ],
        steps=[
            r"Every $p$ is 0.5, so $p-t$ is $-0.5$ in $\omega_1$ and $0.5$ in $\omega_2$. Then "
            rf"$\sum(p-t)=-0.5$, and $\sum(p-t)\,x={total((0.5 - t) * x)}={num(gradient[1])}$.",
            rf"Here $n=5$, $\sum x={num(x.sum())}$ and $\sum x^2={num(x @ x)}$. "
            f"So $H=0.25{mat(4 * H)}={mat(H)}$.",
            f"The determinant of $H$ is ${num(np.linalg.det(H))}$. So "
            r"$a=-H^{-1}\nabla "
            rf"E=-\frac1{{{num(np.linalg.det(H))}}}{mat(adjugate)}"
            f"{mat(gradient[:, None])}={mat(after[:, None])}$.",
        ],
    )


@kind("A step of softmax regression", section="Many classes", minutes=7, boxes=["28.5"])
def softmax_regression_step(rng: Generator) -> Problem:
    A, x, eta = rng.integers(-1, 2, size=(2, 3)), pick(rng, [-2, -1, 1, 2]), pick(rng, [0.5, 1])
    X, y = np.array([[1, x]]), int(rng.integers(3))
    g = (X @ A)[0]
    require(len(set(g)) == 3 and np.ptp(g) <= 3 and g.argmax() != y)
    p, separate = posteriors(g[None])[0], lecture.logistic(g)
    gradient = lecture.softmax_gradient(A, X, np.array([y]))[:, y]
    after = A[:, y] - eta * gradient
    require(abs(after).min() > 0.1)
    weights = in_words(f"$a_{k}={vec(a)}$" for k, a in enumerate(A.T, start=1))
    return Problem(
        text=f"Softmax regression has the weights {weights}, each written as $(w_0,w)$. There is "
        rf"one sample, $x={x}$, of class $\omega_{y + 1}$. "
        rf"Make one step of gradient descent on its cross-entropy, with $\eta={eta}$.",
        given={"A": A.T, "x": x, "y": y, "eta": eta},
        parts=[
            numbers(
                "p",
                "the three probabilities",
                p,
                {"Use the softmax, and not the logistic function of each score.": separate},
            ),
            numbers(
                "E",
                "the loss before the step",
                -np.log(p[y]),
                {
                    "Use the natural logarithm.": -np.log10(p[y]),
                    "Use the probability of the *true* class.": -np.log(p.max()),
                },
            ),
            numbers(
                "a",
                f"the new $a_{y + 1}$",
                after,
                {
                    "For the true class, the error is $p-1$.": A[:, y] - eta * p[y] * X[0],
                    "Subtract the gradient; do not add it.": A[:, y] + eta * gradient,
                },
            ),
        ],
        hints=[r"The gradient of $a_k$ is $(p_k-t_k)\,(1,x)$."],
        steps=[
            (
                f"The scores are ${listed(g)}$, and their exponentials are ${listed(np.exp(g))}$. "
                f"Divide by their sum: $p={vec(p)}$."
            ),
            rf"The loss is $-\ln p_{y + 1}={num(-np.log(p[y]))}$.",
            rf"The gradient of $a_{y + 1}$ is $({num(p[y])}-1)\times{vec(X[0])}={vec(gradient)}$. "
            rf"So the new weights are ${vec(A[:, y])}-{eta}\times{vec(gradient)}={vec(after)}$.",
        ],
    )


TRUE = {
    "Its boundary is a hyperplane.": "The probability is 0.5 exactly where the linear score is 0.",
    "It is a discriminative model.": (
        "It fits the posterior, and does not estimate the class densities."
    ),
    "With no penalty, its weights grow for ever on separable classes.": (
        "Longer weights then always give a smaller loss."
    ),
    "A far outlier on the correct side hardly moves its boundary.": "Its error $p-t$ is almost 0.",
}
FALSE = {
    "It assumes that both classes are normal.": "It assumes only that the log odds are linear.",
    "Gradient descent can end in a poor local minimum of its loss.": "The loss is convex.",
    "Only misclassified samples change its weights.": (
        "Every sample counts, in proportion to $p-t$."
    ),
    "A stronger penalty makes its probabilities more extreme.": (
        "Smaller weights give probabilities that are less extreme."
    ),
    "It can solve XOR, because the logistic function is not linear.": (
        "Its boundary is still a hyperplane."
    ),
}


@kind("What logistic regression does", section="Summary", minutes=2, concept=True)
def logistic_facts(rng: Generator) -> Problem:
    text = "Which statement about logistic regression is true?"
    hint = r"Think of the model $\sigma(w^\top x+w_0)$, and of the gradient $\sum(p-t)\,\hat x$."
    return statement_problem(rng, text, TRUE, FALSE, hint)
