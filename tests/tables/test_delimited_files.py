import csv
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore import InputError, read_table
from nbcore.tables.reader import ReadOptions, open_table

ROWS = [
    ["city", "spend", "churn"],
    ["Málaga", "10.5", "yes"],
    ["Lugo", "20.25", "no"],
    ["Málaga", "30", "no"],
    ["Lugo", "4", "yes"],
]
CLEAN = {
    "city": ["Málaga", "Lugo", "Málaga", "Lugo"],
    "spend": [10.5, 20.25, 30, 4],
    "churn": ["yes", "no", "no", "yes"],
}


def written(separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in ROWS)


def opened(text, **options):
    data = text.encode() if isinstance(text, str) else text
    return open_table(data, "file", ReadOptions(**options))


def columns(text, **options):
    return opened(text, **options).frame.to_dict("list")


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " ", "    ", ", ", " ; ", " | "])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_separator_and_line_end(separator, end):
    assert columns(written(separator, end)) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\n" + written(";"),
        "sep=#\n" + written("#"),
        written(end=",\n"),
        written().replace("churn", "churn,"),
        written(end=",\n").replace("churn,", "churn"),
        written().rstrip(),
        written(end="\r\r\n"),
        "# " + written(" "),
        "".join(f'"{line}"\n' for line in written().splitlines()),
        written() + "\n\n,,\n",
        "```csv\n" + written() + "```\n",
        "```\n" + written() + "```",
        "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in ROWS),
        "".join(", ".join(f'"{cell}"' for cell in row) + "\n" for row in ROWS),
        "| " + written(" | ", " |\n| ").removesuffix("| ").replace("\n", "\n|---|--:|---|\n", 1),
    ],
)
def test_the_same_table_however_it_was_saved_or_pasted(text):
    assert columns(text) == CLEAN


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_western_encodings(encoding):
    assert columns(written().encode(encoding)) == CLEAN


@pytest.mark.parametrize(
    "word", ["años", "Köln", "Größe", "Sí", "café", "5 €", "São João", "Århus", "it’s", "à", "Été"]
)
def test_one_western_word_far_down_the_file_is_read(word):
    text = "word,n\n" + "plain,1\n" * 20_000 + f"{word},2\n"
    assert columns(text.encode("cp1252"))["word"][-1] == word


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8"])
@pytest.mark.parametrize("rows", [3, 1000])
@pytest.mark.parametrize("words", [["да", "нет"], ["Москва", "Київ"], ["мужской", "женский"]])
def test_a_cyrillic_column_under_a_latin_header_is_read(words, rows, encoding):
    text = "n;word;churn\n" + "".join(f"{n};{word};yes\n" for n, word in enumerate(words * rows))
    assert columns(text.encode(encoding))["word"] == words * rows


def test_encoding_and_separator_can_be_chosen():
    table = opened("město:n\nPlzeň:1\nBrno:2\n".encode("cp1250"), encoding="cp1250", separator=":")
    assert table.frame["město"].tolist() == ["Plzeň", "Brno"]
    assert (table.options.encoding, table.options.separator) == ("cp1250", ":")


@pytest.mark.parametrize("name", ["table.xlsx", "table", "table.DATA"])
def test_the_extension_does_not_matter(tmp_path, name):
    (tmp_path / name).write_bytes(written(";").encode())
    assert read_table(tmp_path / name).to_dict("list") == CLEAN


def test_semicolons_with_decimal_commas_and_no_header():
    assert list(columns("1,5;2,5\n3,5;4,25\n").values()) == [[1.5, 3.5], [2.5, 4.25]]


def test_one_column_of_decimals_or_of_names_is_not_split():
    assert columns("x\n1,5\n2,5\n3,25\n") == {"x": [1.5, 2.5, 3.25]}
    assert columns("name\nAna Diaz\nJo Smith\n") == {"name": ["Ana Diaz", "Jo Smith"]}


def test_one_column_of_sentences_is_not_split():
    lines = ["Hello there, how are you", "Win a prize now", "See you at five", "Call me back"]
    assert columns("\n".join(["message", *lines])) == {"message": lines}


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_stray_quotes_swallow_no_rows(separator):
    texts = ['"Hello there you', "how are you", 'a screen of 15"', '"Hi" she said', 'the "end']
    text = "label,text\n".replace(",", separator) + "".join(f"ham{separator}{t}\n" for t in texts)
    assert columns(text)["text"] == texts


