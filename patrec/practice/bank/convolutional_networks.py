"""Problems on lecture 27."""

import numpy as np
from numpy.random import Generator

from patrec.arrays import Matrix
from patrec.lectures import convolutional_networks as lecture
from patrec.practice.concepts import statement_problem
from patrec.practice.drawing import kind, pick, require
from patrec.practice.parts import numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import factor, listed, mat, table, total

NOT_TURNED = "The kernel is not turned."


def picture_and_kernel(rng: Generator, side: int) -> tuple[Matrix, Matrix, str]:
    U, K = rng.integers(0, 4, size=(side, side)), rng.permutation([-1, 1, 2, pick(rng, [0, -2])])
    return (
        U,
        K.reshape(2, 2),
        f"The picture is $U={mat(U)}$, and the kernel is $K={mat(K.reshape(2, 2))}$.",
    )


def window_table(U: Matrix, K: Matrix, stride: int) -> str:
    H, rows = lecture.convolve(U, K, stride), []
    for (i, j), value in np.ndenumerate(H):
        window = U[i * stride : i * stride + 2, j * stride : j * stride + 2].ravel()
        rows.append([f"{i + 1}, {j + 1}", window, f"${total(window * K.ravel())}$", value])
    return table(["Position", "Window, row by row", "Products", "Sum"], rows)


@kind("Convolution, ReLU and pooling", section="Max pooling", minutes=6, boxes=["27.1", "27.2"])
def convolve_and_pool(rng: Generator) -> Problem:
    U, K, text = picture_and_kernel(rng, 3)
    bias, H = pick(rng, [-2, -1, 1]), lecture.convolve(U, K)
    after = np.maximum(H + bias, 0)
    require(len(set(H.flat)) == 4 and after.min() == 0 and (after > 0).sum() >= 2)
    v = lecture.max_pool(after, 2).item()
    return Problem(
        text=f"{text} Convolve them, with stride 1 and no padding. {NOT_TURNED} Then add the bias "
        rf"${bias}$, apply a ReLU, and apply $2\times2$ max pooling.",
        given={"U": U, "K": K, "bias": bias},
        parts=[
            numbers(
                "H",
                "the feature map, before the bias",
                H,
                {
                    "Do not turn the kernel.": lecture.convolve(U, K[::-1, ::-1]),
                    "Give the map before the bias is added.": H + bias,
                },
            ),
            numbers(
                "v",
                "the pooled value",
                v,
                {
                    "Add the bias first.": H.max(),
                    "Take the largest value, and not the mean.": after.mean(),
                },
            ),
        ],
        hints=[r"Lay the kernel on each $2\times2$ window. Multiply entry by entry, and add."],
        steps=[
            f"The window fits in four places.{window_table(U, K, 1)}So the map is ${mat(H)}$.",
            f"Add the bias, and replace negative values by 0. This gives ${mat(after)}$.",
            f"There is one tile. Its largest value is ${v:g}$.",
        ],
    )


@kind("Stride and padding", section="Convolution", minutes=5, boxes=["27.1"])
def strided_convolution(rng: Generator) -> Problem:
    U, K, text = picture_and_kernel(rng, 3)
    H = lecture.convolve(U, K, stride=2, padding=1)
    require(H.all() and len(set(H.flat)) >= 3)
    return Problem(
        text=f"{text} Convolve them with stride 2, and with a padding of one zero on every side. "
        f"{NOT_TURNED}",
        given={"U": U, "K": K},
        parts=[
            numbers(
                "H",
                "the feature map",
                H,
                {
                    "That is the map for stride 1 and no padding.": lecture.convolve(U, K),
                    "Pad on *every* side, including the top and the left.": lecture.convolve(
                        np.pad(U, (0, 1)), K, 2
                    ),
                    "Do not turn the kernel.": lecture.convolve(U, K[::-1, ::-1], 2, 1),
                },
            )
        ],
        hints=[
            r"Write out the padded $5\times5$ picture. "
            "The windows start in its rows and columns 1 and 3."
        ],
        steps=[
            f"The padded picture is ${mat(np.pad(U, 1))}$.",
            "The windows start in rows 1 and 3, and in columns 1 and "
            f"3.{window_table(np.pad(U, 1), K, 2)}So the map is ${mat(H)}$.",
        ],
    )


