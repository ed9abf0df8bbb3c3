"""Which settings work best?"""

from collections.abc import Callable
from dataclasses import replace

import plotly.graph_objects as go
import streamlit as st

from nbcore.charts import distributions
from nbcore.charts import tuning as charts
from nbcore.charts.base import Palette
from nbcore.comparison import own_settings
from nbcore.errors import InputError
from nbcore.evaluation import densities, summary, training, tuning
from nbcore.evaluation.metrics import METRICS, Metric, OutOfFold
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import Study
from nbcore.evaluation.yardstick import Yardstick
from nbcore.likelihoods.base import Smoothing
from nbcore.likelihoods.words import WEIGHTINGS
from nbcore.live import faces
from nbcore.model.recipe import VARIANTS, Recipe
from nbcore.progress import steps
from nbcore.wording import percent
from pages.ui import controls, notices, show, sidebar, state, views
from pages.ui.cache import cached
from pages.ui.live import dials

study = state.current_study()
problem, palette = study.problem, Palette.of(study)


@cached("Trying every strength of smoothing")
def swept(
    problem: Problem, recipe: Recipe, others: Smoothing, setting: str, metric: Metric, positive: int
) -> tuning.Sweep[float]:
    values = tuning.ALPHAS if setting == "alpha" else tuning.VARIANCE_SMOOTHINGS
    return tuning.sweep(state.folded(problem, recipe), others, setting, values, metric, positive)


@cached("Testing the variants")
def variant_results(
    problem: Problem, recipe: Recipe, smoothing: Smoothing
) -> tuple[dict[str, OutOfFold], dict[str, str]]:
    """Return the results of the variants that can run, and what each does with the columns."""
    results, treatments = {}, {}
    for variant in steps(VARIANTS):
        each = replace(recipe, variant=variant)
        try:
            results[variant] = state.out_of_fold(problem, each, smoothing)
            treatments[variant] = treatment(problem, each)
        except InputError as error:
            treatments[variant] = str(error)
    return results, treatments


@cached("Testing the variants", entries=12)
def treatment(problem: Problem, recipe: Recipe) -> str:
    return training.treatment(problem, recipe)


def chosen_metric() -> Metric:
    titles = {name: Yardstick(metric).title for name, metric in METRICS.items()}
    return METRICS[controls.select("Judge by", "metric", titles, "log_loss", width=340)]


def smoothing() -> None:
    acts = sidebar.alpha_acts(problem)
    setting, label = ("alpha", "Alpha") if acts else ("var_smoothing", "Variance smoothing")
    current = getattr(study.smoothing, setting)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        metric = chosen_metric()
        others = replace(study.smoothing, **{setting: 1.0})  # type: ignore[arg-type]
        sweep = swept(problem, study.recipe, others, setting, metric, study.positive)
        best = sweep.best(current)
        controls.button("Take the best", {setting: best}, type="primary", disabled=best == current)
    with answer:
        show.verdict(own_settings.smoothing_verdict(sweep, label, current, study.words))
    dials.setting(setting, faces.smoothing(study, sweep, setting, label, *moved_by(acts)), current)
    if not acts:
        show.note("Alpha does nothing to a model that has only bells, so this widens them instead.")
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
    kept = own_settings.commonest_outcomes(study, name, shown)

    def bars(smoothed: Study) -> go.Figure:
        chances, raw = (table.iloc[:, kept] for table in densities.chances(smoothed, name))
        return distributions.chances(title, chances, raw, palette, shown, height=380)

    return bars, "Alpha pulls the bars away from the raw shares, towards equal chances."


def variants() -> None:
    current = study.recipe.variant
    results, treatments = variant_results(problem, study.recipe, study.smoothing)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        metric = chosen_metric()
        sweep = tuning.among(results, problem.tested.dependence, metric, study.positive)
        best = sweep.best(current)
        controls.button(
            "Take the best", {"variant": best}, type="primary", disabled=best == current
        )
    with answer:
        show.verdict(own_settings.variant_verdict(sweep, current, study.words))
    show.chart(charts.variants(sweep, current), alt="Each variant's score")
    table = own_settings.variant_table(results, metric, study.positive)
    show.small_table(table, alt="All the variants")
    show.heading("What each does with the columns")
    for variant, treated in treatments.items():
        st.markdown(f"**{VARIANTS[variant]}:** {show.safe(treated)}")


def priors() -> None:
    label, usual = study.classes[study.positive], float(problem.shares[study.positive])
    prior = float(study.model.prior[study.positive])
    with answer:
        template = "Before it reads any column, the model gives “{name}” a chance of {prior}, "
        template += "where the data has {usual}." if study.smoothing.priors else "as in the data."
        show.verdict(template.format(name=label, prior=percent(prior), usual=percent(usual)))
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
    table = own_settings.cut_table(study, palette.shown(study.positive))
    if table.empty:
        show.verdict("Every number here is already 0 or 1, so there is no cut to choose.")
        return
    names, table = table.index.tolist(), table.reset_index(drop=True)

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
        if study.recipe.word_pairs:
            show.verdict(f"The model reads {size:,} different words and pairs.")
        else:
            show.verdict(f"The model reads {size:,} different words.")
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
VIEWS = {
    "smoothing": ("Smoothing", smoothing),
    "variants": ("Variants", variants),
    "priors": ("Priors", priors),
}
if any(part.likelihood.cut is not None for part in study.parts.values()):
    VIEWS["cuts"] = "Cuts", cuts
if study.fitted.counted.encoder.texts:
    VIEWS["words"] = "Words", words
controls.view("tune", VIEWS)()
