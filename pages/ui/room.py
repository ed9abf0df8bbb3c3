"""The page's style, and the controls for showing it to a room."""

import streamlit as st

from pages.ui import controls, memory, show

_STYLE = """
[data-testid=stMainBlockContainer] { padding: 4.5rem clamp(1rem, 3vw, 3rem) 3rem; max-width: 84rem }
[data-testid=stMain] h1 { padding: 0.25rem 0 0 }
[data-testid=stMain] h4 { font-size: 1.3rem; font-weight: 500; line-height: 1.35; padding-top: 0 }
[data-testid=stCaptionContainer] { opacity: 0.8 }
"""
_PRESENTING = "html { font-size: 20px }"


def style() -> None:
    st.html(f"<style>{_STYLE}{_PRESENTING if show.presenting() else ''}</style>")


def draw() -> None:
    with st.sidebar:
        about = "Large type and thick lines, with secondary controls hidden."
        controls.toggle("Presentation mode", memory.PRESENT, help=about)
