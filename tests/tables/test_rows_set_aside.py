"""Totals and notes go under any name, records stay, and the user hears of both."""

import io
import re
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore import InputError, read_table
from nbcore.tables.reader import ReadingWarning, ReadOptions, open_table
from nbcore.tables.targets import check_has_outcome, suggest_target

NAMES = [
    first + last for first in ("Ma", "Jo", "Lu", "Pe", "Ro") for last in ("n", "ra", "sa", "l")
]
PAY = [round(100 + n * 37 % 91 + n / 4, 2) for n in range(20)]
MONTHS = [1 + n * 7 % 30 for n in range(20)]
ROWS = [f"{NAMES[n]},{PAY[n]},{MONTHS[n]},{['No', 'Sí'][n % 2]}" for n in range(20)]
CLIENTS = ["Client,Import,Mesos,Baixa", *ROWS]
MARKS = ["Nom,Import,Mesos", *(row.rpartition(",")[0] for row in ROWS)]
BANK = ["Data,Concepte,Import,Saldo"]
BANK += [f"2024-01-{n + 10},{NAMES[n]},{PAY[n]},{500 + sum(PAY[: n + 1])}" for n in range(20)]
SHIFTS = ["Expedient,Hora,Torn,Ferits,Greu"]
SHIFTS += [f"2015S{n:04},{n},{['Matí', 'Nit'][n % 2]},{n % 4},{n % 2}" for n in range(20)]
WEATHER = ["Cielo,Viento,Humedad,Juega"]
WEATHER += [
    "sol,poco,alta,no",
    "nubes,mucho,baja,sí",
    "sol,mucho,alta,sí",
    "nubes,poco,baja,no",
] * 3


def opened(lines, **options):
    return open_table("\n".join([*lines, ""]).encode(), "file", ReadOptions(**options))


@pytest.mark.parametrize(
    ("table", "below"),
    [
        (CLIENTS, [f"Sumatori,{sum(PAY)},{sum(MONTHS)},"]),
        (CLIENTS, [f"Yhteensä,{sum(PAY)},,"]),
        (CLIENTS, [f"Промежуточный,{np.mean(PAY):.2f},{np.mean(MONTHS):.1f},"]),
        (CLIENTS, ["Acumulado,2500.5,,9 baixes"]),
        (CLIENTS, ["Total,,,"]),
        (CLIENTS, ["", "Font: Ajuntament,,,", "Dades provisionals del mes,,,"]),
        (MARKS, [f"合計,{sum(PAY)},{sum(MONTHS)}"]),
        (MARKS, [f"Mitjana,{np.mean(PAY):.2f},{np.mean(MONTHS):.2f}"]),
        (MARKS, [f"Toplam,{sum(PAY[:-2])},{sum(MONTHS[:-2])}"]),
        (MARKS, [f"Razem,{sum(PAY)},{sum(MONTHS)}", f"Maks,{max(PAY)},{max(MONTHS)}"]),
        (SHIFTS, ["Mitjana,9.5,,1.5,0.5"]),
        (BANK, [f",Saldo final,,{500 + sum(PAY)}"]),
        (BANK, [f"2024-01-31,Schlusssaldo,,{500 + sum(PAY)}"]),
        (CLIENTS, ["", ",31.5,7,"]),
        (SHIFTS, ["03/02/2016,1,13:25:52,,"]),
        (SHIFTS, ["Pàgina 1 de 3,,,,Imprès el 03/02/2016"]),
    ],
)
def test_a_summary_or_a_footer_goes_under_any_name(table, below):
    read = opened([*table, *below])
    assert read.frame.equals(opened(table).frame)
    assert len(read.set_aside) == len(list(filter(None, below)))


def test_a_total_above_the_records_and_a_footer_on_each_page_go():
    assert len(opened([MARKS[0], f"Catalunya,{sum(PAY)},{sum(MONTHS)}", *MARKS[1:]]).frame) == 20
    page = [*SHIFTS, "03/02/2016,1,13:25:52,,"]
    assert len(opened(page * 3).frame) == 60


