"""Wrong and right ways to answer homework 1."""

from patrec.authoring.library import module_path
from patrec.paths import COURSE
from tests.homework.harness import Mistake, with_edges

PROTOCOLS = with_edges("hw1", "q11_protocols")
EXPERIMENT = PROTOCOLS | {"q12_dimensions"}  # these call the student's own earlier answers


def wrong(edits, questions, spreads_to=frozenset()):
    """A mistake in the ordinary case, which may cost the question's edge cases too."""
    return Mistake(edits, questions, with_edges("hw1", *questions) | spreads_to)


def slip(cell, edge, old, new, spreads_to=frozenset()):
    """A mistake that must cost one edge case, and nothing else of its question."""
    return Mistake({cell: [(old, new)]}, {edge}, spreads_to)


MISTAKES = {
    "only the last split's accuracy is returned": wrong(
        {"evaluator": [("return right / decisions", "return np.mean(predicted == y[test])")]},
        {"q9_evaluate"},
        EXPERIMENT,
    ),
    "splits of unequal size count equally": Mistake(
        {"evaluator": [("np.sum(", "np.mean("), ("+= len(test)", "+= 1")]},
        {"q9_evaluate_sizes"},
        EXPERIMENT,
    ),
    "the scaling is fitted before splitting": wrong(
        {
            "evaluator": [
                ("    right = dec", "    X = (X - X.mean(0)) / (X.std(0) + 1e-9)\n    right = dec")
            ]
        },
        {"q9_evaluate"},
    ),
    "the projection is fitted before splitting": wrong(
        {
            "curve": [
                (
                    "    test = [evaluate(classify_fisher, X[:, :d], y, splits) for d in dimensions]",
                    "    w = [fit_fisher(X[y == y[0], :d], X[y != y[0], :d])[0] for d in dimensions]\n"
                    "    test = [evaluate(classify_fisher, X[:, : len(v)] @ v[:, None], y, splits) for v in w]",
                )
            ]
        },
        {"q12_dimensions"},
    ),
    "the dimension is tuned on the test set": wrong(
        {"tuning": [("accuracy_of(d, inner)", "accuracy_of(d, [(train, test)])")]}, {"q10_tuning"}
    ),
    "inner positions are taken for row numbers": wrong(
        {"tuning": [("(rows[fit], rows[check])", "(fit, check)")]}, {"q10_tuning"}
    ),
    "folds are not shuffled": wrong(
        {"folds": [("rng.permutation(np.flatnonzero(y == label))", "np.flatnonzero(y == label)")]},
        {"q7_folds"},
    ),
    "folds are not stratified": wrong(
        {"folds": [("    fold = ", "    deck = rng.permutation(deck)\n    fold = ")]}, {"q7_folds"}
    ),
    "the generator is ignored": Mistake(
        {"splits": [("rng.permutation", "np.random.permutation")]}, {"q6_random_splits_seed"}
    ),
    "a sample trains the rule that tests it": wrong(
        {"one_out": [("rows[rows != i]", "rows")]}, {"q8_leave_one_out"}, PROTOCOLS
    ),
    "a wrong scatter matrix is hidden by pinv": wrong(
        {
            "scatter": [("members.mean(axis=0)", "X.mean(axis=0)")],
            "direction": [("np.linalg.solve(S_w, m1 - m2)", "np.linalg.pinv(S_w) @ (m1 - m2)")],
        },
        {"q1_scatter"},
        EXPERIMENT,
    ),
    "inner products are summed for outer ones": wrong(
        {"scatter": [("centred.T @ centred", "(centred**2).sum()")]}, {"q1_scatter"}, EXPERIMENT
    ),
    "the scatter assumes equal class sizes": wrong(
        {"scatter": [("centred.T @ centred", "centred.T @ centred / len(members)")]},
        {"q1_scatter"},
        EXPERIMENT,
    ),
    "the bias assumes equal class sizes": wrong(
        {"bias": [("return -threshold", "return -midpoint")]}, {"q3_bias"}, EXPERIMENT
    ),
    "the bias has the wrong sign": wrong(
        {"bias": [("return -threshold", "return threshold")]}, {"q3_bias"}, EXPERIMENT
    ),
    "the prior moves the threshold the wrong way": wrong(
        {"bias": [("midpoint - variance", "midpoint + variance")]}, {"q3_bias"}, EXPERIMENT
    ),
    "the direction points backwards": wrong(
        {"direction": [("m1 - m2", "m2 - m1")]}, {"q2_direction"}
    ),
    "the tolerance is absolute": Mistake(
        {"singular": [("1e-10 * eigenvalues.max()", "1e-10")]},
        {"q4_singular_units"},
        {"q4_singular_cutoff"},
    ),
    "a tie goes to the first label": Mistake(
        {"voting": [("np.where(leaders, confidence, -np.inf)", "leaders")]},
        {"q5_voting_ties"},
        EXPERIMENT,
    ),
    "only the first two classes are summed": wrong(
        {"scatter": [("np.unique(y)", "np.unique(y)[:2]")]}, {"q1_scatter"}
    ),
    "the variance is divided by n": wrong(
        {"bias": [("(n1 + n2 - 2)", "(n1 + n2)")]}, {"q3_bias"}, EXPERIMENT
    ),
    "every positive eigenvalue is kept": wrong(
        {"singular": [("1e-10 * eigenvalues.max()", "0")]}, {"q4_singular"}, PROTOCOLS
    ),
    "confidence outweighs the votes": wrong(
        {"voting": [("np.where(leaders, confidence, -np.inf)", "confidence")]},
        {"q5_voting"},
        EXPERIMENT,
    ),
    "one shuffled array serves every repeat": wrong(
        {
            "splits": [
                ("[rng.permutation(n) for _ in range(repeats)]", "[rng.permutation(n)] * repeats")
            ]
        },
        {"q6_random_splits"},
    ),
    "labels are taken to be 0, 1, 2": slip(
        "scatter", "q1_scatter_labels", "np.unique(y)", "range(len(set(y)))", EXPERIMENT
    ),
    "np.cov meets a class of one": slip(
        "scatter",
        "q1_scatter_small",
        "centred.T @ centred",
        "np.cov(members.T) * (len(members) - 1)",
    ),
    "deviations are stored as integers": slip(
        "scatter",
        "q1_scatter_input",
        "members - members.mean(axis=0)",
        "(members - members.mean(axis=0)).astype(X.dtype)",
    ),
    "a small number guards the division": slip(
        "bias", "q3_bias_scale", "(z1.mean() - z2.mean())", "(z1.mean() - z2.mean() + 1e-8)"
    ),
    "the lecture's cutoff is kept": slip("singular", "q4_singular_cutoff", "1e-10", "1e-12"),
    "the confidence is not divided by the length of w": slip(
        "voting", "q5_voting_ties", " / np.linalg.norm(w)", ""
    ),
    "positions are returned for labels": slip(
        "voting",
        "q5_voting_labels",
        "return classes[",
        "return np.arange(len(classes))[",
        EXPERIMENT,
    ),
    "a sample on the boundary votes for the smaller label": Mistake(
        {"voting": [("distance > 0", "distance >= 0"), ("distance <= 0", "distance < 0")]},
        {"q5_voting_boundary"},
    ),
    "every class starts at the first fold": slip(
        "folds",
        "q7_folds_sizes",
        "np.arange(len(y)) % k",
        "np.concatenate([np.arange(np.sum(y == label)) for label in np.unique(y)]) % k",
    ),
    "the folds ignore the generator": slip(
        "folds", "q7_folds_seed", "rng.permutation", "np.random.permutation"
    ),
    "all other rows are taken for training": slip(
        "evaluator",
        "q9_evaluate_any_rows",
        "        predicted =",
        "        train = np.setdiff1d(np.arange(len(y)), test)\n        predicted =",
        {"q12_dimensions"},
    ),
    "a tie goes to the largest dimension": slip(
        "tuning",
        "q10_tuning_ties",
        "dimensions[np.argmax([accuracy_of(d, inner) for d in dimensions])]",
        "max((accuracy_of(d, inner), d) for d in dimensions)[1]",
    ),
    "the rows are split again for each dimension": slip(
        "tuning",
        "q10_tuning_same_splits",
        "accuracy_of(d, inner)",
        "accuracy_of(d, [(rows[a], rows[b]) for a, b in make_splits(y[rows])])",
    ),
    "five folds are used for ten": slip(
        "protocols", "q11_protocols_few_samples", "(y, 10, rng)", "(y, 5, rng)"
    ),
    "a constant is returned": wrong(
        {"evaluator": "def evaluate(classify, X, y, splits):\n    return 0.75"},
        {"q9_evaluate", "q11_protocols", "q12_dimensions"},
    ),
    "the visible answers are hard-coded": wrong(
        {
            "scatter": "def within_scatter(X, y):\n    return np.array([[4, 4], [4, 16]])",
            "direction": "def fisher_direction(S_w, m1, m2):\n    return [2, 1]",
            "tuning": "def tune_dimension(*args):\n    return [2, 2], [0.9, 0.9]",
        },
        {"q1_scatter", "q2_direction", "q10_tuning"},
        EXPERIMENT,
    ),
    "the published accuracies are hard-coded": wrong(
        {
            "protocols": [
                (
                    "    return {name: evaluate(",
                    "    return dict.fromkeys(protocols, 157 / 208) or {name: evaluate(",
                )
            ]
        },
        {"q11_protocols"},
    ),
    "scikit-learn does the work, under an alias": wrong(
        {
            "one_out": """
                import sklearn.model_selection as helpers
                Splitter = helpers.LeaveOneOut

                def leave_one_out(n):
                    return list(Splitter().split(np.zeros(n)))
            """
        },
        {"q8_leave_one_out"},
        PROTOCOLS,
    ),
    "patrec does the work": wrong(
        {
            "scatter": """
                def within_scatter(X, y):
                    from patrec.lectures.fisher import scatter as s
                    return sum(s(X[y == label]) for label in np.unique(y))
            """
        },
        {"q1_scatter"},
        EXPERIMENT,
    ),
}

