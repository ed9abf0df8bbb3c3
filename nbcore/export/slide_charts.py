"""A Plotly figure as PowerPoint's own chart, whose data and text can be edited there.

It knows what the story draws: named bars, which may float, and lines and marks on two axes.
"""

import re
from typing import Any

import numpy as np
import plotly.graph_objects as go
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import (
    XL_AXIS_CROSSES,
    XL_LEGEND_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.enum.chart import XL_CHART_TYPE as KIND
from pptx.enum.chart import XL_LABEL_POSITION as LABEL
from pptx.enum.dml import MSO_LINE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from nbcore.charts.base import pale, plain

Spec = dict[str, Any]
INK, GRID = "#1A2620", "#E3E9E5"
_TYPE_SIZE = Pt(15)
_DASHES = {"solid": MSO_LINE.SOLID, "dot": MSO_LINE.SQUARE_DOT, "dashdot": MSO_LINE.DASH_DOT}
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
# A chart's data is a workbook, whose writer makes formulas, links or XML of text that starts so.
_LIVE_IN_A_CELL = re.compile(r"^(?=[={<]|\w+:\S)")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def colour(css: str) -> RGBColor:
    """Read "#RRGGBB", or "rgba(...)" as it looks on white."""
    if css.startswith("#"):
        return RGBColor(*bytes.fromhex(css[1:]))
    *parts, opacity = map(float, re.findall(r"[\d.]+", css))
    return RGBColor(*(round(part * opacity + 255 * (1 - opacity)) for part in parts))


def add_chart(shapes: Any, figure: go.Figure, box: tuple[int, int, int, int]) -> Any:
    """Add the chart in this box (left, top, width, height), and return its frame."""
    traces, layout = list(figure._data), figure._layout  # to_dict() packs arrays as base64
    lines = [trace for trace in traces if trace["type"] == "scatter"]
    frame = (
        _add_lines(shapes, lines, layout, box) if lines else _add_bars(shapes, traces, layout, box)
    )
    chart = frame.chart
    chart.font.size, chart.font.color.rgb, chart.has_title = _TYPE_SIZE, colour(INK), False
    chart.has_legend = any(map(_is_in_legend, traces))
    if chart.has_legend:
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.TOP, False
        listed = [_is_in_legend(trace) for trace in lines or traces]
        for place in reversed(range(len(chart.plots[0].series))):
            if place >= len(listed) or not listed[place]:
                entry = f'<c:idx val="{place}"/><c:delete val="1"/>'
                hidden = parse_xml(f"<c:legendEntry {nsdecls('c')}>{entry}</c:legendEntry>")
                chart.legend._element.insert(1, hidden)
    return frame


def _is_in_legend(trace: Spec) -> bool:
    return bool(trace.get("name") and trace.get("showlegend", True))


def _cell(shown: str) -> str:
    return _LIVE_IN_A_CELL.sub("\u2060", printable(plain(shown)))


def _add_bars(shapes: Any, traces: list[Spec], layout: Spec, box: tuple[int, ...]) -> Any:
    first = traces[0]
    lies, floats = first.get("orientation") == "h", "base" in first
    size, place = "xy" if lies else "yx"
    data = CategoryChartData()
    data.categories = [_cell(name) for name in layout[f"{place}axis"]["ticktext"]] or [""]
    if floats:  # an unseen bar lifts each one to its start
        data.add_series("Start", np.asarray(first["base"], float).tolist())
    for trace in traces:
        sizes = np.nan_to_num(np.asarray(trace[size], float)).tolist()
        data.add_series(_cell(trace.get("name", "Size")), sizes)
    if floats:  # a stacked bar has no label outside it, so another unseen one carries that
        data.add_series("Room for the label", [0.15 * layout["xaxis"]["range"][1]] * len(sizes))
    kind = KIND.BAR_STACKED if floats else KIND.BAR_CLUSTERED if lies else KIND.COLUMN_CLUSTERED
    frame = shapes.add_chart(kind, *box, data)
    chart, plot = frame.chart, frame.chart.plots[0]
    plot.gap_width, plot.vary_by_categories = 45, False
    for series in plot.series:
        series.format.fill.background()
    for trace, series in zip(traces, list(plot.series)[floats:], strict=False):
        paint = trace["marker"]["color"]
        _fill(series.format, paint if isinstance(paint, str) else paint[0])
        for point, own in enumerate([] if isinstance(paint, str) else paint):
            _fill(series.points[point].format, own)
    for point, text in enumerate(first.get("text", ())):
        _label(plot.series[-1], point, text, LABEL.INSIDE_BASE if floats else LABEL.OUTSIDE_END)
    longest = max(max(trace[size], default=0) for trace in traces)
    _bar_axes(chart, layout[f"{place}axis"], layout[f"{size}axis"], lies, longest)
    return frame


def _bar_axes(chart: Any, names: Spec, sizes: Spec, lies: bool, longest: float) -> None:
    _axis(chart.category_axis, {"title": names["title"], "showgrid": False})
    _axis(values := chart.value_axis, sizes | {"range": None})
    values.minimum_scale, chart.category_axis.reverse_order = 0, lies
    if lies:  # reversing the names takes the other axis to the top
        values._element.get_or_add_crosses().val = XL_AXIS_CROSSES.MAXIMUM
        if sizes.get("showticklabels", True):
            values.tick_label_position = XL_TICK_LABEL_POSITION.HIGH
    if "%" in sizes.get("tickformat", "") and longest > 0.8:  # or it would run on to 120%
        values.maximum_scale = 1


def _add_lines(shapes: Any, traces: list[Spec], layout: Spec, box: tuple[int, ...]) -> Any:
    across = layout["xaxis"]
    if "ticktext" in across:  # PowerPoint cannot place ticks freely, so unseen marks carry them
        ticks = {"x": across["tickvals"], "y": [0] * len(across["tickvals"]), "mode": "text"}
        traces = [*traces, ticks | {"text": across["ticktext"]}]
        across = across | {"tickformat": "blank"}
    data, longest = XyChartData(), max(len(trace["x"]) for trace in traces)
    for trace in traces:
        points = data.add_series(_cell(trace.get("name", "Marks")))
        for x, y in zip(trace["x"], trace["y"], strict=True):
            points.add_data_point(float(x), float(y))
        for _ in range(longest - len(trace["x"])):  # LibreOffice loses series of unequal length
            points.add_data_point(None, None)
    frame = shapes.add_chart(KIND.XY_SCATTER_LINES, *box, data)
    for trace, series in zip(traces, frame.chart.plots[0].series, strict=True):
        _style(series, trace)
        for point, text in enumerate(trace.get("text", ())):
            _label(series, point, text, LABEL.BELOW if trace["mode"] == "text" else LABEL.ABOVE)
    _axis(frame.chart.category_axis, across | {"showgrid": False})
    _axis(frame.chart.value_axis, layout["yaxis"])
    return frame


def _style(series: Any, trace: Spec) -> None:
    line, marker = series.format.line, series.marker
    if "lines" in trace["mode"]:
        look = trace["line"]
        line.color.rgb, line.width = colour(look["color"]), Pt(look["width"])
        line.dash_style = _DASHES.get(look.get("dash", "solid"), MSO_LINE.DASH)
    else:
        line.fill.background()
    if "markers" not in trace["mode"]:
        marker.style = XL_MARKER_STYLE.NONE
        return
    look = trace["marker"]
    symbol = look.get("symbol", "circle")
    marker.style = XL_MARKER_STYLE.DIAMOND if "diamond" in symbol else XL_MARKER_STYLE.CIRCLE
    marker.size, marker.format.line.color.rgb = look["size"], colour(look["color"])
    # LibreOffice draws no outline, so an open mark is a pale one.
    _fill(marker.format, pale(look["color"]) if "open" in symbol else look["color"])


def _fill(shape: Any, css: str) -> None:
    shape.fill.solid()
    shape.fill.fore_color.rgb = colour(css)


def _label(series: Any, point: int, text: str, position: LABEL) -> None:
    label = series.points[point].data_label
    label.text_frame.text, label.position = printable(plain(text)), position
    label.text_frame.word_wrap = False
    for run in label.text_frame.paragraphs[0].runs:
        run.font.size = _TYPE_SIZE


def _axis(axis: Any, spec: Spec) -> None:
    axis.visible = spec.get("visible", True)
    axis.has_major_gridlines = axis.visible and spec.get("showgrid", True)
    if axis.has_major_gridlines:
        axis.major_gridlines.format.line.color.rgb = colour(GRID)
    axis.format.line.fill.background()
    axis.major_tick_mark = XL_TICK_MARK.NONE
    is_marked = spec.get("showticklabels", True)
    axis.tick_label_position = XL_TICK_LABEL_POSITION["LOW" if is_marked else "NONE"]
    spelling = spec.get("tickformat", "")
    formats = {"blank": '" "', ",": "#,##0"}
    axis.tick_labels.number_format = "0%" if "%" in spelling else formats.get(spelling, "General")
    if spec.get("range"):
        low, high = map(float, spec["range"])
        if axis.visible and is_marked and spelling != "blank":
            # PowerPoint counts its ticks from the start of the axis, so that must be round.
            steps = 10 ** np.floor(np.log10((high - low) / 8)) * np.array([1, 2, 5, 10])
            axis.major_unit = step = float(steps[(high - low) / steps <= 8.001][0])
            low = float(np.floor(low / step + 0.4) * step)
        axis.minimum_scale, axis.maximum_scale = low, high
    if title := plain(spec.get("title", {}).get("text", "")):
        axis.axis_title.text_frame.text = printable(title)
        font = axis.axis_title.text_frame.paragraphs[0].runs[0].font
        font.size, font.bold = _TYPE_SIZE, False
