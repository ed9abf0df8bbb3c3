"""Naive Bayes and its rivals on churn: how good, how quick and how large, as the rows grow."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import perf_counter

import pandas as pd

from nbcore.arrays import one_blas_thread
from nbcore.comparison import learning, rivals
from nbcore.evaluation.metrics import METRICS
from nbcore.lessons.bells import bell_table
from nbcore.lessons.material import TEXTBOOK, sample_problem
from nbcore.likelihoods.base import Smoothing
from nbcore.model import variants
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.wording import percent

BAYES, AUTO = "Naive Bayes", "Naive Bayes (Auto)"
_RECIPES = {AUTO: Recipe("auto"), BAYES: TEXTBOOK}
_SECONDS_TIMED = 0.02


@dataclass(frozen=True, eq=False)
class Race:
    """Each frame has a row per number of training rows, and a column per model."""

    auc: pd.DataFrame
    fit_ms: pd.DataFrame
    numbers_kept: pd.DataFrame
    tables: dict[int, tuple[pd.DataFrame, pd.DataFrame]]  # Naive Bayes's priors and bells


def run() -> Race:
    problem = sample_problem("customers")
    plan, (encoder, rows) = learning.course(problem), rivals.encode(problem)
    entrants, labels = rivals.usual(problem), problem.labels[problem.scored]
    curves = {
        name: [f.out_of_fold(Smoothing()) for f in learning.of_naive_bayes(problem, recipe)]
        for name, recipe in _RECIPES.items()
    }
    curves |= {rival.name: learning.of_rival(problem, rows, rival) for rival in entrants}
    measure = METRICS["auc"].measure
    auc = {n: [measure(r, problem.usual_positive) for r in curve] for n, curve in curves.items()}

    racing = [rival for rival in entrants if rival.name != rivals.KNN]  # KNN does not train
    fit_ms, kept, tables = [], [], {}
    for size in plan.sizes:
        chosen = plan.training[0][:size]
        seen = rows.take(chosen), labels[chosen], len(problem.classes)
        counts = {n: partial(variants.count, encoder, *seen, r) for n, r in _RECIPES.items()}
        # Each model is timed on rows already prepared for it, so none pays for preparation.
        matrix = rivals.Preparation(seen[0]).matrix(seen[0])
        fits: dict[str, Callable[[], object]] = dict(counts)
        for rival in racing:
            fitted = rivals.Trained(rival, seen[0], problem.cases.take(chosen), seen[2]).model
            if fitted is not None:
                fits[rival.name] = partial(fitted.fit, matrix, labels[chosen])
        with one_blas_thread():
            fit_ms.append({name: milliseconds(fit) for name, fit in fits.items()})
        stored = matrix.size + size  # rows and their classes
        model = Model(counts[BAYES](), Smoothing())
        kept.append({BAYES: _numbers_in(model), rivals.KNN: stored})
        priors = ["Prior", *map(percent, model.prior)]
        tables[size] = (
            pd.DataFrame([priors], columns=["Class", *problem.classes]),
            bell_table(model, problem.classes),
        )
    by_size = partial(pd.DataFrame, index=plan.sizes)
    return Race(by_size(auc), by_size(fit_ms), by_size(kept), tables)


def milliseconds(work: Callable[[], object]) -> float:
    """Return the quickest of repeated runs, which is the least held up by other visitors.

    Processor time would not do: on Windows its clock ticks every 16 ms.
    """
    times: list[float] = []
    while sum(times) < _SECONDS_TIMED:
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return 1000 * min(times)


def _numbers_in(model: Model) -> int:
    """Count each class's prior, means, variances and shares. A level not yet met counts too."""
    encoder = model.counted.encoder
    return len(model.prior) * (1 + 2 * len(encoder.numbers) + int(encoder.sizes.sum()))
