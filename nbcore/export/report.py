"""The report: one HTML file that needs no network, with a manager's summary as its first page."""

import json
from datetime import date

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from nbcore.charts import decisions
from nbcore.decision import advice
from nbcore.evaluation import summary
from nbcore.export import story
from nbcore.model import labelled
from nbcore.model.recipe import VARIANTS
from nbcore.wording import number


def to_html(facts: story.Facts) -> str:
    plan, study = facts.plan, facts.study
    screens = {make.__name__: make(facts) for make in story.SCREENS}
    charts = {name: screen.picture for name, screen in screens.items() if name != "question"}
    charts |= {
        "who_is_found": decisions.thousand(plan),
        "gains": decisions.gains(plan),
        "drivers": decisions.importance(facts.pushes, study.words, most=5),
    }
    choices = labelled.choices(study.model).loc[facts.pushes.index].rename(study.words.column)
    choices = choices.assign(weight=choices["weight"].map(number)).rename(columns=str.capitalize)
    pages = Environment(
        loader=PackageLoader("nbcore.export", "."), autoescape=True, undefined=StrictUndefined
    )
    return pages.get_template("report.html").render(
        facts=facts,
        screens=screens,
        plan=plan,
        policy=plan.policy(),
        advice=advice,
        today=date.today().isoformat(),
        verdict=summary.verdict(study),
        scores=summary.headlines(study),
        variant=VARIANTS[study.recipe.variant],
        alpha=number(study.smoothing.alpha),
        choices=choices.rename_axis("Column").reset_index(),
        charts={name: json.loads(chart.to_json()) for name, chart in charts.items()},
        plotly=get_plotlyjs(),
    )
