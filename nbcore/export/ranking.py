"""A table's rows ranked by a model, each with its probability, decision and reasons."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import expit, logit

from nbcore.arrays import Flags, Floats, Integers
from nbcore.checks import leaks
from nbcore.decision import grading, reasons
from nbcore.decision.calibration import OWN, Calibration, own_odds
from nbcore.decision.costs import ACT, NO_ACTION, Costs, Policy
from nbcore.decision.grading import Promise
from nbcore.decision.plan import Plan
from nbcore.evaluation.phrasing import Phrasing, is_frequency_table, unnamed_outcome
from nbcore.evaluation.study import encode
from nbcore.export import later_files
from nbcore.export.ranked_list import TESTED, Ranking, Tally
from nbcore.model.model import Model
from nbcore.model.saved import Saved
from nbcore.progress import part, steps
from nbcore.tables.table import Table

_BLOCK_CELLS = 4_000_000


def to_saved(plan: Plan, leak: str | None = None) -> Saved:
    """Return the model with its decision and its test's promise."""
    study, problem = plan.study, plan.study.problem
    return Saved(
        study.model,
        study.recipe,
        problem.classes,
        tuple(problem.roles),
        target=problem.framing.target,
        schema=problem.table.schema.quoting_only(
            {*study.model.counted.encoder.columns, problem.framing.target}
        ),
        decision=plan.policy().to_dict(),
        baseline=_promise(plan, leak).to_dict(),
    )


def policy_of(saved: Saved) -> Policy:
    """Return the saved decision. A model from Python has none, and looks for its rarest class."""
    if saved.decision:
        policy = Policy.from_dict(saved.decision)
    else:
        count = saved.model.counted.class_count
        positive = len(count) - 1 - int(np.where(count > 0, count, np.inf)[::-1].argmin())
        costs = Costs.placeholders(count[positive] / count.sum(), int(count.sum()))
        policy = Policy(positive, costs, costs.break_even, Calibration())
    if policy.words != Phrasing():
        return policy
    one, several, _ = unnamed_outcome(saved.target, str(saved.classes[policy.positive]))
    return replace(policy, words=Phrasing(outcome=several, outcome_of_one=one))


def marks(plan: Plan) -> tuple[Floats, Flags]:
    """Return each table row's priority, and whether the list marks it.

    Open cases do not compete with settled ones for the capacity.
    """
    labels, policy = plan.study.problem.labels, plan.policy()
    scores = _out_of_fold(plan, np.arange(len(labels)), with_reasons=False)
    priority, acts = scores["priority"].to_numpy(), np.zeros(len(labels), bool)
    for some in labels >= 0, labels < 0:
        acts[some] = policy.acts(priority[some])
    if plan.costs.capacity and (counts := _counts(plan)) is not None:
        order = np.argsort(-priority, kind="stable")
        acts[order] &= np.cumsum(counts[order]) - counts[order] < plan.costs.capacity
    return priority, acts


def _counts(plan: Plan) -> Floats | None:
    """Return how many cases each row of a frequency table counts."""
    problem = plan.study.problem
    return problem.weights if is_frequency_table(problem) else None


def rank_places(plan: Plan, places: Integers) -> Ranking:
    """Return a few of the plan's tested rows, given by their rising places in it."""
    problem, rows, acts = plan.study.problem, plan.rows[places], plan.acted[places]
    scores = _decided(_out_of_fold(plan, rows), acts, places + 1, plan.policy())
    tally = Tally(len(rows), int(acts.sum()), int(acts.sum()), len(rows))
    return Ranking(problem.table, rows, scores, plan.policy(), problem.framing.target, tally)


def rank_training(plan: Plan, most: int | None = None, leak: str | None = None) -> Ranking:
    """Rank the training file, by models that never saw its rows, and keep the top `most`."""
    problem, policy = plan.study.problem, plan.policy()
    with part(0.8 if most else 0.2):
        priority, acts = marks(plan)
    rows, settled = np.argsort(-priority, kind="stable")[:most], problem.labels >= 0
    with part(0.2 if most else 0.8):
        scores = _decided(_out_of_fold(plan, rows), acts[rows], np.arange(len(rows)) + 1, policy)
    if problem.untested.any():
        tested = np.select([problem.untested[rows], settled[rows]], ["No", "Yes"], "")
        scores.insert(scores.columns.tolist().index("Decision") + 1, TESTED, tested)
    tally = _tally(priority, acts, settled, policy)._replace(untested=int(problem.untested.sum()))
    if 0 < policy.costs.capacity < tally.marked or tally.marked < tally.paying:
        tally = tally._replace(settled_marked=0 if settled.all() else int(acts[settled].sum()))
    if (counts := _counts(plan)) is not None:
        cases = problem.n_labelled, round(counts[acts].sum())
        tally = tally._replace(cases=cases, paying=tally.marked)
    target = problem.framing.target
    promise = _promise(plan, leak)
    return Ranking(problem.table, rows, scores, policy, target, tally, (), True, promise)


