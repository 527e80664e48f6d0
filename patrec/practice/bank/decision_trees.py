"""Problems on lecture 8."""

from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.random import Generator

from patrec.arrays import Indices, Matrix, Vector
from patrec.lectures import decision_trees as trees
from patrec.lectures.decision_trees import Node, Question, counts_by_value, entropy, gini
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import kind, pick, require
from patrec.practice.parts import members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, in_words, listed, num, table

FEATURES = ["colour", "size", "skin"]
FRUITS = np.array(
    list(product(["green", "red", "yellow"], ["large", "small"], ["rough", "smooth"])), dtype=object
)
COUNTS = r"We write class counts as $\omega_1:\omega_2$."
BITS = 0.006  # allows for two decimals, after entropies were rounded to three
CLEAR = 0.02  # the winner must lead by this much, so that rounding cannot change it
NATS = "Use logarithms to base 2."
REMAINS = "That is the entropy that remains. Subtract it from the entropy before the question."
BY_SIZE = "Let each group count according to its size."


def fruit_table(X: Matrix, y: Indices) -> str:
    rows = [[i + 1, *x, rf"$\omega_{label + 1}$"] for i, (x, label) in enumerate(zip(X, y))]
    return table(["Fruit", *FEATURES[: X.shape[1]], "Class"], rows)


def fruit(x: Iterable[str]) -> str:
    return "a fruit that is " + in_words(x)


def odds(counts: Iterable[float]) -> str:
    return " : ".join(decimal(count, 3) for count in counts)


def shares(counts: Matrix, impurities: Vector, sign: str) -> str:
    """Each group's share of the samples times its impurity, with `sign` between the terms."""
    sizes = counts.sum(axis=1)
    return sign.join(
        rf"\frac{{{num(size)}}}{{{num(sizes.sum())}}}({decimal(value, 3)})"
        for size, value in zip(sizes, impurities)
    )


def gain_working(counts: Matrix) -> list[str]:
    """Two cells of a table: the groups, and the calculation of the gain."""
    before, gain = decimal(entropy(counts.sum(axis=0)), 3), trees.information_gain(counts)
    working = f"${before}-{shares(counts, entropy(counts), '-')}={decimal(gain, 3)}$"
    return [", ".join(map(odds, counts)), working]


def gini_working(counts: Matrix) -> list[str]:
    """Two cells of a table: the groups, and the calculation of the Gini index."""
    index = decimal(trees.mean_impurity(counts, gini), 3)
    return [", ".join(map(odds, counts)), f"${shares(counts, gini(counts), '+')}={index}$"]


def gain_mistakes(tables: list[Matrix]) -> dict[str, Vector]:
    gains = np.array([trees.information_gain(t) for t in tables])
    before = entropy(tables[0].sum(axis=0))
    return {
        REMAINS: before - gains,
        NATS: gains * np.log(2),
        BY_SIZE: before - np.array([entropy(t).mean() for t in tables]),
    }


def has_a_clear_winner(scores: Iterable[float]) -> bool:
    *_, second, first = sorted(scores)
    return first - second > CLEAR


@kind("Entropy and Gini impurity", section="Impurity", minutes=4)
def entropy_and_gini(rng: Generator) -> Problem:
    n = pick(rng, [8, 10, 12, 16, 20, 25])
    counts = np.diff([0, *np.sort(rng.choice(np.arange(1, n), 2, replace=False)), n])
    p, H, G = counts / n, entropy(counts), gini(counts)
    terms = "+".join(rf"{num(q)}\times{decimal(-np.log2(q), 3)}" for q in p)
    return Problem(
        text=f"A node holds samples of three classes. Their counts are {odds(counts)}.",
        given={"counts": counts},
        parts=[
            numbers(
                "H",
                "the entropy, in bits",
                H,
                {NATS: H * np.log(2), "Your logarithms have base 10. Use 2.": H * np.log10(2)},
            ),
            numbers("G", "the Gini impurity", G, {"Subtract this sum from 1.": 1 - G}),
        ],
        hints=[r"First divide the counts by their total. On a calculator, $\log_2p=\ln p/\ln2$."],
        steps=[
            f"There are {n} samples, so the proportions are ${listed(p)}$.",
            rf"Multiply each $p$ by $-\log_2p$, and add: $H={terms}={decimal(H, 3)}$.",
            f"Subtract the squares from 1: $G=1-{'-'.join(map(num, p**2))}={num(G)}$.",
        ],
    )


