"""The lessons in order, and the frame that they share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.navigation.page import StreamlitPage

from nbcore.errors import InputError
from nbcore.wording import percent
from pages.ui import controls, memory, room, show

Function = TypeVar("Function", bound=Callable[..., Any])


class Lesson(NamedTuple):
    path: str  # in the address, and the name of its settings in `memory`
    title: str
    about: str

    @property
    def file(self) -> str:
        return f"lessons/{self.path.replace('-', '_')}.py"

    @property
    def label(self) -> str:
        return f"{LESSONS.index(self) + 1} · {self.title}"


class Part(NamedTuple):
    title: str
    sentences: str


LESSONS = (
    Lesson("theorem", "From theorem to classifier", "Count dots, and find Bayes' theorem."),
    Lesson("by-hand", "By hand", "Three signals, with every factor written out."),
    Lesson("zero-veto", "The zero veto", "An empty count, and Laplace's cure."),
    Lesson("why-naive", "Why “naive”", "A false assumption, and why it works."),
    Lesson("bells", "Bells", "Measurements, skew and units."),
    Lesson("variants", "Three variants", "Which data each one fits."),
    Lesson("words", "Words", "Reviews, a spam filter and logarithms."),
    Lesson("race", "The race", "Its rivals, and when to choose it."),
)
INDEX = "lessons/index.py"


def pages() -> list[StreamlitPage]:
    lessons = [st.Page(item.file, title=item.label, url_path=item.path) for item in LESSONS]
    return [st.Page(INDEX, title="All lessons", url_path="lessons"), *lessons]


def shared(function: Function) -> Function:
    """Compute a function's results once for all visitors, who must not change them."""
    keep = st.cache_resource(max_entries=64, show_spinner="Training…", show_time=True)
    return cast(Function, keep(function))


def begin(exercise: Callable[[], None], parts: str | Mapping[str, Part]) -> str:
    """Head a lesson with its few sentences or its parts, and return the key of the part to show.

    An open exercise takes the lesson's place and ends the run, so no picture gives its answer away.
    """
    guessing = memory.recall("guessing", False)
    place = [lesson.path for lesson in LESSONS].index(memory.scope())
    earlier, later = LESSONS[:place], LESSONS[place + 1 :]
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-head"):
        show.title(LESSONS[place].label)
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            if guessing:
                controls.button("Back to lesson", {"guessing": None})
            else:
                controls.button("Guess first", {"guessing": True}, type="primary")
            back = earlier[-1].file if earlier else INDEX
            st.page_link(back, label="Previous", icon=":material/arrow_back:")
            st.page_link(
                later[0].file if later else INDEX,
                label="Next" if later else "All lessons",
                icon=":material/arrow_forward:",
                icon_position="right",
            )
            room.draw(LESSONS[place].path)
    if guessing:
        exercise()
        st.stop()
    if isinstance(parts, str):
        show.say(parts)
        return ""
    part = controls.segments(
        "Part",
        "part",
        list(parts),
        format_func=lambda key: parts[key].title,
        wrap=True,
        label_visibility="collapsed",
    )
    show.say(parts[part].sentences)
    return part


@contextmanager
def stage(share: float = 0.3) -> Iterator[Sequence[DeltaGenerator]]:
    """Give a column for controls and one for the picture, where any complaint about them goes."""
    columns = st.container(key="stage").columns([share, 1 - share], gap="medium")
    try:
        yield columns
    except InputError as error:
        with columns[1]:
            show.warning(str(error))


def guess_chance(question: str, answer: float, why: str, setup: dict[str, Any]) -> None:
    """Ask for a probability. `setup` is the settings that show the answer."""
    with _exercise(question):
        guess = controls.slider("Your guess", "guess", 0, 100, 50, format="%d%%", width=520)
        _reveal(f"You guessed {guess}%. It is {percent(answer, 1)}. {why}", setup)


def guess_choice(
    question: str, options: Sequence[str], answer: str, why: str, setup: dict[str, Any]
) -> None:
    with _exercise(question):
        guess = memory.recall("guess", "", lambda option: option in options)
        with st.container(horizontal=True):
            for option in options:
                chosen = {"type": "primary", "icon": ":material/check:"} if option == guess else {}
                controls.button(option, {"guess": option}, **chosen)
        opening = "Right." if guess == answer else f"You guessed “{guess}”." if guess else ""
        _reveal(f"{opening} The answer is “{answer}”. {why}", setup)


@contextmanager
def _exercise(question: str) -> Iterator[None]:
    with st.container(border=True, key="exercise"):
        show.verdict(question)
        yield


def _reveal(answer: str, setup: dict[str, Any]) -> None:
    revealed = memory.recall("revealed", False)
    if revealed:
        show.info(answer)
    with st.container(horizontal=True):
        if revealed:
            controls.button("Show me", setup | {"guessing": None}, icon=":material/insights:")
        else:
            controls.button("Reveal", {"revealed": True}, icon=":material/visibility:")
        st.button("Start the lesson again", on_click=memory.forget_all_but, type="tertiary")
