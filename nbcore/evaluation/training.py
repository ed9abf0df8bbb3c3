"""A recipe carried out on a problem: once on all its rows, and once per fold."""

from dataclasses import dataclass, replace
from functools import partial

from nbcore.arrays import Integers
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.encoding.features import Category, Columns
from nbcore.errors import InputError
from nbcore.evaluation.folds import Folded, train_on_splits
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.sampling import Cases
from nbcore.model import variants
from nbcore.model.columns import ColumnUse, lay_out
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Counted
from nbcore.model.why import LeftOut
from nbcore.wording import listing


@dataclass(frozen=True, eq=False)
class Fitted:
    """Counted on every row that has a target."""

    counted: Counted
    rows: Encoded
    labels: Integers
    left_out: dict[str, LeftOut]  # the columns that this variant cannot use, and why


def fit(problem: Problem, recipe: Recipe) -> Fitted:
    cases, layout = problem.labelled, layout_of(problem, recipe)
    encoder, rows = layout.encoder.learn(Columns.of(problem.features(cases.rows)))
    counted = count(encoder, len(problem.classes), recipe, rows, cases)
    return Fitted(counted, rows, cases.labels, layout.left_out)


def fold(problem: Problem, recipe: Recipe) -> Folded[Counted]:
    encoder, rows = encode_cases(problem, recipe)
    learn = partial(count, encoder, len(problem.classes), recipe)
    return train_on_splits(problem.cases, rows, problem.splits, learn)


def count(encoder: Encoder, n_classes: int, recipe: Recipe, rows: Encoded, cases: Cases) -> Counted:
    """Count Naive Bayes on some cases. A sample's priors are put back to those of all the rows."""
    counted = variants.count(
        encoder, rows, cases.labels, n_classes, recipe, cases.weights, cases.dependence
    )
    if cases.class_scale is None:
        return counted
    sizes = counted.class_count * cases.class_scale
    return replace(counted, class_count=sizes * counted.class_count.sum() / sizes.sum())


def encode_cases(problem: Problem, recipe: Recipe) -> tuple[Encoder, Encoded]:
    """Encode `problem.cases`, once for all the splits."""
    features = Columns.of(problem.features(problem.cases.rows))
    return layout_of(problem, recipe).encoder.learn(features)


def layout_of(problem: Problem, recipe: Recipe) -> ColumnUse:
    """Lay the columns out. The multinomial goes on without those that it would refuse."""
    frame, roles, chosen = problem.table.frame, problem.roles, dict(recipe.likelihoods)
    usual = variants.NUMBER_KIND.get(recipe.variant)
    numbers = (name for name, role in roles.items() if role.is_amount)
    negative = [n for n in numbers if chosen.get(n, usual) == "counts" and frame[n].min() < 0]
    if len(negative) == len(roles):
        raise InputError(
            f"The multinomial can use no column. Take “{negative[0]}”: {LeftOut.NEGATIVE}"
        )
    roles = {name: role for name, role in roles.items() if name not in negative}
    layout = lay_out(Columns.of(frame[list(roles)]), narrowed(recipe, set(roles)), roles)
    if problem.design.time:  # the years to come are none of those seen
        timeless = tuple(c for c in layout.encoder.categories if not _is_year_of_time(problem, c))
        layout = replace(layout, encoder=replace(layout.encoder, categories=timeless))
    return replace(layout, left_out=layout.left_out | dict.fromkeys(negative, LeftOut.NEGATIVE))


def _is_year_of_time(problem: Problem, category: Category) -> bool:
    return category.part == "year" and category.column == problem.design.time


def treatment(problem: Problem, recipe: Recipe) -> str:
    """Say in a line what a variant does with the columns."""
    layout = layout_of(problem, recipe)
    encoder, kind = layout.encoder, variants.NUMBER_KIND.get(recipe.variant)
    how = {
        "bell": "as bells",
        "counts": "as counts",
        "cut": "cut into yes or no",
        "bins": "in bins",
    }
    groups = {
        how.get(kind or "", "under the curve that fits best"): len(encoder.numbers),
        "as tables": len(encoder.categories),
        "as words": len(encoder.texts),
    }
    line = ", ".join(f"{count} {way}" for way, count in groups.items() if count)
    left_out = listing([f"“{name}”" for name in layout.left_out])
    return f"{line}. Leaves out {left_out}." if left_out else f"{line}."


def narrowed(recipe: Recipe, columns: set[str]) -> Recipe:
    """Return the recipe without its settings for other columns."""
    likelihoods = tuple(pair for pair in recipe.likelihoods if pair[0] in columns)
    return replace(
        recipe, likelihoods=likelihoods, cuts=tuple(p for p in recipe.cuts if p[0] in columns)
    )
