"""What one column says about the class of interest, in a sentence."""

import numpy as np
import pandas as pd

from nbcore.arrays import Floats
from nbcore.evaluation.shapes import Histogram
from nbcore.evaluation.study import Study
from nbcore.wording import listing, number, percent

MOST_FLIPS = 4


def of_number(study: Study, name: str, data: Histogram) -> str:
    count, mean, own = data.bell.count[:, 0], data.bell.mean[:, 0], study.positive
    others = np.arange(len(count)) != own
    if not (count[own] and count[others].any()):
        return f"{name} is blank in too many rows to compare the classes."
    rest = np.average(mean[others], weights=count[others])
    digits = next((d for d in range(3, 7) if number(mean[own], d) != number(rest, d)), 3)
    return (
        f"{name} averages {number(mean[own], digits)} for {study.story.cases}, "
        f"against {number(rest, digits)} for the rest."
    )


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
    if raw.empty:
        return f"{name} is blank in every row that has a target."
    shares, own = raw.to_numpy(), study.positive
    rest = np.average(np.delete(shares, own, 0), 0, np.delete(study.problem.class_count, own))
    if study.parts[name].likelihood.kind == "counts":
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
