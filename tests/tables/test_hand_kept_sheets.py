"""Sheets that people fill in by hand: ticks, shorthand, notes and titles."""

import io

import pandas as pd
import pytest

from nbcore import InputError, NaiveBayes, read_table
from nbcore.tables.reader import open_table
from nbcore.tables.schema import Role, Schema
from nbcore.tables.targets import as_classes, suggest_target


def sheet(columns, schema=None):
    frame = pd.DataFrame(columns)
    frame.insert(0, "Spend", [1.5 * row for row in range(len(frame))])
    return open_table(frame.to_csv(index=False).encode(), "sheet", schema=schema)


@pytest.mark.parametrize(
    ("name", "cells"),
    [("Renewed?", ["Yes", "No"] * 10), ("Won", ["x", ""] * 10), ("Tier", ["gold", "tin"] * 10)],
)
@pytest.mark.parametrize(
    "aside",
    [{"Notes": ["call", "angry"] * 10}, {"Extra": ["Count", "Avg", "Max"] + [""] * 17}],
)
def test_notes_beside_the_outcome_are_not_taken_for_the_target(name, cells, aside):
    assert suggest_target(sheet({"Region": [*"abcd"] * 5, name: cells} | aside)) == name


def test_one_of_many_yes_or_no_answers_does_not_beat_the_column_they_describe():
    votes = {f"Vote {n}": ["y", "n", "?", "y"] * 5 for n in range(9)}
    content = pd.DataFrame({"Party": ["red", "blue"] * 10} | votes).to_csv(index=False).encode()
    assert suggest_target(open_table(content, "votes")) == "Party"


def test_y_and_n_join_yes_and_no_and_the_change_is_listed():
    table = sheet({"Paid": ["Yes", "No", "Yes", "No", "Y", "n", "Maybe"]})
    assert table.frame["Paid"].tolist() == ["Yes", "No"] * 3 + ["Maybe"]
    assert table.changes[["was", "now"]].to_numpy().tolist() == [["Y", "Yes"], ["n", "No"]]


def test_n_among_other_codes_is_not_no():
    assert sheet({"Area": ["N", "S", "NO", "Y"] * 2}).frame["Area"].nunique() == 4


def test_a_model_trained_on_yes_and_no_understands_y_and_n():
    model = NaiveBayes().fit(pd.DataFrame({"Paid": ["Yes", "No"] * 10}), ["a", "b"] * 10)
    assert model.predict(pd.DataFrame({"Paid": ["N", "Y"]})).tolist() == ["b", "a"]


@pytest.mark.parametrize(
    ("labels", "classes", "blanks"),
    [
        (["Yes", "No"] * 9 + ["Y", "N", "TBC", "Pending"], ["No", "Yes"], 2),
        (["Yes", "No", "pending"] * 9, ["No", "pending", "Yes"], 0),
        (["open", "shut"] * 9 + ["pending"], ["open", "pending", "shut"], 0),
    ],
)
def test_a_rare_undecided_answer_to_a_yes_or_no_target_is_no_target(labels, classes, blanks):
    found = as_classes(pd.Series(labels))
    assert (found.cat.categories.tolist(), found.isna().sum()) == (classes, blanks)


@pytest.mark.parametrize("tick", ["x", "X", "✓", "✔\ufe0f", "Yes", "y", "TRUE"])
def test_blanks_among_ticks_mean_no(tick):
    table = sheet({"Left": [tick, "", " ", tick, "-"]})
    assert table.frame["Left"].tolist() == ["yes", "no", "no", "yes", "no"]
    assert table.schema.roles["Left"] is Role.FLAG
    assert "3 cells left blank among ticks, read as no (in Left)." in table.notes


@pytest.mark.parametrize("cells", [["x", "x", "x"], ["Spain", "", "Spain"], ["yes", "?", "yes"]])
def test_one_value_that_is_no_tick_beside_blanks_stays_constant(cells):
    assert sheet({"Left": cells}).schema.roles["Left"] is Role.CONSTANT


@pytest.mark.parametrize(
    ("cells", "expected"),
    [(["", ""], ["no", "no"]), (["X"], ["yes"]), (["✓", "No", ""], ["yes", "no", "no"])],
)
def test_ticks_are_read_the_same_way_in_a_second_file(cells, expected):
    saved = Schema.from_dict(sheet({"Left": ["x", "", ""]}).schema.to_dict())
    assert sheet({"Left": cells}, saved).frame["Left"].tolist() == expected


