from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from nbcore.errors import InputError
from nbcore.lessons import batches, bells, borders, naive, pictures, race, signals, variants, words

quick = settings(derandomize=True, max_examples=60, deadline=None)


@st.composite
def tallies(draw):
    totals = draw(st.tuples(st.integers(1, 6), st.integers(1, 100_000)))
    counts = st.tuples(*(st.sampled_from([0, total // 3, total]) for total in totals))
    return signals.Tally(totals, {name: draw(counts) for name in signals.WITH_CASH.signals})


@quick
@given(
    tallies(),
    st.dictionaries(st.sampled_from(list(signals.WITH_CASH.signals)), st.booleans()),
    st.sampled_from([0, 0.001, 1, 1000]),
)
def test_the_written_fractions_multiply_to_the_models_answer(tally, order, alpha):
    working = signals.work_out(tally, order, alpha)
    written = np.array(
        [
            [float(Fraction(text.split("/")[0]) / Fraction(text.split("/")[1])) for text in row]
            for row in working.fractions
        ]
    )
    np.testing.assert_allclose(working.factors, written)
    scores = written.prod(axis=0)
    np.testing.assert_allclose(working.scores, scores)
    expected = scores[0] / scores.sum() if scores.any() else written[0, 0]
    assert working.chance == pytest.approx(expected)
    assert signals.chance(tally, order, alpha) == pytest.approx(expected)


def test_another_prior_keeps_each_signals_share_of_its_class():
    tally = signals.ORDERS.with_fraud(100)
    assert (tally.totals, tally.signals[signals.HIGH]) == ((100, 900), (70, 90))


def test_correlation_keeps_the_ranking_and_inflates_the_confidence():
    apart, alike = naive.correlated(0), naive.correlated(0.9)
    assert alike.auc == pytest.approx(apart.auc, abs=0.005)
    assert apart.sure < 0.05 < 0.7 < alike.sure
    assert alike.right_when_sure < 0.9 < naive.SURE < apart.right_when_sure


def test_pairs_kept_counts_the_pairs_that_did_not_swap():
    assert naive.pairs_kept(np.array([1, 2, 3]), np.array([1, 9, 8])) == (2, 3)


@pytest.mark.parametrize("unit", bells.PER_CENTIMETRE)
def test_a_unit_changes_no_probability(unit):
    np.testing.assert_allclose(
        bells.iris(unit).test().log_proba, bells.iris().test().log_proba, atol=1e-6
    )


@pytest.mark.parametrize("column", bells.SKEWED)
def test_yeo_johnson_fits_each_skewed_column_better(column):
    assert bells.skewed(column, False).overlap + 0.05 < bells.skewed(column, True).overlap <= 1


@pytest.mark.parametrize(
    ("kind", "fitting"), list(zip(variants.KINDS, variants.CLASSIC, strict=True))
)
def test_each_variant_wins_on_the_data_that_it_was_made_for(kind, fitting):
    scores = variants.accuracies(variants.contest(kind))
    assert scores.pop(fitting) > max(scores.values()) + 0.02


PIECES = ["good", "bad", "film", "the", "a", "ever", "x1", "чай", "茶", "<b>", "**", "to", "\n"]
texts = st.lists(st.sampled_from(PIECES)).map(" ".join)


@quick
@given(texts, texts, texts, st.sampled_from(["multinomial", "bernoulli"]))
def test_the_bars_of_any_review_add_up_to_its_probability(positive, negative, review, variant):
    reading = words.reviews(f"fine {positive}", f"poor {negative}", variant).read(review)
    assert expit(reading.pushes.sum()) == pytest.approx(reading.chance)


@pytest.mark.parametrize("tfidf", [False, True])
def test_the_bars_of_a_long_message_add_up_to_its_probability(tfidf):
    message = "claim your free prize and move my delivery order to Tuesday, free free"
    reading = words.spam_filter(tfidf, stop_words=False).read(message)
    assert reading.pushes.index[-1].endswith(" more words")
    assert expit(reading.pushes.sum()) == pytest.approx(reading.chance)


def test_bernoullis_bars_are_the_factors_of_the_hand_calculation():
    reading = words.reviews(words.POSITIVE, words.NEGATIVE, "bernoulli").read("good film")
    expected = {"Prior": 1, "“good”": 2, "“film”": 2, "Absent words": 9 / 4}
    assert np.exp(reading.pushes).to_dict() == pytest.approx(expected)


def test_an_overlong_corpus_is_refused():
    with pytest.raises(InputError, match="up to 2,000 characters"):
        words.reviews("good " * 500, "bad", "multinomial")


def test_the_product_follows_the_logarithms_until_it_underflows():
    long = words.long_message()
    np.testing.assert_allclose(np.log10(long.multiplied[:, :50]), long.added[:, :50])
    assert long.multiplied[0, long.underflow - 2] > 0 == long.multiplied[0, long.underflow - 1]
    assert np.isfinite(long.added).all()


def test_every_series_of_batches_gives_the_model_of_one_go():
    learned = batches.learn()
    assert max(batch.gap for batch in learned) < 1e-9
    assert learned[0].drawn.overlap < learned[-1].drawn.overlap


def test_the_generative_border_is_where_the_classes_scores_tie():
    plane = borders.plane()
    np.testing.assert_array_equal(plane.chances[True] > 0.5, plane.scores[0] > plane.scores[1])
    assert np.mean((plane.chances[True] > 0.5) == (plane.chances[False] > 0.5)) > 0.8


def test_the_race_bears_out_what_the_lesson_says_of_few_rows_and_size():
    results = race.run()
    few, kept = results.auc.iloc[1], results.numbers_kept
    assert set(few.nlargest(2).index) == {race.BAYES, "Logistic regression"}
    assert set(results.auc.idxmax(axis=1)) == {"Logistic regression"}
    assert kept[race.BAYES].iloc[-1] == kept[race.BAYES].iloc[-3]
    assert (kept["Nearest neighbours"] > 11 * kept.index).all()
    assert results.fit_ms.notna().all(axis=None)


@pytest.mark.parametrize("matching", [(20, 980), (14, 98), (0, 1), (1, 0)])
def test_every_order_gets_one_dot_and_few_are_markers(matching):
    drawn = pictures.dots((20, 980), matching)
    markers = sum(len(trace["x"]) for trace in drawn.data)
    assert markers <= 22
    assert markers + sum(shape["path"].count("M") for shape in drawn.layout.shapes) == 1000


def test_the_alpha_curve_stops_at_the_slider():
    assert list(pictures.alpha_curve([0, 0.1, 1], [0, 0.4, 0.8], 0.1).data[0]["y"]) == [0, 0.4]