@pytest.mark.parametrize("name", ["Catalunya", "Total"])
def test_a_total_above_very_many_records_goes(name):
    total = f"{name},{300 * sum(PAY)},{300 * sum(MONTHS)}"
    table = opened([MARKS[0], total, *MARKS[1:] * 300])
    assert table.set_aside["row"].tolist() == [2]
    assert len(opened([MARKS[0], f"{name},{900 * max(PAY)},7", *MARKS[1:] * 300]).frame) == 6001


@pytest.mark.parametrize("opening", [",Saldo inicial,,500", "2024-01-01,Anfangssaldo,,500.00"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_statement_s_balances_go_whichever_comes_first(opening, step):
    closing = f"2024-01-31,Schlusssaldo,,{500 + sum(PAY)}"
    table = opened([BANK[0], *[opening, *BANK[1:], closing][::step]])
    assert table.set_aside["row"].tolist() == [2, 23]


def test_an_opening_balance_goes_beside_debits_and_credits():
    moves = [pay * (1 if n % 3 else -1) for n, pay in enumerate(PAY)]
    lines = ["Date,Details,Out,In,Balance,Currency", "2024-01-01,Balance brought forward,,,0,EUR"]
    for n, move in enumerate(moves):
        amounts = f",{move}" if move > 0 else f"{-move},"
        details = f"Card payment to {NAMES[n]}"
        lines.append(f"2024-01-{n + 10},{details},{amounts},{sum(moves[: n + 1]):.2f},EUR")
    assert opened(lines).set_aside["row"].tolist() == [2]


@pytest.mark.parametrize("tail", [",", ""])
def test_subtotals_go_under_any_name(tail):
    table = CLIENTS if tail else MARKS
    lines = [table[0]]
    for start in range(0, 20, 5):
        part = slice(start, start + 5)
        lines += [*table[1:][part], f"Parcial {start},{sum(PAY[part])},{sum(MONTHS[part])}{tail}"]
    assert opened(lines).frame.equals(opened(table).frame)


@pytest.mark.parametrize(
    "lines",
    [
        [*MARKS, "Total,180,21"],
        [*CLIENTS, "Total,180,21,No"],
        [*CLIENTS, "Zoe,,,"],
        [*MARKS, "Zoe,ninety,none given"],
        [MARKS[0], "Zoe,ninety,none given", *MARKS[1:]],
        [*MARKS, "Gegant,1900.5,12"],
        [*SHIFTS, "2015S0020,cap,,,"],
        [BANK[0], "2024-01-01,Zoe,,470.5", *BANK[1:]],
        [f"{BANK[0]},y", "2024-01-01,Zoe,,500,no", *(f"{r},{'yn'[len(r) % 2]}o" for r in BANK[1:])],
        ["Data,Canvi,Preu", "2024-01-01,,500", *(re.sub(",[A-Z][a-z]+", "", r) for r in BANK[1:])],
    ],
)
def test_a_record_stays_however_it_is_named_or_filled(lines):
    assert len(opened(lines).frame) == len(lines) - 1


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.integers(0, 10**6))
def test_no_record_of_a_random_table_is_set_aside(seed):
    random = np.random.default_rng(seed)
    n = int(random.choice([6, 12, 20]))
    makers = [
        lambda: random.poisson(3, n),
        lambda: random.integers(18, 90, n),
        lambda: random.lognormal(5, 1, n).round(2),
        lambda: random.choice(["north", "south", "east"], n),
    ]
    columns = [NAMES[:n], *(makers[k]() for k in random.integers(0, 4, random.integers(1, 6)))]
    cells = np.array(columns, str).T
    cells[1:, 1:][random.random(cells[1:, 1:].shape) < random.choice([0, 0.15])] = ""
    header = ",".join(["name", *"bcdef"][: len(columns)])
    assert len(opened([header, *map(",".join, cells)]).frame) == n


@pytest.mark.parametrize(
    "between",
    [
        ["", "Clasifique este caso:,,,", WEATHER[0]],
        ["", "Nuevo caso,,,"],
        ["Определите класс для этого случая,,,"],
        ["", "Ejercicio:,,,", "Cielo,Viento,Humedad,"],
    ],
)
def test_a_teachers_instruction_goes_and_the_case_to_classify_stays(between):
    frame = opened([*WEATHER, *between, "sol,mucho,baja,?"]).frame
    assert (list(frame), len(frame)) == (WEATHER[0].split(","), 13)
    assert frame["Juega"].isna().tolist() == [False] * 12 + [True]


def test_a_row_that_was_set_aside_can_be_restored():
    lines = [*CLIENTS, f"Suma,{sum(PAY)},{sum(MONTHS)},", "Font: Ajuntament,,,"]
    assert opened(lines).set_aside["row"].tolist() == [22, 23]
    restored = opened(lines, restored_rows=(22,))
    assert (restored.frame["Client"].iloc[-1], restored.set_aside["row"].tolist()) == ("Suma", [23])


@pytest.mark.parametrize("cells", ["{0},{1}.5,a", "{0},{1},7", "car {0},{1}.5,7"])
def test_row_names_as_r_writes_them_without_quotes(cells):
    frame = opened(["dose,site", *(cells.format(n, n * 3) for n in range(1, 9))]).frame
    assert frame["dose"].astype(int).tolist() == list(range(3, 27, 3))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("\n".join([*CLIENTS, f"Suma,{sum(PAY)},,"]).encode(), r"total or a note \(row 22\).*Suma"),
        ("\n".join([*CLIENTS, "Zoe,oops,3,No"]).encode(), r"missing \(in Import\).*oops"),
        ("\n".join([*CLIENTS, "Zoe,5.5,3,SI"]).encode(), r"usual spelling.*Baixa.*SI"),
        ("\n".join(CLIENTS).encode("cp1252"), "encoding is a guess.*Sí"),
        (b"growth\n5%\n8%\n12%\n0.5\n", r"read as written \(in growth\)"),
        (b"growth\n57%\n0.58\n65%\n", r"read as a fraction \(in growth\)"),
        (b"pay,y\n950,a\n1200,b\n1.506,a\n1840,b\n", r"read as thousands.*pay"),
        (b"pay,y\n1.506,a\n" + b"950.25,a\n1200.5,b\n" * 5, "thousand times off.*pay"),
    ],
)
def test_a_python_caller_is_warned_of_each_judgement(data, cause):
    with pytest.warns(ReadingWarning, match=cause):
        read_table(io.BytesIO(data))


