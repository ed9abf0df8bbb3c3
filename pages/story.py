"""The story for a board: one sentence and one picture to a screen."""

import streamlit as st

from nbcore.errors import InputError
from nbcore.export import story
from pages.ui import controls, decision, handouts, show, state

STYLE = """
[data-testid=stHeader], [data-testid=stSidebar] { display: none }
[data-testid=stMain] [data-testid=stMainBlockContainer] { padding: 0 3vw; max-width: 110rem }
[data-testid=stMainBlockContainer] > [data-testid=stVerticalBlock] { gap: 0 }
[data-testid=stLayoutWrapper]:has(> .st-key-story) { height: auto; flex: none }
.st-key-story { height: 100dvh; min-height: 36rem; flex: none; padding: 2vh 0; gap: 1.4vh }
[data-testid=stMain] .st-key-story h1 { font-size: clamp(1.5rem, 5vmin, 3.2rem); padding: 0 0 1rem }
[data-testid=stMain] .st-key-story h2 { font-size: clamp(1rem, 3.4vmin, 2.2rem); line-height: 1.2 }
.st-key-remarks p { font-size: clamp(0.95rem, 2.3vmin, 1.5rem); line-height: 1.3 }
.st-key-story [data-testid=stAlertContainer] { padding-block: 0.5rem }
/* Streamlit's grey is too faint for a projector. */
.st-key-story .main-svg text { fill-opacity: 1 !important }
@media (max-width: 640px) {
    .st-key-story { height: auto }
    .st-key-story > :has([data-testid=stPlotlyChart]) { height: 26rem; flex: none }
}
"""


def turn(label: str, by: int, key: str) -> None:
    """Draw a button that counts from wherever the story is by then, so quick presses add up."""
    controls.action(
        label,
        lambda: state.change(screen=within(within(state.project().screen) + by)),
        shortcut=key,
        disabled=within(number + by) == number,
        type="primary" if by > 0 else "secondary",
    )


def within(screen: int) -> int:
    return min(max(screen, 1), len(story.SCREENS))


plan = decision.current_plan()  # before the style, so that an error leaves the way out in view
number = within(state.project().screen)
make = story.SCREENS[number - 1]
try:
    screen = make(handouts.facts(plan))
except InputError:
    turn("Back", -1, "Left")
    raise

st.html(f"<style>{STYLE}</style>")
with st.container(key="story", height=700, border=False):
    show.title(screen.title)
    show.verdict(screen.sentence)
    with st.container():  # it holds the warnings' place, so that the controls keep the focus
        if screen.warnings:
            show.warning(" ".join(screen.warnings))
    show.chart(screen.picture, screen.alt, is_large=not show.on_phone(), height="stretch")
    with st.container(key="remarks" if make is not story.worth else "what-if", gap="xsmall"):
        if make is story.worth:
            decision.cost_controls(plan)
        else:
            for remark in screen.remarks:
                show.say(remark)
    with st.container(horizontal=True, vertical_alignment="center", key="turning"):
        st.page_link("overview.py", label="Leave the story", icon=":material/close:")
        if not (state.own_words(plan.study.problem).outcome or number > 1):
            st.page_link("data.py", label="Put it in your own words", icon=":material/edit:")
        handouts.offer_slides(plan, "Download slides", type="tertiary")
        st.space("stretch")
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            st.text(f"{number} of {len(story.SCREENS)}")
            turn("Back", -1, "Left")
            turn("Next", 1, "Right")
