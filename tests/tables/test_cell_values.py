import datetime as dt
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore import InputError, read_table
from nbcore.tables.reader import ReadOptions, open_table
from nbcore.tables.schema import Role, Schema


def file_of(separator=",", **columns):
    columns["y"] = ["ab"[n % 2] for n in range(len(next(iter(columns.values()))))]
    return pd.DataFrame(columns).to_csv(index=False, sep=separator).encode()


def opened(cells, separator=",", schema=None, **options):
    return open_table(file_of(separator, x=cells), "file", ReadOptions(**options), schema)


def values(cells, separator=",", **options):
    return [None if pd.isna(v) else v for v in opened(cells, separator, **options).frame["x"]]


@pytest.mark.parametrize(
    ("cells", "expected", "unit"),
    [
        (["1,5", "2,25", "3"], [1.5, 2.25, 3], ""),
        (["1.234,5", "2.000", "7"], [1234.5, 2000, 7], ""),
        (["1,234.5", "2,000", "1,00,000"], [1234.5, 2000, 100_000], ""),
        (["1\u00a0234,5", "2 000", "1'000"], [1234.5, 2000, 1000], ""),
        (["$1,200", "-$5", "$-7", "($30)", "$ (4)"], [1200, -5, -7, -30, -4], "$"),
        (["12,50 €", "3 EUR", "€4"], [12.5, 3, 4], "€"),
        (["12%", "7.5 %", "100%"], [12, 7.5, 100], "%"),
        (["5 kg", "7.5kg", "40 kg"], [5, 7.5, 40], "kg"),
        (["(1.5)", "2.5-", "\u22123", "+4", "１２"], [-1.5, -2.5, -3, 4, 12], ""),
        ([" $   5.50 ", " $ -   ", " $ 1,200.00 "], [5.5, 0, 1200], "$"),
        (["14:30", "9:15 AM", "00:45:00"], [14.5, 9.25, 0.75], "h"),
        (["1e3", "2.5E-2", ".5"], [1000, 0.025, 0.5], ""),
        (["950", "1.500", "12.250"], [950, 1500, 12250], ""),
    ],
)
def test_numbers_as_people_write_them(cells, expected, unit):
    table = opened(cells, ";")
    assert table.frame["x"].tolist() == expected
    assert (table.schema.columns[0].unit, table.questions) == (unit, ())
    assert table.original["x"].tolist() == cells


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=2, max_size=8),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_any_amount_in_any_style_is_read_back(cents, marks):
    cells = [f"{cent / 100:,.2f}".translate(str.maketrans(",.", marks)) for cent in cents]
    assert values(cells, "\t") == [cent / 100 for cent in cents]


def test_other_columns_settle_what_a_mark_means():
    cells = ["1.234", "2.345"]
    assert read_table(io.BytesIO(file_of(";", x=cells, z=["1,5", "2"])))["x"].tolist() == [
        1234,
        2345,
    ]
    assert read_table(io.BytesIO(file_of(";", x=cells, z=["1.5", "2"])))["x"].tolist() == [
        1.234,
        2.345,
    ]
    assert values(cells, ",") == [1.234, 2.345]


def test_a_mark_that_nothing_settles_is_asked_about():
    data = file_of(";", x=["1.234", "2.345"])
    assert open_table(data, "file").ambiguous_numbers == ("x",)
    with pytest.raises(InputError, match=r'"x", 1\.234 in row 2 .*decimal='):
        read_table(io.BytesIO(data))
    assert read_table(io.BytesIO(data), decimal=",")["x"].tolist() == [1234, 2345]


