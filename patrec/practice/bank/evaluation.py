"""Problems on lecture 29."""

from math import comb

import numpy as np
from numpy.random import Generator

from patrec.lectures import evaluation
from patrec.practice.concepts import Situation, situation_problem
from patrec.practice.drawing import is_tidy, kind, pick, require
from patrec.practice.parts import numbers
from patrec.practice.problems import Problem
from patrec.practice.writing import decimal, in_words, listed, num, table, total

CLASSES = [rf"$\omega_{i}$" for i in (1, 2, 3)]


@kind(
    "Precision and recall from a confusion matrix",
    section="The confusion matrix",
    minutes=5,
    boxes=["29.1"],
)
def scores_from_a_confusion_matrix(rng: Generator) -> Problem:
    C = rng.integers(0, 9, size=(3, 3)) + np.diag(rng.integers(4, 30, size=3))
    i = int(rng.integers(3))
    right, row, column = C[i, i], C[i].sum(), C[:, i].sum()
    P, R, F1 = (values[i] for values in evaluation.precision_recall_f1(C))
    require(abs(P - R) > 0.15 and max(P, R) < 1)
    accuracy = np.trace(C) / C.sum()
    header = ["", *(f"decided {name}" for name in CLASSES)]
    counts = table(header, [[f"true {name}", *line] for name, line in zip(CLASSES, C)])
    return Problem(
        text=(
            f"A test gave this confusion matrix.{counts}Find the accuracy over all three "
            f"classes. Then find the precision, the recall and $F_1$ of {CLASSES[i]}."
        ),
        given={"C": C, "i": i},
        parts=[
            numbers("accuracy", "the accuracy", accuracy, {"That is the error.": 1 - accuracy}),
            numbers("precision", "the precision", P, {"That is the recall. Use the column.": R}),
            numbers("recall", "the recall", R, {"That is the precision. Use the row.": P}),
            numbers("f1", "$F_1$", F1, {"You left out the 2 in $2PR/(P+R)$.": F1 / 2}),
        ],
        hints=[
            "Precision divides by the samples that were decided as the class. Recall divides by "
            "the samples that truly are in it."
        ],
        steps=[
            (
                f"The diagonal adds up to ${total(np.diag(C))}={np.trace(C)}$, and there are "
                f"{C.sum()} samples. So the accuracy is ${decimal(accuracy, 3)}$."
            ),
            (
                f"The column of {CLASSES[i]} adds up to {column}, so "
                f"$P={right}/{column}={decimal(P, 3)}$."
            ),
            f"Its row adds up to {row}, so $R={right}/{row}={decimal(R, 3)}$.",
            rf"$F_1=2\times{right}/({column}+{row})={decimal(F1, 3)}$.",
        ],
    )


@kind("The precision on a rare class", section="The precision–recall curve", minutes=4)
def precision_under_a_new_prior(rng: Generator) -> Problem:
    found, alarms = pick(rng, range(60, 100, 5)), pick(rng, [1, 2, 3, 4, 5, 8, 10, 15, 20])
    percent = pick(rng, [1, 2, 4, 5, 10, 20])
    ill, healthy = 100 * percent, 10_000 - 100 * percent
    TP, FP = ill * found // 100, healthy * alarms // 100
    P = evaluation.precision_recall_f1(np.array([[TP, ill - TP], [FP, healthy - FP]]))[0][0]
    return Problem(
        text=(
            f"A detector marks {found}% of the faulty parts, and {alarms}% of the good parts. "
            f"It checks 10,000 parts, of which {percent}% are faulty. Faulty is the positive class."
        ),
        given={"recall": found / 100, "alarms": alarms / 100, "prior": percent / 100},
        parts=[
            numbers(
                "false_positives",
                "the expected number of false positives",
                FP,
                {"Only a good part can be a false positive.": 100 * alarms},
                within=0,
            ),
            numbers(
                "precision",
                "the precision",
                P,
                {
                    "That is the recall.": found / 100,
                    "That is the precision for equal priors.": found / (found + alarms),
                },
            ),
        ],
        hints=["Count the faulty parts and the good parts. Then count the marked ones of each."],
        steps=[
            rf"There are {ill} faulty parts, so $TP={found / 100}\times{ill}={TP}$.",
            rf"There are {healthy} good parts, so $FP={alarms / 100}\times{healthy}={FP}$.",
            f"The precision is ${TP}/({TP}+{FP})={decimal(P, 3)}$.",
        ],
    )


