"""Problems on lecture 32."""

from itertools import combinations, pairwise
from math import prod

import numpy as np
from numpy.random import Generator

from patrec.lectures import bayesian_networks as lecture
from patrec.lectures.bayesian_networks import Graph, Network, State
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import kind, pick, require
from patrec.practice.parts import members, numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, in_words, num, table, total

TIMES = r"\times"


def random_graph(rng: Generator, nodes: str, arrows: int) -> Graph:
    """Arrows go only to later letters, so there is no cycle. No node is left alone."""
    pairs = list(combinations(nodes, 2))
    chosen = [pairs[i] for i in sorted(rng.choice(len(pairs), size=arrows, replace=False))]
    require({node for pair in chosen for node in pair} == set(nodes))
    return {node: [parent for parent, child in chosen if child == node] for node in nodes}


def random_tables(rng: Generator, graph: Graph) -> Network:
    """Yes-or-no nodes, with different tenths in each table, so that every arrow matters."""
    tenths = np.array([1, 2, 3, 4, 6, 7, 8, 9]) / 10
    return {
        node: lecture.binary_table(
            [*parents, node], rng.choice(tenths, size=[2] * len(parents), replace=False)
        )
        for node, parents in graph.items()
    }


def arrows_of(graph: Graph) -> str:
    return in_words(sorted(rf"${parent}\to {node}$" for node in graph for parent in graph[node]))


def assigned(state: State) -> str:
    return ",".join(f"{node}={value}" for node, value in state.items())


def term(node: str, value: int, parents: State) -> str:
    return rf"P({node}={value}\mid {assigned(parents)})" if parents else f"P({node}={value})"


def described(graph: Graph, network: Network) -> str:
    """The arrows, and a line for the table of each node."""
    lines = []
    for node, parents in graph.items():
        entries = [
            f"${term(node, 1, row)}={num(lecture.product_at([network[node]], row | {node: 1}))}$"
            for row in lecture.states(network, parents)
        ]
        lines.append(f"- {in_words(entries)}")
    opening = f"A Bayesian network has the arrows {arrows_of(graph)}. Each node is 0 or 1."
    return "\n".join([opening, "", *lines, "", ""])


def entries(network: Network, nodes: str, state: State) -> str:
    """The entries that a state picks from these nodes' tables, written as a product."""
    return TIMES.join(num(lecture.product_at([network[node]], state)) for node in nodes)


@kind(
    "A joint probability from a network",
    section="A product of small tables",
    minutes=4,
    boxes=["32.1"],
)
def joint_from_a_network(rng: Generator) -> Problem:
    graph = random_graph(rng, "ABCD", pick(rng, [3, 4]))
    require(max(map(len, graph.values())) == 2)
    network = random_tables(rng, graph)
    state = dict(zip(graph, map(int, rng.permutation([0, 1, 1, pick(rng, [0, 1])]))))
    joint = lecture.product_at(network.values(), state)
    require(joint > 0.005)
    rows = {node: {parent: state[parent] for parent in graph[node]} for node in graph}
    ones = prod(lecture.product_at([network[node]], rows[node] | {node: 1}) for node in graph)
    terms = r"\,".join(term(node, state[node], rows[node]) for node in graph)
    return Problem(
        text=f"{described(graph, network)}Find $P({assigned(state)})$.",
        given={"network": network, "state": state},
        parts=[
            numbers(
                "joint",
                "the joint probability",
                joint,
                {"For a node with the value 0, take 1 minus the number given.": ones},
            )
        ],
        hints=["Take one number from each table, in the row for the values of the parents."],
        steps=[
            f"The factorisation gives ${terms}$.",
            f"This is ${entries(network, 'ABCD', state)}={num(joint)}$.",
        ],
    )