def test_titles_empty_rows_and_plain_blanks_give_no_warning():
    data = "\n".join(["Informe", "", *CLIENTS, "", "Zoe, n/a, 3, No"]).encode("cp1252")
    with warnings.catch_warnings(action="error"):
        assert len(read_table(io.BytesIO(data), encoding="cp1252")) == 21


@pytest.mark.parametrize(
    ("cells", "question"),
    [(["46.600", "7.400"], "decimal mark “pay”"), (["01/02/24", "03/04/24"], "first in “pay”")],
)
def test_no_figure_may_rest_on_an_open_question(cells, question):
    table = opened(["pay;y", *(f"{cell};a" for cell in cells)])
    with pytest.raises(InputError, match=question):
        table.check_settled()
    table.check_settled(left_out=["pay"])


@pytest.mark.parametrize(("name", "value"), [("Churn", "No"), ("Churn", ""), ("Ушёл", "нет")])
def test_an_outcome_that_never_varies_is_named_rather_than_replaced(name, value):
    table = opened([f"gender,pay,{name}", *(f"{'MF'[n % 2]},{n}.5,{value}" for n in range(9))])
    assert suggest_target(table) == name
    with pytest.raises(InputError, match=f"“{name}” is .* in every row"):
        check_has_outcome(table)


def test_a_constant_that_is_no_outcome_is_passed_over():
    table = opened(["class,Passed,Consent", *(f"3B,{['yes', 'no'][n % 2]},Yes" for n in range(9))])
    check_has_outcome(table)
    assert suggest_target(table) == "Passed"
