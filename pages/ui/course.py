"""The lessons, in order."""

from streamlit.navigation.page import StreamlitPage


def pages() -> list[StreamlitPage]:
    return []
