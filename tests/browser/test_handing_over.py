"""From an upload to the files that an analyst hands over."""

import openpyxl
from playwright.sync_api import expect

import driver
from plans import leavers


def test_an_upload_becomes_a_list_a_report_and_a_model_that_scores_alone(
    server, new_page, traffic, tmp_path
):
    leavers().rename(columns={"gap": "<b>gap</b>"}).to_csv(data := tmp_path / "a.csv", index=False)
    page = new_page()
    driver.visit(page, f"{server.url}/data")
    driver.upload(page, data)
    driver.go(page, "Export")
    sheet = openpyxl.load_workbook(driver.download(page, "Excel list", tmp_path)).active
    assert [cell.value for cell in sheet[1]][:4] == ["Rank", "id", "Probability", "Decision"]
    assert sheet.max_row == 1001
    report, model = (
        driver.download(page, "Report", tmp_path),
        driver.download(page, "Model", tmp_path),
    )

    reader = new_page(offline=True)
    reader.goto(report.as_uri())
    expect(reader.locator(".js-plotly-plot")).to_have_count(7)
    expect(reader.get_by_role("cell", name="<b>gap</b>")).to_be_visible()
    assert reader.locator("section").first.bounding_box()["height"] < 965  # a Letter page

    colleague = new_page()
    driver.visit(colleague, f"{server.url}/export?score=Saved+model")
    driver.upload(colleague, model)
    expect(
        colleague.get_by_text("model of rows that are marked “yes” under “left”")
    ).to_be_visible()
    driver.upload(colleague, data)
    driver.go(colleague, "Overview")
    driver.go(colleague, "Export")
    expect(colleague.get_by_text("The list ranks 1,000 rows")).to_be_visible()
    assert len(driver.download(colleague, "CSV list", tmp_path).read_bytes().splitlines()) == 1001
    driver.assert_no_traceback(colleague)


def test_a_typed_message_is_coloured_word_by_word(server, page):
    driver.visit(page, f"{server.url}/explain?data=inbox&case=A+new+case")
    page.get_by_label("Message", exact=True).fill("Claim your prize <i>zyzzyva</i>")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("prize▲")).to_be_visible()
    unknown = page.locator("span", has_text="<i>zyzzyva</i>").last
    expect(unknown).to_have_css("text-decoration-style", "dotted")


def test_an_example_cost_stays_empty_until_it_is_typed(server, page, tmp_path):
    leavers().to_csv(data := tmp_path / "a.csv", index=False)
    driver.visit(page, f"{server.url}/data")
    driver.upload(page, data)
    driver.go(page, "Decide")
    page.get_by_label("Acting costs (€)").fill("7")
    page.keyboard.press("Enter")
    driver.settle(page)
    page.get_by_test_id("stMain").get_by_test_id("stPopoverButton").click()
    driver.settle(page)
    page.keyboard.press("Escape")
    driver.settle(page)
    expect(page.get_by_label("Rows a month")).to_have_value("")
    expect(page.get_by_text("of 1,000 rows a month")).to_be_visible()
    expect(page.get_by_text("Not yet entered: what a missed case loses,")).to_be_visible()
