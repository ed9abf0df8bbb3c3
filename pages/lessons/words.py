"""Text: four reviews to edit, a spam filter, and why scores are sums of logarithms."""

import streamlit as st

from nbcore.lessons import pictures, words
from nbcore.model.recipe import VARIANTS
from nbcore.wording import listing, percent
from pages.ui import controls, course, show

MESSAGES = {
    "Spam": "Congratulations, claim your free prize now",
    "Wanted": "Can you move my delivery to Tuesday?",
    "Unknown words": "Zebras juggle xylophones",
}
PARTS = {
    "reviews": course.Part(
        "Four reviews",
        "Each word is a signal, and word order is ignored. Multinomial counts every time that a "
        "word occurs. Bernoulli asks whether each known word is there, so absent words count too. "
        "Alpha is 1. Write one review a line.",
    ),
    "spam": course.Part(
        "A spam filter",
        "The same model, trained on MercaFresh's synthetic inbox. Stop words, such as “the” and "
        "“your”, can be dropped. TF-IDF turns down words that occur everywhere, and gives long and "
        "short messages the same weight.",
    ),
    "logs": course.Part(
        "Why logarithms",
        "Every word multiplies the score by a small number, and a computer soon rounds the product "
        "to 0. That is underflow. Adding logarithms picks the same winner, and never runs out of "
        "digits.",
    ),
}
spam_filter = course.shared(words.spam_filter)


def show_reading(reader: words.Reader, message: str) -> None:
    reading, first = reader.read(message), reader.classes[0].lower()
    chance = percent(reading.chance, 1)
    show.verdict(
        f"The chance that it is {first} is {chance}."
        if reading.known
        else f"No evidence: it knows none of these words. Only the prior is left, {chance} {first}."
    )
    show.chart(pictures.word_pushes(reading.pushes, reader.classes), alt="How each word counts")
    skipped = listing([f"“{word[:30]}”" for word in reading.skipped])
    show.note("Each bar multiplies one side's odds." + (skipped and f" Skipped: {skipped}."))


@course.shared
def with_no_known_word() -> float:
    return spam_filter(True, True).read(MESSAGES["Unknown words"]).chance


def text(label: str, name: str, usual: str, area: bool = False) -> str:
    return controls.text(label, name, usual, area, max_chars=words.MOST_CHARACTERS)


def exercise() -> None:
    course.guess_chance(
        f"The spam filter has never seen a word of “{MESSAGES['Unknown words']}”. What chance of "
        "spam does it give?",
        with_no_known_word(),
        "Unknown words are skipped, which leaves the share of spam in the inbox. That is no "
        "verdict on this message, only a lack of evidence.",
        {"part": "spam", "message": MESSAGES["Unknown words"]},
    )


part = course.begin(exercise, PARTS)
with course.stage(0.44 if part == "reviews" else 0.34) as (knobs, picture):
    if part == "reviews":
        with knobs:
            with st.container(horizontal=True):
                positive = text("Positive reviews", "positive", words.POSITIVE, area=True)
                negative = text("Negative reviews", "negative", words.NEGATIVE, area=True)
            review = text("A new review", "review", "This is a good film")
            variant = controls.segments(
                "Variant", "variant", ("multinomial", "bernoulli"), format_func=VARIANTS.get
            )
        with picture:
            show_reading(words.reviews(positive, negative, variant), review)
    elif part == "spam":
        with knobs:
            message = text("A new message", "message", MESSAGES["Spam"])
            with st.container(horizontal=True):
                for label, example in MESSAGES.items():
                    controls.button(label, {"message": example})
            tfidf = controls.toggle("TF-IDF", "tfidf", True)
            stop_words = controls.toggle("Drop stop words", "stop_words", True)
        with picture:
            show_reading(spam_filter(tfidf, stop_words), message)
    else:
        long = course.shared(words.long_message)()
        with knobs:
            length = controls.slider("Words in the message", "length", 1, words.LONGEST_MESSAGE, 50)
            show.small_table(long.after(length), alt="Both scores, worked out both ways")
        with picture:
            show.verdict(long.verdict(length))
            show.chart(pictures.underflow(long, length), alt="The score, word after word")