def rank_new(saved: Saved, table: Table, rows: Integers | None = None) -> Ranking:
    """Rank a table that was read by the saved schema, or some rows of it."""
    policy, rows = policy_of(saved), np.arange(len(table.frame)) if rows is None else rows
    model, promise = saved.model, Promise.from_dict(saved.baseline)
    frame, notes = later_files.fitted_to(model, policy.costs, table.frame.take(rows))
    cases, weights = later_files.cases_in(frame, promise)
    usual = frame.take(later_files.in_proportion(cases, weights)) if promise.weight else frame
    notes = [*later_files.changes(model, usual, policy.words.column), *notes]
    notes += later_files.unread(model, table.misfits) if len(rows) == len(table.frame) else []
    blocks = steps(_blocks(model, np.arange(len(rows))))
    scores = pd.concat(_score(model, policy, saved.classes, frame.take(b)) for b in blocks)
    priority = scores["priority"].to_numpy()
    acts, order = policy.acts(priority), np.argsort(-priority, kind="stable")
    labels = np.full(len(rows), grading.OPEN)
    if saved.target in frame:
        labels = grading.outcomes(frame[saved.target], saved.classes, promise.target_cuts)
    known, grade = labels != grading.OPEN, None
    if (judged := known[cases]).any():
        chance, amounts = scores[policy.calibration.name].to_numpy(), policy.costs.amounts(frame)
        real, some = labels == policy.positive, cases[judged]
        graded = real[some], chance[some], acts[some], amounts[some], weights[judged]
        grade = grading.grade(promise, policy, *graded)
    tally = _tally(priority, acts, known, policy)
    if promise.counts_cases and promise.weight in frame:
        tally = tally._replace(cases=(round(weights.sum()), round(weights[acts[cases]].sum())))
    return Ranking(
        table,
        rows[order],
        _decided(scores.take(order), acts[order], np.arange(len(rows)) + 1, policy),
        policy,
        saved.target,
        tally,
        tuple(notes),
        promise=promise,
        grade=grade,
    )


def _promise(plan: Plan, leak: str | None) -> Promise:
    """Look for a leak, unless the caller already has the warning."""
    study = plan.study
    leak = leaks.leak_warning(study.problem, study.words.column) if leak is None else leak
    return Promise.of(plan, leak)


def _tally(priority: Floats, acts: Flags, settled: Flags, policy: Policy) -> Tally:
    paying = priority >= policy.threshold
    return Tally(len(acts), int(paying.sum()), int(acts.sum()), int(settled.sum()))


def _out_of_fold(plan: Plan, rows: Integers, with_reasons: bool = True) -> pd.DataFrame:
    study, scores = plan.study, []
    folds, problem = study.fold_of(rows), study.problem
    for fold in steps(np.unique(folds).tolist()):
        model, policy = study.model_of(fold), plan.policy(fold)
        for block in steps(_blocks(model, np.flatnonzero(folds == fold))):
            frame = problem.table.frame.take(rows[block])
            scores.append(
                _score(model, policy, problem.classes, frame, with_reasons).set_axis(block)
            )
    return pd.concat(scores).sort_index()


def _blocks(model: Model, rows: Integers) -> list[Integers]:
    encoder = model.counted.encoder
    width = len(encoder.columns) + len(model.prior) * (1 + 20 * len(encoder.texts))
    step = max(100, min(100_000, _BLOCK_CELLS // width))
    return [rows[start : start + step] for start in range(0, len(rows), step)]


def _score(
    model: Model,
    policy: Policy,
    classes: tuple[object, ...],
    frame: pd.DataFrame,
    with_reasons: bool = True,
) -> pd.DataFrame:
    rows, positive, costs = encode(model, frame), policy.positive, policy.costs
    log_proba = model.log_proba(rows)
    own = own_odds(log_proba, positive)
    chance = policy.calibration.chance(own)
    priority = costs.priority(chance, costs.amounts(frame))
    if not with_reasons:
        return pd.DataFrame({"priority": priority})
    columns = {"priority": priority, policy.calibration.name: chance}
    if policy.calibration.alters:
        columns[OWN] = expit(own)
    if costs.loss_column:
        columns[costs.stake] = priority
    if len(classes) > 2:
        names = pa.array(map(policy.words.label, classes), pa.string())
        columns["Likeliest class"] = pd.array(names.take(log_proba.argmax(axis=1)), "str")  # type: ignore[assignment]
    towards = (own > logit(model.prior[positive])) | (priority >= policy.threshold)
    found = reasons.main_reasons(model, rows, positive, towards, policy.words.column)
    worded = {f"Reason {place}": pd.array(texts, "str") for place, texts in enumerate(found, 1)}
    return pd.DataFrame(columns | worded)


def _decided(scores: pd.DataFrame, acts: Flags, ranks: Integers, policy: Policy) -> pd.DataFrame:
    decided = scores.drop(columns="priority").reset_index(drop=True)
    decided.insert(0, "Rank", ranks)
    decisions = pd.Series(pd.Categorical.from_codes(acts.astype(int), pd.Index([NO_ACTION, ACT])))
    decided.insert(
        decided.columns.tolist().index(policy.calibration.name) + 1, "Decision", decisions
    )
    return decided
