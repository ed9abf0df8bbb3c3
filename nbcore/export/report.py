"""The report: one HTML file that needs no network, with a manager's summary as its first page."""

import json
from datetime import date

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from nbcore.charts import decisions
from nbcore.checks import leaks
from nbcore.decision import advice, reasons
from nbcore.decision.plan import Plan
from nbcore.evaluation import densities, readings, summary
from nbcore.evaluation.study import Study
from nbcore.model import labelled
from nbcore.model.recipe import VARIANTS
from nbcore.wording import counted, listing, number, percent

_MOST_DRIVERS = 5


def to_html(plan: Plan, credit: str = "") -> str:
    study, problem = plan.study, plan.study.problem
    sizes = reasons.importance(study)
    charts = {
        "drivers": decisions.importance(sizes, most=_MOST_DRIVERS),
        "money": decisions.money(plan, 230),
        "gains": decisions.gains(plan, 250),
        "thousand": decisions.thousand(plan, 250),
    }
    choices = labelled.choices(study.model).loc[sizes.index]
    choices = choices.assign(weight=choices["weight"].map(number)).rename(columns=str.capitalize)
    pages = Environment(
        loader=PackageLoader("nbcore.export", "."), autoescape=True, undefined=StrictUndefined
    )
    return pages.get_template("report.html").render(
        question=study.story.question,
        today=date.today().isoformat(),
        data=f"{_data(plan)} {credit}",
        verdict=summary.verdict(study),
        scores=summary.headlines(study),
        drivers=[_direction(study, name) for name in sizes.index[sizes > 0.05][:_MOST_DRIVERS]],
        leak=leaks.leak_warning(problem),
        placeholders=advice.placeholders(plan.costs, problem.n_labelled),
        advice=advice,
        plan=plan,
        caveats=_caveats(plan),
        variant=VARIANTS[study.recipe.variant],
        alpha=number(study.smoothing.alpha),
        n_folds=len(problem.splits),
        n_scored=len(problem.scored),
        choices=choices.rename_axis("Column").reset_index(),
        charts={name: json.loads(chart.to_json()) for name, chart in charts.items()},
        plotly=get_plotlyjs(),
    )


def _direction(study: Study, name: str) -> str:
    """Say which values of a column go with the class of interest."""
    source = study.parts[name].term.source
    if source == "words":
        return readings.of_words(study, densities.telling_words(study, name, study.positive))
    if source == "numbers":
        return readings.of_number(study, name, densities.histogram(study.problem, name))
    return readings.of_levels(study, name, densities.chances(study, name)[1])


def _data(plan: Plan) -> str:
    study, problem = plan.study, plan.study.problem
    return (
        f"{problem.table.name}: {problem.n_labelled:,} {study.story.rows}, of which "
        f"{percent(problem.shares[study.positive])} {study.story.outcome}. "
        f"The model reads {counted(len(study.model.counted.encoder.columns), 'column')}."
    )


def _caveats(plan: Plan) -> list[str]:
    study = plan.study
    found = advice.caveats(plan)
    if study.problem.is_sampled:
        found.append(f"The figures come from a random {len(plan.rows):,} of the rows.")
    if left_out := [f"“{name[:40]}”" for name in study.fitted.left_out]:
        found.append(f"This kind of model cannot use {listing(left_out)}.")
    return [
        *found,
        "The range allows for chance in the data, not for wrong costs or a future unlike the past.",
        (
            "The drivers go with the outcome; they need not cause it. Each must be known before "
            "the outcome is, or the model will do worse in use."
        ),
    ]