@kind(
    "The average precision of a ranking",
    section="The precision–recall curve",
    minutes=7,
    boxes=["29.2"],
)
def average_precision_of_scores(rng: Generator) -> Problem:
    scores, count = rng.choice(np.arange(1, 20), size=7, replace=False), pick(rng, [3, 4])
    positive = np.arange(7) < count
    ordered = np.argsort(-scores)
    P, R = evaluation.precision_recall_curve(scores, positive)
    average, k = evaluation.average_precision(scores, positive), pick(rng, [2, 3, 4])
    require(0.5 < average < 0.95 and P[k] != R[k])
    signs = ["+" if each else "−" for each in positive[ordered]]
    curve = table(["Score", "Class", "$P$", "$R$"], zip(scores[ordered], signs, P, R))
    return Problem(
        text=(
            f"The positive samples have the scores {in_words(scores[:count])}. The negative samples"
            f" have {in_words(scores[count:])}. We mark every sample whose score is at least the"
            " threshold."
        ),
        given={"scores": scores, "positive": positive, "threshold": scores[ordered[k]]},
        parts=[
            numbers(
                "point",
                f"the precision and the recall at the threshold {scores[ordered[k]]}",
                [P[k], R[k]],
                {
                    "Give the precision first.": [R[k], P[k]],
                    "A score that equals the threshold is marked too.": [P[k - 1], R[k - 1]],
                },
            ),
            numbers(
                "average",
                "the average precision",
                average,
                {"Use only the precisions at the positive samples.": P.mean()},
            ),
        ],
        hints=["Sort all the samples by score, and mark one more at each step."],
        steps=[
            f"Lower the threshold one sample at a time.{curve}",
            f"At the threshold {scores[ordered[k]]}, $P={num(P[k])}$ and $R={num(R[k])}$.",
            (
                f"The recall rises by $1/{count}$ at each positive. So the average precision is "
                f"$({total(P[positive[ordered]])})/{count}={decimal(average, 3)}$."
            ),
        ],
    )


@kind(
    "Calibration error and Brier score",
    section="Can we trust the probabilities?",
    minutes=8,
    boxes=["29.3"],
)
def calibration_of_three_groups(rng: Generator) -> Problem:
    said = np.array([pick(rng, tenths) for tenths in ([1, 2, 3], [4, 5, 6], [7, 8, 9])]) / 10
    sizes = rng.permutation(pick(rng, [[50, 30, 20], [60, 20, 20], [50, 40, 10], [70, 20, 10]]))
    fractions = said + rng.integers(-2, 3, size=3) / 10
    gaps = fractions - said
    require(gaps.min() < -0.05 and gaps.max() > 0.05 and (abs(fractions - 0.5) < 0.45).all())
    positives = np.round(fractions * sizes).astype(int)
    p = np.repeat(said, sizes)
    y = np.concatenate([np.arange(size) < k for size, k in zip(sizes, positives)])
    ece, brier = evaluation.calibration_error(p, y, 3), evaluation.brier_score(p, y)
    squares = [
        rf"${k}\times{num(1 - q)}^2+{n - k}\times{num(q)}^2={num(k - 2 * k * q + n * q**2)}$"
        for q, n, k in zip(said, sizes, positives)
    ]
    weighted = "+".join(rf"{num(n / 100)}\times{num(abs(gap))}" for n, gap in zip(sizes, gaps))
    counts = table(["Probability given", "Samples", "Positives"], zip(said, sizes, positives))
    return Problem(
        text=(
            f"On 100 test samples, a classifier gives only three probabilities.{counts}"
            "Take each row as one bin."
        ),
        given={"said": said, "sizes": sizes, "positives": positives},
        parts=[
            numbers(
                "ece",
                "the expected calibration error",
                ece,
                {
                    "Weight each bin by its share of the samples.": abs(gaps).mean(),
                    "Take each gap without its sign.": abs(sizes @ gaps) / 100,
                },
                within=0.002,
            ),
            numbers(
                "brier",
                "the Brier score",
                brier,
                {
                    "Compare each probability with its label, 0 or 1.": sizes @ gaps**2 / 100,
                    "Square each difference.": np.mean(abs(p - y)),
                },
            ),
        ],
        hints=["A positive adds $(1-p)^2$ to the Brier sum, and a negative adds $p^2$."],
        steps=[
            f"The fractions of positives in the three bins are ${listed(fractions)}$.",
            f"The ECE is ${weighted}={num(ece)}$.",
            f"The squared errors in the bins add up to {in_words(squares)}.",
            f"The Brier score is their total divided by 100, which is ${num(brier)}$.",
        ],
    )


