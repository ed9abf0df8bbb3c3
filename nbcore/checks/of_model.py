"""Findings about the current model: where the data strains its assumptions."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nbcore.checks.diagnostics import HUMPS, SKEW, SPIKE, Survey
from nbcore.checks.finding import Finding, Fix, leave_out
from nbcore.checks.reliability import reliability
from nbcore.evaluation.study import Study
from nbcore.model.recipe import KINDS, VARIANTS
from nbcore.wording import counted, listing, percent

SMALLEST_CLASS = 10
_SHAPES = {  # how a bell fails, and the curve that mends it
    SKEW: ("has a long tail", "yeo-johnson", "Pull in the tail of “{}”"),
    HUMPS: ("has more than one hump", "kernel", "Let the curve follow “{}”"),
    SPIKE: ("piles up at zero", "bins", "Cut “{}” into ranges"),
}


def zeros(study: Study) -> Iterator[Finding]:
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
    found = []
    for name, part in study.parts.items():
        is_used = part.term.weight and part.term.source == "codes"
        if is_used and (table := part.table(study.fitted.counted.encoder)):
            sizes = table.counts.sum(axis=0) * (table.counts == 0).any(axis=0)
            if sizes.any():
                slot = int(sizes.argmax())
                level, label = table.outcomes[slot], study.classes[table.counts[:, slot].argmin()]
                words = f"“{study.words.column(name)}” is never “{level}” among “{label}”"
                found.append((sizes[slot], name, words))
    return max(found)[1:] if found else None


def rare_classes(study: Study) -> Iterator[Finding]:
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
            f"Under {SMALLEST_CLASS} rows, a class is hard to learn or to test.",
            fix=fix if can_spare else None,
            advice=advice,
        )
    elif problem.shares.min() < 0.1 / len(study.classes):
        rarest = study.classes[problem.shares.argmin()]
        yield Finding(
            "rare",
            f"Only {percent(problem.shares.min())} of {study.words.rows} are “{rarest}”",
            "Accuracy would flatter a model that ignores them, so every page leads with a score "
            "that counts them in full.",
            handled=True,
        )


def confidence(study: Study) -> Iterator[Finding]:
    tested = reliability(study.result, study.positive, study.problem.tested.dependence)
    if tested.is_off:
        yield Finding(
            "confidence",
            "The probabilities cannot be taken at face value",
            tested.sentence(study, VARIANTS[study.recipe.variant]),
            fix=None if study.is_calibrated else Fix("Switch to Auto", "variant", "auto"),
            advice="The order of the list still holds. Read such a probability as rough, and go by "
            "the saving on Decide, which is measured on what really happened.",
        )


def links(study: Study, seen: Survey) -> Iterator[Finding]:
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
            "“{}” and “{}” say much the same thing".format(*map(study.words.column, pair)),
            f"Even within one class they go together: {link.strength:.2f}, on a scale from 0 for "
            f"unrelated to 1 for the same. {effect}",
            pair,
            leave_out(study, link.weaker),
            "Keep the one that is easier to come by.",
            handled=study.is_calibrated,
        )


def misfits(study: Study, seen: Survey) -> Iterator[Finding]:
    model, chosen = study.fitted.counted, dict(study.recipe.likelihoods)
    used = {n: term.likelihood for term in model.terms for n in term.names(model.encoder)}
    found = []
    firsts = {misfit.shape: misfit for misfit in reversed(seen.misfits)}.values()
    for misfit in sorted(seen.misfits, key=lambda misfit: misfit not in firsts):  # each shape shows
        name, (fault, curve, label) = misfit.column, _SHAPES[misfit.shape]
        shown = study.words.column(name)
        among = f"Among “{study.classes[misfit.label]}”, a bell misses the data's shape."
        finding = Finding("misfit", f"“{shown}” {fault}", among, (name,), label=misfit.label)
        if study.is_calibrated and name not in chosen and name in used:
            curve = KINDS[used[name].kind]
            choice = f"Auto tried several curves on unseen rows, and uses: {curve}."
            found.append(replace(finding, detail=f"{among} {choice}", handled=True))
        elif name in used and used[name].is_plain_bell:
            detail = f"{among} The fix replaces it with: {KINDS[curve]}."
            fix = Fix(label.format(shown), "likelihoods", curve, name)
            found.append(replace(finding, detail=detail, fix=fix))
    yield from sorted(found, key=lambda finding: finding.handled)
