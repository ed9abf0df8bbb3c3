import numpy as np
import pandas as pd

from visitor import project, visit, widget, words


def test_where_naive_is_wrong_tells_the_coupon_story_under_any_variant():
    app = visit("distributions", distributions="pairs", variant="mixed")
    assert "Where “Joined with a coupon” is Yes and “Months as customer” is 1 to" in words(app)
    assert "no longer strictly naive" in words(app)
    widget(app, "button", "Use Auto, which mends this").click().run()
    widget(app, "toggle", "Let Auto use pairs").set_value(False).run()
    assert (project(app).variant, project(app).pairs) == ("auto", False)
    assert "What happened" in words(app)


def test_a_negative_column_can_always_be_given_another_curve():
    rng = np.random.default_rng(0)
    y = np.arange(200) % 2
    frame = pd.DataFrame({"balance": rng.normal(3 * y), "visits": rng.poisson(2, 200), "y": y})
    app = visit("distributions", frame, target="y", likelihoods={"balance": "counts"})
    assert "Choose another curve" in words(app)
    widget(app, "selectbox", "Curve").set_value("bell").run()
    assert "In use: Bell" in words(app)
    assert "Counts" not in widget(app, "selectbox", "Curve").options
    widget(app, "button_group", "View").set_value("pairs").run()
    assert "Auto stays naive" in words(app)
