"""Problems on lecture 21."""

import numpy as np
from numpy.random import Generator

from patrec.arrays import Vector
from patrec.lectures import density_estimation as lecture
from patrec.lectures.nearest_neighbours import squared_distances
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import distinct_points, kind, pick, require
from patrec.practice.parts import numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, in_words, listed, num, points, table, total, vec

SMOOTH_WINDOWS = [
    (lecture.gaussian_window, r"the Gaussian window, $\varphi(u)=0.3989\,e^{-u^2/2}$"),
    (lecture.exponential_window, r"the exponential window, $\varphi(u)=e^{-\lvert u\rvert}/2$"),
]
BY_THE_WIDTH = "Divide by the width $h$ too."
BY_THE_COUNT = "Divide by the number of samples too."


def rounded(values: Vector) -> list[str]:
    return [f"{value:.4f}" for value in values]


@kind("A histogram with two sets of edges", section="Histograms", minutes=4, boxes=["21.1"])
def histogram_estimate(rng: Generator) -> Problem:
    n, h, x = pick(rng, [8, 10]), pick(rng, [2, 4, 5]), int(rng.integers(4, 10)) + 0.5
    samples, origins = np.sort(rng.integers(0, 14, size=n)), np.array([0, rng.integers(1, h)])
    lefts = origins + h * np.floor((x - origins) / h)
    found = [
        lecture.histogram_density(np.array([[x]]), samples[:, None], h, x0)[0] for x0 in origins
    ]
    k = np.round(np.multiply(found, n * h))
    on_the_right = np.array([(samples == left + h).sum() for left in lefts])
    require(k.all() and k[0] != k[1] and on_the_right.any())

    def working(i: int) -> str:
        return (
            f"With an edge at {origins[i]}, the point ${x}$ is in the bin"
            f" $[{num(lefts[i])},{num(lefts[i] + h)})$. "
            f"This holds {in_words(samples[(lefts[i] <= samples) & (samples < lefts[i] + h)])}. "
            rf"So $k={num(k[i])}$, and $\hat p={num(k[i])}/({n}\times{h})={num(found[i])}$."
        )

    return Problem(
        text=(
            f"The {n} samples are {in_words(samples)}. Estimate $p({x})$ by a histogram with bins"
            f" of width {h}. Do it first with an edge at 0, and then with an edge at {origins[1]}."
            " A bin includes its left edge, but not its right."
        ),
        given={"samples": samples, "h": h, "x": x, "origins": origins},
        parts=[
            numbers(
                "k",
                "the two counts of samples in the bin",
                k,
                {"A sample on the right edge belongs to the next bin.": k + on_the_right},
                within=0,
            ),
            numbers(
                "p",
                "the two estimates",
                found,
                {
                    "These are probabilities. For a density, divide by the width too.": k / n,
                    BY_THE_COUNT: k / h,
                },
            ),
        ],
        hints=[
            "The edges are $h$ apart. Find the two edges on either side of the point.",
            "The estimate is $k/(nh)$.",
        ],
        steps=[working(0), working(1)],
    )


