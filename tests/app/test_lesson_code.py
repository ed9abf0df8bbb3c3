"""The code that a lesson unfolds runs, and prints the figures that are on the screen."""

import io
import json
from contextlib import redirect_stdout

import pytest

from nbcore.lessons import snippets
from pupil import attend, board, words

SKLEARN, SCRATCH = "In scikit-learn", "From scratch"
VIEWS = [
    ("theorem", {"fraud": 130}),
    ("theorem", {"part": "denominator", "signal": "Small hours", "divided": True}),
    ("by-hand", {"high": False, "new_fraud": 7, "all_legitimate": 2000}),
    ("zero-veto", {"cash": False}),
    ("zero-veto", {"alpha": 50.0}),
    ("why-naive", {"signals": 7}),
    ("why-naive", {"part": "copies", "copies": 2}),
    ("why-naive", {"part": "correlation", "correlation": 0.9}),
    ("bells", {"measure": "Sepal width", "sepal_width": 2.9}),
    ("bells", {"part": "model", "use_2": False, "use_3": False}),
    ("bells", {"part": "units", "unit": "inches"}),
    ("variants", {}),
    ("variants", {"variant": "bernoulli"}),
    ("variants", {"kind": "counts", "variant": "multinomial"}),
    ("variants", {"kind": "counts", "variant": "bernoulli"}),
    ("variants", {"kind": "flags", "variant": "bernoulli"}),
    ("words", {"review": 'A \'good\' """film""" \\', "one_letter": True}),
    ("words", {"positive": "好电影\nअच्छी फ़िल्म", "review": "好 फ़िल्म", "variant": "bernoulli"}),
    ("words", {"part": "spam", "message": "free delivery today"}),
    ("words", {"part": "spam", "message": "your free order", "tfidf": False, "stop_words": False}),
    ("words", {"part": "logs", "length": 20}),
    ("words", {"part": "logs", "length": 300}),
    ("bells", {"own": True}),
    ("race", {"part": "scarce"}),
    ("race", {"part": "batches", "batches": 7}),
]


@pytest.mark.parametrize(("path", "settings"), VIEWS)
def test_the_code_prints_what_the_lesson_shows(path, settings, tmp_path, monkeypatch):
    made, real = [], snippets.Snippet
    monkeypatch.setattr(snippets, "Snippet", lambda *a: made.append(real(*a)) or made[-1])
    monkeypatch.chdir(tmp_path)
    app = attend(path, unfolded=[SKLEARN, SCRATCH], **settings)
    charts = [json.loads(chart.proto.spec)["data"] for chart in app.get("plotly_chart")]
    screen = f"{words(app)} {[trace.get('text') for chart in charts for trace in chart]}"
    screen += str(board(app)) if app.table else ""
    assert len(app.code) == 1 + (path == "bells" and not {"unit", "own"} & set(settings))
    for shown, snippet in zip(app.code, made, strict=True):
        if snippet.data is not None:
            snippet.data.to_csv(snippets.DATA_FILE, index=False)
        with redirect_stdout(io.StringIO()) as output:
            exec(shown.value, {})
        printed = output.getvalue().splitlines()
        assert printed
        assert all(line in screen for line in printed), printed
        assert len(shown.value.splitlines()) <= 22
