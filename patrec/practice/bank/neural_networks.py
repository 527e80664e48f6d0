"""Problems on lecture 26."""

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix, Vector
from patrec.lectures import neural_networks as lecture
from patrec.lectures.neural_networks import SmallNetwork
from patrec.practice.concepts import Situation, choice_problem
from patrec.practice.drawing import kind, pick, require
from patrec.practice.parts import numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, factor, listed, mat, num, products, table, total, vec

COLUMNS = "Each column of a matrix holds the weights of one neuron."


def relu_network(rng: Generator) -> tuple[SmallNetwork, Vector, str]:
    """A network with two neurons in each layer, a sample, and a sentence that gives them."""
    W, V = rng.choice([-2, -1, 1, 2], size=(2, 2, 2))
    net = SmallNetwork(W, rng.integers(-1, 2, size=2), V, rng.integers(-1, 2, size=2))
    x = rng.choice([-1, 1, 2], size=2)
    require((x @ W + net.b).all() and W[0, 1] != W[1, 0])
    text = (
        "A network has two inputs, two hidden ReLUs and two scores. The hidden layer has "
        f"$W={mat(W)}$ and $b={vec(net.b)}$. The output layer has $V={mat(V)}$ and "
        f"$b'={vec(net.b_out)}$. {COLUMNS} The sample is $x={vec(x)}$."
    )
    return net, x, text


def sums(name: str, inputs: Vector, weights: Matrix, biases: Vector) -> str:
    """Both neurons' weighted sums, written out."""
    return " and ".join(
        f"${name}_{j + 1}={products(inputs, w)}+{factor(b)}={num(inputs @ w + b)}$"
        for j, (w, b) in enumerate(zip(weights.T, biases))
    )


def forward_steps(net: SmallNetwork, x: Vector) -> list[str]:
    h, g = lecture.forward(net, x)
    return [
        f"The hidden sums are {sums('z', x, net.W, net.b)}. The ReLU gives $h={vec(h)}$.",
        f"The scores are {sums('g', h, net.V, net.b_out)}.",
        f"Their exponentials are ${listed(np.exp(g))}$. Divide by their sum: "
        f"$p={vec(lecture.softmax(g))}$.",
    ]


@kind("A forward pass", section="The forward pass", minutes=6, boxes=["26.1"])
def network_forward_pass(rng: Generator) -> Problem:
    net, x, text = relu_network(rng)
    z = x @ net.W + net.b
    h, g = lecture.forward(net, x)
    require(z.min() < 0 < z.max() and 0 < abs(g[0] - g[1]) <= 3 and abs(g).max() <= 4)
    return Problem(
        text=f"{text} Make the forward pass, and apply the softmax to the scores.",
        given={"net": net, "x": x},
        parts=[
            numbers(
                "h",
                "the hidden outputs",
                h,
                {
                    "The ReLU turns a negative sum into 0.": z,
                    "The weights of a neuron are a *column* of $W$.": np.maximum(
                        net.W @ x + net.b, 0
                    ),
                    "Add the biases $b$.": np.maximum(x @ net.W, 0),
                },
            ),
            numbers(
                "g",
                "the scores",
                g,
                {
                    "Use the outputs $h$, after the ReLU.": z @ net.V + net.b_out,
                    "Add the biases $b'$.": h @ net.V,
                    "The scores have no activation function.": np.maximum(g, 0),
                },
            ),
            numbers(
                "p",
                "the two probabilities",
                lecture.softmax(g),
                {"Take the exponential of each score before you divide.": g / g.sum()},
            ),
        ],
        hints=[
            "Multiply $x$ by a column of $W$, add the bias, and replace a negative result by 0.",
            "The softmax is $e^{g_k}/(e^{g_1}+e^{g_2})$.",
        ],
        steps=forward_steps(net, x),
    )