@pytest.mark.parametrize(
    "marker", ["", " ", "?", "n/a", "NA", "None", "-", "#DIV/0!", "NaN", "inf"]
)
def test_markers_among_numbers_are_missing(marker):
    assert values(["1.5", marker, "2.5", "4", "6"]) == [1.5, None, 2.5, 4, 6]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["EU", "NA", "APAC"], "NA"),
        (["Mild", "None", "Severe"], "None"),
        (["yes", "none", "yes"], "none"),
        (["+", "-", "+"], "-"),
        (["male", "NA", "female"], None),
        (["red", "NA", "blue"], None),
        (["True", "None", "False"], None),
        (["EU", "n/a", "APAC"], None),
    ],
)
def test_na_and_none_are_labels_only_where_they_plainly_are(cells, expected):
    assert values(cells * 3)[1] == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["00123", "04567", "10001", "00123"],
        ["12345678901234567891", "12345678901234567892", "12345678901234567893"],
        ["9007199254740993", None, "9007199254740995"],
        ["0", "1", "2", "3+"] * 5,
        ["+34600111222", "+34600111223", "+34600111224"],
        ["1.2.10", "1.3.11", "2.1.10"],
    ],
)
def test_codes_long_ids_and_scales_keep_their_text(cells):
    assert values(cells) == cells


def test_a_few_dirty_cells_become_missing_and_are_listed():
    table = opened([*np.arange(30) + 0.5, "about 7", "12..5"])
    assert table.frame["x"].sum() == 450
    assert table.changes[["row", "column", "was"]].to_numpy().tolist() == [
        [32, "x", "about 7"],
        [33, "x", "12..5"],
    ]


def test_an_amount_in_another_unit_is_not_taken_at_face_value():
    assert values([f"{n} kg" for n in range(30, 50)] + ["300 g"])[-1] is None


def test_spellings_of_one_label_become_the_commonest():
    assert values(["Café", "CAFÉ", " Café ", "Cafe\u0301", "Bar"]) == ["Café"] * 4 + ["Bar"]
    assert values([">50K", ">50K.", ">50K", "<=50K"]) == [">50K"] * 3 + ["<=50K"]
    assert values(["a", "A", "b", "a"]) == ["a", "A", "b", "a"]
    assert values(["Y", "y", "N", "Y"]) == ["Y", "Y", "N", "Y"]


@settings(derandomize=True, max_examples=120, deadline=None)
@given(
    st.dates(dt.date(1950, 1, 1), dt.date(2049, 12, 31)),
    st.sampled_from(
        [
            "%Y-%m-%d",
            "%Y/%m/%d",
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%d.%m.%Y",
            "%d-%m-%y",
            "%d %b %Y",
            "%d-%b-%y",
            "%B %d, %Y",
            "%A, %d %B %Y",
        ]
    ),
    st.sampled_from(["", " %H:%M", " %I:%M:%S %p", " %H:%M:%S+02:00"]),
)
def test_dates_in_their_usual_spellings(day, spelling, clock):
    time = dt.time(15, 4) if clock else dt.time()
    moments = [dt.datetime.combine(d, time) for d in (day, dt.date(2024, 1, 31))]
    assert values([moment.strftime(spelling + clock) for moment in moments]) == moments


