import logging
from logging.handlers import BufferingHandler

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest


@pytest.fixture
def shop():
    """A small synthetic table with every kind of column, and three classes."""
    rng = np.random.default_rng(0)
    y = rng.choice(3, 600, p=[0.5, 0.3, 0.2])
    words = np.array(["fresh", "late", "cheap", "broken", "kind", "cold", "quick", "wrong"])
    X = pd.DataFrame(
        {
            "spend": rng.lognormal(3 + y / 2).round(2),
            "age": rng.normal(40 + 5 * y, 6),
            "calls": rng.poisson(1 + y),
            "plan": np.array(["basic", "plus", "family"])[rng.binomial(2, 0.2 + y / 4)],
            "app": rng.random(600) < 0.3 + y / 5,
            "joined": pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(0, 700, 600), "D"),
            "note": [" ".join(words[rng.binomial(7, 0.3 + c / 6, 7)]) for c in y],
        }
    )
    X.loc[::17, "age"] = np.nan
    X.loc[::23, "plan"] = None
    return X, np.array(["stay", "leave", "pause"])[y]


@pytest.fixture(autouse=True)
def validated_charts(monkeypatch):
    """The app skips Plotly's validation for speed; every chart that a test builds gets it."""
    build = go.Figure.__init__

    def build_validated(*args, **more):
        build(*args, **more | {"_validate": True})

    monkeypatch.setattr(go.Figure, "__init__", build_validated)


@pytest.fixture(autouse=True)
def no_streamlit_deprecation():
    """Streamlit logs its deprecations, so the warning filters would not see them."""
    logger, kept = logging.getLogger("streamlit.deprecation_util"), BufferingHandler(1000)
    logger.addHandler(kept)
    yield
    logger.removeHandler(kept)
    assert [line.getMessage() for line in kept.buffer] == []
