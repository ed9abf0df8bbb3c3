"""What one column says about the class of interest, in a sentence."""

from functools import partial

import numpy as np
import pandas as pd

from nbcore.arrays import Floats
from nbcore.evaluation.histograms import Histogram
from nbcore.evaluation.study import Study
from nbcore.wording import listing, number, numbers, percent

MOST_FLIPS = 4


def of_number(study: Study, name: str, data: Histogram) -> str:
    count, mean, own = data.bell.count[:, 0], data.bell.mean[:, 0], study.positive
    others, say = np.arange(len(count)) != own, partial(study.words.say, column=name)
    if not (count[own] and count[others].any()):
        return say("“{column}” is blank in too many {rows} to compare the classes.")
    if np.count_nonzero(count) > 2:
        known = np.where(count > 0, mean, np.nan)
        ends = [int(np.nanargmin(known)), int(np.nanargmax(known))]
        return say(
            "The average “{column}” runs from {means[0]} for “{names[0]}” to {means[1]} for "
            "“{names[1]}”.",
            means=numbers(mean[ends].tolist(), most=6),
            names=[study.classes[c] for c in ends],
        )
    rest = np.average(mean[others], weights=count[others])
    ours, theirs = numbers([mean[own], rest], most=6)
    said = "“{column}” averages {ours} for {rows} that {outcome}, against {theirs} for the rest."
    return say(said, ours=ours, theirs=theirs)


def of_flips(study: Study, flips: list[tuple[float, int]], with_priors: bool) -> str:
    names = [f"“{study.classes[label]}”" for _, label in flips]
    lead = "By this column alone" + (" and the priors" if with_priors else ", before the priors")
    if len(flips) == 1:
        return f"{lead}, {names[0]} is the likeliest at every value: the decision never flips."
    if len(flips) > MOST_FLIPS + 1:
        return f"{lead}, the likeliest class changes {len(flips) - 1} times along the axis."
    later = [f"to {n} at {number(x)}" for n, (x, _) in zip(names[1:], flips[1:], strict=True)]
    return f"{lead}, the decision starts as {names[0]} and flips {listing(later)}."


def of_levels(study: Study, name: str, raw: pd.DataFrame) -> str:
    """Name the outcome that marks the class of interest most."""
    shares, own = raw.to_numpy(), study.positive
    sizes = study.problem.class_count * ~np.isnan(shares).all(axis=1)
    say = partial(study.words.say, column=name)
    if not sizes[own]:
        return say("“{column}” is blank for all {rows} that {outcome}.")
    if not np.delete(sizes, own).any():
        return say("“{column}” is blank for all the other classes.")
    rest = np.average(np.delete(np.nan_to_num(shares), own, 0), 0, np.delete(sizes, own))
    best = int((shares[own] - rest).argmax())
    said = (
        "“{column}” is “{level}” for {ours} of {rows} that {outcome}, against {theirs} of the rest."
    )
    if study.parts[name].likelihood.shares_one_table:
        best = raw.columns.tolist().index(name)
        said = (
            "“{column}” makes up {ours} of the counts for {rows} that {outcome}, against {theirs} "
            "for the rest."
        )
    level, ours, theirs = raw.columns[best], percent(shares[own, best]), percent(rest[best])
    return say(said, level=str(level)[:60], ours=ours, theirs=theirs)


def of_map(study: Study, names: list[str], log_proba: Floats) -> str:
    share, label = (
        np.mean(log_proba.argmax(axis=1) == study.positive),
        study.classes[study.positive],
    )
    where = f"on {percent(share)} of the map" if share else "nowhere on the map"
    shown = listing([study.words.column(name) for name in names])
    return f"From {shown} alone, the model picks “{label}” {where}."


def of_words(study: Study, ratios: pd.Series) -> str:
    if ratios.empty:
        return study.words.say("No word stands out in {rows} that {outcome}.")
    words = listing([f"“{word}”" for word in ratios.index[:3]])
    return study.words.say("Words such as {words} point to {rows} that {outcome}.", words=words)