@kind("A back-propagation step", section="Back-propagation", minutes=14, boxes=["26.2"])
def backpropagation_step(rng: Generator) -> Problem:
    net, x, text = relu_network(rng)
    h, g = lecture.forward(net, x)
    require(h.any() and abs(g[0] - g[1]) <= 2 and abs(g).max() <= 4)
    y, eta = int(g.argmin()), pick(rng, [0.1, 0.2])
    delta = lecture.softmax(g) - np.eye(2)[y]
    delta_hid = lecture.hidden_deltas(net, h, delta)
    require((net.V[:, 0] != net.V[:, 1]).all())
    new = lecture.updated(net, x, h, delta, eta)
    hidden = " and ".join(
        rf"$\delta^{{\text{{hid}}}}_{j + 1}={int(h[j] > 0)}\times"
        rf"\bigl({products(net.V[j], delta)}\bigr)={num(delta_hid[j])}$"
        for j in range(2)
    )
    return Problem(
        text=rf"{text} Its true class is $\omega_{y + 1}$. Make one step of back-propagation, with "
        rf"the softmax, the cross-entropy and $\eta={eta}$. "
        "A delta is the derivative of the loss with respect to a neuron's weighted sum.",
        given={"net": net, "x": x, "y": y, "eta": eta},
        parts=[
            numbers(
                "delta",
                "the output deltas",
                delta,
                {
                    "Subtract the target from the probabilities, and not from the scores.": g
                    - np.eye(2)[y],
                    "A delta is $p_k-t_k$, and not $t_k-p_k$.": -delta,
                },
            ),
            numbers(
                "delta_hid",
                "the hidden deltas",
                delta_hid,
                {
                    "A ReLU that is not active has slope 0.": net.V @ delta,
                    "Going backwards, use a *row* of $V$.": (h > 0) * (delta @ net.V),
                    "Use the old $V$, from before its update.": lecture.hidden_deltas(
                        new, h, delta
                    ),
                },
            ),
            numbers(
                "W",
                "the new $W$",
                new.W,
                {
                    r"Subtract $\eta$ times the gradient; do not add it.": 2 * net.W - new.W,
                    r"Multiply the gradient by $\eta$.": net.W - np.outer(x, delta_hid),
                },
            ),
        ],
        hints=[
            r"Make the forward pass. Then $\delta=p-t$.",
            r"$\delta^{\text{hid}}_j=f'(z_j)\sum_kV_{jk}\delta_k$, "
            r"and the gradient of $W_{ij}$ is $x_i\delta^{\text{hid}}_j$.",
        ],
        steps=[
            *forward_steps(net, x),
            rf"The target is ${vec(np.eye(2)[y])}$, so $\delta=p-t={vec(delta)}$.",
            f"Multiply each row of $V$ by the deltas, and then by the slope of its ReLU: {hidden}.",
            r"The gradient of $W_{ij}$ is $x_i\delta^{\text{hid}}_j$. So the new $W$ is "
            f"${mat(net.W)}-{eta}{mat(np.outer(x, delta_hid))}={mat(new.W)}$.",
        ],
    )


@kind(
    "Back-propagation with squared error",
    section="Back-propagation with squared error",
    minutes=10,
    boxes=["26.3"],
)
def squared_error_step(rng: Generator) -> Problem:
    x, t, eta = pick(rng, [-2, -1, 1, 2]), pick(rng, [0, 1]), pick(rng, [1, 2])
    W, V = pick(rng, [-1, -0.5, 0.5, 1]), pick(rng, [-3, -2, 2, 3])
    b, b_out = rng.integers(-1, 2, size=2).tolist()
    net = SmallNetwork(np.array([[W]]), np.array([b]), np.array([[V]]), np.array([b_out]))
    hs, gs = lecture.forward(net, np.array([x]), "logistic")
    deltas = lecture.squared_error_deltas(gs, np.array([t]))
    h, g, o, delta = hs[0], gs[0], lecture.activate(gs, "logistic")[0], deltas[0]
    require(abs(W * x + b) <= 1.5 and abs(delta) > 0.08)
    delta_hid = lecture.hidden_deltas(net, hs, deltas, "logistic")[0]
    new = lecture.updated(net, np.array([x]), hs, deltas, eta, "logistic")
    weights = np.array([new.W.item(), new.V.item()])
    return Problem(
        text="A network has one input, one hidden neuron and one output neuron. Both neurons are "
        f"logistic. The hidden neuron has the weight $W={W}$ and the bias ${b}$. The output "
        rf"neuron has the weight $V={V}$ and the bias ${b_out}$. The loss is $E=\frac12(o-t)^2$. "
        rf"Make one step of back-propagation for $x={x}$ and $t={t}$, with $\eta={eta}$. "
        "A delta is the derivative of $E$ with respect to a neuron's weighted sum.",
        given={"x": x, "t": t, "eta": eta, "W": W, "V": V, "b": b, "b_out": b_out},
        parts=[
            numbers("o", "the output", o, {"The output neuron is logistic too.": g}),
            numbers(
                "deltas",
                "the output delta and the hidden delta",
                [delta, delta_hid],
                {
                    "With the squared error, multiply by the slope $o(1-o)$.": np.array(
                        [delta, delta_hid]
                    )
                    / (o * (1 - o)),
                    "For the hidden delta, multiply by the slope $h(1-h)$.": [delta, V * delta],
                    "For the hidden delta, multiply by the weight $V$.": [delta, delta_hid / V],
                },
            ),
            numbers(
                "weights",
                "the new $W$ and the new $V$",
                weights,
                {
                    r"Subtract $\eta$ times the gradient; do not add it.": 2 * np.array([W, V])
                    - weights
                },
            ),
        ],
        hints=[
            "The logistic function is $1/(1+e^{-z})$. If its output is $h$, its slope is $h(1-h)$.",
            "The gradient of a weight is its input times the delta of its neuron.",
        ],
        steps=[
            f"The hidden sum is $z={total([W * x, b])}={num(W * x + b)}$, so "
            f"$h=1/(1+e^{{-z}})={num(h)}$. Then "
            rf"$g={num(h)}\times{factor(V)}+{factor(b_out)}={num(g)}$, so $o={num(o)}$.",
            "The output delta is "
            rf"$(o-t)\,o(1-o)={num(o - t)}\times{num(o)}\times{num(1 - o)}={num(delta)}$.",
            "The hidden delta is "
            rf"$h(1-h)V\delta={num(h)}\times{num(1 - h)}\times{factor(V)}"
            rf"\times{factor(delta)}={num(delta_hid)}$.",
            rf"The new $W$ is ${W}-{eta}\times{products([x], [delta_hid])}={num(weights[0])}$. "
            rf"The new $V$ is ${V}-{eta}\times{products([h], [delta])}={num(weights[1])}$.",
        ],
    )


