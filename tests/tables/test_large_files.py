"""Large files take shortcuts. Each must notice the one cell that it does not hold for."""

import csv
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore import read_table
from nbcore.progress import Abandoned, Job, tracked
from nbcore.tables.cells.missing import MARKERS, without_markers
from nbcore.tables.formats.quotes import survey
from nbcore.tables.grid import distinct_cells
from nbcore.tables.reader import open_table
from nbcore.tables.schema import columns

ROWS, ODD = 150_000, 149_000
CELLS = st.lists(
    st.none() | st.sampled_from(sorted(MARKERS)) | st.text("aN/ \t\u00a0é", max_size=4)
)


@pytest.fixture(scope="module")
def customers():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": np.char.add("C", np.arange(ROWS).astype(str)),
            "region": random.choice(["North", "South", "Far East, islands"], ROWS),
            "spend": random.lognormal(5, 1, ROWS).round(2),
            "churn": random.choice(["yes", "no"], ROWS),
        }
    )


def in_chunks(cells, cut):
    whole = pa.array(["padding", *cells], pa.string())[1:]
    return pa.chunked_array([whole[:cut], whole[cut:]])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"lineterminator": "\r\n", "encoding": "utf-8-sig"},
        {"lineterminator": "\r"},
        {"lineterminator": "\r\n", "quoting": csv.QUOTE_ALL},
        {"encoding": "utf-16", "sep": "\t"},
    ],
)
def test_a_large_file_from_disk_however_it_was_saved(customers, tmp_path, options):
    customers.to_csv(path := tmp_path / "large.csv", index=False, **options)
    assert path.stat().st_size > 2**22
    frame = read_table(path)
    path.write_bytes(b"")  # nothing may still lean on the file
    assert frame.astype(customers.dtypes).equals(customers)


@pytest.mark.parametrize(
    ("column", "written", "read"),
    [
        ("region", "Nowra", "Nowra"),  # as long as North, with the same first letter
        ("region", "NORTH", "North"),
        ("region", "Málaga", "Málaga"),
        ("churn", "n/a", None),
        ("id", "N/A", None),
        ("id", "C7b\u00a0", "C7b"),
    ],
)
def test_one_odd_cell_near_the_end(customers, column, written, read):
    changed = customers.copy()
    changed.loc[ODD, column] = written
    values = open_table(changed.to_csv(index=False).encode(), "file").frame[column]
    assert pd.isna(values[ODD]) if read is None else values[ODD] == read
    assert values.drop(ODD).tolist() == customers[column].drop(ODD).tolist()


@pytest.mark.parametrize("line", ["  , ,,", "\u00a0,,,", "id,region,spend,churn"])
def test_one_row_near_the_end_that_is_no_data(customers, line):
    lines = customers.to_csv(index=False).splitlines()
    lines.insert(ODD, line)
    table = open_table("\r\n".join(lines).encode(), "file")
    assert (len(table.frame), table.changes["row"].tolist()) == (ROWS, [ODD + 1])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(CELLS, st.integers(0, 5))
def test_markers_agree_with_plain_python(cells, cut):
    text = in_chunks(cells, cut)
    trimmed = [(cell or "").strip() for cell in cells]
    assert without_markers(text).to_pylist() == [None if t in MARKERS else t for t in trimmed]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(CELLS.filter(len), CELLS)
def test_distinct_cells_rebuild_their_column(common, late):
    cells = common * (21_000 // len(common)) + late
    distinct, places = distinct_cells(in_chunks(cells, 5_000))
    labels = [*distinct.to_pylist(), None]
    assert [labels[place] for place in places] == cells
    assert len(set(labels)) == len(labels)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(['"', ",", "\n", "a", '"a"', '""']), max_size=8), st.booleans())
def test_the_survey_of_quotes_agrees_with_their_grammar(pieces, is_late):
    end = "".join(pieces) + "\n"
    cell = '(?:(?:"[^"\n]*")+|[^",\n]*)'
    rows = sum(part.count("\n") for part in end.split('"')[::2])
    above = ("a" * (2**18 - 3) + "\n") * is_late  # a block ends among the pieces
    found = survey((above + end).encode(), ",")
    assert found == (rows + is_late, bool(re.fullmatch(f"(?:{cell}[,\n])*", end)))


@pytest.mark.parametrize("rows", [50, 30_000])
def test_reading_reports_its_progress_and_stops_between_columns(customers, monkeypatch, rows):
    data = customers[:rows].to_csv(index=False).encode()
    with tracked(job := Job()):
        open_table(data, "file")
    assert job.done == pytest.approx(1)
    job, shares = Job(), []

    def abandon(column):
        shares.append(job.done)
        job.abandoned = True

    monkeypatch.setattr(columns, "_find", abandon)
    with tracked(job), pytest.raises(Abandoned):
        open_table(data, "file")
    assert shares[0] == pytest.approx(0.5)
