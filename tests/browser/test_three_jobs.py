"""The analyst's, the presenter's and the teacher's jobs, from the first screen to the result."""

import re

import openpyxl
from playwright.sync_api import expect

import driver
import hand
from nbcore.model.recipe import VARIANTS
from nbcore.samples import SAMPLES
from pages.ui.course import LESSONS

JARGON = re.compile(r"AUC|ROC|log.loss|log-odds|posterior|prior|likelihood|calibrat|recall|fold")


def headlines(page):
    return " ".join(page.get_by_test_id("stMain").locator("h1, h2, h4").all_inner_texts())


def test_the_analyst_gets_a_call_list_and_a_summary_in_five_clicks(server, page, tmp_path):
    customers = SAMPLES["customers"].load().head(1500)
    leavers = set(customers["Customer ID"][customers["Churn"] == "Left"])
    customers.loc[1000:, "Churn"] = None
    customers.to_excel(path := tmp_path / "churn.xlsx", index=False, startrow=2)
    driver.visit(page, server.url)
    page.get_by_role("link", name="Use your own spreadsheet").click()
    driver.settle(page)
    driver.upload(page, path)
    page.get_by_role("link", name="Get a ranked list").click()
    driver.settle(page)
    heading, *rows = openpyxl.load_workbook(
        driver.download(page, "Excel list", tmp_path)
    ).active.values
    calls = [dict(zip(heading, row, strict=True)) for row in rows]
    assert sorted(call["Customer ID"] for call in calls) == customers["Customer ID"][1000:].tolist()
    chances = [call["Probability"] for call in calls]
    assert chances == sorted(chances, reverse=True)
    assert all(call["Decision"] == "Act" and call["Reason 1"] for call in calls[:50])
    assert sum(call["Customer ID"] in leavers for call in calls[:50]) > 30
    page.goto(driver.download(page, "Report", tmp_path).as_uri())
    expect(page.locator("section").first).to_contain_text("that the model ranks highest")


def test_the_presenter_answers_five_questions_without_jargon(server, page):
    driver.visit(page, server.url)
    driver.choose(page, "Data set", "MercaFresh orders")
    page.get_by_text("Presentation mode").click()
    driver.settle(page)
    answers = {
        "Overview": r"Which orders are fraud\?",
        "Decide": r"Pick [\d,]+ of 20,000 orders a month.*saves about €[\d,]+.*likely €",
        "Explain": r"chance that this order is fraud is .*raised most by",
        "Compare": r"Too close to call|Use (Naive Bayes|logistic regression)",
    }
    for title, answer in answers.items():
        driver.go(page, title)
        said = headlines(page).replace("\u2060", "")
        assert re.search(answer, said), said
        assert not JARGON.search(said), said


def test_the_teacher_gives_the_lessons_then_tries_each_variant_on_a_file(server, page, tmp_path):
    driver.visit(page, f"{server.url}/{LESSONS[0].path}?present=true")
    for lesson in LESSONS:
        expect(page.get_by_role("heading", level=1)).to_have_text(lesson.label)
        page.get_by_role("button", name="Guess first").click()
        page.get_by_role("button", name="Reveal").click()
        expect(page.get_by_role("button", name="Show me")).to_be_in_viewport(ratio=1)
        expect(page.get_by_test_id("stPlotlyChart")).to_have_count(0)
        driver.assert_no_traceback(page)
        page.get_by_test_id("stPageLink").get_by_text(re.compile("Next|All lessons")).click()
        driver.settle(page)

    flowers = SAMPLES["iris"].load().assign(Bed=["north", "south", "south"] * 50)
    flowers.iloc[::20, 0] = None
    flowers.to_csv(path := tmp_path / "class.csv", index=False, na_rep="NA")
    driver.go(page, "Data")
    driver.upload(page, path)
    driver.go(page, "Tune")
    for variant in VARIANTS.values():
        driver.choose(page, "Variant", variant)
        hand.rest(page)
        before = hand.pixels(page)
        page.get_by_role("slider").press("ArrowRight")
        hand.rest(page)
        driver.assert_no_traceback(page)
        assert hand.pixels(page) != before, variant
