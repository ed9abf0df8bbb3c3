import datetime as dt

import numpy as np
import pandas as pd
import pytest

from nbcore import InputError
from nbcore.tables.labels import label_key
from nbcore.tables.reader import table_from_frame
from nbcore.tables.schema import Role
from nbcore.tables.schema.roles import guess_role, role_of
from nbcore.tables.targets import (
    as_classes,
    cut_into_classes,
    suggest_class,
    suggest_cuts,
    suggest_target,
)

RANDOM = np.random.default_rng(0)
WORDS = ["the", "parcel", "came", "late", "good", "price", "very", "fresh", "never", "again"]
NAMES = ["Ana", "Luis", "Marta", "Jon", "Eva", "Pau", "Noa", "Iker", "Sara", "Hugo"]
LONG_COLUMNS = [
    (Role.IDENTIFIER, "Column 1", np.arange(1000)),
    (Role.IDENTIFIER, "customerID", RANDOM.choice(10**7, 1000, replace=False)),
    (Role.IDENTIFIER, 0, [f"user{n}@example.org" for n in range(1000)]),
    (Role.IDENTIFIER, "who", [f"{a} {b}ez {c}son" for a in NAMES for b in NAMES for c in NAMES]),
    (Role.NUMBER, "x", np.arange(1000.0)),
    (Role.NUMBER, "x", RANDOM.choice(10**6, 1000, replace=False)),
    (Role.NUMBER, "price", np.arange(1000)),
    (Role.NUMBER, "x", RANDOM.integers(18, 90, 1000)),
    (Role.NUMBER, "x", RANDOM.integers(-2, 5, 1000)),
    (Role.COUNT, "x", RANDOM.poisson(3, 1000)),
    (Role.FLAG, "x", RANDOM.integers(0, 2, 1000)),
    (Role.CATEGORY, "x", RANDOM.choice(["Paid by credit card", "Paid in cash", "Not paid"], 1000)),
    (Role.CATEGORY, "zip", RANDOM.integers(28001, 28020, 1000)),
    (Role.TEXT, "x", [" ".join(RANDOM.choice(WORDS, 5)) for _ in range(1000)]),
]


@pytest.mark.parametrize(("role", "name", "values"), LONG_COLUMNS, ids=range(len(LONG_COLUMNS)))
@pytest.mark.parametrize("share", [1, 0.8, 0.2])
def test_a_role_holds_on_shuffled_and_thinned_rows(role, name, values, share):
    assert role_of(pd.Series(values, name=name).sample(frac=share, random_state=0))[0] is role


@pytest.mark.parametrize(
    ("role", "values", "dtype"),
    [
        (
            Role.TEXT,
            [
                "This is a good movie",
                "I love this film",
                "This movie is terrible",
                "Worst movie ever",
            ],
            "str",
        ),
        (
            Role.TEXT,
            [
                "Chinese Beijing Chinese",
                "Chinese Chinese Shanghai",
                "Chinese Macao",
                "Tokyo Japan Chinese",
            ],
            object,
        ),
        (Role.TEXT, ["как дела", "который час", "включи музыку"], "string[pyarrow]"),
        (Role.TEXT, ["我很喜欢这部电影", "这部电影太糟糕了", "今天天气很好"], object),
        (Role.CATEGORY, ["red", "green", "blue"], "category"),
        (Role.CATEGORY, [1, 2, 3, 1], "category"),
        (Role.CATEGORY, [1, "a", [2], 1], object),
        (Role.FLAG, [True, None, False], "boolean"),
        (Role.FLAG, [True, None, False], object),
        (Role.FLAG, [0, None, 1], "int64[pyarrow]"),
        (Role.COUNT, [0, None, 3], "Int64"),
        (Role.NUMBER, [1.5, None, 3], object),
        (Role.NUMBER, [1.5, np.inf, 3], float),
        (Role.DATE, ["2024-01-01", None, "2024-02-01"], "datetime64[ns, UTC]"),
        (Role.DATE, [dt.date(2024, 1, 1), dt.date(2024, 2, 1)], object),
        (Role.CONSTANT, [7, 7, None], float),
        (Role.CONSTANT, [None, None], object),
        (Role.CONSTANT, [], float),
    ],
)
def test_roles_of_short_columns_of_any_dtype(role, values, dtype):
    assert role_of(pd.Series(values, dtype=dtype))[0] is role


@pytest.mark.parametrize(
    ("rare", "role"),
    [(0, Role.CONSTANT), (1, Role.FLAG), (2, Role.COUNT), (0.5, Role.NUMBER), (-1, Role.NUMBER)],
)
def test_one_rare_value_is_not_missed(rare, role):
    values = np.zeros(100_000)
    values[54_321] = rare
    assert role_of(pd.Series(values))[0] is role


@pytest.mark.parametrize(
    "spellings",
    [
        (1, 1.0, "1", " 1.0", np.float32(1)),
        (True, "TRUE", np.True_),
        ("Café  Sol", "cafe\u0301\u00a0sol"),
    ],
)
def test_spellings_share_a_key(spellings):
    assert len({label_key(spelling) for spelling in spellings}) == 1


def test_different_labels_keep_different_keys():
    assert len({label_key(label) for label in ("01", "1", "10", "1.10", "1.1", True)}) == 6