@kind("The size of a network", section="A product of small tables", minutes=4)
def free_parameters_of_a_network(rng: Generator) -> Problem:
    graph = random_graph(rng, "ABCDE", pick(rng, [4, 5]))
    sizes = dict(zip(graph, map(int, rng.permutation([2, 2, 2, 3, pick(rng, [3, 4])]))))
    rows = {node: prod(sizes[parent] for parent in graph[node]) for node in graph}
    free = [rows[node] * (sizes[node] - 1) for node in graph]
    every_entry, full = sum(rows[node] * sizes[node] for node in graph), prod(sizes.values())
    header = ["Node", "Combinations of its parents", "$r-1$", "Free parameters"]
    counts = [[f"${v}$", rows[v], sizes[v] - 1, n] for v, n in zip(graph, free)]
    return Problem(
        text=(
            f"A Bayesian network has the arrows {arrows_of(graph)}. The nodes $A$ to $E$ have "
            f"{in_words(sizes.values())} values, in this order. Count the free parameters."
        ),
        given={"graph": graph, "sizes": sizes},
        parts=[
            numbers(
                "network",
                "the number for the network",
                sum(free),
                {"Each row adds up to 1, so its last entry is not free.": every_entry},
                within=0,
            ),
            numbers(
                "full",
                "the number for a full joint table",
                full - 1,
                {"The table adds up to 1, so its last entry is not free.": full},
                within=0,
            ),
        ],
        hints=["A node with $r$ values needs $r-1$ numbers for each combination of its parents."],
        steps=[
            f"Count for each node.{table(header, counts)}",
            f"The network has ${total(free)}={sum(free)}$.",
            f"The full table has ${TIMES.join(map(str, sizes.values()))}-1={full - 1}$.",
        ],
    )


@kind(
    "Two causes of one effect",
    section="Answering a question by enumeration",
    minutes=8,
    boxes=["32.2"],
)
def two_causes_of_one_effect(rng: Generator) -> Problem:
    graph: Graph = {"A": [], "B": [], "C": ["A", "B"]}
    priors = rng.integers(1, 5, size=2) / 10
    chances = [[pick(rng, [0.1, 0.2]), rng.integers(5, 9) / 10], [rng.integers(5, 9) / 10, 0.9]]
    network = {node: lecture.binary_table(node, p) for node, p in zip("AB", priors)}
    network["C"] = lecture.binary_table("ABC", chances)
    cells = [[{"A": a, "B": b, "C": 1} for b in (0, 1)] for a in (0, 1)]
    joint = np.array([[lecture.product_at(network.values(), s) for s in row] for row in cells])
    effect = joint.sum()
    cause = lecture.enumeration(network, "A", {"C": 1})[1]
    explained = lecture.enumeration(network, "A", {"B": 1, "C": 1})[1]
    require(cause - explained > 0.05)
    rows = [
        [f"$A={a}$", *(f"${entries(network, 'ABC', s)}={num(p)}$" for s, p in zip(row, joint[a]))]
        for a, row in enumerate(cells)
    ]
    return Problem(
        text=f"{described(graph, network)}Find three probabilities by enumeration.",
        given={"network": network},
        parts=[
            numbers(
                "effect",
                "$P(C=1)$",
                effect,
                {"Multiply each entry by the priors of $A$ and $B$.": np.mean(chances)},
            ),
            numbers("cause", r"$P(A=1\mid C=1)$", cause, {"Divide by $P(C=1)$.": joint[1].sum()}),
            numbers(
                "explained",
                r"$P(A=1\mid B=1,C=1)$",
                explained,
                {
                    "Once $C$ is known, $B$ does tell us about $A$.": cause,
                    "Divide by $P(B=1,C=1)$.": joint[1, 1] / effect,
                },
            ),
        ],
        hints=["Make a table of $P(A,B,C=1)$, with a row for each $A$ and a column for each $B$."],
        steps=[
            rf"Each entry is $P(A)\,P(B)\,P(C=1\mid A,B)$.{table(['', '$B=0$', '$B=1$'], rows)}",
            f"The four entries add up to $P(C=1)={num(effect)}$.",
            rf"The row $A=1$ gives $P(A=1\mid C=1)={num(joint[1].sum())}/{num(effect)}"
            f"={decimal(cause, 3)}$.",
            (
                f"With $B=1$, only the last column remains. It gives ${num(joint[1, 1])}/"
                f"{num(joint[:, 1].sum())}={decimal(explained, 3)}$. This is smaller, because $B$ "
                "explains the effect away."
            ),
        ],
    )


def judged_path(graph: Graph, path: list[str], observed: list[str]) -> str:
    links = [(r"\to " if a in graph[b] else r"\leftarrow ") + b for a, b in pairwise(path)]
    written, blockers = f"${path[0]}{''.join(links)}$", lecture.blockers(graph, path, observed)
    if not blockers:
        return f"{written} is open."
    if blockers[0] in observed:
        return f"{written} is blocked at ${blockers[0]}$, which is observed and not a collider."
    return f"{written} is blocked at the collider ${blockers[0]}$."


