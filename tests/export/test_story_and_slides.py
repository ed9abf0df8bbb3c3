import io
import os
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from markupsafe import escape
from PIL import Image
from pptx import Presentation

from nbcore.charts.base import COLOURS
from nbcore.evaluation.phrasing import Phrasing
from nbcore.export import report, slides, story
from nbcore.own_words import OwnWords
from plans import leavers, plan_of
from studies import study_of

JARGON = re.compile(r"(?i)\b(alpha|AUC|ROC|log.?(odds|loss)|prior|fold|calibrat\w+|threshold)s?\b")


def facts_of(data, variant="auto", **own):
    study = study_of(data, "left", variant)
    words = Phrasing.of(study.problem, study.positive, own=OwnWords(**own))
    return story.Facts(plan_of(replace(study, words=words)), "members.csv")


def shown(screen):
    texts = screen.title, screen.sentence, *screen.remarks, *screen.warnings
    return " ".join([*texts, *re.findall(r"'([^']*)'", str(screen.picture.to_plotly_json()))])


@pytest.fixture(scope="module")
def facts():
    columns, classes = (("gap", "Days away"), ("gap again", "Weeks away")), (("yes", "Leaver"),)
    own = {"row": "member", "outcome": "quits", "action": "a gift"}
    return facts_of(leavers(), "mixed", columns=columns, classes=classes, **own)


@pytest.fixture(scope="module")
def deck(facts):
    return slides.to_pptx(facts)


def test_every_screen_speaks_the_users_words_and_no_jargon(facts):
    screens = facts.screens()
    assert screens[0].title == "Which members quit?"
    assert "Leaver" in shown(screens[0])
    assert "away" in screens[1].sentence
    assert "for a gift" in screens[4].sentence
    for screen in screens:
        assert "member" in shown(screen)
        assert not JARGON.search(shown(screen))
        assert not re.search(r"\bgap\b|“yes”", shown(screen))


def test_the_story_owns_up_when_a_rival_is_better():
    x, y = np.random.default_rng(0).uniform(-1, 1, (2, 500))
    data = pd.DataFrame({"x": x, "y": y, "left": np.where(x * y > 0, "yes", "no")})
    assert "does better than this model" in story.trust(facts_of(data, "gaussian")).sentence


def test_every_screen_says_so_when_the_model_is_no_good():
    screens = facts_of(leavers(400, signal=0)).screens()
    assert all(story.NO_GOOD in screen.warnings for screen in screens)
    assert screens[1].sentence.startswith("Nothing here")


def test_a_leak_is_warned_of_on_every_screen():
    data = leavers(300)
    screens = facts_of(data.assign(refund=data["gap"] + 50 * (data["left"] == "yes"))).screens()
    assert all("read from “refund”" in shown(screen) for screen in screens)


def test_the_slides_and_the_report_say_what_the_screens_say(facts, deck):
    page, made = report.to_html(facts), Presentation(io.BytesIO(deck)).slides
    for screen, slide in zip(facts.screens(), made, strict=True):
        texts = [shape.text_frame.text for shape in slide.shapes if shape.has_text_frame]
        assert texts[:2] == [screen.title, screen.sentence]
        assert screen.sentence in slide.notes_slide.notes_text_frame.text
        assert sum(shape.has_chart for shape in slide.shapes) == 1
        assert escape(screen.sentence) in page
    sizes = next(shape.chart for shape in made[0].shapes if shape.has_chart).plots[0]
    counts = leavers()["left"].value_counts().rename({"yes": "Leaver"}).to_dict()
    assert dict(zip(sizes.categories, sizes.series[0].values, strict=True)) == counts


def test_a_users_text_stays_text_in_the_slides_and_their_workbooks():
    names = {"yes": "=cmd|calc", "no": "http://a.example/<b>&\x0b"}
    facts = facts_of(leavers(200).replace(names), "gaussian", row="<i>\x01")
    made = Presentation(io.BytesIO(slides.to_pptx(facts))).slides
    charts = [shape.chart for slide in made for shape in slide.shapes if shape.has_chart]
    books = (io.BytesIO(chart.part.chart_workbook.xlsx_part.blob) for chart in charts[:2])
    cells = [cell for book in books for row in openpyxl.load_workbook(book).active for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert "\u2060=cmd|calc" in {cell.value for cell in cells}


def test_libreoffice_draws_every_slide(facts, deck, tmp_path):
    if not all(map(shutil.which, ("soffice", "pdftoppm", "pdftotext"))):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install LibreOffice and poppler.")
    (tmp_path / "story.pptx").write_bytes(deck)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    for command in (
        ["soffice", profile, "--headless", "--convert-to", "pdf", "story.pptx"],
        ["pdftoppm", "-r", "60", "-png", "story.pdf", "slide"],
        ["pdftotext", "story.pdf"],
    ):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    pages = (tmp_path / "story.txt").read_text(encoding="utf-8").split("\f")[:-1]
    for screen, page in zip(facts.screens(), pages, strict=True):
        assert screen.sentence in " ".join(page.split())
    for number in 1, 2, 4, 5:  # these have series in both of the first two colours
        pixels = np.array(Image.open(tmp_path / f"slide-{number}.png").convert("RGB"), int)
        for colour in COLOURS[:2]:
            is_near = np.abs(pixels - list(bytes.fromhex(colour[1:]))).sum(axis=2) < 150
            assert is_near.sum() > 40, (number, colour)
