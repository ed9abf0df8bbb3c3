import datetime as dt

import numpy as np
import pandas as pd
import pytest
from babel.dates import format_date
from babel.numbers import format_currency

from nbcore.tables.reader import ReadOptions, open_table
from nbcore.tables.schema import Role
from nbcore.tables.schema.roles import role_of

LOCALES = (
    "ca es de fr it pt_BR nl pl cs hr hu fi sv_SE da ro el tr ru uk bg ja zh ko vi id he hi de_CH"
)
DAYS = [dt.date(2023, month, 2 * month + 1) for month in range(1, 13)]


def column(cells):
    data = pd.DataFrame({"x": cells, "y": "a"}).to_csv(index=False, sep=";").encode()
    table = open_table(data, "file")
    return table.frame["x"].tolist(), table.schema.columns[0]


@pytest.mark.parametrize("locale", LOCALES.split())
def test_dates_in_a_language_s_own_forms(locale):
    for form in "medium", "long", "full":
        cells = [format_date(day, form, locale) for day in DAYS]
        assert column(cells)[0] == list(map(pd.Timestamp, DAYS)), cells[0]


@pytest.mark.parametrize(
    ("locale", "code", "symbol"),
    [
        ("es", "EUR", "€"),
        ("pt_BR", "BRL", "R$"),
        ("pl", "PLN", "zł"),
        ("cs", "CZK", "Kč"),
        ("sv", "SEK", "kr"),
        ("de_CH", "CHF", "CHF"),
        ("nl", "EUR", "€"),
        ("ru", "RUB", "₽"),
        ("bg", "BGN", "лв."),
        ("tr", "TRY", "₺"),
        ("hi", "INR", "₹"),
        ("es_PE", "PEN", "S/"),
        ("he", "ILS", "₪"),
    ],
)
def test_money_in_a_country_s_own_form(locale, code, symbol):
    amounts = [1234567.5, -20.25, 3000]
    values, found = column([format_currency(amount, code, locale=locale) for amount in amounts])
    assert (values, found.currency) == (amounts, symbol)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1 año", "25 años", "3 años"], [1, 25, 3]),
        (["5 кг", "7,5кг"], [5, 7.5]),
        (["1 200 руб.", "90 ₽", "15 руб."], [1200, 90, 15]),
        (["12,- €", "3 k€", "5 €"], [12, 3000, 5]),
        (["١٢٫٥", "٣"], [12.5, 3]),
        (["Top 10", "Top 20", "Top 10"], ["Top 10", "Top 20", "Top 10"]),
        (["PEN001", "PEN002", "PEN013"], ["PEN001", "PEN002", "PEN013"]),
        (["PRO-2001", "PRO-2002", "PRO-2003"], ["PRO-2001", "PRO-2002", "PRO-2003"]),
        (["Sí", "Si", "SI", "S", "No", "N", "Sí", "No"], ["Sí"] * 4 + ["No", "No", "Sí", "No"]),
        (["Málaga", "MALAGA", "Málaga", "Lugo"], ["Málaga"] * 3 + ["Lugo"]),
        (["má", "mà", "Má", "má"], ["má", "mà", "má", "má"]),
        (["мой", "мои", "мой"], ["мой", "мои", "мой"]),
        (["TRUE", "WAHR", "TRUE", "FALSE"], ["TRUE", "TRUE", "TRUE", "FALSE"]),
    ],
)
def test_units_and_labels(cells, values):
    assert column(cells)[0] == values


@pytest.mark.parametrize(
    ("role", "names"),
    [
        (
            Role.CATEGORY,
            ["Codi_barri", "Código postal", "Код района", "Codice comune", "Kod gminy"],
        ),
        (
            Role.CATEGORY,
            ["Ländercode", "Postleitzahl", "Nº de cliente", "Номер отдела", "地区代码"],
        ),
        (Role.NUMBER, ["Número de hijos", "Code size", "COD amount", "Market cap", "Kodak"]),
    ],
)
def test_a_name_says_that_numbers_are_codes(role, names):
    values = np.arange(300) * 7 % 40 + 1
    assert [role_of(pd.Series(values, name=name))[0] for name in names] == [role] * len(names)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, "Región;Año\nLeón;1\nMálaga;2\n") for name in ("cp1252", "mac-roman", "cp850")),
        *((name, "Город;Год\nМосква;1\nТверь;2\n") for name in ("cp1251", "cp866", "koi8-r")),
        ("cp1250", "Město;Rok\nPlzeň;1\nTřebíč;2\n"),
        ("cp1253", "Πόλη;Έτος\nΑθήνα;1\nΠάτρα;2\n"),
        ("cp932", "都市;年\n東京;1\n大阪;2\n"),
    ],
)
def test_the_right_reading_of_an_old_encoding_is_among_those_offered(encoding, text):
    data, first = text.encode(encoding), text.partition(";")[0]
    guessed = open_table(data, "file")
    assert next(iter(guessed.encodings)) == guessed.options.encoding
    right = next(name for name, words in guessed.encodings.items() if words[0] == first)
    chosen = open_table(data, "file", ReadOptions(encoding=right))
    assert chosen.frame.equals(open_table(text.encode(), "file").frame)


def test_unicode_has_no_other_readings():
    assert not open_table("Año\n1\n".encode("utf-16"), "file").encodings
