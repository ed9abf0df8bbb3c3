"""Which settings work best?"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from nbcore.charts import distributions
from nbcore.charts.base import ACCENT, MUTED, Palette
from nbcore.errors import InputError
from nbcore.evaluation import densities, summary, training, tuning
from nbcore.evaluation.metrics import METRICS, Metric
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import Study
from nbcore.likelihoods.base import Smoothing
from nbcore.likelihoods.bernoulli import Bernoulli
from nbcore.likelihoods.words import WEIGHTINGS
from nbcore.live import faces
from nbcore.model.recipe import VARIANTS, Recipe
from nbcore.wording import percent
from pages.ui import controls, notices, show, sidebar, state, views
from pages.ui.cache import cached
from pages.ui.live import dials

study = state.current_study()
problem, palette = study.problem, Palette.of(study.problem)


@cached("Trying every strength of smoothing")
def swept(
    problem: Problem, recipe: Recipe, others: Smoothing, setting: str, metric: Metric, positive: int
) -> tuning.Sweep:
    values = tuning.ALPHAS if setting == "alpha" else tuning.VARIANCE_SMOOTHINGS
    return tuning.sweep(state.folded(problem, recipe), others, setting, values, metric, positive)


@cached("Testing the variants", entries=24)
def variant_row(
    problem: Problem, recipe: Recipe, smoothing: Smoothing, positive: int
) -> dict[str, Any]:
    try:
        result = state.out_of_fold(problem, recipe, smoothing)
    except InputError as error:
        return {"Columns": str(error)}
    scores = {name: metric.measure(result, positive) for name, metric in METRICS.items()}
    return scores | {"Columns": treatment(problem, recipe)}


@cached("Testing the variants", entries=12)
def treatment(problem: Problem, recipe: Recipe) -> str:
    return training.treatment(problem, recipe)


def chosen_metric() -> str:
    spelled = {name: f"{metric.plain} ({metric.name})" for name, metric in METRICS.items()}
    return controls.select(
        "Judge by", "metric", list(spelled), "log_loss", format_func=spelled.get, width=280
    )


def smoothing() -> None:
    acts = sidebar.alpha_acts(problem)
    setting, label = ("alpha", "Alpha") if acts else ("var_smoothing", "Variance smoothing")
    current = getattr(study.smoothing, setting)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        metric = METRICS[chosen_metric()]
        others = replace(study.smoothing, **{setting: 1.0})  # type: ignore[arg-type]
        sweep = swept(problem, study.recipe, others, setting, metric, study.positive)
        best = sweep.best(current)
        controls.button("Take the best", {setting: best}, type="primary", disabled=best == current)
    with answer:
        show.verdict(sweep.verdict(label, current))
    dials.setting(setting, faces.smoothing(study, sweep, setting, label, *moved_by(acts)), current)
    if best != current:
        show.note(sweep.caution(current))
    if study.smoothing.alpha == 0 and acts:
        show.warning("At alpha 0, one value never seen in a class rules that class out altogether.")


def moved_by(alpha: bool) -> tuple[Callable[[Study], go.Figure], str]:
    """Return how to draw the column where smoothing is easiest to see, and what to look for."""
    name = densities.most_smoothed(study, state.telling_columns(problem).index, alpha)
    shown, likelihood = palette.shown(study.positive, most=3), study.parts[name].likelihood
    if likelihood.is_curve and not likelihood.is_stepped:
        data = views.histogram(problem, name)

        def curves(smoothed: Study) -> go.Figure:
            drawn = densities.model_curves(smoothed.parts[name], data)
            return distributions.bells(name, data, drawn, palette, shown, height=380)

        return curves, "More smoothing makes the classes' curves more alike."
    title = "Share of all the counts" if likelihood.shares_one_table else name

    def bars(smoothed: Study) -> go.Figure:
        tables = densities.chances(smoothed, name)
        return distributions.chances(title, *tables, palette, shown, height=380)

    return bars, "Alpha pulls the bars away from the raw shares, towards equal chances."


def variants() -> None:
    name = chosen_metric()
    metric, current = METRICS[name], study.recipe.variant
    recipes = {v: replace(study.recipe, variant=v) for v in VARIANTS}
    rows = pd.DataFrame(
        {v: variant_row(problem, r, study.smoothing, study.positive) for v, r in recipes.items()}
    ).T
    scores = (
        rows[name]
        .dropna()
        .astype(float)
        .sort_values(ascending=metric.lower_is_better, kind="stable")
    )
    if scores.empty:
        raise InputError("There are too few rows to measure this score. Choose another.")
    best = scores.index[0]
    with answer:
        yours = (
            ""
            if best == current
            else f", against {metric.text(scores[current])} for {VARIANTS[current]}"
        )
        show.verdict(
            f"{VARIANTS[best]} does best here: {metric.plain.lower()} of "
            f"{metric.text(scores[best])}{yours}."
        )
    colours = [ACCENT if variant == current else MUTED for variant in scores.index]
    title = f"{metric.name} ({'lower' if metric.lower_is_better else 'higher'} is better)"
    names = [VARIANTS[v] + " (yours)" * (v == current) for v in scores.index]
    show.chart(
        distributions.named_bars(
            names, scores.tolist(), scores.map(metric.text).tolist(), colours, title
        ),
        alt="Each variant's score",
    )
    shown = {
        METRICS[m].name: rows[m].map(METRICS[m].text, "ignore")
        for m in ("accuracy", "balanced", "auc", "log_loss")
    }
    table = pd.DataFrame(shown).fillna("").rename(VARIANTS)
    show.small_table(table.reset_index(names="Variant"), alt="All the variants")
    show.heading("What each does with the columns")
    for variant, treated in rows["Columns"].items():
        st.markdown(f"**{VARIANTS[str(variant)]}:** {show.safe(treated)}")


def priors() -> None:
    label, usual = study.classes[study.positive], float(problem.shares[study.positive])
    prior = float(study.model.prior[study.positive])
    with answer:
        origin = (
            f", where the data has {percent(usual)}"
            if study.smoothing.priors
            else ", as in the data"
        )
        show.verdict(
            f"Before it reads any column, the model gives “{label}” a chance of "
            f"{percent(prior)}{origin}."
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        low, high = min(0.01, prior), max(0.99, prior)
        start = prior if state.project().priors == "equal" else usual
        controls.slider(
            f"Prior of “{label}”",
            "priors",
            min(low, usual),
            max(high, usual),
            start,
            step=0.01,
            format="percent",
        )
        controls.button("As in the data", {"priors": None})
        controls.button("All equal", {"priors": "equal"})
    before = state.out_of_fold(problem, study.recipe, replace(study.smoothing, priors=None))
    show.figures(
        *summary.beside(
            study, before, ("recall", "precision", "accuracy"), "with the data's priors"
        )
    )
    if len(study.classes) > 2:
        now, then = (percent(r.per_class()[1][study.positive]) for r in (study.result, before))
        show.say(
            f"Those are averages over the classes. Of “{label}”, it finds {now}, against {then}."
        )
    show.note(
        "A higher prior finds more cases and raises more false alarms. To choose in money, "
        "use the Decide page."
    )


def cuts() -> None:
    found = {
        n: p.likelihood
        for n, p in study.parts.items()
        if isinstance(p.likelihood, Bernoulli) and problem.roles[n].is_amount
    }
    if not found:
        show.verdict("Every number here is already 0 or 1, so there is no cut to choose.")
        return
    names, shown = list(found), palette.shown(study.positive)
    table = pd.DataFrame(
        {"Column": names, "Yes if above": [flag.cuts[0] for flag in found.values()]}
    )
    for c in shown:
        table[f"Yes in “{study.classes[c]}”"] = [
            percent(f.yes[c, 0] / max(f.count[c, 0], 1)) for f in found.values()
        ]

    def edited(row: int, _: str, cut: float | None) -> None:
        state.change(**state.project().with_entry("cuts", names[row], cut))

    with answer:
        show.verdict("Bernoulli asks one yes-or-no question of each number: is it above the cut?")
    show.note(
        "The cut starts at 0 where 0 is common, and otherwise at the median. "
        "Double-click a cut to move it."
    )
    controls.editor(
        table, edited, alt="The cuts", disabled=table.columns.drop("Yes if above").tolist()
    )
    if study.recipe.cuts:
        before = state.out_of_fold(problem, replace(study.recipe, cuts=()), study.smoothing)
        show.info(f"With your cuts: {summary.change(study, before)}")
        controls.button("Put the cuts back", {"cuts": None})


def words() -> None:
    size = sum(len(text.vocabulary) for text in study.fitted.counted.encoder.texts)
    with answer:
        pairs = " and pairs" if study.recipe.word_pairs else ""
        show.verdict(f"The model reads {size:,} different words{pairs}.")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        if study.recipe.variant != "bernoulli":
            spelled = {"": "The variant's choice"} | WEIGHTINGS
            controls.select(
                "Weigh by", "weighting", list(spelled), format_func=spelled.get, width=240
            )
        controls.toggle("Drop common English words", "stop_words")
        controls.toggle("Add word pairs", "word_pairs")
    plain = replace(study.recipe, weighting=None, stop_words=False, word_pairs=False)
    before = state.out_of_fold(problem, plain, study.smoothing)
    show.figures(
        *summary.beside(study, before, ("balanced", "auc", "log_loss"), "with the usual settings")
    )


show.title("Which settings work best?")
answer = st.container()
notices.tested(study)
notices.left_out(study)
kinds = {term.likelihood.kind for term in study.fitted.counted.terms}
VIEWS = {
    "smoothing": ("Smoothing", smoothing),
    "variants": ("Variants", variants),
    "priors": ("Priors", priors),
}
if "cut" in kinds:
    VIEWS["cuts"] = "Cuts", cuts
if "words" in kinds:
    VIEWS["words"] = "Words", words
controls.view("tune", VIEWS)()
