"""Files that LibreOffice saves go in, and our lists open in it with the same values."""

import csv
import datetime as dt
import io
import os
import shutil
import subprocess
import uuid

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from nbcore.export import ranking, sheets
from nbcore.tables.reader import open_table
from plans import leavers, plan_of
from studies import study_of

# For each language: its number in a cell's format, its money, and how it writes a date.
LANGUAGES = {
    "es": ("C0A", "€", 'd "de" mmmm "de" yyyy'),
    "de": ("407", "€", "d. mmm yyyy"),
    "ru": ("419", "₽", 'd mmmm yyyy "г."'),
}
DATA = pd.DataFrame(
    {
        "id": [f"C{n}" for n in range(12)],
        "gap": [n / 4 - 1.25 for n in range(12)],
        "pay": [1234.5 * n - 2000 for n in range(12)],
        "rate": [0.225 + n / 10 for n in range(12)],
        "day": [dt.datetime(2024, n + 1, 2 * n + 1) for n in range(12)],
        "at": [19.5, 8.25] * 6,
        "ZIP": ["02144", "10001", "08001"] * 4,
        "town": ["Málaga", "Köln", "Тверь"] * 4,
    }
)
AS_SHOWN = "csv:Text - txt - csv (StarCalc):59,34,76,1,,0,false,true,true"


@pytest.fixture(scope="module")
def saved():
    return ranking.to_saved(plan_of(study_of(leavers(), "left", "mixed")))


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    """Has LibreOffice save some files, given by name, in another format."""
    if not (program := shutil.which("soffice")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("LibreOffice is not installed.")
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def converted(files, to, *options):
        folder = tmp_path_factory.mktemp("files")
        for name, data in files.items():
            (folder / name).write_bytes(data)
        command = [program, profile, "--headless", *options, "--convert-to", to, "--outdir", "out"]
        subprocess.run([*command, *files], cwd=folder, check=True, capture_output=True, timeout=300)
        made = {path.name: path.read_bytes() for path in (folder / "out").iterdir()}
        assert len(made) == len(files)
        return made

    return converted


def workbook(language):
    code, money, day = LANGUAGES[language]
    forms = ["", "0.00", f'#,##0.00"\u00a0{money}"', "0.0%", day, "hh:mm", "00000", ""]
    stored = DATA.assign(at=DATA["at"] / 24, ZIP=DATA["ZIP"].astype(int))
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, DATA.columns)
        for place, (form, name) in enumerate(zip(forms, DATA, strict=True)):
            is_foreign = form and name != "ZIP"
            style = book.add_format({"num_format": f"[$-{code}]{form}" if is_foreign else form})
            sheet.write_column(1, place, stored[name].tolist(), style)
    return file.getvalue()


@pytest.fixture(scope="module")
def files(convert):
    books = {f"{language}.xlsx": workbook(language) for language in LANGUAGES}
    return convert(books, AS_SHOWN) | convert(books, "ods") | convert(books, "xlsx")


def listed(data, saved):
    return ranking.rank_new(saved, open_table(data, "file", schema=saved.schema))


def assert_is_the_data(data, name):
    table = open_table(data, name)
    frame = table.frame[DATA.columns].set_index("id").loc[DATA["id"]].reset_index()
    frame["rate"] /= 100 if table.schema.columns[list(table.frame).index("rate")].unit else 1
    pd.testing.assert_frame_equal(frame.astype(DATA.dtypes), DATA, obj=name)


def test_what_it_saves_in_spanish_german_and_russian_goes_in(files):
    assert "-2.000,00\u00a0€;22,5%;1 de enero de 2024" in files["es.csv"].decode()
    for name, data in files.items():
        assert_is_the_data(data, name)
        assert open_table(data, name).schema.currency == LANGUAGES[name[:2]][1]


def test_our_excel_lists_show_the_same_values(files, convert, saved):
    lists = {
        f"{name}.xlsx": sheets.to_excel(listed(data, saved), []) for name, data in files.items()
    }
    for name, data in convert(lists, AS_SHOWN).items():
        assert_is_the_data(data, name)
        rows = csv.DictReader(io.StringIO(data.decode()), delimiter=";")
        first = next(row for row in rows if row["id"] == "C0")
        shown = first["ZIP"], first["rate"].replace(",", "."), first["at"][:5]
        assert shown == ("02144", "22.5%", "19:30"), name


def test_our_csv_lists_open_in_a_spanish_spreadsheet_with_numbers_as_numbers(files, convert, saved):
    whole = b"id;gap\n" + b"".join(b"C%d;%d\n" % (n, n) for n in range(12))
    ranked = {"es.csv": listed(files["es.csv"], saved), "whole.csv": listed(whole, saved)}
    lists = {name: sheets.to_csv(one) for name, one in ranked.items()}
    opened = convert(lists, "xlsx", "--infilter=CSV:59,34,76,1,,3082")
    for name, one in ranked.items():
        back = pd.read_excel(io.BytesIO(opened[name.replace("csv", "xlsx")]), engine="openpyxl")
        figure = next(iter(one.figures))
        assert back[figure].tolist() == pytest.approx(one.frame()[figure].tolist(), abs=1e-9)
        assert back["gap"].tolist() == one.table.frame["gap"].take(one.rows).tolist()


def test_a_workbook_s_csv_list_is_spelled_as_the_workbook_shows_it(saved):
    text = sheets.to_csv(listed(workbook("es"), saved)).decode("utf-8-sig")
    first = next(row for row in csv.DictReader(io.StringIO(text)) if row["id"] == "C0")
    assert (first["ZIP"], first["rate"], first["at"]) == ("02144", "22.5%", "19:30")


def first_row(ranked):
    book = openpyxl.load_workbook(io.BytesIO(sheets.to_excel(ranked, [])))
    return {cells[0].value: cells[1].value for cells in book.active.columns}, book["About"]


def test_a_text_too_long_for_excel_is_cut_with_a_note_and_its_row_stays(saved):
    row, about = first_row(listed(f"note,gap,after\n{'word ' * 8000},1.5,here\n".encode(), saved))
    assert (len(row["note"]), row["gap"], row["after"]) == (32_767, 1.5, "here")
    assert "cut short in 1 cell" in about["A1"].value


def test_parquet_s_odd_columns_and_early_dates_come_back_as_text(saved):
    key = uuid.UUID(int=2**100 + 7)
    odd = {
        "month": pd.period_range("2024-01", periods=1, freq="M"),
        "band": pd.interval_range(0, 1),
    }
    table = pa.table(pd.DataFrame({"gap": [1.5]} | odd))
    more = {
        "key": pa.array([key.bytes], pa.uuid()),
        "raw": [b"\xff\x00"],
        "tags": [["a", "b"]],
        "born": [dt.date(1850, 3, 4)],
        "seen": [dt.datetime(1850, 3, 4, 5, 6)],
    }
    for name, cells in more.items():
        table = table.append_column(name, [cells])
    pq.write_table(table, file := io.BytesIO())
    ranked = listed(file.getvalue(), saved)
    expected = {"month": "2024-01", "band": "(0, 1]", "key": str(key), "raw": "ff00"}
    expected |= {"born": "1850-03-04", "seen": "1850-03-04 05:06:00"}
    in_csv = next(csv.DictReader(io.StringIO(sheets.to_csv(ranked).decode())))
    for row in first_row(ranked)[0], in_csv:
        assert {name: row[name] for name in expected} == expected