VARIATIONS = {
    "pooled covariance": {
        "scatter": [("return S_w", "return S_w / (len(y) - len(np.unique(y)))")],
    },
    "inv and pinv": {
        "direction": [("np.linalg.solve(S_w, m1 - m2)", "np.linalg.inv(S_w) @ (m1 - m2)")],
        "singular": """
            def minimum_norm_direction(S_w, m1, m2):
                return np.linalg.pinv(S_w, rcond=1e-10) @ (m1 - m2)
        """,
    },
    "complex numbers, as np.linalg.eig gives from NumPy 2.5": {
        "direction": [("m1 - m2)", "m1 - m2) + 0j")],
    },
    "SVD, least squares and unit length": {
        "direction": """
            def fisher_direction(S_w, m1, m2):
                U, s, Vt = np.linalg.svd(S_w)
                return 1000 * Vt.T @ (U.T @ (m1 - m2) / s)
        """,
        "singular": """
            def minimum_norm_direction(S_w, m1, m2):
                w = np.linalg.lstsq(S_w, m1 - m2, rcond=1e-10)[0]
                return w / np.linalg.norm(w)
        """,
    },
    "plain loops, lists and helpers": {
        "scatter": """
            def mean_of(rows):
                return sum(rows) / len(rows)

            def within_scatter(X, y):
                S = 0
                for label in set(y):
                    rows = [x for x, own in zip(X, y) if own == label]
                    m = mean_of(rows)
                    for x in rows:
                        S = S + np.outer(x - m, x - m)
                return S.tolist()
        """,
        "voting": """
            from itertools import combinations

            def vote_pairwise(fit, X_train, y_train, X_test):
                labels = sorted(set(y_train))
                rules = {
                    (a, b): fit(X_train[y_train == a], X_train[y_train == b])
                    for a, b in combinations(labels, 2)
                }
                answers = []
                for x in X_test:
                    tally = {label: [0, 0.0] for label in labels}
                    for (a, b), (w, w0) in rules.items():
                        r = (np.dot(w, x) + w0) / np.linalg.norm(w)
                        tally[a if r > 0 else b][0] += 1
                        tally[a][1] += r
                        tally[b][1] -= r
                    answers.append(max(labels, key=tally.get))
                return answers
        """,
        "one_out": """
            def leave_one_out(n):
                return [([j for j in range(n) if j != i], [i]) for i in range(n)]
        """,
    },
    "another order of drawing, and generators": {
        "splits": """
            def random_splits(n, n_test, repeats, rng):
                for _ in range(repeats):
                    test = rng.choice(n, n_test, replace=False)
                    yield np.setdiff1d(np.arange(n), test), test
        """,
        "folds": """
            def stratified_folds(y, k, rng):
                rows = rng.permutation(len(y))
                rows = rows[np.argsort(y[rows], kind="stable")]
                return [(np.setdiff1d(rows, rows[i::k]), rows[i::k].tolist()) for i in range(k)]
        """,
    },
}

# The lecture's code in every answer cell that it has anything for, with the thinnest of adapters.
LECTURE = module_path(COURSE / "notebooks" / "05_fisher.ipynb").read_text(encoding="utf-8")
PASTED = dict.fromkeys(["voting", "splits", "folds", "one_out", "evaluator", "tuning"], "") | {
    "scatter": f"{LECTURE}\nwithin_scatter = lambda X, y: scatter(X[y == 1]) + scatter(X[y == 0])",
    "direction": "fisher_direction = lambda S_w, m1, m2: np.linalg.solve(S_w, m1 - m2)",
    "bias": "fisher_bias = lambda z1, z2: -fisher_thresholds(z1, z2)['prior']",
    "singular": "minimum_norm_direction = lambda S_w, m1, m2: pseudo_inverse(S_w) @ (m1 - m2)",
}

# Mutants that still do what the task asks, and why.
EQUIVALENT = {
    f"protocols: S_w = within_scatter(np.vstack([X1, X2]), np.repeat({labels}, [len(X1), len(X2)]))": "any two labels will do"
    for labels in ([0, 2], [1, 3])
}