@pytest.mark.parametrize(
    "cell",
    [
        "two\nlines",
        'say "hi", ok',
        "12 Main St, Apt 4\nSpringfield, IL",
        "a\n\nb",
        "x\n" * 90 + "y",
    ],
)
def test_quoted_cells_keep_separators_quotes_and_line_breaks(cell):
    frame = pd.DataFrame({"n": [5, 3, 8], "note": ["first", cell, "last"], "y": ["a", "b", "a"]})
    assert opened(frame.to_csv(index=False)).original["note"].tolist() == ["first", cell, "last"]


LETTERS = [
    "Dear Sir,\nI want my money back",
    "I paid 1,000 euros\nand got nothing",
    "Hello\nwe paid 1,000 for it",
    "It broke, sadly\nRegards,",
]
SHORT_REVIEWS = ["it was all bad today", "would buy it again", "arrived late but fine"]


@pytest.mark.parametrize("order", [["text", "label"], ["label", "text"]])
@pytest.mark.parametrize("letters", [*([one] for one in LETTERS), [*LETTERS, "Hi,Ann\nThanks,Jo"]])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_letter_with_commas_and_line_breaks_stays_one_row(order, letters, end):
    texts = [*letters, *SHORT_REVIEWS]
    frame = pd.DataFrame({"text": texts, "label": (["good", "bad"] * 4)[: len(texts)]})[order]
    table = opened(frame.to_csv(index=False).replace("\n", end))
    assert table.original.to_dict("list") == frame.to_dict("list")


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
@pytest.mark.parametrize("line", ["ham|{}", "{}|ham", "7|{}|ham", "Ann Lee|2.50|||{}"])
def test_two_stray_quotes_that_happen_to_pair_up_swallow_no_rows(separator, line):
    texts = ["see you there", '"Hello there you', "how are you", 'a screen of 15"', "that is all"]
    names = [cell if cell == "{}" else f"c{n}" for n, cell in enumerate(line.split("|"))]
    lines = ["|".join(names).format("text"), *map(line.format, texts)]
    assert opened("\n".join(lines).replace("|", separator)).original["text"].tolist() == texts


def test_two_ditto_marks_swallow_no_row():
    assert columns('n,shop\n1,Lugo\n2,"\n3,"\n4,Vigo\n')["shop"] == ["Lugo", '"', '"', "Vigo"]


@pytest.mark.parametrize("cell", ['"He said "hi" then, left"', r'"He said \"hi\" then, left"'])
def test_quotes_inside_quotes_that_were_not_doubled(cell):
    table = opened(f"n,note,y\n1,one,a\n2,{cell},b\n3,two,a\n")
    assert table.original["note"][1] == 'He said "hi" then, left'


def test_problems_far_down_the_file_are_handled_like_early_ones():
    lines = [f"{n % 97}.5,plain,{n % 900 + 10000}" for n in range(60_000)]
    lines[50_000:50_004] = [
        'oops,"a, b",01234',
        '1.5,"two\nlines",10001',
        "2.5,short",
        '3.5,"stray,10001',
    ]
    table = opened("amount,note,area\n" + "\n".join(lines) + "\n")
    assert len(table.frame) == 60_000
    assert table.frame["note"][50_000:50_004].tolist() == ["a, b", "two lines", "short", '"stray']
    assert table.frame["amount"].isna().sum() == 1
    assert table.frame["area"][50_000] == "01234"
    assert table.changes.query("was == 'oops'")["row"].tolist() == [50_002]


def test_short_rows_are_kept_and_reported():
    table = opened("a,b,c\n1,2,3\n\n4,5\n6,7,8\n")
    assert table.frame["a"].tolist() == [1, 4, 6]
    assert table.frame["c"].isna().tolist() == [False, True, False]
    assert table.changes["row"].tolist() == [3, 4]


def test_an_unquoted_comma_in_prose_is_put_back():
    text = "n,text,y\n1,good film,a\n2,slow, dull, long,b\n3,fine,a\n4,so so,b\n"
    assert opened(text).original.iloc[1].tolist() == ["2", "slow, dull, long", "b"]


