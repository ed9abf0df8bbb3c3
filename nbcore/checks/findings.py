"""What the survey means for the current model, in plain words, with a fix for each finding."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from nbcore.checks.diagnostics import HUMPS, SKEW, SPIKE, Survey
from nbcore.checks.reliability import reliability
from nbcore.evaluation.study import Study
from nbcore.likelihoods.categorical import Categorical
from nbcore.model.recipe import KINDS, VARIANTS
from nbcore.wording import counted, listing, percent

MOST_OF_A_KIND, SMALLEST_CLASS = 3, 10
_SHAPES = {  # how a bell fails, and the curve that mends it
    SKEW: ("has a long tail", "yeo-johnson", "Pull in the tail of “{}”"),
    HUMPS: ("has more than one hump", "kernel", "Let the curve follow “{}”"),
    SPIKE: ("piles up at zero", "bins", "Cut “{}” into ranges"),
}


@dataclass(frozen=True)
class Fix:
    """A new value for one setting or, if a column is named, for that column's entry in it."""

    label: str
    setting: str
    value: Any
    column: str = ""


@dataclass(frozen=True)
class Finding:
    kind: str
    headline: str
    detail: str
    columns: tuple[str, ...] = ()
    fix: Fix | None = None
    handled: bool = False  # the model already deals with it
    label: int | None = None  # the class in which it shows most


def findings(study: Study, seen: Survey) -> list[Finding]:
    """Return the findings that need attention, the gravest first, and then the handled ones."""
    checks = _leaks, _repeats, _zeros, _rare_classes, _confidence, _links, _misfits
    found = [each for check in checks for each in islice(check(study, seen), MOST_OF_A_KIND)]
    return sorted(found, key=lambda each: (each.handled, each.handled and each.kind == "zeros"))


def verdict(found: list[Finding]) -> str:
    pressing = [finding for finding in found if not finding.handled]
    if len(pressing) > 1:
        return f"{pressing[0].headline}. That is the first of {len(pressing)} things to look at."
    if pressing:
        return f"{pressing[0].headline}. Nothing else needs a look."
    if found:
        return f"All clear. The checks found {counted(len(found), 'thing')}, already dealt with."
    return "All clear: the checks found nothing that should mislead this model."


def _leave_out(study: Study, name: str) -> Fix | None:
    others = set(study.fitted.counted.encoder.columns) - {name}
    return Fix(f"Leave out “{name}”", "left_out", True, name) if others else None


def _leaks(study: Study, seen: Survey) -> Iterator[Finding]:
    for name in seen.leaks:
        yield Finding(
            "leak",
            f"“{name}” gives away the answer",
            f"This column alone all but settles “{study.problem.framing.target}”. If it is only "
            "known afterwards, the scores are too good to be true: leave it out, and expect them "
            "to fall. If it is really known beforehand, keep it.",
            (name,),
            _leave_out(study, name),
        )


def _repeats(study: Study, _seen: Survey) -> Iterator[Finding]:
    if n_copies := study.problem.design.n_copies:
        yield Finding(
            "copies",
            f"{n_copies:,} {study.story.rows} are copies of others",
            "Each stays on the same side of every split as its original, so no score is flattered.",
            handled=True,
        )


def _zeros(study: Study, _seen: Survey) -> Iterator[Finding]:
    alpha, result = study.smoothing.alpha, study.result
    zero = _commonest_zero(study)
    columns, where = ((zero[0],), zero[1]) if zero else ((), "Some value never occurs in a class")
    vetoed = np.isneginf(result.log_proba[np.arange(len(result.labels)), result.labels])
    n_vetoed = int((vetoed & (study.problem.class_count[result.labels] > 1)).sum())
    if alpha == 0 and (zero or n_vetoed):
        yield Finding(
            "zeros",
            "A zero count can overrule all other evidence",
            f"{where}, so at alpha 0 it rules that class out. "
            f"In testing, the true class was ruled out for {counted(n_vetoed, 'row')}.",
            columns,
            Fix("Set alpha to 1", "alpha", 1.0),
        )
    elif zero:
        detail = f"Alpha adds {alpha:g} to every count, so this cannot rule the class out."
        yield Finding("zeros", where, detail, columns, handled=True)


