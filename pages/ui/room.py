"""The page's style, and the controls for showing it to a room."""

import os
from urllib.parse import urlencode

import streamlit as st

from nbcore.cli import CLASS_URL
from pages.ui import controls, memory, show

_LONGEST_CODE = 1200  # characters; a denser QR code cannot be read off a projector
_STYLE = """
[data-testid=stMainBlockContainer] { padding: 4.5rem clamp(1rem, 3vw, 3rem) 3rem; max-width: 84rem }
[data-testid=stMain] h1 { padding: 0.25rem 0 0 }
[data-testid=stMain] h2 { font-size: 1.3rem; font-weight: 500; line-height: 1.35; padding-top: 0 }
[data-testid=stCaptionContainer] { opacity: 0.8 }
[data-testid=stMain] .st-key-lesson-head h1 { font-size: 1.7rem; padding: 0 0 1rem }
.st-key-dots .shapelayer path { stroke-linecap: round }
.st-key-lesson-head > :first-child { min-width: min(20rem, 100%) }
.st-key-stage :is(th, td) { padding-block: 0.15rem; font-variant-numeric: tabular-nums }
.st-key-stage :is(th, td) :is(div, p) { font-size: clamp(0.8rem, 3.4vw, 1rem) !important }
[class*=st-key-counts] > * { flex: 1 1 0 !important; min-width: 0 !important }
[class*=st-key-counts] > :first-child { flex: 0 0 8.5rem !important }
[class*=st-key-invitation] img {
    width: min(100%, 54vh) !important; margin-inline: auto; image-rendering: pixelated
}
[class*=st-key-invitation] code { font-size: 1.1rem; font-weight: 600; overflow-wrap: anywhere }
/* Streamlit keeps the last page's sidebar open, though empty, until the next change. */
[data-testid=stSidebar]:not(:has([data-testid=stElementContainer], [data-testid=stSidebarNav])) {
    display: none
}
/* White type needs the light theme's darker green in the dark theme too. */
[data-testid=stBaseButton-primary]:enabled, [data-testid=stMultiSelect] [data-tag] {
    background-color: #177A4C
}
[data-testid=stCode] .token { color: inherit !important }
[data-testid=stCode] .token.keyword { font-weight: 700 }
[data-testid=stCode] .token.comment { font-style: italic }
.st-key-formula p { text-align: center }
.st-key-formula .katex { font-size: clamp(0.85rem, 3.6vw, 1.05rem) }
.st-key-formula .katex .base { margin-block: 0.2rem }
:has(> .st-key-unseen) { display: none }
@media (max-width: 1000px) {
    .st-key-stage [data-testid=stColumn] { min-width: 100% }
}
@media (max-width: 640px) {
    .st-key-join { display: none }
    .st-key-lesson-head, .st-key-lesson-head [data-testid=stHorizontalBlock] { gap: 0.25rem }
}
"""
_PRESENTING = """
@media (max-width: 767px) {
    :is(.js-plotly-plot, #js-plotly-tester) text { font-size: 13px !important }
}
@media (min-width: 768px) {
    html { font-size: 20px }
    [data-testid=stTopNavLink] *, [data-testid=stTopNavSection] * { font-size: 16px }
    [data-testid=stTopNavLink], [data-testid=stTopNavSection] { padding-inline: 6px }
    [data-testid=stMainBlockContainer] { padding-top: 3.2rem }
    [data-testid=stMainBlockContainer] > [data-testid=stVerticalBlock],
    [data-testid=stMainBlockContainer]:has(.st-key-lesson-head) [data-testid=stVerticalBlock] {
        gap: 0.6rem
    }
    [data-testid=stMain] h1 { font-size: 1.7rem; padding: 0 0 0.5rem }
    [data-testid=stMain] h2 { font-size: 1.2rem; line-height: 1.3 }
    [data-testid=stMain] .st-key-stage h2 { font-size: 1.15rem; font-weight: 600 }
    [data-testid=stHeader], [data-testid=stToolbar] { height: 3rem; min-height: 3rem }
}
"""


def style() -> None:
    st.html(f"<style>{_STYLE}{_PRESENTING if show.presenting() else ''}</style>")


def draw(path: str = "") -> None:
    """Draw the presentation switch and, for a class, a button that shows the way to this path."""
    about = "Large type and thick lines, with secondary controls hidden."
    controls.toggle("Presentation mode", memory.PRESENT, help=about)
    if address(path) and st.button("Join", key="join", icon=":material/qr_code_2:"):
        st.dialog("Follow on your own device", width="medium")(invitation)(path)


def address(path: str) -> str:
    """Return the address at which students find a page; empty if no class is being served."""
    base = os.environ.get(CLASS_URL, "").rstrip("/")
    return f"{base}/{path}" if base and path else base


def invitation(path: str) -> None:
    """Show the way to the view on screen. Students choose presentation mode for themselves."""
    settings = memory.link_for_others()
    url = f"{address(path)}?{urlencode(settings)}" if settings else address(path)
    fits = len(url) <= _LONGEST_CODE
    with st.container(horizontal_alignment="center", key=f"invitation-{path}"):
        st.image(_qr_code(url if fits else address(path)), alt="A QR code for the address below")
        if not fits:
            show.note("The code opens the plain lesson: what you typed fits only in this address.")
        # Unlike escaped Markdown, a code block holds the address and nothing else.
        st.code(url, None, wrap_lines=True, height="content" if len(url) < 100 else 110)


def _qr_code(url: str) -> str:
    import segno  # only a class needs it

    # Black on white with its own margin, since many cameras cannot read a code on a dark page.
    return segno.make_qr(url).png_data_uri(scale=16, border=4, dark="black", light="white")
