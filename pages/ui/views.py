"""One column's picture, as several pages show it."""

from collections.abc import Sequence

from nbcore.charts import columns
from nbcore.evaluation import histograms
from nbcore.evaluation.study import Study
from pages.ui import show
from pages.ui.cache import cached

histogram = cached("Drawing the column", entries=16)(histograms.histogram)


def column_chart(
    study: Study,
    name: str,
    shown: Sequence[int],
    marks: Sequence[tuple[float, str]] = (),
    height: int = 290,
) -> None:
    """Show a small chart of what the model has learned about one column."""
    data = histogram(study.problem, name) if columns.has_bells(study, name) else None
    chart = columns.picture(study, name, data, shown, marks, height)
    show.chart(chart, alt=f"{study.words.column(name)}, class by class")
