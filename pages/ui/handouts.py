"""The story's facts for the data in use, and the files that are made from them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from nbcore.decision.plan import Plan
from nbcore.export import report, slides
from nbcore.export.story import Facts
from pages.ui import files, race, sources, state
from pages.ui.cache import cached


def facts(plan: Plan) -> Facts:
    source = sources.current()
    credit = source.sample.credit if source.sample else ""
    vouched = state.project().known_beforehand
    return Facts(plan, source.title, credit, vouched, _remembered, race.deferred(plan.study))


def offer_slides(plan: Plan, label: str, **more: Any) -> None:
    _offer(plan, label, "story.pptx", slides.to_pptx, **more)


def offer_report(plan: Plan, label: str, **more: Any) -> None:
    _offer(plan, label, "report.html", report.to_html, **more)


def _offer(
    plan: Plan, label: str, ending: str, write: Callable[[Facts], bytes | str], **more: Any
) -> None:
    known, asked = facts(plan), st.session_state.setdefault("handouts asked for", set())
    name = f"{files.stem(known.source)}-{ending}"
    files.offer(label, name, lambda: write(known), on_click=lambda: asked.add(label), **more)
    if label in asked:  # the download waits for the rivals too, but only a page can show progress
        asked.remove(label)
        race.deferred(plan.study)()


def _remembered(work: Callable[..., Any], *arguments: Any) -> Any:
    return cached("Preparing the story", entries=8)(work)(*arguments)
