"""A value means the same in a later file as it did in training."""

import io
import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore import NaiveBayes, read_table
from nbcore.tables.reader import open_table, table_from_frame
from nbcore.tables.schema import Schema
from nbcore.tables.table import Misfit

# Each list holds spellings that one column may mix, with {} for a number from 10 to 59.
SPELLINGS = [
    ["{}:00", "1:09:{}", "0:{}:30"],
    ["21/06/{}", "03/04/{}", "13/03/85", "13/03/1941", "04/13/2020"],
    ["{} kg", "{},5 kg", "{}0 g", "{}"],
    ["{}%", "0.{}", "{}.5%", "{}"],
    ["1{}0", "9{}", "1.{}6", "1,{}6"],
    ["{}.500", "{},5", "{}.25", "1.234,{} €"],
    ["021{}", "100{}", "{}"],
    ["Sí", "Si", "SI", "No", "no", "S", "NA"],
    ["a", "A", "m", "M", "None", "-"],
    ["x", "", "✓", "-"],
    ["{}{}{}", "C{}{}", "{}.0"],
    ["{} de listopad 2024", "3 lis 20{}", "5 siječanj 20{}"],
]


def csv_of(columns, separator=";"):
    return pd.DataFrame(columns).to_csv(index=False, sep=separator).encode()


def trained(data):
    table = open_table(data, "training")
    return table, Schema.from_dict(json.loads(json.dumps(table.schema.to_dict())))


def later(training, cells, name="x"):
    schema = trained(csv_of({name: training, "y": ["a"] * len(training)}))[1]
    return open_table(csv_of({name: cells, "y": ["a"] * len(cells)}), "later", schema=schema)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(SPELLINGS), min_size=1, max_size=3), st.integers(0, 10**6))
def test_any_row_reads_the_same_alone_as_it_did_in_training(spellings, seed):
    random, rows = np.random.default_rng(seed), 24
    columns = {"row": [f"R{row}" for row in range(rows)]}
    for place, forms in enumerate(spellings):
        chosen = random.choice(forms, rows, p=random.dirichlet([0.4] * len(forms)))
        columns[f"c{place}"] = [form.format(*random.integers(10, 60, 3)) for form in chosen]
    table, schema = trained(csv_of(columns, separator := random.choice([*";,\t"])))
    settled = [name for name in table.frame if name not in table.ambiguous_numbers]
    assert len(table.frame) == rows
    for row in random.choice(rows, 4):
        alone = open_table(csv_of(table.original.iloc[[row]], separator), "later", schema=schema)
        first, again = (
            [None if pd.isna(value) else value for value in cells[settled]]
            for cells in (table.frame.iloc[row], alone.frame.iloc[0])
        )
        assert again == first


@pytest.mark.parametrize(
    ("training", "cell", "value"),
    [
        (["35:00", "1:09:30", "40:00"], "1:09:30", 69.5),
        (["35:00", "1:09:30", "40:00"], "12:30", 12.5),
        (["0:35:10", "1:09:30"], "45:00", 0.75),
        (["21/06/37", "13/03/55", "13/03/85"], "21/06/37", pd.Timestamp("1937-06-21")),
        (["1941-06-21", "1985-03-13"], "21/06/37", pd.Timestamp("1937-06-21")),
        (["57%", "65%", "80%"], "0.6", 60),
        (["5 kg", "7 kg"], "6 kilogramos", 6),
        (["5 €", "7 €"], "EUR 6", 6),
        (["950", "1200", "1840"], "1.506", 1506),
        (["02134", "10001", "08001"] * 2, "2134", "02134"),
        (["Sí", "Sí", "SI", "No"], "SI", "Sí"),
    ],
)
def test_what_was_guessed_in_training_is_applied(training, cell, value):
    assert later(training, [cell]).frame["x"].tolist() == [value]


@pytest.mark.parametrize(
    ("name", "training", "cell"),
    [("x", ["5 kg", "7 kg"], "500 g"), ("Mass (kg)", ["5", "7"], "500 g"), ("x", ["5 €"], "$5")],
)
def test_a_value_that_does_not_fit_is_missing_and_named(name, training, cell):
    table = later(training, [cell, cell], name)
    assert (table.frame[name].count(), table.misfits) == (0, (Misfit(name, 2, cell),))