@kind("Grow a tree with ID3", section="ID3", minutes=15, boxes=["8.1"])
def id3_tree(rng: Generator) -> Problem:
    order = rng.permutation(len(FRUITS))
    X, new = FRUITS[order[:8]], FRUITS[order[8]]
    # One class is "this value and that value", so two questions are enough.
    two = rng.choice(3, 2, replace=False)
    y = (X[:, two] == X[0, two]).all(axis=1) ^ (rng.random() < 0.5)
    rows = rng.permutation(8)
    X, y = X[rows], y[rows].astype(int)
    require(2 <= y.sum() <= 6 and len(set(X[:, 0])) == 3)
    tables = [counts_by_value(x, y) for x in X.T]
    gains = [trees.information_gain(t) for t in tables]
    require(has_a_clear_winner(gains))
    tree, root = trees.id3(X, y, 2), int(np.argmax(gains))
    inner = [v for v, child in tree.children.items() if child.question]
    require(len(inner) == 1)
    here, others = X[:, root] == inner[0], [j for j in range(3) if j != root]
    below = [counts_by_value(X[here, j], y[here]) for j in others]
    second_gains = [trees.information_gain(t) for t in below]
    second, branch = others[np.argmax(second_gains)], tree.children[inner[0]]
    require(has_a_clear_winner(second_gains) and len(branch.leaves()) == len(branch.children))
    require(new[root] != inner[0] or new[second] in branch.children)
    decision, leaves = trees.classify(tree, new) + 1, len(tree.leaves())
    header = ["Feature", "Groups, in alphabetical order", "Gain"]
    return Problem(
        text=(
            f"Here are eight fruits of two classes.{fruit_table(X, y)}Grow the ID3 tree. Make a "
            f"branch only for a value that some fruit at the node has. Then classify {fruit(new)}."
        ),
        given={"X": X, "y": y, "new": new},
        parts=[
            numbers(
                "gains",
                "the gains of colour, size and skin at the root, in bits",
                gains,
                gain_mistakes(tables),
                within=BITS,
            ),
            numbers(
                "features",
                "the feature at the root, and the one below it (colour 1, size 2, skin 3)",
                [root + 1, second + 1],
                within=0,
            ),
            numbers("leaves", "the number of leaves", leaves, within=0),
            numbers("decision", "the number of the new fruit's class", decision, within=0),
        ],
        hints=[
            "For each feature, count the two classes among the fruits with each value.",
            "In the branch that is still mixed, count again with its own fruits only.",
        ],
        steps=[
            f"{COUNTS} The root is {odds(tree.counts)}, with entropy "
            f"{decimal(entropy(tree.counts), 3)}."
            + table(header, [[name, *gain_working(t)] for name, t in zip(FEATURES, tables)]),
            f"The root asks for {FEATURES[root]}, which has the largest gain. Only the branch "
            f'"{inner[0]}" is mixed. It has fruits {in_words(np.flatnonzero(here) + 1)}.'
            + table(header, [[FEATURES[j], *gain_working(t)] for j, t in zip(others, below)]),
            (
                f"This branch asks for {FEATURES[second]}. Now every group is pure, so the tree has"
                f" {leaves} leaves."
            ),
            f"The new fruit is {in_words(new[[root, second] if new[root] in inner else [root]])}. "
            rf"That leaf decides $\omega_{decision}$.",
        ],
    )


