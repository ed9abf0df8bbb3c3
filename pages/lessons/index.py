"""The list of lessons, and the way in for a class."""

import streamlit as st

from pages.ui import course, room, show

with st.container(horizontal=True, vertical_alignment="center", key="lesson-head"):
    show.title("Learn Naive Bayes")
    room.draw()
show.say(
    "Each lesson has something to move, a picture that answers and a question to guess. "
    "The address bar keeps your settings, so you can share any view."
)

lessons, *beside = st.columns([3, 2] if room.address("lessons") else 1, gap="large")
with lessons:
    for pair in zip(course.LESSONS[::2], course.LESSONS[1::2], strict=True):
        for card, lesson in zip(st.columns(2, border=True), pair, strict=True):
            with card:
                st.page_link(lesson.file, label=f"**{lesson.label}**")
                show.note(lesson.about)
    st.page_link("playground.py", label="**Playground**: paint points, and watch the model learn")
for column in beside:
    with column:
        room.invitation("lessons")
