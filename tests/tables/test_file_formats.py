import datetime as dt
import gzip
import io
import struct
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nbcore import InputError, read_table
from nbcore.tables import limits
from nbcore.tables.reader import ReadOptions, open_table, table_from_frame
from nbcore.tables.schema import Role
from nbcore.tables.targets import as_classes, suggest_target

ROWS = [["spend", "churn"], [1.5, "yes"], [2.25, "no"], [30, "no"]]
CLEAN = {"spend": [1.5, 2.25, 30], "churn": ["yes", "no", "no"]}


def xlsx(edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(sheet)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def ods(rows, more=""):
    def cell(value):
        kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="{kind}">{text}</table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    table = f'<table:table table:name="Data">{body}{more}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:spreadsheet>{table}</office:spreadsheet>",
        }
    )


def compound_file(stream_name, stream):
    """The container of xls files and of encrypted workbooks, holding one stream of 4,096 bytes."""
    free, end = 0xFFFFFFFF, 0xFFFFFFFE

    def entry(name, kind, child, start, size):
        fields = (
            name.encode("utf-16-le"),
            2 * len(name) + 2,
            kind,
            1,
            free,
            free,
            child,
            start,
            size,
        )
        return struct.pack("<64sHBB3I36xIQ", *fields)

    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x9I109I", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0, 0, *[free] * 108
    )
    chains = struct.pack("<128I", 0xFFFFFFFD, end, *range(3, 10), end, *[free] * 118)
    directory = entry("Root Entry", 5, 1, end, 0) + entry(stream_name, 2, free, 2, 4096)
    return header + chains + directory.ljust(512, b"\0") + stream.ljust(4096, b"\0")


def xls(rows):
    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def cell(row, column, value):
        place = struct.pack("<3H", row, column, 0)
        if isinstance(value, str):
            return record(0x204, place + struct.pack("<HB", len(value), 0) + value.encode())
        return record(0x203, place + struct.pack("<d", value))

    book, sheet = (record(0x809, struct.pack("<HH12x", 0x600, kind)) for kind in (5, 16))
    book += record(0x85, struct.pack("<IHBB", 40, 0, 4, 0) + b"Data") + record(10)
    sheet += b"".join(
        cell(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row)
    )
    return compound_file("Workbook", book + sheet + record(10))


def parquet(frame):
    frame.to_parquet(file := io.BytesIO())
    return file.getvalue()


ARFF = b"""% A comment
@RELATION shop
@attribute 'monthly spend' numeric
@attribute phone { none, 'land line', yes}
@attribute size {1,2,3}
@DATA
1.5, none, 1
% Another
?,'land line',2
{0 4, 2 3}
"""


@pytest.mark.parametrize(
    "data",
    [xlsx(Data=ROWS), xls(ROWS), ods(ROWS), parquet(pd.DataFrame(CLEAN))],
    ids=["xlsx", "xls", "ods", "parquet"],
)
def test_each_format_gives_the_same_table(data):
    assert read_table(io.BytesIO(data)).to_dict("list") == CLEAN


def test_arff_with_quotes_comments_and_sparse_rows():
    table = open_table(ARFF, "file")
    assert table.frame["monthly spend"].fillna(-1).tolist() == [1.5, -1, 4]
    assert table.frame["phone"].tolist() == ["none", "land line", "none"]
    assert table.schema.roles["size"] is Role.CATEGORY


@pytest.mark.parametrize(
    "header",
    [
        "kind\tspend\tsize\nd\tc\td\nclass\t\t\n",
        "cD#kind\tC#spend\tD#size\n",
        "cD#kind\tspend\tD#size\n",
    ],
)
def test_orange_headers_give_types_and_the_target(header):
    table = open_table((header + "a\t1.5\t1\nb\t2.5\t2\na\t4\t3\n").encode(), "file")
    assert table.frame.to_dict("list") == {
        "kind": ["a", "b", "a"],
        "spend": [1.5, 2.5, 4],
        "size": ["1", "2", "3"],
    }
    assert suggest_target(table) == "kind"


