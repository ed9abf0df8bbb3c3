"""What one column says about the class of interest, in a sentence."""

import numpy as np
import pandas as pd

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
    best = int((shares[own] - rest).argmax())
    if study.parts[name].likelihood.kind == "counts":
        best, subject = raw.columns.get_loc(name), f"{name} makes up"
    else:
        subject = f"{name} is “{raw.columns[best]}” for"
    among = "of the counts for" if subject.endswith("up") else "of"
    return (
        f"{subject} {percent(shares[own, best])} {among} {study.story.cases}, "
        f"against {percent(rest[best])} for the rest."
    )


def of_words(study: Study, ratios: pd.Series) -> str:
    if ratios.empty:
        return f"No word stands out in {study.story.cases}."
    words = listing([f"“{word}”" for word in ratios.index[:3]])
    return f"Words such as {words} mark {study.story.cases}."