@pytest.mark.parametrize("role", ["number", "count", "date"])
@pytest.mark.parametrize("stray", [b"", b"7,1\n"])
def test_a_type_that_reads_hardly_any_cell_is_refused(role, stray):
    file = io.BytesIO(b"sex,n\n" + b"male,1\nfemale,2\n" * 10 + stray)
    with pytest.raises(InputError, match=f'"sex" cannot have the type {role}'):
        read_table(file, types={"sex": role})


@pytest.mark.parametrize("title", ["Sales report, 2024", "Sales report, north region"])
def test_a_title_with_a_comma_is_not_the_header_of_two_columns(title):
    rows = "".join(f"{row}.5,{'ab'[row % 2]}\n" for row in range(50))
    frame = read_table(io.BytesIO(f"{title}\namount,kind\n{rows}".encode()))
    assert (list(frame), len(frame)) == (["amount", "kind"], 50)


def test_a_dirty_first_row_is_not_taken_for_the_header():
    frame = read_table(io.BytesIO(b"Total spend,kind\ntbc,a\n" + b"1.5,a\n2.5,b\n" * 25))
    assert (list(frame), len(frame)) == (["Total spend", "kind"], 51)


@pytest.mark.parametrize("tick", ["1", "Left", "ja"])
def test_a_1_or_the_column_s_name_among_many_blanks_is_a_tick_in_a_second_file_too(tick):
    table = sheet({"Left": [tick, "", ""] * 6})
    assert table.frame["Left"].tolist() == ["yes", "no", "no"] * 6
    second = sheet({"Left": ["", tick, "0", "TBC"]}, table.schema).frame["Left"]
    assert (second[:3].tolist(), second.isna()[3]) == (["no", "yes", "no"], True)


@pytest.mark.parametrize("dirt", [["unknown", "Unknown", "TBC", "tbc"], ["<5"] * 4])
def test_a_few_recurring_remarks_among_amounts_are_listed(dirt):
    table = sheet({"Dose": [f"{n}.25" for n in range(10, 50)] + dirt * 2})
    assert (table.schema.roles["Dose"], table.frame["Dose"].count()) == (Role.NUMBER, 40)
    assert table.changes["was"].tolist() == dirt * 2


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["366 Kg", "12 kg", "5 KG"], [366, 12, 5]),
        (["AED 46", "AED 7.5", "AED 3"], [46, 7.5, 3]),
        (["$1.2k", "$416M", "$90", "$2bn"], [1_200, 416e6, 90, 2e9]),
        (["5m", "12 m", "7.5m"], [5, 12, 7.5]),
        (["4K", "8K", "4K"], ["4K", "8K", "4K"]),
        (["23:30:00", "25:15:00", "130:00:00"], [23.5, 25.25, 130]),
        (["3:30 p.m.", "12:15 a. m.", "9:00 AM"], [15.5, 0.25, 9]),
        (["35:00", "59:30", "1:09:30"], [35, 59.5, 69.5]),
        (["€1,770", "€1,141", "€2,199"], [1_770, 1_141, 2_199]),
        (["57%", "0.58", "65%"], [57, 58, 65]),
        (["0.7%", "0.58", "1.5%"], [0.7, 0.58, 1.5]),
    ],
)
def test_amounts_as_people_type_them(cells, values):
    assert sheet({"Amount": cells}).frame["Amount"].tolist() == values


@pytest.mark.parametrize(
    ("cells", "years"),
    [
        (["21/06/37", "13/03/55", "13/03/85"], [1937, 1955, 1985]),
        (["21/06/37", "13/03/24"], [2037, 2024]),
    ],
)
def test_two_digit_years_follow_their_neighbours(cells, years):
    assert sheet({"When": cells}).frame["When"].dt.year.tolist() == years


@pytest.mark.parametrize("unit", ["", " €"])
def test_pasted_thousands_with_a_point_are_asked_about(unit):
    text = f"who\tpay\nAna\t46.600{unit}\nLuis\t7.400{unit}\nEva\t39.000{unit}\n".encode()
    with pytest.raises(InputError, match=r"46\.600.* in row 2 can be read in two ways"):
        read_table(io.BytesIO(text))
    assert read_table(io.BytesIO(text), decimal=",")["pay"].tolist() == [46_600, 7_400, 39_000]


def test_a_top_code_among_few_values_is_no_dirt():
    cells = [*map(str, range(50, 90)), *["90+"] * 10] * 6
    assert sheet({"Age": cells}).frame["Age"].tolist() == cells
