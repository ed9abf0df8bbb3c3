"""The lessons show the worked examples' figures, and survive whatever a student enters."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from scipy.stats import norm

from nbcore.cli import CLASS_URL
from nbcore.lessons import race
from pages.ui import course
from pages.ui.course import LESSONS
from pupil import PARTS, attend, board, formula, has_picture, has_verdict, words
from visitor import visit, widget


def press(app, label):
    return widget(app, "button", label).click().run()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.path)
def test_every_part_of_a_lesson_answers_and_asks(lesson):
    for part in PARTS.get(lesson.path, [""]):
        app = attend(lesson.path, part=part)
        assert not part or widget(app, "button_group", "Part").value == part
        assert not app.warning
        assert has_verdict(app)
        assert widget(app, "button", "Guess first")
    assert not press(app, "Guess first").info
    assert not app.table
    assert not has_picture(app)
    assert press(app, "Reveal").info
    assert has_picture(press(app, "Show me"))
    assert press(app, "Guess first").info
    press(app, "Reset")
    assert not press(app, "Guess first").info
    assert has_picture(press(app, "Back to lesson"))


@pytest.mark.parametrize("path", ["theorem", "by-hand", "zero-veto", "why-naive", "bells", "words"])
def test_a_lesson_opens_without_the_chance_that_it_asks_for(path):
    answer = re.search(r"It is ([\d.]+%)", words(attend(path, guessing=True, revealed=True)))[1]
    assert answer not in words(attend(path))


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.path)
@pytest.mark.parametrize("junk", [-1, 1e300, [[]], {"a": 1}, "<b>"])
def test_junk_in_a_link_leaves_a_working_lesson(lesson, junk):
    names = "part fraud signal high high_fraud alpha cash kind variant measure petal_length review"
    app = attend(
        lesson.path,
        **dict.fromkeys(
            [*names.split(), "_guess", "own", "one_letter", "guessing", "revealed"], junk
        ),
    )
    assert has_verdict(app)


def test_a_signal_turns_the_prior_into_a_posterior():
    assert "20 of the 1,000 orders are fraud: the prior is 2.0%" in words(attend("theorem"))
    assert "14 of the 112 orders" in words(attend("theorem", signal="High amount"))
    assert "posterior is 43.8%" in words(attend("theorem", signal="High amount", fraud=100))


def test_the_hand_calculation_writes_out_every_factor():
    app = attend("by-hand", _revealed=True)
    assert board(app) == [
        ["Prior", "20/1000 = 0.02", "980/1000 = 0.98"],
        ["× High amount", "14/20 = 0.7", "98/980 = 0.1"],
        ["× New address", "16/20 = 0.8", "147/980 = 0.15"],
        ["× Daytime", "10/20 = 0.5", "931/980 = 0.95"],
        ["= Score", "0.0056", "0.013965"],
    ]
    assert "the chance of fraud is 28.6%" in words(app)
    assert formula(app).endswith(r"\dfrac{0.0056}{0.0056 + 0.013965} = \text{28.6\%}$")
    assert "It is 26.6%" in words(press(app, "Guess first"))


def test_showing_the_exercise_puts_edited_counts_back():
    app = press(attend("by-hand", guessing=True, revealed=True, high_fraud=3), "Show me")
    assert "0.0024 against 0.006615, so the chance of fraud is 26.6%" in words(app)


@pytest.mark.parametrize(
    ("counts", "said"),
    [
        ({"high_fraud": 25}, "“High amount” is counted in 25 fraud orders, out of only 20"),
        ({"all_legitimate": 0}, "There is no legitimate order"),
        ({"high_fraud": 0}, "the chance of fraud is 0%"),
        ({"high_fraud": 0, "new_legitimate": 0}, "rules out both classes"),
    ],
)
def test_odd_counts_are_explained_and_stay_editable(counts, said):
    app = attend("by-hand", **counts)
    assert said in words(app)
    assert len(app.number_input) == 8
    assert widget(app, "button", "Guess first")


def test_a_zero_vetoes_until_laplace_lifts_it():
    vetoed, smoothed = attend("zero-veto"), attend("zero-veto", alpha=1.0)
    assert "0 against 0.0000735, so the chance of fraud is 0%" in words(vetoed)
    assert board(smoothed)[-2][1] == "1/22 = 0.0455"
    assert float(board(smoothed)[-1][1]) == pytest.approx(2.395e-4, rel=1e-3)
    assert formula(smoothed).endswith(r"\dfrac{0 + 1}{20 + 2 \times 1} = 0.0455$")
    by_card = words(attend("zero-veto", cash=False))
    assert "0.0056 against 0.0006615, so the chance of fraud is 89.4%" in by_card


def test_a_column_counted_twice_inflates_the_probability():
    assert "from 28.6% to 73.7%" in words(attend("why-naive", part="copies", copies=2))


def test_iris_gets_thirty_of_thirty_and_fewer_without_petals():
    app = attend("bells", part="model")
    assert "30 of 30" in words(app)
    assert [row[1:] for row in board(app, 1)] == [
        ["10", "0", "0"],
        ["0", "9", "0"],
        ["0", "0", "11"],
    ]
    for measure in "Petal length", "Petal width":
        widget(app, "toggle", measure).set_value(False).run()
    assert "27 of 30" in words(app)


def test_iris_with_no_measurement_guesses_one_species():
    app = attend("bells", part="model", use_0=False, use_1=False, use_2=False, use_3=False)
    assert "9 of 30" in words(app)


@pytest.mark.parametrize("kind", ["measurements", "counts", "flags"])
def test_only_one_variant_is_made_for_each_kind_of_data(kind):
    names = "gaussian", "multinomial", "bernoulli"
    assert sum("made for" in words(attend("variants", kind=kind, variant=v)) for v in names) == 1


def test_a_right_guess_is_told_so():
    assert "Right." in words(
        press(press(attend("variants", guessing=True), "Multinomial"), "Reveal")
    )
    assert "Right." not in words(
        press(press(attend("variants", guessing=True), "Gaussian"), "Reveal")
    )


def test_the_four_reviews():
    assert "positive is 85.7%" in words(attend("words"))
    assert "positive is 90.0%" in words(attend("words", variant="bernoulli", review="good film"))


@pytest.mark.parametrize(("variant", "chance"), [("multinomial", "69.0%"), ("bernoulli", "19.1%")])
def test_a_textbooks_corpus_can_be_typed_in_with_blank_lines(variant, chance):
    app = attend(
        "words",
        positive="Chinese Beijing Chinese\n\nChinese Chinese Shanghai\r\n  \nChinese Macao\n",
        negative="Tokyo Japan Chinese",
        review="Chinese Chinese Chinese Tokyo Japan",
        variant=variant,
    )
    assert f"positive is {chance}" in words(app)


@pytest.mark.parametrize("negative", ["", "\n \n", "! ? a"])
def test_a_corpus_of_one_class_asks_for_the_other(negative):
    assert "Write at least one negative review" in words(attend("words", negative=negative))


def test_markup_in_a_review_is_only_words():
    app = attend("words", positive="<b>great</b> **fun**", review="![x](http://a.b) <i>great</i>")
    assert "Skipped, one letter: “x”, “a”, “b” and “i”. Skipped, never seen: “http”" in words(app)
    assert "<i>" not in words(app)


@pytest.mark.parametrize("message", ["Zebras juggle xylophones", "the and of", ""])
def test_a_message_with_no_known_word_gets_the_prior_and_no_verdict(message):
    app = attend("words", part="spam", message=message, _revealed=True)
    assert "No evidence" in words(app)
    assert "27.0% spam" in words(app)
    assert "It is 27.0%" in words(press(app, "Guess first"))


def test_a_long_message_underflows_but_its_logarithms_do_not():
    app = attend("words", part="logs", length=300)
    assert [row[1] for row in board(app)] == ["0", "0"]
    assert "The logarithms say spam" in words(app)


def test_the_race_sets_two_small_tables_against_every_row():
    app = attend("race", part="size")
    # Two priors, and per class 8 means, 8 variances and the shares of 8 levels.
    assert "Naive Bayes keeps 50 numbers. KNN keeps 76,000." in words(app)
    assert board(app)[0] == ["Prior", "24%", "76%"]


def test_the_race_is_run_once_for_all_visitors(monkeypatch):
    first = words(attend("race"))
    monkeypatch.delattr("nbcore.comparison.rivals.Trained")
    assert words(attend("race")) == first
    assert "trains first" in words(attend("race", race_n=20))


def test_the_race_bears_out_what_the_lesson_says_of_more_rows_and_size():
    results = course.shared(race.run)()
    auc, kept = results.auc, results.numbers_kept
    assert auc.iloc[-1].idxmax() == race.AUTO
    late_gain = auc.iloc[-1] - auc.iloc[-3]
    assert late_gain[race.BAYES] < late_gain[race.AUTO]
    assert set(kept[race.BAYES]) == {50}
    assert (kept["Nearest neighbours"] > 11 * kept.index).all()
    assert (results.fit_ms > 0).all(axis=None)


def test_bayes_theorem_and_the_bell_are_typeset_with_the_current_numbers():
    theorem = formula(attend("theorem", signal="High amount", fraud=100))
    assert theorem.endswith(r"\dfrac{0.1 \times 0.7}{0.16} = \text{43.8\%}$")
    bell = formula(attend("bells", petal_length=5.1))
    found = re.search(r"\((5.1) - ([\d.]+)\)\^2\}\{2 \\times ([\d.]+)\}.* = ([\d.]+)\$", bell)
    x, mean, variance, height = map(float, found.groups())
    assert norm.pdf(x, mean, variance**0.5) == pytest.approx(height, rel=0.005)


@pytest.mark.parametrize("signal", [None, "High amount", "Small hours"])
def test_the_theorem_keeps_its_signal_between_views(signal):
    app = attend("theorem", part="denominator", signal="New address" if signal else None)
    if signal:
        widget(app, "button_group", "A signal that the order shows").set_value(signal).run()
    widget(app, "button_group", "Part").set_value("dots").run()
    assert f"orders with “{(signal or 'High amount').lower()}”" in words(app)


def test_only_a_guess_that_was_made_is_quoted():
    app = attend("zero-veto", guessing=True)
    assert "You guessed" not in words(press(app, "Reveal"))
    for guess in 30, 50:
        assert f"You guessed {guess}%" in words(app.slider[0].set_value(guess).run())


def test_no_link_holds_a_guess_or_opens_the_answer():
    app = attend("zero-veto", guessing=True)
    press(app.slider[0].set_value(30).run(), "Reveal")
    assert set(app.query_params) == {"guessing"}
    assert set(press(app, "Show me").query_params) == {"alpha"}
    assert not press(attend("zero-veto", guess=30, revealed=True), "Guess first").info


def test_reset_is_at_hand_in_the_lesson():
    assert "fraud is 28.6%" in words(press(attend("by-hand", high_fraud=3), "Reset"))


RUSSIAN = {
    "positive": "Я в восторге\nЯ люблю этот фильм и актёров",
    "negative": "Фильм скучный\nУжасный фильм, а актёры плохие",
    "review": "Я в кино и фильм скучный",
}


def test_one_letter_words_are_listed_as_skipped_or_else_counted():
    app = attend("words", **RUSSIAN)
    assert "each word of two letters or more" in words(app)
    assert "Skipped, one letter: “я”, “в” and “и”. Skipped, never seen: “кино”." in words(app)
    assert board(app)[1] == ["× “фильм”", "(1+1)/(5+9) = 0.143", "(2+1)/(6+9) = 0.2"]
    assert "positive is 27.7%" in words(app)
    widget(app, "toggle", "One-letter words").set_value(True).run()
    assert "positive is 71.3%" in words(app)
    assert "two letters" not in words(app)


def test_under_bernoulli_absent_words_and_wordless_reviews_count():
    app = attend("words", positive="good\n:-)", negative="bad", review="zebra", variant="bernoulli")
    assert board(app)[:3] == [
        ["Prior", "2/3 = 0.667", "1/3 = 0.333"],
        ["× no “good”", "(1+1)/(2+2) = 0.5", "(1+1)/(1+2) = 0.667"],
        ["× no “bad”", "(2+1)/(2+2) = 0.75", "(0+1)/(1+2) = 0.333"],
    ]
    assert "positive is 77.1%" in words(app)


def test_a_corpus_too_long_for_a_qr_code_stays_in_the_printed_address(monkeypatch):
    monkeypatch.setenv(CLASS_URL, "https://school.example")
    app = press(attend("words", positive="хорошо " * 280), "Join")
    assert not app.exception
    assert any("The code opens the plain lesson" in note.value for note in app.caption)
    assert parse_qs(urlsplit(app.code[0].value).query) == {"positive": ["хорошо " * 280]}


def test_the_race_and_compare_name_the_same_winner():
    assert "Naive Bayes (Auto) ranks best" in words(attend("race"))
    assert "Use Naive Bayes" in words(visit("compare"))
