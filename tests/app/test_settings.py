"""Settings: how they act, what they survive, and what reaches the address bar."""

import json
import re

import pandas as pd
import pytest

from visitor import follow, plain, project, upload, visit, widget, words


def test_settings_survive_navigation_and_belong_to_their_data_set():
    app = visit()
    widget(app, "selectbox", "Variant").select("bernoulli").run()
    widget(app, "select_slider", "Alpha").set_value(20.0).run()
    app.switch_page("distributions.py").run()
    assert widget(app, "select_slider", "Alpha").value == 20
    widget(app, "selectbox", "Data set").select("baskets").run()
    assert widget(app, "selectbox", "Variant").value == "multinomial"
    widget(app, "selectbox", "Data set").select("customers").run()
    assert widget(app, "selectbox", "Variant").value == "bernoulli"


def test_each_target_keeps_its_own_settings():
    app = visit(priors=0.7, positive="Stayed", alpha=5.0)
    widget(app, "selectbox", "Target").select("Plan").run()
    assert "Can we predict “Plan”?" in words(app)
    assert (project(app).priors, project(app).positive, project(app).alpha) == (None, None, 5)
    widget(app, "selectbox", "Target").select("Churn").run()
    assert (project(app).priors, project(app).positive) == (0.7, "Stayed")


def test_a_link_restores_its_view():
    app = follow(data="orders", variant="mixed", alpha="0.05", left_out='["Items"]')
    assert "Which orders are fraud?" in words(app)
    assert widget(app, "select_slider", "Alpha").value == 0.05
    assert "4 columns can help" in words(app.switch_page("data.py").run())


@pytest.mark.parametrize(
    "junk", ["nonsense", "-1", "[[1]]", '{"a": 1}', '{"Plan": "bell"}', "true", "NaN", "1e999"]
)
def test_a_link_full_of_junk_opens_the_usual_view(junk):
    names = "data target positive variant alpha priors left_out likelihoods cuts types bins"
    names += " target_cuts weighting"
    assert "Which customers will leave?" in words(follow(**dict.fromkeys(names.split(), junk)))


def test_an_upload_never_reaches_the_address_bar():
    frame = pd.DataFrame({"secret": [1.5, 2, 8, 9] * 5, "a": [*"xy" * 10], "b": [*"ppqq" * 5]})
    app = visit(data=frame)
    widget(app, "selectbox", "Target").select("a").run()
    assert dict(app.query_params) in ({"data": "upload"}, {"data": ["upload"]})


@pytest.mark.parametrize(("content", "message"), [(b"", "empty"), (b"%PDF-1.7 ...", "a PDF")])
def test_a_bad_upload_is_explained_and_the_earlier_one_stays(content, message):
    app = upload(visit("data"), "good.csv", b"x,churn\n1.5,no\n2,no\n8,yes\n9,yes\n3,\n")
    assert "for want of a target: 1 row" in words(app)
    upload(app, "bad.csv", content)
    assert message in plain(app.error[0].value)
    assert "good.csv has 5 rows" in words(app)


def test_a_pasted_table_is_read_and_an_ambiguous_date_is_asked_about():
    app = visit("data")
    rows = (f"0{day}/02/2026\t{day},5\t{'yes' if day % 2 else 'no'}" for day in range(1, 9))
    app.text_area[0].set_value("\n".join(["joined\tspend\tchurn", *rows]))
    widget(app, "button", "Use this table").click().run()
    assert "can help" not in words(app)
    assert "The figures wait" in plain(app.error[0].value)
    widget(app, "button", "Day first: 31/12").click().run()
    assert "2 columns can help" in words(app)
    assert {day.month for day in app.dataframe[-1].value["joined"]} == {2}


def test_a_guess_about_the_file_can_be_overruled_and_restored():
    app = upload(visit("data"), "x.csv", b"x,churn\n1.5,no\n2,no\n8,yes\n9,yes\n")
    widget(app, "selectbox", "Header").select(0).run()
    assert "x.csv has 5 rows" in words(app)
    widget(app, "button", "Undo my changes").click().run()
    assert "x.csv has 4 rows" in words(app)


def test_one_click_takes_the_best_alpha():
    app = visit("tune", "reviews", variant="multinomial", alpha=0.0)
    best = float(re.search(r"Take alpha (\S+):", words(app))[1])
    widget(app, "button", "Take the best").click().run()
    assert project(app).alpha == best
    assert not app.select_slider  # the page has its own dial
    assert "No alpha does better" in words(app)


