import pytest

from nbcore import InputError
from nbcore.tables.reader import ReadOptions, open_table

HEADER = "city,plan,spend,visits,churn\n"
BODY = "Lugo,a,10.5,1,yes\nVigo,b,20,2,no\nLugo,b,30,3,no\nVigo,a,4,4,yes\n"


def opened(text, **options):
    return open_table(text.encode(), "file", ReadOptions(**options))


@pytest.mark.parametrize(
    "text",
    [
        "Sales report\n\n" + HEADER + BODY,
        "Sales report,,,,\n,,,,\n" + HEADER + BODY,
        "Sales, by city, 2024\n" + HEADER + BODY,
        "# Exported: 2024-03-13\n# Source: shop\n" + HEADER + BODY,
        "Exported,2024-03-13\nBy,Ana\nRows,4\nShop,North\nPage,1\nOf,1\n\n" + HEADER + BODY,
        "\n" * 150 + HEADER + BODY,
        "Who,,What,,\n" + HEADER + BODY,
        "X1,X2,X3,X4,Y\n" + HEADER + BODY,
        HEADER + ",,EUR,per week,\n" + BODY,
        HEADER + "-,-,(€),-,-\n" + BODY,
        HEADER + "Home town,Price plan,Money spent,Times seen,Left us\n" + BODY,
        HEADER + "\n" + BODY.replace("\n", "\n\n"),
        HEADER + BODY.replace("no\n", "no\n   \n,,,,\n"),
        HEADER + BODY + "Total,,64.5,10,\n",
        HEADER + BODY + "\nGrand Total,,64.5,10\nAverage,,16.1,2.5,\n",
        HEADER + BODY + ",,64.5,10,\n",
        HEADER + BODY + "\nSource: the shop's till\n* provisional figures",
        HEADER + BODY + "(4 rows affected)\n",
        HEADER + BODY.replace("no\n", "no\n" + HEADER, 1),
        HEADER + BODY.replace("no\n", "no\nNorth Total,,30.5,3,\n", 1),
        "".join(f",{line.replace(',', ',,', 1)}\n" for line in (HEADER + BODY).splitlines()),
    ],
)
def test_what_surrounds_the_table_is_skipped_and_accounted_for(text):
    table = opened(text)
    assert table.frame.to_dict("list") == opened(HEADER + BODY).frame.to_dict("list")
    skipped = table.changes.query("column == ''")["row"]
    assert skipped.is_unique
    assert len(skipped) + len(table.frame) + 1 == len(text.splitlines())


def test_the_guesses_read_the_file_the_same_way_again():
    text = "Report\n\n" + HEADER + ",,EUR,,\n" + BODY
    table = opened(text)
    assert table.options == ReadOptions(None, 3, ",", ".", "utf-8")
    assert open_table(text.encode(), "file", table.options).frame.equals(table.frame)
    assert table.schema.columns[2].unit == "EUR"


def test_export_details_as_wide_as_the_table():
    table = opened("Exported:,2024-03-13\nBy:,Ana\nspend,churn\n1.5,yes\n2,no\n3,no\n")
    assert table.frame["spend"].tolist() == [1.5, 2, 3]


def test_group_names_complete_repeated_and_blank_names():
    text = "city,2023,,2024,,churn\n,low,high,low,high,\n"
    text += "Lugo,1,5,2,6,yes\nVigo,2,7,3,9,no\nLugo,4,8,1,5,no\n"
    frame = opened(text).frame
    assert list(frame) == ["city", "2023 low", "2023 high", "2024 low", "2024 high", "churn"]
    assert len(frame) == 3