def test_the_sheet_with_the_table_is_chosen_over_a_longer_description():
    about = [[f"field {n}", "What this field means, in a sentence"] for n in range(20)]
    data = xlsx(Description=about, Blank=[], Customers=ROWS)
    table = open_table(data, "file")
    assert (table.options.sheet, table.sheets) == (
        "Customers",
        ("Description", "Blank", "Customers"),
    )
    assert len(open_table(data, "file", ReadOptions(sheet="Description")).frame) == 20
    with pytest.raises(InputError, match="Choose one of: Description, Blank, Customers"):
        open_table(data, "file", ReadOptions(sheet="Orders"))


def test_a_workbooks_own_numbers_dates_and_errors():
    day = dt.datetime(2024, 2, 1, 9, 30)
    rows = [[], [None, "amount", "when", "ok", "code"]]
    rows += [[None, amount, day, amount == 7, "007"] for amount in (1.234, "2,5", "#DIV/0!", 7)]
    table = open_table(xlsx(Data=rows), "file")
    assert table.frame["amount"].fillna(-1).tolist() == [1.234, 2.5, -1, 7]
    assert table.frame.iloc[3].tolist() == [7, day, "TRUE", "007"]
    assert table.original["amount"].tolist() == [1.234, "2,5", "#DIV/0!", 7]
    assert (table.options.header_row, table.changes["row"].tolist()) == (2, [5])


def test_a_csv_that_excel_left_in_one_column_is_split():
    data = xlsx(Data=[[f"{spend},{churn}"] for spend, churn in ROWS])
    assert read_table(io.BytesIO(data)).to_dict("list") == CLEAN


def test_a_merged_cell_holds_for_all_its_rows():
    rows = [["area", "spend"], ["North", 1.5], [None, 2], ["South", 3], [None, 4]]
    frame = read_table(io.BytesIO(xlsx(lambda sheet: sheet.merge_cells("A2:A3"), Data=rows)))
    assert frame["area"].tolist()[:3] == ["North", "North", "South"]
    assert pd.isna(frame["area"][3])


def test_a_frame_of_any_types_becomes_a_table():
    frame = pd.DataFrame(
        {
            0: pd.array([2**60 + 1, None, 2**60 + 3], "Int64"),
            "ok": [True, False, True],
            "when": pd.date_range("2024-01-01", periods=3, tz="Europe/Madrid"),
            "size": pd.Categorical([1, 2, 1]),
            "spend": pd.array([1.5, None, 3], "Float32"),
        },
        index=[7, 8, 9],
    )
    table = table_from_frame(frame, "frame")
    assert table.frame.loc[0].tolist() == [
        str(2**60 + 1),
        "True",
        pd.Timestamp("2024-01-01"),
        "1",
        1.5,
    ]
    assert list(table.schema.roles.values())[1:] == [Role.FLAG, Role.DATE, Role.FLAG, Role.NUMBER]


def far_cell(sheet):
    sheet["XFD1048576"] = 1


