import numpy as np
import pandas as pd
import pytest

from nbcore.checks import diagnostics, findings, leaks
from nbcore.checks.reliability import reliability
from nbcore.evaluation.metrics import OutOfFold
from nbcore.splits import Dependence
from studies import study_of

N = 1000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def clean(rng):
    y = np.arange(N) % 2
    return pd.DataFrame({"a": rng.normal(y), "b": rng.normal(y), "y": y})


def look(study):
    return diagnostics.survey(study.problem, pd.Series(0.0, list(study.problem.roles)))


def found(frame, variant="mixed", **more):
    study = study_of(frame, "y", variant, **more)
    return {finding.kind: finding for finding in findings.findings(study, look(study))}


def test_clean_data_gets_an_all_clear(clean):
    assert found(clean) == {}
    assert findings.verdict([]).startswith("All clear")


@pytest.mark.parametrize("form", ["sign", "category", "noisy category", "blank"])
def test_a_column_that_gives_away_the_target_comes_first(clean, rng, form):
    y = clean.y.to_numpy()
    clean["tell"] = {
        "sign": np.abs(rng.normal(size=N)) * (2 * y - 1),
        "category": np.where(y, rng.choice(["moved", "price"], N), "active"),
        "noisy category": np.where(y ^ (rng.random(N) < 0.02), "closed", "open"),
        "blank": np.where(y, rng.normal(size=N), np.nan),
    }[form]
    first = next(iter(found(clean).values()))
    assert (first.kind, first.columns, first.fix.setting) == ("leak", ("tell",), "left_out")


@pytest.mark.parametrize("data", ["iris", "wine", "breast-cancer", "customers", "orders"])
def test_honestly_strong_columns_are_no_leak(data):
    assert look(study_of(data, variant="gaussian")).leaks == []


def test_dependence_is_found_between_numbers_and_categories_alike(clean, rng):
    clean["a again"] = np.exp(clean.a)
    clean["b band"] = pd.qcut(clean.b, 4, labels=[*"pqrs"])
    clean["city"] = rng.choice([*"uvwx"], N)
    clean["country"] = np.where(clean.city < "w", "north", "south")
    links = look(study_of(clean, "y", "mixed")).links
    pairs = {(link.stronger, link.weaker) for link in links}
    assert pairs == {("a", "a again"), ("b", "b band"), ("city", "country")}


def test_columns_that_agree_only_through_the_class_are_not_dependent(clean):
    apart = clean.assign(a=clean.a + 2 * clean.y, b=clean.b + 2 * clean.y)
    assert apart.a.corr(apart.b) > 0.6
    assert "link" not in found(apart)


def test_auto_is_said_to_have_dealt_with_dependence(clean):
    twice = clean.assign(c=2 * clean.a)
    assert not found(twice)["link"].handled
    assert found(twice, "auto")["link"].handled


@pytest.mark.parametrize(
    ("shape", "curve"), [("skew", "yeo-johnson"), ("humps", "kernel"), ("spike", "bins")]
)
def test_each_poor_bell_gets_its_own_fix(clean, rng, shape, curve):
    clean["c"] = {
        "skew": rng.lognormal(size=N),
        "humps": rng.normal(rng.choice([0, 6], N)),
        "spike": rng.normal(9, 2, N) * (rng.random(N) < 0.5),
    }[shape]
    fix = found(clean)["misfit"].fix
    assert (fix.column, fix.value) == ("c", curve)


def test_copied_rows_are_counted_and_share_a_fold(clean):
    copied = pd.concat([clean, clean.head(200)], ignore_index=True)
    assert (found(copied)["copies"].count, found(copied)["copies"].handled) == (200, True)
    folds = study_of(copied, "y", "mixed").problem.folds
    assert (folds[N:] == folds[:200]).all()


def test_an_identifier_proves_copies_among_twins_that_chance_makes(rng):
    frame = pd.DataFrame(rng.choice([*"pq"], (N, 4)), columns=[*"abcy"]).assign(id=np.arange(N))
    study = study_of(pd.concat([frame, frame.head(7)], ignore_index=True), "y", "mixed")
    assert (study.problem.design.n_copies, study.problem.design.group) == (7, None)


def test_twins_that_cross_the_classes_are_chance_however_many_columns_agree(rng):
    day = rng.integers(0, 600, N)
    frame = pd.DataFrame(rng.normal(size=(600, 5))[day]).add_prefix("rate ")
    assert "copies" not in found(frame.assign(y=rng.integers(0, 2, N)))


