"""Naive Bayes against other models, and when to choose it."""

import streamlit as st

from nbcore.comparison.rivals import KNN, LOGISTIC
from nbcore.lessons import batches, borders, pictures, race, race_pictures
from nbcore.lessons.race import BAYES
from nbcore.wording import number
from pages.ui import controls, course, show

PARTS = {
    "race": course.Part(
        "The race",
        "Which of MercaFresh's synthetic customers will leave? Naive Bayes counts its rows once. "
        "Logistic regression adjusts its weights step by step, and a tree searches for splits. "
        "All are tested on the same unseen customers.",
    ),
    "generative": course.Part(
        "Generative",
        "Naive Bayes is generative: it describes what each class looks like, and the border "
        "follows from that. Logistic regression is discriminative: it learns only the border.",
    ),
    "rows": course.Part(
        "Few rows",
        "A strong assumption leaves little to learn, so Naive Bayes starts ahead of a tree and "
        "nearest neighbours, and levels off early. Logistic regression is simple too, and on "
        "these customers it leads at every size.",
    ),
    "batches": course.Part(
        "Batches",
        f"Customers arrive {batches.BATCH_ROWS} at a time. Each batch joins the counts, means "
        "and variances, and is then forgotten. Watch the bells settle on the real shapes.",
    ),
    "size": course.Part(
        "Size",
        "Nearest neighbours (KNN) keeps every row, and searches them for each answer. Naive Bayes "
        "keeps two small tables: the priors, and what each class looks like.",
    ),
    "choose": course.Part(
        "When to choose it",
        "It is quick to try and easy to explain. Compare it with its rivals on your own data.",
    ),
}
ADVICE = {
    "Choose Naive Bayes when": (
        "Columns are many, as with words.",
        "The model must train at once, or learn as data arrives.",
        "Each answer must be explained, factor by factor.",
        "You need a ranking, or a baseline to beat.",
    ),
    "Choose another model when": (
        "Columns matter in combination: try a tree.",
        "Many columns repeat each other: try logistic regression.",
        "Probabilities must be right, and you cannot calibrate them.",
        "Accuracy comes first: here logistic regression led, even on few rows.",
    ),
}


def training_rows(usual: int = -1) -> int:
    sizes, spelled = results.auc.index.tolist(), "{:,}".format
    with knobs:
        return controls.steps(
            "Rows to learn from", f"{part}_n", sizes, sizes[usual], format_func=spelled
        )


def show_race() -> None:
    n_rows = training_rows()
    times, auc = results.fit_ms.T[n_rows], results.auc.T[n_rows].drop(KNN)
    with knobs:
        show.note(
            "Processor time, measured on the computer that serves this page. "
            "Only training is timed: every model gets its rows already prepared."
        )
    show.verdict(
        f"{times.idxmin()} trains first, in {times.min():.2f} ms against {times.max():.2f} ms for "
        f"the last. {auc.idxmax()} ranks best."
    )
    show.chart(race_pictures.models(times, "{:.2f} ms", "Time to train"), alt="Times to train")
    show.chart(race_pictures.models(auc, "{:.3f}", "Ranking (ROC AUC)"), alt="Ranking quality")


def show_border() -> None:
    with knobs:
        generative = controls.segments("Model", "model", (BAYES, LOGISTIC), wrap=True) == BAYES
    show.verdict(
        "Rings show where each iris species lives. The border is where they tie."
        if generative
        else "It draws one straight border, and knows nothing of what a species is like."
    )
    chart = race_pictures.border(course.shared(borders.plane)(), generative)
    show.chart(chart, alt="Flowers, and the model's border between them")


def show_few_rows() -> None:
    n_rows = training_rows(usual=1)
    first, second = results.auc.T[n_rows].nlargest(2).index
    show.verdict(f"With {n_rows:,} rows, {first} leads, and {second} is next.")
    show.chart(race_pictures.learning_curves(results.auc, n_rows), alt="Learning curves")


def show_batches() -> None:
    with knobs:
        n_batches = controls.slider("Batches so far", "batches", 1, batches.N_BATCHES, 2)
    batch = course.shared(batches.learn)()[n_batches - 1]
    gap = "match" if batch.gap < 1e-9 else f"are within {number(batch.gap, 1)} of"
    seen = n_batches * batches.BATCH_ROWS
    show.verdict(f"After {seen:,} customers, its answers {gap} those of training in one go.")
    show.chart(pictures.bells(batch.drawn), alt="The bells learned so far")


def show_size() -> None:
    n_rows = training_rows()
    kept, (priors, bells) = results.numbers_kept.T[n_rows], results.tables[n_rows]
    with knobs:
        show.small_table(priors, alt="The table of priors")
    show.verdict(f"{BAYES} keeps {kept[BAYES]:,} numbers. KNN keeps {kept[KNN]:,}.")
    show.chart(race_pictures.models(kept, "{:,}", "Numbers kept"), alt="Each model's size")
    show.small_table(bells.head(4), alt="The start of the table of classes")
    show.note(f"And so on: {len(bells) - 4} more columns with bells, and each category's shares.")


def show_advice() -> None:
    for side, (heading, reasons) in zip((knobs, picture), ADVICE.items(), strict=True):
        with side, st.container(border=True):
            show.verdict(heading)
            st.markdown("\n".join(f"- {show.safe(reason)}" for reason in reasons))


VIEWS = {
    "race": show_race,
    "generative": show_border,
    "rows": show_few_rows,
    "batches": show_batches,
    "size": show_size,
    "choose": show_advice,
}


def exercise() -> None:
    results = course.shared(race.run)()
    most_rows = results.auc.index[-1]
    small, large = (results.numbers_kept[name].iloc[-1] for name in (BAYES, KNN))
    course.guess_choice(
        f"To learn from {most_rows:,} customers, nearest neighbours keeps {large:,} numbers. How "
        "many does Naive Bayes keep?",
        [f"{size:,}" for size in (small, most_rows, large)],
        f"{small:,}",
        "It keeps a summary of each class, and a summary does not grow with the rows.",
        {"part": "size", "size_n": None},
    )


part = course.begin(exercise, PARTS)
results = course.shared(race.run)()
with course.stage(0.5 if part == "choose" else 0.3) as (knobs, picture), picture:
    VIEWS[part]()