@kind("Choose by the gain ratio", section="The gain ratio", minutes=12, boxes=["8.2"])
def gain_ratio_choice(rng: Generator) -> Problem:
    totals = pick(rng, [(4, 4), (5, 5), (6, 6), (4, 6), (8, 4)])
    tables = []
    for values in rng.permutation([2, 2, 4]):
        chances = rng.dirichlet(np.ones(values), size=2)
        tables.append(rng.multinomial(totals, chances).T)
    require(all(t.sum(axis=1).all() for t in tables))
    gains = np.array([trees.information_gain(t) for t in tables])
    splits = np.array([trees.split_information(t) for t in tables])
    ratios, kept = gains / splits, np.flatnonzero(gains >= gains.mean())
    require(len(kept) == 2 and has_a_clear_winner(ratios[kept]))
    require(np.abs(gains - gains.mean()).min() > CLEAR)
    chosen = trees.choose_by_ratio(gains, splits) + 1
    groups = [[j + 1, ", ".join(map(odds, t))] for j, t in enumerate(tables)]
    sizes = [[j + 1, odds(t.sum(axis=1)), splits[j], ratios[j]] for j, t in enumerate(tables)]
    return Problem(
        text=(
            f"{COUNTS} A node is {odds(totals)}. Three features split it into these"
            f" groups.{table(['Feature', 'Groups'], groups)}Choose a feature as C4.5 does: keep"
            " those whose gain is at least the mean gain, and among them take the largest gain"
            " ratio."
        ),
        given={"tables": tables},
        parts=[
            numbers("gains", "the three gains, in bits", gains, gain_mistakes(tables), within=BITS),
            numbers(
                "ratios",
                "the three gain ratios",
                ratios,
                {
                    "Divide by the entropy of the group sizes, and not of the classes.": (
                        gains / entropy(totals)
                    ),
                    "That is the split information. Divide the gain by it.": splits,
                },
                within=0.01,
            ),
            numbers(
                "feature",
                "the number of the chosen feature",
                chosen,
                {
                    "That has the largest gain. Compare the ratios.": gains.argmax() + 1,
                    "Its gain is below the mean, so it is left out.": ratios.argmax() + 1,
                },
                within=0,
            ),
        ],
        hints=["The split information is the entropy of the group *sizes*. It ignores the class."],
        steps=[
            "Subtract the mean entropy of the groups from that of the node."
            + table(
                ["Feature", "Groups", "Gain"],
                [[j + 1, *gain_working(t)] for j, t in enumerate(tables)],
            ),
            "Divide each gain by the entropy of its group sizes."
            + table(["Feature", "Sizes", "Split information", "Ratio"], sizes),
            (
                f"The mean gain is {decimal(gains.mean(), 3)}. Features {in_words(kept + 1)} reach"
                f" it. Of these, feature {chosen} has the larger ratio."
            ),
        ],
    )


@kind("The best threshold", section="Continuous features", minutes=9, boxes=["8.3"])
def threshold_of_a_feature(rng: Generator) -> Problem:
    x, y = rng.choice(np.arange(1, 16), 6, replace=False), rng.integers(2, size=6)
    require(2 <= y.sum() <= 4 and np.count_nonzero(np.diff(y[x.argsort()])) >= 2)
    gains, middles = trees.threshold_gains(x, y), trees.midpoints(x)
    require(has_a_clear_winner(gains))
    t, gain = trees.threshold_by_gain(x, y), max(gains)
    rows = [[m, *gain_working(counts_by_value(x > m, y))] for m in middles]
    return Problem(
        text=rf"A continuous feature has the values {in_words(x[y == 0])} in class $\omega_1$, and "
        rf"{in_words(x[y == 1])} in $\omega_2$. Among the midpoints of neighbouring values, find "
        r"the threshold $t$ for which the question $x\le t$ has the largest information gain.",
        given={"x": x, "y": y},
        parts=[
            numbers(
                "t",
                "the threshold",
                t,
                {"Take the point half way to the next value.": x[x < t].max()},
                within=0,
            ),
            numbers(
                "gain",
                "its gain, in bits",
                gain,
                gain_mistakes([counts_by_value(x > t, y)]),
                within=BITS,
            ),
        ],
        hints=["Sort all six values together. For each midpoint, count the classes on each side."],
        steps=[
            (
                f"The sorted values are ${listed(np.sort(x))}$. Their classes are "
                f"${listed(y[x.argsort()] + 1)}$."
            ),
            f"{COUNTS} The whole set is {odds(np.bincount(y))}."
            + table(["$t$", r"Groups $x\le t$ and $x>t$", "Gain"], rows),
            f"The largest gain is {decimal(gain, 3)}, at $t={num(t)}$.",
        ],
    )


