"""Which data each classic variant fits, and what the wrong one costs."""

from nbcore.lessons import pictures, snippets, variants
from nbcore.lessons.variants import CLASSIC, KINDS
from nbcore.model.recipe import VARIANTS
from nbcore.wording import percent
from pages.ui import controls, course, exercise, show

MISFITS = {
    ("measurements", "multinomial"): "It adds up unlike units, so the largest numbers rule.",
    ("measurements", "bernoulli"): "It keeps only “high or low”, and forgets by how much.",
    ("counts", "gaussian"): "Small counts are no bell, and a large basket misleads every column.",
    ("counts", "bernoulli"): "It keeps only “few or many”, and forgets how many.",
    ("flags", "gaussian"): "A bell fits two values badly, and a rare yes looks impossible.",
    ("flags", "multinomial"): "It sees the mix of signs, but not how many are absent.",
}
contest = course.shared(variants.contest)


def ask() -> None:
    asked = variants.accuracies(contest("flags"))
    worst = min(asked, key=asked.__getitem__)
    exercise.guess_choice(
        "Every column is a yes-or-no warning sign, and fraud shows more of them all. Which variant "
        "does worst?",
        [VARIANTS[name] for name in CLASSIC],
        VARIANTS[worst],
        f"It gets {percent(asked[worst], 1)} right, against {percent(max(asked.values()), 1)} "
        f"for the best. {MISFITS.get(('flags', worst), '')}",
        {"kind": "flags", "variant": worst},
    )


course.begin(
    ask,
    "The variants share one rule, and differ in how they describe a column. Gaussian draws a bell "
    "over measurements. Multinomial shares out counts. Bernoulli asks yes or no. Give each the "
    "wrong data, and look at what it sees.",
)
with course.stage(0.36) as (knobs, picture):
    with knobs:
        kind = controls.segments(
            "Data", "kind", list(KINDS), format_func=lambda k: KINDS[k].title, wrap=True
        )
        show.note(KINDS[kind].about)
        variant = controls.segments(
            "Variant", "variant", CLASSIC, format_func=VARIANTS.get, wrap=True
        )
        studies = contest(kind)
        scores = variants.accuracies(studies)
        bars = pictures.one_among(
            [VARIANTS[variant]],
            {VARIANTS[name]: score for name, score in scores.items()},
            lambda score: percent(score, 1),
            "Right when tested",
        )
        show.chart(bars, alt="Each variant's accuracy")
    with picture:
        why = MISFITS.get((kind, variant), "This is the data that it was made for.")
        show.verdict(f"{VARIANTS[variant]} gets {percent(scores[variant], 1)} right. {why}")
        seen = pictures.as_seen(studies[variant], KINDS[kind].column)
        show.chart(seen, alt="What the variant sees")
    course.code(snippets.variant, studies[variant])
