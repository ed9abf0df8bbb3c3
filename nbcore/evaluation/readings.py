"""What one column says about the class of interest, in a sentence."""

import numpy as np
import pandas as pd

from nbcore.arrays import Floats
from nbcore.evaluation.histograms import Histogram
from nbcore.evaluation.study import Study
from nbcore.wording import listing, number, percent

MOST_FLIPS = 4


def of_number(study: Study, name: str, data: Histogram) -> str:
    count, mean, own = data.bell.count[:, 0], data.bell.mean[:, 0], study.positive
    others = np.arange(len(count)) != own
    if not (count[own] and count[others].any()):
        return f"{name} is blank in too many rows to compare the classes."
    if np.count_nonzero(count) > 2:
        low, high = (
            pick(np.where(count > 0, mean, np.nan)) for pick in (np.nanargmin, np.nanargmax)
        )
        ends = _told_apart(mean[low], mean[high])
        return (
            f"The average {name} runs from {ends[0]} for “{study.classes[low]}” "
            f"to {ends[1]} for “{study.classes[high]}”."
        )
    ours, theirs = _told_apart(mean[own], np.average(mean[others], weights=count[others]))
    return f"{name} averages {ours} for {study.story.cases}, against {theirs} for the rest."


def _told_apart(one: float, other: float) -> tuple[str, str]:
    digits = next((d for d in range(3, 7) if number(one, d) != number(other, d)), 3)
    return number(one, digits), number(other, digits)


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
    if not (sizes[own] and np.delete(sizes, own).any()):
        whom = "the other classes" if sizes[own] else study.story.cases
        return f"{name} is blank for all {whom}."
    rest = np.average(np.delete(np.nan_to_num(shares), own, 0), 0, np.delete(sizes, own))
    if study.parts[name].likelihood.shares_one_table:
        best, subject, among = (
            raw.columns.tolist().index(name),
            f"{name} makes up",
            "of the counts for",
        )
    else:
        best = int((shares[own] - rest).argmax())
        subject, among = f"{name} is “{raw.columns[best]}” for", "of"
    return (
        f"{subject} {percent(shares[own, best])} {among} {study.story.cases}, "
        f"against {percent(rest[best])} for the rest."
    )


def of_map(study: Study, names: list[str], log_proba: Floats) -> str:
    share, label = (
        np.mean(log_proba.argmax(axis=1) == study.positive),
        study.classes[study.positive],
    )
    where = f"on {percent(share)} of the map" if share else "nowhere on the map"
    return f"From {listing(names)} alone, the model picks “{label}” {where}."


def of_words(study: Study, ratios: pd.Series) -> str:
    if ratios.empty:
        return f"No word stands out in {study.story.cases}."
    words = listing([f"“{word}”" for word in ratios.index[:3]])
    return f"Words such as {words} mark {study.story.cases}."
