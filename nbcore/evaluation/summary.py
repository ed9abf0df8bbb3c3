"""The model's worth in one sentence."""

import numpy as np

from nbcore.evaluation import luck
from nbcore.evaluation.metrics import METRICS, OutOfFold
from nbcore.evaluation.phrasing import is_frequency_table
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import Study, headline_metric
from nbcore.wording import percent

_FEWEST_TO_JUDGE = 15  # tested cases outside the commonest class


def baseline(problem: Problem) -> OutOfFold:
    """Return the result of ignoring every column, and so always guessing the commonest class."""
    tested = problem.tested
    log_proba = np.broadcast_to(np.log(problem.shares), (len(tested), len(problem.classes)))
    return OutOfFold(tested.labels, log_proba, problem.tested_in, tested.stands_for)


def verdict(study: Study) -> str:
    problem, result, say = study.problem, study.result, study.words.say
    if not beats_chance(study):
        if is_thin(problem):
            return say("There are too few {rows} to tell whether the model beats guessing.")
        return say(
            "The model does no better than guessing: these columns say little about “{column}”.",
            column=problem.framing.target,
        )
    if problem.is_lopsided and len(study.classes) == 2:
        rare = int(problem.shares.argmin())
        top = 0.1 if problem.shares[rare] < 0.1 else 0.25
        hits, misses = result.ranked_counts(rare)
        found = np.interp(top * (hits + misses)[-1], hits + misses, hits) / hits[-1]
        return say(
            "The {top} of {rows} that the model ranks highest include {found} of those that "
            "{outcome}."
            if rare == study.positive
            else "The {top} of {rows} that the model ranks lowest include {found} of those marked "
            "“{label}”.",
            top=percent(top),
            found=percent(found),
            label=problem.classes[rare],
        )
    if problem.is_lopsided:
        return say(
            "In the average class the model recognises {ours} of {rows}, where guessing "
            "gets {luck}.",
            ours=percent(METRICS["balanced"].measure(result, 0)),
            luck=percent(1 / len(study.classes)),
        )
    return say(
        "The model is right for {ours} of {rows}, where always guessing “{label}” gets {luck}.",
        ours=percent(METRICS["accuracy"].measure(result, 0)),
        label=problem.classes[problem.shares.argmax()],
        luck=percent(METRICS["accuracy"].measure(baseline(problem), 0)),
    )


def headlines(study: Study) -> list[tuple[str, str, str]]:
    """Return the main figures as (label, value, comparison), each beside always guessing."""
    problem, guess = study.problem, baseline(study.problem)
    commonest = study.classes[problem.shares.argmax()]
    label = study.classes[study.positive]
    share = percent(problem.shares[study.positive])
    among = f"{problem.class_count[study.positive]:,} of {problem.n_labelled:,} {study.words.rows}"
    if problem.design.weight and not is_frequency_table(problem):
        among = study.words.say("Weighted by “{column}”", column=problem.design.weight)
    found = [(f"Share of “{label}”", share, among)]
    for name in "auc", "balanced" if problem.is_lopsided and len(study.classes) > 2 else "accuracy":
        metric = METRICS[name]
        ours, theirs = (
            metric.text(metric.measure(r, study.positive)) for r in (study.result, guess)
        )
        found.append(
            (metric.plain, ours, f"{metric.name}. Always guessing “{commonest}” gets {theirs}.")
        )
    return found


def beside(
    study: Study, before: OutOfFold, names: tuple[str, ...], when: str
) -> list[tuple[str, str, str]]:
    """Return some scores as (label, value, comparison), each beside its value in another result."""
    found = []
    for metric in (METRICS[name] for name in names):
        now, then = (metric.text(metric.measure(r, study.positive)) for r in (study.result, before))
        found.append((metric.plain, now, f"{metric.name}. {then} {when}."))
    return found


def change(study: Study, before: OutOfFold) -> str:
    """Say how the study's scores differ from another result's."""
    clauses = changes(study.problem, (before, study.positive), (study.result, study.positive))
    return f"{'; '.join(clause[0].lower() + clause[1:] for clause in clauses)}."


def changes(
    problem: Problem, before: tuple[OutOfFold, int], after: tuple[OutOfFold, int]
) -> list[str]:
    """Say how each main score moves between two results, each with its class of interest."""
    clauses = []
    for metric in headline_metric(problem), METRICS["log_loss"]:
        then, now = metric.measure(*before), metric.measure(*after)
        moved = (
            f"{'improves' if metric.gain(now, then) > 0 else 'worsens'} from {metric.text(then)} to"
        )
        verb = "stays at" if metric.text(now) == metric.text(then) else moved
        clauses.append(f"{metric.plain} ({metric.name}) {verb} {metric.text(now)}")
    return clauses


def is_thin(problem: Problem) -> bool:
    """Whether even a good model could fail to prove itself."""
    sizes = np.bincount(problem.tested.labels)
    return bool(sizes.sum() - sizes.max() < _FEWEST_TO_JUDGE)


def beats_chance(study: Study) -> bool:
    """Whether the result is two standard errors better than chance."""
    result, k = study.result, len(study.classes)
    sizes, dependence = np.unique_counts(result.labels).counts, study.problem.tested.dependence
    metric, chance = METRICS["auc" if k == 2 else "balanced"], 1 / len(sizes)
    if k == 2:
        error = np.sqrt((sizes.sum() + 1) / (12 * sizes.prod(dtype=float)))
    else:
        error = np.sqrt((len(sizes) - 1) * (1 / sizes).sum()) / len(sizes) ** 2
    margin = 2 * error
    if not dependence.is_independent:
        earned = luck.credit(result, metric)
        margin = max(margin, luck.score_margin(metric, earned, result, dependence))
    return bool(metric.measure(result, 1) > chance + margin)