def test_repeated_and_blank_names_become_unique():
    frame = opened("a,a,,a (2),b\n1,2,3,4,5\n6,7,8,9,0\n").frame
    assert list(frame) == ["a", "a (3)", "Column 3", "a (2)", "b"]


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "1.5,2,0\n2.5,3,1\n3.5,1,0\n",
        "red,small,yes\nblue,large,no\nred,large,yes\nblue,small,no\n",
        "green,small,yes\nblue,large,no\nred,large,yes\nblue,small,no\nred,small,no\n",
        "spam\tWin a prize now\nham\tSee you at five\nham\tCall me when home\nham\tI am late\n",
        "5.1,?,setosa\n4.9,3.0,setosa\n6.2,2.9,virginica\n",
        "5.1,oops,setosa\n4.9,3.0,setosa\n6.2,2.9,virginica\n6.1,2.8,virginica\n",
        "1,,,,a\n2,5,6,7,b\n3,4,2,1,a\n4,2,2,9,b\n",
        "1,2,3\n4,1,1\n2,2,5\n",
    ],
)
def test_a_file_without_a_header_keeps_its_first_row(text):
    table = opened(text)
    assert (len(table.frame), table.options.header_row) == (text.count("\n"), 0)
    assert table.frame.columns[0] == "Column 1"


@pytest.mark.parametrize(
    "text",
    [
        "colour,size,ok\nred,small,yes\nblue,large,no\n",
        "text,spam\nWin a prize now,spam\nSee you at five,ham\nClaim your free gift,spam\n",
        "email,spam\nWin a prize now,spam\nSee you at five,ham\nClaim your free gift,spam\n",
        "country,2022,2023,2024\nSpain,5,6,7\nPeru,1,9,2\n",
        "0,1,2,3\n0.5,1.5,0.25,1\n0.75,2.5,0.5,0\n",
        "0,1,target\n0.5,1.5,a\n0.75,2.5,b\n0.25,2.5,b\n",
        "kind,400,410,420,430,440,450\nA,5,6,7,1,1,2\nB,1,9,2,3,3,1\n",
        "shop,Jan 2024,Feb 2024\nNorth,5,6\nSouth,1,9\n",
        "spend,churn\nunknown,yes\n2.5,no\n3.5,yes\n4.5,no\n5.5,no\n",
        "spend,age,churn\nn/a,n/a,\n2.5,30,no\n3.5,40,yes\n",
        "spend,age,churn\n-,-,no\n2.5,30,no\n3.5,40,yes\n",
        "name,spend\nAcme,5\nBolt,9\nCork,2\nTotal Energies,7\n",
        "rating,spend\nGood,5\nPoor,9\nGood,2\nAverage,7\n",
        "id,spend,churn\nC1,5,yes\nC2,9,no\nC3,,\n",
        "text,label\nWin a prize now,spam\nSee you at five,ham\nNote: call me,\n",
        "a,b,c,d\n1,,,\n2,,,\n3,,,\n4,5,6,7\n",
        ",x\n0,1.5\n1,2.5\n2,0.5\n",
        "size,n,m\nm,,\ns,1,2\nm,3,4\ns,2,2\n",
    ],
)
def test_a_header_is_found_and_no_row_of_data_is_taken_for_anything_else(text):
    table = opened(text)
    assert (len(table.frame), table.options.header_row) == (text.count("\n") - 1, 1)


def test_the_header_row_can_be_chosen():
    assert len(opened(HEADER + BODY, header_row=0).frame) == 5
    assert list(opened(HEADER + BODY, header_row=2).frame)[:2] == ["Lugo", "a"]
    with pytest.raises(InputError, match="Row 9 cannot be the header"):
        opened(HEADER + BODY, header_row=9)


def test_names_with_markup_stay_as_written():
    names = ["<b>x</b>", "**y** %{y}", "[a](b)"]
    assert list(opened(",".join(names) + "\n1,2,3\n4,5,6\n").frame) == names


def test_counts_stay_exact_when_the_list_of_changes_is_cut_short():
    table = opened("a,b\n" + "?,x\n1.5,y\n2.5,x\n" * 1500 + "oops,y\n")
    assert len(table.changes) == 1000
    assert "oops" in table.changes["was"].tolist()
    assert any(note.startswith("1,500 cells") for note in table.notes)