@kind("A split with missing values", section="Missing values", minutes=7, boxes=["8.4"])
def split_with_missing_values(rng: Generator) -> Problem:
    known = rng.multinomial(pick(rng, [8, 10, 12]), [0.25] * 4).reshape(2, 2)
    lost = rng.multinomial(pick(rng, [2, 3, 4]), [0.5, 0.5])
    sizes, plain_gain = known.sum(axis=1), trees.information_gain(known)
    require(sizes.min() >= 2 and sizes[0] != sizes[1] and plain_gain > 0.15)
    counts = np.vstack([known, lost])
    x = np.repeat([0, 0, 1, 1, np.nan, np.nan], counts.ravel())
    y, w = np.repeat([0, 1] * 3, counts.ravel()), np.ones(counts.sum())
    gain, r = trees.gain_with_missing(x, y, w), sizes / sizes.sum()
    after = [np.bincount(y[rows], part, 2) for rows, part in trees.share_out(x, w).values()]
    rows = [[name, *row] for name, row in zip(["large", "small", "missing"], counts)]
    return Problem(
        text="The table counts the samples at a node, by their size and class. Each has weight 1."
        + table(["Size", r"$\omega_1$", r"$\omega_2$"], rows)
        + "Split the node on size, and treat the missing values as C4.5 does.",
        given={"known": known, "lost": lost},
        parts=[
            numbers(
                "gain",
                "the gain of size, in bits",
                gain,
                {
                    "Multiply by the fraction of the samples whose size is known.": plain_gain,
                    NATS: gain * np.log(2),
                },
                within=BITS,
            ),
            numbers(
                "large",
                r'the total weights of $\omega_1$ and $\omega_2$ in the branch "large"',
                after[0],
                {
                    "The samples with a missing size go down this branch too.": known[0],
                    "Do not divide them equally. Follow the known samples.": known[0] + lost / 2,
                    "Multiply their weights by this branch's fraction.": known[0] + lost,
                },
            ),
        ],
        hints=[
            "Compute the gain on the known samples, and multiply it by their fraction $F$.",
            "A sample with no size goes down both branches, in the proportions of the known ones.",
        ],
        steps=[
            (
                f"{COUNTS} The known samples are {odds(known.sum(axis=0))}. On them, the gain is "
                f"{gain_working(known)[1]}."
            ),
            f"Multiply by $F={sizes.sum()}/{len(y)}$. The gain is {decimal(gain, 3)}.",
            f'The fraction $r={sizes[0]}/{sizes.sum()}$ of the known weight is "large". So this '
            "branch holds "
            + in_words(
                rf"${a}+{b}\times{num(r[0])}={num(c)}$ of $\omega_{i}$"
                for i, a, b, c in zip([1, 2], known[0], lost, after[0])
            )
            + ".",
        ],
    )


@kind("The root of a CART tree", section="CART", minutes=9, boxes=["8.5"])
def cart_root(rng: Generator) -> Problem:
    X, y = FRUITS[rng.integers(len(FRUITS), size=8), :2], rng.integers(2, size=8)
    require(3 <= y.sum() <= 5 and len(set(X[:, 0])) == 3 and len(set(X[:, 1])) == 2)
    questions = [q for j in (0, 1) for q in trees.yes_no_questions(X[:, j], j, True)][:4]
    indices = np.array([trees.gini_index(q, X, y) for q in questions])
    require(has_a_clear_winner(-indices))
    tables = [counts_by_value(q.answer(X[:, q.feature]), y) for q in questions]
    rows = [[f"{q.category}?", *gini_working(t)] for q, t in zip(questions, tables)]
    best = indices.argmin()
    return Problem(
        text=(
            f"Here are eight fruits of two classes.{fruit_table(X, y)}At the root, CART compares "
            "four questions: (1) is it green? (2) is it red? (3) is it yellow? (4) is it large?"
        ),
        given={"X": X, "y": y},
        parts=[
            numbers(
                "indices",
                "the four Gini indices",
                indices,
                {
                    BY_SIZE: [gini(t).mean() for t in tables],
                    'Include the group that answers "no".': [gini(t[0]) for t in tables],
                    "The index is the impurity that remains, and not its fall.": (
                        gini(np.bincount(y)) - indices
                    ),
                },
            ),
            numbers(
                "question",
                "the number of the chosen question",
                best + 1,
                {"A *smaller* Gini index is better.": indices.argmax() + 1},
                within=0,
            ),
        ],
        hints=[
            "Each question makes two groups. Weight each group's $G$ by its share of the fruits."
        ],
        steps=[
            f"{COUNTS} A group has $G=1-p_1^2-p_2^2$."
            + table(["Question", "Groups: yes, no", "Gini index"], rows),
            (
                f"Question {best + 1} has the smallest index. So the root asks whether the fruit is"
                f" {questions[best].category}."
            ),
        ],
    )


