"""What Tune says and tabulates about Naive Bayes's own settings."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from nbcore.arrays import Integers
from nbcore.evaluation import densities
from nbcore.evaluation.metrics import METRICS, Metric, OutOfFold
from nbcore.evaluation.phrasing import Phrasing
from nbcore.evaluation.study import Study
from nbcore.evaluation.tuning import Sweep
from nbcore.evaluation.yardstick import Yardstick
from nbcore.model.recipe import VARIANTS
from nbcore.wording import number, percent

_ALWAYS_TABULATED = ("accuracy", "balanced", "auc", "log_loss")
_MOST_OUTCOMES = 6


def smoothing_verdict(sweep: Sweep[float], setting: str, current: float, words: Phrasing) -> str:
    best = sweep.best(current)
    if not current:
        template = "Take {setting} {best}: {score}, against {now} at 0, which is never safe."
    elif sweep.is_too_few:
        template = "There are too few {rows} to tell which {setting} is best. Keep {current}."
    elif best == current:
        template = "No {setting} does better than {current} here, beyond luck."
    elif best == sweep.top:
        template = "{setting} {best} does best: {score}, against {now} at {current}."
    else:
        template = "Go back to {setting} {best}: {score}, against {now} at {current}."
    return words.say(
        template,
        setting=setting.lower(),
        best=number(best),
        current=number(current),
        score=Yardstick(sweep.metric).spoken(sweep.score(best)),
        now=sweep.metric.text(sweep.score(current)),
    )


def variant_verdict(sweep: Sweep[str], current: str, words: Phrasing) -> str:
    best = sweep.best(current)
    if sweep.is_too_few:
        template = "There are too few {rows} to tell which variant is best."
    elif best == current:
        template = "No variant does better than {current} here, beyond luck. It has {score}."
    else:
        template = "Switch to {best}: {score}, against {now} for {current}."
    return words.say(
        template,
        best=VARIANTS[best],
        current=VARIANTS[current],
        score=Yardstick(sweep.metric).spoken(sweep.score(best)),
        now=sweep.metric.text(sweep.score(current)),
    )


def variant_table(results: Mapping[str, OutOfFold], judge: Metric, positive: int) -> pd.DataFrame:
    """Return the main scores of each variant, led by the one that judges."""
    metrics = [judge, *(METRICS[name] for name in _ALWAYS_TABULATED)]
    scores = {m.name: [m.text(m.measure(r, positive)) for r in results.values()] for m in metrics}
    return pd.DataFrame({"Variant": [VARIANTS[variant] for variant in results]} | scores)


def commonest_outcomes(study: Study, name: str, shown: Sequence[int]) -> Integers:
    """Return a column's few commonest values or words. A bar for all the rest would dwarf them."""
    raw = np.nan_to_num(densities.chances(study, name)[1].to_numpy()[list(shown)])
    return np.sort(np.argsort(-raw.max(axis=0), kind="stable")[:_MOST_OUTCOMES])


def cut_table(study: Study, shown: Sequence[int]) -> pd.DataFrame:
    """Return each number that is cut into yes or no, by its name in the file."""
    rows = {}
    for name, part in study.parts.items():
        if part.likelihood.cut is not None and study.problem.roles[name].is_amount:
            table = part.table(study.fitted.counted.encoder)
            assert table
            yes = table.counts[:, -1] / table.counts.sum(axis=1).clip(min=1e-12)
            shares = {f"Yes in “{study.classes[c]}”": percent(yes[c]) for c in shown}
            rows[name] = {"Column": study.words.column(name), "Yes if above": part.likelihood.cut}
            rows[name] |= shares
    return pd.DataFrame.from_dict(rows, orient="index")