@kind("Parzen estimates with two windows", section="Parzen windows", minutes=8, boxes=["21.2"])
def parzen_estimate(rng: Generator) -> Problem:
    samples, h = np.sort(distinct_points(rng, 5, 1, 0, 10), axis=0), pick(rng, [2, 4])
    x, (window, name) = rng.integers(2, 9, size=(1, 1)), pick(rng, SMOOTH_WINDOWS)
    U = (x - samples) / h
    inside, heights = lecture.box_window(U), window(U)
    require(2 <= inside.sum() <= 4 and abs(U).max() <= 3)
    box, smooth = (lecture.parzen(x, samples, h, each)[0] for each in (lecture.box_window, window))
    rows = [["$u_i$", *U[:, 0]], ["box", *inside], ["smooth window", *rounded(heights)]]
    return Problem(
        text=(
            rf"The samples are {in_words(samples[:, 0])}. Find the Parzen estimate of"
            rf" $p({x.item()})$ with $h={h}$. First use the box window, which is 1 for $\lvert"
            rf" u\rvert\le\frac12$ and otherwise 0. Then use {name}."
        ),
        given={"samples": samples, "h": h, "x": x, "gaussian": window is lecture.gaussian_window},
        parts=[
            numbers(
                "box",
                "the estimate with the box",
                box,
                {
                    BY_THE_WIDTH: box * h,
                    "A sample exactly on the edge of the box counts.": (abs(U) < 0.5).mean() / h,
                    "The box reaches only $h/2$ to each side.": (abs(U) <= 1).mean() / h,
                },
            ),
            numbers(
                "smooth",
                "the estimate with the smooth window",
                smooth,
                {
                    BY_THE_WIDTH: smooth * h,
                    BY_THE_COUNT: smooth * 5,
                    "Divide each difference by $h$ before you apply the window.": (
                        window(x - samples).mean() / h
                    ),
                },
            ),
        ],
        hints=[
            "Make a table of $u_i=(x-x_i)/h$, and of each window at $u_i$.",
            "Add up the values of the window, and divide by $nh$.",
        ],
        steps=[
            f"Compute $u_i=({x.item()}-x_i)/{h}$, and the windows."
            + table(["$x_i$", *samples[:, 0]], rows),
            (
                rf"The box holds {num(inside.sum())} samples, so $\hat"
                rf" p={num(inside.sum())}/(5\times{h})={num(box)}$."
            ),
            (
                rf"The smooth window adds up to ${decimal(heights.sum())}$, so $\hat"
                rf" p={decimal(heights.sum())}/(5\times{h})={num(smooth)}$."
            ),
        ],
    )


@kind("The rule of thumb for the width", section="Choosing the width", minutes=4)
def rule_of_thumb_width(rng: Generator) -> Problem:
    sigma, n = int(rng.integers(2, 13)), pick(rng, [32, 50, 100, 200, 243, 500, 1024])
    times = pick(rng, [2, 3, 4])
    d = int(rng.integers(3, 7))
    h = 1.06 * sigma * n ** (-1 / 5)
    return Problem(
        text=(
            rf"One feature has {n} samples, with the variance {sigma**2}. Find the width of a"
            r" Gaussian window by the rule of thumb, $h=1.06\,\sigma\,n^{-1/5}$. By what factor"
            rf" must $n$ grow, to divide this width by {times}? Last, a histogram of {d} features"
            rf" has {times + 2} bins for each feature. How many bins does it have in all?"
        ),
        given={"variance": sigma**2, "n": n, "times": times, "d": d, "each": times + 2},
        parts=[
            numbers(
                "h",
                "the width",
                h,
                {
                    r"$\sigma$ is the square root of the variance.": h * sigma,
                    "The power of $n$ is negative.": 1.06 * sigma * n ** (1 / 5),
                },
            ),
            numbers(
                "more",
                "the factor by which $n$ must grow",
                times**5,
                {"The width falls only like the fifth root of $n$.": times},
                within=0,
            ),
            numbers(
                "bins",
                "the number of bins",
                (times + 2) ** d,
                {"Each new feature *multiplies* the number of bins.": (times + 2) * d},
                within=0,
            ),
        ],
        hints=[r"If $n$ is multiplied by $f$, then $h$ is divided by $f^{1/5}$."],
        steps=[
            (
                rf"Here $\sigma={sigma}$ and $n^{{1/5}}={num(n ** (1 / 5))}$. So"
                rf" $h=1.06\times{sigma}/{num(n ** (1 / 5))}={num(h)}$."
            ),
            f"We need a factor $f$ with $f^{{1/5}}={times}$. So $f={times}^5={times**5}$.",
            f"The histogram has ${times + 2}^{d}={(times + 2) ** d}$ bins.",
        ],
    )


