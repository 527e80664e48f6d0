"""Problems on lecture 33."""

from itertools import combinations

import numpy as np
from numpy.random import Generator

from patrec.arrays import Array, Matrix
from patrec.lectures import graphs_and_manifolds as lecture
from patrec.lectures.kernels_and_smo import gram
from patrec.lectures.nearest_neighbours import squared_distances
from patrec.practice.concepts import statement_problem
from patrec.practice.drawing import distinct_points, kind, require
from patrec.practice.keys.graphs_and_manifolds import cut, normalised_cut, ratio_cut
from patrec.practice.parts import groups, members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import in_words, listed, mat, num, points, table, total, vec

CENTRING = r"$B_{ij}=K_{ij}-r_i-r_j+\bar r$, where $r_i$ is the mean of row $i$ of $K$."


def nodes(chosen: Array) -> list[int]:
    """The numbers, from 1, of the true entries."""
    return (np.flatnonzero(chosen) + 1).tolist()


def edges(W: Matrix) -> str:
    return in_words(f"$w_{{{i + 1}{j + 1}}}={num(W[i, j])}$" for i, j in np.argwhere(np.triu(W)))


@kind("Kernel PCA of three samples", section="Kernel PCA", minutes=10, boxes=["33.1"])
def kernel_components(rng: Generator) -> Problem:
    x = rng.choice([-4, -2, -1, 1, 2, 4], size=3, replace=False)  # the row means are then whole
    new = int(rng.integers(-5, 6))
    require(abs(new) not in abs(x))
    K, K_new = (
        gram(rows, x[:, None], "poly", degree=2) for rows in (x[:, None], np.array([[new]]))
    )
    B, b = lecture.double_centre(K, K), lecture.double_centre(K_new, K)[0]
    values, Z = lecture.coordinates(K, 1)
    value, z = values[0], Z[:, 0]
    component = lecture.new_coordinates(K_new, K, values, Z)[0, 0]
    return Problem(
        text=(
            f"The samples are {in_words(f'${each}$' for each in x)}, and the kernel is"
            " $k(x,x')=(xx')^2$. Find the first component of kernel PCA. Choose its sign so that"
            " the training sample's component of largest size is positive."
            f" Then take the new sample $x={new}$."
        ),
        given={"x": x, "new": new},
        parts=[
            numbers(
                "row",
                "the first row of the double-centred Gram matrix $B$",
                B[0],
                {
                    "That is a row of $K$. Centre it.": K[0],
                    r"Add the mean of all the entries, $\bar r$.": B[0] - K.mean(),
                },
            ),
            numbers("value", "the largest eigenvalue of $B$", value),
            numbers(
                "z",
                "the components of the three samples",
                z,
                {r"Multiply the eigenvector by $\sqrt\lambda$.": z / value**0.5},
            ),
            numbers(
                "new",
                "the component of the new sample",
                component,
                {"Centre the new sample's kernel values too.": K_new[0] @ z / value},
            ),
        ],
        hints=[CENTRING, "All the rows of $B$ are multiples of one row."],
        steps=[
            rf"$K={mat(K)}$. Its row means are ${listed(K.mean(axis=1))}$, and "
            rf"$\bar r={num(K.mean())}$. So $B={mat(B)}$.",
            f"Every row is a multiple of ${vec(z)}$. So the eigenvalue is the trace, "
            rf"$\lambda={num(value)}$, and $z=\sqrt\lambda\,u={vec(z)}$.",
            f"The new sample's kernel values are ${listed(K_new[0])}$, with the mean "
            f"${num(K_new.mean())}$. Centring gives $b={vec(b)}$. Its component is "
            rf"$b^\top u/\sqrt\lambda=b^\top z/\lambda=({total(b * z)})/{num(value)}"
            f"={num(component)}$.",
        ],
    )


