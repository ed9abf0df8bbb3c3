import pytest

from visitor import plain, upload, visit, widget, words

ROWS = [f"C{n},{n * 37 % 91}.25,{['Sí', 'No'][n % 2]}" for n in range(20)]
TOTAL = sum(n * 37 % 91 + 0.25 for n in range(20))
CLIENTS = "\n".join(["Cliente,Año,Baja", *ROWS, ""])


def test_one_click_restores_a_row_and_another_sets_it_aside_again():
    app = upload(visit("data"), "x.csv", f"{CLIENTS}Acumulado,{TOTAL},\n".encode())
    assert "x.csv has 20 rows" in words(app)
    assert f"Acumulado | {TOTAL}" in [text.value for text in app.text]
    widget(app, "button", "Restore row 22").click().run()
    assert "x.csv has 21 rows" in words(app)
    widget(app, "button", "Set aside again").click().run()
    assert "x.csv has 20 rows" in words(app)


def test_one_click_chooses_the_encoding_whose_words_read_right():
    app = upload(visit("data"), "x.csv", CLIENTS.encode("cp850"))
    assert "Año\nSí" in [text.value for text in app.text]
    widget(app, "button", "DOS Western").click().run()
    assert list(app.dataframe[-1].value) == ["Cliente", "Año", "Baja"]


@pytest.mark.parametrize("page", ["overview", "export"])
def test_no_page_shows_a_figure_while_the_decimal_mark_is_open(page):
    rows = (f"{20 + n}.{n % 9}00;{['Sí', 'No'][n % 2]}" for n in range(40))
    app = upload(visit("data"), "x.csv", "\n".join(["Sueldo;Baja", *rows]).encode())
    app.switch_page(f"{page}.py").run()
    assert len(app.metric) == len(app.dataframe) == 0
    assert "decimal mark in “Sueldo”" in plain(app.warning[0].value)
    widget(app, "button", "Decimal comma: 1.234,5").click().run()
    assert app.metric or app.dataframe


def test_an_outcome_with_one_class_is_refused_and_the_earlier_data_stays():
    app = upload(visit("data"), "good.csv", CLIENTS.encode())
    upload(app, "bad.csv", b"gender,Churn\n" + b"M,No\nF,No\n" * 10)
    assert "“Churn” is “No” in every row" in plain(app.error[0].value)
    assert "good.csv has 20 rows" in words(app)