ORDERS = "order,day,region,qty,amount,churn\n" + "".join(
    f"A-{n},2024-01-{n + 10},{['North', 'South', 'Far'][n % 3]},{n},{n}0.5,{['Yes', 'No'][n % 2]}\n"
    for n in range(1, 13)
)
MARKS = "name,a,b\nAnn,1,10\nBob,2,20\nCy,3,30\nDi,4,40\nEd,5,50\n"


@pytest.mark.parametrize(
    ("data", "below"),
    [
        (ORDERS, "Total,,,78,786,6\n"),
        (ORDERS, "Overall,,,78,786,\n"),
        (ORDERS, "\nAverage,,,6.5,65.5,\nMin,,,1,10.5,\nMax,,,12,120.5,\n"),
        (ORDERS, "\n,,,,Yes,6\n,,,,No,6\n"),
        (ORDERS, "\n,,,Subtotal,786,\n,,,VAT,157.2,\n,,,Total,943.2,\n"),
        (ORDERS, "\n\nRegion,Sum\nNorth,302\nSouth,222\nEast,262\n"),
        (ORDERS, "Total,,,78,786,\n\n,Source: the till\n"),
        (ORDERS, "\nLast updated,2024-02-01\n"),
        (ORDERS, "\nMy report\nCopyright 2024. All rights reserved.\nMercaFresh\n"),
        (ORDERS, ",,,,0,No\n" * 40),
        (ORDERS, ",,,,#N/A,\n" * 200),
        (MARKS, "Total,15,150\nAverage,3,30\n"),
        (MARKS, ",,\nMean,3,30\nSD,1.58,15.8\n"),
        (MARKS, "Total: all,15,150\nTotal: shown,15,150\n"),
        ("shop,cur,sum\nN,EUR,10\nS,EUR,20\nN,EUR,30\nS,EUR,5\n", "Total,EUR,65\n"),
        ("Name;Betrag\nAnna;1.410,50\nBernd;2.820,25\nCarla;1.305,75\n", "Summe;5.536,50\n"),
        ("n,a,b\n1,x,5\n2,y,7\n3,x,2\n", "4,,\n5,,\n6,,\n7,,\n"),
    ],
)
def test_summaries_and_dragged_formulas_below_the_data_are_skipped_and_listed(data, below):
    table = opened(data + below)
    assert table.frame.equals(opened(data).frame)
    assert len(table.changes.query("column == ''")) == below.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        ORDERS + "\nA-13,,,,,\n",
        ORDERS + "\nA-13,2024-01-30,North,1,5.5,\n",
        ORDERS + "A-13,,,,,\nA-20,,,,,\nA-14,,,,,\n",
        MARKS + "Max,3,\n",
        "who,form,a,b,c\n" + "Ann,A,1,2,3\nBo,B,4,5,6\n" * 3 + "\nWes,C,,,\n",
        MARKS + "\nMax,3,35\n",
        "region,shop,boss,n\n" + "North,York,Ann,5\n" * 200 + "\n" + "South,Bath,Finn,7\n" * 15,
        "came,mark,spend\n" + "yes,4,220\nyes,2,130\n" * 5 + "no,,\n" * 9,
        "mark,spend,came\n" + "4,220,yes\n2,130,yes\n" * 5 + ",,no\n" * 9,
        "n,arm,a,b\n1,x,5,6\n2,y,7,8\n3,x,2,1\n4,y,,\n5,y,,\n6,y,,\n",
        "plan,shop,n\nTotal,a,1\nBasic,b,2\nTotal,,3\nBasic,a,4\nTotal,b,9\n",
        "product,brand,price\nSoap,Dove,2\nRazor,Bic,5\nFloss,Reach,1\nColgate Total,,4\n",
        "title,y\nWorks well for me,a\nBroke after two days,b\nNot as ordered,b\nTotal waste,\n",
        "text,y\nGreat,a\nToo slow,b\nLove it,a\nBroken,b\nWould not buy this one again,\n",
        "name,maths,art\nZed,absent,absent\nAnn,61,70\nBob,48,55\nCy,90,82\nDi,73,64\n",
        "sample,lead,zinc\nS0,<0.1,<0.5\nS1,4.2,3.1\nS2,9.2,5.1\nS3,1.7,8.4\n",
        "Company,2023,2022\nAcme,5100,4800\nBolt,730,910\nCore,12000,11500\n",
        "Country,2010,2015,2020\nPeru,64.5,66.1,70.2\nChad,41.0,44.3,47.9\nFiji,60.2,61.8,63.3\n",
        "Shop,2023\nAcme,51.25\nBolt,7300.5\nCore,120.75\n",
        "Student,1,2,3,Passed\nAnn,7,9,4,yes\nBob,2,5,0,no\nCy,8,8,6,yes\nDi,3,1,5,no\n",
        "What did you think?,Team\nThe staff were kind,a\nI waited too long,b\nNobody came by,b\n",
        "Your feedback,Full name\nThe staff were kind,Ann Lee\nI waited too long,Bo Ray\n",
    ],
)
def test_records_that_resemble_totals_or_headers_stay(text):
    table = opened(text)
    assert (len(table.frame), table.options.header_row) == (
        len(text.split("\n")) - 2 - text.count("\n\n"),
        1,
    )