@kind(
    "Which nodes are d-separated?",
    section="Reading independence from the graph",
    minutes=8,
    boxes=["32.3"],
)
def d_separation_of_two_nodes(rng: Generator) -> Problem:
    graph = random_graph(rng, "ABCDE", 5)
    apart = [(x, y) for x, y in combinations(graph, 2) if x not in graph[y]]
    x, y = pick(rng, apart)
    paths = lecture.paths(graph, [x], y)
    require(len(paths) == 2)
    others = [node for node in graph if node not in (x, y)]
    sets = [list(nodes) for size in range(4) for nodes in combinations(others, size)]
    cases = [sets[i] for i in sorted(rng.choice(len(sets), size=4, replace=False))]
    numbered = dict(enumerate(cases, start=1))
    separated = [i for i, seen in numbered.items() if lecture.d_separated(graph, x, y, seen)]
    # A student who forgets colliders thinks that any observed node blocks a path.
    cut = [i for i, seen in numbered.items() if all(set(path) & set(seen) for path in paths)]
    require(1 <= len(separated) <= 3 and cut and cut != separated)
    names = [in_words(f"${node}$" for node in seen) if seen else "nothing" for seen in cases]
    return Problem(
        text=f"A Bayesian network has the arrows {arrows_of(graph)}. Here are four cases."
        + table(["Case", "Observed"], zip(numbered, names))
        + f"In which cases are ${x}$ and ${y}$ d-separated?",
        given={"graph": graph, "x": x, "y": y, "cases": cases},
        parts=[
            members(
                "cases",
                "the numbers of these cases",
                separated,
                {"A collider blocks a path unless it, or a descendant, is observed.": cut},
            )
        ],
        hints=["Draw the graph, list the paths, and mark the colliders on each path."],
        steps=[
            f"Case {i}. We observe {name}. "
            + " ".join(judged_path(graph, path, numbered[i]) for path in paths)
            + f" So they are {'' if i in separated else 'not '}d-separated."
            for i, name in zip(numbered, names)
        ],
    )


@kind("Variable elimination on a chain", section="Variable elimination", minutes=9, boxes=["32.4"])
def eliminate_along_a_chain(rng: Generator) -> Problem:
    graph: Graph = {"A": [], "B": ["A"], "C": ["B"], "D": ["C"]}
    network, seen = random_tables(rng, graph), {"D": int(rng.integers(2))}
    without_c = lecture.eliminate(network, list(network.values()), "C", seen)
    f1, f2 = without_c[-1].values, lecture.eliminate(network, without_c, "B", seen)[-1].values
    posterior = lecture.variable_elimination(network, "A", seen, "CB")[1]
    require(abs(f2[0] - f2[1]) > 0.05)
    prior, B, C = (network[node].values for node in "ABC")
    D = network["D"].values[:, seen["D"]]

    def sums(name: str, rows: np.ndarray, factor: np.ndarray) -> str:
        return in_words(
            f"${name}({i})="
            + "+".join(f"{num(p)}{TIMES}{num(f)}" for p, f in zip(row, factor))
            + f"={num(row @ factor)}$"
            for i, row in enumerate(rows)
        )

    return Problem(
        text=rf"{described(graph, network)}Find $P(A=1\mid {assigned(seen)})$ by variable "
        "elimination. Eliminate $C$ to get a factor $f_1(B)$, and then $B$ to get $f_2(A)$.",
        given={"network": network, "D": seen["D"]},
        parts=[
            numbers(
                "f1",
                "$f_1(0)$ and $f_1(1)$",
                f1,
                {
                    "Add the terms for both values of $C$.": C[:, 1] * D[1],
                    "Use the observed value of $D$.": 1 - f1,
                },
            ),
            numbers("f2", "$f_2(0)$ and $f_2(1)$", f2, {"$P(A)$ is not used yet.": prior * f2}),
            numbers(
                "posterior",
                "the posterior",
                posterior,
                {
                    "Multiply by $P(A)$ before you divide.": f2[1] / f2.sum(),
                    "Divide by the total over both values of $A$.": prior[1] * f2[1],
                },
            ),
        ],
        hints=[rf"The factors that contain $C$ are $P(C\mid B)$ and $P({assigned(seen)}\mid C)$."],
        steps=[
            rf"$f_1(B)=\sum_CP(C\mid B)\,P({assigned(seen)}\mid C)$. So {sums('f_1', C, D)}.",
            rf"$f_2(A)=\sum_BP(B\mid A)\,f_1(B)$. So {sums('f_2', B, f1)}.",
            (
                f"Multiplying by $P(A)$ gives ${num(prior[0] * f2[0])}$ for $A=0$, and "
                f"${num(prior[1] * f2[1])}$ for $A=1$. The posterior is "
                f"${num(prior[1] * f2[1])}/{num(prior @ f2)}={decimal(posterior, 3)}$."
            ),
        ],
    )


