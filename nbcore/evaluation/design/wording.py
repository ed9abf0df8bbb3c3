"""How a model was tested, in plain sentences."""

from nbcore.evaluation.design.choice import ROW_ORDER, Snag
from nbcore.evaluation.phrasing import Phrasing
from nbcore.evaluation.problem import Problem

_TESTS = {  # by whether there is a group, and what gives the time
    (False, None): "Tested on {rows} that the model had not seen, picked at random.",
    (True, None): "Tested on a new “{group}” each time: the model had seen none of its {rows}.",
    (False, "column"): "Tested on later {rows}: the model learned only from an earlier “{time}”.",
    (False, "order"): "Tested on later {rows}: the model learned only from those above them.",
    (True, "column"): "Tested on a new “{group}” at a later “{time}”: the model had seen neither.",
    (True, "order"): "Tested on a new “{group}” further down the file than any the model had seen.",
}
_SNAGS = {
    Snag.ONE_GROUP: "“{group}” has a single value, so there is no newcomer to test on.",
    Snag.FEW_GROUPS: "“{group}” has under five values, so the scores are rough. Add more of them.",
    Snag.CLASS_IN_ONE_GROUP: (
        "One class occurs under a single “{group}”, so nothing shows that the model would "
        "recognise it in a newcomer."
    ),
    Snag.ONE_MOMENT: "“{time}” has a single value, so there is nothing later to test on.",
    Snag.CLASSES_APART_IN_TIME: (
        "By “{time}”, the earlier or the later {rows} hold a single class, so the past cannot be "
        "tested on what followed."
    ),
    Snag.NOT_BOTH: "There are too few {rows} to follow “{time}” as well as “{group}”.",
}


def how_tested(problem: Problem, words: Phrasing) -> str:
    """Return the one line that stands beside every score."""
    design = problem.design
    time = design.time and ("order" if design.time == ROW_ORDER else "column")
    lines = [_said(_TESTS[bool(design.group), time], problem, words)]
    if design.weight:
        lines.append(words.say("Each row counts as its “{column}”.", column=design.weight))
    if problem.is_sampled:
        template = (
            "The test uses a random {some:,} of the {all:,} {rows}, weighted to stand for all."
        )
        lines.append(words.say(template, some=len(problem.cases), all=problem.n_labelled))
    return " ".join(lines)


def snags(problem: Problem, words: Phrasing) -> list[str]:
    """Say why the group or the date gives no test, or only a poor one."""
    return [_said(_SNAGS[snag], problem, words) for snag in problem.design.snags]


def _said(template: str, problem: Problem, words: Phrasing) -> str:
    design = problem.design
    group, time = (words.column(name or "") for name in (design.wished_group, design.wished_time))
    return words.say(template, group=group, time=time)
