"""A lesson's question to guess. The guess and the answer are the visitor's own, and in no link."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import streamlit as st

from nbcore.wording import percent
from pages.ui import controls, memory, show

OPEN, _GUESS, _REVEALED, _LEFT = "guessing", "_guess", "_revealed", "_left"
# “Show me” vanishes when pressed, and would take the keyboard's place with it.
_FOCUS_SWITCH = """<span id="refocus"></span><script>
document.querySelector(".st-key-guess-first button")?.focus()</script>"""


def switch() -> bool:
    """Draw the button between the lesson and its question, and return whether that is open."""
    is_open = memory.recall(OPEN, False)
    if is_open and memory.recall("revealed", False):  # a link can ask to open on the answer
        memory.remember(_REVEALED, True)
    memory.remember_all({"revealed": None, "guess": None})
    label = "Back to lesson" if is_open else "Guess first"
    controls.button(label, {OPEN: None if is_open else True}, type="primary", key="guess-first")
    with st.container(key="unseen"):
        if memory.recall(_LEFT, False):
            memory.remember(_LEFT, None)
            st.html(_FOCUS_SWITCH, unsafe_allow_javascript=True)
    return is_open


def guess_chance(question: str, answer: float, why: str, setup: dict[str, Any]) -> None:
    """Ask for a probability. `setup` is the settings that show the answer."""
    with _asking(question):
        guess = controls.slider(
            "Your guess", _GUESS, 0, 100, 50, format="%d%%", width=520, also={"_guessed": True}
        )
        opening = f"You guessed {guess}%." * memory.recall("_guessed", False)
        _reveal(f"{opening} It is {percent(answer, 1)}. {why}", setup)


def guess_choice(
    question: str, options: Sequence[str], answer: str, why: str, setup: dict[str, Any]
) -> None:
    with _asking(question):
        guess = memory.recall(_GUESS, "", lambda option: option in options)
        with st.container(horizontal=True):
            for place, option in enumerate(options):
                mark = "check_circle" if option == guess else "radio_button_unchecked"
                controls.button(
                    option, {_GUESS: option}, key=f"option-{place}", icon=f":material/{mark}:"
                )
        opening = "Right." if guess == answer else f"You guessed “{guess}”." if guess else ""
        _reveal(f"{opening} The answer is “{answer}”. {why}", setup)


@contextmanager
def _asking(question: str) -> Iterator[None]:
    with st.container(border=True, key="exercise"):
        show.verdict(question)
        yield


def _reveal(answer: str, setup: dict[str, Any]) -> None:
    # The button keeps its key, its type and its place, and so the keyboard's focus.
    above = st.empty()
    if memory.recall(_REVEALED, False):
        with above:
            show.info(answer)
        changes = setup | {OPEN: None, _LEFT: True}
        controls.button("Show me", changes, icon=":material/insights:", key="reveal")
    else:
        controls.button("Reveal", {_REVEALED: True}, icon=":material/visibility:", key="reveal")
