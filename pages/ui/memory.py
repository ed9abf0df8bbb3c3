"""A visitor's settings, kept apart per data set or lesson, and mirrored in the address bar.

Widgets alone would not do: buttons change settings too, each data set has its own, and an
upload's names must never reach a URL.
"""

import json
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import streamlit as st

Value = TypeVar("Value")
DATA, PRESENT = "data", "present"
_EVERYWHERE = (DATA, PRESENT)  # the settings that belong to no data set or lesson
# Streamlit adds a history entry for every new address, which would bury the Back button.
_ONE_HISTORY_ENTRY_PER_PAGE = """<span id="history"></span><script>
history.pushState = (state, title, url) => History.prototype[
    new URL(url, location).pathname === location.pathname ? "replaceState" : "pushState"
].call(history, state, title, url);
</script><style>[data-testid=stElementContainer]:has(#history) { display: none }</style>"""


def enter(scope: str, linkable: bool) -> None:
    """Choose whose settings this run reads and writes, and take them from a link just opened."""
    st.session_state["scope"] = scope, linkable
    if (link := st.session_state.pop("link", None)) is not None and linkable:
        _store("").update(link)


def scope() -> str:
    return str(st.session_state["scope"][0])


def recall(name: str, default: Value, valid: Callable[[Any], bool] | None = None) -> Value:
    """Return a setting, or the default where it is unset or unfit. A link can hold anything."""
    value = _store(name).get(name, default)
    try:
        fits = valid(value) if valid else isinstance(value, type(default))
    except (TypeError, ValueError, AttributeError, LookupError):
        fits = False
    return value if fits else default


def remember(name: str, value: Any) -> None:
    """Keep a setting: a plain JSON value. None forgets it."""
    if value is None:
        _store(name).pop(name, None)
    else:
        _store(name)[name] = value


def forget_all_but(kept: Iterable[str] = ()) -> None:
    for name in _store("").keys() - set(kept):
        remember(name, None)


def drop_scope(name: str) -> None:
    st.session_state["settings"].pop(name, None)


def read_link() -> None:
    """Take the address that the visit began with. Later ones are only echoes of our own."""
    if "arrived" in st.session_state:
        return
    st.session_state["arrived"] = True
    if address := st.query_params.to_dict():
        st.session_state["link"] = link = {name: _parsed(text) for name, text in address.items()}
        for name in _EVERYWHERE:
            remember(name, link.pop(name, None))


def write_link(data: str | None) -> None:
    """Put the current view in the address bar, with the built-in data set's key if it has one."""
    settings = dict(_store("")) if st.session_state["scope"][1] else {}
    presenting = recall(PRESENT, False)
    shared = {DATA: data, PRESENT: presenting or None}
    address = {name: _spelled(v) for name, v in (shared | settings).items() if v is not None}
    st.html(_ONE_HISTORY_ENTRY_PER_PAGE, unsafe_allow_javascript=True)
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)


def _store(name: str) -> dict[str, Any]:
    stores = st.session_state.setdefault("settings", {})
    return stores.setdefault("" if name in _EVERYWHERE else scope(), {})


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text


def _spelled(value: Any) -> str:
    bare = isinstance(value, str) and _parsed(value) == value
    return value if bare else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