FAR_ROWS = (
    '<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
    'table:number-columns-repeated="1000" office:value-type="float" office:value="1"/>'
    "</table:table-row>"
)
REFUSED = [
    (b"", "empty"),
    (b" \n,,\n", "empty"),
    (b"spend,churn\n", "no rows"),
    (b"a,b,c\n1,2,3\n4,5,6\n7,8", "cut off"),
    (b'a,b\n1,"one"\n2,"tw', "cut off"),
    (("a,b\n" + "1,Где мой заказ\n" * 50).encode()[:-2], "cut off"),
    (ARFF + b"2.5,ye", "cut off"),
    (xlsx(Data=ROWS)[:2000], "cut off"),
    (xls(ROWS)[:900], "cut off"),
    (parquet(pd.DataFrame(CLEAN))[:-20], "cut off"),
    (compound_file("EncryptedPackage", b""), "password"),
    (np.random.default_rng(0).bytes(5000), "binary"),
    (bytes(5000), "binary"),
    (b"%PDF-1.7 ...", "PDF"),
    (b'[{"a": 1}]', "JSON"),
    (gzip.compress(b"a,b\n1,2\n"), "Unpack"),
    (zipped({"table.csv": "a,b\n1,2\n"}), "Unpack"),
    (b"a,b\n" + b"1,2\n" * (limits.MAX_ROWS + 1000), "2,001,000 rows, over the limit"),
    (b"1," * limits.MAX_COLUMNS + b"1\n", "2,001 columns, over the limit"),
    (parquet(pd.DataFrame({"a": np.zeros(limits.MAX_ROWS + 1, bool)})), "rows, over the limit"),
    (xlsx(far_cell, Data=ROWS), "row 1,048,576 and column 16,384"),
    (ods(ROWS, FAR_ROWS), "row 1,000,004 and column 1,000"),
]


