"""Naive Bayes against other models, and when to choose it."""

import streamlit as st

from nbcore.comparison.rivals import KNN, LOGISTIC
from nbcore.lessons import batches, borders, pictures, race, race_pictures, scarce, snippets
from nbcore.lessons.race import BAYES
from nbcore.samples import SAMPLES
from nbcore.wording import number
from pages.ui import controls, course, exercise, show

PARTS = {
    "race": course.Section(
        "The race",
        "Which of MercaFresh's synthetic customers will leave? Naive Bayes counts its rows once. "
        "Auto, which the explorer starts with, then weighs its columns and adds a few pairs. "
        "Logistic regression adjusts its weights step by step, and a tree searches for splits.",
    ),
    "generative": course.Section(
        "Generative",
        "Naive Bayes is generative: it describes what each class looks like, and the border "
        "follows from that. Logistic regression is discriminative: it learns only the border.",
    ),
    "scarce": course.Section(
        "Few rows",
        "A strong assumption leaves little to learn. Each model sees a handful of real rows, and "
        "is tested on all the others. Two rows are too few to measure a class's spread, so Auto "
        "pools it across the classes. No model wins on every data set.",
    ),
    "rows": course.Section(
        "More rows",
        "Back to the customers. The textbook's Naive Bayes levels off early: more rows cannot mend "
        "a false assumption. Auto goes on learning, as it can weigh columns and pair them.",
    ),
    "batches": course.Section(
        "Batches",
        f"Customers arrive {batches.BATCH_ROWS} at a time. Each batch joins the counts, means "
        "and variances, and is then forgotten. Watch the bells settle on the real shapes.",
    ),
    "size": course.Section(
        "Size",
        "Nearest neighbours (KNN) keeps every row, and searches them for each answer. Naive Bayes "
        "keeps two small tables, however many rows it has seen: the priors, and what each class "
        "looks like.",
    ),
    "choose": course.Section(
        "When to choose it",
        "It is quick to try and easy to explain. Compare it with its rivals on your own data.",
    ),
}
ADVICE = {
    "Choose Naive Bayes when": (
        "Rows are few, or columns are many, as with words.",
        "The model must train at once, or learn as data arrives.",
        "Each answer must be explained, factor by factor.",
        "You need a ranking, or a baseline to beat.",
    ),
    "Choose another model when": (
        "Columns matter in combination: try a tree.",
        "Many columns repeat each other: try logistic regression.",
        "Probabilities must be right, and you cannot calibrate them.",
        "A rival wins on your own data: the Compare page will tell.",
    ),
}
run = course.shared(race.run)


def training_rows() -> int:
    sizes, spelled = run().auc.index.tolist(), "{:,}".format
    with knobs:
        return controls.steps(
            "Rows to learn from", f"{part}_n", sizes, sizes[-1], format_func=spelled
        )


def show_race() -> None:
    n_rows = training_rows()
    times, auc = run().fit_ms.T[n_rows], run().auc.T[n_rows].drop(KNN)
    with knobs:
        bars = race_pictures.models(times, "{:.2f} ms", "Time to train")
        show.chart(bars, alt="Times to train")
    show.verdict(
        f"{times.idxmin()} trains first, in {times.min():.2f} ms. {auc.idxmax()} ranks best."
    )
    show.chart(race_pictures.models(auc, "{:.3f}", "Ranking (ROC AUC)"), alt="Ranking quality")
    with below:
        show.note(
            "Times are the quickest of repeated runs on the serving computer, with rows already "
            "prepared. All models are tested on the same unseen customers. Compare tests on more "
            "of them and tunes the rivals, so its figures differ a little."
        )
    offer_code(next(iter(scarce.DATA_SETS)), scarce.PER_CLASS[0])


def offer_code(key: str, per_class: int) -> None:
    with below:
        course.code(snippets.few_rows, key, per_class)


def show_scarce() -> None:
    with knobs:
        key = controls.segments("Data", "scarce_data", scarce.DATA_SETS)
        per_class = controls.steps(
            "Rows of each class", "per_class", scarce.PER_CLASS, scarce.PER_CLASS[0]
        )
        show.note(
            f"The mean of {scarce.DRAWS} random handfuls. Each rival has the setting that proved "
            f"best, which flatters it. {SAMPLES[key].credit}"
        )
    draws = course.shared(scarce.accuracies)(key, per_class)
    show.verdict(scarce.verdict(draws, per_class))
    bars = race_pictures.models(draws.mean(), "{:.1%}", "Right when tested")
    show.chart(bars, alt="Each model's accuracy")
    offer_code(key, per_class)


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


def show_more_rows() -> None:
    n_rows = training_rows()
    first, second = run().auc.T[n_rows].nlargest(2).index
    show.verdict(f"With {n_rows:,} rows, {first} leads, and {second} is next.")
    show.chart(race_pictures.learning_curves(run().auc, n_rows), alt="Learning curves")


def show_batches() -> None:
    with knobs:
        n_batches = controls.slider("Batches so far", "batches", 1, batches.N_BATCHES, 2)
    batch = course.shared(batches.learn)()[n_batches - 1]
    gap = "match" if batch.gap < 1e-9 else f"are within {number(batch.gap, 1)} of"
    seen = n_batches * batches.BATCH_ROWS
    show.verdict(f"After {seen:,} customers, its answers {gap} those of training in one go.")
    show.chart(pictures.bells(batch.drawn), alt="The bells learned so far")
    with below:
        course.code(snippets.in_batches, n_batches)


def show_size() -> None:
    n_rows = training_rows()
    kept, (priors, bells) = run().numbers_kept.T[n_rows], run().tables[n_rows]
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
    "scarce": show_scarce,
    "rows": show_more_rows,
    "batches": show_batches,
    "size": show_size,
    "choose": show_advice,
}


def ask() -> None:
    results = run()
    most_rows = results.auc.index[-1]
    small, large = (results.numbers_kept[name].iloc[-1] for name in (BAYES, KNN))
    exercise.guess_choice(
        f"To learn from {most_rows:,} customers, nearest neighbours keeps {large:,} numbers. How "
        "many does Naive Bayes keep?",
        [f"{size:,}" for size in (small, most_rows, large)],
        f"{small:,}",
        "It keeps a summary of each class, and a summary does not grow with the rows.",
        {"part": "size", "size_n": None},
    )


part = course.begin(ask, PARTS)
with course.stage(0.5 if part in ("race", "choose") else 0.3) as (knobs, picture):
    below = st.container()
    with picture:
        VIEWS[part]()
