"""One column's picture, as several pages show it."""

from collections.abc import Sequence

from nbcore.charts import distributions
from nbcore.charts.base import Palette
from nbcore.evaluation import densities
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import Study
from pages.ui import show
from pages.ui.cache import cached


@cached("Drawing the column", entries=16)
def histogram(problem: Problem, name: str) -> densities.Histogram:
    return densities.histogram(problem, name)


def column_chart(
    study: Study,
    name: str,
    shown: Sequence[int],
    marks: Sequence[tuple[float, str]] = (),
    height: int = 290,
) -> None:
    """Show a small chart of what the model has learned about one column."""
    part, palette = study.parts[name], Palette.of(study.problem)
    if part.term.source == "words":
        show.note(f"Words in {name}: times likelier in “{study.classes[shown[0]]}”")
        chart = distributions.words(
            densities.telling_words(study, name, shown[0], 7), palette, shown[0]
        )
    elif part.likelihood.kind in densities.CURVED:
        data = histogram(study.problem, name)
        curves = densities.model_curves(part, data)
        chart = distributions.bells(name, data, curves, palette, shown, marks=marks, height=height)
    else:
        smoothed = densities.chances(study, name)[0]
        own = smoothed[[name]] if part.likelihood.kind == "counts" else smoothed
        chart = distributions.chances(name, own, None, palette, shown, height)
    show.chart(chart, alt=f"{name}, class by class")