def test_a_pure_gaussian_offers_variance_smoothing_in_place_of_alpha():
    app = visit("tune", variant="gaussian")
    assert "variance smoothing" in plain(app.main.markdown[0].value).lower()
    assert "does nothing to a model that has only bells" in words(app)
    assert "Gaussian leaves out “Plan”" in words(app)


def test_yeo_johnson_visibly_helps_the_gaussian_and_can_be_switched_off():
    app = visit("distributions", variant="gaussian", column="Days since last order")
    widget(app, "selectbox", "Curve").select("yeo-johnson").run()
    assert "(Log loss) improves" in words(app)
    assert "thin lines are the plain Gaussian bells" in words(app)
    widget(app, "selectbox", "Curve").select("").run()
    assert "With your choice" not in words(app)


@pytest.mark.parametrize("variant", ["auto", "gaussian"])
@pytest.mark.parametrize("kind", ["bell", "yeo-johnson", "kernel", "bins", "table", "counts"])
def test_every_curve_can_be_chosen_for_a_number(variant, kind):
    name = "Late deliveries"
    app = visit(
        "distributions", variant=variant, column=name, likelihoods={name: kind}, weighted=True
    )
    assert "With your choice of curve" in words(app)


def test_a_guessed_target_is_called_a_guess_until_one_is_chosen():
    frame = pd.DataFrame({"a": [*"pq" * 10], "b": [*"ppqq" * 5]})
    app = visit("data", frame)
    assert "“b” is a guess" in words(app)
    assert "is a guess" not in words(widget(app, "selectbox", "Target").select("a").run())
    assert "is a guess" not in words(visit("data"))


def test_a_target_of_many_numbers_starts_cut_in_two_and_can_be_uncut():
    app = visit("data", pd.DataFrame({"a": [*"pq" * 30], "grade": [*range(15)] * 4}))
    assert [cut.value for cut in app.main.number_input] == [7]
    assert not widget(app, "button", "One class per value").click().run().main.number_input
    assert len(widget(app, "button", "Reset").click().run().main.number_input) == 1


def test_the_date_question_quotes_a_cell_that_is_in_doubt():
    frame = pd.DataFrame({"day": ["2024-07-20", "03/04/2025"] * 5, "n": 1.5, "b": [*"pq" * 5]})
    assert "It holds 03/04/2025 in row 3." in words(visit("data", frame))


def test_a_type_that_would_blank_a_column_is_refused_and_the_earlier_one_stays():
    frame = pd.DataFrame({"Sex": ["male", "female"] * 10, "b": [*"ppqq" * 5]})
    app = visit("data", frame, types={"Sex": "category"})
    edit = {"edited_rows": {"0": {"Type": "number"}}, "added_rows": [], "deleted_rows": []}
    # AppTest cannot edit a table, so send what the browser would.
    states = app._tree.get_widget_states()
    editor = next(table for table in app.dataframe if "Use" in table.value)
    states.widgets.add(id=editor.proto.id, string_value=json.dumps(edit))
    app._run(states)
    assert "cannot have the type number" in plain(app.error[0].value)
    assert project(app).get("types") == {"Sex": "category"}
    assert "1 column can help" in words(app)


def test_a_view_that_the_variant_lacks_gives_way_to_the_first():
    assert len(visit("tune", variant="mixed", tune="cuts").select_slider) <= 1


@pytest.mark.parametrize("answer", ["Decimal point: 1,234.5", "Decimal comma: 1.234,5"])
def test_no_figure_shows_until_the_decimal_mark_is_settled(answer):
    rows = (f"{20 + n}.{100 + 7 * n};{'yes' if n % 3 else 'no'}" for n in range(60))
    app = upload(visit("data"), "pay.txt", "\n".join(["Salary;Churn", *rows]).encode())
    assert not app.switch_page("overview.py").run().metric
    assert widget(app, "button", answer).click().run().metric


def test_a_file_whose_outcome_never_varies_is_refused():
    rows = (f"{n / 3},{'mf'[n % 2]},No" for n in range(30))
    app = upload(visit("data", "iris"), "x.csv", "\n".join(["spend,gender,Churn", *rows]).encode())
    assert "“x.csv” was not opened" in words(app)
    assert "Iris flowers has 150 rows" in words(app)
