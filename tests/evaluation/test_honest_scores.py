"""The default test fits the data. All tables here are synthetic."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

import nbcore
from nbcore import InputError, NaiveBayes
from nbcore.decision.calibration import calibrations
from nbcore.evaluation import luck, periods
from nbcore.evaluation import problem as posing
from nbcore.evaluation.design import wording
from nbcore.evaluation.design.choice import ROW_ORDER, Snag
from nbcore.evaluation.metrics import METRICS, OutOfFold
from nbcore.evaluation.problem import Framing, pose
from nbcore.splits import UNDATED, Dependence
from nbcore.tables.reader import table_from_frame
from plans import plan_of
from studies import study_of


def posed(frame, target="y", **framing):
    return pose(table_from_frame(frame, "synthetic"), Framing(target, **framing))


def visits(n=120, each=6, name="Customer ID", seed=0):
    """Each person has one outcome, and traits that tell nothing but who they are."""
    rng = np.random.default_rng(seed)
    people = pd.DataFrame(
        {
            name: [f"P{i:04}" for i in range(n)],
            "height": rng.normal(170, 9, n).round(2),
            "age": rng.integers(20, 80, n),
            "y": np.where(np.arange(n) % 3, "no", "yes"),
        }
    )
    rows = people.loc[people.index.repeat(each)].reset_index(drop=True)
    return rows.assign(spend=rng.gamma(2, 30, len(rows)).round(2))


def orders(n=1200, name="Order date", days=730, start="2023-01-01"):
    rng = np.random.default_rng(0)
    dates = pd.Timestamp(start) + pd.to_timedelta(rng.integers(0, days, n), "D")
    y = rng.random(n) < 0.3
    return pd.DataFrame(
        {name: dates, "total": rng.normal(y).round(4), "y": np.where(y, "yes", "no")}
    )


def tally():
    cells = [["Basic", "Plus", "Family"], ["New", "Old"], ["no", "yes"]]
    index = pd.MultiIndex.from_product(cells, names=["plan", "age", "y"])
    counts = [180, 120, 285, 15, 96, 24, 117, 3, 64, 16, 78, 0]
    return pd.DataFrame({"Freq": counts}, index).reset_index()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(seed=st.integers(0, 10**6), n=st.integers(2, 80), grouped=st.booleans(), dated=st.booleans())
def test_no_split_shares_a_row_or_a_group_or_learns_from_the_future(seed, n, grouped, dated):
    rng = np.random.default_rng(seed)
    groups, times = rng.integers(0, 9, n), rng.integers(UNDATED, 7, n)
    dependence = Dependence(groups if grouped else None, times if dated else None)
    splits = dependence.splits(rng.integers(0, 3, n))
    tested = [row for split in splits for row in split.test]
    assert len(tested) == len(set(tested))
    for split in splits:
        assert not set(split.train) & set(split.test)
        assert not (grouped and set(groups[split.train]) & set(groups[split.test]))
        assert not dated or UNDATED < times[split.train].min() <= times[split.train].max()
        assert not dated or times[split.train].max() < times[split.test].min()


def test_independent_rows_are_dealt_class_by_class_from_a_fixed_shuffle():
    problem = posed(orders().drop(columns="Order date"))
    shuffled = np.random.default_rng(0).permutation(len(problem.labels))
    dealt = shuffled[np.argsort(problem.labels[shuffled], kind="stable")]
    assert problem.design.is_shuffled
    assert problem.folds[dealt].tolist() == [place % 5 for place in range(len(dealt))]


@pytest.mark.parametrize(
    ("name", "n"),
    [("Customer ID", 120), ("Paciente", 12), ("ref_id", 120), ("Badge", 40), ("X", 12)],
)
def test_a_person_keeps_their_rows_together_and_is_no_predictor(name, n):
    problem = posed(visits(n, name=name))
    assert problem.design.group == name
    assert name not in problem.roles
    assert (pd.Series(problem.folds).groupby(problem.table.frame[name]).nunique() == 1).all()


@pytest.mark.parametrize(
    ("name", "levels"),
    [("Plan", 4), ("Store ID", 20), ("Postcode", 200), ("Customer type", 6), ("Colour", 40)],
)
def test_a_plan_a_shop_or_a_postcode_stays_an_ordinary_category(name, levels):
    rng = np.random.default_rng(0)
    level = rng.integers(0, levels, 3000)
    frame = pd.DataFrame({name: [f"L{i}" for i in level], "region": [f"R{i % 3}" for i in level]})
    frame["x"], frame["y"] = rng.normal(size=3000), rng.random(3000) < 0.1 + 0.6 * level / levels
    problem = posed(frame)
    assert problem.design.group is None
    assert name in problem.roles


@pytest.mark.parametrize("most", [180, 20_000])
def test_a_measurement_that_settles_the_class_is_a_leak_and_no_group(most):
    rng = np.random.default_rng(0)
    overdue = rng.integers(0, most, 1500)
    frame = pd.DataFrame({"overdue": overdue, "x": rng.normal(size=1500), "y": overdue > most / 2})
    result = nbcore.evaluate(frame.assign(band=overdue * 6 // most, late=overdue > 30), "y")
    assert result.group is None
    assert ("leak", ("overdue",)) in [(f.kind, f.columns) for f in result.findings]


def test_numbered_people_with_unequal_visits_are_a_group():
    frame = visits(name="X").sample(frac=0.7, random_state=0)
    frame["X"] = frame["X"].str[1:].astype(int)
    assert posed(frame).design.group == "X"
    numbered_by_class = frame.assign(y=frame["X"] > 60)[["X", "spend", "y"]].sort_index()
    assert posed(numbered_by_class).design.group == "X"


@pytest.mark.parametrize("name", ["ID", "name"])
def test_a_bare_id_or_name_that_repeats_is_a_group(name):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: [*"ABCDEFGHIJ"] * 4, "x": rng.normal(size=40)})
    assert posed(frame.assign(y=np.arange(40) // 20)).design.group == name


def test_a_column_whose_rows_share_a_signature_is_a_group_in_any_language():
    rng = np.random.default_rng(0)
    voice = rng.integers(0, 14, 700)
    frame = pd.DataFrame(rng.normal(size=(14, 6))[voice] + rng.normal(0, 0.6, (700, 6)))
    frame = frame.add_prefix("f").assign(puhuja=[f"v{i}" for i in voice], y=rng.integers(0, 3, 700))
    assert posed(frame).design.group == "puhuja"


def test_customers_with_no_id_are_known_by_measurements_that_recur_together():
    result = nbcore.evaluate(visits(300, each=12).drop(columns="Customer ID"), "y")
    assert result.group == "height"
    assert result.scores["auc"] < 0.62


def test_a_customer_cannot_vouch_for_itself():
    frame = visits(300, each=12)
    honest = nbcore.evaluate(frame, "y")
    assert (
        honest.scores["auc"] < 0.62 < 0.75 < nbcore.evaluate(frame, "y", group=None).scores["auc"]
    )
    assert [f.kind for f in honest.findings if f.kind in ("shuffled", "leak")] == ["shuffled"]


def test_with_an_events_date_models_learn_from_the_past_and_not_from_the_year():
    frame = orders().assign(Year=lambda rows: rows["Order date"].dt.year)
    study = study_of(frame, "y", "mixed")
    problem, dates = study.problem, frame["Order date"]
    assert problem.design.time == "Order date"
    assert not [name for name in study.parts if "year" in name.lower()]
    assert dates[problem.untested].max() < dates[problem.scored].min()
    assert problem.monthly_volume == 50
    assert "earlier “Order date”" in wording.how_tested(problem, study.words)


@pytest.mark.parametrize(
    ("name", "days"),
    [("Date of birth", 700), ("Geburtsdatum", 700), ("F. nac.", 20_000), ("Joined", 700)],
)
def test_a_date_that_describes_a_person_is_no_events_date(name, days):
    assert posed(orders(name=name, days=days, start="1950-01-01")).design.time is None


def test_with_a_group_and_a_date_the_test_is_honest_for_both():
    frame = visits().assign(month=np.tile(pd.date_range("2025-01-01", periods=6, freq="MS"), 120))
    problem = posed(frame)
    assert (problem.design.group, problem.design.time) == ("Customer ID", "month")
    for split in problem.splits:
        seen, unseen = frame.iloc[split.train], frame.iloc[split.test]
        assert seen.month.max() < unseen.month.min()
        assert not unseen["Customer ID"].isin(seen["Customer ID"]).any()


@pytest.mark.parametrize(
    ("change", "framing", "snag", "followed"),
    [
        ({"site": np.arange(1200) % 2}, {"group": "site", "time": None}, Snag.FEW_GROUPS, "site"),
        (
            {"site": lambda rows: rows.y + "!"},
            {"group": "site"},
            Snag.CLASS_IN_ONE_GROUP,
            "Order date",
        ),
        ({"Order date": pd.Timestamp("2025-01-01")}, {"time": "Order date"}, Snag.ONE_MOMENT, None),
        ({"n": lambda rows: 1 * (rows.y == "no")}, {"time": "n"}, Snag.CLASSES_APART_IN_TIME, None),
    ],
)
def test_a_group_or_date_that_gives_no_test_is_explained(change, framing, snag, followed):
    study = study_of(orders().assign(**change), "y", "mixed", **framing)
    design = study.problem.design
    assert design.snags == (snag,)
    assert (design.group or design.time) == followed
    assert f"“{next(iter(change))}”" in wording.snags(study.problem, study.words)[0]
    assert METRICS["auc"].measure(study.result, 1) > 0.65


def drifting():
    """A column that tells one way early on, and ever less later."""
    rng = np.random.default_rng(0)
    y = rng.random(3000) < np.linspace(0.2, 0.5, 3000)
    return pd.DataFrame(
        {"x": rng.normal(y * np.linspace(3, -1, 3000)), "y": np.where(y, "yes", "no")}
    )


def test_rows_that_change_down_the_file_raise_a_question_with_both_scores():
    result = nbcore.evaluate(drifting(), "y")
    (asked,) = (finding for finding in result.findings if finding.kind == "row-order")
    assert result.time is None
    assert asked.contrast.easy == result.scores["auc"]
    assert asked.contrast.hard == nbcore.evaluate(drifting(), "y", time=ROW_ORDER).scores["auc"]


@pytest.mark.parametrize("key", ["y", "x"])
def test_a_sorted_file_is_not_in_time_order(key):
    found = nbcore.evaluate(drifting().sort_values(key), "y").findings
    assert "row-order" not in {finding.kind for finding in found}


@pytest.mark.parametrize("name", ["Freq", "Antal"])
def test_a_frequency_table_scores_as_the_cases_that_it_counts(name):
    counts, model = tally().rename(columns={"Freq": name}), NaiveBayes("mixed")
    cases = counts.loc[counts.index.repeat(counts[name])].drop(columns=name)
    result = nbcore.evaluate(counts, "y", model)
    assert result.weight == name
    assert result.scores == pytest.approx(nbcore.evaluate(cases, "y", model).scores)
    assert result.probabilities.index.tolist() == list(range(11))
    assert posed(counts).shares[1] == pytest.approx(178 / 998)


def test_a_persons_weight_and_a_shoppers_frequency_are_predictors():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"Weight": rng.integers(50, 99, 60), "Frequency": rng.integers(1, 9, 60)})
    assert posed(frame.assign(sex=[*"mf" * 30], y=[*"aab" * 20])).design.weight is None


def test_a_weight_that_is_blank_or_negative_is_refused_by_name():
    with pytest.raises(InputError, match="“total” is blank or negative"):
        posed(orders(), weight="total")


@settings(derandomize=True, max_examples=20, deadline=None)
@given(seed=st.integers(0, 10**6))
def test_weighted_scores_equal_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    y, weights = np.arange(60) % 2, rng.gamma(2, 1, 60)
    proba = rng.dirichlet([1, 1], 20)[rng.integers(0, 20, 60)]
    result, guess = OutOfFold(y, np.log(proba), 0 * y, weights), proba.argmax(axis=1)
    for name, measure, said in (
        ("auc", metrics.roc_auc_score, proba[:, 1]),
        ("log_loss", metrics.log_loss, proba),
        ("balanced", metrics.balanced_accuracy_score, guess),
        ("f1", metrics.f1_score, guess),
    ):
        assert METRICS[name].measure(result, 1) == pytest.approx(
            measure(y, said, sample_weight=weights)
        )


@pytest.mark.parametrize("variant", ["auto", "gaussian"])
def test_a_sample_keeps_every_rare_row_and_the_true_prior(monkeypatch, variant):
    monkeypatch.setattr(posing, "MOST_SCORED_ROWS", 2000)
    rng = np.random.default_rng(0)
    y = np.arange(20_000) < 20
    study = study_of(pd.DataFrame({"x": rng.normal(y), "y": y}), "y", variant)
    assert np.bincount(study.result.labels).tolist() == [1980, 20]
    assert study.result.mean(np.exp(study.result.log_proba[:, 1])) == pytest.approx(0.001, rel=0.2)
    assert plan_of(study).base_rate == pytest.approx(0.001)


def test_an_interval_counts_a_group_as_one_draw():
    values = np.random.default_rng(0).normal(size=50)
    alone = luck.margin(values, None, Dependence())
    copied, groups = values.repeat(16), np.arange(50).repeat(16)
    assert luck.margin(copied, None, Dependence()) < alone / 3.9
    assert luck.margin(copied, None, Dependence(groups)) == pytest.approx(alone, rel=1e-3)


def test_a_periods_calibration_never_sees_that_period_or_a_later_one():
    frame = orders()
    study = study_of(frame, "y", "gaussian")
    later = study.problem.folds >= 2
    changed = study_of(frame.assign(y=np.where(later, frame.y[::-1], frame.y)), "y", "gaussian")
    before, after = calibrations(study), calibrations(changed)
    assert before[0].alters
    assert [before[fold] == after[fold] for fold in range(5)] == [True, True, True, False, False]


def test_dated_data_is_scored_period_by_period():
    frame = orders(3000)
    study = study_of(frame, "y", "gaussian")
    line = periods.timeline(study, periods.periods(study.problem))
    assert (line.names[0], line.names[-1], line.first_tested) == ("Jan 2023", "Dec 2024", 12)
    assert line.shares[0] == pytest.approx(
        (frame.y[frame["Order date"] < "2023-02"] == "yes").mean()
    )
    assert np.isnan(line.scores[:12]).all()
    assert line.scores[12:].mean() == pytest.approx(0.76, abs=0.04)


def test_evaluate_answers_in_the_callers_own_index_and_classes():
    frame = orders(300).drop(columns="Order date").assign(y=lambda rows: (rows.y == "yes") * 1.0)
    frame = frame.set_axis([f"order {i}" for i in range(300)])
    frame.loc["order 0", "y"] = np.nan
    result = nbcore.evaluate(frame, "y", NaiveBayes("gaussian", priors=[0.9, 0.1]))
    assert result.probabilities.index.tolist() == frame.index[1:].tolist()
    assert result.probabilities.columns.tolist() == [0.0, 1.0]
    assert result.probabilities[1.0].mean() < 0.2
    assert result.scores["auc"] == pytest.approx(
        metrics.roc_auc_score(frame.y[1:], result.probabilities[1.0])
    )


@pytest.mark.parametrize("wrong", [{"group": "nobody"}, {"time": "y"}, {"class_of_interest": "?"}])
def test_evaluate_refuses_settings_that_do_not_fit(wrong):
    with pytest.raises(InputError, match=r"column|class"):
        nbcore.evaluate(orders(100), "y", **wrong)


def test_the_monthly_mercafresh_set_shows_the_difference():
    result = nbcore.evaluate(nbcore.load_sample("months"), "Churn")
    (shuffled,) = (finding.contrast for finding in result.findings if finding.kind == "shuffled")
    assert (result.group, result.time) == ("Customer ID", "Month")
    assert shuffled.easy - 0.1 > shuffled.hard > 0.6


@pytest.mark.parametrize("n_classes", [13, 126, 200])
def test_many_classes_pass_through_every_check(n_classes):
    y = np.random.default_rng(0).integers(0, n_classes, 900)
    frame = pd.DataFrame({"x": y + np.linspace(0, 3, 900), "y": [f"class {c}" for c in y]})
    result = nbcore.evaluate(frame, "y", NaiveBayes("gaussian"))
    assert "row-order" not in {finding.kind for finding in result.findings}


def test_a_sensor_that_rests_on_its_readings_is_no_group():
    rng = np.random.default_rng(0)
    humidity = np.repeat(rng.normal(size=600).cumsum() + 100, 4).round(3)
    frame = pd.DataFrame(
        {"Humidity": humidity, "Ratio": humidity / 7, "y": np.arange(2400) // 80 % 2}
    )
    assert posed(frame.assign(CO2=rng.normal(size=2400))).design.group is None