@kind(
    "A density and a posterior from the neighbours",
    section="The nearest-neighbour estimate",
    minutes=5,
    boxes=["21.3"],
)
def neighbour_estimate(rng: Generator) -> Problem:
    drawn, k, n1 = distinct_points(rng, 9, 1, 0, 20), pick(rng, [3, 4, 5]), pick(rng, [3, 5])
    x, first, second = drawn[:1], np.sort(drawn[1 : n1 + 1, 0]), np.sort(drawn[n1 + 1 :, 0])
    samples = np.concatenate([first, second])
    distances = abs(samples - x.item())
    r, beyond = np.sort(distances)[k - 1 : k + 1]
    k1 = (distances[:n1] <= r).sum()
    require(r < beyond and 0 < k1 < k)
    p = lecture.knn_density(x, samples[:, None], k)[0]
    likelihoods = np.array([k1 / n1, (k - k1) / (8 - n1)])
    return Problem(
        text=(
            rf"Class $\omega_1$ has the samples {in_words(first)}. Class $\omega_2$ has"
            rf" {in_words(second)}. Take the smallest interval with centre $x={x.item()}$ that"
            rf" reaches $k={k}$ of the eight samples. Use it to estimate the density of all the"
            r" samples at $x$, and the posterior of $\omega_1$. The priors are the shares of the"
            r" samples."
        ),
        given={"samples": samples, "n1": n1, "x": x.item(), "k": k},
        parts=[
            numbers(
                "V",
                "the length of the interval",
                2 * r,
                {"That is $r$. The interval reaches $r$ to *each* side.": r},
            ),
            numbers(
                "p",
                r"$\hat p(x)$",
                p,
                {"The volume is $2r$, and not $r$.": 2 * p, BY_THE_COUNT: 8 * p},
            ),
            numbers(
                "posterior",
                r"$\hat P(\omega_1\mid x)$",
                k1 / k,
                {
                    "The classes differ in size, so the priors are not equal.": (
                        likelihoods[0] / likelihoods.sum()
                    ),
                    "Divide by $k$, and not by $n$.": k1 / 8,
                },
            ),
        ],
        hints=[
            "Sort the distances from $x$. The $k$-th smallest is $r$.",
            r"$\hat p=k/(nV)$, and the posterior is $k_1/k$.",
        ],
        steps=[
            (
                f"The sorted distances are ${listed(np.sort(distances))}$. Number {k} is $r={r}$,"
                f" so $V={2 * r}$."
            ),
            rf"$\hat p(x)={k}/(8\times{2 * r})={num(p)}$.",
            (
                rf"The interval holds {in_words(sorted(samples[distances <= r]))}. Of these,"
                rf" $\omega_1$ has $k_1={k1}$. So the posterior is ${k1}/{k}$."
            ),
        ],
    )


@kind(
    "Two estimates with two features",
    section="The nearest-neighbour estimate",
    minutes=7,
    boxes=["21.2", "21.3"],
)
def densities_in_the_plane(rng: Generator) -> Problem:
    samples, x = distinct_points(rng, 5, 2, 0, 6), rng.integers(2, 5, size=(1, 2))
    h, k = pick(rng, [3, 5]), pick(rng, [2, 3])
    inside, squared = lecture.box_window((x - samples) / h), squared_distances(x, samples)[0]
    r2 = np.sort(squared)[k - 1]
    require(2 <= inside.sum() <= 4 and r2 > 1)
    box, ball = (
        lecture.parzen(x, samples, h, lecture.box_window)[0],
        lecture.knn_density(x, samples, k)[0],
    )
    rows = [
        [s, s - x[0], "yes" if i else "no", each] for s, i, each in zip(samples, inside, squared)
    ]
    return Problem(
        text=(
            f"The samples are {points(samples)}. Estimate the density at $x={vec(x[0])}$ in two"
            f" ways. First use a square box of side {h}, with its centre at $x$. Then use the"
            f" $k={k}$ nearest neighbours, with the Euclidean distance."
        ),
        given={"samples": samples, "x": x, "h": h, "k": k},
        parts=[
            numbers(
                "box",
                "the estimate with the box",
                box,
                {
                    "With two features, the volume of the box is $h^2$.": box * h,
                    BY_THE_COUNT: box * 5,
                },
            ),
            numbers(
                "neighbours",
                "the estimate from the neighbours",
                ball,
                {
                    r"With two features, the volume is $\pi r^2$, and not $2r$.": (
                        k / (10 * r2**0.5)
                    ),
                    r"The area of the circle has the factor $\pi$.": ball * np.pi,
                    "Your distance is already squared. Do not square it again.": ball / r2,
                },
            ),
        ],
        hints=[
            (
                "A sample is in the box if *both* of its differences from $x$ have a size of at"
                " most $h/2$."
            ),
            r"Both estimates are $k/(nV)$. The square has $V=h^2$, and the circle has $V=\pi r^2$.",
        ],
        steps=[
            f"The box reaches ${h / 2}$ to each side."
            + table(["Sample", "Sample minus $x$", "In the box?", "Squared distance"], rows),
            (
                rf"The box holds {num(inside.sum())} samples, and its area is {h**2}. So $\hat"
                rf" p={num(inside.sum())}/(5\times{h**2})={num(box)}$."
            ),
            (
                rf"The sorted squared distances are ${listed(np.sort(squared))}$. So"
                rf" $r^2={num(r2)}$, and $\hat p={k}/(5\times{num(r2)}\pi)={num(ball)}$."
            ),
        ],
    )


