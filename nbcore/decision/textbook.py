"""A textbook model's answer for one case, as priors times likelihoods that a reader can check."""

from collections.abc import Callable, Iterator

import numpy as np

from nbcore.arrays import Floats
from nbcore.decision.by_hand import Calculation, Factor, decimal
from nbcore.decision.reasons import values_in_words
from nbcore.encoding.encoder import Encoded
from nbcore.likelihoods.base import OutcomeTable
from nbcore.model.contributions import Contribution, parts
from nbcore.model.model import Model

MOST_FACTORS = 30


def work_out(
    model: Model,
    row: Encoded,
    classes: tuple[str, ...],
    absent_words_count: bool = False,
    shown: Callable[[str], str] = str,
) -> Calculation:
    """Write out one row. Factors of 1 are left out, and the weakest of many are joined."""
    factors: list[Factor] = []
    for part in parts(model).values():
        if not (logs := part.evidence(row)[:, 0]).any():
            continue
        if part.term.source != "words":
            name = values_in_words(model, part, row, np.array([0]), shown)[0].as_py()
            factors.append(_of_column(model, part, row, Factor(name, logs)))
        else:
            factors += _of_words(model, part, row, absent_words_count, shown(part.name))
    if len(factors) > MOST_FACTORS:
        factors.sort(key=lambda factor: -np.ptp(factor.logs.clip(-1e9)))
        rest = [factor.logs for factor in factors[MOST_FACTORS - 1 :]]
        factors[MOST_FACTORS - 1 :] = [
            Factor(f"{len(rest):,} weaker factors", np.sum(rest, axis=0))
        ]
    prior = Factor.prior(model.counted.class_count)
    return Calculation(classes, [_if_equal(prior, Factor(prior.name, model.log_prior)), *factors])


def _of_column(model: Model, part: Contribution, row: Encoded, plain: Factor) -> Factor:
    if part.likelihood.is_plain_bell and (bell := part.scorer.bell()):
        origins = [f"bell({decimal(m, 6)}, {decimal(v)})" for m, v in zip(*bell, strict=True)]
        return Factor(plain.name, plain.logs, origins)
    if (table := part.table(model.counted.encoder)) is None:
        return plain
    if part.likelihood.shares_one_table:
        one = _counted(model, plain.name, table, 0, k=len(part.whole.positions))
        return _if_equal(one.repeated(float(part.values(row)[0, 0])), plain)
    # Outcomes with the same chances have the same counts, so any of them will do.
    outcome = int(np.isclose(table.log_p.T, plain.logs, rtol=1e-12).all(axis=1).argmax())
    return _if_equal(_counted(model, plain.name, table, outcome, len(table.outcomes)), plain)


def _of_words(
    model: Model, part: Contribution, row: Encoded, absent_count: bool, column: str
) -> Iterator[Factor]:
    table = part.table(model.counted.encoder)
    assert table is not None
    _, places, scores = part.scorer.words(part.values(row))
    vocabulary, absent = (
        part.term.outcomes(model.counted.encoder),
        np.ones(len(table.outcomes), bool),
    )
    outcomes = {word: outcome for outcome, word in enumerate(table.outcomes)}
    for place, logs in zip(places, scores.T, strict=True):
        outcome, name = outcomes[vocabulary[place]], f"“{vocabulary[place]}” in {column}"
        absent[outcome] = False
        if absent_count:
            yield _counted(model, name, table, outcome, k=2)
        else:
            once = _counted(model, name, table, outcome, k=len(outcomes))
            yield _if_equal(once.repeated(_times(logs, once.logs)), Factor(name, logs))
    if absent_count and absent.any():
        with np.errstate(divide="ignore"):
            logs = np.log1p(-np.exp(table.log_p[:, absent]).clip(max=1)).sum(axis=1)
        yield Factor(f"{absent.sum():,} words not in {column}", logs)


def _counted(model: Model, name: str, table: OutcomeTable, outcome: int, k: int) -> Factor:
    totals = np.broadcast_to(table.totals, table.counts.shape)[:, outcome]
    return Factor.counted(name, table.counts[:, outcome], totals, model.smoothing.alpha, k)


def _times(logs: Floats, once: Floats) -> float:
    """Return how often a word counts, which under TF-IDF is no whole number."""
    telling = np.isfinite(once) & (once != 0)
    return round(float((logs[telling] / once[telling]).mean()), 9) if telling.any() else 1


def _if_equal(fraction: Factor, used: Factor) -> Factor:
    """Show a fraction only if it is what the model used: priors, for one, can be set by hand."""
    return fraction if np.allclose(fraction.logs, used.logs, rtol=1e-8) else used