def descent(theta: float, gradients: Vector, eta: float, beta: float, decay: float) -> list[list]:
    """For each batch: the gradient with the penalty, the step, and the new weight."""
    rows, step = [], np.zeros(())
    for gradient in gradients:
        full = gradient + decay * theta
        step = lecture.momentum_step(step, full, eta, beta)
        theta += float(step)
        rows.append([full, float(step), theta])
    return rows


@kind("Momentum and weight decay", section="Training", minutes=6, boxes=["26.4", "26.6"])
def momentum_and_decay(rng: Generator) -> Problem:
    theta, gradients = pick(rng, [-4, -2, 2, 3, 4]), rng.choice([-3, -2, -1, 1, 2, 3], size=2)
    eta, beta, decay = pick(rng, [0.1, 0.2]), pick(rng, [0.5, 0.8, 0.9]), pick(rng, [0.5, 1])
    plain, decayed = (descent(theta, gradients, eta, beta, each) for each in (0, decay))
    require(all(abs(row[1]) > 0.05 for row in plain + decayed))
    header = ["Gradient", "Step $s$", r"$\theta$"]
    no_momentum = {"The second step keeps a fraction of the first.": theta - eta * gradients.sum()}
    return Problem(
        text=rf"A weight starts at $\theta={theta}$, with the step $s=0$. In two batches, the "
        f"gradient of the loss is ${gradients[0]}$ and then ${gradients[1]}$. Each batch sets "
        r"$s\leftarrow\beta s-\eta\times\text{gradient}$ and adds $s$ to $\theta$, with "
        rf"$\eta={eta}$ and $\beta={beta}$. Find the final weight. Then start again, with the "
        rf"penalty $\frac\lambda2\theta^2$ added to the loss, for $\lambda={decay}$. That is, add "
        "the derivative of the penalty, at the current weight, to each of the two given gradients.",
        given={"theta": theta, "gradients": gradients, "eta": eta, "beta": beta, "decay": decay},
        parts=[
            numbers(
                "plain", "the final weight with no penalty", plain[-1][2], no_momentum, within=0.006
            ),
            numbers(
                "decayed",
                "the final weight with the penalty",
                decayed[-1][2],
                {
                    r"The derivative of $\frac\lambda2\theta^2$ is $\lambda\theta$, "
                    "with no half.": descent(theta, gradients, eta, beta, decay / 2)[-1][2],
                    r"*Add* $\lambda\theta$ to the gradient.": descent(
                        theta, gradients, eta, beta, -decay
                    )[-1][2],
                },
                within=0.006,
            ),
        ],
        hints=[
            r"The penalty adds $\lambda\theta$ to each gradient. "
            r"Use the current $\theta$ each time."
        ],
        steps=[
            rf"With no penalty, the first step is $-{eta}\times{factor(gradients[0])}$. The second "
            "is "
            rf"${products([beta], [plain[0][1]])}-{eta}\times{factor(gradients[1])}$."
            + table(header, plain),
            "With the penalty, the two gradients are "
            f"${gradients[0]}+{products([decay], [theta])}$ and "
            f"${gradients[1]}+{products([decay], [decayed[0][2]])}$.{table(header, decayed)}",
        ],
    )