@pytest.mark.parametrize(
    "text", ["Anna;1.357,21\nBernd;587,10\nCarla;936,41\n", "Anna,2000\nBernd,1500\nCarla,2750\n"]
)
def test_an_amount_that_resembles_a_date_or_a_year_is_no_header(text):
    assert len(opened(text).frame) == 3


@pytest.mark.parametrize(
    "extra",
    [
        ",Response,Response\n",
        'Who,Your sex,Are you happy\n"{""ImportId"":""a""}",{},{}\n',
        "--,--,--\n",
    ],
)
def test_a_survey_tool_s_extra_header_rows_are_no_respondents(extra):
    body = "101,Male,Yes\n102,Female,No\n103,Male,No\n104,Female,Yes\n"
    assert opened("id,sex,happy\n" + extra + body).frame.equals(
        opened("id,sex,happy\n" + body).frame
    )


@pytest.mark.parametrize("row", [0, 2])
def test_a_summary_beside_the_table_is_left_out_and_listed(row):
    lines = [f"{line},,,," for line in ORDERS.splitlines()]
    for place, cells in enumerate(["Region,Orders,Sum", "North,4,302", "South,4,222"], row):
        lines[place] = lines[place].removesuffix(",,") + cells
    table = opened("\n".join(lines))
    assert table.frame.equals(opened(ORDERS).frame)
    assert table.changes["was"].tolist()[1] == "North | 4 | 302"


@pytest.mark.parametrize("ticked", [(1, 2, 3), (2, 11)])
def test_a_column_of_rare_ticks_beyond_an_empty_one_stays(ticked):
    marks = ["left", *("x" * (row in ticked) for row in range(1, 13))]
    lines = map("{},,{}".format, ORDERS.splitlines(), marks)
    assert (opened("\n".join(lines)).frame["left"] == "yes").sum() == len(ticked)


def test_columns_that_only_the_first_rows_fill_stay_beyond_an_empty_one():
    labels = ["label,by", "good,Ann", "bad,Ann", "good,Bo", *[","] * 9]
    lines = map("{},,{}".format, ORDERS.splitlines(), labels)
    assert opened("\n".join(lines)).frame["label"].count() == 3


def test_a_tick_column_beyond_two_empty_ones_stays_below_a_title_and_in_a_second_file():
    def text(ticked):
        marks = ["left", *("x" * (row <= ticked) for row in range(1, 13))]
        return "\n".join(
            ["Report,,,,,2024-02-01,,,", "", *map("{},,,{}".format, ORDERS.splitlines(), marks)]
        )

    table = opened(text(3))
    assert (table.frame["left"] == "yes").sum() == 3
    second = open_table(text(0).encode(), "file", schema=table.schema)
    assert second.frame["left"].tolist() == ["no"] * 12
