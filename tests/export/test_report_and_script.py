import contextlib
import io
import subprocess
import sys
from dataclasses import replace

import pytest

from nbcore.decision import advice
from nbcore.evaluation import summary
from nbcore.export import report, script
from nbcore.export.script import Origin
from nbcore.export.story import Facts
from nbcore.own_words import OwnWords
from nbcore.samples import SAMPLES
from nbcore.tables.options import ReadOptions
from nbcore.tables.schema import Role
from plans import leavers, plan_of
from studies import study_of

CODE, MARKUP = "x'''\"\"\"); raise SystemExit(3) # {0}\\", "</script><img src=x onerror=alert(1)>"


def awkward():
    data = leavers().rename(columns={"gap": MARKUP, "amount": CODE, "left": f"{CODE}{MARKUP}"})
    return data.replace({"yes": MARKUP, "no": CODE})


def printed(tmp_path, code):
    (tmp_path / "reproduce.py").write_text(code, encoding="utf-8")
    command = [sys.executable, "reproduce.py"]
    return subprocess.run(
        command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True
    ).stdout


def html_of(plan):
    return report.to_html(Facts(plan, "test"))


def figures(plan):
    headlines = summary.headlines(plan.study) + advice.headlines(plan)
    return [advice.verdict(plan), *(f"{label}: {value} " for label, value, _ in headlines)]


def test_the_script_reproduces_a_built_in_set(tmp_path):
    plan = plan_of(study_of("customers", alpha=5.0), capacity=300)
    output = printed(
        tmp_path,
        script.to_script(
            plan, ReadOptions(), Origin(sample="customers"), SAMPLES["customers"].words
        ),
    )
    assert not [figure for figure in figures(plan) if figure not in output]


def test_the_script_reproduces_a_file_whatever_its_names(tmp_path):
    data, name = awkward(), "it's {new}.csv"
    data.to_csv(tmp_path / name, index=False)
    study = study_of(data, data.columns[-1], "mixed", left_out=frozenset({MARKUP}))
    plan = plan_of(study, loss_column=CODE, base_rate=0.1).at(50.0)
    options = ReadOptions(types=((CODE, Role.NUMBER),))
    output = printed(tmp_path, script.to_script(plan, options, Origin(file=name), OwnWords()))
    assert not [figure for figure in figures(plan) if figure not in output]


def test_the_script_holds_a_pasted_table_and_prints_where_there_is_no_console():
    data = awkward()
    plan = plan_of(study_of(data, data.columns[-1], "mixed"))
    origin = Origin(pasted=data.to_csv(index=False, sep="\t").encode())
    with contextlib.redirect_stdout(io.StringIO()) as window:  # as in IDLE, it has no reconfigure
        exec(script.to_script(plan, ReadOptions(), origin, OwnWords()), {})
    assert not [figure for figure in figures(plan) if figure not in window.getvalue()]


def test_the_report_holds_names_as_text():
    data = awkward()
    page = html_of(plan_of(study_of(data, data.columns[-1]), loss_column=CODE))
    assert "<img src=x" not in page
    assert "&lt;img src=x" in page


@pytest.mark.parametrize("are_placeholders", [True, False])
def test_the_reports_first_page_has_the_decision_and_owns_up_to_placeholders(are_placeholders):
    plan = plan_of(study_of(leavers(), "left"))
    plan = replace(plan, costs=replace(plan.costs, assumed=("loss",) * are_placeholders))
    first = html_of(plan).partition("</section>")[0]
    assert advice.verdict(plan) in first
    assert (advice.PLACEHOLDERS in first) == are_placeholders


def test_the_reports_first_page_says_who_is_at_risk_and_warns_of_a_leak_by_the_verdict():
    data = leavers()
    first = html_of(plan_of(study_of(data, "left"))).partition("</section>")[0]
    assert "“basic”" in first
    leaky = data.assign(refund=data["gap"] + 50 * (data["left"] == "yes"))
    top = html_of(plan_of(study_of(leaky, "left"))).partition("What should we do?")[0]
    assert "read from “refund”" in top
