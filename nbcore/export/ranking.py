"""A table's rows ranked by a model, each with its probability, decision and reasons."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import expit, logit

from nbcore.arrays import Flags, Integers
from nbcore.decision import advice, reasons
from nbcore.decision.calibration import OWN, Calibration, own_odds
from nbcore.decision.costs import ACT, NO_ACTION, Costs, Policy
from nbcore.decision.plan import Plan
from nbcore.errors import InputError
from nbcore.evaluation.study import encode
from nbcore.model.contributions import parts
from nbcore.model.model import Model
from nbcore.model.saved import Saved
from nbcore.tables.schema import Role
from nbcore.tables.table import Table
from nbcore.wording import counted, listing

Progress = Callable[[float], object]
EXPECTED_LOSS = "Expected loss"
_BLOCK_CELLS = 4_000_000


def unwatched(_share_done: float) -> None:
    """The progress report for work that nobody watches."""


@dataclass(frozen=True, eq=False)
class Ranking:
    table: Table
    rows: Integers  # positions in the table, best first
    scores: pd.DataFrame  # our columns, in that order
    policy: Policy
    target: str
    notes: tuple[str, ...] = ()
    is_out_of_fold: bool = False

    def about(self, saved: Saved) -> list[str]:
        """Return the lines that a reader needs beside the list."""
        policy, costs = self.policy, self.policy.costs
        lines = [
            (
                f"{self.table.name}: {counted(len(self.rows), 'row')}, ranked by "
                f"{'expected loss' if costs.loss_column else 'probability'}. The probability is "
                f"that of {saved.target or 'the class'} being “{saved.classes[policy.positive]}”."
            ),
            self.known_outcomes,
            f"{policy.rule} That marks {counted(self.n_acted, 'row')} “{ACT}”.",
            advice.assumptions(costs),
            advice.placeholders(costs, saved.model.counted.class_count.sum()),
            advice.two_numbers(policy),
            "Rows that were used in training are scored by a model that had not seen them."
            * self.is_out_of_fold,
            "The reasons are the values that moved the probability most. They need not be causes.",
            *self.notes,
        ]
        return [line for line in lines if line]

    @cached_property
    def known_outcomes(self) -> str:
        """A warning if some of these rows are already settled."""
        if self.target not in self.table.frame:
            return ""
        n_known = self.table.frame[self.target].take(self.rows).count()
        return advice.known_outcomes(self.target, n_known, len(self.rows))

    @property
    def n_acted(self) -> int:
        return int((self.scores["Decision"] == ACT).sum())

    @cached_property
    def names(self) -> dict[str, str]:
        """The headers of our columns, which give way where the user's have taken a name."""
        taken, names = {str(name).casefold() for name in self.table.original}, {}
        for name in map(str, self.scores):
            tried = (f"{name}{' (model)' * times}" for times in range(len(taken) + 1))
            names[name] = next(free for free in tried if free.casefold() not in taken)
        return names

    def frame(self, part: slice = slice(None)) -> pd.DataFrame:
        """Return our columns and then theirs, with an id second and the target by the decision."""
        theirs = self.table.original.take(self.rows[part]).reset_index(drop=True)
        ours = self.scores.iloc[part].reset_index(drop=True).rename(columns=self.names)
        columns = list(enumerate(self.table.schema.columns))
        target = [j for j, column in columns if column.name == self.target]
        ids = [j for j, column in columns if column.role is Role.IDENTIFIER and j not in target][:1]
        rest = [j for j, _ in columns if j not in ids + target]
        cut = self.scores.columns.tolist().index("Decision") + 1
        pieces = [
            ours.iloc[:, :1],
            theirs.iloc[:, ids],
            ours.iloc[:, 1:cut],
            theirs.iloc[:, target],
        ]
        return pd.concat([*pieces, ours.iloc[:, cut:], theirs.iloc[:, rest]], axis=1)

    @property
    def figures(self) -> dict[str, bool]:
        """The headers of our columns of fractions, each with whether it is a probability."""
        fractions = map(str, self.scores.select_dtypes(float))
        return {self.names[name]: name != EXPECTED_LOSS for name in fractions}


def to_saved(plan: Plan) -> Saved:
    study, problem = plan.study, plan.study.problem
    return Saved(
        study.model,
        study.recipe,
        study.classes,
        tuple(problem.roles),
        target=problem.framing.target,
        schema=problem.table.schema,
        decision=plan.policy().to_dict(),
    )


def policy_of(saved: Saved) -> Policy:
    """Return the saved decision. A model from Python has none, and looks for its rarest class."""
    if saved.decision:
        return Policy.from_dict(saved.decision)
    count = saved.model.counted.class_count
    positive = len(count) - 1 - int(np.where(count > 0, count, np.inf)[::-1].argmin())
    costs = Costs.placeholders(count[positive] / count.sum(), int(count.sum()))
    return Policy(positive, costs, costs.break_even, Calibration())