@kind(
    "The sizes of a convolutional network",
    section="Channels, sizes and parameters",
    minutes=8,
    boxes=["27.3"],
)
def network_sizes(rng: Generator) -> Problem:
    n, C = pick(rng, [24, 28, 32, 40, 48, 64]), pick(rng, [1, 3])
    k, s, p = pick(rng, [3, 5, 7]), pick(rng, [1, 2]), pick(rng, [1, 2])
    F, k2, F2 = pick(rng, [4, 6, 8]), pick(rng, [3, 5]), pick(rng, [10, 12, 16])
    first = lecture.output_side(n, k, s, p)
    sides = [first, first // 2, lecture.output_side(first // 2, k2)]
    require(first % 2 == 0 and sides[2] >= 2)
    counts = [lecture.parameter_count(F, k, C), lecture.parameter_count(F2, k2, F)]
    layers = [(k, s), (2, 2), (k2, 1)]
    R = [lecture.receptive_field(layers[:i]) for i in (1, 2, 3)]

    def sides_from(side: int) -> list[int]:
        return [side, side // 2, side // 2 - k2 + 1]

    return Problem(
        text=rf"A picture has ${n}\times{n}$ pixels and "
        f"{'one channel' if C == 1 else 'three channels'}. Layer 1 has {F} kernels of "
        rf"${k}\times{k}$, with stride {s} and padding {p} on every side. Layer 2 is $2\times2$ "
        rf"max pooling, with stride 2. Layer 3 has {F2} kernels of ${k2}\times{k2}$, "
        "with stride 1 and no padding. Each kernel has one bias.",
        given={"n": n, "C": C, "k": k, "s": s, "p": p, "F": F, "k2": k2, "F2": F2},
        parts=[
            numbers(
                "sides",
                "the side of the maps after each layer",
                sides,
                {
                    "Padding adds $2p$ to the side, and not $p$.": sides_from((n + p - k) // s + 1),
                    "Add 1 for the first position of the window.": [
                        first - 1,
                        (first - 1) // 2,
                        (first - 1) // 2 - k2,
                    ],
                },
                within=0,
            ),
            numbers(
                "parameters",
                "the numbers of parameters in layers 1 and 3",
                counts,
                {
                    "Each kernel has a bias.": [counts[0] - F, counts[1] - F2],
                    "A kernel has a slice for every input channel.": [
                        F * (k * k + 1),
                        F2 * (k2 * k2 + 1),
                    ],
                },
                within=0,
            ),
            numbers(
                "R",
                "the side of the receptive field of a neuron in layer 3",
                R[2],
                {"After a stride, neighbouring inputs are more than one pixel apart.": k + k2},
                within=0,
            ),
        ],
        hints=[
            r"The side is $\lfloor(n+2p-k)/s\rfloor+1$. One kernel has $k^2C+1$ parameters.",
            "For each layer, add $(k-1)D$ to $R$. Then multiply $D$ by the stride.",
        ],
        steps=[
            rf"After layer 1 the side is $\lfloor({n}+{2 * p}-{k})/{s}\rfloor+1={first}$. Pooling "
            f"halves it to {sides[1]}. After layer 3 it is ${sides[1]}-{k2}+1={sides[2]}$.",
            rf"Layer 1 has ${F}\,({k * k}\times{C}+1)={counts[0]}$ parameters. Layer 3 reads {F} "
            rf"channels, so it has ${F2}\,({k2 * k2}\times{F}+1)={counts[1]}$.",
            f"After layer 1, $R={k}$ and $D={s}$. After pooling, $R={k}+{s}={R[1]}$ and "
            rf"$D={2 * s}$. After layer 3, $R={R[1]}+{k2 - 1}\times{2 * s}={R[2]}$.",
        ],
    )


@kind("The gradient of a kernel", section="The backward pass", minutes=9, boxes=["27.4"])
def kernel_gradient(rng: Generator) -> Problem:
    U, K, _ = picture_and_kernel(rng, 5)
    U = U[:3]
    H, given = lecture.convolve(U, K), rng.choice([-2, -1, 2, 3], size=(1, 2), replace=False)
    require(all((tile == tile.max()).sum() == 1 for tile in (H[:, :2], H[:, 2:])))
    deltas = lecture.pooling_backward(H, given, 2)
    for_K, for_bias, _ = lecture.convolution_backward(U, K, deltas)
    everywhere = np.kron(given, np.ones((2, 2)))
    places = np.argwhere(deltas)
    terms = "+".join(
        rf"{factor(deltas[i, j])}\times{mat(U[i : i + 2, j : j + 2])}" for i, j in places
    )
    return Problem(
        text=f"The picture $U={mat(U)}$ is convolved with the kernel $K={mat(K)}$, which is not "
        rf"turned. This gives the map $H={mat(H)}$. Then $2\times2$ max pooling gives two values. "
        f"The derivatives of the loss with respect to them are ${listed(given[0])}$, "
        "from left to right.",
        given={"U": U, "K": K, "deltas": given[0]},
        parts=[
            numbers(
                "deltas",
                "the derivatives with respect to the entries of $H$",
                deltas,
                {"Only the largest entry of a tile receives the delta.": everywhere},
            ),
            numbers(
                "gradient",
                "the gradient of $K$",
                for_K,
                {
                    "Only the windows of the largest entries count.": lecture.convolution_backward(
                        U, K, everywhere
                    )[0],
                    "Multiply each window by its delta.": lecture.convolution_backward(
                        U, K, deltas != 0
                    )[0],
                    "Add the windows' gradients; do not take their mean.": for_K / 2,
                },
            ),
            numbers("bias", "the gradient of the kernel's bias", for_bias),
        ],
        hints=["Find the largest entry in each tile of $H$. Which window of $U$ made it?"],
        steps=[
            f"The largest entries of the tiles are ${listed(lecture.max_pool(H, 2)[0])}$. "
            rf"They receive the deltas, so $\Delta={mat(deltas)}$.",
            f"Multiply each of their windows by its delta, and add: ${terms}={mat(for_K)}$.",
            f"The gradient of the bias is the sum of the deltas, ${total(given[0])}={for_bias:g}$.",
        ],
    )


TRUE = {
    "A convolution needs no more parameters for a larger picture.": "Every position shares the "
    "same kernels.",
    "With stride 1, moving the picture moves the feature map.": "The same weights are used at "
    "every position.",
    "The number of output channels equals the number of kernels.": "Each kernel reads all the "
    "input channels, and gives one map.",
    "A later layer has a larger receptive field.": "Each of its neurons combines several neurons "
    "of the layer before.",
}
FALSE = {
    "Max pooling has weights that must be learnt.": "It only takes the largest value of each tile.",
    "A convolutional network recognises a turned picture with no extra training.": "Nothing in it "
    "deals with rotation. That needs data augmentation.",
    "Shuffling the pixels of all the pictures in the same way does no harm.": "That is true of a "
    "dense network. A kernel needs neighbouring pixels.",
    "A kernel has one bias for each position in the picture.": "The bias is shared, as the weights "
    "are.",
    "A larger stride gives a larger feature map.": "The window then fits in fewer places.",
}


@kind("What convolution does", section="Summary", minutes=2, concept=True)
def convolution_facts(rng: Generator) -> Problem:
    text = "Which statement about convolutional networks is true?"
    hint = "Remember that all the positions in a feature map share one kernel and one bias."
    return statement_problem(rng, text, TRUE, FALSE, hint)