@kind("Coordinates from distances", section="Classical scaling", minutes=8, boxes=["33.2"])
def scaling_on_a_line(rng: Generator) -> Problem:
    x = rng.choice(14, size=4, replace=False)
    require(x.sum() % 4 == 0 and abs(x[0] - x.mean()) > 1)
    distances = abs(x[:, None] - x)
    K = -(distances**2) / 2
    row, z = lecture.double_centre(K, K)[0], lecture.classical_scaling(distances, 1)[:, 0].round(9)
    z = z * np.sign(z[0])
    return Problem(
        text=(
            f"Four objects lie on a line. Their distances are $${mat(distances)}.$$ "
            "Use classical scaling to find their coordinates, with the first one positive."
        ),
        given={"distances": distances},
        parts=[
            numbers(
                "row",
                "the first row of the double-centred matrix $B$",
                row,
                {
                    r"Multiply the squared distances by $-\frac12$.": -2 * row,
                    "Square the distances first.": (
                        lecture.double_centre(distances, distances)[0] / -2
                    ),
                },
            ),
            numbers(
                "z",
                "the coordinates",
                z,
                {r"Multiply the eigenvector by $\sqrt\lambda$.": z / np.linalg.norm(z)},
            ),
            numbers("value", "the largest eigenvalue of $B$", z @ z),
        ],
        hints=[
            rf"Set $K_{{ij}}=-\frac12\Delta_{{ij}}^2$. Then {CENTRING}",
            r"On a line, $B=zz^\top$. So the first row is $z_1$ times $z$.",
        ],
        steps=[
            rf"$K=-\frac12{mat(distances**2)}$. Its row means are ${listed(K.mean(axis=1))}$, "
            rf"and $\bar r={num(K.mean())}$.",
            rf"$B_{{1j}}=K_{{1j}}-r_1-r_j+\bar r$ gives the row ${vec(row)}$.",
            rf"On a line, $B=zz^\top$. So $z_1=\sqrt{{{num(row[0])}}}={num(z[0])}$. Divide the row "
            rf"by this: $z={vec(z)}$. The eigenvalue is $z^\top z={num(z @ z)}$.",
        ],
    )


@kind("A geodesic distance", section="Isomap", minutes=9, boxes=["33.3"])
def geodesic_distance(rng: Generator) -> Problem:
    X = distinct_points(rng, 5, 2, 0, 6)
    squares = squared_distances(X, X)
    ordered, distances = np.sort(squares, axis=1), np.sqrt(squares)
    require((ordered[:, 2] < ordered[:, 3]).all())
    nearest = (squares > 0) & (squares <= ordered[:, [2]])
    joined = lecture.neighbour_graph(distances, 2)
    G = lecture.shortest_paths(distances, joined)
    require(G[0, 4] > 1.15 * distances[0, 4] and (joined[0] != nearest[0]).any())
    on_the_way = np.flatnonzero(np.isclose(G[0] + G[4], G[0, 4]))
    path = on_the_way[G[0, on_the_way].argsort()]
    require(joined[path[:-1], path[1:]].all())
    roots = "+".join(rf"\sqrt{{{num(s)}}}" for s in squares[path[:-1], path[1:]])
    rows = [[i + 1, *squares[i], in_words(nodes(nearest[i]))] for i in range(5)]
    return Problem(
        text=(
            f"Samples 1 to 5 are {points(X)}. Isomap joins two samples if either is among the "
            "$k=2$ nearest neighbours of the other. An edge's length is the Euclidean distance."
        ),
        given={"X": X},
        parts=[
            members(
                "joined",
                "the samples that are joined to sample 1",
                nodes(joined[0]),
                {"Also join the samples that have 1 as a neighbour.": nodes(nearest[0])},
            ),
            numbers(
                "G",
                "the geodesic distance from sample 1 to sample 5",
                G[0, 4],
                {
                    "That is the straight distance. Follow the edges.": distances[0, 4],
                    "Add the lengths, and not their squares.": squares[path[:-1], path[1:]].sum(),
                },
            ),
        ],
        hints=["Make a table of squared distances, and draw the graph."],
        steps=[
            "The squared distances are:" + table(["Sample", *"12345", "Nearest two"], rows),
            f"Sample 1 is joined to {in_words(nodes(joined[0]))}.",
            (
                f"The shortest path visits {in_words(path + 1)}. "
                f"Its length is ${roots}={num(G[0, 4])}$."
            ),
        ],
    )


@kind("Three kinds of cut", section="Spectral clustering", minutes=5)
def graph_cuts(rng: Generator) -> Problem:
    W = np.zeros((5, 5))
    for i, j in rng.permutation(list(combinations(range(5), 2)))[:6]:
        W[i, j] = W[j, i] = rng.integers(1, 5)
    first, d = rng.permutation(5) < 2, W.sum(axis=1)
    size, volumes = cut(W, first), (d[first].sum(), d[~first].sum())
    require(d.all() and 0 < size < min(volumes))
    ratio, normalised = ratio_cut(W, first), normalised_cut(W, first)
    return Problem(
        text=f"A graph has five nodes, and the edges {edges(W)}. One group holds nodes "
        f"{in_words(nodes(first))}, and the other holds the rest. In the ratio cut and the "
        r"normalised cut, use no factor $\frac12$.",
        given={"W": W, "first": first},
        parts=[
            numbers(
                "degrees",
                "the five degrees",
                d,
                {"Add the weights. Do not count the edges.": (W > 0).sum(axis=1)},
            ),
            numbers("cut", "the cut", size, {"Count each edge once.": 2 * size}),
            numbers("ratio", "the ratio cut", ratio, {"Divide by the sizes.": normalised}),
            numbers(
                "normalised", "the normalised cut", normalised, {"Divide by the volumes.": ratio}
            ),
        ],
        hints=["A group's volume is the sum of the degrees of its nodes."],
        steps=[
            f"Add the weights at each node. The degrees are ${listed(d)}$.",
            (
                f"Between the groups we have {edges(W * (first[:, None] != first))}. "
                f"So the cut is ${num(size)}$."
            ),
            rf"The ratio cut is ${num(size)}\times(1/2+1/3)={num(ratio)}$.",
            f"The volumes are ${listed(volumes)}$. So the normalised cut is "
            rf"${num(size)}\times(1/{num(volumes[0])}+1/{num(volumes[1])})={num(normalised)}$.",
        ],
    )