def _commonest_zero(study: Study) -> tuple[str, str] | None:
    """Return the column with the commonest level that some class lacks, and say which."""
    model, found = study.fitted.counted, []
    for term in model.terms:
        if term.weight and isinstance(tables := term.likelihood, Categorical):
            sizes = tables.counts.sum(axis=0) * tables.seen * (tables.counts == 0).any(axis=0)
            if sizes[slot := sizes.argmax()]:
                place = np.searchsorted(tables.starts, slot) - 1
                column = model.encoder.categories[term.positions[place]]
                level = column.levels[slot - tables.starts[place] - 1]
                label = study.classes[tables.counts[:, slot].argmin()]
                words = f"“{column.name}” is never “{level}” among “{label}”"
                found.append((sizes[slot], column.name, words))
    return max(found)[1:] if found else None


def _rare_classes(study: Study, _seen: Survey) -> Iterator[Finding]:
    problem = study.problem
    small = [f"“{study.classes[c]}”" for c in np.flatnonzero(problem.class_count < SMALLEST_CLASS)]
    if small:
        fix = Fix(
            f"Set aside classes under {SMALLEST_CLASS} rows", "smallest_class", SMALLEST_CLASS
        )
        can_spare = len(study.classes) - len(small) >= 2
        advice = "Scores without them answer an easier question." if can_spare else "Add more rows."
        yield Finding(
            "rare",
            f"{listing(small, 3)} {'have' if small[1:] else 'has'} too few rows to learn from",
            f"Under {SMALLEST_CLASS} rows, a class is hard to learn or to test. {advice}",
            fix=fix if can_spare else None,
        )
    elif problem.shares.min() < 0.1 / len(study.classes):
        rarest = study.classes[problem.shares.argmin()]
        yield Finding(
            "rare",
            f"Only {percent(problem.shares.min())} of {study.story.rows} are “{rarest}”",
            "Accuracy would flatter a model that ignores them, so every page leads with a score "
            "that counts them in full.",
            handled=True,
        )


def _confidence(study: Study, _seen: Survey) -> Iterator[Finding]:
    if (tested := reliability(study.result, study.positive)).is_off:
        yield Finding(
            "confidence",
            "The probabilities cannot be taken at face value",
            tested.sentence(study, VARIANTS[study.recipe.variant]),
            fix=None if study.is_calibrated else Fix("Switch to Auto", "variant", "auto"),
        )


def _links(study: Study, seen: Survey) -> Iterator[Finding]:
    model = study.fitted.counted
    weights = {name: term.weight for term in model.terms for name in term.names(model.encoder)}
    for link in seen.links:
        pair = link.stronger, link.weaker
        if not all(name in weights for name in pair):
            continue
        effect = "The model counts that evidence twice, and grows too sure."
        if study.is_calibrated:
            effect = (
                f"Auto allows for that: it weights them {weights[pair[0]]:.2f} and "
                f"{weights[pair[1]]:.2f}, where the textbook counts each in full."
            )
        yield Finding(
            "link",
            f"“{pair[0]}” and “{pair[1]}” say much the same thing",
            f"Even within one class they go together: {link.strength:.2f}, on a scale from 0 for "
            f"unrelated to 1 for the same. {effect}",
            pair,
            _leave_out(study, link.weaker),
            handled=study.is_calibrated,
        )


def _misfits(study: Study, seen: Survey) -> Iterator[Finding]:
    model, chosen = study.fitted.counted, dict(study.recipe.likelihoods)
    kinds = {n: term.likelihood.kind for term in model.terms for n in term.names(model.encoder)}
    found = []
    firsts = {misfit.shape: misfit for misfit in reversed(seen.misfits)}.values()
    for misfit in sorted(seen.misfits, key=lambda misfit: misfit not in firsts):  # each shape shows
        name, (fault, curve, label) = misfit.column, _SHAPES[misfit.shape]
        among = f"Among “{study.classes[misfit.label]}”, a bell misses the data's shape."
        finding = Finding("misfit", f"“{name}” {fault}", among, (name,), label=misfit.label)
        if study.is_calibrated and name not in chosen and name in kinds:
            choice = f"Auto tried several curves on unseen rows, and uses: {KINDS[kinds[name]]}."
            found.append(replace(finding, detail=f"{among} {choice}", handled=True))
        elif kinds.get(name) == "bell":
            detail = f"{among} The fix replaces it with: {KINDS[curve]}."
            fix = Fix(label.format(name), "likelihoods", curve, name)
            found.append(replace(finding, detail=detail, fix=fix))
    yield from sorted(found, key=lambda finding: finding.handled)