def test_words_that_give_away_the_target_are_a_leak(clean, rng):
    reasons = rng.choice(["moving house", "a price rise", "a late delivery", "the holidays"], N)
    opening = np.where(clean.y, "Cancelled after", "Asked us about")
    notes = [
        f"{o} {reason}, call {i}"
        for i, (o, reason) in enumerate(zip(opening, reasons, strict=True))
    ]
    assert found(clean.assign(notes=notes))["leak"].columns == ("notes",)


def test_a_column_filled_for_part_of_one_class_is_shown_as_blank_against_filled(clean, rng):
    clean["refund"] = np.where(clean.y & (rng.random(N) < 0.5), rng.normal(size=N), np.nan)
    problem = study_of(clean, "y", "mixed").problem
    (leak,) = leaks.leaks(problem)
    filled = leaks.level_shares(problem, leak)["Filled in"]
    assert filled.tolist() == [0, pytest.approx(0.5, abs=0.05)]


@pytest.mark.parametrize("variant", ["auto", "mixed"])
def test_a_column_that_carries_the_score_is_asked_about(clean, rng, variant):
    weak = clean.assign(a=clean.a - 0.6 * clean.y, b=clean.b - 0.6 * clean.y)
    study = study_of(weak.assign(minutes=rng.normal(2 * clean.y)), "y", variant)
    assert findings.findings(study)[0].headline == "Is “minutes” known before the outcome?"
    assert all(each.handled for each in findings.findings(study, known_beforehand=["minutes"]))
    lifelong = study_of(weak.assign(Sex=rng.normal(2 * clean.y)), "y", variant)
    assert all(each.handled for each in findings.findings(lifelong))
    assert "dominant" not in found(clean.assign(c=rng.normal(clean.y)), variant)


@pytest.mark.parametrize("codes", [[999_999], [-99], [998, 999], [-1] * 20, [54_321]])
def test_codes_among_numbers_are_named(clean, rng, codes):
    age = rng.integers(18, 90, N)
    age[: len(codes)] = codes
    odd = found(clean.assign(age=age))["odd-values"]
    assert (odd.columns, odd.count) == (("age",), len(codes))


def test_a_long_tail_or_a_top_score_of_99_is_no_code(clean, rng):
    tails = {"spend": rng.lognormal(3, 1.5, N).round(), "mark": rng.integers(0, 100, N)}
    assert "odd-values" not in found(clean.assign(**tails, change=rng.integers(-1, 3, N)))


@pytest.mark.parametrize("variant", ["auto", "gaussian", "bernoulli"])
@pytest.mark.parametrize("data", ["months", "wine"])
def test_every_open_finding_has_a_fix_or_advice(data, variant):
    pressing = [f for f in findings.findings(study_of(data, variant=variant)) if not f.handled]
    assert [f.headline for f in pressing if not (f.fix or f.advice)] == []


def test_repeats_that_few_categories_make_by_chance_are_no_finding(rng):
    frame = pd.DataFrame(rng.choice([*"pqr"], (N, 7)), columns=[*"abcdefy"])
    assert frame.duplicated().sum() > 100
    assert "copies" not in found(frame)


def test_a_zero_count_needs_a_fix_only_at_alpha_zero(clean):
    clean["shop"] = np.where(np.arange(N) < 1, "pop-up", np.where(np.arange(N) % 3, "web", "town"))
    assert found(clean)["zeros"].handled
    assert found(clean)["zeros"].headline == "“shop” is never “pop-up” among “1”"
    assert found(clean, alpha=0)["zeros"].fix.value == 1


def test_a_tiny_class_is_set_aside_only_if_two_classes_remain(clean):
    assert found(clean.assign(y=np.where(np.arange(N) < 3, 2, clean.y)))["rare"].fix.value == 10
    assert found(clean.assign(y=np.arange(N) < 3))["rare"].fix is None


def test_reliability_is_told_as_counts():
    study = study_of(variant="mixed")
    labels = np.where(np.arange(200) < 122, study.positive, 1 - study.positive)
    proba = np.full((200, 2), 0.1)
    proba[:, study.positive] = 0.9
    tested = reliability(OutOfFold(labels, np.log(proba), labels), study.positive, Dependence())
    expected = f"Of 100 customers that Mixed scores near 90%, 61 really {study.words.outcome}."
    assert tested.is_off
    assert tested.sentence(study, "Mixed") == expected
