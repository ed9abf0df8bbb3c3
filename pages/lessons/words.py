"""Text: four reviews to edit, a spam filter, and why scores are sums of logarithms."""

import streamlit as st

from nbcore.decision.by_hand import Calculation
from nbcore.lessons import formulas, pictures, reviews, snippets, words
from nbcore.model.recipe import VARIANTS
from nbcore.wording import percent
from pages.ui import controls, course, exercise, memory, show

MESSAGES = {
    "Spam": "Congratulations, claim your free prize now",
    "Wanted": "Can you move my delivery to Tuesday?",
    "Unknown words": "Zebras juggle xylophones",
}
WORD = "word" if memory.recall("one_letter", False) else "word of two letters or more"
PARTS = {
    "reviews": course.Section(
        "Four reviews",
        f"Each line is a review, and each {WORD} is a signal. Order, capitals "
        "and unknown words are ignored. Multinomial counts every time that a word occurs. "
        "Bernoulli asks whether each known word is there, so absent words count too.",
    ),
    "spam": course.Section(
        "A spam filter",
        "The same model, trained on MercaFresh's synthetic inbox. Stop words, such as “the” and "
        "“your”, can be dropped. TF-IDF turns down words that occur everywhere, and gives long and "
        "short messages the same weight.",
    ),
    "logs": course.Section(
        "Why logarithms",
        "Every word multiplies the score by a small number, and a computer soon rounds the product "
        "to 0. That is underflow. Adding logarithms picks the same winner, and never runs out of "
        "digits.",
    ),
}
spam_filter = course.shared(words.SpamFilter.train)


def show_verdict(working: Calculation) -> None:
    chance, first = percent(working.chances[0], 1), working.classes[0].lower()
    show.verdict(
        f"The chance that it is {first} is {chance}."
        if len(working.factors) > 1
        else f"No evidence: it knows none of these words. Only the prior is left, {chance} {first}."
    )


def show_pushes(working: Calculation) -> None:
    bars = pictures.word_pushes(words.pushes(working), working.classes)
    show.chart(bars, alt="How each word counts")
    show.note("Each bar multiplies one side's odds.")


def show_reviews() -> None:
    with knobs:
        with st.container(horizontal=True):
            positive = text("Positive reviews", "positive", reviews.POSITIVE, area=True)
            negative = text("Negative reviews", "negative", reviews.NEGATIVE, area=True)
        review = text("A new review", "review", "This is a good film")
        with st.container(horizontal=True, vertical_alignment="center"):
            two = {name: VARIANTS[name] for name in ("multinomial", "bernoulli")}
            variant = controls.segments("Variant", "variant", two, label_visibility="collapsed")
            one_letter = controls.toggle("One-letter words", "one_letter")
    corpus = reviews.Corpus.of(positive, negative, variant, one_letter)
    working, known = corpus.work_out(review), corpus.known_words(review)
    with picture:
        show_verdict(working)
        show.small_table(working.table(), alt="Every factor of both scores")
    word = (known or corpus.counts.index)[0]
    counts = corpus.counts[reviews.CLASSES[0]][word], corpus.totals[0]
    with knobs:
        course.formula(formulas.laplace(word, "positive", *counts, reviews.ALPHA, corpus.outcomes))
        show.note(f"{corpus.rule()} {words.skipped(review, known, one_letter)}")
    show_pushes(working)
    if (counted := show.folded("Every word's counts")).open:
        with counted:
            show.small_table(corpus.counts.reset_index(names="Word"), alt="Each word's counts")
            show.note(words.skipped(f"{positive}\n{negative}", corpus.counts.index, one_letter))
    course.code(snippets.review, corpus, review)


@course.shared
def with_no_known_word() -> float:
    return spam_filter(True, True).read(MESSAGES["Unknown words"])[0].chances[0]


def text(label: str, name: str, usual: str, area: bool = False) -> str:
    return controls.text(label, name, usual, area, max_chars=words.MOST_CHARACTERS)


def ask() -> None:
    exercise.guess_chance(
        f"The spam filter has never seen a word of “{MESSAGES['Unknown words']}”. What chance of "
        "spam does it give?",
        with_no_known_word(),
        "Unknown words are skipped, which leaves the share of spam in the inbox. That is no "
        "verdict on this message, only a lack of evidence.",
        {"part": "spam", "message": MESSAGES["Unknown words"]},
    )


part = course.begin(ask, PARTS)
with course.stage(0.44 if part == "reviews" else 0.34) as (knobs, picture):
    if part == "reviews":
        show_reviews()
    elif part == "spam":
        with knobs:
            message = text("A new message", "message", MESSAGES["Spam"])
            with st.container(horizontal=True):
                for label, example in MESSAGES.items():
                    controls.button(label, {"message": example})
            tfidf = controls.toggle("TF-IDF", "tfidf", True)
            stop_words = controls.toggle("Drop stop words", "stop_words", True)
        working, known = spam_filter(tfidf, stop_words).read(message)
        with picture:
            show_verdict(working)
            show_pushes(working)
        with knobs:
            show.note(words.skipped(message, known, stop=stop_words))
        course.code(snippets.spam, message, tfidf, stop_words)
    else:
        long = course.shared(words.long_message)()
        with knobs:
            length = controls.slider("Words in the message", "length", 1, words.LONGEST_MESSAGE, 50)
            show.small_table(long.after(length), alt="Both scores, worked out both ways")
        with picture:
            show.verdict(long.verdict(length))
            show.chart(pictures.underflow(long, length), alt="The score, word after word")
        course.code(snippets.logarithms, long.words[:length])
