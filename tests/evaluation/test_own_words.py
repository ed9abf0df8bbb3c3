import pytest

from nbcore.evaluation.phrasing import Phrasing
from nbcore.own_words import OwnWords, noun_forms, verb_forms
from nbcore.samples import SAMPLES
from plans import leavers
from studies import study_of

PROBLEM = study_of(leavers(100), "left", "gaussian").problem


def phrased(**own):
    return Phrasing.of(PROBLEM, PROBLEM.classes.index("yes"), own=OwnWords(**own))


@pytest.mark.parametrize(
    ("typed", "one", "several"),
    [
        ("customer", "customer", "customers"),
        ("a business", "business", "businesses"),
        ("businesses", "business", "businesses"),
        ("cases", "case", "cases"),
        ("policy", "policy", "policies"),
        ("survey", "survey", "surveys"),
        ("people", "person", "people"),
        ("line of credit", "line of credit", "lines of credit"),
        ("follow-up", "follow-up", "follow-ups"),
        ("mouse / mice", "mouse", "mice"),
        ("клиент", "клиент", "клиент"),
    ],
)
def test_a_noun_is_given_both_forms(typed, one, several):
    assert noun_forms(typed) == (one, several)


@pytest.mark.parametrize(
    ("typed", "several"),
    [
        ("leaves", "leave"),
        ("has diabetes", "have diabetes"),
        ("does not pay", "do not pay"),
        ("misses a payment", "miss a payment"),
        ("applies", "apply"),
        ("dies", "die"),
        ("buys", "buy"),
        ("closes the account", "close the account"),
        ("quickly leaves", "quickly leave"),
        ("will leave", "will leave"),
    ],
)
def test_a_verb_is_given_its_plural(typed, several):
    assert verb_forms(typed) == (typed, several)


def test_the_question_reads_well_with_any_words_left_out():
    assert phrased(row="customer", outcome="leaves").question == "Which customers leave?"
    assert phrased(outcome="leaves").question == "Which rows leave?"
    assert phrased().question == "Can we predict when “left” is “yes”?"
    assert phrased(classes=(("yes", "Leaver"),)).question == "Which rows are marked “Leaver”?"


def test_a_built_in_sets_outcome_holds_only_for_its_own_class():
    problem, sample = study_of("iris", variant="gaussian").problem, SAMPLES["iris"]
    assert Phrasing.of(problem, 2, sample).cases == "flowers that are Virginica"
    assert Phrasing.of(problem, 0, sample).cases == "flowers that are marked “Setosa”"


def test_two_columns_never_get_one_name():
    words = phrased(columns=(("gap", "plan"), ("amount", "Spend"), ("gone", "x")))
    shown = [words.column(name) for name in ("gap", "plan", "amount", "amount (month)")]
    assert shown == ["plan (gap)", "plan", "Spend", "Spend (month)"]


def test_braces_in_a_users_words_stay_text():
    words = phrased(row="{rows}", columns=(("gap", "{0}"),))
    assert words.say("The {column} of a {row}.", column="gap") == "The {0} of a {rows}."