# In the trees to be pruned, the root is node 1, and the children of node k are 2k and 2k + 1.
def numbered_tree(rng: Generator) -> dict[int, Node]:
    """The nodes of a tree with five leaves, from the bottom up. Each split removes some errors."""
    inner, nodes = [1, 2, 3, rng.integers(4, 8)], {}

    def grow(k: int, lead: int) -> Node:
        """Node k, in which class k % 2 has `lead` more samples than the other class."""
        if k in inner:
            removed = int(rng.integers(1, 5))
            leads = [removed, lead + removed] if k % 2 else [lead + removed, removed]
            left, right = grow(2 * k, leads[0]), grow(2 * k + 1, leads[1])
            depth = k.bit_length() - 1
            nodes[k] = Node(left.counts + right.counts, Question(depth), {0: left, 1: right})
        else:
            nodes[k] = Node(rng.integers(3) + np.array([0, lead] if k % 2 else [lead, 0]))
        return nodes[k]

    grow(1, int(rng.integers(1, 4)))
    return dict(sorted(nodes.items(), reverse=True))


def leaf_numbers(node: Node, k: int = 1) -> list[int]:
    below = [leaf_numbers(child, 2 * k + answer) for answer, child in node.children.items()]
    return sorted(sum(below, [])) or [k]


def node_rows(nodes: dict[int, Node]) -> list[list]:
    return [
        [k, f"{2 * k}, {2 * k + 1}" if nodes[k].children else "none", odds(nodes[k].counts)]
        for k in sorted(nodes)
    ]


def pruning_table(costs: dict[int, tuple[float, float]]) -> str:
    """From each inner node's cost as a leaf and as a subtree. A tie would make a poor problem."""
    require(all(leaf != subtree for leaf, subtree in costs.values()))
    rows = [[k, a, b, "prune" if a < b else "keep"] for k, (a, b) in costs.items()]
    return table(["Node", "As a leaf", "As a subtree", "Action"], rows)


@kind("Prune with a penalty", section="Pruning", minutes=7, boxes=["8.6"])
def cost_complexity_pruning(rng: Generator) -> Problem:
    nodes, alpha = numbered_tree(rng), pick(rng, [1.5, 2.5])
    pruned, cost = trees.prune_with_penalty(nodes[1], alpha)
    leaves = leaf_numbers(pruned)
    require(2 <= len(leaves) <= 4)
    costs = {
        k: (
            trees.leaf_errors(node.counts) + alpha,
            sum(trees.prune_with_penalty(child, alpha)[1] for child in node.children.values()),
        )
        for k, node in nodes.items()
        if node.children
    }
    return Problem(
        text=f"{COUNTS} Node 1 is the root of this tree."
        + table(["Node", "Children", "Training samples"], node_rows(nodes))
        + rf"Prune it from the bottom up. A leaf costs its training errors plus $\alpha={alpha}$.",
        given={"counts": {k: node.counts for k, node in nodes.items()}, "alpha": alpha},
        parts=[
            members(
                "leaves",
                "the nodes that are leaves after pruning",
                leaves,
                {r"Charge $\alpha$ for *each* leaf of a subtree.": leaf_numbers(nodes[1])},
            ),
            numbers(
                "cost",
                "the cost of the pruned tree",
                cost,
                {r"Add $\alpha$ for each leaf.": cost - alpha * len(leaves)},
                within=0,
            ),
        ],
        hints=[
            "A leaf's errors are the smaller of its two counts.",
            "At each node, use the leaves that are below it *now*, after any earlier pruning.",
        ],
        steps=[
            (
                f"A leaf costs its smaller count plus {alpha}. So leaves "
                f"{in_words(leaf_numbers(nodes[1]))} cost "
                f"${listed(nodes[k].counts.min() + alpha for k in leaf_numbers(nodes[1]))}$."
            ),
            (
                "Visit the inner nodes from the bottom up. A subtree costs the sum for its two "
                f"children, each at its lower cost.{pruning_table(costs)}"
            ),
            f"The leaves are now nodes {in_words(leaves)}. Together they cost {num(cost)}.",
        ],
    )