@kind("The Parzen classifier", section="From densities to decisions", minutes=9, boxes=["21.4"])
def parzen_decision(rng: Generator) -> Problem:
    drawn, n1 = distinct_points(rng, 6, 1, 0, 9), pick(rng, [2, 3])
    x, groups = drawn[:1], [np.sort(group, axis=0) for group in np.split(drawn[1:], [n1])]
    h, (window, name) = pick(rng, [2, 4]), pick(rng, SMOOTH_WINDOWS)
    sizes = np.array([n1, 5 - n1])
    posterior = lecture.parzen_posteriors(
        x, np.vstack(groups), np.repeat([1, 2], sizes), h, window
    )[0]
    require(np.ptp(posterior) > 0.1 and posterior.min() > 0.1 and abs(drawn - x).max() <= 3 * h)
    p = np.array([lecture.parzen(x, group, h, window)[0] for group in groups])
    g, decision = p * sizes / 5, posterior.argmax() + 1

    def working(i: int) -> str:
        U = (x - groups[i]) / h
        return (
            rf"For $\omega_{i + 1}$, the values of $u$ are ${listed(U[:, 0])}$. So $\hat"
            rf" p(x\mid\omega_{i + 1})="
            rf"({total(window(U).round(4))})/({sizes[i]}\times{h})={num(p[i])}$."
        )

    return Problem(
        text=(
            rf"Class $\omega_1$ has the samples {in_words(groups[0][:, 0])}. Class $\omega_2$ has"
            rf" {in_words(groups[1][:, 0])}. Classify $x={x.item()}$ with $h={h}$ and {name}. The"
            r" priors are the shares of the samples. Keep four decimals."
        ),
        given={"groups": groups, "x": x, "h": h, "gaussian": window is lecture.gaussian_window},
        parts=[
            numbers(
                "p",
                r"$\hat p(x\mid\omega_1)$ and $\hat p(x\mid\omega_2)$",
                p,
                {
                    "Divide each sum by the size of its own class, and not by 5.": g,
                    BY_THE_WIDTH: p * h,
                },
            ),
            numbers(
                "posterior",
                r"$\hat P(\omega_1\mid x)$",
                posterior[0],
                {
                    "Multiply each density by its prior.": p[0] / p.sum(),
                    "That is $g_1$. Divide it by $g_1+g_2$.": g[0],
                },
            ),
            numbers("decision", "the number of the class", decision, within=0),
        ],
        hints=[
            "Make a Parzen estimate for each class, from its own samples only.",
            "Multiply each by $n_i/n$, and divide by the sum of the two products.",
        ],
        steps=[
            working(0),
            working(1),
            (
                rf"The priors are ${listed(sizes / 5)}$. Multiplying gives $g_1={num(g[0])}$ and"
                rf" $g_2={num(g[1])}$."
            ),
            (
                r"The posterior of $\omega_1$ is"
                rf" ${num(g[0])}/{num(g.sum())}={decimal(posterior[0], 3)}$. So we decide"
                rf" $\omega_{decision}$."
            ),
        ],
    )