@kind(
    "Two intervals for an error rate",
    section="An interval for the error rate",
    minutes=7,
    boxes=["29.4"],
)
def error_rate_intervals(rng: Generator) -> Problem:
    n = pick(rng, range(20, 151, 5))
    k = int(rng.integers(4, min(n // 3, 24) + 1))
    e, z = k / n, 1.96
    simple, wilson = evaluation.simple_interval(k, n), evaluation.wilson_interval(k, n)
    centre, half = np.mean(wilson), np.ptp(wilson) / 2

    def written(interval: tuple[float, float]) -> str:
        return rf"$[{decimal(interval[0], 3)},\ {decimal(interval[1], 3)}]$"

    return Problem(
        text=(
            f"A classifier makes {k} errors on {n} independent test samples. Find two 95% "
            "intervals for its true error rate, to three decimals. Use $z=1.96$ and $z^2=3.84$."
        ),
        given={"k": k, "n": n},
        parts=[
            numbers(
                "simple",
                "the two ends of the simple interval",
                simple,
                {"Multiply the standard deviation by $z$.": evaluation.simple_interval(k, n, 1)},
                within=0.002,
            ),
            numbers(
                "wilson",
                "the two ends of the Wilson interval",
                wilson,
                {"Wilson's centre is not $k/n$.": [e - half, e + half]},
                within=0.002,
            ),
        ],
        hints=[
            r"The simple interval is $\hat e\pm z\sqrt{\hat e(1-\hat e)/n}$.",
            r"Wilson's ends are $\bigl(k+z^2/2\pm z\sqrt{k(n-k)/n+z^2/4}\bigr)/(n+z^2)$.",
        ],
        steps=[
            rf"$\hat e={k}/{n}={decimal(e)}$. The half-width is "
            rf"${z}\sqrt{{{decimal(e)}\times{decimal(1 - e)}/{n}}}={decimal(simple[1] - e)}$, so "
            f"the simple interval is {written(simple)}.",
            f"Wilson's centre is $({k}+1.92)/({n}+3.84)={decimal(centre)}$.",
            rf"Its half-width is ${z}\sqrt{{{decimal(k * (n - k) / n, 3)}+0.96}}/({n}+3.84)"
            f"={decimal(half)}$, so the interval is {written(wilson)}.",
        ],
    )


@kind(
    "McNemar's test",
    section="Is one classifier better than another?",
    minutes=6,
    boxes=["29.5"],
)
def mcnemar_p_value(rng: Generator) -> Problem:
    few, many = int(rng.integers(0, 4)), int(rng.integers(5, 11))
    require(few + many <= 12)
    a, b = pick(rng, [(few, many), (many, few)])
    both, n, m = int(rng.integers(3, 16)), pick(rng, [100, 150, 200]), few + many
    p = evaluation.mcnemar(a, b)
    verdict = (
        "below 0.05, so the difference is" if p < 0.05 else "above 0.05, so the difference is not"
    )
    return Problem(
        text=(
            f"On the same {n} test samples, classifier A makes {a + both} errors and B makes "
            f"{b + both}. On {both} samples both are wrong. Do McNemar's test with the binomial "
            "distribution, and the limit 0.05."
        ),
        given={"A": a + both, "B": b + both, "both": both},
        parts=[
            numbers(
                "counts",
                "$a$ (only A is wrong) and $b$ (only B is wrong)",
                [a, b],
                {"Leave out the samples on which both are wrong.": [a + both, b + both]},
                within=0,
            ),
            numbers(
                "p",
                "the p-value",
                p,
                {
                    "Multiply by 2, because either one could have been better.": p / 2,
                    "Add the more unequal divisions too.": 2 * comb(m, few) / 2**m,
                },
            ),
            numbers(
                "significant",
                "1 if the difference is significant, and 0 if not",
                int(p < 0.05),
                {"It is significant when the p-value is below 0.05.": int(p >= 0.05)},
                within=0,
            ),
        ],
        hints=["Treat the samples on which exactly one is wrong as throws of a fair coin."],
        steps=[
            f"$a={a + both}-{both}={a}$ and $b={b + both}-{both}={b}$, so $m={m}$.",
            rf"Add $\binom{{{m}}}{{j}}$ for $j\le{few}$. The p-value is "
            rf"$2\times({total(comb(m, j) for j in range(few + 1))})/{2**m}={decimal(p)}$.",
            f"The p-value is {verdict} significant.",
        ],
    )


@kind(
    "Bias, variance and noise at a point",
    section="Bias, variance and noise",
    minutes=5,
    boxes=["29.6"],
)
def split_a_squared_error(rng: Generator) -> Problem:
    h, p = rng.integers(1, 10, size=pick(rng, [4, 5])) / 10, rng.integers(1, 10) / 10
    mean = h.mean()
    bias2, variance, noise = evaluation.bias_variance_noise(h[:, None], np.array([p]))
    require(is_tidy(mean, 10) and 0.005 < bias2 < 0.2 and variance > 0.005)
    error = bias2 + variance + noise
    return Problem(
        text=(
            f"At a point $x$, the true posterior of the positive class is {p}. A classifier is"
            f" trained on {len(h)} different sets, and gives the probabilities {in_words(h)} at"
            " $x$. Split its mean squared error into three parts. For the variance, divide by"
            f" {len(h)}."
        ),
        given={"h": h, "p": p},
        parts=[
            numbers("bias2", "the squared bias", bias2, {"Square the bias.": abs(mean - p)}),
            numbers(
                "variance",
                "the variance",
                variance,
                {
                    "Measure from the mean output, and not from the truth.": variance + bias2,
                    "Divide by $T$, and not by $T-1$.": h.var(ddof=1),
                },
            ),
            numbers("error", "the mean of $(h-y)^2$", error, {"Add the noise.": error - noise}),
        ],
        hints=["Start with the mean output. The noise is $p(1-p)$."],
        steps=[
            (
                f"The mean output is ${num(mean)}$, so the squared bias is "
                f"$({num(mean)}-{p})^2={num(bias2)}$."
            ),
            f"The variance is $({total((h - mean) ** 2)})/{len(h)}={num(variance)}$.",
            rf"The noise is ${p}\times{num(1 - p)}={num(noise)}$. So the error is "
            f"${total([bias2, variance, noise])}={num(error)}$.",
        ],
    )


@kind("Structural risk minimisation", section="The VC dimension", minutes=9, boxes=["29.7"])
def smallest_vc_bound(rng: Generator) -> Problem:
    n = pick(rng, [1000, 2000, 5000])
    d = np.array([pick(rng, sizes) for sizes in ([1, 2, 3], [4, 5, 7, 9], [14, 19, 24])])
    errors = np.sort(rng.choice(np.arange(2, 31), size=3, replace=False))[::-1] / 100
    h = d + 1
    confidence = evaluation.vc_confidence(h, n)
    bounds = errors + confidence
    require(np.diff(np.sort(bounds))[0] > 0.01)
    best = d[bounds.argmin()]
    header = ["$h$", r"$\ln(2n/h)$", "VC confidence", "Bound"]
    rows = zip(h, np.log(2 * n / h).round(3), confidence.round(3), bounds.round(3))
    return Problem(
        text=f"We train linear rules $w^\\top x+w_0$ on {n} samples. With the first "
        f"{in_words(d)} features, the training errors are {in_words(errors)}. Choose among them "
        r"by structural risk minimisation. The VC confidence is "
        r"$\sqrt{\bigl(h(\ln(2n/h)+1)+4.38\bigr)/n}$.",
        given={"n": n, "d": d, "errors": errors},
        parts=[
            numbers("h", "the three VC dimensions", h, {"Count $w_0$ too.": d}, within=0),
            numbers(
                "bounds",
                "the three bounds on the true error",
                bounds,
                {
                    "Add the training errors.": confidence,
                    "Take the square root.": errors + confidence**2,
                },
            ),
            numbers(
                "features",
                "the number of features to use",
                best,
                {"Choose the smallest bound, and not the smallest training error.": d[-1]},
                within=0,
            ),
        ],
        hints=["Linear rules on $d$ features have $h=d+1$."],
        steps=[
            f"Each VC dimension is $d+1$, which gives ${listed(h)}$.",
            f"Add each VC confidence to its training error.{table(header, rows)}",
            f"The smallest bound is ${decimal(bounds.min(), 3)}$, so we choose $d={best}$.",
        ],
    )


SITUATIONS = [
    Situation(
        (
            "A family cannot shatter one particular set of {n} points. What do we know about its VC"
            " dimension?"
        ),
        "Nothing yet.",
        "The VC dimension needs only one set that is shattered, and another set may be.",
        {
            "It is smaller than this number.": (
                "Lines cannot shatter three points in a row, but their VC dimension is 3."
            ),
            "It equals this number.": "For that, some set of this size must be shattered.",
            "It is larger than this number.": "For that, a larger set must be shattered.",
        },
        section="The VC dimension",
    ),
    Situation(
        (
            "We test a fixed classifier again, with the same positives but {n} times as many "
            "negatives. What do we expect?"
        ),
        "The recall stays the same, and the precision falls.",
        "Recall uses only the positives. More negatives give more false positives.",
        {
            "Both stay the same.": "The number of false positives grows.",
            "The precision stays the same, and the recall falls.": "Recall uses only positives.",
            "Both fall.": "Recall uses only the positives, and they have not changed.",
        },
        section="The precision–recall curve",
    ),
    Situation(
        (
            "A very flexible classifier has a low training error and a high test error. We collect "
            "{n} times as many training samples. Which part of its error should fall most?"
        ),
        "The variance.",
        "A large gap between the two errors is a sign of variance, and more samples reduce it.",
        {
            "The bias.": "A flexible classifier already has little bias.",
            "The noise.": "The noise comes from the overlap of the classes, and does not change.",
            "None of them.": "With more samples, the result depends less on the training set.",
        },
        section="Bias, variance and noise",
    ),
    Situation(
        "We replace each probability $p$ of a calibrated classifier by $p^{n}$. What happens?",
        "The precision–recall curve stays the same, but the calibration is lost.",
        "The order of the scores is the same, but their values are now too small.",
        {
            "Nothing changes.": "Calibration depends on the values, and they are now too small.",
            "The average precision falls.": "It depends only on the order of the scores.",
            "The Brier score improves.": "The values have moved away from the true fractions.",
        },
        section="Can we trust the probabilities?",
    ),
    Situation(
        (
            "We make a test set {n} times as large, with new independent samples. What happens to"
            " the interval for the error rate?"
        ),
        "Its width is divided by about the square root of this number.",
        r"The standard deviation of the estimate is $\sqrt{e(1-e)/n}$.",
        {
            "Its width is divided by about this number.": "The $n$ is under a square root.",
            "Its width stays the same.": "More samples give a more exact estimate.",
            "It moves towards zero.": "Test samples do not improve the classifier.",
        },
        section="An interval for the error rate",
    ),
]


@kind("What an evaluation shows", section="Where it fails", minutes=2, concept=True)
def evaluation_conclusions(rng: Generator) -> Problem:
    hint = "Go back to the definition, and ask which quantities appear in it."
    return situation_problem(rng, SITUATIONS, hint, asks="the true statement", n=[3, 4, 5])
