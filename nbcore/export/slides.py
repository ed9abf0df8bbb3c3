"""The story as a PowerPoint file: a slide for each screen, with the speaker's notes."""

import io
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Inches, Pt

from nbcore.export.slide_charts import INK, add_chart, colour, printable
from nbcore.export.story import Facts, Screen

_WIDTH, _HEIGHT, _MARGIN = 13.333, 7.5, 0.6  # inches
_GREEN, _GREY, _AMBER = "#177A4C", "#47544D", "#8A5200"
_TITLE_ONLY = 5  # among the layouts of python-pptx's template
_LETTERS_A_LINE = 110  # of a remark


def to_pptx(facts: Facts) -> bytes:
    deck: Any = Presentation()
    deck.slide_width, deck.slide_height = Inches(_WIDTH), Inches(_HEIGHT)
    about = deck.core_properties
    about.title, about.comments = printable(facts.plan.study.words.question)[:255], ""
    about.author = about.last_modified_by = "Naive Bayes Explorer"
    about.created = about.modified = datetime.now()
    layout = deck.slide_layouts[_TITLE_ONLY]
    for other in [other for other in deck.slide_layouts if other != layout]:
        deck.slide_layouts.remove(other)  # they are laid out for a narrower slide
    title = layout.placeholders[0]
    title.left, title.top, title.width, title.height = _box(0.3, 0.75)
    for screen in facts.screens():
        _fill(deck.slides.add_slide(layout), screen)
    deck.save(file := io.BytesIO())
    return file.getvalue()


def _fill(slide: Any, screen: Screen) -> None:
    size = 32 if len(screen.title) < 60 else 20
    _write(slide.shapes.title, [(screen.title, _GREEN)], size, is_bold=True)
    size = 22 if len(screen.sentence) < 175 else 17
    _write(slide.shapes.add_textbox(*_box(1.05, 0.9)), [(screen.sentence, INK)], size)
    remarks = [(line, _AMBER) for line in screen.warnings]
    remarks += [(line, _GREY) for line in screen.remarks]
    room = 0.15 + 0.28 * sum(1 + len(line) // _LETTERS_A_LINE for line, _ in remarks)
    frame = add_chart(slide.shapes, screen.picture, _box(2.0, _HEIGHT - 2.35 - min(room, 3)))
    frame._element.nvGraphicFramePr.cNvPr.set("descr", printable(screen.alt))
    if remarks:
        _write(slide.shapes.add_textbox(*_box(_HEIGHT - 0.3 - min(room, 3), room)), remarks, 15)
    slide.notes_slide.notes_text_frame.text = printable("\n".join(screen.notes))


def _box(top: float, height: float) -> tuple[int, int, int, int]:
    return Inches(_MARGIN), Inches(top), Inches(_WIDTH - 2 * _MARGIN), Inches(height)


def _write(shape: Any, lines: Sequence[tuple[str, str]], size: int, is_bold: bool = False) -> None:
    """Give a shape a paragraph for each line, which is a text and its colour."""
    text = shape.text_frame
    text.word_wrap, text.vertical_anchor = True, MSO_ANCHOR.TOP
    for place, (line, paint) in enumerate(lines):
        paragraph = text.add_paragraph() if place else text.paragraphs[0]
        paragraph.alignment, run = PP_ALIGN.LEFT, paragraph.add_run()
        run.text, run.font.size, run.font.bold = printable(line), Pt(size), is_bold
        run.font.color.rgb = colour(paint)