SITUATIONS = [
    Situation(
        (
            "A Parzen estimate with a wide window is too low at a peak. We collect 100 times more"
            " samples, and keep $h$. What happens?"
        ),
        "The variance falls, but the peak stays too low.",
        "The bias comes from smoothing, so it depends on $h$ and not on $n$.",
        {
            "The estimate tends to the true density.": r"That also needs $h\to0$.",
            "The bias falls, but the variance stays.": "It is the other way round.",
            "The estimate becomes 100 times higher.": "We divide by $n$, so the area stays 1.",
        },
        section="Choosing the width",
    ),
    Situation(
        "Which estimate does not have the integral 1?",
        "The $k$-nearest-neighbour estimate.",
        r"Far from the data it falls only like $1/\lvert x\rvert$, so its integral is infinite.",
        {
            "The histogram.": "Each bin has the area $k/n$, and these add up to 1.",
            "The Parzen estimate with a box.": "Each sample adds a box of area $1/n$.",
            "The Parzen estimate with a Gaussian window.": "It is an average of densities.",
        },
        section="The nearest-neighbour estimate",
    ),
    Situation(
        (
            "We use $k$ neighbours among $n$ samples. For which choice does the estimate tend to"
            " the true density as $n$ grows?"
        ),
        r"$k=\sqrt n$.",
        r"We need both $k\to\infty$ and $k/n\to0$.",
        {
            "$k=1$.": "The estimate always depends on one sample, so it stays noisy.",
            "$k=10$.": "With a fixed count, the variance does not tend to 0.",
            "$k=n/2$.": "The region always holds half of the samples, so it does not become small.",
        },
        section="Counting in a small region",
    ),
    Situation(
        (
            "We choose the width of a Gaussian window to maximise the likelihood of the same"
            " samples that make the estimate. What do we get?"
        ),
        "A width that tends to 0.",
        (
            "Each sample is at the top of its own window, whose height grows like $1/h$. Use a"
            " validation set."
        ),
        {
            "The width with the smallest error.": (
                "Each sample helps to judge itself, so this test is not fair."
            ),
            "The width of the rule of thumb.": "That rule comes from assuming a normal density.",
            "A width that grows without limit.": "A very wide window is low everywhere.",
        },
        section="Choosing the width",
    ),
    Situation(
        r"A Parzen estimate gives $\hat p(x)=2.5$. What follows?",
        "This is possible, because only the area under a density must be 1.",
        "A density is probability per unit of length. Over a short interval it can be above 1.",
        {
            "There is a mistake, because a density is at most 1.": (
                "That is true of a probability, and not of a density."
            ),
            "We forgot to divide by $n$.": (
                "With a small $h$, the value can be large even after that division."
            ),
            "The window holds 2.5 samples on average.": "The count has been divided by $nV$.",
        },
        section="Parzen windows",
    ),
    Situation(
        (
            "Samples fill a cube of side 1 evenly, with 100 features. How long is the side of a"
            " smaller cube that holds 1% of them?"
        ),
        "Nearly 1.",
        (
            "The side is $0.01^{1/100}=0.955$. With many features, a region that holds samples is"
            " not small."
        ),
        {
            "0.01.": "That is true for one feature.",
            "0.1.": "That is true for two features.",
            "Nearly 0.": (
                "The volume is the side to the power 100, so a short side holds almost nothing."
            ),
        },
    ),
]


@kind("What a density estimate promises", section="Where it fails", minutes=2, concept=True)
def density_estimation_conclusions(rng: Generator) -> Problem:
    hint = r"Start from $\hat p=k/(nV)$, and ask what happens to $k$ and to $V$."
    return situation_problem(rng, SITUATIONS, hint)
