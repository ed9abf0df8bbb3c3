"""Findings about the data and the test, which hold whatever the variant."""

from collections.abc import Collection, Iterator

from nbcore.checks.contrasts import Contrast
from nbcore.checks.diagnostics import Survey
from nbcore.checks.finding import Finding, Fix, leave_out
from nbcore.evaluation.design import wording
from nbcore.evaluation.design.choice import ROW_ORDER
from nbcore.evaluation.study import Study
from nbcore.tables.labels import vocabulary
from nbcore.tables.schema import names
from nbcore.wording import listing, number

# No outcome can change these, so nobody need be asked.
_LIFELONG = vocabulary("sex gender ethnicity birthplace sexo genero sexe genere geschlecht пол")
_WHY_SHUFFLING_FLATTERS = {  # by whether the test follows a group, and a time
    (True, False): "Shuffled, the model recognises each “{group}” from its other {rows}.",
    (
        False,
        True,
    ): "Shuffled, the model learns from {rows} just before and after those it is tested on.",
    (True, True): "Shuffled, the model recognises each “{group}”, and learns from the future.",
}


def leaks(study: Study, seen: Survey) -> Iterator[Finding]:
    say, target = study.words.say, study.words.column(study.problem.framing.target)
    for leak in seen.leaks:
        detail = (
            "This column is filled in for one class of “{target}” and blank for the others."
            if leak.is_by_blanks
            else "This column alone all but settles “{target}”."
        )
        yield Finding(
            "leak",
            say("“{column}” gives away the answer", column=leak.column),
            say(detail, target=target),
            (leak.column,),
            leave_out(study, leak.column),
            "If it is only known afterwards, the scores are too good to be true: leave it out, and "
            "expect them to fall. If it is really known beforehand, keep it.",
        )


def dominant(study: Study, name: str, contrast: Contrast, confirmed: Collection[str]) -> Finding:
    detail = _said(
        study,
        "It carries most of the score: {score} falls from {easy} to {hard} without it.",
        contrast,
    )
    if name in confirmed or names.is_only(name, _LIFELONG):
        headline = study.words.say(
            "“{column}” carries the score, and is known in time", column=name
        )
        return Finding("dominant", headline, detail, (name,), handled=True, contrast=contrast)
    return Finding(
        "dominant",
        study.words.say("Is “{column}” known before the outcome?", column=name),
        detail,
        (name,),
        leave_out(study, name, "No: leave out “{column}”"),
        "A call's length, for one, is only known after the call. Such a column cannot help in use.",
        dismissal=Fix("Yes, it is known beforehand", "known_beforehand", True, name),
        contrast=contrast,
    )


def row_order(study: Study, contrast: Contrast) -> Finding:
    template = (
        "They change down the file, as they would over time. The {score} is {easy} on {rows} "
        "picked at random, but {hard} on later {rows}, learning only from those above."
    )
    return Finding(
        "row-order",
        study.words.say("Are the {rows} in time order?"),
        _said(study, template, contrast),
        fix=Fix(study.words.say("Yes: test on later {rows}"), "time", ROW_ORDER),
        advice="If they are, the lower figure is the one to expect.",
        dismissal=Fix("No: the order means nothing", "time", None),
        contrast=contrast,
    )


def shuffled(study: Study, contrast: Contrast) -> Finding:
    design = study.problem.design
    why = _WHY_SHUFFLING_FLATTERS[bool(design.group), bool(design.time)]
    return Finding(
        "shuffled",
        _said(
            study, "A test on shuffled {rows} would claim {score} of {easy}, not {hard}", contrast
        ),
        study.words.say(why, group=study.words.column(design.group or "")),
        tuple(name for name in (design.group, design.time) if name and name != ROW_ORDER),
        handled=True,
        contrast=contrast,
    )


def snags(study: Study) -> Iterator[Finding]:
    problem = study.problem
    if lines := wording.snags(problem, study.words):
        names = problem.design.wished_group, problem.design.wished_time
        yield Finding(
            "test",
            "The data is too thin for the test that fits it",
            " ".join([*lines, wording.how_tested(problem, study.words)]),
            tuple(name for name in names if name and name != ROW_ORDER),
            advice="Add data from more of them, or change what you predict for on the Data page.",
        )


def copies(study: Study) -> Iterator[Finding]:
    if n := study.problem.design.n_copies:
        headline = (
            "{n:,} {rows} are copies of others" if n > 1 else "One {row} is a copy of another"
        )
        yield Finding(
            "copies",
            study.words.say(headline, n=n),
            "A copy is never tested against its original, so no score is flattered. If they were "
            "pasted in by mistake, delete them: they still count in the totals.",
            handled=True,
            count=n,
        )


def odd_values(study: Study, seen: Survey) -> Iterator[Finding]:
    say = study.words.say
    for odd in seen.odd_values:
        name, values = odd.column, listing([f"{value:.15g}" for value in odd.values])
        has_bell = name in study.parts and study.parts[name].likelihood.is_plain_bell
        label = say("Let the curve follow “{column}”", column=name)
        yield Finding(
            "odd-values",
            say("“{column}” holds {values}, which may be a code", column=name, values=values),
            say(
                "Its other values run from {low} to {high}. Such a number often means “no answer”, "
                "and it distorts every average. Rows that have it: {n:,}.",
                low=number(odd.low),
                high=number(odd.high),
                n=odd.n_rows,
            ),
            (name,),
            Fix(label, "likelihoods", "kernel", name) if has_bell else None,
            "If it is a code or a slip, empty those cells in the file: a blank gives no evidence.",
            count=odd.n_rows,
        )


def _said(study: Study, template: str, contrast: Contrast) -> str:
    metric = contrast.metric
    easy, hard = metric.text(contrast.easy), metric.text(contrast.hard)
    return study.words.say(template, score=_SCORES[metric.name], easy=easy, hard=hard)


_SCORES = {
    "ROC AUC": "ranking quality",
    "Accuracy": "accuracy",
    "Balanced accuracy": "accuracy per class",
}
