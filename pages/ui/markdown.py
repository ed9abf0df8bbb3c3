"""Plain text as Markdown, which is what Streamlit takes nearly every text for."""

import re

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# Streamlit finds links, icons and arrows after it has removed the backslashes.
_STILL_LIVE = re.compile(r"(?i)(:(?=\S)|@|www(?=\.)|[-<>~](?=[-=>]))")
_MARKUP = re.compile(
    r"""\\ | ([*`~$]).*\1 | \[.*\] | <[^\s\d] | &\S+; | (?<![^\W_])_.*_
    | ^(?:[-+*>\#_] | \d+[.)](?:\s|$))""",
    re.VERBOSE,
)


def safe(text: object) -> str:
    """Return Markdown that shows this text as it is, whatever stands around it."""
    inert = _STILL_LIVE.sub("\\1\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\1", inert)


def label(text: object) -> str:
    """Like `safe`, for a whole label. Screen readers get its source, so escape only if need be."""
    plain = " ".join(str(text).split())
    return safe(plain) if _MARKUP.search(plain) or _STILL_LIVE.search(plain) else plain