SPLITS = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]])


@kind("Splitting a graph", section="The graph Laplacian", minutes=7, boxes=["33.4", "33.5"])
def fiedler_split(rng: Generator) -> Problem:
    a, b, c = rng.choice(9, size=3, replace=False)
    W = np.array([[0, a, b, c], [a, 0, c, b], [b, c, 0, a], [c, b, a, 0]])
    L, f = lecture.laplacian(W), lecture.fiedler_vector(W)
    values, second = SPLITS @ L[0], lecture.spectral_features(W, 2)[0][1]
    split, worst = [nodes(f * f[0] > 0), nodes(f * f[0] < 0)], SPLITS[values.argmax()]
    return Problem(
        text=(
            f"A graph has four nodes, and the edges {edges(W)}. Its Laplacian $L=D-W$ has the "
            f"eigenvectors $(1,1,1,1)$, {points(SPLITS)}. Split the graph by its Fiedler vector."
        ),
        given={"W": W},
        parts=[
            numbers("row", "the first row of $L$", L[0], {"Subtract $W$ from $D$.": abs(L[0])}),
            numbers(
                "values",
                "the eigenvalues of the last three eigenvectors, in order",
                values,
                {"Use $L$, and not $W$.": SPLITS @ W[0]},
            ),
            groups(
                "groups",
                "the two groups",
                split,
                {"Take the *smallest* eigenvalue above 0.": [nodes(worst > 0), nodes(worst < 0)]},
            ),
            numbers(
                "second",
                r"the second smallest $\lambda$ in $Lf=\lambda Df$",
                second,
                {"That is for $L$ alone. Divide by the degree.": values.min()},
            ),
        ],
        hints=[
            r"One row of $Lf=\lambda f$ is enough to find $\lambda$. All the degrees are equal."
        ],
        steps=[
            f"Every degree is ${L[0, 0]}$. So $L={mat(L)}$.",
            (
                "Each vector begins with 1, so its eigenvalue is the first row of $L$ times the "
                f"vector. This gives ${listed(values)}$."
            ),
            (
                f"The constant vector has 0, and the next smallest is ${values.min()}$. So the"
                f" Fiedler vector is ${vec(f / f[0])}$. One group is {in_words(split[0])}, and the"
                f" other is {in_words(split[1])}."
            ),
            f"Here $Df={L[0, 0]}f$. So the vectors stay the same, and "
            rf"$\lambda={values.min()}/{L[0, 0]}={num(second)}$.",
        ],
    )


TRUE = {
    "Classical scaling of Euclidean distances gives the same map as PCA.": (
        "Both take the eigenvectors of the centred inner products."
    ),
    "A graph in three pieces has a Laplacian with three zero eigenvalues.": (
        "A vector that is constant on each piece has the eigenvalue 0."
    ),
    "One wrong edge can change many of Isomap's distances.": "Many shortest paths can use it.",
    "Kernel PCA can give more components than there are features.": (
        "It works with the kernel's features, and there can be many more of those."
    ),
}
FALSE = {
    "Spectral clustering uses the largest eigenvalues of the Laplacian.": (
        "It uses the smallest, because they belong to small cuts."
    ),
    "More neighbours always make Isomap more accurate.": "A large $k$ makes short circuits.",
    "Kernel PCA uses the class labels to choose its components.": "It looks only for variance.",
    "If the samples are centred, the Gaussian kernel's matrix needs no centring.": (
        "It is the kernel's features that must have the mean 0."
    ),
    "The Fiedler vector always gives the smallest ratio cut.": (
        "Taking its signs is only an approximation."
    ),
}


@kind("What graphs and manifolds show", section="Summary", minutes=2, concept=True)
def manifold_facts(rng: Generator) -> Problem:
    text = "Which statement is true?"
    hint = "For each method, ask which table it makes, and which eigenvectors it takes."
    return statement_problem(rng, text, TRUE, FALSE, hint)
