from itertools import accumulate, cycle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.pipeline import make_pipeline

from blackboard import as_written
from nbcore.errors import InputError
from nbcore.evaluation.tuning import ALPHAS
from nbcore.lessons import (
    batches,
    bells,
    borders,
    formulas,
    naive,
    pictures,
    race,
    reviews,
    scarce,
    signals,
    variants,
    words,
)
from nbcore.lessons.material import sample_problem

quick = settings(derandomize=True, max_examples=60, deadline=None)


@st.composite
def tallies(draw):
    totals = draw(st.tuples(st.integers(1, 6), st.integers(1, 100_000)))
    counts = st.tuples(*(st.sampled_from([0, total // 3, total]) for total in totals))
    return signals.OrderCounts(totals, {name: draw(counts) for name in signals.WITH_CASH.signals})


@quick
@given(
    tallies(),
    st.dictionaries(st.sampled_from(list(signals.WITH_CASH.signals)), st.booleans()),
    st.sampled_from([0, 0.001, 1, 1000]),
)
def test_the_written_fractions_multiply_to_the_models_answer(tally, order, alpha):
    working = signals.work_out(tally, order, alpha)
    written = np.array(
        [[as_written(text) for text in factor.origins] for factor in working.factors]
    )
    np.testing.assert_allclose(np.exp([factor.logs for factor in working.factors]), written)
    scores = written.prod(axis=0)
    np.testing.assert_allclose(np.exp(working.log_scores), scores)
    expected = scores[0] / scores.sum() if scores.any() else written[0, 0]
    assert signals.chance(tally, order, alpha) == pytest.approx(expected)


@pytest.mark.parametrize("cash", [True, False])
def test_the_note_on_too_much_alpha_names_the_prior_only_on_the_way_there(cash):
    order = dict.fromkeys(signals.WITH_CASH.signals, True) | {signals.CASH: cash}
    for alpha in ALPHAS:
        said = signals.drowning(signals.WITH_CASH, order, alpha)
        now, later = (signals.chance(signals.WITH_CASH, order, a) for a in (alpha, 2 * alpha))
        assert bool(said) == (alpha > 10)
        assert ("prior" in said) == (alpha >= 500)
        if "prior" in said:
            assert f"now {now:.1%}" in said
            assert 0.02 < later < now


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
    np.testing.assert_allclose(bells.iris(unit).log_proba(), bells.iris().log_proba(), atol=1e-6)


@pytest.mark.parametrize("column", bells.SKEWED)
def test_yeo_johnson_fits_each_skewed_column_better(column):
    plain, bent = (
        bells.Measurement.of(sample_problem("customers"), column, kind).drawn
        for kind in ("bell", "yeo-johnson")
    )
    assert plain.overlap + 0.05 < bent.overlap <= 1


@pytest.mark.parametrize(
    ("kind", "fitting"), list(zip(variants.KINDS, variants.CLASSIC, strict=True))
)
def test_each_variant_wins_on_the_data_that_it_was_made_for(kind, fitting):
    scores = variants.accuracies(variants.contest(kind))
    assert scores.pop(fitting) > max(scores.values()) + 0.02


PIECES = [
    "good",
    "bad",
    "film",
    "the",
    "a",
    "ever",
    "x1",
    "чай",
    "茶",
    "<b>",
    "**",
    "to",
    "\n",
    "я",
    "\n?\n",
]
texts = st.lists(st.sampled_from(PIECES)).map(" ".join)


@quick
@given(texts, texts, texts, st.sampled_from(["multinomial", "bernoulli"]), st.booleans())
def test_any_reviews_fractions_and_bars_give_scikit_learns_answer(
    positive, negative, review, variant, one_letter
):
    corpus = reviews.Corpus.of(f"fine {positive}", f"poor {negative}", variant, one_letter)
    working = corpus.work_out(review)
    counter = CountVectorizer(token_pattern=r"\w+" if one_letter else r"\w\w+|茶")
    model = make_pipeline(counter, BernoulliNB() if variant == "bernoulli" else MultinomialNB())
    expected = model.fit(corpus.lines, corpus.labels).predict_proba([review])[0, 0]
    scores = np.prod([[as_written(text) for text in f.origins] for f in working.factors], axis=0)
    assert scores[0] / scores.sum() == pytest.approx(expected)
    assert working.chances[0] == pytest.approx(expected)
    assert expit(words.pushes(working).sum()) == pytest.approx(expected)


@pytest.mark.parametrize("tfidf", [False, True])
def test_the_bars_of_a_long_message_add_up_to_its_probability(tfidf):
    message = "claim your free prize and move my delivery order to Tuesday, free free"
    trained = words.SpamFilter.train(tfidf, stop_words=False)
    bars = words.pushes(trained.read(message)[0])
    assert bars.index[-1].endswith(" more words")
    assert expit(bars.sum()) == pytest.approx(trained.model.proba(trained.encode([message]))[0, 0])


def test_bernoullis_bars_are_the_factors_of_the_hand_calculation():
    working = reviews.Corpus.of(reviews.POSITIVE, reviews.NEGATIVE, "bernoulli").work_out(
        "good film"
    )
    odds = {factor.name: np.exp(factor.logs[0] - factor.logs[1]) for factor in working.factors}
    assert [odds.pop(name) for name in ("Prior", "“good”", "“film”")] == pytest.approx([1, 2, 2])
    assert np.prod(list(odds.values())) == pytest.approx(9 / 4)


def test_every_skipped_word_is_listed_with_its_reason():
    said = words.skipped("I won the big free aa bb cc dd prize", ["free", "prize"], stop=True)
    assert said == (
        "Skipped, one letter: “i”. Skipped, never seen: “won”, “big”, “aa”, “bb”, “cc” and “dd”. "
        "Skipped, stop words: “the”."
    )


def test_an_overlong_corpus_is_refused():
    with pytest.raises(InputError, match="up to 2,000 characters"):
        reviews.Corpus.of("good " * 500, "bad", "multinomial")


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


def test_a_quick_fit_is_timed_by_its_quickest_run(monkeypatch):
    ticks = accumulate(cycle([0, 0.009, 0, 0.0004]))
    monkeypatch.setattr(race, "perf_counter", lambda: next(ticks))
    assert race.milliseconds(lambda: None) == pytest.approx(0.4)


def test_naive_bayes_wins_on_six_irises_with_other_draws_too():
    assert "Naive Bayes (Auto) wins" in scarce.verdict(scarce.accuracies("iris", 2, seed=1), 2)


def test_a_gap_within_luck_is_no_win():
    draws = pd.DataFrame({race.AUTO: [0.9, 0.7], race.BAYES: [0.6, 0.6], "Tree": [0.7, 0.8]})
    assert "Naive Bayes (Auto) and Tree are level: 80.0% and 75.0%" in scarce.verdict(draws, 2)


@pytest.mark.parametrize("matching", [(20, 980), (14, 98), (0, 1), (1, 0)])
def test_every_order_gets_one_dot_and_few_are_markers(matching):
    drawn = pictures.dots((20, 980), matching)
    markers = sum(len(trace["x"]) for trace in drawn.data)
    assert markers <= 22
    assert markers + sum(shape["path"].count("M") for shape in drawn.layout.shapes) == 1000


def test_the_alpha_curve_stops_at_the_slider():
    assert list(pictures.alpha_curve([0, 0.1, 1], [0, 0.4, 0.8], 0.1).data[0]["y"]) == [0, 0.4]


def test_a_name_in_a_formula_cannot_be_latex_or_end_the_formula():
    typeset = formulas.bell(r"$\href{a}", 0, 0, 1, 0)
    assert typeset.startswith(r"p(x \mid \text{{\char36}{\char92}href{\char123}a{\char125}})")