@kind("Early stopping", section="When to stop", minutes=3, boxes=["26.5"])
def early_stopping(rng: Generator) -> Problem:
    patience = pick(rng, [2, 3])
    losses = ((90 - np.cumsum(rng.choice([-6, -4, -3, 5, 7, 11], size=10))) / 100).tolist()
    counts = [lecture.epochs_without_gain(losses[:epoch]) for epoch in range(1, 11)]
    require(len(set(losses)) == 10 and patience in counts[:-1])
    stop = counts.index(patience) + 1
    keep = stop - patience
    require(keep >= 3 and any(counts[:keep]))
    return Problem(
        text="A network would have these validation losses in its first ten epochs: "
        f"${listed(losses)}$. Early stopping ends the training when {patience} epochs in a row "
        "have given no new lowest loss.",
        given={"losses": losses, "patience": patience},
        parts=[
            numbers(
                "stop",
                "the last epoch that is run",
                stop,
                {
                    f"One worse epoch is not enough. Wait for {patience} in a row.": counts.index(1)
                    + 1
                },
                within=0,
            ),
            numbers(
                "keep",
                "the epoch whose weights are returned",
                keep,
                {
                    "Return the best weights, and not the last ones.": stop,
                    "Training has stopped before that epoch.": np.argmin(losses) + 1,
                },
                within=0,
            ),
        ],
        hints=["After each epoch, count the epochs since the lowest loss so far."],
        steps=[
            "Count the epochs since the lowest loss so far."
            + table(["Epoch", "Loss", "Count"], zip(range(1, stop + 1), losses, counts)),
            f"The count reaches {patience} at epoch {stop}, so we stop there. "
            f"The lowest loss so far is {decimal(losses[keep - 1])}, at epoch {keep}.",
        ],
    )


@kind("A layer with dropout", section="Dropout", minutes=4, boxes=["26.7"])
def dropout_layer(rng: Generator) -> Problem:
    h, v = rng.integers(1, 7, size=4), rng.choice([-2, -1, 1, 2, 3], size=4)
    q, dropped = pick(rng, [0.2, 0.5, 0.6]), int(rng.integers(4))
    kept = np.arange(4) != dropped
    passed = lecture.drop(h, kept, q)
    require(passed @ v and h @ v and abs(passed @ v - h @ v) > 0.5)
    return Problem(
        text=f"Four hidden neurons have the outputs $h={vec(h)}$. Their weights to a score are "
        f"${vec(v)}$, and its bias is 0. Dropout switches off each neuron with probability "
        f"$q={q}$, and rescales the others during training, "
        "so that the mean of each output stays the same.",
        given={"h": h, "v": v, "q": q, "dropped": dropped},
        parts=[
            numbers(
                "training",
                f"the score in training, if only neuron {dropped + 1} is dropped",
                passed @ v,
                {
                    "Divide the remaining outputs by $1-q$.": h * kept @ v,
                    "Divide by $1-q$, and not by $q$.": h * kept @ v / q,
                },
            ),
            numbers(
                "testing",
                "the score after training",
                h @ v,
                {
                    "The rescaling was done in training, so do not rescale now.": (1 - q) * h @ v,
                    "After training, no neuron is dropped.": passed @ v,
                },
            ),
        ],
        hints=[
            "A neuron is kept with probability $1-q$. To keep its mean, divide its output by that."
        ],
        steps=[
            f"In training, set $h_{dropped + 1}$ to 0 and divide the others by ${num(1 - q)}$. "
            f"This gives ${vec(passed)}$.",
            f"So the score is ${total(passed * v)}={num(passed @ v)}$.",
            "After training every output is used unchanged, "
            f"so the score is ${total(h * v)}={h @ v}$.",
        ],
    )


# Each symptom has its cause, and the reason why it fits.
SYMPTOMS = {
    "The network is over-fitting.": (
        "the training loss keeps falling, but the validation loss has started to rise",
        "Over-fitting shows as a growing gap between the training loss and the validation loss.",
    ),
    "The gradient is vanishing.": (
        "in a deep logistic network, the last layers learn but the first layers hardly change",
        "A vanishing gradient affects the first layers, "
        "because every layer multiplies it by a small slope.",
    ),
    "All the weights started with the same value.": (
        "the weights do change, but all the hidden neurons of a layer stay identical",
        "Neurons that start with equal weights get equal gradients, so they stay equal.",
    ),
    "The hidden layers have no activation function.": (
        "the boundary between two classes is always straight, with any number of layers and epochs",
        "With no activation function, the whole network is one linear function.",
    ),
    "The learning rate is too large.": (
        "the training loss jumps up and down, and then grows without limit",
        "Steps that are too large pass over the minimum, and make the training loss grow.",
    ),
}


@kind("What is wrong with this network?", section="Where it fails", minutes=2, concept=True)
def network_symptoms(rng: Generator) -> Problem:
    cause, *others = (list(SYMPTOMS)[i] for i in rng.permutation(len(SYMPTOMS))[:4])
    symptom, reason = SYMPTOMS[cause]
    wrong = {other: SYMPTOMS[other][1] for other in others}
    text = f"You train a network, and see that {symptom}. Why?"
    hint = "For each cause, think of what you would see."
    return choice_problem(rng, Situation(text, cause, reason, wrong), hint, "the most likely cause")