def test_dates_written_as_numbers_need_a_name_or_a_choice():
    days = [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-01")]
    assert read_table(io.BytesIO(file_of(order_date=[45322, 45323])))["order_date"].tolist() == days
    assert values([20240131, 20240201], types=(("x", Role.DATE),)) == days
    assert values([45322, 45323]) == [45322, 45323]


def test_where_day_and_month_are_ambiguous_the_user_is_asked():
    cells = ["01/02/2024", "03/04/2024"]
    table = opened(cells)
    assert table.ambiguous_dates == ("x",)
    assert not table.schema.roles["x"].is_evidence
    with pytest.raises(InputError, match=r'"x", 01/02/2024 in row 2 .*day_first'):
        read_table(io.BytesIO(file_of(x=cells)))
    assert values(cells, day_first=True)[0] == pd.Timestamp("2024-02-01")
    assert values(cells, day_first=False)[0] == pd.Timestamp("2024-01-02")


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%m-%d-%y"])
@pytest.mark.parametrize(("name", "count", "step"), [("x", 14, 1), ("x", 6, 3), ("Mes", 9, 1)])
def test_the_first_of_each_month_needs_no_question(form, name, count, step):
    months = pd.date_range("2023-01-01", periods=count, freq=f"{step}MS")
    frame = read_table(io.BytesIO(file_of(**{name: list(months.strftime(form))})))
    assert frame[name].tolist() == months.tolist()


def test_twelve_months_of_one_year_may_be_twelve_days():
    assert opened([f"01/{n:02}/2024" for n in range(1, 13)]).ambiguous_dates == ("x",)


def test_another_column_settles_day_and_month():
    data = file_of(x=["01/02/2024", "03/04/2024"], z=["01/31/2024", "02/01/2024"])
    assert read_table(io.BytesIO(data))["x"][0] == pd.Timestamp("2024-01-02")


def test_an_impossible_date_is_missing():
    assert values([f"2024-02-{day}" for day in range(10, 31)])[-2:] == [
        pd.Timestamp("2024-02-29"),
        None,
    ]


def test_types_can_be_chosen_and_travel_with_the_frame():
    data = file_of(id=[7, 8, 9], size=[1, 2, 3], code=["007", "010", "x"])
    frame = read_table(io.BytesIO(data), types={"size": "category", "code": "number"})
    assert frame["size"].cat.categories.tolist() == ["1", "2", "3"]
    assert frame["code"].tolist()[:2] == [7, 10]
    assert frame.attrs["roles"] == {"id": "identifier", "size": "category", "code": "number"}
    assert frame["id"].dtype == np.int64
    with pytest.raises(InputError, match='no column "sise"'):
        read_table(io.BytesIO(data), types={"sise": "category"})


@pytest.fixture
def trained():
    data = file_of(
        ";",
        Spend=["1.234,5", "20", "7,25"],
        Joined=["31/01/2024", "02/03/2024", "04/03/2024"],
        Area=["NA", "EU", "EU"],
        Zip=["01234", "10001", "10001"],
        Member=[0, 1, 1],
    )
    saved = json.dumps(open_table(data, "training").schema.to_dict())
    assert "01234" not in saved
    return Schema.from_dict(json.loads(saved))


def test_one_new_row_is_read_like_the_training_data(trained):
    data = b" spend ;JOINED;area;zip;member;extra\n1.234;01/02/2024;NA;10001;1;z\n"
    table = open_table(data, "new", schema=trained)
    assert table.frame.iloc[0].to_dict() == {
        "Spend": 1234,
        "Joined": pd.Timestamp("2024-02-01"),
        "Area": "NA",
        "Zip": "10001",
        "Member": 1,
        "extra": "z",
    }
    assert table.original.iloc[0].tolist() == ["1.234", "01/02/2024", "NA", "10001", "1", "z"]


def test_a_new_file_that_plainly_differs_is_read_its_own_way(trained):
    frame = read_table(
        io.BytesIO(b"Spend,Joined\n1.234,01/02/2024\n2.5,01/31/2024\n"), schema=trained
    )
    assert frame.iloc[0].tolist() == [1.234, pd.Timestamp("2024-01-02")]


def test_a_dirty_flag_in_a_new_file_is_missing(trained):
    frame = read_table(io.BytesIO(b"Spend,Member\n5,1\n6,oops\n7,\n"), schema=trained)
    assert frame["Member"].fillna(-1).tolist() == [1, -1, -1]


def test_percentages_follow_the_scale_of_the_training_data():
    assert values(["12%"], schema=opened([0.1, 0.25, 0.5]).schema) == [0.12]


@pytest.mark.parametrize(
    "saved",
    [
        {},
        {"columns": [{"name": "x"}]},
        {"columns": [3]},
        {"columns": [{"name": [], "role": "flag", "reason": ""}]},
    ],
)
def test_a_damaged_schema_gets_a_message(saved):
    with pytest.raises(InputError, match="damaged"):
        Schema.from_dict(saved)