@kind(
    "Prune with a validation set",
    section="Pruning with a validation set",
    minutes=8,
    boxes=["8.7"],
)
def reduced_error_pruning(rng: Generator) -> Problem:
    nodes = numbered_tree(rng)
    held_out = {k: rng.integers(4, size=2) for k in leaf_numbers(nodes[1])}
    # The binary digits of a leaf's number, after the first, are the answers that lead to it.
    routes = np.array([[int(digit) for digit in f"{k:b}0"[1:4]] for k in held_out])
    amounts = np.ravel(list(held_out.values()))
    X, y = routes.repeat(2, axis=0).repeat(amounts, axis=0), np.tile([0, 1], 5).repeat(amounts)
    pruned = trees.prune_by_validation(nodes[1], X, y)
    leaves = leaf_numbers(pruned)
    require(2 <= len(leaves) <= 4)
    errors = sum(trees.classify(pruned, x) != label for x, label in zip(X, y))
    reaching, lowest, costs = dict(held_out), {}, {}
    for k, node in nodes.items():
        if node.children:
            reaching[k] = reaching[2 * k] + reaching[2 * k + 1]
        lowest[k] = reaching[k][node.counts.argmin()]
        if node.children:
            costs[k] = lowest[k], lowest[2 * k] + lowest[2 * k + 1]
            lowest[k] = min(costs[k])
    rows = [[*row, odds(reaching[row[0]])] for row in node_rows(nodes)]
    return Problem(
        text=f"{COUNTS} Node 1 is the root of this tree."
        + table(["Node", "Children", "Training samples", "Validation samples"], rows)
        + "Apply reduced-error pruning, from the bottom up.",
        given={"counts": {k: node.counts for k, node in nodes.items()}, "validation": reaching},
        parts=[
            members(
                "leaves",
                "the nodes that are leaves after pruning",
                leaves,
                {"Count the errors on the validation samples.": leaf_numbers(nodes[1])},
            ),
            numbers(
                "errors",
                "the number of validation errors of the pruned tree",
                errors,
                {
                    "A leaf decides for its *training* majority.": sum(
                        reaching[k].min() for k in leaves
                    )
                },
                within=0,
            ),
        ],
        hints=["The training samples give each leaf its class. The validation samples judge it."],
        steps=[
            (
                f"By their training majorities, nodes {in_words(sorted(nodes))} would decide for"
                f" the classes {in_words(nodes[k].counts.argmax() + 1 for k in sorted(nodes))}."
            ),
            (
                "Count the validation errors, from the bottom up. A subtree makes the errors of"
                f" its two children, after they have been pruned.{pruning_table(costs)}"
            ),
            (
                f"The leaves are now nodes {in_words(leaves)}. They are wrong on {errors} of the "
                f"{len(y)} validation samples."
            ),
        ],
    )


SITUATIONS = [
    Situation(
        (
            "A table of {n} patients has a categorical column with a different number for each "
            "patient. What is the information gain of this column?"
        ),
        "It equals the entropy of the whole table, which is the largest possible gain.",
        "Each patient is alone in a group, so no entropy remains.",
        {
            "It is zero, because the column is useless.": "Gain looks only at the training set.",
            "It is the logarithm of the number of patients.": "That is the split information.",
            "It is negative.": "A gain is never negative.",
        },
        section="The gain ratio",
    ),
    Situation(
        "A tree is grown on {n} samples, and then pruned. What is certain?",
        "Its training error does not fall.",
        "A split never adds training errors, so removing a split never removes any.",
        {
            "Its error on new samples falls.": "That is our hope, but we can prune too much.",
            "Its training error stays the same.": "A new leaf may hold samples of both classes.",
            "It asks a better question at the root.": "Pruning only removes questions.",
        },
        section="Pruning",
    ),
    Situation(
        (
            "We replace a positive feature by its logarithm in all {n} training samples, and grow"
            " the tree again. What happens?"
        ),
        "Each node divides the training samples as before.",
        "The logarithm keeps the order of the values, and the gains depend only on this order.",
        {
            "The feature's gain becomes smaller.": "A gain depends only on the class counts.",
            "The boundary becomes curved.": "Every cut is still parallel to an axis.",
            "The thresholds stay the same.": "They are now midpoints between logarithms.",
        },
        section="Continuous features",
    ),
    Situation(
        (
            "The class is the XOR of two features, and each of the four cases occurs {n} times. We "
            "stop growing the tree when no question has a positive gain. What do we get?"
        ),
        "One leaf, which is wrong on half of the samples.",
        "Each feature alone has no gain. Stopping early misses the good second question.",
        {
            "Four pure leaves.": "We would get these if we grew the whole tree first.",
            "Two leaves.": "Even the first question has no gain.",
            "A tree that over-fits.": "This tree is too simple, and not too complex.",
        },
    ),
]


@kind("What a tree can do", section="Where it fails", minutes=2, concept=True)
def tree_conclusions(rng: Generator) -> Problem:
    hint = "A tree sees only the class counts in the groups that one question makes."
    return situation_problem(rng, SITUATIONS, hint, asks="the true statement", n=[50, 100, 200])