def test_a_workbook_and_its_csv_give_the_same_values_either_way():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for place, code in enumerate(["00000", "0%"]):
            sheet.set_column(place, place, None, book.add_format({"num_format": code}))
        for place, row in enumerate([["ZIP", "rate"], *[[2134, 0.12], [10001, 1.25]] * 2]):
            sheet.write_row(place, 0, row)
    files = file.getvalue(), b"ZIP,rate\n" + b"02134,12%\n10001,125%\n" * 2
    for first, second in files, files[::-1]:
        table, schema = trained(first)
        assert open_table(second, "later", schema=schema).frame.equals(table.frame)


def test_the_saved_names_of_a_reading():
    schema = open_table(b"pay;day\n1,5 kg;31/01/24\n2 kg;01/02/24\n", "file").schema
    assert [column["reading"] for column in schema.to_dict()["columns"]] == [
        {"kind": "number", "unit": "kg", "decimal": ","},
        {"kind": "date", "day_first": True},
    ]


def test_a_schema_can_forget_the_labels_of_unused_columns():
    data = csv_of({"doctor": ["Ana Ruiz", "ANA RUIZ", "Li", "Bo"], "y": ["Sí", "Sí", "SI", "No"]})
    schema = open_table(data, "file").schema
    assert "Ruiz" in str(schema.to_dict())
    quiet = schema.quoting_only(["y"])
    assert "ruiz" not in str(quiet.to_dict()).lower()
    assert (quiet.roles, quiet.columns[1]) == (schema.roles, schema.columns[1])


def test_the_schema_of_format_1_still_reads_a_later_file():
    blank = {"reason": "", "unit": "", "decimal": "", "day_first": None, "kept_markers": []}
    blank |= {"is_share": False, "is_ticked": False}
    columns = [
        {"name": "pay", "role": "number", "decimal": ",", "unit": "€"},
        {"name": "rate", "role": "number", "decimal": ",", "is_share": True},
        {"name": "call", "role": "number", "decimal": ",", "unit": "min"},
        {"name": "size", "role": "number", "decimal": ",", "unit": "per week"},
        {"name": "day", "role": "date", "day_first": False},
        {"name": "area", "role": "flag", "kept_markers": ["NA"]},
        {"name": "left", "role": "flag", "is_ticked": True},
    ]
    schema = Schema.from_dict({"columns": [blank | column for column in columns]})
    data = b"pay;rate;call;size;day;area;left\n1.234;12%;1:09:30;3;01/02/2024;NA;\n"
    row = open_table(data, "later", schema=schema).frame.iloc[0].tolist()
    assert row == [1234, 0.12, 69.5, 3, pd.Timestamp("2024-01-02"), "NA", "no"]


@pytest.mark.parametrize("make", [pa.table, pa.record_batch, pl.DataFrame])
def test_polars_and_arrow_tables_are_treated_as_pandas_frames_are(make, shop):
    X, y = shop
    columns = {name: pa.array(cells) for name, cells in X.items()}
    model = NaiveBayes().fit(make(columns), pl.Series(y))
    backwards = make(dict(reversed(columns.items())))
    assert model.predict_proba(backwards) == pytest.approx(NaiveBayes().fit(X, y).predict_proba(X))
    assert table_from_frame(backwards, "").schema.roles == table_from_frame(X, "").schema.roles


@pytest.mark.filterwarnings("ignore::nbcore.tables.reader.ReadingWarning")
@pytest.mark.parametrize(
    "data",
    [
        b"id,zip,left,area,size,pay,at,rate\n"
        + b"".join(
            b"%d,0213%d,%b,%b,%d,%d.5 kg,2024-01-%d,%d%%\n"
            % (n, n % 3, b"x" * (n % 2), [b"NA", b"EU", b"US"][n % 3], n % 4, n, n + 10, n)
            for n in range(20)
        ),
        b"@relation r\n@attribute size real\n@attribute y {hid,hId,null}\n@data\n"
        + b"1,hid\n2,hId\n3,null\n" * 3,
    ],
)
def test_a_frame_that_was_read_gives_the_same_table_again(data):
    frame = read_table(io.BytesIO(data), types={"size": "category"})
    again = table_from_frame(frame, "frame")
    pd.testing.assert_frame_equal(again.frame, frame)
    assert again.schema.roles == open_table(data, "file").schema.roles | {"size": "category"}