@kind(
    "Learning a network's tables",
    section="Learning the tables by counting",
    minutes=6,
    boxes=["32.5"],
)
def tables_from_counts(rng: Generator) -> Problem:
    graph: Graph = {"A": [], "B": ["A"], "C": [pick(rng, "AB")]}
    counts = rng.integers(0, 5, size=(2, 2, 2))
    rows = [dict(zip("ABC", index)) for index in np.ndindex(2, 2, 2)]
    samples = [row for row, count in zip(rows, counts.ravel()) for _ in range(count)]
    network = lecture.learn_tables(graph, dict.fromkeys(graph, 2), samples)
    parts, steps = [], []
    for node in "BC":
        [parent] = graph[node]
        groups = [[s[node] for s in samples if s[parent] == value] for value in (0, 1)]
        N, ones = np.array([len(g) for g in groups]), np.array([sum(g) for g in groups])
        learnt = network[node].values[:, 1]
        require(N.min() >= 3 and abs(learnt - ones / N).max() > 0.03)
        asked = [term(node, 1, {parent: value}) for value in (0, 1)]
        mistakes = {
            r"Add $\alpha$ to each count.": ones / N,
            r"The node has two values, so add $2\alpha$ to $N$.": (ones + 1) / (N + 1),
            "Count only the samples with this value of the parent.": (ones + 1) / (N.sum() + 2),
        }
        parts.append(numbers(node, in_words(f"${t}$" for t in asked), learnt, mistakes))
        steps += [
            f"Of the {N[v]} samples with ${parent}={v}$, the number with ${node}=1$ is {ones[v]}. "
            f"So ${asked[v]}=({ones[v]}+1)/({N[v]}+2)={num(learnt[v])}$."
            for v in (0, 1)
        ]
    data = [[*row.values(), count] for row, count in zip(rows, counts.ravel())]
    return Problem(
        text=f"A Bayesian network has the arrows {arrows_of(graph)}. Each node is 0 or 1. We "
        f"have {len(samples)} samples.{table(['$A$', '$B$', '$C$', 'Samples'], data)}"
        r"Learn the tables of $B$ and $C$, with Laplace smoothing ($\alpha=1$).",
        given={"counts": counts, "parent": graph["C"][0]},
        parts=parts,
        hints=["For each table, look only at the columns of the node and of its parent."],
        steps=steps,
    )


SITUATIONS = [
    Situation(
        "In a network of {n} nodes, $X$ and $Y$ are not d-separated. What do we know?",
        "They may be dependent, but the tables decide.",
        "An open path allows a dependence. Special numbers in the tables can still remove it.",
        {
            "They are certainly dependent.": "Special tables can make them independent.",
            "One of them causes the other.": "They may only have a common cause.",
            "An arrow joins them.": "An open path may pass through other nodes.",
        },
        section="Reading independence from the graph",
    ),
    Situation(
        "We eliminate {n} hidden nodes again, in another order. What can change?",
        "The sizes of the factors, but not the posterior.",
        "Every order computes the same sum. Only the tables made along the way differ.",
        {
            "The posterior.": "The order of the terms does not change a sum.",
            "Nothing at all.": "A bad order can join many nodes in one factor.",
            "Which nodes are d-separated.": "That depends only on the graph and the evidence.",
        },
        section="Variable elimination",
    ),
    Situation(
        (
            "A yes-or-no node has {n} free parameters. We give it one more parent, which has three "
            "values. What happens to this number?"
        ),
        "It is multiplied by 3.",
        "Each old combination of the parents becomes three combinations.",
        {
            "It grows by 3.": "We need a row for each combination of all the parents.",
            "It is multiplied by 2.": "We use $r-1$ for the node itself, but $r$ for a parent.",
            "It stays the same.": "The new parent appears in this node's table.",
        },
        section="A product of small tables",
    ),
    Situation(
        (
            "A network classifies samples with {n} features. In one new sample, a feature is"
            " missing. How do we get the exact posterior of the class?"
        ),
        "Treat the feature as hidden, and sum it out.",
        "Summing out weights each possible value by its probability.",
        {
            "Give the feature its most common value.": "That treats a guess as evidence.",
            "Give the feature the value 0.": "Zero is a value, and would count as evidence.",
            "Use the prior of the class.": "That wastes the features that we do have.",
        },
        section="Answering a question by enumeration",
    ),
]


@kind("What a network shows", section="Where it fails", minutes=2, concept=True)
def network_conclusions(rng: Generator) -> Problem:
    hint = "Ask what depends on the graph alone, and what depends on the tables."
    return situation_problem(rng, SITUATIONS, hint, asks="the true statement", n=[6, 8, 12])