def rank_places(plan: Plan, places: Integers) -> Ranking:
    """Return a few of the plan's rows, given by their rising places in it."""
    scores = _out_of_fold(plan, plan.rows[places], unwatched)
    scores = _decided(scores, plan.acted[places], places + 1, plan.policy())
    problem = plan.study.problem
    return Ranking(problem.table, plan.rows[places], scores, plan.policy(), problem.framing.target)


def rank_training(plan: Plan, progress: Progress = unwatched) -> Ranking:
    """Rank every row of the training file, each by a model that never saw it."""
    problem, policy = plan.study.problem, plan.policy()
    rows, known = np.arange(len(problem.labels)), problem.labels >= 0
    scores = _out_of_fold(plan, rows, progress)
    priority, acts = scores["priority"].to_numpy(), np.zeros(len(rows), bool)
    most = plan.n_acted * problem.n_labelled // len(plan.rows) if plan.is_at_capacity else len(rows)
    acts[known], acts[~known] = policy.acts(priority[known], most), policy.acts(priority[~known])
    ranked = _ranked(problem.table, rows, scores, acts, policy, problem.framing.target)
    return replace(ranked, is_out_of_fold=True)


def rank_new(
    saved: Saved, table: Table, rows: Integers | None = None, progress: Progress = unwatched
) -> Ranking:
    """Rank a table that was read by the saved schema, or some rows of it."""
    policy, rows = policy_of(saved), np.arange(len(table.frame)) if rows is None else rows
    frame, notes = _fitted_to(saved.model, policy.costs, table.frame.take(rows))
    blocks = []
    for block in _blocks(saved.model, np.arange(len(rows))):
        blocks.append(_score(saved.model, policy, saved.classes, frame.take(block)))
        progress((block[-1] + 1) / len(rows))
    scores = pd.concat(blocks, ignore_index=True)
    acts = policy.acts(scores["priority"].to_numpy())
    return replace(_ranked(table, rows, scores, acts, policy, saved.target), notes=notes)


def _out_of_fold(plan: Plan, rows: Integers, progress: Progress) -> pd.DataFrame:
    study, blocks, done = plan.study, [], 0
    folds, frame = study.fold_of(rows), study.problem.table.frame
    for fold in np.unique(folds).tolist():
        model = study.model_of(fold)
        for block in _blocks(model, np.flatnonzero(folds == fold)):
            scores = _score(model, plan.policy(fold), study.classes, frame.take(rows[block]))
            blocks.append(scores.set_axis(block))
            done += len(block)
            progress(done / len(rows))
    return pd.concat(blocks).sort_index()


def _blocks(model: Model, rows: Integers) -> Iterator[Integers]:
    encoder = model.counted.encoder
    width = len(encoder.columns) + len(model.prior) * (1 + 20 * len(encoder.texts))
    step = max(100, min(100_000, _BLOCK_CELLS // width))
    return (rows[start : start + step] for start in range(0, len(rows), step))


def _score(
    model: Model, policy: Policy, classes: tuple[object, ...], frame: pd.DataFrame
) -> pd.DataFrame:
    rows, positive, costs = encode(model, frame), policy.positive, policy.costs
    log_proba = model.log_proba(rows)
    own = own_odds(log_proba, positive)
    chance = policy.calibration.chance(own)
    priority = costs.priority(chance, costs.amounts(frame))
    columns = {"priority": priority, policy.calibration.name: chance}
    if policy.calibration.alters:
        columns[OWN] = expit(own)
    if costs.loss_column:
        columns[EXPECTED_LOSS] = priority
    if len(classes) > 2:
        names = pa.array(map(str, classes), pa.string())
        columns["Likeliest class"] = pd.array(names.take(log_proba.argmax(axis=1)), "str")  # type: ignore[assignment]
    towards = (own > logit(model.prior[positive])) | (priority >= policy.threshold)
    found = reasons.main_reasons(model, rows, positive, towards)
    worded = {f"Reason {place}": pd.array(texts, "str") for place, texts in enumerate(found, 1)}
    return pd.DataFrame(columns | worded)


def _ranked(
    table: Table,
    rows: Integers,
    scores: pd.DataFrame,
    acts: Flags,
    policy: Policy,
    target: str,
) -> Ranking:
    order = np.argsort(-scores["priority"].to_numpy(), kind="stable")
    ranked = _decided(scores.take(order), acts[order], np.arange(1, len(rows) + 1), policy)
    return Ranking(table, rows[order], ranked, policy, target)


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
    for name, part in parts(model).items():
        is_count = part.term.source == "numbers" and part.likelihood.kind == "counts"
        if is_count and (negative := frame[name] < 0).any():
            frame[name] = frame[name].mask(negative)
            notes.append(
                f"“{name}” is negative in {counted(int(negative.sum()), 'row')}, which a count "
                "cannot be. It gives no evidence there."
            )
    return frame, tuple(notes)


def _named(names: list[str]) -> str:
    return listing([f"“{str(name)[:40]}”" for name in names])
