"""A table's rows ranked by a model, each with its probability, decision and reasons."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import expit, logit

from nbcore.arrays import Flags, Floats, Integers
from nbcore.decision import reasons
from nbcore.decision.calibration import OWN, Calibration, own_odds
from nbcore.decision.costs import ACT, NO_ACTION, Costs, Policy
from nbcore.decision.plan import Plan
from nbcore.errors import InputError
from nbcore.evaluation.design.wording import how_tested
from nbcore.evaluation.phrasing import Phrasing, unnamed_outcome
from nbcore.evaluation.study import encode
from nbcore.export.ranked_list import TESTED, Ranking, Tally
from nbcore.model.contributions import parts
from nbcore.model.model import Model
from nbcore.model.saved import Saved
from nbcore.progress import part, steps
from nbcore.tables.labels import label_key
from nbcore.tables.table import Table
from nbcore.wording import counted, listing

Progress = Callable[[float], object]
_BLOCK_CELLS = 4_000_000


def unwatched(_share_done: float) -> None:
    """The progress report for work that nobody watches."""


def to_saved(plan: Plan, leak: str = "") -> Saved:
    """Return the model with its decision, how it was tested and any warning of a `leak`."""
    study, problem = plan.study, plan.study.problem
    return Saved(
        study.model,
        study.recipe,
        problem.classes,
        tuple(problem.roles),
        target=problem.framing.target,
        schema=problem.table.schema,
        decision=plan.policy().to_dict()
        | {"leak": leak, "tested": how_tested(problem, study.words)},
    )


def cautions_of(saved: Saved) -> tuple[str, str]:
    """Return the saved warning of a leak, and how the model was tested. Either may be empty."""
    return str(saved.decision.get("leak", "")), str(saved.decision.get("tested", ""))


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
    return priority, acts


def rank_places(plan: Plan, places: Integers) -> Ranking:
    """Return a few of the plan's tested rows, given by their rising places in it."""
    problem, rows, acts = plan.study.problem, plan.rows[places], plan.acted[places]
    scores = _decided(_out_of_fold(plan, rows), acts, places + 1, plan.policy())
    tally = Tally(len(rows), int(acts.sum()), int(acts.sum()), len(rows))
    return Ranking(problem.table, rows, scores, plan.policy(), problem.framing.target, tally)


def rank_training(plan: Plan, most: int | None = None) -> Ranking:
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
    target = problem.framing.target
    return Ranking(problem.table, rows, scores, policy, target, tally, is_training=True)


def rank_new(saved: Saved, table: Table, rows: Integers | None = None) -> Ranking:
    """Rank a table that was read by the saved schema, or some rows of it."""
    policy, rows = policy_of(saved), np.arange(len(table.frame)) if rows is None else rows
    frame, notes = _fitted_to(saved.model, policy.costs, table.frame.take(rows))
    blocks = steps(_blocks(saved.model, np.arange(len(rows))))
    scores = pd.concat(_score(saved.model, policy, saved.classes, frame.take(b)) for b in blocks)
    priority = scores["priority"].to_numpy()
    acts, order = policy.acts(priority), np.argsort(-priority, kind="stable")
    ranked = _decided(scores.take(order), acts[order], np.arange(len(rows)) + 1, policy)
    tally = _tally(priority, acts, _settled(saved, frame), policy)
    return Ranking(table, rows[order], ranked, policy, saved.target, tally, notes)


def _tally(priority: Floats, acts: Flags, settled: Flags, policy: Policy) -> Tally:
    paying = priority >= policy.threshold
    return Tally(len(acts), int(paying.sum()), int(acts.sum()), int(settled.sum()))


def _settled(saved: Saved, frame: pd.DataFrame) -> Flags:
    """Mark the rows whose outcome is known. A word such as "pending" is no outcome."""
    if saved.target not in frame:
        return np.zeros(len(frame), bool)
    outcomes = frame[saved.target]
    if outcomes.dtype.kind in "biuf":
        return outcomes.notna().to_numpy()
    classes = set(map(label_key, saved.classes))
    known = [value for value in outcomes.dropna().unique() if label_key(value) in classes]
    return outcomes.isin(known).to_numpy()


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


def _fitted_to(
    model: Model, costs: Costs, frame: pd.DataFrame
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Blank out what the model cannot read in a new file, and say what that was."""
    encoder, notes = model.counted.encoder, []
    missing = [name for name in encoder.columns if name not in frame]
    if len(missing) == len(encoder.columns):
        raise InputError(
            f"This file has none of the model's columns, such as {_named(missing)}. "
            "Give its columns the same names as in training."
        )
    if missing:
        notes.append(f"The file lacks {_named(missing)}, so the scores rest on the other columns.")
    if empty := [name for name in encoder.columns if name in frame and frame[name].isna().all()]:
        notes.append(f"No row has a value for {_named(empty)} that the model can read.")
    if costs.loss_column and costs.loss_column not in frame:
        notes.append(
            f"With no “{costs.loss_column}”, each loss counts as {costs.money(costs.loss)}."
        )
    frame = frame.reindex(columns=[*frame.columns, *missing])
    for category in encoder.categories:
        column = frame[category.column]
        if (new := (category.encode(column) < 0) & column.notna().to_numpy()).any():
            examples = "" if category.part else f" ({_named(column[new].unique()[:50].tolist())})"
            notes.append(
                f"“{category.name}” has a value not seen in training{examples} in "
                f"{counted(int(new.sum()), 'row')}. It gives no evidence there."
            )
    for name, piece in parts(model).items():
        if piece.likelihood.shares_one_table and (negative := frame[name] < 0).any():
            frame[name] = frame[name].mask(negative)
            notes.append(
                f"“{name}” is negative in {counted(int(negative.sum()), 'row')}, which a count "
                "cannot be. It gives no evidence there."
            )
    return frame, tuple(notes)


def _named(names: list[str]) -> str:
    return listing([f"“{str(name)[:40]}”" for name in names])
