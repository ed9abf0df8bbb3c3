"""How a file was read: open questions, rows set aside, old encodings, and overruling a guess."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, TypeAlias

import streamlit as st

from nbcore.project.project import READING
from nbcore.tables.changes import Effect, summarise
from nbcore.tables.formats.decoding import ENCODINGS
from nbcore.tables.table import Doubt, Table
from nbcore.wording import counted
from pages.ui import controls, memory, show

Choose: TypeAlias = Callable[[Mapping[str, Any]], None]  # keeps these reading options

_ANSWERS: dict[str, dict[Any, str]] = {
    "day_first": {True: "Day first: 31/12", False: "Month first: 12/31"},
    "decimal": {".": "Decimal point: 1,234.5", ",": "Decimal comma: 1.234,5"},
}
_QUESTIONS = {
    "day_first": "Does the day or the month come first",
    "decimal": "Which is the decimal mark",
}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}
_ROWS_IN_VIEW, _MOST_ROWS, _READINGS_IN_VIEW = 5, 100, 4


def ask(doubts: Collection[Doubt], choose: Choose = memory.remember_all) -> bool:
    """Ask what the file alone cannot settle. Return whether there is anything."""
    for option, doubt in {doubt.option: doubt for doubt in reversed([*doubts])}.items():
        show.warning(
            f"{_QUESTIONS[option]} in “{doubt.column}”? It holds {doubt.cell} in row {doubt.row:,}."
        )
        with st.container(horizontal=True):
            for answer, label in _ANSWERS[option].items():
                controls.action(label, partial(choose, {option: answer}))
    return bool(doubts)


def judgements(table: Table, choose: Choose = memory.remember_all) -> None:
    """Show the judgements that one click can overrule."""
    if table.encodings:
        _encodings(table, choose)
    _rows_set_aside(table, choose)


def account(table: Table) -> None:
    """Say all that the reader did to the current data."""
    changes = [change for change in table.all_changes if change.effect is not Effect.SET_ASIDE]
    lines = table.summary, *summarise(changes)
    st.markdown("\n".join(f"- {show.safe(line)}" for line in lines))
    judgements(table)
    if table.all_changes:
        with show.folded("The rows and cells that were skipped or changed") as fold:
            if fold.open:
                for line in summarise(changes, most_columns=len(table.schema.columns)):
                    if line not in lines:  # above, its list of columns was cut short
                        show.note(line)
                show.table(table.changes, alt="Skipped and changed cells")


def _encodings(table: Table, choose: Choose) -> None:
    def offer(names: list[str]) -> None:
        with st.container(horizontal=True):
            for name in names:
                with st.container(border=True, width=215, height="stretch"):
                    is_used = name == table.options.encoding
                    controls.action(
                        ENCODINGS.get(name, name),
                        partial(choose, {"encoding": name}),
                        key=f"encoding {name}",
                        type="primary" if is_used else "secondary",
                        icon=":material/check:" if is_used else None,
                        width="stretch",
                    )
                    st.text("\n".join(table.encodings[name][:4]))

    show.say("This file does not say how it stores its letters. Choose the words that read right.")
    names = sorted(table.encodings, key=[*ENCODINGS, *table.encodings].index)
    first = [n for n in names if n in names[:_READINGS_IN_VIEW] or n == table.options.encoding]
    offer(first)
    if others := [name for name in names if name not in first]:
        with show.folded("Other alphabets"):
            offer(others)


def _rows_set_aside(table: Table, choose: Choose) -> None:
    restored, header = table.options.restored_rows, table.options.header_row or 0
    aside = table.set_aside[["row", "was", "why"]].to_numpy().tolist()
    aside.sort(key=lambda found: found[0] < header)  # a lost record matters more than a title

    def offer(rows: list[list[Any]]) -> None:
        for row, cells, why in rows:
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                with st.container(gap=None):
                    st.text(cells)
                    show.note(f"Row {row:,}, {why}")
                restore = partial(choose, {"restored_rows": (*restored, row)})
                controls.action(f"Restore row {row:,}", restore)

    if aside:
        count = sum(c.count for c in table.all_changes if c.effect is Effect.SET_ASIDE)
        show.say(f"{counted(count, 'row')} set aside. Restore any that is a case like the others.")
        offer(aside[:_ROWS_IN_VIEW])
    if more := aside[_ROWS_IN_VIEW:]:
        with show.folded("More rows set aside") as fold:
            if fold.open:
                offer(more[:_MOST_ROWS])
                everything = (*restored, *(row for row, _, _ in aside))
                controls.action("Restore them all", partial(choose, {"restored_rows": everything}))
    if restored:
        with st.container(horizontal=True, vertical_alignment="center"):
            show.say(f"You restored {counted(len(restored), 'row')}.")
            controls.action("Set aside again", partial(choose, {"restored_rows": ()}))


def overrides(guessed: Table) -> None:
    """Offer each guess that applies to this kind of file."""
    guesses = guessed.options
    rows = {0: "No header"} | {row: f"Row {row}" for row in range(1, 51)}
    has_order = guesses.day_first is not None or bool(guessed.ambiguous_dates)
    encodings = {"utf_8": "UTF-8", "utf_16": "UTF-16"} | ENCODINGS
    offers: list[tuple[str, str, Mapping[Any, str], bool]] = [
        ("Sheet", "sheet", {name: name for name in guessed.sheets}, len(guessed.sheets) > 1),
        ("Header", "header_row", rows, guesses.header_row is not None),
        ("Separator", "separator", _SEPARATORS, guesses.separator is not None),
        ("Decimal mark", "decimal", _ANSWERS["decimal"], True),
        ("Encoding", "encoding", encodings, guesses.encoding is not None),
        ("Dates", "day_first", _ANSWERS["day_first"], has_order),
    ]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for label, name, choices, applies in offers:
            if applies:
                also = {"restored_rows": ()} if name == "sheet" else {}
                controls.select(label, name, {None: "Automatic", **choices}, also=also, width=190)
        controls.button("Undo my changes", dict.fromkeys(READING), type="tertiary")
