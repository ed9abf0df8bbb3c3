"""What passes between a live picture and the browser: events one way, elements the other."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple, Protocol

from pydantic import BaseModel, Field

MOST_EVENTS = 128
_Short = Annotated[str, Field(max_length=40)]
_Place = Annotated[float, Field(ge=-1e5, le=1e5)]
_Length = Annotated[int, Field(ge=1, le=8000)]


class Event(BaseModel, frozen=True):
    """One thing that the hand did, to the canvas or control of this `name`.

    A canvas reports press, drag, release and cancel, in pixels, and keys. A control reports
    "slide" while it moves and "choose" when it comes to rest.
    """

    kind: Literal["press", "drag", "release", "cancel", "key", "slide", "choose"]
    name: _Short
    x: _Place = 0
    y: _Place = 0
    value: _Short = ""

    def pick(self, count: int) -> int | None:
        """Return which of that many options was chosen, if it is one of them."""
        return int(self.value) if self.value.isdecimal() and int(self.value) < count else None


class Viewport(BaseModel, frozen=True):
    """The size of each canvas, and of the page's type, in pixels."""

    sizes: Annotated[dict[_Short, tuple[_Length, _Length]], Field(max_length=16)] = {}
    font: Annotated[float, Field(ge=6, le=72)] = 16


class Node(NamedTuple):
    """An element. A child that is a string is shown as text, never read as markup."""

    tag: str
    attributes: Mapping[str, Any]
    children: Sequence[Any]


class Live(Protocol):
    def handle(self, event: Event, screen: Viewport) -> None: ...

    def picture(self, screen: Viewport) -> Node: ...

    @property
    def is_behind(self) -> bool:
        """Whether part of the last picture is still being computed."""

    @property
    def is_unsaved(self) -> bool:
        """Whether the hand has let go of a change that the page should now keep."""


def node(tag: str, look: str = "", *children: Any, **attributes: Any) -> Node:
    """Make an element with these classes. Children and attributes that are None are left out.

    >>> node("p", "note", "Hello", None, aria_live="polite")
    Node(tag='p', attributes={'class': 'note', 'aria-live': 'polite'}, children=('Hello',))
    """
    named = {name.replace("_", "-"): v for name, v in attributes.items() if v is not None}
    return Node(tag, {"class": look} | named, tuple(c for c in children if c is not None))


def slider(name: str, label: str, place: int, count: int, text: str) -> Node:
    """A slider over `count` stops, which stands at `place` and shows `text`."""
    track = node(
        "input",
        type="range",
        data_name=name,
        max=count - 1,
        value=place,
        aria_label=label,
        aria_valuetext=text,
        style=f"--filled:{100 * place / max(count - 1, 1):.1f}%",
    )
    return node("div", "slider", node("span", "", label), node("b", "", text), track)


def meter(name: Node | str, colour: str, share: float, text: str) -> Node:
    """One line of a list of "meters": a name, a bar filled to this share, and a figure."""
    bar = node("i", "", style=f"--accent:{colour};--filled:{share:.1%}")
    return node("div", "meter", node("span", "", name), bar, node("span", "", text))


def changes(old: Any, new: Any) -> Any:
    """Return `new`, with None for every element that the browser already shows."""
    if old == new:
        return None
    if not (isinstance(old, Node) and isinstance(new, Node) and old.tag == new.tag):
        return new
    shown = len(old.children)
    kept = map(changes, old.children, new.children)
    return Node(new.tag, new.attributes, (*kept, *new.children[shown:]))