def test_the_target_is_suggested_by_name_and_then_by_place():
    frame = pd.DataFrame(
        {
            "Survived": [0, 1] * 5,
            "size": list("ab") * 5,
            "port": list("xy") * 5,
            "fare": np.arange(10) / 3,
        }
    )
    assert suggest_target(table_from_frame(frame, "frame")) == "Survived"
    assert suggest_target(table_from_frame(frame[["size", "fare", "port"]], "frame")) == "port"
    frame.loc[8:, "port"] = None
    assert suggest_target(table_from_frame(frame[["size", "fare", "port"]], "frame")) == "port"


def test_a_named_yes_or_no_beats_a_class_of_travel_unless_that_comes_last():
    frame = pd.DataFrame({"Class": [*"abcd"] * 3, "Survived": ["No", "Yes"] * 6, "Freq": 1.5})
    frame["Freq"] *= frame.index
    assert suggest_target(table_from_frame(frame, "frame")) == "Survived"
    assert suggest_target(table_from_frame(frame[["Freq", "Survived", "Class"]], "")) == "Class"


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["Yes", "Yes", "No"], "Yes"),
        ([1.0, 1.0, 0.0], "1"),
        (list("aab"), "b"),
        (list("abbbcc"), "b"),
        (["a"] * 50 + ["b"] * 30 + ["c"] * 6, "b"),
    ],
)
def test_the_class_of_interest_reads_like_yes_or_is_the_rarest_with_enough_rows(labels, expected):
    assert suggest_class(pd.Series(labels)) == expected


def test_classes_are_text_in_natural_order_with_blanks_missing():
    classes = as_classes(pd.Series([10.0, 2.0, None, 2.0], index=[5, 6, 7, 8]))
    assert classes.cat.categories.tolist() == ["2", "10"]
    assert classes.cat.codes.to_dict() == {5: 1, 6: 0, 7: -1, 8: 0}


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        (["a", "a", None], "only one class"),
        ([None, None], "no values"),
        (np.arange(50) / 7, "Cut it into classes"),
        ([f"c{n}" for n in range(201)], "limit of 200"),
    ],
)
def test_a_column_that_cannot_be_a_target_says_why(values, advice):
    with pytest.raises(InputError, match=advice):
        as_classes(pd.Series(values, name="y"))


def test_a_number_is_cut_into_ordered_classes():
    classes = as_classes(cut_into_classes(pd.Series([25, 10, 9.9, None]), [20, 10]))
    assert classes.cat.categories.tolist() == ["under 10", "10 to under 20", "20 or more"]
    assert classes.cat.codes.tolist() == [2, 1, 0, -1]


def test_suggested_cuts_are_round_and_leave_no_class_empty():
    assert suggest_cuts(pd.Series(np.linspace(0, 301, 900)), 3) == (100, 200)
    assert suggest_cuts(pd.Series([0] * 90 + [5] * 10), 4) == (5,)


@pytest.mark.parametrize(
    ("role", "name"),
    [
        *((Role.IDENTIFIER, n) for n in ("Order #", "CUSTID", "MRN", "Ticket", "Kundennummer")),
        *(
            (Role.NUMBER, n)
            for n in ("Price per SKU", "Lines of code", "Savings account", "Big order")
        ),
    ],
)
def test_the_name_tells_an_id_from_an_amount(role, name):
    values = np.random.default_rng(0).choice(90_000, 100, replace=False) + 10_000
    assert role_of(pd.Series(values, name=name))[0] is role


@pytest.mark.parametrize(
    ("role", "name"),
    [(Role.CATEGORY, "Store No"), (Role.CATEGORY, "Point of Sale ID"), (Role.NUMBER, "Rooms no")],
)
def test_the_number_of_a_store_is_a_code(role, name):
    assert role_of(pd.Series([101, 205, 330, 441] * 10, name=name))[0] is role


@pytest.mark.parametrize("name", ["Store ID", "shop_id", "STOREID", "ID tienda", "postcode"])
@pytest.mark.parametrize("spelling", [int, "S{}".format])
@pytest.mark.parametrize(("count", "rows_each"), [(60, 5), (300, 12), (900, 40)])
def test_many_shops_that_each_repeat_are_a_category(name, spelling, count, rows_each):
    ids = [*map(spelling, range(1000, 1000 + count))]
    assert role_of(pd.Series(ids * rows_each, name=name))[0] is Role.CATEGORY
    assert role_of(pd.Series(ids, name=name))[0] is Role.IDENTIFIER
    assert role_of(pd.Series(ids * rows_each, name="shop_user_id"))[0] is Role.IDENTIFIER


@pytest.mark.parametrize(("name", "spelling"), [("customer_id", int), ("Customer", "C{}".format)])
@pytest.mark.parametrize("rows_each", [1, 16])
def test_an_identifier_s_reason_says_whether_it_repeats(name, spelling, rows_each):
    ids = pd.Series([*map(spelling, range(700))] * rows_each, name=name)
    role, reason = role_of(ids)
    assert (role, "repeats" in reason) == (Role.IDENTIFIER, rows_each > 1)


@pytest.mark.parametrize(
    ("role", "spelling"),
    [(Role.NUMBER, " {}.5"), (Role.DATE, "20{:02}-01-31"), (Role.IDENTIFIER, "0{}")],
)
def test_a_caller_s_numbers_and_dates_are_noticed_in_text(role, spelling):
    assert guess_role(pd.Series(map(spelling.format, range(60)))) is role