def test_a_row_with_an_extra_cell_is_named_rather_than_shifted():
    with pytest.raises(InputError, match="Row 3 has 4 cells where the table has 3"):
        opened("a,b,c\n1,2,3\n4,5,5,6\n7,8,9\n")


def test_a_header_without_a_cell_for_row_names():
    table = opened('"x" "y"\n"1" 2.5 "a"\n"2" 3.5 "b"\n"3" 1.5 "a"\n')
    assert table.frame["x"].tolist() == [2.5, 3.5, 1.5]


def test_unquoted_decimal_commas_in_a_comma_file_are_refused():
    with pytest.raises(InputError, match="Row 2 has 4 cells where the table has 3"):
        opened("n,price,y\n1,2,5,a\n2,3,75,b\n3,1,25,a\n4,8,5,b\n")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.text('ab ,;"\n\t|é', max_size=8).map("w{}w".format), min_size=3, max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_writes_is_read_back(cells, separator, quoting):
    text = io.StringIO()
    rows = [["n", "text", "size"], *([n, cell, n + 0.5] for n, cell in enumerate(cells))]
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    assert opened(text.getvalue()).original["text"].tolist() == cells


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from([*'a1,,;"\n\n\t .-', "Total", "NA", "01/02/2024", "é", "%"]), max_size=40
    )
)
def test_any_text_gives_a_table_or_a_plain_message(pieces):
    try:
        table = opened("".join(pieces))
    except InputError:
        return
    assert table.frame.shape == table.original.shape
    assert table.frame.columns.is_unique


@pytest.mark.parametrize(
    "text",
    [
        " full name | age \n-----------+-----\n Ann Lee   |  31\n Bo Ray    |  45\n(2 rows)\n",
        "{0}| full name | age |\n{0}| Ann Lee | 31 |\n| Bo Ray | 45 |\n{0}".format("+---+--+\n"),
        "full name    age\nAnn Lee      31\nBo Ray       45\n",
        "full name,age;;;\nAnn Lee,31;;;\nBo Ray,45;;;\n",
        'full name,age\n"""Ann Lee"",31"\nBo Ray,45\n',
        '"full name,age"\n"""Ann Lee"",31"\n"""Bo Ray"",45"\n',
    ],
)
def test_tables_from_a_database_prompt_or_saved_again_by_excel(text):
    assert columns(text) == {"full name": ["Ann Lee", "Bo Ray"], "age": [31, 45]}


def test_numbers_lined_up_with_spaces_before_a_tab_and_a_name():
    text = '18.0   8   307.0  70\t"car one"\n15.0   8   ?      70\t"car two"\n' * 2
    assert opened(text).frame.shape == (4, 5)


@pytest.mark.parametrize(
    ("header", "line"), [("review\n", "{}"), ("review,y\n", "{},good"), ("", "good,{}")]
)
def test_prose_whose_commas_were_never_quoted(header, line):
    texts = [
        "Good price, fast delivery",
        "Too small, sent it back, sadly",
        "Nice colour, fits well",
    ]
    frame = opened(header + "".join(line.format(text) + "\n" for text in texts)).original
    assert frame.shape == (3, line.count(",") + 1)
    assert frame.iloc[:, 0 if header else 1].tolist() == texts


def test_backslashed_quotes_in_a_cell_with_line_breaks():
    text = 'n,text,y\n1,"Fine, thanks",a\n2,"He said \\"no\\"\nand left",b\n3,"Works well",a\n'
    assert opened(text).original["text"][1] == 'He said "no"\nand left'


@pytest.mark.parametrize(
    "text",
    [
        "  5.40  7.10 0\n  1.25  3.50 1\n  2.75  9.00 0\n",
        "Staff list\nFull name, Job title, Home office\n" + "Ann Lee, Head cook, New York\n" * 3,
    ],
)
def test_columns_a_space_apart_are_not_merged(text):
    assert opened(text).frame.shape == (3, 3)


def test_one_column_of_messages_is_not_split_at_their_commas():
    messages = [
        "Hi there, call me now",
        "See you soon, my friend",
        "No way",
        "Late again, so sorry",
    ]
    messages += ["Thanks a lot, good one", "It was ok, not great", "Win, click here, right now"]
    table = open_table("\n".join(["message", *messages, ""]).encode(), "file")
    assert table.frame.to_dict("list") == {"message": messages}
