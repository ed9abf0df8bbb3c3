"""The lessons in order, and the frame that they share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.navigation.page import StreamlitPage

from nbcore.errors import InputError
from nbcore.evaluation.problem import Problem
from nbcore.lessons.snippets import DATA_FILE, Snippet
from pages.ui import controls, exercise, memory, room, show, sources, state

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


class Section(NamedTuple):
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
EXAMPLE = {"own": None, "_own": None}  # the settings that put a lesson back on its example


class OwnData(NamedTuple):
    """The explorer's current data set, as a lesson uses it."""

    problem: Problem
    prefix: str  # for settings that hold its names or values; an upload's keeps them out of links


def pages() -> list[StreamlitPage]:
    lessons = [st.Page(item.file, title=item.label, url_path=item.path) for item in LESSONS]
    return [st.Page(INDEX, title="All lessons", url_path="lessons"), *lessons]


def shared(function: Function) -> Function:
    """Compute a function's results once for all visitors, who must not change them."""
    keep = st.cache_resource(max_entries=64, show_spinner="Training…", show_time=True)
    return cast(Function, keep(function))


def begin(ask: Callable[[], None], parts: str | Mapping[str, Section]) -> str:
    """Head a lesson with its few sentences or its parts, and return the key of the part to show.

    An open exercise takes the lesson's place and ends the run, so no picture gives its answer away.
    """
    place = [lesson.path for lesson in LESSONS].index(memory.scope())
    earlier, later = LESSONS[:place], LESSONS[place + 1 :]
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-head"):
        show.title(LESSONS[place].label)
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            guessing = exercise.switch()
            again = {"icon": ":material/restart_alt:", "type": "tertiary", "key": "reset"}
            controls.action("Reset", memory.forget_page, **again)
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
        ask()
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


def own_data() -> OwnData | None:
    """Draw the switch from the lesson's example to the explorer's current data set."""
    source = sources.available().get(sources.chosen())
    prefix = "_" if source is None or source.is_private else ""
    about = "Use the explorer's data set. Its Data page takes your file, and sets the target."
    if not controls.toggle("Our own data", f"{prefix}own", help=about):
        return None
    problem = state.problem()
    show.note(f"“{problem.framing.target}” in {sources.current().title}")
    return OwnData(problem, prefix)


def formula(latex: str) -> None:
    """Typeset a formula in the line, where a narrow screen can break it at an equals sign."""
    with st.container(key="formula"):
        st.markdown(f"${latex}$")


def code(make: Callable[..., Snippet], *settings: Any, title: str = "In scikit-learn") -> None:
    """Offer the view as a few lines of Python, folded away."""
    if not (fold := show.folded(title)).open:
        return
    snippet = make(*settings)
    with fold:
        st.code(snippet.code, "python", wrap_lines=True)
        if (data := snippet.data) is not None:
            st.download_button(
                DATA_FILE,
                lambda: data.to_csv(index=False),
                DATA_FILE,
                icon=":material/download:",
                on_click="ignore",
            )