@pytest.mark.parametrize(("data", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        open_table(data, "file")


def test_a_file_over_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="200 MB"):
        read_table(tmp_path / "big.csv")


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(InputError, match="unpacks to"):
        open_table(xlsx(Data=ROWS), "file")


def test_formatting_far_from_the_table_does_not_count_as_cells():
    def format_far_cell(sheet):
        sheet["XFD1048576"].number_format = "0.00"

    assert read_table(io.BytesIO(xlsx(format_far_cell, Data=ROWS))).to_dict("list") == CLEAN


def test_a_table_at_the_column_limit_is_read():
    frame = pd.DataFrame(np.eye(3, limits.MAX_COLUMNS)).add_prefix("c")
    assert open_table(frame.to_csv(index=False).encode(), "file").frame.shape == frame.shape


def column_in_workbook(cells):
    return open_table(xlsx(Sheet=[["n", "value"], *map(list, enumerate(cells))]), "file")


def test_durations_of_a_day_or_more_are_hours():
    cells = [dt.timedelta(hours=hours) for hours in (20, 24.5, 130)]
    assert column_in_workbook(cells).frame["value"].tolist() == [20, 24.5, 130]


def test_one_typed_percentage_among_stored_ones_above_100():
    assert column_in_workbook([0.95, "110%", 0.8, 1.02]).frame["value"].tolist() == [
        95,
        110,
        80,
        102,
    ]


def test_dates_that_a_spreadsheet_half_converted_are_put_right_and_listed():
    days = pd.date_range("2024-03-05", "2024-03-20")
    cells = [dt.date(2024, d.day, 3) if d.day <= 12 else f"{d:%d/%m/%Y}" for d in days]
    table = column_in_workbook(cells)
    assert table.frame["value"].tolist() == days.tolist()
    assert table.changes["now"].tolist() == days[:8].astype("str").tolist()


def test_stored_dates_beside_typed_ones_otherwise_stay():
    days = pd.date_range("2024-03-05", "2024-03-25")
    cells = [f"{d:%d/%m/%Y}" if d.day > 13 else d.date() for d in days]
    assert column_in_workbook(cells).frame["value"].tolist() == days.tolist()


@pytest.mark.parametrize(
    ("name", "other", "rows"), [("Customer Info", "Sheet2", 2), ("Data", "Lookups", 400)]
)
def test_a_sheet_s_name_and_size_both_count(name, other, rows):
    sheets = {name: ROWS + ROWS[1:] * 60, other: [["zip", "town"], *[[1, "a"]] * rows]}
    assert open_table(xlsx(**sheets), "file").options.sheet == name


def test_binary_ids_in_parquet():
    ids = [bytes([200 + n] * 16) for n in range(20)]
    data = pd.DataFrame({"id": ids, "y": [0, 1] * 10}).to_parquet()
    assert open_table(data, "file").schema.roles["id"] is Role.IDENTIFIER


@pytest.mark.parametrize(
    "text",
    [
        "@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n1,a,{2.5}\n2,b\n{0 3,1 b},{4}",
        "x\ty\tweight\nc\td\tc\n\tclass\tweight\n1\ta\t2.5\n2\tb\t1\n3\tb\t4\n",
    ],
)
def test_declared_row_weights_become_a_number_column(text):
    frame = read_table(io.BytesIO(text.encode()))
    assert frame.to_dict("list") == {"x": [1, 2, 3], "y": ["a", "b", "b"], "weight": [2.5, 1, 4]}
    assert frame.attrs["weight"] == table_from_frame(frame, "frame").declared_weight == "weight"


@pytest.mark.parametrize(
    ("form", "cell"),
    [
        ("dd/MM/yyyy", "01/02/2024"),
        ("MM/dd/yy HH:mm", "'02/01/24 00:00'"),
        ("yy.MM.dd", "24.02.01"),
        ("ddMMyyyy'T'HH", "01022024T00"),
    ],
)
def test_arff_s_date_format_and_labels_count(form, cell):
    head = f'@relation r\n@attribute d date "{form}"\n@attribute k {{Ab,AB,NA}}\n@data\n'
    table = open_table(f"{head}{cell},Ab\n{cell},AB\n?,NA\n".encode(), "file")
    assert table.frame["d"].dropna().tolist() == [pd.Timestamp("2024-02-01")] * 2
    assert as_classes(table.frame["k"]).tolist() == ["Ab", "AB", "NA"]


@pytest.mark.parametrize(
    "header", ["x\tnote\twho\tk\nc\tc\ts\td\n\tmeta\tm\t\n", "C#x\tmC#note\tmS#who\tD#k\n"]
)
def test_orange_s_meta_columns_are_left_out_and_its_tilde_is_missing(header):
    table = open_table(
        f"{header}1.5\t0.5\tAnn\ta\n~\t0.7\tAnn\t~\n2\t0.1\tBo\tb\n".encode(), "file"
    )
    assert [n for n, role in table.schema.roles.items() if role.is_evidence] == ["x", "k"]
    assert (table.frame.count().tolist(), table.misfits) == ([2, 3, 3, 2], ())


def test_parquet_s_far_dates_and_long_decimal_ids():
    days = [dt.datetime(9999, 12, 31), dt.datetime(1500, 1, 5)]
    ids = [Decimal(10**20 + 1), Decimal(10**20 + 2)]
    columns = {"day": days, "id": ids, "pay": [Decimal("1.500"), Decimal("950.000")]}
    pq.write_table(pa.table(columns), file := io.BytesIO(), use_deprecated_int96_timestamps=True)
    frame = open_table(file.getvalue(), "file").frame
    assert frame.to_dict("list") == {"day": days, "id": list(map(str, ids)), "pay": [1.5, 950]}


def test_hidden_rows_and_columns_are_read_and_named():
    def hide(sheet):
        sheet.row_dimensions[3].hidden = sheet.column_dimensions["A"].hidden = True

    table = open_table(xlsx(hide, Other=[], Data=ROWS), "file")
    assert table.frame.to_dict("list") == CLEAN
    assert table.notes[1:] == (
        "1 row hidden in the workbook, and read like the others (row 3).",
        "3 cells in a hidden column, read like the others (in spend).",
    )


@pytest.mark.parametrize("key", ["CP", "Codi"])
def test_a_long_lookup_sheet_loses_to_the_data_under_any_name(key):
    towns = [[key, "Municipi", "Comarca"], *([8000 + n, f"Vila {n}", n % 9] for n in range(3000))]
    clients = [
        ["Edat", "CP", "Import", "Baixa"],
        *([n, 8000 + n % 7, 1.5, n % 2] for n in range(30)),
    ]
    assert open_table(xlsx(Full1=towns, Full2=clients), "file").options.sheet == "Full2"
