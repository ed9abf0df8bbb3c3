"""What surrounds every page: progress, word of an unusable link, and word of work that is gone."""

import html

import streamlit as st

from nbcore.project import links
from nbcore.wording import listing
from pages.ui import memory, show, sidebar, sources, upload, workspace

_LONGEST_QUOTE = 40
_SECONDS_BETWEEN_LOOKS = 60
# Streamlit adds a history entry for every new address, which would bury the Back button.
_FRAME = """<span id="frame"></span><script>
history.pushState = (state, title, url) => History.prototype[
    new URL(url, location).pathname === location.pathname ? "replaceState" : "pushState"
].call(history, state, title, url);
</script><style>
[data-testid=stLayoutWrapper]:has(> .st-key-frame) {
    position: fixed; top: 4rem; left: 50%; translate: -50%; width: min(26rem, 90vw);
    z-index: 1000100
}
.st-key-frame { gap: 0 }
.st-key-frame [data-testid=stProgress] {
    padding: 0.6rem 1rem 0.9rem; border-radius: 0.6rem; background: Canvas; color: CanvasText;
    border: 1px solid #8886; box-shadow: 0 2px 12px #0004
}
</style>"""
# After a restart only the tab can know its file's name, and a name must not stand in an address.
_NOTE_NAME = """<span id="noted" data-key="{key}" data-name="{name}"></span><script>{{
const noted = document.getElementById("noted").dataset;
noted.key ? sessionStorage.setItem(noted.key, noted.name) : Object.keys(sessionStorage)
    .filter(key => /^(upload|file)-/.test(key)).forEach(key => sessionStorage.removeItem(key));
}}</script>"""
_SAY_NAME = """<h1><span id="gone" data-key="{key}">{name}</span> is no longer here</h1><script>{{
const gone = document.getElementById("gone"), name = sessionStorage.getItem(gone.dataset.key);
if (name) gone.textContent = `“${{name}}”`;
}}</script>"""


def draw() -> None:
    """Reserve the places that stay the same on every run, so that no control loses the focus."""
    this, source = memory.tab(), sources.available().get(sources.chosen())
    with st.container(key="frame"):
        this.progress = st.empty()
        st.html(_FRAME, unsafe_allow_javascript=True)
        noted = st.empty()
        _watch(source is not None)
    this.notice = st.empty()
    if st.session_state.pop("forgot", False):
        noted.html(_NOTE_NAME.format(key="", name=""), unsafe_allow_javascript=True)
    elif source and not source.sample:
        note = _NOTE_NAME.format(key=source.key, name=html.escape(source.title))
        noted.html(note, unsafe_allow_javascript=True)


def report_unusable() -> None:
    """Say what could not be used: an edit, or part of the link."""
    this = memory.tab()
    values = [f"{name}={links.spelled(v)}"[:_LONGEST_QUOTE] for name, v in this.unusable.items()]
    of_link = values and f"This part of the link could not be used: {listing(values, 6)}."
    if message := this.refusal or of_link:
        with this.notice:
            show.warning(message)
    this.refusal = ""


def gone() -> None:
    """Stand in for a page whose file the server no longer has."""
    key = sources.chosen()
    dropped = workspace.current().dropped.get(key)
    name = f"“{html.escape(dropped.title)}”" if dropped else "Your file"
    sidebar.data_set_control()
    st.html(_SAY_NAME.format(key=key, name=name), unsafe_allow_javascript=True)
    if dropped:
        show.verdict(
            "The server ran short of memory while the file was idle. "
            "Upload it again, and your choices come back with it."
        )
    else:
        show.verdict("Upload the file again, or a project that you saved from it.")
        show.say(
            "Work is kept in the server's memory, for one browser. It ends when the server "
            f"restarts, the browser closes, {workspace.HOURS_KEPT} hours pass unused, or you "
            "press “Forget my work”. A saved project brings back the data and every choice."
        )
    upload.take()


@st.fragment(run_every=_SECONDS_BETWEEN_LOOKS)
def _watch(had_data: bool) -> None:
    """Notice that the file has gone. A page with a timer also redraws itself on reconnecting."""
    if had_data and sources.chosen() not in sources.available():
        st.rerun()
