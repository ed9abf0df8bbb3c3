"""Paint points, and watch the bells and the border move."""

import streamlit as st

from nbcore.errors import InputError
from nbcore.playground import scenes
from nbcore.playground.drawing import MOST_CLASSES
from nbcore.playground.fit import Setup
from pages.ui import memory, room, show, sources, state
from pages.ui.live import playground


def choose_columns() -> None:
    source, problem = sources.current(), state.problem()
    names = scenes.drawable(problem, state.telling_columns(problem).index)
    if len(names) < 2:
        raise InputError(f"“{source.title}” does not have two columns of numbers or categories.")
    show.say(f"From “{source.title}”. The Data page can change that.")
    across = st.selectbox("Across", names)
    up = st.selectbox("Up", [name for name in names if name != across])
    show.note(f"It draws up to {scenes.MOST_ROWS} rows, of up to {MOST_CLASSES} classes.")
    if source.is_private:
        show.note("A drawing made from your file stays out of the link.")
    if st.button("Draw these columns", type="primary"):
        upload = source.key if source.is_private else ""
        playground.open_drawing(scenes.from_columns(problem, across, up, upload))
        st.rerun()


def explore(setup: Setup) -> None:
    """Make the drawing the data set, under the same model."""
    drawing, table = setup.drawing, setup.drawing.table()
    if len(drawing.present) < 2:
        raise InputError("The explorer needs two classes. Paint another one first.")
    sources.add("Drawing.csv", table.to_csv(index=False).encode())
    *columns, target = table.columns
    model = {name: getattr(setup, name) for name in ("variant", "alpha", "var_smoothing")}
    if setup.prior and setup.prior[0] in drawing.present:
        model |= {"positive": drawing.sheet.classes[setup.prior[0]], "priors": setup.prior[1]}
    memory.change(types=dict.fromkeys(columns, "number"), target=target, **model)
    st.switch_page("overview.py")


@st.dialog("Draw two columns")
def columns_dialog() -> None:
    try:
        choose_columns()
    except InputError as error:
        show.error(error)


def page() -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-head"):
        show.title("Playground")
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            if st.button("Draw my data", icon=":material/scatter_plot:"):
                columns_dialog()
            is_leaving = st.button("Explore this drawing", icon=":material/arrow_forward:")
            room.draw("playground")
    with st.container():  # it holds the messages' place, so that the canvas is never made anew
        current = playground.current()
        if is_leaving:
            try:
                explore(current.board.setup)
            except InputError as error:
                show.error(error)
    playground.draw(current)


page()
